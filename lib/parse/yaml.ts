/**
 * YAML 1.2, strictly and as people write it. The only module that imports `js-yaml`.
 *
 * What people write and YAML gets wrong is repaired one top-level value at a time. Line numbers never change.
 */

import {
  boolCoreTag,
  defineScalarTag,
  FAILSAFE_SCHEMA,
  floatCoreTag,
  intCoreTag,
  loadAll,
  nullCoreTag,
  type Schema,
  YAMLException,
} from "js-yaml";
import type { Code } from "../util/codes.ts";
import { MAX_NESTING } from "../util/limits.ts";
import { quote } from "../util/text.ts";
import { type Fields, isFields, once } from "../util/values.ts";
import { endOfExamples } from "./examples.ts";

export class YamlProblem {
  /** `lineIndex` counts from 0. */
  constructor(readonly reason: string, readonly lineIndex: number = 0) {}
}

export interface YamlEntry {
  key: string;
  /** The key's line in the block, from 0. */
  lineIndex: number;
  /** What follows the colon on the key's line, trimmed. */
  inline: string;
  /** The key's line, then the blank and indented lines after it. A description also has its examples. */
  lines: string[];
}

/** Leaves numbers and booleans as they were typed, so that `1.10` does not become `1.1`. */
const asWrittenSchema = once((): Schema =>
  FAILSAFE_SCHEMA.withTags(
    nullCoreTag,
    [boolCoreTag, intCoreTag, floatCoreTag].map(({ tagName }) =>
      defineScalarTag(tagName, { resolve: (source) => source, identify: () => false })
    ),
  )
);

const KEY = /^(["']?)([\p{L}\p{N}_][\p{L}\p{N}_.-]*(?: [\p{L}\p{N}_.-]+){0,3})\1[ \t]*:(?=[ \t]|$)/u;
const BLOCK_HEADER = /^[>|][-+\d]{0,2}(?:\s+#.*)?$/;

/** The value of the one document in `yaml` (`undefined` if there is none), or a `YamlProblem`. */
export function parseYaml(yaml: string, schema?: Schema): unknown {
  try {
    const documents = loadAll(yaml, { maxDepth: MAX_NESTING, ...schema && { schema } });
    return documents.length > 1 ? new YamlProblem("it holds more than one document") : documents[0];
  } catch (error) {
    // The library lets some errors through as they are, such as a URIError for the tag `!%ff`.
    if (!(error instanceof YAMLException)) return new YamlProblem("a tag or escape is malformed");
    if (!error.reason.includes("complex keys")) return new YamlProblem(error.reason, error.mark?.line);
    // The library gives no line for this. The usual cause is a placeholder like {{name}}.
    const lineIndex = Math.max(0, yaml.split("\n").findIndex((line) => /\{ *[[{]|^ *[?[{]/.test(line)));
    return new YamlProblem("a list or map is used as a key, as in an unquoted {{placeholder}}", lineIndex);
  }
}

/** A map of keys, as YAML types them and as they were typed. `note` is told of each leniency. */
export function parseLeniently(
  original: string,
  note: (code: Code, cause: string, hint: string, lineIndex: number) => void,
): { fields: Fields; written: Fields } | YamlProblem {
  const strict = parseYaml(original);
  const isRejected = strict instanceof YamlProblem || topLevelEntries(original).some(hasUnindentedLines);
  const lines = original.split("\n");
  const reindented = isRejected ? reindent(lines) : undefined;
  const texts: Fields = Object.create(null);
  for (const entry of topLevelEntries(lines.join("\n"))) {
    const { key, lineIndex } = entry;
    const isHint = key === "argument-hint";
    if (isHint ? isBareHint(entry) : isMisreadText(entry) || (isRejected && isRejectedText(entry, original))) {
      // YAML is shown an empty value, and the text is put in its place afterwards.
      texts[key] = valueLines(entry).join(" ");
      lines.fill("", lineIndex, lineIndex + entry.lines.length)[lineIndex] = `"${key}": ""`;
      const cause = `YAML does not read the value of ${quote(key)} as text, so it was taken as written.`;
      if (!isHint) note("repaired-yaml", cause, "Put the value in quotes.", lineIndex);
    } else if (reindented?.has(lineIndex)) {
      const cause = `The later lines of ${quote(key)} lack indentation, and were read as if they had it.`;
      note("repaired-yaml", cause, "Indent them.", lineIndex);
    } else if (key === "description" && isCutByComment(entry)) {
      const cause = 'YAML takes " #" for the start of a comment, which cuts the description short.';
      note("truncated-by-comment", cause, "Put the description in quotes.", lineIndex);
    }
  }

  const yaml = lines.join("\n");
  const fields = (yaml === original ? strict : parseYaml(yaml)) ?? {};
  if (fields instanceof YamlProblem) return fields;
  if (!isFields(fields)) return new YamlProblem("it is not a map of keys");
  const written = parseYaml(yaml, asWrittenSchema()) ?? {};
  if (written instanceof YamlProblem) return written;
  return { fields: { ...fields, ...texts }, written: { ...isFields(written) ? written : fields, ...texts } };
}

/** Splits a block at its top-level keys, by indentation alone, so that it works on YAML that does not parse. */
export function topLevelEntries(yaml: string): YamlEntry[] {
  const entries: YamlEntry[] = [];
  let current: YamlEntry | undefined;
  const lines = yaml.split("\n");
  const matches = lines.map((line) => KEY.exec(line));
  const keys = matches.map((match) => match?.[2]);
  const description = keys.indexOf("description");
  const examplesEnd = description < 0 ? -1 : endOfExamples(lines, keys, description);
  for (const [lineIndex, line] of lines.entries()) {
    const [key, isExample] = [matches[lineIndex], lineIndex > description && lineIndex <= examplesEnd];
    if (key && !isExample) {
      entries.push(current = { key: key[2], lineIndex, inline: line.slice(key[0].length).trim(), lines: [] });
    } else if (!isExample && isUnindented(line)) current = undefined;
    current?.lines.push(line);
  }
  return entries;
}

/** Indents the lines that plainly continue the value above them. It gives the lines of the keys that it did so for. */
function reindent(lines: string[]): Set<number> {
  // The start of wrapped prose, as against a comment, a bracket, or a key that lacks its space.
  const prose = /^(?![\w-]+:)(?:[\p{L}\p{N}(<"'`]|[-*] )/u;
  // A closing bracket at its key's own indentation, as pasted JSON has it.
  const closer = /^ *[\]}][\]}, ]*$/;
  const reindented = new Set<number>();
  topLevelEntries(lines.join("\n")).forEach((entry, at, entries) => {
    const { key, inline, lineIndex } = entry;
    if (hasUnindentedLines(entry)) {
      const indent = /^ +/.exec(entry.lines.slice(1).find((line) => line.trim()) ?? "")?.[0] ?? " ";
      const start = entry.lines.findIndex((line, index) => index > 0 && isUnindented(line));
      for (let index = start; index < entry.lines.length; index++) {
        lines[lineIndex + index] = indent + entry.lines[index];
      }
      reindented.add(lineIndex);
    }
    if (BLOCK_HEADER.test(inline)) return;
    for (let index = lineIndex + 1; index < (entries[at + 1]?.lineIndex ?? lines.length); index++) {
      if (!(key === "description" ? prose : closer).test(lines[index])) continue;
      lines[index] = ` ${lines[index]}`;
      reindented.add(lineIndex);
    }
  });
  return reindented;
}

function isUnindented(line: string): boolean {
  return /^[^ \t]/.test(line);
}

function hasUnindentedLines({ lines }: YamlEntry): boolean {
  return lines.slice(1).some(isUnindented);
}

/** Text that YAML rejects, such as `Use when: ...`. Faults in real structure are left to be reported. */
function isRejectedText(entry: YamlEntry, yaml: string): boolean {
  // After nothing, a comment or an anchor, the value itself is on the lines below.
  const isBelow = /^(?:$|#|&\S+$)/.test(entry.inline);
  if (BLOCK_HEADER.test(entry.inline) || (isBelow && entry.key !== "description")) return false;
  const problem = parseAlone(entry);
  if (!(problem instanceof YamlProblem) || problem.reason.startsWith("duplicated")) return false;
  const alias = /^unidentified alias "(.*)"$/.exec(problem.reason);
  return !alias || !yaml.includes(`&${alias[1]}`);
}

/** One line of prose that happens to be a list or map, such as `[WIP]`. */
function isMisreadText(entry: YamlEntry): boolean {
  if ((entry.key !== "name" && entry.key !== "description") || valueLines(entry).length !== 1) return false;
  const value = parseAlone(entry);
  return typeof value === "object" && value !== null && !(value instanceof YamlProblem);
}

/** A hint like `[file]` or `issue #7` is text, whatever YAML makes of it, unless it is quoted or a block. */
function isBareHint(entry: YamlEntry): boolean {
  const [first] = valueLines(entry);
  if (first === undefined || (entry.inline === "" && first.startsWith("- "))) return false;
  return !/^["'>|]/.test(first) || typeof parseAlone(entry) !== "string";
}

/** Whether ` #` ends an unquoted value early. A line of its own that starts with `# ` is taken for a real comment. */
function isCutByComment(entry: YamlEntry): boolean {
  const lines = valueLines(entry).filter((line) => !/^#(?:\s|$)/.test(line));
  return !/^["'>|*]/.test(lines[0] ?? "") && lines.some((line) => /(?:^|[ \t])#/.test(line));
}

/** The entry's value when parsed apart from the rest of the block, or a `YamlProblem`. */
function parseAlone(entry: YamlEntry): unknown {
  const parsed = parseYaml(entry.lines.join("\n"), asWrittenSchema());
  return parsed instanceof YamlProblem || !isFields(parsed) ? parsed : Object.values(parsed)[0];
}

/** The non-blank lines of an entry's value, trimmed. */
function valueLines({ inline, lines }: YamlEntry): string[] {
  return [inline, ...lines.slice(1).map((line) => line.trim())].filter(Boolean);
}
