/** The names of agents and scopes, and what the options that hold them mean. */

/** The kind of source that a file came from, highest first. */
export type Scope = "flag" | "project" | "user" | "package" | "pack";

export const SCOPES: readonly Scope[] = ["flag", "project", "user", "package", "pack"];

/** An agent other than pi. */
export type Agent = "claude" | "codex" | "gemini" | "copilot" | "opencode" | "cursor";
/** An agent whose set-up can be read. */
export type AgentName = "pi" | Agent;

/** An agent of which only the folders of skills are known. */
export type FolderOnlyAgent =
  | "amp"
  | "antigravity"
  | "augment"
  | "cline"
  | "factory"
  | "goose"
  | "hermes"
  | "junie"
  | "kilo"
  | "kiro"
  | "openclaw"
  | "qwen"
  | "roo"
  | "windsurf";
/** An agent whose folders of skills can be borrowed. */
export type AlsoAgent = Agent | FolderOnlyAgent;

export const FOLDER_ONLY_AGENTS: readonly FolderOnlyAgent[] = [
  "amp",
  "antigravity",
  "augment",
  "cline",
  "factory",
  "goose",
  "hermes",
  "junie",
  "kilo",
  "kiro",
  "openclaw",
  "qwen",
  "roo",
  "windsurf",
];
export const AGENTS: readonly Agent[] = ["claude", "codex", "gemini", "cursor", "copilot", "opencode"];
/** In the order of `--also all`. */
export const ALSO_AGENTS: readonly AlsoAgent[] = [...AGENTS, ...FOLDER_ONLY_AGENTS];
/** In the order of `--as all`. */
export const AGENT_NAMES: readonly AgentName[] = ["pi", "claude", "codex", "gemini", "copilot", "opencode", "cursor"];

/** A file of an inline skill: its text, its bytes, or an object with either `text` or `base64`. */
export type InlineFile = string | Uint8Array | { text?: string; base64?: string; executable?: boolean };

/** By the name of each skill's folder, its files by their paths from that folder, or as `Conversation.files` gives them. */
export type InlineSkills = Readonly<
  Record<
    string,
    Readonly<Record<string, InlineFile>> | readonly { path: string; data: Uint8Array; executable?: boolean }[]
  >
>;

/** Where to look. Each key is the flag of the same name. */
export interface SourceOptions {
  /** The agents whose set-ups are read, in order. The default is `auto`: pi's, and what the project has for others. */
  as?: readonly (AgentName | "auto" | "all")[];
  /** Skills that are given whole, as from a database. They outrank every other source. */
  inlineSkills?: InlineSkills;
  /** Folders of skills, `.zip` or `.skill` archives, or single files. They outrank all but `inlineSkills`. */
  skills?: readonly string[];
  /** Folders of templates, or single files. */
  templates?: readonly string[];
  /** The skill pack: a checkout, or its skills folder. */
  pack?: string;
  /** The scopes to keep. Paths given above always stay. */
  scope?: readonly Scope[];
  /** Other agents whose skill folders pi's set-up should include. */
  also?: readonly (AlsoAgent | "all")[];
  /** `true` for `--approve`, `false` for `--no-approve`. */
  approve?: boolean;
}

export function isAuto({ as = [] }: SourceOptions): boolean {
  return as.length === 0 || as.includes("auto");
}

/** `auto` stands where pi would, since it adds to pi's set-up. */
export function agentsOf({ as = [] }: SourceOptions): AgentName[] {
  const named = as.flatMap((agent) => agent === "all" ? AGENT_NAMES : agent === "auto" ? "pi" : agent);
  return named.length === 0 ? ["pi"] : [...new Set(named)];
}

export function alsoAgentsOf({ also = [] }: SourceOptions): AlsoAgent[] {
  return [...new Set(also.flatMap((agent) => agent === "all" ? ALSO_AGENTS : agent))];
}

export function keepsScope(options: SourceOptions, scope: Scope): boolean {
  return scope === "flag" || (options.scope?.includes(scope) ?? true);
}
