/** Takes away every trace of the skills that a filter refuses, but for the entries that `why` reads. */

import { dirname } from "node:path";
import type { Filterable, SkillFilter } from "../match/skill_filter.ts";
import { allTagsOf, type Skill } from "../parse/skill.ts";
import type { Diagnostic } from "../util/diagnostic.ts";
import { ancestors } from "../util/paths.ts";
import { firstDefined, memoized, once } from "../util/values.ts";
import { activeValues, type Entry, holdsName, ofKind, type SkillEntry } from "./entry.ts";
import type { Resolution } from "./resolve.ts";

/** A filter goes by the skill that holds a name, so no shadowed copy steps in for one that is left out. */
export function applyFilters(found: Resolution, filters: readonly SkillFilter[]): Resolution {
  if (filters.length === 0) return found;
  const skills = ofKind(found.entries, "skill");
  const holders = nameHolders(skills);
  const refusalOf = memoized((name) => {
    const holder = filterableOf(holders.get(name) ?? { name });
    return firstDefined(filters, (filter) => filter.refusal(holder));
  });
  const entries = found.entries.map((entry) => {
    const refusal = entry.kind === "skill" && !entry.isFiltered && refusalOf(entry.name);
    return refusal ? filteredOut(entry, refusal) : entry;
  });

  const gone = new Set(ofKind(entries, "skill").filter(({ isFiltered }) => isFiltered).map(({ path }) => path));
  const isLeftOut = leftOutPlaces(entries);
  const inGoneFolders = new Set(ofKind(entries, "path").map(({ path }) => path).filter(isLeftOut));
  // A template that gives way to a skill names it too.
  const tellsOfGone = ({ path, winner = path }: Diagnostic & { winner?: string }): boolean =>
    gone.has(path) || gone.has(winner) || inGoneFolders.has(path);
  return { entries, diagnostics: found.diagnostics.filter((finding) => !tellsOfGone(finding)) };
}

/** A warning for each pattern that matches nothing. It throws for a typo that would let a skill be served. */
export function unmatchedFilters(entries: readonly Entry[], filters: readonly SkillFilter[]): Diagnostic[] {
  if (filters.length === 0) return [];
  const commands = activeValues(ofKind(entries, "template")).filter(({ modelInvocable }) => modelInvocable);
  const known = [
    ...Array.from(nameHolders(ofKind(entries, "skill")).values(), filterableOf),
    ...commands.map((command) => ({ tags: [], ...command })),
  ];
  return filters.flatMap((filter) => filter.unmatched(known));
}

/** For each name, the skill that holds it, or else a file that failed to. */
function nameHolders(skills: readonly SkillEntry[]): Map<string, SkillEntry> {
  const holders = new Map<string, SkillEntry>();
  for (const entry of skills) {
    if (holdsName(entry) || (entry.fate === "invalid" && !holders.has(entry.name))) holders.set(entry.name, entry);
  }
  return holders;
}

function filterableOf({ name, alias, value }: Pick<SkillEntry, "name" | "alias" | "value">): Filterable {
  return value ? { name, alias, tags: allTagsOf(value) } : { name };
}

/** Tells the paths that belong to a skill that is left out. A nested skill's files also lie in the skills above it. */
export function leftOutPlaces(
  entries: readonly Entry[],
  isLeftOut: (skill: SkillEntry) => boolean | undefined = ({ isFiltered }) => isFiltered,
): (path: string) => boolean {
  const skills = ofKind(entries, "skill");
  if (!skills.some(isLeftOut)) return () => false;
  const placesOf = ({ ownsFolder, dir, path, realPath }: SkillEntry): string[] =>
    ownsFolder ? [dir, dirname(realPath)] : [path, realPath];
  const owners = once(() => new Map(skills.flatMap((skill) => placesOf(skill).map((place) => [place, skill]))));
  return (path) => {
    const owner = firstDefined(ancestors(path), (place) => owners().get(place));
    return owner !== undefined && isLeftOut(owner) === true;
  };
}

/** The skills with their families repaired: one whose parent is gone goes to the nearest one above that is left. */
export function withFamilies(kept: Skill[], all: readonly Skill[]): Skill[] {
  if (kept.length === all.length || !all.some(({ parent }) => parent)) return kept;
  const parents = new Map(all.map(({ name, parent }) => [name, parent]));
  const copies = new Map(kept.map((skill): [string, Skill] => [skill.name, { ...skill, children: [] }]));
  for (const skill of copies.values()) {
    while (skill.parent !== null && !copies.has(skill.parent)) skill.parent = parents.get(skill.parent) ?? null;
    if (skill.parent !== null) copies.get(skill.parent)!.children.push(skill.name);
  }
  return [...copies.values()];
}

function filteredOut(entry: SkillEntry, refusal: string): SkillEntry {
  if (entry.fate === "alias" || (entry.fate === "skipped" && !entry.drift)) return { ...entry, isFiltered: true };
  const reason = entry.winner ? `${entry.winner.path} keeps the name, and no copy steps in. ${refusal}` : refusal;
  return {
    ...entry,
    fate: "skipped",
    reason,
    isFiltered: true,
    winner: undefined,
    problem: undefined,
    drift: undefined,
  };
}
