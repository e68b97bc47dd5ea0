import assert from "node:assert/strict";
import { readBundledFile, showSkill } from "../../lib/mod.ts";
import { assertHas, manifest, posixTest, test } from "../support/sandbox.ts";
import { assertSnapshot } from "../support/snapshot.ts";

const TEA = "proj/.pi/skills/tea";

test("snapshot: a shown skill", (box) => {
  box.skill(TEA, {
    name: "'a\"<b>'",
    extra: "disable-model-invocation: true\n",
    body: "\n# Tea\r\n\r\nBoil <water>.\n",
  });
  box.write(`${TEA}/references/a&b.md`, "");
  assertSnapshot(box, "show", showSkill(box.catalog(), 'a"<b>').text);
});

test("the text lists 100 files and counts the rest", (box) => {
  box.skill(TEA);
  for (let index = 0; index < 103; index++) box.write(`${TEA}/f${index}`, "");
  const { text, files } = showSkill(box.catalog(), "tea");
  assert.deepEqual([files.length, text.match(/^- f/gm)?.length], [103, 100]);
  assert.match(text, /\n3 more files/);
});

posixTest("bundled files are those really inside the folder, without dot names", (box) => {
  box.skill(TEA);
  box.write(`${TEA}/refs/leaf.bin`, new Uint8Array([0xff, 13, 10]));
  box.write(`${TEA}/.env`, "PRIVATE");
  box.write(`${TEA}/node_modules/x.js`, "PRIVATE");
  box.write(`${TEA}-two/x`, "PRIVATE");
  box.link(`${TEA}/a`, "refs");
  box.link(`${TEA}/same`, "refs/leaf.bin");
  box.link(`${TEA}/env`, ".env");
  box.link(`${TEA}/out`, "../tea-two");
  box.link(`${TEA}/out.txt`, "../tea-two/x");
  const { skill, files } = showSkill(box.catalog(), "tea");
  assert.deepEqual(files, ["refs/leaf.bin", "same"]);
  assert.deepEqual(readBundledFile(skill, "./refs/leaf.bin"), new Uint8Array([0xff, 13, 10]));
  for (
    const file of [
      ".env",
      "env",
      "node_modules/x.js",
      "out/x",
      "out.txt",
      "../tea-two/x",
      "refs",
      "",
      "no",
      "a\0",
      box.at(`${TEA}/same`),
    ]
  ) {
    assert.throws(() => readBundledFile(skill, file), /not a bundled file/, file);
  }
});

test("a loose skill has no files, and a disabled or unknown one is a no", (box) => {
  box.write("proj/.pi/skills/loose.md", manifest("loose"));
  box.skill(TEA, { extra: "enabled: false\n" });
  const { skill, files } = showSkill(box.catalog(), "loose");
  assert.deepEqual(files, []);
  assert.throws(() => readBundledFile(skill, "tea/SKILL.md"), { exitCode: 2 });
  assert.throws(() => showSkill(box.catalog(), "tea"), { exitCode: 1, message: /turned off/ });
  assert.throws(() => showSkill(box.catalog(), "lose"), { exitCode: 1, message: /Did you mean "loose"/ });
});

posixTest("a mapping reaches the location and the folder, but not the body", (box) => {
  box.skill(TEA, { body: box.at("proj/x") });
  const { skill, text } = showSkill(box.catalog(), "tea", { mapPath: [".=/app"] });
  assertHas(skill, { path: "/app/.pi/skills/tea/SKILL.md", dir: "/app/.pi/skills/tea" });
  assert.equal(text.split(box.top).length, 2);
});
