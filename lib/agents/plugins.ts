/** What several agents' plugins have in common. Claude Code and Copilot write switches and markets in one way. */

import { resolve } from "node:path";
import { compareVersions as compare, validateStrict } from "compare-versions";
import { isHome } from "../fs/git.ts";
import type { AgentSettings, Place, ProfileContext } from "../load/profile.ts";
import type { Settings } from "../parse/settings.ts";
import { resolveTyped } from "../util/host.ts";
import { MAX_PLUGIN_NAME_LENGTH } from "../util/limits.ts";
import { isWithin } from "../util/paths.ts";
import { asList, booleanOf, type Fields, isFields, memoized, textOrNull } from "../util/values.ts";
import { within } from "./folders.ts";
import { lastEntry } from "./switches.ts";

// `semver` would compile all its expressions on every start.

const MARKETS = "extraKnownMarketplaces";

export interface Plugin {
  name: string;
  root: string;
  /** Its entry in its market's list. */
  listing?: Fields;
  /** What holds for the market that says where it is. */
  market?: PluginPlace;
}

type PluginPlace = Pick<Place, "fromProject" | "reader">;

/** `on` has each id, `NAME@MARKET`, with the file that switches it on. One that no file mentions is not off either. */
export function pluginSwitches(settings: Settings[]): { on: Map<string, Settings>; isOff(id: string): boolean } {
  const decision = lastEntry(settings, "enabledPlugins", (value) => !booleanOf(value) && "off");
  const mentions = settings.flatMap((file) => file.entries("enabledPlugins").map(([id]) => [id, file] as const));
  return { on: new Map(mentions.filter(([id]) => !decision(id))), isOff: (id) => !!decision(id) };
}

export function splitPluginId(id: string): { name: string; market: string } {
  const [, name = id, market = ""] = /^(.+)@([^@]+)$/.exec(id) ?? [];
  return { name, market };
}

/**
 * Finds a plugin whose market the settings declare as a folder. Such a plugin is read in place, and need not be
 * installed. `lists` are the names that the market's list may have.
 */
export function localPluginFinder(
  context: ProfileContext,
  settings: AgentSettings[],
  lists: string[],
): (id: string) => Plugin | undefined {
  const { fs, host, places: { cwd, projectRoot } } = context;
  const marketNamed = memoized((market) => {
    // The user's come first, so that a project cannot put its own folder in the place of the user's market.
    const file = settings.find((file) => file.at(MARKETS, market));
    const path = file?.at(MARKETS, market, "source", "source") === "directory" &&
      textOrNull(file.at(MARKETS, market, "source", "path"));
    if (!path) return undefined;
    const places = [projectRoot, cwd].map((base) => resolveTyped(host, path, base));
    const folder = places.find((place) => fs.isFolder(place)) ?? places[0];
    const place = pluginPlace(context, folder, { fromProject: file.scope === "project", reader: file.reader });
    const [list] = context.settings("package", within(folder, ...lists), place.reader);
    return list && { folder, list, place };
  });
  return (id) => {
    const { name, market } = splitPluginId(id);
    const found = marketNamed(market);
    const plugin = found && listedPlugin(found.folder, found.list, name);
    return plugin?.root ? { ...plugin, market: found!.place } : undefined;
  };
}

/** A plugin as the list of the market in `folder` has it. Its root is empty if the market fetches it from elsewhere. */
export function listedPlugin(folder: string, list: Settings, name: string): Plugin | undefined {
  const listing = asList(list.at("plugins")).filter(isFields).find((entry) => entry.name === name);
  if (typeof listing?.source !== "string") return listing && { name, root: "", listing };
  const base = listing.source.startsWith(".") ? "" : textOrNull(list.at("metadata", "pluginRoot")) ?? "";
  return { name, root: resolve(folder, base, listing.source), listing };
}

/**
 * The user may have chosen to install it, but a plugin is the clone's if it lies inside the clone, or the clone says
 * where it is. `namer` is what holds for the file that does.
 */
export function pluginPlace(context: ProfileContext, root: string, namer?: PluginPlace): PluginPlace {
  const { fs, host, trust, places: { projectRoot } } = context;
  const fromProject = namer?.fromProject || (isWithin(projectRoot, root) && !isHome(fs, host, projectRoot));
  if (!fromProject) return { fromProject, reader: trust.open };
  return { fromProject, reader: trust.narrowed(namer?.fromProject ? namer.reader : trust.project, fs.canonical(root)) };
}

/** A plugin's name is repeated in each of its skills' names, so a long one is refused. */
export function pluginName(manifest: Settings | undefined, otherwise: string): string {
  const name = textOrNull(manifest?.at("name"));
  if (name && name.length <= MAX_PLUGIN_NAME_LENGTH) return name;
  if (name) manifest!.invalid(["name"], `is past the limit of ${MAX_PLUGIN_NAME_LENGTH} characters`, "Shorten it.");
  return otherwise.slice(0, MAX_PLUGIN_NAME_LENGTH);
}

/** Lowest first. A version that is not semver ranks below all that are. */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [a, b].map((version) => version.trim().replace(/^[=v]+/, ""));
  const [isLeftValid, isRightValid] = [left, right].map(validateStrict);
  return isLeftValid && isRightValid ? compare(left, right) : Number(isLeftValid) - Number(isRightValid);
}
