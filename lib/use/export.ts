/** Writes copies of skills into a folder or an archive. All are read before any is written, and nothing is replaced. */

import { basename, dirname, join, relative } from "node:path";
import process from "node:process";
import { zipSync } from "fflate/browser";
import { clearAbandonedDrafts, createFiles, type NewFile } from "../fs/create.ts";
import { DISK } from "../fs/file_system.ts";
import { isOwnFile } from "../fs/reader.ts";
import { isArchiveName, readZip } from "../fs/zip.ts";
import { type Catalog, type Store, storeOf } from "../load/catalog.ts";
import { checkParameter } from "../options/check.ts";
import { FILE_PATH, TEXTS } from "../options/values.ts";
import { causeOf, type Diagnostic, diagnostic, Failure, SkillrootError, valueOf } from "../util/diagnostic.ts";
import { resolveTyped } from "../util/host.ts";
import { ancestors, isWithin } from "../util/paths.ts";
import { errorCode, reasonFor } from "../util/system_error.ts";
import { compareText, quote } from "../util/text.ts";
import type { SeenOptions } from "./marks.ts";
import { readSkills, type SkillFiles } from "./skill_files.ts";

/** A skill that has been written. */
export interface ExportedSkill extends SkillFiles {
  /** The name of its folder: the name that it was asked for by, without what a folder's name cannot hold. */
  folder: string;
}

/** What `exportSkills` wrote. */
export interface Exported {
  /** The folder or archive, as an absolute path. */
  path: string;
  /** In the order asked for. */
  skills: ExportedSkill[];
}

const UNIX = 3;
const SEPARATORS = /[\\/\p{Cc}]+/gu;
const NOT_ON_WINDOWS = /[\\/\p{Cc}<>:"|?*]+|[. ]+$/gu;

/**
 * Writes each skill as `NAME/` into the folder `to`, or into a new archive if `to` ends in `.zip` or `.skill`. If it
 * throws, it has written none of them.
 */
export function exportSkills(
  catalog: Catalog,
  names: readonly string[],
  to: string,
  options: SeenOptions = {},
): Exported {
  checkParameter("names", names, TEXTS);
  checkParameter("to", to, FILE_PATH);
  const store = storeOf(catalog);
  const path = resolveTyped(catalog.host, to);
  const isArchive = isArchiveName(to);
  // An archive may be unpacked on any system.
  const forbidden = isArchive || process.platform === "win32" ? NOT_ON_WINDOWS : SEPARATORS;
  const skills = readSkills(catalog, names, options).map(([typed, skill]): ExportedSkill => {
    const isLocation = /[\\/]/.test(typed);
    // No agent looks in a folder whose name starts with a dot.
    const folder = (isLocation ? skill.name : typed).replace(forbidden, "-").replace(/^[.-]+/, "") || "skill";
    return { ...skill, folder, diagnostics: [...skill.diagnostics, ...notPortable(catalog, skill.name)] };
  });
  assertDistinctFolders(skills, path);

  const files = skills.flatMap(({ folder, files }) =>
    files.map((file) => ({ ...file, path: `${folder}/${file.path}` }))
  );
  if (isArchive) create(store, dirname(path), [{ path: basename(path), data: pack(files, path), executable: false }]);
  else create(store, path, files);
  return { path, skills };
}

/** Claude Code takes a skill's first line for its description, and most that read a copy do not. */
function notPortable({ skills }: Catalog, name: string): Diagnostic[] {
  const skill = skills.find((it) => it.name === name);
  if (!skill || skill.frontmatter.description) return [];
  const cause = "The skill has no description of its own, so its copy will not load with --skills.";
  return [diagnostic("missing-description", skill.path, cause, "Add one, and export it again.")];
}

function cannotExport(path: string, reason: string, hint: string): SkillrootError {
  return new SkillrootError(2, diagnostic("cannot-write", path, `Nothing was exported: ${reason}.`, hint));
}

/** Most file systems of macOS and Windows would merge two names that differ only in case or Unicode form. */
function assertDistinctFolders(skills: ExportedSkill[], path: string): void {
  const owners = new Map<string, string>();
  for (const { name, folder } of skills) {
    const key = folder.normalize().toLowerCase();
    const other = owners.get(key);
    if (other) {
      throw cannotExport(path, `${quote(other)} and ${quote(name)} would share a folder`, "Export them separately.");
    }
    owners.set(key, name);
  }
}

/** The bytes depend on the files alone: `fflate` is plain JavaScript, and the order and the date are fixed. */
function pack(files: NewFile[], path: string): Uint8Array {
  // The format keeps local time, so a local date is written alike in every zone.
  const mtime = new Date(2000, 0, 1, 12);
  const entries = files.toSorted((a, b) => compareText(a.path, b.path)).map(({ path, data, executable }) => {
    const mode = executable ? 0o100755 : 0o100644;
    return [path, [data, { mtime, os: UNIX, attrs: mode << 16 }]];
  });
  const zip = zipSync(Object.fromEntries(entries));
  const read = readZip(zip, path);
  const problem = read instanceof Failure ? read.diagnostic : read.find(({ problem }) => problem)?.problem;
  if (!problem) return zip;
  const cause = `Nothing was exported, since the archive would not load. ${causeOf(problem)}`;
  throw new SkillrootError(2, diagnostic(problem.code, path, cause, "Export to a folder instead."));
}

function create({ layout: { places, trust } }: Store, folder: string, files: NewFile[]): void {
  const existing = ancestors(folder).find((path) => valueOf(DISK.lstat(path))) ?? folder;
  if (!DISK.isFolder(existing)) throw cannotExport(existing, "this is not a folder", "Name another place.");
  const realExisting = DISK.canonical(existing);
  const realPath = join(realExisting, relative(existing, folder));
  // A clone can hold a link at the name that its README tells people to write to.
  if (isWithin(places.projectRoot, folder) && trust.project.refusal({ path: folder, realPath }, "any")) {
    throw cannotExport(folder, "a link in the project leads outside it", "Name the real folder, or pass --approve.");
  }
  const assertFree = (): void => {
    const targets = new Set(files.map(({ path }) => join(folder, path.split("/")[0])));
    const taken = [...targets].find((path) => valueOf(DISK.lstat(path)));
    if (taken) throw cannotExport(taken, "this is already there", "Remove it first, or name another place.");
  };
  assertFree();
  try {
    clearAbandonedDrafts(realExisting, (path) => isOwnFile(DISK, path));
    createFiles(realPath, realExisting, files);
  } catch (error) {
    if (!errorCode(error)) throw error;
    // Another writer may have come between.
    assertFree();
    if (errorCode(error) === "EEXIST") {
      throw cannotExport(folder, "this file system takes two of the files' names for one", "Rename one of them.");
    }
    throw cannotExport(folder, reasonFor(error), "Name a place that can be written to, and has room.");
  }
}
