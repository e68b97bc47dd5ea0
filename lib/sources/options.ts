import type { Scope } from "../discovery/loaded.ts";

/** Other agents' skill folders, relative to cwd and to home. */
export const AGENT_FOLDERS = {
  claude: { project: ".claude/skills", user: ".claude/skills" },
  codex: { project: ".codex/skills", user: ".codex/skills" },
  gemini: { project: ".gemini/skills", user: ".gemini/skills" },
  cursor: { project: ".cursor/skills", user: ".cursor/skills" },
  copilot: { project: ".github/skills", user: ".copilot/skills" },
  opencode: { project: ".opencode/skills", user: ".config/opencode/skills" },
} as const;

export type Agent = keyof typeof AGENT_FOLDERS;
export const AGENTS = Object.keys(AGENT_FOLDERS) as Agent[];

/** Where to look. Each key is the flag of the same name. */
export interface SourceOptions {
  skills?: readonly string[];
  templates?: readonly string[];
  pack?: string;
  scope?: readonly Scope[];
  also?: readonly (Agent | "all")[];
  /** `true` for `--approve`, `false` for `--no-approve`. */
  approve?: boolean;
}

export function keepsScope(options: SourceOptions, scope: Scope): boolean {
  return scope === "flag" || (options.scope?.includes(scope) ?? true);
}
