/** The `!glob`, `+path` and `-path` entries of pi's settings and packages, and the plain globs that narrow a list. */

import { basename, isAbsolute, relative } from "node:path";
import { type FoundFile, placeName } from "../parse/dialect.ts";
import { type Host, resolveTyped } from "../util/host.ts";
import { GLOB_STEPS_A_FILE } from "../util/limits.ts";
import { ancestors, comparable, withSlashes } from "../util/paths.ts";
import { quote } from "../util/text.ts";
import { once } from "../util/values.ts";
import type { WorkBudget } from "../util/work_budget.ts";
import { boundedMatcher, isGlobWithinLimits, matchesAny, widenedGlob } from "./glob.ts";
import { literalsOf, Prefilter } from "./prefilter.ts";

type FileAtPath = Pick<FoundFile, "path" | "dir" | "ownsFolder">;
type PatternAction = "include" | "exclude" | "restore" | "remove";

export interface PathPattern {
  action: PatternAction;
  /** The entry as written, and the file that holds it. */
  entry: string;
  origin: string;
  /** Why a file that it matches is left out, where the usual words would not do. */
  reason?: string;
  /** Text that the path of every match holds. */
  literals?: string[];
  matches(file: FileAtPath): boolean;
}

/** The file that a list of patterns is written in, and the work that they may take. */
type PatternOrigin = { path: string; budget: WorkBudget };

/** A glob is tried against names if it has no slash, and otherwise against paths written as it is. */
type Spelling = "name" | "relative" | "absolute";

/** The ways to write one file, and in `places` its path with each folder above it. */
type Spellings = Record<Spelling | "places", () => string[]>;

const ACTIONS = new Map<string, PatternAction>([["!", "exclude"], ["+", "restore"], ["-", "remove"]]);

export class PathFilter {
  #prefilter?: Prefilter<PathPattern>;
  readonly inclusions: PathPattern[];

  constructor(readonly patterns: readonly PathPattern[]) {
    this.inclusions = patterns.filter(({ action }) => action === "include");
  }

  /** The patterns that match `file`, in the order written. */
  matching(file: FileAtPath): PathPattern[] {
    if (this.patterns.length === 0) return [];
    this.#prefilter ??= new Prefilter(this.patterns);
    return this.#prefilter.candidates(comparable(file.path)).filter((pattern) => pattern.matches(file));
  }

  /** Why it leaves `file` out; `undefined` if it does not. `-` outranks `+`, which outranks the rest. */
  excludedBecause(file: FileAtPath): string | undefined {
    if (this.patterns.length === 0) return undefined;
    const matched = this.matching(file);
    const [removal, restoration, exclusion, inclusion] = (["remove", "restore", "exclude", "include"] as const)
      .map((action) => matched.find((pattern) => pattern.action === action));
    if (removal) {
      return removal.reason ?? `The entry ${quote(removal.entry)} in ${removal.origin} removes it. Delete that entry.`;
    }
    if (restoration) return undefined;
    if (exclusion) {
      const { entry, origin } = exclusion;
      return `The entry ${quote(entry)} in ${origin} excludes it. Add a "+PATH" entry to restore it.`;
    }
    if (inclusion || this.inclusions.length === 0) return undefined;
    const [{ origin, entry }] = this.inclusions;
    return `It matches none of the patterns in ${origin}, such as ${quote(entry)}. Add one for it.`;
  }
}

export function isOverride(entry: string): boolean {
  return ACTIONS.has(entry[0]);
}

/** A pattern that leaves out the files that `matches` picks. */
export function removing(reason: string, matches: PathPattern["matches"] = () => true): PathPattern {
  return { action: "remove", entry: "", origin: "", reason, matches };
}

/** A relative entry is tried from each of `bases`. */
export function toPatterns(entries: string[], host: Host, origin: PatternOrigin, bases: string[]): PathPattern[] {
  // Every pattern of a list is tried on one file before the next, so only the last file's spellings are kept.
  let last: { file: FileAtPath; spellings: Spellings } | undefined;
  const spellingsOf = (file: FileAtPath): Spellings => {
    if (last?.file !== file) {
      last = { file, spellings: spell(file, [...new Set(bases)]) };
      origin.budget.grant(GLOB_STEPS_A_FILE);
    }
    return last.spellings;
  };
  return entries.map((entry) => {
    const action = ACTIONS.get(entry[0]) ?? "include";
    const text = action === "include" ? entry : entry.slice(1);
    // Compiled on first use: most folders that a list applies to hold nothing.
    const test = once(() => compile(text, action, bases.map((base) => resolveEntry(host, text, base)), origin.budget));
    // A URL is escaped, and `..` undoes what is before it.
    const plain = entry.includes("file://") ? "" : widenedGlob(comparable(entry)).replace(/^[!+-]?(?:.*\.\.|~)?/s, "");
    const literals = isGlobWithinLimits(entry) ? literalsOf(plain) : [];
    return { action, entry, origin: origin.path, literals, matches: (file) => test()(spellingsOf(file)) };
  });
}

/** The path that an entry names, as it was typed or as a `file://` URL. */
export function resolveEntry(host: Host, entry: string, base: string): string {
  return resolveTyped(host, entry.startsWith("file://") ? pathOfUrl(entry) : entry, base);
}

/** `resolved` are the paths that `text` would name. */
function compile(
  text: string,
  action: PatternAction,
  resolved: string[],
  budget: WorkBudget,
): (file: Spellings) => boolean {
  const paths = resolved.map(comparable);
  const byPath = ({ places }: Spellings): boolean => paths.some((path) => places().includes(path));
  if (action === "restore" || (action === "remove" && !/[*?]|\{.*,.*\}/.test(text))) return byPath;

  const written = /^(?:~\/|file:\/\/)/.test(withSlashes(text)) ? paths[0] : withSlashes(text);
  const glob = action === "include" ? written : widenedGlob(written);
  const spelling: Spelling = isAbsolute(glob) ? "absolute" : glob.slice(0, -1).includes("/") ? "relative" : "name";
  const matches = boundedMatcher(glob, true, budget);
  // A file that is too costly to judge is left out: an exclusion takes it, and an inclusion does not.
  return (file) => byPath(file) || (matchesAny(matches, file[spelling]()) ?? action !== "include");
}

function spell(file: FileAtPath, bases: string[]): Spellings {
  // `**` does not cross a leading `../`, and people expect it to.
  const withAndWithoutClimb = (path: string): string[] => [path, path.replace(/^(?:\.\.\/)+/, "")];
  return {
    places: once(() => ancestors(file.path).map(comparable)),
    name: once(() => file.ownsFolder ? [placeName(file)] : [placeName(file), basename(file.path)]),
    absolute: once(() => withFolders(file.path)),
    relative: once(() => [
      ...new Set(bases.flatMap((base) => withFolders(relative(base, file.path))).flatMap(withAndWithoutClimb)),
    ]),
  };
}

/** A glob that matches a folder matches all that is in it. */
function withFolders(path: string): string[] {
  return withSlashes(path).split("/").map((_, index, names) => names.slice(0, index + 1).join("/")).filter(Boolean);
}

/** `node:url` would add to the start-up of every command. A URL that is not valid stays as it is, and leads nowhere. */
function pathOfUrl(url: string): string {
  try {
    const { host, pathname } = new URL(url);
    return decodeURIComponent(host ? `//${host}${pathname}` : pathname.replace(/^\/(?=[a-z]:\/)/i, ""));
  } catch {
    return url;
  }
}
