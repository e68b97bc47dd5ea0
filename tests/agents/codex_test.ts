import assert from "node:assert/strict";
import { posixTest, type Repository, test } from "./support.ts";

const CONFIG = "home/.codex/config.toml";

test("Codex's skills are at any depth to six, inside other skills too", (box) => {
  box.skills("proj/.agents/skills", "outer", "outer/inner", "1/2/3/4/5/six", "1/2/3/4/5/6/seven", ".system/built-in");
  box.skills(
    ".",
    "proj/pkg/.codex/skills/a",
    "home/.codex/skills/b",
    "home/.agents/skills/c",
    "proj/.claude/skills/no",
  );
  box.skill("proj/.codex/skills/d", { extra: "paths: src/**\ndisable-model-invocation: true\n" });
  box.as("codex").in("proj/pkg").sees({ listed: "a d six outer inner b c" });
});

posixTest("a linked folder is followed, and a linked SKILL.md is not", (box) => {
  const [, file] = box.skills("proj/shared", "folder", "file");
  box.link("proj/.agents/skills/folder", "../../shared/folder");
  box.link("proj/.agents/skills/file/SKILL.md", file);
  box.as("codex").sees({ skills: "folder" });
});

test("the last entry of skills.config that names a skill counts, in the user's file only", (box) => {
  const [byPath] = box.skills("proj/.agents/skills", "path", "name", "back-on", "project");
  box.skills("home", ".agents/skills/home", ".codex/skills/relative");
  const entry = (key: string, value: string, on = false) => `[[skills.config]]\n${key} = '${value}'\nenabled = ${on}\n`;
  const paths = [byPath, "~/.agents/skills/home/SKILL.md", "skills/relative/SKILL.md"].map((path) =>
    entry("path", path)
  );
  box.write(
    CONFIG,
    [...paths, entry("name", "name"), entry("name", "back-on"), entry("name", "back-on", true)].join(""),
  );
  box.write("proj/.codex/config.toml", entry("name", "project"));
  box.as("codex").sees({ skills: "back-on project" });
});

test("a policy in openai.yaml keeps a skill from the model", (box) => {
  const policies = { a: "allow_implicit_invocation: false", b: "products: [chatgpt]", c: "products: [Codex]" };
  for (const [name, policy] of Object.entries(policies)) {
    box.skill(`proj/.agents/skills/${name}`);
    box.write(`proj/.agents/skills/${name}/agents/openai.yaml`, `policy: {${policy}}\n`);
  }
  box.as("codex").sees({ skills: "a b c", listed: "c" });
});

test("a skill bears the name of the nearest plugin that holds it", (box) => {
  box.skills("proj/.agents/skills", "kit/skills/nested", "plain");
  box.write("proj/.claude-plugin/plugin.json", { name: "repo" });
  box.write("proj/.agents/skills/kit/.codex-plugin/plugin.json", {});
  box.as("codex").sees({ skills: "kit:nested repo:plain" });
});

test("an installed plugin is read from its highest version, if it is on and has a manifest", (box) => {
  const cache = "home/.codex/plugins/cache/m";
  box.write(CONFIG, '[plugins."on@m"]\n[plugins."paths@m"]\n[plugins."bare@m"]\n[plugins."off@m"]\nenabled = false\n');
  box.skills(
    cache,
    "on/1.9.0/skills/old",
    "on/1.10.0/skills/new",
    "paths/local/more/named",
    "paths/local/skills/usual",
  );
  box.skills(cache, "bare/local/skills/one", "off/local/skills/one");
  for (const root of ["on/1.9.0", "on/1.10.0", "off/local"]) {
    box.write(`${cache}/${root}/.codex-plugin/plugin.json`, { name: "kit" });
  }
  box.write(`${cache}/paths/local/.claude-plugin/plugin.json`, { name: "p", skills: "./more" });
  box.as("codex").sees({ skills: "kit:new p:named" });
});

test("each folder from the root down gives its first instruction file, as it stands", (box) => {
  box.notes(
    ".",
    "AGENTS.md home/.codex/AGENTS.md proj/a/AGENTS.md proj/a/AGENTS.override.md proj/a/b/CLAUDE.md proj/i.md",
  );
  box.write("proj/AGENTS.md", "@i.md");
  box.as("codex").in("proj/a/b").sees({ context: "home/.codex/AGENTS.md AGENTS.md a/AGENTS.override.md" });
  box.write(CONFIG, 'project_doc_fallback_filenames = ["CLAUDE.md"]');
  box.sees({ context: "AGENTS.md a/AGENTS.override.md a/b/CLAUDE.md" }, { scope: ["project"] });
});

test("Codex's own record of trust decides on the project's settings and instructions", (box) => {
  box.notes("proj", "AGENTS.md pkg/TEAM.md");
  box.write("proj/.codex/config.toml", 'project_doc_fallback_filenames = ["TEAM.md"]');
  box.as("codex").in("proj/pkg").sees({ context: "AGENTS.md" });
  for (const [level, context] of [["trusted", "AGENTS.md pkg/TEAM.md"], ["untrusted", ""]]) {
    box.write(CONFIG, `[projects.'${box.at("proj")}']\ntrust_level = "${level}"`);
    box.sees({ context });
  }
});

test("CODEX_HOME moves its folder, and not ~/.agents", (box) => {
  box.skills(".", "moved/skills/moved", "home/.codex/skills/left", "home/.agents/skills/shared");
  box.notes(".", "moved/AGENTS.md home/.codex/AGENTS.md");
  box.env.CODEX_HOME = box.at("moved");
  box.as("codex").sees({ skills: "moved shared", context: "moved/AGENTS.md" });
});

const trusting = (box: Repository, more = "") =>
  box.write(
    "home/.codex/config.toml",
    `${more}\n[projects.${JSON.stringify(box.at("proj"))}]\ntrust_level = "trusted"\n`,
  );

test("a trusted project switches a plugin off, or the whole list, in a worktree too", (box) => {
  const root = "home/.codex/plugins/cache/team/kit/1.0.0";
  box.write(`${root}/.codex-plugin/plugin.json`, { name: "kit" });
  box.skill(`${root}/.codex-plugin/migrated-command-skills/source-command-kc`);
  box.skill("home/.agents/skills/tea");
  trusting(box, '[plugins."kit@team"]');
  box.write("side/.git", `gitdir: ${box.at("proj/.git/worktrees/w")}\n`);
  box.write("proj/.git/worktrees/w/commondir", "../..\n");
  box.write("proj/.git/worktrees/w/gitdir", box.at("side/.git"));
  box.as("codex").in("side").sees({ listed: "tea kit:source-command-kc" });
  box.write("side/.codex/config.toml", '[plugins."kit@team"]\nenabled = false\n[skills]\ninclude_instructions = false');
  box.sees({ skills: "tea", listed: "" });
  box.write("side/.codex/config.toml", "[skills\ninclude_instructions = false");
  box.sees({ listed: "", warnings: "invalid-settings" });
});

test("the project's instructions stop at project_doc_max_bytes, between two characters", (box) => {
  box.write("proj/AGENTS.md", "é".repeat(20_000));
  box.notes(".", "proj/pkg/AGENTS.md home/.codex/AGENTS.md");
  const { contextFiles, diagnostics } = box.as("codex").in("proj/pkg").sees({
    context: "home/.codex/AGENTS.md AGENTS.md",
  });
  assert.equal(contextFiles[1].content, "é".repeat(16_384));
  assert.match(diagnostics.map(({ message }) => message).join(), /cut short.*left out/);
  trusting(box, "project_doc_max_bytes = 5");
  assert.equal(box.catalog().contextFiles[1].content, "éé");
  trusting(box, "project_doc_max_bytes = 65536");
  box.sees({ context: "home/.codex/AGENTS.md AGENTS.md pkg/AGENTS.md" });
});

test("project_root_markers says where the project ends", (box) => {
  box.skills(".", ".agents/skills/above", "proj/.agents/skills/root", "proj/pkg/.agents/skills/here");
  box.notes(".", ".hg/store proj/pkg/.root");
  trusting(box, 'project_root_markers = [".hg"]');
  box.as("codex").in("proj/pkg").sees({ skills: "here root above" });
  trusting(box, 'project_root_markers = [".root"]');
  box.sees({ skills: "here" });
});

test("developer_instructions come first, from the highest settings, and nothing else of that file does", (box) => {
  box.notes("proj", "AGENTS.md");
  box.write("home/.codex/config.toml", 'developer_instructions = "Be brief."\ntoken = "private"');
  const { contextFiles } = box.as("codex").sees({
    context: "home/.codex/config.toml#developer_instructions AGENTS.md",
  });
  assert.equal(contextFiles[0].content, "Be brief.");
  box.sees({ context: "AGENTS.md" }, { scope: ["project"] });
});
