/** A catalog that follows the disk, for a process that outlives its files. */

import { basename } from "node:path";
import { type Dependencies, hasChanged, withDependencies } from "../fs/dependencies.ts";
import type { Catalog } from "../load/catalog.ts";
import type { CatalogOptions } from "../load/config.ts";
import { load } from "../load/load.ts";
import { checkOptions } from "../options/check.ts";
import { CATALOG_KEYS } from "../options/table.ts";
import { SKILL_FILE } from "../parse/dialect.ts";
import { configOf } from "./load_catalog.ts";

/** How long `recent` goes without a full check. It leaves a load time to finish within the second. */
const MAX_AGE_MS = 750;
/** How many paths a quick check takes in. For a small catalog that is all of them. */
const QUICK_CHECK_PATHS = 500;
const FIRST_RETRY_MS = 500;

/** How a {@link LiveCatalog} fits into the program that holds it. */
export interface LiveHooks {
  /** Called with each catalog that is loaded, the first included. Log its diagnostics here. */
  onLoad?(catalog: Catalog): void;
  /** When the request at hand came, by `performance.now()`. Requests that came together share one check of the disk. */
  askedAt?(): number;
}

/**
 * Keeps a catalog, with its search index, for as long as the disk would give the same one.
 *
 * It has no timer and no watcher, so it costs nothing between calls and needs no closing. While loading throws, say
 * for a lock that is gone, every call throws: the old skills are not served in place of the new.
 *
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const live = new LiveCatalog({ cwd: "examples/project", env: {} });
 * assert.equal(live.current(), live.current());
 * ```
 */
export class LiveCatalog {
  readonly #options: CatalogOptions;
  readonly #hooks: LiveHooks;
  #snapshot?: Snapshot;
  /** The latest that loaded. */
  #catalog?: Catalog;

  /** Takes the options of `loadCatalog`. Nothing is read until a catalog is asked for. */
  constructor(options: CatalogOptions = {}, hooks: LiveHooks = {}) {
    this.#options = checkOptions(options, CATALOG_KEYS);
    this.#hooks = checkOptions(hooks, ["onLoad", "askedAt"]);
  }

  /** The catalog as the disk is now. It costs one `stat` for each file and folder that was read. */
  current(): Catalog {
    return this.#unlessStale((snapshot, askedAt) => snapshot.fullCheck(askedAt));
  }

  /** The catalog as the disk was within the last second, or `maxAgeMs`. Settings and new skills show sooner. */
  recent(maxAgeMs: number = MAX_AGE_MS): Catalog {
    return this.#unlessStale((snapshot, askedAt) =>
      snapshot.fullCheck(askedAt - maxAgeMs) && snapshot.quickCheck(askedAt)
    );
  }

  /** A recent catalog that is current on each skill, by name or by path, though it was written a moment ago. */
  forSkill(...names: string[]): Catalog {
    const catalog = this.recent();
    const isCurrent = (name: string): boolean => {
      const skill = catalog.skills.find((skill) => skill.name === name || skill.path === name);
      return skill !== undefined && this.#snapshot!.isUnchanged([skill.path]);
    };
    return names.every(isCurrent) ? catalog : this.current();
  }

  #unlessStale(holds: (snapshot: Snapshot, askedAt: number) => boolean): Catalog {
    const askedAt = this.#hooks.askedAt?.() ?? performance.now();
    if (this.#snapshot && holds(this.#snapshot, askedAt)) return this.#snapshot.catalog;
    const { catalog } = this.#snapshot = new Snapshot(this.#options, this.#snapshot?.retries);
    // The new load then reads again only the bodies that have changed.
    if (this.#catalog) catalog.store.loaded.search.cache = this.#catalog.store.loaded.search.cache;
    this.#catalog = catalog;
    this.#hooks.onLoad?.(catalog);
    return catalog;
  }
}

/** One load, with the means to tell whether another would give the same. Times are those of `performance.now()`. */
class Snapshot {
  /** How many loads in a row, up to this one, met a fault that may pass with no trace, such as too many open files. */
  readonly retries: number;
  readonly #outcome: { catalog: Catalog } | { error: unknown };
  readonly #dependencies: Dependencies;
  /** Settings, and the folders where a new skill would appear, come before what belongs to one skill. */
  readonly #quickPaths: string[];
  readonly #retryAt: number;
  #fullyCheckedAt = performance.now();
  #quicklyCheckedAt = this.#fullyCheckedAt;

  constructor(options: CatalogOptions, earlierRetries: number = 0) {
    const { result, dependencies } = withDependencies((fs) => {
      try {
        return { catalog: load(configOf(options, fs)) };
      } catch (error) {
        return { error };
      }
    });
    this.#outcome = result.catalog ? { catalog: result.catalog } : { error: result.error };
    this.#dependencies = dependencies;
    const ofSkills = new Set(
      result.catalog?.skills.flatMap(({ path, dir }) => basename(path) === SKILL_FILE ? [path, dir] : path),
    );
    this.#quickPaths = [...[...dependencies.keys()].filter((path) => !ofSkills.has(path)), ...ofSkills]
      .slice(0, QUICK_CHECK_PATHS);

    const mayPass = result.catalog?.diagnostics.some(({ code }) => code === "unreadable") ?? true;
    this.retries = mayPass ? earlierRetries + 1 : 0;
    // Each wait is twice the last, so that a fault that stays costs next to nothing.
    this.#retryAt = mayPass ? performance.now() + FIRST_RETRY_MS * 2 ** earlierRetries : Infinity;
  }

  /** Throws what the load threw. */
  get catalog(): Catalog {
    if ("error" in this.#outcome) throw this.#outcome.error;
    return this.#outcome.catalog;
  }

  /** True if nothing that the load depended on had changed by `time`. */
  fullCheck(time: number): boolean {
    if (this.#fullyCheckedAt > time) return true;
    const start = performance.now();
    if (start > this.#retryAt || hasChanged(this.#dependencies)) return false;
    this.#fullyCheckedAt = this.#quicklyCheckedAt = start;
    return true;
  }

  /** The same, of only the paths that matter most. */
  quickCheck(time: number): boolean {
    if (this.#quicklyCheckedAt > time) return true;
    this.#quicklyCheckedAt = performance.now();
    return this.isUnchanged(this.#quickPaths);
  }

  isUnchanged(paths: readonly string[]): boolean {
    return !hasChanged(this.#dependencies, paths);
  }
}
