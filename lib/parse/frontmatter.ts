/**
 * Splits a Markdown file at its `---` lines, and turns what is between them into fields.
 *
 * The lines are sought in ASCII only, so that works on decoded text and on raw bytes viewed as Latin-1 alike. The
 * second use is what lets a body stay undecoded.
 */

import { Buffer } from "node:buffer";
import { type Diagnostic, diagnostic, Failure, failure } from "../util/diagnostic.ts";
import { MAX_FRONTMATTER_BYTES, MAX_NESTING } from "../util/limits.ts";
import { byteLength, decodeText, lineAt, matchAt } from "../util/text.ts";
import { type Fields, isFields } from "../util/values.ts";
import { mayHaveDialogue } from "./examples.ts";
import { booleansAsText, parseSimpleYaml } from "./simple_yaml.ts";
import { parseLeniently, topLevelEntries, YamlProblem } from "./yaml.ts";

export interface FrontmatterBlock {
  path: string;
  yaml: string;
  /** The line of the opening `---`. */
  openLine: number;
}

export interface Frontmatter {
  block: FrontmatterBlock;
  /** Every key, as YAML types it. */
  fields: Fields;
  /** The same keys, with numbers and booleans as the text that was typed. */
  written: Fields;
  /** One for each repair, or other leniency. */
  findings: Diagnostic[];
}

const [DASH, LF] = Buffer.from("-\n");
const NEXT_DASHES = Buffer.from("\n---");
const LATIN1_BOM = "\xef\xbb\xbf";
const NOT_BLANK = /[^ \t\r\n]/g;
const LINE_END = /[\r\n]/g;
const OPENING = /---[ \t]*(?:\r\n?|\n|$)/y;
const CLOSING = /[\r\n]---[ \t]*(?=[\r\n]|$)/g;

/** The frontmatter of a file that has been read whole. */
export function blockOf(whole: Uint8Array | string, path: string): FrontmatterBlock | Failure {
  return blockIn(Buffer.from(whole), true, path)!;
}

/** `undefined` if `bytes` is only the start of a file, and too short to tell. */
export function blockIn(bytes: Buffer, isWholeFile: boolean, path: string): FrontmatterBlock | Failure | undefined {
  const usual = usualYaml(bytes);
  if (usual !== undefined) return { path, yaml: usual, openLine: 1 };
  const view = bytes.toString("latin1");
  const { open, start, end, rest } = findDelimiters(view);
  if (rest === view.length && !isWholeFile) return undefined;
  if (start === undefined) {
    const firstLine = decodeText(bytes.subarray(0, rest), path);
    if (firstLine instanceof Failure) return firstLine;
    const hint = "Start it with a --- line, a name, a description and another --- line.";
    return failure("no-frontmatter", path, "The file has no frontmatter.", hint, 1);
  }
  const openLine = lineAt(view, open);
  if (end === undefined) {
    const hint = "End it with an unindented line that is only ---.";
    return failure("unclosed-frontmatter", path, "The frontmatter is never closed.", hint, openLine);
  }
  if (end - start > MAX_FRONTMATTER_BYTES) return tooLarge(path, openLine);
  const yaml = decodeText(bytes.subarray(start, end), path);
  return yaml instanceof Failure ? yaml : { path, yaml, openLine };
}

/** The YAML of a file that starts as nearly all do, with bare `---` lines and LF. It makes one string, and no garbage. */
function usualYaml(bytes: Buffer): string | undefined {
  const end = bytes.indexOf(NEXT_DASHES) + 1;
  if (end === 0 || end > MAX_FRONTMATTER_BYTES || !isBareLine(bytes, 0) || !isBareLine(bytes, end)) return undefined;
  const yaml = bytes.toString("utf8", "---\n".length, end);
  // What `decodeText` would change or refuse.
  const isUnusual = yaml.includes("\r") || yaml.includes("\0") || yaml.includes("\ufffd") || yaml[0] === "\ufeff";
  return isUnusual ? undefined : yaml;
}

function isBareLine(bytes: Buffer, at: number): boolean {
  return bytes[at] === DASH && bytes[at + 1] === DASH && bytes[at + 2] === DASH && bytes[at + 3] === LF;
}

/** Where the body starts in a file's text. */
export function bodyOffset(text: string): number {
  const { end, rest } = findDelimiters(text);
  return end === undefined ? 0 : rest;
}

export function bodyOf(text: string): string {
  return text.slice(bodyOffset(text)).trim();
}

/**
 * Offsets: `open` is where the opening `---` should be. The YAML has a `start` if that line is there, and an `end` if
 * the closing one is. The text from `rest` on has no say in this.
 */
function findDelimiters(text: string): { open: number; start?: number; end?: number; rest: number } {
  const first = text.startsWith(LATIN1_BOM) ? LATIN1_BOM.length : 0;
  const open = text[first] === "-" ? first : skipPreamble(text, first);
  const startsLine = open === first || text[open - 1] === "\n" || text[open - 1] === "\r";
  if (!startsLine || !matchAt(OPENING, text, open)) {
    return { open, rest: matchAt(LINE_END, text, open)?.index ?? text.length };
  }
  const start = OPENING.lastIndex;
  const closing = matchAt(CLOSING, text, start - 1);
  return closing
    ? { open, start, end: closing.index + 1, rest: CLOSING.lastIndex }
    : { open, start, rest: text.length };
}

/** The offset of the first thing that is neither blank nor an HTML comment. */
function skipPreamble(text: string, from: number): number {
  while (true) {
    const next = matchAt(NOT_BLANK, text, from)?.index ?? text.length;
    if (!text.startsWith("<!--", next)) return next;
    const commentEnd = text.indexOf("-->", next);
    if (commentEnd < 0) return text.length;
    from = commentEnd + "-->".length;
  }
}

export function parseFrontmatter(block: FrontmatterBlock): Frontmatter | Failure {
  const fields = parseSimpleYaml(block.yaml);
  const needsNoRepair = fields && typeof fields.name !== "object" && typeof fields.description !== "object" &&
    typeof (fields["argument-hint"] ?? "") === "string" && !mayHaveDialogue(fields);
  return needsNoRepair ? { block, fields, written: booleansAsText(fields), findings: [] } : parseWithLibrary(block);
}

/** The path that the shortcut must agree with. */
export function parseWithLibrary(block: FrontmatterBlock): Frontmatter | Failure {
  const { path, yaml, openLine } = block;
  const findings: Diagnostic[] = [];
  const parsed = parseLeniently(yaml, (code, cause, hint, lineIndex) => {
    findings.push(diagnostic(code, path, cause, hint, openLine + lineIndex + 1));
  });
  if (parsed instanceof YamlProblem) return invalidYaml(block, parsed);
  if (yaml.includes("*") && expandsTooFar(parsed.fields)) return tooLarge(path, openLine, " with aliases expanded");
  return { block, ...parsed, findings };
}

/** The file's line for a top-level key, or that of the opening `---` if the key is absent. */
export function lineOfKey(block: FrontmatterBlock, key: string): number {
  const entry = topLevelEntries(block.yaml).find((entry) => entry.key === key);
  return block.openLine + (entry ? entry.lineIndex + 1 : 0);
}

function invalidYaml({ path, yaml, openLine }: FrontmatterBlock, { reason, lineIndex }: YamlProblem): Failure {
  const lines = yaml.trimEnd().split("\n");
  const invalid = (cause: string, hint: string, at: number = Math.min(lineIndex, lines.length - 1)): Failure =>
    failure("invalid-yaml", path, cause, hint, openLine + at + 1);
  // Text copied from a web page has these where its spaces should be.
  const pasted = yaml.split("\n").findIndex((text) => /^ *(?:[\w-]+:|-)?\xa0/.test(text));
  if (pasted >= 0) {
    return invalid("YAML does not take a no-break space for a space.", "Type a plain space there.", pasted);
  }
  if (reason.startsWith("duplicated")) return invalid("A key is repeated in the frontmatter.", "Keep one of the two.");
  const hint = 'Write each key as "key: value", and indent with spaces the lines that continue it.';
  return invalid(`The frontmatter is not valid YAML: ${reason}.`, hint);
}

function tooLarge(path: string, line: number, how: string = ""): Failure {
  const cause = `The frontmatter is larger than the limit of 64 KiB${how}.`;
  return failure("too-large", path, cause, "Move long text to the body.", line);
}

/** Aliases share their value in memory, but a few lines of them can print as gigabytes, or without end. */
function expandsTooFar(fields: Fields): boolean {
  let room = MAX_FRONTMATTER_BYTES;
  const overflows = (value: unknown, depth: number): boolean => {
    // Written out, any value takes a character and a separator.
    room -= (typeof value === "string" ? byteLength(value) : 1) + 1;
    if (room < 0 || depth > MAX_NESTING) return true;
    const parts: unknown[] = Array.isArray(value) ? value : isFields(value) ? Object.entries(value).flat() : [];
    return parts.some((part) => overflows(part, depth + 1));
  };
  return overflows(fields, 0);
}
