/** Searches a catalog's skills. The ranking itself knows nothing of catalogs or of the disk. */

import { resolve } from "node:path";
import { statsAt } from "../fs/dependencies.ts";
import { chooseEntries } from "../index/choose.ts";
import type { IndexHeader } from "../index/format.ts";
import { readTerms } from "../index/terms.ts";
import { type Catalog, type Store, storeOf } from "../load/catalog.ts";
import { type Entry, type ItemEntry, ofKind, type SkillEntry } from "../load/entry.ts";
import { onlyNamed } from "../load/load.ts";
import { offeredCommands } from "../load/lookup.ts";
import { checkParameter } from "../options/check.ts";
import { COUNT, TEXT } from "../options/values.ts";
import { isVisible, type Skill } from "../parse/skill.ts";
import { readSearchedBody } from "../search/body.ts";
import { type Candidates, NOT_INDEXED } from "../search/collection.ts";
import { rankDocuments } from "../search/rank.ts";
import { type BodySource, type Searchable, TermCache } from "../search/term_cache.ts";
import { type Diagnostic, diagnostic, withSeverity } from "../util/diagnostic.ts";
import { withoutHiddenText } from "../util/hidden_text.ts";
import { MAX_FAULTS_IN_A_SEARCH } from "../util/limits.ts";
import type { Loader } from "./load_catalog.ts";

/** A skill that matches a request. */
export interface SearchResult {
  /** The name to load it by. */
  name: string;
  /** Its whole description, but for any hidden text. */
  description: string;
  /** Its `SKILL.md`, or its loose file. */
  path: string;
  /** Higher is better. Comparable only within one search. */
  score: number;
  /** A few near copies of it that would otherwise be among the results. Absent if there are none. */
  copies?: string[];
}

const DEFAULT_LIMIT = 10;
const MOST_COPIES_NAMED = 3;

/**
 * The visible skills that best answer a request, best first.
 *
 * A catalog's first search reads every body, unless it came from an index file. Its second builds an index in memory,
 * which serves all later ones, and those of every copy made with `{ ...catalog, skills }`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadCatalog } from "../mod.ts";
 *
 * const catalog = loadCatalog({ cwd: "examples/project", env: {} });
 * assert.equal(searchSkills(catalog, "what goes in the changelog?")[0].name, "release-notes");
 * ```
 */
export function searchSkills(catalog: Catalog, query: string, limit: number = DEFAULT_LIMIT): SearchResult[] {
  checkParameter("query", query, TEXT);
  checkParameter("limit", limit, COUNT);
  storeOf(catalog);
  return rankSkills(offeredIn(catalog), query, limit, catalog);
}

/** Ranks any skills, with or without files. The catalog only supplies its index and its readers. */
export function rankSkills(
  skills: readonly Searchable[],
  query: string,
  limit: number,
  catalog: Catalog,
): SearchResult[] {
  const store = storeOf(catalog);
  const bodies = bodiesIn(store);
  const rank = (indexed: Pick<Candidates, "index" | "numbers">): SearchResult[] =>
    resultsOf(query, limit, { ...indexed, documentAt: (at) => skills[at], bodyAt: (at) => bodies.bodyOf(skills[at]) });
  const { search } = store;
  const capacity = Math.max(skills.length, store.entries.length);
  return search.stored?.((index, numberOf) => rank({ index, numbers: Int32Array.from(skills, numberOf) })) ??
    rank((search.cache ??= new TermCache()).update(skills, bodies, capacity));
}

/** Loads and searches. With an index that the disk agrees with, it reads and checks only the skills that it gives. */
export function loadAndSearch(
  loader: Loader,
  query: string,
  limit: number = DEFAULT_LIMIT,
): { catalog: Catalog; results: SearchResult[] } {
  const found = loader.index?.read((header) => searchIndex(loader, header, query, limit));
  if (found) return found;
  const catalog = loader.load();
  return withFewFaults(catalog, searchSkills(catalog, query, limit));
}

/** If the skills have too many faults to list, only those of the results stay. */
function withFewFaults(catalog: Catalog, results: SearchResult[]): ReturnType<typeof loadAndSearch> {
  const { diagnostics, store: { entries } } = catalog;
  const ofSkills = ({ source }: Entry): boolean => "kind" in source && source.kind === "skills";
  const paths = new Set(
    diagnostics.length > MAX_FAULTS_IN_A_SEARCH ? entries.filter(ofSkills).map(({ path }) => path) : [],
  );
  const faults = diagnostics.filter(({ path }) => paths.has(path));
  if (faults.length <= MAX_FAULTS_IN_A_SEARCH) return { catalog, results };
  const kept = new Set(onlyNamed({ entries: [...entries], diagnostics: faults }, namesIn(results)).diagnostics);
  const severity = faults.every(({ severity }) => severity === "info") ? "info" : "warning";
  catalog.diagnostics = diagnostics.filter((it) => !paths.has(it.path) || kept.has(it));
  catalog.diagnostics.push(withSeverity(severity, tooManyFaults(catalog)));
  return { catalog, results };
}

/** `undefined` if the index cannot answer alone. */
function searchIndex(
  loader: Loader,
  { terms, drifted }: IndexHeader,
  query: string,
  limit: number,
): ReturnType<typeof loadAndSearch> | undefined {
  const [index, { lock }] = [loader.index!, loader.config];
  const outline = loader.load({ names: [] });
  const { layout, filters, entries } = outline.store;
  const resolution = index.resolutionFor(layout);
  // An agent's command and a skill of one name settle each other's fate.
  const isRival = ({ name, source }: ItemEntry): boolean => !!source.dialect && index.numbersFor(name).length > 0;
  if (!resolution || ofKind(entries, "template").some(isRival)) return undefined;
  const { numbers: chosen, samples, faulty } = chooseEntries(index, resolution, filters);
  // Skills that the lock refuses must not sway the ranking.
  if (lock && (index.hasSameLock ? drifted.length > 0 : chosen.length > lock.skillCount())) return undefined;

  const commands = offeredCommands(outline);
  const numbers = commands.length === 0 ? chosen : new Int32Array(chosen.length + commands.length).fill(NOT_INDEXED);
  numbers.set(chosen);
  const known = new Map<number, Skill>(commands.map((command, at) => [chosen.length + at, command]));
  const documentAt = (at: number): Skill =>
    known.get(at) ?? known.set(at, (index.entryAt(numbers[at]).entry as SkillEntry).value!).get(at)!;
  const bodies = bodiesIn(outline.store);
  const bodyAt = (at: number): Uint8Array => bodies.bodyOf(documentAt(at));
  const results = resultsOf(query, limit, { index: readTerms(index.records, terms), numbers, documentAt, bodyAt });

  const names = namesIn(results);
  const catalog = loader.load({
    names,
    reportsAll: faulty !== undefined,
    samples,
    cache: index.cacheFor(names, faulty),
  });
  const served = new Map(offeredIn(catalog).map((skill) => [skill.name, skill]));
  const isAsRanked = ({ name, path, description }: SearchResult): boolean =>
    served.get(name)!.path === path && withoutHiddenText(served.get(name)!.description) === description;
  if (!index.isFresh || !names.every((name) => served.has(name)) || !results.every(isAsRanked)) return undefined;
  if (faulty) return withFewFaults(catalog, results);
  catalog.diagnostics.push(tooManyFaults(catalog));
  return { catalog, results };
}

function offeredIn(catalog: Catalog): Skill[] {
  return [...catalog.skills.filter(isVisible), ...offeredCommands(catalog)];
}

function namesIn(results: SearchResult[]): string[] {
  return results.flatMap(({ name, copies = [] }) => [name, ...copies]);
}

/** A registry has thousands of faults, which would bury the results and take far longer than the search. */
function tooManyFaults({ host }: Catalog): Diagnostic {
  const cause = `The skills have over ${MAX_FAULTS_IN_A_SEARCH} faults, so only those of the results are reported.`;
  return diagnostic("too-large", host.cwd, cause, 'Run "skillroot list" to see them all.');
}

function resultsOf(
  query: string,
  limit: number,
  candidates: Omit<Candidates, "documentAt"> & { documentAt(at: number): Searchable },
): SearchResult[] {
  return rankDocuments(query, limit, candidates).map(({ position, score, copies }) => {
    const { name, description, path } = candidates.documentAt(position);
    const named = copies.slice(0, MOST_COPIES_NAMED).map((at) => candidates.documentAt(at).name);
    return { name, description: withoutHiddenText(description), path, score, ...named.length > 0 && { copies: named } };
  });
}

/** A caller may list skills of its own, by any kind of address. Their text only sways the order, and is never given. */
function bodiesIn(store: Store): BodySource {
  return {
    bodyOf: ({ path }) =>
      readSearchedBody(store.entryAt(path)?.source.reader ?? store.layout.trust.open, resolve(path)),
    fingerprintOf({ path }) {
      const stats = statsAt(path);
      return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
    },
  };
}
