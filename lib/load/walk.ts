/**
 * The one walker.
 *
 * - Order is fixed: depth first, names in code-unit order, a folder's own skill before what is below it.
 * - It always ends: a real folder is listed once, and depth and entries are bounded.
 * - It lists no folder that its reader refuses, so no name in one is ever known.
 * - Whatever could have held a skill and was left out is in the result too, with the reason.
 */

import { dirname } from "node:path";
import { type FileSystem, notRegular, type ResolvedPath, vanished } from "../fs/file_system.ts";
import { mayBeLinkAsText, type Reader } from "../fs/reader.ts";
import type { FolderEntry } from "../fs/volume.ts";
import {
  IGNORE_FILES,
  type IgnoreLine,
  type IgnoreStack,
  ignoringLine,
  withholdingLine,
  withIgnoreFiles,
} from "../match/ignore.ts";
import { type FoundFile, isSkillFileName, isSkillPath, SKILL_FILE } from "../parse/dialect.ts";
import { type Diagnostic, diagnostic, Failure, failure, valueOf } from "../util/diagnostic.ts";
import { MAX_MATCHING_STEPS, MAX_WALK_DEPTH, MAX_WALKS_OF_A_FOLDER } from "../util/limits.ts";
import { child, isMarkdown } from "../util/paths.ts";
import { grouped } from "../util/text.ts";
import { WorkBudget } from "../util/work_budget.ts";
import { looseFileRefusal, skippedByRules, type WalkRules } from "./walk_rules.ts";

/** A folder or file that a walk left out, by a rule or because of a problem. */
export interface SkippedPath {
  path: string;
  reason: string;
  problem?: Diagnostic;
  /** Where it leads, if it is a link that was not followed, or lies outside the reader's roots. */
  realPath?: string;
  /** The path by which the same folder was entered earlier. */
  sameAs?: string;
  /** The line of an ignore file that left it out. */
  ignoredBy?: IgnoreLine;
}

export type WalkItem = FoundFile | SkippedPath;

/** What several walks share, so that naming a big tree many times does not multiply its cost. */
export interface WalkState {
  /** For each real folder that is not to be listed again, the path by which it was entered. */
  entered?: Map<string, string>;
  /** How many walks have listed each real folder. */
  listings?: Map<string, number>;
  ignoreBudget?: WorkBudget;
  /** All the ignore files that hold in the root folder, in place of those that the walk would read there. */
  ignores?: IgnoreStack;
}

interface Folder extends ResolvedPath {
  depth: number;
  ignores: IgnoreStack;
  enclosing?: string;
}

const AGENT_SKILLS = /[\\/]\.[^\\/]+[\\/]skills[\\/]/;

export function isFoundFile(item: WalkItem): item is FoundFile {
  return "size" in item;
}

export function skippedFor({ diagnostic: problem }: Failure, realPath?: string): SkippedPath {
  return { path: problem.path, reason: problem.message, problem, ...realPath && { realPath } };
}

export function noSkillIn(path: string): Diagnostic {
  const hint = 'Dot folders and ignored ones are skipped; "skillroot why NAME" finds a skill in them.';
  return diagnostic("empty-source", path, "No skill was found here.", hint);
}

/** Walks a folder, or gives a single file. */
export function walk(root: string, rules: WalkRules, reader: Reader, state: WalkState = {}): WalkItem[] {
  const stats = reader.stat(root);
  if (!stats || stats instanceof Failure) return stats ? [skippedFor(stats)] : [];
  const realPath = stats.isDirectory() || stats.isFile() ? reader.fs.realPath(root) : notRegular(root);
  if (realPath instanceof Failure) return [skippedFor(realPath)];
  if (stats.isDirectory()) return new Walk(root, rules, reader, state).run(realPath);
  const ownsFolder = rules.skillFiles !== "plain" && isSkillPath(root);
  return [{ path: root, realPath, dir: dirname(root), size: stats.size, ownsFolder }];
}

class Walk {
  readonly #items: WalkItem[] = [];
  readonly #fs: FileSystem;
  readonly #entered: Map<string, string>;
  readonly #ignoreBudget: WorkBudget;
  #entriesSeen = 0;

  constructor(readonly root: string, readonly rules: WalkRules, readonly reader: Reader, readonly state: WalkState) {
    this.#fs = reader.fs;
    this.#entered = state.entered ?? new Map();
    this.#ignoreBudget = state.ignoreBudget ?? new WorkBudget(MAX_MATCHING_STEPS);
  }

  run(realPath: string): WalkItem[] {
    const root = { path: this.root, realPath, depth: 0, ignores: this.state.ignores ?? [] };
    if (this.#mayEnter(root)) this.#enter(root);
    if (this.#isFruitlessArchive(root, 0)) this.#searchAgentFolders(root, 0);
    return this.#items;
  }

  #mayEnter(folder: ResolvedPath): boolean {
    const refusal = this.reader.refusal(folder, "any");
    if (refusal) this.#items.push(skippedFor(refusal, folder.realPath));
    return !refusal;
  }

  /** The value, or `undefined` once its failure is among the items. */
  #orSkip<T>(result: T | Failure): T | undefined {
    if (!(result instanceof Failure)) return result;
    this.#items.push(skippedFor(result));
  }

  #enter(folder: Folder): void {
    // A skill that stops the walk cannot lead into a loop, and a repeat of it becomes an alias.
    const skillFile = this.#stopsAtSkill(folder) && this.#probeSkillFile(folder);
    if (skillFile && this.#takeSkill(skillFile)) return;

    const { path, realPath } = folder;
    const sameAs = this.#entered.get(realPath);
    if (sameAs) {
      return void this.#items.push({ path, reason: `It is the folder ${sameAs}, reached again by a link.`, sameAs });
    }
    const listings = this.state.listings?.get(realPath) ?? 0;
    if (listings === MAX_WALKS_OF_A_FOLDER) {
      const cause = `This source leads to a folder that the limit of ${MAX_WALKS_OF_A_FOLDER} others have read.`;
      return void this.#orSkip(
        failure("walk-limit", this.root, cause, "It was not read again. Name each folder once."),
      );
    }
    this.state.listings?.set(realPath, listings + 1);
    this.#entered.set(realPath, path);
    this.#list(folder, this.rules.skillFiles !== "plain" && !skillFile);
  }

  #isSharedRoot(folder: Folder): boolean {
    return folder.depth === 0 && this.rules.rootIsShared;
  }

  #stopsAtSkill(folder: Folder): boolean {
    return this.rules.skillFiles === "stop" && !this.#isSharedRoot(folder);
  }

  /** The usual skill costs one `lstat` in place of a listing. Anything unusual is left to the listing. */
  #probeSkillFile(folder: Folder): FoundFile | undefined {
    const path = child(folder.path, SKILL_FILE);
    const stats = valueOf(this.#fs.lstat(path));
    if (!stats?.isFile() || ignoringLine(folder.ignores, path, false)) return undefined;
    const realPath = folder.realPath === folder.path ? path : child(folder.realPath, SKILL_FILE);
    return { path, realPath, dir: folder.path, size: stats.size, ownsFolder: true, enclosing: folder.enclosing };
  }

  /** True if the file makes its folder a skill, sound or broken. A link checked out as text hides nothing below it. */
  #takeSkill(file: FoundFile): boolean {
    this.#items.push(file);
    return !mayBeLinkAsText(file) || !this.reader.linkAsText(file.path);
  }

  #list(folder: Folder, seeksSkillFile: boolean): void {
    const entries = this.#orSkip(this.#fs.list(folder.path)) ?? [];
    const ignores = this.#ignoresIn(folder, entries);
    const skillFile = seeksSkillFile && this.#listedSkillFile(folder, valueOf(ignores) ?? folder.ignores, entries);
    const isSkill = skillFile && this.#takeSkill(skillFile);
    if (isSkill && this.#stopsAtSkill(folder)) return;
    if (ignores instanceof Failure) return void this.#orSkip(ignores);
    const enclosing = isSkill && !this.#isSharedRoot(folder) ? skillFile.path : folder.enclosing;
    const inside = { ...folder, ignores, enclosing };
    for (const entry of entries) {
      if (!this.#spendEntry()) return;
      this.#visit(inside, entry);
    }
  }

  /** The ignore files above the folder, with its own. A pipe or a dead link of such a name says nothing. */
  #ignoresIn(folder: Folder, entries: FolderEntry[]): IgnoreStack | Failure {
    if (!this.rules.ignoreFiles || (folder.depth === 0 && this.state.ignores)) return folder.ignores;
    const paths = IGNORE_FILES.flatMap((name) => {
      const entry = entries.find((entry) => entry.name === name && !entry.isDirectory());
      return (entry && this.#regularFile(folder, entry, false)?.path) ?? [];
    });
    return withIgnoreFiles(folder.ignores, this.reader, folder.path, paths, this.#ignoreBudget);
  }

  /** The exact spelling wins. The folder's own ignore files may re-include its skill, but never hide it. */
  #listedSkillFile(folder: Folder, ownIgnores: IgnoreStack, entries: FolderEntry[]): FoundFile | undefined {
    const spellings = entries.filter(isSkillFile);
    for (const entry of new Set([...spellings.filter(({ name }) => name === SKILL_FILE), ...spellings])) {
      const path = child(folder.path, entry.name);
      const ignored = ignoringLine(folder.ignores, path, false) && ignoringLine(ownIgnores, path, false);
      if (ignored) this.#skipIgnored(path, ignored);
      const file = !ignored && this.#regularFile(folder, entry, true);
      if (file) return file;
    }
  }

  #skipIgnored(path: string, ignoredBy: IgnoreLine | Failure): void {
    if (ignoredBy instanceof Failure) return void this.#orSkip(ignoredBy);
    this.#items.push({
      path,
      reason: `The pattern ${ignoredBy.mark} ignores it. Remove or negate that line.`,
      ignoredBy,
    });
  }

  #spendEntry(): boolean {
    const { maxEntries } = this.rules;
    if (this.#entriesSeen === maxEntries) {
      const cause = `The source has more than the limit of ${grouped(maxEntries)} entries, and the rest were not read.`;
      this.#orSkip(failure("walk-limit", this.root, cause, "Name a smaller folder."));
    }
    return this.#entriesSeen++ < maxEntries;
  }

  #visit(folder: Folder, entry: FolderEntry): void {
    const { rules } = this;
    // macOS leaves a `._` file beside each real one, in archives and on shared disks.
    if (entry.name.startsWith("._") || (rules.skillFiles !== "plain" && isSkillFile(entry))) return;
    const path = child(folder.path, entry.name);
    const target = entry.isSymbolicLink() ? this.reader.stat(path) ?? vanished(path) : entry;
    const isFolder = valueOf(target)?.isDirectory() ?? false;
    const reason = skippedByRules(rules, entry.name, isFolder, folder.depth);
    const judge = this.state.ignores ? withholdingLine : ignoringLine;
    // To git a link is never a folder, so `name/` does not match one.
    const ignored = !reason && judge(folder.ignores, path, entry.isDirectory());
    const matters = isFolder || isMarkdown(entry.name);
    if (reason) {
      if (matters) this.#items.push({ path, reason });
    } else if (ignored) {
      if (matters || rules.otherFiles === "all") this.#skipIgnored(path, ignored);
    } else if (target instanceof Failure) {
      this.#orSkip(target);
    } else if (isFolder) {
      this.#descend(folder, entry, path);
    } else if (rules.otherFiles === "all" ? target.isFile() : !folder.enclosing) {
      this.#visitFile(folder, entry, path);
    }
  }

  #visitFile(folder: Folder, entry: FolderEntry, path: string): void {
    const { rules } = this;
    const reason = looseFileRefusal(rules, entry.name, folder.depth);
    if (!reason) {
      const file = this.#regularFile(folder, entry, false);
      if (file) this.#items.push(file);
    } else if (isMarkdown(entry.name)) {
      this.#items.push({ path, reason });
    } else if (rules.skillFiles !== "plain" && !entry.name.startsWith(".")) {
      // In a walk of a whole repository, any one-word file might name a folder. So there it must name a skill.
      const link = this.reader.linkAsText(
        path,
        (target) => rules.skillFiles === "stop" ? this.#fs.isFolder(target) : this.#isSkillFolder(target),
      );
      if (link) this.#orSkip(new Failure(link));
    }
  }

  #isSkillFolder(path: string): boolean {
    return this.#fs.exists(child(path, SKILL_FILE));
  }

  #descend(parent: Folder, entry: FolderEntry, path: string): void {
    const realPath = this.#orSkip(this.#fs.realPathOfEntry(parent, entry));
    if (!realPath) return;
    if (realPath !== child(parent.realPath, entry.name)) {
      const { links } = this.rules;
      if (links === "none") return void this.#items.push({ path, reason: "It is a link to a folder.", realPath });
      if ((links === "skills" && !this.#isSkillFolder(path)) || !this.#mayEnter({ path, realPath })) return;
    }
    if (parent.depth === MAX_WALK_DEPTH) {
      const cause = `The folder is deeper than the limit of ${MAX_WALK_DEPTH} levels, and was not read.`;
      return void this.#orSkip(failure("walk-limit", path, cause, "Move it up, or name it as a source."));
    }
    const { depth, ignores, enclosing } = parent;
    const before = this.#items.length;
    this.#enter({ path, realPath, depth: depth + 1, ignores, enclosing });
    if (depth > 0 || !this.#isFruitlessArchive({ path, realPath }, before)) return;
    // A folder may be there for any reason, but an archive among skills was meant to hold some.
    if (!this.#searchAgentFolders({ path, realPath }, before)) this.#orSkip(new Failure(noSkillIn(path)));
  }

  /** `start` is where its items begin. */
  #isFruitlessArchive({ realPath }: ResolvedPath, start: number): boolean {
    const { skillFiles, skipDotNames, rootIsShared } = this.rules;
    return skillFiles === "stop" && skipDotNames && !rootIsShared && this.#fs.volume.mountOf(realPath) === realPath &&
      !this.#items.slice(start).some((item) => isFoundFile(item) || item.problem || item.sameAs);
  }

  /** A downloaded repository may keep all its skills in `.claude/skills` and the like. True if it does. */
  #searchAgentFolders({ path, realPath }: ResolvedPath, start: number): boolean {
    const walk = new Walk(path, { ...this.rules, skipDotNames: false, otherFiles: "none" }, this.reader, this.state);
    const items = walk.run(realPath).filter((item) => AGENT_SKILLS.test(item.path.slice(path.length)));
    if (items.length > 0) this.#items.splice(start, Infinity, ...items);
    return items.length > 0;
  }

  #regularFile(folder: Folder, entry: FolderEntry, ownsFolder: boolean): FoundFile | undefined {
    const path = child(folder.path, entry.name);
    const stats = this.#orSkip(this.reader.stat(path) ?? vanished(path));
    const realPath = stats && this.#orSkip(stats.isFile() ? this.#fs.realPathOfEntry(folder, entry) : notRegular(path));
    if (realPath) {
      return { path, realPath, dir: folder.path, size: stats.size, ownsFolder, enclosing: folder.enclosing };
    }
  }
}

function isSkillFile(entry: FolderEntry): boolean {
  return isSkillFileName(entry.name) && !entry.isDirectory();
}
