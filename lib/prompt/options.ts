import type { Catalog } from "../load/catalog.ts";
import type { ContextFile, OptionsOf, PROMPT_KEYS, SkillSummary } from "../options/table.ts";
import type { Subagent } from "../parse/subagent.ts";
import type { SeenOptions } from "../use/marks.ts";
import type { Report } from "../util/diagnostic.ts";
import type { PathMap } from "../util/path_map.ts";

/** What a prompt is built from, apart from the catalog. These are also keys of an options file. */
export interface PromptOptions extends SeenOptions {
  /** The model's tools (default: read,bash,edit,write). */
  selectedTools?: readonly string[];
  /** A line for each tool, by its name. It selects no tool. */
  toolSnippets?: Readonly<Record<string, string>>;
  /** The tool that reads a skill's file (default: read). */
  readTool?: string;
  /** A tool that loads skills by name, so the list has no paths. */
  loadTool?: string;
  /** The tool that finds skills which a budget left out. */
  searchTool?: string;
  /** Add a guideline. */
  promptGuidelines?: readonly string[];
  /** Name the harness in the opening. */
  harness?: string;
  /** Point to the README.md, docs and examples in this folder. */
  docs?: string | false;
  /** Point to no manual. */
  noDocs?: boolean;
  /** Replace the default base. */
  customPrompt?: string;
  /** Replace the default base with a file. */
  systemFile?: string;
  /** A subagent, whose body replaces any other base and whose skills are preloaded. */
  subagent?: string;
  /** Add text after the base, in place of APPEND_SYSTEM.md. */
  appendSystemPrompt?: string | readonly string[];
  /** Add a file after the base. */
  appendFile?: string | readonly string[];
  /** Use these in place of the context files that would be found. */
  contextFiles?: readonly ContextFile[];
  /** Leave out AGENTS.md and CLAUDE.md. */
  noContext?: boolean;
  /** State this date (YYYY-MM-DD), not today's. */
  date?: string | false;
  /** State no date. */
  noDate?: boolean;
  /** Give one part alone: skills. */
  only?: "skills";
  /** Use these in place of the skills that would be found. */
  skills?: readonly SkillSummary[];
  /** Skills whose whole text goes into the prompt, outside the budget. They are not listed as well. */
  preload?: string | readonly string[];
  /** List skills as xml (default), or compact: a line each. */
  listing?: "xml" | "compact";
  /** Cap the skills part, at an estimate of 4 bytes a token. */
  budget?: number;
  /** Keep a skill's whole description under the budget. */
  pin?: string | readonly string[];
  /** Spend the budget on skills for this request first. */
  query?: string;
  /** The output of each command that a preloaded skill asks for, and that the host has run. */
  outputs?: Readonly<Record<string, string>>;
  /** Write paths as a container sees them, given HOST=GUEST. */
  mapPath?: string | readonly string[];
}

/** The options, checked. */
export type PromptSettings = OptionsOf<typeof PROMPT_KEYS[number]> & SeenOptions;

/** What each section is written from. */
export interface PromptBuild {
  catalog: Catalog;
  settings: PromptSettings;
  bodies?: BodyReaders;
  subagent?: Subagent;
  /** The selected tools, each once. */
  tools: readonly string[];
  paths: PathMap;
  report: Report;
}

/** The texts that the prompt holds whole, by name. */
export interface LoadedSkills {
  preloaded: Map<string, string>;
  /** Those that were in use before a compaction. */
  restored: Map<string, string>;
  pending: string[];
}

/** All that reads more than frontmatter. It is handed in, so that a plain prompt does not wait for that code to load. */
export interface BodyReaders {
  subagentBase(build: PromptBuild): string | undefined;
  loadedSkills(build: PromptBuild): LoadedSkills;
  rankSkills(skills: readonly SkillSummary[], query: string, limit: number, catalog: Catalog): { name: string }[];
}
