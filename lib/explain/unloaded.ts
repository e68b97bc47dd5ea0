/** Notes for a newcomer: the skills and the other agents' files that a load passed over, and the flags that read them. */

import { dirname, join, relative, sep } from "node:path";
import { isRuleSource } from "../agents/cursor.ts";
import { within } from "../agents/folders.ts";
import { PI_FOLDERS } from "../agents/pi/profile.ts";
import { SKILL_FOLDERS } from "../agents/skill_folders.ts";
import { isHome } from "../fs/git.ts";
import type { Catalog } from "../load/catalog.ts";
import { reconfigured, wants } from "../load/config.ts";
import { ofKind } from "../load/entry.ts";
import { Layout } from "../load/layout.ts";
import type { Place } from "../load/profile.ts";
import { SKILL_FILE } from "../parse/dialect.ts";
import { type Diagnostic, diagnostic, DISCARD, valueOf } from "../util/diagnostic.ts";
import {
  type AgentName,
  AGENTS,
  agentsOf,
  ALSO_AGENTS,
  FOLDER_ONLY_AGENTS,
  isAuto,
  keepsScope,
} from "../util/names.ts";
import { child, hasDotName, isWithin, withSlashes } from "../util/paths.ts";
import { orList } from "../util/text.ts";

/** How many folders may be listed, by the case that calls for a note. Every turn pays for the first, `prompt`'s. */
const MOST_LISTINGS = { noSkill: 24, noProjectSkill: 1000, noMatch: 1000 };
const MOST_FLAGS = 3;
/** A few are enough to tell whether a likely folder holds skills. */
const FIRST_CHILDREN = 8;
const LIKELY = /skill|plugin/i;
/** A monorepo's packages come next. */
const WORKSPACES = /^[\\/](?:packages|apps)(?:[\\/][^\\/]+)?$/;
const NEVER = /^(?:\.git|node_modules|\.?venv|vendor|target|dist|build|tests?|testdata|fixtures)$/;

/** One note, if the caller has not said where to look, and the working folder holds skills that did not load. */
export function unloadedSkillsNote(
  { store }: Catalog,
  when: keyof typeof MOST_LISTINGS = "noProjectSkill",
): Diagnostic[] {
  const { config, layout, entries } = store;
  const { fs, host, options } = config;
  const isChosen = options.skills ?? options.pack ?? options.scope ?? options.locked;
  const skills = ofKind(entries, "skill").filter(({ source, value }) => value || !isRuleSource(source));
  const hasSkills = when !== "noMatch" && skills.some(({ source }) => when === "noSkill" || source.fromProject);
  if (isChosen !== undefined || hasSkills || !wants(config, "skills")) return [];
  if (layout.trust.decision.level === "untrusted" || isHome(fs, host, host.cwd)) return [];

  const linkedTo = new Set(skills.map(({ realPath }) => dirname(realPath)));
  const uncovered = uncoveredSkills(layout, MOST_LISTINGS[when]).filter((it) => !linkedTo.has(fs.canonical(it)));
  if (uncovered.length === 0) return [];
  const choices = oneFlagFor(host.cwd, uncovered) ?? flagsFor(layout, uncovered);
  const cause = "This folder holds skills that were not loaded.";
  return [diagnostic("not-loaded", host.cwd, cause, `Pass ${choices} to load them.`)];
}

/** Nearest first, and likely names before others. No link is followed. */
function uncoveredSkills({ config: { fs, host }, sources }: Layout, mostListings: number): string[] {
  const covered = new Set(sources.map(({ path }) => path));
  const [likely, others, found]: string[][] = [[host.cwd], [], []];
  for (let listings = 0; listings < mostListings && likely.length + others.length > 0; listings++) {
    const folder = (likely.shift() ?? others.shift())!;
    const entries = valueOf(fs.list(folder)) ?? [];
    if (entries.some(({ name }) => name === SKILL_FILE)) {
      found.push(folder);
      continue;
    }
    const children = entries.filter((entry) => entry.isDirectory() && !NEVER.test(entry.name))
      .map(({ name }) => child(folder, name)).filter((path) => !covered.has(path));
    // Inside a likely folder the search goes down before it goes on, so that it comes to a skill in a few steps.
    const isLikely = (path: string): boolean => LIKELY.test(path.slice(host.cwd.length));
    likely.unshift(...children.filter(isLikely).slice(0, FIRST_CHILDREN));
    const rest = children.filter((path) => !isLikely(path));
    const isWorkspace = (path: string): boolean => WORKSPACES.test(path.slice(host.cwd.length));
    others.unshift(...rest.filter(isWorkspace).slice(0, mostListings));
    others.push(...rest.filter((path) => !isWorkspace(path)).slice(0, mostListings));
  }
  return found;
}

/** The one `--skills` that loads those of the folders that are in no dot folder, if any are. */
function oneFlagFor(cwd: string, skillFolders: string[]): string | undefined {
  const inReach = skillFolders.map((folder) => relative(cwd, folder)).filter((path) => !hasDotName(path));
  const [top, other] = new Set(inReach.map((path) => dirname(path).split(sep)[0]));
  return top && `--skills ${typedPath(cwd, other ? cwd : join(cwd, top))}`;
}

function flagsFor(layout: Layout, skillFolders: string[]): string {
  const flags = [...new Set(skillFolders.map((folder) => flagFor(layout, folder)))].slice(0, MOST_FLAGS);
  return flags.every((flag) => flag.startsWith("--skills")) ? flags.join(" ") : orList(flags);
}

/** The flags that would load a skill in a dot folder below cwd. `--skills` enters none, so it has to name that one. */
function flagFor({ config: { fs, host, options }, places }: Layout, skillFolder: string): string {
  const parts = withSlashes(relative(host.cwd, skillFolder)).split("/");
  const upTo = (end: number): string => typedPath(host.cwd, join(host.cwd, ...parts.slice(0, end)));
  const dotAt = parts.findLastIndex((part) => part.startsWith("."));
  const inAgentFolder = parts.slice(dotAt, dotAt + 2).join("/");
  const agent = ALSO_AGENTS.find((name) => SKILL_FOLDERS[name].project.includes(inAgentFolder));
  if (!agent) return `--skills ${upTo(dotAt + 1)}`;
  const folders = [...places.withinProject, join(host.cwd, ...parts.slice(0, dotAt))];
  const isPis = within(folders, ...PI_FOLDERS).some((path) => fs.exists(path));
  const isRead = (isAuto(options) && !isPis) || agentsOf(options).some((name) => name === agent);
  const choice = isRead ? [] : [`${FOLDER_ONLY_AGENTS.some((name) => name === agent) ? "--also" : "--as"} ${agent}`];
  return [...dotAt > 0 ? [`-C ${upTo(dotAt)}`] : [], ...choice].join(" ") || `--skills ${upTo(dotAt + 2)}`;
}

/** A path as one would type it in a shell at `cwd`. */
export function typedPath(cwd: string, path: string): string {
  const text = withSlashes(relative(cwd, path)) || ".";
  return /^[\p{L}\p{N}_@./][\p{L}\p{N}_@./+-]*$/u.test(text)
    ? text
    : `'${text.replace(/^-/, "./-").replaceAll("'", "'\\''")}'`;
}

/** Each path is given once, under the agent whose own it is, or else the first that reads it. */
export function unreadAgents({ store: { config, layout, entries } }: Catalog): { agent: AgentName; paths: string[] }[] {
  const { fs, options } = config;
  const { projectRoot } = layout.places;
  const others = [...AGENTS, "pi" as const].filter((agent) => !layout.agents.has(agent));
  if (others.length === 0 || !keepsScope(options, "project")) return [];
  const wider = new Layout(reconfigured(config, { as: others, scope: ["project"], approve: false }), DISCARD, true);
  const places: Place[] = [...wider.sources.filter(({ kind }) => kind !== "extensions"), ...wider.instructions()];
  const theirs = others.flatMap((agent) => places.filter((place) => place.agent === agent))
    .filter(({ scope, path }) => scope === "project" && isWithin(projectRoot, path) && fs.holdsAnything(path));
  if (theirs.length === 0) return [];

  // `sources` tells of each file that `auto` passed over.
  const isTold = layout.agents.get("pi")?.choice?.addsOthers;
  const inPrompt = ofKind(entries, "instructions").filter(({ fate }) => isTold || fate !== "skipped");
  const ruleFolders = layout.instructions().filter(({ allEndingIn }) => allEndingIn);
  const known = new Set([...layout.sources, ...inPrompt, ...ruleFolders].map(({ path }) => fs.canonical(path)));
  const isOwn = ({ agent, path }: Place): boolean => relative(projectRoot, path).toLowerCase().includes(agent);
  const unread = [...theirs.filter(isOwn), ...theirs]
    .filter(({ path }) => !known.has(fs.canonical(path)) && known.add(fs.canonical(path)));
  return others.map((agent) => ({ agent, paths: unread.filter((it) => it.agent === agent).map(({ path }) => path) }))
    .filter(({ paths }) => paths.length > 0);
}

/** What a newcomer should type. */
export function unreadAgentsNote(catalog: Catalog): string | undefined {
  const unread = unreadAgents(catalog);
  if (unread.length === 0) return undefined;
  const short = (path: string): string => withSlashes(relative(catalog.host.cwd, path));
  const choices = unread.map(({ agent, paths }) => `--as ${agent} (${paths.map(short).join(", ")})`);
  return `This project has other agents' files, which were not read. Pass ${orList([...choices, "--as all"])}. ` +
    '"skillroot agents" shows which agent sees what.';
}
