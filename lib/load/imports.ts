/** `@path` imports. A word that names no file is only text. */

import { dirname, relative } from "node:path";
import { fileTypeOf } from "../fs/reader.ts";
import { plainText } from "../parse/markdown.ts";
import type { Ignores } from "../trust/ignores.ts";
import { diagnostic, type Report, withSeverity } from "../util/diagnostic.ts";
import { resolveTyped } from "../util/host.ts";
import { MAX_IMPORT_WORDS } from "../util/limits.ts";
import { hasDotName, isMarkdown, isWithin } from "../util/paths.ts";
import { grouped } from "../util/text.ts";
import type { Config } from "./config.ts";
import type { InstructionEntry } from "./entry.ts";
import type { Layout } from "./layout.ts";
import type { ImportRules, InstructionSource } from "./profile.ts";

/** A word also starts after the marks of a quote or of bold text. */
const WORD = /(?<=(?:^|[\s>]|\*\*)[*_]{0,3})@((?:\\ |\S)+)/g;
const CLOSING_MARKS = ".,:;!?)]}*_";

/** The files that a loaded one brings in after itself. */
export function importsOf(
  entry: InstructionEntry,
  rules: ImportRules,
  layout: Layout,
  report: Report,
): InstructionSource[] {
  const { agent, scope, fromProject, format } = entry.source;
  const paths = importedPaths(entry, rules, layout.config, report);
  const isTooDeep = depthOf(entry) >= rules.depth && paths.length > 0;
  const hint = "Import them from a file nearer the top.";
  if (isTooDeep) {
    const cause = `Imports are followed to the limit of ${rules.depth} deep, so those of this file were not read.`;
    report(withSeverity("info", diagnostic("too-large", entry.path, cause, hint)));
  }
  const reader = layout.trust.narrowed(entry.source.reader, dirname(entry.realPath));
  return paths.map((path) => ({
    agent,
    scope,
    fromProject,
    path,
    reader,
    format: { imports: rules, tidy: format?.tidy },
    fileType: reader.confinement.roots && isOrdinaryFile(path, layout, layout.trust.ignores)
      ? fileTypeOf(path)
      : undefined,
    offBecause: isTooDeep ? () => `It is imported too deep, by ${entry.path}. ${hint}` : rules.offBecause,
  }));
}

/** What a project that is not approved may import beside Markdown. Its secrets have dot names, or are ignored. */
export function isOrdinaryFile(path: string, layout: Layout, ignores: Ignores): boolean {
  if (isMarkdown(path)) return false;
  const { realRoot } = layout.trust;
  const realPath = layout.config.fs.canonical(path);
  return isWithin(realRoot, realPath) && !hasDotName(relative(realRoot, realPath)) &&
    !ignores.has(realPath);
}

function importedPaths(entry: InstructionEntry, rules: ImportRules, { fs, host }: Config, report: Report): string[] {
  const { path, realPath, content } = entry;
  if (!content.includes("@")) return [];
  const text = plainText(content, rules.inHtml);
  const words = [...new Set(Array.from(text.matchAll(WORD), ([, word]) => word))];
  if (words.length > MAX_IMPORT_WORDS) {
    const cause = `Words with an @ past the limit of ${grouped(MAX_IMPORT_WORDS)} were not looked for as files.`;
    report(diagnostic("too-large", path, cause, "Put them in code spans."));
  }
  // A linked file's imports lie beside the real one.
  const folder = fs.canonical(dirname(path)) === dirname(realPath) ? dirname(path) : dirname(realPath);
  const found = words.slice(0, MAX_IMPORT_WORDS)
    .flatMap((word) =>
      namesInWord(word).map((name) => resolveTyped(host, name, folder)).find((it) => fs.isFile(it)) ?? []
    );
  return [...new Set(found)];
}

/** What a word may name. An import may stand in emphasis, and that of a Markdown file may end a sentence. */
export function namesInWord(word: string): string[] {
  const name = word.replaceAll("\\ ", " ").split(/#|\*\*/)[0];
  // Windows would ask another machine about a path that starts with two slashes.
  if (/^[\\/]{2}/.test(name)) return [];
  let end = name.length;
  while (end > 0 && CLOSING_MARKS.includes(name[end - 1])) end--;
  const bare = name.slice(0, end);
  return bare !== name && (isMarkdown(bare) || "*_".includes(name[end])) ? [name, bare] : [name];
}

function depthOf({ importer }: InstructionEntry): number {
  return importer ? depthOf(importer) + 1 : 0;
}
