/**
 * Runs every fenced block of the manual. A page's blocks run in order, in one copy of `examples/team`.
 *
 * A block with `title="PATH"` is saved there for the later ones, or, for a path in `examples/`, must be a quotation.
 * `UPDATE_SNAPSHOTS=1` rewrites what the `console` blocks show.
 */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { load } from "js-yaml";
import { BINARY, ROOT, withOnlyEnv } from "../scripts/toolchain.ts";
import { terminalTest } from "./support/cli.ts";
import { PAGES, read } from "./support/manual.ts";
import type { Sandbox } from "./support/sandbox.ts";

const CWD = "examples/team";
const LIST_TOOLS = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n';

/** These build, install or benchmark skillroot. Here they do nothing, and `docs_test.ts` checks the tasks' names. */
const STAND_INS = ["deno", "npx", "pip"];

function spawn(box: Sandbox, command: string[], options: { input?: string; cwd?: string } = {}) {
  const [program, ...args] = withOnlyEnv(box.env, command);
  const done = spawnSync(program, args, { cwd: box.at(CWD), input: "", encoding: "utf8", ...options });
  assert.equal(done.status, 0, `${command.join(" ")}\n${done.stdout}${done.stderr}`);
  return done.stdout;
}

function shell(box: Sandbox, code: string) {
  return spawn(box, ["bash", "-euo", "pipefail", "-c", code]);
}

/** A repository with the examples, and `skillroot` installed as `pip install --target` would. */
function setUp(box: Sandbox) {
  cpSync(join(ROOT, "examples"), box.at("examples"), { recursive: true });
  cpSync(join(ROOT, "python"), box.at("tools"), { recursive: true });
  box.link("tools/bin/skillroot", BINARY);
  for (const name of STAND_INS) chmodSync(box.write(`tools/bin/${name}`, "#!/bin/sh\n"), 0o755);
  Object.assign(box.env, {
    PATH: `${box.at("tools/bin")}:${process.env.PATH}`,
    PYTHONPATH: box.at("tools"),
    NO_COLOR: "1",
    GITHUB_BASE_REF: "main",
    GITHUB_STEP_SUMMARY: box.at("summary.md"),
    RUNNER_TEMP: box.mkdir("temp"),
  });
  shell(box, "git init -q; git add .; git -c user.name=a -c user.email=a@example.com commit -qm base");
  shell(box, "git update-ref refs/remotes/origin/main HEAD");
}

/** What a terminal shows for each line that starts with `$`. */
function transcript(box: Sandbox, code: string) {
  return code.match(/^\$ .*/gm)!.map((line) => {
    const shown = spawn(box, ["script", "-qc", `stty cols 100; ${line.slice(2)}`, "/dev/null"]);
    return `${line}\n${shown.replaceAll("\r\n", "\n").replaceAll(box.at(CWD), "/home/me/team")}`;
  }).join("\n");
}

/** Follows a Dockerfile in a scratch folder. When the tests run as root, each step runs as the image's user would. */
function buildImage(box: Sandbox, code: string) {
  const inImage = (word: string) => word.replace(/^\/(?=opt|usr)/, `${box.at("image")}/`);
  const isRoot = process.getuid!() === 0;
  const image = { user: "0", cwd: box.mkdir("image"), env: [] as string[] };
  const inside = (words: string, input = "") => {
    const user = isRoot && image.user !== "0"
      ? ["setpriv", `--reuid=${image.user}`, `--regid=${image.user}`, "--clear-groups"]
      : [];
    const env = ["env", `PATH=${inImage("/usr/local/bin")}`, "HOME=", ...image.env];
    return spawn(box, [...user, ...env, ...JSON.parse(words).map(inImage)], { cwd: image.cwd, input });
  };
  chmodSync(box.top, 0o755);
  for (const [, step, rest] of code.replaceAll("\\\n", "").matchAll(/^([A-Z]+) (.*)/gm)) {
    if (step === "FROM") image.user = rest.endsWith(":nonroot") ? "65532" : "0";
    else if (step === "USER") image.user = rest;
    else if (step === "ENV") image.env.push(rest.split("=").map(inImage).join("="));
    else if (step === "RUN") inside(rest);
    else if (step === "ENTRYPOINT") assert.match(inside(rest, LIST_TOOLS), /"load_skill".*deploy/);
    else if (step === "COPY") {
      const sources = rest.split(" ").filter((word) => !word.startsWith("--"));
      const to = inImage(sources.pop()!);
      for (const from of sources) {
        if (from.startsWith("skillroot-linux")) cpSync(BINARY, to);
        else cpSync(box.at(`${CWD}/${from}`), from.endsWith("/") ? to : join(to, from), { recursive: true });
      }
    } else assert.fail(`${step} is not followed here`);
  }
  box.remove("image");
}

/** The `run` lines of a workflow's steps, or the hooks of a pre-commit configuration. */
function runYaml(box: Sandbox, code: string) {
  type Hook = { id: string; entry: string; args?: string[] };
  const parsed = load(code) as { run?: string }[] | { repos: { hooks: Hook[] }[] };
  const defined = load(read(".pre-commit-hooks.yaml")) as Hook[];
  const lines = Array.isArray(parsed)
    ? parsed.flatMap(({ run }) => run ?? [])
    : parsed.repos[0].hooks.map(({ id, args = [] }) =>
      [defined.find((hook) => hook.id === id)!.entry, ...args].join(" ")
    );
  assert.match(lines.join("\n"), /skillroot/);
  for (const line of lines) shell(box, line);
}

function runServer(box: Sandbox, code: string) {
  const { command, args } = JSON.parse(code).mcpServers.skills;
  assert.match(spawn(box, [command, ...args], { input: LIST_TOOLS }), /"load_skill".*deploy/);
}

function runTypeScript(box: Sandbox, code: string) {
  const path = box.write("host.ts", code.replaceAll('"skillroot"', `"${pathToFileURL(join(ROOT, "lib/mod.ts"))}"`));
  const cache = `DENO_DIR=${JSON.parse(String(spawnSync(Deno.execPath(), ["info", "--json"]).stdout)).denoDir}`;
  spawn(box, ["env", cache, Deno.execPath(), "run", "-q", "-A", "--check", "-c", join(ROOT, "deno.json"), path]);
}

/** A quotation may leave out what lies between its parts. */
function assertQuoted(file: string, code: string) {
  for (const part of code.split("\n\n\n")) assert.ok(read(file).includes(part), `${file} no longer has:\n${part}`);
}

const RUNNERS: Record<string, (box: Sandbox, code: string) => unknown> = {
  sh: shell,
  python: (box, code) => spawn(box, ["python3", "-B", "-c", code]),
  ts: runTypeScript,
  json: runServer,
  yaml: runYaml,
  dockerfile: buildImage,
};

// That page is for contributors, and its blocks are diagrams.
for (const page of PAGES.filter((page) => page !== "docs/dev/architecture.md" && read(page).includes("```"))) {
  terminalTest(`the snippets of ${page} run`, (box) => {
    setUp(box);
    const blocks = /^( *)```(\w*)(?: title="(.+?)")?\n(.*?)^\1```$/gms;
    const text = read(page);
    assert.equal(text.match(blocks)!.length * 2, text.match(/^ *```/gm)!.length, "a block was not recognised");
    const updated = text.replace(blocks, (block, _, language, title, code) => {
      if (title?.startsWith("examples/")) assertQuoted(title, code);
      else if (title) box.write(`${CWD}/${title}`, code);
      else if (language === "console") return block.replace(code, () => transcript(box, code));
      else RUNNERS[language](box, code);
      return block;
    });
    if (process.env.UPDATE_SNAPSHOTS) writeFileSync(join(ROOT, page), updated);
    else assert.equal(text, updated);
  });
}
