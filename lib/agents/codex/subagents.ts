/** Codex's subagents: TOML files in an `agents` folder, and the `[agents.NAME]` tables of `config.toml`. */

import { dirname } from "node:path";
import type { AgentSettings, InlineItem, ProfileContext, SourceSpec } from "../../load/profile.ts";
import { resolveTyped } from "../../util/host.ts";
import { quote } from "../../util/text.ts";
import { type Fields, isFields, textOrNull } from "../../util/values.ts";
import { within } from "../folders.ts";
import { filesSpec, lacksName, sourcesAt, sourcesUp, tomlWithBody } from "../sources.ts";
import { anySwitch, lastBoolean, layered } from "../switches.ts";

export const DEVELOPER_INSTRUCTIONS = "developer_instructions";

/** The tables of one name, merged key by key. */
interface RoleTable {
  key: string;
  /** The highest file that has one. */
  file: AgentSettings;
  description?: unknown;
  /** Its own settings, and the file that names them. */
  config?: { path: string; namer: AgentSettings };
}

/** `distrust` says why the project's do not load, if they do not. */
export function codexSubagents(
  context: ProfileContext,
  settings: AgentSettings[],
  folders: { project: string[]; own?: string },
  distrust?: string,
): SourceSpec[] {
  const roles = rolesIn(context, settings.filter(({ scope }) => context.keeps(scope)));
  const offBecause = layered(context, settings, (files) => lastBoolean(files, () => ["agents", "enabled"]));
  const named = new Map(roles.map(({ key, config }) => [config?.path, key]));
  const files = filesSpec("subagents", { ending: ".toml" }, {
    parseText: tomlWithBody(DEVELOPER_INSTRUCTIONS),
    skippedBecause(candidate) {
      const key = named.get(candidate.file.path);
      return key ? `It is read as the "config_file" of [agents.${key}].` : lacksName(candidate);
    },
  }, { offBecause });
  const tables = (scope: AgentSettings["scope"]): SourceSpec[] =>
    roles.filter(({ file }) => file.scope === scope).flatMap((role) => {
      const inline = itemOf(context, role);
      const spec = { ...filesSpec("subagents", {}, {}, { offBecause }), reader: role.file.reader, inline };
      return inline ? sourcesAt(scope, [role.file.path], spec) : [];
    });
  const ofProject = { ...files, switches: { offBecause: anySwitch(() => distrust, offBecause) } };
  return [
    ...tables("project"),
    ...sourcesUp(context, folders.project, [".codex/agents"], ofProject),
    ...tables("user"),
    ...sourcesAt("user", within(folders.own, "agents"), files),
  ];
}

function rolesIn({ host }: ProfileContext, settings: AgentSettings[]): RoleTable[] {
  const roles = new Map<string, RoleTable>();
  for (const file of settings) {
    // Beside the tables are options, such as `max_threads`.
    for (const [key, table] of file.entries("agents")) {
      if (!isFields(table)) continue;
      const [lower, typed] = [roles.get(key), textOrNull(table.config_file)];
      const config = typed ? { path: resolveTyped(host, typed, dirname(file.path)), namer: file } : lower?.config;
      roles.set(key, { key, file, description: table.description ?? lower?.description, config });
    }
  }
  return [...roles.values()];
}

/** The role's own file outranks its table. If that cannot be read there is no subagent, since it may hold a limit. */
function itemOf(context: ProfileContext, { key, description, config }: RoleTable): InlineItem | undefined {
  const fields = config ? fieldsIn(context, key, config) : {};
  if (!fields) return undefined;
  const { [DEVELOPER_INSTRUCTIONS]: body, ...rest } = fields;
  // An item's fields become frontmatter, which has no place for TOML's large integers.
  const json = JSON.stringify({ description, ...rest }, (_, it) => typeof it === "bigint" ? String(it) : it);
  return { name: textOrNull(fields.name) ?? key, fields: JSON.parse(json), body: textOrNull(body) ?? "" };
}

function fieldsIn(context: ProfileContext, key: string, config: NonNullable<RoleTable["config"]>): Fields | undefined {
  const { path, namer } = config;
  if (path.endsWith(".toml") && context.fs.stat(path)) {
    const [file] = context.settings(namer.scope, [path], namer.reader);
    return file && !file.isBroken ? file.at() as Fields : undefined;
  }
  const cause = `The "config_file" of ${quote(`agents.${key}`)} names no .toml file, so that subagent does not load.`;
  namer.warn("agents", cause, "Correct the path, which starts from this file's folder.", "missing-path");
}
