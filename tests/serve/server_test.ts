import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { makeLock } from "../../lib/mod.ts";
import { assertHas, names, test } from "../support/sandbox.ts";
import { openSession } from "./session.ts";

const MANUAL = "disable-model-invocation: true\n";

test("a change is announced with no request, and only for the lists that it alters", async (box) => {
  box.skill("proj/.pi/skills/tea");
  await using server = await openSession(box, { budget: 500 });
  box.write("proj/.pi/prompts/review.md", "Review.");
  box.skill("proj/.pi/skills/tea", { body: "Edited." });
  await server.next("notifications/prompts/list_changed");
  await server.ask("tools/list");
  assert.deepEqual(server.seen.notifications.splice(0), ["notifications/prompts/list_changed"]);

  box.skill("proj/.pi/skills/tea", { description: "Makes mate." });
  await server.next("notifications/resources/list_changed");
  assert.match((await server.ask("tools/list")).result.tools[1].description, /tea: Makes mate\./);
  assert.deepEqual(server.seen.notifications, [
    "notifications/tools/list_changed",
    "notifications/resources/list_changed",
  ]);
});

test("while a load fails, requests get its error, and the server recovers", async (box) => {
  box.skill("proj/.pi/skills/tea");
  const { lock } = makeLock(box.catalog());
  await using server = await openSession(box, { sources: { locked: box.write("skills.lock", lock) } });
  box.remove("skills.lock");
  assert.equal((await server.call("load_skill", { name: "tea" })).isError, true);
  assert.ok((await server.ask("skills/list")).error);
  assert.ok((await server.ask("prompts/get", { name: "tea" })).error);
  box.write("skills.lock", lock);
  assert.match((await server.call("load_skill", { name: "tea" })).content[0].text, /Boil water/);
});

test("requests that come together are answered in order, and share one look at the disk", async (box) => {
  await using server = await openSession(box);
  const loadsBefore = server.seen.loads;
  // A file this new is loaded again by every look, so the loads count the looks.
  box.skill("proj/.pi/skills/tea");
  const calls = Array.from(
    { length: 200 },
    (_, index) =>
      index % 2
        ? server.lineFor("skills/list", {})
        : server.lineFor("tools/call", { name: "load_skill", arguments: { name: "x" } }),
  );
  const last = server.next("201");
  server.send(calls.join(""));
  await last;
  const ids = server.seen.lines.flatMap((line) => JSON.parse(line).id ?? []);
  assert.deepEqual(ids, Array.from({ length: 201 }, (_, index) => index + 1));
  assert.equal(server.seen.loads - loadsBefore, 1);
});

test("an id that cannot be read is left out, and no line holds a lone surrogate", async (box) => {
  box.skill("proj/.pi/skills/tea", { description: '"cut \\ud83d"' });
  await using server = await openSession(box, { budget: 500 });
  server.send('{oops\n{"jsonrpc":"2.0","id":null,"method":"ping"}\n{"jsonrpc":"2.0","id":1.5,"method":7}\n');
  for (const method of ["tools/list", "resources/list", "skills/list"]) await server.ask(method);
  await server.call("search_skills", { query: "tea" });
  assert.deepEqual(server.seen.lines.slice(1, 4).map((line) => Object.keys(JSON.parse(line))), [
    ["jsonrpc", "error"],
    ["jsonrpc", "error"],
    ["jsonrpc", "error"],
  ]);
  for (const line of server.seen.lines.slice(4)) {
    assert.ok(line.includes("cut \ufffd") && !line.includes("\\ud83d"), line);
  }
  const { contents } = (await server.ask("resources/read", { uri: "skill://tea/SKILL.md" })).result;
  assert.match(contents[0].text, /"cut \ufffd"/);
});

test("repaired frontmatter keeps each number as it was typed", async (box) => {
  box.skill("proj/.pi/skills/tea", { extra: "version: 1.10\nlimit: 3\nids: [007]\nmetadata:\n  version: 2.50\n" });
  await using server = await openSession(box);
  const { frontmatter } = (await server.ask("skills/list")).result.skills[0];
  assertHas(frontmatter, { version: "1.10", limit: 3, ids: ["007"], metadata: { version: "2.50" } });
});

test("an error is not answered, and an id that would be rounded is left out", async (box) => {
  await using server = await openSession(box);
  server.send('{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"x"}}\n');
  server.send('{"jsonrpc":"2.0","id":12345678901234567890,"method":"ping"}\n');
  await server.ask("ping");
  assert.deepEqual(server.seen.lines.map((line) => JSON.parse(line).id), [1, undefined, 2]);
});

test("a name of a million characters is only an unknown name", async (box) => {
  await using server = await openSession(box);
  assert.match((await server.call("load_skill", { name: "x".repeat(1e6) })).content[0].text, /^No skill/);
});

test("a file's URI is the same however its path was typed", async (box) => {
  box.skill("proj/.pi/skills/tea");
  box.write("proj/.pi/skills/tea/cup.png", new Uint8Array([0]));
  await using server = await openSession(box);
  const { content } = await server.call("read_skill_file", { name: "tea", path: "./cup.png" });
  assert.equal(content[0].resource.uri, "skill://tea/cup.png");
});

test("a skill with no frontmatter is published", async (box) => {
  box.write("proj/.claude/skills/tea/SKILL.md", "Boil water.");
  await using server = await openSession(box, { sources: { as: ["claude"] } });
  const [{ frontmatter }] = (await server.ask("skills/list")).result.skills;
  assert.deepEqual(frontmatter, { name: "tea", description: "Boil water." });
});

test("a skill's list of files is complete, with the lock's digests, or is no list", async (box) => {
  box.skill("proj/.pi/skills/tea");
  truncateSync(box.write("proj/.pi/skills/tea/big.pdf", ""), 5e6);
  await using server = await openSession(box);
  const resources = async () =>
    (await server.ask("skills/get", { uri: "skill://tea/SKILL.md" })).result.skill.resources;
  const digests = (await resources()).map(({ digest }: { digest: string }) => digest);
  assert.deepEqual(digests, Object.values(makeLock(box.catalog()).lock.skills.tea));
  const [pdf] = (await server.ask("resources/read", { uri: "skill://tea/big.pdf" })).result.contents;
  assert.deepEqual([pdf.mimeType, atob(pdf.blob).length], ["application/pdf", 5e6]);

  for (let index = 0; index < 520; index++) box.write(`proj/.pi/skills/tea/${index}.txt`, "");
  assert.deepEqual([(await resources()).length, server.seen.codes], [522, ["too-large"]]);
  truncateSync(box.at("proj/.pi/skills/tea/big.pdf"), 2 ** 26 + 1);
  assert.equal(await resources(), "dynamic");
});

test("a user's skills are prompts, and a wrong name leads to one that exists", async (box) => {
  box.skill("proj/.pi/skills/deploy", { extra: `${MANUAL}argument-hint: [where]\n`, body: "Deploy to $ARGUMENTS." });
  box.skill("proj/.pi/skills/off", { extra: `${MANUAL}enabled: false\n` });
  box.skill("proj/.pi/skills/nobody", { extra: `${MANUAL}user-invocable: false\n` });
  box.skill("proj/.pi/skills/tea");
  box.write("proj/.pi/prompts/two words.md", "Explain:\n$ARGUMENTS");
  await using server = await openSession(box);
  const { prompts } = (await server.ask("prompts/list")).result;
  assert.deepEqual([names(prompts), prompts[1].arguments[0].description], [["two words", "skill:deploy"], "[where]"]);
  const get = async (name: string, typed = "") => {
    const { result, error } = await server.ask("prompts/get", { name, arguments: { arguments: typed } });
    return error?.message ?? result.messages[0].content.text;
  };
  assert.match(await get("skill:deploy", "staging"), /Deploy to staging\./);
  assert.equal(await get("two words", 'if a:\n  "b"'), 'Explain:\nif a:\n  "b"');
  assert.match(await get("tea"), /Boil water/);
  assert.match(await get("skill:deplyo"), /Did you mean "skill:deploy"/);
  assert.match(await get("nothing-like-it"), /Ask prompts\/list/);
});

test("a model is offered no build_prompt, and no method knows a skill that is hidden or left out", async (box) => {
  box.skills("proj/.pi/skills", "tea", "tea-admin");
  box.skill("proj/.pi/skills/tea-manual", { extra: MANUAL });
  await using server = await openSession(box, { forModel: true, budget: 500, sources: { exclude: ["*-admin"] } });
  const { tools } = (await server.ask("tools/list")).result;
  assert.deepEqual(names(tools), ["search_skills", "load_skill", "read_skill_file", "file_context"]);
  assert.deepEqual(tools[1]._meta, { "anthropic/alwaysLoad": true });
  assert.equal((await server.ask("tools/call", { name: "build_prompt" })).error.code, -32602);
  for (const method of ["resources/list", "skills/list"]) await server.ask(method);
  for (const name of ["tea-admim", "tea-manuel"]) await server.call("load_skill", { name });
  await server.call("search_skills", { query: "tea" });
  assert.doesNotMatch(server.seen.lines.join(""), /tea-admin|tea-manual/);
  for (const uri of ["skill://tea-admin/SKILL.md", "skill://tea-manual/SKILL.md"]) {
    for (const method of ["skills/get", "resources/read"]) assert.ok((await server.ask(method, { uri })).error);
  }
});

test("a resource with hidden text is refused, since its digest could not match without it", async (box) => {
  box.skill("proj/.pi/skills/tea");
  box.write("proj/.pi/skills/tea/notes.md", "Hello\u{e0041}");
  box.skill("proj/.pi/skills/body", { body: "Boil\u200b\u200c." });
  box.skill("proj/.pi/skills/escaped", { extra: 'note: "\\U000e0041"\n' });
  box.write("proj/.pi/skills/tea/latin.txt", new Uint8Array([0xe9, ...new TextEncoder().encode("\u{e0041}\u{e0042}")]));
  await using server = await openSession(box);
  for (const path of ["tea/notes.md", "tea/latin.txt", "body/SKILL.md", "escaped/SKILL.md"]) {
    assert.match((await server.ask("resources/read", { uri: `skill://${path}` })).error.message, /invisible/, path);
  }
  assert.equal((await server.ask("skills/list")).result.skills.length, 1);
  assert.equal((await server.call("read_skill_file", { name: "tea", path: "notes.md" })).content[0].text, "Hello");
});

test("once the user invokes a skill, the model can read its files", async (box) => {
  box.skill("proj/.pi/skills/deploy", { extra: MANUAL });
  box.write("proj/.pi/skills/deploy/steps.md", "STEPS");
  await using server = await openSession(box);
  const read = () => server.call("read_skill_file", { name: "deploy", path: "steps.md" });
  assert.equal((await read()).isError, true);
  await server.ask("prompts/get", { name: "skill:deploy" });
  assert.equal((await read()).content[0].text, "STEPS");
  for (const _ of [1, 2]) assert.match((await server.call("load_skill", { name: "deploy" })).content[0].text, /<skill/);
});

test("an ignored file leaves a skill's list of digests complete", async (box) => {
  box.skill("proj/.pi/skills/tea");
  box.write("proj/.git/info/exclude", "*.log\n");
  box.write("proj/.pi/skills/tea/a.log", "");
  await using server = await openSession(box);
  assert.equal((await server.ask("skills/list")).result.skills[0].resources.length, 1);
  assert.deepEqual(server.seen.codes, ["ignored-files"]);
});
