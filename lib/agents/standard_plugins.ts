/** The Agent Plugins standard, in which a plugin is known by the `$schema` of a `plugin.json` at its root. */

import type { Settings } from "../parse/settings.ts";
import { quote } from "../util/text.ts";
import { textOrNull } from "../util/values.ts";

export const STANDARD_MANIFEST = "plugin.json";

const SCHEMAS = "https://agent-plugins.org/schemas/";
const NAME = /^(?!.*(?:--|\.\.))[a-z0-9](?:[a-z0-9.-]{0,62}[a-z0-9])?$/;

/** True if the manifest is written to the standard. No other manifest of that plugin then counts. */
export function isStandard(manifest: Settings | undefined): boolean {
  return textOrNull(manifest?.at("$schema"))?.startsWith(SCHEMAS) ?? false;
}

/** The plugin's name, or `undefined`, with a warning, if an agent that knows these `versions` must reject it. */
export function standardName(manifest: Settings, versions: string[]): string | undefined {
  const [schema, name] = [manifest.at("$schema"), manifest.at("name")];
  const known = versions.map((version) => `${SCHEMAS}${version}/plugin.schema.json`);
  if (!known.includes(String(schema))) {
    const cause = "This agent does not know that version of Agent Plugins, and loads nothing of the plugin.";
    manifest.warn("$schema", cause, `Set "$schema" to ${quote(known[0])}.`);
  } else if (typeof name !== "string" || !NAME.test(name)) {
    const hint = "Use up to 64 lowercase letters and digits, with single hyphens or dots between them.";
    manifest.warn("name", 'The plugin has no valid "name", so nothing of it loads.', hint);
  } else return name;
}
