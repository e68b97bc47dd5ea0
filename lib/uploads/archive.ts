/** What a zip archive holds, as a folder of skills in memory. */

import { basename, extname, posix } from "node:path";
import type { MemoryFolder, MemoryNode } from "../fs/memory.ts";
import { readZip, type ZipEntry } from "../fs/zip.ts";
import { isSkillFileName, SKILL_FILE } from "../parse/dialect.ts";
import { blockOf, parseFrontmatter } from "../parse/frontmatter.ts";
import { type Diagnostic, Failure, failure, valueOf } from "../util/diagnostic.ts";
import { quote } from "../util/text.ts";
import { textOrNull } from "../util/values.ts";
import type { WorkBudget } from "../util/work_budget.ts";
import { addToTree, isPlainName } from "./tree.ts";

/** One says that the archive is bad, and thousands would bury everything else. */
const MOST_STRAY_PROBLEMS = 10;

/** `path` is the archive's. A skill at its top is put in a folder of the skill's name, as `export` would write it. */
export function archiveTree(bytes: Uint8Array, path: string, room?: WorkBudget): MemoryFolder | Failure {
  const entries = readZip(bytes, path, room);
  if (entries instanceof Failure) return entries;
  const contents: MemoryFolder = new Map();
  for (const entry of entries) {
    const names = entry.name.split("/");
    if (entry.kind !== "folder" && names.every(isPlainName)) addToTree(contents, names, nodeOf(entry, path));
  }
  const name = topSkillName(contents, path);
  const top: MemoryFolder = name === undefined ? contents : new Map([[name, contents]]);

  // A problem that costs no skill is still reported, by a walk that comes upon it.
  const stray = entries.filter(({ name, problem }) => problem && !refuseSkillsAround(name, problem, contents, path));
  for (const [number, { problem }] of stray.slice(0, MOST_STRAY_PROBLEMS).entries()) {
    top.set(`bad entry ${number + 1}`, new Failure(problem!));
  }
  return top;
}

function nodeOf({ name, kind, size, executable, read }: ZipEntry, path: string): MemoryNode {
  if (kind === "file") return { size, isExecutable: executable, read };
  const cause = `The entry ${quote(name)} is a link, and no link in an archive is followed.`;
  return failure("broken-link", path, cause, "Pack the file itself.");
}

/** `undefined` if there is no skill at the top. */
function topSkillName(contents: MemoryFolder, path: string): string | undefined {
  const file = contents.get(SKILL_FILE) ?? contents.get([...contents.keys()].find(isSkillFileName) ?? "");
  if (!file || file instanceof Map) return undefined;
  const bytes = valueOf(valueOf(file)?.read());
  const block = bytes && valueOf(blockOf(bytes, path));
  const written = block && textOrNull(valueOf(parseFrontmatter(block))?.written.name);
  const isUsable = (name?: string | null): name is string => !!name && isPlainName(name) && !name.startsWith(".");
  return [written, basename(path, extname(path))].find(isUsable) ?? "skill";
}

/**
 * Makes each skill that an entry touches fail to load, and tells whether there was one. A name that climbs touches both
 * the skills that it starts in and those that it would end in.
 */
function refuseSkillsAround(name: string, problem: Diagnostic, contents: MemoryFolder, path: string): boolean {
  let isAnyRefused = false;
  for (const names of [name, posix.join("/", name).slice(1)].map((spelling) => spelling.split("/"))) {
    let folder: MemoryNode | undefined = contents;
    for (let depth = 0; folder instanceof Map; folder = folder.get(names[depth++])) {
      for (const file of skillFilesIn(folder)) {
        const subject = names[depth - 1] ?? basename(path, extname(path));
        folder.set(file, { size: 0, read: () => new Failure({ ...problem, subject }) });
        isAnyRefused = true;
      }
    }
  }
  return isAnyRefused;
}

/** Thousands of bad entries may share one large folder, so it is searched once. */
const SKILL_FILES = new WeakMap<MemoryFolder, string[]>();

function skillFilesIn(folder: MemoryFolder): string[] {
  if (!SKILL_FILES.has(folder)) SKILL_FILES.set(folder, [...folder.keys()].filter(isSkillFileName));
  return SKILL_FILES.get(folder)!;
}
