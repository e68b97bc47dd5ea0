/** Every file that a load came upon, and what became of it. Losers are kept, so that they can be explained. */

import type { ResolvedPath } from "../fs/file_system.ts";
import type { FileGlobs } from "../match/glob.ts";
import { type FoundFile, placeName } from "../parse/dialect.ts";
import type { Skill } from "../parse/skill.ts";
import type { Subagent } from "../parse/subagent.ts";
import type { Template } from "../parse/template.ts";
import type { Diagnostic } from "../util/diagnostic.ts";
import type { Scope } from "../util/names.ts";
import type { InstructionSource, NamedFile, Source } from "./profile.ts";
import type { SkippedPath } from "./walk.ts";

/** What became of a file. An alias is a second path to a file that has a fate already. */
export type Fate = "active" | "shadowed" | "alias" | "invalid" | "skipped";

/** The kinds of file that compete for names. */
export type ItemKind = "skill" | "template" | "subagent";

export type Entry = ItemEntry | InstructionEntry | PathEntry;
export type ItemEntry = SkillEntry | EntryOf<"template", Template> | EntryOf<"subagent", Subagent>;
export type SkillEntry = EntryOf<"skill", Skill>;

interface FileFate extends ResolvedPath {
  name: string;
  fate: Fate;
  /** Why it is not active. */
  reason?: string;
  /** Why it is invalid, or was refused. */
  problem?: Diagnostic;
  /** How it differs from the lock. Any difference keeps it from being served. */
  drift?: Diagnostic[];
}

interface EntryOf<Kind extends ItemKind, Value> extends FileFate, FoundFile {
  kind: Kind;
  source: Source;
  /** Set if the file loaded, whether it won or not. */
  value?: Value;
  /** The mistakes that were forgiven in reading it. */
  findings?: Diagnostic[];
  /** Why the model is not told of it, where its own frontmatter is not the cause. */
  hiddenBecause?: string;
  /** Its second name. If it had to give up its own name and take that one, this is the name that it gave up. */
  alias?: string;
  /** True if the model is told only its name. */
  isNameOnly?: boolean;
  /** With these a skill waits until the model touches a matching file, and nothing else hides it. */
  globs?: FileGlobs;
  /** The entry that shadows it, or that it is an alias of. */
  winner?: ItemEntry;
  /** True if `--include` or `--exclude` left it out. Only `why` may tell of it. */
  isFiltered?: boolean;
  /** True if an agent's settings switch it off. */
  isOff?: boolean;
}

/** A system, context or rule file, or one that such a file imports. */
export interface InstructionEntry extends FileFate {
  kind: "instructions";
  source: InstructionSource;
  /** Empty unless the file loaded. */
  content: string;
  /** With these it is a rule, which waits until the model touches a matching file. */
  globs?: FileGlobs;
  importer?: InstructionEntry;
  /** The start of the content, if the agent reads no more of it. */
  cutTo?: string;
}

/** A folder or file that a walk left out. It stands in for whatever it would have held. */
export interface PathEntry extends FileFate, Pick<SkippedPath, "sameAs"> {
  kind: "path";
  source: Source;
}

/** A file whose text goes into the prompt. */
export interface InstructionFile {
  /** As found, with links unresolved. */
  path: string;
  /** With links resolved. */
  realPath: string;
  /** The kind of source that it came from. */
  scope: Scope;
  /** Its text. */
  content: string;
}

/** The diagnostic `collision`. */
export interface Collision extends Diagnostic {
  /** What the two files are. */
  kind: ItemKind;
  /** The name that both have. */
  name: string;
  /** The path of the file that keeps the name. */
  winner: string;
  /** The path of the file that is dropped. */
  loser: string;
}

export function isItem(entry: Entry): entry is ItemEntry {
  return entry.kind !== "instructions" && entry.kind !== "path";
}

export function ofKind<Kind extends Entry["kind"]>(
  entries: readonly Entry[],
  kind: Kind,
): Extract<Entry, { kind: Kind }>[] {
  return entries.filter((entry): entry is Extract<Entry, { kind: Kind }> => entry.kind === kind);
}

export function activeValues<T>(entries: readonly { fate: Fate; value?: T }[]): T[] {
  return entries.filter(({ fate }) => fate === "active").map(({ value }) => value!);
}

/** True if it won its name, whether or not the lock then refused it. */
export function holdsName({ fate, drift }: Entry): boolean {
  return fate === "active" || drift !== undefined;
}

/** All that a person or a model may call an item by, in Unicode's composed form. */
export function lookupKeys(entry: NamedFile): string[] {
  const names = entry.alias ? [entry.name, entry.alias] : [entry.name];
  return [...new Set([...names, placeName(entry), ...names.map(withoutPrefix)].map((key) => key.normalize()))];
}

/** A plugin's `kit:tea` is `tea` for short. */
export function withoutPrefix(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

export function itemKindOf({ kind }: Pick<Source, "kind">): ItemKind {
  return kind === "skills" ? "skill" : kind === "subagents" ? "subagent" : "template";
}

export function aliasReason(original: string): string {
  return `It is the same real file as ${original}, which counts once.`;
}

/** The outcome for a file that differs from the lock. */
export function driftOutcome(drift: Diagnostic[]): Pick<FileFate, "fate" | "reason" | "problem" | "drift"> {
  return { fate: "skipped", reason: `It is left out by --locked. ${drift[0].message}`, problem: drift[0], drift };
}
