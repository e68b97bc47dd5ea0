/** What a model reads of a skill, and what the host is told that it asks for. */

import type { Requirements } from "../parse/requirements.ts";
import type { Skill } from "../parse/skill.ts";
import type { Template } from "../parse/template.ts";
import { withoutHiddenText } from "../util/hidden_text.ts";
import { inertPath, inertText, xmlAttribute } from "../util/markup.ts";
import { orList, plural } from "../util/text.ts";
import { argumentsOf, type TypedArguments } from "./arguments.ts";
import { fillBody, type FilledBody, notRunLine } from "./fill.ts";
import { locationOf } from "../load/location.ts";
import { shortDigest, type UseMark } from "./marks.ts";
import { withFolders } from "./placeholders.ts";
import { loadBody, type SkillRequest } from "./request.ts";

const FILES_LISTED = 100;
const NO_FOLDER = "This skill has no folder on disk. Read its files with the read_skill_file tool.";

/** A skill or template that a message invoked or a model loaded, with what it asks of the host. */
export interface Invoked {
  /** A command is a `template`. */
  kind: "skill" | "template";
  /** As `list` has it. */
  name: string;
  /** From `allowed-tools`, with folders filled in. */
  allowedTools: string[];
  /** From `disallowed-tools`, with folders filled in. */
  disallowedTools: string[];
  /** From `model`. */
  model: string | null;
  /** Whether it asks to run in a conversation of its own. */
  fork: boolean;
  /** The subagent that it asks to be run by. */
  agent: string | null;
}

/** One use of a skill or template: read, and filled in. */
export interface Use extends FilledBody {
  item: Skill | Template;
  /** As written. */
  body: string;
  files: string[];
  typed?: TypedArguments;
}

export function useOf(
  request: SkillRequest,
  item: Skill | Template,
  typed?: TypedArguments,
  isRestored?: boolean,
): Use {
  const body = loadBody(request.catalog, item, request.report);
  const files = "dir" in item ? request.files(item) : [];
  return { ...fillBody(request, item, body, typed, isRestored), item, body, files, typed };
}

export function describeInvoked(request: SkillRequest, item: Skill | Template): Invoked {
  const { name, allowedTools, disallowedTools = [], model = null, fork = false, agent = null } = item;
  const filled = (tools: string[]): string[] => tools.map((tool) => withFolders(request, item, tool));
  const kind = "dir" in item ? "skill" : "template";
  return {
    kind,
    name,
    allowedTools: filled(allowedTools),
    disallowedTools: filled(disallowedTools),
    model,
    fork,
    agent,
  };
}

/** What a mark needs to tell whether the same has been sent. A fork goes to another conversation, and so never has. */
export function digestsOf({ paths }: SkillRequest, use: Use): Pick<UseMark, "digest" | "outputsDigest"> {
  const { item, body, files, attached, commands, typed = { line: "" } } = use;
  const outputs = commands.map(({ output }) => output);
  const sent = [paths.apply(item.path), "dir" in item && item.requires, body, argumentsOf(typed), files, attached];
  return {
    digest: item.fork ? "" : shortDigest(JSON.stringify(sent)),
    outputsDigest: outputs.some((output) => output !== undefined) ? shortDigest(JSON.stringify(outputs)) : "",
  };
}

export function paragraphs(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n\n");
}

export interface SkillElement {
  /** All that is inside the element, which is what pages divide. */
  source: string;
  /** Where the filled body starts in that. */
  bodyStart: number;
  wrap(part: string): string;
}

/** The list of files is paged with the body, since it can outgrow a page. With `filesFirst` it starts on page one. */
export function skillElement(request: SkillRequest, use: Use, filesFirst: boolean = false): SkillElement {
  const { catalog: { store, host }, paths } = request;
  const { item, files } = use;
  const attribute = (key: string, text?: string): string =>
    text === undefined ? "" : ` ${key}="${withoutHiddenText(xmlAttribute(text))}"`;
  const location = locationOf(store, paths, item.path);
  const opening = `<skill${attribute("name", item.name)}${attribute("location", location)}>`;

  const base = inertPath(paths.apply("dir" in item ? item.dir : host.cwd));
  const notes = [
    location === undefined ? files.length > 0 && NO_FOLDER : `Relative paths in this skill start at ${base}`,
    "dir" in item && item.requires && needsLine(item.requires),
    notRunLine(use),
  ];
  const [listBefore, listAfter] = filesFirst ? [fileList(files), ""] : ["", fileList(files)];
  const before = paragraphs(notes.filter(Boolean).join("\n"), listBefore);
  return {
    source: paragraphs(before, use.text, use.appended, ...use.attached, listAfter),
    bodyStart: before ? before.length + "\n\n".length : 0,
    wrap(part) {
      const inert = inertText(part);
      return `${opening}\n${inert}${inert.endsWith("\n") ? "" : "\n"}</skill>`;
    },
  };
}

/** The whole element, in one piece. */
export function wholeSkillText(request: SkillRequest, use: Use): string {
  const { source, wrap } = skillElement(request, use);
  return wrap(source);
}

function needsLine({ os, programs, anyPrograms = [], variables }: Requirements): string {
  const all = (noun: string, names: string[]): string | false =>
    names.length > 0 && `the ${noun}${names.length > 1 ? "s" : ""} ${names.join(", ")}`;
  const needs = [
    os.length > 0 && orList(os),
    all("program", programs),
    anyPrograms.length > 0 && `one of the programs ${orList(anyPrograms)}`,
    all("environment variable", variables),
  ];
  return `Where its commands run, this skill needs: ${needs.filter(Boolean).join("; ")}.`.replace(/[\s\p{Cc}]+/gu, " ");
}

function fileList(files: readonly string[]): string {
  const lines = files.slice(0, FILES_LISTED).map((file) => `- ${inertPath(file)}`);
  if (files.length > FILES_LISTED) lines.push(`${plural(files.length - FILES_LISTED, "more file")} not listed.`);
  return lines.length > 0 ? `Bundled files:\n${lines.join("\n")}` : "";
}
