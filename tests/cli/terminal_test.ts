import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import stringWidth from "string-width";
import { run, terminalTest } from "../support/cli.ts";
import type { Sandbox } from "../support/sandbox.ts";

function onTerminal(box: Sandbox, columns: number, args: string[]) {
  const shell = `script -qec "stty cols ${columns}; $*" /dev/null`;
  return run(box, [...args, "--quiet"], { shell }).stdout.replaceAll("\r\n", "\n");
}

terminalTest("reports fit the width, and are coloured unless NO_COLOR is set", (box) => {
  box.skill("pack/a-skill-with-quite-a-long-name", { description: "Brews tea. ".repeat(30) });
  box.skill("pack/a-skill-with-quite-a-long-name/緑茶", { description: "緑茶🍵".repeat(50) });
  box.env.UAR_BUILTIN_SKILLS_DIR = "../pack";
  for (const columns of [40, 72]) {
    for (const args of [["list"], ["sources"], ["pack"], ["search", "tea"], ["check"], ["prompt", "--help"]]) {
      const lines = stripVTControlCharacters(onTerminal(box, columns, args)).split("\nExamples:")[0].split("\n");
      assert.deepEqual(lines.filter((line) => stringWidth(line) > columns), [], `${args} at ${columns}`);
    }
  }
  const coloured = onTerminal(box, 72, ["list"]);
  box.env.NO_COLOR = "1";
  assert.notEqual(coloured, stripVTControlCharacters(coloured));
  assert.equal(onTerminal(box, 72, ["list"]), stripVTControlCharacters(coloured));
});

terminalTest("a body's control characters reach a pipe, and never a terminal", (box) => {
  box.skill("proj/.pi/skills/tea", { body: "a\x1b[2J\x9bb" });
  box.write("proj/.pi/skills/tea/file", "a\x1b[2J\x9bb");
  for (const args of [["show", "tea"], ["show", "tea", "file"], ["expand", "skill:tea"], ["show", "tea", "--json"]]) {
    assert.ok(onTerminal(box, 80, args).includes("a\\u001b[2J\\u009bb"), args.join(" "));
  }
  assert.ok(run(box, ["show", "tea"]).stdout.includes("a\x1b[2J\x9bb"));
});
