/** What the parsers of skills, templates and subagents share, and the ways in which one agent's reading may differ. */

import { basename, dirname } from "node:path";
import type { ResolvedPath } from "../fs/file_system.ts";
import type { Reader } from "../fs/reader.ts";
import type { Code } from "../util/codes.ts";
import { type Diagnostic, Failure, failure, valueOf } from "../util/diagnostic.ts";
import type { Scope } from "../util/names.ts";
import { withoutMd } from "../util/paths.ts";
import { firstCharacters } from "../util/text.ts";
import { booleanOf, type Fields, groupBy, textOrNull } from "../util/values.ts";
import { bodyOf, type Frontmatter, type FrontmatterBlock, lineOfKey, parseFrontmatter } from "./frontmatter.ts";
import type { ToolLimits } from "./permission.ts";

export const SKILL_FILE = "SKILL.md";

/** A regular file that a walk came upon. */
export interface FoundFile extends ResolvedPath {
  dir: string;
  size: number;
  /** True for a folder's `SKILL.md`, false for a loose file. */
  ownsFolder: boolean;
  /** The path of the nearest `SKILL.md` above it in this walk. */
  enclosing?: string;
}

/** The agents that have placeholders of their own. */
export type ArgumentStyle = "claude" | "gemini" | "opencode";

/** Set for what belongs to a plugin. */
export interface PluginFolders {
  /** The plugin's folder, which `${CLAUDE_PLUGIN_ROOT}` stands for. */
  pluginRoot?: string;
  /** Where the plugin keeps its data, which `${CLAUDE_PLUGIN_DATA}` stands for. It need not exist. */
  pluginData?: string;
}

/** A file that has been read whole. */
export interface WholeFile {
  written: Fields;
  body: string;
}

/**
 * How one agent reads the files that a walk finds. With no dialect they are read as pi reads them.
 *
 * What settings switch off is not here, but in a source's `switches`.
 */
export interface Dialect extends PluginFolders {
  /** Its name, given the one that pi would use. */
  nameOf?(candidate: Candidate): string;
  /**
   * A second name that it answers to, and takes if its own is taken. It is what tells items apart: of two with one
   * alias, only the first loads.
   */
  aliasOf?(candidate: Candidate): string;
  /** The key of a text that says when to use it, which is added to its description. */
  usageKey?: string;
  /** True if the model is offered a template as it is a skill. */
  offersTemplates?: boolean;
  /** A plugin's name, which comes before that name and a colon. */
  prefix?: string;
  /** True if a file with no description, or with frontmatter beyond repair, still loads, described by its first line. */
  isForgiving?: boolean;
  /** True if a skill's file must be spelt `SKILL.md`, in that very case. */
  needsExactName?: boolean;
  /** True for an agent that has no such key as `disable-model-invocation`. */
  neverHides?: boolean;
  /** True if a template gives way to a skill of its name. */
  yieldsToSkills?: boolean;
  argumentStyle?: ArgumentStyle;
  /** Why the agent does not load it. */
  skippedBecause?(candidate: Candidate): string | undefined;
  /** Why the agent keeps a skill from the model. */
  hiddenBecause?(candidate: Candidate): string | undefined;
  /** A subagent's keys and limits with what the agent's settings add, or why it does not load. */
  completeSubagent?(candidate: Candidate): { written: Fields; limits: ToolLimits } | string;
  /** Reads a file that is not Markdown. */
  parseText?(text: string, path: string): WholeFile | Failure;
}

/** The source that a file was found in. */
interface ItemSource {
  path: string;
  scope: Scope;
  reader: Reader;
  dialect?: Dialect;
  namedBy?: string;
}

/** An item, a fault of its file, or the reason why it was never meant to load, as a README among skills is not. */
export type Parsed<T> = T | Failure | string;

const NO_DIALECT: Dialect = {};

/** A file on its way to being a skill, a template or a subagent, under the names that its agent gives it. */
export class Candidate {
  readonly dialect: Dialect;
  /** Why its frontmatter cannot be used. It then counts as empty. */
  readonly failure: Failure | undefined;
  readonly frontmatter: Frontmatter;
  readonly written: Fields;
  readonly name: string;
  readonly alias: string | undefined;
  /** Why the model is not told of it, once that has been asked. */
  hiddenBecause: string | undefined;

  constructor(
    kind: "skill" | "template" | "subagent",
    readonly file: FoundFile,
    block: FrontmatterBlock | Failure,
    readonly source: ItemSource,
  ) {
    const { nameOf, aliasOf, prefix } = this.dialect = source.dialect ?? NO_DIALECT;
    const frontmatter = frontmatterOf(file.path, block, source, kind !== "skill");
    this.failure = frontmatter instanceof Failure ? frontmatter : undefined;
    this.frontmatter = valueOf(frontmatter) ?? madeFrontmatter(file.path, {});
    this.written = this.frontmatter.written;
    this.name = (kind !== "template" && textOrNull(this.written.name)) || placeName(file);
    if (nameOf) this.name = nameOf(this);
    const alias = aliasOf && prefixed(prefix, aliasOf(this));
    this.name = prefixed(prefix, this.name);
    if (alias !== this.name) this.alias = alias;
  }

  /** Stands in for a description: the start of the first line. A forgiving dialect passes over a heading's marks. */
  headline(): string | Failure {
    const whole = wholeOf(this.file.path, this.source);
    if (whole instanceof Failure) return whole;
    if (!this.dialect.isForgiving) return firstCharacters(whole.body, 60).split("\n")[0].trimEnd();
    return firstCharacters(/[^\s#-].*/.exec(whole.body)?.[0] ?? "", 100).trimEnd();
  }

  /** A description, with the text that says when to use the item if the dialect has a key for that. */
  withUsage(description: string): string {
    const usage = this.dialect.usageKey && textOrNull(this.written[this.dialect.usageKey]);
    return usage ? `${description} ${usage}` : description;
  }

  /** A key that is true or false. An unknown value takes the closed side, which is the opposite of `open`. */
  switchOf(key: string, open: boolean): boolean {
    const value = booleanOf(this.frontmatter.fields[key] ?? open);
    if (value !== undefined) return value;
    const cause = `The value of "${key}" is neither true nor false, so it counts as ${!open}.`;
    this.frontmatter.findings.push(this.faultAt(key, "invalid-value", cause, "Write true or false.").diagnostic);
    return !open;
  }

  faultAt(key: string, code: Code, cause: string, hint: string): Failure {
    return failure(code, this.file.path, cause, hint, lineOfKey(this.frontmatter.block, key));
  }
}

export function pluginFoldersOf({ pluginRoot, pluginData }: PluginFolders): PluginFolders {
  return { ...pluginRoot && { pluginRoot }, ...pluginData && { pluginData } };
}

export function isSkillFileName(name: string): boolean {
  return name.length === SKILL_FILE.length && name.toLowerCase() === "skill.md";
}

export function isSkillPath(path: string): boolean {
  return isSkillFileName(basename(path));
}

/** The name that a file has by its place: its folder's, or a loose file's stem. */
export function placeName(file: Pick<FoundFile, "path" | "dir" | "ownsFolder">): string {
  return file.ownsFolder ? basename(file.dir) : withoutMd(basename(file.path));
}

/** The same, for a path that no walk has placed. */
export function nameByPath(path: string): string {
  return placeName({ path, dir: dirname(path), ownsFolder: isSkillPath(path) });
}

/** A file's frontmatter. It is empty if the file may do without, or the dialect forgives what is wrong with it. */
function frontmatterOf(
  path: string,
  block: FrontmatterBlock | Failure,
  source: Pick<ItemSource, "reader" | "dialect">,
  isOptional: boolean,
): Frontmatter | Failure {
  const { reader, dialect } = source;
  if (dialect?.parseText) {
    const whole = wholeOf(path, source);
    return whole instanceof Failure ? whole : madeFrontmatter(path, whole.written);
  }
  const parsed = block instanceof Failure ? block : parseFrontmatter(block);
  if (!(parsed instanceof Failure)) return parsed;
  if (parsed.diagnostic.code === "no-frontmatter") {
    const link = reader.linkAsText(path);
    if (link) return new Failure(link);
    return isOptional || dialect?.isForgiving ? madeFrontmatter(path, {}) : parsed;
  }
  if (!dialect?.isForgiving || !isBrokenFrontmatter(parsed.diagnostic)) return parsed;
  const remains = valueOf(block)?.yaml ?? valueOf(reader.text(path)) ?? "";
  return madeFrontmatter(path, restrictionsIn(remains), [parsed.diagnostic]);
}

/** These keys hold even if the rest cannot be read. A repeated one has all its values, and so a switch is off. */
function restrictionsIn(yaml: string): Fields {
  const lines = yaml.matchAll(/^(enabled|disable-model-invocation|user-invocable|disallowed-tools)[ \t]*:(.*)$/gm);
  const byKey = groupBy(lines, ([, key]) => key);
  return Object.fromEntries(Array.from(byKey, ([key, matches]) => {
    const values = new Set(matches.map(([, , text]) => text.trim()));
    return [key, [...values].join(", ")];
  }));
}

export function isBrokenFrontmatter({ code }: Diagnostic): boolean {
  return code === "invalid-yaml" || code === "unclosed-frontmatter";
}

export function splitText(text: string, path: string, dialect?: Dialect): WholeFile | Failure {
  return dialect?.parseText?.(text, path) ?? { written: {}, body: bodyOf(text) };
}

function wholeOf(path: string, { reader, dialect }: Pick<ItemSource, "reader" | "dialect">): WholeFile | Failure {
  const text = reader.text(path);
  return text instanceof Failure ? text : splitText(text, path, dialect);
}

/** For fields that were not written as YAML. */
function madeFrontmatter(path: string, fields: Fields, findings: Diagnostic[] = []): Frontmatter {
  return { block: { path, yaml: "", openLine: 1 }, fields, written: fields, findings };
}

function prefixed(prefix: string | undefined, name: string): string {
  return prefix && !name.startsWith(`${prefix}:`) ? `${prefix}:${name}` : name;
}
