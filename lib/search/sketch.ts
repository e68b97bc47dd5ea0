/**
 * What an index keeps of each document besides its postings. It is read only for the best few matches.
 *
 * First comes a MinHash of the whole body, by which near copies are known. Then come 16-bit numbers: how many words of
 * the summary follow, those words, and the first words of the body. Each word is given by its `codeOf`.
 */

import { pairAt } from "./words.ts";

const BINS = 64;
const NO_HASH = 0x7fffffff;
/** How many words are kept. More would make an index larger, and hardly better at ranking. */
const MAX_WORDS = { name: 16, description: 256, body: 1024 };
/** The share of their pairs of words that near copies have in common. Under a dozen pairs are too few to tell. */
const NEAR_COPY = { minShare: 0.6, minPairs: 12 };

export interface Sketch {
  minHash: Uint8Array;
  /** The name, and then the description. */
  summary: Uint16Array;
  body: Uint16Array;
}

export function encodeSketch(name: Uint16Array, description: Uint16Array, body: Uint16Array): Uint8Array {
  const nameStart = name.subarray(0, MAX_WORDS.name);
  const descriptionStart = description.subarray(0, MAX_WORDS.description);
  const bodyStart = body.subarray(0, MAX_WORDS.body);
  const summaryLength = nameStart.length + descriptionStart.length;
  const bytes = new Uint8Array(BINS + 2 * (1 + summaryLength + bodyStart.length));
  bytes.set(minHashOf(body));
  const words = new Uint16Array(bytes.buffer, BINS);
  words[0] = summaryLength;
  words.set(nameStart, 1);
  words.set(descriptionStart, 1 + nameStart.length);
  words.set(bodyStart, 1 + summaryLength);
  return bytes;
}

export function decodeSketch(stored: Uint8Array): Sketch {
  // A view of 16-bit numbers needs an even offset, which only a copy is sure to have.
  const bytes = new Uint8Array(stored);
  const words = new Uint16Array(bytes.buffer, BINS);
  const bodyStart = 1 + words[0];
  return { minHash: bytes.subarray(0, BINS), summary: words.subarray(1, bodyStart), body: words.subarray(bodyStart) };
}

/** Two bodies agree in about the share of their bins that they have pairs of words in common. */
export function areNearCopies({ minHash: first }: Sketch, { minHash: second }: Sketch): boolean {
  let same = 0;
  let different = 0;
  for (let bin = 0; bin < BINS; bin++) {
    if (first[bin] !== second[bin]) different++;
    else if (first[bin] !== 0) same++;
  }
  return same + different >= NEAR_COPY.minPairs && same >= NEAR_COPY.minShare * (same + different);
}

/** Each pair of neighbouring words falls into one bin, which keeps a byte of its least hash, or 0 if it is empty. */
function minHashOf(words: Uint16Array): Int32Array {
  const least = new Int32Array(BINS).fill(NO_HASH);
  for (let at = 1; at < words.length; at++) {
    const hash = Math.imul(pairAt(words, at), 0x9e3779b1);
    if (hash << 6 < least[hash >>> 26]) least[hash >>> 26] = hash << 6;
  }
  return least.map((hash) => hash === NO_HASH ? 0 : 1 + (hash >>> 6) % 255);
}
