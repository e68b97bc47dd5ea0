/** The usual shapes of an off switch in settings. Each fails closed: what cannot be made out counts as off. */

import type { AgentSettings, ProfileContext, Switches } from "../load/profile.ts";
import { boundedMatcher, GLOB_LIMITS, isGlobWithinLimits } from "../match/glob.ts";
import { type Settings, Unclear } from "../parse/settings.ts";
import { GLOB_STEPS_A_FILE } from "../util/limits.ts";
import { quote } from "../util/text.ts";
import { booleanOf, firstDefined, isFields } from "../util/values.ts";
import type { FileInSource } from "./sources.ts";

export type OffBecause = NonNullable<Switches["offBecause"]>;

/** What settings say of a name: why it is off, `false` if it is on, and `undefined` if they do not say. */
export type Ruling = (name: string) => string | false | undefined;

/** What one file says. If that cannot be made out, everything is off, and a broken file turns nothing on. */
export function rulingOf(file: Settings, ruling: Ruling | Unclear): Ruling {
  if (ruling instanceof Unclear) return () => ruling.reason;
  return file.isBroken ? (name) => ruling(name) || undefined : ruling;
}

/** The answer of the last that has one. */
export function lastRuling(rulings: Ruling[]): Ruling {
  const highestFirst = rulings.toReversed();
  return (name) => firstDefined(highestFirst, (ruling) => ruling(name));
}

/** An object at `key` that has an entry for each name. */
export function lastEntry(
  settings: Settings[],
  key: string,
  offBecause: (value: unknown, file: Settings) => string | false,
): Ruling {
  return lastRuling(settings.map((file) => {
    const entries = file.restrictingEntries([key]);
    if (entries instanceof Unclear) return rulingOf(file, entries);
    const byName = new Map(entries.map(([name, value]) => [name, offBecause(value, file)]));
    return rulingOf(file, (name) => byName.get(name));
  }));
}

/** A boolean, whose keys may hold the name. Any value but `on` says off. */
export function lastBoolean(settings: Settings[], keysFor: (name: string) => string[], on: boolean = true): Ruling {
  const booleanAt = (file: Settings, keys: string[]): ReturnType<Ruling> => {
    // Such as `"skills": false`, which is not the way to say it.
    if (!isFields(file.at(keys[0]) ?? {})) return file.invalid([keys[0]], "is not an object").reason;
    const value = file.restriction(keys);
    if (value === undefined || value instanceof Unclear) return value?.reason;
    return booleanOf(value) !== on && `${quote(keys.join("."))} in ${file.path} switches it off. Set it to ${on}.`;
  };
  return lastRuling(settings.map((file) => rulingOf(file, (name) => booleanAt(file, keysFor(name)))));
}

/**
 * A switch over settings in which a later file outranks an earlier one. A project may so switch the user's skills off.
 * Until it is approved, it cannot switch on one that the user has switched off.
 */
export function layered(
  { trust }: ProfileContext,
  settings: AgentSettings[],
  rulingIn: (files: Settings[]) => Ruling,
  nameOf?: (item: FileInSource) => string,
): OffBecause | undefined {
  if (settings.length === 0) return undefined;
  const byAll = rulingIn(settings);
  const byUser = rulingIn(settings.filter(({ scope }) => scope !== "project"));
  return (file, source) => {
    const name = nameOf?.({ file, source }) ?? file.name;
    return byAll(name) || (!source.fromProject && !trust.isApproved && byUser(name)) || undefined;
  };
}

/** The reason that the first of these gives. */
export function anySwitch(...switches: (OffBecause | undefined)[]): OffBecause {
  return (file, source) => firstDefined(switches, (offBecause) => offBecause?.(file, source));
}

/** A list of names under `keys`, in any of the files. */
export function namedIn(settings: Settings[], keys: string[], folded: (name: string) => string = String): OffBecause {
  const lists = settings.map((file) => ({ file, names: file.restrictingTexts(keys) }));
  const unclear = lists.map(({ names }) => names).find((names) => names instanceof Unclear);
  const files = new Map(
    lists.flatMap(({ file, names }) => names instanceof Unclear ? [] : names.map((name) => [folded(name), file.path])),
  );
  return ({ name }) => {
    const file = files.get(folded(name));
    return file ? `${quote(keys.join("."))} in ${file} names it. Delete that entry.` : unclear?.reason;
  };
}

/** The last of `globs` that matches a name decides. One that cannot be judged matches if it would say off. */
export function lastGlob(
  file: Settings,
  keys: string[],
  globs: [glob: string, offBecause: string | false][],
  everything?: string,
): Ruling {
  checkGlobs(file, keys, globs.map(([glob]) => glob));
  const rules = globs.filter(([glob]) => glob)
    .map(([glob, answer]) => ({ glob, answer, matches: boundedMatcher(glob, true, file.budget) }));
  return (name) => {
    file.budget.grant(GLOB_STEPS_A_FILE);
    return rules.findLast(({ glob, answer, matches }) => glob === everything || (matches(name) ?? answer))?.answer;
  };
}

export function checkGlobs(file: Settings, keys: string[], globs: string[]): void {
  if (!globs.every(isGlobWithinLimits)) {
    file.invalid(keys, `has a glob past the limit of ${GLOB_LIMITS}`, "Simplify it.");
  }
}
