/**
 * Prints what each MCP client passes on from `skillroot mcp` to a scripted model, for the table in `docs/mcp.md`.
 *
 * Usage: deno task measure-clients [TEXT]
 *
 * TEXT keeps the set-ups that have it in their names. Each client runs in the sandbox of `compare-agents`.
 */

import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import claude from "../agents/claude.ts";
import codex from "../agents/codex.ts";
import { type Fixture, page, writeFixture } from "../agents/fixture.ts";
import gemini from "../agents/gemini.ts";
import { strings } from "../agents/requests.ts";
import { installed, MODEL_URL, openSandbox, type Program } from "../agents/sandbox.ts";
import { BINARY, ROOT, run } from "../toolchain.ts";

const AI_SDK = ["ai@6.0.347", "@ai-sdk/mcp@1.0.102", "@ai-sdk/anthropic@3.0.146", "zod@4.6.7"];
const NAMES = Array.from({ length: 120 }, (_, index) => `sample-skill-${String(index).padStart(3, "0")}`);
const BODY = Array.from({ length: 1600 }, (_, step) => `Step ${step} of the recipe is to stir the pot, slowly.`);

interface SetUp {
  name: string;
  /** The AI SDK is a library, and so has none. */
  program?: Program;
  /** More flags for the server. */
  flags?: string[];
  /** The client's arguments, for a server that is started with `args`. */
  client(args: string[], home: string): string[];
}

function aiSdk(args: string[]): string[] {
  const prefix = join(ROOT, ".cache", AI_SDK[0].replace("@", "-"));
  if (!existsSync(prefix)) run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", prefix, ...AI_SDK]);
  return ["node", join(import.meta.dirname!, "ai_sdk.mjs"), join(prefix, "node_modules"), MODEL_URL, BINARY, ...args];
}

function claudeCode(args: string[]): string[] {
  const config = JSON.stringify({ mcpServers: { skills: { command: BINARY, args } } });
  return ["-p", "hi", "--mcp-config", config, "--allowedTools", "mcp__skills"];
}

function codexWith(...more: string[]): SetUp["client"] {
  return (args) => {
    const settings = [
      "model_provider=local",
      `model_providers.local={name="local",base_url="${MODEL_URL}"}`,
      `mcp_servers.skills={${[`command="${BINARY}"`, `args=${JSON.stringify(args)}`, ...more].join(",")}}`,
    ];
    return ["exec", ...settings.flatMap((setting) => ["-c", setting]), "hi"];
  };
}

function geminiWith(more: object = {}): SetUp["client"] {
  return (args, home) => {
    const mcpServers = { skills: { command: BINARY, args, ...more } };
    const security = { auth: { selectedType: "gemini-api-key" } };
    mkdirSync(join(home, ".gemini"), { recursive: true });
    writeFileSync(join(home, ".gemini/settings.json"), JSON.stringify({ mcpServers, security }));
    return ["--prompt", "hi"];
  };
}

const SET_UPS: SetUp[] = [
  { name: "AI SDK", client: aiSdk },
  { name: "Claude Code", program: claude, client: claudeCode },
  { name: "Claude Code, --budget 3000", program: claude, flags: ["--budget", "3000"], client: claudeCode },
  { name: "Codex", program: codex, client: codexWith() },
  { name: "Codex, not deferred", program: codex, client: codexWith('omit_tools_from=["deferred"]') },
  { name: "Gemini CLI", program: gemini, client: geminiWith() },
  { name: "Gemini CLI, trusted", program: gemini, client: geminiWith({ trust: true }) },
];

/** The skills are where no client looks by itself, so all that the model gets of them has come from the server. */
const FIXTURE: Fixture = {
  name: "a library",
  files: Object.fromEntries(NAMES.map((name) => [
    `library/${name}/SKILL.md`,
    page(`name: ${name}\ndescription: Cooks one dish well. Use when a guest asks for it by name.`, BODY.join("\n")),
  ])),
};

/** How many of its first characters are in `sent`, as they are or inside JSON. */
function passedOn(text: string, sent: string): string {
  const isSent = (part: string): boolean => sent.includes(part) || sent.includes(JSON.stringify(part).slice(1, -1));
  let length = text.length;
  while (length > 0 && !isSent(text.slice(0, length))) length--;
  // A few characters match by chance.
  return length === text.length ? "whole" : length < 100 ? "not sent" : `${length} of ${text.length} characters`;
}

function measure({ program, flags = [], client }: SetUp, top: string): Record<string, string> {
  writeFixture(top, FIXTURE);
  const sandbox = openSandbox(top, program ?? { name: "", package: "", version: "", executable: "" }, FIXTURE);
  const common = ["--scope", "", "--skills", join(top, "library"), "--quiet", ...flags];
  const ask = (...args: string[]): string => sandbox.isolated([BINARY, ...args, ...common]);
  const listing = JSON.parse(ask("tools")).find(({ name }: { name: string }) => name === "load_skill").description;
  const firstPage = ask("call", "load_skill", JSON.stringify({ name: NAMES[0] })).trim();

  const command = [...program ? [installed(program)] : [], ...client(["mcp", ...common], sandbox.env.HOME)];
  const model = ["node", join(import.meta.dirname!, "model.mjs"), MODEL_URL, NAMES[0]];
  const bodies: string[] = JSON.parse(sandbox.isolated([...model, ...command]));
  const sent = strings(bodies).join("\n");
  return {
    instructions: sent.includes("This server holds skills") ? "sent" : "not sent",
    names: `${NAMES.filter((name) => sent.includes(name)).length} of ${NAMES.length}`,
    list: passedOn(listing, sent),
    "first page": passedOn(firstPage, sent),
  };
}

const results: Record<string, Record<string, string>> = {};
for (const setUp of SET_UPS.filter(({ name }) => name.includes(process.argv[2] ?? ""))) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "skillroot-clients-")));
  try {
    results[setUp.name] = measure(setUp, top);
  } finally {
    rmSync(top, { recursive: true });
  }
}
console.table(results);
