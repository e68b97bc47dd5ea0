/** Fills in a body: its placeholders, the output of its commands, and the files that it names. It runs nothing. */

import type { Skill } from "../parse/skill.ts";
import type { Template } from "../parse/template.ts";
import { diagnostic } from "../util/diagnostic.ts";
import { withoutHiddenText } from "../util/hidden_text.ts";
import { MAX_PATH_LENGTH } from "../util/limits.ts";
import { abridged, firstCharacters, quote, withLf } from "../util/text.ts";
import { type Action, ACTION_SYNTAXES, blanked } from "./actions.ts";
import type { TypedArguments } from "./arguments.ts";
import { attachedFiles, type NamedPath } from "./attachments.ts";
import { assertFits, type Placeholder, placeholdersOf, type Replacement, styleOf } from "./placeholders.ts";
import type { SkillRequest } from "./request.ts";
import { fillCommand, type ShellValue } from "./shell/fill.ts";

const LONGEST_QUOTE = 100;

export interface FilledBody {
  text: string;
  /** What to add if no body has a place for the arguments. It is absent if this one has. */
  appended?: string;
  /** The files that it names, ready for the model. */
  attached: string[];
  /** Each command that it asks for, in order. */
  commands: AskedCommand[];
  /** Whether it comes back after a compaction. It then brings no file again. */
  isRestored: boolean;
  /** The offset in the body that an offset in `text` comes from. */
  offsetInBody(offset: number): number;
}

export interface AskedCommand {
  /** With its values quoted, if it is safe. Otherwise as written. */
  command: string;
  isSafe: boolean;
  output?: string;
}

/** Without `typed`, the placeholders for arguments stay, except in commands. */
export function fillBody(
  request: SkillRequest,
  item: Skill | Template,
  body: string,
  typed?: TypedArguments,
  isRestored: boolean = false,
): FilledBody {
  const style = styleOf(request.catalog.store, item);
  const commandStyle = "dir" in item ? "claude" : style;
  const actions = (commandStyle ? ACTION_SYNTAXES[commandStyle].commands(body) : [])
    .filter(({ inner }) => body.slice(...inner).trim());
  const { placeholders, appended } = placeholdersOf(request, item, body, typed, actions);

  const inCommands = placeholdersByAction(actions, placeholders);
  const commands = actions.map((action, index) => askedCommand(request, item, body, action, inCommands[index]));
  const taken = new Set(inCommands.flat());
  const inText = placeholders.filter((placeholder) => !taken.has(placeholder));
  const filled = [...inText, ...inCommands.filter((_, index) => commands[index].isSafe).flat()];
  const replacements = [...inText, ...actions.map((action, index) => inPlaceOf(body, action, commands[index]))];

  // Only an agent's own folders have a style, so a named folder, an archive or a row brings no file.
  const words = style && !isRestored && body.includes("@")
    ? ACTION_SYNTAXES[style].files(blanked(body, actions)).filter(({ offset, end }) => end - offset <= MAX_PATH_LENGTH)
    : [];
  const named = placeholdersByAction(words, inText).map((within, index) => namedPath(body, words[index], within));
  return {
    ...replaced(body, replacements.sort((a, b) => a.start - b.start), item.path),
    appended: filled.some(({ kind }) => kind === "argument") ? undefined : appended,
    attached: attachedFiles(request, item, named),
    commands,
    isRestored,
  };
}

/** The commands that the host may run, and has not. */
export function pendingAmong(commands: readonly AskedCommand[]): string[] {
  const waiting = commands.filter(({ isSafe, output }) => isSafe && output === undefined);
  return [...new Set(waiting.map(({ command }) => command))];
}

/** One line that names the commands with no output, if there are any. */
export function notRunLine({ commands, isRestored }: FilledBody): string {
  const missing = new Set(commands.filter(({ output }) => output === undefined).map(({ command }) => command));
  if (missing.size === 0) return "";
  const names = Array.from(missing, (command) => JSON.stringify(abridged(command, LONGEST_QUOTE))).join(", ");
  return `[These commands were not run${
    isRestored ? " again" : ""
  }, so the text has them in place of their output: ${names}]`;
}

/** For each action, the placeholders in it. Both lists are in order. */
function placeholdersByAction(actions: readonly Action[], placeholders: readonly Placeholder[]): Placeholder[][] {
  let next = 0;
  return actions.map(({ inner: [start, end] }) => {
    while (placeholders[next]?.start < start) next++;
    const first = next;
    while (placeholders[next]?.end <= end) next++;
    return placeholders.slice(first, next);
  });
}

function askedCommand(
  { options: { outputs = {} }, report }: SkillRequest,
  item: Skill | Template,
  body: string,
  { inner: [start, end] }: Action,
  placeholders: readonly Placeholder[],
): AskedCommand {
  const [pieces, values]: [string[], ShellValue[]] = [[""], []];
  let done = start;
  for (const { kind, text, words, ...place } of placeholders) {
    pieces[values.length] += body.slice(done, place.start) + (kind === "escape" ? text : "");
    done = place.end;
    if (kind === "escape") continue;
    values.push({ text: visible(text), words: words?.map(visible), isTrusted: kind === "folder" });
    pieces.push("");
  }
  pieces[values.length] = (pieces[values.length] + body.slice(done, end)).trimEnd();
  pieces[0] = pieces[0].trimStart();

  const lacksFolder = placeholders.find(({ kind }) => kind === "missing");
  const command = lacksFolder ? undefined : fillCommand(pieces.map(visible), values)?.replace(/(?<=[^\\ ]) $/, "");
  if (command) return { command, isSafe: true, output: Object.hasOwn(outputs, command) ? outputs[command] : undefined };

  const written = body.slice(start, end).trim();
  const [fault, hint] = lacksFolder
    ? [
      `names ${lacksFolder.text}, which stands for no folder here`,
      "Load a plugin through its agent, with --as. Export a skill that has no folder, and say where with --map-path.",
    ]
    : ["cannot be filled in so that each argument stays data", "Give the argument to a program as a word of its own."];
  const cause = `The command ${quote(firstCharacters(written, LONGEST_QUOTE))} ${fault}, so it is not pending.`;
  report(diagnostic("not-pending", item.path, cause, hint));
  return { command: written, isSafe: false };
}

/** The person who approves a command must see all of it. */
function visible(text: string): string {
  return withoutHiddenText(text.toWellFormed());
}

function inPlaceOf(body: string, { offset, end, inner }: Action, { command, output }: AskedCommand): Replacement {
  if (output !== undefined) return { start: offset, end, text: withLf(output).trimEnd() || "(no output)" };
  const written = body.slice(...inner);
  const start = inner[1] - written.trimStart().length;
  return { start, end: start + written.trim().length, text: command };
}

function namedPath(body: string, { inner: [start, end] }: Action, placeholders: readonly Placeholder[]): NamedPath {
  const word = placeholders.reduceRight(
    (word, { hostPath, text, ...place }) =>
      word.slice(0, place.start - start) + (hostPath ?? text) + word.slice(place.end - start),
    body.slice(start, end),
  );
  return { word, hasArgument: placeholders.some(({ kind }) => kind === "argument") };
}

function replaced(body: string, replacements: Replacement[], path: string): Pick<FilledBody, "text" | "offsetInBody"> {
  let [text, done] = ["", 0];
  /** Where each value is in the text, and where what it replaced ends in the body. */
  const values = [{ start: -1, end: 0, endInBody: 0 }];
  for (const { start, end, text: value } of replacements) {
    text += body.slice(done, start) + value;
    done = end;
    values.push({ start: text.length - value.length, end: text.length, endInBody: end });
    assertFits(text.length, path);
  }
  return {
    text: text + body.slice(done),
    offsetInBody(offset) {
      const { end, endInBody } = values.findLast(({ start }) => start < offset)!;
      return endInBody + Math.max(0, offset - end);
    },
  };
}
