/**
 * Every file that was found is judged and opened here, and nowhere else.
 *
 * - What is judged is the real path, and that very path is opened, without following a link.
 * - Each read is judged anew, since a link may have been put in a file's place.
 * - A refusal holds nothing of the file: no content, and not where it really is.
 */

import { basename, dirname, isAbsolute, resolve } from "node:path";
import process from "node:process";
import { type Diagnostic, diagnostic, Failure, failure, valueOf } from "../util/diagnostic.ts";
import { MAX_FILE_BYTES } from "../util/limits.ts";
import { isWithin } from "../util/paths.ts";
import { decodeText, quote } from "../util/text.ts";
import {
  type FileSystem,
  fileTooLarge,
  notRegular,
  type ParseStart,
  type ResolvedPath,
  vanished,
  wholeFile,
} from "./file_system.ts";
import type { FileStats } from "./volume.ts";

/** Where the files that a stranger supplies may really be. */
export interface AllowedRoots {
  /** Real paths. */
  folders: readonly string[];
  /** Who supplies the files, to start a refusal with. By default it is the project. */
  supplier?: string;
  /** What the folders are called in a refusal. */
  name: string;
  /** What would lift the confinement. */
  remedy: string;
}

export interface Confinement {
  /** Without them, a file may be anywhere. */
  roots?: AllowedRoots;
  /** The roots that bind one link, for a link that someone else has put among trusted files. */
  rootsOfLink?(link: string): AllowedRoots | undefined;
  /** The real roots of repositories in the project that the user has denied. */
  denied?: readonly string[];
  /** True in a folder that anyone may write to. */
  ownFilesOnly?: boolean;
}

/** The endings that a real file's name may have. By default it is that of the name by which it was asked for. */
export type FileTypes = readonly string[] | "any";

type SizedFile = ResolvedPath & { size: number };

/** Git checks a link out as a file of this size at most, where links are not supported. */
const LONGEST_LINK_TEXT = 256;

export class Reader {
  constructor(readonly fs: FileSystem, readonly confinement: Confinement = {}) {}

  /** The same reader, with more folders allowed. */
  widened(folders: string[]): Reader {
    const { roots } = this.confinement;
    if (!roots) return this;
    return new Reader(this.fs, { ...this.confinement, roots: { ...roots, folders: [...roots.folders, ...folders] } });
  }

  allows(realPath: string): boolean {
    return this.confinement.roots?.folders.some((folder) => isWithin(folder, realPath)) ?? true;
  }

  /** Why the file may not be read; `undefined` if it may. */
  refusal(file: ResolvedPath, types?: FileTypes): Failure | undefined {
    const { roots, rootsOfLink, ownFilesOnly, denied } = this.confinement;
    let refusal = roots && outsideOf(roots, file, types);
    if (denied?.some((root) => isWithin(root, file.realPath))) refusal ??= inDeniedRepository(file.path);
    if (ownFilesOnly) refusal ??= this.#anothersFile(file);
    if (refusal || !rootsOfLink || file.path === file.realPath) return refusal;
    this.fs.realPath(file.path, (link) => {
      const linkRoots = rootsOfLink(link);
      refusal ??= linkRoots && outsideOf(linkRoots, file, types);
    });
    return refusal;
  }

  /** Why a folder may not be listed; `undefined` if it may. */
  folderRefusal(path: string): Failure | undefined {
    return this.refusal({ path, realPath: this.fs.canonical(path) }, "any");
  }

  /** What `path` leads to. A dead link says where it points, unless it lies where this reader may not look. */
  stat(path: string): FileStats | Failure | undefined {
    const stats = this.fs.stat(path);
    if (!(stats instanceof Failure) || stats.diagnostic.code !== "broken-link") return stats;
    const target = this.folderRefusal(dirname(path)) ? undefined : this.fs.volume.readLink(path);
    if (target === undefined) return stats;
    return failure("broken-link", path, `The link to ${quote(target)} leads nowhere.`, stats.diagnostic.hint);
  }

  /** `read` for a file that has just been resolved, and whose size was seen. */
  start<T>(file: SizedFile, parse: ParseStart<T>, limit: number = MAX_FILE_BYTES, types?: FileTypes): T | Failure {
    return this.refusal(file, types) ??
      (file.size > limit ? fileTooLarge(file.path, limit) : this.fs.read(file, parse, limit));
  }

  /** As much of a file as `parse` needs. The file must be there. */
  read<T>(file: string | ResolvedPath, parse: ParseStart<T>, limit?: number, types?: FileTypes): T | Failure {
    const path = typeof file === "string" ? file : file.path;
    const stats = this.stat(path) ?? vanished(path);
    if (stats instanceof Failure) return stats;
    if (!stats.isFile()) return notRegular(path);
    const realPath = typeof file === "string" ? this.fs.realPath(path) : file.realPath;
    return realPath instanceof Failure
      ? realPath
      : this.start({ path, realPath, size: stats.size }, parse, limit, types);
  }

  bytes(file: string | ResolvedPath, limit?: number, types?: FileTypes): Uint8Array | Failure {
    return this.read(file, wholeFile, limit, types);
  }

  /** The text of a file, which must be there. */
  text(path: string, types?: FileTypes): string | Failure {
    const bytes = this.bytes(path, MAX_FILE_BYTES, types);
    return bytes instanceof Failure ? bytes : decodeText(bytes, path);
  }

  /** The text of a file; `undefined` if there is none. */
  optionalText(path: string): string | Failure | undefined {
    return this.fs.stat(path) && this.text(path);
  }

  /** A finding if the file is a link that git checked out as text, and its target passes `couldBeMeant`. */
  linkAsText(path: string, couldBeMeant?: (target: string) => boolean): Diagnostic | undefined {
    const stats = valueOf(this.fs.lstat(path));
    if (!stats?.isFile() || !mayBeLinkAsText(stats)) return undefined;
    const target = valueOf(this.text(path, "any"))?.trim();
    if (!target || target.includes("\n") || isAbsolute(target)) return undefined;
    const place = resolve(dirname(path), target);
    if (!(couldBeMeant?.(place) ?? this.fs.exists(place))) return undefined;
    const cause = "The file holds only a path, as a link does when git checks it out as text. It was not followed.";
    const hint = "Check it out again with core.symlinks=true, or copy the target here.";
    return diagnostic("link-as-text", path, cause, hint);
  }

  #anothersFile({ path, realPath }: ResolvedPath): Failure | undefined {
    const places = [path, realPath];
    this.fs.realPath(path, (link) => this.allows(link) && places.push(link));
    if (places.every((place) => isOwnFile(this.fs, place))) return undefined;
    const cause = "Anyone may write to this folder above the project, and the file is not this user's own.";
    return failure("outside-project", path, cause, "Remove it, or copy it into the project.");
  }
}

export function mayBeLinkAsText({ size }: { size: number }): boolean {
  return size <= LONGEST_LINK_TEXT;
}

/** Windows has no user ids, and no folder that is shared in the way of `/tmp`. */
export function isOwnFile(fs: FileSystem, path: string): boolean {
  return process.platform === "win32" || valueOf(fs.lstat(path))?.uid === process.getuid!();
}

function outsideOf(roots: AllowedRoots, { path, realPath }: ResolvedPath, types?: FileTypes): Failure | undefined {
  const refuse = (fault: string): Failure =>
    failure(
      "outside-project",
      path,
      `${roots.supplier ?? "The project"} supplies this path, but it ${fault}.`,
      roots.remedy,
    );
  if (!roots.folders.some((folder) => isWithin(folder, realPath))) return refuse(`leads outside ${roots.name}`);
  // The usual file is no link, and so is of the type that its name says.
  if (types === "any" || (!types && path === realPath)) return undefined;
  const wanted = types ?? [fileTypeOf(path)];
  return wanted.includes(fileTypeOf(realPath)) ? undefined : refuse(`is not really a ${wanted[0]} file`);
}

function inDeniedRepository(path: string): Failure {
  const hint = 'If you trust it, run "skillroot trust allow" there.';
  return failure("untrusted", path, "This lies in a repository that is untrusted.", hint);
}

/** A name from its last dot, so that `.gitignore` and `.env` are types of their own. */
export function fileTypeOf(path: string): string {
  return (/\.[^.\\/]*$/.exec(path)?.[0] ?? basename(path)).toLowerCase();
}
