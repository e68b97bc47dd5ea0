/** One request to `serve`: from its line to the command that it runs, with all that it may not do. */

import { DISK } from "../fs/file_system.ts";
import { optionsInObject, overlayOptions } from "../options/file.ts";
import { namesAPath, type OptionName, type OptionValues } from "../options/table.ts";
import { NAME_TEXT, objectOf, TEXTS, valueType } from "../options/values.ts";
import { strictJson } from "../parse/json.ts";
import { diagnostic, SkillrootError, usageError } from "../util/diagnostic.ts";
import { type Host, resolveTyped } from "../util/host.ts";
import { jsonLine } from "../util/print_json.ts";
import { didYouMean } from "../util/suggest.ts";
import { decodeText, orList, quote } from "../util/text.ts";
import { asList, type Fields, isFields } from "../util/values.ts";
import { readWords, wrongUsage } from "./command_line.ts";
import { COMMANDS } from "./commands.ts";
import type { Invocation } from "./invocation.ts";
import { optionsFor } from "./option_layers.ts";
import { type CommandResult, runCommand } from "./result.ts";
import { type WrittenKey, writtenKeys } from "./written_keys.ts";

/** Inline skills come with each request, and may hold pictures. */
export const MAX_REQUEST_BYTES = 32 * 2 ** 20;

const EXAMPLE = 'Send one object a line, such as {"id": 1, "command": "show", "arguments": ["deploy"], "options": {}}.';

const REQUEST = objectOf({
  id: { value: valueType("any value", () => true), help: "given back with the answer" },
  command: { value: NAME_TEXT, isRequired: true, help: "the command's name" },
  arguments: { value: TEXTS, help: "its arguments" },
  options: { value: objectOf({}, "open"), help: "its options, as a file of options has them" },
}, "closed");

/** What a call touches: only what the catalog serves, any file that it likes, or something that it changes. */
type CallReach = "catalog" | "files" | "writes";

const READ_THE_CATALOG = "list search why agents sources pack prompt show expand context tools call completions";

/** The commands that a request may run. One that is not here is refused. */
const REACH = new Map<string, (call: Invocation) => CallReach>([
  ...READ_THE_CATALOG.split(" ").map((name) => [name, () => "catalog" as const] as const),
  ["check", ({ flags }) => flags.fix ? "writes" : "files"],
  ["review", () => "files"],
  ["export", ({ flags }) => flags.to === undefined ? "catalog" : "writes"],
  ["lock", ({ args: [file = "-"], flags }) => flags.check ? "files" : file === "-" ? "catalog" : "writes"],
  ["trust", ({ args }) => args.length > 0 ? "writes" : "catalog"],
]);

/** What these lead to passes through the filters and the lock. Any other path might name a file that they withhold. */
const FILTERED_PATHS: readonly OptionName[] = ["cwd", "skills", "pack", "locked"];

interface ParsedRequest {
  fields: Fields;
  written: WrittenKey[];
  /** As JSON. It is written out first, since one that nests too deeply to be written is itself a bad request. */
  id: string;
}

/** `bytes` is absent for a line over the limit. */
export function parseRequest(bytes: Uint8Array | undefined, { cwd }: Host): ParsedRequest {
  if (!bytes) {
    const cause = `The request is larger than the limit of ${MAX_REQUEST_BYTES / 2 ** 20} MiB.`;
    throw new SkillrootError(2, diagnostic("too-large", cwd, cause, "Send less at a time."));
  }
  const line = decodeText(bytes, "<stdin>");
  if (typeof line !== "string") throw usageError(cwd, "The request is not UTF-8 text.", EXAMPLE);
  const fields = strictJson(line);
  if (!isFields(fields)) throw usageError(cwd, "The request is not a JSON object.", EXAMPLE);
  const written = writtenKeys(line);
  if (typeof fields.id !== "number") return { fields, written, id: jsonLine(fields.id ?? null) };
  // Other languages count further than JavaScript can, so a number goes back as it was written.
  const { valueAt } = written.findLast(({ keys }) => keys.length === 1 && keys[0] === "id")!;
  return { fields, written, id: /[^\s,}]+/.exec(line.slice(valueAt))![0] };
}

/** `own` are the server's options, with absolute paths. They lie beneath the request's. */
export async function runRequest(
  request: ParsedRequest,
  own: OptionValues,
  invocation: Invocation,
): Promise<CommandResult> {
  const { host } = invocation;
  assertWellFormed(request, host);
  const { fields } = request;
  const [name, args] = [fields.command as string, (fields.arguments ?? []) as string[]];
  const command = COMMANDS.find((spec) => spec.name === name);
  const reachOf = REACH.get(name);
  if (!command || !reachOf) {
    const hint = (!command && didYouMean(name, REACH.keys())) || `Ask for ${orList([...REACH.keys()])}.`;
    throw usageError(host.cwd, `A request cannot run ${quote(name)}.`, hint);
  }
  // One argument too many is as wrong as thousands.
  const { fault } = readWords(command, ["--", ...args.slice(0, asList(command.args).length + 1)], []);
  if (fault) throw wrongUsage(host.cwd, name, fault);

  const asked = optionsInObject((fields.options ?? {}) as Fields, host.cwd, name);
  if (asked.cwd) asked.cwd = resolveTyped(host, asked.cwd, own.cwd);
  Object.assign(invocation, { command: name, args });
  invocation.flags = { ...await optionsFor(name, overlayOptions(own, asked), host), json: true };
  assertAllowed(reachOf(invocation), asked, own, invocation);
  return runCommand(command, invocation);
}

/** A mistyped or repeated key must not pass in silence, since it may have held a filter. */
function assertWellFormed({ fields, written }: ParsedRequest, { cwd }: Host): void {
  const known = new Set<string>();
  for (const path of written.map(({ keys }) => keys.join("."))) {
    if (known.has(path)) throw usageError(cwd, `The key ${quote(path)} is repeated.`, "Keep one of the two.");
    known.add(path);
  }
  const fault = REQUEST.faultIn(fields);
  if (!fault) return;
  const key = quote(fault.where.join("."));
  const cause = fault.expected ? `The request needs ${fault.expected} as ${key}.` : `A request has no key ${key}.`;
  throw usageError(cwd, cause, fault.suggestion ?? EXAMPLE);
}

function assertAllowed(reach: CallReach, asked: OptionValues, own: OptionValues, call: Invocation): void {
  const { host, args, flags } = call;
  const refuse = (cause: string, hint: string): never => {
    throw usageError(host.cwd, `A request cannot ${cause}.`, hint);
  };
  const resolved = (path: string): string => resolveTyped(host, path, resolveTyped(host, flags.cwd ?? "."));
  if (reach === "writes") refuse("write anything", "Run the command itself.");
  if (own.approve === false && asked.approve) refuse("lift the server's --no-approve", 'Remove "approve".');
  if (own.locked && asked.locked && resolved(asked.locked) !== own.locked) {
    refuse("replace the server's lock", 'Remove "locked".');
  }

  const pathOptions = (Object.keys(asked) as OptionName[]).filter((name) => asked[name] && namesAPath(name));
  const unfiltered = reach === "files" ? call.command : pathOptions.find((name) => !FILTERED_PATHS.includes(name));
  if (unfiltered && (own.include || own.exclude || own.locked)) {
    const hint = "Give the filter or lock in each request instead.";
    refuse(`use ${quote(unfiltered)}, which reads past the server's filter or lock`, hint);
  }

  // To read /dev/stdin would take the next requests, and any other pipe could hold up every answer.
  const named = pathOptions.flatMap((name) => asList<unknown>(asked[name])).concat(reach === "files" ? args : []);
  for (const path of named.filter((value) => typeof value === "string").map(resolved)) {
    if (DISK.exists(path) && !DISK.isFile(path) && !DISK.isFolder(path)) {
      refuse(`read ${quote(path)}, which is no file or folder`, "Name a regular file.");
    }
  }
}
