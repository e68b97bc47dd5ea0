/** Faults in a file's own text: its size, what is hidden in it, and what a template's arguments would break. */

import { topLevelEntries } from "../../parse/yaml.ts";
import { hiddenRuns } from "../../util/hidden_text.ts";
import { plural, quote } from "../../util/text.ts";
import { codePoints, type Rule, type RuleFault, type Span } from "../document.ts";

/** What the agentskills.io specification advises. */
const MAX_BODY_LINES = 500;

const emptyBody: Rule = {
  code: "empty-body",
  why: "A model that loads the file spends a turn and learns nothing.",
  reads: ["skill", "template", "subagent"],
  *find({ file: { kind }, body }) {
    if (body === "") yield { cause: `The ${kind} has no body.`, hint: "Write its instructions below the frontmatter." };
  },
};

const longBody: Rule = {
  code: "long-body",
  why: "The whole body enters the context when the skill is used, while a bundled file is read only if it is needed.",
  reads: ["skill"],
  *find({ body }) {
    let length = 1;
    for (let at = body.indexOf("\n"); at >= 0; at = body.indexOf("\n", at + 1)) length++;
    if (length <= MAX_BODY_LINES) return;
    const cause = `The body has ${length} lines, and the advice is ${MAX_BODY_LINES} at most.`;
    yield { cause, hint: "Move detail to bundled files, and link to them." };
  },
};

const FIRST_TAG = 0xe0000;

export const hiddenText: Rule = {
  code: "hidden-text",
  why: "Tag characters and direction overrides can carry instructions that a model obeys and no reviewer has seen.",
  reads: ["skill", "template", "subagent", "instructions", "bundled"],
  *find(document) {
    const { text, frontmatter, file: { dialect, path } } = document;
    for (const at of hiddenRuns(text)) yield { ...describe(text, at), at };
    if (dialect?.parseText && text.includes("\\")) yield* spelledByEscapes(dialect.parseText(text, path), text);
    else if (frontmatter.block.yaml.includes("\\")) {
      for (const { key, lines } of topLevelEntries(frontmatter.block.yaml)) {
        yield* spelledByEscapes(frontmatter.fields[key], lines.join("\n"), document.valueSpan(key));
      }
    }
  },
};

/** An escape in YAML or TOML can spell such a character too. */
function spelledByEscapes(parsed: unknown, source: string, at?: Span): RuleFault[] {
  const value = JSON.stringify(parsed ?? "");
  const [[run], [raw]] = [hiddenRuns(value), hiddenRuns(source)];
  return run && !raw ? [{ ...describe(value, run), at }] : [];
}

/** Each tag mirrors an ASCII character, so a reviewer can be told what the model would have read. */
function describe(text: string, { offset, length }: Span): RuleFault {
  const run = text.slice(offset, offset + length);
  const spelt = run.replace(/./gu, (tag) => {
    const ascii = tag.codePointAt(0)! - FIRST_TAG;
    return ascii >= 0x20 && ascii < 0x7f ? String.fromCharCode(ascii) : "";
  });
  const count = plural(codePoints(run), "invisible character");
  return {
    cause: `A model would read ${count} here${spelt && `, spelling ${quote(spelt)}`}.`,
    hint: "Delete them.",
    subject: spelt,
  };
}

/** Code whose numbered variables are its own. Each pattern takes all that it scans, so the search stays linear. */
const OWNERS: [owner: string, code: RegExp][] = [
  [
    "awk",
    /\b[gmn]?awk(?: +(?:-F ?(?:'[^'\n]{0,9}'|[^\s']{1,9})|-v ?\w+=\S{0,80}|-\w{1,9})){0,9} +(?:'[^']*|"[^"{]{0,80}\{[^"]*)/g,
  ],
  ["the inner shell", /\b(?:ba|z)?sh -c '[^']*(?=' +(?:_|--|sh|bash) )/g],
  [
    "a shell function",
    /^([ \t]*)(?:function +[\w-]+(?: *\(\))?|[\w-]+ *\(\)) *\{(?:.*\}[ \t]*$|[^]*?(?:^\1\}|$(?![^])))/gm,
  ],
  // It has a shebang, or counts or shifts its arguments, as a template cannot.
  ["a shell script", /^(?=[^]*?(?:#!\/[\w/]{0,20}(?: +|\/)(?:ba|z)?sh\b|\$#|[\n;] {0,40}shift(?: \d)? ?[\n;]))[^]*/g],
];
const PLACEHOLDER = /(?<!\\)\$(?:\d+|@|\{\d+:-[^}\n]{0,80}\})/g;

const lostPlaceholder: Rule = {
  code: "lost-placeholder",
  why:
    "A template's placeholders are filled in everywhere, code included, so the command that the model gets is broken.",
  reads: ["template"],
  *find(document) {
    // Its only placeholder is `{{args}}`.
    if (document.file.dialect?.argumentStyle === "gemini" || !document.text.includes("$")) return;
    for (const { kind, text, offset } of document.inlines()) {
      if (kind !== "code") continue;
      const owned = new Map<number, [owner: string, placeholder: string]>();
      for (const [owner, code] of OWNERS) {
        for (const { 0: stretch, index: start } of text.matchAll(code)) {
          for (const { 0: found, index } of stretch.matchAll(PLACEHOLDER)) {
            if (!owned.has(start + index)) owned.set(start + index, [owner, found]);
          }
        }
      }
      for (const [index, [owner, found]] of [...owned].sort(([a], [b]) => a - b)) {
        const cause = `This ${found} belongs to ${owner}, but the template's arguments will replace it.`;
        const at = { offset: offset + index, length: found.length };
        yield { cause, hint: "Put a backslash before the dollar sign.", at, subject: found };
      }
    }
  },
};

export const TEXT_RULES: Rule[] = [hiddenText, emptyBody, longBody, lostPlaceholder];
