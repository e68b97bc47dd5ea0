/** Finds the settings and manifests among some files, and those that they name in turn. */

import { basename, dirname, join, resolve } from "node:path";
import { fileTypeOf, type Reader } from "../../fs/reader.ts";
import { strictJson } from "../../parse/json.ts";
import { valueOf } from "../../util/diagnostic.ts";
import { isFields, textOrNull } from "../../util/values.ts";
import { bytesOf, type CheckedFile } from "../document.ts";
import type { Project } from "../project.ts";
import type { Effect, Setting } from "./effects.ts";
import { effectsOf } from "./keys.ts";
import { type SettingsPlace, settingsPlaceOf } from "./places.ts";
import { SettingsDocument } from "./settings_document.ts";

export type PlacedSettings = SettingsDocument & { place: SettingsPlace };

export interface FoundSettings {
  /** By path. */
  documents: Map<string, PlacedSettings>;
  /** The folders that a manifest or a market shows to be plugins. */
  plugins: Set<string>;
}

const PLUGIN_PARTS = ["skills", "agents", "commands"];
/** The folder variables that a path in a manifest may start with. */
const OWN_FOLDER = /^\$\{(?:\w*PLUGIN_ROOT|extensionPath)\}/;

export function findSettings(paths: Iterable<string>, reader: Reader, project: Project): FoundSettings {
  const { fs } = reader;
  const documents = new Map<string, PlacedSettings>();
  const plugins = new Set<string>();
  const add = (path: string, place: SettingsPlace): void => {
    if (documents.has(path) && !documents.get(path)!.place.isAmbiguous) return;
    const file = plainFile(path, reader, project);
    documents.set(path, SettingsDocument.of(file, bytesOf(file), place) as PlacedSettings);
  };
  const addPlugin = (base: string): void => {
    plugins.add(base);
    const path = join(base, "settings.json");
    if (fs.isFile(path)) add(path, { role: "settings", agents: ["claude"], base });
  };

  for (const path of paths) {
    const place = settingsPlaceOf(path) ?? piPackageAt(path, reader);
    if (place) add(path, place);
  }
  for (const document of [...documents.values()]) {
    const { place } = document;
    if (place.role !== "plugin" && place.role !== "market") continue;
    if (place.role === "plugin" && (!place.isAmbiguous || isAgentPlugin(document, reader))) addPlugin(place.base);
    for (const effect of effectsOf(document).filter(({ kind }) => kind === "path")) {
      const [base, path] = [baseOf(document, effect.keys), pathNamedBy(document, effect)];
      const { target } = effect;
      if (!base || !path || !reader.allows(fs.canonical(path))) continue;
      if (target === "plugin" && fs.isFolder(path)) addPlugin(path);
      const isSettings = target === "hooks" || target === "servers" || target === "monitors";
      if (isSettings && /\.json$/i.test(path) && fs.isFile(path)) {
        add(path, { role: target, agents: place.agents, base });
      }
    }
  }
  return { documents, plugins };
}

/** A file that is no skill, command or subagent. Not even the name of one that is refused may be told. */
export function plainFile(path: string, reader: Reader, project: Project): CheckedFile {
  const resolved = reader.fs.canonical(path);
  // A program is often linked under a second name beside it, as `pip3` is.
  const isSecondName = dirname(resolved) === reader.fs.canonical(dirname(path)) && !basename(resolved).includes(".");
  const types = [fileTypeOf(path), ...isSecondName && !basename(path).includes(".") ? [fileTypeOf(resolved)] : []];
  const realPath = reader.refusal({ path, realPath: resolved }, types) ? path : resolved;
  return { kind: "instructions", name: project.nameOf(path), path, realPath, types, source: { path, reader } };
}

/** Where the relative paths under a key start. A market's entry has none if its plugin is fetched from elsewhere. */
export function baseOf({ place, value }: PlacedSettings, [list, index]: Setting["keys"]): string | undefined {
  if (place.role !== "market" || list !== "plugins" || !isFields(value)) return place.base;
  const { plugins, metadata } = value;
  const { source } = Array.isArray(plugins) && isFields(plugins[Number(index)])
    ? plugins[Number(index)]
    : { source: "" };
  const local = textOrNull(isFields(source) && source.source === "local" ? source.path : source);
  if (!local || local.includes(":")) return undefined;
  const shared = local.startsWith(".") || !isFields(metadata) ? null : textOrNull(metadata.pluginRoot);
  return resolve(place.base, shared ?? "", local);
}

/** The path that an effect of the kind `path` leads to. */
export function pathNamedBy(document: PlacedSettings, { keys, target, text }: Effect & Setting): string | undefined {
  const base = baseOf(document, keys);
  return base &&
    (target === "plugin" && document.place.role === "market" ? base : resolve(base, text.replace(OWN_FOLDER, ".")));
}

/** A plugin that has no manifest for Claude Code may keep hooks and servers under the same names for another agent. */
export function isForClaude({ file: { path, source }, place: { agents, base, isAmbiguous } }: PlacedSettings): boolean {
  if (agents[0] !== "claude") return false;
  return !isAmbiguous ||
    (basename(dirname(path)) === "hooks" && source.reader.fs.isFolder(join(base, ".claude-plugin")));
}

/** Loading forgives a comment or a last comma. Claude Code does not, and then reads nothing of the file. */
export function isDroppedByClaude(document: PlacedSettings): boolean {
  return document.value !== undefined && isForClaude(document) && strictJson(document.source.text) === undefined;
}

/** Many programs have a `plugin.json`. */
function isAgentPlugin({ value, place }: PlacedSettings, { fs }: Reader): boolean {
  const schema = isFields(value) ? textOrNull(value.$schema) : null;
  return schema?.includes("agent-plugins.org") || PLUGIN_PARTS.some((part) => fs.isFolder(join(place.base, part)));
}

function piPackageAt(path: string, reader: Reader): SettingsPlace | undefined {
  const isPackage = /[\\/]package\.json$/.test(path) && /"pi"\s*:\s*\{/.test(valueOf(reader.text(path)) ?? "");
  return isPackage ? { role: "other", agents: ["pi"], base: dirname(path) } : undefined;
}
