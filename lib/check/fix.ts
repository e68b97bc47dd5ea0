/**
 * `--fix`. Rules give edits of a file's text. Those that leave the rest of its meaning alone are made in its bytes,
 * whatever its line ends. A rule may also ask for links.
 */

import { dirname, join, relative } from "node:path";
import type { FileSystem } from "../fs/file_system.ts";
import { assertWritable, clearDrafts, makeLink, replaceFile } from "../fs/write.ts";
import { type Diagnostic, diagnostic, valueOf } from "../util/diagnostic.ts";
import { isWithin } from "../util/paths.ts";
import { reasonFor } from "../util/system_error.ts";
import { exactText, withLf } from "../util/text.ts";
import { type Fields, groupBy } from "../util/values.ts";
import { bytesOf, Document, type Link, type Span, type TextEdit, type TextFix } from "./document.ts";
import type { CheckInput } from "./load.ts";

export type Fix = DocumentFix | LinkFix;
type DocumentFix = TextFix & { document: Document };
type LinkFix = { links: Link[]; fs: FileSystem };

export interface FixResult {
  fixed: Diagnostic[];
  /** One for each file that could not be written. */
  failures: Diagnostic[];
}

/** Each try parses the frontmatter again. The rest wait for another run. */
const MAX_FIXES_TRIED_ALONE = 20;

/** Whether all that a fix writes is really in the project, or in a folder that the user named. */
export function mayWrite({ project: { fs, layout }, beyond = [], isForeign }: CheckInput, fix: Fix): boolean {
  const folders = isForeign ? beyond : [layout.trust.realRoot, ...beyond];
  const isAllowed = (realPath: string): boolean =>
    fs.isOnDisk(realPath) && folders.some((folder) => isWithin(folder, realPath));
  if ("links" in fix) return fix.links.every(({ path }) => !fs.lstat(path) && isAllowed(realPathToBe(fs, path)));
  return fs.isFile(fix.document.file.realPath) && isAllowed(fix.document.file.realPath);
}

/** Where a path that is not there yet would really be. */
function realPathToBe(fs: FileSystem, path: string): string {
  const there = fs.nearestPresent(path);
  return join(fs.canonical(there), relative(there, path));
}

/** Those of `findings` whose fixes do no harm, in groups that are made in one step. */
export function safeFixes(findings: Diagnostic[], fixes: Map<Diagnostic, Fix>): Diagnostic[][] {
  const stepOf = (finding: Diagnostic): unknown => "links" in fixes.get(finding)! ? finding : finding.path;
  const areSafe = (group: Diagnostic[]): boolean => keepMeaning(group.map((it) => fixes.get(it) as DocumentFix));
  return [...groupBy(findings.filter((finding) => fixes.has(finding)), stepOf).values()].map((group) => {
    if ("links" in fixes.get(group[0])! || areSafe(group)) return group;
    const kept: Diagnostic[] = [];
    for (const finding of group.slice(0, MAX_FIXES_TRIED_ALONE)) if (areSafe([...kept, finding])) kept.push(finding);
    return kept;
  }).filter((group) => group.length > 0);
}

/** Whether a file would load as it does now, but for the keys that its fixes say they change. */
function keepMeaning(fixes: DocumentFix[]): boolean {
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
  for (const group of safeFixes(findings, fixes)) {
    const step = group.map((finding) => fixes.get(finding)!);
    const [first] = step;
    const path = "links" in first ? dirname(first.links[0].path) : group[0].path;
    const refuse = (cause: string, hint: string): void =>
      void result.failures.push(diagnostic("cannot-write", path, cause, hint));
    try {
      if ("links" in first ? makeLinks(first) : rewrite(step as DocumentFix[])) result.fixed.push(...group);
      else refuse("It changed after it was checked, and was left as it is.", "Run again.");
    } catch (error) {
      refuse(`It could not be written: ${reasonFor(error)}.`, "Run as its owner, or make the change by hand.");
    }
  }
  return result;
}

/** The links are relative, so that they hold in every checkout. Two agents may ask for the same ones. */
function makeLinks({ links, fs }: LinkFix): boolean {
  return links.every(({ path, target }) => {
    if (fs.lstat(path)) return fs.canonical(path) === fs.canonical(target);
    const realPath = realPathToBe(fs, path);
    makeLink(realPath, relative(dirname(realPath), fs.canonical(target)));
    return true;
  });
}

/** False if the file is no longer the one that was checked. */
function rewrite(fixes: DocumentFix[]): boolean {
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
  return replaceFile(file.realPath, (draft) => draft.write(content), () => read() === saved);
}

function inTextOrder(fixes: DocumentFix[]): TextEdit[] {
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
