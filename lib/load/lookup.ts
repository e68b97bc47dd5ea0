/** Finds an active skill or template by name, or says what was probably meant. */

import { bareSkill, isVisible, type Skill } from "../parse/skill.ts";
import type { Template } from "../parse/template.ts";
import { diagnostic, SkillrootError } from "../util/diagnostic.ts";
import { didYouMean } from "../util/suggest.ts";
import { orList, quote } from "../util/text.ts";
import type { Catalog } from "./catalog.ts";
import { withoutPrefix } from "./entry.ts";

const MOST_SUGGESTIONS = 5;

export function unknownName(
  cwd: string,
  what: string,
  name: string,
  known: string[],
  otherwise: string,
): SkillrootError {
  // The name may lack a plugin's prefix, or have one that it should not.
  const withOtherPrefix = [...new Set(known)].filter((other) =>
    withoutPrefix(other) === withoutPrefix(name) && other !== name
  );
  const hint = withOtherPrefix.length > 0
    ? `Did you mean ${orList(withOtherPrefix.slice(0, MOST_SUGGESTIONS).map(quote))}?`
    : didYouMean(name, known) ?? otherwise;
  return new SkillrootError(1, diagnostic("unknown-name", cwd, `No ${what} is named ${quote(name)}.`, hint));
}

interface Named {
  name: string;
  alias?: string;
  pluginRoot?: string;
}

/** By its name, else by its alias, else by its short name if no other plugin has that. */
export function itemNamed<T extends Named>(items: readonly T[], name: string): T | undefined {
  // One name can be typed in either Unicode form, and macOS stores the decomposed one.
  const composed = name.normalize();
  const exact = items.find((item) => item.name === name) ?? items.find((item) => item.name.normalize() === composed) ??
    items.find((item) => item.alias?.normalize() === composed);
  const short = exact ? [] : withShortName(items, composed);
  return exact ?? (short.length === 1 ? short[0] : undefined);
}

/** The colon in a project's own command, as in `git:pr`, stands for a folder, and so gives it no short name. */
function withShortName<T extends Named>(items: readonly T[], short: string): T[] {
  const matches = (name?: string): boolean => !!name?.includes(":") && withoutPrefix(name).normalize() === short;
  return items.filter((item) => (item.pluginRoot || "dir" in item) && (matches(item.name) || matches(item.alias)));
}

/** All that the model is offered to load, and that a search may give. */
export function offeredSkills(catalog: Catalog): Skill[] {
  return [...catalog.skills.filter(isVisible), ...offeredCommands(catalog)];
}

/** The commands that the model is offered, each as a skill. A filter holds for them as for skills. */
export function offeredCommands({ templates, skills, store }: Catalog): Skill[] {
  const offered = templates.filter(({ modelInvocable }) => modelInvocable);
  const taken = new Set(offered.length > 0 ? skills.map(({ name }) => name) : []);
  return offered.filter(({ name, alias, tags = [] }) =>
    !taken.has(name) && !store.filters.some((filter) => filter.refusal({ name, alias, tags }))
  )
    .map(asSkill);
}

function asSkill(command: Template): Skill {
  const { name, description, path, scope, allowedTools, tags = [], model } = command;
  const { alias, pluginRoot, pluginData, disallowedTools, fork, agent } = command;
  const optional = Object.entries({ alias, pluginRoot, pluginData, model, disallowedTools, fork, agent });
  const given = Object.fromEntries(optional.filter(([, value]) => value));
  return { ...bareSkill(name, description, path, scope), allowedTools, tags, ...given };
}

export function findByName<T extends { name: string }>(
  items: readonly T[],
  name: string,
  what: string,
  cwd: string,
): T {
  const found = itemNamed(items, name);
  if (found) return found;
  const otherwise = 'Run "skillroot list" for the names, or "skillroot why NAME" if it should be among them.';
  throw unknownName(cwd, what, name, items.map((item) => item.name), otherwise);
}

/** A skill that may be used: active, and not turned off. */
export function findSkill(catalog: Catalog, name: string): Skill {
  const skill = findByName(catalog.skills, name, "active skill", catalog.host.cwd);
  if (skill.enabled) return skill;
  const cause = `The skill ${quote(name)} is turned off.`;
  throw new SkillrootError(1, diagnostic("disabled", skill.path, cause, 'Remove "enabled: false" to use it.'));
}
