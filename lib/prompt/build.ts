/** Builds the system prompt, with the options that need the bodies of skills. `sections.ts` does all the rest. */

import { rankSkills } from "../catalog/search.ts";
import { type Catalog, storeOf } from "../load/catalog.ts";
import { checkOptions } from "../options/check.ts";
import { PROMPT_KEYS } from "../options/table.ts";
import { MARK_KEYS } from "../use/marks.ts";
import { withFolders } from "../use/placeholders.ts";
import { loadBody } from "../use/request.ts";
import { restoredTexts } from "../use/restore.ts";
import { type ShownSkill, showSkill } from "../use/show.ts";
import { causeOf, diagnostic, distinct, SkillrootError, withSeverity } from "../util/diagnostic.ts";
import { inertText } from "../util/markup.ts";
import { quote } from "../util/text.ts";
import type { LoadedSkills, PromptBuild, PromptOptions, PromptSettings } from "./options.ts";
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
  return promptWithBodies(catalog, settings);
}

/** With `restores`, it also holds what the marks show as in use before a compaction. */
export function promptWithBodies(catalog: Catalog, settings: PromptSettings, restores: boolean = false): BuiltPrompt {
  const loadedSkills = (build: PromptBuild): LoadedSkills => {
    const shown = preloadedSkills(build);
    const preloaded = new Map(shown.map(({ skill, text }) => [skill.name, text]));
    const restored = restores ? restoredTexts(catalog, settings, preloaded, build.report) : new Map();
    return { preloaded, restored, pending: [...new Set(shown.flatMap(({ pending }) => pending))] };
  };
  return assemblePrompt(catalog, settings, { subagentBase, loadedSkills, rankSkills });
}

/** It outranks a custom prompt, which is the main agent's and may be in options that both share. */
function subagentBase(build: PromptBuild): string | undefined {
  const { catalog, subagent, report } = build;
  const body = subagent && loadBody(catalog, subagent, report);
  return subagent && body?.trim() ? inertText(withFolders(build, subagent, body)) : undefined;
}

/** Each as a model that loaded it would get it. */
function preloadedSkills({ catalog, settings, subagent, report }: PromptBuild): ShownSkill[] {
  const { preload = [], mapPath, outputs, seen, compacted } = settings;
  // A subagent's file is not the caller's word: it gets only what a model may load, and a bad name costs only itself.
  const ofSubagent = [...new Set(subagent?.skills)].flatMap((name) => {
    try {
      return showSkill(catalog, name, { mapPath, outputs, forModel: true });
    } catch (error) {
      if (!(error instanceof SkillrootError)) throw error;
      const { code, hint } = error.diagnostic;
      const cause = `The subagent goes without its skill ${quote(name)}. ${causeOf(error.diagnostic)}`;
      report(withSeverity("warning", diagnostic(code, subagent!.path, cause, hint)));
      return [];
    }
  });
  const shown = [
    ...ofSubagent,
    ...preload.map((name) => showSkill(catalog, name, { mapPath, outputs, seen, compacted })),
  ];
  distinct(shown.flatMap(({ diagnostics }) => diagnostics)).forEach(report);
  return shown;
}
