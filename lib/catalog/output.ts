/** Writes a file that the caller names, and replaces nothing but an earlier one of the same kind. */

import type { Buffer } from "node:buffer";
import { basename, dirname } from "node:path";
import { DISK, type ResolvedPath } from "../fs/file_system.ts";
import { clearDrafts, type Draft, replaceFile } from "../fs/write.ts";
import { type Config, reconfigured } from "../load/config.ts";
import { Layout } from "../load/layout.ts";
import { causeOf, diagnostic, DISCARD, Failure, SkillrootError, valueOf } from "../util/diagnostic.ts";
import { resolveTyped } from "../util/host.ts";
import { child, isWithin } from "../util/paths.ts";
import { errorCode, reasonFor } from "../util/system_error.ts";

export interface OutputKind {
  /** As in "Cannot write the lock". */
  noun: string;
  /** How much of a file `isOwn` needs to see. */
  bytesToTell: number;
  isOwn(start: Buffer): boolean;
}

/** Returns what `fill` did, with the path that was written. */
export function writeOutput<Made>(
  config: Config,
  typed: string,
  kind: OutputKind,
  fill: (draft: Draft, realPath: string) => Made,
): Made & { path: string } {
  const path = resolveTyped(config.host, typed);
  const cannotWrite = (reason: string, hint: string): SkillrootError =>
    new SkillrootError(2, diagnostic("cannot-write", path, `Cannot write the ${kind.noun}: ${reason}.`, hint));
  const realPath = DISK.isLink(path) ? DISK.canonical(path) : child(DISK.canonical(dirname(path)), basename(path));
  const refusal = refusalOf(config, { path, realPath }, kind);
  if (refusal) throw cannotWrite(...refusal);

  const inode = (): number | undefined => valueOf(DISK.stat(realPath))?.ino;
  const before = inode();
  try {
    try {
      let made!: Made;
      const isReplaced = replaceFile(realPath, (draft) => void (made = fill(draft, realPath)));
      // A writer that finishes clears all drafts. If that took this one's, the later file stands, as if it came after.
      if (isReplaced || inode() !== before) return { path, ...made };
    } finally {
      clearDrafts(realPath);
    }
  } catch (error) {
    if (!errorCode(error) || error instanceof SkillrootError) throw error;
    throw cannotWrite(reasonFor(error), "Name a file in a folder that can be written to, and has room.");
  }
  throw cannotWrite("another process removed the draft", "Run again.");
}

function refusalOf(config: Config, file: ResolvedPath, kind: OutputKind): [reason: string, hint: string] | undefined {
  const { places, trust } = new Layout(reconfigured(config, { scope: [], approve: config.options.approve }), DISCARD);
  const another = "Name another file, or remove this one first.";
  // A clone can hold a link at the name that its README tells people to write to.
  if (isWithin(places.projectRoot, file.path) && trust.project.refusal(file, "any")) {
    return ["a link in the project leads outside it", "Name the real file, or pass --approve."];
  }
  if (!DISK.isFolder(dirname(file.path))) return ["its folder is not there", "Make the folder first."];
  const stats = DISK.stat(file.path);
  if (!stats) return undefined;
  if (stats instanceof Failure || !stats.isFile()) return ["what is there is not a regular file", another];
  // An empty file is what a failed redirection or `mktemp` leaves, but a link to one may be someone else's.
  if (stats.size === 0 && !DISK.isLink(file.path)) return undefined;
  const isOwn = DISK.read(
    file,
    (start, isWhole) => isWhole || start.length >= kind.bytesToTell ? kind.isOwn(start) : undefined,
    kind.bytesToTell,
  );
  if (isOwn instanceof Failure) {
    return [`the file that is there cannot be read (${causeOf(isOwn.diagnostic)})`, another];
  }
  return isOwn ? undefined : [`the file that is there is no ${kind.noun}, and was left as it is`, another];
}
