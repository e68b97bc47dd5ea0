/**
 * The one Markdown scanner. It tells prose from code and comments, and says where headings and links are.
 *
 * It runs on every turn and on files of any size, so it builds no tree, takes linear time, and reads no further than
 * its caller asks. It follows CommonMark, and a property test holds it to a full parser. It differs in one way: the
 * Markdown inside an HTML block still counts, since skills wrap their text in tags such as `<example>`.
 */

import { matchAt } from "../util/text.ts";

interface BlockRange {
  /** Where its first line starts. */
  start: number;
  /** Where its own text starts, after the indentation and the marks of quotes and lists. */
  offset: number;
  /** Where it ends, before the line break. */
  end: number;
  /** Whether it is in a quote or a list item. */
  isNested: boolean;
}

export interface HeadingBlock extends BlockRange {
  kind: "heading";
  /** From 1 to 6. */
  level: number;
  title: string;
}

interface TextBlock extends BlockRange {
  /** `html` is a paragraph from a line that starts with a block's tag, or is one tag alone, to the next blank line. */
  kind: "paragraph" | "html" | "code" | "comment";
}

export type MarkdownBlock = HeadingBlock | TextBlock;

/** A stretch of a paragraph or heading. */
export interface Inline {
  /** A `reference` is any `[label]`. It is a link if a `definition` has that label. */
  kind: "code" | "comment" | "link" | "definition" | "reference";
  /** The code, the comment, the destination, or the label of a reference. */
  text: string;
  /** Where `text` is written. */
  offset: number;
  length: number;
  /** Of a definition. Labels are in lower case, with single spaces. */
  label?: string;
}

/** Every line is matched against each open quote and list item, so deeper marks are read as text. */
const MAX_CONTAINERS = 40;
/** A list item is known by how far its content is indented. */
const QUOTE = 0;

const LINE = /([^\r\n]*)(?:\r\n?|\n|$)/g;
const LIST_MARK = /^(?:[-*+]|(\d{1,9})[.)])(?=[ \t]|$)/;
const RULER = /^(?:-[ \t]*-[ \t]*-[- \t]*|\*[ \t]*\*[ \t]*\*[* \t]*|_[ \t]*_[ \t]*_[_ \t]*)$/;
const UNDERLINE = /^(?:=+|-+)[ \t]*$/;
const HASHES = /^#{1,6}(?=[ \t]|$)/;
const CODE_MARKS = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const VERBATIM_TAG = /^<(?:!--|(pre|script|style)(?=[\s>]|$))/;
const BLOCK_TAG = /^<\/?(?:blockquote|center|details|div|h[1-6]|ol|p|section|summary|table|ul)(?:[\s>]|$)/i;
const LONE_TAG = /^<\/?[a-z][\w-]*(?:\s[^<>]*)?>\s*$/i;

/** Moves along one line, past the marks of quotes and lists. */
class LineCursor {
  at = 0;
  #column = 0;
  /** The column at which the content of the innermost container starts. */
  #margin = 0;

  constructor(readonly line: string) {
    this.#skip(line[0] === "\ufeff" ? 1 : 0, 0);
  }

  get rest(): string {
    return this.line.slice(this.at);
  }

  get isIndented(): boolean {
    return this.#column - this.#margin >= 4;
  }

  /** Whether the line goes on inside an open container. */
  continues(container: number): boolean {
    if (container === QUOTE) return this.#passQuote();
    if (this.rest !== "" && this.#column - this.#margin < container) return false;
    this.#margin += container;
    return true;
  }

  /** The container that starts here, if any. Only an item with text, numbered 1 if at all, breaks into a paragraph. */
  opens(isInParagraph: boolean): number | undefined {
    if (this.#passQuote()) return QUOTE;
    const [mark, number = "1"] = this.isIndented ? [] : LIST_MARK.exec(this.rest) ?? [];
    if (!mark || RULER.test(this.rest)) return undefined;
    if (isInParagraph && (Number(number) !== 1 || this.rest.trim() === mark)) return undefined;
    const [outer, afterMark] = [this.#margin, this.#column + mark.length];
    this.#skip(mark.length);
    this.#margin = this.rest === "" || this.#column - afterMark > 4 ? afterMark + 1 : this.#column;
    return this.#margin - outer;
  }

  #passQuote(): boolean {
    if (this.isIndented || this.line[this.at] !== ">") return false;
    const afterMark = this.#column + 1;
    this.#skip(1);
    this.#margin = Math.min(this.#column, afterMark + 1);
    return true;
  }

  /** Passes `count` characters and the white space after them. */
  #skip(count: number, columns: number = count): void {
    this.#column += columns;
    for (this.at += count; this.line[this.at] === " " || this.line[this.at] === "\t"; this.at++) {
      this.#column += this.line[this.at] === " " ? 1 : 4 - this.#column % 4;
    }
  }
}

/** The blocks of `text` from `from` on, which must be the start of a line. A ruler is no block. */
export function* markdownBlocks(text: string, from: number = 0): Generator<MarkdownBlock> {
  const containers: number[] = [];
  let open: TextBlock | undefined;
  /** What ends the open block, if it is taken verbatim: backticks, tildes, `-->` or a closing tag. */
  let closer: string | undefined;
  let isInHtml = false;

  for (const { 1: line, index } of text.slice(from).matchAll(LINE)) {
    const [start, cursor] = [from + index, new LineCursor(line)];
    const end = start + line.length;
    let depth = 0;
    while (depth < containers.length && cursor.continues(containers[depth])) depth++;
    const isInside = depth === containers.length;

    if (!(open && closer && isInside)) {
      const isInProse = open?.kind === "paragraph" || open?.kind === "html";
      const opened: number[] = [];
      while (depth + opened.length < MAX_CONTAINERS) {
        const container = cursor.opens(isInProse && isInside && opened.length === 0);
        if (container === undefined) break;
        opened.push(container);
      }
      const { rest, isIndented } = cursor;
      const mayContinue = open && opened.length === 0 && rest !== "";
      if (open?.kind === "paragraph" && mayContinue && isInside && !isIndented && isUnderlined(text, open, rest)) {
        yield { ...open, kind: "heading", level: rest[0] === "=" ? 1 : 2, title: blockText(text, open).trim(), end };
        open = undefined;
        continue;
      }
      const hashes = isIndented ? undefined : HASHES.exec(rest)?.[0];
      const isRuler = !isIndented && RULER.test(rest);
      const ending = isIndented ? undefined : closerOf(rest);
      const continues = isInProse ? !hashes && !isRuler && !ending : isIndented && isInside;
      if (open && mayContinue && continues) {
        open.end = end;
        continue;
      }

      if (open) yield open;
      [open, closer] = [undefined, ending];
      containers.splice(depth, Infinity, ...opened);
      const range = { start, offset: start + cursor.at, end, isNested: containers.length > 0 };
      isInHtml = rest !== "" && !hashes && !ending && (isInHtml || (!isIndented && startsHtml(rest)));
      if (hashes) yield { kind: "heading", ...range, level: hashes.length, title: titleOf(rest.slice(hashes.length)) };
      if (hashes || isRuler || rest === "") continue;
      const kind = ending === "-->" ? "comment" : ending || isIndented ? "code" : isInHtml ? "html" : "paragraph";
      open = { kind, ...range };
      if (!closer?.endsWith(">")) continue;
    }

    const closedAt = closingIn(cursor, closer!);
    open.end = closedAt === undefined ? end : start + closedAt;
    if (closedAt === undefined) continue;
    yield open;
    if (line.slice(closedAt).trim()) yield { ...open, kind: "paragraph", start, offset: open.end, end };
    open = closer = undefined;
  }
  if (open) yield open;
}

function blockText(text: string, { offset, end }: MarkdownBlock): string {
  return text.slice(offset, end);
}

/** A table's last row is no title. */
function isUnderlined(text: string, paragraph: TextBlock, line: string): boolean {
  return UNDERLINE.test(line) && text[paragraph.offset] !== "|";
}

function startsHtml(line: string): boolean {
  return BLOCK_TAG.test(line) || LONE_TAG.test(line);
}

function titleOf(afterHashes: string): string {
  return afterHashes.trimEnd().replace(/\s#+$/, "").trim();
}

function closerOf(firstLine: string): string | undefined {
  const [tag, name] = VERBATIM_TAG.exec(firstLine) ?? [];
  return tag ? (name ? `</${name}>` : "-->") : CODE_MARKS.exec(firstLine)?.[0];
}

/** Where on its line a verbatim block ends, if it ends there. */
function closingIn({ line, at, rest, isIndented }: LineCursor, closer: string): number | undefined {
  if (closer.endsWith(">")) return rest.includes(closer) ? line.indexOf(closer, at) + closer.length : undefined;
  return !isIndented && rest.startsWith(closer) && /^(?:`+|~+)[ \t]*$/.test(rest) ? line.length : undefined;
}

// Each repetition is bounded, or stops at the character that starts the next attempt, so that the scan stays linear.
const SPACE = String.raw`(?:[ \t]{0,99}\r?\n[ \t>]{0,99}|[ \t]{0,99})`;
const BARE = String.raw`[^\s()\\]|\\\S`;
const DESTINATION = String.raw`(<[^<>\n]*>|(?!<)(?:${BARE}|\((?:${BARE}|\([^\s()]*\)){0,200}\)){0,2000})`;
const TITLE = String.raw`(?:(?=\s)${SPACE}(?:"[^"]{0,999}"|'[^']{0,999}'|\([^()]{0,999}\)))?`;
const LINK_END = new RegExp(String.raw`(\(${SPACE})(?![ \t])${DESTINATION}${TITLE}${SPACE}\)`, "y");
const DEFINITION = new RegExp(
  String.raw`([ \t>]*\[((?:\\[^]|[^[\]\\]){1,999})\]:${SPACE})(?=\S)${DESTINATION}${TITLE}[ \t]*(?:\r?\n|$)`,
  "y",
);
const INLINE_START = /\\[!-/:-@[-`{-~]|`+|<!--|<code>|<(?:a|img|source|video|audio)\s[^<>]*>|!?\[|\]/gi;
const HTML_LINK = /\s(?:href|src) ?= ?(?:"([^"]*)|'([^']*)|([^\s>]+))/i;
const TABLE_RULER = /^(?=.*\|)[ \t>|:-]*$/m;
const CELL = /(?:\\\||[^|\n]){1,9999}/g;

/** The code spans, comments and links of a block, each as it ends. Code and comment blocks have none. */
export function* markdownInlines(text: string, block: MarkdownBlock): Generator<Inline> {
  if (block.kind === "code" || block.kind === "comment") return;
  const source = blockText(text, block);
  let from = 0;
  for (let found; block.kind !== "heading" && (found = matchAt(DEFINITION, source, from)); from += found[0].length) {
    const [, before, label, written] = found;
    // A footnote is prose.
    if (label.startsWith("^")) break;
    yield { ...linkAt(written, block.offset + from + before.length), kind: "definition", label: labelOf(label) };
  }
  const rest = source.slice(from);
  if (!rest.includes("|") || !TABLE_RULER.test(rest)) return yield* inlinesOf(rest, block.offset + from);
  // A stray backtick does not reach past its cell.
  for (const { 0: cell, index } of rest.matchAll(CELL)) yield* inlinesOf(cell, block.offset + from + index);
}

function* inlinesOf(source: string, base: number): Generator<Inline> {
  const brackets: number[] = [];
  /** A link holds no other, so the brackets before this offset can only start an image. */
  let lastLink = 0;
  let lastBracket = -1;
  const findCloser = closerFinder(source);
  for (let at = 0, found; (found = matchAt(INLINE_START, source, at));) {
    const { 0: token, index } = found;
    at = index + token.length;
    if (token[0] === "`" || token === "<!--" || token === "<code>") {
      const closer = token === "<!--" ? "-->" : token === "<code>" ? "</code>" : token;
      const end = findCloser(closer, at);
      if (end === undefined) continue;
      const kind = token === "<!--" ? "comment" : "code";
      yield { kind, text: source.slice(at, end), offset: base + at, length: end - at };
      at = end + closer.length;
    } else if (token[0] === "<") {
      const link = HTML_LINK.exec(token);
      const written = link?.[1] ?? link?.[2] ?? link?.[3];
      if (link && written) yield linkAt(written, base + index + link.index + link[0].length - written.length);
    } else if (token.endsWith("[") && token[0] !== "\\") {
      brackets.push(index);
      lastBracket = at;
    } else if (token === "]" && brackets.length > 0) {
      const opening = brackets.pop()!;
      const isImage = source[opening] === "!";
      const link = (isImage || opening >= lastLink) && matchAt(LINK_END, source, at);
      if (link) {
        yield linkAt(link[2], base + at + link[1].length);
        at += link[0].length;
        if (!isImage) lastLink = at;
      } else if (lastBracket >= 0) {
        const [text, length] = [labelOf(source.slice(lastBracket, index)), index - lastBracket];
        yield { kind: "reference", text, offset: base + lastBracket, length };
      }
      lastBracket = -1;
    }
  }
}

/** Finds the next `-->`, `</code>` or run of just so many backticks. It never searches for one that is not there. */
function closerFinder(source: string): (closer: string, from: number) => number | undefined {
  const closers = /`+|-->|<\/code>/g;
  let last: Map<string, number> | undefined;
  return (closer, from) => {
    if (!last) {
      last = new Map();
      for (const { 0: found, index } of source.matchAll(closers)) last.set(found, index);
    }
    if ((last.get(closer) ?? -1) < from) return undefined;
    for (let found; (found = matchAt(closers, source, from)); from = closers.lastIndex) {
      if (found[0] === closer) return found.index;
    }
  };
}

function linkAt(written: string, offset: number): Inline {
  const bare = written[0] === "<" ? written.slice(1, -1) : written;
  const text = bare.replace(/\\([!-/:-@[-`{-~])|(&)amp;/g, "$1$2");
  return { kind: "link", text, offset, length: written.length };
}

function labelOf(written: string): string {
  return written.trim().replace(/\s+/g, " ").toLowerCase();
}

/** The text with all but its prose blanked out, so that offsets hold. Of a link, only its words are left. */
export function plainText(markdown: string, withHtml: boolean): string {
  let plain = "";
  const keep = (from: number, to: number): void => {
    plain += " ".repeat(from - plain.length) + markdown.slice(from, to);
  };
  for (const block of markdownBlocks(markdown)) {
    if (block.kind === "code" || block.kind === "comment" || (block.kind === "html" && !withHtml)) continue;
    let from = block.offset;
    for (const { kind, offset, length } of markdownInlines(markdown, block)) {
      if (kind !== "code" && kind !== "comment") continue;
      let [start, end] = [offset, offset + length];
      if (kind === "comment") [start, end] = [start - "<!--".length, end + "-->".length];
      while (kind === "code" && start > from && markdown[start - 1] === "`" && markdown[end] === "`") {
        [start, end] = [start - 1, end + 1];
      }
      keep(from, start);
      from = end;
    }
    keep(from, block.end);
  }
  return plain.replace(/\[([^[\]\n]{0,500})\]\([^()\n]{0,500}\)/g, (link, words) => ` ${words}`.padEnd(link.length));
}

/** Drops each comment that starts a line, and the line too if nothing else is on it. */
export function withoutBlockComments(markdown: string): string {
  if (!markdown.includes("<!--")) return markdown;
  let [kept, from] = ["", 0];
  for (const { kind, start, offset, end } of markdownBlocks(markdown)) {
    if (kind !== "comment" || !/^ {0,3}$/.test(markdown.slice(start, offset))) continue;
    kept += markdown.slice(from, start);
    from = end + (matchAt(/[ \t]*(?:\r?\n|$)/y, markdown, end)?.[0].length ?? 0);
  }
  return kept + markdown.slice(from);
}
