/** Scans the skills on disk, and writes them as the records of an index. */

import { Buffer } from "node:buffer";
import { basename, dirname } from "node:path";
import { type Dependencies, withDependencies } from "../fs/dependencies.ts";
import type { ResolvedPath } from "../fs/file_system.ts";
import { Reader } from "../fs/reader.ts";
import type { RecordsWriter } from "../fs/records.ts";
import type { Catalog } from "../load/catalog.ts";
import type { Config } from "../load/config.ts";
import { lookupKeys, ofKind, type SkillEntry } from "../load/entry.ts";
import { nameHolders } from "../load/filter.ts";
import { load, type ScanCache } from "../load/load.ts";
import { resolveScans } from "../load/resolve.ts";
import type { Scan, ScannedEntry } from "../load/scan.ts";
import { IGNORE_FILES } from "../match/ignore.ts";
import { searchedBodyOf } from "../parse/frontmatter.ts";
import { isVisible } from "../parse/skill.ts";
import { hasSameSummary, type SearchDocument } from "../search/term_index.ts";
import type { Diagnostic } from "../util/diagnostic.ts";
import { resolveTyped } from "../util/host.ts";
import { ancestors, isMarkdown } from "../util/paths.ts";
import { firstDefined, groupBy } from "../util/values.ts";
import { VERSION } from "../util/version.ts";
import {
  ENTRIES_A_PAGE,
  INDEX_KEYS,
  type IndexHeader,
  resolutionKey,
  scanKey,
  severityOfMany,
  skillFaults,
  type StoredDependency,
  type StoredEntry,
  type StoredHolder,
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

/** What is needed of a skill to count its words. */
type PendingSkill = SearchDocument & ResolvedPath & { size: number };

/** Writing or reading so many leaves about 50 MB of garbage. */
const SKILLS_A_BATCH = 4000;

/**
 * The scans take most of the memory, so they are written and dropped before any word is counted. What is needed later
 * waits in the file: the few strings that outlived them would keep most of their pages from being used again.
 */
export function writeIndex(writer: RecordsWriter, config: Config, onProgress?: OnProgress): IndexSummary {
  const { count, readers } = writeScans(writer, config);
  function* documents(): Generator<[SearchDocument, Uint8Array]> {
    let done = 0;
    for (const [batch, reader] of readers.entries()) {
      collectGarbage();
      for (const skill of writer.take<PendingSkill[]>(`pending ${batch}`)!) {
        onProgress?.(++done, count);
        yield [skill, searchedBodyOf(reader, skill)];
      }
    }
  }
  writeTerms(writer, count, documents());
  writer.put(INDEX_KEYS.release, VERSION);
  return writer.take("summary")!;
}

/** Returns how many skills wait to be counted, and the reader of each batch of them. */
function writeScans(writer: RecordsWriter, config: Config): { count: number; readers: Reader[] } {
  const scans: Scan[] = [];
  const readers: Reader[] = [];
  /** The number of the entry of each skill that loaded. */
  const documents: number[] = [];
  let page: string[] = [];
  let count = 0;
  const endPage = (): void => {
    writer.put(INDEX_KEYS.page(count - 1), Buffer.from(page.join("\n")));
    page = [];
  };
  const record: ScanCache["scan"] = (source, fromDisk) => {
    const { result: { entries }, dependencies } = withDependencies((fs) =>
      fromDisk({ ...source, reader: new Reader(fs, source.reader.confinement) })
    );
    if (entries.length > SKILLS_A_BATCH) collectGarbage();
    const pending: PendingSkill[] = [];
    const endBatch = (): void => writer.put(`pending ${readers.push(source.reader) - 1}`, pending.splice(0));
    const { ofFolders, ofEntries } = sortDependencies({ source, entries }, dependencies);
    dependencies.clear();
    writer.put(INDEX_KEYS.folders(scans.length), ofFolders);
    for (const entry of entries) {
      const stored: StoredEntry = { entry, dependencies: ofEntries.get(entry) ?? [] };
      if (entry.kind === "skill" && entry.value) {
        const { path, realPath, size, value: { name, description, tags, triggers } } = entry;
        stored.document = documents.push(count) - 1;
        pending.push({ name, description, tags, triggers, path, realPath, size });
      }
      page.push(JSON.stringify(stored));
      if (++count % ENTRIES_A_PAGE === 0) endPage();
      if (pending.length < SKILLS_A_BATCH) continue;
      endBatch();
      collectGarbage();
    }
    if (pending.length > 0) endBatch();
    scans.push({ source, entries });
    return { source, entries };
  };
  writeHeader(writer, load(config, { cache: { scan: record } }), scans);
  if (page.length > 0) endPage();
  writer.putIntegers(INDEX_KEYS.documents, documents);
  collectGarbage();
  const groups = writeNames(writer, scans.flatMap(({ entries }) => entries));
  collectGarbage();
  writeResolution(writer, scans, groups, documents);
  return { count: documents.length, readers };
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

/** What lets one skill be loaded without reading every entry. Returns each entry's group. */
function writeNames(writer: RecordsWriter, entries: ScannedEntry[]): number[][] {
  const groups = groupsOf(entries);
  collectGarbage();
  const byKey = new Map<string, number[]>();
  entries.forEach((entry, number) => {
    for (const key of entry.kind === "path" ? [] : lookupKeys(entry)) {
      if (!byKey.get(key)?.push(number)) byKey.set(key, [number]);
    }
  });
  for (const [key, numbers] of byKey) {
    writer.putIntegers(INDEX_KEYS.name(key), [...new Set(numbers.map((number) => groups[number]))].flat());
  }
  return groups;
}

/** What lets all the skills be searched without reading every entry. */
function writeResolution(writer: RecordsWriter, scans: Scan[], groups: number[][], documents: number[]): void {
  const { entries, diagnostics } = resolveScans(scans);
  const scanned = scans.flatMap((scan) => scan.entries);
  const faulty = new Set(diagnostics.map(({ path }) => path));
  const active = ofKind(entries, "skill").filter(({ fate }) => fate === "active");
  // One skill of each source shows that it is not empty.
  for (const [, [first]] of groupBy(active, ({ source }) => source)) faulty.add(first.path);
  const reported = new Set(groups.filter((_, number) => faulty.has(scanned[number].path)));
  writer.putIntegers(INDEX_KEYS.reported, [...reported].flat());

  const documentOf = new Map(documents.map((number, document) => [scanned[number].path, document]));
  const visible = new Map<string, number>();
  for (const { name, path, value } of active.filter(({ value }) => isVisible(value!))) {
    const counted = (scanned[documents[documentOf.get(path)!]] as SkillEntry | undefined)?.value;
    // Settings gave it other words than those that are counted, so only a whole load can rank it.
    if (!counted || !hasSameSummary(counted, value!)) return;
    visible.set(name, documentOf.get(path)!);
  }
  writer.putIntegers(INDEX_KEYS.visible, [...visible.values()]);
  const lines = Array.from(nameHolders(ofKind(entries, "skill")).values(), ({ name, alias, tags }) => {
    const folded = tags?.map((tag) => tag.normalize().toLowerCase());
    const holder: StoredHolder = [
      visible.get(name) ?? null,
      name.normalize(),
      alias?.normalize() ?? null,
      folded ?? null,
    ];
    return `${JSON.stringify(holder)}\n`;
  });
  writer.put(INDEX_KEYS.holders, Buffer.from(lines.join("")));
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

function writeHeader(writer: RecordsWriter, catalog: Catalog, scans: Scan[]): void {
  collectGarbage();
  const { host, store, diagnostics } = catalog;
  const { skills, pack, include, includeEach, exclude } = store.config.options;
  const drifted = ofKind(store.entries, "skill").filter(({ drift }) => drift).map(({ name }) => name);
  let end = 0;
  const stored = scans.map(({ source, entries }): StoredScan => ({
    key: scanKey(source),
    first: end,
    end: end += entries.length,
    isIndivisible: entries.some((entry) =>
      entry.problem?.code === "outside-project" || ("sameAs" in entry && entry.sameAs)
    ),
  }));
  const holding = stored.filter(({ first, end }) => end > first);
  const header: IndexHeader = {
    flags: { skills: skills?.map((path) => resolveTyped(host, path)), pack: pack && resolveTyped(host, pack) },
    filter: { include, includeEach, exclude },
    drifted,
    scans: stored,
    resolution: stored.some(({ isIndivisible }) => isIndivisible)
      ? undefined
      : resolutionKey(holding.map(({ key }) => key), store.layout),
    manyFaults: severityOfMany(skillFaults(catalog)),
  };
  writer.put(INDEX_KEYS.header, header);
  writer.put("summary", { skills: catalog.skills.length, diagnostics } satisfies IndexSummary);
}
