/** A settings file, a manifest or a file's frontmatter, as one kind of document: a value, and where each key is. */

import { extname } from "node:path";
import { type Json, parseJson, parseToml, type RepeatedKey, strictJson } from "../../parse/json.ts";
import { jsonPositions, type KeyPath, type KeyPosition, tomlPositions, yamlPositions } from "../../parse/positions.ts";
import { parseWithLibrary } from "../../parse/frontmatter.ts";
import { type Diagnostic, diagnostic, Failure, failure } from "../../util/diagnostic.ts";
import { firstCharacters, grouped } from "../../util/text.ts";
import { once } from "../../util/values.ts";
import { type CheckedFile, Document, lenientText, type Span } from "../document.ts";
import type { SettingsPlace } from "./places.ts";

interface Syntax {
  parse(document: Document): Pick<Json, "value" | "repeats"> | Failure;
  positions(document: Document): KeyPosition;
}

const JSON_SYNTAX: Syntax = {
  parse({ text, file }) {
    const json = parseJson(text, file.path, "invalid-settings");
    // The lenient parser loses a key called `__proto__`.
    return json instanceof Failure ? json : { ...json, value: strictJson(text) ?? json.value };
  },
  positions: ({ text }) => jsonPositions(text),
};

const TOML_SYNTAX: Syntax = {
  parse: ({ text, file }) => parseToml(text, file.path),
  positions: ({ text }) => tomlPositions(text),
};

const YAML_SYNTAX: Syntax = {
  parse({ text, file: { path } }) {
    const parsed = parseWithLibrary({ path, yaml: text, openLine: 0 });
    if (!(parsed instanceof Failure)) return { value: parsed.written };
    return failure("invalid-settings", path, "This is not valid YAML.", "Correct it.", parsed.diagnostic.line);
  },
  positions: ({ text }) => yamlPositions(text),
};

const FRONTMATTER_SYNTAX: Syntax = {
  parse: ({ isUnread, frontmatter }) =>
    isUnread ? new Failure(frontmatter.findings[0]) : { value: frontmatter.written },
  positions: ({ text, bodyStart }) => yamlPositions(text.slice(0, bodyStart)),
};

/** How far past its key a value is looked for. */
const VALUE_REACH = 2000;
/** Room for a market of some thousands of plugins. */
const MAX_SETTINGS_VALUES = 50_000;
const LONGEST_NAME_SHOWN = 100;

export class SettingsDocument {
  /** `undefined` if the file is blank, or has a problem. */
  readonly value: unknown;
  /** Why it cannot be read or parsed. */
  readonly problem?: Diagnostic;
  /** The first key that one object has twice. Only JSON parses in spite of one. */
  readonly repeat?: RepeatedKey;
  readonly source: Document;
  readonly #positions: () => KeyPosition | undefined;

  /** An agent reads past a byte that is not UTF-8, and runs the hooks beside it. */
  static of(file: CheckedFile, bytes: Uint8Array | Failure, place?: SettingsPlace): SettingsDocument {
    return new SettingsDocument(file, place, bytes instanceof Failure ? bytes : new Document(file, lenientText(bytes)));
  }

  /** A skill, command or subagent has no `place`. */
  constructor(
    readonly file: CheckedFile,
    readonly place: SettingsPlace | undefined,
    read: Document | Failure,
  ) {
    const syntax = syntaxOf(file.path, place);
    const parsed = read instanceof Failure ? read : syntax.parse(read);
    if (parsed instanceof Failure) this.problem = parsed.diagnostic;
    else if (countValues(parsed.value) > MAX_SETTINGS_VALUES) this.problem = tooManyValues(file.path);
    else [this.value, this.repeat] = [parsed.value, parsed.repeats?.places[0]];
    this.source = read instanceof Failure ? new Document(file, "") : read;
    this.#positions = once(() => this.problem ? undefined : syntax.positions(this.source));
  }

  /** The key, or else the nearest one around it. With `text`, where that is written in the key's value. */
  spanOf(keys: KeyPath, text?: string): Span {
    let position = this.#positions();
    for (const key of keys) {
      if (!position?.children.has(key)) break;
      position = position.children.get(key);
    }
    const { offset = 0, length = 0 } = position ?? {};
    const spellings = text ? [JSON.stringify(text).slice(1, -1), text.split("\n")[0]] : [];
    const from = typeof keys.at(-1) === "number" ? offset : offset + length;
    const near = this.source.text.slice(from, from + VALUE_REACH);
    const spelling = spellings.find((spelling) => near.includes(spelling));
    return spelling ? { offset: from + near.indexOf(spelling), length: spelling.length } : { offset, length };
  }
}

function countValues(value: unknown): number {
  const inner = typeof value === "object" && value !== null ? Object.values(value) : [];
  return inner.reduce<number>((sum, item) => sum + countValues(item), 1);
}

function tooManyValues(path: string): Diagnostic {
  const cause = `The file has more than the limit of ${
    grouped(MAX_SETTINGS_VALUES)
  } values, and its keys were not read.`;
  return diagnostic("too-large", path, cause, "Make it smaller.");
}

function syntaxOf(path: string, place?: SettingsPlace): Syntax {
  const ending = extname(path).toLowerCase();
  if (ending === ".toml") return TOML_SYNTAX;
  return !place ? FRONTMATTER_SYNTAX : ending === ".yaml" ? YAML_SYNTAX : JSON_SYNTAX;
}

/** As `hooks.Stop[0].matcher`. */
export function dottedKey(keys: KeyPath): string {
  const parts = keys.map((key) =>
    typeof key === "number" ? `[${key}]` : `.${firstCharacters(key, LONGEST_NAME_SHOWN)}`
  );
  return parts.join("").replace(/^\./, "");
}
