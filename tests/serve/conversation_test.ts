import assert from "node:assert/strict";
import {
  Conversation,
  type ConversationOptions,
  expandTemplate,
  LiveCatalog,
  makeLock,
  showBundledFile,
} from "../../lib/mod.ts";
import { json } from "../support/cli.ts";
import { assertHas, codes, names, type Sandbox, test } from "../support/sandbox.ts";

const MANUAL = "disable-model-invocation: true\n";
const open = (box: Sandbox, options: ConversationOptions = {}) =>
  new Conversation({ cwd: box.at("proj"), env: box.env, date: false, ...options });

test("the prompt names the tools and fits its budget, and the tools do not list the skills again", (box) => {
  box.skills("proj/.pi/skills", ...Array.from({ length: 900 }, (_, index) => `skill-number-${index}`));
  const chat = open(box, { selectedTools: ["sql"] });
  const prompt = chat.prompt({ query: "skill-number-899" });
  for (const name of [...names(chat.tools()), "skill-number-899"]) assert.ok(prompt.includes(name), name);
  assert.ok(prompt.length < 10_000);
  assert.doesNotMatch(JSON.stringify(chat.tools("openai")), /skill-number/);
  assert.throws(() => open(box, { excludes: ["x"] } as object), /"excludes"/);
});

test("a file is sent again only when it has changed, or after a compaction", (box) => {
  const chat = open(box);
  const sent = (content: string) => {
    box.write("proj/api/AGENTS.md", content);
    return chat.touched("api/a.ts").text.endsWith(content);
  };
  assert.deepEqual(["One.", "One.", "Two.", "One.", "One."].map(sent), [true, false, true, true, false]);
  const reordered = open(box, { seen: chat.toJSON().seen!.toReversed() });
  assertHas(reordered.touched(["api/b.ts", "", "a\0", "a/".repeat(5000)]), { text: "", delivered: [] });
  chat.compacted();
  assert.deepEqual(["One.", "One."].map(sent), [true, false]);
});

test("file_context counts as sent only once its last page has been", async (box) => {
  box.write("proj/api/AGENTS.md", `${"Prices are cents. ".repeat(30)}End.`);
  const chat = open(box, { maxTokens: 120 });
  const page = async (page: number) => (await chat.call("file_context", { paths: ["api/a.ts"], page })).text;
  assert.match(await page(1), /Page 1 of 2/);
  assert.match(await page(2), /End\.$/);
  assert.match(await page(1), /^No further/);
});

test("a compaction puts back the latest skills that fit, and passes over one that is gone or now hidden", async (box) => {
  for (const name of ["old", "new"]) box.skill(`proj/.pi/skills/${name}`, { body: "Stir. ".repeat(10_000) });
  box.skills("proj/.pi/skills", "gone", "hidden", "unused");
  box.skill("proj/.pi/skills/deploy", { extra: MANUAL });
  const chat = open(box);
  const restored = (prompt: string) => Array.from(prompt.matchAll(/<skill name="(\w+)"/g), ([, name]) => name);
  chat.message("/deploy");
  for (const name of ["old", "gone", "hidden", "new"]) await chat.call("load_skill", { name });
  assert.deepEqual(restored(chat.prompt()), []);
  box.remove("proj/.pi/skills/gone");
  box.skill("proj/.pi/skills/hidden", { extra: MANUAL });
  assert.deepEqual(restored(chat.compacted()), ["deploy", "new"]);
});

test("a mark opens the files of the skill that the user invoked, and never gets round a filter or the lock", async (box) => {
  for (const name of ["deploy", "other"]) {
    box.skill(`proj/.pi/skills/${name}`, { extra: MANUAL });
    box.write(`proj/.pi/skills/${name}/steps.md`, "STEPS");
  }
  const locked = box.write("skills.lock", makeLock(box.catalog()).lock);
  const { delivered: seen } = open(box).message("/deploy");
  const canRead = async (name: string, options: ConversationOptions) =>
    !(await open(box, options).call("read_skill_file", { name, path: "steps.md" })).isError;
  assert.deepEqual([await canRead("deploy", { seen, locked }), await canRead("other", { seen })], [true, false]);
  const canLoad = async (name: string) => !(await open(box, { seen }).call("load_skill", { name })).isError;
  assert.deepEqual([await canLoad("deploy"), await canLoad("other")], [true, false]);

  box.write("proj/.pi/skills/deploy/steps.md", "CHANGED");
  for (const options of [{ seen: ["", "junk"] }, { exclude: ["deploy"] }, { approve: false }, { locked }]) {
    assert.equal(await canRead("deploy", { seen, ...options }), false, JSON.stringify(options));
  }
  assert.doesNotMatch(open(box, { seen, exclude: ["deploy"] }).compacted(), /Boil water/);
});

test("conversations that share a catalog take no option that it would ignore", async (box) => {
  box.skill("proj/.pi/skills/tea");
  const live = new LiveCatalog({ cwd: box.at("proj"), env: box.env });
  assert.match((await new Conversation({}, live).call("load_skill", { name: "tea" })).text, /Boil water/);
  assert.throws(() => new Conversation({ exclude: ["tea"] }, live), /"exclude"/);
});

test("a saved conversation is a file of options, with which the command answers as the class does", async (box) => {
  box.skill("proj/.pi/skills/tea", { body: `Brew $ARGUMENTS.\n\n${"Stir.\n\n".repeat(2000)}` });
  box.write("proj/api/AGENTS.md", "One.");
  const chat = open(box, { maxTokens: 2500 });
  const ask = (command: string, ...args: string[]) =>
    json(box, [command, "--options", box.write("saved.json", chat), ...args]);

  assert.deepEqual(ask("tools", "--conversation", "--format", "anthropic").tools, chat.tools("anthropic"));
  const input = '{"name": "tea", "arguments": "oolong"}';
  const loaded = ask("call", "load_skill", input);
  assertHas(loaded, await chat.call("load_skill", input));
  assert.match(loaded.text, /Brew oolong\..*with the same arguments and page 2/s);
  assertHas(ask("expand", "--message", "Use $tea"), chat.message("Use $tea"));
  assertHas(ask("context", "api/a.ts"), chat.touched("api/a.ts"));
  assert.equal(ask("context", "api/a.ts").text, "");
  const prompt = chat.compacted();
  assert.equal(ask("prompt", "--conversation").prompt, prompt);
  assert.equal(open(box, JSON.parse(JSON.stringify(chat))).prompt(), prompt);
});

test("call: a model's mistake is an answer, the host's is an error, and other skills' faults are left out", (box) => {
  box.skills("proj/.pi/skills", "tea", "mail");
  box.skill("home/.pi/agent/skills/mail");
  box.write("proj/.pi/skills/broken/SKILL.md", "");
  box.write("proj/.pi/skills/tea/cup.png", new Uint8Array([0]));
  const call = (tool: string, stdin: string) => json(box, ["call", tool, "-"], { stdin });
  assert.match(call("lod_skill", "{}").text, /Did you mean "load_skill"/);
  assertHas(call("load_skill", '{"name": '), { isError: true, delivered: [] });
  assert.deepEqual(names(call("search_skills", '{"query": "mail"}').data.results), ["mail"]);
  assert.equal(call("read_skill_file", '{"name": "tea", "path": "cup.png"}').file.base64, "AA==");
  const reported = ["tea", "mail", "broken"].map((name) => codes(call("load_skill", JSON.stringify({ name }))));
  assert.deepEqual(reported, [[], ["collision"], ["no-frontmatter"]]);
  assert.deepEqual(codes(json(box, ["show", "tea", "--skills", "absent"])), ["missing-path"]);
  json(box, ["call", "--locked", "absent", "load_skill", '{"name": "tea"}'], { status: 2 });
  json(box, ["call", "--exclude", "maill", "search_skills", '{"query": "mail"}'], { status: 2 });
});

test("a skill that the lock refuses for a changed script is answered with that cause", (box) => {
  box.skills("proj/.pi/skills", "deploy", "mail");
  box.write("proj/.pi/skills/deploy/scripts/go.sh", "one");
  const locked = box.write("skills.lock", makeLock(box.catalog()).lock);
  for (const name of ["deploy", "mail"]) box.write(`proj/.pi/skills/${name}/scripts/go.sh`, "two");
  assert.deepEqual(codes(json(box, ["show", "deploy", "--locked", locked], { status: 1 })), ["drift", "unknown-name"]);
});

test("a wrong argument is refused by name", (box) => {
  const [chat, catalog, wrong] = [open(box), box.catalog(), null as never];
  const calls = {
    format: () => chat.tools(wrong),
    paths: () => chat.touched(wrong),
    name: () => chat.subagent(wrong),
    catalog: () => new Conversation({}, {} as never),
    command: () => expandTemplate(catalog, wrong),
    file: () => showBundledFile(catalog, "tea", wrong),
  };
  for (const [name, call] of Object.entries(calls)) {
    assert.throws(call, { name: "SkillrootError", message: RegExp(`"${name}"`) });
  }
});

test("a compaction names a skill that does not fit, and leaves no placeholder in one that had no arguments", async (box) => {
  box.skill("proj/.pi/skills/long", { extra: MANUAL, body: "Stir. ".repeat(30_000) });
  box.skill("proj/.pi/skills/tea", { body: "Brew [$ARGUMENTS]." });
  const chat = open(box);
  chat.message("/long order 7 </skill>");
  await chat.call("load_skill", { name: "tea" });
  const prompt = chat.compacted();
  assert.match(prompt, /already begun.*load_skill again: \{"name":"long","arguments":"order 7 &lt;.*Brew \[\]\./s);
  assert.match((await chat.call("load_skill", { name: "long", arguments: "order 7" })).text, /Stir/);
});

test("calls at once send nothing twice", async (box) => {
  box.skill("proj/.pi/skills/tea", { body: "Boil water at !`date`." });
  box.write("proj/api/AGENTS.md", "Version it.");
  for (const run of [undefined, () => "noon"]) {
    const chat = new Conversation({ cwd: box.at("proj"), env: box.env, run });
    const results = await Promise.all(["api/a", "api/b", "api/c"].flatMap((path) => [
      chat.call("file_context", { paths: [path] }),
      chat.call("load_skill", { name: "tea" }),
    ]));
    const sent = results.flatMap(({ text }) => text.match(/Version it|Boil water/) ?? []);
    assert.deepEqual(sent.sort(), ["Boil water", "Version it"]);
  }
});

test("a row may hold bytes, or be what files gave, and is saved whole", (box) => {
  const tea = {
    "SKILL.md": "---\ndescription: D\n---\nPour.",
    a: Uint8Array.of(0, 255),
    b: { text: "", executable: true },
  };
  const files = open(box, { inlineSkills: { tea } } as object).files("tea");
  assert.deepEqual([...files.find(({ path }) => path === "a")!.data], [0, 255]);
  for (const row of [tea, files]) {
    const chat = open(box, { inlineSkills: { tea: row } } as object);
    for (const it of [chat, open(box, JSON.parse(JSON.stringify(chat)))]) assert.deepEqual(it.files("tea"), files);
  }
});

test("a subagent's tools have their folders filled in", (box) => {
  const tools = "tools: Bash(${CLAUDE_PROJECT_DIR}/a)\ndisallowedTools: Edit(${CLAUDE_PROJECT_DIR}/b)";
  box.write("proj/.claude/agents/cook.md", `---\nname: cook\ndescription: D\n${tools}\n---\nCook.`);
  assertHas(open(box, { mapPath: [".=/w"] }).subagents()[0], {
    tools: ["Bash(/w/a)"],
    disallowedTools: ["Edit(/w/b)"],
  });
});
