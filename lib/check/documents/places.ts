/** Which files are settings or manifests, and whose they are. */

import type { AgentName } from "../../util/names.ts";
import { withSlashes } from "../../util/paths.ts";

/** What a file holds. `other` is read by an agent, in a form that `check` does not judge. */
export type SettingsRole = "settings" | "plugin" | "market" | "hooks" | "servers" | "monitors" | "other";

export interface SettingsPlace {
  role: SettingsRole;
  agents: readonly AgentName[];
  /** The project or plugin that it belongs to, where its relative paths start. */
  base: string;
  /** True if other programs use its name too, so that only a plugin around it shows that an agent reads it. */
  isAmbiguous?: boolean;
}

const OF_PLUGINS: AgentName[] = ["claude", "codex", "copilot"];

/** The first row that matches counts. Case is ignored, as the file systems of macOS and Windows ignore it. */
// deno-fmt-ignore
const PLACES: [place: RegExp, role: SettingsRole, agents: AgentName[], isAmbiguous?: true][] = [
  [/\/\.claude\/settings(?:\.local)?\.json$/i, "settings", ["claude"]],
  [/\/\.codex\/config\.toml$/i, "settings", ["codex"]],
  [/\/\.codex\/hooks\.json$/i, "hooks", ["codex"]],
  [/\/agents\/openai\.yaml$/i, "other", ["codex"]],
  [/\/\.gemini\/settings\.json$/i, "settings", ["gemini"]],
  [/\/\.gemini\/policies\/[^/]+\.toml$/i, "other", ["gemini"]],
  [/\/gemini-extension\.json$/i, "plugin", ["gemini"]],
  [/\/\.github\/copilot\/settings(?:\.local)?\.json$/i, "settings", ["copilot"]],
  [/\/\.github\/hooks\/[^/]+\.json$/i, "hooks", ["copilot"]],
  [/\/\.(?:github|vscode)\/(?:mcp|lsp)\.json$/i, "servers", ["copilot"]],
  [/\/\.vscode\/settings\.json$/i, "other", ["copilot"]],
  [/\/\.cursor\/hooks\.json$/i, "hooks", ["cursor"]],
  [/\/\.cursor\/mcp\.json$/i, "servers", ["cursor"]],
  [/\/\.cursor\/(?:cli|environment|permissions|sandbox|worktrees)\.json$/i, "other", ["cursor"]],
  [/\/(?:\.opencode\/)?opencode\.jsonc?$/i, "settings", ["opencode"]],
  [/\/\.opencode\/(?:package|tui)\.jsonc?$/i, "other", ["opencode"]],
  [/\/\.r?pi\/settings\.json$/i, "settings", ["pi"]],
  [/\/\.claude-plugin\/plugin\.json$/i, "plugin", OF_PLUGINS],
  [/\/\.claude-plugin\/marketplace\.json$/i, "market", OF_PLUGINS],
  [/\/\.codex-plugin\/plugin\.json$/i, "plugin", ["codex"]],
  [/\/\.agents\/plugins\/marketplace\.json$/i, "market", ["codex"]],
  [/\/\.cursor-plugin\/plugin\.json$/i, "plugin", ["cursor", "codex"]],
  [/\/\.cursor-plugin\/marketplace\.json$/i, "market", ["cursor"]],
  [/\/\.(?:github\/)?plugin\/plugin\.json$/i, "plugin", ["copilot"]],
  [/\/\.(?:github\/)?plugin\/marketplace\.json$/i, "market", ["copilot"]],
  [/\/\.(?:mcp|lsp)\.json$/i, "servers", ["claude", "copilot"]],
  [/\/plugin\.json$/i, "plugin", ["copilot", "codex"], true],
  [/\/marketplace\.json$/i, "market", ["copilot"], true],
  [/\/mcp\.json$/i, "servers", ["copilot", "codex", "cursor"], true],
  [/\/(?:com\.github\.copilot\/)?(?:hooks\/)?hooks\.json$/i, "hooks", OF_PLUGINS, true],
  [/\/monitors\/monitors\.json$/i, "monitors", ["claude"], true],
];

export function settingsPlaceOf(path: string): SettingsPlace | undefined {
  if (!/\.(?:jsonc?|toml|yaml)$/i.test(path)) return undefined;
  const slashed = withSlashes(path);
  for (const [place, role, agents, isAmbiguous] of PLACES) {
    const match = place.exec(slashed);
    if (match) return { role, agents, base: path.slice(0, match.index || 1), isAmbiguous };
  }
}

/** The agent that a subagent is written for. A plugin's is Claude Code's, unless its name or folder says otherwise. */
export function authorOf(path: string): AgentName {
  const slashed = withSlashes(path);
  const [, folder] = /.*\/\.(claude|codex|cursor|gemini|opencode|github)\/agents?\//.exec(slashed) ?? [];
  if (folder) return folder === "github" ? "copilot" : folder as AgentName;
  if (/\.agent\.md$|\/com\.github\.copilot\//.test(slashed)) return "copilot";
  return path.endsWith(".toml") ? "codex" : "claude";
}
