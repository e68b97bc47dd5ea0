/**
 * Cuts UTF-8 text into chunks, at the ASCII characters that no word holds, and caches the terms of each chunk.
 *
 * Bodies run to many megabytes, of mostly the same few thousand words. So a chunk is known by a 64-bit hash of its
 * bytes, and is decoded only if it is new. The cache is a hash table of a fixed size, which is emptied when it gets
 * crowded. With a `Map` in its place, a search without an index takes a fifth to a third longer.
 */

import type { Buffer } from "node:buffer";
import { withRoom } from "./postings.ts";

export interface CountedText<Terms = number[]> {
  /** How many words the text has. */
  words: number;
  /** The numbers of the terms that are to be counted. */
  terms: Terms;
}

const NONE = -1;
/** The low half of a hash is made odd, so that it is never this. */
const EMPTY = 0;
const MAX_LOAD = 0.75;
const MAX_INT = 0x7fffffff;
const DOT = 0x2e;
const LETTER_J = 0x6a;
const LETTER_N = 0x6e;

/** The bytes of a sketch. Two texts agree in about the share of them that they have phrases in common. */
export const SKETCH_BYTES = 64;

export class ChunkReader {
  /** Each byte in lower case, or 0 if it ends a chunk. */
  readonly #folded = Uint8Array.from({ length: 256 }, (_, byte) => {
    const character = String.fromCharCode(byte).toLowerCase();
    return byte > 127 ? byte : /[a-z\d'+#.]/.test(character) ? character.charCodeAt(0) : 0;
  });
  /** Four numbers a slot: the halves of the hash, the words, and the one term, `NONE`, or `~index` in `#lists`. */
  readonly #slots: Int32Array;
  /** The terms of the chunks that have several. Each list ends with `NONE`, and none starts at 0. */
  #lists = [NONE];
  #known = 0;
  #terms = new Int32Array(0);
  readonly #minHashes = new Int32Array(SKETCH_BYTES);

  /** The table has `2 ** slotBits` slots. */
  constructor(readonly slotBits: number, readonly analyze: (chunk: string) => CountedText) {
    this.#slots = new Int32Array(4 << slotBits);
  }

  /** The next call overwrites the terms. */
  read(text: Buffer): CountedText<Int32Array> {
    const folded = this.#folded;
    const slots = this.#slots;
    const minHashes = this.#minHashes.fill(MAX_INT);
    let words = 0;
    let count = 0;
    let previous = EMPTY;
    for (let end = 0; end < text.length; end++) {
      const start = end;
      let high = 0;
      let low = 1;
      for (let byte; end < text.length && (byte = folded[text[end]]) !== 0; end++) {
        // A dot is part of a name only as in ".net" and "node.js".
        if (byte === DOT && folded[text[end + 1]] !== LETTER_N && folded[text[end + 1]] !== LETTER_J) break;
        high = Math.imul(high ^ byte, 0x9e3779b1);
        low = Math.imul(low + byte, 0x85ebca6b) ^ low >>> 15;
      }
      if (end === start) continue;
      low |= 1;
      const pair = Math.imul(previous + high, 0x9e3779b1);
      if (previous !== EMPTY && pair << 6 < minHashes[pair >>> 26]) minHashes[pair >>> 26] = pair << 6;
      previous = low;

      let at = this.#firstSlot(high);
      while (slots[at] !== high || slots[at + 1] !== low) {
        if (slots[at + 1] !== EMPTY) at = at + 4 & slots.length - 1;
        else at = this.#insert(text.toString("utf8", start, end), at, high, low);
      }
      words += slots[at + 2];
      if (words > this.#terms.length) this.#terms = withRoom(this.#terms, words, Int32Array);
      const term = slots[at + 3];
      if (term >= 0) this.#terms[count++] = term;
      else for (let next = ~term; this.#lists[next] !== NONE; next++) this.#terms[count++] = this.#lists[next];
    }
    return { words, terms: this.#terms.subarray(0, count) };
  }

  /** Forgets every chunk. */
  clear(): void {
    this.#slots.fill(EMPTY);
    this.#lists = [NONE];
    this.#known = 0;
  }

  /**
   * A MinHash of the pairs of neighbouring chunks in the text that was last read. Each pair falls into one bin, and a
   * bin keeps a byte of its least hash, or 0 if it is empty.
   */
  sketch(): Uint8Array {
    return new Uint8Array(this.#minHashes.map((hash) => hash === MAX_INT ? 0 : 1 + (hash >>> 6) % 255));
  }

  #firstSlot(high: number): number {
    return (high >>> (32 - this.slotBits)) * 4;
  }

  /** Puts a chunk in the empty slot `at`, unless the table must first be emptied. Returns where it is. */
  #insert(chunk: string, at: number, high: number, low: number): number {
    if (this.#known + 1 > MAX_LOAD * (1 << this.slotBits) || this.#lists.length > this.#slots.length) {
      this.clear();
      at = this.#firstSlot(high);
    }
    this.#known++;
    const { words, terms } = this.analyze(chunk);
    this.#slots.set([high, low, words, terms.length > 1 ? ~this.#lists.length : terms[0] ?? NONE], at);
    for (const term of terms.length > 1 ? [...terms, NONE] : []) this.#lists.push(term);
    return at;
  }
}
