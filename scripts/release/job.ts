/** What every download must be able to do, wherever it was put. */

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { run } from "../toolchain.ts";

export interface Place {
  /** What was unpacked or installed. */
  folder: string;
  /** That folder, as the program sees it. */
  seenAs: string;
  /** An image's build may write to the folder. What runs in the image may not. */
  command(stage: "build" | "run"): string[];
}

const MCP_CALL = [
  {
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "proof", version: "1" } },
  },
  { method: "notifications/initialized" },
  { id: 2, method: "tools/call", params: { name: "load_skill", arguments: { name: "migrations" } } },
].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");

const SERVE_REQUEST = `${JSON.stringify({ id: 1, command: "show", arguments: ["migrations"] })}\n`;

/** Writes files below `root`: a text as it is, and anything else as JSON. */
export function writerIn(root: string): (path: string, content: unknown) => void {
  return (path, content) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), typeof content === "string" ? content : JSON.stringify(content));
  };
}

/** `manual` is relative to the place's folder. */
export function proveMainJob({ folder, seenAs, command }: Place, manual: string): void {
  const pack = ["--pack", join(seenAs, manual, "examples/pack"), "--scope", "pack", "--strict"];
  const ask = (args: string[], input: string = ""): string =>
    run([...command("run"), ...args, ...pack], { cwd: folder, input, stdio: ["pipe", "pipe", "inherit"] });

  const { prompt, skills } = JSON.parse(ask(["prompt", "--json"]));
  assert.deepEqual(skills, ["commit-message", "database", "migrations", "slow-queries"]);
  const readme = join(seenAs, manual, "README.md").replaceAll("\\", "/");
  assert.ok(prompt.replaceAll("\\", "/").includes(readme), "the prompt does not point to the manual");
  assert.match(ask(["list", "--help"]), /^Usage: skillroot list/);
  assert.match(ask(["list"]), /slow-queries/);
  assert.match(ask(["show", "migrations"]), /Add the new shape/);
  assert.match(ask(["search", "rename a column", "--limit", "1"]), /migrations/);
  assert.match(ask(["check"]), /nothing to report/);
  assert.match(ask(["mcp"], MCP_CALL), /Add the new shape/);
  assert.match(ask(["serve"], SERVE_REQUEST), /^\{"id":1,"status":0.*Add the new shape/);
  proveConversation(command("run"), folder, join(seenAs, manual, "examples/team"));
}

/** What a host and a team run, on a project that is set up for several agents. */
function proveConversation(command: string[], cwd: string, project: string): void {
  const ask = (args: string[], options: object = {}): string => {
    const input = JSON.stringify({ cwd: project, scope: ["project"], ...options });
    return run([...command, ...args, "--options", "-"], { cwd, input, stdio: ["pipe", "pipe", "inherit"] });
  };
  assert.match(ask(["tools", "--format", "anthropic"]), /"input_schema"/);
  assert.match(ask(["call", "load_skill", '{"name": "deploy"}']), /one canary/);
  assert.match(ask(["expand"], { message: "/git:pr main" }), /against main/);
  assert.match(ask(["prompt", "--subagent", "reviewer"]), /^You review changes.*<skill name=/s);
  const { text, delivered } = JSON.parse(ask(["context", "db/up.sql", "--json"]));
  assert.match(text, /can be undone/);
  assert.equal(ask(["context", "db/up.sql"], { seen: delivered }), "");
  const inlineSkills = { tea: { "SKILL.md": "---\ndescription: Brews tea.\n---\n", "logo.png": { base64: "AP8=" } } };
  assert.match(ask(["export", "tea", "--json"], { inlineSkills }), /"base64": "AP8="/);
  assert.match(ask(["agents"]), /deploy/);
  assert.ok(Array.isArray(JSON.parse(ask(["review", "--json"])).abilities));
}

/** The recipe of `docs/containers.md`: lock, verify and index in the build, then run locked, and export. */
export function proveImageRecipe({ folder, seenAs, command }: Place): void {
  const write = writerIn(join(folder, "work"));
  const ask = (stage: "build" | "run", ...args: string[]): string =>
    run([...command(stage), ...args, "-C", join(seenAs, "work"), "--scope", "project", "--strict"], {
      cwd: folder,
      stdio: "pipe",
    });
  const [locked, indexed] = [["--locked", "skills.lock"], ["--index", "skills.index"]];
  const served = (...args: string[]): string => ask("run", ...args, ...locked, ...indexed);

  write("CLAUDE.md", "Deploy on Tuesdays.\n");
  write(".claude/skills/deploy/SKILL.md", "---\nname: deploy\ndescription: Ships a release.\n---\nStart a canary.\n");
  write(".claude/skills/deploy/undo.sh", "echo undo\n");
  ask("build", "lock", "skills.lock");
  ask("build", "lock", "skills.lock", "--check");
  ask("build", "index", "skills.index", ...locked);

  // Under --strict, a fallback from the index to the sources would fail these.
  assert.match(served("prompt"), /Deploy on Tuesdays.*<name>deploy<\/name>/s);
  assert.match(served("search", "canary"), /deploy/);
  assert.equal(served("show", "deploy", "undo.sh"), "echo undo\n");
  ask("build", "export", "deploy", "--to", "sandbox", ...locked);
  ask("build", "export", "deploy", "--to", "deploy.skill", ...locked);
  for (const copy of ["sandbox", "deploy.skill"]) {
    assert.equal(ask("run", "show", "deploy", "undo.sh", "--skills", copy, "--no-approve", ...locked), "echo undo\n");
  }
  write(".claude/skills/deploy/undo.sh", "echo changed\n");
  assert.throws(() => served("show", "deploy", "undo.sh"), /status 1/);
  assert.throws(() => ask("run", "lock", "skills.lock", "--check"), /status 1.*\[drift\].*undo\.sh/s);
}
