/** Gives a load its scans from an index file, where the disk still agrees with them. */

import { Buffer } from "node:buffer";
import { type Extent, Records, UnusableRecords } from "../fs/records.ts";
import type { CatalogOptions, Config } from "../load/config.ts";
import type { Layout } from "../load/layout.ts";
import type { ScanCache } from "../load/load.ts";
import type { Source } from "../load/profile.ts";
import type { ScannedEntry } from "../load/scan.ts";
import { filtersOf } from "../match/skill_filter.ts";
import type { Skill } from "../parse/skill.ts";
import { NOT_INDEXED } from "../search/collection.ts";
import { hasSameSummary } from "../search/term_index.ts";
import { type Diagnostic, diagnostic, type Report } from "../util/diagnostic.ts";
import { resolveTyped } from "../util/host.ts";
import { memoized } from "../util/values.ts";
import { VERSION } from "../util/version.ts";
import {
  type IndexHeader,
  isUnchanged,
  resolutionKey,
  scanKey,
  type StoredDependency,
  type StoredEntry,
  type StoredGroups,
  type StoredName,
  type StoredResolution,
  type StoredScan,
} from "./format.ts";
import { readTerms } from "./terms.ts";

export class IndexFile {
  readonly records: Records;
  /** Absent once the file has proved unusable. */
  #header?: IndexHeader;
  /** True once any scan has been found out of date. */
  #isStale = false;
  /** The keys of the sources that held anything in the latest load, in order. */
  #holding: string[] = [];
  /** The stored skills that the disk agrees with, by path. */
  readonly #unchanged = new Map<string, { number: number; skill: Skill }>();
  /** Each of the header's lists of folders is checked once, however many loads need it. */
  readonly #areUnchanged = memoized((list: Extent): boolean =>
    this.records.json<StoredDependency[]>(list).every((it) => isUnchanged(this.config.fs, it))
  );

  /** `report` is told if the file is unusable, whenever that is found. */
  constructor(readonly config: Config, path: string, readonly report: Report) {
    this.records = new Records(resolveTyped(config.host, path), config.fs);
    this.#header = this.#attempt(() => {
      const header = this.records.root<IndexHeader>();
      if (header.release !== VERSION) throw new UnusableRecords("is from another release");
      return header;
    });
  }

  /** With no `--skills` or `--pack` of its own, a call has the build's. */
  get options(): CatalogOptions {
    const { options } = this.config;
    return options.skills || options.pack !== undefined ? options : { ...options, ...this.#header?.flags };
  }

  /** True if the call has the very lock that the build had. */
  get hasSameLock(): boolean {
    const { fs, lock } = this.config;
    return lock !== undefined && this.#header?.lock?.path === lock.path && isUnchanged(fs, this.#header.lock);
  }

  get isFresh(): boolean {
    return this.#header !== undefined && !this.#isStale;
  }

  /** `undefined` if the file is unusable, or now turns out to be. */
  read<T>(work: (header: IndexHeader) => T): T | undefined {
    const header = this.#header;
    return header && this.#attempt(() => work(header));
  }

  /** With `names`, only the entries that bear on those are read and checked, and those numbered in `more`. */
  cacheFor(names?: readonly string[], more: number[] = []): ScanCache {
    const wanted = names && this.read(() => {
      const asked = [...names, ...this.config.filters.flatMap((filter) => filter.excludedNames)];
      return [...new Set(asked.flatMap((name) => this.numbersFor(name)).concat(more))].sort((a, b) => a - b);
    });
    const { scans = [], filter = {}, drifted = [] } = this.#header ?? {};
    const refused = this.config.lock || drifted.length === 0 ? {} : { exclude: drifted };
    this.#holding = [];
    return {
      scan: (source, fromDisk, report) => {
        if (source.kind !== "skills") return fromDisk(source);
        const key = scanKey(source);
        const stored = scans.find((scan) => scan.key === key);
        const entries = stored && this.read(() => this.#entriesOf(source, stored, wanted, report));
        const scan = entries ? { source, entries } : fromDisk(source);
        if (!stored && source.namedBy?.startsWith("--") && this.#header) {
          report(this.#stale(`The index does not have ${source.path}, so that is read from the disk.`));
        }
        if ((stored && stored.end > stored.first) || scan.entries.length > 0) this.#holding.push(key);
        return scan;
      },
      filters: [filter, refused].flatMap((options) => filtersOf(options, this.config.host.cwd)),
      stored: (work) =>
        this.read(({ terms }) =>
          work(readTerms(this.records, terms), (skill) => {
            const known = this.#unchanged.get(skill.path);
            return known && hasSameSummary(known.skill, skill) ? known.number : NOT_INDEXED;
          })
        ),
    };
  }

  /** The fates that the build worked out, if they hold for the load that has just been made. */
  resolutionFor(layout: Layout): StoredResolution | undefined {
    const resolution = this.#header?.resolution;
    return this.isFresh && resolution?.key === resolutionKey(this.#holding, layout) ? resolution : undefined;
  }

  /** The numbers of the entries that bear on the fate of a name. */
  numbersFor(name: string): number[] {
    const groups = this.records.lookUp<StoredGroups>(this.#header!.byName, name.normalize()) ?? [];
    return groups.flatMap((it) => typeof it === "number" ? it : this.records.json<number[]>(it));
  }

  /** The names that hold any of some pieces. Looking for those is many times quicker than parsing every line. */
  namesWith(pieces: string[]): StoredName[] {
    const written = pieces.map((piece) => Buffer.from(JSON.stringify(piece).slice(1, -1)));
    const lines = (pieces.length > 0 ? this.#header!.names : []).flatMap((extent) => {
      const page = this.records.bytes(extent);
      return pieces.includes("") ? page.toString().trimEnd().split("\n") : written.flatMap((it) => linesWith(page, it));
    });
    return JSON.parse(`[${[...new Set(lines)]}]`);
  }

  entryAt(number: number): StoredEntry {
    return this.records.json(this.records.at(this.#header!.entries, number));
  }

  /** `undefined` if the source has changed. Its unchanged skills still keep their words. */
  #entriesOf(
    source: Source,
    scan: StoredScan,
    wanted: number[] | undefined,
    report: Report,
  ): ScannedEntry[] | undefined {
    const { first, end, isIndivisible, folders, otherFolders } = scan;
    const isNarrowedByPath = source.filters?.some(({ inclusions }) => inclusions.length > 0);
    const numbers = wanted && end - first > 1 && !isIndivisible && !isNarrowedByPath
      ? wanted.filter((number) => number >= first && number < end)
      : Array.from({ length: end - first }, (_, offset) => first + offset);
    // A skill that has since been put in one of the other folders would not be in the lock, and so not be served.
    const areOthersMoot = wanted && this.#header!.hasAllLocked && this.hasSameLock;
    let hasChanged = !this.#areUnchanged(folders) || !(areOthersMoot || this.#areUnchanged(otherFolders));
    const entries = numbers.map((number) => {
      const { entry, dependencies } = this.entryAt(number);
      if (!dependencies.every((dependency) => isUnchanged(this.config.fs, dependency))) hasChanged = true;
      else if (entry.kind === "skill" && entry.value) this.#unchanged.set(entry.path, { number, skill: entry.value });
      return entry;
    });
    if (!hasChanged) return entries;
    this.#isStale = true;
    report(this.#stale(`${source.path} has changed since the index was built, so it is read from the disk.`));
  }

  #attempt<T>(work: () => T): T | undefined {
    try {
      return this.records.reading(work);
    } catch (error) {
      if (!(error instanceof UnusableRecords)) throw error;
      this.#header = undefined;
      this.report(this.#stale(`The index ${error.message}, so the sources are read.`));
    }
  }

  #stale(cause: string): Diagnostic {
    return diagnostic("stale-index", this.records.path, cause, 'Run "skillroot index" again.');
  }
}

function linesWith(page: Buffer, piece: Buffer): string[] {
  const lines: string[] = [];
  for (let at = page.indexOf(piece); at >= 0; at = page.indexOf(piece, at)) {
    lines.push(page.toString("utf8", page.lastIndexOf("\n", at) + 1, at = page.indexOf("\n", at)));
  }
  return lines;
}
