/**
 * Every option, stated once. Its flag, help, shell completion, check, type and schema all follow from its row.
 */

import { type Code, CODES, SELECTABLE } from "../util/codes.ts";
import type { Diagnostic } from "../util/diagnostic.ts";
import type { Host } from "../util/host.ts";
import { AGENT_NAMES, ALSO_AGENTS, SCOPES } from "../util/names.ts";
import * as is from "./values.ts";

export interface OptionRow extends is.ObjectMember {
  /** The commands that take it, as a flag or from an options file. Without any, only the library does. */
  commands?: "all" | readonly string[];
  /** As `--help` shows it. A switch has no placeholder. */
  flag?: string;
  /** The help of a second flag, `--no-NAME`, which sets it to false. */
  off?: string;
  /** Its key in the library and in a file, where two rows share one. Otherwise the row's name is its key. */
  key?: string;
}

/** Instructions that the prompt holds whole, such as an `AGENTS.md`. */
export interface ContextFile {
  /** The heading above it. */
  path: string;
  /** Its text. */
  content: string;
}

/** As much of a skill as a prompt needs. */
export interface SkillSummary {
  /** What the model calls it. */
  name: string;
  /** What it does and when to use it. */
  description: string;
  /** Its location. */
  path: string;
  /** If false, it is not listed. */
  enabled?: boolean;
  /** If true, it is not listed. */
  disableModelInvocation?: boolean;
}

// These two are open, so that a catalog's own files and skills can be passed back.
const CONTEXT_FILE = is.objectOf<ContextFile>({
  path: { value: is.TEXT, isRequired: true, help: "the heading above it" },
  content: { value: is.TEXT, isRequired: true, help: "its text" },
}, "open");

const SKILL_SUMMARY = is.objectOf<SkillSummary>({
  name: { value: is.NAME_TEXT, isRequired: true, help: "what the model calls it" },
  description: { value: is.TEXT, isRequired: true, help: "what it does and when to use it" },
  path: { value: is.TEXT, isRequired: true, help: "its location" },
  enabled: { value: is.SWITCH, help: "if false, it is not listed" },
  disableModelInvocation: { value: is.SWITCH, help: "if true, it is not listed" },
}, "open");

const AGENT = is.oneOf(["auto", "all", ...AGENT_NAMES]);
const PROMPT = ["prompt"];
const SERVING = ["mcp", "tools", "call", "serve"];
/** A host passes the same flags to each of these. */
const CONVERSING = ["prompt", "tools", "call", "expand", "context", "list", "search", "show", "export", "serve"];

// deno-fmt-ignore
const HOST_ROWS = {
  cwd: { value: is.FOLDER_PATH, commands: "all", flag: "-C, --cwd <DIR>", help: "act as if started in DIR" },
  realCwd: { value: is.FOLDER_PATH, help: "where the working folder really is" },
  env: { value: is.ENVIRONMENT, help: "the environment variables" },
  now: { value: is.callback<Host["now"]>(), help: "the clock" },
  manualDir: { value: is.FOLDER_PATH, help: "where skillroot's own manual is" },
} as const satisfies Record<string, OptionRow>;

// deno-fmt-ignore
const CATALOG_ROWS = {
  ...HOST_ROWS,
  as: { value: is.oneOrMore(AGENT, is.commaListOf(AGENT)), commands: "all", flag: "--as <LIST>", help: `read the set-up as these agents would: auto (the default), all, or ${AGENT_NAMES.join(", ")}` },
  inlineSkills: { value: is.INLINE_SKILLS, commands: "all", help: "skills that are given whole: the files of each, by the name of its folder" },
  skills: { value: is.listOf(is.FILE_PATH), commands: "all", flag: "--skills <PATH>", help: "a folder of skills, a .zip or .skill, or one .md file; nested skills need --pack" },
  templates: { value: is.listOf(is.FILE_PATH), commands: "all", flag: "--templates <PATH>", help: "a folder of templates, or one .md file" },
  pack: { value: is.FOLDER_PATH, commands: "all", flag: "--pack <DIR>", help: "the skill pack: a checkout, or its skills folder" },
  scope: { value: is.commaListOf(is.oneOf(SCOPES)), commands: "all", flag: "--scope <LIST>", help: "keep only these of project, user, package, pack" },
  also: { value: is.commaListOf(is.oneOf(["all", ...ALSO_AGENTS])), commands: "all", flag: "--also <LIST>", help: `read other agents' skills too: all, or ${ALSO_AGENTS.join(", ")}` },
  include: { value: is.listOf(is.SKILL_TEXT), commands: "all", flag: "--include <PATTERN>", help: "keep only skills whose name matches this glob, or tag:NAME" },
  includeEach: { value: is.listOf(is.TEXTS), help: "more lists like include, each of which a skill must match" },
  exclude: { value: is.listOf(is.SKILL_TEXT), commands: "all", flag: "--exclude <PATTERN>", help: "leave out skills that match" },
  index: { value: is.FILE_PATH, commands: "all", flag: "--index <FILE>", help: "search with an index" },
  locked: { value: is.FILE_PATH, commands: "all", flag: "--locked <FILE>", help: "serve only the bytes that a lock names" },
  approve: { value: is.SWITCH, commands: "all", flag: "--approve", help: "trust the project, even with files outside it", off: "leave out what the project supplies" },
  without: { value: is.listOf(is.oneOf(["skills", "templates", "subagents", "system", "append", "context"])), help: "parts that need not be read" },
  onDiagnostic: { value: is.callback<(finding: Diagnostic) => void>(), help: "told of later diagnostics" },
} as const satisfies Record<string, OptionRow>;

// deno-fmt-ignore
const PROMPT_ROWS = {
  selectedTools: { value: is.commaListOf(is.TEXT), commands: PROMPT, flag: "--tools <LIST>", help: "the model's tools (default: read,bash,edit,write)" },
  toolSnippets: { value: is.TEXT_BY_NAME, commands: PROMPT, flag: "--tool <NAME=SNIPPET>", help: "describe a tool; only the flag also selects it" },
  readTool: { value: is.TEXT, commands: PROMPT, flag: "--read-tool <NAME>", help: "the tool that reads a skill's file (default: read)" },
  loadTool: { value: is.TEXT, commands: PROMPT, flag: "--load-tool <NAME>", help: "a tool that loads skills by name, so the list has no paths" },
  searchTool: { value: is.TEXT, commands: PROMPT, flag: "--search-tool <NAME>", help: "the tool that finds skills which a budget left out" },
  promptGuidelines: { value: is.TEXTS, commands: PROMPT, flag: "--guideline <TEXT>", help: "add a guideline" },
  harness: { value: is.TEXT, commands: PROMPT, flag: "--harness <NAME>", help: "name the harness in the opening" },
  docs: { value: is.orFalse(is.FOLDER_PATH), commands: PROMPT, flag: "--docs <DIR>", help: "point to the README.md, docs and examples in this folder", off: "point to no manual" },
  noDocs: { value: is.SWITCH, commands: PROMPT, help: "point to no manual" },
  customPrompt: { value: is.TEXT, commands: PROMPT, flag: "--system <TEXT>", help: "replace the default base" },
  systemFile: { value: is.FILE_PATH, commands: PROMPT, flag: "--system-file <FILE>", help: "replace the default base with a file" },
  subagent: { value: is.SKILL_TEXT, commands: [...PROMPT, "context", "call"], flag: "--subagent <NAME>", help: "a subagent's prompt: its body as the base, its skills preloaded" },
  appendSystemPrompt: { value: is.oneOrMore(is.TEXT), commands: PROMPT, flag: "--append <TEXT>", help: "add text after the base, in place of APPEND_SYSTEM.md" },
  appendFile: { value: is.oneOrMore(is.FILE_PATH), commands: PROMPT, flag: "--append-file <FILE>", help: "add a file after the base" },
  contextFiles: { value: is.listOf(CONTEXT_FILE), commands: PROMPT, help: "use these in place of the context files that would be found" },
  noContext: { value: is.SWITCH, commands: PROMPT, flag: "--no-context", help: "leave out AGENTS.md and CLAUDE.md" },
  date: { value: is.orFalse(is.CALENDAR_DATE), commands: PROMPT, flag: "--date <DATE>", help: "state this date (YYYY-MM-DD), not today's", off: "state no date" },
  noDate: { value: is.SWITCH, commands: PROMPT, help: "state no date" },
  only: { value: is.oneOf(["skills"]), commands: PROMPT, flag: "--only <PART>", help: "give one part alone: skills" },
  givenSkills: { key: "skills", value: is.listOf(SKILL_SUMMARY), commands: PROMPT, help: "list these in place of the skills that would be found" },
  preload: { value: is.oneOrMore(is.SKILL_TEXT), commands: PROMPT, flag: "--preload <NAME>", help: "put a skill's whole text in the prompt" },
  listing: { value: is.oneOf(["xml", "compact"]), commands: PROMPT, flag: "--listing <FORM>", help: "list skills as xml (default), or compact: a line each" },
  budget: { value: is.COUNT, commands: [...PROMPT, ...SERVING], flag: "--budget <TOKENS>", help: "cap the list of skills, at an estimate of 4 bytes a token" },
  pin: { value: is.oneOrMore(is.SKILL_TEXT), commands: PROMPT, flag: "--pin <NAME>", help: "keep a skill's whole description under the budget" },
  query: { value: is.TEXT, commands: PROMPT, flag: "--query <TEXT>", help: "spend the budget on skills for this request first" },
  outputs: { value: is.TEXT_BY_NAME, commands: [...PROMPT, "expand", "call", "show"], help: "the output of each pending command that the host has run" },
  mapPath: { value: is.oneOrMore(is.TEXT), commands: [...PROMPT, ...SERVING, "list", "search", "show", "expand", "context"], flag: "--map-path <HOST=GUEST>", help: "write paths as a container sees them" },
} as const satisfies Record<string, OptionRow>;

// deno-fmt-ignore
const OPTION_TABLE = {
  ...CATALOG_ROWS,
  ...PROMPT_ROWS,

  bodies: { value: is.SWITCH, commands: ["list"], flag: "--bodies", help: "add each body to the JSON" },
  tokens: { value: is.SWITCH, commands: ["list"], flag: "--tokens", help: "show what each skill and context file costs" },
  limit: { value: is.COUNT, commands: ["search"], flag: "--limit <N>", help: "give at most N results (default: 10)" },
  mcpConfig: { value: is.SWITCH, commands: ["pack"], flag: "--mcp-config", help: "print the pack's MCP servers, for a host to register" },

  maxTokens: { value: is.countFrom(1), commands: ["show", ...SERVING], flag: "--max-tokens <N>", help: "cut a skill into pages of at most N tokens" },
  page: { value: is.countFrom(1), commands: ["show"], flag: "--page <K>", help: "give page K, from 1" },
  section: { value: is.TEXT, commands: ["show"], flag: "--section <HEADING>", help: "give one section, with those below it" },
  nextPage: { value: is.callback<(page: number) => string>(), help: "how to ask for a page" },
  forModel: { value: is.SWITCH, commands: ["show", ...SERVING], flag: "--for-model", help: "offer only what is meant for a model", off: "offer what is meant for the host as well" },
  toolFormat: { key: "format", value: is.oneOf(["mcp", "openai", "openai-responses", "anthropic"]), commands: ["tools"], flag: "--format <FORMAT>", help: "mcp (the default), openai, openai-responses or anthropic" },
  message: { value: is.TEXT, commands: ["expand"], flag: "--message <TEXT>", help: "all that the user typed, which may invoke skills and commands" },
  arguments: { value: is.TEXT, help: "fill in a skill's placeholders with these" },
  conversation: { value: is.SWITCH, commands: CONVERSING, flag: "--conversation", help: "the model has skillroot's tools: the prompt lists the skills, and they load whole" },
  compacted: { value: is.TEXTS, commands: ["prompt", "show", "expand", "context", "export", ...SERVING], flag: "--compacted <MARK>", help: "a mark from before the conversation was compacted" },
  seen: { value: is.TEXTS, commands: "all", flag: "--seen <MARK>", help: "a mark from an earlier answer's \"delivered\"" },

  select: { value: is.commaListOf(is.oneOf(["all", ...Object.keys(CODES) as Code[]])), commands: ["check"], flag: "--select <LIST>", help: `turn on more rules: all, or ${SELECTABLE.join(", ")}` },
  baseline: { value: is.FILE_PATH, commands: ["check"], flag: "--baseline <FILE>", help: "lower to info the findings of an earlier check --json" },
  check: { value: is.SWITCH, commands: ["lock"], flag: "--check", help: "write nothing, and report how the disk differs from FILE" },
  fix: { value: is.SWITCH, commands: ["check"], flag: "--fix", help: "make the repairs that have one right answer" },
  allowEmpty: { value: is.SWITCH, commands: ["check"], flag: "--allow-empty", help: "pass if the PATHs hold nothing to check, as in a commit hook" },
  maxPromptTokens: { value: is.countFrom(1), commands: ["check"], flag: "--max-prompt-tokens <N>", help: "fail if an agent's instructions and list of skills cost more" },
  to: { value: is.FILE_PATH, commands: ["export"], flag: "--to <PATH>", help: "the folder to write into, or a new .zip or .skill" },
  against: { value: is.FOLDER_PATH, commands: ["review"], flag: "--against <DIR>", help: "tell what differs from the checkout in DIR" },
  reviewFormat: { key: "format", value: is.oneOf(["text", "markdown"]), commands: ["review"], flag: "--format <FORMAT>", help: "text (the default) or markdown" },
  format: { value: is.oneOf(["text", "github", "sarif"]), commands: ["check"], flag: "--format <FORMAT>", help: "text (the default), github or sarif" },

  run: { value: is.callback<(command: string) => unknown>(), help: "runs a pending command, and gives its output" },
  onLoad: { value: is.callback<(catalog: never) => void>(), help: "told of each catalog that is loaded" },
  askedAt: { value: is.callback<() => number>(), help: "when the request at hand came" },

  options: { value: is.listOf(is.FILE_PATH), commands: "all", flag: "--options <FILE>", help: "read options from a JSON file, or from stdin for -" },
  json: { value: is.SWITCH, commands: "all", flag: "--json", help: "print one JSON object, diagnostics included" },
  strict: { value: is.SWITCH, commands: "all", flag: "--strict", help: "exit 1 if there is a warning" },
  mute: { value: is.commaListOf(is.oneOf(Object.keys(CODES) as Code[])), commands: "all", flag: "--mute <LIST>", help: "lower these diagnostic codes to info" },
  quiet: { value: is.SWITCH, commands: "all", flag: "--quiet", help: "show only errors" },
  verbose: { value: is.SWITCH, commands: "all", flag: "--verbose", help: "show info as well" },
} as const satisfies Record<string, OptionRow>;

type OptionTable = typeof OPTION_TABLE;

export type OptionName = keyof OptionTable;

/** Checked values, by the names of their rows. A command is given these. */
export type OptionValues = { -readonly [Name in OptionName]?: OptionTable[Name]["value"]["type"] };

/** Checked values, by their keys. A function of the library is given these. */
export type OptionsOf<Names extends OptionName> = {
  [Name in Names as OptionTable[Name] extends { key: infer Key extends string } ? Key : Name]?: OptionValues[Name];
};

export const OPTION_NAMES = namesIn(OPTION_TABLE);
export const HOST_KEYS = namesIn(HOST_ROWS);
export const CATALOG_KEYS = namesIn(CATALOG_ROWS);
export const PROMPT_KEYS = namesIn(PROMPT_ROWS);

function namesIn<Name extends string>(rows: Record<Name, OptionRow>): Name[] {
  return Object.keys(rows) as Name[];
}

export function optionRow(name: OptionName): OptionRow {
  return OPTION_TABLE[name];
}

export function optionKey(name: OptionName): string {
  return optionRow(name).key ?? name;
}

export function isTakenBy(command: string, name: OptionName): boolean {
  const { commands = [] } = optionRow(name);
  return commands === "all" || commands.includes(command);
}

export function namesAPath(name: OptionName): boolean {
  const { completes } = optionRow(name).value;
  return completes === "paths" || completes === "folders";
}
