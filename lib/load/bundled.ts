/**
 * The files of one skill.
 *
 * A file is bundled if it is really a regular file inside the skill's folder, with no dot name or `node_modules` on the
 * way, and git would not ignore it. Only those are listed and served. A lock covers more:
 * all that a model could run from that folder with its own shell.
 */

import { basename, dirname, isAbsolute, join, relative } from "node:path";
import type { ResolvedPath } from "../fs/file_system.ts";
import { isDraft } from "../fs/write.ts";
import { type IgnoreLine, IgnoreTree } from "../match/ignore.ts";
import { type FoundFile, isSkillPath } from "../parse/dialect.ts";
import type { Ignores } from "../trust/ignores.ts";
import { type Diagnostic, diagnostic, Failure, type Report, valueOf, withSeverity } from "../util/diagnostic.ts";
import { ancestors, child, hasDotName, isSamePath, isWithin, withSlashes } from "../util/paths.ts";
import { grouped, plural, quote } from "../util/text.ts";
import { groupBy } from "../util/values.ts";
import type { Place } from "./profile.ts";
import { isFoundFile, skippedFor, type SkippedPath, walk, type WalkItem } from "./walk.ts";
import { EVERY_FILE, type WalkRules } from "./walk_rules.ts";

const BUNDLED: WalkRules = { ...EVERY_FILE, skipDotNames: true, ignoreFiles: true, links: "none" };
const RUNNABLE: WalkRules = { ...EVERY_FILE, skip: [".git", "__pycache__"], ignoreFiles: true };
/** An ignored folder may be a whole virtual environment, so its files are counted only so far. */
const MOST_COUNTED = 1000;
const COUNTED: WalkRules = {
  ...BUNDLED,
  skip: ["node_modules", "__pycache__"],
  ignoreFiles: false,
  maxEntries: MOST_COUNTED,
};

export interface SkillFile extends ResolvedPath {
  /** From the skill's folder, with forward slashes. */
  name: string;
}

export class SkillFolder {
  /** The ignore files of each real folder that holds its files, its own first. */
  readonly #trees: IgnoreTree[];
  /** Those of the repository or source around the first. */
  #outer?: IgnoreTree;

  constructor(
    readonly skill: Pick<FoundFile, "path" | "dir" | "ownsFolder">,
    readonly source: Pick<Place, "path" | "reader">,
    ignores: Ignores,
  ) {
    const { fs } = source.reader;
    const own = child(fs.canonical(skill.dir), basename(skill.path));
    // A dotfile manager may link a skill file by file. A loose skill shares its folder, so none of that is its own.
    const files = skill.ownsFolder ? [own, fs.isLink(own) ? fs.canonical(own) : own] : [];
    const isAllowed = (file: string): boolean =>
      !source.reader.refusal({ path: skill.dir, realPath: dirname(file) }, "any");
    this.#trees = [...new Set(isAllowed(own) ? files : [])]
      .filter((file) => isSkillPath(file) && isAllowed(file))
      .map((file) => {
        const realSource = source.path === skill.path ? dirname(file) : fs.canonical(source.path);
        // What git makes of an archive says nothing of the files in it.
        const mount = fs.volume.mountOf(file);
        const outer = mount
          ? new IgnoreTree(source.reader, mount)
          : ignores.at(dirname(file), isWithin(realSource, file) ? realSource : undefined);
        this.#outer ??= outer;
        return outer.sparing(file);
      });
  }

  /** The bundled files, in walk order. The skill's own file is not among them. `report` hears of those that are ignored. */
  bundled(report: Report): SkillFile[] {
    const files: SkillFile[] = [];
    const ignored: SkippedPath[] = [];
    const visit = (items: WalkItem[]): void => {
      for (const item of items) {
        if (isFoundFile(item)) files.push(...this.#isBundled(item.realPath, item.path) ? this.#named(item) : []);
        else if (item.problem) report(item.problem);
        else if (item.ignoredBy) ignored.push(item);
        // A link to a folder of the skill itself would only list the same files again.
        else if (item.realPath && !isWithin(this.#trees[0].top, item.realPath) && this.#isBundled(item.realPath)) {
          visit(walk(item.path, { ...BUNDLED, ignoreFiles: false }, this.source.reader, { entered }));
        }
      }
    };
    const entered = new Map<string, string>();
    visit(this.#walk(BUNDLED));
    for (const [line, items] of groupBy(ignored, ({ ignoredBy }) => ignoredBy!)) {
      this.#ignoredFindings(line, items).forEach(report);
    }
    return files;
  }

  /** The bundled file that a caller names, if it is one. No name can reach anything else. */
  find(name: string): SkillFile | undefined {
    if (this.#trees.length === 0 || isAbsolute(name) || !isOpenPath(name)) return undefined;
    const { fs } = this.source.reader;
    const path = this.#asSpeltOnDisk(name);
    const realPath = valueOf(fs.realPath(path));
    if (!realPath || fs.isFolder(path) || this.#trees[0].isIgnored(path) || !this.#isBundled(realPath)) {
      return undefined;
    }
    // The lock knows a file by its own letter case, which Windows lets a caller change.
    return this.#named({ path: isSamePath(realPath, path) ? realPath : path, realPath })[0];
  }

  /** All that a lock covers, and what it does not. A folder that is reached twice is named as a link. */
  runnable(): { files: SkillFile[]; links: { name: string; target: string }[]; skipped: SkippedPath[] } {
    const items = this.#walk(RUNNABLE);
    const skipped = items.filter((item): item is SkippedPath => !isFoundFile(item));
    return {
      // The Finder writes this file as people browse.
      files: items.filter(isFoundFile).filter(({ path }) => basename(path) !== ".DS_Store").flatMap((it) =>
        this.#named(it)
      ),
      links: skipped.flatMap(({ path, sameAs }) =>
        sameAs ? { name: this.#nameOf(path), target: this.#nameOf(sameAs) } : []
      ),
      skipped: skipped.filter(({ sameAs, path }) => !sameAs && basename(path) !== ".git")
        .map((item) => ({ ...item, path: join(this.skill.dir, this.#nameOf(item.path)) })),
    };
  }

  /** The ignore files that have a say on a path of the skill, each named from the skill's folder. */
  ignoreFilesOver(path: string): { name: string; path: string }[] {
    if (!this.#outer) return [];
    const { top, filesIn } = this.#outer;
    const folders = ancestors(dirname(join(this.#trees[0].top, relative(this.skill.dir, path))));
    return folders.filter((folder) => isWithin(top, folder)).flatMap((folder) => filesIn(folder))
      .map((path) => ({ name: this.#nameOf(path), path }));
  }

  /** macOS may store a name with its accents apart, and a model types them composed. The exact spelling wins. */
  #asSpeltOnDisk(name: string): string {
    const { fs } = this.source.reader;
    return withSlashes(name).split("/").reduce((folder, typed) => {
      const isAsTyped = fs.lstat(join(folder, typed)) !== undefined;
      const found = isAsTyped ? typed : fs.namesIn(folder).find((it) => it.normalize() === typed.normalize());
      return join(folder, found ?? typed);
    }, this.#trees[0].top);
  }

  /** The skill's own ignore file is its author's choice. Any other was written with something else in mind. */
  #ignoredFindings({ path, line, pattern }: IgnoreLine, items: SkippedPath[]): Diagnostic[] {
    const found = items.filter((item) => !isBytecode(this.#nameOf(item.path)))
      .flatMap((item) => this.source.reader.fs.isLink(item.path) ? [] : walk(item.path, COUNTED, this.source.reader));
    const { length } = found.filter(isFoundFile);
    if (length === 0) return [];
    const isCut = found.some((item) => !isFoundFile(item) && item.problem);
    const count = isCut ? `at least ${grouped(length)} files` : plural(length, "file");
    const cause = `The pattern ${quote(pattern)} at ${path}:${line} leaves out ${count} of this skill.`;
    const hint = "If the skill needs them, negate that line for its folder.";
    const finding = diagnostic("ignored-files", this.skill.path, cause, hint);
    return [this.#trees.some(({ top }) => isWithin(top, path)) ? withSeverity("info", finding) : finding];
  }

  #walk(rules: WalkRules): WalkItem[] {
    if (this.#trees.length === 0) return [];
    const [{ top, stackAt, budget }] = this.#trees;
    const topStack = stackAt(top);
    if (topStack instanceof Failure) return [skippedFor(topStack)];
    return walk(top, rules, this.source.reader, { ignores: topStack, ignoreBudget: budget });
  }

  #nameOf(path: string): string {
    return withSlashes(relative(this.#trees[0].top, path));
  }

  /** Nothing for the skill's own file. */
  #named({ path, realPath }: ResolvedPath): SkillFile[] {
    const name = this.#nameOf(path);
    return name === basename(this.skill.path) ? [] : [{ name, path: join(this.skill.dir, name), realPath }];
  }

  /** `walked` is a path that the walk has judged already. */
  #isBundled(realPath: string, walked?: string): boolean {
    if (isDraft(realPath)) return false;
    return realPath === walked ||
      this.#trees.some((tree) =>
        isWithin(tree.top, realPath) && isOpenPath(relative(tree.top, realPath)) && !tree.isIgnored(realPath)
      );
  }
}

export function isBytecode(name: string): boolean {
  return name.split("/").includes("__pycache__");
}

function isOpenPath(relativePath: string): boolean {
  return !hasDotName(relativePath) && !withSlashes(relativePath).split("/").includes("node_modules");
}
