import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { chooseSkills, Conversation } from "../../lib/mod.ts";
import { json } from "../support/cli.ts";
import { test } from "../support/sandbox.ts";

const NO_CATALOG = { name: "SkillrootError", message: /was given a catalog/ };

test("a conversation that was given a catalog resumes only with one, and so does its subagent", (box) => {
  box.skills("proj/.claude/skills", "tea", "payroll");
  box.write("proj/.claude/agents/cook.md", "---\nname: cook\ndescription: Cooks.\n---\nYou cook.");
  const tenant = chooseSkills(box.catalog(), { include: ["tea"] });
  const chat = new Conversation({ customPrompt: "Shop." }, tenant);
  for (const original of [chat, chat.subagent("cook")]) {
    const saved = JSON.stringify(original);
    assert.throws(() => new Conversation(JSON.parse(saved)), NO_CATALOG);
    assert.throws(() => Conversation.fromJSON(saved), NO_CATALOG);
    assert.throws(() => Conversation.fromJSON(saved, { cwd: box.at("proj") }), NO_CATALOG);
    json(box, ["prompt", "--options", box.write("saved.json", saved)], { status: 2 });
    assert.equal(new Conversation(JSON.parse(saved), tenant).prompt(), original.prompt());
    assert.equal(Conversation.fromJSON(saved, undefined, tenant).prompt(), original.prompt());
  }
  for (const wrong of ["{", "null", "[]"]) assert.throws(() => Conversation.fromJSON(wrong), /"saved"/);
});

test("given options, only the marks and the subagent come from what was saved", (box) => {
  box.skills("proj/.claude/skills", "tea", "payroll");
  box.write("proj/.claude/agents/cook.md", "---\nname: cook\ndescription: Cooks.\n---\nYou cook.");
  box.write("proj/api/AGENTS.md", "Version it.");
  const today = { cwd: box.at("proj"), env: box.env };
  const chat = new Conversation({ ...today, exclude: ["tea"], appendSystemPrompt: "Old plan." }).subagent("cook");
  chat.message("/payroll");
  chat.touched("api/a.ts");
  const resumed = Conversation.fromJSON(JSON.stringify(chat), { ...today, exclude: ["payroll"] });
  assert.equal(resumed.touched("api/a.ts").text, "");
  const prompt = resumed.compacted();
  assert.match(prompt, /^You cook\..*tea: Makes tea/s);
  assert.doesNotMatch(prompt, /payroll|Old plan/);
});

test("a filter that only a program can give is saved too", (box) => {
  box.skills("proj/.claude/skills", "tea", "payroll");
  const saved = JSON.stringify(new Conversation({ cwd: box.at("proj"), scope: ["project"], includeEach: [["tea"]] }));
  assert.doesNotMatch(Conversation.fromJSON(saved).prompt(), /payroll/);
});

test("what 0.3.0 saved still opens, with a catalog if it had one", (box) => {
  box.skill("proj/.claude/skills/tea");
  const seen = [Buffer.from("loaded\0tea").toString("base64url")];
  assert.match(Conversation.fromJSON({ cwd: box.at("proj"), scope: ["project"], seen }).compacted(), /Boil water/);
  assert.match(Conversation.fromJSON({ seen }, undefined, box.catalog()).compacted(), /Boil water/);
  assert.throws(() => new Conversation({ seen, env: box.env }), NO_CATALOG);
  assert.throws(() => Conversation.fromJSON({ customPrompt: "Shop." }), NO_CATALOG);
});

test("what is never saved can be given again, and the saved options stay", async (box) => {
  box.skill("proj/.agents/skills/payroll");
  const inlineSkills = { tea: { "SKILL.md": "---\ndescription: Brews.\n---\nIt is !`date`." } };
  const saved = JSON.stringify(new Conversation({ cwd: box.at("proj"), scope: [], inlineSkills }));
  for (const options of [{}, { env: {} }, { onDiagnostic() {} }]) {
    assert.deepEqual(Conversation.fromJSON(saved, options).skills().map(({ name }) => name), ["tea"]);
  }
  assert.match((await Conversation.fromJSON(saved, { run: () => "noon" }).message("/tea")).text, /It is noon/);
});
