/** The text of the skills section: how to load a skill, the list, and notes on what a budget took away. */

import { dirname } from "node:path";
import type { SkillSummary } from "../options/table.ts";
import { withoutHiddenText } from "../util/hidden_text.ts";
import { inertText, xmlText } from "../util/markup.ts";
import type { PathMap } from "../util/path_map.ts";
import { ancestors } from "../util/paths.ts";
import { escaped } from "../util/text.ts";
import type { PromptBuild } from "./options.ts";

const OPENING = "Skills are instructions written for particular kinds of task. When one below fits the task,";
const ON_LOCATIONS = "A location is the folder in the heading, then the path in brackets, or else NAME/SKILL.md.\n";
const ON_BARE = "\nWhere a name has no description, load the skill to see if it fits.";
const WITHOUT_A_SEARCH_TOOL = "use the search_skills tool if you have it, or run: skillroot search QUERY";

const PLAIN_NAME = /^[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}_.+@/-]|:(?!$))*$/u;
const PLAIN_PATH = /^[^\p{Cc}\p{Zl}\p{Zp}()"<]*$/u;

export interface ListedSkill {
  name: string;
  /** Absent for a bare name. */
  description?: string;
  /** As the model sees it, and from the folder in the heading if there is one. Absent if it goes without saying. */
  path?: string;
  /** Written once, above a run of skills that share it. */
  heading?: string;
}

export class Listing {
  /** A line for each skill, in place of an XML element. Only this form can list a skill by its name alone. */
  readonly isCompact: boolean;
  /** With one, the model needs no locations. */
  readonly loadTool?: string;
  readonly entry: (skill: ListedSkill) => string;
  readonly #howToLoad: string;
  readonly #howToFind: string;

  constructor(readonly build: PromptBuild) {
    this.isCompact = build.settings.listing === "compact";
    this.loadTool = build.settings.loadTool?.trim();
    this.entry = this.isCompact ? compactEntry : xmlEntry;
    // Each part is cleaned by itself: a pass over the whole section would copy megabytes.
    this.#howToLoad = withoutHiddenText(howToLoad(build, this.loadTool));
    const searchTool = build.settings.searchTool?.trim();
    this.#howToFind = searchTool ? withoutHiddenText(`call the ${searchTool} tool.`) : WITHOUT_A_SEARCH_TOOL;
  }

  /** Descriptions are cleaned here, before a budget measures them. */
  prepare(skills: readonly SkillSummary[]): ListedSkill[] {
    const { paths, catalog } = this.build;
    const roots = new Set(catalog.store.layout.sources.map(({ path }) => path));
    return skills.map(({ name, description, path }) => {
      if (this.isCompact) {
        return { name, description: onOneLine(description), ...!this.loadTool && placeOf(name, path, roots, paths) };
      }
      return { name, description: withoutHiddenText(description), path: this.loadTool ? undefined : paths.apply(path) };
    });
  }

  /** `omitted` and `bare` count the skills that a budget left out, and those that it left with a name alone. */
  write(skills: readonly ListedSkill[], omitted: number = 0, bare: number = 0): string {
    const entries = skills.map((skill, index) =>
      skill.heading === skills[index - 1]?.heading ? this.entry(skill) : skill.heading + this.entry(skill)
    ).join("");
    const list = this.isCompact
      ? (this.loadTool ? "" : ON_LOCATIONS) + entries.slice(0, -1)
      : `<available_skills>\n${entries}</available_skills>`;
    const more = `\n${omitted} more ${omitted === 1 ? "skill is" : "skills are"} not listed, for lack of space.`;
    const onOmitted = omitted > 0 ? `${more} To find one, ${this.#howToFind}` : "";
    return `${this.#howToLoad}\n\n${list}${bare > 0 ? ON_BARE : ""}${onOmitted}`;
  }
}

function howToLoad({ tools, settings }: PromptBuild, loadTool: string | undefined): string {
  if (loadTool) return `${OPENING} call the ${loadTool} tool with its name before you start, and follow what it gives.`;
  const { readTool = tools.includes("read") ? "read" : "" } = settings;
  const howToOpen = readTool ? `open its location with the ${readTool} tool` : "read the file at its location";
  return `${OPENING} ${howToOpen} before you start, and follow it. ` +
    "Relative paths in a skill start at the folder that holds its file.";
}

export function xmlEntry({ name, description, path }: ListedSkill): string {
  return `  <skill>\n    <name>${withoutHiddenText(xmlText(name))}</name>\n` +
    (description ? `    <description>${xmlText(description)}</description>\n` : "") +
    (path === undefined ? "" : `    <location>${withoutHiddenText(xmlText(path))}</location>\n`) + "  </skill>\n";
}

/** No name, path or description can start a line of its own, or pass for a heading. */
function compactEntry({ name, description, path }: ListedSkill): string {
  const place = path === undefined ? "" : ` (${literal(path, PLAIN_PATH)})`;
  return `${literal(name, PLAIN_NAME)}${place}${description ? `: ${description}` : ""}\n`;
}

function onOneLine(description: string): string {
  return inertText(description.replace(/[\s\x85]+/g, " ").replace(/\p{Cc}/gu, "").toWellFormed().trim());
}

/** The heading names the folder of the skill's source, which is one of `roots`, or else the one that holds the skill. */
function placeOf(
  name: string,
  path: string,
  roots: Set<string>,
  paths: PathMap,
): Pick<ListedSkill, "path" | "heading"> {
  const seen = paths.apply(path);
  const parts = seen.split(/(?<=[\\/])/);
  const holder = parts.slice(0, parts.at(-1)!.toLowerCase() === "skill.md" ? -2 : -1).join("") || "./";
  const root = ancestors(dirname(path)).find((folder) => roots.has(folder));
  const shared = root && paths.apply(root).replace(/\/?$/, "/");
  const folder = shared && holder.startsWith(shared) ? shared : holder;
  const below = seen.startsWith(folder) ? seen.slice(folder.length) : seen;
  const isUsual = below.replace("\\", "/") === `${name}/SKILL.md`;
  return { heading: `## In ${literal(folder, PLAIN_PATH)}\n`, path: isUsual ? undefined : below };
}

/** As it is if it is plain, and otherwise as a JSON string. */
function literal(written: string, plain: RegExp): string {
  const text = withoutHiddenText(written);
  if (plain.test(text)) return text;
  return JSON.stringify(text).replace(/[\p{Cc}\p{Zl}\p{Zp}<]/gu, escaped);
}
