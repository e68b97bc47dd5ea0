/** Scans the skills on disk, and writes them as the records of an index. */

import { basename, dirname } from "node:path";
import { type Dependencies, FINE_TICK_MS, fingerprintOf, withDependencies } from "../fs/dependencies.ts";
import { Reader } from "../fs/reader.ts";
import { type Extent, type RecordWriter, writeRecords } from "../fs/records.ts";
import type { Catalog } from "../load/catalog.ts";
import type { Config } from "../load/config.ts";
import { ofKind } from "../load/entry.ts";
import type { Layout } from "../load/layout.ts";
import { load, type ScanCache } from "../load/load.ts";
import { lockKey } from "../load/lock_file.ts";
import type { Scan, ScannedEntry } from "../load/scan.ts";
import { IGNORE_FILES } from "../match/ignore.ts";
import type { FoundFile } from "../parse/dialect.ts";
import type { Skill } from "../parse/skill.ts";
import { searchedBodyOf } from "../search/body.ts";
import type { SearchDocument } from "../search/term_index.ts";
import type { Diagnostic } from "../util/diagnostic.ts";
import { resolveTyped } from "../util/host.ts";
import { ancestors, isMarkdown } from "../util/paths.ts";
import { sleep } from "../util/system_error.ts";
import { firstDefined } from "../util/values.ts";
import { VERSION } from "../util/version.ts";
import {
  type IndexHeader,
  resolutionKey,
  scanKey,
  type StoredDependency,
  type StoredEntry,
  type StoredScan,
  toStoredDependency,
} from "./format.ts";
import { writeLookups } from "./lookups.ts";
import { collectGarbage, writeTerms } from "./terms.ts";

type OnProgress = (done: number, total: number) => void;

/** What a load with the same options gives. */
export interface IndexSummary {
  skills: number;
  diagnostics: Diagnostic[];
}

/** All that is kept of the build's own load. */
interface LoadSummary extends Pick<IndexHeader, "release" | "flags" | "filter" | "drifted" | "lock" | "hasAllLocked"> {
  layout: Layout;
  /** The paths that gave a warning. */
  warned: Set<string>;
  loaded: Extent;
}

interface WrittenScans {
  header: Omit<IndexHeader, "terms">;
  /** Of each entry. */
  extents: Extent[];
  /** Of each scan. */
  readers: Reader[];
  skillCount: number;
  /** Where the `IndexSummary` is in the scratch file. */
  loaded: Extent;
}

/** Writing or reading so many leaves about 50 MB of garbage. */
const ENTRIES_A_COLLECTION = 4000;

/**
 * The scans take most of the memory, so they are written and dropped before any word is counted. What is needed later
 * is read back: the few strings that outlived them would keep most of their pages from being used again.
 */
export function writeIndex(path: string, config: Config, onProgress?: OnProgress): IndexSummary {
  let summary!: IndexSummary;
  writeRecords(path, (writer, scratch): IndexHeader => {
    const { header, extents, readers, skillCount, loaded } = writeScans(writer, scratch, config);
    let done = 0;
    function* documents(): Generator<[SearchDocument, Uint8Array]> {
      for (const [scan, { first, end }] of header.scans.entries()) {
        for (let number = first; number < end; number++) {
          if (number % ENTRIES_A_COLLECTION === 0) collectGarbage();
          const { entry } = writer.get<StoredEntry>(extents[number]);
          if (isLoadedSkill(entry)) {
            onProgress?.(++done, skillCount);
            yield [entry.value, searchedBodyOf(readers[scan], entry)];
          } else yield [{ name: "", description: "" }, new Uint8Array()];
        }
      }
    }
    const terms = writeTerms(writer, scratch, extents.length, documents());
    summary = scratch.get(loaded);
    return { ...header, terms };
  });
  return summary;
}

function isLoadedSkill(entry: ScannedEntry): entry is ScannedEntry & FoundFile & { value: Skill } {
  return entry.kind === "skill" && entry.value !== undefined;
}

function writeScans(writer: RecordWriter, scratch: RecordWriter, config: Config): WrittenScans {
  const scans: Scan[] = [];
  const stored: StoredScan[] = [];
  const extents: Extent[] = [];
  const record: ScanCache["scan"] = (source, fromDisk) => {
    const { result: { entries }, dependencies } = withDependencies((fs) =>
      fromDisk({ ...source, reader: new Reader(fs, source.reader.confinement) })
    );
    if (entries.length > ENTRIES_A_COLLECTION) collectGarbage();
    const { ofEntries, ofFolders, ofOtherFolders } = sortDependencies({ source, entries }, dependencies);
    // Otherwise an edit just after the build might leave a path with the time that is stored for it.
    if ([...dependencies.values()].some((seen) => seen?.isRacy)) sleep(FINE_TICK_MS);
    dependencies.clear();
    stored.push({
      key: scanKey(source),
      first: extents.length,
      end: extents.length + entries.length,
      isIndivisible: entries.some((it) => it.problem?.code === "outside-project" || ("sameAs" in it && it.sameAs)),
      folders: writer.put(ofFolders),
      otherFolders: writer.put(ofOtherFolders),
    });
    for (const entry of entries) {
      const extent = writer.put({ entry, dependencies: ofEntries.get(entry) ?? [] } satisfies StoredEntry);
      if (extents.push(extent) % ENTRIES_A_COLLECTION === 0) collectGarbage();
    }
    scans.push({ source, entries });
    return { source, entries };
  };
  const { layout, loaded, warned, ...ofLoad } = summarize(load(config, { cache: { scan: record } }), scratch);
  const holding = stored.filter(({ first, end }) => end > first).map(({ key }) => key);
  const key = stored.some(({ isIndivisible }) => isIndivisible) ? undefined : resolutionKey(holding, layout);
  const header = {
    ...ofLoad,
    scans: stored,
    entries: writer.putList(extents),
    ...writeLookups(writer, scans, warned, key),
  };
  const skillCount = scans.flatMap(({ entries }) => entries.filter(isLoadedSkill)).length;
  return { header, extents, readers: scans.map(({ source }) => source.reader), skillCount, loaded };
}

function summarize(catalog: Catalog, scratch: RecordWriter): LoadSummary {
  collectGarbage();
  const { host, store, diagnostics } = catalog;
  const { lock, options: { skills, pack, include, includeEach, exclude } } = store.config;
  const found = new Set(lock && ofKind(store.entries, "skill").map(({ name }) => lockKey(name)));
  return {
    release: VERSION,
    flags: { skills: skills?.map((path) => resolveTyped(host, path)), pack: pack && resolveTyped(host, pack) },
    filter: { include, includeEach, exclude },
    drifted: ofKind(store.entries, "skill").filter(({ drift }) => drift).map(({ name }) => name),
    lock: lock?.whole() && toStoredDependency(lock.path, fingerprintOf(lock.path, "content")),
    hasAllLocked: lock && Object.keys(lock.whole().skills).every((name) => found.has(name)),
    warned: new Set(diagnostics.filter(({ severity }) => severity !== "info").map(({ path }) => path)),
    layout: store.layout,
    loaded: scratch.put({ skills: catalog.skills.length, diagnostics } satisfies IndexSummary),
  };
}

/** A skill's own file and those beside it are checked when it is used. The rest belongs to the source. */
function sortDependencies(
  { source, entries }: Scan,
  dependencies: Dependencies,
): {
  ofEntries: Map<ScannedEntry, StoredDependency[]>;
  ofFolders: StoredDependency[];
  ofOtherFolders: StoredDependency[];
} {
  const owners = new Map<string, ScannedEntry>();
  const aboveSkills = new Set([source.path]);
  for (const entry of entries.filter((entry) => entry.kind !== "path")) {
    const place = entry.ownsFolder && entry.dir !== source.path ? entry.dir : entry.path;
    owners.set(place, entry);
    if (aboveSkills.has(dirname(place))) continue;
    for (const folder of ancestors(dirname(place))) aboveSkills.add(folder);
  }
  const ofEntries = new Map<ScannedEntry, StoredDependency[]>();
  const [ofFolders, ofOtherFolders]: StoredDependency[][] = [[], []];
  for (const [path, seen] of dependencies) {
    const isListed = dependencies.get(dirname(path))?.access === "content";
    // The listing of its folder tells whether it is there.
    if (seen ? seen.access === "presence" : isListed && !owners.has(path)) continue;
    // A walk peeks at other files only for a link that was checked out as text. One of them may be the index itself.
    if (isListed && seen?.isFile && !isMarkdown(path) && !IGNORE_FILES.includes(basename(path))) continue;
    const isShared = (seen && !seen.isFile) || IGNORE_FILES.includes(basename(path));
    const owner = isShared ? undefined : firstDefined(ancestors(path), (place) => owners.get(place));
    if (owner && !ofEntries.has(owner)) ofEntries.set(owner, []);
    const ofSource = seen && !seen.isFile && !aboveSkills.has(path) ? ofOtherFolders : ofFolders;
    (owner ? ofEntries.get(owner)! : ofSource).push(toStoredDependency(path, seen));
  }
  return { ofEntries, ofFolders, ofOtherFolders };
}
