/** Decides which skills the prompt lists, and tells the caller of any that it does not. */

import type { Catalog } from "../catalog/catalog.ts";
import { findByName } from "../catalog/lookup.ts";
import { type Diagnostic, diagnostic, type Report, SkillrootError, withSeverity } from "../core/diagnostic.ts";
import type { PathMap } from "../core/path_map.ts";
import { byteLength, plural, quote, withLf } from "../core/text.ts";
import { asList } from "../core/values.ts";
import { isVisible } from "../discovery/skill.ts";
import { rankSkills } from "../search/search.ts";
import { type Fit, fitToBudget } from "./budget.ts";
import type { PromptOptions, SkillSummary } from "./options.ts";
import { skillsBlock } from "./skills_block.ts";
import { BYTES_PER_TOKEN } from "./tokens.ts";

export interface SkillsSection {
  text: string;
  listed: string[];
  omitted: string[];
}

export function skillsSection(
  catalog: Catalog,
  options: PromptOptions,
  tools: readonly string[],
  paths: PathMap,
  report: Report,
): SkillsSection {
  const { cwd } = catalog.host;
  const visible = options.skills?.map(tidied) ?? catalog.skills.filter(isVisible);
  const pins = new Set(asList(options.pin).map((name) => findByName(visible, name, "visible skill", cwd).name));
  const readTool = options.readTool ?? "read";
  const canRead = tools.includes(readTool);
  if (visible.length === 0) return { text: "", listed: [], omitted: [] };
  if (!canRead && !options.only) {
    const cause = `The prompt lists no skills, because the tool ${quote(readTool)} is not selected.`;
    report(diagnostic("no-read-tool", cwd, cause, "Select it, or name the tool that reads files with --read-tool."));
    return { text: "", listed: [], omitted: [] };
  }

  const block = (skills: readonly SkillSummary[], omitted: number): string =>
    skillsBlock(skills, omitted, canRead || options.readTool ? readTool : undefined);
  const skills = visible.map(({ name, description, path }) => ({ name, description, path: paths.apply(path) }));
  const whole = block(skills, 0);
  const { budget, query } = options;
  if (budget === undefined || byteLength(whole) <= budget * BYTES_PER_TOKEN) {
    paths.unmapped(visible).forEach(report);
    return { text: whole, listed: namesOf(skills), omitted: [] };
  }

  const fit = fitToBudget({
    skills,
    bytes: budget * BYTES_PER_TOKEN,
    pins,
    relevant: query ? namesOf(rankSkills(visible, query, Infinity)) : [],
    wrapperBytes: (omitted) => byteLength(block([], omitted)),
  });
  if ("neededBytes" in fit) {
    const cause = `A budget of ${plural(budget, "token")} cannot hold the wrapper${pins.size ? " and the pins" : ""}.`;
    const hint = `Raise it to at least ${Math.ceil(fit.neededBytes / BYTES_PER_TOKEN)}.`;
    throw new SkillrootError(1, diagnostic("over-budget", cwd, cause, hint));
  }
  const listed = new Set(namesOf(fit.listed));
  paths.unmapped(visible.filter(({ name }) => listed.has(name))).forEach(report);
  report(overBudget(fit, budget, cwd));
  return { text: block(fit.listed, fit.omitted.length), listed: namesOf(fit.listed), omitted: namesOf(fit.omitted) };
}

function overBudget({ omitted, shortened }: Fit, budget: number, cwd: string): Diagnostic {
  const cause = `To fit ${plural(budget, "token")}, the prompt shortens ${plural(shortened, "description")} ` +
    `and leaves out ${plural(omitted.length, "skill")}.`;
  const finding = diagnostic("over-budget", cwd, cause, "Raise --budget, or steer it with --pin and --query.");
  return omitted.length > 0 ? finding : withSeverity("info", finding);
}

function tidied(skill: SkillSummary): SkillSummary {
  return { ...skill, description: withLf(skill.description).trim() };
}

function namesOf(skills: readonly { name: string }[]): string[] {
  return skills.map(({ name }) => name);
}
