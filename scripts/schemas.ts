/** Writes `schemas/`: a JSON Schema for an options file, one for the lock, and one for each command's `--json`. */

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { DIGEST, LOCK_VERSION } from "../lib/load/lock_file.ts";
import { SOURCE_KINDS } from "../lib/load/profile.ts";
import { OPTIONS_FILE } from "../lib/options/file.ts";
import { SKILL_FILE } from "../lib/parse/dialect.ts";
import { ABILITY_KINDS } from "../lib/review/abilities.ts";
import { CHANGE_NOTES } from "../lib/review/compare.ts";
import { AGENT_NAMES, SCOPES } from "../lib/util/names.ts";
import { ROOT } from "./toolchain.ts";

const digest = z.string().regex(DIGEST).meta({ id: "Digest", description: "The SHA-256 of a file's raw bytes." });
const digests = z.record(z.string(), digest);
const LOCK = z.object({
  version: z.literal([1, LOCK_VERSION]),
  skills: z.record(z.string(), z.object({ [SKILL_FILE]: digest }).catchall(digest))
    .describe(`For each skill, its files by relative path. Its own file is always ${SKILL_FILE}.`),
  templates: digests.describe("Each template by its name."),
  subagents: digests.optional().describe("Each subagent by its name. Version 1 has none."),
  instructions: digests.optional().describe("Each instruction file by its path from the root. Version 1 has none."),
  ignores: z.array(digest).optional().describe("The ignore files that may keep a skill's files out of the lock."),
  user: z.boolean().optional().describe("True if it covers the user's own files too."),
}).meta({ title: "Lock" });

const text = z.string();
const texts = z.array(text);
const maybeText = text.nullable();
const count = z.int().nonnegative();
const scope = z.enum(SCOPES).meta({ id: "Scope" });
const agent = z.enum(AGENT_NAMES).meta({ id: "Agent" });
const pluginRoot = text.optional().describe("The folder of the plugin that it belongs to.");
const alias = text.optional().describe("Another name that it answers to.");
const pluginData = text.optional().describe("Where that plugin keeps its data.");
const runOptions = {
  disallowedTools: texts.optional(),
  fork: z.literal(true).optional().describe("It is set if it asks to run apart from the conversation."),
  agent: text.optional().describe("The subagent that it asks to be run by."),
};
const costs = z.object({ listed: count, loaded: count });
const pages = {
  page: count.optional().describe("This and pages are set when pages were asked for."),
  pages: count.optional(),
};
const sections = z.array(
  z.object({ name: z.enum(["base", "append", "context", "preloaded", "skills", "environment"]), tokens: count }),
);
const delivered = texts.describe("Opaque marks, to give back as seen.");
const pending = texts.describe("The shell commands that the text asks for, and that outputs lacks.");
const used = z.array(z.object({
  kind: z.enum(["skill", "template"]),
  name: text,
  allowedTools: texts,
  disallowedTools: texts,
  model: maybeText,
  fork: z.boolean().describe("Whether it asks to run apart from the conversation."),
  agent: maybeText,
})).describe("What each skill or command asks of the host.");
const body = maybeText.optional().describe("Only with --bodies. It is null if the body cannot be read.");

const diagnostic = z.object({
  code: text.describe("One of those in docs/diagnostics.md. A later release may add more."),
  severity: z.enum(["error", "warning", "info"]),
  message: text.describe("The cause, then what to do."),
  hint: text.describe("The end of the message, which says what to do."),
  path: text.describe("The file or folder at fault, or else the working folder."),
  line: z.int().positive().optional(),
  column: z.int().positive().optional().describe("This and length are in code points, and only check gives them."),
  length: count.optional(),
  subject: text.optional().describe("What in the file it is about. With code and path, it identifies the finding."),
  kind: z.enum(["skill", "template", "subagent"]).optional().describe(
    "This, name, winner and loser are set for a collision.",
  ),
  name: text.optional(),
  winner: text.optional(),
  loser: text.optional(),
}).meta({ id: "Diagnostic" });

const skill = z.object({
  name: text,
  description: text,
  path: text,
  dir: text,
  scope,
  parent: maybeText,
  children: texts,
  version: maybeText,
  license: maybeText,
  language: maybeText,
  authors: texts,
  compatibility: z.unknown(),
  modelRouting: z.unknown(),
  triggers: z.unknown(),
  tags: texts,
  category: maybeText,
  allowedTools: texts,
  disableModelInvocation: z.boolean(),
  enabled: z.boolean(),
  frontmatter: z.record(text, z.unknown()),
  id: text.optional().describe("This, kind and origin are set in the pack scope."),
  kind: z.literal("manifest").optional(),
  origin: z.literal("builtin").optional(),
  alias,
  pluginRoot,
  pluginData,
  model: text.optional(),
  ...runOptions,
  requires: z.object({ os: texts, programs: texts, anyPrograms: texts.optional(), variables: texts }).optional()
    .describe("What it needs of the machine that runs the model's tools. One of anyPrograms is enough."),
  body,
  tokens: costs.optional().describe("Only with --tokens."),
}).meta({ id: "Skill" });

const template = z.object({
  name: text,
  description: text,
  argumentHint: maybeText,
  path: text,
  scope,
  argumentStyle: z.enum(["claude", "gemini", "opencode"]).optional(),
  argumentNames: texts.optional(),
  allowedTools: texts,
  model: maybeText,
  alias,
  modelInvocable: z.boolean().optional().describe("It is set if the model is offered it among the skills."),
  tags: texts.optional().describe("The tags of one that the model is offered."),
  userInvocable: z.literal(false).optional().describe("It is set if only the model may use it."),
  pluginRoot,
  pluginData,
  ...runOptions,
  body,
})
  .meta({ id: "Template" });

const subagent = z.object({
  name: text,
  description: text,
  tools: texts.nullable().describe("It is null if the subagent has its parent's tools."),
  disallowedTools: texts.optional(),
  model: maybeText,
  skills: texts,
  sandbox: z.enum(["read-only", "workspace-write", "danger-full-access"]).optional(),
  omitsInstructions: z.literal(true).optional().describe("It is set if its prompt has no instruction files."),
  pluginRoot,
  pluginData,
  path: text,
  scope,
  body,
}).meta({ id: "Subagent" });

const pack = z.object({
  root: text,
  source: z.enum(["flag", "env_override", "sibling_checkout", "installed_plugin", "embedded_submodule"]),
  name: maybeText,
  version: maybeText,
}).meta({ id: "Pack" }).nullable();

const change = z.enum(["added", "removed", "changed"]);

const RESULTS: Record<string, z.ZodRawShape> = {
  "prompt": {
    prompt: text,
    sha256: text.regex(/^[0-9a-f]{64}$/),
    tokens: count.describe("An estimate, at four UTF-8 bytes a token."),
    sections,
    skills: texts,
    omitted: texts,
    pending,
  },
  "list": {
    skills: z.array(skill),
    templates: z.array(template),
    subagents: z.array(subagent),
    pack,
    sources: z.array(z.object({ path: text, scope, skills: count, tokens: costs })).optional().describe(
      "This, contextFiles and sections come with --tokens.",
    ),
    contextFiles: z.array(z.object({ path: text, scope, tokens: count })).optional(),
    sections: sections.optional(),
  },
  "search": {
    results: z.array(
      z.object({ name: text, description: text, path: text, score: z.number(), copies: texts.optional() }),
    ),
  },
  "show": { skill, body: text, files: texts, text, pending, ...pages },
  "show-file": { file: z.object({ path: text, base64: text }), body: text.optional(), text: text.optional(), ...pages },
  "expand": { text, used, pending, delivered },
  "tools": {
    tools: z.array(z.record(text, z.unknown())).describe("The definitions, in the form that --format names."),
  },
  "call": {
    text,
    isError: z.boolean().describe("Whether text says why the call could not be met."),
    used,
    pending,
    delivered,
    ...pages,
    data: z.record(text, z.unknown()).optional().describe("The answer as data, where there is more to it than text."),
    file: z.object({ uri: text, mimeType: text, base64: text }).optional().describe("A file that is not text."),
  },
  "context": {
    text,
    contextFiles: z.array(z.object({ path: text, content: text })),
    skills: texts.describe("The names of the skills that text announces."),
    delivered,
  },
  "agents": {
    agents: z.array(agent),
    items: z.array(z.object({
      kind: z.enum(["skill", "template", "subagent", "context"]),
      name: text,
      path: text,
      agents: z.array(agent),
      onDemand: z.array(agent).describe("Those of agents that do not tell the model of it at the start."),
    })),
    tokens: z.partialRecord(agent, count).describe("What each is sent with every request, as an estimate."),
  },
  "export": {
    path: text.optional().describe("The folder or archive. Only with --to."),
    skills: z.array(z.object({
      name: text,
      folder: text.optional().describe("Only with --to."),
      files: z.array(
        z.object({ path: text, executable: z.boolean(), base64: text.optional().describe("Only without --to.") }),
      ),
    })),
  },
  "index": { path: text, skills: count },
  "lock": LOCK.shape,
  "why": {
    entries: z.array(z.object({
      path: text,
      scope: scope.nullable(),
      fate: z.enum(["active", "shadowed", "alias", "invalid", "skipped"]),
      reason: text,
      kind: z.enum(["skill", "template", "subagent", "instructions"]),
      name: text,
    })),
  },
  "check": { checked: count, fixed: z.array(diagnostic).optional().describe("With --fix, what was repaired.") },
  "review": {
    reviewed: count,
    abilities: z.array(z.object({
      kind: z.enum(ABILITY_KINDS),
      name: text.describe("The skill, command, subagent, instruction file, settings file or folder that has it."),
      owner: text.describe("The path of that one."),
      detail: text,
      path: text,
      line: z.int().positive(),
    })).describe("With --against, only the new ones."),
    changes: z.array(z.object({
      kind: z.enum(["skill", "template", "subagent", "context", "settings", "file"]),
      name: text,
      path: text,
      change,
      namedBy: text.optional().describe("Of a file, the settings, skill or command that leads to it."),
      keys: z.array(
        z.object({ key: text, change, line: z.int().positive(), before: texts.optional(), after: texts.optional() }),
      )
        .optional().describe("Each key that differs, with the values lost and gained unless they may be secret."),
      notes: z.array(z.enum(CHANGE_NOTES)).optional(),
      agents: z.array(agent),
      files: texts.optional().describe("Those that differ, of a changed skill."),
    })).optional().describe("This and tokens are given with --against."),
    tokens: z.partialRecord(agent, z.object({ before: count, after: count })).optional(),
  },
  "sources": {
    sources: z.array(z.object({ kind: z.enum(SOURCE_KINDS), scope, path: text, exists: z.boolean(), agent })),
    systemPrompt: maybeText,
    appendSystemPrompt: maybeText,
    contextFiles: texts,
    trusted: z.boolean(),
    choice: maybeText.describe("What --as auto chose, and why. It is null under any other --as."),
    otherAgents: z.array(z.object({ agent, paths: texts })).describe(
      "What the project has for agents that are not in use.",
    ),
  },
  "pack": {
    pack,
    extraRoots: texts,
    mcpServers: texts,
    unsupportedHooks: texts,
    mcpConfig: z.object({ mcpServers: z.record(text, z.unknown()) }).optional().describe("Only with --mcp-config."),
  },
  "trust": { folder: text, store: maybeText, trusted: z.boolean(), approved: z.boolean(), decidedBy: maybeText },
  "completions": { script: text },
  "error": {},
};

function title(name: string): string {
  return name.replace(/(?:^|-)(.)/g, (_, letter: string) => letter.toUpperCase());
}

/**
 * Each schema by its file's stem. Published result schemas are open, so that a later release can add keys.
 * Tests use the closed form, to catch a key that is missing here.
 */
export function jsonSchemas(objects: "open" | "closed"): Map<string, object> {
  const io = objects === "open" ? "input" : "output";
  const results = Object.entries(RESULTS).map(([name, shape]): [string, object] => {
    const result = z.object({ schema: z.literal(1), ...shape, diagnostics: z.array(diagnostic) });
    return [name, z.toJSONSchema(result.meta({ title: `${title(name)}Result` }), { io })];
  });
  return new Map([
    ["options", {
      $schema: "https://json-schema.org/draft/2020-12/schema",
      title: "Options",
      ...OPTIONS_FILE.schema,
    }],
    ["lock-file", z.toJSONSchema(LOCK, { io })],
    ...results,
  ]);
}

if (import.meta.main) {
  mkdirSync(join(ROOT, "schemas"), { recursive: true });
  for (const [name, schema] of jsonSchemas("open")) {
    writeFileSync(join(ROOT, "schemas", `${name}.json`), `${JSON.stringify(schema, null, 2)}\n`);
  }
}
