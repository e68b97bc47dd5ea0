/** Writes each section of the prompt, and joins them. */

import { Buffer } from "node:buffer";
import type { Catalog } from "../load/catalog.ts";
import { findByName } from "../load/lookup.ts";
import { checkParameter } from "../options/check.ts";
import type { ContextFile } from "../options/table.ts";
import { valueType } from "../options/values.ts";
import type { Diagnostic } from "../util/diagnostic.ts";
import { hiddenTextFinding, withoutHiddenText } from "../util/hidden_text.ts";
import { inertPath, inertText } from "../util/markup.ts";
import { PathMap } from "../util/path_map.ts";
import { estimateTokens, withLf } from "../util/text.ts";
import { asList, isFields } from "../util/values.ts";
import { appendedTexts, customBase, DEFAULT_TOOLS, defaultBase } from "./base.ts";
import type { BodyReaders, LoadedSkills, PromptBuild, PromptOptions, PromptSettings } from "./options.ts";
import { skillsSection } from "./skills_section.ts";

/** The parts of a prompt, in order. */
export type SectionName = "base" | "append" | "context" | "preloaded" | "skills" | "environment";

/** One part of a prompt. */
export interface Section {
  /** Which part it is. */
  name: SectionName;
  /** Without the blank lines that set it apart. */
  text: string;
}

/** A system prompt, and what went into it. */
export interface BuiltPrompt {
  /** What to hand to the model. */
  prompt: string;
  /** Its parts, in order. */
  sections: Section[];
  /** The names of the skills listed, bare names included. */
  skills: string[];
  /** The names of the skills that a budget left out. */
  omitted: string[];
  /** The shell commands that preloaded skills ask for, and that `outputs` lacks. */
  pending: string[];
  /** Findings of the build itself. Those of discovery are in the catalog. */
  diagnostics: Diagnostic[];
}

/** What `prompt --json` prints. Token counts are estimates, at four UTF-8 bytes a token. */
export interface PromptSummary {
  /** What to hand to the model. */
  prompt: string;
  /** A host can tell by this that its prompt cache is still good. */
  sha256: string;
  /** The cost of the whole. */
  tokens: number;
  /** The cost of each part. */
  sections: { name: SectionName; tokens: number }[];
  /** The names of the skills listed, bare names included. */
  skills: string[];
  /** The names of the skills that a budget left out. */
  omitted: string[];
  /** The shell commands that preloaded skills ask for, and that `outputs` lacks. */
  pending: string[];
}

const BUILT_PROMPT = valueType(
  "what buildPrompt gave",
  (value) => isFields(value) && typeof value.prompt === "string" && Array.isArray(value.sections),
);
const CLOCK_TIME = valueType("a function that gives a Date", (value) => value instanceof Date && !isNaN(+value));

const PRELOADED_NOTE = "These skills are loaded already. Follow each where it fits the task.";
const RESTORED_NOTE = "These skills and commands were in use before the conversation was summarised, and the work on " +
  "them has already begun. Carry on from where the summary leaves off, and do not start again or repeat a step.";
const NONE_LOADED: LoadedSkills = { preloaded: new Map(), restored: new Map(), pending: [] };

/** Without `bodies`, the settings must have no `subagent`, `preload` or `query`. */
export function assemblePrompt(catalog: Catalog, settings: PromptSettings, bodies?: BodyReaders): BuiltPrompt {
  const { host } = catalog;
  const diagnostics = hiddenTextAmong(settings, host.cwd);
  const build: PromptBuild = {
    catalog,
    settings,
    bodies,
    tools: [...new Set(settings.selectedTools ?? DEFAULT_TOOLS)],
    paths: new PathMap(host, settings.mapPath),
    subagent: settings.subagent === undefined
      ? undefined
      : findByName(catalog.subagents, settings.subagent, "subagent", host.cwd),
    report: (finding) => diagnostics.push(finding),
  };

  const { preloaded, restored, pending } = bodies?.loadedSkills(build) ?? NONE_LOADED;
  const { text, skills, omitted } = skillsSection(build, new Set([...preloaded.keys(), ...restored.keys()]));
  const under = (note: string, texts: Map<string, string>): string[] => texts.size > 0 ? [note, ...texts.values()] : [];
  const aboutSkills: Section[] = [
    { name: "preloaded", text: [...under(PRELOADED_NOTE, preloaded), ...under(RESTORED_NOTE, restored)].join("\n\n") },
    { name: "skills", text },
  ];
  const all: Section[] = settings.only ? aboutSkills : [
    { name: "base", text: paragraphs([bodies?.subagentBase(build) ?? customBase(build) ?? defaultBase(build)]) },
    { name: "append", text: paragraphs(appendedTexts(build)) },
    { name: "context", text: contextSection(build) },
    ...aboutSkills,
    { name: "environment", text: environmentSection(build) },
  ];
  const sections = all.filter(({ name, text }) => text !== "" || name === settings.only);
  // Unlike `join`, `+` does not copy the skills section, which can be megabytes.
  const prompt = sections.reduce(
    (above, { name, text }) => above + (above && (name === "environment" ? "\n" : "\n\n")) + text,
    "",
  );
  return { prompt, sections, skills: [...skills], omitted: [...omitted], pending: [...pending], diagnostics };
}

/** Adds a digest and token counts to a built prompt. Each takes a pass over all its text. */
export async function summarizePrompt(built: BuiltPrompt): Promise<PromptSummary> {
  checkParameter("built", built, BUILT_PROMPT);
  const { prompt, sections, skills, omitted, pending } = built;
  // Web Crypto, because merely importing `node:crypto` would slow the start of every command.
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(prompt));
  return {
    prompt,
    sha256: Buffer.from(digest).toString("hex"),
    tokens: estimateTokens(prompt),
    sections: sections.map(({ name, text }) => ({ name, tokens: estimateTokens(text) })),
    skills,
    omitted,
    pending,
  };
}

function contextSection({ catalog, settings, subagent, paths }: PromptBuild): string {
  const isOmitted = settings.noContext || subagent?.omitsInstructions;
  const files: readonly ContextFile[] = isOmitted ? [] : settings.contextFiles ?? catalog.contextFiles;
  const parts = files.filter(({ content }) => content.trim())
    .flatMap(({ path, content }) => [`## ${inertPath(paths.apply(path))}`, inertText(content)]);
  return parts.length > 0 ? paragraphs(["# Project Context", ...parts]) : "";
}

function environmentSection({ catalog: { host }, settings: { date, noDate }, paths }: PromptBuild): string {
  const dateLine = noDate || date === false ? "" : `Current date: ${date ?? localDate(host.now())}\n`;
  return `${dateLine}Current working directory: ${inertPath(paths.apply(host.cwd).replaceAll("\\", "/"))}`;
}

function localDate(now: Date): string {
  checkParameter("now", now, CLOCK_TIME);
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, "0")).join("-");
}

/** One blank line between texts, whatever they start and end with. A first line keeps its indentation. */
function paragraphs(texts: readonly string[]): string {
  const trimmed = texts.map((text) => withLf(withoutHiddenText(text)).trimEnd().replace(/^\s*\n/, ""));
  return trimmed.filter(Boolean).join("\n\n");
}

/** A warning for each option whose text loses hidden characters. Loading has warned of the files that it found. */
function hiddenTextAmong(options: PromptOptions, cwd: string): Diagnostic[] {
  const { customPrompt, appendSystemPrompt, promptGuidelines, toolSnippets, harness, contextFiles } = options;
  const skills = options.skills?.map(({ name, description }) => [name, description]);
  const given = { customPrompt, appendSystemPrompt, promptGuidelines, toolSnippets, harness, contextFiles, skills };
  return Object.entries(given).flatMap(([key, value]) =>
    asList(hiddenTextFinding(cwd, JSON.stringify(value ?? ""))).map(({ line: _, ...finding }) => ({
      ...finding,
      message: `In the option "${key}": ${finding.message}`,
    }))
  );
}
