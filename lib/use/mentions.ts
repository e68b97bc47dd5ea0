/** The names that a user's message may invoke: a leading `/name`, and `$name` anywhere outside code. */

import { MAX_NAME_LENGTH } from "../util/limits.ts";
import { once } from "../util/values.ts";
import { inCodeOf } from "./code_ranges.ts";

export const LEADING_COMMAND = /\s*\/(\S+)/gy;

/** Chinese, Japanese and Thai put no space between words, and Korean none before a particle. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}]`;
const NOT_IN_A_WORD = String.raw`(?:(?<![\p{L}\p{N}_$\\/])|(?<=${UNSPACED}))`;
const NAME_PART = String.raw`[\p{L}\p{M}\p{N}_]+`;
/** The last group makes it a path, an assignment or a call. */
const mention = once(() =>
  new RegExp(String.raw`\$(?<=${NOT_IN_A_WORD}\$)(${NAME_PART}(?:[-:.]${NAME_PART}){0,20})([/=([]?)`, "gu")
);
const possibleEnd = once(() => new RegExp(`(?<=.)(?=${UNSPACED})|(?<=${UNSPACED})(?=.)`, "gu"));
const PRICE = /^[\d.,]+$/;

/** For each `$name`, what the name may be, longest first. There are several only where text is joined to it. */
export function mentionsIn(text: string): string[][] {
  if (!text.includes("$")) return [];
  const isInCode = inCodeOf(text);
  const mentions = new Map<string, string[]>();
  for (const { 0: written, 1: word, 2: after, index } of text.matchAll(mention())) {
    if (mentions.has(written) || isInCode(index)) continue;
    const ends = word.slice(0, MAX_NAME_LENGTH + 1).matchAll(possibleEnd());
    const starts = Array.from(ends, ({ index }) => word.slice(0, index).replace(/[-:.]$/, "")).reverse();
    mentions.set(written, [...after ? [] : [word], ...starts].filter((name) => !PRICE.test(name)));
  }
  return [...mentions.values()].filter((names) => names.length > 0);
}
