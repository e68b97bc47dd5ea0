/** The agentskills.io specification's rules for names. One bad name breaks only the first of them that it can. */

import { basename, dirname } from "node:path";
import type { FileSystem } from "../../fs/file_system.ts";
import { isSkillFileName, SKILL_FILE } from "../../parse/dialect.ts";
import { topLevelEntries } from "../../parse/yaml.ts";
import { withoutHiddenText } from "../../util/hidden_text.ts";
import { MAX_NAME_LENGTH } from "../../util/limits.ts";
import { quote } from "../../util/text.ts";
import { textOrNull } from "../../util/values.ts";
import { codePoints, type Document, type Rule, type TextEdit } from "../document.ts";
import { foldersOf } from "../project.ts";

/** Marks count with their letter: many scripts cannot be written without them. */
const NAME_PART = /^[\p{L}\p{N}][\p{L}\p{N}\p{M}]*$/u;

export const fileNameCase: Rule = {
  code: "file-name-case",
  why: "Most agents look for that exact spelling, so the skill works on macOS and is not found on Linux.",
  reads: ["skill"],
  *find({ file: { path } }) {
    if (!ownsFolder(path) || basename(path) === SKILL_FILE) return;
    const cause = `The file is named ${basename(path)}, which other agents may not find.`;
    yield { cause, hint: `Rename it to ${SKILL_FILE}.` };
  },
};

export const missingName: Rule = {
  code: "missing-name",
  why: "Some agents take the folder's name instead, and others drop the skill.",
  reads: ["skill"],
  *find(document, { fs }) {
    if (nameOf(document) || document.isUnread) return;
    const hint = 'Add a "name" that matches its folder.';
    yield { cause: "The skill has no name.", hint, at: document.keySpan("name"), fix: addedName(fs, document) };
  },
};

export const invalidName: Rule = {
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
      ? [{ ...at, text: folder }]
      : undefined;
    yield { cause: `The name ${quote(name)} ${fault}.`, hint, at, fix };
  },
};

export const nameMismatch: Rule = {
  code: "name-mismatch",
  why: "Some agents go by the name and others by the folder, so the skill answers to a different command in each.",
  reads: ["skill"],
  *find(document, { fs }) {
    const { path } = document.file;
    const name = nameOf(document);
    const bearsName = (folder: string): boolean => basename(folder).normalize("NFKC") === name;
    if (!name || faultOf(name) || !ownsFolder(path)) return;
    if (bearsName(dirname(path)) || foldersOf(fs, document.file).some(bearsName)) return;
    const folder = basename(dirname(path)).normalize("NFKC");
    const cause = `The name ${quote(name)} differs from its folder's, ${quote(folder)}.`;
    yield { cause, hint: "Rename one to match the other.", at: document.valueSpan("name") };
  },
};

/** As written, with no plugin's prefix. Hidden text is a finding of its own. */
function nameOf({ file: { frontmatter } }: Document): string {
  return withoutHiddenText(textOrNull(frontmatter?.written.name) ?? "").normalize("NFKC");
}

function faultOf(name: string): string | undefined {
  const parts = name.split("-");
  if (codePoints(name) > MAX_NAME_LENGTH) return `is longer than ${MAX_NAME_LENGTH} characters`;
  if (name !== name.toLowerCase()) return "has upper-case letters";
  if (parts.includes("")) return "has a hyphen at an end, or two in a row";
  if (!parts.every((part) => NAME_PART.test(part))) return "has characters other than letters, digits and hyphens";
}

function ownsFolder(path: string): boolean {
  return isSkillFileName(basename(path));
}

/** The name of the skill's folder, if it is a valid one that YAML reads as text, and links give it no other. */
function nameOfFolder(fs: FileSystem, { file }: Document): string | undefined {
  const [name, other] = new Set(foldersOf(fs, file).map((folder) => basename(folder)));
  const isText = /^\p{L}/u.test(name) && !["true", "false", "null"].includes(name);
  return ownsFolder(file.path) && !other && isText && !faultOf(name) ? name : undefined;
}

function addedName(fs: FileSystem, document: Document): TextEdit[] | undefined {
  const { block, fields = {} } = document.file.frontmatter ?? {};
  const name = nameOfFolder(fs, document);
  // A line can only be added to a map that has its keys at the margin.
  if (!name || Object.hasOwn(fields, "name") || !block || topLevelEntries(block.yaml).length === 0) return undefined;
  const { offset, length } = document.restOfLine(document.keySpan("name").offset);
  return [{ offset: offset + length, length: 0, text: `\nname: ${name}` }];
}
