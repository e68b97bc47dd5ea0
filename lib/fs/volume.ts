/** Where files are kept. The disk is one volume, and a tree in memory is another. */

import type { Failure } from "../util/diagnostic.ts";

/** A path with the place that it leads to. */
export interface ResolvedPath {
  /** As found, with links unresolved. Messages use this one. */
  path: string;
  realPath: string;
}

export interface FileKind {
  isFile(): boolean;
  isDirectory(): boolean;
  isSymbolicLink(): boolean;
  isFIFO(): boolean;
}

export interface FolderEntry extends FileKind {
  name: string;
}

export interface FileStats extends FileKind {
  size: number;
  mode: number;
  uid: number;
  ino: number;
  mtimeMs: number;
  ctimeMs: number;
}

/** Fills `into` from `position`, or else from where the last read ended. It gives the count, or throws as the system does. */
export type ReadBytes = (into: Uint8Array, position: number | null) => number;

export interface LinkSearch {
  /** Folders that are known to be no links. More are added as they are found. */
  plainFolders?: Set<string>;
  /** Told where each link on the way really lies. */
  onLink?(link: string): void;
}

/** Paths are absolute. No method throws, or waits on a pipe. */
export interface Volume {
  /** What is at `path` itself, even if that is a link; `undefined` if nothing is. */
  lstat(path: string): FileStats | Failure | undefined;
  /** What `path` leads to; `undefined` if it leads nowhere. */
  stat(path: string): FileStats | Failure | undefined;
  /** What a link says, as it was written. */
  readLink(path: string): string | undefined;
  /** In any order. */
  list(path: string): FolderEntry[] | Failure;
  realPath(path: string, search: LinkSearch): string | Failure;
  /** Opens the real path for as long as `work` takes. Unless `mayBeLink`, a link that has taken its place is refused. */
  open<T>(file: ResolvedPath, mayBeLink: boolean, work: (read: ReadBytes) => T): T | Failure;
  /** The top of the tree in memory that holds `path`; `undefined` for a path on the disk. */
  mountOf(path: string): string | undefined;
}
