/** What a key does, and the few kinds of key that there are. `keys.ts` says which key is of which kind. */

import type { KeyPath } from "../../parse/positions.ts";
import { toolsOf } from "../../parse/tools.ts";
import { asList, booleanOf, type Fields, isFields, memoized, textsOf } from "../../util/values.ts";
import type { SettingsRole } from "./places.ts";

/** What a path in a manifest leads to. */
export type PathTarget = SettingsRole | "skill" | "template" | "subagent" | "file";

export interface Effect {
  /** A `note` does nothing that needs telling, and only says that the value is no secret. */
  kind: "hook" | "command" | "tool" | "permission" | "restriction" | "address" | "path" | "note";
  /** The command line, the tool, the path or the value. */
  text: string;
  /** A hook's event, or a server's name. */
  label?: string;
  target?: PathTarget;
  /** The words of a command that no shell splits, and the folder that it starts in. */
  words?: string[];
  cwd?: string;
  /** True for a restriction that has nothing left to restrict once the object that holds it is gone. */
  goesWithParent?: boolean;
  /** How much a restriction leaves allowed. One that gives way to a stricter one is not lifted. */
  leeway?: number;
  /** Where it holds, if that is above its own key. */
  keys?: KeyPath;
}

/** A value that is no object, with what is around it. */
export interface Setting {
  keys: KeyPath;
  value: unknown;
  /** The object that holds it. */
  parent: Fields;
  /** The nearest key above it that the file's author chose, such as a server's name. */
  name: string;
}

export type Reading = (setting: Setting) => Effect[];

/** Each key may be several, parted by spaces. `*` is any other key, and `.` reads a value that is no object. */
export interface KeyTable {
  [keys: string]: Reading | KeyTable;
}

const rowsOf = memoized((table: KeyTable) =>
  new Map(Object.entries(table).flatMap(([keys, row]) => keys.split(" ").map((key) => [key, row] as const)))
);

/** Claude Code and opencode run the first form, Claude Code the second too, and Gemini the third. */
const INLINE_COMMAND = /(?<!\S)!`([^`]+)`|```!([^]*?)(?:```|$)|!\{((?:[^{}]|\{\{?[^{}]*\}\}?){1,9999})\}/g;
/** The events at which a hook can stop what the agent is about to do. */
const GUARDING_EVENT = /^(?:pre_?tool|before(?:tool|shell|mcp|read)|permissionrequest)/i;

export function holdsObjects(value: unknown): boolean {
  return asList(value).some((item) => typeof item === "object" && item !== null);
}

/** What a table says of one key of an object. `undefined` means that nobody knows the key. */
export function rowFor(table: KeyTable, key: string, value: unknown): { row?: Reading | KeyTable; isName: boolean } {
  const row = rowsOf(table).get(key);
  // A server may be called `allowed`, which is also a list beside the servers.
  const fits = row && key !== "*" && !(typeof row === "function" && holdsObjects(value));
  return fits ? { row, isName: false } : { row: rowsOf(table).get("*"), isName: true };
}

/** The effects of a setting that holds no object. */
export function readSetting(row: Reading | KeyTable | undefined, setting: Setting): Effect[] {
  const reading = typeof row === "object" ? rowsOf(row).get(".") : row;
  return typeof reading === "function" && !holdsObjects(setting.value) ? reading(setting) : [];
}

export function* effectsIn(row: Reading | KeyTable | undefined, setting: Setting): Generator<Effect & Setting> {
  const { keys, value, name } = setting;
  if (typeof row !== "object" || !holdsObjects(value)) {
    for (const effect of readSetting(row, setting)) yield { ...setting, ...effect };
  } else if (isFields(value)) {
    for (const [key, inner] of Object.entries(value)) {
      const found = rowFor(row, key, inner);
      yield* effectsIn(found.row, {
        keys: [...keys, key],
        value: inner,
        parent: value,
        name: found.isName ? key : name,
      });
    }
  } else {
    for (const [index, item] of asList(value).entries()) {
      yield* effectsIn(row, { ...setting, keys: [...keys, index], value: item });
    }
  }
}

export function* inlineCommands(text: string): Generator<{ command: string; offset: number }> {
  for (const { 1: span, 2: block, 3: braced, index } of text.matchAll(INLINE_COMMAND)) {
    yield { command: (span ?? block ?? braced).trim(), offset: index };
  }
}

function wordsOf(value: unknown): string[] {
  return asList(value).map((item) => String(item).trim()).filter(Boolean);
}

/** One effect for each item of a list. */
export function each(kind: Effect["kind"], more: Partial<Effect> = {}): Reading {
  return ({ value }) => wordsOf(value).map((text) => ({ kind, text, ...more }));
}

export const note: Reading = each("note");
export const address: Reading = each("address");
export const wordList: Reading = ({ value }) => [{ kind: "note", text: wordsOf(value).join(" ") }];

export function pathTo(target: PathTarget): Reading {
  return each("path", { target });
}

export function toolList(kind: "tool" | "restriction"): Reading {
  return ({ value }) => toolsOf(value).map((text) => ({ kind, text }));
}

/** What it lists is permitted, and its being there keeps all else out. */
export const onlyThese: Reading = (setting) => [
  { kind: "restriction", text: "only those listed" },
  ...each("permission")(setting),
];

/** The same for a key of an object in such a list. */
export const onlyTheseObjects: Reading = ({ keys, value }) => [
  { kind: "restriction", text: "only those listed", keys: keys.slice(0, -2) },
  { kind: "permission", text: wordsOf(value).join(" ") },
];

/** A number that something may not exceed. */
export const ceiling: Reading = ({ value }) =>
  Number(value) > 0 ? [{ kind: "restriction", text: String(value), leeway: Number(value) }] : [];

/** opencode's answer to a use of a tool. */
export const ruleAnswer: Reading = (setting) =>
  mode(["deny", "ask"])(setting).map((it) => it.text === "ask" ? { ...it, leeway: 1 } : it);

/** A switch, by what it is when on and when off. Any other value is not of this key's form, and is not shown. */
export function toggle(on: Effect["kind"], off: Effect["kind"] = "note"): Reading {
  return ({ value }) => {
    const isOn = booleanOf(value);
    return isOn === undefined ? [] : [{ kind: isOn ? on : off, text: String(isOn) }];
  };
}

/** A value that is neither among the strict nor among the usual ones permits something. */
export function mode(strict: string[], usual: string[] = []): Reading {
  return ({ value }) =>
    wordsOf(value).map((text) => {
      return { kind: strict.includes(text) ? "restriction" : usual.includes(text) ? "note" : "permission", text };
    });
}

export function all(...readings: Reading[]): Reading {
  return (setting) => readings.flatMap((reading) => reading(setting));
}

export function whileThere(reading: Reading): Reading {
  return (setting) => reading(setting).map((effect) => ({ ...effect, goesWithParent: true }));
}

/** opencode's switch for one tool. */
export const toolSwitch: Reading = (setting) =>
  booleanOf(setting.value) ? [{ kind: "tool", text: setting.name }] : toggle("note", "restriction")(setting);

/** A command line, or the words of one. It is known by its key. */
export const program: Reading = ({ keys, value }) => {
  const label = keys.filter((key) => typeof key === "string" && key !== "command").join(".");
  const words = Array.isArray(value) ? wordsOf(value) : undefined;
  return typeof value === "string" || words ? [{ kind: "command", text: wordsOf(value).join(" "), label, words }] : [];
};

/** Each item is code that the agent installs or loads. */
export const programs: Reading = (setting) => textsOf(setting.value).flatMap((value) => program({ ...setting, value }));

export const server: Reading = ({ value, parent: { args, cwd }, name }) => {
  const words = [...wordsOf(value), ...holdsObjects(args) ? [] : wordsOf(args)];
  return words.length > 0 ? [{ kind: "command", text: words.join(" "), label: name, words, cwd: textsOf(cwd)[0] }] : [];
};

export const hook: Reading = (setting) =>
  server(setting).flatMap(({ text, words, cwd }): Effect[] => [
    { kind: "hook", text, label: setting.name, cwd, words: setting.parent.args ? words : undefined },
    ...GUARDING_EVENT.test(setting.name) ? [{ kind: "restriction", text } as const] : [],
  ]);

/** A guard that no longer matches a tool has stopped guarding it. */
export const matcher: Reading = (setting) =>
  wordsOf(setting.value).flatMap((text) => text.split("|")).map((text) => {
    return { kind: GUARDING_EVENT.test(setting.name) ? "restriction" : "note", text };
  });

/** The text of a command or subagent that is written as a value. */
export const promptText: Reading = ({ value }) =>
  textsOf(value).flatMap((text): Effect[] => [
    ...Array.from(inlineCommands(text), ({ command }) => ({ kind: "command", text: command } as const)),
    ...Array.from(text.matchAll(/\{file:([^{}]+)\}/g), ([, path]) => ({ kind: "path", text: path } as const)),
  ]);
