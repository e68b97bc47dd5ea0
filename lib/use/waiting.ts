/** Skills that wait for a file: those with `paths`, and those in a skills folder below cwd. */

import { dirname, resolve } from "node:path";
import { type Catalog, type Store, storeOf } from "../load/catalog.ts";
import { wants } from "../load/config.ts";
import { activeValues, ofKind, type SkillEntry } from "../load/entry.ts";
import { load } from "../load/load.ts";
import type { Layout } from "../load/layout.ts";
import { withSettings } from "../load/resolve.ts";
import { Scanner } from "../load/scan.ts";
import { coversAny } from "../match/glob.ts";
import { isVisible, type Skill } from "../parse/skill.ts";
import { diagnostic, DISCARD, type Report } from "../util/diagnostic.ts";
import { MAX_MATCHING_STEPS, MAX_WALK_DEPTH } from "../util/limits.ts";
import { ancestors, isWithin } from "../util/paths.ts";
import { WorkBudget } from "../util/work_budget.ts";
import { type SeenOptions, textMarks } from "./marks.ts";

export interface WokenSkills {
  /** It can serve them, under the same trust, filters and lock. */
  store: Store;
  /** Each as a visible skill, with the first of the files that it waited for. */
  woken: { skill: Skill; file: string }[];
}

/** `undefined` if no skill waits for one of the files. */
export function wakeSkills(catalog: Catalog, files: string[], report: Report): WokenSkills | undefined {
  const { config, filters, layout, entries } = catalog.store;
  const below = foldersOnTheWay(layout, files);
  const budget = matchingBudget(() => catalog.host.cwd, report);
  const awaitedFile = ({ globs, source, value }: SkillEntry): string | undefined => {
    if (globs) return files.find((file) => budget.refusals === 0 && coversAny(globs, [file], budget));
    return source.below && value && isVisible(value) ? files.find((file) => isWithin(source.below!, file)) : undefined;
  };

  // A catalog with all its skills knows those that have globs. One from an index's list, under a lock, has only a few.
  const hasSkills = wants(config, "skills") && !(config.lock && config.options.index !== undefined);
  const scanner = new Scanner();
  const unread = [...hasSkills ? [] : layout.sources.filter(({ waits }) => waits), ...layout.sourcesBelow(below)]
    .flatMap((source) => ofKind(withSettings(scanner.scan(source)), "skill"))
    .filter((entry) => entry.source.below || awaitedFile(entry));
  const known = hasSkills ? ofKind(entries, "skill").filter((entry) => entry.globs && awaitedFile(entry)) : [];
  const found = [...known, ...unread];
  if (found.length === 0) return undefined;

  const options = { ...config.options, without: ["subagents", "system", "append", "context"] as const };
  const wider = unread.length > 0 ? load({ ...config, filters, options }, { below }) : catalog;
  const paths = new Set(found.map(({ path }) => path));
  wider.diagnostics.filter(({ path }) => paths.has(path)).forEach(report);

  // A caller who has taken skills out of a catalog gets no others.
  const isNarrowed = catalog.skills.length < activeValues(ofKind(entries, "skill")).length;
  const woken = ofKind(wider.store.entries, "skill").flatMap((entry) => {
    const isKept = entry.fate === "active" && (!isNarrowed || catalog.skills.some(({ path }) => path === entry.path));
    const file = isKept && awaitedFile(entry);
    return file ? { skill: { ...entry.value!, disableModelInvocation: false }, file } : [];
  });
  return { store: wider.store, woken };
}

/** The catalog with the skills that the marks say were announced, if a request needs them. Each is found afresh. */
export function withAnnounced(catalog: Catalog, requests: readonly string[], options: SeenOptions): Catalog {
  storeOf(catalog);
  const files = new Set(textMarks(options, "announced").map(({ touched = "" }) => resolve(touched)));
  if (files.size === 0) return catalog;
  const listed = new Set(catalog.skills.filter(isVisible).map(({ name }) => name));
  const wider = !requests.every((name) => listed.has(name)) && wakeSkills(catalog, [...files], DISCARD);
  if (!wider) return catalog;
  const skills = new Map([...catalog.skills, ...wider.woken.map(({ skill }) => skill)].map((it) => [it.path, it]));
  return { ...catalog, skills: [...skills.values()], store: wider.store };
}

/** The project's folders that hold one of `files` and do not hold cwd, outermost first. */
export function foldersOnTheWay({ places, config: { fs } }: Layout, files: string[]): string[] {
  const { projectRoot, upwards } = places;
  const isNew = (folder: string): boolean => isWithin(projectRoot, folder) && !upwards.includes(folder);
  const chains = files.map((file) => ancestors(fs.isFolder(file) ? file : dirname(file)).filter(isNew).reverse());
  const levels = Array.from({ length: MAX_WALK_DEPTH }, (_, level) => chains.flatMap((chain) => chain[level] ?? []));
  return [...new Set(levels.flat())].filter((folder) => fs.isFolder(folder));
}

/** `current` gives the file whose globs are being matched. */
export function matchingBudget(current: () => string, report: Report): WorkBudget {
  return new WorkBudget(MAX_MATCHING_STEPS, () => {
    const cause = "Matching globs passed its limit here, so the later rules and skills were left out.";
    report(diagnostic("too-large", current(), cause, "Use fewer or simpler globs, or ask about fewer paths."));
  });
}
