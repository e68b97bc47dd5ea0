import assert from "node:assert/strict";
import { page, posixTest, test } from "./support.ts";

test("with no flag, other agents' folders follow pi's own in the project, and come before the user's", (box) => {
  const folders = ["agents", "claude", "codex", "gemini", "github", "opencode", "cursor", "kiro", "clinerules"];
  for (const name of folders) box.skill(`proj/.${name}/skills/${name}`);
  box.skill("home/.pi/agent/skills/mine");
  box.sees({ skills: "agents claude codex gemini github opencode cursor clinerules kiro mine" });
  box.as("pi").sees({ skills: "agents mine" });
});

test("no other agent's user folder or settings are read", (box) => {
  box.skills("home", ".claude/skills/a", ".gemini/skills/b", ".kiro/skills/c");
  box.skill("moved/skills/d");
  box.env.CODEX_HOME = box.at("moved");
  box.notes("home/.claude", "CLAUDE.md rules/a.md commands/a.md");
  box.write("home/.claude/settings.json", "{ broken");
  box.skills("proj", ".claude/skills/tea", ".codex/skills/toast", ".gemini/skills/jam");
  box.sees({ skills: "tea toast jam", templates: "", context: "" });
  box.in("home").sees({ skills: "", templates: "", context: "" });
});

test("a project with .pi or .rpi is read as pi reads it, from a subfolder too", (box) => {
  box.skill("proj/.claude/skills/tea");
  box.notes("proj", "GEMINI.md .claude/rules/a.md");
  box.mkdir("proj/.rpi");
  box.sees({ skills: "", context: "" });
  assert.deepEqual(box.in("proj/app").catalog().skills, []);
});

test("each file is read in its own agent's way", (box) => {
  box.write("proj/.claude/skills/bare/SKILL.md", "No frontmatter.");
  box.notes("proj", ".claude/commands/git/pr.md .cursor/commands/a/b.md .github/prompts/plan.prompt.md");
  box.write("proj/.gemini/commands/lint.toml", 'prompt = "Lint."');
  const { templates } = box.sees({ skills: "bare", templates: "git:pr lint plan a/b" });
  assert.deepEqual(templates.map(({ argumentStyle }) => argumentStyle), ["claude", "gemini", undefined, undefined]);
});

posixTest("what the project switches off does not come back through an agent that borrows the folder", (box) => {
  box.skills("proj", ".claude/skills/off", ".github/skills/on", ".opencode/skills/denied", ".codex/skills/unlisted");
  box.notes("proj", ".claude/commands/muted.md");
  box.link("proj/.cursor/skills", "../.claude/skills");
  box.write("proj/.claude/settings.json", { skillOverrides: { off: "off", muted: "off" } });
  box.write("proj/opencode.json", { permission: { skill: "deny" } });
  box.write("proj/.codex/config.toml", "[skills]\ninclude_instructions = false\n");
  box.sees({ skills: "unlisted on denied", listed: "on", templates: "" });
  box.in("proj/app").sees({ listed: "on", templates: "" });
});

test("an identical copy for a second agent is no collision, and one that differs is", (box) => {
  box.skills("proj", ".agents/skills/tea", ".claude/skills/tea", ".kiro/skills/tea");
  box.write("proj/.claude/commands/fix.md", page("description: Fixes.", "Fix $ARGUMENTS."));
  box.write("proj/.gemini/commands/fix.toml", 'description = "Fixes."\nprompt = "Fix {{args}}."');
  box.skill("proj/.cursor/skills/tea", { extra: "license: MIT\n" });
  box.sees({ skillFolders: ".agents/skills/tea", templates: "fix" });
  box.skill("proj/.kiro/skills/tea", { extra: "disable-model-invocation: true\n" });
  box.sees({ warnings: "collision" });
  box.skill("proj/.kiro/skills/tea", { body: "Boil milk." });
  box.sees({ skillFolders: ".agents/skills/tea", warnings: "collision" });
});

test("one instruction file is taken in each folder", (box) => {
  const names = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"];
  names.push(".cursorrules");
  box.notes("proj", `${names.join(" ")} app/GEMINI.md app/api/.claude/CLAUDE.md app/api/GEMINI.md`);
  box.in("proj/app").applies("api/a.ts", "app/api/.claude/CLAUDE.md");
  for (const name of names) {
    box.sees({ context: `${name} app/GEMINI.md` });
    box.remove(`proj/${name}`);
  }
});

test("imports are followed if the file's agent has them", (box) => {
  box.notes("proj", "a.md");
  for (
    const [name, imported] of [[".cursorrules", ""], ["GEMINI.md", " a.md"], ["CLAUDE.md", " a.md"], ["AGENTS.md", ""]]
  ) {
    box.write(`proj/${name}`, "See @a.md");
    box.sees({ context: name + imported });
  }
});

test("above the project, only pi's names are read", (box) => {
  box.notes(".", "GEMINI.md .claude/rules/a.md a.md");
  box.write("CLAUDE.md", "@a.md");
  box.skill(".claude/skills/above");
  box.remove("proj/.git");
  box.mkdir("proj/.claude");
  assert.deepEqual(box.sees({ skills: "" }).contextFiles.map(({ path }) => path), [box.at("CLAUDE.md")]);
});

test("rules come from the first agent that has any", (box) => {
  box.mkdir("proj/.claude/rules");
  box.write("proj/.cursor/rules/always.mdc", page("alwaysApply: true"));
  box.write("proj/.cursor/rules/asked.mdc", page("description: On request."));
  box.write("proj/web/.cursor/rules/ts.mdc", page("globs: *.ts"));
  box.sees({ context: ".cursor/rules/always.mdc", listed: "asked" });
  box.applies("web/a.ts", "web/.cursor/rules/ts.mdc");
  box.notes("proj", ".github/instructions/a.instructions.md");
  box.sees({ context: ".github/instructions/a.instructions.md", listed: "" });
  box.notes("proj", ".claude/rules/a.md");
  box.sees({ context: ".claude/rules/a.md" });
  box.applies("web/a.ts", "");
});

posixTest("trust and confinement hold as ever", (box) => {
  box.skills(".", "proj/.claude/skills/tea", "outside/far");
  box.link("proj/.kiro/skills/far", box.at("outside/far"));
  box.sees({ skills: "tea", warnings: "outside-project" });
  box.sees({ skills: "tea far" }, { approve: true });
  box.sees({ skills: "" }, { approve: false });
  box.sees({ skills: "" }, { scope: ["user"] });
});

test("a plugin that the project holds is part of the project", (box) => {
  box.write("proj/.claude/settings.json", {
    extraKnownMarketplaces: { team: { source: { source: "directory", path: "./tools" } } },
    enabledPlugins: { "kit@team": true, "elsewhere@shop": true },
  });
  box.write("proj/tools/.claude-plugin/marketplace.json", { plugins: [{ name: "kit", source: "./kit" }] });
  box.skill("proj/tools/kit/skills/tea");
  box.sees({ skills: "kit:tea" }, { scope: ["project"] });
});

test("--also takes the agents that have only folders of skills", (box) => {
  box.skills(".", "proj/.pi/skills/own", "proj/.kilocode/skills/a", "home/.kilo/skills/b", "home/.hermes/skills/c");
  box.skill("home/.config/agents/skills/d");
  box.sees({ skills: "own a b" }, { also: ["kilo"] });
  box.sees({ skills: "own a d c b" }, { also: ["all"] });
});

test("a copy for a later agent does not step in for what the project switched off", (box) => {
  box.skills("proj", ".claude/skills/danger", ".cursor/skills/danger", ".kiro/skills/danger", ".cursor/skills/tea");
  box.notes("proj", ".claude/commands/wipe.md .cursor/commands/wipe.md");
  box.write("proj/.claude/settings.json", { skillOverrides: { danger: "off", wipe: "off" } });
  box.sees({ skills: "tea", templates: "" });
});

test("HERMES_HOME moves Hermes's folder", (box) => {
  box.skills(".", "home/.hermes/skills/usual", "moved/skills/jotter");
  box.env.HERMES_HOME = box.at("moved");
  box.sees({ skills: "jotter" }, { also: ["hermes"] });
});
