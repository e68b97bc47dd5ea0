/** Searches a catalog's skills. The ranking itself knows nothing of catalogs or of the disk. */

import { resolve } from "node:path";
import type { Reader } from "../fs/reader.ts";
import { readIndex, staleIndex } from "../index/format.ts";
import { listOrLoad, type SkillList } from "../index/list.ts";
import { readStoredWords } from "../index/words.ts";
import { type Catalog, type Store, storeOf } from "../load/catalog.ts";
import type { Config } from "../load/config.ts";
import { type Entry, ofKind } from "../load/entry.ts";
import { load } from "../load/load.ts";
import { offeredSkills } from "../load/lookup.ts";
import { checkParameter } from "../options/check.ts";
import { COUNT, TEXT } from "../options/values.ts";
import { searchedBodyOf } from "../search/body.ts";
import { NOT_INDEXED } from "../search/collection.ts";
import type { RankedDocument } from "../search/matches.ts";
import { rankDocuments } from "../search/rank.ts";
import { type BodySource, type Searchable, type StoredWords, TermCache } from "../search/term_cache.ts";
import { INLINE_ROOT } from "../uploads/inline.ts";
import { type Diagnostic, diagnostic, Failure, valueOf, withSeverity } from "../util/diagnostic.ts";
import { withoutHiddenText } from "../util/hidden_text.ts";
import { MAX_FAULTS_IN_A_SEARCH } from "../util/limits.ts";
import { isWithin } from "../util/paths.ts";
import { grouped, plural } from "../util/text.ts";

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

/** The results of a search, with a catalog that can serve them. */
export interface LoadedResults {
  catalog: Catalog;
  results: SearchResult[];
}

const DEFAULT_LIMIT = 10;
const MOST_COPIES_NAMED = 3;

/**
 * The visible skills that best answer a request, best first.
 *
 * A catalog's first search reads every body, unless it has an index file. Its second builds an index in memory,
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
  return rankSkills(offeredSkills(catalog), query, limit, catalog);
}

/** Ranks any skills, with or without files. The catalog only supplies its index and its readers. */
export function rankSkills(
  skills: readonly Searchable[],
  query: string,
  limit: number,
  catalog: Catalog,
): SearchResult[] {
  const store = storeOf(catalog);
  const { config, entries, loaded: { search } } = store;
  const [bodies, cache] = [bodiesIn(store), search.cache ??= new TermCache()];
  const rank = (stored?: StoredWords): SearchResult[] => {
    const { segments, numbers } = cache.update(skills, bodies, Math.max(skills.length, entries.length), stored);
    const isUnindexed = (at: number): boolean => numbers[at] === NOT_INDEXED || numbers[at] >= cache.storedCount;
    if (stored) reportUnindexed(catalog, skills.filter((_, at) => isUnindexed(at)));
    const bodyAt = (at: number): Uint8Array => bodies.bodyOf(skills[at]);
    const documentAt = (at: number): Searchable => skills[at];
    return resultsOf(rankDocuments(query, limit, { segments, numbers, documentAt, bodyAt }), documentAt);
  };
  if (config.options.index === undefined || search.isIndexUnusable) return rank();
  const results = readIndex(config, ({ words }, file) => rank(readStoredWords(file, words)));
  if (!(results instanceof Failure)) return results;
  reportOnce(catalog, results.diagnostic);
  search.isIndexUnusable = true;
  return rank();
}

/** Loads and searches. An index that was built under the call's lock saves the load. */
export function loadAndSearch(config: Config, query: string, limit: number = DEFAULT_LIMIT): LoadedResults {
  return listOrLoad(config, (list) => searchList(list, query, limit), (config) => {
    const catalog = load(config);
    const results = searchSkills(catalog, query, limit);
    return { catalog: withFewFaults(catalog, results), results };
  });
}

function searchList(list: SkillList, query: string, limit: number): LoadedResults | undefined {
  const numbers = list.searchable();
  const { segments } = readStoredWords(list.file, list.header.words);
  const documentAt = (at: number): Searchable => list.entryAt(numbers[at]).value!;
  const ranked = rankDocuments(query, limit, { segments, numbers, documentAt, bodyAt: () => new Uint8Array() });
  const results = resultsOf(ranked, documentAt);
  const named = ranked.flatMap(({ position, copies }) => [position, ...copies.slice(0, MOST_COPIES_NAMED)]);
  const catalog = list.catalogOf(named.map((at) => numbers[at]));
  if (!catalog) return undefined;
  // Only what was read from the locked bytes is given, whatever the index says of them.
  const checked = new Map(
    offeredSkills(catalog).map(({ name, description }) => [name, withoutHiddenText(description)]),
  );
  const isChecked = ({ name, description, copies = [] }: SearchResult): boolean =>
    checked.get(name) === description && copies.every((copy) => checked.has(copy));
  return results.every(isChecked) ? { catalog, results } : undefined;
}

/** A registry has thousands of faults, which would bury the results. Past a limit, only those of the results stay. */
export function withFewFaults(catalog: Catalog, results: SearchResult[]): Catalog {
  const { diagnostics, host, store: { entries } } = catalog;
  if (diagnostics.length <= MAX_FAULTS_IN_A_SEARCH) return catalog;
  const pathsOf = (some: readonly Entry[]): Set<string> => new Set(some.map(({ path }) => path));
  const ofSkills = pathsOf(entries.filter(({ source }) => "kind" in source && source.kind === "skills"));
  const faults = diagnostics.filter(({ path }) => ofSkills.has(path));
  if (faults.length <= MAX_FAULTS_IN_A_SEARCH) return catalog;

  const names = new Set(results.flatMap(({ name, copies = [] }) => [name, ...copies]));
  const ofResults = pathsOf(ofKind(entries, "skill").filter(({ name }) => names.has(name)));
  const kept = diagnostics.filter(({ path }) => !ofSkills.has(path) || ofResults.has(path));
  const cause = `The skills have over ${
    grouped(MAX_FAULTS_IN_A_SEARCH)
  } faults, so only those of the results are reported.`;
  const summary = diagnostic("too-large", host.cwd, cause, 'Run "skillroot list" to see them all.');
  const severity = faults.every(({ severity }) => severity === "info") ? "info" : "warning";
  return { ...catalog, diagnostics: [...kept, withSeverity(severity, summary)] };
}

/** Only a skill that an index would have held counts: not a caller's own or a row, nor one that waited for a file. */
function reportUnindexed(catalog: Catalog, unindexed: Searchable[]): void {
  const { store } = catalog;
  const { length } = unindexed.filter(({ path, description }) => {
    const entry = store.entryAt(path);
    return entry?.value?.description === description && !entry.globs && !entry.source.below &&
      entry.source.path !== INLINE_ROOT;
  });
  if (length === 0) return;
  const cause = `The index lacks ${plural(length, "new or changed skill")}, so each search takes longer.`;
  reportOnce(catalog, staleIndex(store.config, cause));
}

function reportOnce({ diagnostics, store }: Catalog, finding: Diagnostic): void {
  if (diagnostics.some(({ code, message }) => code === finding.code && message === finding.message)) return;
  diagnostics.push(finding);
  store.config.options.onDiagnostic?.(finding);
}

function resultsOf(ranked: RankedDocument[], documentAt: (position: number) => Searchable): SearchResult[] {
  return ranked.map(({ position, score, copies }) => {
    const { name, description, path } = documentAt(position);
    const named = copies.slice(0, MOST_COPIES_NAMED).map((at) => documentAt(at).name);
    return { name, description: withoutHiddenText(description), path, score, ...named.length > 0 && { copies: named } };
  });
}

/** A caller may list skills of its own, by any kind of address. Their text only sways the order, and is never given. */
function bodiesIn(store: Store): BodySource {
  const readerOf = (path: string): Reader => store.entryAt(path)?.source.reader ?? store.layout.trust.open;
  return {
    bodyOf: ({ path }) => valueOf(searchedBodyOf(readerOf(path), resolve(path))) ?? new Uint8Array(),
    fingerprintOf: ({ path }) => readerOf(path).fs.fingerprint(resolve(path)),
    // Another tenant may have a row of the same name.
    isShared: ({ path }) => !store.loaded.hasOwnRows || !isWithin(INLINE_ROOT, path),
  };
}
