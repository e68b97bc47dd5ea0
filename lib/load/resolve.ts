/** Settles which copy of each name wins. It is a pure function of all the scans: it reads nothing, and changes none. */

import { basename, dirname, sep } from "node:path";
import { splitGlobs } from "../match/glob.ts";
import type { PathFilter, PathPattern } from "../match/path_filter.ts";
import { placeName } from "../parse/dialect.ts";
import { isVisible, type Skill } from "../parse/skill.ts";
import { type Diagnostic, diagnostic } from "../util/diagnostic.ts";
import { MAX_PATHS_TO_A_FOLDER } from "../util/limits.ts";
import { isWithin } from "../util/paths.ts";
import { orList, quote } from "../util/text.ts";
import { firstDefined, groupBy, textsOf } from "../util/values.ts";
import { timesEach } from "../util/work_budget.ts";
import {
  type Collision,
  type Entry,
  isItem,
  type ItemEntry,
  type ItemKind,
  ofKind,
  type PathEntry,
  type SkillEntry,
} from "./entry.ts";
import type { Source, Switches } from "./profile.ts";
import type { Scan, ScannedEntry } from "./scan.ts";
import { sharedSwitches } from "./shared_switches.ts";
import { noSkillIn } from "./walk.ts";

export interface Resolution {
  /** In discovery order. */
  entries: Entry[];
  diagnostics: Diagnostic[];
}

export function resolveScans(scans: readonly Scan[]): Resolution {
  const taken = new TakenNames();
  const diagnostics: Diagnostic[] = [];
  const switchesOf = sharedSwitches(scans);
  const bySource = scans.map((scan) => withSettings(scan, switchesOf(scan.source)));
  keepCopiesOff(bySource.filter((_, at) => scans[at].source.sharesSwitches).flat().filter(isItem));
  settleAliases(bySource.filter((_, at) => scans[at].source.dialect?.aliasOf).flat().filter(isItem));
  const entries = scans.flatMap((scan, at) => {
    const ofSource = bySource[at];
    taken.settle(ofSource.filter(isItem));
    for (const entry of ofSource) {
      if (entry.problem) diagnostics.push(entry.problem);
      if (entry.kind === "path") continue;
      if (entry.findings?.length) diagnostics.push(...entry.findings);
      if (entry.fate !== "shadowed") continue;
      diagnostics.push(collision(entry.kind, entry.name, entry.winner!.path, entry.path));
    }
    const isEmpty = ofSource.every(({ kind, fate, problem }) => kind === "path" ? !problem : fate === "skipped");
    if (scan.source.namedBy === "--skills" && isEmpty) diagnostics.push(noSkillIn(scan.source.path));
    return ofSource;
  });
  linkNested(entries);
  return { entries, diagnostics: diagnostics.concat(idlePatterns(entries)) };
}

/** A scan's entries as the source's filters and switches leave them. */
export function withSettings(
  { source, entries }: Scan,
  switches: Switches | undefined = source.switches,
): (ItemEntry | PathEntry)[] {
  const excluded: ScannedEntry[] = [];
  const mayRetry = timesEach(MAX_PATHS_TO_A_FOLDER - 1);
  const judge = (scanned: ScannedEntry): (ItemEntry | PathEntry)[] | ItemEntry | PathEntry => {
    const entry = { ...scanned, source } as ItemEntry | PathEntry;
    if (entry.kind === "path") {
      const { path, sameAs } = entry;
      if (!sameAs || excluded.length === 0 || isWithin(sameAs, path) || !mayRetry(sameAs)) return entry;
      // A walk lists a folder once. Excluding that path must not hide the folder by its other paths.
      const moved = excluded.filter((file) => isWithin(sameAs, file.path)).map((file) => movedTo(file, sameAs, path));
      return [entry, ...moved.flatMap(judge)];
    }
    const exclusion = firstDefined(source.filters, (filter) => filter.excludedBecause(entry));
    if (exclusion) excluded.push(scanned);
    const reason = exclusion ?? (entry.fate === "skipped" ? undefined : switches?.offBecause?.(entry, source));
    if (reason) return setAside(entry, { fate: "skipped", reason, isOff: true });
    return entry.value && (switches || source.waits) ? asOffered(entry, switches) : entry;
  };
  return entries.flatMap(judge);
}

/** An entry that loads, with as much of it as the model is told. */
function asOffered(entry: ItemEntry, switches: Switches | undefined): ItemEntry {
  const { source } = entry;
  const hiddenBecause = switches?.hiddenBecause?.(entry, source);
  if (switches?.nameOnlyBecause?.(entry, source)) {
    entry = { ...entry, isNameOnly: true, value: { ...entry.value!, description: "" } } as ItemEntry;
  }
  if (entry.kind === "template" && hiddenBecause) {
    return { ...entry, hiddenBecause, value: { ...entry.value!, modelInvocable: undefined } };
  }
  if (entry.kind !== "skill") return entry;
  if (hiddenBecause) return hidden(entry, hiddenBecause);
  if (!source.waits || !isVisible(entry.value!)) return entry;

  const { keys, base, everything, respell = String, ignoresCase } = source.waits;
  const globs = keys.flatMap((key) => textsOf(entry.value!.frontmatter[key])).flatMap(splitGlobs);
  if (globs.every((glob) => everything?.includes(glob))) return entry;
  const choices = orList(globs.map(quote));
  const reason = `It waits for a file that matches ${choices}, and "skillroot context PATH" then announces it.`;
  return { ...hidden(entry, reason), globs: { patterns: globs.map((glob) => respell(glob)), base, ignoresCase } };
}

/** A copy that is kept for a later agent does not step in for an item that the project has switched off. */
function keepCopiesOff(entries: ItemEntry[]): void {
  if (!entries.some(({ isOff }) => isOff)) return;
  const ownerOf = ({ also, agent }: Source): string => also ?? agent;
  const off = new Map<string, ItemEntry>();
  for (const entry of entries) {
    const keys = [entry.name, ...entry.ownsFolder ? [placeName(entry)] : []].map((name) => `${entry.kind} ${name}`);
    const first = firstDefined(keys, (key) => off.get(key));
    if (entry.isOff) keys.forEach((key) => off.set(key, entry));
    else if (first && entry.fate === "active" && ownerOf(first.source) !== ownerOf(entry.source)) {
      setAside(entry, {
        fate: "skipped",
        reason: `${first.path} is switched off, and no copy steps in. ${first.reason}`,
      });
    }
  }
}

/**
 * For agents that tell items apart by a second name, as Claude Code does by the folder's. Of two with one alias the
 * first wins. An item gives up its own name, and goes by its alias, if an earlier item has that name or any item has it
 * as its alias.
 */
function settleAliases(entries: ItemEntry[]): void {
  for (const items of groupBy(entries.filter(({ fate }) => fate === "active"), ({ source }) => source.agent).values()) {
    const byAlias = new Map(items.toReversed().map((entry) => [entry.alias ?? entry.name, entry]));
    const byName = new Map<string, ItemEntry>();
    for (const entry of items) {
      const { name, alias = name, realPath } = entry;
      const [winner, rival = entry] = [byAlias.get(alias)!, byAlias.get(name) ?? byName.get(name)];
      // A second path to one file is left to become an alias of the first.
      if (winner.realPath !== realPath) {
        Object.assign(entry, { fate: "shadowed", winner });
      } else if (rival.realPath !== realPath) {
        Object.assign(entry, { name: alias, alias: name, value: { ...entry.value, name: alias, alias: undefined } });
      } else if (!byName.has(name)) byName.set(name, entry);
    }
  }
}

export function hidden<T extends Omit<SkillEntry, "source">>(entry: T, hiddenBecause: string): T {
  return { ...entry, hiddenBecause, value: { ...entry.value!, disableModelInvocation: true } };
}

function movedTo(entry: ScannedEntry, from: string, to: string): ScannedEntry {
  const path = to + entry.path.slice(from.length);
  const place = (item: object): object => ({ ...item, path, ..."dir" in item && { dir: dirname(path) } });
  return { ...place(entry), ..."value" in entry && entry.value && { value: place(entry.value) } } as ScannedEntry;
}

/** It no longer competes, so nothing is reported of it. */
function setAside(entry: ItemEntry, outcome: Partial<ItemEntry>): ItemEntry {
  entry.value =
    entry.findings =
    entry.problem =
    entry.reason =
      undefined;
  return Object.assign(entry, outcome);
}

/** The names that are taken so far. It settles one source at a time, highest first. */
class TakenNames {
  readonly #byName = mapForEachKind();
  readonly #byFile = mapForEachKind();

  settle(entries: ItemEntry[]): void {
    for (const entry of entries) this.#findRepeat(entry);
    for (const entry of entries) {
      const original = entry.fate === "alias" ? entry.winner! : entry;
      if (original.fate !== "active" || original.source !== entry.source) continue;
      const holder = this.#byName[entry.kind].get(entry.name);
      const wins = !holder || (holder.source === entry.source && isPlainerCopy(entry, holder));
      if (wins) this.#byName[entry.kind].set(entry.name, original);
    }
    for (const entry of entries) {
      const winner = entry.fate === "active" ? this.#byName[entry.kind].get(entry.name) : entry;
      if (winner !== entry) Object.assign(entry, { fate: "shadowed", winner });
    }
  }

  #findRepeat(entry: ItemEntry): void {
    const { kind, path, realPath, source, problem } = entry;
    // One that has too many names was not read, but may still be known by an earlier one.
    if (entry.fate === "skipped" && problem?.code !== "walk-limit") return;
    // To pi a template is named by its link, so a second link under another name is a second template.
    const isByLink = kind === "template" && basename(path) !== basename(realPath);
    const identity = isByLink ? `${basename(path)}\0${realPath}` : realPath;
    const original = this.#byFile[kind].get(identity);
    // What one agent cannot read, another may.
    if (original && (original.fate !== "invalid" || original.source.agent === source.agent)) {
      return void setAside(entry, { name: original.name, fate: "alias", winner: original });
    }
    if (entry.fate === "skipped") return;
    const rival = source.dialect && this.#rivalOfAnotherKind(entry);
    if (rival) setAside(entry, { fate: rival.realPath === realPath ? "alias" : "shadowed", winner: rival });
    else this.#byFile[kind].set(identity, entry);
  }

  /** One real file counts once, though it is a command to one agent and a skill to a later one. */
  #rivalOfAnotherKind({ kind, name, realPath, source }: ItemEntry): ItemEntry | undefined {
    if (kind === "subagent") return undefined;
    const sameFile = this.#byFile[kind === "skill" ? "template" : "skill"].get(realPath);
    if (sameFile?.fate === "active") return sameFile;
    return kind === "template" && source.dialect?.yieldsToSkills ? this.#byName.skill.get(name) : undefined;
  }
}

function mapForEachKind(): Record<ItemKind, Map<string, ItemEntry>> {
  return { skill: new Map(), template: new Map(), subagent: new Map() };
}

/** So that `Copy of tally` and `_archive/tally` lose to `tally`, though they sort before it. */
function isPlainerCopy(entry: ItemEntry, other: ItemEntry): boolean {
  const isMisplaced = (copy: ItemEntry): number => Number(placeName(copy).normalize() !== copy.name.normalize());
  // A loose file stands where a skill's folder would.
  const depth = ({ ownsFolder, dir, path }: ItemEntry): number => (ownsFolder ? dir : path).split(sep).length;
  return (isMisplaced(entry) - isMisplaced(other) || depth(entry) - depth(other)) < 0;
}

/** Gives each nested skill its nearest enclosing active one as parent. The skills that change are copied. */
function linkNested(entries: Entry[]): void {
  const skills = ofKind(entries, "skill");
  if (!skills.some(({ enclosing }) => enclosing)) return;
  const byPath = new Map<string, SkillEntry>();
  for (const entry of skills) {
    byPath.set(entry.path, entry);
    if (entry.fate !== "active") continue;
    const skill: Skill = entry.value = { ...entry.value!, parent: null, children: [] };
    for (let above = byPath.get(entry.enclosing!); above && !skill.parent; above = byPath.get(above.enclosing!)) {
      const parent = above.fate === "alias" ? above.winner! : above;
      if (parent.fate !== "active" || parent.kind !== "skill") continue;
      skill.parent = parent.name;
      parent.value!.children.push(skill.name);
    }
  }
}

export function collision(kind: ItemKind, name: string, winner: string, loser: string): Collision {
  const cause = `The ${kind} ${quote(name)} is shadowed by ${winner}.`;
  return { ...diagnostic("collision", loser, cause, "Rename or remove one of the two."), kind, name, winner, loser };
}

/** A narrowing glob with a typo in it would otherwise leave everything out, in silence. */
function idlePatterns(entries: Entry[]): Diagnostic[] {
  const idle = new Map<PathFilter, Set<PathPattern>>();
  for (const entry of entries) {
    for (const filter of isItem(entry) ? entry.source.filters ?? [] : []) {
      const unmatched = idle.get(filter) ?? new Set(filter.inclusions);
      idle.set(filter, unmatched);
      if (unmatched.size > 0) filter.matching(entry as ItemEntry).forEach((pattern) => unmatched.delete(pattern));
    }
  }
  return [...idle.values()].flatMap((patterns) => [...patterns]).map(({ entry, origin }) => {
    const cause = `The entry ${quote(entry)} narrows the paths or package beside it, and matches nothing there.`;
    return diagnostic("empty-source", origin, cause, "Correct it, or remove it.");
  });
}
