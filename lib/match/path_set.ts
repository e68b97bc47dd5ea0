/** Asks many globs whether they match any of many paths, without trying each glob on each path. */

import { GLOB_STEPS_A_FILE, MAX_MATCHING_STEPS } from "../util/limits.ts";
import { WorkBudget } from "../util/work_budget.ts";
import { boundedMatcher, isGlobWithinLimits } from "./glob.ts";
import { literalsOf } from "./prefilter.ts";

/** No name holds it. */
const SEPARATOR = "\0";
/** A search for plain text passes about this many characters in the time of one step of matching. */
const CHARACTERS_A_STEP = 32;
const MAX_ALTERNATIVES = 64;

/** Paths are relative, with forward slashes. Letter case does not count. */
export class PathSet {
  /** Every file and folder, between separators. */
  readonly #text: string;
  readonly #budget: WorkBudget;

  /** `paths` are those of files and of the folders that they lie in. */
  constructor(paths: readonly string[], steps: number = MAX_MATCHING_STEPS * 20 + paths.length * GLOB_STEPS_A_FILE) {
    this.#text = ["", ...paths, ""].join(SEPARATOR).toLowerCase();
    this.#budget = new WorkBudget(steps);
  }

  /**
   * Whether a glob matches a file or folder, as a line of an ignore file in `folder` would. It is `undefined` if
   * nothing matched, and some path was too costly to judge.
   */
  has(typed: string, folder: string): boolean | undefined {
    if (!isGlobWithinLimits(typed)) return undefined;
    const written = typed.toLowerCase().replace(/(?<=.)\/$/, "");
    const glob = written.replace(/^\.?\//, "") || "**";
    const start = folder && `${folder.toLowerCase()}/`;
    const matches = boundedMatcher(glob, true, this.#budget);
    let answer: false | undefined = false;
    for (const alternative of alternativesOf(glob)) {
      const literals = [SEPARATOR + start, ...literalsOf(alternative)];
      if (!this.#budget.spend(literals.length * this.#text.length / CHARACTERS_A_STEP)) return undefined;
      for (const path of this.#holding(literals)) {
        if (!path.startsWith(start)) continue;
        const isMatch = matches(path.slice(written.includes("/") ? start.length : path.lastIndexOf("/") + 1));
        if (isMatch) return true;
        if (isMatch === undefined) answer = undefined;
      }
    }
    return answer;
  }

  /** The paths that hold the longest of `literals`. There are none if any of those is in no path. */
  *#holding(literals: string[]): Generator<string> {
    const text = this.#text;
    if (!literals.every((literal) => text.includes(literal))) return;
    const longest = literals.reduce((a, b) => b.length > a.length ? b : a);
    for (let at = text.indexOf(longest); at >= 0 && at < text.length - 1;) {
      const end = text.indexOf(SEPARATOR, at + 1);
      yield text.slice(text.lastIndexOf(SEPARATOR, at) + 1, end);
      at = text.indexOf(longest, end);
    }
  }
}

/** `*.{vue,svelte}` has no text that every match holds, but each of its two alternatives has. */
function alternativesOf(glob: string): string[] {
  const [, before, list, after] = /^([^[\\{}]*)\{([^[\\{}]*,[^[\\{}]*)\}(.*)$/.exec(glob) ?? [];
  if (!list) return [glob];
  const endings = alternativesOf(after);
  const choices = list.split(",");
  if (choices.length * endings.length > MAX_ALTERNATIVES) return [glob];
  return choices.flatMap((choice) => endings.map((ending) => before + choice + ending));
}
