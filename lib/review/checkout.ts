/** All the files of one checkout that are part of its set-up, and what could not be seen there. */

import { basename, dirname, join, relative } from "node:path";
import { type CheckedFile, listBundled } from "../check/document.ts";
import { findSettings, type PlacedSettings, plainFile } from "../check/documents/find.ts";
import { settingsPlaceOf } from "../check/documents/places.ts";
import { dottedKey, SettingsDocument } from "../check/documents/settings_document.ts";
import { type CheckInput, fileByPlace, inputOfPaths } from "../check/load.ts";
import type { Project } from "../check/project.ts";
import type { ResolvedPath } from "../fs/file_system.ts";
import type { Reader } from "../fs/reader.ts";
import { isArchiveName } from "../fs/zip.ts";
import type { Config } from "../load/config.ts";
import type { ItemKind } from "../load/entry.ts";
import { isUnseen } from "../load/project_files.ts";
import { isFoundFile, walk, type WalkItem } from "../load/walk.ts";
import { EVERY_FILE } from "../load/walk_rules.ts";
import { isSkillPath } from "../parse/dialect.ts";
import type { RepeatedKey } from "../parse/json.ts";
import { type Diagnostic, diagnostic, Failure, valueOf } from "../util/diagnostic.ts";
import { MAX_LIST_ENTRIES } from "../util/limits.ts";
import { ancestors, isMarkdown, isWithin } from "../util/paths.ts";
import { quote } from "../util/text.ts";
import { homeFolderOf, listEverything } from "./folders.ts";
import { NamedFiles } from "./named_files.ts";
import { contentOf, hasScriptName, type Part, type PartKind } from "./part.ts";

/** What to review. All paths are absolute. */
export interface ReviewTargets {
  paths: string[];
  templates: string[];
  /** What was loaded from elsewhere than a path, and the settings files and plugins that came with it. */
  loaded?: Pick<CheckInput, "files" | "findings"> & { paths: string[] };
  /** The root of the checkout that it is compared with. A pipeline often puts one inside the other. */
  other?: string;
}

const LOCAL_SETTINGS = /\.local\.json$/i;

export class Checkout {
  readonly project: Project;
  readonly root: string;
  /** By their path from the root. For a skill, command, subagent or instruction file that is its real path. */
  readonly parts = new Map<string, Part>();
  /** What loading and listing found wrong. */
  readonly findings: Diagnostic[];
  readonly #reader: Reader;
  readonly #realRoot: string;
  readonly #isOwn: (file: { path: string }) => boolean;

  constructor(config: Config & { confinedTo: string }, { paths, templates, loaded, other }: ReviewTargets) {
    const { fs, confinedTo: root } = config;
    const isSettings = (path: string): boolean => !!settingsPlaceOf(path) && !fs.isFolder(path);
    const input = inputOfPaths(config, {
      paths: paths.filter((it) => !isSettings(it)),
      templates,
      allowEmpty: !!other,
    });
    const { project, beyond = [] } = input;
    const elsewhere = [...paths.filter(isSettings), ...loaded?.paths ?? []].filter((path) => !isWithin(root, path))
      .map((path) => fs.isFolder(path) ? path : dirname(path));
    this.project = project;
    this.root = root;
    this.#realRoot = fs.canonical(root);
    this.#reader = project.layout.trust.project.widened([
      this.#realRoot,
      ...beyond,
      ...elsewhere.map((it) => fs.canonical(it)),
    ]);
    this.#isOwn = ({ path }) => !other || isWithin(other, root) || !isWithin(other, path);
    this.findings = [...input.findings, ...loaded?.findings ?? []].filter(this.#isOwn);

    const items = [...input.files, ...loaded?.files ?? []].filter(this.#isOwn);
    const listed = listEverything([...paths, ...loaded?.paths ?? []], root, this.#reader, project);
    const others = withoutFiltered(listed.filter(this.#isOwn), items, config);
    const { documents, plugins } = findSettings(others.map(({ path }) => path), this.#reader, project);
    // A command or subagent that is written in a settings file is reviewed with that file.
    this.#addItems(items.filter(({ source }) => !documents.has(source.path)), documents);
    for (const document of documents.values()) this.#addSettings(document);
    const named = new NamedFiles(this.#reader, [root, this.#realRoot, project.root, ...beyond, ...elsewhere], plugins);
    this.#addNamed(named, [...this.parts.values()]);
    this.#addNamed(named, others.flatMap((item) => this.#addByFolder(item, plugins) ?? []));
    // A script may be named by a hook that the paths leave out.
    const typedFiles = paths.filter((path) => project.fs.isFile(path) && !this.holds(path));
    for (const path of typedFiles) this.#add(this.#placeOf(path), { ...this.#partAt(path, "file"), mayRun: true });
    this.findings.push(...named.overLimit, ...paths.includes(root) ? this.#unfetchedSubmodules(plugins) : []);
    for (const { path } of others.filter((item) => this.#isUnlistedArchive(item))) {
      const cause = "An archive inside an archive is not opened.";
      this.findings.push(diagnostic("invalid-archive", path, cause, "Unpack it, and review it by itself."));
    }
  }

  /** Whether any part lies at or below a path. */
  holds(path: string): boolean {
    const places = [path, this.#reader.fs.canonical(path)];
    const isThere = ({ file }: Part): boolean =>
      places.some((it) => isWithin(it, file.path) || isWithin(it, file.realPath));
    return [...this.parts.values()].some(isThere);
  }

  /** The file at a place as any other file, if one is there. A file that nothing named before is not new for that. */
  plainPartAt(place: string): Part | undefined {
    const path = join(this.root, place);
    return this.#reader.fs.isFile(path) ? this.#partAt(path, "file") : undefined;
  }

  /** Where a part really is, in terms that hold for both checkouts. */
  realPlaceOf({ file }: Part): string {
    return this.#placeOf(this.#reader.fs.canonical(file.path));
  }

  /** Why some of the parts could not be reviewed in full. */
  *gaps(): Generator<Diagnostic> {
    for (const part of this.parts.values()) {
      const { document, file: { path } } = part;
      const content = document && !document.problem ? undefined : contentOf(part);
      const problem = content instanceof Failure ? content.diagnostic : document?.problem;
      if (problem) yield problem;
      if (part.isPrivate) {
        const cause = "These settings are ignored by git, so they may hold secrets, and no value of them is shown.";
        yield diagnostic("invalid-settings", path, cause, "Read them yourself, if they are not your own.");
      } else if (document?.repeat) yield repeatedKey(path, document.repeat);
    }
  }

  /** One that may be run is listed as a script. */
  #isUnlistedArchive(item: WalkItem): boolean {
    return isFoundFile(item) && isArchiveName(item.path) && !this.#reader.fs.isOnDisk(item.path) &&
      !this.parts.get(this.#placeOf(item.path))?.mayRun;
  }

  /** A pipeline's checkout leaves them empty, and so alike whatever commit a change points them at. */
  #unfetchedSubmodules(plugins: Set<string>): Diagnostic[] {
    const listing = valueOf(this.#reader.text(join(this.root, ".gitmodules"))) ?? "";
    const settings = [...this.parts.values()].filter(({ kind, isPrivate }) => kind === "settings" && !isPrivate);
    return Array.from(listing.matchAll(/^[ \t]*path *= *(.+)/gm)).slice(0, MAX_LIST_ENTRIES).flatMap(([, name]) => {
      const path = join(this.root, name);
      if (!isWithin(this.root, path) || this.#reader.folderRefusal(path) || this.#reader.fs.holdsAnything(path)) {
        return [];
      }
      const isPart = plugins.has(path) || homeFolderOf(join(path, "x"), this.root, plugins) ||
        settings.some(({ document }) => document!.source.text.includes(`${name}/`));
      const cause = "The set-up uses this submodule, which has not been fetched.";
      return isPart ? diagnostic("unreadable", path, cause, 'Run "git submodule update --init" in each checkout.') : [];
    });
  }

  #placeOf(path: string): string {
    const root = [this.#realRoot, this.root].find((root) => isWithin(root, path));
    return root ? relative(root, path) : path;
  }

  #add(place: string, part: Part): Part | undefined {
    return this.parts.has(place) ? undefined : this.parts.set(place, part).get(place);
  }

  #addItems(files: CheckedFile[], settings: Map<string, PlacedSettings>): void {
    // A stranger's skill could keep a script behind a dot name or an ignore file.
    const everyFileOf = ({ path, source }: CheckedFile): ResolvedPath[] =>
      walk(dirname(path), { ...EVERY_FILE, skip: [".git"] }, source.reader).flatMap((item) => {
        if (isFoundFile(item)) return item;
        if (item.problem) this.findings.push(item.problem);
        // The problem of an archive's entry names the archive, which is no file of the skill.
        const isOfSkill = item.problem && isWithin(dirname(path), dirname(item.path));
        return isOfSkill ? { path: item.path, realPath: item.path } : [];
      });
    listBundled(files, everyFileOf);
    const added = files.flatMap((file) => this.#add(this.#placeOf(file.realPath), this.#partOf(file)) ?? []);
    for (const skill of added) {
      for (const file of skill.file.bundled?.filter(this.#isOwn) ?? []) {
        const place = join(dirname(this.#placeOf(skill.file.realPath)), file.name);
        const own = settings.get(file.path);
        const ofSkill = { skill, owner: skill.owner };
        if (own) this.#addSettings(own, ofSkill);
        else this.#add(place, { kind: "file", file, agents: skill.agents, mayRun: true, ...ofSkill });
      }
    }
  }

  #addSettings(document: PlacedSettings, more: Partial<Part> = {}): void {
    const { file, place: { agents } } = document;
    const { path, realPath } = file;
    // Shared settings count even if they are ignored, since a change may add them and the ignore file at once.
    const isPrivate = (LOCAL_SETTINGS.test(path) || this.#reader.fs.isLink(path)) &&
      this.project.layout.trust.ignores.has(realPath);
    this.#add(this.#placeOf(path), { kind: "settings", file, document, agents, owner: file, isPrivate, ...more });
  }

  /** What they name, and what that names in turn. */
  #addNamed(named: NamedFiles, parts: Part[]): void {
    for (const namer of parts) {
      for (const { path, by, target } of named.of(namer)) {
        const place = this.#placeOf(path);
        const known = this.parts.get(place);
        const isIgnored = this.project.isIgnored(path);
        const isInCommand = by === "command" && !isIgnored;
        // An ignored file that is only mentioned is a log, a cache or a secret.
        if (!this.#isOwn({ path }) || (by === "mention" && isIgnored && !hasScriptName(path))) continue;
        if (known && (known.kind !== "file" || (known.mayRun && (known.isInCommand || !isInCommand)))) continue;
        // A skill that is reached through a link has its files listed already, by their real paths.
        if (by === "mention" && !known && namer.owner.path === this.#bundlerOf(path)) continue;
        const isItem = (target === "template" || target === "subagent") && (isMarkdown(path) || path.endsWith(".toml"));
        const part = known ?? { ...this.#partAt(path, isItem ? target : "file"), agents: namer.agents };
        if (!isItem && !part.skill) Object.assign(part, { owner: namer.owner, namedBy: namer.owner.name });
        this.parts.set(place, Object.assign(part, { mayRun: true, isInCommand }));
        parts.push(part);
      }
    }
  }

  /** The path of the skill that bundles a file. */
  #bundlerOf(path: string): string | undefined {
    return this.parts.get(this.#placeOf(this.#reader.fs.canonical(path)))?.skill?.owner.path;
  }

  #addByFolder(item: WalkItem, plugins: Set<string>): Part | undefined {
    const { path } = item;
    const home = homeFolderOf(path, this.root, plugins);
    const problem = isFoundFile(item) ? undefined : item.problem;
    // A folder that cannot be listed may hold instructions, wherever it is.
    if (problem && !home && isUnseen(problem)) this.findings.push(problem);
    if (!home || this.parts.has(this.#placeOf(path))) return undefined;
    const isKnown = isFoundFile(item) && this.parts.has(this.#placeOf(item.realPath));
    if (isKnown && !this.#reader.fs.isLink(path)) return undefined;
    const { kind, agents, mayRun } = home;
    const owner = { name: this.project.nameOf(home.path) || basename(home.path), path: home.path };
    return this.#add(this.#placeOf(path), {
      ...this.#partAt(path, kind),
      agents,
      mayRun,
      problem,
      ...kind === "file" && { owner },
    });
  }

  #partAt(path: string, kind: Extract<PartKind, ItemKind | "file">): Part {
    if (kind !== "file") return this.#partOf(fileByPlace(kind, path, this.#reader, this.project));
    const file = plainFile(path, this.#reader, this.project);
    return { kind, file, agents: [], owner: file };
  }

  #partOf(file: CheckedFile): Part {
    const kind = file.kind === "instructions" ? "context" : file.kind as ItemKind;
    const part: Part = { kind, file, agents: this.project.readingsOf(file).map(({ agent }) => agent), owner: file };
    return kind === "context" ? part : { ...part, document: SettingsDocument.of(file, contentOf(part)) };
  }
}

/** A skill that a filter leaves out takes its folder with it. */
function withoutFiltered(listed: WalkItem[], kept: CheckedFile[], { filters, confinedTo }: Config): WalkItem[] {
  if (filters.length === 0) return listed;
  const keptPaths = new Set(kept.map(({ realPath }) => realPath));
  const skills = listed.filter(isFoundFile).filter(({ path, dir }) => isSkillPath(path) && dir !== confinedTo);
  const leftOut = new Set(skills.filter(({ realPath }) => !keptPaths.has(realPath)).map(({ dir }) => dir));
  return listed.filter(({ path }) => !ancestors(path).some((folder) => leftOut.has(folder)));
}

function repeatedKey(path: string, { keys, line }: RepeatedKey): Diagnostic {
  // A key further down may be part of a secret.
  const cause = `A key is repeated, at or below ${quote(dottedKey(keys.slice(0, 1)))}, and only the last was reviewed.`;
  return diagnostic("invalid-settings", path, cause, "Keep one of the two.", line);
}
