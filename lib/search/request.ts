/** Turns what someone asked into weighted terms: its own words, with typos corrected, and those that it suggests. */

import { distance } from "fastest-levenshtein";
import { MAX_REQUEST_LENGTH } from "../util/limits.ts";
import { compareText } from "../util/text.ts";
import { memoized } from "../util/values.ts";
import type { Collection } from "./collection.ts";
import { BODY_ONLY, IN_SUMMARY } from "./postings.ts";
import type { TermPicker } from "./term_index.ts";
import { VOCABULARY } from "./vocabulary.ts";
import { allWords, carriesMeaning, LONGEST_START, nameTerm, startOf, stem, termsOf } from "./words.ts";

/** In a longer request an unknown word is more often a name than a typo, and enough other words are right. */
const MAX_WORDS_TO_CORRECT = 40;
/** As people say them. Without the gaps, they are words that `allWords` knows. */
const SPOKEN_NAMES = /\b(?:[cf][ -]sharp|dot[ -]net|c[ -]plus[ -]plus|(?:node|next|vue|react)[ -]js)\b/gi;
const ALPHABET = [..."abcdefghijklmnopqrstuvwxyz"];
/** In the vocabulary, in words. */
const LONGEST_PHRASE = 3;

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
  readonly form: "sentence" | "keywords";
  readonly #topics = new Topics();
  readonly #stems: string[];
  readonly #isMeaningful: boolean[];
  /** The words that are typos, if it turns out that no document has them. */
  readonly #possibleTypos: Misspelling[];

  constructor(query: string) {
    const text = query.slice(0, MAX_REQUEST_LENGTH);
    const words = allWords(text.replace(SPOKEN_NAMES, (name) => name.replace(/[ -]/g, "")));
    this.asName = nameTerm(text);
    this.#stems = words.map(stem);
    this.#isMeaningful = words.map(carriesMeaning);
    this.length = this.#meaningful(words).length;
    this.form = this.length < words.length ? "sentence" : "keywords";
    const correctable = words.length > MAX_WORDS_TO_CORRECT ? [] : this.#meaningful(words).filter(isWorthCorrecting);
    this.#possibleTypos = [...new Set(correctable)].map((word) => new Misspelling(word)).filter(({ term }) =>
      !this.#isCue(term)
    );
  }

  /** Only a word that nothing knows is taken for a typo. Fuzzy matching on every word buries the right skill. */
  termsIn(collection: Collection): RequestTerms {
    const typos = this.#possibleTypos.filter(({ term }) =>
      !collection.count(term, IN_SUMMARY, 1) && !collection.count(term, BODY_ONLY, 1)
    );
    const corrected = new Map(typos.map((typo) => [typo.term, this.#correct(typo, collection)]));
    const stems = this.#stems.map((term) => corrected.get(term) ?? term);
    const own = new Map<string, number>();
    for (const term of this.#meaningful(stems)) own.set(term, (own.get(term) ?? 0) + 1);
    return { own, suggested: this.#topics.weights(stems) };
  }

  /** Picks every term that `termsIn` may come to ask about, so that one pass over the documents is enough. */
  picker(): TermPicker {
    const neighbours = this.#possibleTypos.flatMap((typo) => [...typo.neighbours.keys()]);
    const spelt = new Set([...this.#stems, ...neighbours]);
    const isPossible = (term: string): boolean =>
      spelt.has(term) || this.#possibleTypos.some((it) => it.distanceTo(term));
    const initials = this.#possibleTypos.map(({ term }) => term[0]);
    const suggested = [...new Set([...Array.from(spelt, startOf), ...initials])]
      .flatMap((start) => [...this.#topics.cuesStarting(start)])
      .filter(([cue]) => isPossible(cue) || cue.split(" ").every(isPossible))
      .flatMap(([, topics]) => [...topics].flatMap(termsOf));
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

  #isCue(term: string): boolean {
    return this.#topics.of(term).length > 0;
  }

  /** The nearest known term, and the commonest of those. Bodies have so many that they are allowed only one edit. */
  #correct(typo: Misspelling, collection: Collection): string | undefined {
    const initial = typo.term[0];
    const lengths = [-2, -1, 0, 1, 2].map((more) => typo.term.length + more);
    const others = [...typo.neighbours.keys()].filter((term) => term[0] !== initial || !lengths.includes(term.length));
    const known = [...collection.termsFrom(initial, lengths), ...this.#topics.cuesStarting(initial).keys(), ...others];
    const candidates = known.flatMap((term) => {
      const cost = typo.distanceTo(term);
      if (!cost) return [];
      const inSummary = collection.count(term, IN_SUMMARY);
      const documents = inSummary + collection.count(term, BODY_ONLY);
      return inSummary > 0 || (documents > 0 && cost <= 1) || this.#isCue(term) ? [{ term, cost, documents }] : [];
    });
    candidates.sort((a, b) => a.cost - b.cost || b.documents - a.documents || compareText(a.term, b.term));
    return candidates[0]?.term;
  }
}

/** Shorter words are too often a different word, longer ones are not words, and a number is not misspelt. */
function isWorthCorrecting(word: string): boolean {
  return word.length >= 4 && word.length <= 40 && !/^\d/.test(word);
}

/** What a word may have been meant to be, if no document has it. */
class Misspelling {
  readonly term: string;
  #neighbours?: Map<string, number>;

  constructor(readonly word: string) {
    this.term = stem(word);
  }

  /**
   * The stems of the words that are one edit away, each with its distance. Comparing stems alone would miss those where
   * the typo changed how the word is cut, as in "deploymnet".
   */
  get neighbours(): ReadonlyMap<string, number> {
    if (this.#neighbours) return this.#neighbours;
    const neighbours = this.#neighbours = new Map<string, number>();
    for (const meant of oneEditFrom(this.word)) {
      const [cost, term] = [typoDistance(this.word, meant), stem(meant)];
      if (cost && cost < (neighbours.get(term) ?? Infinity)) neighbours.set(term, cost);
    }
    return neighbours;
  }

  /** How far a term is, if it is a neighbour, or starts with the same letter and is near enough. */
  distanceTo(term: string): number | undefined {
    return this.neighbours.get(term) ?? (term[0] === this.term[0] ? typoDistance(this.term, term) : undefined);
  }
}

function oneEditFrom(word: string): string[] {
  return Array.from({ length: word.length + 1 }, (_, at) => {
    const [before, here, after] = [word.slice(0, at), word.slice(at, at + 1), word.slice(at + 1)];
    const swapped = before + after.slice(0, 1) + here + after.slice(1);
    return [before + after, swapped, ...ALPHABET.flatMap((it) => [before + it + after, before + it + here + after])];
  }).flat();
}

/** Edit distance, bent toward how people mistype: they often swap letters, and seldom miss the first. */
function typoDistance(typed: string, meant: string): number | undefined {
  if (Math.abs(meant.length - typed.length) > 2) return undefined;
  const edits = distance(typed, meant);
  const isSwap = edits === 2 && [...typed].sort().join("") === [...meant].sort().join("");
  const cost = (isSwap ? 0.5 : edits) + (typed[0] === meant[0] ? 0 : 1);
  return cost <= (typed.length >= 7 ? 2 : typed.length >= 5 ? 1 : 0.5) ? cost : undefined;
}

/** A cue is the stems of a word or phrase, with spaces between. Each has the topics that it suggests. */
type Cues = Map<string, Set<string>>;

/** Looks words up in the vocabulary. Stemming all of that would take longer than a search of an index does. */
class Topics {
  readonly cuesStarting: (start: string) => Cues = memoized((start) => {
    const cues: Cues = new Map();
    for (let at = -1; (at = VOCABULARY.indexOf(` ${start}`, at + 1)) >= 0;) {
      const lineStart = VOCABULARY.lastIndexOf("\n", at) + 1;
      const colon = VOCABULARY.indexOf(":", lineStart);
      if (at < colon) continue;
      const [phrase] = VOCABULARY.slice(at + 1, VOCABULARY.indexOf("\n", at)).split(" ", 1);
      const cue = allWords(phrase).map(stem).join(" ");
      cues.set(cue, (cues.get(cue) ?? new Set<string>()).add(VOCABULARY.slice(lineStart, colon)));
    }
    return cues;
  });

  /** The topics that a cue suggests. */
  of(cue: string): string[] {
    return [...this.cuesStarting(startOf(cue.split(" ")[0])).get(cue) ?? []];
  }

  /**
   * A weight for each term of each topic that a request suggests, where a word of the request itself would weigh 1.
   * `stems` are those of all its words, in order, since a phrase may hold a stop word.
   */
  weights(stems: string[]): Map<string, number> {
    const phrases = stems.flatMap((_, start) =>
      Array.from({ length: LONGEST_PHRASE }, (_, more) => stems.slice(start, start + more + 1).join(" "))
    );
    const evidence = new Map<string, number>();
    for (const phrase of new Set(phrases)) {
      const topics = this.of(phrase);
      // A cue that suggests several topics says less about each.
      for (const topic of topics) evidence.set(topic, (evidence.get(topic) ?? 0) + 1 / Math.sqrt(topics.length));
    }
    const weights = new Map<string, number>();
    for (const [topic, amount] of evidence) {
      const terms = termsOf(topic);
      // Further cues add less and less, and a topic's terms share its weight.
      const weight = amount ** 0.7 / Math.sqrt(terms.length);
      for (const term of terms) weights.set(term, (weights.get(term) ?? 0) + weight);
    }
    return weights;
  }
}
