import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/toolchain.ts";
import { json, run } from "../support/cli.ts";
import { codes, posixTest, test } from "../support/sandbox.ts";
import { assertSnapshot } from "../support/snapshot.ts";

posixTest("snapshot: each command on the example", (box) => {
  cpSync(join(ROOT, "examples/project"), box.at("proj"), { recursive: true });
  cpSync(join(ROOT, "examples/pack"), box.at("pack"), { recursive: true });
  const commands = [
    "prompt --date 2030-01-02",
    "list",
    "sources",
    "pack",
    "pack --mcp-config",
    "why commit-message",
    "why haiku",
    "search rename a column",
    "show release-notes references/headings.md",
    "expand review -- --cart.ts",
    "check",
    "trust",
  ];
  box.env.UAR_BUILTIN_SKILLS_DIR = "../pack/skills";
  const transcript = commands.map((line) => {
    const { stdout, stderr } = run(box, line.split(" "));
    return `$ skillroot ${line}\n${stdout}${stderr.replace(/^(?=.)/gm, "stderr: ")}`;
  });
  assertSnapshot(box, "commands", transcript.join("\n"));
});

posixTest("snapshot: check in each format, with text that must stay text", (box) => {
  box.skill("proj/s/a,b:c%/mate", { name: '"::error::{0}%0A[x](y)"' });
  box.skill("proj/s/茶", { description: "Brews: 緑茶", body: "See [notes](notes.md)." });
  for (const format of ["text", "github", "sarif"]) {
    const { stdout, stderr } = run(box, ["check", "s", "--format", format], { status: 1 });
    assert.equal(stderr, "");
    assertSnapshot(box, `check_${format}`, stdout.replace(/"version": "0[^"]*"/, '"version": "0"'));
  }
});

posixTest("check never quotes a file that is not a skill", (box) => {
  box.link("proj/.pi/settings.json", box.write("home/key", "PRIVATE"));
  box.link("proj/s/a/SKILL.md", box.at("home/key"));
  assert.doesNotMatch(run(box, ["check", "--skills", "s"], { status: 1 }).stdout, /PRIVATE/);
});

test("list --bodies adds each body, and reports one that cannot be read", (box) => {
  box.skill("proj/.pi/skills/a");
  box.write(
    "proj/.pi/skills/b/SKILL.md",
    new Uint8Array([...new TextEncoder().encode("---\ndescription: B.\n---\n"), 0xff]),
  );
  box.write("proj/.pi/prompts/t.md", "\nGo.\n");
  const result = json(box, ["list", "--bodies"]);
  assert.deepEqual([...result.skills, ...result.templates].map(({ body }) => body), ["Boil water.", null, "Go."]);
  assert.deepEqual(codes(result), ["not-utf8"]);
});

posixTest("show FILE gives the exact bytes", (box) => {
  box.skill("proj/.pi/skills/a");
  box.write("proj/.pi/skills/a/x.bin", new Uint8Array([0xff, 0, 13, 10, 27]));
  run(box, ["show", "a", "x.bin"], { shell: '"$@" | cmp - .pi/skills/a/x.bin' });
  assert.equal(json(box, ["show", "a", "x.bin"]).file.base64, "/wANChs=");
});
