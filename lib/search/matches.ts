/** Hands out the documents that match, best first, with the near copies of each folded into it. */

import type { Collection } from "./collection.ts";
import { hasDocument, type Scores } from "./score.ts";
import { areNearCopies, decodeSketch, type Sketch } from "./sketch.ts";

export interface RankedDocument {
  /** Its position among the candidates. */
  position: number;
  score: number;
  /** The positions of its near copies that also match well. */
  copies: number[];
}

export interface Match extends RankedDocument {
  /** Its number in the collection. */
  number: number;
  sketch: Sketch;
}

/** These bound the work: how many matches may be folded as copies, and among how many an original is looked for. */
const MAX_COMPARED = 500;
const MAX_ORIGINALS = 50;
const BLOCK_BITS = 6;
const FIRST_TIER = 48;

export class Matches {
  readonly #distinct: Match[] = [];
  /** Each document that has been looked at, with its own match or that of its original. */
  readonly #byPosition = new Map<number, Match>();
  /** By position. Single precision hides the last bits, in which runtimes may differ. */
  readonly #totals: Float32Array;
  readonly #queue: Generator<number>;

  constructor(readonly collection: Collection, readonly scores: Scores) {
    const { numbers } = collection;
    const totals = this.#totals = new Float32Array(numbers.length);
    for (let position = 0; position < numbers.length; position++) totals[position] = scores.totals[numbers[position]];
    this.#queue = bestFirst(totals);
  }

  /** At least the best `count`, if there are so many within `MAX_COMPARED`. */
  distinct(count: number): Match[] {
    while (this.#distinct.length < count && this.#byPosition.size < MAX_COMPARED) {
      const { done, value: position } = this.#queue.next();
      if (done) break;
      this.at(position);
    }
    return [...this.#distinct];
  }

  /** The same, filled up with matches that were not compared. It must be the last call. */
  take(count: number): RankedDocument[] {
    const taken: RankedDocument[] = this.distinct(count);
    for (const position of this.#queue) {
      if (taken.length >= count) break;
      if (!this.#byPosition.has(position)) taken.push({ position, score: this.#totals[position], copies: [] });
    }
    return taken;
  }

  /** The match that stands for a document: its own, or an earlier one that it is a near copy of. */
  at(position: number): Match {
    const known = this.#byPosition.get(position);
    if (known) return known;
    const number = this.collection.numbers[position];
    const sketch = decodeSketch(this.collection.sketch(number));
    const match: Match = { position, score: this.#totals[position], copies: [], number, sketch };
    const original = this.#distinct.slice(0, MAX_ORIGINALS).find((other) => this.#isCopy(match, other));
    if (original) original.copies.push(position);
    else this.#distinct.push(match);
    this.#byPosition.set(position, original ?? match);
    return original ?? match;
  }

  /**
   * Skills that are made from one template have nearly the same body, but are for different things. So a match is no
   * copy if its name or description has a word of the request that the other's lacks.
   */
  #isCopy(match: Match, other: Match): boolean {
    return areNearCopies(match.sketch, other.sketch) &&
      this.scores.byTerm.every((term) => !hasDocument(term, match.number) || hasDocument(term, other.number));
  }
}

/**
 * The positions of the scores above 0, from the highest. A common word matches most skills and few are needed, so they
 * are sorted a tier at a time. The best scores of `count` blocks show how low a tier must reach to have that many.
 */
export function* bestFirst(scores: Float32Array): Generator<number> {
  const bests = new Float32Array((scores.length >> BLOCK_BITS) + 1);
  for (let at = 0; at < scores.length; at++) {
    if (scores[at] > bests[at >> BLOCK_BITS]) bests[at >> BLOCK_BITS] = scores[at];
  }
  bests.sort().reverse();
  for (let count = FIRST_TIER, ceiling = Infinity; ceiling > 0; count *= 8) {
    const floor = bests[count] ?? 0;
    yield* positionsBetween(scores, floor, ceiling).sort((a, b) => scores[b] - scores[a]);
    ceiling = floor;
  }
}

function positionsBetween(scores: Float32Array, floor: number, ceiling: number): number[] {
  const positions: number[] = [];
  for (let at = 0; at < scores.length; at++) if (scores[at] > floor && scores[at] <= ceiling) positions.push(at);
  return positions;
}
