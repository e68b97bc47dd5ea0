/** The usual shapes of an off switch in settings. Each fails closed: what cannot be made out counts as off. */

import type { AgentSettings, ProfileContext, Switches } from "../load/profile.ts";
import { eachSwitch } from "../load/shared_switches.ts";
import { boundedMatcher, GLOB_LIMITS, isGlobWithinLimits } from "../match/glob.ts";
import { type Settings, Unclear } from "../parse/settings.ts";
import { GLOB_STEPS_A_FILE } from "../util/limits.ts";
import { quote } from "../util/text.ts";
import { booleanOf, firstDefined, isFields } from "../util/values.ts";
import type { FileInSource } from "./sources.ts";

export type OffBecause = NonNullable<Switches["offBecause"]>;

/** What settings say of a name: why it is off, `false` if it is on, and `undefined` if they do not say. */
export type Decision = (name: string) => string | false | undefined;

/** What one file says at `keys`. If that cannot be made out, everything is off, and if it is in doubt nothing is on. */
export function decisionOf(file: Settings, keys: string[], decision: Decision | Unclear): Decision {
  if (decision instanceof Unclear) return () => decision.reason;
  return file.isInDoubt(keys) ? (name) => decision(name) || undefined : decision;
}

/** The answer of the last that has one. */
export function lastDecision(decisions: Decision[]): Decision {
  const highestFirst = decisions.toReversed();
  return (name) => firstDefined(highestFirst, (decision) => decision(name));
}

/** An object at `key` that has an entry for each name. */
export function lastEntry(
  settings: Settings[],
  key: string,
  offBecause: (value: unknown, file: Settings) => string | false,
): Decision {
  return lastDecision(settings.map((file) => {
    const entries = file.restrictingEntries([key]);
    if (entries instanceof Unclear) return decisionOf(file, [key], entries);
    const byName = new Map(entries.map(([name, value]) => [name, offBecause(value, file)]));
    return decisionOf(file, [key], (name) => byName.get(name));
  }));
}

/** A boolean, whose keys may hold the name. Any value but `on` says off. */
export function lastBoolean(settings: Settings[], keysFor: (name: string) => string[], on: boolean = true): Decision {
  const booleanAt = (file: Settings, keys: string[]): ReturnType<Decision> => {
    // Such as `"skills": false`, which is not the way to say it.
    if (!isFields(file.at(keys[0]) ?? {})) return file.invalid([keys[0]], "is not an object").reason;
    const value = file.restriction(keys);
    if (value === undefined || value instanceof Unclear) return value?.reason;
    if (booleanOf(value) !== on) return `${quote(keys.join("."))} in ${file.path} switches it off. Set it to ${on}.`;
    return file.isInDoubt(keys) ? undefined : false;
  };
  return lastDecision(settings.map((file) => (name) => booleanAt(file, keysFor(name))));
}

/**
 * A switch over settings in which a later file outranks an earlier one. A project may so switch the user's skills off.
 * Until it is approved, it cannot switch on one that the user has switched off.
 */
export function layered(
  { trust }: ProfileContext,
  settings: AgentSettings[],
  decisionIn: (files: Settings[]) => Decision,
  nameOf?: (item: FileInSource) => string,
): OffBecause | undefined {
  if (settings.length === 0) return undefined;
  const byAll = decisionIn(settings);
  const byUser = decisionIn(settings.filter(({ scope }) => scope !== "project"));
  return (file, source) => {
    const name = nameOf?.({ file, source }) ?? file.name;
    return byAll(name) || (!source.fromProject && !trust.isApproved && byUser(name)) || undefined;
  };
}

/** The reason that the first of these gives. */
export function anySwitch(...switches: (OffBecause | undefined)[]): OffBecause {
  return (file, source) => firstDefined(switches, (offBecause) => offBecause?.(file, source));
}

/** What any of these switches off, or hides. */
export function allSwitches(all: (Switches | undefined)[]): Switches | undefined {
  const present = all.filter((switches) => switches !== undefined);
  if (present.length <= 1) return present[0];
  return eachSwitch((key) => anySwitch(...present.map((switches) => switches[key])));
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
): Decision {
  checkGlobs(file, keys, globs.map(([glob]) => glob));
  // Which of two repeated keys is the later rule cannot be told, so there any denial holds.
  const ordered = file.hasRepeatAt(keys) ? globs.filter(([, offBecause]) => offBecause) : globs;
  const rules = ordered.filter(([glob]) => glob)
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
