import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import * as fc from "fast-check";
import { flagsOf, optionsFromFlags } from "../../lib/cli/command_line.ts";
import { COMMANDS } from "../../lib/cli/commands.ts";
import { answer } from "../../lib/cli/run.ts";
import { OPTIONS_FILE, parseOptionsFile } from "../../lib/options/file.ts";
import { OPTION_NAMES, optionKey, optionRow } from "../../lib/options/table.ts";
import { runs } from "../support/property.ts";
import { codes, names, type Sandbox, test } from "../support/sandbox.ts";

const KEYS = Object.keys(OPTIONS_FILE.schema.properties as object);

/** A command's JSON and status, from this process. */
async function ask(box: Sandbox, command: string, ...flags: string[]) {
  const argv = [command, "--json", "-C", box.at("proj"), ...flags];
  const [{ stdout, status }] = await answer(argv, { env: box.env, now: () => new Date(2030, 0, 2) });
  return { ...JSON.parse(String(stdout)), status };
}

const listed = async (box: Sandbox, ...flags: string[]) => names((await ask(box, "list", ...flags)).skills);

function tenant(box: Sandbox, more: object = {}) {
  box.skills("etc/library", "mail", "tea", "tea-admin", "tea-cup");
  box.env.SKILLROOT_OPTIONS = box.write("etc/tenant.json", { skills: ["library"], scope: [], ...more });
}

Deno.test("the check and the published schema agree", async () => {
  const validate = new Ajv2020().compile(OPTIONS_FILE.schema);
  const leaf = fc.constantFrom<unknown>(null, true, false, 0, -1, 1.5, "", "a", "skills", "openai", "2030-01-02");
  const entry = fc.dictionary(fc.constantFrom("name", "description", "path", "content", "enabled"), leaf);
  const whole = fc.constantFrom<object>({ path: "p", content: "c" }, { name: "n", description: "", path: "p" });
  const item = fc.oneof(leaf, fc.tuple(whole, entry).map(([valid, more]) => ({ ...valid, ...more })), whole);
  // A bad row of inline skills is refused when it loads, so that it costs only itself.
  const keys = fc.constantFrom(...KEYS.filter((key) => key !== "inlineSkills"), "constructor", "typo");
  await fc.assert(
    fc.property(keys, fc.oneof(leaf, entry, fc.array(item, { maxLength: 2 })), (key, value) => {
      const options = JSON.parse(JSON.stringify({ [key]: value }));
      assert.equal(OPTIONS_FILE.faultIn(options) === undefined, validate(options));
    }),
    runs(3000),
  );
});

Deno.test("a wrong option is named, with its line, though the command would pass over it", () => {
  const cases: [string, RegExp][] = [
    ['"date": "2030-02-31"', /"date" is wrong.*YYYY-MM-DD/],
    ['"listing": "short"', /"xml" or "compact"/],
    ['"skills": [{"name": "a", "description": "", "path": "", "enabled": "no"}]', /"skills\.0\.enabled"/],
    ['"loadtool": "x"', /Did you mean "loadTool"/],
    ['"pin": "a", "pin": "b"', /"pin" is repeated/],
    ['"options": ["more.json"]', /no option "options"/],
    ['"env": {}', /no option "env"/],
    ['"__proto__": {"approve": true}', /no option "__proto__"/],
  ];
  for (const [member, message] of cases) {
    assert.throws(
      () => parseOptionsFile(`{\n${member}}`, "f", "list"),
      (error: { message: string; diagnostic: { line: number } }) =>
        message.test(error.message) && error.diagnostic.line === 2,
      member,
    );
  }
});

Deno.test("a command takes its own keys, and its own meaning of a shared one", () => {
  const text = '{"$schema": "x", "budget": null, "docs": false, "format": "sarif", "skills": ["a"], "as": "pi"}';
  assert.deepEqual(parseOptionsFile(text, "f", "prompt"), { as: ["pi"], skills: ["a"], docs: false });
  assert.deepEqual(parseOptionsFile(text, "f", "check"), { as: ["pi"], skills: ["a"], format: "sarif" });
});

Deno.test("each command that an option names exists", () => {
  const named = OPTION_NAMES.flatMap((name) => optionRow(name).commands ?? []);
  assert.deepEqual(named.filter((command) => command !== "all" && !COMMANDS.some(({ name }) => name === command)), []);
});

Deno.test("every flag has a key that means the same", () => {
  const samples = ["7", "2030-01-02", "a=b"];
  for (const { name: command } of COMMANDS) {
    for (const flag of flagsOf(command).filter(({ sets }) => sets !== "options")) {
      const { completes, faultIn, fromText } = optionRow(flag.sets).value;
      const texts = typeof completes === "object" ? completes : samples;
      const text = flag.required ? texts.find((text) => !faultIn(fromText(text))) : undefined;
      const typed = optionsFromFlags([{ flag, text }], "/");
      const file = JSON.stringify({ [optionKey(flag.sets)]: typed[flag.sets] });
      assert.deepEqual(parseOptionsFile(file, "f", command), typed, flag.long);
    }
  }
});

test("one file serves every command, and exclusions add up", async (box) => {
  tenant(box, { exclude: ["*-admin"], budget: 2000, limit: 1 });
  const more = box.write("more.json", { exclude: ["tea-cup"] });
  assert.deepEqual(await listed(box), ["mail", "tea", "tea-cup"]);
  assert.deepEqual(await listed(box, "--options", more, "--exclude", "mail"), ["tea"]);
  assert.deepEqual((await ask(box, "prompt")).skills, ["mail", "tea", "tea-cup"]);
  assert.equal((await ask(box, "search", "tea")).results.length, 1);
  assert.equal((await ask(box, "search", "tea", "--limit", "2")).results.length, 2);
  assert.equal((await ask(box, "show", "tea-admin")).status, 1);
});

test("an upper include narrows a lower one, and never widens it", async (box) => {
  tenant(box, { include: ["tea*"] });
  const more = box.write("more.json", { include: ["mail", "tea", "tea-cup"] });
  assert.deepEqual(await listed(box, "--include", "*"), ["tea", "tea-admin", "tea-cup"]);
  assert.deepEqual(await listed(box, "--options", more, "--include", "*-*", "--include", "mail"), ["tea-cup"]);
  assert.deepEqual(await listed(box, "--options", box.write("null.json", { include: null })), await listed(box));
  assert.equal((await ask(box, "check", box.at("etc/library"), "--include", "*")).checked, 3);
});

test("a second --options lies over the first", async (box) => {
  box.skills("proj/.pi/skills", "a", "b");
  const [first, second] = [{ exclude: ["a"], date: "2030-01-01" }, { date: "2031-01-01" }]
    .map((options, index) => box.write(`${index}.json`, options));
  const { skills, prompt } = await ask(box, "prompt", "--options", first, "--options", second);
  assert.deepEqual(skills, ["b"]);
  assert.match(prompt, /2031-01-01/);
});

test("paths in the variable's file start at its folder, and those of --options where a flag's do", async (box) => {
  box.skills("proj/library", "theirs");
  tenant(box);
  assert.equal((await listed(box)).includes("theirs"), false);
  assert.deepEqual(await listed(box, "--options", box.env.SKILLROOT_OPTIONS), ["theirs"]);
});

test("-C does not move the variable's file into a project", async (box) => {
  box.write("proj/tenant.json", { approve: true });
  box.env.SKILLROOT_OPTIONS = "tenant.json";
  assert.deepEqual(codes(await ask(box, "list")), ["missing-path"]);
});

test("a file that cannot be used serves nothing", async (box) => {
  tenant(box);
  for (const text of ["", "{", '{"excludes": ["mail"]}', '{"exclude": "mail"}', "[]"]) {
    box.write("etc/tenant.json", text);
    const { status, skills } = await ask(box, "list");
    assert.deepEqual({ status, skills }, { status: 2, skills: undefined }, text);
  }
  box.remove("etc/tenant.json");
  assert.equal((await ask(box, "list")).status, 2);
});

test("the options cannot take the stdin of a command that reads it", async (box) => {
  assert.deepEqual(codes(await ask(box, "mcp", "--options", "-")), ["usage"]);
});

/** Every file and package that a command loads before it starts. */
function loadedBy(command: string) {
  const loaded = new Set([new URL(`../../lib/cli/commands/${command}.ts`, import.meta.url).href]);
  for (const file of loaded) {
    const source = file.startsWith("file:") ? readFileSync(new URL(file), "utf8") : "";
    for (const [, name] of source.matchAll(/^(?:import|export) (?!type )[^;]*?from "(.+)";/gm)) {
      loaded.add(name.startsWith(".") ? new URL(name, file).href : name);
    }
  }
  return [...loaded];
}

Deno.test("the commands of every turn import no schema library, and none of each other's code", () => {
  const unwanted = {
    prompt: /lib\/use\/(?!marks)|lib\/catalog\/search/,
    show: /lib\/prompt\/|lib\/catalog\/search/,
    call: /lib\/prompt\/|lib\/catalog\/search/,
    search: /lib\/prompt\/|lib\/use\//,
  };
  for (const [command, pattern] of Object.entries(unwanted)) {
    const loaded = loadedBy(command);
    assert.deepEqual(loaded.filter((name) => name === "zod" || pattern.test(name)), [], command);
    assert.ok(loaded.some((name) => name.endsWith("/options/check.ts")));
  }
});
