/** The ways into a catalog. Here the generic loader meets the agents and the index. */

import { PROFILES } from "../agents/profiles.ts";
import { DISK, type FileSystem } from "../fs/file_system.ts";
import { readIndex } from "../index/format.ts";
import { type Catalog, storeOf } from "../load/catalog.ts";
import { type CatalogOptions, type Config, createConfig } from "../load/config.ts";
import { withFamilies } from "../load/filter.ts";
import { load, toCatalog, withRows } from "../load/load.ts";
import { filtersOf } from "../match/skill_filter.ts";
import { checkOptions } from "../options/check.ts";
import { allTagsOf, type Skill } from "../parse/skill.ts";
import { INLINE_ROOT } from "../uploads/inline.ts";
import { Failure } from "../util/diagnostic.ts";
import { isWithin } from "../util/paths.ts";

/**
 * Finds every skill, template, subagent and instruction file, and settles which copy of each wins.
 *
 * A bad file never throws: it becomes a diagnostic.
 *
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const catalog = loadCatalog({ cwd: "examples/project", env: {}, pack: "../pack" });
 * assert.equal(catalog.skills.find(({ name }) => name === "commit-message")?.scope, "project");
 * assert.equal(catalog.diagnostics[0].code, "collision");
 * ```
 */
export function loadCatalog(options: CatalogOptions = {}): Catalog {
  return load(configOf(options));
}

/**
 * A part of a catalog, for one tenant or task. It loads nothing again, and shares the whole's search index.
 *
 * A skill that the catalog lacks, or that its own filters or lock left out, stays out. `inlineSkills` adds the tenant's
 * own, which outrank the rest and are held to the same filters and lock.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadCatalog } from "../mod.ts";
 *
 * const library = loadCatalog({ cwd: "examples/project", env: {} });
 * assert.deepEqual(chooseSkills(library, { exclude: ["commit-*"] }).skills.map(({ name }) => name), ["release-notes"]);
 * ```
 */
export function chooseSkills(
  catalog: Catalog,
  options: Pick<CatalogOptions, "include" | "includeEach" | "exclude" | "inlineSkills">,
): Catalog {
  const whole = storeOf(catalog);
  const { inlineSkills, ...patterns } = checkOptions(options, ["include", "includeEach", "exclude", "inlineSkills"]);
  const added = filtersOf(patterns, catalog.host.cwd);
  const chosen = toCatalog(inlineSkills ? withRows(whole.loaded, inlineSkills) : whole.loaded, [
    ...whole.filters,
    ...added,
  ]);
  const { store, diagnostics } = chosen;
  const isServed = ({ path }: { path: string }): boolean => !whole.entryAt(path) || !!store.entryAt(path);
  const narrowed = { ...catalog, templates: catalog.templates.filter(isServed), diagnostics, store };
  const isAsLoaded = catalog.skills.length === whole.skills.length &&
    catalog.skills.every((it, at) => it === whole.skills[at]);
  if (isAsLoaded) return { ...narrowed, skills: chosen.skills };

  // The caller has taken skills out, reworded them or added some, so its own list is narrowed.
  const isOwnRow = ({ path }: Skill): boolean => !!inlineSkills && isWithin(INLINE_ROOT, path);
  const isRefused = (skill: Skill): boolean =>
    added.some((it) => it.refusal({ name: skill.name, tags: allTagsOf(skill) }));
  const kept = catalog.skills.filter((skill) => !isOwnRow(skill) && isServed(skill) && !isRefused(skill));
  return { ...narrowed, skills: [...chosen.skills.filter(isOwnRow), ...withFamilies(kept, catalog.skills)] };
}

/** With no `--skills` or `--pack` of its own, a call has those that its index was built with. */
export function configOf(options: CatalogOptions, fs: FileSystem = DISK): Config {
  const config = createConfig(options, PROFILES, fs);
  const { index, skills, pack } = config.options;
  if (index === undefined) return config;
  const flags = readIndex(config, ({ flags }) => flags);
  if (flags instanceof Failure) return { ...config, warnings: [flags.diagnostic] };
  return skills || pack !== undefined ? config : createConfig({ ...options, ...flags }, PROFILES, fs);
}
