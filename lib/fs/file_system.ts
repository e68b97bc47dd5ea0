/** What loading asks of a volume. Nothing here throws, waits on a pipe, or reads past a limit. */

import { Buffer } from "node:buffer";
import { dirname } from "node:path";
import { Failure, failure, valueOf } from "../util/diagnostic.ts";
import { MAX_FILE_BYTES } from "../util/limits.ts";
import { child } from "../util/paths.ts";
import { systemError, unreadable } from "../util/system_error.ts";
import { compareText, decodeText } from "../util/text.ts";
import { DISK_VOLUME, readerOf } from "./disk.ts";
import type { FileStats, FolderEntry, ReadBytes, ResolvedPath, Volume } from "./volume.ts";

export type { ResolvedPath };

/** Gives a result, or `undefined` to ask for more. It must not keep `bytes`, which the next read overwrites. */
export type ParseStart<T> = (bytes: Buffer, isWholeFile: boolean) => T | undefined;

export const wholeFile: ParseStart<Uint8Array> = (bytes, isWhole) => isWhole ? new Uint8Array(bytes) : undefined;

/** A file system that keeps whole seconds may count them in twos. Any other follows the kernel's clock. */
const COARSE_TICK_MS = 2000;
export const FINE_TICK_MS = 20;
/** Holds the whole frontmatter of almost every skill. One buffer serves all of them. */
const FIRST_BUFFER = Buffer.allocUnsafe(1024);
const BUFFER_GROWTH = 16;

export class FileSystem {
  /** Within `trustingFolders`, those that have been found to be no links. */
  #plainFolders?: Set<string>;

  constructor(readonly volume: Volume) {}

  /** What is at `path` itself, even if that is a link; `undefined` if nothing is. */
  lstat(path: string): FileStats | Failure | undefined {
    return this.volume.lstat(path);
  }

  /** What `path` leads to; `undefined` if nothing is there. */
  stat(path: string): FileStats | Failure | undefined {
    const stats = this.lstat(path);
    if (!valueOf(stats)?.isSymbolicLink()) return stats;
    const hint = "Point it at something that exists, or remove it.";
    return this.volume.stat(path) ?? failure("broken-link", path, "The link leads nowhere.", hint);
  }

  exists(path: string): boolean {
    return valueOf(this.stat(path)) !== undefined;
  }

  isFolder(path: string): boolean {
    return valueOf(this.stat(path))?.isDirectory() ?? false;
  }

  isFile(path: string): boolean {
    return valueOf(this.stat(path))?.isFile() ?? false;
  }

  isLink(path: string): boolean {
    return valueOf(this.lstat(path))?.isSymbolicLink() ?? false;
  }

  /** `path` itself, or the nearest place above it where something is, even a dead link or what cannot be read. */
  nearestPresent(path: string): string {
    while (!this.lstat(path) && path !== dirname(path)) path = dirname(path);
    return path;
  }

  /** True if something is at `path`, other than an empty folder. */
  holdsAnything(path: string): boolean {
    return this.exists(path) && valueOf(this.list(path))?.length !== 0;
  }

  /** False for a path in an archive, or in anything else that only skillroot can open. */
  isOnDisk(path: string): boolean {
    return this.volume.mountOf(path) === undefined;
  }

  /** It changes whenever the file does. There is none for a file that could change and keep it. */
  fingerprint(path: string): string | undefined {
    const stats = valueOf(this.volume.stat(path));
    return stats && !isRacy(stats) ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : undefined;
  }

  /** A folder's entries in code-unit order. */
  list(path: string): FolderEntry[] | Failure {
    const entries = this.volume.list(path);
    return entries instanceof Failure ? entries : entries.sort((a, b) => compareText(a.name, b.name));
  }

  /** The names in a folder, if it is there. */
  namesIn(folder: string): string[] {
    return valueOf(this.list(folder))?.map(({ name }) => name) ?? [];
  }

  /** A load resolves the same folders many times, and like a walk it may take them to stay. A later read may not. */
  trustingFolders<T>(work: () => T): T {
    const outer = this.#plainFolders;
    this.#plainFolders ??= new Set();
    try {
      return work();
    } finally {
      this.#plainFolders = outer;
    }
  }

  /** `onLink` is told where each link on the way really lies. */
  realPath(path: string, onLink?: (link: string) => void): string | Failure {
    return this.volume.realPath(path, { plainFolders: this.#plainFolders, onLink });
  }

  /** Only a link needs a system call: any other entry's real path follows from its folder's. */
  realPathOfEntry(folder: ResolvedPath, entry: FolderEntry): string | Failure {
    // A name that is not UTF-8 comes back replaced, and a link may have that very name.
    const mayBeLink = entry.isSymbolicLink() || entry.name.includes("\ufffd");
    return mayBeLink ? this.realPath(child(folder.path, entry.name)) : child(folder.realPath, entry.name);
  }

  /** For comparing places: the real path, or the path itself if it leads nowhere. */
  canonical(path: string): string {
    return valueOf(this.realPath(path)) ?? path;
  }

  /** Reads no more than `parse` needs. It judges nothing: a file that was found is read through a `Reader`. */
  read<T>(file: ResolvedPath, parse: ParseStart<T>, limit: number): T | Failure {
    return this.volume.open(file, false, (read) => readUntilParsed(read, file.path, parse, limit, FIRST_BUFFER));
  }

  /** A file that the caller hands over by name. It may be a pipe, as a shell's `<(command)` is. */
  namedText(path: string, limit: number = MAX_FILE_BYTES): string | Failure {
    const stats = this.stat(path) ?? failure("missing-path", path, "There is no such file.", "Check the path.");
    if (stats instanceof Failure) return stats;
    if (!stats.isFile() && !stats.isFIFO()) return notRegular(path);
    if (stats.size > limit) return fileTooLarge(path, limit);
    const text = this.volume.open({ path, realPath: path }, true, (read) => readText(read, path, limit, stats.size));
    if (text !== "" || stats.isFile()) return text;
    return failure("unreadable", path, "The pipe gave no text.", "Start its writer first, or use a regular file.");
  }
}

/** The disk, with nothing mounted or recorded. */
export const DISK: FileSystem = new FileSystem(DISK_VOLUME);

/** True if it changed so lately that another change might leave its times as they are, or if it has no times. */
export function isRacy({ mtimeMs, ctimeMs }: FileStats, now: number = Date.now()): boolean {
  const isSettled = (time: number): boolean =>
    Math.abs(now - time) > (time % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS);
  return !isSettled(mtimeMs) || !isSettled(ctimeMs);
}

export function readStdin(label: string): string | Failure {
  return readText(readerOf(0), label, MAX_FILE_BYTES);
}

export function notRegular(path: string): Failure {
  return failure("unreadable", path, "It is not a regular file.", "Replace it with one, or remove it.");
}

export function vanished(path: string): Failure {
  return unreadable(path, systemError("ENOENT"));
}

export function fileTooLarge(path: string, limit: number): Failure {
  return failure("too-large", path, `The file is larger than the limit of ${limit / 2 ** 20} MiB.`, "Make it smaller.");
}

function readText(read: ReadBytes, path: string, limit: number, size: number = 0): string | Failure {
  const parse: ParseStart<string | Failure> = (bytes, isWhole) => isWhole ? decodeText(bytes, path) : undefined;
  return readUntilParsed(read, path, parse, limit, Buffer.allocUnsafe(size + 1));
}

function readUntilParsed<T>(
  read: ReadBytes,
  path: string,
  parse: ParseStart<T>,
  limit: number,
  buffer: Buffer,
): T | Failure {
  let length = 0;
  while (length <= limit) {
    if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(length * BUFFER_GROWTH, limit + 1));
    let count: number;
    try {
      count = read(length === 0 ? buffer : buffer.subarray(length), null);
    } catch (error) {
      return unreadable(path, error);
    }
    length += count;
    const result = parse(buffer.subarray(0, length), count === 0);
    if (result !== undefined) return result;
  }
  return fileTooLarge(path, limit);
}
