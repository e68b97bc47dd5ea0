/** Every flag, as data. The parser, the help and the shell completions are all made from it. */

import { type Code, CODES } from "../core/diagnostic.ts";
import { SCOPES } from "../discovery/loaded.ts";
import { AGENTS, type SourceOptions } from "../sources/options.ts";

export type ValueKind = "count" | "date" | "pair" | "path" | "folder" | "skill";

export interface Flag {
  long: string;
  short?: string;
  /** The placeholder for its value. A flag without one is a switch. */
  value?: string;
  kind?: ValueKind;
  choices?: readonly string[];
  /** `repeat` collects each use; `list` also splits each at commas. */
  many?: "repeat" | "list";
  help: string;
}

/** The flags as parsed. A `--no-X` switch sets `X` to false. */
export interface Flags extends SourceOptions {
  cwd?: string;
  json?: boolean;
  strict?: boolean;
  quiet?: boolean;
  verbose?: boolean;
  mute?: Code[];

  system?: string;
  systemFile?: string;
  harness?: string;
  tools?: string[];
  tool?: string[];
  guideline?: string[];
  docs?: string | false;
  append?: string[];
  appendFile?: string[];
  context?: boolean;
  readTool?: string;
  date?: string | false;
  only?: "skills";
  options?: string;
  mapPath?: string[];
  budget?: number;
  pin?: string[];
  query?: string;

  bodies?: boolean;
  mcpConfig?: boolean;
  format?: typeof CHECK_FORMATS[number];
  limit?: number;
}

export const CHECK_FORMATS = ["text", "github", "sarif"] as const;

// deno-fmt-ignore
export const COMMON_FLAGS: Flag[] = [
  { long: "cwd", short: "C", value: "DIR", kind: "folder", help: "act as if started in DIR" },
  { long: "skills", value: "PATH", kind: "path", many: "repeat", help: "a folder of skills or one .md file; nested skills need --pack" },
  { long: "templates", value: "PATH", kind: "path", many: "repeat", help: "a folder of templates, or one .md file" },
  { long: "pack", value: "DIR", kind: "folder", help: "the skill pack: a checkout, or its skills folder" },
  { long: "scope", value: "LIST", choices: SCOPES.filter((scope) => scope !== "flag"), many: "list", help: "keep only these of project, user, package, pack" },
  { long: "also", value: "LIST", choices: ["all", ...AGENTS], many: "list", help: `read other agents' skills too: all, or ${AGENTS.join(", ")}` },
  { long: "approve", help: "trust the project, even with files outside it" },
  { long: "no-approve", help: "leave out what the project supplies" },
  { long: "json", help: "print one JSON object, diagnostics included" },
  { long: "strict", help: "exit 1 if there is a warning" },
  { long: "mute", value: "CODE", choices: Object.keys(CODES), many: "list", help: "lower a diagnostic code to info" },
  { long: "quiet", help: "show only errors" },
  { long: "verbose", help: "show info as well" },
];

export const MAP_PATH: Flag = {
  long: "map-path",
  value: "HOST=GUEST",
  kind: "pair",
  many: "repeat",
  help: "write paths as a container sees them",
};

// deno-fmt-ignore
export const PROMPT_FLAGS: Flag[] = [
  { long: "tools", value: "LIST", many: "list", help: "the model's tools (default: read,bash,edit,write)" },
  { long: "tool", value: "NAME=SNIPPET", kind: "pair", many: "repeat", help: "select a tool, and describe it" },
  { long: "read-tool", value: "NAME", help: "the tool that loads skills (default: read)" },
  { long: "guideline", value: "TEXT", many: "repeat", help: "add a guideline" },
  { long: "harness", value: "NAME", help: "name the harness in the opening" },
  { long: "docs", value: "DIR", kind: "folder", help: "point to the README.md, docs and examples in DIR" },
  { long: "no-docs", help: "point to no manual" },
  { long: "system", value: "TEXT", help: "replace the default base" },
  { long: "system-file", value: "FILE", kind: "path", help: "replace the default base with a file" },
  { long: "append", value: "TEXT", many: "repeat", help: "add text after the base" },
  { long: "append-file", value: "FILE", kind: "path", many: "repeat", help: "add a file after the base" },
  { long: "no-context", help: "leave out AGENTS.md and CLAUDE.md" },
  { long: "date", value: "DATE", kind: "date", help: "state this date (YYYY-MM-DD), not today's" },
  { long: "no-date", help: "state no date" },
  { long: "only", value: "PART", choices: ["skills"], help: "print one part alone: skills" },
  { long: "budget", value: "TOKENS", kind: "count", help: "cap the skills part, at an estimate of 4 bytes a token" },
  { long: "pin", value: "NAME", kind: "skill", many: "repeat", help: "keep a skill whole under the budget" },
  { long: "query", value: "TEXT", help: "spend the budget on skills for this request first" },
  MAP_PATH,
  { long: "options", value: "FILE", kind: "path", help: "read these options as JSON (- is stdin); see docs/prompt.md" },
];
