/** Narrowing for parsed YAML and JSON, and a few helpers for lists and functions. */

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Any other value has none. */
export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

/** An absent value is an empty list, and a single value a list of one. */
export function asList<T>(value: T | readonly T[] | null | undefined): readonly T[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value as T];
}

/** Trimmed text, or `null` for a blank or any other type. */
export function textOrNull(value: unknown): string | null {
  return (typeof value === "string" && value.trim()) || null;
}

/** The texts that are not blank, of a list or a single value. */
export function textsOf(value: unknown): string[] {
  return value === undefined ? [] : asList(value).map(textOrNull).filter((text) => text !== null);
}

/** A switch as people type it; `undefined` for any other value, which the caller must take as the closed side. */
export function booleanOf(value: unknown): boolean | undefined {
  if (typeof value === "boolean") return value;
  const word = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  return /^(?:true|yes|on|1)$/i.test(word) ? true : /^(?:false|no|off|0)$/i.test(word) ? false : undefined;
}

/** The first answer that is not `undefined`. */
export function firstDefined<T, Answer>(
  items: readonly T[] = [],
  ask: (item: T) => Answer | undefined,
): Answer | undefined {
  for (const item of items) {
    const answer = ask(item);
    if (answer !== undefined) return answer;
  }
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) appendTo(groups, keyOf(item), item);
  return groups;
}

export function appendTo<Key, T>(groups: Map<Key, T[]>, key: Key, item: T): void {
  if (!groups.get(key)?.push(item)) groups.set(key, [item]);
}

/** `compute`, run once for each key. */
export function memoized<T, Key = string>(compute: (key: Key) => T): (key: Key) => T {
  const known = new Map<Key, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as T;
  };
}

/** `compute`, run at the first call. */
export function once<T>(compute: () => T): () => T {
  let result: [T] | undefined;
  return () => (result ??= [compute()])[0];
}
