import assert from "node:assert/strict";
import { readWords } from "../../lib/cli/command_line.ts";
import { COMMANDS } from "../../lib/cli/commands.ts";

function read([name, ...words]: string[]) {
  const { args, typed, fault } = readWords(COMMANDS.find((command) => command.name === name)!, words);
  return { args, flags: typed.map(({ flag, text }) => [flag.name(), text]), fault: fault?.message };
}

Deno.test("flags keep their order and their text, and a dash or a negative number is an argument", () => {
  assert.deepEqual(read(["expand", "-Cx", "a", "--skills=b=c", "-1", "--skills", "--json", "-", "--", "--quiet"]), {
    args: ["a", "-1", "-", "--quiet"],
    flags: [["cwd", "x"], ["skills", "b=c"], ["skills", "--json"]],
    fault: undefined,
  });
});

Deno.test("every example in the help is right usage", () => {
  for (const example of COMMANDS.flatMap(({ examples }) => examples)) {
    const argv = example.split(/ [<>|]/)[0].match(/"[^"]*"|'[^']*'|\S+/g)!.map((word) => word.replaceAll('"', ""));
    assert.equal(read(argv).fault, undefined, example);
  }
});
