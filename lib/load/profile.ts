/** An agent is a profile: a function from what is known of a run to the places where that agent looks. */

import type { FileSystem } from "../fs/file_system.ts";
import type { FileTypes, Reader } from "../fs/reader.ts";
import type { PathFilter } from "../match/path_filter.ts";
import type { Dialect, FoundFile } from "../parse/dialect.ts";
import type { Settings } from "../parse/settings.ts";
import type { Places } from "../trust/places.ts";
import type { Trust } from "../trust/trust.ts";
import type { Diagnostic, Report } from "../util/diagnostic.ts";
import type { Host } from "../util/host.ts";
import type { AgentName, AlsoAgent, Scope, SourceOptions } from "../util/names.ts";
import type { Fields } from "../util/values.ts";
import type { WalkRules } from "./walk_rules.ts";

export type Profile = (context: ProfileContext) => AgentConfig;

/** What each of the agents in use would read, in order. Loading imports none of them. */
export type Profiles = (context: ProfileContext) => Map<AgentName, AgentConfig>;

export interface ProfileContext {
  options: SourceOptions;
  fs: FileSystem;
  host: Host;
  places: Places;
  trust: Trust;
  /** True if the project's own settings and folders are read. */
  readsProject: boolean;
  /** True under `--as auto`, where the user's and an administrator's folders are not read. */
  isProjectOnly?: boolean;
  /** True if only what a lock has may be served. */
  isLocked?: boolean;
  report: Report;
  /** True if `--scope` keeps any of these. */
  keeps(...scopes: Scope[]): boolean;
  /** The settings files that exist among `paths`. Those of an untrusted project are not read. */
  settings(scope: Scope, paths: string[], reader?: Reader): AgentSettings[];
  /** Notes the files that were not read because the project is untrusted. */
  withhold(paths: string[]): void;
}

export type AgentSettings = Settings & {
  scope: Scope;
  /** For all that the file names. An approval does not reach through a file in a nested repository. */
  reader: Reader;
};

/** A profile lists all that it would read. Trust, `--scope` and the lock are applied to the lists afterwards. */
export interface AgentConfig {
  /** Within each kind, highest first. */
  sources: SourceSpec[];
  /** In the order of the prompt. */
  instructions(): InstructionSpec[];
  /** The instructions of a folder below cwd, which count once the model touches a file in it. */
  instructionsBelow(folder: string): InstructionSpec[];
  /** The same for skills. */
  sourcesBelow?(folder: string): SourceSpec[];
  /** Places that look as if they were read and are not, each with what would change that. Only `why` asks. */
  unreadSources?(): (SourceSpec & { reason: string })[];
  /** How many bytes it reads of a project's instructions, wherever it is started. */
  maxBytes?: number;
  /** Findings about the set-up as a whole. */
  notes?: Diagnostic[];
  /** What `--as auto` chose, and why. */
  choice?: { addsOthers: boolean; reason: string };
  pack?: PackConfig;
}

/** The skill pack, and what lies beside it. */
export interface PackConfig {
  live?: Pack;
  reader?: Reader;
  extraRoots: string[];
  /** The names that may collide inside the pack scope without a diagnostic. */
  allowlist(): Set<string>;
}

/** How a pack was found. */
export type PackSource = "flag" | "env_override" | "sibling_checkout" | "installed_plugin" | "embedded_submodule";

/** The live skill pack. */
export interface Pack {
  /** The folder that holds its skills. */
  root: string;
  /** How it was found. */
  source: PackSource;
  /** From its `plugin.json`. */
  name: string | null;
  /** From its `plugin.json`. */
  version: string | null;
}

export const SOURCE_KINDS = ["skills", "templates", "subagents", "extensions"] as const;
export type SourceKind = typeof SOURCE_KINDS[number];

/** What every place to look has. */
export interface Place {
  /** A folder, or a single file. */
  path: string;
  scope: Scope;
  /** The profile that lists it. */
  agent: AgentName;
  /** True if the project supplies it, which makes it subject to trust. */
  fromProject: boolean;
  reader: Reader;
}

/** A place to look for skills, templates or subagents. */
export interface Source extends Place {
  kind: SourceKind;
  rules: WalkRules;
  dialect?: Dialect;
  /** Each may leave out some of what the walk finds, by its path. */
  filters?: PathFilter[];
  switches?: Switches;
  /** The flag, variable or file that asked for it. A conventional folder has none, and may be absent. */
  namedBy?: string;
  /** Where a relative path would lead from the base that the author may have had in mind. */
  otherReading?: string;
  /** The `--also` name that brings it in. */
  also?: AlsoAgent;
  /** True if it may hold copies of what is kept for another agent. One that is identical is then no collision. */
  mayRepeat?: boolean;
  /** Among the sources with this, what is off in one does not come back through a link or a copy in another. */
  sharesSwitches?: boolean;
  /** A skill with globs under one of `keys` is hidden until the model touches a matching file below `base`. */
  waits?: GlobStyle & { keys: string[]; base: string };
  /** Makes `path` a settings file, and this the one item of the source. */
  inline?: InlineItem;
  /** The folder below cwd that it belongs to, if it came from `sourcesBelow`. */
  below?: string;
}

/** A command or subagent that is written inside a settings file. */
export interface InlineItem {
  name: string;
  /** What its frontmatter would be. */
  fields: Fields;
  body: string;
  /** A file whose text stands in for the body, with the types that it may really be. */
  bodyFile?: { path: string; types: FileTypes };
}

/** What an agent's settings say of a file that has been read. */
export interface Switches {
  /** Why it does not load. */
  offBecause?(file: NamedFile, source: Source): string | undefined;
  /** Why the model is not told of it. */
  hiddenBecause?(file: NamedFile, source: Source): string | undefined;
  /** Why the model is told only its name. */
  nameOnlyBecause?(file: NamedFile, source: Source): string | undefined;
}

export type NamedFile = FoundFile & { name: string; alias?: string };

/** A file that an agent would put in its prompt, if it is there. */
export interface InstructionSource extends Place {
  /** The part of the prompt that it is for. By default, the context. */
  role?: Role;
  /** Once it has loaded, this slot is taken. */
  fills?: string;
  /** It is not read if one of these slots is taken. */
  yieldsTo?: readonly string[];
  /** The agent whose slots those are, if not its own. */
  slotsOf?: AgentName;
  /** True if it is not read when the agent has read the same text in another file. */
  dropsCopies?: boolean;
  /** The agent stops reading once its files with this limit come to so many bytes. */
  maxBytes?: number;
  /** A later file that hides this one, if it loads. */
  hiddenBy?: string;
  /** Why the agent is set not to read a file of this source. */
  offBecause?(path: string): string | undefined;
  /** Makes the source a folder, which stands for the files at any depth in it whose names end so. */
  allEndingIn?: string;
  /** What it may really be in a project that is not approved, beside a `.md` file. */
  fileType?: string;
  /** By default the text is taken as it stands. */
  format?: InstructionFormat;
}

export type Role = "system" | "append" | "context";

export interface InstructionFormat {
  /** Makes the file a rule, whose globs start from `base`. */
  rule?: RuleStyle & { base: string };
  imports?: ImportRules;
  /** What the agent keeps of a file that is no rule, and of one that is imported. */
  tidy?(text: string): string;
}

/** How an agent reads the globs that tie a rule or a skill to some files. */
export interface GlobStyle {
  /** Globs that mean "always", if there are no others. */
  everything?: readonly string[];
  /** The glob as this agent takes it. */
  respell?(glob: string): string;
  ignoresCase?: boolean;
}

export interface RuleStyle extends GlobStyle {
  /** The key that holds the globs. */
  key: string;
  /** `true` puts it in the prompt whatever its globs, and a text says why it is not read at all. */
  decide?(written: Fields, hasGlobs: boolean): true | string | undefined;
  /** True if broken frontmatter counts as none. Otherwise it is repaired where it can be, or the rule is refused. */
  dropsBrokenFrontmatter?: boolean;
  tidy?(body: string): string;
}

export interface ImportRules {
  /** How many imports may lie between a file and the one that the agent read of itself. */
  depth: number;
  /** True if a block that starts with a tag is searched. */
  inHtml: boolean;
  /** Why the agent would not import this file. */
  offBecause?(path: string): string | undefined;
}

/** A source as a profile writes it. What it leaves out follows from the scope, and from the profile's own name. */
type Spec<T extends Place> = Omit<T, keyof Place> & Pick<Place, "path" | "scope"> & Partial<Place>;
export type SourceSpec = Spec<Source>;
export type InstructionSpec = Spec<InstructionSource>;
