/** Where a Markdown text has code, in which a `$` is seldom meant for skillroot. */

import { markdownBlocks, markdownInlines } from "../parse/markdown.ts";

export interface CodeRange {
  offset: number;
  end: number;
  /** The word after the opening backticks of a block. */
  language?: string;
}

/** The code blocks and code spans of a Markdown text, in order. */
export function* codeRanges(text: string): Generator<CodeRange> {
  for (const block of markdownBlocks(text)) {
    const { kind, offset, end } = block;
    if (kind === "code") yield { offset, end, language: /^[`~]+ *(\w+)/.exec(text.slice(offset, offset + 40))?.[1] };
    for (const { kind, offset, length } of markdownInlines(text, block)) {
      if (kind === "code") yield { offset, end: offset + length };
    }
  }
}

/** Tells whether an offset is in code. The offsets must be asked in ascending order. */
export function inCodeOf(text: string): (offset: number) => boolean {
  return inRanges(codeRanges(text));
}

/** It takes no range until it is asked, as most texts have no placeholder. */
export function inRanges(ranges: Iterator<CodeRange>): (offset: number) => boolean {
  let next: IteratorResult<CodeRange> | undefined;
  return (offset) => {
    while (!next || (!next.done && next.value.end <= offset)) next = ranges.next();
    return !next.done && next.value.offset <= offset;
  };
}
