/** Puts values into a shell command so that each stays data, whatever quotes its author put round it. */

import { riskyWords } from "./code_words.ts";
import { GAP, type Quoting, scanShell, type ShellScan, type ShellWord } from "./scan.ts";

export interface ShellValue {
  text: string;
  /** The arguments that it is made of, if they are to be words of their own where it stands alone and unquoted. */
  words?: readonly string[];
  /** True of a folder, which the author may mean to run a program from. */
  isTrusted?: boolean;
}

const NUMBER = /^\d*$/;
/** It means itself, with or without quotes. zsh expands a leading `=`. */
const PLAIN_WORD = /^(?!=)[\p{L}\p{N}\p{M}_.,:@%+=/-]+$/u;
const PLAIN_TEXT = /^[\p{L}\p{N}\p{M}_.,:@%+=/ -]*$/u;
/** With any other character, what was typed is prose or code, and no list of arguments. */
const ORDINARY_ARGUMENT = /^[\p{L}\p{N}\p{M}_.,:@%+=/ ~^*?#-]*$/u;
/** Shells disagree on some of these, and they could hide a part of the command from the person who approves it. */
const CONTROL = /[^\P{Cc}\t\n]/u;
const QUOTE_OR_PARENTHESIS = /['"`\\$()]/;
const AFTER_A_VARIABLE = /\$\w+$/;
const LONGEST_VARIABLE = 256;

/** `pieces` are the author's text around the `values`. It gives nothing if a value cannot be made safe where it is. */
export function fillCommand(pieces: readonly string[], values: readonly ShellValue[]): string | undefined {
  if ([...pieces, ...values.map(({ text }) => text)].some((text) => CONTROL.test(text))) return undefined;
  if (values.length === 0) return pieces[0];
  const scan = scanShell(pieces.join(GAP));
  const written = scan ? quotedValues(scan, pieces, values) : values.map(harmlessAnywhere);
  if (!written.every((text) => text !== undefined)) return undefined;

  const filled = ({ text, firstGap }: Pick<ShellWord, "text" | "firstGap">): string =>
    text.split(GAP).reduce((start, piece, index) => start + written[firstGap + index - 1] + piece);
  const endsEarly = scan?.documents.some((document) =>
    filled(document).split("\n").some((line) => line.replace(/^\t+/, "") === document.delimiter)
  );
  return endsEarly ? undefined : filled({ text: pieces.join(GAP), firstGap: 0 });
}

function harmlessAnywhere({ text, isTrusted }: ShellValue): string | undefined {
  return NUMBER.test(text) || (isTrusted && PLAIN_WORD.test(text)) ? text : undefined;
}

function quotedValues(
  scan: ShellScan,
  pieces: readonly string[],
  values: readonly ShellValue[],
): (string | undefined)[] {
  const { code, evaluated } = riskyWords(scan);
  const inCode = gapsIn(code);
  const mustBePlain = gapsIn(evaluated);
  const inNestedDocument = gapsIn(scan.documents.filter(({ isNested }) => isNested));
  const alone = gapsIn(
    scan.commands.flatMap(([program, ...args]) => program.text === "case" ? [] : args).filter(({ text }) =>
      text === GAP
    ),
  );
  return values.map((value, gap) => {
    const { text, words = [text], isTrusted } = value;
    const quoting = scan.quotings[gap];
    if (quoting === "comment") return "";
    if (inCode.has(gap) && !isTrusted && !NUMBER.test(text)) return undefined;
    if (mustBePlain.has(gap) && !PLAIN_TEXT.test(text)) return undefined;
    if (inNestedDocument.has(gap) && QUOTE_OR_PARENTHESIS.test(text)) return undefined;
    if (!alone.has(gap)) return quoted(value, quoting, pieces[gap], pieces[gap + 1]);
    if (text === "") return "";
    return (words.every((word) => ORDINARY_ARGUMENT.test(word)) ? words : [text]).map(asWord).join(" ");
  });
}

/** A value that is a part of a word, between the author's `before` and `after`. */
function quoted(value: ShellValue, quoting: Quoting, before: string, after: string): string | undefined {
  const { text } = value;
  const followsVariable = AFTER_A_VARIABLE.test(before.slice(-LONGEST_VARIABLE));
  switch (quoting) {
    case "bare": {
      // Even a plain word could lengthen a name, part a `{a,b}`, or become the number of a redirection.
      const mayJoin = followsVariable || before.endsWith("~") || text.includes(",") || /^\d*[<>]/.test(after);
      return mayJoin ? inSingleQuotes(text) : asWord(text);
    }
    case "single":
      return inSingleQuotes(text).slice(1, -1);
    case "double":
      return (followsVariable ? '""' : "") + text.replace(/[\\"$`]/g, "\\$&");
    case "document":
      return followsVariable ? undefined : text.replace(/[\\$`]/g, "\\$&");
    case "verbatim":
      return text;
    case "default":
      return PLAIN_TEXT.test(text) && !followsVariable ? text : undefined;
    default:
      return harmlessAnywhere(value);
  }
}

function asWord(text: string): string {
  return PLAIN_WORD.test(text) ? text : inSingleQuotes(text);
}

function inSingleQuotes(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function gapsIn(words: readonly ShellWord[]): Set<number> {
  const gaps = new Set<number>();
  for (const { firstGap, endGap } of words) for (let gap = firstGap; gap < endGap; gap++) gaps.add(gap);
  return gaps;
}
