/**
 * Ranks skills for a request. The only module that imports `minisearch`.
 *
 * A score is a weighted sum of BM25 scores: for the request's own words, and for the topics that they suggest.
 * The library is asked for one term at a time, because it multiplies its own sum by the number of terms matched.
 */

import MiniSearch from "minisearch";
import { MAX_QUERY_WORDS } from "../core/limits.ts";
import { isFields } from "../core/values.ts";
import { isWorthRespelling, respell } from "./spelling.ts";
import { isCue, knownCues, topicWeights } from "./topics.ts";
import { allWords, carriesMeaning, stem, termsOf } from "./words.ts";

export interface Searchable {
  name: string;
  description: string;
  path: string;
  tags?: readonly string[];
  triggers?: unknown;
}

export interface SearchResult {
  name: string;
  description: string;
  path: string;
  /** Comparable only within one search. */
  score: number;
}

/** A request that is a skill's very name puts that skill first. */
const EXACT_NAME_BONUS = 100;

export class SkillIndex {
  readonly #fingerprint: string;
  readonly #index = new MiniSearch({
    fields: ["name", "description", "keywords"],
    tokenize: termsOf,
    // It is asked for one term at a time, already stemmed.
    searchOptions: { tokenize: (term) => [term] },
  });

  constructor(readonly skills: readonly Searchable[]) {
    const documents = skills.map(toDocument);
    this.#fingerprint = JSON.stringify(documents);
    this.#index.addAll(documents);
  }

  isIndexOf(skills: readonly Searchable[]): boolean {
    return JSON.stringify(skills.map(toDocument)) === this.#fingerprint;
  }

  /** Best first. Skills that tie keep their precedence. */
  search(query: string, limit: number): SearchResult[] {
    const exactName = query.trim().toLowerCase();
    const scores = this.skills.map(({ name }): number => name.toLowerCase() === exactName ? EXACT_NAME_BONUS : 0);
    for (const [term, weight] of this.#weightedTerms(query)) {
      for (const { id, score } of this.#index.search(term)) scores[id] += score * weight;
    }
    return this.skills
      .map(({ name, description, path }, id) => ({
        name,
        description,
        path,
        score: Math.ceil(scores[id] * 1000) / 1000,
      }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .slice(0, limit);
  }

  #weightedTerms(query: string): Map<string, number> {
    const words = allWords(query).slice(0, MAX_QUERY_WORDS);
    const stems = words.map((word) => carriesMeaning(word) ? this.#knownStem(word) : stem(word));
    const weights = topicWeights(stems);
    for (const term of new Set(stems.filter((_, index) => carriesMeaning(words[index])))) {
      weights.set(term, (weights.get(term) ?? 0) + 1);
    }
    return weights;
  }

  /** Only a word that nothing knows is taken for a typo. Fuzzy matching on every word buries the right skill. */
  #knownStem(word: string): string {
    const term = stem(word);
    if (!isWorthRespelling(word) || isCue(term) || this.#index.search(term).length > 0) return term;
    const near = this.#index.search(term, { fuzzy: 2 }).flatMap(({ terms }) => terms);
    return respell(term, new Set([...near, ...knownCues()])) ?? term;
  }
}

function toDocument({ name, description, path, tags, triggers }: Searchable, id: number): object {
  return { id, name, description, path, keywords: textsIn([tags, triggers]).join(" ") };
}

/** `triggers` has no fixed shape, so every text in it counts. */
function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return (Array.isArray(value) ? value : isFields(value) ? Object.values(value) : []).flatMap(textsIn);
}
