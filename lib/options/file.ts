/** Options files. One file serves every command, and several can lie on top of each other, with the flags above all. */

import { parseJson } from "../parse/json.ts";
import { diagnostic, orThrow, SkillrootError } from "../util/diagnostic.ts";
import { quote } from "../util/text.ts";
import { type Fields, groupBy, isFields } from "../util/values.ts";
import { optionError, valuesIn } from "./check.ts";
import {
  isTakenBy,
  namesAPath,
  OPTION_NAMES,
  optionKey,
  type OptionName,
  optionRow,
  type OptionValues,
} from "./table.ts";
import { type ObjectMember, objectOf, TEXT } from "./values.ts";

/** A file cannot name another file of options. */
const IN_A_FILE = OPTION_NAMES.filter((name) => optionRow(name).commands && name !== "options");

/** Each pair says one thing in two ways, so an upper layer that has either replaces both. */
const ALTERNATIVES = [["customPrompt", "systemFile"], ["docs", "noDocs"], ["date", "noDate"]] as const;

/** What `schemas/options.json` describes. An editor finds the schema by `$schema`. */
export const OPTIONS_FILE = objectOf({
  $schema: { value: TEXT, help: "where this schema is" },
  ...Object.fromEntries(Array.from(groupBy(IN_A_FILE, optionKey), ([key, names]) => [key, anyRowOf(names)])),
}, "closed");

/** The value of a key that rows share may fit any of them. The row that it comes nearest to tells what is wrong. */
function anyRowOf(names: OptionName[]): ObjectMember {
  const rows = names.map(optionRow);
  if (rows.length === 1) return rows[0];
  const faultIn: ObjectMember["value"]["faultIn"] = (given) => {
    const faults = rows.flatMap(({ value }) => value.faultIn(given) ?? []);
    return faults.length < rows.length ? undefined : faults.sort((a, b) => b.where.length - a.where.length)[0];
  };
  return {
    help: rows.map(({ help }) => help).join("; or "),
    value: { ...rows[0].value, schema: { anyOf: rows.map(({ value }) => value.schema) }, faultIn },
  };
}

/** The options in `text`. Given a `command`, the keys of other commands are checked and then passed over. */
export function parseOptionsFile(text: string, path: string, command?: string): OptionValues {
  const { value, lines, repeats } = orThrow(parseJson(text, path, "invalid-options"));
  const repeat = repeats?.places.find(({ keys }) => keys.length === 1);
  if (repeat) {
    const cause = `The option ${quote(String(repeat.keys[0]))} is repeated.`;
    throw new SkillrootError(2, diagnostic("invalid-options", path, cause, "Keep one of the two.", repeat.line));
  }
  if (!isFields(value)) {
    const hint = 'Write one, such as {"budget": 2000}.';
    throw new SkillrootError(2, diagnostic("invalid-options", path, "The options are not an object.", hint));
  }
  // By the keys as written, since the parser takes "__proto__" for a prototype.
  const fields = Object.fromEntries(Array.from(lines.keys(), (key) => [key, value[key]]));
  return optionsInObject(fields, path, command, lines);
}

/** The same for JSON that has been parsed. A fault is placed at `path`, and at its key's line if that is known. */
export function optionsInObject(
  fields: Fields,
  path: string,
  command?: string,
  lines?: ReadonlyMap<string, number>,
): OptionValues {
  if (fields.needsCatalog) {
    const cause = "This is a saved conversation that was given a catalog.";
    throw new SkillrootError(
      2,
      diagnostic("invalid-options", path, cause, "Resume it in TypeScript, with that catalog."),
    );
  }
  const fault = OPTIONS_FILE.faultIn(fields);
  if (fault) throw optionError(fault, path, lines?.get(fault.where[0]));

  const isWanted = (name: OptionName): boolean => optionKey(name) in fields && (!command || isTakenBy(command, name));
  // Of the rows that share a key, a value belongs to the one that it fits.
  const fits = (name: OptionName): boolean => !optionRow(name).value.faultIn(fields[optionKey(name)]);
  return valuesIn(fields, IN_A_FILE.filter((name) => isWanted(name) && fits(name)));
}

/** The options with each path in them rewritten. */
export function withPathsResolved(options: OptionValues, resolve: (path: string) => string): OptionValues {
  const resolved = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(resolved) : typeof value === "string" ? resolve(value) : value;
  const paths = OPTION_NAMES.filter((name) => name in options && namesAPath(name));
  return { ...options, ...Object.fromEntries(paths.map((name) => [name, resolved(options[name])])) };
}

/**
 * An upper layer replaces a key's whole value. Filters are the exception, so that choosing skills for one call never
 * drops a tenant's: exclusions add up, and a skill must match the `include` of every layer.
 */
export function overlayOptions(lower: OptionValues, upper: OptionValues): OptionValues {
  const kept = { ...lower };
  for (const pair of ALTERNATIVES) {
    if (pair.some((name) => name in upper)) pair.forEach((name) => delete kept[name]);
  }
  // Paths to skills replace a list of skills, which would otherwise hide them from the prompt.
  if (upper.skills) delete kept.givenSkills;
  return {
    ...kept,
    ...upper,
    ...lower.exclude && upper.exclude && { exclude: [...lower.exclude, ...upper.exclude] },
    ...lower.seen && upper.seen && { seen: [...lower.seen, ...upper.seen] },
    ...lower.include && upper.include &&
      { includeEach: [...lower.includeEach ?? [], lower.include, ...upper.includeEach ?? []] },
  };
}
