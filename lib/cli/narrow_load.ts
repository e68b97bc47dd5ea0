/** Loads only what one request needs, and reports only the diagnostics that are relevant to it. */

import { loadNamed } from "../catalog/load_named.ts";
import type { LoadedResults } from "../catalog/search.ts";
import type { Catalog } from "../load/catalog.ts";
import type { CatalogOptions, Config } from "../load/config.ts";
import { type Collision, ofKind } from "../load/entry.ts";
import { load } from "../load/load.ts";
import { itemNamed } from "../load/lookup.ts";
import { nameByPath } from "../parse/dialect.ts";
import type { Code } from "../util/codes.ts";
import type { Diagnostic } from "../util/diagnostic.ts";
import { addDiagnostics, type Invocation, openConfig, warmCatalog } from "./invocation.ts";

/** Faults of the call itself, or of what decides which files load. They are relevant to any answer. */
const GENERAL_CODES: readonly Code[] = [
  "invalid-settings",
  "missing-path",
  "stale-index",
  "unmatched-filter",
  "untrusted",
];

const ONLY_SKILLS_AND_TEMPLATES: CatalogOptions = { without: ["subagents", "system", "append", "context"] };

/** A catalog for a request about one skill alone, which the list in an index may answer. */
export function openCatalogNamed(invocation: Invocation, name: string): Catalog {
  return openCatalogFor(invocation, [name], (config) => loadNamed(config, name));
}

/** A catalog for a request that concerns these names. */
export function openCatalogFor(
  invocation: Invocation,
  names: readonly string[],
  loadCold: (config: Config) => Catalog = load,
): Catalog {
  // An inline skill outranks whatever has just been written under its name.
  const onDisk = names.filter((name) => !Object.hasOwn(invocation.flags.inlineSkills ?? {}, name));
  const catalog = warmCatalog(invocation, ONLY_SKILLS_AND_TEMPLATES, (live) => live.forSkill(...onDisk)) ??
    loadCold(openConfig(invocation, ONLY_SKILLS_AND_TEMPLATES));
  const paths = names.flatMap((name) => itemNamed([...catalog.templates, ...catalog.skills], name)?.path ?? []);
  return reportAbout(invocation, catalog, [...names, ...paths]);
}

/** What is wrong with the files of the prompt is for `prompt` to report. */
export function openCatalogForFiles(invocation: Invocation): Catalog {
  // A subagent's file may say that it goes without instruction files.
  const subagents = invocation.flags.subagent === undefined ? ["subagents" as const] : [];
  const onlyContext: CatalogOptions = { without: ["skills", "templates", ...subagents, "system", "append"] };
  const catalog = warmCatalog(invocation, onlyContext, (live) => live.recent()) ??
    load(openConfig(invocation, onlyContext));
  const rules = ofKind(catalog.store.entries, "instructions").filter(({ source }) => source.format?.rule);
  const given = new Set(catalog.contextFiles.map(({ path }) => path));
  const subjects = rules.map(({ path }) => path).filter((path) => !given.has(path));
  reportAbout(invocation, catalog, subjects);

  // To find the skills that wait for a file, a catalog without skills must scan for them on every request.
  const { layout: { sources }, config: { fs } } = catalog.store;
  const wouldScan = invocation.warm && sources.some(({ waits, path }) => waits && fs.exists(path));
  return (wouldScan && warmCatalog(invocation, { without: subagents }, (live) => live.recent())) || catalog;
}

/** The caller chooses which of the catalog's diagnostics to report. Only a search loads the code that searches. */
export async function openAndSearch(
  invocation: Invocation,
  query: string,
  limit?: number,
  overrides: CatalogOptions = ONLY_SKILLS_AND_TEMPLATES,
): Promise<LoadedResults> {
  const { loadAndSearch, searchSkills, withFewFaults } = await import("../catalog/search.ts");
  const catalog = warmCatalog(invocation, overrides, (live) => live.recent());
  if (!catalog) return loadAndSearch(openConfig(invocation, overrides), query, limit);
  const results = searchSkills(catalog, query, limit);
  return { catalog: withFewFaults(catalog, results), results };
}

/** A subject is the path of a file that was used, or a name that was asked for, whose file may have failed to load. */
export function reportAbout(invocation: Invocation, catalog: Catalog, subjects: readonly string[]): Catalog {
  const wanted = new Set(subjects);
  const isRelevant = ({ code, path, name, winner, subject }: Diagnostic & Partial<Collision>): boolean => {
    const namedAs = nameByPath(path);
    return GENERAL_CODES.includes(code) || [path, namedAs, name, winner, subject].some((it) => it && wanted.has(it));
  };
  addDiagnostics(invocation, catalog.diagnostics.filter(isRelevant));
  return catalog;
}
