/** Loads a skill or one of its files, at the moment when a model or a person asks for it. */

import { join } from "node:path";
import { DISK } from "../fs/file_system.ts";
import type { Catalog } from "../load/catalog.ts";
import { checkOptions, checkParameter } from "../options/check.ts";
import { TEXT } from "../options/values.ts";
import { isSkillPath } from "../parse/dialect.ts";
import { isVisible, type Skill } from "../parse/skill.ts";
import { type Diagnostic, diagnostic, orThrow, SkillrootError, usageError } from "../util/diagnostic.ts";
import { hiddenBytesRefusal, hiddenTextFinding, withoutHiddenText } from "../util/hidden_text.ts";
import { inertPath, inertText, xmlAttribute } from "../util/markup.ts";
import { isWithin } from "../util/paths.ts";
import { didYouMean } from "../util/suggest.ts";
import { exactText, lineAt, plural, quote } from "../util/text.ts";
import { markedNames } from "./marks.ts";
import { type Pageable, pageOf, type PageOptions, pageText, sectionOf, type TextPage } from "./pages.ts";
import { fillBody } from "./placeholders.ts";
import { loadBody, REQUEST_KEYS, type RequestOptions, SkillRequest } from "./request.ts";

const FILES_LISTED = 100;

/** Who is asking for a skill, and which part of it to give. */
export interface ShowOptions extends RequestOptions, PageOptions {
  /** Fills in the skill's placeholders, as if this had been typed after its name. */
  arguments?: string;
}

export const SHOW_KEYS = [...REQUEST_KEYS, "maxTokens", "page", "section", "nextPage", "arguments"] as const;

/** A skill, ready for a model. */
export interface ShownSkill extends TextPage {
  /** Its `path` and `dir` are the guest's, if a mapping covers them. */
  skill: Skill;
  /** The bundled files, relative to its folder. */
  files: string[];
  /** Findings about this skill. Those of discovery are in the catalog. */
  diagnostics: Diagnostic[];
}

/**
 * Reads a skill's body and lists its bundled files. `name` may also be the location that the prompt gave.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadCatalog } from "../mod.ts";
 *
 * const catalog = loadCatalog({ cwd: "examples/project", env: {} });
 * assert.deepEqual(showSkill(catalog, "release-notes").files, ["references/headings.md"]);
 * assert.equal(showSkill(catalog, "release-notes", { maxTokens: 2000 }).pages, 1);
 * ```
 */
export function showSkill(catalog: Catalog, name: string, options: ShowOptions = {}): ShownSkill {
  options = checkOptions(options, SHOW_KEYS);
  checkParameter("name", name, TEXT);
  const request = new SkillRequest(catalog, [name], options);
  const { paths, diagnostics, report } = request;
  const found = request.skill(name);
  paths.unmapped([found]).forEach(report);
  const [whole, files] = [loadBody(request.catalog, found, report), request.files(found)];
  const part = options.section === undefined ? whole : sectionOf(whole, options.section, found.path);

  const typed = options.arguments === undefined ? undefined : { line: options.arguments };
  const filled = fillBody(request, found, part, typed);
  const element = skillElement(request, found, paragraphs(filled.text, filled.appended), part === whole ? files : []);
  const inPart = (offset: number): number => filled.offsetInBody(Math.max(0, offset - element.bodyStart));
  const written = (start: number, end: number): string => part.slice(inPart(start), inPart(end));
  const { body, ...page } = pageOf({ ...element, path: found.path, written }, options);
  const skill = { ...found, path: paths.apply(found.path), dir: paths.apply(found.dir) };
  return { skill, body, files, ...page, diagnostics };
}

export function paragraphs(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n\n");
}

/** What a model reads of a skill. The list of files is paged with the body, since it can outgrow a page. */
export function skillElement(
  { catalog: { store, host }, paths }: SkillRequest,
  { name, path, dir }: Skill,
  body: string,
  files: string[],
): Pick<Pageable, "source" | "wrap"> & { bodyStart: number } {
  const attribute = (text: string): string => withoutHiddenText(xmlAttribute(text));
  const opening = `<skill name="${attribute(name)}" location="${attribute(paths.apply(path))}">`;
  const base = store.entryAt(path)?.kind === "template" ? host.cwd : dir;
  const before = `Relative paths in this skill start at ${inertPath(paths.apply(base))}${body && "\n\n"}`;
  const lines = files.slice(0, FILES_LISTED).map((file) => `- ${inertPath(file)}`);
  if (files.length > FILES_LISTED) lines.push(`${plural(files.length - FILES_LISTED, "more file")} not listed.`);
  const source = before + body + (lines.length > 0 ? `\n\nBundled files:\n${lines.join("\n")}` : "");
  const wrap = (part: string): string => {
    const inert = inertText(part);
    return `${opening}\n${inert}${inert.endsWith("\n") ? "" : "\n"}</skill>`;
  };
  return { source, wrap, bodyStart: before.length };
}

/** A bundled file: a page of it if it is UTF-8 text, and otherwise all its bytes. */
export type ShownFile = TextPage | { bytes: Uint8Array };

/**
 * Reads a bundled file for a model. Nothing in it is filled in.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadCatalog } from "../mod.ts";
 *
 * const catalog = loadCatalog({ cwd: "examples/project", env: {} });
 * const shown = showBundledFile(catalog, "release-notes", "references/headings.md", { maxTokens: 2000 });
 * assert.equal("text" in shown && shown.pages, 1);
 * ```
 */
export function showBundledFile(catalog: Catalog, name: string, file: string, options: ShowOptions = {}): ShownFile {
  checkParameter("name", name, TEXT);
  checkParameter("file", file, TEXT);
  return openBundledFile(catalog, name, file, checkOptions(options, SHOW_KEYS)).shown;
}

/** Without a `name`, `typed` must be a whole path. The `file` that it gives is relative to the skill's folder. */
export function openBundledFile(
  catalog: Catalog,
  name: string | undefined,
  typed: string,
  options: ShowOptions,
  limit?: number,
): { skill: Skill; file: string; shown: ShownFile; diagnostics: Diagnostic[] } {
  // A model may also read the files of a skill that the user invoked.
  const invoked = markedNames(options, "invoked");
  name ??= skillHolding(new SkillRequest(catalog, [typed], options), typed, invoked);
  const request = new SkillRequest(catalog, [name], options);
  const skill = request.skill(name, invoked);
  const file = bundledName(request, skill, typed);
  const [path, bytes] = [join(skill.dir, file), bundledBytes(request, skill, file, limit)];
  const text = exactText(bytes);
  if (text !== undefined) {
    const shown = pageText(text, path, options);
    const hidden = hiddenTextFinding(path, shown.body, lineAt(text, text.indexOf(shown.body)));
    return { skill, file, shown, diagnostics: hidden ? [hidden] : [] };
  }
  // A person may still copy a file that is plainly binary.
  if (options.forModel || !bytes.includes(0)) orThrow(hiddenBytesRefusal(path, bytes));
  if (options.section === undefined && (options.page ?? 1) === 1) {
    return { skill, file, shown: { bytes }, diagnostics: [] };
  }
  throw usageError(path, "The file is not UTF-8 text, so it has no pages or sections.", "Ask for it whole.");
}

/** The exact bytes of one bundled file of a skill, or of its own `SKILL.md`. No `file` can reach anything else. */
export function readBundledFile(catalog: Catalog, name: string, file: string): Uint8Array {
  checkParameter("name", name, TEXT);
  checkParameter("file", file, TEXT);
  const request = new SkillRequest(catalog, [name], {});
  return bundledBytes(request, request.skill(name), file);
}

function bundledBytes(request: SkillRequest, skill: Skill, file: string, limit?: number): Uint8Array {
  const name = file.replace(/^(?:\.\/)+/, "");
  const bytes = request.catalog.store.bundledBytes(skill.path, name, limit);
  if (bytes) return orThrow(bytes);
  // The same answer whether or not the file is there, so that a name cannot be guessed.
  const cause = `${quote(file)} is not a bundled file of ${quote(skill.name)}.`;
  const hint = didYouMean(name, request.files(skill)) ??
    "Give a path relative to the skill's folder. Dot files, ignored files and links that leave the folder are not served.";
  throw new SkillrootError(2, diagnostic("not-bundled", skill.dir, cause, hint));
}

/** The name of the innermost skill whose folder holds a path as the model sees it, of those whose files it may read. */
function skillHolding({ catalog, paths }: SkillRequest, path: string, invoked: string[]): string {
  const [holder] = catalog.skills
    .filter((skill) => (isVisible(skill) || invoked.includes(skill.name)) && isSkillPath(skill.path))
    .filter(({ dir }) => isWithin(paths.apply(dir), path)).sort((a, b) => b.dir.length - a.dir.length);
  if (holder) return holder.name;
  throw usageError(catalog.host.cwd, `${quote(path)} is in no skill's folder.`, "Give the skill's name as well.");
}

/** A model has seen a file's path in the list, where it may be quoted, or after the skill's folder in the body. */
function bundledName(request: SkillRequest, skill: Skill, typed: string): string {
  const folder = [request.paths.apply(skill.dir), "{baseDir}", "${CLAUDE_SKILL_DIR}"]
    .find((folder) => typed.startsWith(folder) && /[\\/]/.test(typed.charAt(folder.length)));
  const name = folder ? typed.slice(folder.length + 1).replaceAll("\\", "/") : typed;
  if (DISK.exists(join(skill.dir, name))) return name;
  return request.files(skill).find((file) => [name, `"${name}"`].includes(inertPath(file))) ?? name;
}
