import assert from "node:assert/strict";
import { buildIndex } from "../../lib/catalog/build_index.ts";
import { makeLock } from "../../lib/catalog/lock.ts";
import { buildPrompt } from "../../lib/prompt/build.ts";
import { expandTemplate } from "../../lib/use/expand.ts";
import { assertHas } from "../support/sandbox.ts";
import { page, posixTest, test } from "./support.ts";

test("Claude Code's skills are one level down, the user's first and then the nearest", (box) => {
  box.skills("home/.claude/skills", "both");
  box.skills("proj/pkg/.claude/skills", "near");
  box.skills("proj/.claude/skills", "both", "near", ".dot", "ignored", "ignored/inner", "group/member", "node_modules");
  box.skills(".", ".claude/skills/above", "proj/.agents/skills/shared", "proj/.claude/skills");
  box.write("proj/.claude/skills/.gitignore", "ignored/\n*.log\n");
  box.write("proj/.claude/skills/lower/skill.md", page("description: Misspelt."));
  box.as("claude").in("proj/pkg").sees({
    skillFolders: "home/.claude/skills/both pkg/.claude/skills/near .claude/skills/.dot .claude/skills/ignored " +
      ".claude/skills/node_modules",
    warnings: "collision file-name-case collision",
  });
});

test("a skill or command needs no frontmatter, and is described by its first line", (box) => {
  box.write("proj/.claude/skills/bare/SKILL.md", "\n# Brew tea\n\nBoil.");
  box.write("proj/.claude/skills/empty/SKILL.md", "");
  box.write("proj/.claude/commands/pour.md", "## Pour tea\nSlowly.");
  const { skills, templates } = box.as("claude").sees({ listed: "bare empty", templates: "pour" });
  assert.deepEqual([...skills, ...templates].map(({ description }) => description), ["Brew tea", "empty", "Pour tea"]);
});

test("frontmatter keeps a skill from the model by disable-model-invocation or by paths", (box) => {
  const extras = { a: "disable-model-invocation: yes", b: "paths: src/**", c: 'paths: "**"', d: "enabled: false" };
  for (const [name, extra] of Object.entries(extras)) box.skill(`proj/.claude/skills/${name}`, { extra: `${extra}\n` });
  box.as("claude").sees({ skills: "a b c d", listed: "c" });
});

test("a command is named by its path, and a folder with a SKILL.md is one command", (box) => {
  box.notes("proj/.claude/commands", "git/pr.md a/b/c.md kit/SKILL.md kit/sibling.md kit/ref/deep.md notes.txt");
  box.write("proj/.claude/commands/named.md", page("name: other\narguments: [from, to]"));
  box.notes("home/.claude/commands", "mine.md");
  const { templates } = box.as("claude").sees({ templates: "mine a:b:c git:pr kit kit:ref:deep named" });
  assertHas(templates.at(-1), { argumentStyle: "claude", argumentNames: ["from", "to"] });
});

test("even the user's command gives way to a skill of its name", (box) => {
  box.skill("proj/.claude/skills/tea");
  box.notes("home/.claude/commands", "tea.md");
  box.as("claude").sees({ skills: "tea", templates: "", warnings: "collision" });
});

test("skillOverrides go by folder or path, and the last layer counts", (box) => {
  box.skills("proj/.claude/skills", "user", "back-on", "menu", "local", "root", "root-local");
  box.skill("proj/.claude/skills/folder", { name: "renamed" });
  box.notes("proj/.claude/commands", "git/pr.md");
  const set = (path: string, skillOverrides: object) => box.write(path, { skillOverrides });
  set("home/.claude/settings.json", { user: "off", "back-on": "off", renamed: "off" });
  set("proj/.claude/settings.json", { root: "off" });
  set("proj/.claude/settings.local.json", { "root-local": "off" });
  set("proj/pkg/.claude/settings.json", { "back-on": "on", menu: "user-invocable-only", local: "on" });
  set("proj/pkg/.claude/settings.local.json", { local: "off", "git:pr": "off" });
  box.as("claude").in("proj/pkg").sees({
    skills: "back-on renamed menu root",
    listed: "back-on renamed root",
    templates: "",
  });
});

test("CLAUDE_CONFIG_DIR moves all of the user's files", (box) => {
  for (const folder of ["moved", "home/.claude"]) {
    box.skill(`${folder}/skills/tea`);
    box.notes(folder, "CLAUDE.md rules/a.md commands/pour.md");
  }
  box.env.CLAUDE_CONFIG_DIR = box.at("moved");
  box.as("claude").sees({
    skillFolders: "moved/skills/tea",
    templates: "pour",
    context: "moved/CLAUDE.md moved/rules/a.md",
  });
});

test("instructions are the user's, then each folder's from the top down", (box) => {
  box.notes("home/.claude", "CLAUDE.md CLAUDE.local.md rules/a.md");
  box.notes("proj", "CLAUDE.local.md .claude/rules/g/a.md .claude/rules/b.mdc .claude/CLAUDE.md CLAUDE.md AGENTS.md");
  box.notes(".", "CLAUDE.md proj/pkg/CLAUDE.md proj/pkg/sub/CLAUDE.md");
  box.as("claude").in("proj/pkg").sees({
    context: "home/.claude/CLAUDE.md home/.claude/rules/a.md CLAUDE.md CLAUDE.md .claude/CLAUDE.md " +
      ".claude/rules/g/a.md CLAUDE.local.md pkg/CLAUDE.md",
  });
});

test("AGENTS.md is read only while no CLAUDE.md of the project's has loaded", (box) => {
  box.notes("proj", "AGENTS.md pkg/.claude/AGENTS.md .claude/rules/a.md");
  box.write("proj/CLAUDE.md", "<!-- Nothing\nyet. -->\n");
  box.as("claude").in("proj/pkg").sees({ context: ".claude/rules/a.md AGENTS.md pkg/.claude/AGENTS.md" });
  box.notes("proj", "pkg/CLAUDE.local.md");
  box.sees({ context: ".claude/rules/a.md pkg/CLAUDE.local.md" });
});

test("frontmatter and block comments are not part of the text", (box) => {
  box.write("proj/CLAUDE.md", page("title: T", "<!-- gone -->\nOne <!-- kept -->\n```\n<!-- code -->\n```"));
  const [{ content }] = box.as("claude").catalog().contextFiles;
  assert.equal(content.trim(), "One <!-- kept -->\n```\n<!-- code -->\n```");
});

test("claudeMdExcludes of all layers add up, and match absolute paths", (box) => {
  box.notes("proj", "CLAUDE.md AGENTS.md .claude/rules/a.md .claude/rules/b.md");
  box.write("home/.claude/settings.json", { claudeMdExcludes: ["**/proj/CLAUDE.md", ".claude/rules/a.md"] });
  box.write("proj/.claude/settings.json", { claudeMdExcludes: ["**/b.md"] });
  box.as("claude").sees({ context: ".claude/rules/a.md AGENTS.md" });
});

test("a worktree inside its repository has the main checkout's local file only", (box) => {
  box.notes("proj", "CLAUDE.md CLAUDE.local.md .claude/rules/a.md trees/one/CLAUDE.md");
  box.write("proj/trees/one/.git", "gitdir: ../../.git/worktrees/one\n");
  box.write("proj/.git/worktrees/one/commondir", "../..\n");
  box.as("claude").in("proj/trees/one").sees({ context: "CLAUDE.local.md trees/one/CLAUDE.md" });
});

posixTest("Cursor's rule is no import and no rule, though a CLAUDE.md may be a link to one", (box) => {
  box.notes("proj", "a.mdc b.mdc package.json");
  box.write("proj/CLAUDE.md", "@a.mdc @package.json");
  box.link("proj/.claude/rules/b.md", "../../b.mdc");
  box.as("claude").sees({ context: "CLAUDE.md package.json" }, { approve: true });
  box.link("proj/CLAUDE.local.md", "a.mdc");
  box.sees({ context: "CLAUDE.md package.json CLAUDE.local.md" }, { approve: true });
});

test("where home is the project, the user's files stay the user's", (box) => {
  box.skill("home/.claude/skills/tea");
  box.notes("home/.claude", "CLAUDE.md");
  box.write("home/.claude/settings.json", {});
  box.as("claude").in("home").sees({ skills: "tea", context: "home/.claude/CLAUDE.md" }, { approve: false });
  box.sees({ skills: "", context: "" }, { scope: ["project"] });
});

test("a skill is known by its folder, and keeps its own name only while that is free", (box) => {
  const names = { "a-first": "toast", black: "tea", green: "tea", shared: "ours", toast: "bread", tools: "fix" };
  for (const [folder, name] of Object.entries(names)) {
    box.skill(`proj/.claude/skills/${folder}`, { name, body: folder });
  }
  box.skill("home/.claude/skills/shared", { name: "mine", body: "the user's" });
  box.write("proj/.claude/commands/fix.md", "the command");
  const catalog = box.as("claude").sees({ skills: "mine a-first tea green bread tools", warnings: "collision" });
  const typed = {
    tea: "black",
    black: "black",
    green: "green",
    toast: "toast",
    shared: "the user's",
    fix: "the command",
  };
  for (const [name, body] of Object.entries(typed)) {
    assert.match(expandTemplate(catalog, `/${name}`).text, RegExp(`^${body}$`, "m"));
  }
});

test("an exclusion holds for both of a skill's names", (box) => {
  for (const folder of ["black", "green"]) box.skill(`proj/.claude/skills/${folder}`, { name: "tea" });
  box.as("claude").sees({ skills: "" }, { exclude: ["tea"] });
  box.sees({ skills: "green" }, { exclude: ["black"] });
});

test("a skill that had to go by its folder is served so from an index, and under a lock", (box) => {
  for (const folder of ["black", "green"]) box.skill(`proj/.claude/skills/${folder}`, { name: "tea", body: folder });
  box.write("proj/.claude/settings.json", { skillOverrides: { green: "name-only" } });
  box.write("skills.lock", makeLock(box.catalog()).lock);
  assertHas(box.sees({ skills: "tea green" }, { locked: box.at("skills.lock") }).skills[1], { description: "" });
  buildIndex(box.at("index"), { cwd: box.at("proj"), env: box.env });
  box.sees({ skills: "tea green" }, { index: box.at("index") });
});

test("when_to_use joins the description, and name-only leaves none", (box) => {
  box.write("proj/.claude/skills/a/SKILL.md", page("description: Keeps books.\nwhen_to_use: On a refund."));
  box.skill("proj/.claude/skills/b");
  box.write("proj/.claude/settings.json", { skillOverrides: { b: "name-only" } });
  const { skills } = box.as("claude").sees({ listed: "a b" });
  assert.deepEqual(skills.map(({ description }) => description), ["Keeps books. On a refund.", ""]);
});

test("the model is offered a command, unless its frontmatter, a setting or a filter says not", (box) => {
  box.notes("proj/.claude/commands", "offered.md menu.md denied.md excluded.md");
  box.write("proj/.claude/commands/manual.md", page("disable-model-invocation: maybe"));
  box.write("proj/.claude/settings.json", {
    skillOverrides: { menu: "user-invocable-only" },
    permissions: { deny: ["Skill(denied *)"] },
  });
  box.skill("proj/.claude/skills/excluded-too");
  const catalog = box.as("claude").catalog({ exclude: ["excluded*"] });
  assert.deepEqual(buildPrompt(catalog).prompt.match(/(?<=<name>).*(?=<)/g), ["offered"]);
  assert.equal(catalog.templates.length, 5);
  assert.doesNotMatch(buildPrompt(catalog, { skills: [] }).prompt, /offered/);
});

test("permissions.deny hides skills, though the file that has it is broken", (box) => {
  box.skills("proj/.claude/skills", "tea", "toast");
  box.write("home/.claude/settings.json", { permissions: { deny: ["Bash(rm *)", "Skill(tea)"] } });
  box.as("claude").sees({ skills: "tea toast", listed: "toast" });
  box.write("home/.claude/settings.json", '{ "permissions": { "deny": ["Skill(tea)"');
  box.sees({ listed: "", warnings: "invalid-settings" });
  box.write("home/.claude/settings.json", '{ "permissions": { "deny": ["Bash(rm *)"');
  box.sees({ listed: "tea toast", warnings: "invalid-settings" });
});

test("a worktree borrows the folders that it lacks, from a checkout that knows it and is not denied", (box) => {
  box.skill("proj/.claude/skills/untracked");
  box.notes(".", "proj/.claude/commands/theirs.md side/.claude/commands/ours.md");
  box.write("side/.git", `gitdir: ${box.at("proj/.git/worktrees/w")}\n`);
  box.write("proj/.git/worktrees/w/commondir", "../..\n");
  box.write("proj/.git/worktrees/w/gitdir", box.at("another/.git"));
  box.as("claude").in("side").sees({ skills: "" });
  box.write("proj/.git/worktrees/w/gitdir", box.at("side/.git"));
  box.sees({ skills: "untracked", templates: "ours" });
  box.sees({ skills: "", templates: "ours" }, { scope: ["project"] });
  const { lock } = makeLock(box.catalog());
  assert.deepEqual(lock.skills, {});
  box.sees({ skills: "", templates: "ours" }, { locked: box.write("skills.lock", lock) });
  box.write("home/.pi/agent/trust.json", { [box.at("proj")]: false });
  box.sees({ skills: "" });
});

posixTest("outside a repository the search goes on to home, and each folder supplies only its own", (box) => {
  box.skills(".", "home/work/.claude/skills/above", "home/private/secret", ".claude/skills/above-home");
  box.link("home/work/.claude/skills/secret", box.at("home/private/secret"));
  box.as("claude").in("home/work/app").sees({ skills: "above", warnings: "outside-project" });
});

posixTest("an administrator's folder comes first, and is not read with no flag", (box) => {
  box.mkdir("proj/.claude");
  const isAdmins = ({ path }: { path: string }) => /claude-?code\/\.claude\/skills$/i.test(path);
  assert.equal(box.catalog().store.layout.sources.findIndex(isAdmins), -1);
  assert.equal(box.as("claude").catalog().store.layout.sources.findIndex(isAdmins), 0);
});

test("the user chooses which instruction files Claude Code reads", (box) => {
  const choose = (instructionFiles: string, folder = "home") =>
    box.write(`${folder}/.claude/settings.json`, {
      pluginConfigs: { "agents-md@builtin": { options: { instructionFiles } } },
    });
  box.notes("proj", "AGENTS.md lib/AGENTS.md");
  choose("claude-md");
  box.as("claude").sees({ context: "" });
  box.applies("lib/a.ts", "");
  box.notes("proj", "CLAUDE.md");
  choose("claude-md-and-agents-md");
  box.sees({ context: "CLAUDE.md AGENTS.md" });
  choose("managed-only");
  box.sees({ context: "" });
  choose("both");
  choose("managed-only", "proj");
  box.sees({ context: "CLAUDE.md", warnings: "invalid-settings" });
});
