import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { Ajv2020 } from "ajv/dist/2020.js";
import { type Catalog, chooseSkills, makeLock, skillTools, type ToolOptions } from "../../lib/mod.ts";
import { json } from "../support/cli.ts";
import { assertHas, codes, names, posixTest, test } from "../support/sandbox.ts";

const LONG = Array.from({ length: 20 }, (_, part) => `## Part ${part}\n\n${`Step ${part}. `.repeat(40)}`).join("\n\n");

function toolsOf(catalog: Catalog, options?: ToolOptions) {
  return Object.fromEntries(skillTools(catalog, options).map(({ name, call }) => [name, call]));
}

test("each definition is plain JSON Schema, and its handler takes what the schema does", async (box) => {
  box.skill("proj/.pi/skills/tea");
  const inputs = [
    {},
    [],
    { name: 7, query: 7, paths: [7] },
    { name: "tea", query: "tea", path: "SKILL.md", paths: ["a"] },
    ...[0, 1, 1.5, "one"].map((count) => ({
      name: "tea",
      query: "tea",
      path: "SKILL.md",
      paths: [],
      page: count,
      limit: count,
    })),
  ];
  for (const { name, inputSchema, call } of skillTools(box.catalog())) {
    const fits = new Ajv2020().compile(JSON.parse(JSON.stringify(inputSchema)));
    for (const input of inputs) {
      assert.equal((await call(input)).isError, !fits(input), `${name} ${JSON.stringify(input)}`);
    }
  }
});

test("arguments are taken as models write them, and a bad call says how to correct it", async (box) => {
  box.skill("proj/.pi/skills/tea");
  const { load_skill } = toolsOf(box.catalog());
  for (const input of ['{"name":"tea"}', { name: "tea", page: null, section: "", reason: "x" }]) {
    assert.match((await load_skill(input)).text, /Boil water/);
  }
  assert.deepEqual(await load_skill({ name: "tea", page: "1" }), await load_skill({ name: "tea", page: 1 }));
  box.write("proj/web/AGENTS.md", "Prices are cents.");
  for (const paths of ['["web/a.ts"]', "web/a.ts"]) {
    assert.match((await toolsOf(box.catalog()).file_context({ paths })).text, /Prices are cents/);
  }
  assert.match((await load_skill('{"name":')).text, /not a JSON object/);
  assert.match((await load_skill(undefined)).text, /"name" must be given, as a string/);
  assert.match((await load_skill({ name: "tae" })).text, /Did you mean "tea"/);
});

test("a budget makes the listing the description of load_skill", (box) => {
  box.skills("proj/.pi/skills", ...Array.from({ length: 200 }, (_, index) => `skill-number-${index}`));
  const told: string[] = [];
  const { description } = skillTools(box.catalog(), { budget: 300, onDiagnostic: ({ code }) => told.push(code) })[1];
  assert.ok(Buffer.byteLength(description) <= 1200);
  assert.match(description, /skill-number-0.*search_skills/s);
  assert.doesNotMatch(description, /skillroot/);
  assert.deepEqual(told, ["over-budget"]);
  assert.doesNotMatch(skillTools(box.catalog())[1].description, /skill-number/);
});

test("no answer is over maxTokens, and following the pages loses nothing", async (box) => {
  box.skills("proj/.pi/skills", ...Array.from({ length: 30 }, (_, index) => `tea-${index}`));
  box.skill("proj/.pi/skills/tea", { body: LONG });
  box.write("proj/.pi/skills/tea/notes.md", LONG);
  box.write("proj/web/AGENTS.md", LONG);
  const tools = toolsOf(box.catalog(), { maxTokens: 400 });
  for (const name of ["load_skill", "read_skill_file", "file_context"]) {
    let all = "";
    for (let page: number | undefined = 1; page;) {
      const { text } = await tools[name]({ name: "tea", path: "notes.md", paths: ["web/a.ts"], page });
      assert.ok(Buffer.byteLength(text) <= 1600);
      all += text;
      page = Number(new RegExp(`call ${name} again with page (\\d+)`).exec(text)?.[1]);
    }
    assert.equal(all.match(/Step \d+\./g)?.length, 800, name);
  }
  const { text } = await tools.read_skill_file({ name: "tea", path: "notes.md", section: "Part 7" });
  assert.deepEqual(new Set(text.match(/Step \d+/g)), new Set(["Step 7"]));

  box.write("proj/.pi/skills/tea/many.md", Array.from({ length: 200 }, (_, part) => `# 緑茶 ${part}\n`).join(""));
  const choices = (await tools.read_skill_file({ name: "tea", path: "many.md", section: "x" })).text;
  assert.ok(Buffer.byteLength(choices) <= 1600 && choices.includes("緑茶 9"));

  const found = (await tools.search_skills({ query: "tea", limit: 100 })).text;
  const { results, omitted } = JSON.parse(found);
  assert.ok(Buffer.byteLength(found) <= 1600 && results.length > 1 && results.length + omitted === 31);
});

test("a file that is not text comes with its type, unless it would not fit", async (box) => {
  box.skill("proj/.pi/skills/tea");
  const bytes = new Uint8Array(1000);
  for (const [path, mimeType] of [["a.PNG", "image/png"], ["png", "application/octet-stream"]]) {
    box.write(`proj/.pi/skills/tea/${path}`, bytes);
    assertHas((await toolsOf(box.catalog()).read_skill_file({ name: "tea", path })).file, { mimeType, bytes });
  }
  const { read_skill_file } = toolsOf(box.catalog(), { maxTokens: 300 });
  const refused = await read_skill_file({ name: "tea", path: "png" });
  assertHas(refused, { isError: true, file: undefined });
  assert.ok(refused.text.includes(box.at("proj/.pi/skills/tea/png")));
});

test("a picture or PDF of up to 5 MB takes no room on a page", async (box) => {
  box.skill("proj/.pi/skills/tea");
  const files = {
    "a.jpg": Buffer.alloc(5 * 2 ** 20),
    "b.pdf": "%PDF-1.4 plain",
    "c.png": Buffer.alloc(5 * 2 ** 20 + 1),
  };
  for (const [path, content] of Object.entries(files)) box.write(`proj/.pi/skills/tea/${path}`, content);
  for (const options of [{}, { maxTokens: 300 }]) {
    const { read_skill_file } = toolsOf(box.catalog(), options);
    const results = await Promise.all(Object.keys(files).map((path) => read_skill_file({ name: "tea", path })));
    assert.deepEqual(results.map(({ file }) => file?.bytes.length), [5 * 2 ** 20, 14, undefined]);
  }
});

test("a search that finds nothing, and the tool's description, say which language to use", async (box) => {
  box.skill("proj/.pi/skills/tea");
  const [{ description, call }] = skillTools(box.catalog());
  for (const text of [description, (await call({ query: "заварить чай" })).text]) assert.match(text, /language/);
  assert.doesNotMatch((await call({ query: "tea" })).text, /language/);
});

test("the host is told of ignored files, and the model is not", async (box) => {
  box.skill("proj/.pi/skills/tea");
  box.write("proj/.git/info/exclude", "data/\n");
  box.write("proj/.pi/skills/tea/data/prices.csv", "");
  const result = await toolsOf(box.catalog()).load_skill({ name: "tea" });
  assert.deepEqual(codes(result), ["ignored-files"]);
  assert.doesNotMatch(result.text, /data|prices|ignore/);
});

posixTest("file_context takes the guest's paths, and is not offered where it could give nothing", async (box) => {
  box.write("proj/web/AGENTS.md", "Prices are cents.");
  const { file_context } = toolsOf(box.catalog(), { mapPath: [`${box.at("proj")}=/work`] });
  for (const path of ["/work/web/a.ts", "web/a.ts"]) {
    assert.equal((await file_context({ paths: [path] })).text, "## /work/web/AGENTS.md\n\nPrices are cents.");
  }
  assert.deepEqual((await file_context({ paths: ["/workweb/a.ts"] })).data, { contextFiles: [] });
  assert.ok(!names(skillTools(box.catalog({ scope: [] }))).includes("file_context"));
});

test("a tenant's part holds only what both it and the whole allow, and stays locked", async (box) => {
  box.skills("proj/.pi/skills", "mail", "tea", "tea-admin");
  box.write("proj/.pi/skills/tea/go.sh", "echo one");
  const locked = box.write("skills.lock", makeLock(box.catalog()).lock);
  const library = box.catalog({ exclude: ["*-admin"], locked });
  const part = chooseSkills(library, { include: ["tea*"] });
  assert.deepEqual([names(part.skills), names(library.skills)], [["tea"], ["mail", "tea"]]);
  assert.deepEqual(names(chooseSkills(library, {}).skills), ["mail", "tea"]);

  const tools = toolsOf(part);
  assert.equal((await tools.load_skill({ name: "mail" })).isError, true);
  assert.equal((await tools.read_skill_file({ name: "tea", path: "go.sh" })).text, "echo one");
  box.write("proj/.pi/skills/tea/go.sh", "echo two");
  assert.equal((await tools.read_skill_file({ name: "tea", path: "go.sh" })).isError, true);
});

posixTest("file_context maps a path once, though the host's folder lies below the guest's", async (box) => {
  box.write("proj/web/AGENTS.md", "Prices are cents.");
  const { file_context } = toolsOf(box.catalog(), { mapPath: [`${box.at("proj")}=${box.top}`] });
  const { text } = await file_context({ paths: [box.at("web/a.ts")] });
  assert.equal(text, `## ${box.at("web/AGENTS.md")}\n\nPrices are cents.`);
});

posixTest("an absolute path needs no name, and reaches no skill that is hidden", async (box) => {
  box.skills("proj/.pi/skills", "tea", "teapot");
  box.skill("proj/.pi/skills/manual", { extra: "disable-model-invocation: true\n" });
  for (const name of ["teapot", "manual"]) box.write(`proj/.pi/skills/${name}/a.md`, name);
  const { read_skill_file } = toolsOf(box.catalog(), { mapPath: [".pi/skills=/app"] });
  assert.equal((await read_skill_file({ path: "/app/teapot/a.md" })).text, "teapot");
  for (const path of ["/app/manual/a.md", "a.md"]) assert.match((await read_skill_file({ path })).text, /name as well/);
  assert.equal((await read_skill_file({ path: "/app/tea/../manual/a.md" })).isError, true);
});

test("OpenAI's forms keep a description short, and a strict call may give null for what it does not want", (box) => {
  box.skills("proj/.pi/skills", ...Array.from({ length: 200 }, (_, index) => `skill-number-${index}`));
  const tools = (format: string) => json(box, ["tools", "--format", format, "--budget", "3000"]).tools;
  const [, { description, parameters, strict }] = tools("openai-responses");
  assert.equal(tools("openai")[1].function.description, description);
  assert.ok(description.length <= 1024 && description.includes("skill-number-0") && strict);

  const fits = new Ajv2020({ allowUnionTypes: true }).compile(parameters);
  const input = { name: "skill-number-7", arguments: null, page: null, section: null };
  const wrong = [{ name: "x" }, { ...input, name: null }, { ...input, more: 1 }];
  assert.deepEqual([input, ...wrong].map((it) => fits(it)), [true, false, false, false]);
  assert.match(json(box, ["call", "load_skill", JSON.stringify(input)]).text, /Boil water/);
});
