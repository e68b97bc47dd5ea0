/** What each PATH of `check` stands for. They are often a list of changed files, of any kind. */

import { basename, dirname, join } from "node:path";
import type { FileSystem } from "../fs/file_system.ts";
import type { Reader } from "../fs/reader.ts";
import type { Collision } from "../load/entry.ts";
import { collision } from "../load/resolve.ts";
import { isSkillFileName, SKILL_FILE } from "../parse/dialect.ts";
import { blockOf } from "../parse/frontmatter.ts";
import { topLevelEntries } from "../parse/yaml.ts";
import { type Diagnostic, Failure, withSeverity } from "../util/diagnostic.ts";
import { child, isMarkdown, withSlashes } from "../util/paths.ts";
import { memoized } from "../util/values.ts";
import { agentFolderOf, isPluginFolder, withinRepository } from "./project.ts";

/** `other` is a file that is no part of a set-up. */
export type TargetRole = "skill" | "template" | "subagent" | "instructions" | "other";

/** What a file is by its place, whether or not an agent loads it from there. The first row that matches counts. */
const ROLES_BY_PLACE: [RegExp, TargetRole][] = [
  [/\/\.[^/]+\/commands?\/.*\.md$|\/\.github\/prompts\/.*\.md$|\/\.gemini\/commands\/.*\.toml$/i, "template"],
  [/\/\.(?:claude|cursor|gemini|opencode)\/agents?\/.*\.md$|\/\.github\/agents\/.*\.md$/i, "subagent"],
  [/\/\.(?:claude|cursor)\/rules\/.*\.mdc?$|\.(?:mdc|instructions\.md)$/, "instructions"],
  [/\/(?:(?:AGENTS|CLAUDE|GEMINI)(?:\.local|\.override)?\.md|copilot-instructions\.md|\.cursorrules)$/, "instructions"],
  [/\/\.r?pi\/(?:agent\/)?(?:APPEND_)?SYSTEM\.md$/, "instructions"],
];
const IN_PLUGIN = /^(.*)\/(commands|agents)\/(?!README\.md$)[^/]+\.md$/;

export function roleByPlace(fs: FileSystem, path: string): TargetRole | undefined {
  const slashed = withSlashes(path);
  if (basename(path).startsWith("._")) return "other";
  if (isSkillFileName(basename(path))) return "skill";
  const role = ROLES_BY_PLACE.find(([place]) => place.test(slashed))?.[1];
  const [, plugin, folder] = IN_PLUGIN.exec(slashed) ?? [];
  return role ?? (plugin && isPluginFolder(fs, plugin) ? (folder === "agents" ? "subagent" : "template") : undefined);
}

/** A file in a skill's folder stands for that skill. So does a deleted one, if `mayBeGone`. */
export function ownerOrSelf(fs: FileSystem, path: string, mayBeGone: boolean): string {
  if (isSkillFileName(basename(path)) || fs.isFolder(path) || !(mayBeGone || fs.lstat(path))) return path;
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

/**
 * Of a path that no skill owns. One that was named `alone` was meant to be checked, whatever it holds. Among a
 * `commit`'s files, a page with a description is far more often a site's than a skill.
 */
export function roleOfTarget(reader: Reader, path: string, among: "alone" | "several" | "commit"): TargetRole {
  const { fs } = reader;
  if (!fs.lstat(path)) return among === "commit" ? "other" : "skill";
  const role = fs.isFolder(path) ? "skill" : roleByPlace(fs, path);
  if (role) return role;
  const folder = basename(dirname(path));
  if (isAmongTemplates(path)) return "template";
  if (among === "alone") return "skill";
  return isMarkdown(path) && (among === "several" || folder === "skills") && mayBeSkill(reader, path)
    ? "skill"
    : "other";
}

export function isAmongTemplates(path: string): boolean {
  return isMarkdown(path) && ["prompts", "commands"].includes(basename(dirname(path)));
}

function mayBeSkill(reader: Reader, path: string): boolean {
  const bytes = reader.bytes(path);
  const block = bytes instanceof Failure ? bytes : blockOf(bytes, path);
  if (block instanceof Failure) return block.diagnostic.code !== "no-frontmatter";
  return topLevelEntries(block.yaml).some(({ key }) => key === "name" || key === "description");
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
    return above.slice(0, plugin < 0 ? -1 : plugin).findLast((place) => basename(place) === "skills") ??
      above[plugin] ?? "";
  };
  const holders = new Map<string, string>();
  return findings.flatMap((finding) => {
    if (finding.code !== "collision") return finding;
    const { kind, name, winner, loser } = finding as Collision;
    const namespace = namespaceOf(loser);
    if (namespace === namespaceOf(winner)) return finding;
    const key = `${kind}\0${name}\0${namespace}`;
    const holder = holders.get(key);
    if (holder) return withSeverity(finding.severity, collision(kind, name, holder, loser));
    holders.set(key, loser);
    return [];
  });
}
