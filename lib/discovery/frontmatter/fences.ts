/**
 * Finds the `---` lines of a frontmatter block.
 *
 * It looks for ASCII only, so it works on decoded text and on raw bytes viewed as Latin-1 alike. The second use is
 * what lets a body stay undecoded.
 */

export type Fences =
  /** `end` is the end of the line that should have opened the block. */
  | { state: "absent"; open: number; end: number }
  | { state: "unclosed"; open: number }
  /** The YAML lies between `start` and `end`. */
  | { state: "closed"; open: number; start: number; end: number; body: number };

const LATIN1_BOM = "\xef\xbb\xbf";
const NOT_BLANK = /[^ \t\r\n]/g;
const LINE_END = /[\r\n]/g;
const OPENING = /---[ \t]*(?:\r\n?|\n|$)/y;
const CLOSING = /[\r\n]---[ \t]*(?=[\r\n]|$)/g;

function matchAt(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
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

/** `undefined` if `text` is only the start of a file, and too short to tell. */
export function findFences(text: string, isWholeFile: true): Fences;
export function findFences(text: string, isWholeFile: boolean): Fences | undefined;
export function findFences(text: string, isWholeFile: boolean): Fences | undefined {
  const first = text.startsWith(LATIN1_BOM) ? LATIN1_BOM.length : 0;
  const open = text[first] === "-" ? first : skipPreamble(text, first);
  const startsLine = open === first || text[open - 1] === "\n" || text[open - 1] === "\r";
  const opening = startsLine && matchAt(OPENING, text, open);
  if (!opening) {
    const end = matchAt(LINE_END, text, open)?.index;
    return end !== undefined || isWholeFile ? { state: "absent", open, end: end ?? text.length } : undefined;
  }
  const start = open + opening[0].length;
  const closing = matchAt(CLOSING, text, start - 1);
  if (!closing) return isWholeFile ? { state: "unclosed", open } : undefined;
  const body = closing.index + closing[0].length;
  return body < text.length || isWholeFile ? { state: "closed", open, start, end: closing.index + 1, body } : undefined;
}
