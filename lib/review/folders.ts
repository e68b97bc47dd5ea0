/** The folders whose every file is part of a set-up, whether or not skillroot knows what an agent does with it. */

import { basename, dirname, join, relative } from "node:path";
import type { Project } from "../check/project.ts";
import type { Reader } from "../fs/reader.ts";
import { isFoundFile, walk, type WalkItem } from "../load/walk.ts";
import { EVERY_FILE } from "../load/walk_rules.ts";
import { SKILL_FILE } from "../parse/dialect.ts";
import { AGENT_NAMES, type AgentName } from "../util/names.ts";
import { ancestors, isWithin, withSlashes } from "../util/paths.ts";

/** The folder that makes a file a part. */
export interface HomeFolder {
  path: string;
  agents: AgentName[];
  kind: "template" | "subagent" | "file";
  mayRun: boolean;
}

const AGENT_FOLDER =
  /(?:^|\/)\.(claude|codex|cursor|gemini|opencode|r?pi|agents|plugin|github(?=\/(?:agents|copilot|hooks|instructions|plugin|prompts|skills)(?:\/|$)))(?:-plugin|ignore)?(?=\/|$)/i;
const AGENT_BY_FOLDER = new Map<string, AgentName>([["github", "copilot"], ["plugin", "copilot"], ["rpi", "pi"]]);
/** Other checkouts, and what macOS leaves in each folder. */
const HARMLESS = /(?:^|\/)\.claude\/worktrees\/|\/\.DS_Store$/;
/** A repository may be a plugin and hold a whole program besides. */
const PLUGIN_FOLDER =
  /^(?:com\.github\.copilot\/)?(hooks|bin|scripts|monitors|commands|agents|output-styles|policies|rules)\//;
const MAY_HOLD_SETTINGS = [".github", ".vscode", "hooks", "bin", "monitors", "com.github.copilot"];

/** Every file under `paths`, ignored ones too, and whatever could not be looked at. */
export function listEverything(paths: string[], root: string, reader: Reader, project: Project): WalkItem[] {
  const state = { listings: new Map<string, number>() };
  const isWorthEntering = ({ path, realPath }: WalkItem): boolean => {
    const name = basename(path);
    const isInAgentFolder = AGENT_FOLDER.test(nameFrom(root, path));
    if (!realPath) return isInAgentFolder && name === "node_modules" && !project.isIgnored(join(path, "x"));
    // The search for skills has followed these.
    const leadsToSkills = reader.allows(realPath) && (name === "skills" || reader.fs.exists(join(path, SKILL_FILE)));
    return (isInAgentFolder || MAY_HOLD_SETTINGS.includes(name)) && !leadsToSkills;
  };
  const list = (path: string, isOutermost?: boolean): WalkItem[] =>
    walk(path, { ...EVERY_FILE, links: "none" }, reader, isOutermost ? {} : state).flatMap((item) => {
      if (isFoundFile(item) || item.problem) return item;
      return isWorthEntering(item) ? list(item.path) : [];
    });
  return paths.flatMap((path) => list(path, true));
}

export function homeFolderOf(path: string, root: string, plugins: Set<string>): HomeFolder | undefined {
  const name = nameFrom(root, path);
  if (HARMLESS.test(name)) return undefined;
  const match = AGENT_FOLDER.exec(name);
  if (match) {
    const folder = match[1].toLowerCase();
    const agents = AGENT_NAMES.filter((agent) => agent === (AGENT_BY_FOLDER.get(folder) ?? folder));
    const below = name.length - match.index - match[0].length;
    return { path: path.slice(0, path.length - below), agents, kind: "file", mayRun: true };
  }
  const plugin = ancestors(dirname(path)).find((folder) => plugins.has(folder));
  const [, folder] = plugin ? PLUGIN_FOLDER.exec(withSlashes(relative(plugin, path))) ?? [] : [];
  if (!plugin || (plugin === root && !folder)) return undefined;
  const isItem = /(?<!\/readme)\.md$/i.test(name) || (folder === "commands" && name.endsWith(".toml"));
  const kind = isItem && folder === "commands" ? "template" : isItem && folder === "agents" ? "subagent" : "file";
  return { path: plugin, agents: [], kind, mayRun: folder !== undefined };
}

/** The project may itself lie in an agent's folder, as a worktree does. */
function nameFrom(root: string, path: string): string {
  return withSlashes(isWithin(root, path) ? relative(root, path) : path);
}
