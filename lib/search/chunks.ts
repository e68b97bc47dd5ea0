/**
 * Cuts UTF-8 text into chunks, at the ASCII characters that no word holds, and caches the words of each chunk.
 *
 * Bodies run to many megabytes, of mostly the same few thousand words. So a chunk is known by a 64-bit hash of its
 * bytes, and is decoded only if it is new. The cache is a hash table of a fixed size, which is emptied when it gets
 * crowded. With a `Map` in its place, a search without an index takes a fifth to a third longer.
 */

import type { Buffer } from "node:buffer";
import { MAX_SEARCHED_BYTES } from "../util/limits.ts";
import { withRoom } from "./postings.ts";

/** In place of a term's number: a stop word, and a word that adds to the length of its text but is of no interest. */
export const STOP_WORD = -2;
export const NO_TERM = -1;

export interface AnalyzedWord {
  /** Its `codeOf`. */
  code: number;
  term: number;
}

export interface AnalyzedText {
  /** Of every word, in order. The next call overwrites them. */
  codes: Uint16Array;
  /** How many words are not stop words. */
  length: number;
}

/** The low half of a hash is made odd, so that it is never this. */
const EMPTY = 0;
const MAX_LOAD = 0.75;
const DOT = 0x2e;
const LETTER_J = 0x6a;
const LETTER_N = 0x6e;

export class ChunkReader {
  /** Each byte in lower case, or 0 if it ends a chunk. */
  readonly #folded = Uint8Array.from({ length: 256 }, (_, byte) => {
    const character = String.fromCharCode(byte).toLowerCase();
    return byte > 127 ? byte : /[a-z\d'+#.]/.test(character) ? character.charCodeAt(0) : 0;
  });
  /**
   * Four numbers a slot: the halves of the hash, and then the code and the term of the chunk's one word. For any other
   * number of words, the last two are `~start` in `#words` and how many there are.
   */
  readonly #slots: Int32Array;
  /** Two numbers a word: its code and its term. */
  #words = new Int32Array(0);
  #wordsEnd = 0;
  #known = 0;
  /** Room for a word a byte. The codes of any more are dropped. */
  readonly #codes = new Uint16Array(MAX_SEARCHED_BYTES);

  /** The table has `2 ** slotBits` slots. */
  constructor(readonly slotBits: number, readonly analyze: (chunk: string) => AnalyzedWord[]) {
    this.#slots = new Int32Array(4 << slotBits);
  }

  /** `onTerm` is told of each mention of a term that is to be counted. */
  read(text: Buffer, onTerm: (term: number) => void): AnalyzedText {
    const folded = this.#folded;
    const slots = this.#slots;
    const codes = this.#codes;
    let codeCount = 0;
    let length = 0;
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
      let at = this.#firstSlot(high);
      while (slots[at] !== high || slots[at + 1] !== low) {
        if (slots[at + 1] !== EMPTY) at = at + 4 & slots.length - 1;
        else at = this.#insert(text.toString("utf8", start, end), at, high, low);
      }
      const first = slots[at + 2];
      const count = first >= 0 ? 1 : slots[at + 3];
      for (let word = 0; word < count; word++) {
        codes[codeCount++] = first >= 0 ? first : this.#words[~first + 2 * word];
        const term = first >= 0 ? slots[at + 3] : this.#words[~first + 2 * word + 1];
        if (term !== STOP_WORD) length++;
        if (term >= 0) onTerm(term);
      }
    }
    return { codes: codes.subarray(0, codeCount), length };
  }

  #firstSlot(high: number): number {
    return (high >>> (32 - this.slotBits)) * 4;
  }

  /** Puts a chunk in the empty slot `at`, unless the table must first be emptied. Returns where it is. */
  #insert(chunk: string, at: number, high: number, low: number): number {
    if (this.#known + 1 > MAX_LOAD * (1 << this.slotBits) || this.#wordsEnd > this.#slots.length) {
      this.#slots.fill(EMPTY);
      this.#wordsEnd = this.#known = 0;
      at = this.#firstSlot(high);
    }
    this.#known++;
    const words = this.analyze(chunk);
    const isOneWord = words.length === 1;
    this.#slots[at] = high;
    this.#slots[at + 1] = low;
    this.#slots[at + 2] = isOneWord ? words[0].code : ~this.#wordsEnd;
    this.#slots[at + 3] = isOneWord ? words[0].term : words.length;
    if (isOneWord) return at;
    this.#words = withRoom(this.#words, this.#wordsEnd + 2 * words.length, Int32Array);
    for (const { code, term } of words) {
      this.#words[this.#wordsEnd++] = code;
      this.#words[this.#wordsEnd++] = term;
    }
    return at;
  }
}
