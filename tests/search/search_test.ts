import assert from "node:assert/strict";
import { rankSkills } from "../../lib/catalog/search.ts";
import { searchSkills } from "../../lib/mod.ts";
import { VOCABULARY } from "../../lib/search/vocabulary.ts";
import { manifest, names, posixTest, type Sandbox, test } from "../support/sandbox.ts";

const found = (box: Sandbox, query: string, limit?: number) => names(searchSkills(box.catalog(), query, limit));

function write(box: Sandbox, skills: Record<string, Parameters<Sandbox["skill"]>[1]>) {
  for (const [name, parts] of Object.entries(skills)) box.skill(`proj/.pi/skills/${name}`, parts);
}

test("it finds the skill by stem, topic, typo, tag, trigger, name, body and unspaced script", (box) => {
  write(box, {
    auth: { description: "Adds authentication to a service." },
    bake: { description: "Bakes bread and crème brûlée.", extra: "tags: [sourdough]\ntriggers: {keywords: [oven]}\n" },
    brake: { description: "Repairs a brake.", body: "Bleed the `caliper`'s line.\r\n\r\nПроверьте тормоза." },
    cluster: { description: "Deploys to Kubernetes.", extra: "license: zeppelin\n" },
    make: { description: "Builds targets.", body: "For C++, not C#." },
    green: { description: "緑茶の入れ方", body: "急須を温めます。" },
    thai: { description: "วิธีชงชาเย็น" },
    hidden: { description: "Bakes bread.", extra: "disable-model-invocation: true\n" },
  });
  const cases = {
    "baking some breads": ["bake"],
    "users cannot sign in": ["auth"],
    "pasword": ["auth"],
    "kuberentes": ["cluster"],
    "kubrnetis": ["cluster"],
    "ubernetes": ["cluster"],
    "rpeairs": ["brake"],
    "CALIPERS": ["brake"],
    "calpier": ["brake"],
    "authenticatoin": ["auth"],
    "тормоаз": ["brake"],
    "c++": ["make"],
    "sourdough": ["bake"],
    "OVEN": ["bake"],
    "creme": ["bake"],
    "bake": ["bake"],
    "make": ["make"],
    "緑茶を飲みたい": ["green"],
    "急須": ["green"],
    "茶": ["green"],
    "ชาเย็น": ["thai"],
    "zeppelin": [],
    "the and of": [],
    "constructor __proto__": [],
  };
  for (const [query, expected] of Object.entries(cases)) assert.deepEqual(found(box, query), expected, query);
});

test("languages whose names differ by a mark are told apart, however they are written", (box) => {
  const spellings = {
    "C": ["c"],
    "C++17": ["C++", "cpp", "cxx", "c plus plus"],
    "C#": ["c#", "csharp", "C♯", "C-Sharp", "Ｃ＃"],
    "F#": ["f#", "fsharp", "f sharp"],
    ".NET": [".net", "dotnet", "dot net"],
    "ASP.NET": ["asp.net", "aspnet"],
    "Node.js": ["node.js", "nodejs", "node", "node js"],
    "NextJS": ["Next.js", "nextjs"],
    "the next example.net/c#anchor or index.js": ["net", "anchor", "example"],
  };
  for (const [n, language] of Object.keys(spellings).entries()) {
    write(box, { [`s${n}`]: { description: `Reviews ${language} code.` } });
  }
  for (const [n, queries] of Object.values(spellings).entries()) {
    for (const query of queries) assert.equal(found(box, query)[0], `s${n}`, query);
  }
  assert.deepEqual(found(box, "c"), ["s0", "s8"]);
  assert.ok(!found(box, "dotnet").includes("s8"));
});

test("a word counts most in the name, then in the description, then in the body", (box) => {
  write(box, {
    "a-pot": { description: "Warms cups.", body: "Fill kettle." },
    "b-pot": { description: "Warms kettle.", body: "Fill cups." },
    "c-kettle": { description: "Warms cups.", body: "Fill cups." },
  });
  assert.deepEqual(found(box, "kettle"), ["c-kettle", "b-pot", "a-pot"]);
});

test("a rare word, a repeated word and a short body each count for more", (box) => {
  write(box, {
    a1: { body: `Steep oolong. ${"Then wait. ".repeat(50)}` },
    b2: { body: "Steep oolong." },
    c3: { body: "Steep sencha." },
  });
  assert.deepEqual(found(box, "oolong"), ["b2", "a1"]);
  assert.equal(found(box, "oolong sencha")[0], "c3");
  assert.equal(found(box, "oolong oolong oolong sencha")[0], "b2");
});

test("a request that is a skill's very name puts it first, though another matches better", (box) => {
  const body = "Green tea, green tea.";
  write(box, { "a-green-tea": { description: body, body }, "green-tea": { description: "Pours." }, "the": {} });
  assert.deepEqual(found(box, "tea green", 2), ["a-green-tea", "green-tea"]);
  assert.deepEqual(found(box, " Green-Tea ", 2), ["green-tea", "a-green-tea"]);
  assert.deepEqual(found(box, "the"), ["the"]);
});

test("a skill whose whole name is in the request beats one that only says the word more often", (box) => {
  write(box, {
    "merge-split-pdf": { description: "Does pdf work.", body: "pdf ".repeat(9) },
    "pdf": { description: "Does pdf work.", body: "word ".repeat(9) },
  });
  assert.equal(found(box, "read report.pdf")[0], "pdf");
});

test("the vocabulary gives way to bare keywords that match", (box) => {
  write(box, { hiring: { description: "Writes an employment contract." }, stationery: { body: "Handbook covers." } });
  assert.deepEqual(found(box, "handbook covers"), ["stationery", "hiring"]);
  assert.deepEqual(found(box, "we need a handbook for the office"), ["hiring", "stationery"]);
});

test("the end of a long request counts, and so does that of a long body, up to its bound", (box) => {
  const filler = (kib: number) => "and so ".repeat(kib * 1024 / 7);
  write(box, { long: { body: `${filler(250)} gaiwan ${filler(10)} samovar` } });
  assert.deepEqual(found(box, `${Array.from({ length: 10_000 }, (_, n) => `w${n}`).join(" ")} gaiwan`), ["long"]);
  assert.deepEqual(found(box, "samovar"), []);
});

test("ties keep their precedence, the limit holds, and an edit is seen", (box) => {
  box.skills("proj/.pi/skills", "c1", "b2", "d3", "e4", "f5");
  assert.deepEqual(found(box, "tea", 2), ["b2", "c1"]);
  assert.deepEqual(found(box, "tea", 0), []);
  box.skill("proj/.pi/skills/b2", { description: "Makes toast." });
  assert.deepEqual(found(box, "tea"), ["c1", "d3", "e4", "f5"]);
});

test("a caller's own skills are ranked by their bodies if they have Markdown files", (box) => {
  const paths = [box.write("a.md", "Gaiwan."), box.write("b.env", "gaiwan"), box.at("absent.md"), "db://1", ""];
  const skills = paths.map((path, n) => ({ name: `s${n}`, description: "Makes tea.", path }));
  assert.deepEqual(names(rankSkills(skills, "gaiwan", Infinity, box.catalog())), ["s0"]);
  assert.equal(rankSkills(skills, "tea", Infinity, box.catalog()).length, 5);
});

test("hidden text is not in a result, and bad bytes cost a body no other word", (box) => {
  const text = manifest("tea", "Makes\u{e0041}\u202e tea.", "", "Gaiwan ");
  box.write("proj/.pi/skills/tea/SKILL.md", new Uint8Array([...new TextEncoder().encode(text), 0xff]));
  assert.equal(searchSkills(box.catalog(), "gaiwan")[0].description, "Makes tea.");
});

posixTest("a file that became a link out of the project is not searched", (box) => {
  box.skill("proj/.pi/skills/tea");
  const catalog = box.catalog();
  box.remove("proj/.pi/skills/tea/SKILL.md");
  box.link("proj/.pi/skills/tea/SKILL.md", box.write("home/diary.md", "gaiwan"));
  assert.deepEqual(searchSkills(catalog, "gaiwan"), []);
});

Deno.test("every line of the vocabulary has terms, and phrases short enough to match", () => {
  for (const line of VOCABULARY.split("\n").filter(Boolean)) {
    assert.match(line, /^[^:]+: [^:A-Z]+$/);
    assert.doesNotMatch(line, /(?:[a-z\d]+_){3}[a-z\d]/);
  }
});

test("a match that is like the best one rises toward it", (box) => {
  for (let n = 0; n < 12; n++) write(box, { [`other${n}`]: { description: `Does job${n}.`, body: "Kettle." } });
  write(box, {
    brew: { description: "Steeps oolong from a kettle.", body: "Kettle, kettle." },
    store: { description: "Stores oolong.", body: "Not by the kettle or stove." },
    unmatched: { description: "Steeps oolong." },
  });
  assert.deepEqual(found(box, "kettle", 2), ["brew", "store"]);
  assert.ok(!found(box, "kettle", 99).includes("unmatched"));
});

const prose = (seed: number, words = 200) => Array.from({ length: words }, (_, n) => `w${seed}x${n}`).join(" ");

test("near copies are one result, and the next choices take their places", (box) => {
  const description = "Brews oolong.";
  write(box, {
    "a-original": { description, body: prose(1) },
    "b-copy": { description, body: prose(1) },
    "c-edited": { description: "Brews oolong well.", body: `${prose(1).replaceAll("0 ", "0 also ")} From a registry.` },
    "d-half": { description, body: `${prose(1, 100)} ${prose(2, 150)}` },
    "e-other": { description, body: prose(3, 300) },
  });
  assert.deepEqual(found(box, "oolong", 3), ["a-original", "d-half", "e-other"]);
  assert.equal(found(box, "b-copy")[0], "b-copy");
});

test("skills from one template are apart when the request names each, and short bodies are never copies", (box) => {
  for (const tea of ["oolong", "sencha", "assam"]) write(box, { [tea]: { description: "Brews.", body: prose(1) } });
  write(box, { cup: { description: "Pours.", body: "Tilt it." }, mug: { description: "Pours.", body: "Tilt it." } });
  assert.deepEqual(found(box, "brews oolong or sencha"), ["oolong", "sencha"]);
  assert.deepEqual(found(box, "pours"), ["cup", "mug"]);
});

test("each part of a request gets a skill near the top, and scores still fall", (box) => {
  for (let n = 0; n < 12; n++) {
    write(box, {
      [`steep${n}`]: { description: "Steeps oolong leaves." },
      [`bake${n}`]: { description: "Bakes scones." },
      [`wash${n}`]: { description: "Rinses crockery." },
    });
  }
  const results = searchSkills(box.catalog(), "steep oolong leaves, bake scones, then do the crockery", 4);
  assert.deepEqual(names(results), ["steep0", "bake0", "wash0", "steep1"]);
  assert.deepEqual(results, results.toSorted((a, b) => b.score - a.score));
});

test("a sentence that joins nothing is one part, whatever else it mentions", (box) => {
  for (let n = 0; n < 12; n++) {
    write(box, {
      [`steep${n}`]: { description: "Steeps oolong leaves." },
      [`bake${n}`]: { description: "Bakes scones." },
    });
  }
  assert.deepEqual(found(box, "steep oolong leaves for those who bake scones", 2), ["steep0", "steep1"]);
  assert.deepEqual(found(box, "steep the oolong leaves and bake scones", 2), ["steep0", "bake0"]);
  assert.deepEqual(found(box, "steep oolong leaves bake scones", 2), ["steep0", "bake0"]);
});

test("of skills with the same stems, the one with the request's own wording is first", (box) => {
  write(box, {
    a1: { description: "Brews a green pot of tea.", body: "Drain it off, then warm it up." },
    b2: { description: "Brews a pot of green tea.", body: "Drain it off, then warm it up." },
    c3: { description: "Brewing a green pot of tea.", body: "Drain it off, then warm it up." },
    d4: { description: "Brews a green pot of tea.", body: "Warm it up, then drain off." },
  });
  assert.equal(found(box, "green tea")[0], "b2");
  assert.equal(found(box, "brewing")[0], "c3");
  assert.equal(found(box, "drain off")[0], "d4");
});

test("a word counts for more in the section on when to use a skill, and only there", (box) => {
  const body = (first: string, second: string, heading: string, end = "\n") =>
    [`## ${heading}`, "", `- ${first}`, "", "## Steps", "", second].join(end);
  write(box, {
    a1: { body: body("Samovar", "Gaiwan", "When to Use") },
    b2: { body: body("Gaiwan", "Samovar", "When NOT to Use") },
    c3: { body: body("Gaiwan", "Samovar", "When to Use") },
    d4: { body: body("Gaiwan", "Samovar", "when to use", "\r\n") },
  });
  assert.deepEqual(found(box, "gaiwan"), ["c3", "d4", "a1", "b2"]);
});

test("a limit cuts the list short and never reorders it, however many copies there are", (box) => {
  const own = (n: number) => ({ name: `s${n}`, description: `Brews ${"tea ".repeat(n % 7)}pot${n % 5}.`, path: "" });
  const copy = (n: number) => ({ name: `c${n}`, description: "Brews tea.", path: box.at("copy.md") });
  box.write("copy.md", prose(1, 20));
  const skills = [...Array.from({ length: 60 }, (_, n) => own(n)), ...Array.from({ length: 600 }, (_, n) => copy(n))];
  const ranked = (limit: number) => rankSkills(skills, "brews tea pot3", limit, box.catalog());
  const all = names(ranked(Infinity));
  assert.equal(new Set(all).size, all.length);
  assert.ok(all.includes("c599") && !all.includes("c1"));
  for (const limit of [1, 10, 45, 100]) assert.deepEqual(names(ranked(limit)), all.slice(0, limit));
});
