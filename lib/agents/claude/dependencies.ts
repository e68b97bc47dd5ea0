/** A plugin of Claude Code's loads only if all of its `dependencies` do. */

import { satisfies } from "compare-versions";
import { type Settings, Unclear } from "../../parse/settings.ts";
import { quote } from "../../util/text.ts";
import { appendTo, asList, type Fields, isFields, textOrNull } from "../../util/values.ts";
import { type Plugin, splitPluginId } from "../plugins.ts";

/** The market of the plugins that lie among the skills. */
export const SKILLS_MARKET = "skills-dir";

export interface FoundPlugin extends Plugin {
  /** `NAME@MARKET`. */
  id: string;
  manifest?: Settings;
}

interface Dependency {
  id: string;
  /** The versions that will do. */
  range?: string;
}

/**
 * Why each of the `enabled` plugins that lacks a dependency does not load, by its id. `isElsewhere` tells the plugins
 * that are on, though not among these.
 */
export function unmetDependencies(enabled: FoundPlugin[], isElsewhere: (id: string) => boolean): Map<string, string> {
  const byId = new Map(enabled.map((plugin) => [plugin.id, plugin]));
  const idByName = new Map(enabled.map(({ id }) => [splitPluginId(id).name, id]));
  const unmet = new Map<string, string>();
  const dependents = new Map<string, string[]>();
  for (const plugin of enabled) {
    const dependencies = dependenciesOf(plugin, idByName);
    if (dependencies instanceof Unclear) unmet.set(plugin.id, dependencies.reason);
    for (const { id, range } of dependencies instanceof Unclear ? [] : dependencies) {
      const needed = byId.get(id);
      appendTo(dependents, id, plugin.id);
      if (!needed && !isElsewhere(id)) unmet.set(plugin.id, needs(plugin.id, id, "is not switched on"));
      if (needed && range && !hasVersion(needed, range)) {
        unmet.set(plugin.id, needs(plugin.id, id, `is not at the version ${quote(range)}`));
      }
    }
  }
  // A map's iterator also visits the keys that are added on the way.
  for (const id of unmet.keys()) {
    for (const dependent of dependents.get(id) ?? []) {
      if (!unmet.has(dependent)) unmet.set(dependent, needs(dependent, id, "does not load"));
    }
  }
  return unmet;
}

function needs(id: string, dependency: string, fault: string): string {
  return `The plugin ${quote(id)} needs ${quote(dependency)}, which ${fault}.`;
}

/** Each is `NAME`, `NAME@MARKET` or an object. Its market's entry speaks for a plugin that has no manifest. */
function dependenciesOf({ id, manifest, listing }: FoundPlugin, idByName: Map<string, string>): Dependency[] | Unclear {
  const written = manifest ? manifest.restrictingList(["dependencies"]) : asList(listing?.dependencies);
  if (written instanceof Unclear) return written;
  const { market: own } = splitPluginId(id);
  return written.map((item) => {
    const { name, marketplace, version }: Fields = isFields(item) ? item : { name: item };
    // Claude Code does not check a range that is written after the name, as in `kit@^1.2`.
    const named = splitPluginId(String(name).replace(/@\^[^@]*$/, ""));
    const market = textOrNull(marketplace) ?? named.market;
    const inAnyMarket = !market && own === SKILLS_MARKET ? idByName.get(named.name) : undefined;
    return { id: inAnyMarket ?? `${named.name}@${market || own}`, range: textOrNull(version) ?? undefined };
  });
}

function hasVersion({ manifest, listing }: FoundPlugin, range: string): boolean {
  try {
    return range === "*" || satisfies(String(manifest?.at("version") ?? listing?.version), range);
  } catch {
    // The library throws if either is no version.
    return false;
  }
}
