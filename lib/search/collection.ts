/**
 * The documents that compete in one search. An index may know others, but every statistic is taken from these alone. So
 * the ranking is the same with an index and without, and a document that is left out cannot affect it.
 */

import { BODY_ONLY, decodePostings, FIELD_COUNT, IN_SUMMARY, POSTING_SIZE, type PostingList } from "./postings.ts";
import { type SearchDocument, TermCounter, type TermIndex, type TermPicker } from "./term_index.ts";

/** The number of a candidate that the index lacks, or has in an older form. */
export const NOT_INDEXED = -1;

/** Each is known by its position, from 0, in precedence order. */
export interface Candidates {
  index?: TermIndex;
  /** By position, each one's number in `index`, or `NOT_INDEXED`. No number may come twice. */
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
  /** The index, and then one of the candidates that it lacks. Each has the number of its first document. */
  readonly #segments: { index: TermIndex; first: number }[] = [];
  readonly #decoded: Int32Array[];

  /** Those that are not indexed are read now, one at a time, and only the terms that `picker` gives are counted. */
  constructor({ index, numbers, documentAt, bodyAt }: Candidates, picker: () => TermPicker) {
    this.numbers = numbers;
    this.lengths = index?.lengths ?? new Uint16Array();
    if (index) this.#segments.push({ index, first: 0 });
    if (numbers.includes(NOT_INDEXED)) {
      const first = this.lengths.length / FIELD_COUNT;
      const unread = numbers.filter((number) => number === NOT_INDEXED).length;
      const counter = new TermCounter(unread, picker());
      this.numbers = numbers.map((number, at) =>
        number === NOT_INDEXED ? first + counter.add(documentAt(at), bodyAt(at)) : number
      );
      this.lengths = new Uint16Array((first + unread) * FIELD_COUNT);
      this.#segments.push({ index: counter, first });
      for (const { index, first } of this.#segments) this.lengths.set(index.lengths, first * FIELD_COUNT);
    }
    this.#isCandidate = new Uint8Array(this.lengths.length / FIELD_COUNT);
    this.#decoded = [BODY_ONLY, IN_SUMMARY].map(() => new Int32Array(numbers.length * POSTING_SIZE));
    this.meanLengths = this.#markCandidates().map((total) => total / numbers.length || 1);
  }

  /** The candidates' postings. The next call for the list overwrites them. */
  postings(term: string, list: PostingList, limit: number = Infinity): Int32Array {
    const decoded = this.#decoded[list].subarray(0, limit * POSTING_SIZE);
    let filled = 0;
    for (const { index, first } of this.#segments) {
      for (const piece of index.postings(term, list)) {
        filled += decodePostings(piece, list, first, this.#isCandidate, decoded.subarray(filled));
        if (filled === decoded.length) return decoded;
      }
    }
    return decoded.subarray(0, filled);
  }

  /** How many candidates have a term in one list. It stops counting at `limit`. */
  count(term: string, list: PostingList, limit?: number): number {
    return this.postings(term, list, limit).length / POSTING_SIZE;
  }

  /** Of the few candidates that have a term in their name or description, in order. */
  positionsWith(term: string): number[] {
    const numbers = this.postings(term, IN_SUMMARY).filter((_, at) => at % POSTING_SIZE === 0);
    return Array.from(numbers, (number) => this.numbers.indexOf(number)).sort((a, b) => a - b);
  }

  sketch(number: number): Uint8Array {
    const { index, first } = this.#segments.findLast(({ first }) => first <= number)!;
    return index.sketch(number - first);
  }

  /** It may give a term twice, or one that no competing document has. */
  termsFrom(initial: string, lengths: number[]): string[] {
    return this.#segments.flatMap(({ index }) => [...index.termsFrom(initial, lengths)]);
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
