/** The instructions and skills that apply to some files, and are not in the prompt already. */

import { join, relative } from "node:path";
import { type Catalog, storeOf } from "../load/catalog.ts";
import type { Config } from "../load/config.ts";
import { type InstructionEntry, ofKind } from "../load/entry.ts";
import { itemNamed } from "../load/lookup.ts";
import { coversAny } from "../match/glob.ts";
import { checkOptions, checkParameter } from "../options/check.ts";
import { TEXTS } from "../options/values.ts";
import type { Skill } from "../parse/skill.ts";
import { type Diagnostic, distinct, type Report, usageError } from "../util/diagnostic.ts";
import { resolveTyped } from "../util/host.ts";
import { MAX_PATH_LENGTH } from "../util/limits.ts";
import { inertPath, inertText } from "../util/markup.ts";
import { PathMap } from "../util/path_map.ts";
import { ancestors, isWithin } from "../util/paths.ts";
import { grouped } from "../util/text.ts";
import { MARK_KEYS, newTextTest } from "./marks.ts";
import type { RequestOptions } from "./request.ts";
import { foldersOnTheWay, matchingBudget, wakeSkills } from "./waiting.ts";

const ANNOUNCEMENT = "These skills are now available, for the files at hand. When one fits the task, load it by its " +
  "name or read its file, and follow it.";

/** Options of {@link contextFor}. */
export interface ContextOptions extends Omit<RequestOptions, "forModel" | "outputs"> {
  /** The subagent whose conversation it is. One that does without instruction files gets none. */
  subagent?: string;
}

/** What a host adds to the conversation. */
export interface FileContext {
  /** The files under their paths, ready for the model. It is empty if there are none. */
  text: string;
  /** Context files, outermost first, and then rules. */
  contextFiles: { path: string; content: string }[];
  /** The names of the skills that `text` announces. With the marks, the model can load them. */
  skills: string[];
  /** Marks to give back as `seen`, so that nothing is sent twice until it changes. */
  delivered: string[];
  /** What was wrong with the files that were read for this. */
  diagnostics: Diagnostic[];
}

/**
 * The context files of the folders between cwd and each of `paths`, and then the rules whose globs match one.
 * It also announces the skills that waited for one. The paths need not exist.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadCatalog } from "../mod.ts";
 *
 * const catalog = loadCatalog({ cwd: "examples", env: {} });
 * assert.match(contextFor(catalog, ["project/cart.ts"]).contextFiles[0].path, /project.AGENTS\.md$/);
 * ```
 */
export function contextFor(catalog: Catalog, paths: readonly string[], options: ContextOptions = {}): FileContext {
  options = checkOptions(options, ["mapPath", "subagent", ...MARK_KEYS]);
  checkParameter("paths", paths, TEXTS);
  const store = storeOf(catalog);
  const { config, layout: { places } } = store;
  const map = new PathMap(config.host, options.mapPath);
  const files = touchedPaths(config, places.projectRoot, paths, map);
  const diagnostics: Diagnostic[] = [];
  const report: Report = (finding) => diagnostics.push(finding);

  const isOmitted = options.subagent !== undefined && itemNamed(catalog.subagents, options.subagent)?.omitsInstructions;
  const below = isOmitted ? [] : store.instructionsBelow(foldersOnTheWay(store.layout, files), report);
  const applying = isOmitted ? [] : [
    ...below.filter(({ globs }) => !globs),
    ...rulesFor(files, [...ofKind(store.entries, "instructions"), ...below], report),
  ];
  const given = new Set(catalog.contextFiles.map(({ realPath }) => realPath));
  const delivered: string[] = [];
  const [isNewFile, isNewSkill] = [
    newTextTest(options, "file", delivered),
    newTextTest(options, "announced", delivered),
  ];
  const contextFiles = applying
    .filter(({ fate, realPath }) => fate === "active" && !given.has(realPath) && given.add(realPath))
    .filter(({ realPath, content }) => isNewFile(realPath, content))
    .map(({ path, content }) => ({ path: map.apply(path), content: inertText(content) }));
  const skills = (wakeSkills(catalog, files, report)?.woken ?? [])
    .filter(({ skill, file }) => isNewSkill(skill.name, skill.description, file)).map(({ skill }) => skill);

  const parts = contextFiles.map(({ path, content }) => `## ${inertPath(path)}\n\n${content.trim()}`);
  if (skills.length > 0) parts.push(ANNOUNCEMENT, skills.map((skill) => announcedLine(skill, map)).join("\n"));
  const names = skills.map(({ name }) => name);
  return { text: parts.join("\n\n"), contextFiles, skills: names, delivered, diagnostics: distinct(diagnostics) };
}

function announcedLine({ name, path, description }: Skill, map: PathMap): string {
  const about = inertText(description.replace(/[\s\p{Cc}]+/gu, " "));
  return `- ${inertPath(name)} (${inertPath(map.apply(path))})${about && `: ${about}`}`;
}

function rulesFor(files: string[], entries: InstructionEntry[], report: Report): InstructionEntry[] {
  let current = "";
  const budget = matchingBudget(() => current, report);
  return entries.filter(({ path, globs }) => {
    current = path;
    return globs && budget.refusals === 0 && coversAny(globs, files, budget);
  });
}

/** Each path as the catalog spells it. One that lies under a mapping's guest folder is taken for the guest's. */
function touchedPaths({ host, fs }: Config, projectRoot: string, typed: readonly string[], paths: PathMap): string[] {
  if (typed.includes("")) throw usageError(host.cwd, "A path is blank.", "Give the path of a file.");
  if (typed.some(({ length }) => length > MAX_PATH_LENGTH)) {
    const cause = `A path is longer than the limit of ${grouped(MAX_PATH_LENGTH)} characters.`;
    throw usageError(host.cwd, cause, "Give the path of a file.");
  }
  const realRoot = fs.canonical(projectRoot);
  return typed.map((given) => {
    const path = paths.toHost(given) ?? resolveTyped(host, given);
    if (isWithin(projectRoot, path)) return path;
    // The project may be reached by a link, as all below /tmp is on macOS.
    const root = ancestors(path).find((folder) => fs.canonical(folder) === realRoot);
    return root ? join(projectRoot, relative(root, path)) : path;
  });
}
