/**
 * Answers the completion scripts. The first line is `words`, `paths` or `folders`. Each later one is a word, a tab and
 * its help.
 */

import { loadCatalog } from "../catalog/load_catalog.ts";
import { isItem } from "../load/entry.ts";
import { optionRow } from "../options/table.ts";
import { isVisible } from "../parse/skill.ts";
import { offeredTools } from "../serve/tools.ts";
import type { Host } from "../util/host.ts";
import { type CommandLine, flagsOf, optionsFromFlags, readWords } from "./command_line.ts";
import { COMMANDS } from "./commands.ts";
import { catalogOptions } from "./invocation.ts";
import { hostIn, optionsFor, withOptionsFiles } from "./option_layers.ts";
import { safeLine } from "./terminal.ts";

/** What the shell is to look up itself, or words, each with any help. */
type Completions = "paths" | "folders" | (readonly [word: string, help?: string])[];

/** `typed` starts at the command's name, and ends with the word to complete, which may be empty. */
export async function completeLine(start: Host, typed: readonly string[]): Promise<string> {
  // bash passes the words with their quotes.
  const words = typed.map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));
  const [, flag, current] = /^(?:(--[^=]+)=)?(.*)$/s.exec(words.pop() ?? "")!;
  const found = await completionsFor(start, flag ? [...words, flag] : words, current);
  if (typeof found === "string") return `${found}\n`;
  const lines = found.filter(([word]) => safeLine(word) === word)
    .map(([word, help = ""]) => `${flag ? `${flag}=` : ""}${word}\t${help}\n`);
  return `words\n${[...new Set(lines)].join("")}`;
}

async function completionsFor(start: Host, [name, ...words]: string[], current: string): Promise<Completions> {
  const commands = COMMANDS.map(({ name, summary }) => [name, summary] as const);
  if (name === undefined) return current.startsWith("-") ? [["--help"], ["--version"]] : [...commands, ["help"]];
  if (name === "help") return [...commands, ["flags"]];
  const command = COMMANDS.find((spec) => spec.name === name);
  const line = command && readWords(command, words);
  if (!line || line.fault?.code === "commander.unknownOption") return [];
  const lacksValue = line.fault?.code === "commander.optionMissingArgument";
  const flag = flagsOf(name).find(({ long, short }) => lacksValue && [long, short].includes(words.at(-1)));
  if (!flag && current.startsWith("-")) {
    return [...flagsOf(name).map(({ long, description }) => [long!, description] as const), ["--help"]];
  }

  const { args = [] } = command;
  const argument = args[line.args.length] ?? args.find(({ usage }) => usage.includes("..."));
  const kind = flag ? optionRow(flag.sets).value.completes : argument?.choices ?? argument?.completes;
  if (kind === "paths" || kind === "folders") return kind;
  if (kind === "names-or-paths" && /^[.~]|\//.test(current)) return "paths";
  if (typeof kind === "string") return (await namesFor(start, name, line, flag?.sets ?? name)).map((word) => [word]);
  const earlierItems = flag?.flags.endsWith("<LIST>") ? current.slice(0, current.lastIndexOf(",") + 1) : "";
  return (kind ?? []).map((word) => [earlierItems + word]);
}

/** The names that the option or command `subject` takes, from the sources that the line would use. */
async function namesFor(start: Host, command: string, { typed }: CommandLine, subject: string): Promise<string[]> {
  // One more --include is for a skill that the earlier ones do not keep, and stdin is the user's terminal.
  const inForce = typed.filter(({ flag, text }) => flag.sets === "include" ? subject !== "include" : text !== "-");
  const flags = await optionsFor(command, await withOptionsFiles(optionsFromFlags(inForce, start.cwd), start), start);
  const namesOf = (items: { name: string }[]): string[] => items.map(({ name }) => name);
  if (subject === "call") return namesOf(offeredTools(flags, {}));

  const options = catalogOptions({ host: hostIn(start, flags.cwd), flags });
  const { skills, templates, subagents, store } = loadCatalog({ ...options, without: ["system", "append", "context"] });
  const usable = namesOf(skills.filter(({ enabled }) => enabled));
  if (subject === "expand") return [...namesOf(templates), ...usable.map((name) => `skill:${name}`)];
  if (subject === "subagent") return namesOf(subagents);
  if (subject === "why") return namesOf(store.entries.filter(isItem));
  return subject === "pin" ? namesOf(skills.filter(isVisible)) : usable;
}
