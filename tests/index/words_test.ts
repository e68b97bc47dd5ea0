import assert from "node:assert/strict";
import { chmodSync, cpSync, readdirSync, readFileSync, renameSync, utimesSync } from "node:fs";
import process from "node:process";
import { buildIndex } from "../../lib/catalog/build_index.ts";
import { configOf } from "../../lib/catalog/load_catalog.ts";
import { loadAndSearch } from "../../lib/catalog/search.ts";
import { observedDisk } from "../../lib/fs/dependencies.ts";
import { load } from "../../lib/load/load.ts";
import { type Catalog, type CatalogOptions, searchSkills, showSkill } from "../../lib/mod.ts";
import { codes, names, posixTest, test } from "../support/sandbox.ts";
import { agreed, build, index, recordsOf, search, SKILLS, watched } from "./support.ts";

/** Deno gives a file's change time in whole seconds, so a new file has no fingerprint for two. */
const settle = () => new Promise((resolve) => setTimeout(resolve, 2100));

test("with no source flag the build's stand, and a source that it lacks is read from the disk", (box) => {
  box.skills("lib", "cup", "pot");
  box.skill("other/urn");
  assert.equal(build(box, { skills: ["../lib", "../other"], scope: [] }).skills, 3);
  box.skill("proj/.pi/skills/newer");
  box.loads(["cup", "pot", "urn", "newer"], [], { index });
  box.loads(["urn"], [], { index, skills: ["../other"], scope: [] });
});

test("another project's skills are not served", (box) => {
  box.skill("proj/.pi/skills/private");
  build(box);
  box.skill("other/.pi/skills/tea");
  box.loads(["tea"], [], { index, cwd: box.at("other") });
});

test("a search reads only the head of an unchanged skill, and the body of one that has changed", async (box) => {
  box.skills(SKILLS, "cup", "pot");
  await settle();
  build(box);
  const { opened: byAScan, config } = watched(box);
  load(config);
  assert.deepEqual(agreed(search, box, "boil").opened, byAScan);
  box.skill(`${SKILLS}/pot`, { body: "Boil cider." });
  assert.deepEqual(agreed(search, box, "cider").opened, [...byAScan, "pot", "pot"]);
  const catalog = box.loads(["cup", "pot"], [], { index });
  for (const _ of [1, 2]) assert.deepEqual(names(searchSkills(catalog, "cider")), ["pot"]);
  assert.deepEqual(codes(catalog), ["stale-index"]);
});

test("an edit that keeps a file's size and time is found", async (box) => {
  const path = box.skill(`${SKILLS}/pot`, { body: "Boil water." });
  utimesSync(path, 1, 1);
  await settle();
  build(box);
  box.skill(`${SKILLS}/pot`, { body: "Boil cider." });
  utimesSync(path, 1, 1);
  await settle();
  assert.equal(agreed(search, box, "cider").answer.length, 1);
});

test("a file that may change again within the same tick has no fingerprint to match", (box) => {
  const path = box.skill(`${SKILLS}/pot`);
  // Such a time is of a disk that keeps whole seconds.
  const now = () => utimesSync(path, Math.floor(Date.now() / 1000), Math.floor(Date.now() / 1000));
  now();
  build(box);
  box.skill(`${SKILLS}/pot`, { body: "Boil cider." });
  now();
  assert.equal(watched(box).config.fs.fingerprint(path), undefined);
  assert.equal(agreed(search, box, "cider").answer.length, 1);
});

test("a copy, as into an image, leaves an index fresh", (box) => {
  box.skills("lib", "cup", "g/pot");
  build(box, { skills: ["../lib"] });
  renameSync(box.at("lib"), box.at("built"));
  cpSync(box.at("built"), box.at("lib"), { recursive: true });
  assert.deepEqual(codes(loadAndSearch(watched(box).config, "tea").catalog), []);
});

test("a skill that a caller lists twice is ranked twice", (box) => {
  box.skills(SKILLS, "cup", "pot");
  build(box);
  const twice = (catalog: Catalog) =>
    searchSkills({ ...catalog, skills: [...catalog.skills, catalog.skills[0]] }, "boil cup");
  const expected = twice(box.catalog());
  // The later searches are of the index in memory.
  for (const catalog of [box.catalog({ index }), box.catalog()]) {
    for (const _ of [1, 2, 3]) assert.deepEqual(twice(catalog), expected);
  }
});

test("an index holds no filter", (box) => {
  box.skills(SKILLS, "cup", "pot");
  for (const filter of [{ include: ["cup"] }, { exclude: ["cup"] }, { includeEach: [["cup"]] }]) {
    assert.throws(() => build(box, filter), /holds no filter/);
  }
});

test("a caller's own list of skills holds, in a copy and in the catalog itself", (box) => {
  box.skills("proj/.pi/skills", "cup", "pot");
  build(box);
  const catalog = box.catalog({ index });
  const reworded = { ...catalog, skills: [{ ...catalog.skills[0], description: "Grinds coffee." }] };
  assert.deepEqual(names(searchSkills(reworded, "coffee")), ["cup"]);
  for (
    const narrowed of [{ ...box.catalog({ index }), skills: [] }, Object.assign(box.catalog({ index }), { skills: [] })]
  ) {
    assert.deepEqual(searchSkills(narrowed, "boil"), []);
    assert.throws(() => showSkill(narrowed, "pot"), /No active skill/);
  }
});

test("an index of no skills finds none", (box) => {
  assert.equal(build(box).skills, 0);
  assert.deepEqual(searchSkills(box.loads([], [], { index }), "tea"), []);
  assert.deepEqual(searchSkills(box.catalog({ index }), "tea"), []);
});

posixTest("an index that was built with approval opens nothing without it", (box) => {
  box.link("proj/.pi/skills/diary.md", box.write("home/diary.md", "---\ndescription: Private.\n---\nGaiwan."));
  build(box, { approve: true });
  box.loads(["diary"], [], { index, approve: true });
  assert.deepEqual(searchSkills(box.catalog({ index }), "gaiwan"), []);
  box.loads([], ["outside-project"], { index });
  box.mkdir("elsewhere");
  box.loads([], [], { index, approve: false, cwd: box.at("elsewhere") });
});

test("an index that is absent or foreign says so", (box) => {
  box.skill("proj/.pi/skills/pot");
  const causeOf = (options: CatalogOptions = {}) =>
    box.loads(["pot"], ["stale-index"], { index, ...options }).diagnostics[0].message;
  assert.match(causeOf(), /is not there/);
  assert.match(causeOf({ index: "." }), /not a readable file/);
  for (const content of ["", "Not a database.", "Nor is this, which is longer than the mark."]) {
    box.write("skills.idx", content);
    assert.match(causeOf(), /not an index/);
  }
  box.write("skills.idx", recordsOf(() => ({ release: "0.0.1" })));
  assert.match(causeOf(), /another release/);
});

test("a changed byte anywhere in the file changes no answer", (box) => {
  for (let n = 0; n < 12; n++) box.skill(`proj/.pi/skills/s${n}`, { body: `Steep w${n} w${n % 3}.` });
  build(box);
  const answers = (catalog: Catalog) => [
    searchSkills(catalog, "steep w1 w2 tea makse"),
    showSkill(catalog, "s7").text,
    catalog.skills,
  ];
  const [sound, expected] = [readFileSync(box.at("skills.idx")), answers(box.catalog())];
  let noticed = 0;
  for (let at = 0; at < sound.length; at += Math.ceil(89 / Number(process.env.FUZZ ?? 1))) {
    box.write("skills.idx", sound.with(at, sound[at] ^ 1 << at % 8));
    const catalog = box.catalog({ index });
    assert.deepEqual(answers(catalog), expected, `byte ${at}`);
    noticed += codes(catalog).length;
  }
  assert.ok(noticed > 10);
});

test("an index that is replaced while in use is read afresh, and one that is removed gives way to the sources", (box) => {
  box.skill(`${SKILLS}/pot`);
  build(box);
  const late: string[] = [];
  const catalog = box.catalog({ index, onDiagnostic: ({ code }) => late.push(code) });
  const found = (query: string) => names(searchSkills(catalog, query));
  assert.deepEqual(found("boil"), ["pot"]);
  // The new skill takes the number that the first had.
  box.skill(`${SKILLS}/cup`, { body: "Pour cider." });
  build(box);
  assert.deepEqual([found("boil"), found("cider"), late], [["pot"], [], []]);
  box.remove("skills.idx");
  assert.deepEqual([found("boil"), found("boil"), late], [["pot"], ["pot"], ["stale-index"]]);
});

test("an index that has proved damaged is not opened again", (box) => {
  box.skill(`${SKILLS}/pot`);
  build(box);
  let opens = 0;
  const fs = observedDisk((path, access) => opens += Number(path.endsWith(".idx") && access === "content"));
  const catalog = load(configOf({ cwd: box.at("proj"), env: box.env, index }, fs));
  box.write("skills.idx", "Not an index.");
  opens = 0;
  for (const _ of [1, 2, 3]) assert.deepEqual(names(searchSkills(catalog, "boil")), ["pot"]);
  assert.equal(opens, 1);
});

test("a skill that the index lacks is counted in memory, and not read for every search", (box) => {
  box.skill(`${SKILLS}/cup`);
  build(box);
  box.skill(`${SKILLS}/pot`, { body: "Boil cider." });
  const { opened, config } = watched(box);
  const catalog = load(config);
  for (const _ of [1, 2]) searchSkills(catalog, "tea");
  opened.length = 0;
  for (const query of ["cider", "boil", "cidre"]) {
    assert.deepEqual(searchSkills(catalog, query), searchSkills(box.catalog(), query));
  }
  assert.deepEqual([opened, codes(catalog)], [[], ["stale-index"]]);
});

test("a skill that is put back as it was is the index's again", (box) => {
  box.skill(`${SKILLS}/pot`);
  build(box);
  const first = box.catalog({ index });
  const reloaded = (body?: string) => {
    box.skill(`${SKILLS}/pot`, { body });
    const catalog = box.catalog({ index });
    catalog.store.loaded.search.cache = first.store.loaded.search.cache;
    return [names(searchSkills(catalog, "cider")), codes(catalog)];
  };
  searchSkills(first, "tea");
  assert.deepEqual([reloaded("Boil cider."), reloaded()], [[["pot"], ["stale-index"]], [[], []]]);
});

test("the same files give the same bytes, and a build that stops leaves the old file whole", (box) => {
  box.skills("proj/.pi/skills", "cup", "pot");
  const progress: number[][] = [];
  build(box, {}, (...step) => progress.push(step));
  assert.deepEqual(progress, [[1, 2], [2, 2]]);
  renameSync(box.at("skills.idx"), box.at("first.idx"));
  build(box);
  const stop = () => {
    throw new Error("stopped");
  };
  assert.throws(() => build(box, {}, stop), /stopped/);
  assert.deepEqual(readFileSync(box.at("skills.idx")), readFileSync(box.at("first.idx")));
  assert.deepEqual(readdirSync(box.top).sort(), ["first.idx", "home", "proj", "skills.idx"]);
});

test("a skill that goes during a build fails it", (box) => {
  box.skills(SKILLS, "cup", "pot");
  assert.throws(() => build(box, {}, () => box.remove(`${SKILLS}/pot`)), /no longer there. No index was made/);
});

posixTest("reading writes nothing, and writing refuses what is not a file", (box) => {
  box.skill("proj/.pi/skills/pot");
  chmodSync(build(box).path, 0o444);
  box.loads(["pot"], [], { index });
  assert.deepEqual(readdirSync(box.top).sort(), ["home", "proj", "skills.idx"]);
  const options = { cwd: box.at("proj"), env: box.env };
  assert.throws(() => buildIndex(".pi", options), /not a regular file/);
  assert.throws(() => buildIndex("absent/skills.idx", options), /folder is not there/);
});

test("among very many faults, a search reports only those of its results", (box) => {
  for (let n = 0; n < 101; n++) box.write(`${SKILLS}/broken${n}/SKILL.md`, "No frontmatter.");
  box.skill(`${SKILLS}/pot`);
  box.skill("home/.pi/agent/skills/pot");
  build(box);
  const codesUnder = (options: CatalogOptions) => codes(loadAndSearch(watched(box, options).config, "boil").catalog);
  assert.deepEqual(codesUnder({}), ["collision", "too-large"]);
  assert.deepEqual(codesUnder({ include: ["pot", "broken7"] }), ["no-frontmatter", "collision"]);
  assert.equal(codesUnder({ exclude: ["broken1*"] }).length, 90);
});

test("a description that settings have come to keep from the model is not searched", (box) => {
  const options = { as: ["claude"] } as const;
  box.skill("proj/.claude/skills/cup", { description: "Pours." });
  box.skill("proj/.claude/skills/pot", { description: "Steeps oolong for a long while." });
  build(box, options);
  box.write("home/.claude/settings.json", { skillOverrides: { pot: "name-only" } });
  assert.deepEqual(agreed(search, box, "oolong", options).answer, []);
});
