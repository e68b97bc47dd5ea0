import assert from "node:assert/strict";
import * as fc from "fast-check";
import { expandTemplate } from "../../lib/mod.ts";
import { splitArguments, substituteArguments } from "../../lib/use/arguments.ts";
import { runs, textFrom } from "../support/property.ts";
import { test } from "../support/sandbox.ts";

const fill = (template: string, ...args: string[]) => substituteArguments(template, args, () => {});

Deno.test("every argument form", () => {
  const cases = {
    "$1|$3|$4|$0|$10": "a|c|||",
    "$@|$ARGUMENTS": "a b c|a b c",
    "${@:2}|${@:0}|${@:2:1}|${@:1:0}|${@:9}": "b c|a b c|b||",
    "${1:-x}|${4:-two words}|${4:-}|${4:-$1}|${@:-x}": "a|two words||$1|a b c",
    "\\$5.00|\\$@|\\${1:-x}|\\$ARGUMENTS": "$5.00|$@|${1:-x}|$ARGUMENTS",
    "$HOME|\\$HOME|${x}|$|${1:-open": "$HOME|\\$HOME|${x}|$|${1:-open",
  };
  for (const [template, expected] of Object.entries(cases)) assert.equal(fill(template, "a", "b", "c"), expected);
  assert.equal(fill("${@:-all}|${ARGUMENTS:-none}|${1:-empty}", ""), "all|none|empty");
});

Deno.test("a typed line splits at whitespace, and a quote groups only from the start of a word", () => {
  const cases = {
    " a\tb\n\u3000c ": ["a", "b", "c"],
    "it's \"very hot\" 'a b' now": ["it's", "very hot", "a b", "now"],
    '"" x="a b"': ["", 'x="a', 'b"'],
    "'90s music, it's fine": ["'90s", "music,", "it's", "fine"],
    '"open ended': ['"open', "ended"],
    '"a b", c': ["a b,", "c"],
  };
  for (const [line, expected] of Object.entries(cases)) assert.deepEqual(splitArguments(line), expected, line);
});

Deno.test("splitting loses nothing but quotes and whitespace, and arguments stay literal", async () => {
  const bare = (text: string) => text.replace(/["'\s]/g, "");
  await fc.assert(
    fc.property(textFrom([..."\"' \n\t\\aé🍵$&", "$1", "$@", "${1:-x}", "\ud800"], 20), (line) => {
      assert.equal(bare(splitArguments(line).join("")), bare(line));
      assert.equal(fill("<$1|$@>", line), `<${line}|${line}>`);
      if (!line.includes('"')) assert.deepEqual(splitArguments(`"${line}" x`), [line, "x"]);
    }),
    runs(3000),
  );
});

test("a skill's body is never substituted, and its arguments follow as typed", (box) => {
  box.skill("proj/.pi/skills/tea", { body: "Costs $1." });
  assert.match(
    expandTemplate(box.catalog(), '/skill:tea with "fresh" mint').text,
    /Costs \$1\.\n<\/skill>\n\nwith "fresh" mint$/,
  );
  assert.throws(() => expandTemplate(box.catalog(), "tea"), /skill:tea/);
});

test("an expansion cannot fill the memory", (box) => {
  box.write("proj/.pi/prompts/t.md", "$@".repeat(100_000));
  assert.throws(() => expandTemplate(box.catalog(), "t", ["x".repeat(100_000)]), /limit/);
});
