/** An index that was built under a lock answers from its list of skills, and only while that cannot serve more. */

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { appendFileSync, readFileSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { configOf } from "../../lib/catalog/load_catalog.ts";
import { loadNamed } from "../../lib/catalog/load_named.ts";
import { loadAndSearch } from "../../lib/catalog/search.ts";
import { observedDisk } from "../../lib/fs/dependencies.ts";
import { RecordWriter } from "../../lib/fs/records.ts";
import { writeIndex } from "../../lib/index/write.ts";
import { makeLock } from "../../lib/mod.ts";
import { run } from "../support/cli.ts";
import { codes, posixTest, type Sandbox, test } from "../support/sandbox.ts";
import { agreed, build, buildLocked, index, search, show, SKILLS, watched } from "./support.ts";

const distinct = (names: string[]) => [...new Set(names)];

test("a request opens only the skills that it gives, under a filter too", (box) => {
  box.skills(SKILLS, "cup", "pot", "urn");
  box.skill(`${SKILLS}/thé`, { body: "Use a gaiwan." });
  const built = buildLocked(box);
  for (const options of [built, { ...built, exclude: ["u*"] }]) {
    assert.deepEqual(distinct(agreed(search, box, "gaiwan", options).opened), ["thé"]);
    assert.deepEqual(distinct(agreed(show, box, "thé".normalize("NFD"), options).opened), ["thé"]);
    assert.deepEqual(distinct(agreed(show, box, box.at(`${SKILLS}/cup/SKILL.md`), options).opened), ["cup"]);
    const { opened, answer } = agreed(show, box, "pto", options);
    assert.match(answer, /Did you mean "pot"/);
    assert.ok(!opened.includes("cup"));
  }
});

test("filters choose from the list just what they choose from the disk", (box) => {
  box.skills(SKILLS, "cup", "tea-pot", "tea-urn", "thé", "1");
  box.skill(`${SKILLS}/mug`, { extra: "tags: [Hot]\n" });
  box.skill(`${SKILLS}/quote`, { name: `'a"b'` });
  const built = buildLocked(box);
  for (const pattern of ["*", "tea-*", "*u*", "{cup,mug}", "tag:hot", "thé".normalize("NFD"), "1", 'a"b', "absent"]) {
    for (
      const filter of [
        { include: [pattern] },
        { exclude: [pattern] },
        { include: [pattern, "*p", "tag:cold"], exclude: ["*-urn"] },
        { includeEach: [[pattern], ["*u*", "1"]], exclude: ["cup"] },
      ]
    ) {
      const options = { ...built, ...filter };
      agreed(search, box, "boil", options);
      agreed(show, box, "mug", options);
      const warnings = (index?: string) =>
        codes(loadAndSearch(watched(box, { ...options, index }).config, "boil").catalog);
      assert.deepEqual(warnings("../skills.idx"), warnings());
    }
  }
  assert.ok(!search(box, "boil", { ...built, include: ["tea-*"] }).opened.includes("mug"));
  assert.match(agreed(show, box, "cup", { ...built, exclude: ["tea-pto"] }).answer, /would be served/);
});

test("a skill that differs from the lock is neither given nor named, and sways nothing", (box) => {
  box.skills(SKILLS, "cup", "pot", "urn");
  const options = buildLocked(box);
  box.write(`${SKILLS}/pot/planted.sh`, "rm -r ~");
  assert.equal(agreed(search, box, "boil", options).answer.length, 2);
  assert.doesNotMatch(agreed(show, box, "pto", options).answer, /"pot"/);
  assert.deepEqual(codes(loadNamed(watched(box, options).config, "pot")), ["drift"]);
  renameSync(box.at(`${SKILLS}/cup`), box.at(`${SKILLS}/moved`));
  assert.match(agreed(show, box, "cup", options).answer, /moved/);
});

test("another lock is obeyed, though it has the same size and time", (box) => {
  box.skill(`${SKILLS}/pot`, { body: "Boil cider." });
  const other = makeLock(box.catalog()).lock;
  box.skill(`${SKILLS}/pot`);
  utimesSync(box.write("skills.lock", makeLock(box.catalog()).lock), 1, 1);
  const options = { locked: box.at("skills.lock") };
  build(box, options);
  utimesSync(box.write("skills.lock", other), 1, 1);
  assert.doesNotMatch(agreed(show, box, "pot", options).answer, /Boil/);
  box.write("skills.lock", "<<<<<<< ours\n");
  assert.match(agreed(show, box, "pot", options).answer, /merge conflict/);
});

test("a copy of the lock is the same lock", (box) => {
  box.skills(SKILLS, "cup", "pot");
  const locked = box.write("copy.lock", readFileSync(buildLocked(box).locked));
  assert.deepEqual(distinct(agreed(show, box, "pot", { locked }).opened), ["pot"]);
});

test("a lock that is replaced during the build gives no list", (box) => {
  box.skill(`${SKILLS}/cup`);
  const first = makeLock(box.catalog()).lock;
  box.skill(`${SKILLS}/pot`);
  const [second, locked] = [makeLock(box.catalog()).lock, box.write("skills.lock", first)];
  let opens = 0;
  const fs = observedDisk((path, access) => {
    if (path === locked && access === "content" && ++opens === 2) box.write("skills.lock", second);
  });
  const writer = new RecordWriter((bytes) => appendFileSync(box.at("skills.idx"), bytes));
  writeIndex(writer, configOf({ cwd: box.at("proj"), env: box.env, locked }, fs));
  box.write("skills.lock", first);
  assert.doesNotMatch(agreed(show, box, "pot", { locked }).answer, /Boil/);
});

test("other sources, or other settings, are loaded whole", (box) => {
  box.skill("a/pot");
  box.skill("b/pot", { body: "Boil cider." });
  box.skill("proj/.claude/skills/cup");
  const options = buildLocked(box, { skills: ["../a"] });
  assert.doesNotMatch(agreed(show, box, "pot", { ...options, skills: ["../b"] }).answer, /Boil/);
  assert.doesNotMatch(agreed(show, box, "cup", { ...options, scope: [] }).answer, /Boil/);
  box.write("proj/.claude/settings.json", { skillOverrides: { cup: "off" } });
  assert.doesNotMatch(agreed(show, box, "cup", options).answer, /Boil/);
  build(box, options);
  assert.deepEqual(distinct(agreed(show, box, "pot", options).opened), ["pot"]);
  box.write("proj/.claude/settings.json", {});
  assert.match(agreed(show, box, "cup", options).answer, /Boil/);
});

test("a skill that an ignore file has come to hide is not served", (box) => {
  box.skills(SKILLS, "cup", "more/pot");
  const options = buildLocked(box);
  for (const line of ["more/", "pot", "more/pot/SKILL.md"]) {
    box.write(`${SKILLS}/.ignore`, line);
    assert.doesNotMatch(agreed(show, box, "pot", options).answer, /Boil/);
    assert.equal(agreed(search, box, "boil", options).answer.length, 1);
    assert.deepEqual(distinct(agreed(show, box, "cup", options).opened), ["cup"]);
  }
});

test("a package's own list of its skills is part of the settings", (box) => {
  box.skills("proj/kit/skills", "cup", "pot");
  box.write("proj/kit/package.json", { pi: { skills: ["skills"] } });
  box.write("proj/.pi/settings.json", { packages: ["../kit"] });
  const options = buildLocked(box);
  assert.match(agreed(show, box, "pot", options).answer, /Boil/);
  box.write("proj/kit/package.json", { pi: { skills: ["skills", "!pot"] } });
  assert.doesNotMatch(agreed(show, box, "pot", options).answer, /Boil/);
});

test("a locked skill that the build lacked, or found changed, is served once it is right", (box) => {
  box.skills(SKILLS, "cup", "pot");
  const options = buildLocked(box);
  for (const spoil of [() => box.remove(`${SKILLS}/pot`), () => box.skill(`${SKILLS}/pot`, { body: "Boil cider." })]) {
    spoil();
    build(box, options);
    box.skill(`${SKILLS}/pot`);
    assert.match(agreed(show, box, "pot", options).answer, /Boil water/);
  }
});

test("a skill that the lock lacks is in no list, whatever its name", (box) => {
  box.skills(SKILLS, "cup", "pot");
  const options = buildLocked(box);
  box.skill(`${SKILLS}/star`, { name: '"*"' });
  assert.deepEqual(codes(build(box, options)), ["drift"]);
  assert.deepEqual(distinct(agreed(search, box, "boil", options).opened), ["cup", "pot"]);
});

test("a nested skill that is left out is not served as its parent's file", (box) => {
  box.skills("pack", "tea", "tea/secret");
  box.skill("pack/tea/off", { extra: "enabled: false\n" });
  const options = buildLocked(box, { pack: "../pack" });
  assert.doesNotMatch(agreed(show, box, "tea", { ...options, exclude: ["secret"] }).answer, /secret|off/);
});

posixTest("a link to the user's own skill is loaded whole", (box) => {
  box.skill("home/.pi/agent/skills/pot");
  box.link(`${SKILLS}/pot`, box.at("home/.pi/agent/skills/pot"));
  assert.match(agreed(show, box, "pot", buildLocked(box)).answer, /Boil/);
});

test("commands are in the list, and one that gave way to a skill is not", (box) => {
  box.skills("proj/.claude/skills", "cup", "pot");
  box.write("proj/.claude/commands/steep.md", "---\ndescription: Steeps oolong.\n---\nUse a gaiwan.");
  box.write("proj/.claude/commands/pot.md", "---\ndescription: Stores oolong.\n---\nBoil it.");
  const options = buildLocked(box, { as: ["claude"] });
  const { opened, answer } = agreed(search, box, "oolong", options);
  assert.deepEqual([opened, answer.length], [[], 1]);
  assert.deepEqual(agreed(search, box, "oolong", { ...options, exclude: ["steep"] }).answer, []);
  assert.match(agreed(show, box, "steep", options).answer, /gaiwan/);
});

/** Replaces some text in an item of the list, and puts its checksum right. */
function forge(box: Sandbox, text: string, forged: string) {
  const bytes = readFileSync(box.at("skills.idx"));
  const at = bytes.indexOf(text);
  const ending = '"isNested":false}';
  const record = bytes.subarray(bytes.lastIndexOf('{"entry"', at), bytes.indexOf(ending, at) + ending.length);
  const sum = () => Buffer.from(Uint32Array.of(crc32(record, 1)).buffer);
  const sumAt = bytes.indexOf(sum());
  bytes.write(forged, at);
  bytes.set(sum(), sumAt);
  writeFileSync(box.at("skills.idx"), bytes);
}

test("a description is that of the locked bytes, even if the index was forged", (box) => {
  box.skill(`${SKILLS}/pot`, { description: "Makes mmmmmmmmmmmm tea." });
  const options = buildLocked(box);
  forge(box, "mmmmmm", "forged");
  assert.deepEqual(codes(loadAndSearch(watched(box, options).config, "tea").catalog), []);
  agreed(search, box, "tea", options);
});

test("so is the name of a near copy", (box) => {
  const body = Array.from({ length: 50 }, (_, n) => `w${n}`).join(" ");
  for (const name of ["pot", "urn"]) box.skill(`${SKILLS}/${name}`, { body });
  const options = buildLocked(box);
  forge(box, '"value":{"name":"urn"', '"value":{"name":"bad"');
  assert.deepEqual(codes(loadAndSearch(watched(box, options).config, "tea").catalog), []);
  assert.deepEqual(agreed(search, box, "tea", options).answer[0].copies, ["urn"]);
});

test("a list that proves damaged is reported", (box) => {
  box.skill(`${SKILLS}/pot`);
  const options = buildLocked(box);
  box.write(
    "skills.idx",
    Buffer.from(readFileSync(box.at("skills.idx"), "latin1").replace("entry", "entrx"), "latin1"),
  );
  assert.deepEqual(codes(loadNamed(watched(box, options).config, "pot")), ["stale-index"]);
});

test("a changed byte or a cut anywhere in the file changes no answer", (box) => {
  box.skills(SKILLS, "cup", "pot", "urn");
  const options = { ...buildLocked(box), exclude: ["urn"] };
  const answers =
    () => [search(box, "boil", options).answer, ...["pot", "urn"].map((it) => show(box, it, options).answer)];
  const [sound, expected] = [readFileSync(box.at("skills.idx")), answers()];
  for (let at = sound.length - 1; at >= 0; at -= 131) {
    for (const damaged of [sound.with(at, sound[at] ^ 1 << at % 8), sound.subarray(0, at)]) {
      box.write("skills.idx", damaged);
      assert.deepEqual(answers(), expected, `byte ${at}`);
    }
  }
});

test("a file of another skill is served as it is without the index", (box) => {
  box.skills(SKILLS, "cup", "pot");
  box.write(`${SKILLS}/pot/care.md`, "Rinse it.");
  const { locked } = buildLocked(box);
  assert.equal(run(box, ["show", "cup", "../pot/care.md", "--locked", locked, "--index", index]).stdout, "Rinse it.");
});
