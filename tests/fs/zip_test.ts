import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { chmodSync, readFileSync } from "node:fs";
import process from "node:process";
import * as zlib from "node:zlib";
import * as fc from "fast-check";
import { unzipSync, Zip, ZipDeflate, zipSync } from "fflate";
import { MAX_ARCHIVE_BYTES, MAX_ARCHIVE_ENTRIES, readZip } from "../../lib/fs/zip.ts";
import { Failure, orThrow } from "../../lib/util/diagnostic.ts";
import { WorkBudget } from "../../lib/util/work_budget.ts";
import { run } from "../../scripts/toolchain.ts";
import { isInstalled } from "../support/cli.ts";
import { runs, textFrom } from "../support/property.ts";
import { IS_WINDOWS, test } from "../support/sandbox.ts";
import { type RawEntry, rawZip, zipOf } from "../support/zip.ts";

const MIB = 2 ** 20;

const entriesOf = (zip: Uint8Array) => orThrow(readZip(zip, "/up.zip"));

function textsOf(zip: Uint8Array) {
  const files = entriesOf(zip).filter(({ kind }) => kind === "file");
  return Object.fromEntries(files.map(({ name, read }) => [name, Buffer.from(orThrow(read())).toString()]));
}

function assertRefused(zip: Uint8Array, code: string, message: RegExp) {
  const result = readZip(zip, "/up.zip");
  assert.ok(result instanceof Failure);
  assert.deepEqual([result.diagnostic.code, result.diagnostic.path], [code, "/up.zip"]);
  assert.match(result.diagnostic.message, message);
}

/** Each of `entries` has the problem, and a sound entry beside them has none. */
function assertProblem(entries: RawEntry[], message: RegExp) {
  const listed = entriesOf(rawZip([...entries, { name: "sound", data: "yes" }]));
  assert.equal(listed.pop()!.problem, undefined);
  assert.equal(listed.length, entries.length);
  for (const { problem, read } of listed) {
    assert.deepEqual([problem?.code, problem?.path], ["invalid-archive", "/up.zip"]);
    assert.match(problem!.message, message);
    assert.deepEqual(read(), new Failure(problem!));
  }
}

/** As Finder writes: sizes and checksums follow the data. */
function streamed(files: Record<string, Uint8Array>) {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  for (const [name, data] of Object.entries(files)) {
    const file = Object.assign(new ZipDeflate(name), { mtime: "2000-01-01" });
    zip.add(file);
    file.push(data, true);
  }
  zip.end();
  return Buffer.concat(chunks);
}

Deno.test("names are given in one form, without Finder's metadata or the top folder", () => {
  const zip = zipOf({ "/": "", "./": "", "./a/b": "1", "c\\d": "2", "e//./f": "3", "__MACOSX/a/._b": "", "g\\": "" });
  assert.deepEqual(entriesOf(zip).map(({ name, kind }) => `${kind} ${name}`), [
    "file a/b",
    "file c/d",
    "file e/f",
    "folder g",
  ]);
});

Deno.test("a name is UTF-8 whatever its flag says, else its Unicode field's, else code page 437", () => {
  const unicodeField = Buffer.concat([Buffer.of(0x75, 0x70, 7, 0, 1, 0, 0, 0, 0), Buffer.from("я")]);
  const zip = rawZip([{ name: "茶" }, { name: Buffer.of(0xef), extra: unicodeField }, { name: Buffer.of(0x74, 0x82) }]);
  assert.deepEqual(Object.keys(textsOf(zip)), ["茶", "я", "té"]);
});

Deno.test("the mode tells a link and an executable", () => {
  const zip = rawZip([0o100644, 0o100755, 0o120777, 0o040755, 0].map((mode) => ({ name: `${mode}`, mode })));
  assert.deepEqual(entriesOf(zip).map(({ kind, executable }) => [kind, executable]), [
    ["file", false],
    ["file", true],
    ["link", false],
    ["folder", false],
    ["file", false],
  ]);
});

Deno.test("a name that could lead out is a problem", () => {
  const names = ["/etc/x", "\\x", "C:\\x", "c:x", "../x", "a/../../x", "a\\..\\x", "a/..", "a\0b", "__MACOSX/../x", ""];
  for (const name of names) assertProblem([{ name }], /could lead out/);
  assert.deepEqual(textsOf(zipOf({ "..a/b..": "1", "git:pr/x": "2" })), { "..a/b..": "1", "git:pr/x": "2" });
});

Deno.test("a name that appears twice is a problem for both, however it is spelt", () => {
  for (const names of [["a/b", "a/b"], ["a/b", "./a\\b"], ["caf\u00e9", "cafe\u0301"]]) {
    assertProblem(names.map((name) => ({ name })), /appears twice/);
  }
  for (const other of ["a/", "a/b/c"]) {
    assert.match(entriesOf(zipOf({ a: "", [other]: "" }))[0].problem!.message, /"a" appears twice/);
  }
  assert.ok(entriesOf(rawZip([{ name: "a/" }, { name: "a/" }])).every(({ problem }) => !problem));
});

Deno.test("data that cannot be trusted is a problem for that entry alone", () => {
  const entry = { name: "a", data: "x".repeat(100) };
  assertProblem([{ ...entry, flags: 1 }], /encrypted/);
  assertProblem([{ ...entry, method: 14 }], /other than Deflate/);
  assertProblem([entry, { ...entry, offset: 0 }], /appears twice/);
  for (const method of [0, 8]) {
    for (const lie of [{ checksum: 1 }, { size: 0 }, { size: 99 }, { size: 101 }, { offset: 1 }, { localName: "b" }]) {
      assertProblem([{ ...entry, method, ...lie }], /is damaged/);
    }
  }
});

Deno.test("zeros over an entry's checksum and sizes do not make it an empty file", () => {
  for (const zip of [zipOf({ a: "tea" }), streamed({ a: Buffer.from("tea") })]) {
    const checksumAt = zip.indexOf("PK\x01\x02") + 16;
    assert.match(entriesOf(zip.fill(0, checksumAt, checksumAt + 12))[0].problem!.message, /is damaged/);
  }
});

Deno.test("an entry that lies inside another is a problem for both", () => {
  const inner = { name: "inner", data: "x" };
  const dataStart = 30 + "outer".length;
  assertProblem([{ name: "outer", method: 0, data: rawZip([inner]) }, { ...inner, offset: dataStart }], /shares/);
});

Deno.test("what is no archive, is cut short or hides an entry is refused whole", () => {
  const zip = zipOf({ a: "1", b: "2" });
  const hiding = Buffer.from(zip);
  hiding.writeUInt16LE(1, zip.length - 12);
  for (const bytes of [Buffer.alloc(0), Buffer.from("text"), zip.subarray(0, -10), zip.subarray(1), hiding]) {
    assertRefused(bytes, "invalid-archive", /not a zip archive/);
  }
  assert.deepEqual(entriesOf(zipOf({})), []);
});

Deno.test("an archive past a limit is refused by its headers", () => {
  const many = (count: number, entry: (index: number) => RawEntry) =>
    rawZip(Array.from({ length: count }, (_, index) => ({ method: 0, ...entry(index) })));
  assertRefused(new Uint8Array(MAX_ARCHIVE_BYTES + 1), "too-large", /larger than 64 MiB/);
  assertRefused(rawZip([{ name: "a", size: 65 * MIB }]), "too-large", /a file of over 64 MiB, "a"/);
  assertRefused(many(5, (index) => ({ name: `${index}`, size: 60 * MIB })), "too-large", /unpacks to over 256 MiB/);
  assertRefused(zipOf({ ["a".repeat(1025)]: "" }), "too-large", /a name of over 1,024/);
  assertRefused(many(MAX_ARCHIVE_ENTRIES + 1, () => ({ name: "a/" })), "too-large", /over 50,000/);
  assertRefused(many(200, (index) => ({ name: `${index}${"/a".repeat(500)}` })), "too-large", /over 50,000/);
});

Deno.test("an entry that understates its size is not unpacked past it", () => {
  const { getBuiltinModule } = process;
  const unpacked: string[] = [];
  const watched: typeof zlib.inflateRawSync = (...args) => {
    const data = zlib.inflateRawSync(...args);
    unpacked.push(data.toString("utf8", 0, 3));
    return data;
  };
  Object.assign(process, { getBuiltinModule: () => ({ ...zlib, inflateRawSync: watched }) });
  try {
    assertProblem([{ name: "bomb", data: Buffer.alloc(MIB, "no"), size: 100 }], /is damaged/);
  } finally {
    Object.assign(process, { getBuiltinModule });
  }
  assert.deepEqual(unpacked, ["yes"]);
});

Deno.test("a file too large to keep is unpacked again for each read", () => {
  const data = Buffer.alloc(MIB, "tea");
  const [{ read }] = entriesOf(zipOf({ data }));
  assert.notEqual(read(), read());
  assert.ok(data.equals(orThrow(read())));
});

const PACKERS = [
  ["zip", "-qry", "../out.zip", "."],
  ["zip", "-qry0", "-fz", "../out.zip", "."],
  ["zip", "-qry", "-fd", "../out.zip", "."],
  ["python3", "-m", "zipfile", "-c", "../out.zip", "tea"],
  ["7z", "a", "-tzip", "../out.zip", "."],
  ["bsdtar", "-a", "-cf", "../out.zip", "."],
  ["bsdtar", "-a", "--options=zip64", "-cf", "../out.zip", "."],
];

for (const command of PACKERS) {
  test(`what "${command.join(" ")}" makes is read`, (box) => {
    const files = { "tea/SKILL.md": "Boil. ".repeat(99), "tea/empty": "", "tea/茶/boil.sh": "echo" };
    for (const [name, text] of Object.entries(files)) box.write(`proj/${name}`, text);
    chmodSync(box.at("proj/tea/茶/boil.sh"), 0o755);
    run(command, { cwd: box.at("proj"), env: { LC_ALL: "C.UTF-8" } });
    const zip = readFileSync(box.at("out.zip"));
    assert.deepEqual(textsOf(zip), files);
    assert.deepEqual(entriesOf(zip).filter((entry) => entry.executable).map(({ name }) => name), ["tea/茶/boil.sh"]);
  }, IS_WINDOWS || !isInstalled(command[0]));
}

const FILES = fc.dictionary(
  textFrom(["a", "b", "é", "茶", " ", "d/x"], 6).map((name) => `top/${name}.md`),
  fc.oneof(
    fc.uint8Array({ maxLength: 200 }),
    textFrom(["tea ", "PK\x03\x04", "\n"], 99).map((text) => Buffer.from(text)),
  ),
  { minKeys: 1, maxKeys: 5 },
);
const WRITERS = fc.constantFrom<(files: Record<string, Uint8Array>) => Uint8Array>(
  (files) => zipSync(files, { mtime: "2000-01-01" }),
  (files) => zipSync(files, { mtime: "2000-01-01", level: 0 }),
  streamed,
);

Deno.test("a sound archive gives what fflate gives", async () => {
  await fc.assert(
    fc.property(FILES, WRITERS, (files, write) => {
      const zip = new Uint8Array(write(files));
      const read = entriesOf(zip).map(({ name, read }) => [name, new Uint8Array(orThrow(read()))]);
      assert.deepEqual(read, Object.entries(unzipSync(zip)));
    }),
    runs(100),
  );
});

Deno.test("a damaged archive never throws, gives a wrong byte, or loses a file in silence", async () => {
  const damage = fc.record({
    // Uniform, where fast-check would favour the first bytes.
    at: fc.noBias(fc.nat()),
    removed: fc.constantFrom(0, 1, 1, 1, 4, 4, 30, 10_000),
    inserted: fc.oneof(
      fc.uint8Array({ maxLength: 4 }),
      fc.constantFrom(Buffer.alloc(4), Buffer.alloc(12), Buffer.alloc(4, 0xff)),
    ),
    keepsLength: fc.constantFrom(true, true, true, false),
  });
  await fc.assert(
    fc.property(FILES, WRITERS, fc.array(damage, { minLength: 1, maxLength: 3 }), (files, write, damages) => {
      let zip = write(files);
      for (const { at, removed, inserted, keepsLength } of damages) {
        const start = at % (zip.length + 1);
        const rest = zip.subarray(start + (keepsLength ? inserted.length : removed));
        zip = Buffer.concat([zip.subarray(0, start), inserted, rest]);
      }
      const entries = readZip(zip, "/up.zip");
      if (entries instanceof Failure) return;
      assert.equal(entries.length, Object.keys(files).length);
      Object.entries(files).forEach(([name, data], index) => {
        if (entries[index].problem) return;
        assert.deepEqual(Buffer.from(orThrow(entries[index].read())), Buffer.from(data));
        // No checksum covers a name, so the same damage to both of its copies cannot be told.
        if (damages.length === 1) assert.equal(entries[index].name, name);
      });
    }),
    runs(2000),
  );
});

Deno.test("the archives of one load share the room for unpacked files", () => {
  const [zip, room] = [zipOf({ data: "Three minutes." }), new WorkBudget(20)];
  const isKept = () => {
    const [{ read }] = orThrow(readZip(zip, "tea.zip", room));
    return read() === read();
  };
  assert.deepEqual([isKept(), isKept()], [true, false]);
});
