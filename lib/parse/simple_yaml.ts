/**
 * A shortcut for the plain YAML that nearly all frontmatter is: maps and lists of text, `true` and `false`.
 *
 * It gives what the library would give, or `undefined`. It never guesses, and a property test holds it to that.
 */

import { type Fields, isFields } from "../util/values.ts";

const MAX_DEPTH = 4;
/** Tabs, controls, and whatever else YAML and JavaScript might disagree on as a space or a line end. */
const AMBIGUOUS = /[^\n -~\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\ufffd]/;
const KEY = /^[A-Za-z][\w-]{0,100}:(?= |$)/;
const KEYWORD = /^(?:null|true|false)$/i;
/** A start that cannot be an indicator or a number. */
const PLAIN_START = /^(?:[A-Za-z\xa1-\ufffd]|\d+\.\d+\.\d)/;
const BLOCK_HEADER = /^[>|]-?$/;

export function parseSimpleYaml(yaml: string): Fields | undefined {
  return AMBIGUOUS.test(yaml) ? undefined : parseMap(yaml.split("\n"), 0);
}

function parseMap(lines: string[], depth: number): Fields | undefined {
  const fields: Fields = {};
  for (let index = 0; index < lines.length;) {
    const line = lines[index++];
    if (line === "") continue;
    if (!KEY.test(line)) return;
    const key = line.slice(0, line.indexOf(":"));
    if (isKeyword(key) || Object.hasOwn(fields, key)) return;

    let end = index;
    for (let next = index; next < lines.length && (lines[next] === "" || lines[next][0] === " "); next++) {
      if (lines[next] !== "") end = next + 1;
    }
    const inline = line.slice(key.length + 1).trim();
    const value = end === index ? parseInline(inline) : parseIndented(inline, lines.slice(index, end), depth);
    if (value === undefined) return;
    fields[key] = value;
    index = end;
  }
  return fields;
}

function parseInline(text: string): unknown {
  if (text[0] !== "[" || !text.endsWith("]")) return parseScalar(text);
  const items = text.slice(1, -1);
  return /[[\]{}:]/.test(items) ? undefined : parseItems(items.split(","));
}

function parseIndented(inline: string, indented: string[], depth: number): unknown {
  const indent = indented[0].search(/[^ ]/);
  if (indent < 1 || indented.some((line) => line !== "" && line.search(/[^ ]/) < indent)) return;
  const lines = indented.map((line) => line.slice(indent));
  if (inline === "") {
    if (depth === MAX_DEPTH) return;
    return lines[0].startsWith("- ") ? parseList(lines, depth + 1) : parseMap(lines, depth + 1);
  }
  if (!BLOCK_HEADER.test(inline) || lines.some((line) => line[0] === " ")) return;
  const text = lines.join("\n");
  const folded = inline[0] === ">" ? text.replace(/\n(\n*)/g, (_, blankLines) => blankLines || " ") : text;
  return inline.endsWith("-") ? folded : `${folded}\n`;
}

/** A list of texts, or one of maps, as `authors` often is. */
function parseList(lines: string[], depth: number): string[] | Fields[] | undefined {
  const items = lines.join("\n").slice("- ".length).split("\n- ");
  if (!KEY.test(items[0])) return items.length === lines.length ? parseItems(items) : undefined;
  if (!lines.every((line) => /^(?:- [A-Za-z]| {2}\S)/.test(line))) return;
  const maps = items.map((item) => parseMap(item.split("\n  "), depth));
  // `booleansAsText` does not look inside lists.
  return maps.every((map): map is Fields => map !== undefined && booleansAsText(map) === map) ? maps : undefined;
}

function parseItems(items: string[]): string[] | undefined {
  const values = items.map((item) => parseScalar(item.trim()));
  return values.every((value) => typeof value === "string") ? values : undefined;
}

function isKeyword(text: string): boolean {
  return text.length <= 5 && KEYWORD.test(text);
}

function parseScalar(text: string): string | boolean | undefined {
  if (text[0] === '"' || text[0] === "'") {
    const inner = text.slice(1, -1);
    if (text.length < 2 || !text.endsWith(text[0]) || inner.includes("\\")) return;
    if (!inner.includes(text[0])) return inner;
    return text[0] === '"' || inner.replaceAll("''", "").includes("'") ? undefined : inner.replaceAll("''", "'");
  }
  if (text === "true" || text === "false") return text === "true";
  const isPlain = PLAIN_START.test(text) && !isKeyword(text) &&
    !text.includes(": ") && !text.includes(" #") && !text.endsWith(":");
  return isPlain ? text : undefined;
}

/** What the shortcut gave, with `true` and `false` as the words that they were. Most have none, and are not copied. */
export function booleansAsText(fields: Fields): Fields {
  let written = fields;
  for (const key in fields) {
    const value = fields[key];
    const text = typeof value === "boolean" ? String(value) : isFields(value) ? booleansAsText(value) : value;
    if (text === value) continue;
    if (written === fields) written = { ...fields };
    written[key] = text;
  }
  return written;
}
