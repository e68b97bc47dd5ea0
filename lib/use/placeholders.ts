/** Fills in a body's placeholders, all in one pass, so that what an argument or a path holds is never expanded. */

import type { Skill } from "../parse/skill.ts";
import { argumentNamesOf, type Template } from "../parse/template.ts";
import { diagnostic, SkillrootError } from "../util/diagnostic.ts";
import { MAX_EXPANSION_LENGTH } from "../util/limits.ts";
import { once } from "../util/values.ts";
import { ARGUMENT_SYNTAXES, argumentsOf, type TypedArguments } from "./arguments.ts";
import { type CodeRange, codeRanges, inCodeOf, inRanges } from "./code_ranges.ts";
import type { SkillRequest } from "./request.ts";

/** It takes in a leading `$`, so that `${baseDir}` in a skill's JavaScript is not taken for `{baseDir}`. */
const FOLDER = String.raw`(?<folder>\$?\{(?:baseDir|CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT|PROJECT_DIR))\})`;
/** The name by itself, or in braces that declare it. */
const OWN_BASE_DIR = /(?<![{\w])baseDir(?![}\w])|\{baseDir\} *(?:=(?![=~])|from\b)/;
/** A higher number is a price, unless that many arguments are given. */
const HIGHEST_USUAL_PLACE = 10;

export interface FilledBody {
  text: string;
  /** What to add if no body has a place for the arguments. It is absent if this one has. */
  appended?: string;
  /** The offset in the body that an offset in `text` comes from. */
  offsetInBody(offset: number): number;
}

/** Without `typed`, only folders are filled in. */
export function fillBody(
  request: SkillRequest,
  found: Skill | Template,
  body: string,
  typed?: TypedArguments,
): FilledBody {
  const entry = request.catalog.store.entryAt(found.path);
  // A command that the model loads as a skill is still filled in as a command.
  const item = entry?.kind === "template" && "dir" in found ? entry.value! : found;
  const isSkill = "dir" in item;
  const syntax =
    ARGUMENT_SYNTAXES[isSkill ? entry?.source.dialect?.argumentStyle ?? "skill" : item.argumentStyle ?? "pi"];
  const args = typed ? argumentsOf(typed, syntax.escapesSpaces) : { words: [], typed: "" };
  const names = isSkill ? argumentNamesOf(item.frontmatter) : item.argumentNames ?? [];
  const pattern = new RegExp(typed ? `${FOLDER}|${syntax.pattern(names)}` : FOLDER, "g");
  const sparesCode = isSkill && !(item.frontmatter.arguments || item.frontmatter["argument-hint"]);
  const placeholders = (): Iterable<RegExpExecArray> => placeholdersIn(body, pattern, args.words.length, sparesCode);
  const highest = once(() => highestNumber(placeholders()));
  const folders = foldersOf(item, request);

  let [text, done, tookArguments] = ["", 0, false];
  /** Where each value is in the text, and where its placeholder ends in the body. */
  const values = [{ start: -1, end: 0, endInBody: 0 }];
  for (const { 0: written, index, groups = {} } of placeholders()) {
    const { escape, folder, number } = groups;
    const value = escape ? written.slice(1) : folder ? folders[folder] : syntax.valueOf(groups, args, names, highest);
    if (value === undefined) continue;
    // Where arguments count from 1, `$0` stands for none.
    tookArguments ||= !folder && !escape && !(value === "" && Number(number) === 0);
    text += body.slice(done, index) + value;
    done = index + written.length;
    values.push({ start: text.length - value.length, end: text.length, endInBody: done });
    if (text.length + body.length - done <= MAX_EXPANSION_LENGTH) continue;
    const cause = `Filled in, the text is longer than the limit of ${MAX_EXPANSION_LENGTH / 2 ** 20} Mi characters.`;
    const hint = "Use shorter arguments or fewer placeholders.";
    throw new SkillrootError(2, diagnostic("too-large", item.path, cause, hint));
  }
  return {
    text: text + body.slice(done),
    appended: tookArguments ? undefined : args.typed && syntax.appended(args, item.name),
    offsetInBody(offset) {
      const { end, endInBody } = values.findLast(({ start }) => start < offset)!;
      return endInBody + Math.max(0, offset - end);
    },
  };
}

/** Each placeholder's folder, as the model sees it. One that has none stays as written. */
function foldersOf(item: Skill | Template, { catalog, paths }: SkillRequest): Record<string, string | undefined> {
  const dir = "dir" in item ? paths.apply(item.dir) : undefined;
  const knowsProject = "dir" in item || item.argumentStyle === "claude";
  return {
    "{baseDir}": dir,
    "${CLAUDE_SKILL_DIR}": dir,
    "${CLAUDE_PLUGIN_ROOT}": item.pluginRoot && paths.apply(item.pluginRoot),
    "${CLAUDE_PROJECT_DIR}": knowsProject ? paths.apply(catalog.host.cwd) : undefined,
  };
}

/** Those that are meant as placeholders: not a price, and with `sparesCode` not a `$1` of the body's own code. */
function* placeholdersIn(body: string, pattern: RegExp, given: number, sparesCode: boolean): Iterable<RegExpExecArray> {
  const isInCode = inCodeOf(body);
  const isOwnBaseDir = inRanges(codeWithOwnBaseDir(body));
  for (const match of body.matchAll(pattern)) {
    const { number, escape, cents, folder } = match.groups!;
    if (number && !escape && (cents || Number(number) > Math.max(HIGHEST_USUAL_PLACE, given))) continue;
    if (number && sparesCode && isInCode(match.index)) continue;
    if (folder !== "{baseDir}" || !isOwnBaseDir(match.index)) yield match;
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
