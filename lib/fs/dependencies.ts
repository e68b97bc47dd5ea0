/**
 * Records the paths that a load depended on, to tell later whether another load would find the same.
 *
 * It asks the file system and watches nothing, so no watch limit, bind mount or network disk can hide a change.
 */

import { valueOf } from "../util/diagnostic.ts";
import { DISK_VOLUME } from "./disk.ts";
import { FileSystem, isRacy } from "./file_system.ts";
import type { FileStats, Volume } from "./volume.ts";

/** What a caller learns of a path: only what is there, or its content too. */
export type Access = "presence" | "content";

/** Enough of what was at a path to tell that it has changed. */
interface PathState extends Pick<FileStats, "ino" | "mode" | "size" | "mtimeMs" | "ctimeMs"> {
  /** A load depends on a file's content always, and on a folder's only if it listed it. */
  access: Access;
  isRacy: boolean;
}

/** By path, in the order of first use. `null` stands for a path where nothing could be seen. */
export type Dependencies = Map<string, PathState | null>;

/** The disk, with `onAccess` called before each system call, so that a change between the two shows later as a change. */
export function observedDisk(onAccess: (path: string, access: Access) => void): FileSystem {
  const diskAfter = (path: string, access: Access): Volume => {
    onAccess(path, access);
    return DISK_VOLUME;
  };
  return new FileSystem({
    ...DISK_VOLUME,
    lstat: (path) => diskAfter(path, "presence").lstat(path),
    stat: (path) => diskAfter(path, "presence").stat(path),
    list: (path) => diskAfter(path, "content").list(path),
    open: (file, mayBeLink, work) => diskAfter(file.path, "content").open(file, mayBeLink, work),
  });
}

/** Runs `work` on a file system that records. Once `work` is done, that file system records no more. */
export function withDependencies<T>(work: (fs: FileSystem) => T): { result: T; dependencies: Dependencies } {
  const dependencies: Dependencies = new Map();
  let isRecording = true;
  const record = (path: string, access: Access): void => {
    if (!isRecording) return;
    const earlier = dependencies.get(path);
    if (earlier === undefined) dependencies.set(path, stateOf(path, access));
    else if (earlier && access === "content") earlier.access = access;
  };
  try {
    return { result: work(observedDisk(record)), dependencies };
  } finally {
    isRecording = false;
  }
}

/** A path that the load did not depend on cannot have changed it. */
export function hasChanged(dependencies: Dependencies, paths: Iterable<string> = dependencies.keys()): boolean {
  for (const path of paths) {
    const then = dependencies.get(path);
    if (then !== undefined && differs(then, valueOf(DISK_VOLUME.stat(path)))) return true;
  }
  return false;
}

function differs(then: PathState | null, now: FileStats | undefined): boolean {
  if (!then || !now) return Boolean(then) !== Boolean(now);
  if (then.ino !== now.ino || then.mode !== now.mode) return true;
  if (then.access === "presence") return false;
  return then.isRacy || then.size !== now.size || then.mtimeMs !== now.mtimeMs || then.ctimeMs !== now.ctimeMs;
}

function stateOf(path: string, access: Access): PathState | null {
  const now = Date.now();
  const stats = valueOf(DISK_VOLUME.stat(path));
  if (!stats) return null;
  const { ino, mode, size, mtimeMs, ctimeMs } = stats;
  return { ino, mode, size, mtimeMs, ctimeMs, access: stats.isFile() ? "content" : access, isRacy: isRacy(stats, now) };
}
