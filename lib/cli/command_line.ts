/** From the words of a command line to the options that a command runs with. The only module that imports `commander`. */

import { Argument, Command, CommanderError, Option } from "commander";
import { isTakenBy, OPTION_NAMES, type OptionName, optionRow, type OptionValues } from "../options/table.ts";
import { type SkillrootError, usageError } from "../util/diagnostic.ts";
import { nearestNames } from "../util/suggest.ts";
import { quote } from "../util/text.ts";
import { type Fields, isFields } from "../util/values.ts";
import type { CommandSpec } from "./commands.ts";

/** A flag, with the name of the option that it sets. */
export type Flag = Option & { sets: OptionName };

export interface CommandLine {
  args: string[];
  /** In the order typed. A switch has no text. */
  typed: { flag: Flag; text?: string }[];
  wantsHelp?: boolean;
  /** What is wrong with the line, apart from the values of its flags. The other parts hold what could be read. */
  fault?: CommanderError;
}

export function flagsOf(command: string): Flag[] {
  return OPTION_NAMES.filter((name) => isTakenBy(command, name)).flatMap((sets) => {
    const { flag, off, help } = optionRow(sets);
    if (!flag) return [];
    const on = new Option(flag, help);
    return (off ? [on, new Option(`--no-${on.name()}`, off)] : [on]).map((it) => Object.assign(it, { sets }));
  });
}

export function readWords(
  { name, args = [] }: CommandSpec,
  words: readonly string[],
  flags: Flag[] = flagsOf(name),
): CommandLine {
  // Commander's own suggestions sort by locale, and the binary has no locale tables.
  const parser = new Command(name).helpOption(false).showSuggestionAfterError(false)
    .exitOverride().configureOutput({ writeErr() {} });
  const line: CommandLine = { args: [], typed: [] };
  for (const { usage, choices } of args) {
    parser.addArgument(choices ? new Argument(usage).choices(choices) : new Argument(usage));
  }
  parser.option("-h, --help").on("option:help", () => line.wantsHelp = true);
  for (const flag of flags) {
    parser.addOption(flag).on(`option:${flag.name()}`, (text?: string) => line.typed.push({ flag, text }));
  }
  try {
    parser.parse(words, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    line.fault = error;
  }
  return { ...line, args: parser.args };
}

export function wrongUsage(cwd: string, command: string, { message }: CommanderError): SkillrootError {
  const cause = message.replace(/^error: (.)(.*?)\.?$/s, (_, first, rest) => `${first.toUpperCase()}${rest}.`);
  const unknown = /^Unknown option '--([^=']{3,})/.exec(cause)?.[1];
  const nearest = unknown && nearestNames(unknown, [...flagsOf(command).map((flag) => flag.name()), "help"])[0];
  return usageError(cwd, cause, nearest ? `Did you mean --${nearest}?` : `See "skillroot ${command} --help".`);
}

export function optionsFromFlags(typed: CommandLine["typed"], cwd: string): OptionValues {
  const options: Fields = {};
  for (const { flag: { sets: name, flags, negate }, text } of typed) {
    const type = optionRow(name).value;
    const value = text === undefined ? !negate : type.fromText(text);
    const fault = type.faultIn(value);
    if (fault) {
      const hint = fault.suggestion ?? `Give ${fault.expected}.`;
      throw usageError(cwd, `${quote(text!)} is wrong for ${flags}.`, hint);
    }
    const earlier = options[name];
    if (Array.isArray(earlier)) options[name] = earlier.concat(value);
    else options[name] = isFields(earlier) && isFields(value) ? { ...earlier, ...value } : value;
  }
  return options;
}
