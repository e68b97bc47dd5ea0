/** What skills and context files take of a model's context. Each figure measures the very text that it would get. */

import type { Catalog } from "../load/catalog.ts";
import { ofKind } from "../load/entry.ts";
import { isVisible, type Skill } from "../parse/skill.ts";
import { buildPrompt } from "../prompt/build.ts";
import { xmlEntry } from "../prompt/listing.ts";
import type { SectionName } from "../prompt/sections.ts";
import { showSkill } from "../use/show.ts";
import { type Report, SkillrootError, withSeverity } from "../util/diagnostic.ts";
import type { Scope } from "../util/names.ts";
import { estimateTokens } from "../util/text.ts";
import { groupBy } from "../util/values.ts";

export interface Tokens {
  /** In every prompt. */
  listed: number;
  /** Each time that it is loaded. */
  loaded: number;
}

export interface Costs {
  /** By name. */
  skills: Map<string, Tokens>;
  /** Those that have an active skill, in precedence order. */
  sources: { path: string; scope: Scope; skills: number; tokens: Tokens }[];
  contextFiles: { path: string; scope: Scope; tokens: number }[];
  /** The parts of the prompt, as it is with no option. */
  sections: { name: SectionName; tokens: number }[];
}

export function measureCosts(catalog: Catalog, report: Report): Costs {
  const skills = new Map(catalog.skills.map((skill) => [skill.name, {
    listed: isVisible(skill) ? estimateTokens(xmlEntry(skill)) : 0,
    loaded: skill.enabled ? loadedTokens(catalog, skill, report) : 0,
  }]));
  const active = ofKind(catalog.store.entries, "skill").filter(({ fate }) => fate === "active");
  return {
    skills,
    sources: Array.from(groupBy(active, ({ source }) => source), ([{ path, scope }, entries]) => {
      const sum = (key: keyof Tokens): number => entries.reduce((total, { name }) => total + skills.get(name)![key], 0);
      return { path, scope, skills: entries.length, tokens: { listed: sum("listed"), loaded: sum("loaded") } };
    }),
    contextFiles: catalog.contextFiles.map(({ path, scope, content }) => {
      const { sections } = buildPrompt(catalog, { skills: [], contextFiles: [{ path, content }] });
      const text = sections.find(({ name }) => name === "context")?.text ?? "";
      return { path, scope, tokens: estimateTokens(text) };
    }),
    sections: buildPrompt(catalog).sections.map(({ name, text }) => ({ name, tokens: estimateTokens(text) })),
  };
}

/** A skill that cannot be loaded costs nothing, and must not cost the others their figures. */
function loadedTokens(catalog: Catalog, skill: Skill, report: Report): number {
  try {
    // Finding each name among all the skills would be quadratic.
    return estimateTokens(showSkill({ ...catalog, skills: [skill] }, skill.name).text);
  } catch (error) {
    if (!(error instanceof SkillrootError)) throw error;
    report(withSeverity("warning", error.diagnostic));
    return 0;
  }
}
