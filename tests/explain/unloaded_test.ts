import assert from "node:assert/strict";
import { unloadedSkillsNote } from "../../lib/explain/unloaded.ts";
import { compareAgents, explain } from "../../lib/mod.ts";
import { page, posixTest, type Repository, test } from "../agents/support.ts";

const flags = (box: Repository, when?: "noSkill") =>
  unloadedSkillsNote(box.catalog(), when).map(({ message }) => /Pass (.*) to load/.exec(message)![1]).join();

const LAYOUTS = [
  [".", "--skills ."],
  ["tea", "--skills ."],
  ["skills/tea", "--skills skills"],
  ["skills/.curated/tea", "--skills skills/.curated"],
  ["plugins/kit/skills/tea", "--skills plugins"],
  ["my skills/tea", "--skills 'my skills'"],
  ["packages/web/.claude/skills/tea", "-C packages/web"],
];

for (const [folder, expected] of LAYOUTS) {
  test(`a skill in ${folder} is loaded by ${expected}`, (box) => {
    box.skill(`proj/${folder}`, { name: "tea" });
    assert.deepEqual([flags(box), flags(box, "noSkill")], [expected, expected]);
    const [, flag, path] = /^(\S+) '?(.*?)'?$/.exec(expected)!;
    box.sees({ skills: "tea" }, flag === "-C" ? { cwd: box.at(`proj/${path}`) } : { skills: [path] });
  });
}

test("another agent's folder is named by that agent", (box) => {
  box.skills("proj", ".claude/skills/tea", ".kiro/skills/toast");
  assert.equal(flags(box), "");
  assert.equal(flags(box.as("pi")), "--as claude or --also kiro");
});

posixTest("there is no note on fixtures, links, an untrusted project, or sources that the caller chose", (box) => {
  box.skills(".", "proj/tests/skills/a", "proj/node_modules/x/skills/b", "outside/c");
  box.link("proj/skills", box.at("outside"));
  assert.equal(flags(box), "");
  box.skill("proj/library/tea");
  assert.equal(flags(box), "--skills library");
  box.link("proj/.agents/skills/tea", "../../library/tea");
  assert.deepEqual(unloadedSkillsNote(box.catalog(), "noMatch"), []);
  box.remove("proj/.agents");
  for (const options of [{ approve: false }, { scope: [] }, { skills: [] }]) {
    assert.deepEqual(unloadedSkillsNote(box.catalog(options)), []);
  }
});

test("a prompt's search is short, goes first where skills usually are, and is not made if any skill loaded", (box) => {
  for (let number = 0; number < 50; number++) box.mkdir(`proj/a${number}`);
  box.skill("proj/z/tea");
  assert.deepEqual([flags(box), flags(box, "noSkill")], ["--skills z", ""]);
  box.skill("proj/skills/toast");
  assert.equal(flags(box, "noSkill"), "--skills skills");
  box.skill("home/.pi/agent/skills/mine");
  assert.deepEqual([flags(box), flags(box, "noSkill")], ["--skills .", ""]);
});

test("why finds a copy anywhere in the project, and says how to load it", (box) => {
  box.skills("proj", "packages/web/.claude/skills/tea", "packages/api/.kiro/skills/toast", "plugins/kit/skills/jam");
  box.write("proj/packages/api/.gemini/commands/lint.toml", 'prompt = "Lint."');
  box.notes("proj/plugins/kit", "commands/pour.md .claude-plugin/plugin.json");
  const reason = (name: string) => explain(box.catalog(), name).map((verdict) => verdict.reason).join("\n");
  assert.match(reason("tea"), /"skillroot context PATH" announces it.* pass -C \S+web\.$/);
  assert.match(reason("lint"), /pass -C \S+api\.$/);
  assert.equal(reason("jam"), "No source covers it. Pass --skills plugins/kit/skills.");
  assert.equal(reason("pour"), "No source covers it. Pass --templates plugins/kit/commands.");
  box.as("pi");
  assert.match(reason("tea"), /pass -C \S+web --as claude\.$/);
  assert.match(reason("toast"), /pass -C \S+api --also kiro\.$/);
});

test("a monorepo's skills are found by a prompt's search, though the project has Cursor's rules", (box) => {
  for (let number = 0; number < 50; number++) box.mkdir(`proj/a${number}`);
  box.write("proj/.cursor/rules/a.mdc", page("alwaysApply: true"));
  box.skill("proj/packages/web/skills/tea");
  assert.equal(flags(box, "noSkill"), "--skills packages");
});

test("why tells of a second name, of a name that was given up, and of a command that the model is offered", (box) => {
  for (const folder of ["black", "green"]) box.skill(`proj/.claude/skills/${folder}`, { name: "tea" });
  box.notes("proj/.claude/commands", "pour.md");
  const reasons = ["tea", "pour"].flatMap((name) => explain(box.catalog(), name)).map(({ reason }) => reason);
  assert.match(
    reasons.join("\n"),
    /answers to "black" too\.\n.*"green"\. Its own name, "tea", is taken\.\n.*offered it too/,
  );
});

test("in a repository of plugins one flag loads them all, and no agent is said to see them", (box) => {
  box.skills("proj", "a/skills/tea", "b/skills/toast", "c/skills/jam", "d/skills/pie", "d/.archive/old");
  assert.equal(flags(box), "--skills .");
  const { items } = compareAgents({ cwd: box.at("proj"), env: box.env, skills: ["."] });
  assert.deepEqual(items.map(({ name, agents }) => [name, ...agents]), [["jam"], ["pie"], ["tea"], ["toast"]]);
});

posixTest("why gives a dead link's target as the cause", (box) => {
  box.link("proj/.claude/skills/tea", "../../gone/tea");
  box.link("proj/.gemini/skills", "../gone");
  box.link("proj/CLAUDE.md", "gone.md");
  for (const subject of ["tea", ".claude/skills/tea", ".gemini/skills", "CLAUDE.md"]) {
    for (const as of ["auto", "codex"] as const) {
      assert.match(explain(box.catalog({ as: [as] }), subject)[0].reason, /link to "[./]*gone/, `${subject} as ${as}`);
    }
  }
});
