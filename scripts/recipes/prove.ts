/**
 * Type-checks each recipe in `examples/frameworks` with its real package, and runs it against a scripted model.
 *
 * Usage: deno task prove-recipes [TEXT...]
 *
 * TEXT keeps the recipes that have it in their names. It needs Linux, npm, and for Python `micromamba`.
 */

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../toolchain.ts";
import { checkedPython, checkedTypeScript, RECIPES } from "./languages.ts";
import { type Api, callId, type ModelRequest, type ScriptedCall, withScriptedModel } from "./model.ts";

const TELEMETRY_OFF = { DO_NOT_TRACK: "1", LANGSMITH_TRACING: "false", OPENAI_AGENTS_DISABLE_TRACING: "1" };
const LAST_WORDS = "The canary is running.";

/** The picture is larger than a page of text. */
const FILES = {
  "chart.png": Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n\0", "latin1"), Buffer.alloc(200_000, "chart")]),
  "plan.pdf": Buffer.from("%PDF-1.7\n\0plan"),
  "logo.bmp": Buffer.from("BM\0\0logo"),
};
const base64 = (name: keyof typeof FILES): string => FILES[name].toString("base64");

interface Step extends ScriptedCall {
  /** What the model must be sent in answer, as JSON. */
  answer: RegExp;
  /** True if the answer must be marked as an error, where the API has such a mark. */
  isError?: boolean;
  /** The part that must carry a file, by API. */
  part?: { data: string } & Record<Api, string>;
  /** Recipes that are not given this step. */
  except?: RegExp;
}

const call = (name: string, input: object): ScriptedCall => ({ name, input: JSON.stringify(input) });
const read = (path: string): ScriptedCall => call("read_skill_file", { name: "deploy", path });

const STEPS: Step[] = [
  { ...call("search_skills", { query: "ship a release" }), answer: /deploy/ },
  { ...call("load_skill", { name: "deplyo" }), answer: /Did you mean \\"deploy/, isError: true },
  { ...call("load_skill", { skill: "deploy" }), answer: /\bname\b/, isError: true },
  // The Agents SDK for Python ends the run for this, before any tool is asked.
  { ...call("load_skil", { name: "deploy" }), answer: /load_skil\b/, isError: true, except: /agents\.py/ },
  // Anthropic's API gives the arguments parsed. LangChain runs no tool for a call that does not parse.
  { name: "load_skill", input: '{"name": ', answer: /JSON/, except: /^(?!openai)/ },
  { ...call("load_skill", { name: "deploy" }), answer: /one canary.*chart\.png/ },
  // As a model writes in strict mode.
  { ...call("load_skill", { name: "triage", page: null, section: null }), answer: /Reproduce/, except: /^(?!openai)/ },
  {
    ...read("chart.png"),
    answer: /image\/png/,
    part: { data: base64("chart.png"), responses: "input_image", messages: "image" },
  },
  {
    ...read("plan.pdf"),
    answer: /application\/pdf/,
    part: { data: base64("plan.pdf"), responses: "input_file", messages: "document" },
  },
  { ...read("logo.bmp"), answer: new RegExp(`^(?!.*${base64("logo.bmp")}).*image/bmp`) },
];

async function prove(file: string, top: string): Promise<void> {
  const { command: [program, ...args], env } = file.endsWith(".py") ? checkedPython(file) : checkedTypeScript(file);
  const steps = STEPS.filter(({ except }) => !except?.test(file));
  const requests = await withScriptedModel([...steps, LAST_WORDS], async (url) => {
    const model = { MODEL: "scripted", OPENAI_API_KEY: "none", ANTHROPIC_API_KEY: "none" };
    const urls = { OPENAI_BASE_URL: `${url}/v1`, ANTHROPIC_BASE_URL: url };
    const { success, stdout, stderr } = await new Deno.Command(program, {
      args: [...args, "/git:pr main"],
      cwd: join(top, "team"),
      clearEnv: true,
      env: { HOME: top, ...env, ...model, ...urls, ...TELEMETRY_OFF },
    }).output();
    assert.ok(success, `${file} failed:\n${Buffer.from(stderr)}`);
    assert.equal(String(Buffer.from(stdout)).trim(), LAST_WORDS);
  });

  const [first, last] = [requests[0], requests.at(-1)!];
  assert.deepEqual(first.tools.map(({ name }) => name), [
    "search_skills",
    "load_skill",
    "read_skill_file",
    "file_context",
  ]);
  assert.match(first.body, /deploy: Ship a release/, "the prompt lists the skills");
  assert.match(first.body, /against main/, "the user's command is filled in");
  assert.ok(!/node_modules|site-packages/.test(last.body), "the model was sent a stack trace");
  if (file.startsWith("openai")) assert.ok(first.tools.every(({ strict }) => strict === true));
  steps.forEach((step, turn) => assertAnswered(step, last, callId(turn), file));
}

function assertAnswered(step: Step, { api, results }: ModelRequest, id: string, file: string): void {
  const result = results.get(id) ?? {};
  const content = result.output ?? result.content;
  const context = `${file}: ${step.name} ${step.input} got ${JSON.stringify(result).slice(0, 500)}`;
  assert.match(JSON.stringify(content) ?? "", step.answer, context);
  // LangChain never passes the mark on.
  const hasErrorMark = api === "messages" && !file.startsWith("langchain");
  if (hasErrorMark) assert.equal(result.is_error ?? false, step.isError ?? false, context);
  if (!step.part) return;
  const parts: { type: string }[] = Array.isArray(content) ? content : [];
  const carriers = parts.filter((part) => JSON.stringify(part).includes(step.part!.data));
  assert.deepEqual(carriers.map(({ type }) => type), [step.part[api]], context);
}

const files = readdirSync(RECIPES).filter((file) => /\.(?:ts|py)$/.test(file)).sort()
  .filter((file) => Deno.args.length === 0 || Deno.args.some((text) => file.includes(text)));
assert.ok(files.length > 0, "No recipe has such a name.");
const top = mkdtempSync(join(tmpdir(), "skillroot-recipes-"));
try {
  cpSync(join(ROOT, "examples/team"), join(top, "team"), { recursive: true });
  for (const [name, bytes] of Object.entries(FILES)) {
    writeFileSync(join(top, "team/.claude/skills/deploy", name), bytes);
  }
  for (const file of files) {
    try {
      await prove(file, top);
      console.log(`${file} has the right types, and ran a whole conversation`);
    } catch (error) {
      console.error(`${file} FAILED: ${error}`);
      Deno.exitCode = 1;
    }
  }
} finally {
  rmSync(top, { recursive: true });
}
