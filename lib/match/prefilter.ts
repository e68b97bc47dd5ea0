/** Picks the few patterns that may match a path from among many, without trying each. */

import { appendTo } from "../util/values.ts";

const KEY_LENGTH = 3;

/** Pieces of text that every match of a glob or an ignore line holds. None spans a slash. */
export function literalsOf(pattern: string): string[] {
  if (pattern.includes("\\")) return [];
  // Nothing is certain from the first class or choice to the last.
  const open = pattern.search(/[[{]/);
  const close = Math.max(open, pattern.lastIndexOf("]"), pattern.lastIndexOf("}"));
  const certain = open < 0 ? pattern : `${pattern.slice(0, open)}*${pattern.slice(close + 1)}`;
  return certain.split(/[*?/]/).map((piece) => piece.trim()).filter((piece) => !/^\.{0,2}$/.test(piece));
}

/** Each pattern is filed under a few characters of one of its literals, chosen so that few others share them. */
export class Prefilter<T extends { literals?: string[] }> {
  readonly #byKey = new Map<string, number[]>();
  readonly #keyLengths = new Set<number>();

  constructor(readonly patterns: readonly T[]) {
    const sharers = (key: string): number => this.#byKey.get(key)?.length ?? 0;
    patterns.forEach(({ literals = [] }, index) => {
      const keys = literals.flatMap((text) => piecesOf(text, Math.min(KEY_LENGTH, text.length)));
      const key = keys.reduce((a, b) => (sharers(b) - sharers(a) || a.length - b.length) < 0 ? b : a, keys[0] ?? "");
      this.#keyLengths.add(key.length);
      appendTo(this.#byKey, key, index);
    });
  }

  /** In order, all the patterns whose literals are in `path`, and some others. */
  candidates(path: string): T[] {
    const found = new Set<number[]>();
    for (const length of this.#keyLengths) {
      for (let at = 0; at + length <= path.length; at++) {
        const positions = this.#byKey.get(path.slice(at, at + length));
        if (positions) found.add(positions);
      }
    }
    return [...found].flat().sort((a, b) => a - b).map((at) => this.patterns[at]);
  }
}

function piecesOf(text: string, length: number): string[] {
  return Array.from({ length: text.length - length + 1 }, (_, at) => text.slice(at, at + length));
}
