/** Scores every candidate: BM25F, raised for a document whose own summary the request covers. */

import type { Collection } from "./collection.ts";
import {
  BODY_FIELD,
  countIn,
  countInSummaries,
  DESCRIPTION_FIELD,
  FIELD_COUNT,
  isInSummary,
  NAME_FIELD,
  POSTING_SIZE,
} from "./postings.ts";
import type { SearchRequest } from "./request.ts";

/** BM25's b. That of the body is high, because a long skill mostly covers more subjects. */
const SUMMARY_LENGTH_PENALTY = 0.75;
const BODY_LENGTH_PENALTY = 0.99;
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
    const { totals, saturation, form, collection, collection: { lengths, meanLengths } } = this;
    const [coverage, isOwn] = [this.#coverage, kind === "own"];
    const postings = collection.postings(term);
    const most = weight * inverseFrequency(postings.length / POSTING_SIZE, collection.numbers.length) ** form.rarity;
    const numbers = new Int32Array(countInSummaries(postings));
    const gains = new Float32Array(numbers.length);
    const perWord = 1 / meanLengths[BODY_FIELD];
    for (let at = 0, next = 0; at < postings.length; at += POSTING_SIZE) {
      const number = postings[at];
      const counts = postings[at + 1];
      const inBody = isOwn ? countIn(counts, BODY_FIELD) : 0;
      const bodyNorm = lengthNorm(lengths[number * FIELD_COUNT + BODY_FIELD] * perWord, BODY_LENGTH_PENALTY);
      if (!isInSummary(counts)) {
        totals[number] += most * inBody / (inBody + saturation * bodyNorm);
        continue;
      }
      const inName = countIn(counts, NAME_FIELD);
      const inDescription = countIn(counts, DESCRIPTION_FIELD);
      const nameLength = lengths[number * FIELD_COUNT + NAME_FIELD];
      const descriptionLength = lengths[number * FIELD_COUNT + DESCRIPTION_FIELD];
      const count = NAME_WEIGHT * inName / lengthNorm(nameLength / meanLengths[NAME_FIELD], SUMMARY_LENGTH_PENALTY) +
        DESCRIPTION_WEIGHT * inDescription /
          lengthNorm(descriptionLength / meanLengths[DESCRIPTION_FIELD], SUMMARY_LENGTH_PENALTY) +
        inBody / bodyNorm;
      numbers[next] = number;
      gains[next] = most * count / (count + saturation);
      totals[number] += gains[next++];
      if (!isOwn) continue;
      coverage[number] += form.coverage.name * inName / (nameLength || 1) +
        form.coverage.description * inDescription / (descriptionLength + COVERAGE_SMOOTHING);
    }
    if (numbers.length > 0) this.byTerm.push({ numbers, gains });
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
    const { totals } = this;
    let best = 0;
    for (let number = 0; number < totals.length; number++) if (totals[number] > best) best = totals[number];
    return best;
  }
}

/** What a field's counts are divided by. `length` is a multiple of that field's mean length. */
function lengthNorm(length: number, penalty: number): number {
  return 1 - penalty + penalty * length;
}
