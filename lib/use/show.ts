/** Loads a skill or one of its files, at the moment when a model or a person asks for it. */

import { join } from "node:path";
import type { Catalog } from "../load/catalog.ts";
import { checkOptions, checkParameter } from "../options/check.ts";
import { TEXT } from "../options/values.ts";
import { isVisible, type Skill } from "../parse/skill.ts";
import { type Diagnostic, diagnostic, orThrow, SkillrootError, usageError } from "../util/diagnostic.ts";
import { hiddenBytesRefusal, hiddenTextFinding } from "../util/hidden_text.ts";
import { didYouMean } from "../util/suggest.ts";
import { asciiIn, exactText, lineAt, quote } from "../util/text.ts";
import { fileMeant, mayLeaveSkill } from "./bundled_path.ts";
import { fillBody, pendingAmong } from "./fill.ts";
import { fitsOnePage, pageOf, type PageOptions, pageText, sectionOf, type TextPage } from "./pages.ts";
import { loadBody, REQUEST_KEYS, type RequestOptions, SkillRequest } from "./request.ts";
import { skillElement, type Use, useOf } from "./skill_text.ts";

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
  /** The shell commands that it asks for, and that `outputs` lacks. */
  pending: string[];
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
  const { skill, use, pending } = openSkill(request, name, options);
  const { paths, diagnostics } = request;
  const files = options.section === undefined ? use.files : request.files(skill);
  const { body, ...page } = skillPage(request, use, options);
  const mapped = { ...skill, path: paths.apply(skill.path), dir: paths.apply(skill.dir) };
  return { skill: mapped, body, files, ...page, pending, diagnostics };
}

/** Finds, reads and fills in a skill, or one section of it. */
export function openSkill(
  request: SkillRequest,
  name: string,
  { section, arguments: line }: ShowOptions,
): { skill: Skill; use: Use; pending: string[] } {
  const skill = request.skill(name);
  request.reportUnmapped([skill]);
  // The model may read again what only a user can invoke, but it cannot have the commands run.
  const invocation = request.options.forModel && !isVisible(skill) ? request.invocationOf(skill) : undefined;
  const [item, typed] = [request.itemOf(skill), line === undefined ? invocation?.typed : { line }];
  const ofSection = (heading: string): Use => {
    const body = sectionOf(loadBody(request.catalog, item, request.report), heading, item.path);
    return { ...fillBody(request, item, body, typed), item, body, files: [], typed };
  };
  const use = section === undefined ? useOf(request, item, typed) : ofSection(section);
  return { skill, use, pending: invocation ? [] : pendingAmong(use.commands) };
}

/** A skill that takes several pages lists its files on the first. */
export function skillPage(request: SkillRequest, use: Use, options: PageOptions): TextPage {
  const usual = skillElement(request, use);
  const element = use.files.length === 0 || fitsOnePage(usual, options) ? usual : skillElement(request, use, true);
  const inBody = (offset: number): number => use.offsetInBody(Math.max(0, offset - element.bodyStart));
  const written = (start: number, end: number): string => use.body.slice(inBody(start), inBody(end));
  return pageOf({ ...element, path: use.item.path, written }, options);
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
  const request = new SkillRequest(catalog, [mayLeaveSkill(name, typed) ? typed : name!], options);
  const { skill, file } = fileMeant(request, name, typed);
  const [path, bytes] = [join(skill.dir, file), bundledBytes(request, skill, file, limit)];
  // A PDF may be all ASCII, and is still no text to read.
  const text = /\.pdf$/i.test(file) && asciiIn(bytes.subarray(0, 5)) === "%PDF-" ? undefined : exactText(bytes);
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
