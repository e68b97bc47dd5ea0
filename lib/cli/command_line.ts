/** From the words of a command line to the options that a command runs with. */

import { dirname } from "node:path";
import { DISK, readStdin } from "../fs/file_system.ts";
import { optionRow, type OptionValues } from "../options/table.ts";
import { createHost } from "../trust/places.ts";
import { orThrow, usageError } from "../util/diagnostic.ts";
import { type Host, pathVariable, resolveTyped } from "../util/host.ts";
import { orList, plural, quote } from "../util/text.ts";
import { type Fields, isFields, once } from "../util/values.ts";
import { type CommandArgument, type CommandSpec, type Flag, flagsOf, flagUsage } from "./commands.ts";

const NEGATIVE_NUMBER = /^-\d*\.?\d+(?:e[+-]?\d+)?$/;

export interface CommandLine {
  args: string[];
  /** In the order typed. A switch has no text. */
  typed: { flag: Flag; text?: string }[];
  /** The words that look like flags, and are none of the command's. */
  unknown: string[];
  /** The last word, if it is a flag that lacks its value. */
  unfinished?: Flag;
}

/** Tells flags from arguments, and refuses nothing. A library for this would take a quarter of a short run to load. */
export function splitWords(command: string, [...words]: readonly string[]): CommandLine {
  const known = once(() => flagsOf(command));
  const line: CommandLine = { args: [], typed: [], unknown: [] };
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === "--") line.args = line.args.concat(words.splice(0));
    else if (word === "-" || !word.startsWith("-") || NEGATIVE_NUMBER.test(word)) line.args.push(word);
    else {
      const [name, attached] = flagIn(word);
      const flag = known().find(({ long, short }) => name === `--${long}` || (short && name === `-${short}`));
      const text = attached ?? (flag?.placeholder && words.shift());
      if (!flag || (!flag.placeholder && text !== undefined)) line.unknown.push(word);
      else if (flag.placeholder && text === undefined) line.unfinished = flag;
      else line.typed.push({ flag, text });
    }
  }
  return line;
}

/** A value may be attached to its flag, as in `--cwd=DIR` and `-CDIR`. */
function flagIn(word: string): [name: string, attached?: string] {
  if (!word.startsWith("--")) return [word.slice(0, 2), word.slice(2) || undefined];
  const equals = word.indexOf("=");
  return equals < 0 ? [word] : [word.slice(0, equals), word.slice(equals + 1)];
}

/** What is wrong with a line, apart from the values of its flags. */
export function usageFault({ name, args: wanted = [] }: CommandSpec, line: CommandLine): string | undefined {
  const { args, unknown, unfinished } = line;
  if (unfinished) return `${flagUsage(unfinished)} lacks its value.`;
  if (unknown.length > 0) return `${name} has no flag ${quote(unknown[0])}.`;
  for (const [index, { usage, choices }] of wanted.entries()) {
    const arg = args[index];
    if (arg === undefined && usage.startsWith("<")) return `${name} needs ${usage}.`;
    if (arg !== undefined && choices && !choices.includes(arg)) {
      return `${name} takes ${orList(choices)}, not ${quote(arg)}.`;
    }
  }
  if (args.length <= wanted.length || wanted.some(isVariadic)) return undefined;
  return `${name} takes ${plural(wanted.length, "argument")}, so ${quote(args[wanted.length])} is one too many.`;
}

export function isVariadic({ usage }: CommandArgument): boolean {
  return usage.includes("...");
}

export function optionsFromFlags(typed: CommandLine["typed"], cwd: string): OptionValues {
  const options: Fields = {};
  for (const { flag: { name, long, placeholder, isOff }, text } of typed) {
    const type = optionRow(name).value;
    const value = text === undefined ? !isOff : type.fromText(text);
    const fault = type.faultIn(value);
    if (fault) {
      const hint = fault.suggestion ?? `Give ${fault.expected}.`;
      throw usageError(cwd, `${quote(text!)} is wrong for --${long} ${placeholder}.`, hint);
    }
    const earlier = options[name];
    if (Array.isArray(earlier)) options[name] = earlier.concat(value);
    else options[name] = isFields(earlier) && isFields(value) ? { ...earlier, ...value } : value;
  }
  return options;
}

/**
 * The flags, over each `--options` in turn, over the file that `SKILLROOT_OPTIONS` names.
 *
 * That file outlives any one working folder, so paths in it start at its own folder, and `-C` does not move it. A
 * project could otherwise supply the operator's lock, or the options themselves.
 */
export async function withOptionsFiles(flags: OptionValues, command: string, start: Host): Promise<OptionValues> {
  const lowest = pathVariable(start, "SKILLROOT_OPTIONS");
  if (!lowest && !flags.options) return flags;
  const { overlayOptions, parseOptionsFile, withPathsResolved } = await import("../options/file.ts");
  const read = (path: string): OptionValues => parseOptionsFile(orThrow(DISK.namedText(path)), path, command);
  const moved = hostIn(start, flags.cwd);
  const layers = [
    lowest ? withPathsResolved(read(lowest), (path) => resolveTyped(start, path, dirname(lowest))) : {},
    ...(flags.options ?? []).map((file) =>
      file === "-"
        ? parseOptionsFile(orThrow(readStdin("<stdin>")), "<stdin>", command)
        : read(resolveTyped(moved, file))
    ),
    flags,
  ];
  return layers.reduce(overlayOptions);
}

/** The host after `-C`. */
export function hostIn(start: Host, cwd: string = "."): Host {
  return createHost({ ...start, cwd: resolveTyped(start, cwd) });
}
