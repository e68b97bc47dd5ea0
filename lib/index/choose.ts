/** Applies filters to an index. Each pattern gives the numbers of the entries that it matches, and no others are read. */

import type { Extent } from "../fs/records.ts";
import type { SkillEntry } from "../load/entry.ts";
import { filterableOf } from "../load/filter.ts";
import type { Filterable, SkillFilter, SkillPattern } from "../match/skill_filter.ts";
import { isTypoOf } from "../util/suggest.ts";
import { STANDING, type StoredResolution } from "./format.ts";
import type { IndexFile } from "./read.ts";

export interface ChosenEntries {
  /** Those of the visible skills that the filters keep, in precedence order. */
  numbers: Int32Array;
  /** As many of the skills as it takes to tell that a pattern matches none, or is a typo. */
  samples: Filterable[];
}

export function chooseEntries(
  index: IndexFile,
  resolution: StoredResolution,
  filters: readonly SkillFilter[],
): ChosenEntries {
  const { records } = index;
  const standings = new Uint8Array(records.bytes(resolution.standings));
  const globs = filters.flatMap((it) => [...it.includes.flat(), ...it.exclusions]).filter(({ kind }) =>
    kind === "glob"
  );
  const mayMatch = index.namesWith(globs.map(({ literal }) => literal));
  const sampled: number[] = [];

  const matching = ({ kind, literal, matches }: SkillPattern): number[] => {
    if (kind === "glob") {
      return mayMatch.filter(([, name, alias]) => matches({ name, alias })).map(([number]) => number);
    }
    if (kind === "name") {
      const holders = index.numbersFor(literal).filter((number) => standings[number] !== STANDING.none);
      return holders.filter((number) => matches(index.entryAt(number).entry));
    }
    const tagged = records.lookUp<Extent>(resolution.byTag, literal);
    return tagged ? records.json(tagged) : [];
  };
  let numbers = numbersWith(standings, STANDING.visible);
  const narrow = (patterns: SkillPattern[], areExcluded: boolean): void => {
    const marks = new Uint8Array(standings.length);
    for (const pattern of patterns) {
      const matched = matching(pattern);
      for (const number of matched) marks[number] = 1;
      if (matched.length > 0) sampled.push(matched[0]);
      else if (areExcluded && pattern.kind === "name") {
        for (const [number, name] of index.namesWith([""])) if (isTypoOf(pattern.text, name)) sampled.push(number);
      }
    }
    numbers = keepMarked(numbers, marks, areExcluded ? 0 : 1);
  };
  for (const { includes, exclusions } of filters) {
    for (const patterns of includes) narrow(patterns, false);
    narrow(exclusions, true);
  }
  const entries = sampled.sort((a, b) => a - b).map((number) => index.entryAt(number).entry as SkillEntry);
  return { numbers, samples: entries.map(filterableOf) };
}

function numbersWith(marks: Uint8Array, mark: number): Int32Array {
  const numbers = new Int32Array(marks.length);
  for (let number = 0; number < numbers.length; number++) numbers[number] = number;
  return keepMarked(numbers, marks, mark);
}

/** In place, since a copy would take longer than the loop. */
function keepMarked(given: Int32Array, marks: Uint8Array, mark: number): Int32Array {
  const numbers = new Int32Array(given.buffer, 0, given.length);
  let kept = 0;
  for (let at = 0; at < numbers.length; at++) if (marks[numbers[at]] === mark) numbers[kept++] = numbers[at];
  return numbers.subarray(0, kept);
}
