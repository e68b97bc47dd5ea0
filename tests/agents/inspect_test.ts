import assert from "node:assert/strict";
import { agentGrid } from "../../lib/cli/commands/agents.ts";
import { widthOf } from "../../lib/cli/layout.ts";
import { Screen } from "../../lib/cli/terminal.ts";
import { compareAgents } from "../../lib/explain/agent_table.ts";
import { unreadAgents, unreadAgentsNote } from "../../lib/explain/unloaded.ts";
import { type CatalogOptions, explain } from "../../lib/mod.ts";
import { page, posixTest, type Repository, test } from "./support.ts";

const compare = (box: Repository, options: CatalogOptions = {}) =>
  compareAgents({ cwd: box.at("proj"), env: box.env, ...options });

const rows = (box: Repository, options?: CatalogOptions) =>
  compare(box, options).items.map(({ kind, name, agents, onDemand }) =>
    [kind, name, ...agents.map((agent) => onDemand.includes(agent) ? `(${agent})` : agent)].join(" ")
  );

posixTest("the table has a row for each real file, with the agents that load it", (box) => {
  box.skill("proj/.agents/skills/tea", { extra: "disable-model-invocation: true\n" });
  box.link("proj/.claude/skills/tea", "../../.agents/skills/tea");
  box.notes("proj", ".claude/commands/pour.md AGENTS.md");
  box.write("proj/CLAUDE.md", "@AGENTS.md");
  box.write("proj/.claude/rules/ts.md", page("paths: src/**"));
  assert.deepEqual(rows(box), [
    "skill tea (pi) (claude) codex gemini (copilot) opencode (cursor)",
    "template pour claude copilot",
    "context .claude/rules/ts.md (claude) (copilot)",
    "context AGENTS.md pi claude codex copilot opencode cursor",
    "context CLAUDE.md claude copilot cursor",
  ]);
  assert.deepEqual(rows(box, { as: ["gemini", "pi"] }), [
    "skill tea gemini (pi)",
    "context AGENTS.md pi",
    "context CLAUDE.md",
  ]);
});

test("a file that no agent loads has a row too, unless a filter left it out", (box) => {
  box.write("proj/.gemini/skills/broken/SKILL.md", "No frontmatter.");
  box.skill("proj/.gemini/skills/off", { extra: "enabled: false\n" });
  box.skill("proj/.gemini/skills/tea");
  box.write("proj/.cursor/rules/asked.mdc", page("alwaysApply: false"));
  assert.deepEqual(rows(box, { exclude: ["tea"] }), ["skill broken", "skill off", "context .cursor/rules/asked.mdc"]);
  const idle = (exclude: string) =>
    compare(box, { exclude: [exclude] }).diagnostics.some(({ code }) => code === "unmatched-filter");
  assert.deepEqual([idle("tea"), idle("coffee")], [false, true]);
});

test("on a terminal the table fits, cuts no name, tells copies apart and repeats its heading", (box) => {
  box.skills("proj/.gemini/skills", "tea", ...Array.from({ length: 30 }, (_, index) => `s${index}`));
  box.skill("proj/.codex/skills/tea");
  box.notes("proj", ".github/instructions/typescript.instructions.md");
  const table = compare(box);
  const terminal = { isTerminal: true, width: 80, hasColour: false, host: box.catalog().host };
  const text = agentGrid(Object.setPrototypeOf(terminal, Screen.prototype), table);
  assert.deepEqual(text.split("\n").filter((line) => widthOf(line) > 80), []);
  assert.equal(text.match(/pi +claude codex/g)?.length, 4);
  assert.match(
    text,
    /tea \(\.codex\) +· +· +● +· .*\n +tea \(\.gemini\) +· +· +· +● .*\n +In all +0 +0 +1 +31 +0 +0 +1\n/,
  );
  assert.match(text, /\.github\/instructions\/ +· .*\n {4}typescript\.instructions\.md\n/);
});

test("why names the --as that would load a file, and the switch that keeps one off", (box) => {
  box.skills("proj/.claude/skills", "off", "group/member");
  box.notes("proj", ".claude/commands/git/pr.md GEMINI.md AGENTS.md CLAUDE.local.md api/GEMINI.md");
  box.write("proj/.gemini/commands/lint.toml", 'prompt = "Lint."');
  box.write("proj/.claude/settings.json", { skillOverrides: { off: "off" } });
  box.write("proj/.cursor/rules/ts.mdc", page("globs: *.ts"));
  const reasons = [
    ["pi", "git:pr", /loads with --as claude\.$/],
    ["pi", "lint", /loads with --as gemini\.$/],
    ["pi", "GEMINI.md", /--as gemini or --as copilot/],
    ["pi", ".cursor/rules/ts.mdc", /--as cursor/],
    ["pi", "api/GEMINI.md", /skillroot context --as gemini PATH/],
    ["claude", "off", /"skillOverrides" in .*settings\.json sets it to "off"/],
    ["claude", "member", /at most 1 folder below.*--as copilot, --as opencode or --as cursor/],
    ["claude", "AGENTS.md", /CLAUDE\.local\.md comes first/],
    ["cursor", "ts.mdc", /rule for some files/],
  ] as const;
  for (const [agent, subject, reason] of reasons) {
    assert.match(explain(box.as(agent).catalog(), subject)[0].reason, reason);
  }
});

test("a newcomer is told which agents' files were not read, each under its own agent", (box) => {
  box.skills("proj", ".claude/skills/a", ".agents/skills/read");
  box.skill("home/.codex/skills/not-the-projects");
  box.notes("proj", "CLAUDE.md GEMINI.md .cursor/rules/a.mdc");
  assert.match(
    unreadAgentsNote(box.as("pi").catalog())!,
    /--as claude \(\.claude\/skills\), --as gemini \(GEMINI\.md\), --as cursor \(\.cursor\/rules\)/,
  );
  assert.deepEqual(unreadAgents(box.as("claude", "gemini", "cursor").catalog()), []);
  assert.equal(unreadAgentsNote(box.as("pi").catalog({ scope: ["user"] })), undefined);
});
