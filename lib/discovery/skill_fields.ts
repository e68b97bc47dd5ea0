/** The optional fields of a skill, each read from the several shapes in which people write it. */

import { diagnostic } from "../core/diagnostic.ts";
import { splitList } from "../core/text.ts";
import { asList, isFields, textOrNull, textsOf } from "../core/values.ts";
import { type Frontmatter, lineOfKey } from "./frontmatter/parse.ts";

export function authorsOf(value: unknown): string[] {
  return textsOf(asList(value).map((author) => isFields(author) ? author.name : author));
}

export function tagsOf(value: unknown): string[] {
  return typeof value === "string" ? splitList(withoutBrackets(value)) : textsOf(value);
}

export function toolsOf(value: unknown): string[] {
  return typeof value === "string" ? splitTools(withoutBrackets(value)) : textsOf(value);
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

/** A `true` or `false` key. Any other value adds a finding, since `enabled: no` must not pass unnoticed. */
export function flagOf({ block, fields, findings }: Frontmatter, key: string, fallback: boolean): boolean {
  const value = fields[key] ?? fallback;
  if (typeof value === "boolean") return value;
  const word = textOrNull(value)?.toLowerCase();
  if (word === "true" || word === "false") return word === "true";
  const cause = `The value of "${key}" is neither true nor false, so it counts as ${fallback}.`;
  findings.push(diagnostic("invalid-value", block.path, cause, "Write true or false.", lineOfKey(block, key)));
  return fallback;
}
