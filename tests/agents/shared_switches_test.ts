import assert from "node:assert/strict";
import { explain } from "../../lib/mod.ts";
import { posixTest, test } from "./support.ts";

// deno-fmt-ignore
const READERS = [
  [".gemini/settings.json", { skills: { disabled: ["Deploy-It"] } }],
  [".github/copilot/settings.json", { disabledSkills: ["deploy-it"] }],
  ["opencode.json", { permission: { "sk*": { "deploy*": "deny" } } }],
  [".codex/config.toml", '[[skills.config]]\nname = "deploy-it"\nenabled = false'],
  [".agents/skills/deploy-it/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false"],
] as const;

for (const [path, settings] of READERS) {
  test(`with no flag, ${path} holds for the shared folder, from a subfolder too, and no copy steps in`, (box) => {
    box.skills("proj", ".agents/skills/deploy-it", ".agents/skills/tea", ".kiro/skills/deploy-it");
    box.write(`proj/${path}`, settings);
    box.sees({ listed: "tea" });
    box.in("proj/app").sees({ listed: "tea" });
    box.mkdir("proj/.pi");
    box.sees({ listed: "tea" });
    box.as("pi").sees({ listed: "deploy-it tea" });
  });
}

test("a switch goes by the name that its agent gives a skill", (box) => {
  box.skill("proj/.agents/skills/a", { name: "ship it" });
  box.skill("proj/.agents/skills/b", { name: "git:push" });
  box.write("proj/.github/copilot/settings.json", { disabledSkills: ["ship-it"] });
  box.write("proj/.gemini/settings.json", { skills: { disabled: ["git-push"] } });
  assert.deepEqual(box.catalog().skills, []);
});

test("an agent's switch does not reach a folder that it does not read, or only borrows", (box) => {
  box.skills("proj", ".agents/skills/tea", ".claude/skills/jam");
  box.write("proj/.claude/settings.json", { skillOverrides: { tea: "off" } });
  box.write("proj/.github/copilot/settings.json", { disabledSkills: ["jam"] });
  box.sees({ listed: "tea jam" });
});

for (const [link, target] of [["skills", "../.agents/skills"], ["skills/deploy", "../../.agents/skills/deploy"]]) {
  posixTest(`a switch holds through .claude/${link} beside .pi, and if that link is checked out as text`, (box) => {
    box.skills("proj/.agents/skills", "deploy", "tea");
    box.write("proj/.claude/settings.json", { skillOverrides: { deploy: "off" } });
    const active = () => box.catalog().skills.map(({ name }) => name);
    box.write(`proj/.claude/${link}`, target);
    assert.deepEqual(active(), ["tea"]);
    box.remove(`proj/.claude/${link}`);
    box.mkdir("proj/.pi");
    assert.deepEqual(active(), ["deploy", "tea"]);
    box.link(`proj/.claude/${link}`, target);
    assert.deepEqual(active(), ["tea"]);
  });
}

test("a subagent with limits is no mere copy of one without", (box) => {
  box.write("proj/.claude/agents/judge.md", "---\nname: judge\ndescription: Judges.\n---\nJudge.");
  const copy = (keys: string) => `---\ndescription: Judges.\nmode: subagent\n${keys}---\nJudge.`;
  box.write("proj/.opencode/agents/judge.md", copy(""));
  assert.deepEqual(box.catalog().diagnostics, []);
  box.write("proj/.opencode/agents/judge.md", copy("permission:\n  bash: deny\n"));
  assert.deepEqual(box.catalog().diagnostics.map(({ code }) => code), ["collision"]);
});

const LINKS = [
  [".agents/skills", ".claude/skills", "../.agents/skills", "deploy"],
  [".agents/skills", ".claude/skills/deploy", "../../.agents/skills/deploy", "deploy"],
  [".agents/skills", ".claude/skills/ship", "../../.agents/skills/deploy", "ship"],
  [".agents/skills", ".claude/skills/deploy/SKILL.md", "../../../.agents/skills/deploy/SKILL.md", "deploy"],
  [".claude/skills", ".agents/skills", "../.claude/skills", "deploy"],
];

for (const [folder, link, target, name] of LINKS) {
  posixTest(`Claude Code's switches hold through the link ${link}, known as ${name}`, (box) => {
    box.skills(`proj/${folder}`, "deploy", "tea");
    box.link(`proj/${link}`, target);
    box.write("proj/.claude/settings.json", { skillOverrides: { [name]: "off" } });
    assert.match(explain(box.sees({ skills: "tea" }), "deploy")[0].reason, /skillOverrides/);
    box.write("proj/.claude/settings.json", { permissions: { deny: [`Skill(${name})`] } });
    box.sees({ skills: "deploy tea", listed: "tea" });
    box.write("proj/.claude/settings.json", { skillOverrides: { [name]: "name-only" } });
    assert.equal(box.catalog().skills[0].description, "");
  });
}

posixTest("the switches of each agent whose folder is a link to another's hold there", (box) => {
  box.skills("proj/.claude/skills", "a", "b", "tea");
  box.link("proj/.gemini/skills", "../.claude/skills");
  box.link("proj/.opencode/skills", "../.claude/skills");
  box.write("proj/.gemini/settings.json", { skills: { disabled: ["a"] } });
  box.write("proj/opencode.json", { permission: { skill: { b: "deny" } } });
  box.sees({ listed: "tea" });
});

test("--also does not bring back what the project has switched off", (box) => {
  box.skills("proj/.claude/skills", "deploy", "tea");
  box.write("proj/.claude/settings.json", { skillOverrides: { deploy: "off" } });
  box.sees({ skills: "tea" }, { also: ["claude"] });
});
