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

/** The answer of the first of `settings` that has one. A broken file turns nothing on. */
export function firstRuling(settings: Settings[], rulingIn: (file: Settings) => Ruling | Unclear): Ruling {
  const rulings = settings.map((file): Ruling => {
    const ruling = rulingIn(file);
    if (ruling instanceof Unclear) return () => ruling.reason;
    return file.isBroken ? (name) => ruling(name) || undefined : ruling;
  });
  return (name) => firstDefined(rulings, (ruling) => ruling(name));
}

/** The same for an object at `key` that has an entry for each name. */
export function firstEntry(
  settings: Settings[],
  key: string,
  offBecause: (value: unknown, file: Settings) => string | false,
): Ruling {
  return firstRuling(settings, (file) => {
    const entries = file.restrictingEntries([key]);
    if (entries instanceof Unclear) return entries;
    const byName = new Map(entries.map(([name, value]) => [name, offBecause(value, file)]));
    return (name) => byName.get(name);
  });
}

/** The same for a boolean, whose keys may hold the name. Any value but `on` says off. */
export function firstBoolean(settings: Settings[], keysFor: (name: string) => string[], on: boolean = true): Ruling {
  return firstRuling(settings, (file) => (name) => {
    const keys = keysFor(name);
    // Such as `"skills": false`, which is not the way to say it.
    if (!isFields(file.at(keys[0]) ?? {})) return file.invalid([keys[0]], "is not an object").reason;
    const value = file.restriction(keys);
    if (value === undefined || value instanceof Unclear) return value?.reason;
    return booleanOf(value) !== on && `${quote(keys.join("."))} in ${file.path} switches it off. Set it to ${on}.`;
  });
}

/**
 * A switch over settings in which a later file outranks an earlier one. A project may so switch the user's skills off.
 * Until it is approved, it cannot switch on one that the user has switched off.
 */
export function layered(
  { trust }: ProfileContext,
  settings: AgentSettings[],
  rulingOf: (highestFirst: Settings[]) => Ruling,
  nameOf?: (item: FileInSource) => string,
): OffBecause | undefined {
  if (settings.length === 0) return undefined;
  const byAll = rulingOf(settings.toReversed());
  const byUser = rulingOf(settings.filter(({ scope }) => scope !== "project").reverse());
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
  const ruling = firstRuling(settings.toReversed(), (file) => {
    const listed = file.restrictingTexts(keys);
    if (listed instanceof Unclear) return listed;
    const names = new Set(listed.map(folded));
    return (name) =>
      names.has(name) ? `${quote(keys.join("."))} in ${file.path} names it. Delete that entry.` : undefined;
  });
  return ({ name }) => ruling(folded(name)) || undefined;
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
