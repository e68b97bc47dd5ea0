/** `--include` and `--exclude`: which skills a host has chosen. */

import { sep } from "node:path";
import { type Diagnostic, diagnostic, usageError } from "../util/diagnostic.ts";
import { GLOB_STEPS_A_FILE, MAX_MATCHING_STEPS } from "../util/limits.ts";
import { isTypoOf } from "../util/suggest.ts";
import { quote } from "../util/text.ts";
import { WorkBudget } from "../util/work_budget.ts";
import { boundedMatcher, GLOB_LIMITS, isGlob, isGlobWithinLimits, splitGlobs } from "./glob.ts";
import { literalsOf } from "./prefilter.ts";

const TAG = "tag:";

export interface FilterOptions {
  include?: readonly string[];
  /** More lists, each of which must match as well. */
  includeEach?: readonly (readonly string[])[];
  exclude?: readonly string[];
}

/** A skill as a filter knows it. One that did not load, or is gone, has no known tags. */
export interface Filterable {
  name: string;
  /** An exclusion goes by this name too. */
  alias?: string;
  tags?: readonly string[];
}

export interface SkillPattern {
  /** With its flag, as messages show it. */
  label: string;
  text: string;
  kind: "tag" | "name" | "glob";
  /** The name, the `foldedTag`, or a piece of every name that the glob matches, which may be empty. */
  literal: string;
  matches(skill: Filterable): boolean;
}

export class SkillFilter {
  /** A skill must match a pattern of each list. */
  readonly includes: SkillPattern[][];
  readonly exclusions: SkillPattern[];
  readonly patterns: SkillPattern[];

  /** An empty `include` keeps nothing: a tenant who was granted no skill must not get them all. */
  constructor({ include, includeEach = [], exclude = [] }: FilterOptions, readonly cwd: string) {
    this.includes = [...include ? [include] : [], ...includeEach].map((list) => compileAll("--include", list, cwd));
    this.exclusions = compileAll("--exclude", exclude, cwd).map(byEitherName);
    this.patterns = [...this.includes.flat(), ...this.exclusions];
  }

  /** Why a skill is left out; `undefined` if it is kept, or might be for a tag. */
  refusal(skill: Filterable): string | undefined {
    const excluding = this.exclusions.find(({ matches }) => matches(skill));
    if (excluding) return `It is left out by ${excluding.label}.`;
    const admits = ({ kind, matches }: SkillPattern): boolean => matches(skill) || (!skill.tags && kind === "tag");
    if (!this.includes.every((list) => list.some(admits))) return "It is left out, because no --include matches it.";
  }

  /**
   * A warning for each pattern that matches none of `skills`. It suggests no name, since the nearest may be one that is
   * left out. It throws if an excluded name is a typo away from a skill that would be served.
   */
  unmatched(skills: readonly Filterable[]): Diagnostic[] {
    const isIdle = ({ matches }: SkillPattern): boolean => !skills.some(matches);
    for (const { label, text } of this.exclusions.filter((pattern) => pattern.kind === "name" && isIdle(pattern))) {
      const meant = skills.find((skill) => isTypoOf(text, skill.name) && skill.tags && !this.refusal(skill));
      if (!meant) continue;
      const cause = `${label} matches no skill, and ${quote(meant.name)} would be served.`;
      throw usageError(this.cwd, cause, "Correct the name, or remove the pattern.");
    }
    const hint = "Give a name, a glob on the name, or tag:NAME.";
    return this.patterns.filter(isIdle)
      .map(({ label }) => diagnostic("unmatched-filter", this.cwd, `${label} matches no skill.`, hint));
  }
}

export function foldedTag(tag: string): string {
  return tag.normalize().toLowerCase();
}

function byEitherName({ matches, ...pattern }: SkillPattern): SkillPattern {
  return { ...pattern, matches: (skill) => matches(skill) || (!!skill.alias && matches({ name: skill.alias })) };
}

/** None if the options choose nothing. */
export function filtersOf(options: FilterOptions, cwd: string): SkillFilter[] {
  return options.include ?? options.includeEach ?? options.exclude ? [new SkillFilter(options, cwd)] : [];
}

function compileAll(flag: string, values: readonly string[], cwd: string): SkillPattern[] {
  const texts = values.flatMap((value) => {
    const parts = splitGlobs(value);
    if (parts.length > 0 && !parts.includes(TAG)) return parts;
    // An unset variable in a script must not lift a restriction.
    throw usageError(cwd, `${flag} has an empty value.`, "Give a name, a glob on the name, or tag:NAME.");
  });
  return [...new Set(texts)].map((text) => compile(flag, text, cwd));
}

function compile(flag: string, typed: string, cwd: string): SkillPattern {
  const label = `${flag} ${quote(typed)}`;
  // Names and tags can be typed in either Unicode form.
  const text = typed.normalize();
  if (text.toLowerCase().startsWith(TAG)) {
    const tag = foldedTag(text.slice(TAG.length).trim());
    const matches = ({ tags = [] }: Filterable): boolean => tags.some((own) => foldedTag(own) === tag);
    return { label, text, kind: "tag", literal: tag, matches };
  }
  if (!isGlob(text)) {
    return { label, text, kind: "name", literal: text, matches: ({ name }) => name.normalize() === text };
  }
  if (!isGlobWithinLimits(asOneName(text))) {
    throw usageError(cwd, `${label} is over the limits of ${GLOB_LIMITS}.`, "Split it into several patterns.");
  }
  // On Windows a glob ignores case.
  const [literal = ""] = sep === "/" ? literalsOf(text).sort((a, b) => b.length - a.length) : [];
  const budget = new WorkBudget(MAX_MATCHING_STEPS);
  const glob = boundedMatcher(asOneName(text), true, budget);
  const matches = ({ name }: Filterable): boolean => {
    budget.grant(GLOB_STEPS_A_FILE);
    return name.normalize() === text || (glob(asOneName(name.normalize())) ?? flag === "--exclude");
  };
  return { label, text, kind: "glob", literal, matches };
}

/** A name is no path: `*` must match one that has a slash, or that is `..`. */
function asOneName(text: string): string {
  return `_${text.replaceAll("/", "\x01")}`;
}
