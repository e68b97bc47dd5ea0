/** The system calls that loading makes. Nothing here throws, waits on a pipe, or reads past a limit. */

import { Buffer } from "node:buffer";
import {
  closeSync,
  constants,
  type Dirent,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { dirname, parse as parsePath } from "node:path";
import process from "node:process";
import { Failure, failure, valueOf } from "../util/diagnostic.ts";
import { MAX_FILE_BYTES } from "../util/limits.ts";
import { ancestors, child, withSlashes } from "../util/paths.ts";
import { errorCode, retryWhileBusy, systemError, unreadable } from "../util/system_error.ts";
import { compareText, decodeText } from "../util/text.ts";

/** What a caller learns of a path: only what is there, or its content too. */
export type Access = "presence" | "content";

/** A path with the place that it leads to. */
export interface ResolvedPath {
  /** As found, with links unresolved. Messages use this one. */
  path: string;
  realPath: string;
}

export interface OpenFile {
  size: number;
  /** The next read overwrites the bytes. A part that cannot be read comes back short. */
  read(offset: number, length: number): Buffer;
}

/** Gives a result, or `undefined` to ask for more. It must not keep `bytes`, which the next read overwrites. */
export type ParseStart<T> = (bytes: Buffer, isWholeFile: boolean) => T | undefined;

export const wholeFile: ParseStart<Uint8Array> = (bytes, isWhole) => isWhole ? new Uint8Array(bytes) : undefined;

/** Codes that mean that nothing is, or could be, at a path. */
const ABSENT = new Set<string | undefined>(["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ELOOP"]);
const NO_THROW = { throwIfNoEntry: false } as const;
/** As many as Linux itself follows. */
const MAX_LINKS = 40;
/** Holds the whole frontmatter of almost every skill. One buffer serves all of them. */
const FIRST_BUFFER = Buffer.allocUnsafe(1024);
const BUFFER_GROWTH = 16;

export class FileSystem {
  /** Within `trustingFolders`, those that have been found to be no links. */
  #plainFolders?: Set<string>;

  /** `onAccess` is called before each system call, so that a change between the two shows later as a change. */
  constructor(readonly onAccess?: (path: string, access: Access) => void) {}

  /** What is at `path` itself, even if that is a link; `undefined` if nothing is. */
  lstat(path: string): Stats | Failure | undefined {
    this.onAccess?.(path, "presence");
    try {
      return lstatSync(path, NO_THROW);
    } catch (error) {
      if (ABSENT.has(errorCode(error)) || path.includes("\0")) return undefined;
      if (errorCode(error) !== "EACCES") return unreadable(path, error);
      // Blame the folder that cannot be entered, so that all paths below it give one diagnostic.
      return unreadable(ancestors(path).find(existsSync) ?? path, error);
    }
  }

  followLink(path: string): Stats | Failure {
    this.onAccess?.(path, "presence");
    try {
      return statSync(path);
    } catch (error) {
      if (!ABSENT.has(errorCode(error))) return unreadable(path, error);
      const hint = "Point it at something that exists, or remove it.";
      return failure("broken-link", path, "The link leads nowhere.", hint);
    }
  }

  /** What `path` leads to; `undefined` if nothing is there. */
  stat(path: string): Stats | Failure | undefined {
    const stats = this.lstat(path);
    return valueOf(stats)?.isSymbolicLink() ? this.followLink(path) : stats;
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

  /** True if something is at `path`, other than an empty folder. */
  holdsAnything(path: string): boolean {
    return this.exists(path) && valueOf(this.list(path))?.length !== 0;
  }

  /** A folder's entries in code-unit order. */
  list(path: string): Dirent[] | Failure {
    this.onAccess?.(path, "content");
    try {
      return readdirSync(path, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
    } catch (error) {
      return unreadable(path, error);
    }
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
    try {
      // On Linux, Bun's `realpath` reads /proc, which a bare root folder does not have.
      const isByHand = onLink || process.platform === "linux";
      return isByHand ? followLinks(path, this.#plainFolders, onLink) : exact(realpathSync.native(path));
    } catch (error) {
      return unreadable(path, error);
    }
  }

  /** Only a link needs a system call: any other entry's real path follows from its folder's. */
  realPathOfEntry(folder: ResolvedPath, entry: Dirent): string | Failure {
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
    return this.#opened(file, constants.O_NOFOLLOW, (fd) => readUntilParsed(fd, file.path, parse, limit, FIRST_BUFFER));
  }

  /** For a large file that the caller names, and of which little is needed. */
  withOpenFile<T>(path: string, work: (file: OpenFile) => T): T | Failure {
    if (!this.isFile(path)) return notRegular(path);
    return this.#opened({ path, realPath: path }, 0, (fd) => {
      const { size } = fstatSync(fd);
      let buffer = Buffer.alloc(0);
      const read = (offset: number, wanted: number): Buffer => {
        const length = Math.min(wanted, size - offset);
        // Fresh memory costs several times as much as the read that fills it.
        if (length > buffer.length) buffer = Buffer.allocUnsafe(2 * length);
        try {
          return buffer.subarray(0, offset < 0 ? 0 : readSync(fd, buffer, 0, length, offset));
        } catch {
          return Buffer.alloc(0);
        }
      };
      return work({ size, read });
    });
  }

  /** A file that the caller hands over by name. It may be a pipe, as a shell's `<(command)` is. */
  namedText(path: string, limit: number = MAX_FILE_BYTES): string | Failure {
    const stats = this.stat(path) ?? failure("missing-path", path, "There is no such file.", "Check the path.");
    if (stats instanceof Failure) return stats;
    if (!stats.isFile() && !stats.isFIFO()) return notRegular(path);
    if (stats.size > limit) return fileTooLarge(path, limit);
    const text = this.#opened({ path, realPath: path }, 0, (fd) => readText(fd, path, limit, stats.size));
    if (text !== "" || stats.isFile()) return text;
    return failure("unreadable", path, "The pipe gave no text.", "Start its writer first, or use a regular file.");
  }

  #opened<T>({ path, realPath }: ResolvedPath, flags: number, work: (fd: number) => T): T | Failure {
    this.onAccess?.(path, "content");
    let fd: number;
    try {
      fd = openSync(realPath, constants.O_RDONLY | constants.O_NONBLOCK | flags);
    } catch (error) {
      return unreadable(path, error);
    }
    try {
      return work(fd);
    } finally {
      closeSync(fd);
    }
  }
}

/** The file system with nothing recorded. */
export const DISK: FileSystem = new FileSystem();

export function readStdin(label: string): string | Failure {
  return readText(0, label, MAX_FILE_BYTES);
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

function readText(fd: number, path: string, limit: number, size: number = 0): string | Failure {
  const parse: ParseStart<string | Failure> = (bytes, isWhole) => isWhole ? decodeText(bytes, path) : undefined;
  return readUntilParsed(fd, path, parse, limit, Buffer.allocUnsafe(size + 1));
}

function readUntilParsed<T>(
  fd: number,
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
      count = retryWhileBusy(() => readSync(fd, buffer, length, buffer.length - length, null));
    } catch (error) {
      return unreadable(path, error);
    }
    length += count;
    const result = parse(buffer.subarray(0, length), count === 0);
    if (result !== undefined) return result;
  }
  return fileTooLarge(path, limit);
}

/** An absolute path with every link resolved. It throws as `realpath` does. */
function followLinks(path: string, plainFolders?: Set<string>, onLink?: (link: string) => void): string {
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
