/** Gives a copy of a skill: its own file and the bundled ones, read through the store like any that a model asks for. */

import { join } from "node:path";
import { MAX_UNPACKED_BYTES } from "../fs/zip.ts";
import type { Catalog, Store } from "../load/catalog.ts";
import { leftOutPlaces } from "../load/filter.ts";
import { checkOptions, checkParameter } from "../options/check.ts";
import { TEXT } from "../options/values.ts";
import { SKILL_FILE } from "../parse/dialect.ts";
import type { Skill } from "../parse/skill.ts";
import { type Code, type Diagnostic, diagnostic, orThrow, SkillrootError, valueOf } from "../util/diagnostic.ts";
import { ancestors } from "../util/paths.ts";
import { firstDefined } from "../util/values.ts";
import { MARK_KEYS, type SeenOptions } from "./marks.ts";
import { SkillRequest } from "./request.ts";

/** One file of a skill. */
export interface ExportedFile {
  /** From the skill's folder, with forward slashes. The skill's own file is always `SKILL.md`. */
  path: string;
  /** Its exact bytes. */
  data: Uint8Array;
  /** Whether it may be run. */
  executable: boolean;
}

/** All that a copy of a skill needs. */
export interface SkillFiles {
  /** The skill's full name. */
  name: string;
  /** `SKILL.md`, and then the bundled files. */
  files: ExportedFile[];
  /** A `not-exported` for each file or folder that was left out, and what else was noticed. */
  diagnostics: Diagnostic[];
}

/** After one of these a copy would lack files, and nobody could say which. */
const GAPS: readonly Code[] = ["unreadable", "not-utf8", "too-large", "walk-limit"];

/** Names that no copy has, for a file or a folder, each with the reason. */
const LEFT_OUT_NAMES: readonly [RegExp, string][] = [
  [/^\./, "its name starts with a dot"],
  [/^node_modules$/, "packages are not bundled"],
  [/^__pycache__$/, "no lock covers Python's bytecode"],
  [/\\/, "the backslash in its name would be a separator elsewhere"],
];

/**
 * Reads the files of a skill, for a host to put where the model's shell runs. Trust, filters and the lock all hold. It
 * throws rather than give a part of them.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadCatalog } from "../mod.ts";
 *
 * const { files } = skillFiles(loadCatalog({ cwd: "examples/project", env: {} }), "release-notes");
 * assert.deepEqual(files.map(({ path }) => path), ["SKILL.md", "references/headings.md"]);
 * ```
 */
export function skillFiles(catalog: Catalog, name: string, options: SeenOptions = {}): SkillFiles {
  checkParameter("name", name, TEXT);
  const [[, skill]] = readSkills(catalog, [name], options);
  return skill;
}

/** Each skill once, with the first name that asked for it. All are held in memory, so `limit` is for all together. */
export function readSkills(
  catalog: Catalog,
  names: readonly string[],
  options: SeenOptions,
  limit: number = MAX_UNPACKED_BYTES,
): [typed: string, SkillFiles][] {
  const marks = checkOptions(options, MARK_KEYS);
  let total = 0;
  const count = (size: number, path: string): void => {
    total += size;
    if (total <= limit) return;
    const cause = `With this file, the export is larger than its limit of ${limit / 2 ** 20} MiB.`;
    throw new SkillrootError(2, diagnostic("too-large", path, cause, "Export fewer or smaller skills, with --to."));
  };
  const skills = new Map<string, [string, SkillFiles]>();
  for (const typed of names) {
    const request = new SkillRequest(catalog, [typed], marks);
    const skill = request.skill(typed);
    if (!skills.has(skill.name)) skills.set(skill.name, [typed, copyOf(request, skill, count)]);
  }
  return [...skills.values()];
}

function copyOf(request: SkillRequest, skill: Skill, count: (size: number, path: string) => void): SkillFiles {
  const { catalog: { store }, diagnostics } = request;
  const { fs } = store.entryAt(skill.path)?.source.reader ?? store.config;
  // Reading the text compares the whole folder with the lock, and so finds a file that has gone.
  if (store.verifier) orThrow(store.text(skill.path));

  const bundled = store.bundledFiles(skill.path, request.report)
    .filter(({ name }) => name !== SKILL_FILE && !firstDefined(name.split("/"), reasonForName));
  const gap = diagnostics.find(({ code, path }) => GAPS.includes(code) && !fs.isLink(path));
  if (gap) throw new SkillrootError(2, gap);

  const copy = (name: string, path: string, data: Uint8Array): ExportedFile => {
    count(data.length, path);
    return { path: name, data, executable: ((valueOf(fs.stat(path))?.mode ?? 0) & 0o111) !== 0 };
  };
  const files = [
    copy(SKILL_FILE, skill.path, orThrow(store.bytes(skill.path))),
    ...bundled.map((file) => copy(file.name, file.path, orThrow(store.fileBytes(skill.path, file)))),
  ];
  const leftOut = leftOutOf(store, skill, bundled.map(({ path }) => path));
  return { name: skill.name, files, diagnostics: [...diagnostics, ...leftOut] };
}

function reasonForName(name: string): string | undefined {
  return LEFT_OUT_NAMES.find(([pattern]) => pattern.test(name))?.[1];
}

/** Starts from all that is in the folder. A folder from which nothing was taken is named once, and is not entered. */
function leftOutOf(store: Store, skill: Skill, taken: string[]): Diagnostic[] {
  const entry = store.entryAt(skill.path);
  if (!entry?.ownsFolder || entry.source.reader.folderRefusal(skill.dir)) return [];
  const { fs } = entry.source.reader;
  const isFiltered = leftOutPlaces(store.entries);
  const takenOrAbove = new Set([skill.path, ...taken.flatMap((path) => ancestors(path))]);

  const reasonFor = (path: string): string => {
    if (fs.isLink(path)) return "it is a link, and leads to no file that could be bundled under its name";
    if (fs.isFolder(path)) return "it holds no bundled file";
    if (!fs.isFile(path)) return "it is not a regular file";
    return store.verifier ? "an ignore file matches it, or the lock lacks it" : "an ignore file matches it";
  };
  const leftOutIn = (folder: string): Diagnostic[] =>
    fs.namesIn(folder).flatMap((name) => {
      const path = join(folder, name);
      if (takenOrAbove.has(path)) return fs.isFolder(path) ? leftOutIn(path) : [];
      // A skill that a filter refuses leaves no trace.
      if (isFiltered(path)) return [];
      const cause = `It was left out: ${reasonForName(name) ?? reasonFor(path)}.`;
      return diagnostic("not-exported", path, cause, "If the skill needs it, copy it yourself.");
    });
  return leftOutIn(skill.dir);
}
