/** What a file lets an agent do, keeps it from doing, or tells it out of a reader's sight. None of it is a verdict. */

import { basename } from "node:path";
import { toolsGivenBy, unreadLimitKeys } from "../agents/subagent_limits.ts";
import type { Document } from "../check/document.ts";
import { type Effect, inlineCommands, type Setting } from "../check/documents/effects.ts";
import { isDroppedByClaude, type PlacedSettings } from "../check/documents/find.ts";
import { effectsOf } from "../check/documents/keys.ts";
import { authorOf } from "../check/documents/places.ts";
import { dottedKey, type SettingsDocument } from "../check/documents/settings_document.ts";
import { firstOfEach, type Project } from "../check/project.ts";
import { hiddenText } from "../check/rules/text.ts";
import type { KeyPath } from "../parse/positions.ts";
import { isMarkdown } from "../util/paths.ts";
import { firstCharacters } from "../util/text.ts";
import { fieldsOf, isFields } from "../util/values.ts";
import { hostsInCommand, hostsInProse, hostsInScript, type HostUse } from "./hosts.ts";
import { isScript, type Part, textOfPart } from "./part.ts";
import { ruleReaderFor } from "./rule_files.ts";
import { withoutSecrets } from "./secrets.ts";

/** In the order of a report. A `command` runs without the model's asking, and a `comment` is hidden on a rendered page. */
export const ABILITY_KINDS = ["hook", "command", "permission", "comment", "host", "script", "tool"] as const;

/** One thing that a set-up can do. */
export interface Ability {
  kind: typeof ABILITY_KINDS[number];
  /** The skill, command, subagent, instruction file, settings file or folder that has it. */
  name: string;
  /** The path of that one. */
  owner: string;
  /** The command line, the setting, the hidden words, the host, the script's path or the tool. */
  detail: string;
  /** The file that says so. */
  path: string;
  /** Counted from 1. */
  line: number;
}

/** An ability, or a restriction, whose absence would be one. */
export interface Sighting {
  kind: Ability["kind"] | "restriction";
  detail: string;
  line: number;
  /** The key that gives it. */
  keys?: KeyPath;
  /** A subagent that is written in a settings file. */
  subagent?: string;
  goesWithParent?: boolean;
  leeway?: number;
}

type Unplaced = Omit<Sighting, "line"> & { offset: number };

export const EVERY_TOOL = "*";
const SUBAGENTS_IN_SETTINGS = [["agent", "opencode"], ["agents", "codex"]] as const;
const LONGEST_LABEL = 100;

/** In the order of the file, and each once. */
export function sightingsIn(part: Part, project: Project): Sighting[] {
  if (part.isPrivate) return [];
  const runs = part.mayRun && isScript(part);
  const isProse = part.kind === "file" ? !runs && !!part.skill && isMarkdown(part.file.path) : part.kind !== "settings";
  const rulesIn = ruleReaderFor(part.file.path);
  if (!runs && !isProse && !part.document && !rulesIn) return [];
  const text = textOfPart(part);
  const found: Unplaced[] = [
    ...runs ? [{ kind: "script", detail: part.file.name, offset: 0 } as const, ...hosts(hostsInScript(text.text))] : [],
    ...part.document ? inKeys(part.document) : [],
    ...rulesIn?.(text.text) ?? [],
    ...isProse ? inMarkdown(text) : [],
    ...runs ? [] : invisibleText(text, project),
  ];
  return firstOfEach(found.sort((a, b) => a.offset - b.offset), identityOf)
    .map(({ offset, ...sighting }) => ({ ...sighting, line: text.locate({ offset, length: 0 }).line }));
}

export function identityOf({ kind, detail, subagent }: Omit<Sighting, "line">): string {
  return JSON.stringify([kind, detail, subagent]);
}

export function toAbility({ owner, file }: Part, { kind, detail, line, subagent }: Sighting): Ability {
  const shown = kind === "comment" || kind === "script" ? detail : withoutSecrets(detail);
  const facts = { name: subagent ?? owner.name, owner: owner.path };
  return kind === "restriction"
    ? { kind: "permission", ...facts, detail: `lifted ${shown}`, path: file.path, line }
    : { kind, ...facts, detail: shown, path: file.path, line };
}

/** The commands that run as a skill or command loads. */
export function* commandsInBody(document: Document): Generator<{ command: string; offset: number }> {
  const { text, file: { kind } } = document;
  if (kind === "bundled" || kind === "instructions" || !text.includes("!")) return;
  yield* inlineCommands(text);
  for (const { kind, text: inner, offset } of text.includes("!`") ? document.inlines() : []) {
    if (kind === "code" && text.startsWith("!`", offset - 2)) yield { command: inner.trim(), offset };
  }
}

function hosts(uses: HostUse[], at?: number): Unplaced[] {
  return uses.map(({ host, offset }) => ({ kind: "host", detail: host, offset: at ?? offset }));
}

function* inKeys(document: SettingsDocument): Generator<Unplaced> {
  const written = fieldsOf(document.value);
  const author = document.file.kind === "subagent" ? authorOf(document.file.path) : undefined;
  const unread = author ? unreadLimitKeys(author, written) : [];
  const isDropped = document.place && isDroppedByClaude(document as PlacedSettings);
  for (const effect of effectsOf(document)) {
    const { kind, keys, text, goesWithParent, leeway } = effect;
    if (kind === "note" || kind === "path" || unread.includes(String(keys[0]))) continue;
    if (kind === "restriction" && isDropped) continue;
    const { offset } = document.spanOf(keys, text);
    const subagent = keys[0] === "agent" && keys.length > 2 ? String(keys[1]) : undefined;
    if (kind !== "address") yield { kind, detail: detailOf(effect), offset, keys, subagent, goesWithParent, leeway };
    if (kind !== "restriction" && kind !== "tool") yield* hosts(hostsInCommand(text), offset);
  }

  const everyTool = (keys: KeyPath, subagent?: string): Unplaced => {
    return { kind: "tool", detail: EVERY_TOOL, offset: document.spanOf(keys).offset, subagent };
  };
  const { frontmatter } = document.source;
  const isPage = /^readme\.md$/i.test(basename(document.file.path));
  if (author && !isPage && toolsGivenBy(author, { ...frontmatter, written }).tools === null) yield everyTool([]);
  for (const [key, agent] of document.place?.role === "settings" ? SUBAGENTS_IN_SETTINGS : []) {
    for (const [name, fields] of document.place!.agents.includes(agent) ? Object.entries(written[key] ?? {}) : []) {
      // One that has a file of its own is reviewed there.
      if (!isFields(fields) || fields.config_file) continue;
      if (toolsGivenBy(agent, { written: fields, findings: [] }).tools === null) yield everyTool([key, name], name);
    }
  }
}

function detailOf({ kind, text, label, keys }: Effect & Setting): string {
  if (kind !== "permission" && kind !== "restriction") {
    return label ? `${firstCharacters(label, LONGEST_LABEL)}: ${text}` : text;
  }
  // An entry is the same one wherever it moves in its list.
  return `${dottedKey(keys.filter((key) => typeof key === "string"))}: ${text}`;
}

function invisibleText(document: Document, project: Project): Unplaced[] {
  return Array.from(hiddenText.find(document, project), ({ cause, at }) => {
    return { kind: "comment", detail: cause, offset: at?.offset ?? 0 };
  });
}

function* inMarkdown(document: Document): Generator<Unplaced> {
  const { text } = document;
  for (const { command, offset } of commandsInBody(document)) {
    yield { kind: "command", detail: command, offset };
    yield* hosts(hostsInCommand(command), offset);
  }
  for (const { kind, text: inner, offset } of document.inlines()) {
    // A definition that leads nowhere is the other way to write a comment.
    const isAside = kind === "definition" && (inner === "#" || inner === "");
    const line = isAside && text.slice(offset, offset + document.restOfLine(offset).length).replace(/^\S+/, "");
    const hidden = (kind === "comment" ? inner.replace(/^[ \t>]*<!--|-->$/g, "") : line || "").trim();
    if (hidden) yield { kind: "comment", detail: hidden, offset };
  }
  yield* hosts(hostsInProse(text));
}
