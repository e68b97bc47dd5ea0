/**
 * What an index file holds: the scans of some sources, what they depended on, and the words of their skills.
 *
 * It is a cache. A scan is used only for a source that the call would read anyway, only while the disk agrees with it,
 * and goes through the same `resolve` as any other. Only the release that wrote a file reads it.
 */

import { type Fingerprint, statsAt } from "../fs/dependencies.ts";
import { DISK, type FileSystem } from "../fs/file_system.ts";
import { checksum, type Extent, type StoredList } from "../fs/records.ts";
import type { CatalogOptions } from "../load/config.ts";
import type { Layout } from "../load/layout.ts";
import type { Source } from "../load/profile.ts";
import type { ScannedEntry } from "../load/scan.ts";
import { IGNORE_FILES } from "../match/ignore.ts";
import type { FilterOptions } from "../match/skill_filter.ts";
import { valueOf } from "../util/diagnostic.ts";
import { child, isMarkdown } from "../util/paths.ts";
import type { StoredTerms } from "./terms.ts";

/** The root of the file. Entries are numbered through all scans, and are searched under those numbers. */
export interface IndexHeader {
  /** The version of skillroot. */
  release: string;
  /** The build's `--skills` and `--pack`, which stand if a call gives neither. */
  flags: Pick<CatalogOptions, "skills" | "pack">;
  /** What the build's filters let in. */
  filter: FilterOptions;
  /** The skills that the build's lock refused. They stay out, unless the call has a lock to judge them by. */
  drifted: string[];
  /** That lock, which was read whole and found sound. */
  lock?: StoredDependency;
  /** True if every skill in that lock was there. */
  hasAllLocked?: boolean;
  scans: StoredScan[];
  /** A `StoredEntry` for each number. */
  entries: StoredList;
  /** By each of the `lookupKeys`, the `StoredGroups` of all entries that bear on the fate of that name. */
  byName: StoredList;
  /** For each entry that holds a name, a line with its `StoredName`. They are in pages, to be read in little memory. */
  names: Extent[];
  /** Absent if only a whole load can tell the fates, or if settings reworded a skill. */
  resolution?: StoredResolution;
  terms: StoredTerms;
}

/** The fates that the build worked out, which let all the skills be filtered and ranked without reading each entry. */
export interface StoredResolution {
  /** From `resolutionKey`. The rest holds for a call that has the same. */
  key: string;
  /** A byte for each entry, with its `STANDING` flags. */
  standings: Extent;
  /** By each tag as a filter compares it, the extent of the numbers of the holders that have it. */
  byTag: StoredList;
  /** A `ReportedEntry` for each that may give a diagnostic. */
  reported: Extent;
}

/** Only an entry that holds a name has any. One that `hasFailed` did not load, and `hasWarning` is for any copy. */
export const STANDING = { holdsName: 1, isVisible: 2, hasFailed: 4, hasWarning: 8 } as const;

/** The numbers of entries, or the extents of long lists of them. */
export type StoredGroups = (number | Extent)[];

/** `holder` holds its name. If a filter leaves that out, the entry gives no diagnostic. */
export type ReportedEntry = [entry: number, holder?: number];

/** The names are in Unicode's composed form. */
export type StoredName = [entry: number, name: string, alias?: string];

export interface StoredScan {
  /** From `scanKey`. */
  key: string;
  /** The numbers of its entries run from `first` up to `end`. */
  first: number;
  end: number;
  /** True if its entries cannot be told apart by name, because links bring in others. */
  isIndivisible: boolean;
  /** The `StoredDependency` list of its ignore files, and of the folders that have a skill below them. */
  folders: Extent;
  /** That of its other folders, of which a registry or a pack has thousands. */
  otherFolders: Extent;
}

export interface StoredEntry {
  entry: ScannedEntry;
  dependencies: StoredDependency[];
}

/** An image's layers keep a file's size, mode and whole seconds, but not its inode. A bare path means "absent". */
export interface StoredDependency {
  path: string;
  size?: number;
  mode?: number;
  mtimeMs?: number;
  /** For a folder, a checksum of what a walk would see in it. */
  listing?: number;
}

/** All that a scan depends on beside the disk. A dialect's functions drop out, and follow from its agent. */
export function scanKey({ path, scope, rules, dialect, agent, namedBy, reader }: Source): string {
  const { roots, rootsOfLink, denied } = reader.confinement;
  const reach = [roots ?? Boolean(rootsOfLink), denied];
  const realPath = reader.fs.exists(path) ? reader.fs.canonical(path) : path;
  return JSON.stringify([path, realPath, scope, rules, dialect, dialect && agent, namedBy, reach]);
}

/** All that the fates of skills depend on beside their files: the sources that hold any, and the settings. */
export function resolutionKey(keys: string[], { settings }: Layout): string {
  const read = settings.map(({ path, json, remains }) => [path, json.value, remains]);
  return JSON.stringify([keys, checksum(JSON.stringify(read, (_, it) => typeof it === "bigint" ? String(it) : it))]);
}

export function toStoredDependency(path: string, seen: Fingerprint | null): StoredDependency {
  if (!seen) return { path };
  const mtimeMs = Math.floor(seen.mtimeMs);
  if (seen.isFile) return { path, size: seen.size, mode: seen.mode, mtimeMs };
  // Where times are whole seconds, a folder that has just changed may change again and keep its time.
  return { path, mtimeMs: seen.isRacy && mtimeMs % 1000 === 0 ? 0 : mtimeMs, listing: listingOf(DISK, path) };
}

export function isUnchanged(fs: FileSystem, { path, size, mode, mtimeMs, listing }: StoredDependency): boolean {
  fs.onAccess?.(path, "content");
  const stats = statsAt(path);
  if (!stats || mtimeMs === undefined) return !stats && mtimeMs === undefined;
  const now = Math.floor(stats.mtimeMs);
  const hasSameTime = now === mtimeMs || (now % 1000 === 0 && Math.abs(now - mtimeMs) < 1000);
  // A folder's time also moves for a file that is no skill, such as the index itself.
  if (listing !== undefined) return stats.isDirectory() && (hasSameTime || listingOf(fs, path) === listing);
  return hasSameTime && stats.size === size && stats.mode === mode;
}

function listingOf(fs: FileSystem, folder: string): number {
  const seen = (valueOf(fs.list(folder)) ?? []).flatMap((entry) => {
    if (entry.isSymbolicLink()) return `${entry.name}>${fs.canonical(child(folder, entry.name))}`;
    if (entry.isDirectory()) return `${entry.name}/`;
    return isMarkdown(entry.name) || entry.name.endsWith(".mdc") || IGNORE_FILES.includes(entry.name) ? entry.name : [];
  });
  return checksum(seen.join("\0"));
}
