/** Lists of tools and tags, and the limits that a subagent's keys put on its tools, in every agent's form. */

import { splitList } from "../util/text.ts";
import { type Fields, fieldsOf, isFields, textsOf } from "../util/values.ts";
import { limitsByPermission, matchesWildcard, permissionOf, type ToolLimits } from "./permission.ts";

const ALLOWING_KEY = /^(?:allowed[-_]?)?tools$/i;
const DENYING_KEY = /^disallowed[-_]?tools$/i;
const PERMISSION_KEY = /^permissions?$/i;

export function tagsOf(value: unknown): string[] {
  return typeof value === "string" ? splitList(withoutBrackets(value)) : textsOf(value);
}

export function toolsOf(value: unknown): string[] {
  return typeof value === "string" ? splitTools(withoutBrackets(value)) : textsOf(value);
}

/** True for a key that limits a subagent's tools for some agent, or is a near spelling of one. */
export function isToolLimitKey(key: string): boolean {
  return [ALLOWING_KEY, DENYING_KEY, PERMISSION_KEY].some((form) => form.test(key));
}

/**
 * What all the keys together leave, whichever agent they were written for. `inherited` is the `permission` of opencode's
 * settings, which the subagent's own outranks.
 */
export function toolLimitsIn(written: Fields, inherited: Fields = {}): ToolLimits {
  const valuesOf = (form: RegExp): unknown[] =>
    Object.entries(written).filter(([key, value]) => form.test(key) && (value ?? null) !== null).map(([, it]) => it);
  const allowing = valuesOf(ALLOWING_KEY);
  // `permissions` is opencode's key misspelt, or has the lists of Claude Code's settings.
  const { allow: _allow, ask: _ask, deny, ...misspelt } = fieldsOf(written.permissions);
  const switches: Fields = Object.assign({}, ...allowing.filter(isFields));
  const own = permissionOf({ tools: switches, permission: written.permission });
  const denied = [...valuesOf(DENYING_KEY), deny].flatMap((value) =>
    isFields(value) ? Object.keys(value) : toolsOf(value)
  );
  return [
    ...allowing.filter((value) => !isFields(value)).map((value): ToolLimits => ({ tools: toolsOf(value) })),
    { tools: denied.includes("*") ? [] : null, disallowedTools: denied },
    limitsByPermission([inherited, own]),
    limitsByPermission([misspelt]),
  ].reduce(commonLimits);
}

/** What both leave. */
export function commonLimits(first: ToolLimits, second: ToolLimits): ToolLimits {
  const disallowedTools = [...new Set([...first.disallowedTools ?? [], ...second.disallowedTools ?? []])];
  const tools = first.tools && second.tools ? commonTools(first.tools, second.tools) : first.tools ?? second.tools;
  return { tools, ...disallowedTools.length > 0 && { disallowedTools } };
}

/** The tools that both lists allow. Of `Bash` and `Bash(git *)` that is the second. */
function commonTools(first: string[], second: string[]): string[] {
  const within = (list: string[]) => (use: string): boolean => {
    const [tool] = use.split("(", 1);
    return list.some((other) => other === use || matchesWildcard(other, tool));
  };
  return [...new Set([...first.filter(within(second)), ...second.filter(within(first))])];
}

/** A list that YAML rejected was taken as written, brackets and all. */
function withoutBrackets(text: string): string {
  return text.startsWith("[") && text.endsWith("]") ? text.slice(1, -1) : text;
}

/** Splits at commas and spaces, except inside parentheses, as in `Bash(git add:*)`. */
function splitTools(text: string): string[] {
  const tools = [""];
  let depth = 0;
  for (const token of text.match(/[()]|[\s,]+|[^()\s,]+/g) ?? []) {
    if (token === "(") depth++;
    if (token === ")" && depth > 0) depth--;
    if (depth === 0 && /^[\s,]/.test(token)) tools.push("");
    else tools[tools.length - 1] += token;
  }
  return tools.filter(Boolean);
}
