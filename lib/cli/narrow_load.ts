/** Loads only what one request needs, and reports only the diagnostics that bear on it. */

import { loadNamed } from "../catalog/load_named.ts";
import type { Catalog } from "../load/catalog.ts";
import { type Collision, ofKind } from "../load/entry.ts";
import { load } from "../load/load.ts";
import { itemNamed } from "../load/lookup.ts";
import { nameByPath } from "../parse/dialect.ts";
import { isVisible, type Skill } from "../parse/skill.ts";
import { markedNames } from "../use/marks.ts";
import type { Code } from "../util/codes.ts";
import type { Diagnostic } from "../util/diagnostic.ts";
import { addDiagnostics, type Invocation, openConfig } from "./invocation.ts";

/** Faults of the call itself, or of what decides which files load. They bear on any answer. */
const GENERAL_CODES: readonly Code[] = [
  "invalid-settings",
  "missing-path",
  "stale-index",
  "unmatched-filter",
  "untrusted",
];

/** A catalog for a request that concerns these names. */
export function openCatalogFor(invocation: Invocation, names: readonly string[], forModel: boolean = false): Catalog {
  const opened = markedNames(invocation.flags, "invoked", "announced");
  const isUsable = (skill: Skill): boolean => !forModel || isVisible(skill) || opened.includes(skill.name);
  const config = openConfig(invocation, { without: ["subagents", "system", "append", "context"] });
  const catalog = loadNamed(config, names, isUsable);
  const paths = names.flatMap((name) => itemNamed([...catalog.templates, ...catalog.skills], name)?.path ?? []);
  return reportAbout(invocation, catalog, [...names, ...paths]);
}

/** What is wrong with the files of the prompt is for `prompt` to report. */
export function openCatalogForFiles(invocation: Invocation): Catalog {
  const catalog = load(openConfig(invocation, { without: ["skills", "templates", "subagents", "system", "append"] }));
  const rules = ofKind(catalog.store.entries, "instructions").filter(({ source }) => source.format?.rule);
  const given = new Set(catalog.contextFiles.map(({ path }) => path));
  const subjects = rules.map(({ path }) => path).filter((path) => !given.has(path));
  return reportAbout(invocation, catalog, subjects);
}

/** A subject is the path of a file that was used, or a name that was asked for, whose file may have failed to load. */
export function reportAbout(invocation: Invocation, catalog: Catalog, subjects: readonly string[]): Catalog {
  const wanted = new Set(subjects);
  const bears = ({ code, path, name, winner, subject }: Diagnostic & Partial<Collision>): boolean => {
    const namedAs = nameByPath(path);
    return GENERAL_CODES.includes(code) || [path, namedAs, name, winner, subject].some((it) => it && wanted.has(it));
  };
  addDiagnostics(invocation, catalog.diagnostics.filter(bears));
  return catalog;
}
