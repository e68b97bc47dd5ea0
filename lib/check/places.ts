/** What a file's place says of it: what kind of file it is, and which skill, plugin or agent it belongs to. */

import { basename, dirname, join } from "node:path";
import type { FileSystem, ResolvedPath } from "../fs/file_system.ts";
import type { Collision, ItemKind } from "../load/entry.ts";
import { collision } from "../load/resolve.ts";
import { isSkillFileName, isSkillPath, SKILL_FILE } from "../parse/dialect.ts";
import type { Diagnostic } from "../util/diagnostic.ts";
import { ancestors, child, isMarkdown, withSlashes } from "../util/paths.ts";
import { memoized } from "../util/values.ts";

/** `other` is a file that is no part of a set-up. */
export type FileRole = ItemKind | "instructions" | "other";

/** The first row that matches counts. */
const ROLES_BY_PLACE: [RegExp, FileRole][] = [
  [/\/\._[^/]*$/, "other"],
  [/\/skill\.md$/i, "skill"],
  [/\/\.[^/]+\/commands?\/.*\.md$|\/\.github\/prompts\/.*\.md$|\/\.gemini\/commands\/.*\.toml$/i, "template"],
  [/\/\.(?:claude|cursor|gemini|opencode)\/agents?\/.*\.md$|\/\.github\/agents\/.*\.md$/i, "subagent"],
  [/\/\.(?:claude|cursor)\/rules\/.*\.mdc?$|\.(?:mdc|instructions\.md)$/, "instructions"],
  [/\/(?:(?:AGENTS|CLAUDE|GEMINI)(?:\.local|\.override)?\.md|copilot-instructions\.md|\.cursorrules)$/, "instructions"],
  [/\/\.r?pi\/(?:agent\/)?(?:APPEND_)?SYSTEM\.md$/, "instructions"],
];
const IN_PLUGIN = /^(.*)\/(commands|agents)\/(?:[^/]+\/){0,3}(?!README\.md$)[^/]+\.md$/;
const IN_AGENT_FOLDER = /^(.*)\/(\.[^/]+)\/(?:skills?|commands?|prompts|agents?|rules|instructions)\//;
const NOT_PUBLISHED =
  /(?<!\/(?:skills?|plugins|commands?|agents?|rules))\/(?:[_.]{0,2}(?:[\w-]+[-_])?(?:tests?|fixtures?|snapshots|mocks)_{0,2}|test[-_]?(?:data|cases|files)|e2e|evals?|vendor|third[-_]party)\/(?!(?:skill|agents|claude)\.md$)/i;
const PLUGIN_MANIFESTS = [
  ".claude-plugin/plugin.json",
  ".codex-plugin/plugin.json",
  ".cursor-plugin/plugin.json",
  ".github/plugin/plugin.json",
  "plugin.json",
  "gemini-extension.json",
];

/** What a file is, whether or not an agent loads it from there. */
export function roleByPlace(fs: FileSystem, path: string): FileRole | undefined {
  const slashed = withSlashes(path);
  const role = ROLES_BY_PLACE.find(([place]) => place.test(slashed))?.[1];
  const [, plugin, folder] = IN_PLUGIN.exec(slashed) ?? [];
  return role ?? (plugin && isPluginFolder(fs, plugin) ? (folder === "agents" ? "subagent" : "template") : undefined);
}

export function isAmongTemplates(path: string): boolean {
  return isMarkdown(path) && ["prompts", "commands"].includes(basename(dirname(path)));
}

/** A file in a skill's folder stands for that skill. So does a deleted one, if `mayBeGone`. */
export function ownerOrSelf(fs: FileSystem, path: string, mayBeGone: boolean): string {
  if (isSkillPath(path) || fs.isFolder(path) || !(mayBeGone || fs.lstat(path))) return path;
  for (const folder of withinRepository(fs, dirname(path))) {
    const names = fs.namesIn(folder).filter(isSkillFileName);
    // A repository that is one skill has instructions of its own.
    if (fs.exists(join(folder, ".git")) && roleByPlace(fs, path) === "instructions") break;
    if (names.length > 0) return child(folder, names.includes(SKILL_FILE) ? SKILL_FILE : names[0]);
    // What is in a dot folder is not bundled, so `.pi/skills/tea.md` is a skill in its own right.
    if (isMarkdown(path) && basename(folder).startsWith(".")) break;
  }
  return path;
}

/** Whether a path from the working folder lies among tests' files or others' code. A skill may be called `tests`. */
export function isFixture(relativePath: string): boolean {
  return NOT_PUBLISHED.test(`/${withSlashes(relativePath)}`);
}

/** Where a relative path may start. From a linked file, `..` leads to one place as typed and another on the disk. */
export function foldersOf(fs: FileSystem, { path, realPath }: ResolvedPath): string[] {
  return [...new Set([dirname(path), fs.canonical(dirname(path)), dirname(realPath)])];
}

/** `folder` and those above it, nearest first, as far as the root of its repository. */
export function withinRepository(fs: FileSystem, folder: string): string[] {
  const upwards = ancestors(folder);
  return upwards.slice(0, upwards.findIndex((above) => fs.exists(join(above, ".git"))) + 1 || undefined);
}

/** For `web/.claude/skills/tea/SKILL.md`, the base is `web` and the name `.claude`. `.rpi` counts as `.pi`. */
export function agentFolderOf(path: string): { base: string; name: string } | undefined {
  const [, base, name] = IN_AGENT_FOLDER.exec(withSlashes(path)) ?? [];
  return name ? { base: path.slice(0, base.length), name: name === ".rpi" ? ".pi" : name } : undefined;
}

/** Whether two files of one name are kept side by side for different agents. */
export function areForDifferentAgents(one: string, other: string): boolean {
  const [a, b] = [agentFolderOf(one), agentFolderOf(other)];
  return a !== undefined && a.base === b?.base && a.name !== b.name;
}

/** A marketplace may describe its plugins itself, and then only their place tells. */
export function isPluginFolder(fs: FileSystem, folder: string): boolean {
  if (basename(dirname(folder)) === "plugins" && fs.exists(join(folder, "skills"))) return true;
  return PLUGIN_MANIFESTS.some((manifest) => fs.exists(join(folder, manifest)));
}

/** Whether the nearest plugin or market around a file has a manifest for Claude Code, and for no other agent. */
export function isOfClaudePlugin(fs: FileSystem, path: string): boolean {
  const [claudes, ...others] = [".claude-plugin", ...PLUGIN_MANIFESTS.slice(1)];
  const has = (folder: string, names: string[]): boolean => names.some((name) => fs.exists(join(folder, name)));
  const plugin = withinRepository(fs, dirname(path)).find((folder) => has(folder, [claudes, ...others]));
  return plugin !== undefined && !has(plugin, others);
}

/**
 * The same findings, with each collision settled among the files that one agent would find together: those of one
 * agent's folder, of one folder named `skills`, of one plugin, or of none of these.
 */
export function withinNamespaces(fs: FileSystem, findings: Diagnostic[]): Diagnostic[] {
  const isPlugin = memoized((folder) => isPluginFolder(fs, folder));
  const namespaceOf = (path: string): string => {
    const folder = agentFolderOf(path);
    if (folder) return join(folder.base, folder.name);
    const above = withinRepository(fs, fs.canonical(dirname(path)));
    const plugin = above.findIndex(isPlugin);
    return above.slice(0, plugin).findLast((place) => basename(place) === "skills") ?? above[plugin] ?? "";
  };
  const holders = new Map<string, string>();
  return findings.flatMap((finding) => {
    if (finding.code !== "collision") return finding;
    const { kind, name, winner, loser } = finding as Collision;
    const keyOf = (path: string): string => `${kind}\0${name}\0${namespaceOf(path)}`;
    const holder = holders.set(keyOf(winner), winner).get(keyOf(loser));
    if (!holder) holders.set(keyOf(loser), loser);
    return holder ? collision(kind, name, holder, loser) : [];
  });
}
