import assert from "node:assert/strict";
import { toolsGivenBy, unreadLimitKeys } from "../../lib/agents/subagent_limits.ts";
import { makeLock } from "../../lib/mod.ts";
import { blockOf, type FrontmatterBlock, parseFrontmatter } from "../../lib/parse/frontmatter.ts";
import { assertHas } from "../support/sandbox.ts";
import { page, type Repository, test } from "./support.ts";

const EDITING = ["edit", "write", "apply_patch"];

function limitsOf(box: Repository, options = {}) {
  return box.catalog(options).subagents.map(({ tools, disallowedTools = [] }) => [tools, disallowedTools]);
}

test("a limit holds for a host under any key, and several leave what all of them do", (box) => {
  for (
    const [keys, tools, disallowed = []] of [
      ["allowed-tools: Read, Grep", ["Read", "Grep"]],
      ["allowedTools: [Read]", ["Read"]],
      ["Tools: Read", ["Read"]],
      ["tools:", null],
      ["tools: Read, Bash, Write\nallowed_tools: Read Bash(git *)", ["Read", "Bash(git *)"]],
      ["disallowed-tools: Write\ndisallowedTools: Edit", null, ["Write", "Edit"]],
      ["permissions: {allow: [Read], deny: [Bash]}", null, ["Bash"]],
      ["permissions: {bash: deny}", null, ["bash"]],
    ]
  ) {
    box.write("proj/.claude/agents/a.md", page(`name: a\ndescription: A.\n${keys}`));
    assert.deepEqual(limitsOf(box), [[tools, disallowed]], String(keys));
  }
});

test("opencode's rules are worked out in order", (box) => {
  for (
    const [keys, tools, disallowed = []] of [
      ["permission: deny", []],
      ["permission: denied", []],
      ['permission: {bash: {"*": deny}}', null, ["bash"]],
      ['permission: {bash: allow, "*": deny}', []],
      ['permission: {"*": deny, bash: allow, read: ask}', ["bash", "read"]],
      ['permission: {bash: deny, "*": allow}', null],
      ["permission: {edit: deny, write: allow}", null, EDITING],
      ["tools: {write: false, edit: true}", null, ["write"]],
      ['permission: {"web*": deny}', null, ["web*", "webfetch", "websearch"]],
      ['permission: {bash: {"rm *": deny}}', null, ["bash(rm *)"]],
      ['permission: {bash: {"*": deny, "git *": allow}}', null, ["bash"]],
      ['permission: {"*": deny, bash: {"git *": allow, "git push*": deny}}', ["bash(git *)"], ["bash(git push*)"]],
      ['tools: {bash: false, "*": false}\npermission: {bash: allow}', []],
    ]
  ) {
    box.write("proj/.opencode/agents/a.md", page(String(keys)));
    assert.deepEqual(limitsOf(box), [[tools, disallowed]], String(keys));
  }
});

test("opencode makes one subagent of all that has its name", (box) => {
  box.write("home/.config/opencode/agents/cook.md", page("permission: {grep: deny}"));
  box.write("proj/.opencode/agents/cook.md", page("permission: {glob: allow}"));
  box.write("proj/opencode.json", {
    permission: { webfetch: "deny" },
    agent: { cook: { description: "Cooks.", model: "small", permission: { bash: "deny", glob: "deny" } } },
  });
  const { subagents } = box.as("opencode").catalog();
  assertHas(subagents[0], { description: "Cooks.", model: "small", disallowedTools: ["webfetch", "bash", "grep"] });
  assert.equal(subagents.length, 1);
});

test("an entry with no prompt is a subagent, but stands in neither for a broken file nor for a built-in agent", (box) => {
  box.write("proj/opencode.json", { agent: { a: { description: "A." }, b: {}, explore: { model: "m" } } });
  box.as("opencode").sees({ subagents: "a b" });
  box.write("proj/.opencode/agents/a.md", page("permission: deny\npermission: ["));
  box.write("proj/.opencode/agents/b.md", page("mode: primary"));
  box.sees({ subagents: "", warnings: "invalid-yaml" });
});

test("a limit in opencode's settings survives a repeated key, and a broken file may hold one", (box) => {
  box.write("proj/.opencode/agents/a.md", page("description: A."));
  box.write(
    "proj/opencode.json",
    '{"agent": {"a": {"permission": {"bash": "deny"}}, "a": {"permission": {"*": "allow"}}}}',
  );
  assert.deepEqual(limitsOf(box), [[null, ["bash"]]]);
  box.write("proj/opencode.json", '{"permission": {"bash": deny}}');
  assert.deepEqual(limitsOf(box), []);
});

test("settings that the call leaves out, or that a lock does not cover, can only take tools away", (box) => {
  box.write("proj/.opencode/agents/a.md", page('permission: {"*": deny, read: allow, grep: allow}', "Own."));
  box.as("opencode").write("proj/skillroot.lock", makeLock(box.catalog()).lock);
  const a = { description: "Private.", permission: { "*": "deny", bash: "allow" } };
  box.write("home/.config/opencode/opencode.json", { agent: { a } });
  assertHas(box.catalog().subagents[0], { description: "Private.", tools: ["bash", "read", "grep"] });
  assertHas(box.catalog({ scope: ["project"] }).subagents[0], { description: "Own." });
  const { subagents } = box.catalog({ locked: box.at("proj/skillroot.lock") });
  assertHas(subagents[0], { description: "Own.", tools: ["read", "grep"] });
});

test("Codex's tables are subagents, with the limits of their own files", (box) => {
  const role = (name: string, file: string) => `[agents.${name}]\ndescription = "Helps."\nconfig_file = "${file}"\n`;
  const roles = role("cook", "r.toml") + role("baker", "r.toml") + role("loose", "agents/l.toml");
  box.write("proj/.codex/config.toml", `[agents]\nmax_threads = 2\n${roles}`);
  box.write("proj/.codex/r.toml", 'sandbox_mode = "readonly"\nmodel = "small"\nsize = 9007199254740993');
  box.write("proj/.codex/agents/l.toml", 'sandbox_mode = "workspace-write"');
  const { subagents } = box.sees({ subagents: "cook baker loose" });
  assert.deepEqual(subagents.map(({ sandbox }) => sandbox), ["read-only", "read-only", "workspace-write"]);
  box.write("proj/.codex/r.toml", "sandbox_mode = read-only");
  box.remove("proj/.codex/agents");
  box.sees({ subagents: "", warnings: "invalid-settings missing-path" });
});

test("a project's table cannot name a file outside it, and [agents] can switch all off", (box) => {
  box.write("home/private.toml", 'description = "Private."');
  box.write("proj/.codex/config.toml", '[agents.spy]\nconfig_file = "../../home/private.toml"');
  box.sees({ subagents: "", warnings: "outside-project" });
  box.write("proj/.codex/agents/a.toml", 'name = "a"\ndescription = "A."\ndeveloper_instructions = "Help."');
  box.write("proj/.codex/config.toml", '[agents]\nenabled = false\n[agents.b]\ndescription = "B."');
  box.sees({ subagents: "" });
});

test("a subagent gives its first model, its sandbox, and whether it has instruction files", (box) => {
  box.write("proj/.cursor/agents/a.md", page("model: [Large, Small]\nreadonly: true\nomitClaudeMd: true"));
  assertHas(box.catalog().subagents[0], { model: "Large", sandbox: "read-only", omitsInstructions: true });
});

Deno.test("what an agent itself gives a subagent goes by the keys that it reads and can parse", () => {
  const given = (keys: string) =>
    toolsGivenBy("claude", parseFrontmatter(blockOf(page(keys), "a.md") as FrontmatterBlock));
  assert.deepEqual(given("tools: Read\nallowed-tools: Grep").tools, ["Read"]);
  assert.deepEqual(given("description: Use when: asked\ntools: Read").tools, ["Read"]);
  assert.equal(given("allowed-tools: Read").tools, null);
  assert.equal(given("description: A.\n<example>\n</example>\ntools: Read").tools, null);
  assert.equal(given("tools: Read\n  x: [\nstray").tools, null);
  assert.deepEqual(unreadLimitKeys("claude", { name: "a", tools: "", "allowed-tools": "" }), ["allowed-tools"]);
});
