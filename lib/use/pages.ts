/**
 * Gives a part of a text: one section, or one page, for clients that cut long results short.
 *
 * - No page is over the cap, counting its wrapper, its last line and the newline that a command adds.
 * - The pages' parts, joined, are the text.
 */

import { Segmenter } from "unicode-segmenter/intl-adapter";
import { type HeadingBlock, type MarkdownBlock, markdownBlocks } from "../parse/markdown.ts";
import { diagnostic, SkillrootError } from "../util/diagnostic.ts";
import { withoutHiddenText } from "../util/hidden_text.ts";
import { MAX_OUTLINE_LINES } from "../util/limits.ts";
import { inertText } from "../util/markup.ts";
import { byteLength, BYTES_PER_TOKEN, grouped, plural, quote } from "../util/text.ts";
import { once } from "../util/values.ts";

/** The least that a page must have room for. With less, the wrapper would be nearly all that a model reads. */
const LEAST_PART_BYTES = 32;
/** Longer than the emoji that people write. */
const LOOKAHEAD = 32;
const HEADINGS_LISTED = 200;
const BLOCK = 1;
const HEADING = 2;

/** Which part of a long text to give. */
export interface PageOptions {
  /** The most tokens that a page may take, at an estimate of four bytes each. By default there is one page. */
  maxTokens?: number;
  /** Which page to give, from 1. */
  page?: number;
  /** A heading. Only that section is given, with those below it. */
  section?: string;
  /** How to ask for a page, in words that follow "To read on,", such as `call load_skill again with page 2`. */
  nextPage?: (page: number) => string;
}

export interface Pageable {
  /** For diagnostics. */
  path: string;
  source: string;
  /** A part of the source as the model gets it. */
  wrap(part: string): string;
  /** What a part of the source was written as. */
  written(start: number, end: number): string;
}

/** A text, or a part of one. */
export interface TextPage {
  /** As written, and for a skill without frontmatter. Joined, the pages' bodies are the whole, or the section. */
  body: string;
  /** What to hand to the model: the body without hidden text and, unless this is the last page, how to get the next. */
  text: string;
  /** Which page this is, from 1, if pages were asked for. */
  page?: number;
  /** How many pages there are, if pages were asked for. */
  pages?: number;
}

/** A text that needs no wrapper. */
export function pageText(whole: string, path: string, options: PageOptions): TextPage {
  const source = options.section === undefined ? whole : sectionOf(whole, options.section, path);
  const page = pageOf(
    { path, source, wrap: (part) => part, written: (start, end) => source.slice(start, end) },
    options,
  );
  return { ...page, text: withoutHiddenText(page.text) };
}

export function pageOf(document: Pageable, options: PageOptions): TextPage {
  const { path, source, wrap, written } = document;
  const { maxTokens, page = 1, nextPage = (next) => `ask again for page ${next}` } = options;
  const lastLine = (page: number, pages: number): string =>
    `\n[Page ${page} of ${pages}. To read on, ${nextPage(page + 1)}.]`;

  const ends = maxTokens === undefined ? [source.length] : pageEnds(document, maxTokens, lastLine);
  const pages = ends.length;
  if (page > pages) {
    const cause = `There is no page ${page}: the text has ${plural(pages, "page")}.`;
    throw new SkillrootError(1, diagnostic("unknown-name", path, cause, `Ask for none after page ${pages}.`));
  }
  const [start = 0, end] = [ends[page - 2], ends[page - 1]];
  const text = wrap(source.slice(start, end)) + (page < pages ? lastLine(page, pages) : "");
  return { body: written(start, end), text, ...(maxTokens ?? options.page) !== undefined && { page, pages } };
}

export function fitsOnePage({ source, wrap }: Pick<Pageable, "source" | "wrap">, { maxTokens }: PageOptions): boolean {
  return maxTokens === undefined || byteLength(wrap(source)) < maxTokens * BYTES_PER_TOKEN;
}

function pageEnds(document: Pageable, maxTokens: number, lastLine: (page: number, pages: number) => string): number[] {
  const { path, source, wrap } = document;
  const cap = maxTokens * BYTES_PER_TOKEN - 1;
  const sizeOf = (start: number, end: number): number => byteLength(wrap(source.slice(start, end)));
  const wrapper = sizeOf(0, 0);
  const breaks = once(() => pageBreaks(source));
  const ends: number[] = [];
  let start = 0;

  const tooSmall = (pageBytes: number): SkillrootError => {
    const needed = pageBytes + byteLength(lastLine(source.length, source.length)) + 1;
    const cause = `A page of ${plural(maxTokens, "token")} has no room for text beside its wrapper.`;
    const hint = `Raise it to at least ${Math.ceil(needed / BYTES_PER_TOKEN)}.`;
    return new SkillrootError(1, diagnostic("over-budget", path, cause, hint));
  };
  while (source.length - start > cap || sizeOf(start, source.length) > cap) {
    // The number of pages is not known yet, but it has no more digits than the text's length.
    const room = cap - byteLength(lastLine(ends.length + 1, source.length)) - wrapper;
    if (room < LEAST_PART_BYTES) throw tooSmall(wrapper + LEAST_PART_BYTES);
    // A character may take several bytes, so the first try can be too long.
    let length = Math.min(room, source.length - start - 1);
    let end = bestEnd(source, breaks(), start, length);
    for (let size; (size = sizeOf(start, end) - wrapper) > room; end = bestEnd(source, breaks(), start, length)) {
      if (end > start + length) throw tooSmall(wrapper + size);
      length = Math.max(1, Math.floor((end - start) * room / size));
    }
    if (end === source.length) break;
    ends.push(start = end);
  }
  return [...ends, source.length];
}

/** `HEADING` or `BLOCK` at each offset where one starts. The block after a heading counts as part of it. */
function pageBreaks(text: string): Uint8Array {
  const breaks = new Uint8Array(text.length + 1).fill(BLOCK, -1);
  let previous: MarkdownBlock | undefined;
  for (const block of markdownBlocks(outlinedPart(text))) {
    if (previous?.kind !== "heading") {
      if (block.kind === "heading") breaks[block.start] = HEADING;
      else if (/\n\s*\n/.test(text.slice(previous?.end, block.start))) breaks[block.start] = BLOCK;
    }
    previous = block;
  }
  return breaks;
}

/**
 * A page ends at a heading if it can, else at a block, a line, a word or a character. It is longer than `length` only
 * to take one whole character.
 */
function bestEnd(text: string, breaks: Uint8Array, start: number, length: number): number {
  const within = breaks.subarray(start, start + length + 1);
  const heading = within.lastIndexOf(HEADING);
  if (heading > length / 2) return start + heading;

  const block = Math.max(heading, within.lastIndexOf(BLOCK));
  // A short page is worth it only if that keeps the next block whole.
  const nextFits = breaks.subarray(start + block + 1, start + block + 1 + length).some(Boolean);
  if (block > length / 2 || (block > 0 && nextFits)) return start + block;

  const ends = ["\n", " "].map((mark) => text.slice(start, start + length).lastIndexOf(mark) + 1);
  return start +
    (ends.find((end) => end > length / 2) ?? characterStart(text.slice(start, start + length + LOOKAHEAD), length));
}

function characterStart(text: string, limit: number): number {
  // The runtime's own segmenter would bring 7 MB of locale tables into the binary.
  const start = new Segmenter().segment(text).containing(limit)!.index;
  // A letter under a page of accents is cut between code points.
  return start || (text.codePointAt(limit - 1)! > 0xffff ? limit - 1 || 2 : limit);
}

/** As much of a text as is searched for headings and blocks. */
function outlinedPart(text: string): string {
  const lineEnd = /\r\n?|\n/g;
  for (let lines = 0; lines < MAX_OUTLINE_LINES; lines++) if (!lineEnd.test(text)) return text;
  return text.slice(0, lineEnd.lastIndex);
}

/** From the heading to the next one of its level or above. Of two with one title, the first counts. */
export function sectionOf(text: string, wanted: string, path: string): string {
  if (outlinedPart(text).length < text.length) {
    const cause = `The text is over the limit of ${grouped(MAX_OUTLINE_LINES)} lines for finding a section.`;
    throw new SkillrootError(1, diagnostic("too-large", path, cause, "Ask for it in pages."));
  }
  const headings: HeadingBlock[] = [];
  for (const block of markdownBlocks(text)) if (block.kind === "heading" && !block.isNested) headings.push(block);
  const [, hashes, title] = /^(?:(#{1,6})\s+)?(.*)$/s.exec(wanted.trim())!;
  const gist = gistOf(title);
  const alike = headings.filter((heading) => gistOf(heading.title) === gist);
  const exact = alike.filter((heading) => heading.title === title);
  const found = [...exact, ...alike].find(({ level }) => level === hashes?.length) ?? exact[0] ?? alike[0];
  if (!found) {
    const cause = `No section is headed ${quote(wanted)}.`;
    throw new SkillrootError(1, diagnostic("unknown-name", path, cause, choices(headings)));
  }
  const next = headings.find(({ level, start }) => start > found.start && level <= found.level);
  return text.slice(found.start, next?.start).trimEnd();
}

/** What is left of a title however it is typed: without case, emphasis, code marks or a leading emoji. */
function gistOf(title: string): string {
  const plain = withoutHiddenText(title).normalize().toLowerCase().replace(/[*_`]/g, "").replace(/\s+/g, " ");
  return plain.replace(/^[\p{Extended_Pictographic}\p{Variation_Selector} ]+/u, "").trim() || title;
}

function choices(headings: HeadingBlock[]): string {
  const titles = [...new Set(headings.map(({ title }) => inertText(title)))];
  if (titles.length === 0) return "The text has no headings, so ask for it whole.";
  const rest = titles.length > HEADINGS_LISTED ? ` and ${titles.length - HEADINGS_LISTED} more` : "";
  return `Choose from ${titles.slice(0, HEADINGS_LISTED).map(quote).join(", ")}${rest}.`;
}
