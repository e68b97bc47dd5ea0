import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { DISK } from "../../lib/fs/file_system.ts";
import { Reader } from "../../lib/fs/reader.ts";
import { Failure } from "../../lib/util/diagnostic.ts";
import { MAX_FILE_BYTES } from "../../lib/util/limits.ts";
import { posixTest, test } from "../support/sandbox.ts";

const readText = (path: string) => new Reader(DISK).text(path);
const readHead = (path: string, size: number, settle: (bytes: unknown, isWholeFile: boolean) => unknown) =>
  new Reader(DISK).start({ path, realPath: path, size }, settle);
const outcome = (result: unknown) => result instanceof Failure ? result.diagnostic.code : result;

test("a file at the limit is read, and one byte more is refused", (box) => {
  const path = box.write("big", "x".repeat(MAX_FILE_BYTES));
  assert.equal(String(outcome(readText(path))).length, MAX_FILE_BYTES);
  appendFileSync(path, "x");
  assert.equal(outcome(readText(path)), "too-large");
});

test("a file that grows, vanishes or becomes a folder after its probe gives a diagnostic", (box) => {
  const whole = (_: unknown, isWholeFile: boolean) => isWholeFile || undefined;
  assert.equal(outcome(readHead(box.write("grown", "x".repeat(MAX_FILE_BYTES + 1)), 10, whole)), "too-large");
  assert.equal(outcome(readHead(box.at("gone"), 10, whole)), "unreadable");
  assert.equal(outcome(readHead(box.mkdir("folder"), 10, whole)), "unreadable");
});

test("text loses its BOM and gets LF line ends; other encodings are refused", (box) => {
  assert.equal(readText(box.write("a", "\ufeffa\r\nb\rc\n")), "a\nb\nc\n");
  for (const bytes of [[0xff, 0xfe, 0x61, 0], [0x61, 0, 0x62, 0], [0x63, 0x61, 0x66, 0xe9]]) {
    assert.equal(outcome(readText(box.write("b", new Uint8Array(bytes)))), "not-utf8");
  }
});

posixTest("a folder that becomes a link after the load is followed anew", (box) => {
  const path = box.skill("proj/.pi/skills/tea");
  box.skill("home/private/tea", { body: "Secret." });
  const { store } = box.catalog();
  box.remove("proj/.pi/skills");
  box.link("proj/.pi/skills", box.at("home/private"));
  assert.equal(store.text(path).diagnostic?.code, "outside-project");
});
