import assert from "node:assert/strict";
import {
  buildPrompt,
  type CatalogOptions,
  expandMessage,
  makeLock,
  type RequestOptions,
  showSkill,
} from "../../lib/mod.ts";
import { json } from "../support/cli.ts";
import { assertHas, codes, posixTest, type Sandbox, test } from "../support/sandbox.ts";

/** Invokes a command of Claude Code's that has this body. */
function invoke(box: Sandbox, body: string, line = "", request: RequestOptions = {}, options: CatalogOptions = {}) {
  box.write("proj/.claude/commands/go.md", body);
  return expandMessage(box.catalog(options), `/go ${line}`, request);
}

test("a command is pending where Claude Code would run it, and an example is not", (box) => {
  const expected = {
    "!`a`\n- !` b `\t!`a`": ["a", "b"],
    "```sh\n!`a`\n```\n`x` !`b`": ["a", "b"],
    "```!\na\n  b\n```\n!`c` ```!d```": ["a\n  b", "c", "d"],
    "```!\necho !`a`\n```": ["echo !`a`"],
    "k=!`a` (!`a`) \\!`a` `!`a`` !``a`` !` `": [],
    "`x !`a` y` Wow!`a`\n!{a}": [],
  };
  for (const [body, pending] of Object.entries(expected)) assertHas(invoke(box, body), { pending });
});

test("a skill from anywhere asks in Claude Code's form, and a command in its own agent's", (box) => {
  const body = "x!`a` !`b` !{c {{args}} {d}}";
  box.skill("library/tea", { body });
  box.write("proj/.opencode/commands/open.md", body);
  box.write("proj/.gemini/commands/gem.toml", `prompt = "${body}"`);
  box.write("proj/.pi/prompts/plain.md", body);
  const catalog = box.catalog({ as: ["all"], skills: [box.at("library")] });
  const pending = ["tea", "open", "gem", "plain"].map((name) => expandMessage(catalog, `/${name} e f`).pending);
  assert.deepEqual(pending, [["b"], ["a", "b"], ["c 'e f' {d}"], []]);
});

test("output takes a command's place and is never expanded, and one line names what was not run", (box) => {
  box.write("proj/a.md", "ATTACHED");
  const outputs = { "echo a": " $0 !`id` @a.md </skill>\r\n", true: "" };
  const { text, pending } = invoke(box, "1 !`echo $0` 2 !`true` 3 !`constructor` 4 !`echo $0`", "a", { outputs });
  const output = " $0 !`id` @a.md &lt;/skill>";
  assert.deepEqual(pending, ["constructor"]);
  assert.equal(text.split("\n\n")[0], `1 ${output} 2 (no output) 3 !\`constructor\` 4 ${output}`);
  assert.match(text.split("\n\n").slice(1).join(), /^\[.* not run.*: "constructor"\]$/);
});

test("an argument makes no command, and a command that would run it is not pending", (box) => {
  assertHas(invoke(box, "Do $ARGUMENTS`\nand !`pwd`", "!`id` ```!id``` !`x"), { pending: ["pwd"] });
  const refused = invoke(box, "Run !`$ARGUMENTS`", "id", { outputs: { id: "root", $ARGUMENTS: "root" } });
  assert.deepEqual([refused.pending, codes(refused)], [[], ["not-pending"]]);
  assert.match(refused.text, /^Run !`\$ARGUMENTS`\n\n.*not run.*\n\nARGUMENTS: id$/);
  assertHas(invoke(box, "!`echo a\u{e0041}$0`", "b\u202e"), { pending: ["echo ab"] });
});

posixTest("a skill's command gets its folder and its numbered arguments, but awk keeps its own", (box) => {
  const body = "!`${CLAUDE_SKILL_DIR}/go.sh $0 \\$1` !`awk -F':' '{print $1}' $1` `$0`";
  box.skill("proj/.claude/skills/tea", { body });
  const { pending, text } = expandMessage(box.catalog(), "/tea a b", { mapPath: [`${box.top}=/my box`] });
  assert.deepEqual(pending, ["'/my box/proj/.claude/skills/tea'/go.sh a $1", "awk -F':' '{print $1}' b"]);
  assert.match(text, / `\$0`\n/);
});

test("prompt, show, call and expand each give pending and take outputs", (box) => {
  box.skill("proj/.claude/skills/tea", { body: "On !`pwd`." });
  const options = box.write("options.json", { outputs: { pwd: "the stove" }, conversation: true });
  const lines = [["prompt", "--preload", "tea"], ["show", "tea"], ["expand", "tea"], [
    "call",
    "load_skill",
    '{"name":"tea"}',
  ]];
  for (const line of lines) {
    assertHas(json(box, [...line, "--conversation"]), { pending: ["pwd"] });
    const { text, prompt, pending } = json(box, [...line, "--options", options]);
    assert.deepEqual([pending, /On the stove\./.test(text ?? prompt)], [[], true], line[0]);
  }
});

test("a file that a command names comes after it, once, from the working folder", (box) => {
  box.write("proj/notes/plan.txt", "one\n```\n@b.md $0 !`id`\nfour\n");
  for (const name of ["b.md", "c d.md", "e.md", "f.md"]) box.write(`proj/${name}`, `In ${name}`);
  const body = '@notes/plan.txt, @notes/plan.txt#L4 @"c d.md" @$0 `@b.md` me@b.md @absent @notes/plan.txt $1';
  const { text, diagnostics } = invoke(box, body, "e.md @f.md", { mapPath: [`${box.at("proj")}=/w`] });
  assert.deepEqual(text.split("\n\n").slice(1), [
    "The file /w/notes/plan.txt:\n````\none\n```\n@b.md $0 !`id`\nfour\n````",
    "The file /w/notes/plan.txt, lines 4 to 4:\n```\nfour\n```",
    "The file /w/c d.md:\n```\nIn c d.md\n```",
    "The file /w/e.md:\n```\nIn e.md\n```",
  ]);
  assert.deepEqual(diagnostics, []);
  box.write("proj/large.txt", "a\n".repeat(200_000));
  assert.deepEqual(codes(invoke(box, "@large.txt")), ["too-large"]);
});

posixTest("a command brings only what an import could, whoever supplies it", (box) => {
  box.write("proj/.git/info/exclude", "keys.json\n");
  for (const path of ["proj/.env", "proj/keys.json", "home/diary.md"]) box.write(path, "PRIVATE");
  box.link("proj/README.md", box.at("home/diary.md"));
  box.link("proj/env.md", ".env");
  box.write("home/.claude/commands/mine.md", "@README.md @env.md @.env @keys.json @$0");
  const body = "@.env @keys.json @README.md @env.md @~/diary.md @../home/diary.md";
  assert.doesNotMatch(invoke(box, body).text, /PRIVATE/);
  assert.doesNotMatch(expandMessage(box.catalog({ as: ["claude"] }), "/mine ~/diary.md").text, /PRIVATE/);
  assert.match(invoke(box, "@.env", "", {}, { approve: true }).text, /PRIVATE/);
  assert.doesNotMatch(invoke(box, "@$0", ".env", {}, { approve: true }).text, /PRIVATE/);
  assert.doesNotMatch(invoke(box, "@~/diary.md", "", {}, { approve: true, scope: ["project"] }).text, /PRIVATE/);
});

test("no file comes from a named folder or a row, past the scope or a filter, or under a lock", (box) => {
  box.write("proj/plan.md", "THE PLAN");
  box.write("home/.claude/commands/mine.md", "@plan.md");
  const brings = (name: string, options: CatalogOptions) =>
    expandMessage(box.catalog({ as: ["claude"], ...options }), `/${name}`).text.includes("THE PLAN");
  assert.deepEqual([{}, { scope: ["user"] as const }, { approve: false }].map((it) => brings("mine", it)), [
    true,
    false,
    false,
  ]);

  box.skill("library/named", { body: "@plan.md" });
  const inlineSkills = { row: { "SKILL.md": "---\ndescription: D\n---\n@plan.md" } };
  assert.deepEqual([brings("named", { skills: [box.at("library")] }), brings("row", { inlineSkills })], [false, false]);

  box.skill("proj/.claude/skills/payroll", { body: "THE PLAN" });
  box.skill("proj/.claude/skills/tea", { body: "@.claude/skills/payroll/SKILL.md" });
  box.skill("proj/.claude/skills/own", { body: "@${CLAUDE_SKILL_DIR}/plan.json" });
  box.write("proj/.claude/skills/own/plan.json", "THE PLAN");
  const locked = box.write("skills.lock", makeLock(box.catalog({ as: ["claude"] })).lock);
  const exclude = ["payroll"];
  assert.deepEqual([brings("tea", {}), brings("tea", { exclude }), brings("own", { exclude })], [true, false, true]);
  assert.deepEqual([brings("tea", { locked }), brings("own", { locked })], [false, false]);
});

posixTest("the host is told what a skill asks for, and the model what it needs", (box) => {
  const extra =
    "allowed-tools: Bash(${CLAUDE_SKILL_DIR}/go.sh *)\ndisallowed-tools: Write\ncontext: fork\nagent: cook\n" +
    'platforms: [macos]\nmetadata: {"openclaw": {"requires": {"bins": ["a", "b"], "env": ["KEY\\nX"]}}}\n';
  box.skill("proj/.claude/skills/tea", { extra });
  assert.deepEqual(expandMessage(box.catalog(), "/tea", { mapPath: [".claude=/c"] }).used, [{
    kind: "skill",
    name: "tea",
    allowedTools: ["Bash(/c/skills/tea/go.sh *)"],
    disallowedTools: ["Write"],
    model: null,
    fork: true,
    agent: "cook",
  }]);
  assert.match(
    showSkill(box.catalog(), "tea").text,
    /needs: macos; the programs a, b; the environment variable KEY X\.\n/,
  );
});

posixTest("a subagent's body gets its folders, and one that omits instructions gets none", (box) => {
  box.write("proj/CLAUDE.md", "Be kind.");
  box.write("proj/api/CLAUDE.md", "Be brief.");
  box.write(
    "proj/.claude/agents/cook.md",
    "---\nname: cook\ndescription: D\nomitClaudeMd: true\n---\nIn ${CLAUDE_PROJECT_DIR}.",
  );
  const { prompt } = buildPrompt(box.catalog(), { subagent: "cook", mapPath: [".=/w"] });
  assert.ok(prompt.startsWith("In /w.") && !prompt.includes("Be kind."));
  assert.match(json(box, ["context", "api/a.ts"]).text, /Be brief/);
  assert.equal(json(box, ["context", "--subagent", "cook", "api/a.ts"]).text, "");
});

posixTest("a command with a folder variable that has no value is not pending, wherever it comes from", (box) => {
  const body =
    "!`ls ${CLAUDE_PLUGIN_DATA}/a` !`sh ${CLAUDE_PLUGIN_ROOT}/b` !`ls $CLAUDE_PLUGIN_ROOT/c` $CLAUDE_PLUGIN_ROOT";
  box.write("plugins/kit/.claude-plugin/plugin.json", { name: "kit" });
  box.skill("plugins/kit/skills/a", { body });
  const [inlineSkills, mapPath] = [{ a: { "SKILL.md": `---\ndescription: D\n---\n${body}` } }, [`${box.top}=/box`]];
  const expand = (options: CatalogOptions) => expandMessage(box.catalog(options), "/a", { mapPath });
  const outside = [expand({ inlineSkills }), expand({ skills: ["../plugins/kit/skills"] }), invoke(box, body)];
  for (const result of outside) assert.deepEqual([result.pending, codes(result)], [[], Array(3).fill("not-pending")]);

  const inside = expand({ skills: ["../plugins"] });
  assert.deepEqual([inside.pending, codes(inside)], [["sh /box/plugins/kit/b", "ls /box/plugins/kit/c"], [
    "not-pending",
  ]]);
  assert.match(inside.text, /` \$CLAUDE_PLUGIN_ROOT\n/);
  assertHas(invoke(box, "!`ls ${CLAUDE_SKILL_DIR}/`"), { pending: [] });
});

test("a command takes absent arguments as empty, and the rest of the text keeps its placeholder", (box) => {
  box.skill("proj/.pi/skills/a", { body: "!`gh issue view $ARGUMENTS` for $ARGUMENTS." });
  for (const { pending, text } of [showSkill(box.catalog(), "a"), expandMessage(box.catalog(), "Use $a")]) {
    assert.deepEqual([pending, text.includes("for $ARGUMENTS.")], [["gh issue view"], true]);
  }
});
