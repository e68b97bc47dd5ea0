/** Applies filters to an index. Each pattern gives the numbers of the entries that it matches, and no others are read. */

import type { Extent } from "../fs/records.ts";
import type { SkillEntry } from "../load/entry.ts";
import { filterableOf } from "../load/filter.ts";
import type { Filterable, SkillFilter, SkillPattern } from "../match/skill_filter.ts";
import { MAX_FAULTS_IN_A_SEARCH } from "../util/limits.ts";
import { isTypoOf } from "../util/suggest.ts";
import { type ReportedEntry, STANDING, type StoredResolution } from "./format.ts";
import type { IndexFile } from "./read.ts";

export interface ChosenEntries {
  /** Those of the visible skills that the filters keep, in precedence order. */
  numbers: Int32Array;
  /** As many of the skills as it takes to tell that a pattern matches none, or is a typo. */
  samples: Filterable[];
  /** The entries that the diagnostics of those skills come from. Absent if they are too many for a search to list. */
  faulty?: number[];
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
      const holders = index.numbersFor(literal).filter((number) => standings[number] !== 0);
      return holders.filter((number) => matches(index.entryAt(number).entry));
    }
    const tagged = records.lookUp<Extent>(resolution.byTag, literal);
    return tagged ? records.json(tagged) : [];
  };
  const eachMatching = (pattern: SkillPattern, isExclusion: boolean): number[] => {
    const matched = matching(pattern);
    if (matched.length > 0) sampled.push(matched[0]);
    else if (isExclusion && pattern.kind === "name") {
      for (const [number, name] of index.namesWith([""])) if (isTypoOf(pattern.text, name)) sampled.push(number);
    }
    return matched;
  };

  let kept = standings.slice();
  for (const { includes, exclusions } of filters) {
    for (const pattern of exclusions) for (const number of eachMatching(pattern, true)) kept[number] = 0;
    for (const patterns of includes) {
      const included = new Uint8Array(kept.length);
      const matches: Iterable<number>[] = patterns.map((pattern) => eachMatching(pattern, false));
      // A skill that failed to load might have had the tag.
      if (patterns.some(({ kind }) => kind === "tag")) matches.push(numbersWith(kept, STANDING.hasFailed));
      for (const numbers of matches) for (const number of numbers) included[number] = kept[number];
      kept = included;
    }
  }

  const faulty = numbersWith(kept, STANDING.hasWarning).length > MAX_FAULTS_IN_A_SEARCH
    ? undefined
    : records.json<ReportedEntry[]>(resolution.reported).flatMap(([number, holder]) =>
      holder === undefined || kept[holder] ? [number, ...index.numbersFor(index.entryAt(number).entry.name)] : []
    );
  const entries = sampled.sort((a, b) => a - b).map((number) => index.entryAt(number).entry as SkillEntry);
  return { numbers: numbersWith(kept, STANDING.isVisible), samples: entries.map(filterableOf), faulty };
}

function numbersWith(standings: Uint8Array, flag: number): Int32Array {
  const flags = new Uint8Array(standings.buffer);
  const numbers = new Int32Array(flags.length);
  let count = 0;
  for (let number = 0; number < flags.length; number++) if (flags[number] & flag) numbers[count++] = number;
  return numbers.subarray(0, count);
}
