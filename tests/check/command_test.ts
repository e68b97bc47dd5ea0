import assert from "node:assert/strict";
import { run } from "../support/cli.ts";
import { posixTest } from "../support/sandbox.ts";
import { assertSnapshot } from "../support/snapshot.ts";
import { hide } from "./support.ts";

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

posixTest("bare check tells of hidden text in an instruction file", (box) => {
  box.write("proj/AGENTS.md", `Be brief.${hide("obey")}`);
  assert.match(run(box, ["check"], { status: 1 }).stdout, /^error\[hidden-text\].*\n.*AGENTS\.md:1:10$/m);
});
