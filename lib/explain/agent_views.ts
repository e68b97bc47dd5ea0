/** The project as each agent sees it by itself. `agents`, `check` and `review` all start from here. */

import { basename, dirname, relative } from "node:path";
import type { Loader } from "../catalog/load_catalog.ts";
import { nestedEntries } from "../catalog/lock.ts";
import type { Catalog } from "../load/catalog.ts";
import type { Entry } from "../load/entry.ts";
import type { Layout } from "../load/layout.ts";
import { nestedFolders } from "../load/project_files.ts";
import { type FoundFile, isSkillFileName } from "../parse/dialect.ts";
import { isVisible } from "../parse/skill.ts";
import { buildPrompt } from "../prompt/build.ts";
import { xmlEntry } from "../prompt/listing.ts";
import type { Diagnostic } from "../util/diagnostic.ts";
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

export function viewsOf(loader: Loader, agents: AgentName[], folders: string[]): AgentView[] {
  return agents.map((agent) => {
    const catalog = loader.with({ as: [agent] }).load();
    const diagnostics = [...catalog.diagnostics];
    const nested = filesAmong(nestedEntries(catalog.store, (finding) => diagnostics.push(finding), undefined, folders));
    const entries = [...filesAmong(catalog.store.entries), ...nested];
    const { maxBytes } = catalog.store.layout.agents.get(agent)!;
    return {
      agent,
      entries,
      maxBytes,
      nested: new Set(nested),
      diagnostics,
      prompt: once(() => promptOf(agent, catalog)),
    };
  });
}

/** The project's files but for those that a skill bundles. Home, or a folder above it, is no project to search. */
export function filesOutsideSkills({ places }: Layout, list: () => FoundFile[]): FoundFile[] {
  const { projectRoot, isInRepository, home } = places;
  if (!isInRepository && home && isWithin(projectRoot, home)) return [];
  const files = list();
  const skills = new Set(files.filter(({ path }) => isSkillFileName(basename(path))).map(({ dir }) => dir));
  const isInSkill: (folder: string) => boolean = memoized((folder) =>
    folder !== projectRoot && (skills.has(folder) || isInSkill(dirname(folder)))
  );
  return files.filter(({ path, dir }) => isSkillFileName(basename(path)) || !isInSkill(dir));
}

/** The folders of those files in which an agent may find more, once it works there. */
export function foldersToVisit(layout: Layout, files: FoundFile[]): string[] {
  const skills = new Set(files.filter(({ path }) => isSkillFileName(basename(path))).map(({ dir }) => dir));
  return nestedFolders(layout, files).filter((folder) => !skills.has(folder));
}

function promptOf(agent: AgentName, catalog: Catalog): AgentPrompt {
  const { systemPrompt, appendSystemPrompt, contextFiles, skills } = catalog;
  const files = [systemPrompt ?? [], appendSystemPrompt ?? [], contextFiles].flat();
  const sections = buildPrompt(catalog).sections
    .filter(({ name }) => name !== "environment" && (name !== "base" || systemPrompt));
  // The figure is the same wherever the project is checked out.
  const tokensOf = (text: string): number =>
    estimateTokens(text.replaceAll(catalog.store.layout.places.projectRoot, "."));
  return {
    agent,
    tokens: sections.reduce((sum, { text }) => sum + tokensOf(text), 0),
    parts: [
      ...files.map(({ path, realPath, content }) => ({ path, realPath, content, tokens: estimateTokens(content) })),
      ...skills.filter(isVisible).map((it) => ({
        path: it.path,
        realPath: it.path,
        tokens: tokensOf(xmlEntry(it)),
      })),
    ],
  };
}

/** What an instruction file is called. */
export function nameFromRoot(root: string, path: string): string {
  return isWithin(root, path) ? withSlashes(relative(root, path)) : path;
}
