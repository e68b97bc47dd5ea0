/**
 * The one way to write a file: fill a draft beside it, and rename that over it. Whenever the writer is stopped, a
 * reader sees the old file or the new. Each function throws the system's error.
 */

import {
  closeSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { errorCode } from "../util/system_error.ts";

const DRAFT_ENDING = /\.[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\.tmp$/;

export interface Draft {
  path: string;
  /** Adds to its end. */
  write(content: string | Uint8Array): void;
}

/** Whether a name or path is that of a draft, which a writer that was killed leaves behind. */
export function isDraft(path: string): boolean {
  return DRAFT_ENDING.test(path);
}

/**
 * Replaces the file at a real path, and keeps its mode and owner. `fill` gets an empty draft, and returns false to
 * give up. So may `isStillWanted`, which is asked at the last moment. The result is false if either did, or if
 * another writer has cleared the draft away.
 */
export function replaceFile(
  path: string,
  fill: (draft: Draft) => boolean | void,
  isStillWanted: () => boolean = () => true,
): boolean {
  const draft = `${path}.${crypto.randomUUID()}.tmp`;
  const original = statSync(path, { throwIfNoEntry: false });
  // The draft is never open to more readers than the file is.
  const fd = openSync(draft, "wx", original?.mode);
  try {
    try {
      if (fill({ path: draft, write: (content) => writeFileSync(fd, content) }) === false) return false;
      if (original) copyPermissions(original, fd);
      fsyncSync(fd);
    } finally {
      closeSync(fd);
    }
    return isStillWanted() && succeeds(() => renameSync(draft, path), "ENOENT");
  } finally {
    rmSync(draft, { force: true });
  }
}

/** It throws if the owner cannot be kept. The group is kept where the system allows, since its owner may not be in it. */
function copyPermissions({ uid, gid, mode }: Stats, fd: number): void {
  const own = fstatSync(fd);
  if (own.uid !== uid) fchownSync(fd, uid, gid);
  else if (own.gid !== gid) succeeds(() => fchownSync(fd, uid, gid), "EPERM");
  fchmodSync(fd, mode);
}

/** A rename asks only the folder's leave, and so would replace a read-only file. */
export function assertWritable(path: string): void {
  closeSync(openSync(path, "r+"));
}

/** Deletes the drafts of other writers, whether those were killed or are still at work. */
export function clearDrafts(path: string, ownDraft?: string): void {
  const [folder, name] = [dirname(path), basename(path)];
  for (const entry of readdirSync(folder)) {
    const isOfFile = isDraft(entry) && entry.replace(DRAFT_ENDING, "") === name;
    if (isOfFile && join(folder, entry) !== ownDraft) rmSync(join(folder, entry), { force: true });
  }
}

export function makeFolder(path: string): void {
  mkdirSync(path, { recursive: true });
}

/** A link to a folder, with the folders that it lies in. */
export function makeLink(path: string, target: string): void {
  makeFolder(dirname(path));
  symlinkSync(target, path, "dir");
}

/** False if the system reports the `expected` error, as when another process got there first. */
export function succeeds(action: () => void, expected: string): boolean {
  try {
    action();
    return true;
  } catch (error) {
    if (errorCode(error) === expected) return false;
    throw error;
  }
}
