import assert from "node:assert/strict";
import {
  chooseSkills,
  contextFor,
  Conversation,
  type ConversationOptions,
  makeLock,
  skillTools,
} from "../../lib/mod.ts";
import { json } from "../support/cli.ts";
import { assertHas, names, type Sandbox, test } from "../support/sandbox.ts";

const SQL = 'paths: ["**/*.sql"]\n';
const MANUAL = "disable-model-invocation: true\n";

function project(box: Sandbox) {
  box.write("proj/.git/HEAD", "");
  box.skill("proj/.claude/skills/tea");
  box.skill("proj/.claude/skills/sql", { description: "Writes migrations.", extra: SQL });
  box.skill("proj/.claude/skills/drop", { extra: SQL + MANUAL });
  box.skill("proj/db/.claude/skills/seed", { description: "Fills tables.", body: "Seed it." });
  box.write("proj/db/.claude/skills/seed/rows.md", "ROWS");
  box.skill("proj/db/.claude/skills/wipe", { extra: MANUAL });
  return (options: ConversationOptions = {}) => new Conversation({ cwd: box.at("proj"), env: box.env, ...options });
}

async function loadable(chat: Conversation) {
  const found = [];
  for (const name of ["sql", "drop", "seed", "wipe"]) {
    if (!(await chat.call("load_skill", { name })).isError) found.push(name);
  }
  return found;
}

test("a skill that waits for a file is announced once, and only then can be loaded", async (box) => {
  const chat = project(box)();
  assert.deepEqual([chat.touched("web/a.ts").skills, await loadable(chat)], [[], []]);
  assert.deepEqual([chat.touched("db/a.ts").skills, await loadable(chat)], [["seed"], ["seed"]]);
  const { text, skills } = chat.touched(["db/a.ts", "db/up.sql"]);
  assert.deepEqual([skills, await loadable(chat)], [["sql"], ["sql", "seed"]]);
  assert.match(text, /^- sql \(.*SKILL\.md\): Writes migrations\.$/m);
  assert.equal(chat.touched("db/down.sql").text, "");

  assert.equal((await chat.call("read_skill_file", { name: "seed", path: "rows.md" })).text, "ROWS");
  assert.equal((await chat.call("load_skill", { name: box.at("proj/.claude/skills/tea/SKILL.md") })).isError, false);
  assert.deepEqual(names(chat.message("/seed /tea").used), ["seed", "tea"]);
  assert.match(chat.compacted(), /Seed it\./);
  assert.deepEqual(await loadable(chat), ["sql", "seed"]);
});

test("a nested skill whose name is taken goes by its folder too", async (box) => {
  const chat = project(box)();
  box.skill("proj/db/.claude/skills/tea", { body: "Nested." });
  assert.deepEqual(chat.touched("db/a.ts").skills, ["seed", "db:tea"]);
  assert.match((await chat.call("load_skill", { name: "db:tea" })).text, /Nested\./);
  assert.match((await chat.call("load_skill", { name: "tea" })).text, /Boil water\./);
});

test("neither a touched file nor its mark gets round trust, a filter or the lock", async (box) => {
  const open = project(box);
  const locked = box.write("skills.lock", makeLock(box.catalog()).lock);
  const { delivered: seen } = open().touched("db/up.sql");
  assert.deepEqual(await loadable(open({ seen, locked })), ["sql", "seed"]);

  box.write("proj/db/.claude/skills/seed/rows.md", "CHANGED");
  const cases: [ConversationOptions, string[]][] = [
    [{ locked }, ["sql"]],
    [{ exclude: ["s*l"] }, ["seed"]],
    [{ include: ["tea"] }, []],
    [{ approve: false }, []],
    [{ scope: ["user"] }, []],
  ];
  for (const [options, expected] of cases) {
    const found = [open(options).touched("db/up.sql").skills, await loadable(open({ seen, ...options }))];
    assert.deepEqual(found, [expected, expected], JSON.stringify(options));
  }
  for (const part of [chooseSkills(box.catalog(), { include: ["tea"] }), { ...box.catalog(), skills: [] }]) {
    assert.deepEqual([contextFor(part, ["db/up.sql"]).skills, await loadable(new Conversation({ seen }, part))], [
      [],
      [],
    ]);
  }
});

test("the tools and the command announce and load them too", async (box) => {
  project(box);
  const tools = Object.fromEntries(skillTools(box.catalog()).map(({ name, call }) => [name, call]));
  assert.match((await tools.file_context({ paths: ["db/a.ts"] })).text, /Fills tables/);
  assert.match((await tools.load_skill({ name: "seed" })).text, /Seed it/);

  const seen = json(box, ["context", "db/a.ts"]).delivered.flatMap((mark: string) => ["--seen", mark]);
  assert.match(json(box, ["call", ...seen, "load_skill", '{"name": "seed"}']).text, /Seed it/);
  assert.match(json(box, ["prompt", ...seen, "--preload", "seed"]).prompt, /Seed it/);
});

test("the model loads a command or a rule that it was offered, and no other", async (box) => {
  const open = project(box);
  box.write(
    "proj/.claude/commands/tally.md",
    "---\ndescription: Adds.\nmodel: small\nallowed-tools: Read\n---\nAdd `$0`.",
  );
  box.write("proj/.claude/commands/wire.md", `---\ndescription: Pays.\n${MANUAL}---\nPay.`);
  box.write("proj/.cursor/rules/refunds.mdc", "---\ndescription: How refunds are booked\n---\nUse the ledger.");
  const load = (name: string, options = {}) => open(options).call("load_skill", { name, arguments: "tea cake" });
  assert.match((await load("tally")).text, /Add `tea`\./);
  assert.match((await load("refunds")).text, /Use the ledger\./);
  assertHas(await load("wire"), { isError: true });
  assertHas(await load("tally", { exclude: ["tally"] }), { isError: true });
  assertHas(open().message("/tally x").used[0], { kind: "template", allowedTools: ["Read"], model: "small" });
});

test("a listed skill's file can be read by its path alone, once another skill has been announced", async (box) => {
  const chat = project(box)();
  const path = box.write("proj/.claude/skills/tea/leaves.md", "LEAVES");
  assert.deepEqual(chat.touched("db/a.ts").skills, ["seed"]);
  assert.equal((await chat.call("read_skill_file", { path })).text, "LEAVES");
});
