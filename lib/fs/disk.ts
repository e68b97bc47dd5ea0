/** The system calls that reading makes. */

import {
  closeSync,
  constants,
  existsSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  statSync,
} from "node:fs";
import { dirname, parse as parsePath } from "node:path";
import process from "node:process";
import type { Failure } from "../util/diagnostic.ts";
import { ancestors, child, withSlashes } from "../util/paths.ts";
import { errorCode, retryWhileBusy, systemError, unreadable } from "../util/system_error.ts";
import type { LinkSearch, ReadBytes, Volume } from "./volume.ts";

/** Codes that mean that nothing is, or could be, at a path. */
const ABSENT = new Set<string | undefined>(["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ELOOP"]);
const NO_THROW = { throwIfNoEntry: false } as const;
/** As many as Linux itself follows. */
const MAX_LINKS = 40;

export const DISK_VOLUME: Volume = {
  lstat(path) {
    try {
      return lstatSync(path, NO_THROW);
    } catch (error) {
      // Blame the folder that cannot be entered, so that all paths below it give one diagnostic.
      if (errorCode(error) === "EACCES") return unreadable(ancestors(path).find(existsSync) ?? path, error);
      return unlessAbsent(path, error);
    }
  },

  stat(path) {
    try {
      return statSync(path, NO_THROW);
    } catch (error) {
      return unlessAbsent(path, error);
    }
  },

  readLink(path) {
    try {
      return readlinkSync(path);
    } catch {
      return undefined;
    }
  },

  list(path) {
    try {
      return readdirSync(path, { withFileTypes: true });
    } catch (error) {
      return unreadable(path, error);
    }
  },

  realPath(path, search) {
    try {
      // On Linux, Bun's `realpath` reads /proc, which a bare root folder does not have.
      const isByHand = search.onLink || process.platform === "linux";
      return isByHand ? followLinks(path, search) : exact(realpathSync.native(path));
    } catch (error) {
      return unreadable(path, error);
    }
  },

  open({ path, realPath }, mayBeLink, work) {
    let fd: number;
    try {
      fd = openSync(realPath, constants.O_RDONLY | constants.O_NONBLOCK | (mayBeLink ? 0 : constants.O_NOFOLLOW));
    } catch (error) {
      return unreadable(path, error);
    }
    try {
      return work(readerOf(fd));
    } finally {
      closeSync(fd);
    }
  },

  mountOf: () => undefined,
};

export function readerOf(fd: number): ReadBytes {
  return (into, position) => retryWhileBusy(() => readSync(fd, into, 0, into.length, position));
}

function unlessAbsent(path: string, error: unknown): Failure | undefined {
  return ABSENT.has(errorCode(error)) || path.includes("\0") ? undefined : unreadable(path, error);
}

/** An absolute path with every link resolved. It throws as `realpath` does. */
function followLinks(path: string, { plainFolders, onLink }: LinkSearch): string {
  const remaining: string[] = [];
  let real = "";
  const continueAt = (target: string): void => {
    const { root } = parsePath(target);
    real = root || real;
    remaining.unshift(...withSlashes(target.slice(root.length)).split("/"));
  };
  continueAt(path);
  for (let links = 0; remaining.length > 0;) {
    const name = remaining.shift()!;
    if (name === "..") real = dirname(real);
    if (name === ".." || name === "." || name === "") continue;
    const next = child(real, name);
    const stats = plainFolders?.has(next) ? undefined : lstatSync(next);
    if (stats?.isDirectory()) plainFolders?.add(next);
    if (!stats?.isSymbolicLink()) {
      real = next;
      continue;
    }
    if (++links > MAX_LINKS) throw systemError("ELOOP");
    onLink?.(next);
    continueAt(exact(readlinkSync(next)));
  }
  return real;
}

/** Bytes that are not UTF-8 come back replaced, and the replaced name is that of another file. */
function exact(target: string): string {
  if (target.includes("\ufffd")) throw systemError("EILSEQ");
  return target;
}
