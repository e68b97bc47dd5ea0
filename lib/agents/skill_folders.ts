/** Each agent's own folders of skills. `--also` borrows them, and for some agents they are all that skillroot knows. */

import type { ProfileContext, SourceSpec } from "../load/profile.ts";
import { SHARED_SKILLS } from "../load/walk_rules.ts";
import { type AlsoAgent, alsoAgentsOf } from "../util/names.ts";
import { configFolder, within } from "./folders.ts";
import { sourcesAt } from "./sources.ts";

interface SkillFolders {
  project: string[];
  /** From home, or from the folder that `movedBy` names. */
  user: string[];
  /** A variable, and the folder in home that it stands for. */
  movedBy?: [variable: string, inHome: string];
}

const XDG: SkillFolders["movedBy"] = ["XDG_CONFIG_HOME", ".config"];

/** The same folder in a project and in home. */
const inBoth = (...folders: string[]): SkillFolders => ({ project: folders, user: folders });

export const SKILL_FOLDERS: Record<AlsoAgent, SkillFolders> = {
  claude: { project: [".claude/skills"], user: ["skills"], movedBy: ["CLAUDE_CONFIG_DIR", ".claude"] },
  codex: { project: [".codex/skills"], user: ["skills"], movedBy: ["CODEX_HOME", ".codex"] },
  gemini: { ...inBoth(".gemini/skills"), movedBy: ["GEMINI_CLI_HOME", ""] },
  cursor: inBoth(".cursor/skills"),
  copilot: { project: [".github/skills"], user: ["skills"], movedBy: ["COPILOT_HOME", ".copilot"] },
  opencode: { project: [".opencode/skills"], user: ["opencode/skills"], movedBy: XDG },
  amp: { project: [], user: ["agents/skills", "amp/skills"], movedBy: XDG },
  antigravity: { project: [".agent/skills"], user: [".gemini/config/skills", ".gemini/antigravity/skills"] },
  augment: inBoth(".augment/skills"),
  cline: { project: [".cline/skills", ".clinerules/skills"], user: [".cline/skills"] },
  factory: inBoth(".factory/skills"),
  goose: { project: [".goose/skills"], user: ["goose/skills", "agents/skills"], movedBy: XDG },
  hermes: { project: [], user: ["skills"], movedBy: ["HERMES_HOME", ".hermes"] },
  junie: inBoth(".junie/skills"),
  kilo: inBoth(".kilo/skills", ".kilocode/skills"),
  kiro: inBoth(".kiro/skills"),
  openclaw: { project: [], user: [".openclaw/skills"] },
  qwen: inBoth(".qwen/skills"),
  roo: inBoth(".roo/skills"),
  windsurf: {
    project: [".windsurf/skills", ".devin/skills"],
    user: [".codeium/windsurf/skills", ".config/devin/skills"],
  },
};

/** The folders that `--also` adds to one scope. */
export function borrowedSources(context: ProfileContext, scope: "project" | "user"): SourceSpec[] {
  const { options, places } = context;
  return alsoAgentsOf(options).flatMap((also) => {
    const { project, user, movedBy } = SKILL_FOLDERS[also];
    const paths = scope === "project"
      ? within(places.withinProject, ...project)
      : within(movedBy ? configFolder(context, ...movedBy) : places.home, ...user);
    return sourcesAt(scope, paths, { kind: "skills", rules: SHARED_SKILLS, also });
  });
}
