/**
 * opencode makes one agent of all that has its name: each `agent.NAME` in settings, and each `NAME.md`. The later
 * outranks the earlier key by key, and the `permission` at the top of the settings lies under them all.
 */

import { join } from "node:path";
import type { Reader } from "../../fs/reader.ts";
import type { AgentSettings, ProfileContext } from "../../load/profile.ts";
import type { Candidate, Dialect } from "../../parse/dialect.ts";
import { blockOf, parseFrontmatter } from "../../parse/frontmatter.ts";
import { isPermitting, permissionOf } from "../../parse/permission.ts";
import { type Settings, Unclear } from "../../parse/settings.ts";
import { isLimitKey } from "../../parse/subagent.ts";
import { commonLimits, toolLimitsIn } from "../../parse/tools.ts";
import { Failure } from "../../util/diagnostic.ts";
import { isWithin } from "../../util/paths.ts";
import { booleanOf, type Fields, isFields, once } from "../../util/values.ts";

/** A place where an agent may be defined. */
export type Layer = AgentSettings | { folder: string; reader: Reader };

/** opencode's own agents that are no subagents, unless `mode` says so. */
export const PRIMARY_AGENTS = ["build", "plan", "title", "summary", "compaction"];
/** What the text of a broken file must hold to limit an agent. */
const SIGN = /permission|tools/;

export function isSettings(layer: Layer): layer is AgentSettings {
  return !("folder" in layer);
}

/** `layers` are lowest first. */
export function layeredSubagent(context: ProfileContext, layers: Layer[]): Dialect["completeSubagent"] {
  const inherited = once(() => merged(layers.filter(isSettings).map((file) => limitsAt(file, []))));
  return (candidate) => {
    const base = inherited();
    const all = merged(layers.map((layer) => fieldsIn(context, layer, candidate)));
    if (typeof base === "string") return base;
    if (typeof all === "string") return all;
    const mode = all.mode ?? (PRIMARY_AGENTS.includes(candidate.name) ? "primary" : "all");
    if (mode === "primary") return 'It has "mode: primary", and so is no subagent.';
    if (booleanOf(all.disable ?? false) !== false) return 'It has "disable: true". Remove that.';

    const limits = toolLimitsIn(all, permissionOf(base));
    if (!context.isLocked) return { written: all, limits };
    // The lock has only this one definition, so the others may take tools away and nothing else.
    return { written: candidate.written, limits: commonLimits(limits, toolLimitsIn(candidate.written)) };
  };
}

/** What one layer says of the agent, or why that cannot be made out. */
function fieldsIn(context: ProfileContext, layer: Layer, { name, written, source }: Candidate): Fields | string {
  if (isSettings(layer)) {
    const [limits, entry] = [limitsAt(layer, ["agent", name]), layer.at("agent", name)];
    if (typeof limits === "string" || !isFields(entry)) return limits;
    return { ...context.keeps(layer.scope) ? entry : onlyRestrictions(entry), ...limits };
  }
  if (layer.folder === source.path) return withOnePermission(written);
  const path = join(layer.folder, `${name}.md`);
  if (!isWithin(layer.folder, path) || !layer.reader.fs.stat(path)) return {};
  const bytes = layer.reader.bytes(path);
  const block = bytes instanceof Failure ? bytes : blockOf(bytes, path);
  const frontmatter = block instanceof Failure ? block : parseFrontmatter(block);
  if (!(frontmatter instanceof Failure)) return withOnePermission(onlyRestrictions(frontmatter.written));
  if (frontmatter.diagnostic.code === "no-frontmatter") return {};
  return `${path} cannot be made out, and may limit it. Correct that file.`;
}

function limitsAt(file: Settings, owner: string[]): Fields | string {
  const [tools, permission] = ["tools", "permission"].map((key) => file.restriction([...owner, key], SIGN));
  const unclear = [tools, permission].find((value) => value instanceof Unclear);
  if (unclear) return unclear.reason;
  const fields = withOnePermission({ tools, permission });
  if (!file.isInDoubt([...owner, "tools"]) && !file.isInDoubt([...owner, "permission"])) return fields;
  const denials = Object.entries(permissionOf(fields)).filter(([, answer]) => !isPermitting(answer));
  return { ...fields, permission: Object.fromEntries(denials) };
}

/** The older `tools` joins `permission` before the layers are merged. A list is another agent's form, and stays. */
function withOnePermission(fields: Fields): Fields {
  return { ...fields, tools: isFields(fields.tools) ? undefined : fields.tools, permission: permissionOf(fields) };
}

function onlyRestrictions(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).filter(([key]) => isLimitKey(key) || ["mode", "disable"].includes(key)),
  );
}

/** The layers as one, or the first reason why one is unclear. */
function merged(layers: (Fields | string)[]): Fields | string {
  return layers.find((layer) => typeof layer === "string") ?? layers.filter(isFields).reduce(mergeDeep, {});
}

/** A key keeps its first place, which matters since the last rule that matches wins. */
function mergeDeep(lower: Fields, higher: Fields): Fields {
  const values = new Map(Object.entries(lower));
  for (const [key, value] of Object.entries(higher)) {
    const earlier = values.get(key);
    values.set(key, isFields(earlier) && isFields(value) ? mergeDeep(earlier, value) : value ?? earlier);
  }
  return Object.fromEntries(values);
}
