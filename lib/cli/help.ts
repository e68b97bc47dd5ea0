/** Answers a command line that runs nothing: with a page of help, or with what was probably meant. */

import { optionRow } from "../options/table.ts";
import { usageError } from "../util/diagnostic.ts";
import type { Host } from "../util/host.ts";
import { nearestNames } from "../util/suggest.ts";
import { quote } from "../util/text.ts";
import { type Flag, flagsOf } from "./command_line.ts";
import { COMMAND_GROUPS, COMMANDS, type CommandSpec } from "./commands.ts";
import { blocks, heading, table, wrap } from "./layout.ts";
import { Screen, STDOUT } from "./terminal.ts";

const DESCRIPTION = "Finds an agent's skills, templates and instruction files, and turns them into a system prompt.";
const EXAMPLES = ["list", "why deploy", "prompt --tools read,bash", "help prompt", "help flags"];
const ABOUT_FLAGS = "Every command takes these flags. Each is also a key of the JSON files that --options and " +
  "SKILLROOT_OPTIONS name.";
const FLAG_EXAMPLES = ['list --scope "" --skills /opt/skills --exclude "*-admin"', "prompt --options tenant.json"];
const WIDEST_HELP = 100;
const ROOM_FOR_A_DESCRIPTION = 36;

interface HelpPage {
  usage: string;
  about: string;
  /** By their titles. All are aligned with each other. */
  lists: Record<string, [term: string, description: string][]>;
  /** Whether to name the flags that every command takes. */
  namesCommonFlags?: boolean;
  examples: readonly string[];
}

/** The help that `argv` asks for. If it asks for none it names no command, and this throws. */
export function helpFor(argv: readonly string[], host: Host): string {
  const isHelpCommand = argv[0] === "help";
  const name = argv[isHelpCommand ? 1 : 0];
  const command = COMMANDS.find((spec) => spec.name === name);
  if (!isHelpCommand && !argv.includes("--help") && !argv.includes("-h")) {
    throw usageError(host.cwd, ...commandFault(argv));
  }
  if (command) return render(commandPage(command), host);
  if (name === "flags") {
    const lists = { Flags: flagsOf("").map(flagItem) };
    return render({ usage: "COMMAND [FLAG...]", about: ABOUT_FLAGS, lists, examples: FLAG_EXAMPLES }, host);
  }
  if (isHelpCommand && name && name !== "help" && !name.startsWith("-")) {
    throw usageError(host.cwd, ...commandFault([name]));
  }
  return render(overview(), host);
}

function commandFault(argv: readonly string[]): [cause: string, hint: string] {
  const [first] = argv;
  const names = COMMANDS.map(({ name }) => name);
  if (first === undefined) return ["A command is needed.", `Choose from ${names.join(", ")}.`];
  const isFlag = first.startsWith("-");
  if (isFlag && argv.some((word) => names.includes(word))) {
    return [`${quote(first)} comes before the command.`, "Put flags after the command's name."];
  }
  const [nearest] = nearestNames(first, isFlag ? ["--version", "--help"] : [...names, "help"]);
  const hint = nearest ? `Did you mean ${nearest}?` : 'See "skillroot --help".';
  return [`There is no ${isFlag ? "flag" : "command"} ${quote(first)}.`, hint];
}

function overview(): HelpPage {
  const lists: HelpPage["lists"] = {
    Flags: [["-V, --version", "print the version"], ["-h, --help", "show this help"]],
  };
  for (const [title, commands] of Object.entries(COMMAND_GROUPS)) {
    lists[title] = commands.map(({ name, args = [], summary }) => [
      [name, ...args.filter(({ choices }) => !choices).map(({ usage }) => usage)].join(" "),
      summary,
    ]);
  }
  Object.values(lists).at(-1)!.push(["help [COMMAND]", "show a command's flags and examples"]);
  return { usage: "COMMAND [FLAG...]", about: DESCRIPTION, lists, examples: EXAMPLES };
}

function commandPage({ name, args = [], summary, examples }: CommandSpec): HelpPage {
  const own = flagsOf(name).filter((flag) => optionRow(flag.sets).commands !== "all").map(flagItem);
  const usage = [name, "[FLAG...]", ...args.map(({ usage }) => usage)].join(" ");
  return { usage, about: summary, lists: own.length > 0 ? { Flags: own } : {}, namesCommonFlags: true, examples };
}

function flagItem({ sets, flags, description }: Flag): [string, string] {
  const repeats = (optionRow(sets).value.isList && !flags.endsWith("<LIST>")) || flags.includes("=");
  return [flags, repeats ? `${description} (repeatable)` : description];
}

function render({ usage, about, lists, namesCommonFlags, examples }: HelpPage, host: Host): string {
  const screen = new Screen(host, STDOUT, WIDEST_HELP, 80);
  const termWidth = Math.max(...Object.values(lists).flat().map(([term]) => term.length));
  // On a narrow screen a description goes below its term, where it has room.
  const lines = (items: [string, string][]): string[] =>
    screen.width - termWidth >= ROOM_FOR_A_DESCRIPTION
      ? table(screen, items.map(([term, description]) => [term.padEnd(termWidth), description]), "wrap")
      : items.flatMap(([term, description]) => [`  ${term}`, ...wrap(screen, description, 6)]);
  const common = flagsOf("").map(({ long, short }) => short ?? long).join(", ");
  return blocks(
    [`${heading(screen, "Usage:")} skillroot ${usage}`],
    wrap(screen, about),
    ...Object.entries(lists).map(([title, items]) => [heading(screen, `${title}:`), ...lines(items)]),
    namesCommonFlags
      ? [heading(screen, "Common flags:"), ...wrap(screen, `${common}. See "skillroot help flags".`, 2)]
      : [],
    [heading(screen, "Examples:"), ...examples.map((example) => `  skillroot ${example}`)],
  );
}
