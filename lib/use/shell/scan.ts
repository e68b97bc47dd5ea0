/**
 * Reads a shell command far enough to tell how each gap in it is quoted, and which words each belongs to.
 *
 * It follows only the syntax on which POSIX shells and bash agree. At anything else it gives up, and never guesses.
 */

import { matchAt } from "../../util/text.ts";

/** Stands in a command for a value that is yet to be put there. No shell takes this character. */
export const GAP = "\0";

/** `verbatim` is a here-document with a quoted delimiter, and `default` the text in `${NAME:-text}`. */
export type Quoting = "bare" | "single" | "double" | "document" | "verbatim" | "comment" | "default" | "arithmetic";

/** A part of the command, and the numbers of the gaps in it, at any depth. */
export interface ShellWord {
  text: string;
  firstGap: number;
  endGap: number;
}

export interface HereDocument extends ShellWord {
  delimiter: string;
  /** Whether it is inside `$(...)`, where older shells look into it for quotes and parentheses. */
  isNested: boolean;
}

export interface ShellScan {
  /** One for each gap. */
  quotings: Quoting[];
  /** The words of each simple command, without its redirections. */
  commands: ShellWord[][];
  documents: HereDocument[];
  /** Each arithmetic expression, and each word that must be a file descriptor. */
  numeric: ShellWord[];
}

const DEEPEST = 32;
const BLANKS = /(?:[ \t]|(?<=\s)\\\n)+/y;
const COMMENT = /#[^\n]*/y;
const DOCUMENT_START = /<<(-?)[ \t]*(?:'([\w .-]+)'|"([\w .-]+)"|\\([\w.-]+)|(\w[\w.-]*))(?=[ \t\n;&|<>)])/y;
const REDIRECTION = /\d*(?:<<<|>>|[<>]&|>\||<>|[<>](?![<(]))[ \t]*/y;
const WORD_END = /[ \t\n;&|()]|[<>](?!\()/y;
const SINGLE_QUOTED = /'[^']*'/y;
const BACKQUOTED = /`[^`\\\0]*`/y;
/** Only bash reads escapes in this form, so one must not hide the closing quote. */
const ESCAPED_STRING = /\$'(?:[^'\\\0]|\\[^'\0])*'/y;
const ARITHMETIC = /\$?\(\((?:[^()'"`\\#\n]|\([^()'"`\\#\n]*\))*\)\)/y;
const PARAMETER = /\$\{(?:\w+:?[-=+](?:[^{}()[\]'"`\\\n$]|\$\w)*|[^{}()'"`\\\n\0]*)\}/y;

/** It is `undefined` for a command that shells may read in different ways. */
export function scanShell(command: string): ShellScan | undefined {
  const scanner = new ShellScanner(command);
  scanner.list();
  return scanner.isLost ? undefined : scanner.found;
}

class ShellScanner {
  readonly found: ShellScan = { quotings: [], commands: [], documents: [], numeric: [] };
  isLost = false;
  #at = 0;
  #depth = 0;
  /** The here-documents whose text starts on the next line. */
  #awaited: { start: RegExpExecArray; depth: number }[] = [];

  constructor(private text: string) {}

  /** Commands, up to the end, or to the parenthesis that closes a substitution. */
  list(): void {
    let words: ShellWord[] = [];
    let open = 0;
    while (this.#hasMore()) {
      const next = this.text[this.#at];
      if (this.#take(BLANKS) || this.#comment() || this.#arithmetic() || this.#redirection()) continue;
      if (!";&|()\n".includes(next)) {
        if (words.length === 0) this.found.commands.push(words);
        words.push(this.#word());
        // The patterns of a `case` close parentheses that were never opened.
        this.isLost ||= this.#depth > 0 && words.at(-1)!.text === "case";
        continue;
      }
      this.isLost ||= this.text.startsWith("((", this.#at);
      this.#at++;
      words = [];
      if (next === "\n") this.#documents();
      if (next === "(") open++;
      if (next === ")" && --open < 0 && this.#depth > 0) return;
      this.isLost ||= next === ")" && this.text[this.#at] === "#";
    }
    this.isLost ||= this.#depth > 0 || this.#awaited.length > 0;
  }

  #comment(): boolean {
    const comment = this.#take(COMMENT, "comment");
    this.isLost ||= this.#depth > 0 && /['"`()\\]/.test(comment?.[0] ?? "");
    return !!comment;
  }

  #arithmetic(): boolean {
    const found = this.#part(() => this.#take(ARITHMETIC, "arithmetic"));
    if (found.text) this.found.numeric.push(found);
    return !!found.text;
  }

  #redirection(): boolean {
    if (this.text[this.#at] === "<" && this.text[this.#at + 1] === "<" && this.text[this.#at + 2] !== "<") {
      const start = this.#take(DOCUMENT_START);
      if (start) this.#awaited.push({ start, depth: this.#depth });
      this.isLost ||= !start;
      return true;
    }
    const operator = this.#take(REDIRECTION)?.[0];
    const target = operator && this.#word();
    if (target && operator.includes("&")) this.found.numeric.push(target);
    this.isLost ||= !!target && /^(?:#|\\\n|$)/.test(target.text);
    return !!operator;
  }

  #word(): ShellWord {
    return this.#part(() => {
      while (this.#hasMore() && !matchAt(WORD_END, this.text, this.#at)) {
        const next = this.text[this.#at];
        if (next === "'") this.isLost ||= !this.#take(SINGLE_QUOTED, "single");
        else if (next === '"') this.#doubleQuoted();
        else if (next === "<" || next === ">") this.#substitution();
        else if (this.text.startsWith("$'", this.#at)) this.isLost ||= !this.#take(ESCAPED_STRING);
        else this.#expansion("bare");
      }
    });
  }

  #doubleQuoted(): void {
    this.#at++;
    while (this.#hasMore() && this.text[this.#at] !== '"') this.#expansion("double");
    this.isLost ||= this.text[this.#at++] !== '"';
  }

  /** One character, escape or expansion, where `$` has its meaning. */
  #expansion(quoting: Quoting): void {
    const [next, after] = [this.text[this.#at], this.text[this.#at + 1]];
    if (next === "`") this.isLost ||= !this.#take(BACKQUOTED);
    else if (next === "$" && after === "{") this.isLost ||= !this.#take(PARAMETER, "default");
    else if (this.text.startsWith("$((", this.#at)) this.isLost ||= !this.#arithmetic();
    else if (next === "$" && after === "(") this.#substitution();
    else if (next === "\\") {
      // A line that is continued in the middle of a word may join two characters into an operator.
      const mayJoin = after === "\n" && (quoting !== "double" || !/\s/.test(this.text[this.#at - 1]));
      this.isLost ||= after === GAP || mayJoin;
      this.#at += 2;
    } else {
      this.isLost ||= next === "$" && /^\$?[\0[]|^\$[({']/.test(this.text.slice(this.#at + 1, this.#at + 3));
      if (next === GAP) this.found.quotings.push(quoting);
      this.#at++;
    }
  }

  #substitution(): void {
    this.#at += 2;
    this.isLost ||= ++this.#depth > DEEPEST;
    this.list();
    this.#depth--;
    this.isLost ||= this.#awaited.some(({ depth }) => depth > this.#depth);
  }

  #documents(): void {
    for (const { start: [, dash, single, double, escaped, bare], depth } of this.#awaited.splice(0)) {
      const delimiter = single ?? double ?? escaped ?? bare;
      const lastLine = new RegExp(`(?<=\n)${dash && "\t*"}${delimiter.replaceAll(".", "\\.")}(?:\n|$)`, "g");
      const last = matchAt(lastLine, this.text, this.#at);
      this.isLost ||= !last || depth !== this.#depth;
      if (!last) return;
      const whole = this.text;
      this.text = whole.slice(0, last.index);
      const body = this.#part(() => {
        if (!bare) this.#take(/[^]*/y, "verbatim");
        while (this.#hasMore()) this.#expansion("document");
      });
      // In `$(...)`, bash also ends one at a line that only starts with the delimiter.
      this.isLost ||= depth > 0 && body.text.includes(delimiter);
      this.found.documents.push({ ...body, delimiter, isNested: depth > 0 });
      [this.text, this.#at] = [whole, last.index + last[0].length];
    }
  }

  #hasMore(): boolean {
    return !this.isLost && this.#at < this.text.length;
  }

  /** Moves past a match. The gaps in it have that `quoting`. */
  #take(pattern: RegExp, quoting: Quoting = "bare"): RegExpExecArray | null {
    const match = matchAt(pattern, this.text, this.#at);
    for (const character of match?.[0] ?? "") if (character === GAP) this.found.quotings.push(quoting);
    this.#at += match?.[0].length ?? 0;
    return match;
  }

  /** What `read` moves past. */
  #part(read: () => unknown): ShellWord {
    const [start, firstGap] = [this.#at, this.found.quotings.length];
    read();
    return { text: this.text.slice(start, this.#at), firstGap, endGap: this.found.quotings.length };
  }
}
