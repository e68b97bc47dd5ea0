/**
 * Which documents have a term, and how often in each field.
 *
 * A posting is a variable-length integer: twice the gap from the last document, plus 1 if the term is in its summary.
 * Then comes a byte for its count in the body, and in that case one for each other field. Most postings take two bytes.
 */

import { Buffer } from "node:buffer";

/** A document's body; its name; and its description, with its tags and triggers. The last two are its summary. */
export const FIELD_COUNT = 3;
export const BODY_FIELD = 0;
export const NAME_FIELD = 1;
export const DESCRIPTION_FIELD = 2;

/** A decoded posting is two integers: the document, and its counts for `countIn`. */
export const POSTING_SIZE = 2;

/** Long before this, one more mention adds next to nothing to a score. */
const MAX_COUNT = 255;
const LONGEST_POSTING = 8;

/** A term's row has its count in each field of this document, and then these four numbers. */
const LAST_DOCUMENT = FIELD_COUNT;
const START = FIELD_COUNT + 1;
const END = FIELD_COUNT + 2;
const LIMIT = FIELD_COUNT + 3;
const ROW = FIELD_COUNT + 4;

/** Terms are known by number. All share two arrays, since with an object for each, indexing takes a quarter longer. */
export class PostingsWriter {
  /** How many bytes are in use. */
  size = 0;
  #rows = new Uint32Array(0);
  #bytes = new Uint8Array(0);
  /** The rows of the current document's terms. */
  #touched: number[] = [];

  bytesOf(term: number): Buffer {
    const start = this.#rows[term * ROW + START];
    return Buffer.from(this.#bytes.buffer, start, this.#rows[term * ROW + END] - start);
  }

  /** Notes a mention in the current document. */
  count(term: number, field: number, weight: number = 1): void {
    const row = term * ROW;
    if (row + ROW > this.#rows.length) this.#rows = withRoom(this.#rows, row + ROW, Uint32Array);
    const rows = this.#rows;
    if (rows[row + BODY_FIELD] + rows[row + NAME_FIELD] + rows[row + DESCRIPTION_FIELD] === 0) this.#touched.push(row);
    rows[row + field] += weight;
  }

  /** Documents must come in rising order. */
  endDocument(document: number): void {
    const rows = this.#rows;
    for (const row of this.#touched) {
      const hasAllCounts = rows[row + NAME_FIELD] + rows[row + DESCRIPTION_FIELD] > 0;
      if (rows[row + END] + LONGEST_POSTING > rows[row + LIMIT]) this.#move(row);
      const bytes = this.#bytes;
      let end = rows[row + END];
      let gap = 2 * (document - rows[row + LAST_DOCUMENT]) + Number(hasAllCounts);
      for (; gap > 127; gap >>>= 7) bytes[end++] = gap | 128;
      bytes[end++] = gap;
      for (let field = 0; field < (hasAllCounts ? FIELD_COUNT : 1); field++) {
        bytes[end++] = Math.min(rows[row + field], MAX_COUNT);
        rows[row + field] = 0;
      }
      rows[row + END] = end;
      rows[row + LAST_DOCUMENT] = document;
    }
    this.#touched = [];
  }

  /** Gives a term's bytes a new place, with room to double. */
  #move(row: number): void {
    const rows = this.#rows;
    const start = this.size;
    const length = rows[row + END] - rows[row + START];
    this.size += 2 * (length + LONGEST_POSTING);
    this.#bytes = withRoom(this.#bytes, this.size, Uint8Array);
    this.#bytes.copyWithin(start, rows[row + START], rows[row + END]);
    rows[row + START] = start;
    rows[row + END] = start + length;
    rows[row + LIMIT] = this.size;
  }
}

/** The array itself if it has this length, and otherwise a longer copy. */
export function withRoom<T extends Uint8Array | Uint16Array | Int32Array | Uint32Array>(
  array: T,
  length: number,
  Kind: new (length: number) => T,
): T {
  if (length <= array.length) return array;
  const longer = new Kind(Math.ceil(length * 1.5));
  longer.set(array);
  return longer;
}

/**
 * Decodes postings until `into` is full, and returns how far it is filled. Documents are numbered from `first`, and
 * one is kept only if its mark is 1.
 */
export function decodePostings(bytes: Uint8Array, first: number, marks: Uint8Array, into: Int32Array): number {
  let filled = 0;
  for (let offset = 0, document = first; offset < bytes.length && filled < into.length;) {
    let gap = bytes[offset] & 127;
    for (let shift = 7; bytes[offset++] > 127; shift += 7) gap |= (bytes[offset] & 127) << shift;
    document += gap >>> 1;
    into[filled] = document;
    into[filled + 1] = gap & 1 ? bytes[offset++] | bytes[offset++] << 8 | bytes[offset++] << 16 : bytes[offset++];
    if (marks[document] === 1) filled += POSTING_SIZE;
  }
  return filled;
}

export function countIn(counts: number, field: number): number {
  return counts >>> 8 * field & MAX_COUNT;
}

export function isInSummary(counts: number): boolean {
  return counts > MAX_COUNT;
}

/** How many of some decoded postings are of a term in a document's summary. */
export function countInSummaries(postings: Int32Array): number {
  let count = 0;
  for (let at = 1; at < postings.length; at += POSTING_SIZE) if (isInSummary(postings[at])) count++;
  return count;
}
