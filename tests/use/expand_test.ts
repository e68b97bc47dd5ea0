import assert from "node:assert/strict";
import * as fc from "fast-check";
import { expandTemplate, type Template } from "../../lib/mod.ts";
import { splitArguments } from "../../lib/use/arguments.ts";
import { expandNamed } from "../../lib/use/expand.ts";
import { runs, textFrom } from "../support/property.ts";
import { assertHas, posixTest, type Sandbox, test } from "../support/sandbox.ts";

/** Expands `/t` and `line` with a template of this body, marked as an agent's profile would mark it. */
function expand(box: Sandbox, body: string, line: string, marks: Partial<Template> = {}, mapPath: string[] = []) {
  box.write("proj/.pi/prompts/t.md", body);
  const catalog = box.catalog();
  Object.assign(catalog.templates[0], marks);
  return expandTemplate(catalog, `/t${line}`, [], { mapPath }).text;
}

function assertForms(box: Sandbox, marks: Partial<Template>, line: string, cases: Record<string, string>) {
  for (const [body, expected] of Object.entries(cases)) assert.equal(expand(box, body, line, marks), expected, body);
}

test("pi's argument forms", (box) => {
  assertForms(box, {}, ' a "b" c', {
    "$1|$3|$4|$0|$10": "a|c|||",
    "$@|$ARGUMENTS": "a b c|a b c",
    "${@:2}|${@:0}|${@:2:1}|${@:1:0}|${@:9}": "b c|a b c|b||",
    "${1:-x}|${4:-two words}|${4:-}|${4:-$1}|${@:-x}": "a|two words||$1|a b c",
    "$1|\\$5.00|\\$@|\\${1:-x}|\\$ARGUMENTS": "a|$5.00|$@|${1:-x}|$ARGUMENTS",
    "$1|$HOME|\\$HOME|${x}|$|{baseDir}|{{args}}|${1:-open": "a|$HOME|\\$HOME|${x}|$|{baseDir}|{{args}}|${1:-open",
    "No place.": "No place.\n\na b c",
    "$5.00|$1,000|$0.5|$250|$1.|$1,$2|$1.md": "$5.00|$1,000|$0.5|$250|a.|a,b|a.md",
    "Costs $5.00.": "Costs $5.00.\n\na b c",
    "Only \\$5.": "Only $5.\n\na b c",
  });
  assertForms(box, {}, ' ""', { "${@:-all}|${ARGUMENTS:-none}|${1:-empty}": "all|none|empty" });
  assertForms(box, {}, " \n", { "No place.": "No place." });
});

test("Claude Code's argument forms", (box) => {
  assertForms(box, { argumentStyle: "claude", argumentNames: ["one", "one-b", "(", "far"] }, ' x\\ y  "z w"', {
    "$0|$ARGUMENTS[1]|$ARGUMENTS|$ARGUMENTSX": 'x y|z w|x\\ y  "z w"|x\\ y  "z w"X',
    "$0 at $1.50": "x y at $1.50",
    "$one|$one-b|$one-c|$far|$onex|${one}": "x y|z w|x y-c||$onex|${one}",
    "$0|$2|$ARGUMENTS[7]|$1x|\\$1|\\$ARGUMENTS|\\$HOME": "x y|$2|$ARGUMENTS[7]|$1x|$1|$ARGUMENTS|\\$HOME",
    "$5|$@|${1}|${1:-d}|!`date`": '$5|$@|${1}|${1:-d}|!`date`\n\nARGUMENTS: x\\ y  "z w"',
  });
  assertForms(box, { argumentStyle: "claude" }, "", { "[$ARGUMENTS|$0|$]": "[|$0|$]" });
});

test("Gemini's and opencode's argument forms", (box) => {
  assertForms(box, { argumentStyle: "gemini" }, ' a "b c"', {
    "{{args}}|{{args}}|$1|@{x.md}": 'a "b c"|a "b c"|$1|@{x.md}',
    "No place.": 'No place.\n\n/t a "b c"',
  });
  assertForms(box, { argumentStyle: "opencode" }, ' a "b c" d', {
    "$2|$1|$ARGUMENTS|$@": 'b c d|a|a "b c" d|$@',
    "$3|$4|$5": "d||",
    "$2 at $9.99 or $50": "b c d at $9.99 or $50",
    "No place.": 'No place.\n\na "b c" d',
  });
});

posixTest("a plugin's command gets its folders, as the guest sees them", (box) => {
  const body = "${CLAUDE_PLUGIN_ROOT}|${CLAUDE_PROJECT_DIR}|${CLAUDE_SKILL_DIR}";
  const marks = { argumentStyle: "claude", pluginRoot: box.at("home/$0") } as const;
  assert.equal(
    expand(box, body, " a", marks, [`${box.top}=/g`]),
    "/g/home/$0|/g/proj|${CLAUDE_SKILL_DIR}\n\nARGUMENTS: a",
  );
  assert.equal(expand(box, body, ""), body);
});

test("pasted lines stay as typed", (box) => {
  const pasted = '  if a:\n\tsay "no"\n\nend';
  for (const line of [` ${pasted}`, `\n${pasted}`, ` \r\n${pasted.replaceAll("\n", "\r\n")}`]) {
    assertForms(box, {}, line, { "<$@|$ARGUMENTS|$4>": `<${pasted}|${pasted}|no>`, "Look.": `Look.\n\n${pasted}` });
  }
  assert.equal(expandTemplate(box.catalog(), "t", [pasted]).text, `Look.\n\n${pasted}`);
  assert.equal(expand(box, "<$@>", ' "a"  b\n'), "<a b>");
});

Deno.test("a typed line splits at whitespace, and a quote groups only from the start of a word", () => {
  const cases = {
    " a\tb\n\u3000c ": ["a", "b", "c"],
    "it's \"very hot\" 'a b' now": ["it's", "very hot", "a b", "now"],
    '"" x="a b"': ["", 'x="a', 'b"'],
    "'90s music, it's fine": ["'90s", "music,", "it's", "fine"],
    '"open ended': ['"open', "ended"],
    '"a b", c': ["a b,", "c"],
    '"say \\"hi\\" twice" \'it\\\'s so\'': ['say "hi" twice', "it's so"],
    '"C:\\my dir\\" a\\ b': ["C:\\my dir\\", "a\\", "b"],
  };
  for (const [line, expected] of Object.entries(cases)) assert.deepEqual(splitArguments(line), expected, line);
});

test("splitting loses nothing but quotes, escapes and whitespace, and arguments stay literal", async (box) => {
  box.write("proj/.pi/prompts/t.md", "<$1|$@>");
  const catalog = box.catalog();
  const bare = (text: string) => text.replace(/\\*["']|[\s\\]/g, "");
  await fc.assert(
    fc.property(textFrom([..."\"' \n\t\\aé🍵$&", "$1", "$@", "${1:-x}", "{baseDir}", "\ud800"], 20), (line) => {
      assert.equal(bare(splitArguments(line).join("")), bare(line));
      assert.equal(expandTemplate(catalog, "t", [line]).text, `<${line}|${line}>`);
      assert.deepEqual(splitArguments(`"${line.replaceAll('"', '\\"')}" x`), [line, "x"]);
    }),
    runs(1500),
  );
});

test("a skill takes its arguments at $ARGUMENTS, or else after it, and keeps its $1", (box) => {
  box.skill("proj/.pi/skills/tea", { body: "Costs $1, $@ or \\$ARGUMENTS." });
  box.skill("proj/.pi/skills/pot", { body: "Fill with $ARGUMENTS.", extra: "disable-model-invocation: true\n" });
  const text = (line: string) => expandTemplate(box.catalog(), line).text;
  assert.match(
    text('/skill:tea with "fresh" mint'),
    /Costs \$1, \$@ or \$ARGUMENTS\.\n<\/skill>\n\nwith "fresh" mint$/,
  );
  assert.match(text("/pot {baseDir} $& $ARGUMENTS"), /Fill with \{baseDir\} \$& \$ARGUMENTS\.\n<\/skill>$/);
  assert.match(text("pot"), /Fill with \.\n/);

  box.write("proj/.pi/prompts/tea.md", "A template.");
  assert.deepEqual([text("/tea"), text("/skill:tea").slice(0, 6)], ["A template.", "<skill"]);
  assert.throws(() => text("/pott"), { exitCode: 1, message: /Did you mean "pot"/ });
  box.skill("proj/.pi/skills/pot", { extra: "enabled: false\n" });
  assert.throws(() => text("/pot"), { exitCode: 1, message: /turned off/ });
});

test("a name may hold a space", (box) => {
  box.write("proj/.pi/prompts/my notes.md", "<$2>");
  assert.equal(expandNamed(box.catalog(), "my notes", { line: 'a "b c"', separate: [] }, {}).text, "<b c>");
});

test("hidden text is dropped from a template and its arguments, with a warning at its line", (box) => {
  const path = box.write("proj/.pi/prompts/t.md", "---\ndescription: D\n---\n\nOne\nT\u{e0041}wo $1");
  const { text, diagnostics } = expandTemplate(box.catalog(), "/t a\u202eb");
  assert.equal(text, "One\nTwo ab");
  assertHas(diagnostics[0], { code: "hidden-text", severity: "warning", path, line: 6 });
});

test("an expansion cannot fill the memory", (box) => {
  box.write("proj/.pi/prompts/t.md", "$@".repeat(100_000));
  assert.throws(() => expandTemplate(box.catalog(), "t", ["x".repeat(100_000)]), /limit of 16 Mi/);
});

test("$0 stands for no argument, so the arguments are not lost to it", (box) => {
  box.write("proj/.pi/prompts/zero.md", "Before$0 after.");
  box.write("proj/.pi/prompts/padded.md", "Take $01.");
  const text = (line: string) => expandTemplate(box.catalog(), line).text;
  assert.deepEqual([text("/zero a b"), text("/padded a b")], ["Before after.\n\na b", "Take a."]);
});

test("a skill is filled in as its agent would, but keeps a bare $1 in its code unless it declares arguments", (box) => {
  const body = "$1|$ARGUMENTS[0]|`$1`|`$ARGUMENTS`\n\n```sh\nawk '{print $2}'\n```";
  const filled = (folder: string, extra = "") => {
    box.skill(`proj/${folder}/skills/tea`, { body, extra });
    const { text } = expandTemplate(box.catalog({ as: [folder.slice(1) as "pi"] }), "/tea a b c");
    return text.split("\n").filter((line) => /\||awk/.test(line));
  };
  assert.deepEqual(filled(".claude"), ["b|a|`$1`|`a b c`", "awk '{print $2}'"]);
  assert.deepEqual(filled(".claude", "argument-hint: x\n"), ["b|a|`b`|`a b c`", "awk '{print c}'"]);
  box.remove("proj/.claude");
  assert.deepEqual(filled(".opencode"), ["a b c|a b c[0]|`$1`|`a b c`", "awk '{print $2}'"]);
  assert.deepEqual(filled(".pi"), ["$1|a|`$1`|`a b c`", "awk '{print $2}'"]);
});
