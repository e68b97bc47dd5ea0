/**
 * Looks where loading does not, with the same loader under wider options. Each place comes with what kept it out.
 * However many links lead to them, folders and files are read a few times at most.
 */

import { basename, dirname, extname, join } from "node:path";
import { PI_FOLDERS } from "../agents/pi/profile.ts";
import { SKILL_FOLDERS } from "../agents/skill_folders.ts";
import { isHome } from "../fs/git.ts";
import { Reader } from "../fs/reader.ts";
import { isArchiveName } from "../fs/zip.ts";
import type { Store } from "../load/catalog.ts";
import { type Config, reconfigured } from "../load/config.ts";
import { aliasReason, type Entry, ofKind } from "../load/entry.ts";
import { loadInstructions } from "../load/instructions.ts";
import { Layout } from "../load/layout.ts";
import { withOwnSkills } from "../load/own_skills.ts";
import type { Place, Source, SourceKind } from "../load/profile.ts";
import { projectFiles } from "../load/project_files.ts";
import { resolveScans } from "../load/resolve.ts";
import { Scanner } from "../load/scan.ts";
import { isFoundFile, walk } from "../load/walk.ts";
import { EVERY_FILE, EVERY_SKILL, SKILLS } from "../load/walk_rules.ts";
import { SKILL_FILE } from "../parse/dialect.ts";
import { describeTrust } from "../trust/trust.ts";
import { withArchives } from "../uploads/mount.ts";
import { DISCARD } from "../util/diagnostic.ts";
import { alsoAgentsOf, FOLDER_ONLY_AGENTS, keepsScope, type SourceOptions } from "../util/names.ts";
import { ancestors, child, isMarkdown, isWithin } from "../util/paths.ts";
import { orList, quote } from "../util/text.ts";
import { groupBy, memoized } from "../util/values.ts";
import { filesAmong, reasonOf } from "./reasons.ts";
import { typedPath } from "./unloaded.ts";

/** The names of the folders in which agents keep a project's files. */
const AGENT_FOLDERS = new Set([
  ...PI_FOLDERS,
  ".agents",
  ...Object.values(SKILL_FOLDERS).flatMap(({ project }) => project.map(dirname)),
]);

export interface UnreadSource {
  source: Source;
  reason: string;
}

/** Every file in reach, loaded or not, and the places that were not read, nearest cause first. */
export function everyCopy(store: Store): { entries: Entry[]; unread: UnreadSource[] } {
  const { layout, config } = store;
  const widest = widestLayout(config);
  const byAgent = entriesByAgent(layout, widest);
  const unread = unreadSources(store, widest);

  // A path is told of once, with the nearest cause. So the order of these matters.
  const own = filesAmong(store.entries);
  const seen = new Set(own.map(({ path }) => path));
  const search = searcher(seen);
  const further = [
    ...unread.flatMap(search),
    ...[...byAgent.filter(isActive), ...byAgent].filter(({ path }) => !seen.has(path) && seen.add(path))
      .map((entry) => asSeenFromHere(store, entry)),
    ...widest.sources.filter(({ agent }) => !layout.agents.has(agent))
      .flatMap((source) =>
        search({ source, reason: `Only ${source.agent} looks here, and it would pass this file over.` })
      ),
    ...widest.sources.flatMap(archivesIn).flatMap((place) => withArchiveItself(search(place), place, seen)),
    ...sourcesElsewhere(layout).flatMap(search),
  ];

  const loadedAt = new Map(own.filter(isActive).map(({ realPath, path }) => [realPath, path]));
  const ofOthers = byAgent.filter((entry) => isActive(entry) && !layout.agents.has(entry.source.agent));
  const takers = groupBy(ofOthers, ({ path }) => path);
  const entries = [...own, ...further].map((entry, index): Entry => {
    const original = loadedAt.get(entry.realPath);
    if (original) return index < own.length ? entry : { ...entry, fate: "alias", reason: aliasReason(original) };
    const flags = [...new Set(takers.get(entry.path)?.map(({ source }) => `--as ${source.agent}`))];
    return flags.length > 0 ? { ...entry, reason: `${reasonOf(entry)} It loads with ${orList(flags)}.`.trim() } : entry;
  });
  return { entries, unread };
}

/** Every agent, every scope and every borrowed folder, whatever the trust. The confinement stays. */
export function widestLayout(config: Config, cwd?: string, more: SourceOptions = {}): Layout {
  const { pack, approve } = config.options;
  return new Layout(reconfigured(config, { pack, approve, as: ["all"], also: ["all"], ...more }, cwd), DISCARD, true);
}

/** Gives the files at a place whose paths are not yet `seen`, and adds them to those. */
function searcher(seen: Set<string>): (place: UnreadSource) => Entry[] {
  const scanner = new Scanner();
  const enteredFor = memoized(() => new Map<string, string>());
  return ({ source, reason }) => {
    const { kind, path, reader, rules: { ending = ".md", links } } = source;
    if (kind === "extensions" || seen.has(path)) return [];
    const items = walk(path, { ...kind === "skills" ? EVERY_SKILL : EVERY_FILE, links }, reader, {
      entered: enteredFor(kind),
    });
    return items.filter(isFoundFile).flatMap((file) => {
      if (seen.has(file.path) || !(isMarkdown(file.path) || file.path.endsWith(ending))) return [];
      const { kind, name, fate, problem } = scanner.scanFile(file, source);
      if (fate === "skipped" && !problem && !file.ownsFolder && file.path !== path) return [];
      seen.add(file.path);
      return { ...file, kind, name, source, fate: "skipped", reason } as Entry;
    });
  };
}

function isActive({ fate }: Entry): boolean {
  return fate === "active";
}

/** What each agent would make of the disk on its own. The skills of those in use are known already. */
function entriesByAgent(layout: Layout, widest: Layout): Entry[] {
  const instructions = groupBy(widest.instructions(), ({ agent }) => agent);
  return [...widest.agents.keys()].flatMap((agent) => {
    const scanner = new Scanner();
    const sources = layout.agents.has(agent) ? [] : widest.sources.filter((it) => it.agent === agent && !it.also);
    const scans = withOwnSkills(sources.map((source) => scanner.scan(source)), widest.config, scanner);
    return filesAmong([
      ...resolveScans(scans).entries,
      ...loadInstructions(instructions.get(agent) ?? [], widest, DISCARD),
    ]);
  });
}

/** An entry as another agent, scope or trust would have it, put as the reason why this run does not. */
function asSeenFromHere(store: Store, entry: Entry): Entry {
  const theirs = isActive(entry) ? [] : [`As ${entry.source.agent} reads it: ${reasonOf(entry)}`];
  const place = entry.kind === "instructions" ? { ...entry.source, fromProject: false } : entry.source;
  return { ...entry, fate: "skipped", reason: [...theirs, ...obstacles(store, place)].join(" ") };
}

/** What a rule of a walk left out, then the sources of the agents in use that a flag, the trust or the lock did. */
function unreadSources(store: Store, widest: Layout): UnreadSource[] {
  const { entries, layout, verifier } = store;
  const belowSkills = ofKind(entries, "skill").filter(({ ownsFolder, dir, source: { rules, path } }) =>
    ownsFolder && rules.skillFiles === "stop" && !(rules.rootIsShared && dir === path)
  ).map(({ dir, source }): UnreadSource => ({
    // A skill's other links may lead to data of any size.
    source: { ...source, path: dir, rules: { ...source.rules, links: "skills" } },
    reason: `It lies inside the skill at ${dir}, where the search stops. Move it out, or use --pack.`,
  }));
  const byRule = ofKind(entries, "path").filter(({ problem }) => !problem)
    .map(({ path, source, reason }) => ({ source: { ...source, path }, reason: reason! }));
  const idOf = ({ agent, kind, path }: Source): string => `${agent}\0${kind}\0${path}`;
  const read = new Set(layout.sources.filter((source) => !verifier?.skippedBecause(source)).map(idOf));
  const unasked = widest.sources.filter((source) => layout.agents.has(source.agent) && !read.has(idOf(source)))
    .map((source) => ({ source, reason: obstacles(store, source).join(" ") }));
  const passedBy = [...layout.agents].flatMap(([agent, config]) =>
    (config.unreadSources?.() ?? []).map(({ reason, ...spec }) => ({ source: layout.toSource(spec, agent), reason }))
  );
  return [...passedBy, ...belowSkills, ...byRule, ...unasked.filter(({ reason }) => reason)];
}

/** No agent opens an archive in its folder of skills. It is opened here, to find a skill by its name. */
function archivesIn(source: Source): UnreadSource[] {
  const { kind, rules, reader, path: folder } = source;
  if (
    kind !== "skills" || rules.skillFiles === "plain" || !reader.fs.isFolder(folder) || reader.folderRefusal(folder)
  ) return [];
  return reader.fs.namesIn(folder).filter(isArchiveName).map((name) => child(folder, name))
    .filter((path) => reader.fs.isFile(path) && !reader.refusal({ path, realPath: reader.fs.canonical(path) }))
    .map((path) => ({
      source: { ...source, path, reader: new Reader(withArchives(reader.fs, [path]), reader.confinement) },
      reason: `No agent opens an archive. Unpack it into ${folder}, or pass it with --skills.`,
    }));
}

/** The skills that were `found` in an archive, and the archive too if none of them has its name. */
function withArchiveItself(found: Entry[], { source, reason }: UnreadSource, seen: Set<string>): Entry[] {
  const { path } = source;
  const name = basename(path, extname(path));
  if (seen.has(path) || !seen.add(path) || found.some((skill) => skill.name === name)) return found;
  return [...found, { kind: "path", path, realPath: path, name, source, fate: "skipped", reason }];
}

/** The set-ups of the folders above cwd and of a monorepo's packages, and then what is in no agent's folder. */
function sourcesElsewhere(layout: Layout): UnreadSource[] {
  const { config: { fs, host }, places: { projectRoot, upwards }, trust } = layout;
  const above = upwards.slice(1).filter((folder) => !isHome(fs, host, folder)).flatMap((folder) => {
    const where = isWithin(projectRoot, folder)
      ? `It is read only from its own folder, ${folder}.`
      : `It lies above the project root, ${projectRoot}, where the search stops.`;
    return sourcesFrom(layout, folder).map(({ source, flags }) => ({ source, reason: `${where} Pass ${flags}.` }));
  });
  if (isHome(fs, host, projectRoot)) return above;

  const files = projectFiles(layout).filter(({ path }) => /\.(?:md|toml)$/i.test(path));
  const owners = files.flatMap(({ dir }) =>
    ancestors(dir).filter((it) => AGENT_FOLDERS.has(basename(it))).map(dirname)
  );
  const packages = [...new Set(owners)].filter((folder) => isWithin(projectRoot, folder) && !upwards.includes(folder));
  const ofPackages = packages.flatMap((folder) => {
    const announced = layout.sourcesBelow([folder]).map(({ path }) => path);
    const inside = sourcesFrom(layout, folder).filter(({ source }) => isWithin(folder, source.path));
    return inside.map(({ source, flags }) => {
      const later = announced.includes(source.path)
        ? ', and "skillroot context PATH" announces it for a file there'
        : "";
      const reason = `It belongs to ${folder}${later}. To load it from the start, pass ${flags}.`;
      return { source: { ...source, reader: trust.inFolder(folder) }, reason };
    });
  });
  const uncovered = (kind: SourceKind, path: string, folder: string): UnreadSource => ({
    source: { kind, scope: "flag", agent: "pi", fromProject: true, path, rules: SKILLS, reader: trust.project },
    reason: `No source covers it. Pass --${kind} ${typedPath(host.cwd, folder)}.`,
  });
  const skills = files.filter(({ path }) => basename(path) === SKILL_FILE)
    .map(({ path, dir }) => uncovered("skills", path, dir === projectRoot ? dir : dirname(dir)));
  const commands = files.filter(({ dir }) => basename(dir) === "commands" && fs.exists(join(dir, "../.claude-plugin")))
    .map(({ path, dir }) => uncovered("templates", path, dir));
  return [...above, ...ofPackages, ...skills, ...commands];
}

/** The project's sources for a run that starts in `folder`, each with that run's flags, fewest flags first. */
function sourcesFrom({ config }: Layout, folder: string): { source: Source; flags: string }[] {
  const sourcesWith = (options: SourceOptions): Source[] =>
    widestLayout(config, folder, { ...options, pack: undefined, scope: ["project", "package"] }).sources
      .filter(({ fromProject }) => fromProject);
  const { as, also } = config.options;
  const asOthers = sourcesWith({}).filter(({ also }) => !also || FOLDER_ONLY_AGENTS.some((agent) => agent === also));
  const flagOf = ({ also, agent }: Source): string => also ? `--also ${also}` : `--as ${agent}`;
  return [
    ...sourcesWith({ as, also }).map((source) => ({ source, flags: `-C ${folder}` })),
    ...asOthers.map((source) => ({ source, flags: `-C ${folder} ${flagOf(source)}` })),
  ];
}

function obstacles({ config: { options }, layout, verifier }: Store, place: Place & Pick<Source, "also">): string[] {
  const { scope, fromProject, also } = place;
  const { decision } = layout.trust;
  const isInScope = keepsScope(options, scope);
  return [
    also && !alsoAgentsOf(options).includes(also) &&
    `Another agent's folder is read only on request. Pass --also ${also}.`,
    !isInScope && `--scope leaves out ${quote(scope)}. Add it to the list.`,
    isInScope && layout.isAboveRoot(place) && !keepsScope(options, "user") &&
    'Without "user", --scope ends at the root of the repository.',
    fromProject && decision.level === "untrusted" && describeTrust(decision),
    verifier?.skippedBecause(place),
  ].filter((reason) => typeof reason === "string");
}
