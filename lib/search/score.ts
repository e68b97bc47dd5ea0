/** Scores every candidate: BM25F, raised for a document whose own summary the request covers. */

import type { Collection } from "./collection.ts";
import {
  BODY_FIELD,
  BODY_ONLY,
  countIn,
  DESCRIPTION_FIELD,
  FIELD_COUNT,
  IN_SUMMARY,
  NAME_FIELD,
  POSTING_SIZE,
} from "./postings.ts";
import type { SearchRequest } from "./request.ts";

/** BM25's b for each field. That of the body is high, because a long skill mostly covers more subjects. */
const LENGTH_PENALTY = { summary: 0.75, body: 0.99 };
/** How many mentions in the body one in each other field is worth. */
const NAME_WEIGHT = 4;
const DESCRIPTION_WEIGHT = 3;
/** A request with up to this many meaningful words is brief, and a longer one less and less so. */
const BRIEF_WORDS = 8;
/** BM25's k1: the count at which a term has half its greatest effect. In a brief request, having each matters more. */
const SATURATION = { brief: 3, long: 12 };
/** The same for repeats in the request: BM25's k3. */
const REQUEST_SATURATION = 16;
/** Added to a description's length, so that a few words are not covered by chance. */
const COVERAGE_SMOOTHING = 5;

/**
 * How each form of request is read.
 *
 * - `rarity` is the power to which a term's inverse frequency is raised. Keywords are chosen with care, but the rarest
 *   words of prose are often beside the point, such as the name of the product that a plan is for.
 * - `fading` lowers later terms. A task says first what it is about, and then how to hand in the result.
 * - `coverage` is what a skill gains, as a share of its score, if the request has all of its name or description.
 * - `suggestions` is the vocabulary's greatest weight. Whoever gives keywords mostly knows what things are called.
 */
const FORMS = {
  keywords: { rarity: 1, fading: 0, coverage: { name: 0.7, description: 2 }, suggestions: 0.2 },
  sentence: { rarity: 0.5, fading: 0, coverage: { name: 0.4, description: 3 }, suggestions: 4.5 },
  task: { rarity: 0.5, fading: 0.2, coverage: { name: 0.4, description: 3 }, suggestions: 4.5 },
};

/** The documents that have one term of the request in their name or description. */
export interface SummaryMatches {
  /** In rising order. */
  numbers: Int32Array;
  /** What the term adds to the score of each. */
  gains: Float32Array;
}

export interface Scores {
  /** By number, and 0 for no match. */
  totals: Float64Array;
  byTerm: SummaryMatches[];
}

export function scoreDocuments(request: SearchRequest, collection: Collection): Scores {
  const { own, suggested } = request.termsIn(collection);
  const brevity = Math.min(1, BRIEF_WORDS / request.length);
  const form = FORMS[request.form];
  const scorer = new Scorer(collection, brevity * SATURATION.brief + (1 - brevity) * SATURATION.long, form);
  let perfect = 0;
  for (const [place, [term, count]] of [...own].entries()) {
    const repeats = count * (REQUEST_SATURATION + 1) / (count + REQUEST_SATURATION);
    perfect += scorer.add(term, repeats / (1 + place) ** form.fading, "own");
  }
  // The vocabulary is a guess, so it counts only as far as the request's own words fall short.
  const shortfall = 1 - (scorer.best() / perfect || 0);
  const trust = form.suggestions * brevity * shortfall ** 2;
  scorer.rewardCoverage();
  for (const [term, weight] of suggested) scorer.add(term, weight * trust, "suggested");
  return scorer;
}

/** BM25's weight for what `having` of `all` documents have. */
export function inverseFrequency(having: number, all: number): number {
  return Math.log(1 + (all - having + 0.5) / (having + 0.5));
}

export function hasDocument({ numbers }: SummaryMatches, number: number): boolean {
  let low = 0;
  for (let high = numbers.length; low < high;) {
    const middle = (low + high) >> 1;
    if (numbers[middle] < number) low = middle + 1;
    else high = middle;
  }
  return numbers[low] === number;
}

class Scorer implements Scores {
  readonly totals: Float64Array;
  readonly byTerm: SummaryMatches[] = [];
  /** By number, what `rewardCoverage` will add to its score, as a share of it. */
  readonly #coverage: Float32Array;

  constructor(readonly collection: Collection, readonly saturation: number, readonly form: typeof FORMS.sentence) {
    this.totals = new Float64Array(collection.lengths.length / FIELD_COUNT);
    this.#coverage = new Float32Array(this.totals.length);
  }

  /**
   * Returns the most that the term could have added. A suggested term is not looked for in bodies: the vocabulary names
   * subjects, which a body may mention without being about them.
   */
  add(term: string, weight: number, kind: "own" | "suggested"): number {
    const { collection } = this;
    const inBodies = collection.postings(term, BODY_ONLY);
    const inSummaries = collection.postings(term, IN_SUMMARY);
    const having = (inBodies.length + inSummaries.length) / POSTING_SIZE;
    const most = weight * inverseFrequency(having, collection.numbers.length) ** this.form.rarity;
    if (kind === "own") this.#addBodies(inBodies, most);
    if (inSummaries.length > 0) this.#addSummaries(inSummaries, most, kind === "own");
    return most;
  }

  /** A long request shares words with every document. It has most of the name and description of only a few. */
  rewardCoverage(): void {
    const { totals } = this;
    const coverage = this.#coverage;
    for (let number = 0; number < totals.length; number++) totals[number] *= 1 + coverage[number];
    for (const { numbers, gains } of this.byTerm) {
      for (let at = 0; at < numbers.length; at++) gains[at] *= 1 + coverage[numbers[at]];
    }
  }

  best(): number {
    let best = 0;
    for (const score of this.totals) if (score > best) best = score;
    return best;
  }

  #addBodies(postings: Int32Array, most: number): void {
    const { totals, saturation, collection: { lengths, meanLengths } } = this;
    const perWord = LENGTH_PENALTY.body / meanLengths[BODY_FIELD];
    for (let at = 0; at < postings.length; at += POSTING_SIZE) {
      const number = postings[at];
      const count = postings[at + 1];
      // This is `#normalized`, with the divisions taken out of the loop that a long request spends its time in.
      const norm = 1 - LENGTH_PENALTY.body + perWord * lengths[number * FIELD_COUNT + BODY_FIELD];
      totals[number] += most * count / (count + saturation * norm);
    }
  }

  #addSummaries(postings: Int32Array, most: number, isOwn: boolean): void {
    const { totals, saturation, form: { coverage }, collection: { lengths } } = this;
    const numbers = new Int32Array(postings.length / POSTING_SIZE);
    const gains = new Float32Array(numbers.length);
    for (let at = 0; at < numbers.length; at++) {
      const number = numbers[at] = postings[at * POSTING_SIZE];
      const counts = postings[at * POSTING_SIZE + 1];
      const count = NAME_WEIGHT * this.#normalized(counts, number, NAME_FIELD) +
        DESCRIPTION_WEIGHT * this.#normalized(counts, number, DESCRIPTION_FIELD) +
        (isOwn ? this.#normalized(counts, number, BODY_FIELD) : 0);
      gains[at] = most * count / (count + saturation);
      totals[number] += gains[at];
      if (!isOwn) continue;
      const ofName = countIn(counts, NAME_FIELD) / Math.max(lengths[number * FIELD_COUNT + NAME_FIELD], 1);
      const ofDescription = countIn(counts, DESCRIPTION_FIELD) /
        (lengths[number * FIELD_COUNT + DESCRIPTION_FIELD] + COVERAGE_SMOOTHING);
      this.#coverage[number] += coverage.name * ofName + coverage.description * ofDescription;
    }
    this.byTerm.push({ numbers, gains });
  }

  /** A document's mentions of a term in one field, as so many in a field of the usual length. */
  #normalized(counts: number, number: number, field: number): number {
    const { lengths, meanLengths } = this.collection;
    const penalty = field === BODY_FIELD ? LENGTH_PENALTY.body : LENGTH_PENALTY.summary;
    return countIn(counts, field) /
      (1 - penalty + penalty * lengths[number * FIELD_COUNT + field] / meanLengths[field]);
  }
}
