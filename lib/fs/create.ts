/**
 * Makes new files and folders, all or none. They are written in a hidden draft and then moved into place, so a writer
 * that is killed leaves no part of one. Each function throws the system's error.
 */

import { lstatSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDraft, makeFolder } from "./write.ts";

export interface NewFile {
  /** Relative, with forward slashes. */
  path: string;
  data: Uint8Array;
  executable: boolean;
}

const DRAFT_PREFIX = ".skillroot.";
/** No writer is still at work on a draft of this age. */
const ABANDONED_MS = 60 * 60 * 1000;

/** The draft goes in `existing`, which is `folder` or the nearest one above it that is there. */
export function createFiles(folder: string, existing: string, files: readonly NewFile[]): void {
  const draft = join(existing, `${DRAFT_PREFIX}${crypto.randomUUID()}.tmp`);
  mkdirSync(draft, 0o700);
  const moved: string[] = [];
  try {
    for (const { path, data, executable } of files) {
      makeFolder(dirname(join(draft, path)));
      writeFileSync(join(draft, path), data, { flag: "wx", mode: executable ? 0o777 : 0o666 });
    }
    makeFolder(folder);
    for (const item of readdirSync(draft, { withFileTypes: true })) {
      // A rename would replace a file, so its name is claimed first. It never replaces a folder that holds anything.
      if (item.isFile()) writeFileSync(join(folder, item.name), "", { flag: "wx" });
      renameSync(join(draft, item.name), join(folder, item.name));
      moved.push(item.name);
    }
  } catch (error) {
    for (const name of moved) renameSync(join(folder, name), join(draft, name));
    rmSync(draft, { recursive: true, force: true });
    throw error;
  }
  try {
    rmdirSync(draft);
  } catch {
    // The files are in place. Windows may hold an empty folder open, and a later writer clears it.
  }
}

/** Deletes what this user's writers left in a folder when they were killed. */
export function clearAbandonedDrafts(folder: string, isOwn: (path: string) => boolean): void {
  for (const name of readdirSync(folder).filter((name) => name.startsWith(DRAFT_PREFIX) && isDraft(name))) {
    const path = join(folder, name);
    const changed = lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - changed > ABANDONED_MS && isOwn(path)) rmSync(path, { recursive: true, force: true });
  }
}
