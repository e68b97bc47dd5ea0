/**
 * `--fix`. Rules give edits of a file's text. Those that leave the rest of its meaning alone are made in its bytes,
 * whatever its line ends.
 */

import { assertWritable, clearDrafts, replaceFile, writeDraft } from "../fs/write.ts";
import { type Diagnostic, diagnostic, valueOf } from "../util/diagnostic.ts";
import { isWithin } from "../util/paths.ts";
import { reasonFor } from "../util/system_error.ts";
import { exactText, withLf } from "../util/text.ts";
import { type Fields, groupBy } from "../util/values.ts";
import { bytesOf, type CheckedFile, Document, type Span, type TextEdit, type TextFix } from "./document.ts";
import type { CheckInput } from "./load.ts";

export type Fix = TextFix & { document: Document };

export interface FixResult {
  fixed: Diagnostic[];
  /** One for each file that could not be written. */
  failures: Diagnostic[];
}

/** Each try parses the frontmatter again. The rest wait for another run. */
const MAX_FIXES_TRIED_ALONE = 20;

/** Whether a file is in the project, or in a folder that the user named. */
export function mayWrite({ project, beyond = [], isForeign }: CheckInput, { realPath }: CheckedFile): boolean {
  const { fs, layout: { trust } } = project;
  const folders = isForeign ? beyond : [trust.realRoot, ...beyond];
  return fs.isOnDisk(realPath) && fs.isFile(realPath) && folders.some((folder) => isWithin(folder, realPath));
}

/** Those of `findings` whose fixes can be made together and do no harm. */
export function fixableAmong(findings: Diagnostic[], fixes: Map<Diagnostic, Fix>): Diagnostic[] {
  const byFile = groupBy(findings.filter((finding) => fixes.has(finding)), ({ path }) => path);
  const areSafe = (ofFile: Diagnostic[]): boolean => keepMeaning(ofFile.map((finding) => fixes.get(finding)!));
  return [...byFile.values()].flatMap((ofFile) => {
    if (areSafe(ofFile)) return ofFile;
    const kept: Diagnostic[] = [];
    for (const finding of ofFile.slice(0, MAX_FIXES_TRIED_ALONE)) if (areSafe([...kept, finding])) kept.push(finding);
    return kept;
  });
}

/** Whether a file would load as it does now, but for the keys that its fixes say they change. */
function keepMeaning(fixes: Fix[]): boolean {
  const [{ document: before }] = fixes;
  const edits = inTextOrder(fixes);
  if (edits.some((edit, index) => index > 0 && edit.offset < endOf(edits[index - 1]))) return false;
  const after = new Document(before.file, edited(before.text, edits));
  const expected: Fields = Object.assign({}, before.frontmatter.fields, ...fixes.map(({ changes }) => changes));
  const { fields, findings } = after.frontmatter;
  const keys = [...Object.keys(expected), ...Object.keys(fields)];
  return !after.isUnread && after.body === before.body && findings.length <= before.frontmatter.findings.length &&
    keys.every((key) => JSON.stringify(fields[key]) === JSON.stringify(expected[key]));
}

/** A file that cannot be written costs only itself. */
export function applyFixes(findings: Diagnostic[], fixes: Map<Diagnostic, Fix>): FixResult {
  const result: FixResult = { fixed: [], failures: [] };
  for (const [path, ofFile] of groupBy(fixableAmong(findings, fixes), ({ path }) => path)) {
    const refuse = (cause: string, hint: string): void =>
      void result.failures.push(diagnostic("cannot-write", path, cause, hint));
    try {
      if (rewrite(ofFile.map((finding) => fixes.get(finding)!))) result.fixed.push(...ofFile);
      else refuse("The file changed after it was checked, and was left as it is.", "Run again.");
    } catch (error) {
      refuse(`The file could not be written: ${reasonFor(error)}.`, "Run as its owner, or repair it by hand.");
    }
  }
  return result;
}

/** False if the file is no longer the one that was checked. */
function rewrite(fixes: Fix[]): boolean {
  const [{ document: { file, text } }] = fixes;
  const read = (): string | undefined => {
    const bytes = valueOf(bytesOf(file));
    return bytes && exactText(bytes);
  };
  const saved = read();
  if (saved === undefined || withLf(saved.replace(/^\ufeff/, "")) !== text) return false;
  assertWritable(file.realPath);
  clearDrafts(file.realPath);
  const content = edited(saved, inTextOrder(fixes));
  return replaceFile(file.realPath, (draft) => writeDraft(draft, content), () => read() === saved);
}

function inTextOrder(fixes: Fix[]): TextEdit[] {
  return fixes.flatMap(({ edits }) => edits).sort((a, b) => a.offset - b.offset || a.length - b.length);
}

function endOf({ offset, length }: Span): number {
  return offset + length;
}

function edited(saved: string, edits: TextEdit[]): string {
  const lineEnd = /\r\n?|\n/.exec(saved)?.[0] ?? "\n";
  let [at, offset] = [Number(saved[0] === "\ufeff"), 0];
  /** Where an offset of the text is in the file, which has its BOM and carriage returns still. It only moves on. */
  const seek = (wanted: number): number => {
    for (; offset < wanted; offset++) at += saved.startsWith("\r\n", at) ? 2 : 1;
    return at;
  };
  let [result, from] = ["", 0];
  for (const edit of edits) {
    result += saved.slice(from, seek(edit.offset)) + edit.text.replaceAll("\n", lineEnd);
    from = seek(endOf(edit));
  }
  return result + saved.slice(from);
}
