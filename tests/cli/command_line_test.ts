import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Argument, Command } from "commander";
import { splitWords, usageFault } from "../../lib/cli/command_line.ts";
import { COMMANDS, type CommandSpec, type Flag, flagsOf, flagUsage } from "../../lib/cli/commands.ts";
import { runs } from "../support/property.ts";

const ODD_WORDS = ["", "x", "a,b", "a=b", "7", "-1", "-.5e3", "-", "--", "-h", "--help", "-V", "-Cx", "--json"];

/** The arguments and flags of a line, or `undefined` for one that runs nothing. */
function ours([name, ...words]: string[]) {
  const line = splitWords(name, words);
  const fault = usageFault(COMMANDS.find((command) => command.name === name)!, line);
  return fault ? undefined : { args: line.args, typed: line.typed };
}

function commanders([name, ...words]: string[]) {
  const command = new Command(name).exitOverride().configureOutput({ writeOut() {}, writeErr() {} });
  const typed: object[] = [];
  for (const { usage, choices } of COMMANDS.find((spec) => spec.name === name)!.args ?? []) {
    command.addArgument(choices ? new Argument(usage).choices(choices) : new Argument(usage));
  }
  for (const flag of flagsOf(name)) {
    command.option(flagUsage(flag)).on(`option:${flag.long}`, (text) => typed.push({ flag, text }));
  }
  try {
    return { args: command.action(() => {}).parse(words, { from: "user" }).args, typed };
  } catch {
    return undefined;
  }
}

function uses({ long, short, placeholder }: Flag) {
  const names = [`--${long}`, ...short ? [`-${short}`] : []];
  return fc.tuple(fc.constantFrom(...names), fc.constantFrom(...ODD_WORDS), fc.nat(4))
    .map(([name, text, form]) => form === 0 ? [`${name}=${text}`] : placeholder ? [name, text] : [name]);
}

function lines({ name, args = [] }: CommandSpec) {
  const words = fc.constantFrom(...args.flatMap(({ choices = [] }) => choices), "x", "y", ...ODD_WORDS);
  const part = fc.oneof(fc.oneof(...flagsOf(name).map(uses)), words.map((word) => [word]));
  return fc.array(part, { maxLength: 5 }).map((parts) => [name, ...parts.flat()]);
}

Deno.test("a line is read as commander reads it", () => {
  fc.assert(
    fc.property(fc.oneof(...COMMANDS.map(lines)), (argv) => assert.deepEqual(ours(argv), commanders(argv))),
    runs(5000),
  );
});

Deno.test("every example in the help is right usage", () => {
  for (const example of COMMANDS.flatMap(({ examples }) => examples)) {
    const argv = example.split(/ [<>|]/)[0].match(/"[^"]*"|'[^']*'|\S+/g)!.map((word) => word.replaceAll('"', ""));
    assert.ok(ours(argv), example);
    assert.deepEqual(ours(argv), commanders(argv), example);
  }
});
