/**
 * Which documents have a term, and how often in each field.
 *
 * A term has two lists. One has the documents with the term in their body alone, and the other has the rest. A posting
 * is the gap from the last document, as a variable-length integer, and then a byte for each count that its list has.
 * Most postings are of the first kind, and take two bytes.
 */

import { Buffer } from "node:buffer";

/** A document's body; its name; and its description, with its tags and triggers. The last two are its summary. */
export const FIELD_COUNT = 3;
export const BODY_FIELD = 0;
export const NAME_FIELD = 1;
export const DESCRIPTION_FIELD = 2;

export const BODY_ONLY = 0;
export const IN_SUMMARY = 1;
export const POSTING_LISTS = [BODY_ONLY, IN_SUMMARY] as const;
export type PostingList = typeof POSTING_LISTS[number];

/** A decoded posting is two integers: the document, and its counts for `countIn`. */
export const POSTING_SIZE = 2;

/** Long before this, one more mention adds next to nothing to a score. */
const MAX_COUNT = 255;
const LONGEST_POSTING = 8;

/** A term's row has its count in each field of this document, and then these four numbers for each of its lists. */
const ROW = FIELD_COUNT + 2 * 4;
const LAST_DOCUMENT = 0;
const START = 1;
const END = 2;
const LIMIT = 3;

function placeOf(row: number, list: number): number {
  return row + FIELD_COUNT + 4 * list;
}

function listOf(rows: Uint32Array, row: number): PostingList {
  return rows[row + NAME_FIELD] + rows[row + DESCRIPTION_FIELD] > 0 ? IN_SUMMARY : BODY_ONLY;
}

/** Terms are known by number. All share two arrays, since with an object for each, indexing takes a quarter longer. */
export class PostingsWriter {
  /** How many bytes are in use. */
  size = 0;
  #rows = new Uint32Array(0);
  #bytes = new Uint8Array(0);
  /** The rows of the current document's terms. */
  #touched: number[] = [];

  bytesOf(term: number, list: PostingList): Buffer {
    const place = placeOf(term * ROW, list);
    const start = this.#rows[place + START];
    return Buffer.from(this.#bytes.buffer, start, this.#rows[place + END] - start);
  }

  /** Notes mentions in the current document, of terms that are all below `termCount`. */
  count(mentions: Int32Array, field: number, termCount: number, weight: number = 1): void {
    const rows = this.#rows = withRoom(this.#rows, termCount * ROW, Uint32Array);
    for (const term of mentions) {
      const row = term * ROW;
      if (rows[row + BODY_FIELD] === 0 && listOf(rows, row) === BODY_ONLY) this.#touched.push(row);
      rows[row + field] += weight;
    }
  }

  /** Documents must come in rising order. */
  endDocument(document: number): void {
    const rows = this.#rows;
    for (const row of this.#touched) {
      const list = listOf(rows, row);
      const place = placeOf(row, list);
      if (rows[place + END] + LONGEST_POSTING > rows[place + LIMIT]) this.#move(place);
      const bytes = this.#bytes;
      let end = rows[place + END];
      let gap = document - rows[place + LAST_DOCUMENT];
      for (; gap > 127; gap >>>= 7) bytes[end++] = gap | 128;
      bytes[end++] = gap;
      for (let field = 0; field < (list === BODY_ONLY ? 1 : FIELD_COUNT); field++) {
        bytes[end++] = Math.min(rows[row + field], MAX_COUNT);
        rows[row + field] = 0;
      }
      rows[place + END] = end;
      rows[place + LAST_DOCUMENT] = document;
    }
    this.#touched = [];
  }

  /** Gives a list's bytes a new place, with room to double. */
  #move(place: number): void {
    const rows = this.#rows;
    const start = this.size;
    const length = rows[place + END] - rows[place + START];
    this.size += 2 * (length + LONGEST_POSTING);
    this.#bytes = withRoom(this.#bytes, this.size, Uint8Array);
    this.#bytes.copyWithin(start, rows[place + START], rows[place + END]);
    rows[place + START] = start;
    rows[place + END] = start + length;
    rows[place + LIMIT] = this.size;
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
export function decodePostings(
  bytes: Uint8Array,
  list: PostingList,
  first: number,
  marks: Uint8Array,
  into: Int32Array,
): number {
  let filled = 0;
  for (let offset = 0, document = first; offset < bytes.length && filled < into.length;) {
    let gap = bytes[offset] & 127;
    for (let shift = 7; bytes[offset++] > 127; shift += 7) gap |= (bytes[offset] & 127) << shift;
    document += gap;
    into[filled] = document;
    into[filled + 1] = list === BODY_ONLY
      ? bytes[offset++]
      : bytes[offset++] | bytes[offset++] << 8 | bytes[offset++] << 16;
    if (marks[document] === 1) filled += POSTING_SIZE;
  }
  return filled;
}

export function countIn(counts: number, field: number): number {
  return counts >>> 8 * field & MAX_COUNT;
}
