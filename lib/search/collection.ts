/**
 * The documents that compete in one search. An index may know others, but every statistic is taken from these alone. So
 * the ranking is the same with an index and without, and a document that is left out cannot affect it.
 */

import { decodePostings, FIELD_COUNT, POSTING_SIZE } from "./postings.ts";
import { type SearchDocument, TermCounter, type TermIndex, type TermPicker } from "./term_index.ts";

/** The number of a candidate that the index lacks, or has in an older form. */
export const NOT_INDEXED = -1;

/** Each is known by its position, from 0, in precedence order. */
export interface Candidates {
  /** The parts of the index. Each numbers its documents on from those of the one before. */
  segments: readonly TermIndex[];
  /** By position, each one's number in the index, or `NOT_INDEXED`. No number may come twice. */
  numbers: Int32Array;
  /** Called for each that is not indexed. */
  documentAt(position: number): SearchDocument;
  /** UTF-8. Called once for each that is not indexed. */
  bodyAt(position: number): Uint8Array;
}

export class Collection {
  /** By position, each candidate's number. Those that the index lacks are numbered on from its last. */
  readonly numbers: Int32Array;
  /** By number, how many words each field has. */
  readonly lengths: Uint16Array;
  /** Of each field. */
  readonly meanLengths: Float64Array;
  /** By number, 1 for a candidate. */
  readonly #isCandidate: Uint8Array;
  /** The last is of the candidates that the index lacks. Each has the number of its first document. */
  readonly #segments: { index: TermIndex; first: number }[] = [];
  readonly #decoded: Int32Array;

  /** Those that are not indexed are read now, one at a time, and only the terms that `picker` gives are counted. */
  constructor({ segments, numbers, documentAt, bodyAt }: Candidates, picker: () => TermPicker) {
    let first = 0;
    for (const index of segments) {
      this.#segments.push({ index, first });
      first += index.lengths.length / FIELD_COUNT;
    }
    this.numbers = numbers;
    if (numbers.includes(NOT_INDEXED)) {
      const counter = new TermCounter(numbers.filter((number) => number === NOT_INDEXED).length, picker());
      this.numbers = numbers.map((it, at) => it === NOT_INDEXED ? first + counter.add(documentAt(at), bodyAt(at)) : it);
      this.#segments.push({ index: counter, first });
      first += counter.size;
    }
    this.lengths = new Uint16Array(first * FIELD_COUNT);
    for (const { index, first } of this.#segments) this.lengths.set(index.lengths, first * FIELD_COUNT);
    this.#isCandidate = new Uint8Array(first);
    this.#decoded = new Int32Array(numbers.length * POSTING_SIZE);
    this.meanLengths = this.#markCandidates().map((total) => total / numbers.length || 1);
  }

  /** The candidates' postings, up to `limit`. The next call overwrites them. */
  postings(term: string, limit: number = Infinity): Int32Array {
    const decoded = this.#decoded.subarray(0, limit * POSTING_SIZE);
    let filled = 0;
    for (const { index, first } of this.#segments) {
      const bytes = filled < decoded.length && index.postings(term);
      if (bytes) filled += decodePostings(bytes, first, this.#isCandidate, decoded.subarray(filled));
    }
    return decoded.subarray(0, filled);
  }

  /** Of the few candidates that have a term, in order. */
  positionsWith(term: string): number[] {
    const numbers = this.postings(term).filter((_, at) => at % POSTING_SIZE === 0);
    return Array.from(numbers, (number) => this.numbers.indexOf(number)).sort((a, b) => a - b);
  }

  sketch(number: number): Uint8Array {
    const { index, first } = this.#segments.findLast(({ first }) => first <= number)!;
    return index.sketch(number - first);
  }

  /** The terms with a `spellingKey`. It may give one twice, or one that no competing document has. */
  termsSpelt(key: string): string[] {
    return this.#segments.flatMap(({ index }) => index.termsSpelt(key));
  }

  /** Returns how many words they have in each field. */
  #markCandidates(): Float64Array {
    const totals = new Float64Array(FIELD_COUNT);
    for (const number of this.numbers) {
      this.#isCandidate[number] = 1;
      for (let field = 0; field < FIELD_COUNT; field++) totals[field] += this.lengths[number * FIELD_COUNT + field];
    }
    return totals;
  }
}
