/** Faults of a plugin's, a market's, hooks' or servers' file. `deno task compare-manifests` holds them to Claude Code's. */

import { dirname, join, relative, resolve, sep } from "node:path";
import type { KeyPath } from "../../parse/positions.ts";
import { causeOf } from "../../util/diagnostic.ts";
import { MAX_WALK_DEPTH } from "../../util/limits.ts";
import { isWithin } from "../../util/paths.ts";
import { isTypoOf } from "../../util/suggest.ts";
import { quote } from "../../util/text.ts";
import { type Fields, fieldsOf, isFields, textOrNull } from "../../util/values.ts";
import type { Rule, RuleFault } from "../document.ts";
import type { Effect, Setting } from "../documents/effects.ts";
import { baseOf, isDroppedByClaude, isForClaude, pathNamedBy, type PlacedSettings } from "../documents/find.ts";
import { effectsOf } from "../documents/keys.ts";
import { manifestsOf } from "../documents/manifests.ts";
import { settingsPlaceOf } from "../documents/places.ts";
import { scriptsStartedBy } from "../documents/scripts.ts";
import { dottedKey, SettingsDocument } from "../documents/settings_document.ts";
import type { Project } from "../project.ts";

/** What Claude Code asks of a key. Any other value makes it refuse the whole manifest. */
type Demand = [key: string, holds: (value: unknown) => boolean, form: string];

const isName = (value: unknown): boolean => typeof value === "string" && /^\S+$/.test(value);
const isOptionalText = (value: unknown): boolean => value === undefined || typeof value === "string";
const OF_PLUGIN: Demand[] = [
  ["name", isName, "a name with no spaces"],
  ["author", (value) => value === undefined || isFields(value), 'an object with a "name"'],
  ["repository", isOptionalText, "text"],
  ["version", isOptionalText, "text"],
];
const OF_MARKET: Demand[] = [
  OF_PLUGIN[0],
  ["owner", isFields, 'an object with a "name"'],
  ["plugins", Array.isArray, "a list"],
];
/** Only a near miss of one of these is reported, since each release adds more. */
const CLAUDE_EVENTS = `Notification PermissionRequest PostToolUse PostToolUseFailure PreCompact PreToolUse SessionEnd
  SessionStart Stop SubagentStart SubagentStop UserPromptSubmit`.split(/\s+/);
/** A string, or else the start of a comment or a last comma. */
const LENIENCY = /"(?:[^"\\\n]|\\.)*"|(\/[/*]|,(?=\s*[\]}]))/g;

export const invalidManifest: Rule = {
  code: "invalid-manifest",
  why: "The agent drops the plugin, hook or server, often in silence, on the machine of whoever installs it.",
  reads: ["manifest"],
  *find(source, project) {
    const { file } = source;
    const place = manifestsOf(project).documents.get(file.path)?.place ?? settingsPlaceOf(file.path);
    if (!place) return;
    const document = new SettingsDocument(file, place, source) as PlacedSettings;
    const fault = syntaxFault(document);
    if (fault && document.problem?.code === "too-large") yield { ...fault, code: "too-large" };
    // Loading has a code of its own for a project's settings.
    else if (fault && place.role === "settings") yield { ...fault, code: "invalid-settings" };
    else if (fault) yield { ...fault, severity: "error" };
    if (!isFields(document.value) && place.role !== "monitors") return;
    if (isForClaude(document)) yield* refusedByClaude(document, document.value as Fields);
    if (place.role === "market") yield* marketFaults(document, project);
    for (const effect of effectsOf(document)) {
      if (effect.kind === "path") yield* pathFaults(document, effect, project);
      if (effect.kind === "hook" || effect.kind === "command") yield* missingScripts(document, effect, project);
    }
  },
};

function syntaxFault(document: PlacedSettings): RuleFault | undefined {
  const { problem, source, value, place: { role } } = document;
  const subject = "syntax";
  if (problem) {
    const offset = source.text.split("\n", (problem.line ?? 1) - 1).reduce((sum, line) => sum + line.length + 1, 0);
    return { cause: causeOf(problem), hint: problem.hint, at: source.restOfLine(offset), subject };
  }
  const mayBeBlank = role === "settings" || role === "other";
  if (!isFields(value) && role !== "monitors" && (value !== undefined || !mayBeBlank)) {
    return { cause: "The file does not hold a JSON object.", hint: "Put its content between { and }.", subject };
  }
  if (!isDroppedByClaude(document)) return undefined;
  const found = Array.from(source.text.matchAll(LENIENCY)).find(([, mark]) => mark);
  if (!found) return undefined;
  const { 1: mark, index } = found;
  const cause = `The agent claude reads plain JSON here, and drops a file that has ${
    mark === "," ? "a last comma" : "a comment"
  }.`;
  return { cause, hint: "Remove it.", at: { offset: index, length: mark.length }, subject };
}

function faultAt(document: PlacedSettings, keys: KeyPath, cause: string, hint: string, text?: string): RuleFault {
  return { cause, hint, at: document.spanOf(keys, text), subject: text ?? dottedKey(keys) };
}

function* refusedByClaude(document: PlacedSettings, fields: Fields): Generator<RuleFault> {
  const { role } = document.place;
  const ofHooks: Demand = [
    "hooks",
    (value) => isFields(value) || "modules" in fields,
    "an object with a key for each event",
  ];
  const demands = role === "plugin" ? OF_PLUGIN : role === "market" ? OF_MARKET : role === "hooks" ? [ofHooks] : [];
  for (const [key, , form] of demands.filter(([key, holds]) => !holds(fields[key]))) {
    const cause = `The agent claude refuses this file, since ${quote(key)} is ${
      key in fields ? `not ${form}` : "missing"
    }.`;
    yield faultAt(document, [key], cause, `Give it ${form}.`);
  }
  for (const event of Object.keys(fieldsOf(fields.hooks))) {
    const meant = !CLAUDE_EVENTS.includes(event) && CLAUDE_EVENTS.find((known) => isTypoOf(event, known));
    const cause = `The agent claude has no event ${quote(event)}, so its hooks never run.`;
    if (meant) yield faultAt(document, ["hooks", event], cause, `Did you mean ${quote(meant)}?`);
  }
}

function* marketFaults(document: PlacedSettings, project: Project): Generator<RuleFault> {
  const { plugins } = document.value as Fields;
  const seen = new Set<unknown>();
  for (const [index, entry] of Array.isArray(plugins) ? plugins.entries() : []) {
    const name = isFields(entry) && textOrNull(entry.name);
    if (!name) continue;
    if (seen.size === seen.add(name).size) {
      const cause = `The market lists the plugin ${quote(name)} twice.`;
      yield faultAt(document, ["plugins", index, "name"], cause, "Keep one entry, or rename one.", name);
    }
    // The plugin's manifest for this agent lies in a folder of the same name as the market's list.
    const base = baseOf(document, ["plugins", index]);
    const path = base && join(base, document.file.path.slice(document.place.base.length), "../plugin.json");
    const own = path && manifestsOf(project).documents.get(path)?.value;
    const [listed, version] = [entry, own].map((it) => isFields(it) && textOrNull(it.version));
    if (!listed || !version || listed === version) continue;
    const cause = `The market gives ${quote(name)} the version ${quote(listed)}, and its manifest says ${
      quote(version)
    }.`;
    yield {
      ...faultAt(document, ["plugins", index, "version"], cause, "Make them agree, or remove this one."),
      subject: name,
    };
  }
}

function* pathFaults(document: PlacedSettings, effect: Effect & Setting, project: Project): Generator<RuleFault> {
  const { keys, text, target } = effect;
  const { role } = document.place;
  // Loading tells of the paths in a project's settings, but for that of a subagent's own settings.
  const isOfManifest = role === "plugin" || role === "market";
  if (text.includes(":") || (!isOfManifest && keys.at(-1) !== "config_file")) return;
  const path = isOfManifest ? pathNamedBy(document, effect) : resolve(dirname(document.file.path), text);
  const base = target === "plugin" ? undefined : baseOf(document, keys);
  // What a missing or unfetched plugin lacks is no further fault.
  if (!path || (base && !project.fs.holdsAnything(base))) return;
  const fault = (lack: string, hint: string): RuleFault =>
    faultAt(document, keys, `The path ${quote(text)} in ${quote(dottedKey(keys))} ${lack}.`, hint, text);
  const isStrict = isOfManifest && isForClaude(document);
  if (isMissing(path, project) && (isStrict || !/[*$]/.test(text))) {
    return yield fault("leads to nothing", "Correct it, or remove it.");
  }
  if (!isStrict || target === "file") return;
  const refusal = (form: string, hint: string): RuleFault => fault(`is refused by claude, since it ${form}`, hint);
  const { metadata } = document.value as Fields;
  const mayBeBare = target === "plugin" && isFields(metadata) && metadata.pluginRoot;
  if (text.split("/").includes("..")) yield refusal('has ".."', "Move what it names below this folder.");
  else if (!/^\.(?:\/|$)/.test(text) && !mayBeBare) yield refusal('does not start with "./"', "Add that.");
  else if (target === "subagent" && !text.endsWith(".md")) {
    yield refusal("is no .md file", "List each file, or remove the key.");
  }
}

function* missingScripts(document: PlacedSettings, effect: Effect & Setting, project: Project): Generator<RuleFault> {
  const { keys, parent } = effect;
  const base = baseOf(document, keys);
  const isAddressOrPrompt = /url$|^(?:prompt|template|content)$/i.test(String(keys.at(-1)));
  if (!base || isAddressOrPrompt || !project.fs.holdsAnything(base) || parent.enabled === false || parent.disabled) {
    return;
  }
  const isInAgentFolder = document.place.role === "settings" ||
    dirname(document.file.path).startsWith(join(base, "/") + ".");
  const isOfPlugin = ["plugin", "market"].includes(document.place.role) ||
    (manifestsOf(project).plugins.has(base) && !isInAgentFolder);
  for (const { from, path } of scriptsStartedBy(effect)) {
    // A plugin's hooks run in other people's projects.
    if (isOfPlugin !== (from === "plugin")) continue;
    const starts = isOfPlugin ? [base] : [base, project.root];
    if (!starts.every((start) => isMissing(resolve(start, path), project))) continue;
    const cause = `The ${effect.kind} runs ${quote(path)}, which is not in the ${isOfPlugin ? "plugin" : "project"}.`;
    const isInArgs = Array.isArray(parent.args) && !String(effect.value).includes(path);
    yield faultAt(
      document,
      isInArgs ? [...keys.slice(0, -1), "args"] : keys,
      cause,
      "Add the script, or correct the path.",
      path,
    );
  }
}

/** Nothing is said of what lies outside the project or in a submodule, or of what git ignores and a build may make. */
function isMissing(path: string, project: Project): boolean {
  const { fs, root, layout } = project;
  if (!isWithin(root, path) || relative(root, path).split(sep).length > MAX_WALK_DEPTH || path.includes("\0")) {
    return false;
  }
  const nearest = fs.nearestPresent(path);
  if (nearest === path || layout.trust.project.folderRefusal(nearest)) return false;
  const mayBeSubmodule = !fs.holdsAnything(nearest) && fs.exists(join(root, ".gitmodules"));
  return !mayBeSubmodule && !project.isIgnored(path) && !project.isIgnored(join(path, "x"));
}
