/**
 * Ignore files, read as git reads them. The only module that imports `ignore`.
 *
 * They are restrictions, so they fail closed: where a file cannot be read, or matching is over budget, the answer is a
 * `Failure`, and the caller must leave the path out.
 */

import { basename, dirname, join } from "node:path";
import ignore from "ignore";
import { confirmedMainCheckout } from "../fs/git.ts";
import { Reader } from "../fs/reader.ts";
import { Failure, failure, valueOf } from "../util/diagnostic.ts";
import {
  IGNORE_STEPS_A_PATH,
  MAX_FILE_BYTES,
  MAX_IGNORE_LINE_LENGTH,
  MAX_IGNORE_LINES,
  MAX_MATCHING_STEPS,
} from "../util/limits.ts";
import { child, isWithin, withSlashes } from "../util/paths.ts";
import { decodeText, grouped, quote, withLf } from "../util/text.ts";
import { memoized } from "../util/values.ts";
import { WorkBudget } from "../util/work_budget.ts";
import { literalsOf, Prefilter } from "./prefilter.ts";

/** Those of search tools, which git does not read. */
const SEARCH_IGNORE_FILES = [".ignore", ".fdignore"];
/** In rising order of authority. */
export const IGNORE_FILES = [".gitignore", ...SEARCH_IGNORE_FILES];

/** What compiling a line costs, and looking for its plain text, in steps of matching. */
const STEPS_A_LINE = 1000;
const STEPS_A_CANDIDATE = 10;

export interface IgnoreLine {
  pattern: string;
  /** The ignore file that holds it, and its line there. */
  path: string;
  line: number;
  /** How a message names it. */
  mark: string;
  literals: string[];
}

/** What `ignore` says of a path. It is spelt out so that the npm package's types need no other package. */
type IgnoreOpinion = { ignored: boolean; unignored: boolean; rule?: { mark?: string } };

/** The ignore files of one folder. */
interface IgnoreLayer {
  folder: string;
  lines: Prefilter<IgnoreLine>;
  budget: WorkBudget;
  /** The matchers that have been compiled, each for a few of the lines. */
  matchers: Map<string, { test(name: string): IgnoreOpinion }>;
  /** Git's `core.ignoreCase`. A layer has it from the one above. */
  ignoreCase: boolean;
  /** Lines that do not count here. */
  disregarded?: Set<IgnoreLine>;
}

/** What git's configuration adds to a repository's ignore files. */
export interface GitConfig {
  /** The user's own ignore files. As in git, every other outranks them. */
  userFiles?: string[];
  ignoreCase?: boolean;
}

/** Deepest first. As in git, the deepest layer with an opinion wins. */
export type IgnoreStack = readonly IgnoreLayer[];

/** Adds the ignore files at `paths`, which are those of `folder`. */
export function withIgnoreFiles(
  stack: IgnoreStack,
  reader: Reader,
  folder: string,
  paths: string[],
  budget: WorkBudget,
  ignoreCase: boolean = stack[0]?.ignoreCase ?? false,
): IgnoreStack | Failure {
  if (paths.length === 0 && ignoreCase === (stack[0]?.ignoreCase ?? false)) return stack;
  const files = paths.map((path) => readLines(reader, path, budget, ignoreCase));
  const lines = new Prefilter(files.flatMap((file) => valueOf(file) ?? []));
  const layer = { folder, lines, budget, matchers: new Map(), ignoreCase };
  return files.find((file) => file instanceof Failure) ?? [layer, ...stack];
}

/** The line that hides `path` itself; `undefined` if none does. The folders above are the caller's to judge. */
export function ignoringLine(stack: IgnoreStack, path: string, isFolder: boolean): IgnoreLine | Failure | undefined {
  return verdictOn(stack, path, isFolder) || undefined;
}

/** The same for a file that may be a secret. People write `!.env` in `.ignore` to search it, and not to share it. */
export function withholdingLine(stack: IgnoreStack, path: string, isFolder: boolean): IgnoreLine | Failure | undefined {
  const verdict = verdictOn(stack, path, isFolder);
  const isGits = (line: IgnoreLine): boolean => !SEARCH_IGNORE_FILES.includes(basename(line.path));
  return (verdict === false ? verdictOn(stack, path, isFolder, isGits) : verdict) || undefined;
}

/** `false` if a line lets the path back in. */
function verdictOn(
  stack: IgnoreStack,
  path: string,
  isFolder: boolean,
  counts: (line: IgnoreLine) => boolean = () => true,
): IgnoreLine | Failure | false | undefined {
  for (const layer of stack) {
    const name = nameIn(layer, path, isFolder);
    const lines = linesFor(layer, name)?.filter(counts);
    if (lines?.length === 0) continue;
    const opinion = lines && opinionOf(layer, lines, name);
    if (!opinion) return overBudget(layer.folder);
    if (opinion.ignored) return lines!.find(({ mark }) => mark === opinion.rule!.mark);
    if (opinion.unignored) return false;
  }
}

interface TreeOptions extends GitConfig {
  budget?: WorkBudget;
  /** All that holds in the top folder, if that is known already. */
  topStack?: IgnoreStack | Failure;
}

/** Answers for any path below a top folder, without a walk. Each folder's files are read once. */
export class IgnoreTree {
  readonly budget: WorkBudget;

  constructor(readonly reader: Reader, readonly top: string, readonly options: TreeOptions = {}) {
    this.budget = options.budget ?? new WorkBudget(MAX_MATCHING_STEPS);
  }

  /**
   * The tree of a skill's folder. A skill that git ignores whole, as by `.claude/`, still has its files. So the folders
   * above it are not judged, and each line that ignores the skill's own file is disregarded.
   */
  sparing(file: string): IgnoreTree {
    const { reader, budget } = this;
    const spared = (topStack: IgnoreStack | Failure): IgnoreTree =>
      new IgnoreTree(reader, dirname(file), { budget, topStack });
    const whole = this.stackAt(dirname(file));
    if (whole instanceof Failure) return spared(whole);
    const disregarded = new Set<IgnoreLine>();
    const stack = whole.map((layer) => ({ ...layer, disregarded }));
    for (let line; (line = withholdingLine(stack, file, false));) {
      if (line instanceof Failure) return spared(line);
      disregarded.add(line);
    }
    return spared(stack);
  }

  /** The ignore files from the top down to `folder`, whether or not one of them hides that folder. */
  readonly stackAt: (folder: string) => IgnoreStack | Failure = memoized((folder) => {
    const isTop = isWithin(folder, this.top);
    if (isTop && this.options.topStack) return this.options.topStack;
    const above = isTop ? this.#excluded() : this.stackAt(dirname(folder));
    if (above instanceof Failure) return above;
    return withIgnoreFiles(above, this.reader, folder, this.filesIn(folder), this.budget);
  });

  readonly filesIn: (folder: string) => string[] = memoized((folder) =>
    IGNORE_FILES.map((name) => child(folder, name)).filter((path) => this.reader.fs.isFile(path))
  );

  /** The user's own files, and the repository's `info/exclude`. A worktree shares that of its main checkout. */
  #excluded(): IgnoreStack | Failure {
    const { reader, top, budget, options: { userFiles = [], ignoreCase } } = this;
    const users = withIgnoreFiles([], new Reader(reader.fs), top, userFiles, budget, ignoreCase);
    if (users instanceof Failure) return users;
    const path = join(confirmedMainCheckout(reader.fs, top) ?? top, ".git", "info", "exclude");
    return withIgnoreFiles(users, reader.widened([path]), top, reader.fs.isFile(path) ? [path] : [], budget);
  }

  /** True also if that cannot be judged. The path need not exist. */
  isIgnored(path: string, isFolder: boolean = false): boolean {
    if (isWithin(path, this.top) || !isWithin(this.top, path)) return false;
    const stack = this.#stackInside(dirname(path));
    return !stack || withholdingLine(stack, path, isFolder) !== undefined;
  }

  /** `undefined` if the folder is ignored. */
  readonly #stackInside = memoized((folder): IgnoreStack | undefined =>
    this.isIgnored(folder, true) ? undefined : valueOf(this.stackAt(folder))
  );
}

/** The lines whose plain text is in `name`, since no other could change the answer; `undefined` if matching is over budget. */
function linesFor({ lines, budget, disregarded }: IgnoreLayer, name: string): IgnoreLine[] | undefined {
  budget.grant(IGNORE_STEPS_A_PATH);
  const candidates = lines.candidates(name);
  if (!budget.spend(candidates.length * STEPS_A_CANDIDATE)) return undefined;
  return candidates.filter((line) => line.literals.every((text) => name.includes(text)) && !disregarded?.has(line));
}

/** What some lines say of `name` itself, whatever they say of the folders above it. */
function opinionOf(layer: IgnoreLayer, lines: IgnoreLine[], name: string): IgnoreOpinion | undefined {
  const opinion = libraryOpinion(layer, lines, name);
  const folder = opinion?.ignored && name.slice(0, name.lastIndexOf("/", name.length - 2) + 1);
  if (!folder || !libraryOpinion(layer, lines, folder)?.ignored) return opinion;
  // The library hides all that is in such a folder. But a deeper file has let this one back in, or it is a link.
  const exceptions = folder.split("/").slice(1).map((_, above) => ({ pattern: `!/*/${"*/".repeat(above)}` }));
  return libraryOpinion(layer, [...lines, ...exceptions], name);
}

/** `undefined` if it is over budget. */
function libraryOpinion(layer: IgnoreLayer, lines: { pattern: string }[], name: string): IgnoreOpinion | undefined {
  const key = lines.map(({ pattern }) => pattern).join("\n");
  const known = layer.matchers.get(key);
  const depth = name.split("/").length;
  const trying = lines.reduce((sum, { pattern }) => sum + triesOf(pattern, depth) * (name.length + 16), 0);
  // A new matcher also tries each folder above.
  if (!layer.budget.spend(known ? trying : trying * depth + lines.length * STEPS_A_LINE)) return undefined;
  const matcher = known ?? ignore({ ignoreCase: false, allowRelativePaths: true }).add(lines);
  layer.matchers.set(key, matcher);
  return matcher.test(name);
}

/** To git the file is bytes, so a comment of any length or encoding does no harm. */
function readLines(reader: Reader, path: string, budget: WorkBudget, ignoreCase: boolean): IgnoreLine[] | Failure {
  const size = valueOf(reader.fs.stat(path))?.size ?? 0;
  const bytes = budget.spend(Math.min(size, MAX_FILE_BYTES)) ? reader.bytes(path) : overBudget(path);
  if (bytes instanceof Failure) return bytes;
  if (bytes.includes(0)) return decodeText(bytes, path) as Failure;
  const lines: IgnoreLine[] = [];
  const text = withLf(new TextDecoder().decode(bytes));
  for (const [index, pattern] of (ignoreCase ? folded(text) : text).split("\n").entries()) {
    if (pattern === "" || pattern.startsWith("#")) continue;
    if (lines.length === MAX_IGNORE_LINES || pattern.length > MAX_IGNORE_LINE_LENGTH) {
      const limit = `${grouped(MAX_IGNORE_LINES)} patterns of ${grouped(MAX_IGNORE_LINE_LENGTH)} characters`;
      const hint = "Shorten it; until then all that is in its folder is left out.";
      return failure("too-large", path, `The ignore file is past the limit of ${limit}.`, hint, index + 1);
    }
    // Filing a line costs more than reading it.
    if (!budget.spend(200 + pattern.length * 20)) return overBudget(path);
    const mark = `${quote(pattern)} at ${path}:${index + 1}`;
    lines.push({ pattern, path, line: index + 1, mark, literals: literalsOf(pattern.replace(/^!/, "")) });
  }
  budget.grant(IGNORE_STEPS_A_PATH);
  return lines;
}

function overBudget(path: string): Failure {
  const cause = `Matching ignore files passed the limit of ${grouped(MAX_MATCHING_STEPS)} steps here.`;
  return failure("walk-limit", path, cause, "Shorten them; what could not be judged was left out.");
}

function nameIn({ folder, ignoreCase }: IgnoreLayer, path: string, isFolder: boolean): string {
  const name = withSlashes(path.slice(child(folder, "").length)) + (isFolder ? "/" : "");
  return ignoreCase ? folded(name) : name;
}

/** Git knows the case of ASCII letters alone. */
function folded(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** Every `**` after the first is tried at each depth that the others leave. */
function triesOf(pattern: string, depth: number): number {
  const globstars = pattern.split("**").length - 1;
  let tries = Math.ceil(pattern.length / 32);
  for (let placed = 1; placed < globstars; placed++) tries *= (depth + placed) / placed;
  return tries;
}
