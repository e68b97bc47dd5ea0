/** What rules know beyond one file: the project's other files, and how each of the agents in use reads it. */

import { basename, dirname, join, relative } from "node:path";
import { type AgentPrompt, type AgentView, Survey } from "../explain/survey.ts";
import type { ResolvedPath } from "../fs/file_system.ts";
import { type Config, reconfigured } from "../load/config.ts";
import { type Entry, isItem, ofKind } from "../load/entry.ts";
import { isOrdinaryFile } from "../load/imports.ts";
import type { FileGlobs } from "../match/glob.ts";
import { PathSet } from "../match/path_set.ts";
import { type AgentName, agentsOf } from "../util/names.ts";
import { ancestors, isWithin, withSlashes } from "../util/paths.ts";
import { byteLength } from "../util/text.ts";
import { groupBy, memoized, once } from "../util/values.ts";

/** How one agent reads one file. */
export interface AgentReading {
  agent: AgentName;
  /** The globs that a rule waits for. */
  globs?: FileGlobs;
  /** The files that its imports name, each with why it is not loaded, if it is not. Absent if the agent has none. */
  imports?: Map<string, string | undefined>;
  /** How many bytes of instructions the agent takes, and how many come before this file. */
  sizeLimit?: { bytes: number; used: number };
}

/** The places that are an agent's own, and not only read by it too. */
const OWN_PLACES: Record<AgentName, RegExp> = {
  pi: /\/\.r?pi\//,
  claude: /\/\.claude\/|\/CLAUDE(?:\.local)?\.md$/,
  codex: /\/\.(?:codex|agents)\/|\/AGENTS(?:\.override)?\.md$/,
  gemini: /\/\.gemini\/|\/GEMINI\.md$/,
  copilot: /\/\.github\//,
  cursor: /\/\.cursor\/|\/\.cursorrules$/,
  opencode: /\/\.opencode\//,
};

/** The files at a project's root that nobody keeps but for one agent. `.gemini/config.yaml` is for a review bot. */
const SET_UP_FILES: Record<AgentName, RegExp> = {
  pi: /^\.r?pi\//,
  claude: /^CLAUDE\.md$|^\.claude\/(?!settings\.local\.json$)/,
  codex: /^\.codex\//,
  gemini: /^GEMINI\.md$|^\.gemini\/(?!config\.ya?ml$|styleguide\.md$)/,
  copilot: /^\.github\/(?:copilot-instructions\.md$|(?:instructions|prompts|agents|skills|copilot)\/)/,
  cursor: /^\.cursorrules$|^\.cursor\//,
  opencode: /^opencode\.jsonc?$|^\.opencode\//,
};

/** It leaves out the user's own folders, so that its findings are the same on every machine. */
export class Project extends Survey {
  readonly #named = this.config.options.as?.filter((agent) => agent !== "auto") ?? [];
  /** Those that `--as` names, or else all. */
  readonly agents: AgentName[] = agentsOf({ as: this.#named.length > 0 ? this.#named : ["all"] });

  /** Most agents would read `AGENTS.md`, but only those that the project has files for are in use. */
  readonly views = once((): (AgentView & { isInUse: boolean })[] => {
    const isOwn = (entry: Entry): boolean =>
      entry.kind === "instructions" && entry.importer
        ? isOwn(entry.importer)
        : this.isOwnPlace(entry.source.agent, entry.path);
    return this.agents.map(this.viewOf).map((view) => {
      const isInUse = this.#named.length > 0 || view.entries.some((entry) => !view.nested.has(entry) && isOwn(entry));
      if (isInUse) return { ...view, isInUse };
      // The others still judge their own files in nested folders.
      const entries = view.entries.filter(isOwn);
      const paths = new Set(entries.map(({ path }) => path));
      return { ...view, isInUse, entries, diagnostics: view.diagnostics.filter(({ path }) => paths.has(path)) };
    });
  });

  /** Each agent that the project is set up for, with the file nearest the root that shows it. */
  readonly setUps = once((): Map<AgentName, string> => {
    const paths = this.filesOutsideSkills().map(({ path }) => path);
    return new Map(this.agents.flatMap((agent) => {
      const own = paths.filter((path) => SET_UP_FILES[agent].test(this.#fromRoot(path)));
      return own.length > 0 ? [[agent, own.reduce((a, b) => b.length < a.length ? b : a)]] : [];
    }));
  });

  /** The real paths of the items that some agent asks frontmatter of. */
  readonly strictlyRead = once(() => {
    const items = [...this.loaded, ...this.views().flatMap(({ entries }) => entries)].filter(isItem);
    return new Set(items.filter(({ source }) => !source.dialect?.isForgiving).map(({ realPath }) => realPath));
  });

  readonly #ofViews = once(() => this.views().map(({ entries, maxBytes }) => readingsIn(entries, maxBytes)));
  readonly #ofCatalog = once(() => readingsIn(this.loaded));

  readonly #paths = once(() => withFolders(this.files().map(({ path }) => this.#fromRoot(path))));
  readonly #byName = once(() => groupBy(this.#paths(), (path) => basename(path).toLowerCase()));
  readonly #pathSet = once(() => new PathSet(this.#paths()));
  /** Many rules have the same glob. */
  readonly #matches = memoized((base) => memoized((glob) => this.#pathSet().has(glob, this.#fromRoot(base))));

  /** `loaded` are a catalog's entries, which speak for the files that no agent finds in the project. */
  constructor(config: Config, cwd: string, readonly loaded: Entry[] = []) {
    const { as, approve } = config.options;
    const own = reconfigured(config, { as, approve, scope: ["project"] }, cwd);
    super({ ...own, confinedTo: config.confinedTo && cwd });
  }

  isOwnPlace(agent: AgentName, path: string): boolean {
    return OWN_PLACES[agent].test(`/${withSlashes(relative(this.root, path))}`);
  }

  /** One for each agent that loads the file. */
  readingsOf({ realPath }: ResolvedPath): AgentReading[] {
    const ofViews = this.#ofViews().flatMap((readingsAt) => readingsAt(realPath));
    const readings = ofViews.length > 0 ? ofViews : this.#ofCatalog()(realPath);
    return firstOfEach(readings, ({ agent }) => agent);
  }

  /** A file's real path, but through the project's root as the user knows it, which may itself be a link. */
  shownPath({ realPath }: ResolvedPath): string {
    const { root, layout: { trust: { realRoot } } } = this;
    return realRoot !== root && isWithin(realRoot, realPath) ? join(root, relative(realRoot, realPath)) : realPath;
  }

  /** Of the agents in use. */
  prompts(): AgentPrompt[] {
    return this.views().filter(({ isInUse }) => isInUse).map(({ prompt }) => prompt());
  }

  /** The files and folders that have a name, in any letter case. They are from the root, with forward slashes. */
  pathsNamed(name: string): string[] {
    return this.#byName().get(name.toLowerCase()) ?? [];
  }

  /** Whether a file or folder has this relative path, from whatever folder. */
  hasAnywhere(name: string): boolean {
    return this.pathsNamed(basename(name)).some((path) => `/${path}`.endsWith(`/${name}`));
  }

  /** Whether a file matches a glob; `undefined` if that is past the limit on matching. */
  hasMatch(base: string, glob: string): boolean | undefined {
    return this.#matches(base)(glob);
  }

  /** Whether ignore files match a path, which need not exist. A checkout may rightly lack such a file. */
  isIgnored(path: string): boolean {
    const { root, layout } = this;
    return layout.trust.sharedIgnores.has(
      isWithin(root, path) ? join(layout.trust.realRoot, relative(root, path)) : path,
    );
  }

  /** Whether an import of the file is refused only for this user's own ignore file, and so not on other machines. */
  isPrivateImport(path: string): boolean {
    const { layout } = this;
    return isOrdinaryFile(path, layout, layout.trust.sharedIgnores) &&
      !isOrdinaryFile(path, layout, layout.trust.ignores);
  }

  /** Of a path at or below the root. It runs for every file, where `relative` would be slow. */
  #fromRoot(path: string): string {
    return withSlashes(path.slice(this.root.length)).replace(/^\//, "");
  }
}

/** Relative paths, and the folders that they lie in. */
function withFolders(files: string[]): string[] {
  const paths = new Set<string>();
  for (let path of files) {
    for (; path !== "" && !paths.has(path); path = path.slice(0, Math.max(0, path.lastIndexOf("/")))) paths.add(path);
  }
  return [...paths];
}

/** Gives the readings of a real path. With a limit, `entries` are one agent's. */
function readingsIn(entries: Entry[], maxBytes?: number): (realPath: string) => AgentReading[] {
  // A file that lies wholly past the limit is skipped, and keeps its content.
  const loaded = entries.filter((it) => it.fate === "active" || (maxBytes && it.kind === "instructions" && it.content));
  const byRealPath = groupBy(loaded, ({ realPath }) => realPath);
  const byFolder = groupBy(ofKind(loaded, "instructions"), ({ path }) => dirname(path));
  const byImporter = groupBy(ofKind(entries, "instructions"), ({ importer }) => importer?.realPath);
  const readingOf = (entry: Entry): AgentReading => {
    if (entry.kind !== "instructions") return { agent: entry.source.agent };
    const { path, realPath, globs, source: { agent, format } } = entry;
    const imported = byImporter.get(realPath)?.map((it) => [it.realPath, it.content ? undefined : it.reason] as const);
    const reading = { agent, globs, imports: format?.imports && new Map(imported) };
    if (!maxBytes) return reading;
    const above = ancestors(dirname(path)).slice(1).flatMap((folder) => byFolder.get(folder) ?? []);
    return { ...reading, sizeLimit: { bytes: maxBytes, used: byteLength(above.map((it) => it.content).join("")) } };
  };
  return (realPath) => byRealPath.get(realPath)?.map(readingOf) ?? [];
}

export function firstOfEach<T>(items: T[], keyOf: (item: T) => string): T[] {
  return Array.from(groupBy(items, keyOf).values(), ([first]) => first);
}
