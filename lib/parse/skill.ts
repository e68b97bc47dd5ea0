/** Reads a skill's frontmatter, in the several shapes in which people write it. */

import { basename, dirname, sep } from "node:path";
import { Failure, failure } from "../util/diagnostic.ts";
import { hiddenTextFinding } from "../util/hidden_text.ts";
import type { Scope } from "../util/names.ts";
import { quote } from "../util/text.ts";
import { asList, isFields, textOrNull } from "../util/values.ts";
import {
  type Candidate,
  type FoundFile,
  type Parsed,
  type PluginFolders,
  pluginFoldersOf,
  SKILL_FILE,
} from "./dialect.ts";
import { type Frontmatter, lineOfKey } from "./frontmatter.ts";
import { type Requirements, requirementsOf } from "./requirements.ts";
import { addRunOptions, modelOf, type RunOptions } from "./run_options.ts";
import { tagsOf, toolsOf } from "./tools.ts";

const CONTROL = /[^ -~\xa0-\uffff]/;

/** A skill without its body. `list --json` prints exactly this. */
export interface Skill extends RunOptions, PluginFolders {
  /** Unique among the active skills. */
  name: string;
  /** What it does and when to use it, trimmed. */
  description: string;
  /** Its file, as found: absolute, with links unresolved. */
  path: string;
  /** The folder that holds the file. */
  dir: string;
  /** The kind of source that it came from. */
  scope: Scope;
  /** The nearest enclosing active skill. */
  parent: string | null;
  /** The active skills whose parent it is. */
  children: string[];
  /** As written, so that `1.10` is not `1.1`. */
  version: string | null;
  /** From `license`. */
  license: string | null;
  /** From `language`. */
  language: string | null;
  /** From `authors` or `author`. */
  authors: string[];
  /** From `compatibility`, as parsed. */
  compatibility: unknown;
  /** From `model_routing`, as parsed. */
  modelRouting: unknown;
  /** From `triggers`, as parsed. */
  triggers: unknown;
  /** From `metadata.tags` or `tags`. */
  tags: string[];
  /** From `metadata.category` or `category`. */
  category: string | null;
  /** From `allowed-tools` and `tools`, without repeats. */
  allowedTools: string[];
  /** Whether only a user may invoke it, which keeps it out of the prompt. */
  disableModelInvocation: boolean;
  /** If false, it keeps its name and cannot be used. */
  enabled: boolean;
  /** Every key, as parsed. */
  frontmatter: Record<string, unknown>;
  /** The model that it asks for, in its agent's words. */
  model?: string;
  /** Set if it says what it needs. */
  requires?: Requirements;
  /** Another name that it answers to, such as its folder's for Claude Code. */
  alias?: string;
  /** `builtin::NAME`, in the pack scope only. */
  id?: string;
  /** Set in the pack scope only. */
  kind?: "manifest";
  /** Set in the pack scope only. */
  origin?: "builtin";
}

/** True if the model is told about the skill. */
export function isVisible(skill: Skill): boolean {
  return skill.enabled && !skill.disableModelInvocation;
}

export function parseSkill(candidate: Candidate): Parsed<Skill> {
  const { name, alias, written, dialect, file, source: { scope } } = candidate;
  if (dialect.needsExactName && !file.path.endsWith(sep + SKILL_FILE)) {
    return failure("file-name-case", file.path, `This agent reads only the spelling ${SKILL_FILE}.`, "Rename it.");
  }
  const summary = candidate.failure ?? textOrNull(written.description) ??
    (dialect.isForgiving ? candidate.headline() || name : missingDescription(candidate));
  if (summary instanceof Failure) {
    return isMeantAsSkill(candidate, summary)
      ? summary
      : "A loose file is a skill only if its frontmatter has a description.";
  }
  if (isCollection(written.name) || CONTROL.test(name)) {
    const fault = isCollection(written.name) ? "is a list or a map" : `${quote(name)} has a control character`;
    return candidate.faultAt("name", "invalid-name", `The name ${fault}.`, "Use letters, digits and hyphens.");
  }

  const skill = toSkill(name, candidate.withUsage(summary), file, scope, candidate.frontmatter);
  noteHiddenText(candidate.frontmatter, "name", name);
  noteHiddenText(candidate.frontmatter, "description", skill.description);
  if (!dialect.neverHides) skill.disableModelInvocation = candidate.switchOf("disable-model-invocation", false);
  skill.enabled = candidate.switchOf("enabled", true);
  candidate.hiddenBecause = dialect.hiddenBecause?.(candidate);
  if (candidate.hiddenBecause) skill.disableModelInvocation = true;
  addRunOptions(skill, written);
  const [model, requires] = [modelOf(written), requirementsOf(written)];
  if (model) skill.model = model;
  if (requires) skill.requires = requires;
  if (dialect.pluginRoot) Object.assign(skill, pluginFoldersOf(dialect));
  if (alias) skill.alias = alias;
  if (scope === "pack") Object.assign(skill, { id: `builtin::${name}`, kind: "manifest", origin: "builtin" });
  return skill;
}

/** A skill with nothing but these, for a file that stands in for one. */
export function bareSkill(name: string, description: string, path: string, scope: Scope): Skill {
  return toSkill(name, description, { path, dir: dirname(path) }, scope, { fields: {}, written: {} });
}

function toSkill(
  name: string,
  description: string,
  { path, dir }: Pick<FoundFile, "path" | "dir">,
  scope: Scope,
  { fields, written }: Pick<Frontmatter, "fields" | "written">,
): Skill {
  const metadata = isFields(written.metadata) ? written.metadata : undefined;
  const tools = toolsOf(written["allowed-tools"]).concat(toolsOf(written.tools));
  const authors = asList(written.authors ?? written.author);
  return {
    name,
    description,
    path,
    dir,
    scope,
    parent: null,
    children: [],
    version: textOrNull(written.version),
    license: textOrNull(written.license),
    language: textOrNull(written.language),
    authors: authors.flatMap((author) => textOrNull(isFields(author) ? author.name : author) ?? []),
    compatibility: fields.compatibility ?? null,
    modelRouting: fields.model_routing ?? null,
    triggers: fields.triggers ?? null,
    tags: tagsOf(metadata?.tags ?? written.tags),
    category: textOrNull(metadata?.category ?? written.category),
    allowedTools: tools.length > 1 ? [...new Set(tools)] : tools,
    disableModelInvocation: false,
    enabled: true,
    frontmatter: fields,
  };
}

/** The tags under `metadata` and at the top level together, which is what a filter must go by. */
export function allTagsOf({ tags, frontmatter }: Pick<Skill, "tags" | "frontmatter">): string[] {
  const atTop = frontmatter.tags;
  return atTop === undefined ? tags : [...tags, ...tagsOf(Array.isArray(atTop) ? atTop.map(String) : String(atTop))];
}

/** A loose file that fails is worth a warning if it was asked for by name, has a description, or may have one. */
function isMeantAsSkill({ file: { path, ownsFolder }, source }: Candidate, { diagnostic: { code } }: Failure): boolean {
  if (ownsFolder || (source.namedBy !== undefined && source.path === path)) return true;
  if (code === "no-frontmatter" || code === "missing-description") return false;
  const isProjectNote = /^(?:readme|changelog|licen[sc]e|contributing)\./i.test(basename(path));
  if (code === "link-as-text") return !isProjectNote;
  const text = source.reader.text(path);
  if (text instanceof Failure) return !isProjectNote || code !== "not-utf8";
  return /^[ \t]*["']?description["']?[ \t]*:/m.test(text);
}

/** It checks the parsed value, since a YAML escape can spell such a character too. */
function noteHiddenText({ block, findings }: Frontmatter, key: string, value: string): void {
  const finding = hiddenTextFinding(block.path, value);
  if (finding) findings.push({ ...finding, line: lineOfKey(block, key) });
}

function missingDescription(candidate: Candidate): Failure {
  const fault = (cause: string, hint: string, key: string = "description"): Failure =>
    candidate.faultAt(key, "missing-description", cause, hint);
  const { written, findings } = candidate.frontmatter;
  if (findings.some(({ code }) => code === "truncated-by-comment")) {
    return fault('The description starts with "#", which YAML takes for a comment.', "Put it in quotes.");
  }
  if (isCollection(written.description)) {
    return fault("The description is a list or a map, not text.", 'Start it with "description: >" to make it text.');
  }
  const misspelt = Object.keys(written).find((key) => key !== "description" && /^\s*desc/i.test(key));
  if (misspelt) return fault("The skill has no description.", `Rename ${quote(misspelt)} to "description".`, misspelt);
  return fault("The skill has no description.", "Add one that says what it does and when to use it.");
}

function isCollection(value: unknown): boolean {
  return typeof value === "object" && value !== null;
}
