import assert from "node:assert/strict";
import { checkCatalog } from "../../lib/mod.ts";
import { manifest, type Sandbox, test } from "../support/sandbox.ts";

const subagent = (extra: string) => manifest("aide", "Helps.", extra);

function findings(box: Sandbox) {
  box.mkdir("proj/.git");
  return checkCatalog(box.catalog()).diagnostics.filter(({ code }) => code === "invalid-subagent");
}

const PLUGIN = { "kit/.claude-plugin/plugin.json": { name: "kit" } };
const AIDE = ".claude/agents/aide.md";

// deno-fmt-ignore
const CASES: [name: string, files: Record<string, unknown>, findings: string[]][] = [
  ["a limit under a key of skills", { [AIDE]: subagent("allowed-tools: Read\n") }, ["4 warning allowed-tools"]],
  ["the same limit under both keys", { [AIDE]: subagent("tools: Read, Grep\nallowed-tools: Grep Read\n") }, []],
  ["a narrower limit under the other key", { [AIDE]: subagent("tools: Bash\nallowed-tools: Bash(ls)\n") }, ["5 warning allowed-tools"]],
  ["a key of another agent that limits nothing", { [AIDE]: subagent("readonly: false\n") }, []],
  ["Claude Code's key in Cursor's folder", { ".cursor/agents/aide.md": subagent("tools: Read\nreadonly: true\n") }, ["4 warning tools"]],
  ["a list of tools for Codex", { ".codex/agents/aide.toml": 'name = "aide"\ndescription = "Helps."\ndeveloper_instructions = "Go."\ntools = ["read"]' }, ["4 warning tools"]],
  ["plan mode in a project", { [AIDE]: subagent("permissionMode: plan\n") }, []],
  ["plan mode in a plugin", { ...PLUGIN, "kit/agents/aide.md": subagent("permissionMode: plan\n") }, ["4 warning permissionMode"]],
  ["a plugin for Cursor too", { ...PLUGIN, "kit/.cursor-plugin/plugin.json": { name: "kit" }, "kit/agents/aide.md": subagent("readonly: true\n") }, []],

  ["a misspelt tool", { [AIDE]: subagent("tools:\n  - Grep\n  - Raed\ndisallowedTools: write\n") }, ["6 warning tools", "7 warning disallowedTools"]],
  ["tools of servers and of earlier releases", { [AIDE]: subagent("tools: mcp__db__query, Bash(git add:*), LS, Agent(a, b)\n") }, []],
  ["Claude Code's tools for Gemini", { ".gemini/agents/aide.md": subagent("tools: [Read, read_file, mcp_db_query]\n") }, ["4 warning tools"]],
  ["an agent whose tools are no closed set", { ".github/agents/aide.agent.md": subagent("tools: [anything]\n") }, []],

  ["skills that can be preloaded", { [AIDE]: subagent("skills: [tea, brew, go, far:away]\n"), ".claude/skills/tea/SKILL.md": manifest("brew"), ".claude/commands/go.md": "Go." }, []],
  ["a skill that is not there", { [AIDE]: subagent("skills:\n  - tea\n") }, ["5 warning tea"]],
  ["a skill that an installed plugin may have", { [AIDE]: subagent("skills: tea\n"), ".claude/settings.json": { enabledPlugins: { "a@b": true } } }, []],
  ["a skill that is kept for another agent", { [AIDE]: subagent("skills: tea\n"), ".agents/skills/tea/SKILL.md": manifest("tea") }, ["4 warning tea"]],
  ["a skill for users alone", { [AIDE]: subagent("skills: tea\n"), ".claude/skills/tea/SKILL.md": manifest("tea", "Brews.", "disable-model-invocation: true\n") }, ["4 warning tea"]],
  ["a plugin's own skills", { ...PLUGIN, "kit/agents/aide.md": subagent("skills: kit:tea, kit:gone\n"), "kit/skills/tea/SKILL.md": manifest("tea") }, ["4 warning kit:gone"]],

  ["no frontmatter", { [AIDE]: "Help." }, ["1 error frontmatter"]],
  ["no frontmatter in a plugin, which loads", { ...PLUGIN, "kit/agents/aide.md": "Help." }, ["1 warning frontmatter"]],
  ["a repeated key in a plugin, which loads", { ...PLUGIN, "kit/agents/aide.md": subagent("tools: Read\ntools: Grep\n") }, ["1 warning frontmatter"]],
  ["a plugin's subfolder", { ...PLUGIN, "kit/agents/team/aide.md": subagent("allowed-tools: Read\n") }, ["4 warning allowed-tools"]],
  ["a file that a manifest names", { "kit/.claude-plugin/plugin.json": { name: "kit", agents: ["./crew/aide.md"] }, "kit/crew/aide.md": subagent("allowed-tools: Read\n") }, ["4 warning allowed-tools"]],
  ["a folder that a manifest names", { "kit/.cursor-plugin/plugin.json": { name: "kit", agents: "./crew/" }, "kit/crew/aide.md": subagent("allowed-tools: Read\n") }, ["4 warning allowed-tools"]],
  ["no frontmatter for an agent that asks for none", { ".cursor/agents/aide.md": "Help." }, []],
  ["pages beside the subagents", { [AIDE]: subagent(""), ".claude/agents/README.md": "Ours.", ".claude/agents/notes/style.md": "Be brief." }, []],
  ["no name", { [AIDE]: "---\ndescription: Helps.\n---\nHelp." }, ["1 error name"]],
  ["examples that lack indentation", { [AIDE]: subagent("<example>\nHelp me.\n</example>\n") }, ["1 error frontmatter"]],
];

for (const [name, files, expected] of CASES) {
  test(`invalid-subagent: ${name}`, (box) => {
    for (const [path, content] of Object.entries(files)) box.write(`proj/${path}`, content);
    assert.deepEqual(findings(box).map(({ line, severity, subject }) => `${line} ${severity} ${subject}`), expected);
  });
}

test("invalid-subagent says what follows, and what was meant", (box) => {
  box.write(`proj/${AIDE}`, subagent("allowed-tools: Read\n"));
  box.write("proj/.claude/agents/other.md", manifest("other", "Helps.", "tools: Raed\n"));
  box.write("proj/.claude/agents/titled.md", `# Titled\n\n${manifest("titled")}`);
  assert.deepEqual(findings(box).map(({ message }) => message), [
    'The agent claude does not read "allowed-tools" in a subagent, so the subagent has every tool. Set the limit under "tools".',
    'The agent claude has no tool "Raed", so the subagent does not get it. Did you mean "Read"?',
    "The frontmatter is not at the top, so claude does not load it. Move what stands before it to the body.",
  ]);
});

test("a skill that is kept for another agent is not suggested as its own correction", (box) => {
  box.write(`proj/${AIDE}`, subagent("skills: tea\n"));
  box.skill("proj/.agents/skills/tea");
  assert.deepEqual(findings(box).map(({ hint }) => hint), ["Link the skill into .claude/skills."]);
});
