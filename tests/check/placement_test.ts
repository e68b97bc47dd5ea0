import assert from "node:assert/strict";
import { existsSync, readdirSync, readlinkSync } from "node:fs";
import { relative } from "node:path";
import { checkCatalog } from "../../lib/mod.ts";
import { BUILDS } from "../support/builds.ts";
import { json } from "../support/cli.ts";
import { manifest, names, posixTest, type Sandbox, test } from "../support/sandbox.ts";

function found(box: Sandbox, wanted: string, options = {}) {
  return checkCatalog(box.catalog(options)).diagnostics.filter(({ code }) => code === wanted)
    .map(({ path, subject }) => subject ?? relative(box.at("proj"), path));
}

const fix = (box: Sandbox) => json(box, ["check", "--fix"], { builds: BUILDS.slice(0, 1) });

test("an agent is told of if it has files of its own and sees no skill", (box) => {
  box.skill("proj/.claude/skills/tea");
  for (const path of ["AGENTS.md", ".github/workflows/ci.yml", ".gemini/config.yaml", ".cursorrules"]) {
    box.write(`proj/${path}`, "a");
  }
  assert.deepEqual(found(box, "unseen-skill"), []);
  box.write("proj/GEMINI.md", "Be brief.");
  box.write("proj/.codex/config.toml", "");
  assert.deepEqual(found(box, "unseen-skill").sort(), ["codex", "gemini"]);
  assert.deepEqual(found(box, "unseen-skill", { as: ["codex"] }), ["codex"]);
  box.skill("proj/.gemini/skills/toast");
  assert.deepEqual(found(box, "unseen-skill"), ["codex"]);
  box.write("proj/.gitignore", ".agents/skills");
  assert.deepEqual(found(box, "unseen-skill"), []);
});

posixTest("--fix links the skills for each agent, but none that is off or would stop being hidden", (box) => {
  box.skills("proj/.claude/skills", "tea", "off", "denied");
  box.skill("proj/.claude/skills/disabled", { extra: "enabled: false\n" });
  box.skill("proj/.claude/skills/manual", { extra: "disable-model-invocation: true\n" });
  box.write("proj/.claude/settings.json", { skillOverrides: { off: "off" }, permissions: { deny: ["Skill(denied)"] } });
  box.write("proj/GEMINI.md", "Be brief.");
  box.write("proj/.codex/config.toml", "");
  const { fixed, diagnostics } = fix(box);
  assert.deepEqual([fixed.length, diagnostics, readdirSync(box.at("proj/.agents/skills"))], [2, [], ["tea"]]);
  assert.equal(readlinkSync(box.at("proj/.agents/skills/tea")), "../../.claude/skills/tea");
  for (const agent of ["codex", "gemini"] as const) {
    assert.deepEqual(names(box.catalog({ as: [agent] }).skills), ["tea"]);
  }
});

posixTest("--fix makes no link outside the project, nor for a skill that the agent has switched off", (box) => {
  box.skills("proj/.agents/skills", "tea", "toast");
  box.write("proj/CLAUDE.md", "Be brief.");
  box.link("proj/.claude", box.mkdir("home/elsewhere"));
  assert.deepEqual(fix(box).fixed, []);
  assert.ok(!existsSync(box.at("home/elsewhere/skills")));
  box.remove("proj/.claude");
  box.write("proj/.claude/settings.json", { skillOverrides: { toast: "off" } });
  fix(box);
  assert.deepEqual(readdirSync(box.at("proj/.claude/skills")), ["tea"]);
});

test("a skill that is too deep, loose or packed is misplaced where its agent passes it over", (box) => {
  box.skills("proj", ".claude/skills/toast/toast", ".agents/skills/group/tea", "web/.claude/skills/a/b");
  for (const path of [".claude/skills/jam.md", ".claude/skills/pie/pie.md", ".pi/skills/loose.md"]) {
    box.write(`proj/${path}`, manifest("any"));
  }
  box.write("proj/.claude/skills/eggs.skill", "PK");
  const misplaced = ["eggs.skill", "jam.md", "pie/pie.md", "toast/toast/SKILL.md"].map((it) => `.claude/skills/${it}`);
  const slashed = () => found(box, "misplaced-skill").map((path) => path.replaceAll("\\", "/"));
  assert.deepEqual(slashed(), [...misplaced, "web/.claude/skills/a/b/SKILL.md"]);
  box.write("proj/GEMINI.md", "Be brief.");
  assert.ok(slashed().includes(".agents/skills/group/tea/SKILL.md"));
});

posixTest("notes, copies, what is set aside and what a model reaches anyway are not misplaced", (box) => {
  box.skills("proj/.claude/skills", "tea", "tea/inner", "_old/a", "group/linked");
  box.link("proj/.claude/skills/linked", "group/linked");
  for (const name of ["README.md", "shared.md", "tea.zip", "tea/data.zip"]) {
    box.write(`proj/.claude/skills/${name}`, "a");
  }
  box.write("proj/.claude/skills/named.md", manifest("named"));
  box.write("proj/CLAUDE.md", "Read .claude/skills/named.md first.");
  assert.deepEqual(found(box, "misplaced-skill"), []);
});
