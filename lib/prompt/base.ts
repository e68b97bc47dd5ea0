/** How a prompt opens: with the caller's own base or the default one, and then what is appended to it. */

import { join } from "node:path";
import { DISK } from "../fs/file_system.ts";
import { diagnostic, orThrow, type Report, usageError } from "../util/diagnostic.ts";
import { hiddenTextFinding } from "../util/hidden_text.ts";
import { type Host, resolveTyped } from "../util/host.ts";
import { inertPath, inertText } from "../util/markup.ts";
import { asList } from "../util/values.ts";
import type { PromptBuild, PromptOptions } from "./options.ts";

export const DEFAULT_TOOLS = ["read", "bash", "edit", "write"];

const BUILT_IN_SNIPPETS = new Map([
  ["read", "Show what a file holds"],
  ["bash", "Run a shell command and see its output"],
  ["edit", "Change part of a file by replacing exact text"],
  ["write", "Create a file, or replace one whole"],
  ["grep", "Search inside files for a pattern"],
  ["find", "Find files by name or glob"],
  ["ls", "List what a folder holds"],
]);

const MANUAL_PARTS = [["Overview", "README.md"], ["Reference", "docs"], ["Examples", "examples"]];

export function customBase({ catalog: { host, systemPrompt }, settings, report }: PromptBuild): string | undefined {
  const { customPrompt, systemFile } = settings;
  if (customPrompt?.trim() && systemFile !== undefined) {
    throw usageError(host.cwd, "A custom prompt is given both as text and as a file.", "Give only one.");
  }
  const named = systemFile === undefined ? customPrompt : readNamedFile(host, systemFile, report);
  return named?.trim() ? named : systemPrompt && inertText(systemPrompt.content);
}

export function bringsOwnAppend({ appendSystemPrompt, appendFile }: PromptOptions): boolean {
  return asList(appendSystemPrompt).length + asList(appendFile).length > 0;
}

export function appendedTexts({ catalog, settings, report }: PromptBuild): readonly string[] {
  if (!bringsOwnAppend(settings)) return asList(catalog.appendSystemPrompt?.content).map(inertText);
  const { appendSystemPrompt = [], appendFile = [] } = settings;
  return [...appendSystemPrompt, ...appendFile.map((path) => readNamedFile(catalog.host, path, report))];
}

export function readNamedFile(host: Host, typedPath: string, report: Report): string {
  const path = resolveTyped(host, typedPath);
  const text = orThrow(DISK.namedText(path));
  asList(hiddenTextFinding(path, text)).forEach(report);
  return text;
}

export function defaultBase(build: PromptBuild): string {
  return [opening(build.settings.harness?.trim()), toolList(build), guidelineList(build), manualPointers(build)]
    .filter(Boolean).join("\n\n");
}

function opening(harness: string | undefined): string {
  return `You are an expert coding assistant working inside ${harness ? `${harness}, ` : ""}an agent harness. ` +
    "The user brings the goal and you bring the engineering. Look at the code before you change it, make the change " +
    "that was asked for in the style that is already there, and check that it works. Say plainly what you did, " +
    "what you could not verify, and where you disagree. Ask before you do anything that would be hard to undo.";
}

function toolList({ tools, settings }: PromptBuild): string {
  const snippets = new Map(Object.entries(settings.toolSnippets ?? {}));
  const lines = tools.flatMap((name) => {
    const snippet = oneLine(snippets.get(name) ?? BUILT_IN_SNIPPETS.get(name) ?? "");
    return snippet ? `- ${name}: ${snippet}` : [];
  });
  return `Available tools:\n${lines.join("\n") || "(none)"}`;
}

function guidelineList({ tools, settings: { promptGuidelines = [] } }: PromptBuild): string {
  const last = ["Be concise in your responses", "Show file paths clearly when working with files"];
  const own = promptGuidelines.map(oneLine).filter((line) => line !== "" && !last.includes(line));
  const onBash = ["grep", "find", "ls"].some((tool) => tools.includes(tool))
    ? "Prefer grep/find/ls tools over bash for file exploration (faster, respects .gitignore)"
    : "Use bash for file operations like ls, rg, find";
  const lines = new Set([...tools.includes("bash") ? [onBash] : [], ...own, ...last]);
  return ["Guidelines:", ...Array.from(lines, (line) => `- ${line}`)].join("\n");
}

function manualPointers({ catalog: { host }, settings, paths, report }: PromptBuild): string {
  const { docs, noDocs, harness } = settings;
  if (noDocs || docs === false) return "";
  const folder = docs !== undefined ? resolveTyped(host, docs) : harness ? undefined : host.manualDir;
  if (!folder) return "";
  if (docs !== undefined && !DISK.exists(folder)) {
    report(diagnostic("missing-path", folder, "--docs names this path, but nothing is there.", "Correct the path."));
  }
  const subject = docs === undefined ? "skillroot, the program that built this prompt" : harness || "this harness";
  const lines = MANUAL_PARTS.filter(([, name]) => DISK.exists(join(folder, name)))
    .map(([label, name]) => `\n- ${label}: ${inertPath(paths.apply(join(folder, name)))}`);
  return lines.length > 0
    ? `If the user asks about ${subject}, read its manual before you answer:${lines.join("")}`
    : "";
}

/** A list item with a line break in it would pass for several. */
function oneLine(text: string): string {
  return text.split(/[\r\n]+/).map((line) => line.trim()).filter(Boolean).join(" ");
}
