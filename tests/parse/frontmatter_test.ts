import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { showSkill } from "../../lib/mod.ts";
import { assertHas, codes, manifest, posixTest, type Sandbox, test } from "../support/sandbox.ts";

const PATH = "proj/.pi/skills/tea/SKILL.md";

function parsed(box: Sandbox, content: unknown, warnings: string[] = []) {
  box.write(PATH, content);
  const catalog = box.catalog();
  assert.deepEqual(codes(catalog), warnings, String(content));
  return catalog.skills[0];
}

test("a skill reads the same however it was saved", (box) => {
  const clean = manifest("tea");
  const expected = parsed(box, clean);
  assertHas(expected, { name: "tea", description: "Makes tea.", path: box.at(PATH), scope: "project" });
  for (
    const content of [
      `\ufeff${clean}`,
      clean.replaceAll("\n", "\r\n"),
      clean.replaceAll("\n", "\r"),
      clean.replaceAll("\n", " \t\n"),
      `\n\n<!-- a\nb -->\n<!-- ${"long ".repeat(5000)} -->\n${clean}`,
      "---\nname : tea\n# why\n\n'description':\tMakes tea.\n---",
      "---\n  name: tea\n  description: Makes tea.\n---\n",
    ]
  ) assert.deepEqual(parsed(box, content), expected, content);
});

test("a fence that falls on the end of the first read is judged by what follows it", (box) => {
  for (let padding = 975; padding < 1010; padding++) {
    const skill = parsed(box, `---\ndescription: ${"é".padStart(padding, "x")}\n---x: 1\nlicense: MIT\n---\n`);
    assert.equal(skill.license, "MIT");
  }
});

test("a value that YAML rejects or misreads is taken as written, with its line", (box) => {
  for (
    const [value, expected = value] of [
      ["Use when: it rains"],
      ["Use when: it rains\n  or snows: hard", "Use when: it rains or snows: hard"],
      ["\n  Use when: it rains", "Use when: it rains"],
      ["\n  Brews.\n  Use when: it rains", "Brews. Use when: it rains"],
      ['"Tea" for two'],
      ["`brew` it"],
      ["*Really* good"],
      ["*tea*"],
      ["@team knows"],
      ["!important thing"],
      ["[WIP]"],
      ["[WIP] Brews"],
      ["{a: b}"],
      ["Ends with:"],
      ["Wrapped by\nan editor", "Wrapped by an editor"],
      ["Use when:\n- a\n- b", "Use when: - a - b"],
      ['"Quoted and\nwrapped"', "Quoted and wrapped"],
      ["Steps: see #4"],
    ]
  ) {
    const skill = parsed(box, manifest("tea", value, "tags: [a, b]\n"), ["repaired-yaml"]);
    assertHas(skill, { description: expected, tags: ["a", "b"] });
    assert.equal(box.catalog().diagnostics[0].line, 3);
  }
});

test("unindented examples and dialogue are part of the description, and the keys after them are keys", (box) => {
  const example = '<example>\nContext: Low\nuser: "Count: all"\nassistant: Sure thing\n</example>';
  const flat = example.replaceAll("\n", " ");
  for (
    const [value, expected] of [
      [`Counts. Examples:\n\n${example}\n\n${example}`, `Counts. Examples: ${flat} ${flat}`],
      [`Counts.\nExamples:\n${example}\nUse it often.`, `Counts. Examples: ${flat} Use it often.`],
      ['Counts.\nuser: "Count"\nassistant: "Yes"', 'Counts. user: "Count" assistant: "Yes"'],
      ["Counts.\nuser: 帮我数", "Counts. user: 帮我数"],
      ["Counts.\nuser: help\nassistant: sure", "Counts. user: help assistant: sure"],
      ['A.\\n<example>\nuser: "a"\\n<example>\nuser: "b"', 'A.\\n<example> user: "a"\\n<example> user: "b"'],
      [
        "A.\n<example>\n# Plan\nmodel: big\ntools: Bash\n</example>",
        "A. <example> # Plan model: big tools: Bash </example>",
      ],
      [`|\n  Counts.\n${example}`, `Counts.\n${example}`],
      [`'Counts.\n${example}'`, `Counts. ${flat}`],
    ]
  ) {
    const skill = parsed(box, manifest("tea", value, "context: fork\ntools: Read\n"), ["repaired-yaml"]);
    assertHas(skill, { description: expected, fork: true, allowedTools: ["Read"], model: undefined });
  }
});

test("what only looks like an example takes no key", (box) => {
  const keys = "disable-model-invocation: true\nuser: root\nlicense: MIT </example>\n";
  assertHas(parsed(box, manifest("tea", "Writes <example> tags.", keys)), { disableModelInvocation: true });
  assertHas(parsed(box, manifest("tea", "T.", "user: root\nContext: Work\n")), { description: "T." });
  assertHas(parsed(box, manifest("tea", "T.", 'license: MIT\nuser: "A B"\n')), { description: "T.", license: "MIT" });
  assert.equal(parsed(box, manifest("tea", "A.\n<example>\nenabled: false\n</example>"), ["invalid-yaml"]), undefined);
});

test("pasted JSON, rejected lists and keys with spaces are repaired", (box) => {
  const cases: [string, object][] = [
    ["tags: [\n  a,\n  b\n]", { tags: ["a", "b"] }],
    ['metadata: {\n  "tags": ["a"]\n}', { tags: ["a"] }],
    ['metadata:\n  x: {\n    "a": 1\n  }\n  category: c', { category: "c" }],
    ["allowed-tools: [Read, *]", { allowedTools: ["Read", "*"] }],
    ["when to use: Use when: x", { description: "T." }],
  ];
  for (const [extra, expected] of cases) {
    assertHas(parsed(box, manifest("tea", "T.", `${extra}\n`), ["repaired-yaml"]), expected);
  }
});

test("a repair leaves aliases elsewhere working", (box) => {
  const skill = parsed(box, manifest("&n tea", "a: b", "license: *n\n"), ["repaired-yaml"]);
  assertHas(skill, { description: "a: b", license: "tea" });
});

test("a comment that cuts a description is reported, and a real comment is not", (box) => {
  assertHas(parsed(box, manifest("tea", "Fix #42 now"), ["truncated-by-comment"]), { description: "Fix" });
  assertHas(parsed(box, manifest("tea", "Fix\n  #42 now"), ["truncated-by-comment"]), { description: "Fix" });
  for (const value of ['"Fix #42" # why', "Knows C#", ">\n  Fix #42", "Fix\n  # why"]) {
    parsed(box, manifest("tea", value));
  }
});

test("text keeps its spelling, and the frontmatter keeps its types", (box) => {
  const skill = parsed(box, manifest("007", "1e3", "version: 1.10\nauthor: 0x1F\ntags: [2.50, true]\n"));
  assertHas(skill, { name: "007", description: "1e3", version: "1.10", authors: ["0x1F"], tags: ["2.50", "true"] });
  assert.equal(skill.frontmatter.version, 1.1);
});

test("optional fields are read from each of their shapes", (box) => {
  const cases: [string, object][] = [
    ["authors: [A, {name: B}]", { authors: ["A", "B"] }],
    ["author:\n  name: A", { authors: ["A"] }],
    ["tags: a, b c", { tags: ["a", "b c"] }],
    ["tags: [a]\ncategory: x\nmetadata: {tags: [b], category: y}", { tags: ["b"], category: "y" }],
    ["allowed-tools: Read, Bash(a (b), c) Grep\ntools: [Grep, Ls]", {
      allowedTools: ["Read", "Bash(a (b), c)", "Grep", "Ls"],
    }],
    ["model_routing: {a: 1}\ntriggers: [x]", { modelRouting: { a: 1 }, triggers: ["x"], compatibility: null }],
    ['enabled: "false"\ndisable-model-invocation: True', { enabled: false, disableModelInvocation: true }],
    ["__proto__: {license: MIT}", { license: null }],
  ];
  for (const [extra, expected] of cases) assertHas(parsed(box, manifest("tea", "T.", `${extra}\n`)), expected);
});

test("a switch is read as people type it, and an unknown value takes the closed side", (box) => {
  const cases = [["yes", true], ["On", true], ["1", true], ["'no'", false], ["OFF", false], ["0", false]] as const;
  for (const [word, is] of cases) {
    const extra = `enabled: ${word}\ndisable-model-invocation: ${word}\n`;
    assertHas(parsed(box, manifest("tea", "T.", extra)), { enabled: is, disableModelInvocation: is });
  }
  const unknown = manifest("tea", "T.", "enabled: flase\ndisable-model-invocation: [ture]\n");
  assertHas(parsed(box, unknown, ["invalid-value", "invalid-value"]), { enabled: false, disableModelInvocation: true });
});

test("a broken skill gives one diagnostic with its path, line and cause, and its neighbour loads", (box) => {
  const bomb = Array.from({ length: 11 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]\n`).join("");
  const cases: [unknown, string, number | undefined, RegExp][] = [
    ["# Tea\n", "no-frontmatter", 1, /no frontmatter/],
    ["", "no-frontmatter", 1, /no frontmatter/],
    ["\n---\nname: tea\n ---\n", "unclosed-frontmatter", 2, /never closed/],
    ["---\nname: tea\ndescription:\xa0T.\n---\n", "invalid-yaml", 3, /no-break space/],
    ["---\n- a\n---\n", "invalid-yaml", 2, /not a map/],
    [manifest("tea", "a: b", "name: mate\n"), "invalid-yaml", 4, /repeated/],
    [manifest("tea", "T.", "metadata:\n\ta: b\n"), "invalid-yaml", 5, /tab/],
    [manifest("tea", "T.", "enabled:false\n"), "invalid-yaml", 4, /key: value/],
    [manifest("tea", "T.", "metadata:\n  x: {{VAR}}\n"), "invalid-yaml", 5, /placeholder/],
    ["<!-- x -->\n---\n---\n", "missing-description", 2, /no description/],
    ["---\nname: tea\nDescription: T.\n---\n", "missing-description", 3, /Rename "Description"/],
    [manifest("tea", "#1 in tea"), "missing-description", 3, /comment/],
    [manifest("tea", "\n  - a\n  - b"), "missing-description", 3, /list/],
    [manifest('"te\\ta"'), "invalid-name", 2, /control/],
    [Buffer.from(`\ufeff${manifest("tea")}`, "utf16le"), "not-utf8", undefined, /UTF-8/],
    [Buffer.from(manifest("tea", "Thé"), "latin1"), "not-utf8", undefined, /UTF-8/],
    [manifest("tea", "x".repeat(65_536)), "too-large", 1, /64 KiB/],
    [manifest("tea", "T.", `k0: &k0 x\n${bomb}`), "too-large", 1, /aliases/],
    [manifest("tea", "T.", "loop: &a [*a]\n"), "too-large", 1, /aliases/],
    [manifest("tea", "T.", "", "x".repeat(4 * 2 ** 20)), "too-large", undefined, /4 MiB/],
  ];
  box.skill("proj/.pi/skills/zed");
  for (const [content, code, line, cause] of cases) {
    const path = box.write(PATH, content);
    const [finding] = box.loads(["zed"], [code]).diagnostics;
    assertHas(finding, { path, line });
    assert.match(finding.message, cause);
  }
});

test("bad bytes in a body surface only when the body is needed", (box) => {
  parsed(box, Buffer.from(manifest("tea", "T.", "", "Thé"), "latin1"));
  assert.throws(() => showSkill(box.catalog(), "tea"), /not UTF-8/);
});

posixTest("a folder's name with a control character is no name", (box) => {
  box.write("proj/.pi/skills/a\nb/SKILL.md", "---\ndescription: T.\n---\n");
  box.loads([], ["invalid-name"]);
});

test("a template's hint is always text, and its description falls back to its first line", (box) => {
  const template = (content: string) => {
    box.write("proj/.pi/prompts/t.md", content);
    return box.loads([]).templates[0];
  };
  for (
    const hint of ["[file]", "[a] [b]", "[optional: path]", "<a> | <b>", "{x}", "#123", "issue #n", "1.10", '"a" [b]']
  ) {
    assertHas(template(`---\nargument-hint: ${hint}\n---\nGo.`), { argumentHint: hint, description: "Go." });
  }
  assertHas(template('---\nargument-hint: "[file]"\n---\n'), { argumentHint: "[file]", description: "" });
  assertHas(template(`\r\n \r\n${"🍵".repeat(70)}`), { argumentHint: null, description: "🍵".repeat(60) });
});
