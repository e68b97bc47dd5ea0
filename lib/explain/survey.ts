/** A whole project: its files, and what each agent makes of it by itself. `agents`, `check` and `review` start here. */

import { dirname, relative } from "node:path";
import { nestedEntries } from "../catalog/lock.ts";
import type { FileSystem } from "../fs/file_system.ts";
import type { Catalog } from "../load/catalog.ts";
import { type Config, withOptions } from "../load/config.ts";
import type { Entry } from "../load/entry.ts";
import { Layout } from "../load/layout.ts";
import { load } from "../load/load.ts";
import type { Source } from "../load/profile.ts";
import { nestedFolders, projectFiles } from "../load/project_files.ts";
import { isFoundFile, walk } from "../load/walk.ts";
import { EVERY_FILE } from "../load/walk_rules.ts";
import { type FoundFile, isSkillPath } from "../parse/dialect.ts";
import { isVisible } from "../parse/skill.ts";
import { buildPrompt } from "../prompt/build.ts";
import { xmlEntry } from "../prompt/listing.ts";
import { type Diagnostic, DISCARD } from "../util/diagnostic.ts";
import type { AgentName } from "../util/names.ts";
import { isWithin, withSlashes } from "../util/paths.ts";
import { estimateTokens } from "../util/text.ts";
import { memoized, once } from "../util/values.ts";
import { filesAmong } from "./reasons.ts";

export interface AgentView {
  agent: AgentName;
  /** What it has from the start, and then what it finds in nested folders. */
  entries: Entry[];
  /** Those that count only once it works in their folder. */
  nested: Set<Entry>;
  /** Where it looks from the start. */
  sources: Source[];
  /** How many bytes it reads of a project's instructions, if it has a limit. */
  maxBytes?: number;
  diagnostics: Diagnostic[];
  prompt(): AgentPrompt;
}

/** What an agent is sent of a set-up with every request. Its own system prompt is not counted. */
export interface AgentPrompt {
  agent: AgentName;
  /** Its instruction files and its list of skills, together. */
  tokens: number;
  /** In the order of the prompt. A skill has no `content`, since only its description is sent. */
  parts: { path: string; realPath: string; tokens: number; content?: string }[];
}

export class Survey {
  readonly layout: Layout;
  readonly fs: FileSystem;
  readonly root: string;

  /** The folders that the listing of `files` could not enter, once it has been made. */
  readonly gaps: Diagnostic[] = [];

  /** Every file that is not ignored. A review takes those too, since a change may add one. */
  readonly files = once(() => {
    if (this.layout.config.confinedTo === undefined) return projectFiles(this.layout, (gap) => this.gaps.push(gap));
    return walk(this.root, { ...EVERY_FILE, links: "none" }, this.layout.trust.project).filter(isFoundFile);
  });

  /** The same but for those that a skill bundles. Home, or a folder above it, is no project to search. */
  readonly filesOutsideSkills = once(() => {
    const { isInRepository, home } = this.layout.places;
    if (!isInRepository && home && isWithin(this.root, home)) return [];
    const isInSkill: (folder: string) => boolean = memoized((folder) =>
      folder !== this.root && (skills.has(folder) || isInSkill(dirname(folder)))
    );
    const skills = skillFolders(this.files());
    return this.files().filter(({ path, dir }) => isSkillPath(path) || !isInSkill(dir));
  });

  readonly #nestedFolders = once(() => {
    const skills = skillFolders(this.filesOutsideSkills());
    return nestedFolders(this.layout, this.filesOutsideSkills()).filter((folder) => !skills.has(folder));
  });

  constructor(readonly config: Config) {
    this.layout = new Layout(config, DISCARD);
    this.fs = config.fs;
    this.root = this.layout.places.projectRoot;
  }

  readonly viewOf: (agent: AgentName) => AgentView = memoized((agent: AgentName) => {
    const folders = this.#nestedFolders();
    const catalog = load(withOptions(this.config, { as: [agent] }));
    const { store, diagnostics } = catalog;
    const nested = filesAmong(nestedEntries(store, (finding) => diagnostics.push(finding), undefined, folders));
    const entries = [...filesAmong(store.entries), ...nested];
    const { maxBytes } = store.layout.agents.get(agent)!;
    const prompt = once(() => this.#promptOf(agent, catalog));
    return { agent, entries, nested: new Set(nested), sources: store.layout.sources, maxBytes, diagnostics, prompt };
  });

  /** What an instruction file is called. */
  nameOf(path: string): string {
    return isWithin(this.root, path) ? withSlashes(relative(this.root, path)) : path;
  }

  #promptOf(agent: AgentName, catalog: Catalog): AgentPrompt {
    const { systemPrompt, appendSystemPrompt, contextFiles, skills } = catalog;
    const sections = buildPrompt(catalog).sections
      .filter(({ name }) => name !== "environment" && (name !== "base" || systemPrompt));
    // The figure is the same wherever the project is checked out.
    const tokensOf = (text: string): number => estimateTokens(text.replaceAll(this.root, "."));
    const files = [systemPrompt ?? [], appendSystemPrompt ?? [], contextFiles].flat();
    const parts = [
      ...files.map((file) => ({ ...file, tokens: estimateTokens(file.content) })),
      ...skills.filter(isVisible).map((it) => ({ path: it.path, realPath: it.path, tokens: tokensOf(xmlEntry(it)) })),
    ];
    return { agent, tokens: sections.reduce((sum, { text }) => sum + tokensOf(text), 0), parts };
  }
}

function skillFolders(files: FoundFile[]): Set<string> {
  return new Set(files.filter(({ path }) => isSkillPath(path)).map(({ dir }) => dir));
}
