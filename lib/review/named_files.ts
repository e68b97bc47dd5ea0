/**
 * The files that a part of a set-up names: a hook's script, what that script loads, and the paths in a manifest.
 *
 * A review would rather see a file too many. So each word is tried from every folder that it might start in.
 */

import { basename, dirname, isAbsolute, join, parse, resolve } from "node:path";
import type { PathTarget } from "../check/documents/effects.ts";
import { baseOf, pathNamedBy, type PlacedSettings } from "../check/documents/find.ts";
import { effectsOf } from "../check/documents/keys.ts";
import type { SettingsDocument } from "../check/documents/settings_document.ts";
import { shellWords } from "../check/documents/shell_words.ts";
import type { Reader } from "../fs/reader.ts";
import { isFoundFile, walk } from "../load/walk.ts";
import { EVERY_FILE } from "../load/walk_rules.ts";
import { parseJson } from "../parse/json.ts";
import { type Diagnostic, diagnostic, valueOf } from "../util/diagnostic.ts";
import { MAX_PATH_LENGTH } from "../util/limits.ts";
import { ancestors, isMarkdown, isWithin } from "../util/paths.ts";
import { grouped } from "../util/text.ts";
import { groupBy, isFields, memoized } from "../util/values.ts";
import { commandsInBody } from "./abilities.ts";
import { hasScriptName, isScript, type Part, textOfPart } from "./part.ts";
import { isTaskFile, moduleStemsIn, PATH_WORD, runsInProse, taskFilesOf } from "./script_words.ts";

export interface NamedPlace {
  path: string;
  /** A `mention` is any other word that is a file's path. */
  by: "command" | "manifest" | "mention";
  target?: PathTarget;
}

/** Most of what these name is never run by an agent, so only the tasks that a command names are followed. */
const PACKAGE = /(?:^|[\\/])(?:package\.json|deno\.jsonc?)$/;
/** All up to the last variable or substitution, which stands for some folder. */
const UNKNOWN_START = /^.*(?:[)}%]|\$[\w:]+|^~)/;
/** A file that is put into the prompt when a skill or command is used. */
const ATTACHMENT = /(?<!\S)@\{?([\w./-]{0,300}\w)/g;
const MAX_PATHS_IN_A_TEXT = 10_000;
const MOST_TASKS = 100;
const MOST_FOLDERS_IN_A_COMMAND = 8;

const mayBeScript = (word: string): boolean => hasScriptName(word) || /\/[\w-]+$/.test(word);
const mayBePath = (word: string): boolean => /\.\w+$|\/[\w-]+$/.test(word);

export class NamedFiles {
  readonly #scriptsByStem = memoized((folder) =>
    groupBy(this.reader.fs.namesIn(folder).filter(hasScriptName), (name) => parse(name).name)
  );
  readonly #tasksOf = memoized((path) => {
    const manifest = valueOf(parseJson(valueOf(this.reader.text(path)) ?? "", path, "invalid-settings"))?.value;
    const tasks = isFields(manifest) ? manifest.scripts ?? manifest.tasks : undefined;
    return new Map(isFields(tasks) ? Object.entries(tasks) : []);
  });
  readonly #filesBelow = memoized((folder) =>
    walk(folder, { ...EVERY_FILE, links: "none" }, this.reader).filter(isFoundFile).map(({ path }) => path)
  );

  /** The files that name more paths than were followed. */
  readonly overLimit: Diagnostic[] = [];
  #isOverLimit = false;

  /** Only what lies in one of `roots` is looked at. `plugins` are the folders that a plugin's variable may stand for. */
  constructor(readonly reader: Reader, readonly roots: string[], readonly plugins: Set<string>) {}

  of(part: Part): NamedPlace[] {
    this.#isOverLimit = false;
    const found = part.isPrivate
      ? []
      : [...part.document ? this.#inDocument(part, part.document) : this.#inScript(part)];
    if (this.#isOverLimit) {
      const cause = `The file may name more than the limit of ${
        grouped(MAX_PATHS_IN_A_TEXT)
      } paths, and not all were followed.`;
      this.overLimit.push(diagnostic("too-large", part.file.path, cause, "Read it yourself."));
    }
    return found;
  }

  /** What a hook's own script reads is compared too. Further on only scripts are, or the whole project soon would be. */
  #inScript(part: Part): NamedPlace[] {
    const { path } = part.file;
    if (part.skill && isMarkdown(path)) return this.#runBy(textOfPart(part).text, this.#basesOf(part));
    const holdsCommands = isTaskFile(basename(path)) || isScript(part);
    if (!part.mayRun || !holdsCommands || PACKAGE.test(path)) return [];
    return this.#mentionsIn(textOfPart(part).text, this.#basesOf(part), part.isInCommand ? mayBePath : mayBeScript);
  }

  *#inDocument(part: Part, document: SettingsDocument): Generator<NamedPlace> {
    const [{ path }, { text: whole }, bases] = [part.file, document.source, this.#basesOf(part)];
    const placed = document.place && document as PlacedSettings;
    for (const effect of effectsOf(document)) {
      const { kind, text, words = [], cwd, keys, target } = effect;
      const own = [...bases, ...placed ? [baseOf(placed, keys) ?? bases[0]] : []];
      if (kind === "tool" || (kind === "hook" && keys.at(-1) === "prompt")) {
        yield* this.#mentionsIn(text, own, mayBeScript);
      } else if (kind === "hook" || kind === "command") yield* this.#inCommand(text, [...words, cwd ?? ""], own);
      if (kind !== "path" || !placed || target === "plugin" || target === "skill") continue;
      for (const named of [pathNamedBy(placed, effect), resolve(dirname(path), text)]) {
        if (named && this.#isInside(named)) yield* namedBy("manifest", this.#filesAt(named), target);
      }
    }
    // A key that nobody knows may start a script too.
    if (placed) return yield* this.#mentionsIn(whole, bases, mayBeScript);
    // A walk passes over `.git` and names such as `._go.sh`, and the text may still say to run one.
    const ownFiles = part.kind === "skill" ? this.#mentionsIn(whole, [dirname(path)], hasScriptName) : [];
    yield* ownFiles.filter((named) => isWithin(dirname(path), named.path));
    for (const { command } of commandsInBody(document.source)) yield* this.#inCommand(command, [], bases);
    yield* namedBy("mention", this.#files(Array.from(whole.matchAll(ATTACHMENT), ([, word]) => word), bases));
    yield* this.#runBy(whole, bases);
  }

  /** The scripts that a page tells the model to run. */
  #runBy(prose: string, bases: string[]): NamedPlace[] {
    return this.#mentionsIn(runsInProse(prose), bases, mayBeScript);
  }

  /** The file's own folder, and those above it that a project, plugin or skill starts at. */
  #basesOf({ file, document, skill }: Part): string[] {
    const above = ancestors(dirname(file.path));
    const starts = [
      ...above.filter((folder) => this.plugins.has(folder) || this.roots.includes(folder)),
      ...above.filter((folder) => basename(folder).startsWith(".")).map((folder) => dirname(folder)),
      ...file.path.endsWith(".py") ? above.filter((folder) => basename(folder) === "src") : [],
    ];
    const own = [document?.place?.base ?? [], skill ? dirname(skill.file.path) : []].flat();
    return [...new Set([above[0], ...own, ...starts])];
  }

  *#inCommand(
    line: string,
    moreWords: string[],
    bases: string[],
    tasksSeen = new Set<string>(),
  ): Generator<NamedPlace> {
    const implied = taskFilesOf(line);
    const words = [...new Set([...moreWords, ...shellWords(line), ...line.match(PATH_WORD) ?? [], ...implied])];
    const foldersOf = (words: string[]): string[] =>
      this.#places(words, bases).filter((path) => !bases.includes(path) && this.reader.fs.isFolder(path));
    // A command may change its folder first, and may name a folder of code, or a glob in one.
    const starts = [...bases, ...foldersOf(words).slice(0, MOST_FOLDERS_IN_A_COMMAND)];
    const inFolders = foldersOf(words.filter((word) => word.includes("/"))).flatMap(this.#filesBelow);
    const files = this.#files(words, starts);
    yield* namedBy("command", [...files, ...this.#modulesIn(line, starts)]);
    yield* namedBy("mention", inFolders.filter(hasScriptName));
    for (const path of files.filter((path) => PACKAGE.test(path))) yield* this.#inTasks(path, words, tasksSeen);
  }

  /** The tasks of a package that some words name, with those that run before and after them. */
  *#inTasks(path: string, words: string[], seen: Set<string>): Generator<NamedPlace> {
    for (const name of words.flatMap((word) => [word, `pre${word}`, `post${word}`])) {
      const task = this.#tasksOf(path).get(name);
      const line = isFields(task) ? task.command : task;
      if (typeof line !== "string" || seen.has(line) || seen.size === MOST_TASKS) continue;
      yield* this.#inCommand(line, [], [dirname(path)], seen.add(line));
    }
  }

  #mentionsIn(text: string, bases: string[], mayBeFile: (word: string) => boolean): NamedPlace[] {
    const words = [...new Set(text.match(PATH_WORD))].filter(mayBeFile);
    return namedBy("mention", [...this.#files(words, bases), ...this.#modulesIn(text, bases)]);
  }

  #modulesIn(text: string, bases: string[]): string[] {
    return this.#places(moduleStemsIn(text), bases).flatMap((stem) =>
      this.#scriptsByStem(dirname(stem)).get(basename(stem))?.map((name) => join(dirname(stem), name)) ?? []
    ).filter((path) => this.#isFile(path));
  }

  #files(words: string[], bases: string[]): string[] {
    return this.#places(words, bases).filter((path) => this.#isFile(path));
  }

  #places(words: string[], bases: string[]): string[] {
    this.#isOverLimit ||= words.length > MAX_PATHS_IN_A_TEXT;
    const tried = words.slice(0, MAX_PATHS_IN_A_TEXT).filter((word) => word && word.length < MAX_PATH_LENGTH);
    const places = tried.flatMap((word) => {
      const tail = word.replaceAll("\\", "/").replace(UNKNOWN_START, "");
      return [...isAbsolute(tail) ? [resolve(tail)] : [], ...bases.map((base) => join(base, tail, "."))];
    });
    return [...new Set(places)].filter((path) => this.#isInside(path));
  }

  #filesAt(path: string): string[] {
    return this.reader.fs.isFolder(path) ? this.#filesBelow(path) : this.#isFile(path) ? [path] : [];
  }

  /** A dead link counts, since it may lead somewhere on another machine. */
  #isFile(path: string): boolean {
    const { fs } = this.reader;
    return fs.isFile(path) || (fs.isLink(path) && !fs.isFolder(path));
  }

  #isInside(path: string): boolean {
    return !path.includes("\0") &&
      this.roots.some((root) => isWithin(root, path) && !isWithin(join(root, ".git"), path));
  }
}

function namedBy(by: NamedPlace["by"], paths: string[], target?: PathTarget): NamedPlace[] {
  return paths.map((path) => ({ path, by, target }));
}
