/** Finds the word that a typo was meant to be. */

import { distance } from "fastest-levenshtein";
import { stem } from "./words.ts";

const ALPHABET = [..."abcdefghijklmnopqrstuvwxyz"];

/** Shorter words are too often a different word, longer ones are not words, and a number is not misspelt. */
export function isWorthCorrecting(word: string): boolean {
  return word.length >= 4 && word.length <= 40 && !/^\d/.test(word);
}

/** What a word may have been meant to be, if no document has it. */
export class Misspelling {
  readonly term: string;
  #neighbours?: Map<string, number>;

  constructor(readonly word: string) {
    this.term = stem(word);
  }

  /**
   * The stems of the words that are one edit away, each with its distance. Comparing stems alone would miss those where
   * the typo changed how the word is cut, as in "deploymnet".
   */
  get neighbours(): ReadonlyMap<string, number> {
    if (this.#neighbours) return this.#neighbours;
    const neighbours = this.#neighbours = new Map<string, number>();
    for (const meant of oneEditFrom(this.word)) {
      const [cost, term] = [typoDistance(this.word, meant), stem(meant)];
      if (cost && cost < (neighbours.get(term) ?? Infinity)) neighbours.set(term, cost);
    }
    return neighbours;
  }

  /** How far a term is, if it is a neighbour, or starts with the same letter and is near enough. */
  distanceTo(term: string): number | undefined {
    return this.neighbours.get(term) ?? (term[0] === this.term[0] ? typoDistance(this.term, term) : undefined);
  }
}

function oneEditFrom(word: string): string[] {
  return Array.from({ length: word.length + 1 }, (_, at) => {
    const [before, here, after] = [word.slice(0, at), word.slice(at, at + 1), word.slice(at + 1)];
    const swapped = before + after.slice(0, 1) + here + after.slice(1);
    return [before + after, swapped, ...ALPHABET.flatMap((it) => [before + it + after, before + it + here + after])];
  }).flat();
}

/** Edit distance, adjusted for how people mistype: they often swap letters, and seldom miss the first. */
function typoDistance(typed: string, meant: string): number | undefined {
  if (Math.abs(meant.length - typed.length) > 2) return undefined;
  const edits = distance(typed, meant);
  const isSwap = edits === 2 && [...typed].sort().join("") === [...meant].sort().join("");
  const cost = (isSwap ? 0.5 : edits) + (typed[0] === meant[0] ? 0 : 1);
  return cost <= (typed.length >= 7 ? 2 : typed.length >= 5 ? 1 : 0.5) ? cost : undefined;
}
