/** Scans the skills on disk, and writes them as the records of an index. */

import { Buffer } from "node:buffer";
import { basename, dirname } from "node:path";
import { type Dependencies, FINE_TICK_MS, fingerprintOf, withDependencies } from "../fs/dependencies.ts";
import { Reader } from "../fs/reader.ts";
import { type Extent, type RecordWriter, type StoredList, writeRecords } from "../fs/records.ts";
import type { Catalog } from "../load/catalog.ts";
import type { Config } from "../load/config.ts";
import { lookupKeys, ofKind, type SkillEntry } from "../load/entry.ts";
import { filterableOf, nameHolders } from "../load/filter.ts";
import type { Layout } from "../load/layout.ts";
import { load, type ScanCache } from "../load/load.ts";
import { resolveScans } from "../load/resolve.ts";
import type { Scan, ScannedEntry } from "../load/scan.ts";
import { IGNORE_FILES } from "../match/ignore.ts";
import { foldedTag } from "../match/skill_filter.ts";
import type { FoundFile } from "../parse/dialect.ts";
import { isVisible, type Skill } from "../parse/skill.ts";
import { searchedBodyOf } from "../search/body.ts";
import { hasSameSummary, type SearchDocument } from "../search/term_index.ts";
import type { Diagnostic } from "../util/diagnostic.ts";
import { resolveTyped } from "../util/host.ts";
import { ancestors, isMarkdown } from "../util/paths.ts";
import { sleep } from "../util/system_error.ts";
import { appendTo, firstDefined } from "../util/values.ts";
import { VERSION } from "../util/version.ts";
import {
  type IndexHeader,
  type ReportedEntry,
  resolutionKey,
  scanKey,
  STANDING,
  type StoredDependency,
  type StoredEntry,
  type StoredName,
  type StoredScan,
  toStoredDependency,
} from "./format.ts";
import { collectGarbage, writeTerms } from "./terms.ts";

type OnProgress = (done: number, total: number) => void;

/** What a load with the same options gives. */
export interface IndexSummary {
  skills: number;
  diagnostics: Diagnostic[];
}

/** All that is kept of the build's own load. */
interface LoadSummary extends Pick<IndexHeader, "release" | "flags" | "filter" | "drifted" | "lock"> {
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
const NAMES_A_PAGE = 2000;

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
    const { ofFolders, ofEntries } = sortDependencies({ source, entries }, dependencies);
    // Otherwise an edit just after the build might leave a path with the time that is stored for it.
    if ([...dependencies.values()].some((seen) => seen?.isRacy)) sleep(FINE_TICK_MS);
    dependencies.clear();
    stored.push({
      key: scanKey(source),
      first: extents.length,
      end: extents.length + entries.length,
      isIndivisible: entries.some((it) => it.problem?.code === "outside-project" || ("sameAs" in it && it.sameAs)),
      folders: writer.put(ofFolders),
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
  return {
    release: VERSION,
    flags: { skills: skills?.map((path) => resolveTyped(host, path)), pack: pack && resolveTyped(host, pack) },
    filter: { include, includeEach, exclude },
    drifted: ofKind(store.entries, "skill").filter(({ drift }) => drift).map(({ name }) => name),
    lock: lock?.whole() && toStoredDependency(lock.path, fingerprintOf(lock.path, "content")),
    warned: new Set(diagnostics.filter(({ severity }) => severity !== "info").map(({ path }) => path)),
    layout: store.layout,
    loaded: scratch.put({ skills: catalog.skills.length, diagnostics } satisfies IndexSummary),
  };
}

/** A skill's own file and those beside it are checked when it is used. Folders and ignore files are checked always. */
function sortDependencies(
  { source, entries }: Scan,
  dependencies: Dependencies,
): { ofEntries: Map<ScannedEntry, StoredDependency[]>; ofFolders: StoredDependency[] } {
  const owners = new Map<string, ScannedEntry>();
  for (const entry of entries) {
    if (entry.kind !== "path") {
      owners.set(entry.ownsFolder && entry.dir !== source.path ? entry.dir : entry.path, entry);
    }
  }
  const ofEntries = new Map<ScannedEntry, StoredDependency[]>();
  const ofFolders: StoredDependency[] = [];
  for (const [path, seen] of dependencies) {
    const isListed = dependencies.get(dirname(path))?.access === "content";
    // The listing of its folder tells whether it is there.
    if (seen ? seen.access === "presence" : isListed && !owners.has(path)) continue;
    // A walk peeks at other files only for a link that was checked out as text. One of them may be the index itself.
    if (isListed && seen?.isFile && !isMarkdown(path) && !IGNORE_FILES.includes(basename(path))) continue;
    const isShared = (seen && !seen.isFile) || IGNORE_FILES.includes(basename(path));
    const owner = isShared ? undefined : firstDefined(ancestors(path), (place) => owners.get(place));
    if (owner && !ofEntries.has(owner)) ofEntries.set(owner, []);
    (owner ? ofEntries.get(owner)! : ofFolders).push(toStoredDependency(path, seen));
  }
  return { ofEntries, ofFolders };
}

/** What lets one skill be loaded, and all be filtered, without reading every entry. `key` is the `resolutionKey`. */
function writeLookups(
  writer: RecordWriter,
  scans: Scan[],
  warned: Set<string>,
  key?: string,
): Pick<IndexHeader, "byName" | "names" | "resolution"> {
  collectGarbage();
  const scanned = scans.flatMap(({ entries }) => entries);
  const byName = writeNames(writer, scanned);
  collectGarbage();

  // Unless a scan is indivisible, each entry has the same number before and after it is resolved.
  const { entries, diagnostics } = resolveScans(scans);
  const holders = nameHolders(ofKind(entries, "skill"));
  const numbers = new Map<string, number>();
  const standings = new Uint8Array(entries.length);
  const byTag = new Map<string, number[]>();
  const lines: string[] = [];
  for (const [number, entry] of entries.entries()) {
    if (entry.kind !== "skill" || holders.get(entry.name) !== entry) continue;
    const { name, alias, tags = [] } = filterableOf(entry);
    numbers.set(name, number);
    const stored: StoredName = alias ? [number, name.normalize(), alias.normalize()] : [number, name.normalize()];
    lines.push(`${JSON.stringify(stored)}\n`);
    for (const tag of tags) appendTo(byTag, foldedTag(tag), number);
    const { value } = entry;
    standings[number] = STANDING.holdsName | (!value ? STANDING.hasFailed : isVisible(value) ? STANDING.isVisible : 0);
    // Settings gave it other words than those that are stored, so only a whole load can rank it.
    if (key && value && !hasSameSummary((scanned[number] as SkillEntry).value!, value)) key = undefined;
  }
  const names: Extent[] = [];
  while (lines.length > 0) names.push(writer.put(Buffer.from(lines.splice(0, NAMES_A_PAGE).join(""))));
  if (!key) return { byName, names };

  const faulty = new Set(diagnostics.map(({ path }) => path));
  const notEmpty = new Set<unknown>();
  const reported: ReportedEntry[] = [];
  for (const [number, { kind, name, path, fate, source }] of entries.entries()) {
    const holder = kind === "skill" ? numbers.get(name) : undefined;
    if (holder !== undefined && warned.has(path)) standings[holder] |= STANDING.hasWarning;
    // One skill of each source shows that it is not empty.
    if (fate !== "skipped" && kind === "skill" && !notEmpty.has(source) && notEmpty.add(source)) {
      reported.push([number]);
    } else if (faulty.has(path)) reported.push(holder === undefined ? [number] : [number, holder]);
  }
  const tagged = writer.putMap(byTag.size, () => Array.from(byTag, ([tag, numbers]) => [tag, writer.put(numbers)]));
  const resolution = { key, standings: writer.put(standings), byTag: tagged, reported: writer.put(reported) };
  return { byName, names, resolution };
}

function writeNames(writer: RecordWriter, entries: ScannedEntry[]): StoredList {
  const groups = groupsOf(entries);
  collectGarbage();
  const byKey = new Map<string, number[][]>();
  entries.forEach((entry, number) => {
    for (const key of entry.kind === "path" ? [] : lookupKeys(entry)) appendTo(byKey, key, groups[number]);
  });
  return writer.putMap(byKey.size, () => Array.from(byKey, ([key, groups]) => [key, [...new Set(groups)].flat()]));
}

/** For each entry, the numbers of all that share a name, a file or a family with it, at any remove. */
function groupsOf(entries: ScannedEntry[]): number[][] {
  const groups = entries.map((_, number) => [number]);
  const firstWith = new Map<string, number>();
  entries.forEach((entry, number) => {
    if (entry.kind === "path") return;
    const { name, realPath, path, enclosing } = entry;
    for (const tie of [`name ${name}`, realPath, path, enclosing ?? path]) {
      if (!firstWith.has(tie)) firstWith.set(tie, number);
      const [larger, smaller] = [groups[firstWith.get(tie)!], groups[number]].sort((a, b) => b.length - a.length);
      if (larger !== smaller) smaller.forEach((member) => (groups[member] = larger).push(member));
    }
  });
  return groups;
}
