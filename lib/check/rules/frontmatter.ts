/** Frontmatter: values that loading took as their author meant them though YAML does not, its types, and its keys. */

import { distance } from "fastest-levenshtein";
import { topLevelEntries } from "../../parse/yaml.ts";
import type { Code } from "../../util/codes.ts";
import { causeOf } from "../../util/diagnostic.ts";
import { quote } from "../../util/text.ts";
import { isFields, isTextList } from "../../util/values.ts";
import type { CheckedFile, Document, Rule, RuleFault, TextEdit, TextFix } from "../document.ts";
import { agentFolderOf, isOfClaudePlugin } from "../places.ts";
import type { Project } from "../project.ts";

/** The rule for a value that loading read leniently, and that quotes would repair. */
function needsQuotes(code: Code, why: string): Rule {
  return { code, why, reads: ["skill", "template", "subagent"], find: (document) => valuesToQuote(document, code) };
}

/** A line of a description that YAML takes for the next key, as in `Use when: asked`. */
const PROSE_AS_KEY = /^(?!Name$)(?:\p{Lu}.*|.* .*|user|assistant)$/u;

function* valuesToQuote(document: Document, code: Code): Generator<RuleFault> {
  const { findings, block, written } = document.frontmatter;
  const found = findings.filter((finding) => finding.code === code);
  if (found.length === 0) return;
  const [entries, yamlLines] = [topLevelEntries(block.yaml), block.yaml.split("\n")];
  for (const [index, { key, lineIndex, inline }] of entries.entries()) {
    const finding = found.find(({ line }) => line === block.openLine + lineIndex + 1);
    if (!finding) continue;
    const at = document.valueSpan(key);
    const lines = yamlLines.slice(lineIndex, entries[index + 1]?.lineIndex);
    const source = lines.join("\n").slice(at.offset - document.keySpan(key).offset).trimEnd();
    const joined = source.split("\n").map((line) => line.trim()).join(" ");
    // `# note` may well be a comment, while `#42` is part of the text.
    const isMeant = code === "repaired-yaml"
      ? joined === written[key]
      : source === inline && !/\s#(?:\s|$)/.test(inline);
    // Where a value has quotes or brackets of its own, the author may have meant them as YAML's.
    const mayBeYaml = (/^["']/.test(source) && source.endsWith(source[0])) ||
      (key !== "description" && /^["'[{]/.test(source));
    const mayGoOn = key === "description" && PROSE_AS_KEY.test(entries[index + 1]?.key ?? "");
    const isSure = isMeant && inline !== "" && !mayBeYaml && !mayGoOn;
    const changes = code === "repaired-yaml" ? undefined : { [key]: inline };
    const fix = isSure ? { edits: quoted(source, at.offset), changes } : undefined;
    yield { cause: causeOf(finding), hint: finding.hint, at, subject: key, fix };
  }
}

/** The edits that put a value in quotes, and indent those of its lines that are not. */
function quoted(source: string, start: number): TextEdit[] {
  const mark = /["\\]/.test(source) ? "'" : '"';
  const inserted = (index: number, text: string): TextEdit => ({ offset: start + index, length: 0, text });
  const inside = Array.from(source.matchAll(mark === "'" ? /'|\n(?=\S)/g : /\n(?=\S)/g))
    .map(({ 0: found, index }) => inserted(index + 1, found === "'" ? "'" : "  "));
  return [inserted(0, mark), ...inside, inserted(source.length, mark)];
}

/** What is wrong with a value, to follow its key in a sentence, and what to do. */
type Flaw = [fault: string, hint: string] | undefined;

/** Every key of the agentskills.io specification. */
const FIELDS: Record<string, (value: unknown) => Flaw> = {
  "name": text,
  "description": text,
  "license": text,
  "compatibility": text,
  "metadata": mapOfText,
  "allowed-tools": spaceSeparated,
};

const invalidField: Rule = {
  code: "invalid-field",
  why: "skillroot reads it leniently, but an agent that checks types may ignore the value or drop the skill.",
  reads: ["skill"],
  *find(document, project) {
    const { fields } = document.frontmatter;
    for (const [key, flawOf] of Object.entries(FIELDS)) {
      // A blank name is `missing-name`.
      if (!Object.hasOwn(fields, key) || (key === "name" && isBlank(fields.name))) continue;
      const flaw = flawOf(fields[key]);
      // Claude Code documents commas and a list too.
      const isClaudesForm = key === "allowed-tools" && (typeof fields[key] === "string" || isTextList(fields[key]));
      if (!flaw || (isClaudesForm && isForClaudeAlone(document.file, project))) continue;
      yield { cause: `The value of "${key}" ${flaw[0]}.`, hint: flaw[1], at: document.valueSpan(key), subject: key };
    }
  },
};

/** In `.claude`, unless another agent in use reads it there too, or in a plugin for no other agent. */
function isForClaudeAlone(file: CheckedFile, project: Project): boolean {
  const readers = project.readingsOf(file).map(({ agent }) => agent);
  const folder = agentFolderOf(file.path)?.name;
  return folder
    ? folder === ".claude" && readers.every((it) => it === "claude")
    : isOfClaudePlugin(project.fs, file.realPath);
}

function text(value: unknown): Flaw {
  if (isBlank(value)) return ["is empty", "Fill it in, or remove the key."];
  if (typeof value !== "string") return [`is ${typeOf(value)}, not text`, "Write it as one text, in quotes."];
}

function mapOfText(value: unknown): Flaw {
  if (!isFields(value)) return [`is ${typeOf(value)}, not a map`, 'Put indented "key: value" lines below it.'];
  const odd = Object.entries(value).find(([, item]) => typeof item !== "string");
  if (odd) {
    return [`has ${quote(odd[0])}, which is ${typeOf(odd[1])}, not text`, "Write each value as one text, in quotes."];
  }
}

function spaceSeparated(value: unknown): Flaw {
  const hint = "Write the tools on one line, with spaces between them.";
  if (typeof value !== "string") return [`is ${typeOf(value)}, not text`, hint];
  if (value.replace(/\([^()]*\)/g, "").includes(",")) return ["is separated by commas, not spaces", hint];
}

function isBlank(value: unknown): boolean {
  return value === null || (typeof value === "string" && value.trim() === "");
}

function typeOf(value: unknown): string {
  if (isBlank(value)) return "empty";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a map";
  return typeof value === "string" ? "text" : `a ${typeof value}`;
}

/** The specification's keys, then those that skillroot reads, then those of Claude Code. */
// deno-fmt-ignore
const KNOWN_KEYS = [
  "name", "description", "license", "compatibility", "metadata", "allowed-tools",
  "argument-hint", "arguments", "author", "authors", "category", "disable-model-invocation", "enabled", "language",
  "model_routing", "tags", "tools", "triggers", "version",
  "agent", "context", "disallowed-tools", "effort", "hooks", "model", "paths", "shell", "user-invocable", "when_to_use",
];
/** Words in their own right, though one letter from a known key. */
const OTHER_WORDS = ["content", "licensed", "licensee"];
/** An extension, or a translation such as `description_zh`. */
const OWN_KEY = /^x[-_]|^description(?:[-_]\w+|[A-Z]\w*|\d|s)$/;

const misspeltKey: Rule = {
  code: "misspelt-key",
  why: "Agents pass over a key that they do not know, so the setting has no effect and nobody is told.",
  reads: ["skill", "template"],
  *find(document) {
    const keys = new Set(Object.keys(document.frontmatter.fields));
    for (const key of keys) {
      if (KNOWN_KEYS.includes(key) || OTHER_WORDS.includes(key) || OWN_KEY.test(key)) continue;
      const meant = KNOWN_KEYS.find((known) => isNear(lettersOf(key), known));
      // Beside the known key, its camel or snake case is there for another agent.
      if (!meant || (keys.has(meant) && lettersOf(key) === lettersOf(meant))) continue;
      const cause = `The key ${quote(key)} is not a known one.`;
      // The key `name` decides what a skill is called, so `missing-name` says whether it may be respelt.
      const isSure = lettersOf(key) === lettersOf(meant) && meant !== "name";
      const fix = isSure ? renamedKey(document, key, meant) : undefined;
      yield { cause, hint: `Did you mean "${meant}"?`, at: document.keySpan(key), subject: key, fix };
    }
  },
};

export function renamedKey(document: Document, key: string, meant: string): TextFix | undefined {
  const { offset } = document.keySpan(key);
  if (!document.text.startsWith(key, offset)) return undefined;
  const changes = { [key]: undefined, [meant]: document.frontmatter.fields[key] };
  return { edits: [{ offset, length: key.length, text: meant }], changes };
}

function lettersOf(key: string): string {
  return key.toLowerCase().replace(/[-_\s]/g, "");
}

/** The longer a key, the more slips it can have and still be no other word. */
function isNear(typed: string, known: string): boolean {
  const wanted = lettersOf(known);
  if (Math.abs(typed.length - wanted.length) > 2) return false;
  const isOneWord = /^[a-z]+$/.test(known);
  if (isOneWord && wanted.length < 11 && (typed === `${wanted}s` || `${typed}s` === wanted)) return false;
  const edits = distance(typed, wanted);
  const isSwap = edits === 2 && [...typed].sort().join() === [...wanted].sort().join();
  return isSwap || edits <= (wanted.length < 6 ? 0 : wanted.length < 11 ? 1 : 2);
}

export const FRONTMATTER_RULES: Rule[] = [
  needsQuotes("repaired-yaml", "An agent with a strict parser drops the whole file, or all of its frontmatter."),
  needsQuotes("truncated-by-comment", "The model never sees the rest of the description."),
  invalidField,
  misspeltKey,
];
