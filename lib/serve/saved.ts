/** A saved conversation. It must never resume with other skills than it had, unless the caller names them. */

import { resolve } from "node:path";
import { CATALOG_KEYS, optionRow } from "../options/table.ts";
import { rowAsJson } from "../uploads/inline.ts";
import { diagnostic, SkillrootError } from "../util/diagnostic.ts";
import { type Fields, isFields } from "../util/values.ts";
import { parsedOrText } from "./tool.ts";

/** The options that belong to the process, and not to one conversation. */
const NEVER_SAVED = ["realCwd", "env", "now", "manualDir", "onDiagnostic", "run"];

/** `needsCatalog` is no option, so that the command refuses such a file too. */
export function savedForm(options: object, hasCatalog: boolean): Fields {
  const kept: Fields = Object.fromEntries(Object.entries(options).filter(([key]) => !NEVER_SAVED.includes(key)));
  if (isFields(kept.inlineSkills)) {
    const rows = Object.entries(kept.inlineSkills);
    kept.inlineSkills = Object.fromEntries(rows.map(([name, row]) => [name, rowAsJson(row)]));
  }
  return { ...kept, ...hasCatalog && { needsCatalog: true } };
}

/** What the constructor was given, which may have been saved, as plain options. */
export function unsavedForm(given: unknown, hasCatalog: boolean): unknown {
  if (!isFields(given)) return given;
  if (!hasCatalog && hadCatalog(given)) throw missingCatalog();
  if (!("needsCatalog" in given)) return given;
  const { needsCatalog: _, ...options } = given;
  return options;
}

/** With `options`, only the marks and the subagent are taken from what was saved, unless none of them could have been. */
export function resumedOptions(json: unknown, options: object | undefined, hasCatalog: boolean): object {
  const saved = typeof json === "string" ? parsedOrText(json) : json;
  if (!isFields(saved)) {
    throw savedError('The argument "saved" is no saved conversation.', "Give what JSON.stringify made of one.");
  }
  // One that loads its own files always saves its working folder.
  if (!hasCatalog && (saved.needsCatalog || saved.cwd === undefined)) throw missingCatalog();
  const given = Object.keys(options ?? {});
  // A catalog says what to load, so beside one even no option at all stands for today's.
  const isReplaced = given.some((key) => !NEVER_SAVED.includes(key)) || (hasCatalog && options && given.length === 0);
  if (!isReplaced) return { ...saved, ...options };
  const { seen, compacted, subagent } = saved;
  return { ...options, seen, compacted, ...subagent !== undefined && { subagent } };
}

/** Version 0.3.0 did not say so. It saved marks, and not one option that says what to load. */
function hadCatalog(saved: Fields): boolean {
  const saysWhatToLoad = CATALOG_KEYS.some((key) => optionRow(key).commands && saved[key] !== undefined);
  return Boolean(saved.needsCatalog) || (saved.seen !== undefined && !saysWhatToLoad);
}

function missingCatalog(): SkillrootError {
  const cause = "The conversation was given a catalog, and would now serve this folder's own files instead.";
  return savedError(cause, 'Pass its catalog again. If it never had one, give the option "cwd".');
}

function savedError(cause: string, hint: string): SkillrootError {
  return new SkillrootError(2, diagnostic("invalid-options", resolve("."), cause, hint));
}
