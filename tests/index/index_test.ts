import assert from "node:assert/strict";
import { chmodSync, cpSync, readdirSync, readFileSync, renameSync, statSync, utimesSync } from "node:fs";
import { basename, dirname } from "node:path";
import process from "node:process";
import { buildIndex } from "../../lib/catalog/build_index.ts";
import { configOf, Loader } from "../../lib/catalog/load_catalog.ts";
import { makeLock } from "../../lib/catalog/lock.ts";
import { loadAndSearch } from "../../lib/catalog/search.ts";
import { FileSystem } from "../../lib/fs/file_system.ts";
import { writeRecords } from "../../lib/fs/records.ts";
import { itemNamed } from "../../lib/load/lookup.ts";
import { type Catalog, type CatalogOptions, readBundledFile, searchSkills, showSkill } from "../../lib/mod.ts";
import { codes, names, posixTest, type Sandbox, test } from "../support/sandbox.ts";

const index = "../skills.idx";

function build(box: Sandbox, options: CatalogOptions = {}, onProgress?: (done: number, total: number) => void) {
  return buildIndex(index, { cwd: box.at("proj"), env: box.env, ...options }, onProgress);
}

/** A loader, and the skills' files that it has asked the disk about. */
function watched(box: Sandbox, options: CatalogOptions = {}) {
  const touched = new Set<string>();
  const fs = new FileSystem((path) => path.endsWith("SKILL.md") && touched.add(basename(dirname(path))));
  return { touched, loader: new Loader(configOf({ cwd: box.at("proj"), env: box.env, index, ...options }, fs)) };
}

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

posixTest("a source whose link now leads elsewhere is read again, though all times are fixed", (box) => {
  box.skill("v1/tea");
  box.skills("v2", "mint", "tea");
  for (const path of ["v1", "v1/tea/SKILL.md", "v2", "v2/tea/SKILL.md"]) utimesSync(box.at(path), 1, 1);
  box.link("current", "v1");
  build(box, { skills: ["../current"] });
  box.remove("current");
  box.link("current", "v2");
  box.loads(["mint", "tea"], ["stale-index"], { index });
});

test("a search or a request by name checks only the skills that it gives, under a filter and a lock too", (box) => {
  box.skills("proj/.pi/skills", "cup", "pot", "urn");
  box.skill("proj/.pi/skills/thé", { body: "Use a gaiwan." });
  build(box);
  const locked = box.write("skills.lock", makeLock(box.catalog()).lock);
  for (const options of [{}, { locked, exclude: ["u*"] }]) {
    const { touched, loader } = watched(box, options);
    assert.deepEqual(names(loadAndSearch(loader, "gaiwan").results), ["thé"]);
    assert.equal(showSkill(loader.loadNamed(["thé".normalize("NFD")]), "thé").body, "Use a gaiwan.");
    assert.ok(touched.has("thé") && !touched.has("pot") && !touched.has("urn"), String([...touched]));
    assert.throws(() => showSkill(loader.loadNamed(["pto"]), "pto"), /Did you mean "pot"/);
  }
});

test("what has been edited, removed, added or switched off since the build is answered as the disk has it", (box) => {
  const ROOT = "proj/.pi/skills";
  const changes = [
    () => box.skill(`${ROOT}/g/pot`, { description: "Makes pie." }),
    () => box.skill(`${ROOT}/g/pot`, { extra: "enabled: false\n" }),
    () => box.remove(`${ROOT}/g/pot/SKILL.md`),
    () => box.skill(`${ROOT}/g/new`),
    () => box.skill(`${ROOT}/empty`),
    () => box.skill("home/.pi/agent/skills/new"),
    () => box.write(`${ROOT}/.gitignore`, "pot"),
    () => box.write(`${ROOT}/g/.gitignore`, "pot"),
    () => box.write("proj/.pi/settings.json", { skills: ["!pot"] }),
  ];
  for (const change of changes) {
    for (const folder of ["proj", "home"]) box.remove(folder), box.mkdir(folder);
    box.skills(ROOT, "cup", "g/pot");
    box.write(`${ROOT}/.gitignore`, "zzz");
    box.mkdir(`${ROOT}/empty`);
    build(box);
    change();
    const expected = box.catalog();
    assert.deepEqual(box.catalog({ index }).skills, expected.skills, String(change));
    assert.deepEqual(loadAndSearch(watched(box).loader, "tea").results, searchSkills(expected, "tea"), String(change));
    for (const name of ["pot", "new"]) {
      assert.deepEqual(
        itemNamed(watched(box).loader.loadNamed([name]).skills, name),
        itemNamed(expected.skills, name),
        String(change),
      );
    }
  }
});

test("an image's layer, which keeps sizes and whole seconds, leaves an index fresh", (box) => {
  box.skills("lib", "cup", "g/pot");
  const options = { skills: ["../lib"], index: "../lib/skills.idx" };
  buildIndex(options.index, { cwd: box.at("proj"), env: box.env, ...options });
  renameSync(box.at("lib"), box.at("built"));
  cpSync(box.at("built"), box.at("lib"), { recursive: true });
  for (const name of ["", ...readdirSync(box.at("lib"), { recursive: true })]) {
    const seconds = Math.floor(statSync(box.at(`built/${name}`)).mtimeMs / 1000);
    utimesSync(box.at(`lib/${name}`), seconds, seconds);
  }
  box.loads(["cup", "pot"], [], options);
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

test("a family of nested skills is stored once, however many names it has", (box) => {
  const nested = Array.from({ length: 600 }, (_, n) => `s${n}`);
  box.skills("flat", "tea", ...nested);
  box.skills("nest", "tea", ...nested.map((name) => `tea/${name}`));
  const [flat, family] = ["../flat", "../nest"].map((pack) => statSync(build(box, { pack }).path).size);
  assert.ok(family < 1.5 * flat, `${family} against ${flat}`);
  assert.deepEqual(watched(box).loader.loadNamed(["s7", "tea"]).skills.map(({ parent }) => parent), [null, "tea"]);
});

test("an index of no skills finds none", (box) => {
  assert.equal(build(box).skills, 0);
  assert.deepEqual(searchSkills(box.loads([], [], { index }), "tea"), []);
  assert.deepEqual(searchSkills(box.catalog({ index }), "tea"), []);
});

test("a changed body is served and searched, with one warning", (box) => {
  box.skills("proj/.pi/skills", "cup", "pot");
  build(box);
  box.skill("proj/.pi/skills/pot", { body: "Boil cider." });
  const catalog = box.loads(["cup", "pot"], ["stale-index"], { index });
  assert.deepEqual([showSkill(catalog, "pot").body, names(searchSkills(catalog, "cider"))], ["Boil cider.", ["pot"]]);
});

test("what the build's filters or lock left out stays out", (box) => {
  box.skills("proj/.pi/skills", "cup", "pot", "urn");
  box.skill("home/.pi/agent/skills/pot");
  const locked = box.write("skills.lock", makeLock(box.catalog()).lock);
  box.skill("proj/.pi/skills/urn", { body: "Boil cider." });
  assert.deepEqual(codes(build(box, { exclude: ["pot"], locked })), ["drift"]);
  assert.deepEqual(names(searchSkills(box.catalog({ index }), "boil")), ["cup"]);
  box.loads(["cup"], [], { index, include: ["*"] });
  box.loads(["cup"], ["drift"], { index, exclude: ["pot"], locked });
  box.loads([], [], { index, scope: ["user"] });
  box.write("skills.lock", makeLock(box.catalog()).lock);
  box.loads(["cup", "urn"], [], { index, locked });
});

test("a nested skill that the build left out is not served as its parent's file", (box) => {
  box.skills("pack", "tea", "tea/secret");
  build(box, { pack: "../pack", exclude: ["secret"] });
  const catalog = watched(box).loader.loadNamed(["tea"]);
  const { files } = showSkill(catalog, "tea");
  assert.deepEqual(files, []);
  assert.throws(() => readBundledFile(catalog, "tea", "secret/SKILL.md"));
});

test("under a lock, the description is that of the locked file and not the index's", (box) => {
  box.skill("proj/.pi/skills/pot", { description: "Unreviewed." });
  build(box);
  box.skill("proj/.pi/skills/pot");
  const locked = box.write("skills.lock", makeLock(box.catalog()).lock);
  const catalog = box.catalog({ index, locked });
  assert.deepEqual([searchSkills(catalog, "pot")[0].description, codes(catalog)], ["Makes tea.", ["stale-index"]]);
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

test("an index that is absent, foreign or for other sources says so", (box) => {
  box.skill("proj/.pi/skills/pot");
  const causeOf = (options: CatalogOptions = {}) =>
    box.loads(["pot"], ["stale-index"], { index, ...options }).diagnostics[0].message;
  assert.match(causeOf(), /is not there/);
  assert.match(causeOf({ index: "." }), /not a readable file/);
  for (const content of ["", "Not a database."]) {
    box.write("skills.idx", content);
    assert.match(causeOf(), /not an index/);
  }
  box.remove("skills.idx");
  writeRecords(box.at("skills.idx"), () => ({ release: "0.0.1" }));
  assert.match(causeOf(), /another release/);
  build(box);
  assert.match(causeOf({ skills: [".pi/skills"], scope: [] }), /does not have/);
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

test("an index that is removed or replaced while in use gives way to the sources", (box) => {
  box.skill("proj/.pi/skills/pot");
  build(box);
  const late: string[] = [];
  const [first, second] = [box.catalog({ index, onDiagnostic: ({ code }) => late.push(code) }), box.catalog({ index })];
  box.skill("proj/.pi/skills/cup");
  build(box);
  assert.deepEqual([names(searchSkills(first, "boil")), codes(first), late], [["pot"], ["stale-index"], [
    "stale-index",
  ]]);
  assert.match(first.diagnostics[0].message, /replaced while in use/);
  box.remove("skills.idx");
  assert.deepEqual([names(searchSkills(second, "boil")), codes(second)], [["pot"], ["stale-index"]]);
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

posixTest("reading writes nothing, and writing refuses what is not a file", (box) => {
  box.skill("proj/.pi/skills/pot");
  chmodSync(build(box).path, 0o444);
  box.loads(["pot"], [], { index });
  assert.deepEqual(readdirSync(box.top).sort(), ["home", "proj", "skills.idx"]);
  const options = { cwd: box.at("proj"), env: box.env };
  assert.throws(() => buildIndex(".pi", options), /not a regular file/);
  assert.throws(() => buildIndex("absent/skills.idx", options), /folder is not there/);
});

test("another agent's switches are read afresh, and a command gives way to an indexed skill", (box) => {
  box.skills("home/.claude/skills", "cup", "pot");
  box.write("home/.claude/commands/pot.md", "Fill it.");
  const as: CatalogOptions["as"] = ["claude"];
  build(box, { as });
  assert.deepEqual(watched(box, { as }).loader.loadNamed(["pot"]).templates, []);
  box.write("home/.claude/settings.json", { skillOverrides: { pot: "off" } });
  assert.deepEqual(names(loadAndSearch(watched(box, { as }).loader, "boil").results), ["cup"]);
});

/** What a search gives with the index, which must be just what it gives without. */
function searched(box: Sandbox, query: string, options: CatalogOptions = {}) {
  const [quick, whole] = [options, { ...options, index: undefined }].map((it) => {
    const { touched, loader } = watched(box, it);
    const { catalog, results } = loadAndSearch(loader, query);
    return { touched, results, diagnostics: catalog.diagnostics };
  });
  assert.deepEqual([quick.results, quick.diagnostics], [whole.results, whole.diagnostics]);
  return quick;
}

test("a search's filters choose from the index just what they choose from the disk", (box) => {
  box.skills("proj/.pi/skills", "cup", "tea-pot", "tea-urn", "thé", "1");
  box.skill("proj/.pi/skills/mug", { extra: "tags: [Hot]\n" });
  box.skill("proj/.pi/skills/quote", { name: `'a"b'` });
  box.write("proj/.pi/skills/broken/SKILL.md", "No frontmatter.");
  build(box);
  const patterns = [
    "*",
    "tea-*",
    "*u*",
    "{cup,mug}",
    "tag:hot",
    "thé".normalize("NFD"),
    "1",
    'a"b',
    "broken",
    "absent",
  ];
  for (const pattern of patterns) {
    searched(box, "boil", { include: [pattern] });
    searched(box, "boil", { exclude: [pattern] });
    searched(box, "boil", { include: [pattern, "*p", "tag:cold"], exclude: ["*-urn"] });
    searched(box, "boil", { includeEach: [[pattern], ["*u*", "1"]], exclude: ["cup"] });
  }
  assert.ok(!searched(box, "boil", { include: ["tea-*"] }).touched.has("mug"));
  assert.throws(() => loadAndSearch(watched(box, { exclude: ["tea-pto"] }).loader, "boil"), /would be served/);
});

test("skills that a lock lacks do not sway an indexed search", (box) => {
  box.skill("proj/.pi/skills/pot", { body: "Use a gaiwan." });
  const locked = box.write("skills.lock", makeLock(box.catalog()).lock);
  box.skills("proj/.pi/skills", "cup", "urn");
  build(box);
  assert.deepEqual(names(searched(box, "gaiwan", { locked }).results), ["pot"]);
});

test("a large lock is searched for conflicts, unless the index was built under that very lock", (box) => {
  box.skills("proj/.pi/skills", "cup", "pot");
  const { lock } = makeLock(box.catalog());
  for (let n = 0; n < 3000; n++) lock.skills[`zone${n + 1000}`] = lock.skills.cup;
  const text = JSON.stringify(lock, null, 2);
  const locked = box.write("skills.lock", text);
  utimesSync(locked, 1, 1);
  build(box, { locked });
  const show = () => showSkill(watched(box, { locked }).loader.loadNamed(["pot"]), "pot").text;
  box.write("skills.lock", text.replace('    "zone3000"', '<<<<<<< "3000"'));
  assert.throws(show, /merge conflict/);
  utimesSync(locked, 1, 1);
  assert.match(show(), /name="pot"/);
});

test("under the build's lock, a request checks only the folders where a skill that it could serve may appear", (box) => {
  box.skills("pack", "g/cup", "g/pot");
  box.mkdir("pack/empty");
  const pack = box.at("pack");
  const locked = box.write("skills.lock", makeLock(box.catalog({ pack })).lock);
  const shown = (name: string) => watched(box, { locked }).loader.loadNamed([name]);
  build(box, { pack, locked });
  box.skill("pack/empty/urn");
  assert.deepEqual([codes(shown("pot")), itemNamed(shown("urn").skills, "urn")], [[], undefined]);
  assert.deepEqual(codes(box.catalog({ index, locked })), ["stale-index", "drift"]);
  assert.ok(itemNamed(watched(box).loader.loadNamed(["urn"]).skills, "urn"), "with no lock");
  box.skill("pack/g/mug");
  assert.deepEqual(codes(shown("mug")), ["stale-index", "drift"]);

  // A locked skill that the build lacked may turn up anywhere.
  box.write("skills.lock", makeLock(box.catalog({ pack })).lock);
  renameSync(box.at("pack/empty/urn"), box.at("urn"));
  build(box, { pack, locked });
  renameSync(box.at("urn"), box.at("pack/empty/urn"));
  assert.ok(itemNamed(shown("urn").skills, "urn"));
});

test("a skill that the build's lock refused does not sway an indexed search", (box) => {
  box.skills("proj/.pi/skills", "cup", "urn");
  box.skill("proj/.pi/skills/pot", { body: "Use a gaiwan." });
  const locked = box.write("skills.lock", makeLock(box.catalog()).lock);
  box.skill("proj/.pi/skills/urn", { body: "Boil cider for a very long time, and then boil it some more." });
  build(box, { locked });
  assert.deepEqual(names(searched(box, "gaiwan", { locked }).results), ["pot"]);
});

test("a search names a result's copies, and only those that are still there", (box) => {
  const body = Array.from({ length: 60 }, (_, n) => `step${n}`).join(" ");
  for (const name of ["cup", "pot", "urn"]) box.skill(`proj/.pi/skills/${name}`, { body });
  build(box);
  assert.deepEqual(searched(box, "tea").results.map(({ copies }) => copies), [["pot", "urn"]]);
  box.remove("proj/.pi/skills/pot/SKILL.md");
  assert.deepEqual(loadAndSearch(watched(box).loader, "tea").results.map(({ copies }) => copies), [["urn"]]);
});

test("among very many faults, a search reports only those of its results", (box) => {
  for (let n = 0; n < 101; n++) box.write(`proj/.pi/skills/broken${n}/SKILL.md`, "No frontmatter.");
  box.skill("proj/.pi/skills/pot");
  box.skill("home/.pi/agent/skills/pot");
  build(box);
  const { touched, diagnostics } = searched(box, "boil");
  assert.deepEqual([[...touched], diagnostics.map(({ code }) => code)], [["pot"], ["collision", "too-large"]]);
  const codesUnder = (options: CatalogOptions) => searched(box, "boil", options).diagnostics.map(({ code }) => code);
  assert.deepEqual(codesUnder({ include: ["pot", "broken7"] }), ["no-frontmatter", "collision"]);
  assert.equal(codesUnder({ exclude: ["broken1*"] }).length, 90);
  assert.deepEqual(codesUnder({ include: ["pot", "tag:hot"] }), ["collision", "unmatched-filter", "too-large"]);
  assert.ok(!searched(box, "boil", { include: ["pot"] }).touched.has("broken7"));
});

test("a command that the model is offered is searched beside the indexed skills", (box) => {
  const options = { as: ["claude"] } as const;
  box.skills("proj/.claude/skills", "cup", "pot");
  box.write("proj/.claude/commands/steep.md", "---\ndescription: Steeps oolong.\n---\nUse a gaiwan.");
  build(box, options);
  assert.deepEqual(names(searched(box, "gaiwan", options).results), ["steep"]);
  assert.deepEqual(searched(box, "gaiwan", { ...options, exclude: ["steep"] }).results, []);
});

test("a description that settings keep from the model is not searched in the index either", (box) => {
  const options = { as: ["claude"] } as const;
  box.skill("proj/.claude/skills/cup", { description: "Pours." });
  box.skill("proj/.claude/skills/pot", { description: "Steeps oolong for a long while." });
  box.write("home/.claude/settings.json", { skillOverrides: { pot: "name-only" } });
  build(box, options);
  assert.deepEqual(searched(box, "oolong", options).results, []);
  assert.deepEqual(names(searched(box, "pours", options).results), ["cup"]);
});

test("a command that gives way to an indexed skill is no result", (box) => {
  const options = { as: ["claude"] } as const;
  box.skills("proj/.claude/skills", "cup", "pot");
  box.write("proj/.claude/commands/pot.md", "---\ndescription: Steeps oolong.\n---\nBoil it.");
  box.skill("proj/.claude/skills/urn", { description: "Stores oolong." });
  build(box, options);
  assert.deepEqual(names(searched(box, "stores", options).results), ["urn"]);
  assert.deepEqual(names(searched(box, "oolong", options).results), ["urn"]);
});
