/**
 * Records the paths that a load depended on, to tell later whether another load would find the same.
 *
 * It asks the file system and watches nothing, so no watch limit, bind mount or network disk can hide a change.
 */

import { type Stats, statSync } from "node:fs";
import { type Access, FileSystem } from "./file_system.ts";

/** Enough of what was at a path to tell that it has changed. */
export interface Fingerprint extends Pick<Stats, "ino" | "mode" | "size" | "mtimeMs" | "ctimeMs"> {
  isFile: boolean;
  /** A load depends on a file's content always, and on a folder's only if it listed it. */
  access: Access;
  /** It had changed so lately that another change might leave its times as they are. */
  isRacy: boolean;
}

/** By path, in the order of first use. `null` stands for a path where nothing could be seen. */
export type Dependencies = Map<string, Fingerprint | null>;

/** A file system that keeps whole seconds may count them in twos. Any other follows the kernel's clock. */
const COARSE_TICK_MS = 2000;
export const FINE_TICK_MS = 20;

/** Runs `work` on a file system that records. Once `work` is done, that file system records no more. */
export function withDependencies<T>(work: (fs: FileSystem) => T): { result: T; dependencies: Dependencies } {
  const dependencies: Dependencies = new Map();
  let isRecording = true;
  const record = (path: string, access: Access): void => {
    if (!isRecording) return;
    const earlier = dependencies.get(path);
    if (earlier === undefined) dependencies.set(path, fingerprintOf(path, access));
    else if (earlier && access === "content") earlier.access = access;
  };
  try {
    return { result: work(new FileSystem(record)), dependencies };
  } finally {
    isRecording = false;
  }
}

/** A path that the load did not depend on cannot have changed it. */
export function hasChanged(dependencies: Dependencies, paths: Iterable<string> = dependencies.keys()): boolean {
  for (const path of paths) {
    const then = dependencies.get(path);
    if (then !== undefined && differs(then, statsAt(path))) return true;
  }
  return false;
}

/** What a path leads to, if it can be seen. The load itself reports why it cannot. */
export function statsAt(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function differs(then: Fingerprint | null, now: Stats | undefined): boolean {
  if (!then || !now) return Boolean(then) !== Boolean(now);
  if (then.ino !== now.ino || then.mode !== now.mode) return true;
  if (then.access === "presence") return false;
  return then.isRacy || then.size !== now.size || then.mtimeMs !== now.mtimeMs || then.ctimeMs !== now.ctimeMs;
}

export function fingerprintOf(path: string, access: Access): Fingerprint | null {
  const now = Date.now();
  const stats = statsAt(path);
  if (!stats) return null;
  const { ino, mode, size, mtimeMs, ctimeMs } = stats;
  const isThisTick = (time: number): boolean =>
    Math.abs(now - time) <= (time % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS);
  const [isFile, isRacy] = [stats.isFile(), isThisTick(mtimeMs) || isThisTick(ctimeMs)];
  return { ino, mode, size, mtimeMs, ctimeMs, isFile, access: isFile ? "content" : access, isRacy };
}
