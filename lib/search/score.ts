/** The one scorer: BM25F, raised for a document whose own summary the request covers. `docs/search.md` explains it. */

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

/** How many mentions in the body one in each other field is worth. */
const NAME_WEIGHT = 6;
const DESCRIPTION_WEIGHT = 4;
/** A request with up to this many meaningful words is brief, and a longer one less and less so. */
const BRIEF_WORDS = 8;
/** BM25's k1: the count at which a term has half its greatest effect. In a brief request, having each matters more. */
const SATURATION = { keywords: 1.5, sentence: 3, long: 6 };
/** The same for repeats in the request: BM25's k3. */
const REQUEST_SATURATION = 16;
/** BM25's b. It is high, because a long skill mostly covers more subjects. */
const LENGTH_PENALTY = 0.95;
/** What a skill gains if the request has every word of its name, and again for its description. */
const COVERAGE_GAIN = 0.7;
/** Added to a description's length, so that a few words are not covered by chance. */
const COVERAGE_SMOOTHING = 5;
/** The vocabulary's greatest weight. Whoever gives bare keywords mostly knows what things are called. */
const SUGGESTION_WEIGHT = { sentence: 2, keywords: 0.2 };

export function scoreDocuments(request: SearchRequest, collection: Collection): Scorer {
  const { own, suggested } = request.termsIn(collection);
  const brevity = Math.min(1, BRIEF_WORDS / request.length);
  const scorer = new Scorer(collection, brevity * SATURATION[request.form] + (1 - brevity) * SATURATION.long);
  let perfect = 0;
  for (const [term, count] of own) {
    perfect += scorer.add(term, count * (REQUEST_SATURATION + 1) / (count + REQUEST_SATURATION), "own");
  }
  // The vocabulary is a guess, so it counts only as far as the request's own words fall short.
  const trust = SUGGESTION_WEIGHT[request.form] * brevity * (1 - (scorer.best() / perfect || 0));
  scorer.rewardCoverage();
  for (const [term, weight] of suggested) scorer.add(term, weight * trust, "suggested");
  // A request that is a document's very name puts that document first.
  const lead = scorer.best() + 1;
  const named = collection.postings(request.asName, IN_SUMMARY);
  for (let at = 0; at < named.length; at += POSTING_SIZE) scorer.scores[named[at]] += lead;
  return scorer;
}

export class Scorer {
  /** By number, and 0 for no match. */
  readonly scores: Float64Array;
  /** For each document, how many words of its name the request has, and then how many of its description. */
  readonly #covered: Uint16Array;
  /** For each field, how much each of its words dilutes a mention. */
  readonly #slopes: Float64Array;
  /** The terms so far, each with the most that it can add. */
  readonly #terms: { term: string; isOwn: boolean; most: number }[] = [];

  constructor(readonly collection: Collection, readonly saturation: number) {
    this.scores = new Float64Array(collection.lengths.length / FIELD_COUNT);
    this.#covered = new Uint16Array(2 * this.scores.length);
    this.#slopes = collection.meanLengths.map((mean) => LENGTH_PENALTY / mean);
  }

  /**
   * Returns the most that the term could have added. A suggested term is not looked for in bodies: the vocabulary names
   * subjects, which a body may mention without being about them.
   */
  add(term: string, weight: number, kind: "own" | "suggested"): number {
    const { collection } = this;
    const [inBodies, inSummaries] = [collection.postings(term, BODY_ONLY), collection.postings(term, IN_SUMMARY)];
    const documents = (inBodies.length + inSummaries.length) / POSTING_SIZE;
    const most = weight * Math.log(1 + (collection.numbers.length - documents + 0.5) / (documents + 0.5));
    const isOwn = kind === "own";
    this.#terms.push({ term, isOwn, most });
    if (isOwn) this.#addBodies(inBodies, most);
    this.#addSummaries(inSummaries, most, isOwn);
    return most;
  }

  /** A long request shares words with every document. It has most of the name and description of only a few. */
  rewardCoverage(): void {
    const { scores, collection: { lengths } } = this;
    for (let number = 0; number < scores.length; number++) {
      scores[number] *= coverageGain(number, this.#covered, lengths);
    }
  }

  best(): number {
    let best = 0;
    for (const score of this.scores) if (score > best) best = score;
    return best;
  }

  /** For each of some documents, the request's terms that its name or description has, and what each adds. */
  summaryTerms(numbers: number[]): Map<number, Map<string, number>> {
    const { lengths } = this.collection;
    const found = new Map(numbers.map((number) => [number, new Map<string, number>()]));
    const marks = new Uint8Array(this.scores.length);
    for (const number of numbers) marks[number] = 1;
    for (const { term, isOwn, most } of this.#terms.filter(({ most }) => most > 0)) {
      const postings = this.collection.postings(term, IN_SUMMARY, marks);
      for (let at = 0; at < postings.length; at += POSTING_SIZE) {
        const number = postings[at];
        const count = weightedCount(postings[at + 1], isOwn, number, lengths, this.#slopes);
        const added = most * count / (count + this.saturation) *
          (isOwn ? coverageGain(number, this.#covered, lengths) : 1);
        const terms = found.get(number)!;
        terms.set(term, Math.fround((terms.get(term) ?? 0) + added));
      }
    }
    return found;
  }

  #addBodies(postings: Int32Array, most: number): void {
    const { scores, saturation, collection: { lengths } } = this;
    const slope = this.#slopes[BODY_FIELD];
    for (let at = 0; at < postings.length; at += POSTING_SIZE) {
      const number = postings[at];
      const count = postings[at + 1];
      scores[number] += most * count /
        (count + saturation * lengthNorm(lengths[number * FIELD_COUNT + BODY_FIELD], slope));
    }
  }

  #addSummaries(postings: Int32Array, most: number, isOwn: boolean): void {
    const { scores, saturation, collection: { lengths } } = this;
    for (let at = 0; at < postings.length; at += POSTING_SIZE) {
      const number = postings[at];
      const counts = postings[at + 1];
      const count = weightedCount(counts, isOwn, number, lengths, this.#slopes);
      scores[number] += most * count / (count + saturation);
      if (!isOwn) continue;
      this.#covered[2 * number] += countIn(counts, NAME_FIELD);
      this.#covered[2 * number + 1] += countIn(counts, DESCRIPTION_FIELD);
    }
  }
}

/** A document's mentions of a term in all its fields, as so many in a body of the usual length. */
function weightedCount(
  counts: number,
  withBody: boolean,
  number: number,
  lengths: Uint16Array,
  slopes: Float64Array,
): number {
  const first = number * FIELD_COUNT;
  return NAME_WEIGHT * countIn(counts, NAME_FIELD) / lengthNorm(lengths[first + NAME_FIELD], slopes[NAME_FIELD]) +
    DESCRIPTION_WEIGHT * countIn(counts, DESCRIPTION_FIELD) /
      lengthNorm(lengths[first + DESCRIPTION_FIELD], slopes[DESCRIPTION_FIELD]) +
    (withBody ? countIn(counts, BODY_FIELD) / lengthNorm(lengths[first + BODY_FIELD], slopes[BODY_FIELD]) : 0);
}

function coverageGain(number: number, covered: Uint16Array, lengths: Uint16Array): number {
  const ofName = covered[2 * number] / Math.max(lengths[number * FIELD_COUNT + NAME_FIELD], 1);
  const ofDescription = covered[2 * number + 1] /
    (lengths[number * FIELD_COUNT + DESCRIPTION_FIELD] + COVERAGE_SMOOTHING);
  return 1 + COVERAGE_GAIN * (ofName + ofDescription);
}

function lengthNorm(length: number, slope: number): number {
  return 1 - LENGTH_PENALTY + slope * length;
}
