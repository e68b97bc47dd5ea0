/** Makes the archives that a call names look like folders, so that nothing else needs to know of them. */

import { dirname } from "node:path";
import { FileSystem } from "../fs/file_system.ts";
import { memoryStats, memoryVolume, routed } from "../fs/memory.ts";
import { Reader } from "../fs/reader.ts";
import type { FileStats, Volume } from "../fs/volume.ts";
import { isArchiveName, MAX_ARCHIVE_BYTES, MAX_KEPT_BYTES } from "../fs/zip.ts";
import { SKILL_FILE } from "../parse/dialect.ts";
import { Failure, valueOf } from "../util/diagnostic.ts";
import { child, isWithin } from "../util/paths.ts";
import { firstDefined, memoized, once } from "../util/values.ts";
import { WorkBudget } from "../util/work_budget.ts";
import { archiveTree } from "./archive.ts";

const ARCHIVE_ENDING = /\.(?:zip|skill)(?=[\\/]|$)/gi;

/**
 * `fs`, with a folder in place of each archive that is among `paths`, on the way to one, or directly in one. One that
 * lies in a skill's own folder stays one of its files. An archive is read once, when something in it is first needed.
 */
export function withArchives(fs: FileSystem, paths: readonly string[]): FileSystem {
  if (paths.length === 0) return fs;
  const named = once(() => new Set(paths.map((path) => fs.canonical(path))));
  const holdsArchives = memoized((folder) =>
    named().has(fs.canonical(folder)) && !fs.exists(child(folder, SKILL_FILE))
  );
  /** By each path that has led to an archive, and by its real path. */
  const mounts = new Map<string, Volume>();
  /** The real paths that do not end as an archive's does. */
  const otherwiseNamed: string[] = [];
  const room = new WorkBudget(MAX_KEPT_BYTES);

  const mountAt = (path: string): Volume | undefined => {
    if (mounts.has(path)) return mounts.get(path);
    // The limits are on one archive, so none is opened from inside another.
    if (!fs.isOnDisk(path)) return undefined;
    const isNamed = paths.some((named) => isWithin(path, named));
    const stats = isNamed || holdsArchives(dirname(path)) || named().has(path) ? valueOf(fs.stat(path)) : undefined;
    const realPath = stats?.isFile() ? valueOf(fs.realPath(path)) : undefined;
    // Only the named path itself may be a link to a file of another type.
    if (!stats || !realPath || (!isNamed && !isArchiveName(realPath))) return undefined;
    if (!isArchiveName(realPath)) otherwiseNamed.push(realPath);
    if (!mounts.has(realPath)) mounts.set(realPath, archiveVolume(fs, path, realPath, stats, room));
    if (path !== realPath) mounts.set(path, linkedVolume(fs.volume, path, realPath, mounts.get(realPath)!));
    return mounts.get(path);
  };
  const volumeAt = (path: string): Volume => {
    const tops = otherwiseNamed.filter((top) => isWithin(top, path));
    for (const { index, 0: ending } of path.matchAll(ARCHIVE_ENDING)) tops.push(path.slice(0, index + ending.length));
    return firstDefined(tops, mountAt) ?? fs.volume;
  };
  // Nearly every path has nothing to do with an archive, and a load asks about thousands.
  const volume = routed((path) =>
    otherwiseNamed.length > 0 || path.search(ARCHIVE_ENDING) >= 0 ? volumeAt(path) : fs.volume
  );
  return new FileSystem({
    ...volume,
    list(folder) {
      const entries = volume.list(folder);
      return entries instanceof Failure ? entries : entries.map((entry) => {
        const isMounted = isArchiveName(entry.name) && entry.isFile() && mountAt(child(folder, entry.name));
        return isMounted ? memoryStats(new Map(), entry.name) : entry;
      });
    },
  });
}

/** Its top is a folder whatever it holds, so that a reader can refuse the archive before it is opened. */
function archiveVolume(fs: FileSystem, path: string, realPath: string, stats: FileStats, room: WorkBudget): Volume {
  const tree = memoryVolume(
    realPath,
    once(() => {
      const bytes = new Reader(fs).bytes({ path, realPath }, MAX_ARCHIVE_BYTES);
      return bytes instanceof Failure ? bytes : archiveTree(bytes, path, room);
    }),
    stats,
  );
  const top = memoryVolume(realPath, () => new Map(), stats);
  return { ...routed((inner) => inner === realPath ? top : tree), list: tree.list };
}

/** An archive as seen through a path with a link in it. */
function linkedVolume(disk: Volume, path: string, realPath: string, archive: Volume): Volume {
  const real = (inner: string): string => realPath + inner.slice(path.length);
  return {
    ...archive,
    lstat(inner) {
      const own = inner === path ? valueOf(disk.lstat(path)) : undefined;
      return own?.isSymbolicLink() ? own : archive.lstat(real(inner));
    },
    stat: (inner) => archive.stat(real(inner)),
    list: (inner) => archive.list(real(inner)),
    realPath(inner, search) {
      // The caller may want to hear of each link on the way.
      disk.realPath(path, search);
      return archive.realPath(real(inner), search);
    },
    open: (file, mayBeLink, work) => archive.open({ ...file, realPath: real(file.realPath) }, mayBeLink, work),
  };
}
