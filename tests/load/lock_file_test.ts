import assert from "node:assert/strict";
import * as fc from "fast-check";
import { makeLock } from "../../lib/catalog/lock.ts";
import { DISK } from "../../lib/fs/file_system.ts";
import { digestOf, keyed, lookUp, readLock } from "../../lib/load/lock_file.ts";
import { prettyJson } from "../../lib/util/print_json.ts";
import { run } from "../support/cli.ts";
import { runs } from "../support/property.ts";
import { test } from "../support/sandbox.ts";

const NAMES = ["tea", "tea-pot", "thé", "7", "constructor", "SKILL.md", 'a"b', "茶"];
const files = (name: string, count = 1) => ({
  "SKILL.md": digestOf(name),
  ...Object.fromEntries(Array.from({ length: count }, (_, n) => [`notes/${n}.md`, digestOf(`${name} ${n}`)])),
});
const textOf = (skills: object) =>
  `${prettyJson({ version: 2, skills, templates: { skills: digestOf("t") }, instructions: {} })}\n`;

test("a skill is found in a large lock without reading the others, however many files each has", (box) => {
  const names = Array.from({ length: 2000 }, (_, n) => `s${n}`);
  const skills = keyed([...names, ...NAMES].map((name, n) => [name, files(name, n % 400 === 0 ? 300 : 1)]));
  // Only a reading of the whole would come upon this.
  const path = box.write("skills.lock", textOf(skills).replace(digestOf("s1500"), "damaged"));
  const lock = readLock(DISK, path);
  for (const name of ["SKILL.md", "s0", "s1", "s399", "s400", "s999", "tea", "tea-pot", "茶"]) {
    assert.deepEqual(lock.filesOf(name), skills[name]);
  }
  assert.deepEqual(lock.templates, { skills: digestOf("t") });
  for (const name of ["s1500", "absent"]) assert.throws(() => lock.filesOf(name), /needs a SHA-256 digest/);
  assert.throws(() => names.slice(0, 300).map(readLock(DISK, path).filesOf), /needs a SHA-256 digest/);
});

test("a large lock with a merge conflict anywhere is refused, and of two entries for a skill the last holds", (box) => {
  const text = textOf(keyed(Array.from({ length: 40 }, (_, n) => [`s${n}`, files(`s${n}`)])));
  const entry = /\n {4}"s2": [^}]*\},/.exec(text)![0];
  const lockWith = (replacement: string) =>
    readLock(DISK, box.write("skills.lock", text.replace(entry, replacement)), 0);
  for (const name of ["s2", "s7"]) {
    assert.throws(() => lockWith(`\n<<<<<<< ours${entry}\n=======\n>>>>>>> theirs`).filesOf(name), /merge conflict/);
  }
  for (let copies = 1; copies < 6; copies++) {
    const lock = lockWith(entry.repeat(copies) + entry.replace(digestOf("s2"), digestOf("later")));
    assert.equal(lock.filesOf("s2")!["SKILL.md"], digestOf("later"));
  }
  assert.equal(lockWith(entry).skillCount(), 40);
});

test("lock --check goes by the whole of a large lock, where an entry out of order may replace another", (box) => {
  box.skill("proj/.pi/skills/pot");
  const { skills } = makeLock(box.catalog()).lock;
  for (let n = 1000; n < 3000; n++) skills[`zone${n}`] = files("zone");
  skills.repeated = files("other");
  box.write("proj/skills.lock", textOf(skills).replace('"repeated"', '"pot"').replace(/"skills": "sha.*/, ""));
  assert.match(
    run(box, ["lock", "skills.lock", "--check", "--include", "pot"], { status: 1 }).stderr,
    /"pot" has changed/,
  );
});

test("bisection finds what a whole reading does, and in a damaged lock never another skill's digests", async (box) => {
  const skills = keyed([...NAMES, ...Array.from({ length: 30 }, (_, n) => `s${n}`)].map((name) => [name, files(name)]));
  const text = textOf(skills);
  const outcome = (path: string, name: string, largeBytes: number) => {
    try {
      return readLock(DISK, path, largeBytes).filesOf(name);
    } catch (error) {
      assert.equal(error.exitCode, 2);
      return "refused";
    }
  };
  const inserted = fc.constantFrom("", "g", "a", '"', "\\", ",", "}", "\n", "\0", "<<<<<<< ours\n", '"skills": 1,');
  const name = fc.constantFrom(...Object.keys(skills), "thé".normalize("NFD"), "absent");
  await fc.assert(
    fc.property(
      fc.nat(text.length),
      fc.constantFrom(0, 1, 8, 90, text.length),
      inserted,
      name,
      (at, cut, put, name) => {
        const path = box.write("skills.lock", text.slice(0, at) + put + text.slice(at + cut));
        const [quick, whole] = [outcome(path, name, 0), outcome(path, name, Infinity)];
        if (whole !== "refused") assert.deepEqual(quick, whole);
        else if (quick !== "refused") assert.equal(quick["SKILL.md"], lookUp(skills, name)["SKILL.md"]);
      },
    ),
    runs(1000),
  );
  assert.equal(outcome(box.write("skills.lock", text.slice(0, -200)), "tea", 0), "refused");
});
