/** Finds a body's placeholders and their values. All are filled in at once, so that no value is ever expanded. */

import { dirname, join } from "node:path";
import type { Catalog, Store } from "../load/catalog.ts";
import type { ArgumentStyle } from "../parse/dialect.ts";
import type { Skill } from "../parse/skill.ts";
import type { Subagent } from "../parse/subagent.ts";
import { argumentNamesOf, type Template } from "../parse/template.ts";
import { diagnostic, SkillrootError } from "../util/diagnostic.ts";
import { MAX_EXPANSION_LENGTH } from "../util/limits.ts";
import { PathMap } from "../util/path_map.ts";
import { isWithin } from "../util/paths.ts";
import { once } from "../util/values.ts";
import { ARGUMENT_SYNTAXES, argumentsOf, type TypedArguments } from "./arguments.ts";
import { type CodeRange, codeRanges, inCodeOf, inRanges } from "./code_ranges.ts";
import { locationOf } from "../load/location.ts";
import type { SkillRequest } from "./request.ts";

const VARIABLE = "CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)";
/** It takes in a leading `$`, so that `${baseDir}` in a skill's JavaScript is not taken for `{baseDir}`. */
const FOLDER = String.raw`(?<folder>\$?\{(?:baseDir|${VARIABLE})\})`;
/** A shell needs no braces. */
const SHELL_FOLDER = String.raw`\$(?<!\\\$)(?<variable>${VARIABLE})\b`;
/** The name by itself, or in braces that declare it. */
const OWN_BASE_DIR = /(?<![{\w])baseDir(?![}\w])|\{baseDir\} *(?:=(?![=~])|from\b)/;
/** With the program in single quotes that follows it, and perhaps a separator before that. */
const AWK_PROGRAM = /\b(?:[gm]?awk|perl) (?:-F ?'[^']{0,9}'|[^'|;\n]){0,200}'[^']*'/g;
/** A higher number is a price, unless that many arguments are given. */
const HIGHEST_USUAL_PLACE = 10;

/** A part of a body, and what stands in its place. */
export interface Replacement {
  start: number;
  end: number;
  text: string;
}

export interface Placeholder extends Replacement {
  /** An `escape` is the author's own text without a backslash. A `missing` folder stays as written. */
  kind: "argument" | "folder" | "escape" | "missing";
  /** A folder as this machine has it. */
  hostPath?: string;
  /** The arguments that it stands for, where those are all of them. */
  words?: readonly string[];
}

export interface BodyPlaceholders {
  /** In order. */
  placeholders: Placeholder[];
  /** What to add if the body has no place for the arguments. */
  appended: string;
}

type FolderContext = Pick<SkillRequest, "catalog" | "paths">;

/**
 * `commands` are those that the body asks to have run. Without `typed`, the rest of the body has only folders, and the
 * commands are filled in as for no arguments.
 */
export function placeholdersOf(
  context: FolderContext,
  item: Skill | Template,
  body: string,
  typed: TypedArguments | undefined,
  commands: readonly CodeRange[],
): BodyPlaceholders {
  const isSkill = "dir" in item;
  const syntax = ARGUMENT_SYNTAXES[styleOf(context.catalog.store, item) ?? (isSkill ? "skill" : "pi")];
  const args = typed ? argumentsOf(typed, syntax.escapesSpaces) : { words: [], typed: "" };
  const names = isSkill ? argumentNamesOf(item.frontmatter) : item.argumentNames ?? [];
  const pattern = new RegExp(`${FOLDER}|${SHELL_FOLDER}|${syntax.pattern(names)}`, "g");
  const sparesCode = isSkill && !(item.frontmatter.arguments || item.frontmatter["argument-hint"]);
  const matches = (): Iterable<RegExpExecArray> => {
    const [isInCode, isRun, isAwks] = [
      inCodeOf(body),
      inRanges(commands.values()),
      inRanges(awkPrograms(body, commands)),
    ];
    const isOwnCode = (offset: number): boolean => isRun(offset) ? isAwks(offset) : sparesCode && isInCode(offset);
    return meantIn(body, pattern, args.words.length, isOwnCode);
  };
  const highest = once(() => highestNumber(matches()));
  const folderFor = folderFinder(context, item);

  const isInCommand = inRanges(commands.values());
  const placeholders: Placeholder[] = [];
  let length = body.length;
  for (const { 0: written, index: start, groups = {} } of matches()) {
    const { escape, number, variable, folder = variable && `\${${variable}}` } = groups;
    const isOnlyForCommands = variable || (!folder && !typed);
    if (isOnlyForCommands && !isInCommand(start)) continue;
    const text = escape ? written.slice(1) : folder ? folder : syntax.valueOf(groups, args, names, highest);
    if (text === undefined) continue;
    // Where arguments count from 1, `$0` stands for none.
    const isArgument = !escape && !(text === "" && Number(number) === 0);
    const words = text === args.typed && !syntax.isOneWord ? args.words : undefined;
    const value = folder
      ? folderFor(folder)
      : { kind: isArgument ? "argument" as const : "escape" as const, text, words };
    if (!value) continue;
    placeholders.push({ start, end: start + written.length, ...value });
    assertFits(length += value.text.length - written.length, item.path);
  }
  return { placeholders, appended: args.typed && syntax.appended(args, item.name) };
}

/** The agent whose forms a file is written in, if it has forms of its own. */
export function styleOf(store: Store, item: Skill | Template | Subagent): ArgumentStyle | undefined {
  return "argumentStyle" in item ? item.argumentStyle : store.entryAt(item.path)?.source.dialect?.argumentStyle;
}

export function assertFits(length: number, path: string): void {
  if (length <= MAX_EXPANSION_LENGTH) return;
  const cause = `Filled in, the text is longer than the limit of ${MAX_EXPANSION_LENGTH / 2 ** 20} Mi characters.`;
  const hint = "Use shorter arguments and outputs, or fewer placeholders.";
  throw new SkillrootError(2, diagnostic("too-large", path, cause, hint));
}

/** For a text that takes no arguments, such as a tool's pattern or a subagent's body. */
export function withFolders(context: FolderContext, item: Skill | Template | Subagent, text: string): string {
  const folderFor = folderFinder(context, item);
  return text.replace(new RegExp(FOLDER, "g"), (written) => folderFor(written)?.text ?? written);
}

/** A subagent with the folders in its lists of tools filled in. */
export function withToolFolders(catalog: Catalog, subagent: Subagent, mapPath?: readonly string[]): Subagent {
  const context = { catalog, paths: new PathMap(catalog.host, mapPath) };
  const filled = (tools: string[]): string[] => tools.map((tool) => withFolders(context, subagent, tool));
  const { tools, disallowedTools } = subagent;
  return {
    ...subagent,
    tools: tools && filled(tools),
    ...disallowedTools && { disallowedTools: filled(disallowedTools) },
  };
}

/** Gives each placeholder's folder, as the model sees it, and nothing for one that means nothing in this file. */
function folderFinder(
  { catalog: { store, host }, paths }: FolderContext,
  item: Skill | Template | Subagent,
): (written: string) => Pick<Placeholder, "kind" | "text" | "hostPath"> | undefined {
  const dir = "dir" in item ? item.dir : undefined;
  const isClaudes = (styleOf(store, item) ?? store.entryAt(item.path)?.source.agent) === "claude";
  const pluginRoot = once(() => item.pluginRoot ?? pluginAround(store, item.path));
  const folders = new Map([
    ["{baseDir}", dir],
    ["${CLAUDE_SKILL_DIR}", dir],
    ["${CLAUDE_PLUGIN_DATA}", item.pluginData],
    ["${CLAUDE_PROJECT_DIR}", dir !== undefined || isClaudes ? host.cwd : undefined],
  ]);
  const hasFolder = once(() => locationOf(store, paths, item.path) !== undefined);
  return (written) => {
    const hostPath = written === "${CLAUDE_PLUGIN_ROOT}" ? pluginRoot() : folders.get(written);
    if (hostPath !== undefined && (hostPath !== dir || hasFolder())) {
      return { kind: "folder", text: paths.apply(hostPath), hostPath };
    }
    const isMissing = hostPath !== undefined || written.startsWith("${CLAUDE_");
    return isMissing ? { kind: "missing", text: written } : undefined;
  };
}

/** The nearest plugin that holds a file, within the folder that a flag named. */
function pluginAround(store: Store, path: string): string | undefined {
  const source = store.entryAt(path)?.source;
  if (source?.scope !== "flag" || !store.isOnDisk(path)) return undefined;
  for (let dir = dirname(path); isWithin(source.path, dir) && dir !== dirname(dir); dir = dirname(dir)) {
    if (store.config.fs.isFolder(join(dir, ".claude-plugin"))) return dir;
  }
}

/** Those that are meant as placeholders: not a price, and not a `$1` that `isOwnCode` says is the body's own. */
function* meantIn(
  body: string,
  pattern: RegExp,
  given: number,
  isOwnCode: (offset: number) => boolean,
): Iterable<RegExpExecArray> {
  const isOwnBaseDir = inRanges(codeWithOwnBaseDir(body));
  for (const match of body.matchAll(pattern)) {
    const { number, escape, cents, folder } = match.groups!;
    if (number && !escape && (cents || Number(number) > Math.max(HIGHEST_USUAL_PLACE, given))) continue;
    if (number && isOwnCode(match.index)) continue;
    if (folder !== "{baseDir}" || !isOwnBaseDir(match.index)) yield match;
  }
}

/** A `$1` in one of these is a field of the input. */
function* awkPrograms(body: string, commands: readonly CodeRange[]): Generator<CodeRange> {
  for (const { offset, end } of commands) {
    for (const { 0: { length }, index } of body.slice(offset, end).matchAll(AWK_PROGRAM)) {
      yield { offset: offset + index, end: offset + index + length };
    }
  }
}

function highestNumber(placeholders: Iterable<RegExpExecArray>): number {
  let highest = 1;
  for (const { groups = {} } of placeholders) {
    if (groups.number && !groups.escape) highest = Math.max(highest, Number(groups.number));
  }
  return highest;
}

/** A variable that one block declares may be used by the other blocks of its language. */
function* codeWithOwnBaseDir(body: string): Generator<CodeRange> {
  if (!OWN_BASE_DIR.test(body)) return;
  const declares = ({ offset, end }: CodeRange): boolean => OWN_BASE_DIR.test(body.slice(offset, end));
  const ranges = [...codeRanges(body)];
  const languages = new Set(ranges.filter(declares).map(({ language }) => language));
  yield* ranges.filter((range) => range.language ? languages.has(range.language) : declares(range));
}
