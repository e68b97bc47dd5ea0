/** Builds the system prompt, with the options that need the bodies of skills. `sections.ts` does all the rest. */

import { rankSkills } from "../catalog/search.ts";
import { type Catalog, storeOf } from "../load/catalog.ts";
import { checkOptions } from "../options/check.ts";
import { PROMPT_KEYS } from "../options/table.ts";
import { MARK_KEYS } from "../use/marks.ts";
import { loadBody } from "../use/request.ts";
import { showSkill } from "../use/show.ts";
import { causeOf, diagnostic, distinct, SkillrootError, withSeverity } from "../util/diagnostic.ts";
import { inertText } from "../util/markup.ts";
import { quote } from "../util/text.ts";
import type { PromptBuild, PromptOptions } from "./options.ts";
import { assemblePrompt, type BuiltPrompt } from "./sections.ts";

/**
 * Builds the system prompt. One catalog can serve many builds, as the tools change.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadCatalog } from "../mod.ts";
 *
 * const catalog = loadCatalog({ cwd: "examples/project", env: {} });
 * assert.match(buildPrompt(catalog).prompt, /<name>release-notes<\/name>/);
 * assert.deepEqual(buildPrompt(catalog, { selectedTools: ["bash"] }).skills, []);
 * ```
 */
export function buildPrompt(catalog: Catalog, options: PromptOptions = {}): BuiltPrompt {
  const settings = checkOptions(options, [...PROMPT_KEYS, ...MARK_KEYS]);
  storeOf(catalog);
  return assemblePrompt(catalog, settings, { subagentBase, preloadedSkills, rankSkills });
}

/** It outranks a custom prompt, which is the main agent's and may be in options that both share. */
function subagentBase({ catalog, subagent, paths, report }: PromptBuild): string | undefined {
  const body = subagent && loadBody(catalog, subagent, report);
  if (!subagent || !body?.trim()) return undefined;
  const plugin = catalog.store.entryAt(subagent.path)?.source.dialect?.pluginRoot;
  return inertText(plugin ? body.replaceAll("${CLAUDE_PLUGIN_ROOT}", () => paths.apply(plugin)) : body);
}

/** Each skill's text by its name, as a model that loaded it would get it. */
function preloadedSkills({ catalog, settings, subagent, report }: PromptBuild): Map<string, string> {
  const { preload = [], mapPath, seen, compacted } = settings;
  // A subagent's file is not the caller's word: it gets only what a model may load, and a bad name costs only itself.
  const ofSubagent = [...new Set(subagent?.skills)].flatMap((name) => {
    try {
      return showSkill(catalog, name, { mapPath, forModel: true });
    } catch (error) {
      if (!(error instanceof SkillrootError)) throw error;
      const { code, hint } = error.diagnostic;
      const cause = `The subagent goes without its skill ${quote(name)}. ${causeOf(error.diagnostic)}`;
      report(withSeverity("warning", diagnostic(code, subagent!.path, cause, hint)));
      return [];
    }
  });
  const shown = [...ofSubagent, ...preload.map((name) => showSkill(catalog, name, { mapPath, seen, compacted }))];
  distinct(shown.flatMap(({ diagnostics }) => diagnostics)).forEach(report);
  return new Map(shown.map(({ skill, text }) => [skill.name, text]));
}
