/** Which of Claude Code's plugins are switched on, and where each keeps its skills, commands and subagents. */

import { basename, join, resolve } from "node:path";
import type { AgentConfig, AgentSettings, ProfileContext, SourceSpec, Switches } from "../../load/profile.ts";
import { type Dialect, SKILL_FILE } from "../../parse/dialect.ts";
import type { Settings } from "../../parse/settings.ts";
import { MAX_FOLDERS_PROBED } from "../../util/limits.ts";
import { child } from "../../util/paths.ts";
import { quote } from "../../util/text.ts";
import {
  asList,
  booleanOf,
  type Fields,
  fieldsOf,
  isFields,
  memoized,
  once,
  textOrNull,
  textsOf,
} from "../../util/values.ts";
import { mainCheckout, within } from "../folders.ts";
import {
  listedPlugin,
  localPluginFinder,
  type Plugin,
  pluginName,
  pluginPlace,
  pluginSwitches,
  splitPluginId,
} from "../plugins.ts";
import { filesSpec, pathName, sourcesAt } from "../sources.ts";
import { type FoundPlugin, SKILLS_MARKET, unmetDependencies } from "./dependencies.ts";
import { claudeCommands, claudeSkills, commandName } from "./dialect.ts";

const MANIFEST = ".claude-plugin/plugin.json";
const MARKET_LIST = ".claude-plugin/marketplace.json";

/** The two switches are those that reach into plugins: one for skills and commands, and one for subagents. */
export function claudePlugins(
  context: ProfileContext,
  own: string | undefined,
  settings: AgentSettings[],
  ...switches: [Switches, Switches]
): Pick<AgentConfig, "sources" | "unreadSources"> & Switches {
  const { on, isOff } = pluginSwitches(settings);
  const inSkills = pluginsAmongSkills(context, own, (id) => on.has(id) || isOff(id));
  const offReason = (id: string): string =>
    `The plugin ${quote(id)} is not switched on. Set it to true in "enabledPlugins".`;
  const offRoots = new Map([...inSkills].filter(([id]) => isOff(id)).map(([id, { root }]) => [root, offReason(id)]));
  // Such a plugin's folder may be a skill too.
  const offBecause: Switches["offBecause"] = ({ dir }) => offRoots.get(dir);
  if (!context.keeps("package")) return { sources: [], offBecause };

  const [registry] = context.settings("package", within(own, "plugins/installed_plugins.json"));
  const findInstalled = installedFinder(context, own, registry);
  const findLocal = localPluginFinder(context, settings, [MARKET_LIST]);
  const locate = (id: string): FoundPlugin[] => {
    if (inSkills.has(id)) return [inSkills.get(id)!];
    const installed = findInstalled(id);
    const plugin = typeof installed === "string" ? findLocal(id) : installed;
    if (plugin) return [{ ...plugin, id, manifest: manifestOf(context, plugin) }];
    const hint = 'Install it with Claude Code, or take it out of "enabledPlugins".';
    // Without the user's folder, there is no telling what is installed.
    if (own) on.get(id)?.warn("enabledPlugins", `The plugin ${quote(id)} ${installed}.`, hint, "missing-package");
    return [];
  };
  const isOn = (id: string): boolean => on.has(id) || (!isOff(id) && isOnByDefault(inSkills.get(id)?.manifest));
  const ids = [...new Set([...on.keys(), ...inSkills.keys()])].filter((id) => !isBuiltIn(id));
  const enabled = ids.filter(isOn).flatMap(locate);
  const unmet = unmetDependencies(enabled, (id) => isBuiltIn(id) ? !isOff(id) : !own && on.has(id));
  for (const { id, manifest } of enabled.filter(({ id }) => unmet.has(id))) {
    const hint = 'Install and enable what it needs, or correct its "dependencies".';
    (manifest ?? on.get(id))?.warn(
      manifest ? "dependencies" : "enabledPlugins",
      unmet.get(id)!,
      hint,
      "missing-package",
    );
  }

  const sourcesFor = (plugin: FoundPlugin): SourceSpec[] =>
    sourcesOf(context, plugin, dataFolder(own, plugin.id), ...switches);
  return {
    sources: enabled.filter(({ id }) => !unmet.has(id)).flatMap(sourcesFor),
    offBecause,
    unreadSources() {
      const installed = (registry?.entries("plugins") ?? []).map(([id]) => id).filter((id) => !on.has(id));
      const off = [...installed, ...ids.filter((id) => !isOn(id))].flatMap(locate);
      return [...off, ...enabled.filter(({ id }) => unmet.has(id))].flatMap((plugin) =>
        sourcesFor(plugin).map((spec) => ({ ...spec, reason: unmet.get(plugin.id) ?? offReason(plugin.id) }))
      );
    },
  };
}

function isBuiltIn(id: string): boolean {
  return id.endsWith("@builtin");
}

function isOnByDefault(manifest: Settings | undefined): boolean {
  return booleanOf(manifest?.restriction(["defaultEnabled"]) ?? true) === true;
}

function manifestOf(context: ProfileContext, { root, market }: Pick<Plugin, "root" | "market">): Settings | undefined {
  return context.settings("package", [join(root, MANIFEST)], pluginPlace(context, root, market).reader)[0];
}

function dataFolder(own: string | undefined, id: string): string | undefined {
  return own && join(own, "plugins/data", id.replace(/[^\w-]/g, "-"));
}

/** Gives the installed plugin that an id names, or what keeps it from loading. */
function installedFinder(context: ProfileContext, own = "", registry?: Settings): (id: string) => Plugin | string {
  const { fs, places } = context;
  const [markets] = context.settings("package", within(own, "plugins/known_marketplaces.json"));
  const listAt = memoized((folder) =>
    context.settings("package", within(folder, MARKET_LIST)).find((it) => !it.isBroken)
  );
  const here = once(() => [...places.withinProject.map((it) => fs.canonical(it)), mainCheckout(context)?.root]);
  const appliesHere = ({ scope, projectPath: path }: Fields): boolean =>
    (scope !== "project" && scope !== "local") ||
    (typeof path === "string" && here().includes(fs.canonical(resolve(path))));
  return (id) => {
    const { name, market } = splitPluginId(id);
    const installed = asList(registry?.at("plugins", id)).filter(isFields).filter(appliesHere)
      .flatMap(({ installPath }) => textOrNull(installPath) ?? []).map((path) => resolve(own, path));
    if (installed.length === 0) return "is not installed for this project";
    if (!markets?.at(market)) return "is from a market that known_marketplaces.json does not have";

    const folder = textOrNull(markets.at(market, "installLocation")) ?? "";
    const list = listAt(folder);
    const listed = list && listedPlugin(folder, list, name);
    if (list && !listed) return "is no longer listed by its market";

    // A market that is a folder on this machine is read in place.
    if (markets.at(market, "source", "source") === "directory" && listed?.root && fs.isFolder(listed.root)) {
      return { ...listed, market: pluginPlace(context, folder) };
    }
    const root = installed.find((path) => fs.isFolder(path));
    return root ? { ...listed, name, root } : `is not at ${installed.join(" or ")}`;
  };
}

/** A folder among the skills that has a manifest is a plugin, which is on unless that or settings say otherwise. */
function pluginsAmongSkills(
  context: ProfileContext,
  own: string | undefined,
  isMentioned: (id: string) => boolean,
): Map<string, FoundPlugin> {
  const { fs, places, trust, readsProject } = context;
  const ofProject = within(readsProject ? places.withinProject : [], ".claude/skills")
    .filter((folder) => fs.exists(folder) && !trust.project.folderRefusal(folder));
  const plugins = new Map<string, FoundPlugin>();
  // The user's come last, and so keep their ids.
  for (const folder of [...ofProject.reverse(), ...within(own, "skills")]) {
    const names = fs.namesIn(folder);
    const probed = names.length <= MAX_FOLDERS_PROBED
      ? names
      : names.filter((it) => isMentioned(`${it}@${SKILLS_MARKET}`));
    for (const root of probed.map((name) => child(folder, name)).filter((root) => fs.exists(child(root, MANIFEST)))) {
      const manifest = manifestOf(context, { root });
      const name = pluginName(manifest, basename(root));
      const id = `${name}@${SKILLS_MARKET}`;
      plugins.set(id, { id, name, root, manifest });
    }
  }
  return plugins;
}

function sourcesOf(
  context: ProfileContext,
  plugin: FoundPlugin,
  pluginData: string | undefined,
  ofItems: Switches,
  ofSubagents: Switches,
): SourceSpec[] {
  const { name, root, listing = {}, market, manifest } = plugin;
  const place = pluginPlace(context, root, market);
  const ofPlugin: Dialect = { pluginRoot: root, pluginData, prefix: pluginName(manifest, name) };
  const dialect: Dialect = {
    ...ofPlugin,
    nameOf: (candidate) => textOrNull(candidate.written.name) ?? commandName(candidate),
    hiddenBecause: ({ written }) =>
      textOrNull(written.description) ? undefined : "A plugin's skill needs a description for that.",
  };
  // In a plugin, a subagent's folders are part of its name, and it may do without a `name` of its own.
  const nameOf: Dialect["nameOf"] = (it) => [...pathName(it).split("/").slice(0, -1), it.name].join(":");
  const named = (key: string): string[] =>
    [...manifest?.texts(key) ?? [], ...textsOf(listing[key])].map((path) => resolve(root, path));
  const namedOr = (key: string): string[] => named(key).length > 0 ? named(key) : [join(root, key)];

  // Several plugins of one market may share its root, and each then has only the skills that it lists.
  const sharesRoot = /^\.\/?$/.test(textOrNull(listing.source) ?? "") && listing.skills !== undefined;
  const usual = within(root, "skills", SKILL_FILE).find((path) => context.fs.exists(path)) ?? join(root, "skills");
  const skills = new Set([...sharesRoot ? [] : [usual], ...named("skills")]);
  return [
    ...sourcesAt("package", [...skills], claudeSkills(context.places.cwd, dialect, ofItems)),
    ...isFields(manifest?.at("commands"))
      ? declaredCommands(manifest!, root, dialect, ofItems)
      : sourcesAt("package", namedOr("commands"), claudeCommands(dialect, ofItems)),
    ...sourcesAt("package", namedOr("agents"), filesSpec("subagents", {}, { ...ofPlugin, nameOf }, ofSubagents)),
  ].map((source) => ({ ...source, ...place }));
}

/** `commands` as an object, which gives each command a name, and a file or its text. */
function declaredCommands(manifest: Settings, root: string, dialect: Dialect, switches: Switches): SourceSpec[] {
  return manifest.entries("commands").flatMap(([name, value]) => {
    const { source, content, description, argumentHint } = fieldsOf(value);
    const spec = claudeCommands({ ...dialect, nameOf: () => name, aliasOf: () => name }, switches);
    if (typeof source === "string") return sourcesAt("package", [resolve(root, source)], spec);
    const inline = { name, fields: { description, "argument-hint": argumentHint }, body: String(content) };
    return typeof content === "string" ? sourcesAt("package", [manifest.path], { ...spec, inline }) : [];
  });
}
