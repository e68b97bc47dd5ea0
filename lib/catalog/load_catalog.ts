/** The ways into a catalog. Here the generic loader meets the agents and the index. */

import { PROFILES } from "../agents/profiles.ts";
import { DISK, type FileSystem } from "../fs/file_system.ts";
import { IndexFile } from "../index/read.ts";
import { type Catalog, Store, storeOf } from "../load/catalog.ts";
import { type CatalogOptions, type Config, createConfig, wants } from "../load/config.ts";
import { isItem, lookupKeys, ofKind, withoutPrefix } from "../load/entry.ts";
import { applyFilters, filterableOf, nameHolders, withFamilies } from "../load/filter.ts";
import { load, type LoadRequest } from "../load/load.ts";
import { type Filterable, SkillFilter } from "../match/skill_filter.ts";
import { checkOptions } from "../options/check.ts";
import { nameByPath } from "../parse/dialect.ts";
import { allTagsOf, isVisible, type Skill } from "../parse/skill.ts";
import type { Diagnostic, Report } from "../util/diagnostic.ts";
import type { SourceOptions } from "../util/names.ts";
import { nearestNames } from "../util/suggest.ts";

const MOST_MISSES = 10;
/** More than are suggested, since some may be hidden or left out. */
const MOST_NEAR = 30;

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
  return new Loader(configOf(options)).load();
}

/**
 * A part of a catalog, for one tenant or task. It loads nothing again, and shares the whole's search index.
 *
 * It can only narrow: a skill that the catalog lacks, or that its own filters or lock left out, stays out.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadCatalog } from "../mod.ts";
 *
 * const library = loadCatalog({ cwd: "examples/project", env: {} });
 * assert.deepEqual(chooseSkills(library, { exclude: ["commit-*"] }).skills.map(({ name }) => name), ["release-notes"]);
 * ```
 */
export function chooseSkills(catalog: Catalog, options: Pick<CatalogOptions, "include" | "exclude">): Catalog {
  const { layout, entries: before, filters, verifier, search } = storeOf(catalog);
  const filter = new SkillFilter(checkOptions(options, ["include", "exclude"]), catalog.host.cwd);
  const { entries, diagnostics } = applyFilters({ entries: [...before], diagnostics: catalog.diagnostics }, [filter]);
  const asFilterable = (skill: Skill): Filterable => ({ name: skill.name, tags: allTagsOf(skill) });
  const gone = new Set(ofKind(entries, "skill").filter(({ isFiltered }) => isFiltered).map(({ path }) => path));
  const kept = catalog.skills.filter((skill) => !gone.has(skill.path) && !filter.refusal(asFilterable(skill)));
  const known = Array.from(nameHolders(ofKind(before, "skill")).values(), filterableOf)
    .concat(catalog.skills.map(asFilterable));
  return {
    ...catalog,
    skills: withFamilies(kept, catalog.skills),
    diagnostics: diagnostics.concat(filter.unmatched(known)),
    store: new Store(layout, entries, [...filters, filter], verifier, search),
  };
}

export function configOf(options: CatalogOptions, fs: FileSystem = DISK): Config {
  return createConfig(options, PROFILES, fs);
}

/** Makes any number of loads from one `Config`, so that the lock is read and the index is opened once. */
export class Loader {
  readonly config: Config;
  readonly index?: IndexFile;
  /** What is wrong with the index file itself. */
  readonly #findings: Diagnostic[] = [];
  #latest?: Catalog;

  constructor(config: Config) {
    const { index, onDiagnostic } = config.options;
    const report: Report = (finding) => {
      this.#findings.push(finding);
      if (this.#latest?.diagnostics.push(finding)) onDiagnostic?.(finding);
    };
    this.index = index === undefined || !wants(config, "skills") ? undefined : new IndexFile(config, index, report);
    const lock = this.index?.hasSameLock ? config.lock!.assumedSound() : config.lock;
    this.config = { ...config, options: this.index?.options ?? config.options, lock };
  }

  /** The same filters and lock, with other sources. */
  with(options: SourceOptions): Loader {
    return new Loader({ ...this.config, options: { ...this.config.options, ...options } });
  }

  load(request: LoadRequest = {}): Catalog {
    this.#latest = undefined;
    const run = (): Catalog =>
      load(this.config, { ...request, cache: request.cache ?? this.index?.cacheFor(request.names) });
    // The file is opened once for the whole load.
    const catalog = this.index?.read(run) ?? run();
    catalog.diagnostics.unshift(...this.#findings);
    return this.#latest = catalog;
  }

  /**
   * A catalog that has only the skills with these names or paths, which with an index takes the same time at any size.
   * If a name finds nothing that can be used, it has the nearest too, so that a refusal can say what was meant.
   */
  loadNamed(requests: readonly string[], isUsable: (skill: Skill) => boolean = isVisible): Catalog {
    const names = requests.flatMap(requestKeys);
    const catalog = this.load({ names });
    const items = catalog.store.entries.filter(isItem).filter(({ fate }) => fate === "active");
    const keys = new Set(items.filter((it) => it.kind !== "skill" || isUsable(it.value!)).flatMap(lookupKeys));
    const isFound = (typed: string): boolean => requestKeys(typed).some((key) => keys.has(key.normalize()));
    const missed = requests.filter((typed) => !isFound(typed)).slice(0, MOST_MISSES).flatMap(requestKeys);
    if (missed.length === 0) return catalog;
    // The prompt may have escaped what was typed, which only the whole catalog can match.
    if (missed.some((typed) => typed.includes("&"))) return this.load();
    const known = [
      ...this.index?.read(() => this.index!.namesWith([""]).map(([, name]) => name)) ?? [],
      ...catalog.store.entries.map(({ name }) => name),
    ];
    const near = missed.flatMap((typed) => [withoutPrefix(typed), ...nearestNames(typed, known).slice(0, MOST_NEAR)]);
    return this.load({ names: [...names, ...near] });
  }
}

/** A request is a name, or the path of a skill's file. */
export function requestKeys(typed: string): string[] {
  return [typed, nameByPath(typed)];
}
