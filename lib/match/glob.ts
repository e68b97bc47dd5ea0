/** Globs. The only module that imports `picomatch`. */

// @ts-types="@types/picomatch"
import picomatch from "picomatch";
import { MAX_GLOB_LENGTH, MAX_GLOB_WILDCARDS, MAX_GLOB_WILDCARDS_IN_A_NAME } from "../util/limits.ts";
import { comparable, isWithin, withSlashes } from "../util/paths.ts";
import { once } from "../util/values.ts";
import type { WorkBudget } from "../util/work_budget.ts";
import { literalsOf } from "./prefilter.ts";

export type BoundedMatcher = (path: string) => boolean | undefined;

/** The files that a rule or a skill is for. */
export interface FileGlobs {
  patterns: string[];
  /** The folder that they start from. */
  base: string;
  ignoresCase?: boolean;
}

export const GLOB_LIMITS = `${MAX_GLOB_LENGTH} characters, ${MAX_GLOB_WILDCARDS} wildcards, ` +
  `and ${MAX_GLOB_WILDCARDS_IN_A_NAME} wildcards in one name`;

/** What it costs to look for a glob's plain text, and to start its regular expression. */
const STEPS_A_TEST = 30;
const STEPS_A_START = 50;

/** What shells and pi give a meaning to, and is only text here. */
const UNSUPPORTED: [form: RegExp, name: string][] = [
  [/(?<!\\)[@+!?*]\(.*\)/, "an extended glob"],
  [/(?<!\\)\{[^{},]+\.\.[^{},]+\}/, "a range in braces"],
  [/^!/, "a negated glob"],
];

/** An escape or a class, which is left as it is; then what picomatch would read as a regular expression or a range. */
const SPECIAL = /\\.|\[[!^]?\]?(?:\[:\w+:\]|[^[\]/])*\]|([()|+]|\{[^{},]+\.\.[^{},]+\})/g;

export function isGlob(text: string): boolean {
  return /[*?]|\{.*,.*\}|\[.+\]/.test(text.slice(0, MAX_GLOB_LENGTH));
}

export function isGlobWithinLimits(glob: string): boolean {
  const wildcards = (text: string): number => text.match(/\*+|\{/g)?.length ?? 0;
  return glob.length <= MAX_GLOB_LENGTH && wildcards(glob) <= MAX_GLOB_WILDCARDS &&
    glob.split("/").every((name) => wildcards(name) <= MAX_GLOB_WILDCARDS_IN_A_NAME);
}

/** The name of a form in `glob` that does not have its usual meaning; `undefined` if there is none. */
export function unsupportedForm(glob: string): string | undefined {
  return UNSUPPORTED.find(([form]) => form.test(glob))?.[1];
}

/** For a restriction: the glob with `*` for each of those forms, so that it covers at least what was meant. */
export function widenedGlob(glob: string): string {
  return glob.replace(UNSUPPORTED[0][0], "*").replace(new RegExp(UNSUPPORTED[1][0], "g"), "*");
}

/** Tests a path written with forward slashes. */
export function globMatcher(glob: string, dotNames: boolean): (path: string) => boolean {
  const literal = glob.replace(/(?<=.)\/$/, "")
    .replace(SPECIAL, (kept, plain?: string) => plain?.replace(/[()|+{}]/g, "[$&]") ?? kept);
  const options = { dot: dotNames, posix: true, keepQuotes: true, noextglob: true, nonegate: true, windows: false };
  const expression = picomatch.makeRe(literal, options);
  return (path) => path === glob || expression.test(path);
}

/** A `globMatcher` that pays for each test. It gives `undefined` for a path that is too costly to judge. */
export function boundedMatcher(typed: string, dotNames: boolean, budget: WorkBudget): BoundedMatcher {
  const glob = comparable(typed);
  if (!isGlobWithinLimits(glob)) return () => undefined;
  const literals = literalsOf(glob);
  // Most paths lack the literals, so most globs are never compiled.
  const [stepsFor, matches] = [once(() => matchingSteps(glob)), once(() => globMatcher(glob, dotNames))];
  return (given) => {
    const path = comparable(given);
    if (!budget.spend(STEPS_A_TEST)) return undefined;
    if (!literals.every((literal) => path.includes(literal))) return false;
    return budget.spend(stepsFor()(path)) ? matches()(path) : undefined;
  };
}

/** True if any of `paths` matches, and `undefined` if none does but one could not be judged. */
export function matchesAny(matches: BoundedMatcher, paths: readonly string[]): boolean | undefined {
  let answer: false | undefined = false;
  for (const path of paths) {
    const isMatch = matches(path);
    if (isMatch) return true;
    if (isMatch === undefined) answer = undefined;
  }
  return answer;
}

/** Splits at the commas outside braces. A list that YAML rejected arrives as text, brackets and quotes included. */
export function splitGlobs(text: string): string[] {
  const isList = text.startsWith("[") && text.endsWith("]") && /[*"',]/.test(text);
  const globs = [""];
  let depth = 0;
  for (const character of isList ? text.slice(1, -1) : text) {
    depth = Math.max(0, depth + Number(character === "{") - Number(character === "}"));
    if (character === "\n" || (character === "," && depth === 0)) globs.push("");
    else globs[globs.length - 1] += character;
  }
  return globs.map((glob) => glob.trim().replace(/^["']|["']$/g, "")).filter(Boolean);
}

/**
 * True if the globs cover one of `paths`. They match as the lines of an ignore file in their base do: one with no slash
 * matches a name at any depth, one that matches a folder covers all in it, and `!` takes back.
 */
export function coversAny({ patterns, base, ignoresCase }: FileGlobs, paths: string[], budget: WorkBudget): boolean {
  const folded = (text: string): string => ignoresCase ? text.toLowerCase() : text;
  const inBase = paths.filter((path) => isWithin(base, path));
  if (inBase.length === 0) return false;
  const globs = patterns.map((typed) => {
    const glob = folded(typed).replace(/^!/, "").replace(/(?<=.)\/$/, "");
    const matches = boundedMatcher(glob.replace(/^\.?\//, "") || "**", true, budget);
    return { isNegated: typed.startsWith("!"), isAnchored: glob.includes("/"), matches };
  });
  return inBase.some((path) => {
    if (!budget.spend(globs.length)) return false;
    const names = folded(withSlashes(path.slice(base.length))).split("/").filter(Boolean);
    const starts = names.map((_, end) => names.slice(0, end + 1).join("/"));
    const last = globs.findLast(({ isNegated, isAnchored, matches }) =>
      matchesAny(matches, isAnchored ? starts : names) ?? isNegated
    );
    return last?.isNegated === false;
  });
}

/** The folder that `glob` starts from, and the rest of it. */
export function splitGlob(glob: string): { base: string; rest: string } {
  const { base, glob: rest } = picomatch.scan(withSlashes(glob));
  return { base, rest };
}

/**
 * Gives the steps that matching a path may take at worst. A wildcard can end wherever the text after it occurs, and
 * each such place, like each choice in braces, is tried with each of the next.
 */
function matchingSteps(glob: string): (path: string) => number {
  const stops = Array.from(glob.matchAll(/(\*+)([^*?[\]{},\\]*)/g)).slice(0, -1)
    .filter(([, stars, text]) => stars.length > 1 || !text.startsWith("/")).map(([, , text]) => text);
  const choices = glob.split("{").slice(1).reduce((product, part) => product * part.split(",").length, 1);
  // picomatch looks ahead at each character, which makes it about three steps.
  const weight = 3 * choices * Math.ceil(glob.length / 32);
  return (path) => STEPS_A_START + stops.reduce((steps, text) => steps * placesOf(text, path), weight * path.length);
}

function placesOf(text: string, path: string): number {
  if (text === "") return path.length + 1;
  let places = 1;
  for (let at = path.indexOf(text); at >= 0; at = path.indexOf(text, at + 1)) places++;
  return places;
}
