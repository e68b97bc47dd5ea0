/** JSON and TOML as people write them. The only module that imports `jsonc-parser` and `smol-toml`. */

import { type Node, parse, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { parse as parseTomlText, TomlError } from "smol-toml";
import type { Code } from "../util/codes.ts";
import { Failure, failure } from "../util/diagnostic.ts";
import { MAX_LIST_ENTRIES, MAX_NESTING } from "../util/limits.ts";
import { grouped } from "../util/text.ts";
import { type Fields, groupBy } from "../util/values.ts";

export interface Json {
  value: unknown;
  /** The line of each top-level key. */
  lines: Map<string, number>;
  /** Set if a key is repeated, at any depth. */
  repeats?: {
    places: RepeatedKey[];
    /** The value with nothing replaced: repeated objects are merged, and other values that differ become one list. */
    merged: unknown;
  };
}

/** A key where it comes again, with the keys above it. */
export interface RepeatedKey {
  keys: (string | number)[];
  line: number;
}

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

/** For the characters that pasting brings in. The text is never quoted, since the file may be a private one. */
const PASTING_HINTS: [RegExp, string][] = [
  [/[“”‘’']/, 'Use straight double quotes (").'],
  [/`/, "Remove the Markdown fence."],
  [/\xa0/, "Replace the no-break space with a plain one."],
];

/** JSON with comments and trailing commas, or a failure under `code`. Blank text gives the value `undefined`. */
export function parseJson(text: string, path: string, code: Code, forgivesCommas: boolean = false): Json | Failure {
  const lines = new Map<string, number>();
  const places: RepeatedKey[] = [];
  /** The keys so far of each object or list that is open. */
  const open: Set<string>[] = [];
  // The visitor has no way to stop but to throw, and would otherwise log an error for each byte of a bad file.
  const stop = (line: number, cause: string, hint: string): never => {
    throw new Error(cause, { cause: failure(code, path, cause, hint, line + 1) });
  };
  const enter = (_offset: number, _length: number, line: number): void => {
    if (open.push(new Set()) > MAX_NESTING) {
      stop(line, `The JSON nests deeper than the limit of ${MAX_NESTING}.`, "Flatten it.");
    }
  };
  const leave = (): void => void open.pop();
  try {
    visit(text, {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(key, _offset, _length, line, _column, keysAbove) {
        const siblings = open.at(-1)!;
        if (siblings.has(key) && places.push({ keys: [...keysAbove(), key], line: line + 1 }) > MAX_LIST_ENTRIES) {
          stop(line, `More keys are repeated than the limit of ${grouped(MAX_LIST_ENTRIES)}.`, "Keep one of each.");
        }
        siblings.add(key);
        if (open.length === 1) lines.set(key, line + 1);
      },
      onError(error, offset, _length, line, column) {
        const what = printParseErrorCode(error).replace(/\B[A-Z]/g, " $&").toLowerCase();
        if (forgivesCommas && what === "comma expected") return;
        const cause = `This is not valid JSON: ${what} at line ${line + 1}, column ${column + 1}.`;
        stop(line, cause, syntaxHint(text[offset]));
      },
    }, LENIENT);
  } catch (error) {
    if (error instanceof Error && error.cause instanceof Failure) return error.cause;
    throw error;
  }
  const repeats = places.length > 0 && { places, merged: mergedValue([parseTree(text, [], LENIENT)!]) };
  return { value: parse(text, [], LENIENT), lines, ...repeats && { repeats } };
}

/** All the values that one key was given, as one. */
function mergedValue(values: Node[]): unknown {
  const nodes = values.filter(({ type }) => type !== "null");
  if (nodes.length === 0) return null;
  if (nodes.every(({ type }) => type === "object")) {
    const properties = nodes.flatMap(({ children }) => children!).map(({ children }) => children!);
    const byKey = groupBy(properties, ([key]): string => key.value);
    return Object.fromEntries(Array.from(byKey, ([key, pairs]) => [key, mergedValue(pairs.map(([, value]) => value))]));
  }
  if (nodes.every(({ value, children }) => !children && value === nodes[0].value)) return nodes[0].value;
  return nodes.flatMap((node) => node.type === "array" ? node.children! : [node]).map((item) => mergedValue([item]));
}

/** For files that programs write; `undefined` if it is not JSON. It is faster, and keeps a key called `__proto__`. */
export function strictJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function parseToml(text: string, path: string): Json & { value: Fields } | Failure {
  try {
    const value = parseTomlText(text, { maxDepth: MAX_NESTING, integersAsBigInt: "asNeeded" });
    // The library keeps no positions. A top-level key is placed at the first line that starts with it.
    const starts = text.split("\n").map((line, index) => [/^[\s[]*([\w-]*)/.exec(line)![1], index + 1] as const);
    return { value, lines: new Map(starts.reverse()) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The library's message goes on to quote the file, which may hold secrets, so that part is cut.
    const reason = error.message.split("\n")[0].replace(/^Invalid TOML document: /, "");
    // A single quote is at home in TOML.
    const character = text.split("\n")[error.line - 1]?.[error.column - 1]?.replace("'", "");
    return failure("invalid-settings", path, `This is not valid TOML: ${reason}.`, syntaxHint(character), error.line);
  }
}

function syntaxHint(character: string = ""): string {
  return PASTING_HINTS.find(([pasted]) => pasted.test(character))?.[1] ?? "Correct it there.";
}
