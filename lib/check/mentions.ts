/** What the rules about paths share: where a path in a text starts from, and whether it is meant at all. */

import { dirname, join, resolve } from "node:path";
import type { FileSystem } from "../fs/file_system.ts";
import type { Inline } from "../parse/markdown.ts";
import { isWithin } from "../util/paths.ts";
import { type CheckedFile, type Document, isOfSkill } from "./document.ts";
import { agentFolderOf, foldersOf, isPluginFolder, withinRepository } from "./places.ts";
import type { Project } from "./project.ts";

export const HAS_ENDING = /\w\.[a-z]\w*$/i;

/** What an agent fills in at the start of a path, and the folders that each stands for. */
export const PLACEHOLDERS: [RegExp, (file: CheckedFile, project: Project) => string[]][] = [
  [
    /^(?:\{baseDir\}|\$\{?CLAUDE_SKILL_DIR\}?)\//,
    (file, { fs }) => isOfSkill(file) ? foldersOf(fs, file.skill ?? file) : [],
  ],
  [
    /^\$\{?(?:CLAUDE_PLUGIN_ROOT|extensionPath)\}?\//,
    (file, { fs }) => withinRepository(fs, dirname(file.realPath)).filter((folder) => isPluginFolder(fs, folder)),
  ],
  [/^\$\{?CLAUDE_PROJECT_DIR\}?\/|^mdc:\/?/, projectFoldersOf],
];

/** Words before a path which say that it is only an instance, or is yet to be made. */
export const NOT_MEANT =
  /\bexamples?\W{0,4}:|\bfor (?:example|instance)|\be\.g\.|\bsuch as|\b(?:create|generate|save|writ(?:e|ten)|output)[sd]?\b(?!.*\b(?:see|read|using|follow)\b)/i;

/** A name that stands for any file. */
export const EXAMPLE_NAME =
  /\.{3}|\/(?:foo|bar|xxx?|your|my|YYYY|NNN)[/_.-]|(?<=[a-z_-])[NX]+\.|\/(?:(?:file|script)_?)?name\./;

/** Words in a path's sentence, or above its list or block, which make it an example. */
export const EXAMPLE_WORDS =
  /\b(?:examples?|e\.g|eg|for instance|such as|exempl[eo]|ejemplo|beispiel)\b|\b(?:ex\.?:|z\. ?B)|[✅❌]|例如|示例|例[:：]|예[:：시]|например/i;
/** The start of an item of a list, or of a row of a table. */
export const LIST_ITEM = /^\s*(?:[-*] |\||\d+\. )/;

/** Whether a block of code holds commands to run. One in another language shows what some file might hold. */
export function isShellBlock(block: string): boolean {
  return /^[\s>]*(?:`{3,}|~{3,}) ?(?:(?:ba|z)?sh|shell|console|powershell|pwsh)?[ \t]*\n/.test(block);
}

/** The nearest line above `offset` that is neither blank nor a part of a list or table. */
export function introductionOf({ text }: Document, offset: number): string {
  const above = text.slice(Math.max(0, offset - 2000), offset).split("\n").slice(0, -1);
  return withoutCode(above.findLast((line) => line.trim() !== "" && !LIST_ITEM.test(line)) ?? "");
}

export function withoutCode(prose: string): string {
  return prose.replace(/`[^`]*`/g, " ");
}

/** People put code blocks inside a Markdown example that has the same marks. To them it ends at the next bare ones. */
export function* outsideExamples(document: Document): Generator<Inline> {
  let isInExample = false;
  for (const inline of document.inlines()) {
    const [, language] = inline.kind === "code" ? /^ *```(?!`)(\w*)/.exec(inline.text) ?? [] : [];
    if (language === "") isInExample = false;
    else if (language === "markdown" || language === "md") isInExample = /\n *```\w/.test(inline.text);
    if (!isInExample) yield inline;
  }
}

/** The sentence or list item that `offset` is in, up to there and without the words of a link. */
export function leadOf({ text }: Document, offset: number): string {
  const lead = text.slice(Math.max(0, offset - 300), offset).replace(/\[[^[\]]*\]\($/, "");
  return lead.split(/\n(?=\s*(?:\n|[-*|#]|\d+\. ))|(?<!\be\.g)\. /).at(-1)!;
}

/** With no folder to look in, nobody can tell. */
export function isAbsent(spellings: string[], folders: string[], project: Project): boolean {
  if (folders.length === 0 || isFoundIn(project.fs, folders, spellings)) return false;
  const path = resolve(folders[0], spellings[0]);
  // A checkout beside this one is there on its author's machine.
  const isBeside = dirname(path) === dirname(project.root) && project.fs.exists(join(project.root, ".git")) &&
    !HAS_ENDING.test(path);
  // It may be a folder, which a line such as `out/` matches.
  const places = folders.flatMap((folder) => [resolve(folder, spellings[0]), resolve(folder, spellings[0], "any")]);
  return !isBeside && !places.some((place) => project.isIgnored(place));
}

/** None for a file that is made to be installed in other projects. */
export function projectFoldersOf({ kind, path }: CheckedFile, { root }: Project): string[] {
  const base = agentFolderOf(path)?.base;
  return isWithin(root, path) && (base || kind === "instructions") ? [...new Set([base ?? root, root])] : [];
}

/** Accents count in either Unicode form, since git and macOS turn one into the other. */
export function isFoundIn(fs: FileSystem, folders: string[], spellings: string[]): boolean {
  const paths = new Set(spellings.flatMap((path) => [path, path.normalize("NFC"), path.normalize("NFD")]));
  return folders.some((folder) => [...paths].some((path) => fs.exists(resolve(folder, path))));
}

/** A file as every checkout has it. An ignored link that leads to it is there only on some machines. */
export function asCommitted(file: CheckedFile, project: Project): CheckedFile {
  if (file.path === file.realPath || !project.isIgnored(file.path) || project.isIgnored(file.realPath)) return file;
  return { ...file, path: project.shownPath(file), skill: file.skill && asCommitted(file.skill, project) };
}
