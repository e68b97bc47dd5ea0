/**
 * The kinds of value that an option or a tool's argument can have. Each is a type, a JSON Schema and a test, stated
 * together. A host sends options every turn, so no schema library is loaded.
 */

import process from "node:process";
import type { Host } from "../util/host.ts";
import type { InlineSkills } from "../util/names.ts";
import { didYouMean } from "../util/suggest.ts";
import { orList, quote, splitList } from "../util/text.ts";
import { type Fields, isFields, isTextList } from "../util/values.ts";

/** What is wrong with a value. */
export interface ValueFault {
  /** The keys that lead to the wrong part. */
  where: string[];
  /** What belongs there, such as "a whole number". It is absent when the last key is unknown. */
  expected?: string;
  /** "Did you mean …?" */
  suggestion?: string;
}

export interface ValueType<T = unknown> {
  schema: Fields;
  faultIn(value: unknown): ValueFault | undefined;
  /** The value that a flag's text stands for. Text that stands for none is returned, for `faultIn` to refuse. */
  fromText(text: string): unknown;
  /** What a shell can offer for it. */
  completes?: readonly string[] | "paths" | "folders" | "names";
  /** Whether the checked value is always a list. */
  isList?: boolean;
  /** Never set. It carries the type of the checked value. */
  type?: T;
}

export interface ObjectMember<T = unknown> {
  value: ValueType<T>;
  /** In lower case and without a full stop, as `--help` shows it. */
  help: string;
  isRequired?: boolean;
}

/** What only a program can give has no schema. */
export function valueType<T>(expected: string, fits: (value: unknown) => boolean, schema: Fields = {}): ValueType<T> {
  return { schema, faultIn: (value) => fits(value) ? undefined : { where: [], expected }, fromText: (text) => text };
}

function filledText(expected: string): ValueType<string> {
  return valueType(expected, (value) => typeof value === "string" && value !== "", { type: "string", minLength: 1 });
}

export const TEXT = valueType<string>("a string", (value) => typeof value === "string", { type: "string" });
export const TEXTS = listOf(TEXT);
export const NAME_TEXT = filledText("a name");
export const SKILL_TEXT: ValueType<string> = { ...TEXT, completes: "names" };
export const FILE_PATH: ValueType<string> = { ...filledText("a path"), completes: "paths" };
export const FOLDER_PATH: ValueType<string> = { ...FILE_PATH, completes: "folders" };
export const COUNT = countFrom(0);
export const SWITCH = valueType<boolean>("true or false", (value) => typeof value === "boolean", { type: "boolean" });

const DATE = /^\d{4}-\d\d-\d\d$/;

/** `Date` takes the 30th of February for a day in March. */
export const CALENDAR_DATE = valueType<string>(
  "a real date as YYYY-MM-DD",
  (value) => typeof value === "string" && DATE.test(value) && !!new Date(value).toJSON()?.startsWith(value),
  { type: "string", pattern: DATE.source },
);

/** Its flag takes `NAME=TEXT`. */
export const TEXT_BY_NAME: ValueType<Readonly<Record<string, string>>> = {
  ...valueType(
    "a name with each text",
    (value) => isRecord(value) && isTextList(Object.values(value)),
    { type: "object", additionalProperties: TEXT.schema },
  ),
  fromText(text) {
    const equals = text.indexOf("=");
    return equals < 1 ? text : { [text.slice(0, equals).trim()]: text.slice(equals + 1) };
  },
};

const INLINE_FILE = {
  anyOf: [TEXT.schema, {
    type: "object",
    properties: { text: TEXT.schema, base64: TEXT.schema, executable: SWITCH.schema },
    additionalProperties: false,
  }],
};

/** The rows are judged when they load, so that a bad one costs only itself. */
export const INLINE_SKILLS = valueType<InlineSkills>(
  "an object with the files of each skill, by the name of its folder",
  isRecord,
  { type: "object", additionalProperties: { type: "object", additionalProperties: INLINE_FILE } },
);

export function callback<T>(): ValueType<T> {
  return valueType("a function", (value) => typeof value === "function");
}

/** Reading all of the process's own variables would slow every start. */
export const ENVIRONMENT = valueType<Host["env"]>(
  "an object of strings",
  (value) =>
    value === process.env || (isRecord(value) && Object.values(value).every((it) => typeof (it ?? "") === "string")),
);

/** A Map or a promise has no keys, and would pass for no options at all: no filter and no lock. */
function isRecord(value: unknown): value is Fields {
  return isFields(value) && Object.prototype.toString.call(value) === "[object Object]" &&
    typeof value.then !== "function";
}

/** A program may give `Infinity` for no limit. */
export function countFrom(minimum: number): ValueType<number> {
  const expected = minimum === 0 ? "a whole number" : `a whole number, from ${minimum}`;
  const fits = (value: unknown): boolean =>
    value === Infinity || (Number.isSafeInteger(value) && Number(value) >= minimum);
  return {
    ...valueType(expected, fits, { type: "integer", minimum }),
    fromText: (text) => /^\d{1,15}$/.test(text) ? Number(text) : text,
  };
}

export function oneOf<const T extends string>(choices: readonly T[]): ValueType<T> {
  return {
    schema: { type: "string", enum: choices },
    completes: choices,
    fromText: (text) => text,
    faultIn(value) {
      if (choices.some((choice) => choice === value)) return undefined;
      const suggestion = typeof value === "string" ? didYouMean(value, choices) : undefined;
      return { where: [], expected: orList(choices.map(quote)), suggestion };
    },
  };
}

export function orFalse<T>(type: ValueType<T>): ValueType<T | false> {
  return {
    ...type,
    schema: { anyOf: [type.schema, { type: "boolean", const: false }] },
    faultIn: (value) => value === false ? undefined : type.faultIn(value),
  };
}

/** Its flag gives one item, and can be repeated. */
export function listOf<T>(item: ValueType<T>): ValueType<readonly T[]> {
  return {
    get schema(): Fields {
      return { type: "array", items: item.schema };
    },
    completes: item.completes,
    isList: true,
    fromText: (text) => [item.fromText(text)],
    faultIn: (value) =>
      Array.isArray(value)
        ? firstFault(value.keys(), (index) => item.faultIn(value[index]))
        : { where: [], expected: "a list" },
  };
}

/** A list whose flag parts its items with commas. */
export function commaListOf<T>(item: ValueType<T>): ValueType<readonly T[]> {
  return { ...listOf(item), fromText: (text) => splitList(text).map(item.fromText) };
}

/** A list for which a single item may stand. */
export function oneOrMore<T>(item: ValueType<T>, list: ValueType<readonly T[]> = listOf(item)): typeof list {
  return {
    ...list,
    schema: { anyOf: [item.schema, list.schema] },
    faultIn: (value) => (Array.isArray(value) ? list : item).faultIn(value),
  };
}

/**
 * An `open` object may have other keys. A member that is not required may be `null`, which Go and Python write for a
 * field that was not set.
 */
export function objectOf<T = Fields>(members: Record<string, ObjectMember>, form: "open" | "closed"): ValueType<T> {
  const keys = Object.keys(members);
  return {
    // Every call of the library checks an object, and hardly any wants its schema.
    get schema(): Fields {
      const required = keys.filter((key) => members[key].isRequired);
      const properties = Object.entries(members).map(([key, { value: { schema }, help, isRequired }]) => [key, {
        description: `${help[0].toUpperCase()}${help.slice(1)}.`,
        ...isRequired ? schema : { anyOf: [schema, { type: "null" }] },
      }]);
      return {
        type: "object",
        properties: Object.fromEntries(properties),
        ...required.length > 0 && { required },
        ...form === "closed" && { additionalProperties: false },
      };
    },
    fromText: (text) => text,
    faultIn(object) {
      if (!isRecord(object)) return { where: [], expected: "an object" };
      return firstFault(form === "closed" ? new Set([...Object.keys(object), ...keys]) : keys, (key) => {
        if (!Object.hasOwn(members, key)) return { where: [], suggestion: didYouMean(key, keys) };
        const { value, isRequired } = members[key];
        return isRequired || (object[key] ?? null) !== null ? value.faultIn(object[key]) : undefined;
      });
    },
  };
}

function firstFault<Key>(keys: Iterable<Key>, faultAt: (key: Key) => ValueFault | undefined): ValueFault | undefined {
  for (const key of keys) {
    const fault = faultAt(key);
    if (fault) return { ...fault, where: [String(key), ...fault.where] };
  }
}
