/** Values that loading took as their author meant them, though YAML does not. These rules mend them. */

import { topLevelEntries } from "../../parse/yaml.ts";
import type { Code } from "../../util/codes.ts";
import { causeOf } from "../../util/diagnostic.ts";
import type { Document, Rule, RuleFault, TextEdit } from "../document.ts";

export const repairedYaml: Rule = {
  code: "repaired-yaml",
  why: "An agent with a strict parser drops the whole file, or all of its frontmatter.",
  reads: ["skill", "template", "subagent"],
  find: (document) => valuesToQuote(document, "repaired-yaml"),
};

export const truncatedByComment: Rule = {
  code: "truncated-by-comment",
  why: "The model never sees the rest of the description.",
  reads: ["skill", "template", "subagent"],
  find: (document) => valuesToQuote(document, "truncated-by-comment"),
};

function* valuesToQuote(document: Document, code: Code): Generator<RuleFault> {
  const { findings = [], block, written = {} } = document.file.frontmatter ?? {};
  const found = findings.filter((finding) => finding.code === code);
  if (!block || found.length === 0) return;
  const entries = topLevelEntries(block.yaml);
  for (const [index, { key, lineIndex, inline }] of entries.entries()) {
    const finding = found.find(({ line }) => line === block.openLine + lineIndex + 1);
    if (!finding) continue;
    const at = document.valueSpan(key);
    const end = entries[index + 1] ? document.keySpan(entries[index + 1].key).offset : undefined;
    const start = document.keySpan(key).offset;
    const whole = end === undefined
      ? block.yaml.split("\n").slice(lineIndex).join("\n")
      : document.text.slice(start, end);
    const source = whole.slice(at.offset - start).trimEnd();
    const joined = source.split("\n").map((line) => line.trim()).join(" ");
    // `# note` may well be a comment, while `#42` is part of the text.
    const isMeant = code === "repaired-yaml"
      ? joined === written[key]
      : source === inline && !/\s#(?:\s|$)/.test(inline);
    // Where a value has quotes or brackets of its own, the author may have meant them as YAML's.
    const isSure = isMeant && inline !== "" && !(/^["']/.test(source) && source.endsWith(source[0])) &&
      (key === "description" || !/^["'[{]/.test(source));
    const fix = isSure ? quoted(code === "repaired-yaml" ? source : inline, at.offset) : undefined;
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
