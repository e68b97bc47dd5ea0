import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createInterface } from "node:readline";
import * as fc from "fast-check";
import { MAX_REQUEST_BYTES } from "../../lib/cli/request.ts";
import { answer } from "../../lib/cli/run.ts";
import { BINARY, withOnlyEnv } from "../../scripts/toolchain.ts";
import { run } from "../support/cli.ts";
import { runs } from "../support/property.ts";
import { manifest, names, posixTest, type Sandbox, test } from "../support/sandbox.ts";

const SECRET = "The salaries are in the blue folder.";

type Request = [command: string, args?: string[], options?: object];

function setUp(box: Sandbox) {
  box.mkdir("proj/.git");
  box.skill("proj/.agents/skills/tea", { body: "Brew $ARGUMENTS." });
  box.write("proj/.agents/skills/tea/notes.md", "Warm the pot.");
  box.skill("proj/.agents/skills/payroll", { description: "Pays people.", body: `!\`echo ${SECRET}\`` });
  box.write("proj/api/AGENTS.md", "Version it.");
}

const lineOf = ([command, args, options]: Request, id = 0) => JSON.stringify({ id, command, arguments: args, options });

/** The answers of both builds to these requests, sent all at once. */
function served(box: Sandbox, flags: string[], ...requests: (Request | string)[]) {
  const stdin = requests.map((request, id) => typeof request === "string" ? request : lineOf(request, id)).join("\n");
  const { stdout, stderr } = run(box, ["serve", ...flags], { stdin });
  assert.equal(stderr, "");
  const answers = stdout.split("\n").slice(0, -1).map((line) => JSON.parse(line));
  assert.equal(answers.length, requests.length);
  return answers;
}

function assertRefused(box: Sandbox, flags: string[], cause: RegExp, ...requests: (Request | string)[]) {
  const answers = served(box, flags, ...requests, ["show", ["tea"]]);
  assert.equal(answers.pop().status, 0);
  for (const [at, { status, diagnostics }] of answers.entries()) {
    assert.equal(status, 2, JSON.stringify(requests[at]).slice(0, 200));
    assert.match(diagnostics.at(-1).message, cause);
  }
}

/** A server that is asked one thing at a time, so that files can change in between. */
function start(box: Sandbox) {
  const [program, ...args] = withOnlyEnv(box.env, [BINARY, "serve"]);
  const child = spawn(program, args, { cwd: box.at("proj") });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async send(line: string | Uint8Array) {
      child.stdin.write(Buffer.concat([Buffer.from(line), Buffer.from("\n")]));
      return JSON.parse((await lines.next()).value);
    },
    async [Symbol.asyncDispose]() {
      child.stdin.end();
      assert.deepEqual(await once(child, "close"), [0, null]);
    },
  };
}

const REQUESTS: Request[] = [
  ["prompt"],
  ["prompt", [], { conversation: true, budget: 150, query: "pay people", preload: ["tea"] }],
  ["list", [], { bodies: true }],
  ["search", ["gaiwan tea"]],
  ["show", ["tea"]],
  ["show", ["tea", "notes.md"]],
  ["show", ["payrol"]],
  ["call", ["load_skill", '{"name": "mail"}']],
  ["call", ["search_skills", '{"query": "gaiwan"}']],
  ["call", ["read_skill_file", '{"name": "tea", "path": "notes.md"}']],
  ["expand", [], { message: "/tea green, then $mail" }],
  ["expand", ["review", "a"]],
  ["context", ["api/a.py"]],
  ["tools"],
  ["why", ["tea"]],
  ["export", ["tea"]],
  ["sources"],
  ["lock"],
  ["check"],
];

const CHOICES = [
  {},
  { exclude: ["payroll"] },
  { include: ["t*", "mail"] },
  { inlineSkills: { tea: { "SKILL.md": manifest("tea", "A tenant's tea.") }, bad: {} } },
  { inlineSkills: { mail: { "SKILL.md": manifest("mail", "Sends a gaiwan.") } }, exclude: ["tea"] },
  { as: ["claude"] },
  { locked: "skills.lock" },
  { locked: "skills.lock", exclude: ["payroll"], strict: true },
];

const EDITS: ((box: Sandbox, text: string) => unknown)[] = [
  () => {},
  (box, text) => box.skill("proj/.agents/skills/tea", { description: `Pours ${text}.`, body: text }),
  (box, text) => box.skill("proj/.agents/skills/mail", { body: text }),
  (box, text) => box.skill("proj/.claude/skills/tea", { body: text }),
  (box) => [box.mkdir("proj/.agents/skills/mail"), box.remove("proj/.agents/skills/mail")],
  (box, text) => box.skill("proj/.claude/skills/api", { description: text, extra: "paths: api/**\n" }),
  (box, text) => box.write("proj/.agents/skills/tea/notes.md", text),
  (box, text) => box.write("proj/.agents/skills/broken/SKILL.md", text),
  (box, text) => box.write("proj/.claude/commands/review.md", text),
  (box, text) => box.write("proj/api/AGENTS.md", text),
  (box, text) => box.write("proj/AGENTS.md", text),
  (box, text) => box.write("proj/.gitignore", text),
];

test("an answer is the command's own, whatever was asked and edited before", async (box) => {
  setUp(box);
  run(box, ["lock", "skills.lock"]);
  await using server = start(box);
  const step = fc.tuple(
    fc.oneof(fc.constant(EDITS[0]), fc.constantFrom(...EDITS)),
    fc.constantFrom("gaiwan", "kettle", "notes.md"),
    fc.constantFrom(...REQUESTS),
    fc.constantFrom(...CHOICES),
  );
  for (const [edit, text, [command, args = [], own], choice] of await fc.sample(step, runs(300))) {
    edit(box, text);
    const options = { ...own, ...choice, cwd: box.at("proj"), date: "2030-01-02", docs: false };
    const warm = await server.send(lineOf([command, args, options]));
    const argv = [command, "--json", "--options", box.write("options.json", options), "--", ...args];
    const [{ stdout, status }] = await answer(argv, { env: box.env, now: () => new Date() });
    assert.deepEqual({ argv, options, ...warm }, { argv, options, id: 0, status, ...JSON.parse(String(stdout)) });
  }
});

test("a malformed line gets status 2 with the cause, and the next is answered", async (box) => {
  setUp(box);
  assertRefused(box, [], /not a JSON object/, "{", "", "[]", "null");
  assertRefused(box, [], /Did you mean "options"/, '{"command": "list", "option": {"exclude": ["payroll"]}}');
  assertRefused(
    box,
    [],
    /needs a/,
    "{}",
    '{"command": "show", "arguments": [1]}',
    '{"command": "list", "options": []}',
  );
  assertRefused(box, [], /no option/, ["list", [], { excludes: [] }], ["list", [], { options: ["-"] }]);
  assertRefused(box, [], /given a catalog/, ["list", [], { needsCatalog: true }]);
  assertRefused(box, [], /argument/, ["show"], ["list", ["--fix"]]);
  assertRefused(box, [], /Did you mean "list"/, ["lits"]);

  await using server = start(box);
  const padded = (size: number) => lineOf(["list"]).padEnd(size);
  assert.equal((await server.send(padded(MAX_REQUEST_BYTES + 1))).diagnostics[0].code, "too-large");
  assert.equal((await server.send(padded(MAX_REQUEST_BYTES))).status, 0);
  assert.match((await server.send(Uint8Array.of(0x7b, 0xff))).diagnostics[0].message, /UTF-8/);
  assert.deepEqual((await server.send('\ufeff{"id": {"a": ["b"]}, "command": "list"}\r')).id, { a: ["b"] });
});

test("an answer is one line to any reader", (box) => {
  const message = "a\u2028b\x85c\r\n";
  const { stdout } = run(box, ["serve"], { stdin: lineOf(["expand", [], { message }]) });
  assert.match(stdout, /^[ -~]+\n$/);
  assert.equal(JSON.parse(stdout).text, message);
});

test("a request writes nothing", (box) => {
  setUp(box);
  box.write("proj/.agents/skills/odd/SKILL.md", "---\nName: odd\ndescription: Odd.\n---\n");
  const files = () => readdirSync(box.top, { recursive: true }).sort();
  const before = files();
  const writers: Request[] = [
    ["lock", ["x.lock"]],
    ["trust", ["allow"]],
    ["check", [], { fix: true }],
    ["export", ["tea"], { to: "out" }],
  ];
  assertRefused(box, [], /cannot write/, ...writers);
  assertRefused(box, [], /cannot run/, ["index", ["x.idx"]], ["mcp"], ["serve"], ["help"], ["__complete"]);
  assert.deepEqual(files(), before);
  box.env.SKILLROOT_OPTIONS = box.write("writing.json", { fix: true, to: "out" });
  assertRefused(box, [], /cannot write/, ["check"], ["export", ["tea"]]);
});

posixTest("a request never reads stdin or another pipe", (box) => {
  setUp(box);
  const [call] = served(box, [], ["call", ["load_skill", "-"]]);
  assert.match(call.text, /not a JSON object/);
  execFileSync("mkfifo", [box.at("proj/pipe")]);
  const readers: Request[] = [["prompt", [], { appendFile: "pipe" }], ["lock", ["pipe"], { check: true }]];
  assertRefused(box, [], /no file or folder/, ...readers);
  assert.match(run(box, ["serve", "--options", "-"], { status: 2 }).stderr, /reads stdin/);
});

test("the server's options lie beneath a request's, and filters only narrow", (box) => {
  setUp(box);
  box.skills("library", "mail", "payroll", "toast");
  box.env.SKILLROOT_OPTIONS = box.write("operator.json", { include: ["*a*"] });
  const own = box.write("own.json", { include: ["t*", "payroll"], customPrompt: "Own.", limit: 1 });
  const answers = served(
    box,
    ["--options", own, "--exclude", "payroll"],
    ["list", [], { exclude: [], include: ["*"], skills: ["../library"] }],
    ["list", [], { exclude: ["tea"] }],
    ["prompt"],
    ["prompt", [], { customPrompt: "Asked." }],
  );
  assert.deepEqual(answers.slice(0, 2).map(({ skills }) => names(skills)), [["toast", "tea"], []]);
  assert.deepEqual(answers.slice(2).map(({ prompt }) => prompt.split("\n")[0]), ["Own.", "Asked."]);
});

test("a request's folder does not move the server's paths", (box) => {
  box.skill("srv/library/tea");
  box.skill("srv/tenant/library/planted");
  const flags = ["-C", "../srv", "--skills", "library"];
  const [{ skills, prompt }] = served(box, flags, ["prompt", [], { cwd: "tenant", date: false }]);
  assert.deepEqual(skills, ["tea"]);
  assert.match(prompt, /srv.tenant$/);
});

test("a request cannot get round the server's filter, lock or distrust", (box) => {
  setUp(box);
  run(box, ["lock", "skills.lock", "--exclude", "payroll"]);
  run(box, ["lock", "wider.lock"]);
  const file = ".agents/skills/payroll/SKILL.md";
  const sideways: Request[] = [
    ["prompt", [], { appendFile: file }],
    ["prompt", [], { systemFile: file }],
    ["expand", ["SKILL"], { templates: [file] }],
    ["review", [file]],
    ["review"],
    ["check", [file]],
  ];
  const direct: Request[] = [
    ["show", ["payroll"], { skills: [file], include: ["*"] }],
    ["list", [], { bodies: true, exclude: [] }],
    ["prompt", [], { docs: false }],
    ["export", ["payroll"]],
    ["prompt", [], { preload: [file], skills: [{ name: "x", description: "x", path: box.at(`proj/${file}`) }] }],
  ];
  for (const flags of [["--exclude", "payroll"], ["--include", "tea"], ["--locked", "skills.lock"]]) {
    assertRefused(box, flags, /past the server's filter or lock/, ...sideways);
    const answers = served(box, flags, ...direct);
    assert.deepEqual(answers.map(({ status }) => status), [1, 0, 0, 1, 1]);
    assert.ok(!JSON.stringify(answers).includes(SECRET));
  }
  for (const answer of served(box, [], ...sideways.slice(0, 5))) assert.ok(JSON.stringify(answer).includes(SECRET));

  assertRefused(box, ["--locked", "skills.lock"], /replace the server's lock/, ["list", [], { locked: "wider.lock" }]);
  assert.equal(served(box, ["--locked", "skills.lock"], ["list", [], { locked: "skills.lock" }])[0].status, 0);
  box.skill("home/.agents/skills/tea");
  assertRefused(box, ["--no-approve"], /lift the server's/, ["list", [], { approve: true }]);
});

test("a repeated key is refused, and a number comes back as the id that was written", (box) => {
  setUp(box);
  assertRefused(
    box,
    [],
    /is repeated/,
    '{"command": "list", "options": {"exclude": ["payroll"], "exclude": []}}',
    '{"options": {"exclude": ["payroll"]}, "command": "list", "options": {}}',
    String.raw`{"command": "list", "options": {"query": "[\"\\", "exclude": ["payroll"], "exclud\u0065" : []}}`,
  );
  const message = '"message": {"id": 1}\\';
  const stdin = `${JSON.stringify({ command: "expand", options: { message } }).slice(0, -1)}, "id" : 9007199254740993}`;
  assert.match(run(box, ["serve"], { stdin }).stdout, /^\{"id":9007199254740993,"status":0,/);
});
