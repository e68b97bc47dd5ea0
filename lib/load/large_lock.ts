/** Answers from the text of a lock without parsing it, in the same little memory at any size. */

import { Buffer } from "node:buffer";
import type { OpenFile } from "../fs/file_system.ts";
import { strictJson } from "../parse/json.ts";
import { MAX_LOCK_BYTES } from "../util/limits.ts";
import { exactText } from "../util/text.ts";

const BYTES_A_READ = 128 * 1024;

/** The layout that `skillroot lock` writes. No name can hold a line end, so none can pass for these. */
const SKILLS_START = /^\{\n {2}"version": \d+,\n {2}"skills": \{/;
const SKILLS_END = '\n  },\n  "templates": ';
const [SKILL_START, SKILL_END] = ['\n    "', "\n    }"];

/** Where the skills end, and the lock's text without them. */
export function outlineOf({ size, read }: OpenFile): { end: number; rest: string } | undefined {
  const opening = SKILLS_START.exec(read(0, 64).toString())?.[0];
  if (!opening || size > MAX_LOCK_BYTES) return undefined;
  for (let length = 4096; length < size; length *= 8) {
    const tail = read(size - length, length);
    const at = tail.lastIndexOf(SKILLS_END);
    const text = at < 0 ? undefined : exactText(tail.subarray(at));
    if (text) return { end: size - length + at, rest: opening + text };
  }
}

/** A skill's digests, since the skills are sorted. Of two entries with one name it finds the last, as a parser does. */
export function bisect(file: OpenFile, end: number, name: string): unknown {
  const wanted = `${SKILL_START}${JSON.stringify(name).slice(1)}:`;
  let found = "";
  for (let [low, high] = [0, end]; low < high;) {
    const middle = Math.floor((low + high) / 2);
    const text = skillAfter(file, middle, end);
    const isWanted = text.startsWith(wanted);
    if (isWanted) found = text;
    if (isWanted || (text && text.slice(SKILL_START.length, text.indexOf('": {')) < name)) low = middle + 1;
    else high = middle;
  }
  return strictJson(found.slice(wanted.length));
}

export function countSkills(file: OpenFile): number {
  return countOf(SKILL_END, file);
}

export function hasConflict(file: OpenFile): boolean {
  return countOf("<<<<<<<", file) > 0;
}

function countOf(text: string, { size, read }: OpenFile): number {
  const wanted = Buffer.from(text);
  let count = 0;
  for (let offset = 0; offset < size; offset += BYTES_A_READ) {
    const bytes = read(offset, BYTES_A_READ + wanted.length - 1);
    for (let at = -1; (at = bytes.indexOf(wanted, at + 1)) >= 0;) count++;
  }
  return count;
}

/** The text of the first entry that starts at `offset` or later. It is empty if there is none. */
function skillAfter({ read }: OpenFile, offset: number, end: number): string {
  for (let length = 1024;; length *= 8) {
    const bytes = read(offset, Math.min(length, end - offset));
    const start = bytes.indexOf(SKILL_START);
    const stop = start < 0 ? -1 : bytes.indexOf(SKILL_END, start);
    if (stop >= 0) return bytes.toString("utf8", start, stop + SKILL_END.length);
    if (bytes.length < length) return "";
  }
}
