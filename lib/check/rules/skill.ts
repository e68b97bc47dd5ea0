/** A skill's name and description, which are all that a model sees before it loads one. */

import { basename, dirname } from "node:path";
import type { FileSystem } from "../../fs/file_system.ts";
import { isSkillPath, SKILL_FILE } from "../../parse/dialect.ts";
import { topLevelEntries } from "../../parse/yaml.ts";
import type { Code } from "../../util/codes.ts";
import { withoutHiddenText } from "../../util/hidden_text.ts";
import { MAX_COMPATIBILITY_LENGTH, MAX_DESCRIPTION_LENGTH, MAX_NAME_LENGTH } from "../../util/limits.ts";
import { quote } from "../../util/text.ts";
import { codePoints, type Document, type Rule, type TextFix } from "../document.ts";
import { foldersOf } from "../places.ts";
import { renamedKey } from "./frontmatter.ts";

/** Marks count with their letter: many scripts cannot be written without them. */
const NAME_PART = /^[\p{L}\p{N}][\p{L}\p{N}\p{M}]*$/u;

const fileNameCase: Rule = {
  code: "file-name-case",
  why: "Most agents look for that exact spelling, so the skill works on macOS and is not found on Linux.",
  reads: ["skill"],
  *find({ file: { path } }) {
    if (!isSkillPath(path) || basename(path) === SKILL_FILE) return;
    const cause = `The file is named ${basename(path)}, which other agents may not find.`;
    yield { cause, hint: `Rename it to ${SKILL_FILE}.` };
  },
};

const missingName: Rule = {
  code: "missing-name",
  why: "Some agents take the folder's name instead, and others drop the skill.",
  reads: ["skill"],
  *find(document, { fs }) {
    if (nameOf(document) || document.isUnread) return;
    const hint = 'Add a "name" that matches its folder.';
    yield { cause: "The skill has no name.", hint, at: document.keySpan("name"), fix: addedName(fs, document) };
  },
};

const invalidName: Rule = {
  code: "invalid-name",
  why: "A name is typed as a command and used as a folder's, so strict agents refuse any other form.",
  reads: ["skill"],
  *find(document, { fs }) {
    const name = nameOf(document);
    const fault = name && faultOf(name);
    if (!fault) return;
    const hint = `Use 1 to ${MAX_NAME_LENGTH} lower-case letters and digits, with single hyphens between words.`;
    const [at, folder] = [document.valueSpan("name"), nameOfFolder(fs, document)];
    // "Green Tea" in green-tea can only mean the folder's name.
    const isPlain = document.text.slice(at.offset, at.offset + at.length).replace(/^(["'])(.*)\1$/, "$2") === name;
    const fix = isPlain && name.toLowerCase().replace(/[\s_]+/g, "-") === folder
      ? { edits: [{ ...at, text: folder }], changes: { name: folder } }
      : undefined;
    yield { cause: `The name ${quote(name)} ${fault}.`, hint, at, fix };
  },
};

const nameMismatch: Rule = {
  code: "name-mismatch",
  why: "Some agents go by the name and others by the folder, so the skill answers to a different command in each.",
  reads: ["skill"],
  *find(document, { fs }) {
    const { path } = document.file;
    const name = nameOf(document);
    const bearsName = (folder: string): boolean => basename(folder).normalize("NFKC") === name;
    if (!name || faultOf(name) || !isSkillPath(path)) return;
    if (bearsName(dirname(path)) || foldersOf(fs, document.file).some(bearsName)) return;
    const folder = basename(dirname(path)).normalize("NFKC");
    const cause = `The name ${quote(name)} differs from its folder's, ${quote(folder)}.`;
    yield { cause, hint: "Rename one to match the other.", at: document.valueSpan("name") };
  },
};

/** As written, with no plugin's prefix. Hidden text is a finding of its own. */
function nameOf(document: Document): string {
  return withoutHiddenText(document.written("name")).normalize("NFKC");
}

/** By the agentskills.io specification. A bad name is told only of its first fault. */
function faultOf(name: string): string | undefined {
  const parts = name.split("-");
  if (codePoints(name) > MAX_NAME_LENGTH) return `is longer than ${MAX_NAME_LENGTH} characters`;
  if (name !== name.toLowerCase()) return "has upper-case letters";
  if (parts.includes("")) return "has a hyphen at an end, or two in a row";
  if (!parts.every((part) => NAME_PART.test(part))) return "has characters other than letters, digits and hyphens";
}

/** The name of the skill's folder, if it is a valid one that YAML reads as text, and links give it no other. */
function nameOfFolder(fs: FileSystem, { file }: Document): string | undefined {
  const [name, other] = new Set(foldersOf(fs, file).map((folder) => basename(folder)));
  const isText = /^\p{L}/u.test(name) && !["true", "false", "null"].includes(name);
  return isSkillPath(file.path) && !other && isText && !faultOf(name) ? name : undefined;
}

function addedName(fs: FileSystem, document: Document): TextFix | undefined {
  const { block, fields } = document.frontmatter;
  const name = nameOfFolder(fs, document);
  // A line can only be added to a map that has its keys at the margin.
  if (!name || topLevelEntries(block.yaml).length === 0) return undefined;
  const key = Object.keys(fields).find((key) => key.toLowerCase() === "name");
  // Under any other name than its folder's, which it has had so far, it would be another skill.
  if (key) return fields[key] === name ? renamedKey(document, key, "name") : undefined;
  const { offset, length } = document.restOfLine(document.keySpan("name").offset);
  return { edits: [{ offset: offset + length, length: 0, text: `\nname: ${name}` }], changes: { name } };
}

/** A description with this many telling words is not called vague, however short. */
const ENOUGH_TELLING_WORDS = 4;
/** Nor is a whole sentence, if it has any. */
const SENTENCE_WORDS = 7;

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
/** In scripts without spaces, two characters make about a word. A Latin word among them ends where they start. */
const WORD = new RegExp(String.raw`${UNSPACED}{1,2}|[\p{L}\p{N}](?:(?!${UNSPACED})[\p{L}\p{N}\p{M}]){0,30}`, "gu");
/** Words that would fit any skill. */
const FILLER = new Set(
  `a about agent ai all an and any anything are as assistant be by can claude converted description do does for from
  general help helper helpful helps how in is it md my need needed needs new of on or prompt provides purpose should
  skill skills some something stuff task tasks that the things this to tool use used useful user utility various what
  when with you your`.split(/\s+/),
);
/** What a scaffold leaves for its author to replace. */
const UNFINISHED = [
  /^\W*(?:TODO|TBD|FIXME)\b(?! [a-z]+s?\b)/,
  /^\W*(?:replace (?:this )?with (?:a )?description|lorem ipsum)/i,
  /^.{0,50}\bwhat (?:this|the|your) skill does\b.{0,60}$/i,
];

/** Loading reports it, unless the agent forgives it. */
const absentDescription: Rule = {
  code: "missing-description",
  why: "An agent drops the skill, or shows the model the first line of its body instead.",
  reads: ["skill"],
  *find(document) {
    if (document.written("description") || document.isUnread) return;
    const cause = "The skill has no description, so its first line stands in for one.";
    yield { cause, hint: "Add one that says what it does and when to use it.", at: document.keySpan("description") };
  },
};

const vagueDescription: Rule = {
  code: "vague-description",
  why: "The name and the description are all that a model sees when it decides whether to load a skill.",
  reads: ["skill"],
  *find(document) {
    const description = document.written("description");
    // No model chooses a skill that only a user may invoke.
    if (!description || document.written("disable-model-invocation").toLowerCase() === "true") return;
    const name = document.written("name") || document.file.name;
    if (!UNFINISHED.some((form) => form.test(description)) && tellsEnough(description, name)) return;
    const cause = "The description says too little for a model to choose the skill by.";
    yield { cause, hint: "Say what the skill does and when to use it.", at: document.valueSpan("description") };
  },
};

function tellsEnough(description: string, name: string): boolean {
  const text = description.toLowerCase();
  // A name of several words, repeated with its hyphens, adds nothing to the name.
  const words = (name.includes("-") ? text.replaceAll(name.toLowerCase(), " ") : text).match(WORD) ?? [];
  const { size } = new Set(words.filter((word) => !FILLER.has(word)));
  return size >= (words.length >= SENTENCE_WORDS ? 1 : ENOUGH_TELLING_WORDS);
}

/** The agentskills.io specification's limits are in code points. */
function atMost(code: Code, key: string, limit: number): Rule {
  return {
    code,
    why: "An agent that holds to the specification cuts the text short, or drops the skill.",
    reads: ["skill"],
    *find(document) {
      const length = codePoints(document.written(key));
      if (length <= limit) return;
      const cause = `The ${key} has ${length} characters, and the limit is ${limit}.`;
      yield { cause, hint: "Move the detail to the body.", at: document.valueSpan(key) };
    },
  };
}

export const SKILL_RULES: Rule[] = [
  fileNameCase,
  missingName,
  invalidName,
  nameMismatch,
  absentDescription,
  atMost("description-too-long", "description", MAX_DESCRIPTION_LENGTH),
  atMost("compatibility-too-long", "compatibility", MAX_COMPATIBILITY_LENGTH),
  vagueDescription,
];
