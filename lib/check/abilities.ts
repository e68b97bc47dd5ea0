/** What a file lets an agent do, or tells it out of a reader's sight. These are facts, and none is a verdict. */

import { Buffer } from "node:buffer";
import { type Json, parseJson, parseToml } from "../parse/json.ts";
import { type Failure, failure, orReport, type Report } from "../util/diagnostic.ts";
import { MAX_BUNDLED_FILE_BYTES, MAX_FILE_BYTES, MAX_FRONTMATTER_BYTES } from "../util/limits.ts";
import { isMarkdown, withSlashes } from "../util/paths.ts";
import { booleanOf, groupBy, isFields, textsOf } from "../util/values.ts";
import { bytesOf, type CheckedFile, Document, isOfSkill, lenientText } from "./document.ts";
import type { Project } from "./project.ts";
import { hiddenText } from "./rules/text.ts";

/** One thing that a skill, command or subagent can do. */
export interface Ability {
  /** A `tool` is allowed, a `command` runs as the file loads, and a `comment` is hidden on a rendered page. */
  kind: "tool" | "hook" | "command" | "script" | "host" | "comment";
  /** The skill, command, subagent, instruction file or settings file that has it. */
  name: string;
  /** The path of that one. */
  owner: string;
  /** The tool, the command line, the script's path, the host, or the hidden words. */
  detail: string;
  /** The file that says so. */
  path: string;
  /** Counted from 1. */
  line: number;
}

type Sighting = [kind: Ability["kind"], detail: string, offset: number];

/** Where a project or a plugin sets hooks and servers. */
export const SETTINGS_FILE =
  /\/(?:\.?mcp|hooks|plugin|opencode|gemini-extension|\.(?:claude|gemini)\/settings(?:\.local)?|\.github\/hooks\/[^/]+)\.jsonc?$|\/\.codex\/config\.toml$/;
const ACTION_KEYS = ["command", "bash", "powershell", "url", "httpUrl", "prompt"];
const TOOL_NAME = /[^\s,()]+(?:\((?:[^()]|\([^()]*\)){0,999}\)?)?/g;
/** Claude Code and opencode run the first form, Claude Code the second too, and Gemini the third. */
const INLINE_COMMAND = /(?<!\S)!`([^`]+)`|```!([^]*?)(?:```|$)|!\{((?:[^{}]|\{\{?[^{}]*\}\}?){1,9999})\}/g;
const SCRIPT_NAME =
  /\.(?:(?:ba|z|fi)?sh|py[cw]?|[cm]?[jt]sx?|rb|pl|php|lua|r|go|rs|swift|java|cs|ps1|bat|cmd|vbs|scpt|applescript|exe|jar|wasm)$|(?:^|\/)(?:makefile|justfile|package\.json)$/i;
/** A shebang, or the start of a program for Linux or macOS. */
const SCRIPT_START = /^(?:#!|.ELF|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe)/;
/** A URL, `user@host:`, or a bare host and path after a program that fetches. */
const ADDRESS =
  /\b(?:https?|wss?|ftp|ssh|git):\/\/([^\s"'`<>()/\\?#,;|]{1,300})|\b\w{1,32}@([\w.-]{1,200}\.[a-z]{2,20}):|\b(?:curl|wget) (?:-\S{1,20} ){0,9}["']?([\w.-]{1,200}\.[a-z]{2,20})\//gi;
/** In Markdown most addresses are for reading, so one counts only on a line that contacts it. */
const CONTACTS =
  /\b(?:curl|wget|iwr|irm|invoke-\w+|(?:web)?fetch|download|upload|post|send|clone|install|requests\.\w+)\b/i;
const CODE_COMMENT = /^\s*(?:# |\/\/ |\* )/;
/** These name XML's and JSON's vocabularies, and nothing is fetched from them. */
const NAMESPACES = ["www.w3.org", "schemas.openxmlformats.org", "schemas.microsoft.com", "purl.org", "json-schema.org"];

/** Those of a file and of all that it bundles. What cannot be read is reported, since it may hold more. */
export function abilitiesOf(file: CheckedFile, project: Project, report: Report): Ability[] {
  return [file, ...file.bundled ?? []].flatMap((part) => {
    const bytes = orReport(reviewedBytes(part), report);
    const start = Buffer.from(bytes?.subarray(0, 4) ?? []).toString("latin1");
    const isScript = part !== file && (SCRIPT_NAME.test(part.name) || SCRIPT_START.test(start));
    const isSettings = SETTINGS_FILE.test(withSlashes(part.path));
    if (!isScript && !isSettings && part !== file && !isMarkdown(part.path)) return [];
    const document = new Document(part, lenientText(bytes));
    const sightings: Sighting[] = isScript
      ? [["script", part.name, 0], ...hostsIn(document.text, (line) => !CODE_COMMENT.test(line))]
      : isSettings
      ? [...inFields(document.text, orReport(settingsIn(document, project), report)?.value)]
      : [...inFields(document.text, document.frontmatter.written), ...inMarkdown(document, project)];
    const firsts = groupBy(sightings.sort((a, b) => a[2] - b[2]), ([kind, detail]) => `${kind} ${detail}`);
    return Array.from(firsts.values(), ([[kind, detail, offset]]): Ability => {
      const { line } = document.locate({ offset, length: 0 });
      return { kind, name: file.name, owner: file.path, detail, path: part.path, line };
    });
  });
}

export function reviewedBytes(file: CheckedFile): Uint8Array | Failure {
  return bytesOf(file, isOfSkill(file) ? MAX_BUNDLED_FILE_BYTES : MAX_FILE_BYTES);
}

function settingsIn({ file: { path }, text }: Document, project: Project): Json | Failure {
  if (!project.isIgnored(path)) {
    return path.endsWith(".toml") ? parseToml(text, path) : parseJson(text, path, "invalid-settings");
  }
  const cause = "These settings are ignored by git, so they may hold secrets, and were not reviewed.";
  return failure("invalid-settings", path, cause, "Read them yourself, if they are not your own.");
}

/** `fields` are what the start of `text` holds, as frontmatter or as settings. */
function* inFields(text: string, fields: unknown): Generator<Sighting> {
  if (!isFields(fields)) return;
  const head = text.slice(0, MAX_FRONTMATTER_BYTES);
  const offsetOf = (key: string, value: string): number => {
    const start = Math.max(0, head.search(new RegExp(`^["' \\t[]*${key}\\b`, "m")));
    const spellings = [JSON.stringify(value).slice(1, -1), value.split("\n")[0], value.split(" ")[0]];
    return spellings.map((spelling) => head.indexOf(spelling, start)).find((offset) => offset >= 0) ?? start;
  };
  for (const key of ["allowed-tools", "tools", "permissions"]) {
    const value = key === "permissions" && isFields(fields[key]) ? fields[key].allow : fields[key];
    // opencode has a map of switches.
    const lists = isFields(value) ? Object.keys(value).filter((tool) => booleanOf(value[tool])) : textsOf(value);
    for (const tool of lists.flatMap((list) => list.match(TOOL_NAME) ?? [])) yield ["tool", tool, offsetOf(key, tool)];
  }
  for (const key of ["hooks", "mcpServers", "mcp_servers", "mcp"]) {
    const value = fields[key];
    for (const [event, handlers] of isFields(value) ? Object.entries(value) : [[key, value]]) {
      // A manifest may only name the file that has them.
      for (const action of [...textsOf(handlers).filter((text) => !text.endsWith(".json")), ...actionsIn(handlers)]) {
        const offset = offsetOf(key, action);
        yield [key === "hooks" ? "hook" : "command", `${event}: ${action}`, offset];
        for (const [kind, host] of hostsIn(action, () => true)) yield [kind, host, offset];
      }
    }
  }
}

/** Each command line, address or prompt of a hook or a server, however they are nested. */
function actionsIn(value: unknown): string[] {
  if (!isFields(value)) return Array.isArray(value) ? value.flatMap(actionsIn) : [];
  const own = ACTION_KEYS.map((key) => textsOf(value[key])).filter((words) => words.length > 0);
  return [...own.map((words) => [...words, ...textsOf(value.args)].join(" ")), ...actionsIn(Object.values(value))];
}

function* inMarkdown(document: Document, project: Project): Generator<Sighting> {
  const { text, file: { kind } } = document;
  const runsCommands = kind !== "bundled" && kind !== "instructions";
  for (const { 1: span, 2: block, 3: braced, index } of runsCommands ? text.matchAll(INLINE_COMMAND) : []) {
    const command = (span ?? block ?? braced).trim();
    yield ["command", command, index];
    for (const [kind, host] of hostsIn(command, () => true)) yield [kind, host, index];
  }
  for (const { kind, text: inner, offset } of document.inlines()) {
    if (kind === "code" && runsCommands && text.startsWith("!`", offset - 2)) yield ["command", inner.trim(), offset];
    // A definition that leads nowhere is the other way to write a comment.
    const isAside = kind === "definition" && (inner === "#" || inner === "");
    const line = isAside && text.slice(offset, offset + document.restOfLine(offset).length).replace(/^\S+/, "");
    const hidden = (kind === "comment" ? inner.replace(/^[ \t>]*<!--|-->$/g, "") : line || "").trim();
    if (hidden) yield ["comment", hidden, offset];
  }
  for (const { cause, at } of hiddenText.find(document, project)) yield ["comment", cause, at?.offset ?? 0];
  yield* hostsIn(text, (line) => CONTACTS.test(line.replace(/:\/\/\S*/g, "")));
}

function* hostsIn(text: string, counts: (line: string) => boolean): Generator<Sighting> {
  // A backslash goes on with a command on the next line.
  for (const { 0: line, index } of text.replaceAll("\\\n", "  ").matchAll(/.+/g)) {
    const addresses = [...line.matchAll(ADDRESS)];
    for (const { 1: url, 2: login, 3: bare, index: at } of addresses.length > 0 && counts(line) ? addresses : []) {
      // What stands before an `@` is a user's name, however much it looks like a host.
      const host = (url ?? login ?? bare).replace(/^.*@/, "").replace(/(?::[^\]]*|[.*]+)$/, "").toLowerCase();
      if (host && !NAMESPACES.includes(host)) yield ["host", host, index + at];
    }
  }
}
