import assert from "node:assert/strict";
import { basename, dirname } from "node:path";
import { SimilarTexts } from "../../lib/check/similar_texts.ts";
import type { Code } from "../../lib/mod.ts";
import { type Sandbox, test } from "../support/sandbox.ts";
import { brief, check, GOOD, pointedAt } from "./support.ts";

type Parts = Parameters<Sandbox["skill"]>[1];

/** Each faulty skill gives just that finding, and only when it is selected. The sound ones give none. */
function rule(code: Code, part: keyof NonNullable<Parts>, faulty: string[], sound: string[]) {
  test(code, (box) => {
    box.write("proj/tea/references/here.md", "");
    box.write("proj/tea/forms/here.pdf", "");
    box.write("proj/scripts/build.sh", "");
    box.write("proj/other/references/theirs.md", "");
    for (const value of [...faulty, ...sound]) {
      box.skill("proj/tea", { description: GOOD, [part]: part === "extra" ? `${value}\n` : value });
      const found = (...select: (Code | "all")[]) => check(box, ["tea"], { select }).diagnostics.map((d) => d.code);
      const expected = faulty.includes(value) ? [code] : [];
      assert.deepEqual([found(), found(code), found("all")], [[], expected, expected], value);
    }
  });
}

rule("invalid-field", "extra", [
  "metadata: hi",
  "metadata:\n  version: 1.0",
  "license: [MIT]",
  "compatibility:",
  "allowed-tools: [Read]",
  "allowed-tools: Read, Write",
], ['metadata:\n  version: "1.0"', "allowed-tools: Bash(git add, git rm) Read", "team: [a]"]);

rule("misspelt-key", "extra", [
  "disable_model_invocation: true",
  "allowedTools: Read",
  "allowed-tool: Read",
  "user-invokable: true",
  "licence: MIT",
  "Tags: a",
  "modle: x",
  "descripton: x",
], [
  "x-license: x",
  "description_zh: x",
  "mode: x",
  "content: x",
  "languages: x",
  "constructor: x",
  "when_to_use: x",
  "tags: a\nTags: a",
]);

rule("empty-body", "body", ["", " \n\t\n"], ["Go."]);
rule("long-body", "body", ["a\n".repeat(501)], [`\n${"a\n".repeat(500)}\n`]);

rule("vague-description", "description", [
  "Skill Tester",
  "Helps with PDFs.",
  "A helpful skill that you can use for various tasks",
  "TODO - say what this skill does, and when a model should load it",
  "泡茶",
  "A line on what this skill does and when a model should load it",
], [
  "将PDF文件转换为可编辑的文档",
  "Use when the user asks to deploy",
  "TODO lists, kept in plain text files",
  "根据客人的要求冲泡绿茶或红茶",
]);

rule("missing-file", "body", [
  "Open `references/gone.md`, then `references/gone.md` again.",
  "Run `python ./scripts/gone.py --all`.",
  "Write the report using `references/gone.md`.",
  "Run `{baseDir}/scripts/build.sh`.",
  "- `references/gone.md`: all the pots",
  "Follow `forms/gone.md`.",
  "Read `@references/gone.md`.",
  "```sh\npython ${CLAUDE_SKILL_DIR}/gone.py\n```",
], [
  "- **Examples**: `references/a.md` for sums,\n  `references/b.md` for terms",
  "The output is `references/report.md`. Read `references/phaseN.md`, and the other one's `references/theirs.md`.",
  "Read `${CLAUDE_SKILL_DIR}/state.json`. See [this]. Save it to `references/out.md`.",
  "It once had `scripts/old.py`. Ask the other one (its `references/pots.md`).",
  "Update `notes.md`, and see `README.md`. Create `plan.md`, and later see `plan.md`.",
  "Open `references/here.md#top`, and run `scripts/build.sh`.",
  "Edit `src/main.ts`, `package.json` or `templates/base.html`.",
  "See `references/<topic>.md`, `scripts/*.py` and `scripts/your_tool.py`.",
  "Create `scripts/new.sh`, and run `scripts/new.sh`. Save the chart to `assets/chart.png`.",
  "[`references/web.md`](https://example.com/)\n\n```\nscripts/gone.sh\n```",
]);

test("lost-placeholder", (box) => {
  const found = (body: string) => {
    box.write("proj/t/go.md", body);
    return pointedAt(check(box, [], { select: ["all"] }, ["t"]));
  };
  assert.deepEqual(found("For $1 run `awk -F, -v n=1 '{print $2, \\$3}' $4`."), ["$2"]);
  assert.deepEqual(found('```sh\ngreet() {\n  echo "${1:-you}" "$@"\n}\ngreet $2\nf() { g $3; }\nf $4\n```'), [
    "${1:-you}",
    "$@",
    "$3",
  ]);
  assert.deepEqual(found("`find $1 -exec sh -c 'wc \"$2\"' _ {} +`"), ["$2"]);
  assert.deepEqual(found('`awk "{print $2}" $1`'), ["$2"]);
  for (const sign of ["#!/usr/bin/env bash", "#!/bin/sh", "[ $# = 0 ] && exit", "shift"]) {
    assert.deepEqual(found(`Fix $1.\n\n~~~sh\n${sign}\ncp $2 .\n~~~`), ["$2"], sign);
  }
  assert.deepEqual(found("Fix awk '$1' with `gh issue view $1` and `sh -c 'echo $2'`."), []);
});

/** Seeded words, from a vocabulary so small that every text shares runs of them with others. */
function words(seed: number, length: number) {
  return Array.from({ length }, () => `w${(seed = (seed * 48271 + 11) % 0x7fffffff) % 23}`);
}

test("duplicate-skill blames the later of two, for its body or its description", (box) => {
  const body = words(1, 300).join(" ");
  box.skill("proj/s/a", { description: GOOD, body });
  box.skill("proj/s/b", { description: "Other.", body: `# Title\n\n${body.toUpperCase()} Serve.` });
  box.skill("proj/s/c", { description: GOOD.replace("order.", "order;"), body: "" });
  box.skill("proj/s/d", { description: "Another.", body: "" });
  const result = check(box, ["s"], { select: ["duplicate-skill"] });
  assert.deepEqual(brief(result), ["warning duplicate-skill", "warning duplicate-skill:3"]);
  assert.ok(result.diagnostics.every(({ message }) => message.includes(box.at("proj/s/a/SKILL.md"))));
});

Deno.test("near copies are found among many texts that share boilerplate, and nothing else is", () => {
  const texts = new SimilarTexts();
  const text = (seed: number) => [...words(0, 200), ...words(seed * 7919, 200)];
  for (let seed = 1; seed <= 500; seed++) assert.equal(texts.add(text(seed).join(" "), `${seed}`), undefined);
  for (let seed = 1; seed <= 500; seed++) {
    const edited = text(seed).map((word, index) => index % 100 === 50 ? "edited" : word);
    assert.equal(texts.add(edited.join(" "), "copy"), `${seed}`);
  }
});

test("a rule that does not exist cannot be selected", (box) => {
  assert.throws(() => check(box, ["."], { select: ["no-such-rule"] }), { exitCode: 2 });
});

test("a rule that is on by default may be selected", (box) => {
  box.write("proj/.claude/rules/r.md", "---\npaths: '*.rs'\n---\nText.");
  assert.deepEqual(brief(check(box, ["."], { select: ["dead-glob"] })), ["warning dead-glob:2"]);
});

test("invalid-field lets Claude Code's forms of allowed-tools pass, in a skill that only it reads", (box) => {
  const extra = "allowed-tools: [Read, Grep]\n";
  const flagged = () =>
    check(box, ["."], { select: ["invalid-field"] }).diagnostics.filter(({ code }) => code === "invalid-field")
      .map(({ path }) => basename(dirname(path))).sort();
  for (const folder of [".claude/skills/own", "kit/skills/plugin", ".agents/skills/shared", "skills/published"]) {
    box.skill(`proj/${folder}`, { extra });
  }
  box.write("proj/kit/.claude-plugin/plugin.json", { name: "kit" });
  assert.deepEqual(flagged(), ["published", "shared"]);
  box.write("proj/kit/.codex-plugin/plugin.json", { name: "kit" });
  box.write("proj/.cursorrules", "Be brief.");
  assert.deepEqual(flagged(), ["own", "plugin", "published", "shared"]);
});

test("missing-file takes a fence for commands to run, unless it is an example or in another language", (box) => {
  const found = (body: string) => {
    box.skill("proj/tea", { body: body.replace("RUN", "\n${CLAUDE_SKILL_DIR}/scripts/brew.sh\n```") });
    return brief(check(box, ["tea"], { select: ["missing-file"] })).length;
  };
  assert.deepEqual(["Run:\n\n```shRUN", "An example:\n\n```shRUN", "Run:\n\n```yamlRUN"].map(found), [1, 0, 0]);
});
