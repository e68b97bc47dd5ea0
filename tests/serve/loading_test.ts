import assert from "node:assert/strict";
import { buildPrompt, Conversation, type ConversationOptions, LiveCatalog } from "../../lib/mod.ts";
import { json } from "../support/cli.ts";
import { assertHas, codes, manifest, names, posixTest, type Sandbox, test } from "../support/sandbox.ts";

const MANUAL = "disable-model-invocation: true\n";
const base = (box: Sandbox) => ({ cwd: box.at("proj"), env: box.env, date: false as const });
const open = (box: Sandbox, options: ConversationOptions = {}) => new Conversation({ ...base(box), ...options });

/** A conversation whose commands each give how many have been run, and the list of those. */
function running(box: Sandbox, options: ConversationOptions = {}) {
  const ran: string[] = [];
  const run = (command: string) => Promise.resolve(command === "declined" ? null : `output ${ran.push(command)}`);
  return { ran, chat: new Conversation({ ...base(box), ...options, run }) };
}

test("with run, a message and a call do both steps, and a compaction runs nothing", async (box) => {
  box.skill("proj/.claude/skills/tea", { body: "!`heat $0` !`declined`" });
  box.write("proj/.claude/commands/go.md", "!`pwd` for $0");
  const { chat, ran } = running(box);
  assertHas(await chat.message("/go you"), { text: "output 1 for you", pending: [] });
  assert.equal((await chat.message("/go me")).text, "output 2 for me");
  const loaded = await chat.call("load_skill", { name: "tea", arguments: "80" });
  assert.deepEqual([loaded.pending, /output 3 !`declined`/.test(loaded.text)], [["declined"], true]);
  assert.match(chat.compacted(), /already begun.*not run again.*!`pwd` for me.*!`heat 80`/s);
  await chat.prompt();
  assert.deepEqual(ran, ["pwd", "pwd", "heat 80"]);
});

test("the prompt's commands run once, and a later page has the outputs of the first", async (box) => {
  box.skill("proj/.claude/skills/tea", { body: "!`date`" });
  box.skill("proj/.claude/skills/long", { body: `${"Stir.\n\n".repeat(100)}!\`pwd\`` });
  const { chat, ran } = running(box, { preload: ["tea"], maxTokens: 200 });
  const prompt = await chat.prompt();
  assert.deepEqual([await chat.prompt(), chat.compacted(), /output 1/.test(prompt)], [prompt, prompt, true]);
  const { pages } = await chat.call("load_skill", { name: "long" });
  assert.match((await chat.call("load_skill", { name: "long", page: pages })).text, /output 2/);
  assert.deepEqual([ran, pages! > 1], [["date", "pwd"], true]);
});

test("a page that only a long output makes can be had, and calls at once keep their own outputs", async (box) => {
  box.skill("proj/.claude/skills/log", { body: "!`log`" });
  for (const name of ["a", "b"]) box.skill(`proj/.claude/skills/${name}`, { body: `!\`log\` !\`${name}\`` });
  const chat = new Conversation({ ...base(box), maxTokens: 200, run: (command) => `${command}.\n\n`.repeat(300) });
  assertHas(await chat.call("load_skill", { name: "log", page: 2 }), { isError: false, page: 2 });
  assertHas(await chat.call("load_skill", { name: "log", page: 99 }), { isError: true, pending: [] });
  const results = await Promise.all(["a", "b"].map((name) => chat.call("load_skill", { name })));
  assert.deepEqual(results.flatMap(({ pending }) => pending), []);
});

test("a wrong use of run is an error that says what to do", async (box) => {
  box.write("proj/.claude/commands/go.md", "!`pwd`");
  const { chat } = running(box);
  const [message, prompt] = [chat.message("/go"), chat.prompt()];
  const uses = [() => Reflect.get(message, "text"), () => `${prompt}`, () => JSON.stringify({ prompt })];
  for (const use of uses) assert.throws(use, /gives a promise\. Await it/);
  await Promise.all([message, prompt]);
  const run = () => new Uint8Array() as never;
  await assert.rejects(new Conversation({ ...base(box), run }).message("/go"), /other than text for "pwd"/);
  assert.equal(open(box).message("/go", { outputs: { pwd: "here" } }).text, "here");
});

test("a skill comes whole in a conversation, and a first page lists its files", async (box) => {
  box.skill("proj/.pi/skills/tea", { body: `${"Stir the pot.\n\n".repeat(6000)}LAST` });
  box.write("proj/.pi/skills/tea/times.md", "");
  const input = '{"name": "tea"}';
  assert.match((await open(box).call("load_skill", input)).text, /LAST\n\nBundled files:\n- times\.md/);
  assertHas(json(box, ["call", "--conversation", "load_skill", input]), { pages: 1 });
  assert.match(json(box, ["call", "load_skill", input]).text, /- times\.md\n\nStir.*\[Page 1 of/s);
});

test("a skill is sent again only if it, its arguments or its outputs differ from what was last sent", async (box) => {
  const write = (body: string, extra = "") => box.skill("proj/.claude/skills/tea", { body: `Brew ${body}`, extra });
  const chat = open(box);
  const isFull = async (input = {}, outputs = {}) => {
    const { text, used, delivered } = await chat.call("load_skill", { name: "tea", ...input }, { outputs });
    assert.deepEqual([names(used), delivered.length], [["tea"], 1]);
    return text.includes("Brew");
  };
  write("one");
  chat.message("/tea");
  assert.deepEqual([await isFull(), await isFull({ arguments: "a" }), await isFull(), await isFull({ page: 1 })], [
    false,
    true,
    false,
    true,
  ]);
  for (const body of ["two", "one", "!`pwd`"]) assert.ok(write(body) && await isFull(), body);
  const [here, there] = [{ pwd: "here" }, { pwd: "there" }];
  assert.deepEqual([await isFull({}, here), await isFull({}, here), await isFull({}, there)], [true, false, true]);
  chat.compacted();
  assert.equal(await isFull(), true);
  write("apart", "context: fork\n");
  assert.deepEqual([await isFull(), await isFull(), chat.compacted().includes("Brew")], [true, true, false]);
});

test("a page or a section does not count as the whole", async (box) => {
  box.skill("proj/.pi/skills/tea", { body: `# A\n\nBrew.\n\n# B\n\n${"Stir.\n\n".repeat(200)}` });
  const chat = open(box, { maxTokens: 200 });
  for (const input of [{ section: "A" }, {}, {}]) {
    assert.match((await chat.call("load_skill", { name: "tea", ...input })).text, /Brew/);
  }
});

test("the model may read again what only a user can invoke, but cannot have its commands run", async (box) => {
  box.skill("proj/.claude/skills/ship", { extra: MANUAL, body: "Ship $0: !`deploy $0`" });
  box.write("proj/.claude/commands/tag.md", `---\n${MANUAL}---\nTag it.`);
  box.skill("proj/.pi/skills/same", { extra: MANUAL, body: "PRIVATE" });
  box.write("proj/.pi/prompts/same.md", "A command.");
  const { chat, ran } = running(box, { as: ["pi", "claude"] });
  const load = (name: string, more = {}) => chat.call("load_skill", { name, ...more });
  assert.deepEqual([(await load("ship")).isError, (await load("tag")).isError], [true, true]);
  for (const message of ["/ship staging", "/tag", "/same"]) await chat.message(message);
  assert.match((await load("ship")).text, /earlier in this conversation/);
  assertHas(await load("ship", { arguments: "production" }), { isError: false, pending: [] });
  assert.match((await load("tag", { page: 1 })).text, /Tag it/);
  assert.doesNotMatch((await load("same")).text, /PRIVATE/);
  assert.deepEqual(ran, ["deploy staging"]);
});

test("a compaction brings back what was used last, with its last arguments", async (box) => {
  const body = (name: string) => `${name} <$0|$1> ${"Stir. ".repeat(7000)}`;
  for (const name of ["a", "b"]) box.skill(`proj/.claude/skills/${name}`, { body: body(name) });
  box.write("proj/.claude/commands/c.md", body("c"));
  const chat = open(box);
  await chat.call("load_skill", { name: "a", arguments: "1 2" });
  chat.message("/b 3 4");
  chat.message("/c old");
  const { delivered } = json(box, ["expand", "c", "x y", "z"]);
  const resumed = Conversation.fromJSON({
    ...chat.toJSON(),
    env: box.env,
    seen: [...chat.toJSON().seen!, ...delivered],
  });
  for (const input of [{ arguments: "1 2" }, {}]) await resumed.call("load_skill", { name: "a", ...input });
  for (const prompt of [resumed.compacted(), resumed.compacted()]) {
    assert.deepEqual(prompt.match(/^. <.*>/gm), ["c <x y|z>", "a <1|2>"]);
  }
});

test("a path that leads into another skill is served if the model may load that one", async (box) => {
  box.skills("proj/.pi/skills", "tea", "basics");
  box.skill("proj/.pi/skills/manual", { extra: MANUAL });
  for (const folder of ["basics", "manual", "loose"]) box.write(`proj/.pi/skills/${folder}/a.md`, folder);
  box.write("proj/.pi/skills/basics/.env", "");
  const inlineSkills = { row: { "SKILL.md": manifest("row"), "a.md": "row" } };
  const read = async (path: string, options: ConversationOptions = {}) => {
    const { text, isError } = await open(box, { inlineSkills, ...options }).call("read_skill_file", {
      name: "tea",
      path,
    });
    return isError ? undefined : text;
  };
  assert.deepEqual([await read("../basics/a.md"), await read("{baseDir}/../row/a.md")], ["basics", "row"]);
  for (const path of ["../manual/a.md", "../loose/a.md", "../basics/.env"]) assert.equal(await read(path), undefined);
  assert.equal(await read("../basics/a.md", { exclude: ["basics"] }), undefined);
});

posixTest("a skill with no folder has no location, until a mapping gives it one", async (box) => {
  const body = "Run {baseDir}/go.sh !`ls ${CLAUDE_SKILL_DIR}/go.sh`";
  const inlineSkills = { tea: { "SKILL.md": manifest("tea", "Makes tea.", "", body), "a.png": { base64: "AP8=" } } };
  const told = async (mapPath: string[]) => {
    const chat = open(box, { inlineSkills, mapPath });
    const calls = ["search_skills", "load_skill", "read_skill_file"]
      .map((tool) => chat.call(tool, { query: "tea", name: "tea", path: "a.png" }));
    const { pending, text } = chat.message("/tea");
    const built = buildPrompt(box.catalog({ inlineSkills }), { mapPath });
    const texts = [...(await Promise.all(calls)).map(({ text }) => text), text, chat.compacted(), built.prompt];
    return { texts, pending, listed: built.skills, warnings: codes(built) };
  };
  for (const mapPath of [[], ["/=/host"]]) {
    const { texts, ...rest } = await told(mapPath);
    assert.doesNotMatch(texts.join(), /inlineSkills/);
    assert.deepEqual(rest, { pending: [], listed: [], warnings: ["no-folder"] });
  }
  const { texts, ...rest } = await told(["/inlineSkills=/sandbox"]);
  assert.ok(texts.every((text) => text.includes("/sandbox/tea/")));
  assert.deepEqual(rest, { pending: ["ls /sandbox/tea/go.sh"], listed: ["tea"], warnings: [] });
});

test("conversations that share a catalog each have their own rows, and their files", async (box) => {
  box.skill("proj/.pi/skills/mail");
  const live = new LiveCatalog({ cwd: box.at("proj"), env: box.env });
  const warnings = new Set<string>();
  const inlineSkills = { tea: { "SKILL.md": manifest("tea"), "a.md": "A" }, bad: { "SKILL.md": "" } };
  const own = new Conversation({ inlineSkills, onDiagnostic: ({ code }) => warnings.add(code) }, live);
  assert.deepEqual([names(own.skills()), names(new Conversation({}, live).skills())], [["tea", "mail"], ["mail"]]);
  assert.match((await own.call("search_skills", { query: "boil" })).text, /"tea"/);
  assert.deepEqual([own.files("tea").map(({ path }) => path), [...warnings]], [["SKILL.md", "a.md"], [
    "no-frontmatter",
  ]]);
  box.skill("proj/.pi/skills/new");
  assert.deepEqual(names(Conversation.fromJSON(JSON.stringify(own), undefined, live).skills()), ["tea", "mail", "new"]);
});
