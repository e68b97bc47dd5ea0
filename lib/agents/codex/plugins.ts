/** Codex's plugins, which hold only skills. */

import { basename, dirname, join } from "node:path";
import type { Reader } from "../../fs/reader.ts";
import type { ProfileContext, SourceSpec } from "../../load/profile.ts";
import type { Dialect } from "../../parse/dialect.ts";
import { readSettings, type Settings } from "../../parse/settings.ts";
import { memoized } from "../../util/values.ts";
import { within } from "../folders.ts";
import { compareVersions, pluginName } from "../plugins.ts";
import { type KindSpec, sourcesAt } from "../sources.ts";
import { isStandard, STANDARD_MANIFEST, standardName } from "../standard_plugins.ts";
import { lastBoolean } from "../switches.ts";

const MANIFESTS = [".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json"];
/** On installing a plugin, Codex writes a skill here for each of its commands. */
const FROM_COMMANDS = ".codex-plugin/migrated-command-skills";
const PLUGIN_ID = /^\w[\w.-]*@\w[\w.-]*$/;

/** A skill that really lies at or below a plugin's manifest bears that plugin's name, even in the project itself. */
export function pluginNamer({ report }: ProfileContext): Dialect["nameOf"] {
  const finderFor = memoized((reader: Reader) => {
    const pluginOf = memoized((folder): string | undefined => {
      if (!reader.allows(folder)) return undefined;
      const path = within(folder, ...MANIFESTS).find((path) => reader.fs.exists(path));
      if (!path) return folder === dirname(folder) ? undefined : pluginOf(dirname(folder));
      const manifest = readSettings(reader, path, report);
      return manifest && !manifest.isBroken ? pluginName(manifest, basename(folder)) : undefined;
    });
    return pluginOf;
  });
  return ({ name, file, source: { reader } }) => {
    const plugin = finderFor(reader)(dirname(file.realPath));
    return plugin ? `${plugin}:${name}` : name;
  };
}

/** Each plugin that is switched on is read from the highest version in the cache. */
export function pluginSources(
  context: ProfileContext,
  own: string,
  settings: Settings[],
  skills: KindSpec,
): SourceSpec[] {
  const ids = new Set(settings.flatMap((file) => file.entries("plugins").map(([id]) => id)));
  const isOff = lastBoolean(settings, (id) => ["plugins", id, "enabled"]);
  return [...ids].filter((id) => PLUGIN_ID.test(id) && !isOff(id)).flatMap((id) => {
    const cache = join(own, "plugins/cache", ...id.split("@").reverse());
    const [root] = within(cache, ...context.fs.namesIn(cache).sort(compareVersions).slice(-1));
    const [standard] = context.settings("package", within(root, STANDARD_MANIFEST));
    if (isStandard(standard)) return standardSources(root, standardName(standard, ["1.0.0"]), skills);
    const [manifest] = context.settings("package", within(root, ...MANIFESTS)).filter(({ isBroken }) => !isBroken);
    const folders = manifest ? [...manifest.textsOr("skills", "skills"), FROM_COMMANDS] : [];
    return sourcesAt("package", within(root, ...folders), skills);
  });
}

/** In the standard, a plugin's skills are the direct children of its `skills`. */
function standardSources(root: string, name: string | undefined, { rules, dialect, ...spec }: KindSpec): SourceSpec[] {
  return sourcesAt("package", name ? [join(root, "skills")] : [], {
    ...spec,
    rules: { ...rules, levels: 1 },
    dialect: { ...dialect, nameOf: (candidate) => `${name}:${candidate.name}` },
  });
}
