/**
 * The files that a skill or command brings with `@path`.
 *
 * The rule is that for imports. A path starts at the working folder, so even the user's own command may name a file of
 * a stranger's project, and that is judged as the project's.
 */

import { dirname, relative } from "node:path";
import { fileTypeOf, type Reader } from "../fs/reader.ts";
import type { Store } from "../load/catalog.ts";
import { isOrdinaryFile, namesInWord } from "../load/imports.ts";
import type { Source } from "../load/profile.ts";
import type { Skill } from "../parse/skill.ts";
import type { Template } from "../parse/template.ts";
import { diagnostic, type Failure, orReport } from "../util/diagnostic.ts";
import { hiddenTextFinding } from "../util/hidden_text.ts";
import { resolveTyped } from "../util/host.ts";
import { MAX_FILE_BYTES, MAX_IMPORT_WORDS, MAX_PATH_LENGTH } from "../util/limits.ts";
import { inertPath } from "../util/markup.ts";
import { keepsScope } from "../util/names.ts";
import { isMarkdown, isWithin, withSlashes } from "../util/paths.ts";
import { byteLength, decodeText, grouped } from "../util/text.ts";
import { asList } from "../util/values.ts";
import type { SkillRequest } from "./request.ts";

/** For all the files of one skill or command together: about 65,000 tokens. */
const MOST_ATTACHED_BYTES = 256 * 1024;
const LINE_RANGE = /#L(\d+)(?:-L?(\d+))?\W*$/;

export interface NamedPath {
  /** What follows the `@`, filled in. */
  word: string;
  /** Whether a user or a model chose a part of it. */
  hasArgument: boolean;
}

/** Each file under its path, ready for the model. A word that names no file is only text. */
export function attachedFiles(request: SkillRequest, item: Skill | Template, named: readonly NamedPath[]): string[] {
  const { catalog: { store, host }, paths, report } = request;
  const source = store.entryAt(item.path)?.source;
  if (!source || store.config.lock) return [];

  const attached = new Map<string, string>();
  let room = MOST_ATTACHED_BYTES;
  const words = new Map(named.map(({ word, hasArgument }) => [word, hasArgument]));
  for (const [word, hasArgument] of [...words].slice(0, MAX_IMPORT_WORDS)) {
    const path = namesFor(word).map((name) => (hasArgument && paths.toHost(name)) || resolveTyped(host, name))
      .find((path) => store.config.fs.isFile(path));
    const [, first, last = first] = LINE_RANGE.exec(word) ?? [];
    const title = path && inertPath(paths.apply(path)) + (first ? `, lines ${first} to ${last}` : "");
    if (!path || !title || attached.has(title)) continue;
    attached.set(title, "");
    const bytes = orReport(attachedBytes(store, item, source, path, hasArgument), report);
    const whole = bytes && orReport(decodeText(bytes, path), report);
    if (whole === undefined) continue;

    const text = first ? whole.split("\n").slice(Math.max(Number(first) - 1, 0), Number(last)).join("\n") : whole;
    if (byteLength(text) > room) {
      const cause = `A skill or command may bring ${grouped(MOST_ATTACHED_BYTES)} bytes of files, so not this one.`;
      report(diagnostic("too-large", path, cause, "Name some of its lines, as in @FILE#L1-50."));
      continue;
    }
    room -= byteLength(text);
    asList(hiddenTextFinding(path, text)).forEach(report);
    attached.set(title, `The file ${title}:\n${fenced(text)}`);
  }
  return [...attached.values()].filter(Boolean);
}

/** A path may end a sentence. */
function namesFor(word: string): string[] {
  if (word.length > MAX_PATH_LENGTH || word.includes("\0")) return [];
  return [word, /^.*\w/.exec(word)?.[0] ?? word].flatMap(namesInWord);
}

/** It gives nothing for a file in a place that the call does not read. */
function attachedBytes(
  store: Store,
  item: Skill | Template,
  source: Source,
  path: string,
  hasArgument: boolean,
): Uint8Array | Failure | undefined {
  const { layout, config: { fs }, filters } = store;
  const isInSkill = "dir" in item && isWithin(item.dir, path);
  const bundled = isInSkill && store.bundledBytes(item.path, withSlashes(relative(item.dir, path)), MAX_FILE_BYTES);
  if (bundled) return bundled;

  const realPath = fs.canonical(path);
  // It may belong to a skill that a filter leaves out.
  const holdsFile = ({ kind, path }: Source): boolean => kind !== "subagents" && isWithin(fs.canonical(path), realPath);
  if (filters.length > 0 && layout.sources.some(holdsFile)) return undefined;

  const isOrdinary = isOrdinaryFile(path, layout, layout.trust.currentIgnores());
  // An approval is of the project's authors, and not of whoever chose an argument.
  if (hasArgument && !isOrdinary && !(isMarkdown(realPath) && isWithin(layout.trust.realRoot, realPath))) return;
  const reader = readerFor(store, item, source, path);
  return reader?.bytes(path, MAX_FILE_BYTES, isOrdinary ? [fileTypeOf(path), ".md"] : [".md"]);
}

function readerFor(store: Store, item: Skill | Template, source: Source, path: string): Reader | undefined {
  const { layout: { trust, places }, config: { fs, options } } = store;
  const ownReader = trust.narrowed(source.reader, dirname(fs.canonical(item.path)));
  if (item.pluginRoot && isWithin(item.pluginRoot, path)) return ownReader;
  if (!isWithin(places.projectRoot, path) && !isWithin(trust.realRoot, path)) {
    return keepsScope(options, "user") ? ownReader : undefined;
  }
  if (!keepsScope(options, "project") || trust.decision.level === "untrusted") return undefined;
  // The stricter of the two: the project may be approved, and the repository that supplies the text not.
  return source.fromProject && ownReader.confinement.roots ? ownReader : trust.inFolder(dirname(path));
}

/** In a fence that no line of the text can close. */
function fenced(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}
