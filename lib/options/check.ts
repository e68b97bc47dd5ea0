/** The one validator. A mistyped key must not pass in silence, since it may have been a lock or a filter. */

import { resolve } from "node:path";
import { diagnostic, SkillrootError } from "../util/diagnostic.ts";
import { quote } from "../util/text.ts";
import { asList, type Fields } from "../util/values.ts";
import { optionKey, type OptionName, optionRow, type OptionsOf, type OptionValues } from "./table.ts";
import { objectOf, type ValueFault, type ValueType } from "./values.ts";

/**
 * What every public function calls on its options, with the rows that it takes. It throws for an unknown key or a wrong
 * value. The result has no `null`, and has a list wherever one item stood for a list.
 */
export function checkOptions<Name extends OptionName>(options: unknown, names: readonly Name[]): OptionsOf<Name> {
  const fault = optionsType(names).faultIn(options);
  if (fault) throw optionError(fault, resolve("."));
  return pickOptions(valuesIn(options as Fields, names), names);
}

/** The same for a parameter that is not in an object of options. */
export function checkParameter(name: string, value: unknown, type: ValueType): void {
  const fault = type.faultIn(value);
  if (fault) throw optionError({ ...fault, where: [name, ...fault.where] }, resolve("."), undefined, "argument");
}

/** Those of a command's options that one function takes. */
export function pickOptions<Name extends OptionName>(values: OptionValues, names: readonly Name[]): OptionsOf<Name> {
  const given = names.filter((name) => values[name] !== undefined);
  return Object.fromEntries(given.map((name) => [optionKey(name), values[name]])) as OptionsOf<Name>;
}

/** An object with these options and no others. */
export function optionsType(names: readonly OptionName[]): ValueType {
  return objectOf(Object.fromEntries(names.map((name) => [optionKey(name), optionRow(name)])), "closed");
}

/** What `createHost` gives. */
export const HOST_VALUE = objectOf({
  cwd: { ...optionRow("cwd"), isRequired: true },
  env: { ...optionRow("env"), isRequired: true },
}, "open");

/** The values of these rows in an object that has been checked. */
export function valuesIn(fields: Fields, names: readonly OptionName[]): OptionValues {
  return Object.fromEntries(names.flatMap((name) => {
    const value = fields[optionKey(name)] ?? undefined;
    return value === undefined ? [] : [[name, optionRow(name).value.isList ? asList(value) : value]];
  }));
}

export function optionError(fault: ValueFault, path: string, line?: number, noun: string = "option"): SkillrootError {
  const { where, expected, suggestion } = fault;
  const name = quote(where.join("."));
  const [cause, hint] = where.length === 0
    ? ["The options are not an object.", "Give one with a key for each option, and await it first if it is a promise."]
    : expected
    ? [`The ${noun} ${name} is wrong.`, `Give ${expected}.`]
    : [`There is no option ${name} here.`, "Remove it."];
  return new SkillrootError(2, diagnostic("invalid-options", path, cause, suggestion ?? hint, line));
}
