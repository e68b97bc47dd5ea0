/** Answers a command line that runs nothing: with a page of help, or with what was probably meant. */

import { Command, Help } from "commander";
import { optionRow } from "../options/table.ts";
import { usageError } from "../util/diagnostic.ts";
import type { Host } from "../util/host.ts";
import { nearestNames } from "../util/suggest.ts";
import { quote } from "../util/text.ts";
import { COMMAND_GROUPS, COMMANDS, flagsOf } from "./commands.ts";
import { blocks, heading, wrap } from "./layout.ts";
import { Screen, STDOUT } from "./terminal.ts";

const DESCRIPTION = "Finds an agent's skills, templates and instruction files, and turns them into a system prompt.";
const EXAMPLES = ["list", "why deploy", "prompt --tools read,bash", "help prompt", "help flags"];
const ABOUT_FLAGS = "Every command takes these flags. Each is also a key of the JSON files that --options and " +
  "SKILLROOT_OPTIONS name.";
const FLAG_EXAMPLES = ['list --scope "" --skills /opt/skills --exclude "*-admin"', "prompt --options tenant.json"];
const WIDEST_HELP = 100;
const ROOM_FOR_A_DESCRIPTION = 36;

/** The help that `argv` asks for. If it asks for none it names no command, and this throws. */
export function helpFor(argv: readonly string[], host: Host): string {
  const isHelpCommand = argv[0] === "help";
  const name = argv[isHelpCommand ? 1 : 0];
  const command = COMMANDS.find((spec) => spec.name === name);
  if (!isHelpCommand && !argv.includes("--help") && !argv.includes("-h")) {
    throw usageError(host.cwd, ...commandFault(argv));
  }
  const screen = new Screen(host, STDOUT, WIDEST_HELP, 80);
  const page = new Command("skillroot").helpOption(false).usage("COMMAND [FLAG...]").optionsGroup("Flags:");
  if (command) {
    const { args = [], summary, examples } = command;
    page.usage([name, "[FLAG...]", ...args.map(({ usage }) => usage)].join(" ")).description(summary);
    for (const flag of flagsOf(name)) if (optionRow(flag.sets).commands !== "all") page.addOption(flag);
    const common = `${flagsOf("").map(({ long, short }) => short ?? long).join(", ")}. See "skillroot help flags".`;
    return render(screen, page, examples, [heading(screen, "Common flags:"), ...wrap(screen, common, 2)]);
  }
  if (name === "flags") {
    for (const flag of flagsOf("")) page.addOption(flag);
    return render(screen, page.description(ABOUT_FLAGS), FLAG_EXAMPLES);
  }
  if (isHelpCommand && name && name !== "help" && !name.startsWith("-")) {
    throw usageError(host.cwd, ...commandFault([name]));
  }
  page.description(DESCRIPTION).option("-V, --version", "print the version").option("-h, --help", "show this help");
  for (const [title, commands] of Object.entries(COMMAND_GROUPS)) {
    for (const { name, args = [], summary } of commands) {
      const usages = args.filter(({ choices }) => !choices).map(({ usage }) => usage);
      page.commandsGroup(`${title}:`).command([name, ...usages].join(" ")).summary(summary);
    }
  }
  return render(screen, page.helpCommand("help [COMMAND]", "show a command's flags and examples"), EXAMPLES);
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

function render(screen: Screen, page: Command, examples: readonly string[], more: string[] = []): string {
  page.configureOutput({ getOutHasColors: () => screen.hasColour }).configureHelp({
    helpWidth: screen.width,
    minWidthToWrap: 0,
    styleTitle: (title) => heading(screen, title),
    // On a narrow screen a description goes below its term, where it has room.
    formatItem: (term, termWidth, description, help) =>
      screen.width - termWidth >= ROOM_FOR_A_DESCRIPTION
        ? Help.prototype.formatItem.call(help, term, termWidth, description, help)
        : [`  ${term}`, ...wrap(screen, description, 6)].join("\n"),
  });
  const commandLines = examples.map((example) => `  skillroot ${example}`);
  return blocks([page.helpInformation().trimEnd()], more, [heading(screen, "Examples:"), ...commandLines]);
}
