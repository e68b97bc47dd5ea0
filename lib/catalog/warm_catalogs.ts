/** The catalogs that a server keeps between requests, each of which may bring other options. */

import { isDeepStrictEqual } from "node:util";
import type { Catalog } from "../load/catalog.ts";
import type { CatalogOptions } from "../load/config.ts";
import type { Report } from "../util/diagnostic.ts";
import { LiveCatalog } from "./live_catalog.ts";
import { chooseSkills } from "./load_catalog.ts";

/** How many files the catalogs of one kind may hold between them. */
const MOST_FILES = 50_000;
/** What a catalog counts for apart from its files, so that no more than a hundred are kept. */
const CATALOG_OVERHEAD = 500;
/** Inline skills are held as text, and so many characters take about as much memory as one file's entry. */
const CHARACTERS_A_FILE = 1000;
/** How much of a long text goes into a key. */
const KEYED_CHARACTERS = 200;
/** One conversation uses this many, and they stay however large they are. */
const FEWEST_KEPT = 4;

/** Asks a live catalog for one that is as fresh as a request needs. */
export type Freshness = (live: LiveCatalog) => Catalog;

type SkillChoice = Parameters<typeof chooseSkills>[1];

/** Requests that differ only in their filters or inline skills share one scan and one search index. */
export class WarmCatalogs {
  /** When the request at hand came, by `performance.now()`. Requests that came together share one check of the disk. */
  askedAt = 0;
  readonly #libraries = new RecentlyUsed<LiveCatalog>();
  readonly #parts = new RecentlyUsed<{ whole: Catalog; choice: SkillChoice; part: Catalog }>();
  #report?: Report;

  /** What a load with these options gives. The host's environment and clock must be the same in every call. */
  catalog(options: CatalogOptions, freshness: Freshness): Catalog {
    const { include, includeEach, exclude, inlineSkills, onDiagnostic, ...sources } = options;
    const choice = { include, includeEach, exclude, inlineSkills };
    this.#report = onDiagnostic;

    const key = JSON.stringify({ ...sources, env: undefined });
    const live = this.#libraries.get(key) ?? this.#follow(sources);
    const whole = freshness(live);
    this.#libraries.set(key, live, whole.store.entries.length);
    const isWhole = Object.values(choice).every((value) => value === undefined);
    const catalog = isWhole ? whole : this.#partOf(whole, key, choice);
    // A search may add to the diagnostics, and the next request must not hear of that.
    return { ...catalog, diagnostics: [...catalog.diagnostics] };
  }

  #follow(sources: CatalogOptions): LiveCatalog {
    const onDiagnostic: Report = (finding) => this.#report?.(finding);
    return new LiveCatalog({ ...sources, onDiagnostic }, { askedAt: () => this.askedAt });
  }

  /** Inline skills may be megabytes, so the key has only the start of each file, and the rest is compared. */
  #partOf(whole: Catalog, libraryKey: string, choice: SkillChoice): Catalog {
    let characters = 0;
    const key = libraryKey + JSON.stringify(choice, (_, value: unknown) => {
      if (typeof value !== "string") return value;
      characters += value.length;
      return `${value.length} ${value.slice(0, KEYED_CHARACTERS)}`;
    });
    const known = this.#parts.get(key);
    const isReusable = known?.whole === whole && isDeepStrictEqual(known.choice, choice);
    const kept = isReusable ? known : { whole, choice, part: chooseSkills(whole, choice) };
    this.#parts.set(key, kept, kept.part.store.entries.length + Math.ceil(characters / CHARACTERS_A_FILE));
    return kept.part;
  }
}

/** Drops what was used least lately, once the catalogs are too large together. */
class RecentlyUsed<Value> {
  /** A map keeps its keys in the order of insertion, so the oldest comes first. */
  readonly #kept = new Map<string, { value: Value; files: number }>();
  #files = 0;

  get(key: string): Value | undefined {
    return this.#kept.get(key)?.value;
  }

  /** `size` is in files. */
  set(key: string, value: Value, size: number): void {
    this.#drop(key);
    const files = CATALOG_OVERHEAD + size;
    this.#kept.set(key, { value, files });
    this.#files += files;
    for (const oldest of this.#kept.keys()) {
      if (this.#files <= MOST_FILES || this.#kept.size <= FEWEST_KEPT) break;
      this.#drop(oldest);
    }
  }

  #drop(key: string): void {
    this.#files -= this.#kept.get(key)?.files ?? 0;
    this.#kept.delete(key);
  }
}
