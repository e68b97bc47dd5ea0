/** Turns what someone asked into weighted terms: its own words, with typos corrected, and those that it suggests. */

import { MAX_REQUEST_LENGTH } from "../util/limits.ts";
import { compareText } from "../util/text.ts";
import type { Collection } from "./collection.ts";
import { countInSummaries, POSTING_SIZE } from "./postings.ts";
import { isWorthCorrecting, Misspelling } from "./spelling.ts";
import { spellingKey, type TermPicker } from "./term_index.ts";
import { cuesStarting, isCue, suggestedTerms } from "./topics.ts";
import { allWords, carriesMeaning, codeOf, LONGEST_START, nameTerm, startOf, stem } from "./words.ts";

/** In a longer request an unknown word is more often a name than a typo, and enough other words are right. */
const MAX_WORDS_TO_CORRECT = 40;
/** Of those that carry meaning. A longer request is a whole task. */
const MAX_SENTENCE_WORDS = 40;
const MAX_PARTS = 4;
/** What stands between two parts. A comma does if it is the last but one of a list, as in "lint, test and deploy". */
const JOINS = /\b(?:and|then|also|plus)\b|[;&]|,(?= \w+(?: \w+)?,? (?:and|then) )/gi;
/** As people say them. Without the gaps, they are words that `allWords` knows. */
const SPOKEN_NAMES = /\b(?:[cf][ -]sharp|dot[ -]net|c[ -]plus[ -]plus|(?:node|next|vue|react)[ -]js)\b/gi;

export interface RequestTerms {
  /** How often the request has each. */
  own: Map<string, number>;
  /** Those that the vocabulary suggests, with their weights. */
  suggested: Map<string, number>;
}

export class SearchRequest {
  readonly asName: string;
  /** How many of its words carry meaning. */
  readonly length: number;
  readonly form: "keywords" | "sentence" | "task";
  /** How many different things it may be asking for. */
  readonly maxParts: number;
  /** The `codeOf` each of its words. */
  readonly codes: Uint16Array;
  readonly #stems: string[];
  readonly #isMeaningful: boolean[];
  /** The words that are typos, if it turns out that no document has them. */
  readonly #possibleTypos: Misspelling[];

  constructor(query: string) {
    const text = query.slice(0, MAX_REQUEST_LENGTH);
    const words = allWords(text.replace(SPOKEN_NAMES, (name) => name.replace(/[ -]/g, "")));
    this.asName = nameTerm(text);
    this.codes = Uint16Array.from(words, codeOf);
    this.#stems = words.map(stem);
    this.#isMeaningful = words.map(carriesMeaning);
    this.length = this.#meaningful(words).length;
    const isProse = words.some((word) => !carriesMeaning(word) && word !== "and");
    this.form = this.length > MAX_SENTENCE_WORDS ? "task" : isProse ? "sentence" : "keywords";
    // The other words of a request that joins nothing are background, and no reason to bring up another skill.
    const joins = isProse ? text.match(JOINS)?.length ?? 0 : Infinity;
    this.maxParts = Math.min(1 + joins, MAX_PARTS);
    const correctable = words.length > MAX_WORDS_TO_CORRECT ? [] : this.#meaningful(words).filter(isWorthCorrecting);
    this.#possibleTypos = [...new Set(correctable)].map((word) => new Misspelling(word)).filter(({ term }) =>
      !isCue(term)
    );
  }

  /** Only a word that nothing knows is taken for a typo. Fuzzy matching on every word buries the right skill. */
  termsIn(collection: Collection): RequestTerms {
    const typos = this.#possibleTypos.filter(({ term }) => collection.postings(term, 1).length === 0);
    const corrected = new Map(typos.map((typo) => [typo.term, this.#correct(typo, collection)]));
    const stems = this.#stems.map((term) => corrected.get(term) ?? term);
    const own = new Map<string, number>();
    for (const term of this.#meaningful(stems)) own.set(term, (own.get(term) ?? 0) + 1);
    return { own, suggested: suggestedTerms(stems) };
  }

  /** Picks every term that `termsIn` may come to ask about, so that one pass over the documents is enough. */
  picker(): TermPicker {
    const neighbours = this.#possibleTypos.flatMap((typo) => [...typo.neighbours.keys()]);
    const spelt = new Set([...this.#stems, ...neighbours]);
    const isPossible = (term: string): boolean =>
      spelt.has(term) || this.#possibleTypos.some((it) => it.distanceTo(term));
    const initials = this.#possibleTypos.map(({ term }) => term[0]);
    const suggested = [...new Set([...Array.from(spelt, startOf), ...initials])]
      .flatMap((start) => [...cuesStarting(start)])
      .filter(([cue]) => isPossible(cue) || cue.split(" ").every(isPossible))
      .flatMap(([, topics]) => [...topics].flat());
    const terms = new Set([this.asName, ...this.#meaningful(this.#stems), ...neighbours, ...suggested]);
    const starts = new Set([...Array.from(terms, startOf), ...initials]);
    return (word) => {
      let length = LONGEST_START;
      while (length > 0 && !starts.has(word.slice(0, length))) length--;
      const term = length > 0 && stem(word);
      return term && (terms.has(term) || isPossible(term)) ? term : undefined;
    };
  }

  #meaningful(words: string[]): string[] {
    return words.filter((_, index) => this.#isMeaningful[index]);
  }

  /** The nearest known term, and the commonest of those. Bodies have so many that they are allowed only one edit. */
  #correct(typo: Misspelling, collection: Collection): string | undefined {
    const initial = typo.term[0];
    const lengths = [-2, -1, 0, 1, 2].map((more) => typo.term.length + more);
    const others = [...typo.neighbours.keys()].filter((term) => term[0] !== initial || !lengths.includes(term.length));
    const alike = lengths.flatMap((length) => collection.termsSpelt(spellingKey(initial, length)));
    const known = [...alike, ...cuesStarting(initial).keys(), ...others];
    const candidates = known.flatMap((term) => {
      const cost = typo.distanceTo(term);
      if (!cost) return [];
      const postings = collection.postings(term);
      const isKnown = countInSummaries(postings) > 0 || (postings.length > 0 && cost <= 1) || isCue(term);
      return isKnown ? [{ term, cost, documents: postings.length / POSTING_SIZE }] : [];
    });
    candidates.sort((a, b) => a.cost - b.cost || b.documents - a.documents || compareText(a.term, b.term));
    return candidates[0]?.term;
  }
}
