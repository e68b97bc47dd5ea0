/** Each key that differs between two versions of a document. Only a key that `keys.ts` knows has its values shown. */

import {
  holdsObjects,
  type KeyTable,
  type Reading,
  readSetting,
  rowFor,
  type Setting,
} from "../check/documents/effects.ts";
import { RULES_BY_PATTERN, RULES_BY_TOOL, tableOf } from "../check/documents/keys.ts";
import { dottedKey, type SettingsDocument } from "../check/documents/settings_document.ts";
import type { KeyPath } from "../parse/positions.ts";
import { asList, booleanOf, type Fields, groupBy, isFields } from "../util/values.ts";
import { withoutSecrets } from "./secrets.ts";

export interface KeyChange {
  /** As `hooks.Stop[0].matcher`. */
  key: string;
  change: "added" | "removed" | "changed";
  /** In the other checkout, if the key was removed. */
  line: number;
  /** The values that it no longer has. Both are left out if they may be secret. */
  before?: string[];
  /** The values that it has gained. */
  after?: string[];
}

type Row = Reading | KeyTable | undefined;
/** A side that lacks the key has the value `undefined`. */
type Sides = [before: Setting, after: Setting];
type Difference = Omit<KeyChange, "key" | "line"> & { keys: KeyPath };

export function keyChanges(before?: SettingsDocument, after?: SettingsDocument, showsValues = true): KeyChange[] {
  const sides = [before, after].map((it): Setting => ({ keys: [], value: it?.value ?? {}, parent: {}, name: "" }));
  const found = [...differences(tableOf(after ?? before!), sides as Sides)].filter(({ keys }) => keys.length > 0);
  const placed = found.map((difference) => {
    const document = difference.change === "removed" ? before! : after!;
    return { ...difference, document, span: document.spanOf(difference.keys) };
  });
  // Lines are counted on from the last that was asked for.
  const inOrder = placed.toSorted((a, b) => a.span.offset - b.span.offset);
  const lines = new Map(inOrder.map((it) => [it, it.document.source.locate(it.span).line]));
  return placed.map((it) => {
    const { keys, change, before, after } = it;
    return { key: withoutSecrets(dottedKey(keys)), change, line: lines.get(it)!, ...showsValues && { before, after } };
  });
}

function* differences(row: Row, sides: Sides): Generator<Difference> {
  const values = sides.map(({ value }) => value);
  if (serialized(values[0]) === serialized(values[1])) return;
  const present = values.filter((value) => value !== undefined);
  const table = typeof row === "object" ? row : undefined;
  if (table && present.every(isFields) && present.some((value) => Object.keys(value).length > 0)) {
    yield* inObjects(table, sides);
  } else if (table && present.every(Array.isArray) && present.some(holdsObjects)) {
    yield* inLists(table, sides);
  } else if (serialized(values[0], sortedKeys) !== serialized(values[1], sortedKeys)) {
    yield asWhole(row, sides);
  }
}

function* inObjects(table: KeyTable, sides: Sides): Generator<Difference> {
  const [old, now] = sides.map(({ value }) => new Map(Object.entries(value ?? {})));
  for (const key of new Set([...now.keys(), ...old.keys()])) {
    const [was, is] = [old, now].map((side) =>
      rowFor(table, key, (side.has(key) ? side : side === old ? now : old).get(key))
    );
    const inner = sides.map(({ keys, value, name }, side): Setting => {
      const parent = (value ?? {}) as Fields;
      return { keys: [...keys, key], value: [old, now][side].get(key), parent, name: is.isName ? key : name };
    });
    yield* differences(was.row === is.row ? is.row : undefined, inner as Sides);
  }
  const orderOf = (side: Map<string, unknown>): string =>
    serialized([...side.keys()].filter((key) => old.has(key) && now.has(key)));
  const isOrdered = table === RULES_BY_TOOL || table === RULES_BY_PATTERN || sides[1].keys.at(-1) === "tools";
  if (isOrdered && orderOf(old) !== orderOf(now)) yield { keys: sides[1].keys, change: "changed" };
}

/** Items are paired by their content, then by name, and then in order, so that one new item does not shift the rest. */
function* inLists(table: KeyTable, sides: Sides): Generator<Difference> {
  const items = sides.map((side) =>
    asList(side.value).map((value, at) => ({ ...side, keys: [...side.keys, at], value }))
  );
  const nameOf = ({ value }: Setting): unknown => isFields(value) && typeof value.name === "string" ? value.name : "";
  const pairs: Sides[] = [];
  let [old, now] = items as Setting[][];
  for (const keyOf of [({ value }: Setting) => serialized(value, sortedKeys), nameOf]) {
    const waiting = groupBy(old.toReversed(), keyOf);
    now = now.filter((item) => {
      const partner = waiting.get(keyOf(item))?.pop();
      return !partner || !pairs.push([partner, item]);
    });
    old = [...waiting.values()].flat().reverse();
  }
  const absent = (item: Setting): Setting => ({ ...item, value: undefined });
  const found = [...pairs, ...now.map((it): Sides => [absent(it), it]), ...old.map((it): Sides => [it, absent(it)])]
    .flatMap((pair) => [...differences(table, pair)]);
  const isReordered = pairs.some(([was, is]) => was.keys.at(-1) !== is.keys.at(-1));
  yield* found.length === 0 && isReordered ? [{ keys: sides[1].keys, change: "changed" } as const] : found;
}

function asWhole(row: Row, [old, now]: Sides): Difference {
  const [was, is] = [old, now].map((side) => {
    const effects = side.value === undefined ? [] : readSetting(row, side);
    // The effect of a switch may be named after its key.
    return new Set(effects.map(({ text }) => String(booleanOf(side.value) ?? withoutSecrets(text))));
  });
  const [before, after] = [[was, is], [is, was]].map(([own, other]) => [...own].filter((text) => !other.has(text)));
  const change = old.value === undefined ? "added" : now.value === undefined ? "removed" : "changed";
  const { keys } = change === "removed" ? old : now;
  return { keys, change, ...before.length > 0 && { before }, ...after.length > 0 && { after } };
}

/** TOML has numbers that JSON lacks. */
function serialized(whole: unknown, reshape: (value: unknown) => unknown = (value) => value): string {
  const isUnusual = (value: unknown): boolean =>
    typeof value === "bigint" || (typeof value === "number" && !isFinite(value));
  return JSON.stringify(whole, (_key, value) => isUnusual(value) ? { number: String(value) } : reshape(value));
}

function sortedKeys(value: unknown): unknown {
  return isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1)) : value;
}
