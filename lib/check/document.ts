/** What a rule is, and a file as rules see it. What only some of them need is worked out on first use. */

import { dirname, join } from "node:path";
import type { FileSystem } from "../fs/file_system.ts";
import type { FileGlobs } from "../match/glob.ts";
import type { Dialect } from "../parse/dialect.ts";
import { bodyOffset, type Frontmatter } from "../parse/frontmatter.ts";
import { type Inline, markdownBlocks, markdownInlines } from "../parse/markdown.ts";
import { topLevelEntries } from "../parse/yaml.ts";
import type { Code } from "../util/codes.ts";
import { type Diagnostic, Failure } from "../util/diagnostic.ts";
import { decodeText, withLf } from "../util/text.ts";
import type { Project } from "./project.ts";

/** `bundled` is another file of a skill. */
export type DocumentKind = "skill" | "template" | "subagent" | "instructions" | "bundled";

/** A file to check, as loading found it. */
export interface CheckedFile {
  kind: DocumentKind;
  /** As found, with links unresolved. */
  path: string;
  realPath: string;
  /** What an agent calls it. */
  name: string;
  /** True if it did not load, or is not Markdown. Only hidden text is looked for in it. */
  isUnparsed?: boolean;
  frontmatter?: Frontmatter;
  dialect?: Dialect;
  /** Whether only agents that ask for no frontmatter read it. */
  isForgiven?: boolean;
  /** The files of a skill, from its folder. Those of a skill nested in it are that one's. */
  bundled?: string[];
  /** The skill that bundles it. */
  skill?: CheckedFile;
  /** The agents in use that load it, and how. */
  readings?: AgentReading[];
  /** Reads it, or a file that it bundles, within the bounds that it was loaded under. */
  read(path: string): Uint8Array | Failure;
}

export interface AgentReading {
  agent: string;
  /** The globs that a rule waits for. */
  globs?: FileGlobs;
  /** The files that its imports name, each with why it is not loaded, if it is not. Absent if the agent has none. */
  imports?: Map<string, string | undefined>;
  /** How many bytes of instructions the agent takes, and how many come before this file. */
  sizeLimit?: { bytes: number; used: number };
}

/** A stretch of a document's text, in code units. */
export interface Span {
  offset: number;
  length: number;
}

export interface TextEdit extends Span {
  text: string;
}

/** Its row in the table of codes says how much it counts, and whether it must be selected. */
export interface Rule {
  code: Code;
  /** Why the fault matters, for someone who meets the finding in a code review. */
  why: string;
  reads: DocumentKind[];
  find(document: Document, project: Project): Iterable<RuleFault>;
}

export interface RuleFault {
  cause: string;
  hint: string;
  /** Left out if the file as a whole is at fault. */
  at?: Span;
  /** Tells it from the rule's other findings in the file. See `Diagnostic.subject`. */
  subject?: string;
  /** Only where there is one right answer. */
  fix?: TextEdit[];
}

/** A bad byte in a bundled file is no fault of the skill, and must not cover for hidden text. */
export function lenientText(bytes: Uint8Array): string {
  return withLf(new TextDecoder().decode(bytes));
}

/** The text of a file, with LF line ends and no BOM. */
export function readCheckedText(file: CheckedFile): string | Failure {
  const bytes = file.read(file.path);
  if (bytes instanceof Failure) return bytes;
  return file.kind === "bundled" ? lenientText(bytes) : decodeText(bytes, file.path);
}

/** A skill's bundled files of one kind, as files to check. */
export function bundledFilesOf(fs: FileSystem, skill: CheckedFile, isWanted: (name: string) => boolean): CheckedFile[] {
  return (skill.bundled ?? []).filter(isWanted).map((name) => {
    const path = join(dirname(skill.path), name);
    return { kind: "bundled", path, realPath: fs.canonical(path), name: skill.name, skill, read: skill.read };
  });
}

export class Document {
  readonly bodyStart: number;
  #lineStarts?: number[];
  #keyLines?: Map<string, number>;
  /** Findings come in order, so counting on from the last keeps a line that has many of them linear. */
  #counted = { offset: 0, column: 1 };

  constructor(readonly file: CheckedFile, readonly text: string) {
    this.bodyStart = bodyOffset(text);
  }

  /** Without the blank lines around it. */
  get body(): string {
    return this.text.slice(this.bodyStart).trim();
  }

  /** Whether it loaded though its frontmatter could not be read, so that nobody can tell which keys it has. */
  get isUnread(): boolean {
    const findings = this.file.frontmatter?.findings ?? [];
    return findings.some(({ code }) => code === "invalid-yaml" || code === "unclosed-frontmatter");
  }

  /** The body's code spans, comments and links. A block of code or a comment block is given as one of them. */
  *inlines(): Generator<Inline> {
    for (const block of markdownBlocks(this.text, this.bodyStart)) {
      const { kind, start, end } = block;
      if (kind !== "code" && kind !== "comment") yield* markdownInlines(this.text, block);
      else yield { kind, text: this.text.slice(start, end), offset: start, length: end - start };
    }
  }

  /** A top-level key; the opening `---` if there is no such key. */
  keySpan(key: string): Span {
    const { offset, line, isFound } = this.#lineOf(key);
    return { offset, length: isFound ? line.indexOf(":") : line.length };
  }

  /** The first line of a top-level key's value, or the key if the value starts on a later line. */
  valueSpan(key: string): Span {
    const { offset, line } = this.#lineOf(key);
    const start = /^[^:]*:\s+(?=[^\s|>])/.exec(line)?.[0].length;
    return start ? { offset: offset + start, length: line.length - start } : this.keySpan(key);
  }

  /** The line that holds `offset`, from there on. */
  restOfLine(offset: number): Span {
    const end = this.text.indexOf("\n", offset);
    return { offset, length: (end < 0 ? this.text.length : end) - offset };
  }

  locate({ offset, length }: Span): Required<Pick<Diagnostic, "line" | "column" | "length">> {
    const starts = this.#starts();
    let [index, end] = [0, starts.length];
    while (end - index > 1) {
      const middle = (index + end) >> 1;
      if (starts[middle] <= offset) index = middle;
      else end = middle;
    }
    const isAhead = this.#counted.offset >= starts[index] && this.#counted.offset <= offset;
    const from = isAhead ? this.#counted : { offset: starts[index], column: 1 };
    this.#counted = { offset, column: from.column + codePoints(this.text.slice(from.offset, offset)) };
    const [onLine] = this.text.slice(offset, offset + length).split("\n", 1);
    return { line: index + 1, column: this.#counted.column, length: codePoints(onLine) };
  }

  #lineOf(key: string): { offset: number; line: string; isFound: boolean } {
    const { yaml = "", openLine = 1 } = this.file.frontmatter?.block ?? {};
    this.#keyLines ??= new Map(topLevelEntries(yaml).map(({ key, lineIndex }) => [key, openLine + lineIndex]));
    const index = this.#keyLines.get(key) ?? openLine - 1;
    const [offset = 0, end] = this.#starts().slice(index, index + 2);
    return { offset, line: this.text.slice(offset, end).trimEnd(), isFound: index >= openLine };
  }

  #starts(): number[] {
    return this.#lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)];
  }
}

export function codePoints(text: string): number {
  return text.replace(/[\udc00-\udfff]/g, "").length;
}
