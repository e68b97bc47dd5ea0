import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { blockIn, parseFrontmatter, parseWithLibrary } from "../../lib/parse/frontmatter.ts";
import { parseSimpleYaml } from "../../lib/parse/simple_yaml.ts";
import { Failure } from "../../lib/util/diagnostic.ts";
import { runs, textFrom } from "../support/property.ts";
import { test } from "../support/sandbox.ts";

const KEYS = ["name", "description", "argument-hint", "tags", "metadata", "a", "B_c", "constructor", "enabled"];
const WORDS = ["tea", "a b", "é", "—", "🍵", "1.2.3", "true", "false", "x:y", "C#", "it's", "''", ", "];
const ODD = [
  ..."\"'#:-?,[]{}&*!|>%@`\\~= \t\x85\xa0\u2028\u3000\ufeff\x7f0",
  ...[
    ": ",
    " #",
    "- ",
    "null",
    "True",
    "1.10",
    ".inf",
    "0o7",
    "---",
    "...",
    "<<",
    "&a ",
    "*a",
    "!!str ",
    "!%ff ",
    "\\x",
  ],
];

const scalar = fc.oneof(
  { weight: 8, arbitrary: textFrom(WORDS, 3).map((text) => text || "x") },
  { weight: 2, arbitrary: textFrom([...WORDS, ...ODD], 4) },
);
const key = fc.oneof(
  { weight: 20, arbitrary: fc.constantFrom(...KEYS) },
  fc.constantFrom("null", "True", "1", "-", ""),
);
const indent = fc.oneof(
  { weight: 12, arbitrary: fc.constant("  ") },
  fc.constantFrom("", " ", "    ", "\n  ", "   \n  "),
);
const indented = (line: fc.Arbitrary<string>) =>
  fc.array(fc.tuple(indent, line), { minLength: 1, maxLength: 3 })
    .map((lines) => lines.map(([space, text]) => `\n${space}${text.replaceAll("\n", `\n${space}`)}`).join(""));
const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((texts) => texts.join(""));

function entry(depth: number): fc.Arbitrary<string> {
  const value = fc.oneof(
    scalar.map((text) => ` ${text}`),
    fc.tuple(fc.constantFrom('"', "'"), scalar).map(([mark, text]) => ` ${mark}${text}${mark}`),
    fc.array(scalar, { maxLength: 3 }).map((items) => ` [${items.join(", ")}]`),
    joined(fc.constantFrom(" >", " |", " >-", " |-", " >+", " |2", " x"), indented(scalar)),
    indented(scalar.map((text) => `- ${text}`)),
    ...depth > 0 ? [indented(entry(depth - 1)), indented(mapItem(depth - 1))] : [],
  );
  return joined(key, fc.constant(":"), value, fc.constantFrom("", "", "", "", " ", "\n", "\n  "));
}

function mapItem(depth: number): fc.Arbitrary<string> {
  return fc.array(entry(depth), { minLength: 1, maxLength: 2 }).map((entries) =>
    `- ${entries.join("\n").replaceAll("\n", "\n  ")}`
  );
}

const yamlLike = fc.array(entry(2), { maxLength: 3 }).map((entries) => entries.map((text) => `${text}\n`).join(""));

Deno.test("the shortcut and the YAML library agree", async () => {
  let [all, taken] = [0, 0];
  await fc.assert(
    fc.property(yamlLike, (yaml) => {
      all++;
      if (yaml && parseSimpleYaml(yaml)) taken++;
      const block = { path: "SKILL.md", yaml, openLine: 1 };
      assert.deepEqual(parseFrontmatter(block), parseWithLibrary(block));
    }),
    runs(5000),
  );
  assert.ok(taken > all / 10, `only ${taken} of ${all} cases took the shortcut`);
});

const fileLike = fc.oneof(
  yamlLike.map((yaml) => Buffer.from(`---\n${yaml}---\nBody`)),
  textFrom([...ODD, "---\n", "\n", "\r", "\n  ", "<!--", "-->", "description: ", "name: "], 30)
    .chain((text) => fc.constantFrom(text, `---\n${text}\n---\n`)).map((text) => Buffer.from(text)),
  fc.uint8Array().map((bytes) => Buffer.concat([Buffer.from("---\n"), bytes, Buffer.from("\n---\n")])),
);

test("no bytes make the reader throw: it gives a skill that prints, or a diagnostic", async (box) => {
  await fc.assert(
    fc.property(fileLike, (bytes) => {
      const path = box.write("SKILL.md", bytes);
      const { skills: [skill], diagnostics } = box.catalog({ skills: [path], scope: [] });
      assert.ok(skill ? JSON.parse(JSON.stringify(skill)).description : diagnostics[0].message);
    }),
    runs(1500),
  );
});

Deno.test("a blank line before the frontmatter, which rules out the short way to it, changes only its line", async () => {
  const yamlOf = (bytes: Buffer) => {
    const block = blockIn(bytes, true, "SKILL.md")!;
    return block instanceof Failure ? block.diagnostic.code : block.yaml;
  };
  const opened = textFrom(["---", "\n", "\n---\n", "\r", " ", "a", "é", "\0", "\ufeff", "\ufffd"], 8)
    .map((text) => Buffer.from(`---\n${text}\n---\n`));
  await fc.assert(
    fc.property(fc.oneof(opened, fileLike.filter((bytes) => bytes[0] !== 0xef)), (bytes) => {
      assert.equal(yamlOf(bytes), yamlOf(Buffer.concat([Buffer.from("\n"), bytes])));
    }),
    runs(3000),
  );
});

Deno.test("a verdict on the start of a file is the verdict on all of it", async () => {
  await fc.assert(
    fc.property(fileLike, fc.nat(), (bytes, cut) => {
      const early = blockIn(bytes.subarray(0, cut % (bytes.length + 1)), false, "SKILL.md");
      const whole = blockIn(bytes, true, "SKILL.md");
      assert.ok(whole instanceof Failure || typeof whole?.yaml === "string");
      if (early !== undefined) assert.deepEqual(early, whole);
    }),
    runs(3000),
  );
});
