/** What a person's message becomes: each template or skill that it invokes, with the arguments in it. */

import type { Catalog } from "../load/catalog.ts";
import { findByName, itemNamed } from "../load/lookup.ts";
import { checkOptions, checkParameter } from "../options/check.ts";
import { TEXT, TEXTS } from "../options/values.ts";
import { isVisible, type Skill } from "../parse/skill.ts";
import type { Template } from "../parse/template.ts";
import { type Diagnostic, diagnostic, SkillrootError, withSeverity } from "../util/diagnostic.ts";
import { withoutHiddenText } from "../util/hidden_text.ts";
import { inertText } from "../util/markup.ts";
import { didYouMean } from "../util/suggest.ts";
import { quote } from "../util/text.ts";
import { booleanOf, firstDefined, memoized, once } from "../util/values.ts";
import type { TypedArguments } from "./arguments.ts";
import { notRunLine, pendingAmong } from "./fill.ts";
import { writeUseMark } from "./marks.ts";
import { LEADING_COMMAND, mentionsIn } from "./mentions.ts";
import { REQUEST_KEYS, type RequestOptions, SkillRequest } from "./request.ts";
import { describeInvoked, digestsOf, type Invoked, paragraphs, type Use, useOf, wholeSkillText } from "./skill_text.ts";

export const SKILL_PREFIX = "skill:";

/** A command, as the message that it stands for. */
export interface Expansion {
  /** What to send as the user's message. */
  text: string;
  /** What it invoked, in order. */
  used: Invoked[];
  /** The shell commands that those ask for, and that `outputs` lacks. Ask again with the output of each that you run. */
  pending: string[];
  /** Marks to give back as `seen`. */
  delivered: string[];
  /** Findings about these templates and skills. Those of discovery are in the catalog. */
  diagnostics: Diagnostic[];
}

type Invocable = Skill | Template;

/**
 * A template with its arguments filled in. `skill:NAME`, or a name that no template has, gives that skill.
 *
 * `command` is a name, or a line as typed: `/NAME args`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadCatalog } from "../mod.ts";
 *
 * const catalog = loadCatalog({ cwd: "examples/project", env: {} });
 * assert.match(expandTemplate(catalog, '/review cart.ts "rounding errors"').text, /cart.ts.*rounding errors/s);
 * ```
 */
export function expandTemplate(
  catalog: Catalog,
  command: string,
  args: readonly string[] = [],
  options: RequestOptions = {},
): Expansion {
  checkParameter("command", command, TEXT);
  checkParameter("args", args, TEXTS);
  const [name, line] = splitCommand(command);
  return expandNamed(catalog, name, { line, separate: args }, checkOptions(options, REQUEST_KEYS));
}

function splitCommand(command: string): [name: string, line: string] {
  const [, name = command, line = ""] = /^\s*\/(\S*)(.*)$/s.exec(command) ?? [];
  return [name, line];
}

/** The name of the template or skill that a command asks for. */
export function invokedName(command: string): string {
  return splitCommand(command)[0].replace(/^skill:/, "");
}

/** For a caller that has the name apart from its arguments, as it must if the name holds a space. */
export function expandNamed(catalog: Catalog, name: string, typed: TypedArguments, options: RequestOptions): Expansion {
  const request = new SkillRequest(catalog, [invokedName(name)], options);
  const { templates, skills, host } = request.catalog;
  const offered = skills.filter((skill) => !options.forModel || isVisible(skill));
  const named = name.startsWith(SKILL_PREFIX)
    ? request.skill(name.slice(SKILL_PREFIX.length))
    : findByName([...templates, ...offered], name, "template or skill", host.cwd);
  if (!options.forModel && !isUserInvocable(named)) throw new SkillrootError(1, notForUsers(named));
  return expandAll(request, [named], [], typed);
}

export function isUserInvocable(item: Skill | Template): boolean {
  if (!("dir" in item)) return item.userInvocable !== false;
  return item.enabled && booleanOf(item.frontmatter["user-invocable"] ?? true) === true;
}

function notForUsers(item: Invocable): Diagnostic {
  const isOff = "dir" in item && !item.enabled;
  const [state, key] = isOff ? ["turned off", "enabled"] : ["only for the model", "user-invocable"];
  const cause = `The ${"dir" in item ? "skill" : "command"} ${quote(item.name)} is ${state}.`;
  return diagnostic("disabled", item.path, cause, `Remove "${key}: false" to use it.`);
}

/** Not a path, and not a shell's variable such as `$HOME` or `$i`. */
const MAY_BE_A_NAME = /^(?:\/|\$(?=.*\p{Ll}).)[^/\\]{2,}$/u;
/** Each unknown name is compared with every known one. */
const MOST_NEAR_MISSES = 5;

/**
 * Takes whatever a user typed. Leading `/a /b`, and `$name` outside code, invoke those templates or skills, each once.
 * Any other message comes back unchanged.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadCatalog } from "../mod.ts";
 *
 * const catalog = loadCatalog({ cwd: "examples/project", env: {} });
 * assert.equal(expandMessage(catalog, "Use $release-notes for 2.0").used[0].name, "release-notes");
 * assert.equal(expandMessage(catalog, "/usr/bin/env fails").text, "/usr/bin/env fails");
 * ```
 */
export function expandMessage(catalog: Catalog, message: string, options: RequestOptions = {}): Expansion {
  checkParameter("message", message, TEXT);
  const request = new SkillRequest(catalog, namesInMessage(message), checkOptions(options, REQUEST_KEYS));
  const find = invocableFinder(request);
  const commands = new Set<Invocable>();
  let end = 0;
  for (const [written, name] of message.matchAll(LEADING_COMMAND)) {
    const found = find("/", [name]);
    if (!found) break;
    commands.add(found);
    end += written.length;
  }
  const line = message.slice(end);
  const mentioned = new Set(mentionsIn(line).flatMap((names) => find("$", names) ?? []));
  const others = [...mentioned].filter((item) => !commands.has(item));
  const expansion = expandAll(request, [...commands], others, { line });
  return commands.size > 0 ? expansion : { ...expansion, text: paragraphs(expansion.text, message) };
}

/** Every name that a message could invoke. */
export function namesInMessage(message: string): string[] {
  const leading = Array.from(message.matchAll(LEADING_COMMAND), ([, name]) => name);
  return [...leading, ...mentionsIn(message).flat()].map(invokedName);
}

/**
 * Finds what a `/name` or `$name` invokes, given what the name may be. It warns of one that was probably meant to
 * invoke something.
 */
function invocableFinder({ catalog, report }: SkillRequest): (sign: string, names: string[]) => Invocable | undefined {
  const all = once(() => [...catalog.templates, ...catalog.skills]);
  const named = memoized((name) =>
    name.startsWith(SKILL_PREFIX) ? itemNamed(catalog.skills, name.slice(SKILL_PREFIX.length)) : itemNamed(all(), name)
  );
  // A long message may have thousands of words to try, and each search for one goes through the whole catalog.
  const keys = once(() => new Set(all().flatMap(({ name, alias = name }) => [name, alias]).map(lastPart)));
  let misses = 0;
  const nearMiss = (sign: string, name: string): Diagnostic | undefined => {
    if (!MAY_BE_A_NAME.test(sign + name) || misses++ >= MOST_NEAR_MISSES) return undefined;
    const hint = didYouMean(name, all().filter(isUserInvocable).map(({ name }) => name));
    const cause = `${quote(sign + name)} names no template or skill, so it is left as it was typed.`;
    return hint ? diagnostic("unknown-name", catalog.host.cwd, cause, hint) : undefined;
  };
  return (sign, names) => {
    const found = firstDefined(names.filter((name) => keys().has(lastPart(name))), named);
    if (found && isUserInvocable(found)) return found;
    const warning = found ? notForUsers(found) : nearMiss(sign, names.at(-1)!);
    if (warning) report(withSeverity("warning", warning));
  };
}

/** What is the same in each way to write a name: with a plugin's prefix, with `skill:`, or with neither. */
function lastPart(name: string): string {
  return name.slice(name.lastIndexOf(":") + 1).normalize();
}

/** Each command gets the arguments, which follow the last if none has a place for them. A mention gets none. */
function expandAll(
  request: SkillRequest,
  commands: Invocable[],
  mentions: Invocable[],
  typed: TypedArguments,
): Expansion {
  const uses = [
    ...commands.map((item) => useOf(request, item, typed)),
    ...mentions.map((item) => useOf(request, item)),
  ];
  request.reportUnmapped([...commands, ...mentions].filter((item) => "dir" in item));
  const appended = uses.every(({ appended }) => appended !== undefined) ? uses[0]?.appended : undefined;
  const textOf = (use: Use): string =>
    "dir" in use.item
      ? wholeSkillText(request, { ...use, appended: undefined })
      : inertText(paragraphs(use.text, notRunLine(use), ...use.attached));
  const markOf = (use: Use): string => {
    const kind = "dir" in use.item ? "invoked" : "command";
    return writeUseMark({ kind, name: use.item.name, typed: use.typed, ...digestsOf(request, use) });
  };
  return {
    text: paragraphs(...uses.map(textOf), withoutHiddenText(appended ?? "")),
    used: uses.map(({ item }) => describeInvoked(request, item)),
    pending: pendingAmong(uses.flatMap(({ commands }) => commands)),
    delivered: uses.map(markOf),
    diagnostics: request.diagnostics,
  };
}
