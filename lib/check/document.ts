/** What a rule is, and a file as rules see it. What only some of them need is worked out on first use. */

import { dirname, join } from "node:path";
import type { ResolvedPath } from "../fs/file_system.ts";
import type { FileTypes } from "../fs/reader.ts";
import type { ItemKind } from "../load/entry.ts";
import type { Source } from "../load/profile.ts";
import { type Dialect, isSkillPath, SKILL_FILE } from "../parse/dialect.ts";
import { blockOf, bodyOffset, type Frontmatter, parseFrontmatter } from "../parse/frontmatter.ts";
import { type Inline, markdownBlocks, markdownInlines } from "../parse/markdown.ts";
import { topLevelEntries } from "../parse/yaml.ts";
import type { Code, Severity } from "../util/codes.ts";
import { type Diagnostic, Failure, valueOf } from "../util/diagnostic.ts";
import { withSlashes } from "../util/paths.ts";
import { decodeText, withLf } from "../util/text.ts";
import { type Fields, once, textOrNull } from "../util/values.ts";
import type { Project } from "./project.ts";

const LENIENT_UTF8 = new TextDecoder();

/** `bundled` is another file of a skill. A `manifest` may also be a file of settings, hooks or servers. */
export type DocumentKind = ItemKind | "instructions" | "bundled" | "manifest";

/** A file to check, as loading found it. */
export interface CheckedFile extends ResolvedPath {
  kind: DocumentKind;
  /** What an agent calls it, or its path from the folder of the skill that bundles it. */
  name: string;
  /** What found it. It is read within the bounds of that one's reader. */
  source: Pick<Source, "path" | "reader">;
  /** What it may really be, if not only what its name says. */
  types?: FileTypes;
  /** How its agent reads its frontmatter. That of an instruction file or a bundled one is not judged. */
  dialect?: Dialect;
  /** True if it did not load, or is not Markdown. Only hidden text is looked for in it. */
  isUnparsed?: boolean;
  /** Whether only agents that ask for no frontmatter read it. */
  isForgiven?: boolean;
  /** The other files of a skill, once `listBundled` has found them. */
  bundled?: CheckedFile[];
  /** The skill that bundles it. */
  skill?: CheckedFile;
}

/** A stretch of a document's text, in code units. */
export interface Span {
  offset: number;
  length: number;
}

export interface TextEdit extends Span {
  text: string;
}

export interface TextFix {
  edits: TextEdit[];
  /** The frontmatter's keys whose values it changes, with `undefined` for one that goes. It may change no other. */
  changes?: Fields;
}

/** Its row in the table of codes says how much it counts, and whether it must be selected. */
export interface Rule {
  code: Code;
  /** Why the fault matters, for someone who meets the finding in a code review. */
  why: string;
  reads: DocumentKind[];
  find(document: Document, project: Project): Iterable<RuleFault>;
}

/** A rule about the set-up as a whole, or about files that no agent loads. */
export interface ProjectRule extends Pick<Rule, "code" | "why"> {
  /** `scope` is the folders and files that the run is about. */
  find(run: { project: Project; scope: string[] }): Iterable<ProjectFault>;
}

export interface ProjectFault extends Pick<RuleFault, "cause" | "hint" | "subject"> {
  path: string;
  /** The links that would repair it. */
  links?: Link[];
}

/** A link to a folder. Both paths are absolute. */
export interface Link {
  path: string;
  target: string;
}

export interface RuleFault {
  /** By default, the rule's own. */
  code?: Code;
  /** By default, that of its code. */
  severity?: Severity;
  cause: string;
  hint: string;
  /** Left out if the file as a whole is at fault. */
  at?: Span;
  /** Tells it from the rule's other findings in the file. See `Diagnostic.subject`. */
  subject?: string;
  /** Only where there is one right answer. */
  fix?: TextFix;
}

/** Each folder is listed once: a nested skill takes its own files out of the list of the skill around it. */
export function listBundled(files: CheckedFile[], list: (skill: CheckedFile) => ResolvedPath[]): void {
  const skills = files.filter(({ kind, path }) => kind === "skill" && isSkillPath(path));
  const byFolder = new Map(skills.map((skill) => [dirname(skill.path), skill]));
  const ownerOf = (folder: string): CheckedFile | undefined =>
    byFolder.get(folder) ?? (dirname(folder) === folder ? undefined : ownerOf(dirname(folder)));
  for (const skill of skills.sort((a, b) => a.path.length - b.path.length)) {
    for (const { path, realPath } of skill.bundled ? [] : list(skill)) {
      const owner = ownerOf(dirname(path));
      if (!owner) continue;
      owner.bundled ??= [];
      if (path === owner.path) continue;
      const name = withSlashes(path.slice(owner.path.length - SKILL_FILE.length));
      owner.bundled.push({ kind: "bundled", name, path, realPath, source: owner.source, skill: owner });
    }
  }
}

export function isOfSkill({ kind }: CheckedFile): boolean {
  return kind === "skill" || kind === "bundled";
}

export function bytesOf({ source, path, types }: CheckedFile, limit?: number): Uint8Array | Failure {
  return source.reader.bytes(path, limit, types);
}

/** For each name that either of two skills bundles, the file as each would have it. */
export function pairedFiles(one: CheckedFile, other: CheckedFile): [string, CheckedFile[]][] {
  const names = new Set([...one.bundled ?? [], ...other.bundled ?? []].map(({ name }) => name));
  return Array.from(names, (name) => [name, [one, other].map((it) => ({ ...it, path: join(dirname(it.path), name) }))]);
}

export function readDocument(file: CheckedFile): Document | Failure {
  const bytes = bytesOf(file);
  if (bytes instanceof Failure) return bytes;
  const text = file.kind === "bundled" ? lenientText(bytes) : decodeText(bytes, file.path);
  return text instanceof Failure ? text : new Document(file, text);
}

/** A bad byte in a bundled file is no fault of the skill, and must not cover for hidden text. */
export function lenientText(bytes?: Uint8Array): string {
  return withLf(LENIENT_UTF8.decode(bytes));
}

export class Document {
  readonly bodyStart: number;
  /** It is empty if the file has none, or one that cannot be read. */
  readonly frontmatter: Frontmatter;
  /** Whether it cannot be read, so that nobody can tell which keys it has. */
  readonly isUnread: boolean;
  readonly #lineStarts = once(() => [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)]);
  readonly #keyLines = once(() =>
    new Map(topLevelEntries(this.frontmatter.block.yaml).map(({ key, lineIndex }) => [key, lineIndex]))
  );
  /** Findings come in order, so counting on from the last keeps a line that has many of them linear. */
  #counted = { offset: 0, line: 1, column: 1 };

  /** `text` has LF line ends and no BOM. */
  constructor(readonly file: CheckedFile, readonly text: string) {
    const { path, dialect } = file;
    const none = { path, yaml: "", openLine: 1 };
    this.bodyStart = bodyOffset(text);
    const block = dialect && !dialect.parseText ? blockOf(text.slice(0, this.bodyStart || undefined), path) : none;
    const parsed = block instanceof Failure ? block : parseFrontmatter(block);
    const findings = parsed instanceof Failure && parsed.diagnostic.code !== "no-frontmatter"
      ? [parsed.diagnostic]
      : [];
    this.frontmatter = valueOf(parsed) ?? { block: none, fields: {}, written: {}, findings };
    this.isUnread = findings.length > 0;
  }

  /** Without the blank lines around it. */
  get body(): string {
    return this.text.slice(this.bodyStart).trim();
  }

  /** A key's value as it was typed, or "" if that is no text. */
  written(key: string): string {
    return textOrNull(this.frontmatter.written[key]) ?? "";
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
    const { offset, line } = this.#lineOf(key);
    return { offset, length: this.#keyLines().has(key) ? line.indexOf(":") : line.length };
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
    const from = this.#counted.offset <= offset ? this.#counted : { offset: 0, line: 1, column: 1 };
    const passed = this.text.slice(from.offset, offset).split("\n");
    const line = from.line + passed.length - 1;
    const column = (line === from.line ? from.column : 1) + codePoints(passed.at(-1)!);
    this.#counted = { offset, line, column };
    return { line, column, length: codePoints(this.text.slice(offset, offset + length).split("\n", 1)[0]) };
  }

  #lineOf(key: string): { offset: number; line: string } {
    const index = this.frontmatter.block.openLine + (this.#keyLines().get(key) ?? -1);
    const [offset = 0, end] = this.#lineStarts().slice(index, index + 2);
    return { offset, line: this.text.slice(offset, end).trimEnd() };
  }
}

export function codePoints(text: string): number {
  return text.replace(/[\udc00-\udfff]/g, "").length;
}
