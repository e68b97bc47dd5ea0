/** `--fix`. Rules give edits of a file's text, and this makes them in its bytes, whatever its line ends. */

import { clearDrafts, replaceFile, writeDraft } from "../fs/write.ts";
import { type Diagnostic, diagnostic, Failure, SkillrootError } from "../util/diagnostic.ts";
import { isWithin } from "../util/paths.ts";
import { reasonFor } from "../util/system_error.ts";
import { exactText, withLf } from "../util/text.ts";
import { groupBy } from "../util/values.ts";
import { bytesOf, type CheckedFile, type Document, type Span, type TextEdit } from "./document.ts";
import type { CheckInput } from "./load.ts";

export interface Fix {
  document: Document;
  edits: TextEdit[];
}

/** Whether a file is in the project, or in a folder that the user named. */
export function mayWrite({ project, beyond = [], isForeign }: CheckInput, { realPath }: CheckedFile): boolean {
  const folders = isForeign ? beyond : [project.layout.trust.realRoot, ...beyond];
  return project.fs.isFile(realPath) && folders.some((folder) => isWithin(folder, realPath));
}

/** Mends those of `findings` that have a fix, and gives the ones that it mended. */
export function applyFixes(findings: Diagnostic[], fixes: Map<Diagnostic, Fix>): Diagnostic[] {
  const byFile = groupBy(findings.filter((finding) => fixes.has(finding)), ({ path }) => path);
  return [...byFile.values()].flatMap((ofFile) => {
    const { file, text } = fixes.get(ofFile[0])!.document;
    const bytes = bytesOf(file);
    const saved = bytes instanceof Failure ? undefined : exactText(bytes);
    // It has changed since it was checked.
    if (saved === undefined || withLf(saved.replace(/^\ufeff/, "")) !== text) return [];
    const edits: TextEdit[] = [];
    // Of two fixes for one stretch of text, the second waits for another run.
    const mended = ofFile.filter((finding) => {
      const more = fixes.get(finding)!.edits;
      return !more.some((edit) => edits.some((other) => overlap(edit, other))) && edits.push(...more);
    });
    try {
      clearDrafts(file.realPath);
      return replaceFile(file.realPath, (draft) => writeDraft(draft, edited(saved, edits))) ? mended : [];
    } catch (error) {
      const cause = `The file could not be written: ${reasonFor(error)}.`;
      const hint = "Make it writable, or mend it by hand.";
      throw new SkillrootError(2, diagnostic("cannot-write", file.path, cause, hint));
    }
  });
}

function overlap(a: Span, b: Span): boolean {
  return a.offset < b.offset + b.length && b.offset < a.offset + a.length;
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
  for (const edit of edits.toSorted((a, b) => a.offset - b.offset || a.length - b.length)) {
    result += saved.slice(from, seek(edit.offset)) + edit.text.replaceAll("\n", lineEnd);
    from = seek(edit.offset + edit.length);
  }
  return result + saved.slice(from);
}
