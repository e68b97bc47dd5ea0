import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { DISK } from "../../lib/fs/file_system.ts";
import { readRecords, Records, UnusableRecords } from "../../lib/fs/records.ts";
import { readStoredWords, writeStoredWords } from "../../lib/index/words.ts";
import { NOT_INDEXED } from "../../lib/search/collection.ts";
import { rankDocuments } from "../../lib/search/rank.ts";
import { recordsOf } from "../index/support.ts";
import { run } from "../support/cli.ts";
import { posixTest, test } from "../support/sandbox.ts";

test("values, lists and maps are read back, and an absent key is absent", (box) => {
  const large = new Uint8Array(3e6).fill(7);
  const keys = Array.from({ length: 100 }, (_, n) => `茶${n}`);
  const bytes = recordsOf((writer) => {
    const extents = [{ cups: 2 }, large, new Uint8Array(), ["é"]].map((value) => writer.put(value));
    return { list: writer.putList(extents), map: writer.putMap(keys, (key) => [key]) };
  });
  readRecords(DISK, box.write("a.idx", bytes), (records) => {
    const { list, map } = records.root();
    assert.deepEqual([0, 3].map((at) => records.json(records.at(list, at))), [{ cups: 2 }, ["é"]]);
    assert.ok(records.bytes(records.at(list, 1)).equals(large));
    assert.equal(records.bytes(records.at(list, 2)).length, 0);
    assert.deepEqual(keys.flatMap((key) => records.lookUp(map, key)), keys);
    for (const key of ["", "茶", "茶100", "constructor"]) assert.equal(records.lookUp(map, key), undefined);
  });
});

test("a file that is cut short, or has zeros for any part, gives no wrong value and no false absence", (box) => {
  const sound = recordsOf((writer) => {
    // A cut after this row leaves an extent at the end, where the root's should be.
    writer.putList([writer.put(new Uint8Array([1]))]);
    return writer.putMap(["tea"], () => "oolong");
  });
  const outcomes = new Set();
  for (let at = 0; at < sound.length; at++) {
    for (const damaged of [sound.subarray(0, at), Buffer.from(sound).fill(0, at, Math.min(at + 14, sound.length))]) {
      try {
        outcomes.add(
          readRecords(DISK, box.write("a.idx", damaged), (records) => records.lookUp(records.root(), "tea")),
        );
      } catch (error) {
        outcomes.add(error instanceof UnusableRecords ? "unusable" : error);
      }
    }
  }
  outcomes.delete("oolong");
  assert.deepEqual([...outcomes], ["unusable"]);
});

Deno.test("a damaged extent costs no more memory than the file has bytes", () => {
  const asked: number[] = [];
  const records = new Records(100, (into) => asked.push(into.length));
  assert.throws(() => records.bytes([0, 2 ** 30, 1]), UnusableRecords);
  assert.deepEqual(asked, []);
});

posixTest("a write that fails names the system's cause", (box) => {
  box.skill("proj/.pi/skills/pot", { body: Array.from({ length: 30_000 }, (_, n) => `w${n}`).join(" ") });
  const { stderr } = run(box, ["index", "a.idx"], { shell: 'trap "" XFSZ; ulimit -f 200; exec "$@"', status: 2 });
  assert.match(stderr, /larger than the system allows/);
});

test("stored terms, bodies read afresh and any mix of the two rank alike", (box) => {
  const documents = Array.from({ length: 300 }, (_, n) => ({
    name: `s${n}`,
    description: `Makes tea${n % 7}.`,
    triggers: n === 299 ? "lapsangsouchong" : "tea",
    body: Buffer.from(`${"kettle ".repeat(n % 5)} w${n} oolong${n % 11}`),
  }));
  // So little memory makes about a dozen segments.
  const withBodies = documents.map(({ body, ...skill }) => [skill, body]);
  const path = box.write(
    "a.idx",
    recordsOf((writer) => writeStoredWords(writer, documents.length, withBodies, 10_000)),
  );
  const counted = readRecords(DISK, path, (records) => {
    const { segments, skills } = readStoredWords(records, records.root());
    assert.ok(segments.length > 5);
    return skills();
  });
  assert.deepEqual(counted, withBodies.map(([skill]) => skill));
  const competing = [...documents.keys()].filter((n) => n % 3 > 0).reverse();
  const ranked = (query: string, isIndexed: (n: number) => boolean) =>
    readRecords(DISK, path, (records) =>
      rankDocuments(query, 20, {
        segments: readStoredWords(records, records.root()).segments,
        numbers: Int32Array.from(competing, (n) => isIndexed(n) ? n : NOT_INDEXED),
        documentAt: (position) => documents[competing[position]],
        bodyAt: (position) => documents[competing[position]].body,
      }));
  for (const query of ["kettle", "ketlte tea3", "w4 oolong2", "s8", "lapsengsouchang"]) {
    const expected = ranked(query, () => false);
    assert.ok(expected.length > 0);
    assert.deepEqual(ranked(query, () => true), expected);
    assert.deepEqual(ranked(query, (n) => n % 2 === 0), expected);
  }
  assert.deepEqual(ranked("w3", () => true), []);
});

Deno.test("every match is ranked once when there is no limit, however many there are", () => {
  const ranked = rankDocuments("tea", Infinity, {
    segments: [],
    numbers: new Int32Array(700).fill(NOT_INDEXED),
    documentAt: (position) => ({ name: `s${position}`, description: "Makes tea." }),
    bodyAt: () => new Uint8Array(),
  });
  assert.deepEqual(ranked.map(({ position }) => position), [...Array(700).keys()]);
});
