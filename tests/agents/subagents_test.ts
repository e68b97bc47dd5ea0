import assert from "node:assert/strict";
import { assertHas } from "../support/sandbox.ts";
import { page, type Repository, test } from "./support.ts";

function subagents(box: Repository, folder: string, files: string) {
  for (const file of files.split(" ")) {
    box.write(`${folder}/${file}`, page(`name: ${file.replace(/.*\/|\..*/g, "")}\ndescription: Helps.`));
  }
}

test("Claude Code's subagents are at any depth, and the project's come before the user's", (box) => {
  subagents(box, "proj/.claude/agents", "both.md group/member.md denied.md");
  subagents(box, "home/.claude/agents", "both.md mine.md");
  box.write("proj/.claude/agents/nameless.md", page("description: No name."));
  box.write("proj/.claude/agents/README.md", "# Subagents");
  box.write("home/.claude/settings.json", { permissions: { deny: ["Agent(denied)"] } });
  const catalog = box.as("claude").sees({ subagents: "both member mine", warnings: "collision" });
  assert.equal(catalog.subagents[0].scope, "project");
  box.write("home/.claude/settings.json", { permissions: { deny: ["Task"] } });
  box.sees({ subagents: "" });
});

test("Codex's subagents are TOML files", (box) => {
  const fields = 'description = "Cooks."\nmodel = "small"\ndeveloper_instructions = "Cook."\n';
  box.write("proj/.codex/agents/file.toml", `name = "cook"\n${fields}`);
  box.write("proj/.codex/agents/nameless.toml", fields);
  assertHas(box.as("codex").sees({ subagents: "cook" }).subagents[0], { description: "Cooks.", model: "small" });
  box.write("home/.codex/config.toml", `[projects.${JSON.stringify(box.at("proj"))}]\ntrust_level = "untrusted"\n`);
  box.sees({ subagents: "" });
});

test("Gemini's subagents lie directly in their folder, and settings switch them off", (box) => {
  subagents(box, "proj/.gemini/agents", "on.md off.md _draft.md group/member.md");
  box.write("home/.gemini/settings.json", { agents: { overrides: { off: { enabled: false } } } });
  box.as("gemini").sees({ subagents: "on" });
  box.write("proj/.gemini/settings.json", { experimental: { enableAgents: false } });
  box.sees({ subagents: "" });
});

test("Copilot's subagents are named by their files, and Claude Code's count too", (box) => {
  box.write("proj/.github/agents/plan.agent.md", page("description: Plans.\ntools: ['read', 'search']"));
  subagents(box, "proj/.claude/agents", "cook.md");
  assertHas(box.as("copilot").sees({ subagents: "plan cook" }).subagents[0], { tools: ["read", "search"] });
});

test("opencode's subagents leave out its primary agents, and what is disabled or denied", (box) => {
  subagents(box, "proj/.opencode/agent", "off.md denied.md");
  box.write("proj/.opencode/agents/team/cook.md", page("description: Cooks."));
  box.write("proj/.opencode/agents/main.md", page("description: Leads.\nmode: primary"));
  box.write("proj/.opencode/agents/old.md", page("description: Retired.\ndisable: true"));
  box.write("proj/opencode.json", {
    agent: { off: { disable: true }, inline: { description: "In settings.", prompt: "Help." }, build: { model: "x" } },
    permission: { task: { denied: "deny" } },
  });
  box.as("opencode").sees({ subagents: "team/cook inline" });
});

test("with no flag, a subagent that is kept for two agents counts once", (box) => {
  subagents(box, "proj/.claude/agents", "cook.md");
  subagents(box, "proj/.cursor/agents", "cook.md baker.md");
  subagents(box, "home/.cursor/agents", "mine.md");
  box.sees({ subagents: "cook baker" });
  box.as("cursor").sees({ subagents: "baker cook mine" });
});

test("a subagent's limits on tools are kept in each of their forms, and one whose limits cannot be read is refused", (box) => {
  box.write("proj/.claude/agents/a.md", page("name: a\ndescription: A.\ndisallowedTools: Write, Edit"));
  box.write("proj/.opencode/agents/b.md", page("tools:\n  write: false\npermission:\n  bash: deny"));
  box.write("proj/.opencode/agents/c.md", page('tools:\n  "*": false\n  read: true'));
  box.write("proj/.opencode/agents/d.md", page("description: D.\ntools:\n  write: false\n  write: ["));
  const { subagents } = box.sees({ subagents: "a b c", warnings: "invalid-yaml" });
  assert.deepEqual(subagents.map(({ tools, disallowedTools }) => [tools, disallowedTools]), [
    [null, ["Write", "Edit"]],
    [null, ["write", "edit", "bash", "apply_patch"]],
    [["read"], undefined],
  ]);
});

test("a subagent with a name and no description is reported", (box) => {
  box.write("proj/.claude/agents/cook.md", page("name: cook"));
  box.sees({ subagents: "", warnings: "missing-description" });
});
