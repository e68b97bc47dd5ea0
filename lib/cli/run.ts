/** Runs one command line: parse, act, print, and choose the exit status. */

import { isAbsolute, resolve } from "node:path";
import process from "node:process";
import { type Diagnostic, usageError } from "../util/diagnostic.ts";
import type { Host } from "../util/host.ts";
import { prettyJson } from "../util/print_json.ts";
import { VERSION } from "../util/version.ts";
import { optionsFromFlags, readWords, wrongUsage } from "./command_line.ts";
import { COMMANDS } from "./commands.ts";
import type { Invocation } from "./invocation.ts";
import { optionsFor, withOptionsFiles } from "./option_layers.ts";
import { type CommandResult, failedResult, jsonOf, runCommand } from "./result.ts";
import { renderDiagnostics, Screen, shown, STDERR, STDOUT, stdoutFailure, write } from "./terminal.ts";

const SERVERS = ["mcp", "serve"];

interface Output {
  stdout: string | Uint8Array;
  stderr: Diagnostic[];
  status: number;
}

/** Returns the exit status, and never throws. Diagnostics come last, where a person at a terminal will see them. */
export async function runCli(argv: readonly string[], surroundings: Omit<Host, "cwd">): Promise<number> {
  let [{ stdout, stderr, status }, { host, flags }] = await answer(argv, surroundings);
  try {
    if (!write(STDOUT, stdout)) return status;
  } catch (error) {
    stderr = [...stderr, stdoutFailure(error, host.cwd)];
    status = 2;
  }
  if (stderr.length === 0) return status;
  try {
    const screen = new Screen(host, STDERR);
    // Only a person gets them folded, and pays for the libraries that wrap text.
    const layout = screen.isTerminal ? await import("./layout.ts") : undefined;
    write(STDERR, layout?.foldedDiagnostics(screen, stderr, flags.verbose) ?? renderDiagnostics(screen, stderr));
  } catch {
    // There is nowhere left to report to, and the result on stdout stands.
  }
  return status;
}

/** All of a run but its printing. */
export async function answer(argv: readonly string[], surroundings: Omit<Host, "cwd">): Promise<[Output, Invocation]> {
  const cwd = startingFolder();
  const invocation: Invocation = {
    host: { ...surroundings, cwd: cwd ?? resolve("/") },
    args: [],
    // Known before parsing, so that even wrong usage is answered in JSON.
    flags: { json: argv.slice(0, argv.includes("--") ? argv.indexOf("--") : undefined).includes("--json") },
    typed: [],
    diagnostics: [],
  };
  const output = await execute(argv, invocation, cwd !== undefined).catch((error) =>
    render(failedResult(error, invocation), invocation)
  );
  return [output, invocation];
}

function startingFolder(): string | undefined {
  try {
    return process.cwd();
  } catch {
    return undefined;
  }
}

async function execute(argv: readonly string[], invocation: Invocation, hasCwd: boolean): Promise<Output> {
  const [name, ...words] = argv;
  const start = invocation.host;
  const printing = (stdout: string): Output => ({ stdout, stderr: [], status: 0 });
  if (name === "--version" || name === "-V") return printing(`skillroot ${VERSION}\n`);
  if (name === "__complete") return printing(await (await import("./complete.ts")).completeLine(start, words));
  const command = COMMANDS.find((spec) => spec.name === name);
  const line = command && readWords(command, words);
  if (!line || line.wantsHelp) return printing((await import("./help.ts")).helpFor(argv, start));
  if (line.fault) throw wrongUsage(start.cwd, name, line.fault);

  const { args, typed } = line;
  invocation.flags = optionsFromFlags(typed, start.cwd);
  if (invocation.flags.options?.includes("-") && (SERVERS.includes(name) || args.includes("-"))) {
    throw usageError(start.cwd, "The command reads stdin, so the options cannot come from there.", "Name a file.");
  }
  const given = await withOptionsFiles(invocation.flags, start);
  // `serve` hands its options on to each request's command.
  const flags = command.load ? await optionsFor(name, given, start) : given;
  if (!hasCwd && !isAbsolute(flags.cwd ?? ".")) {
    const hint = "Change to another, or give -C an absolute path.";
    throw usageError(start.cwd, "The working folder no longer exists.", hint);
  }
  Object.assign(invocation, { command: name, args, flags, typed: typed.map(({ flag }) => flag.sets) });
  if (command.load) return render(await runCommand(command, invocation), invocation);
  await (await import("./commands/serve.ts")).serveRequests(start, given);
  return printing("");
}

function render(result: CommandResult, { flags, host }: Invocation): Output {
  const { status, diagnostics, outcome } = result;
  const screen = new Screen(host, STDOUT);
  if (flags.json) return { stdout: `${screen.document(prettyJson(jsonOf(result)))}\n`, stderr: [], status };
  const isPartOfAnswer = ({ code }: Diagnostic): boolean =>
    code === outcome?.explains && !flags.quiet && !flags.mute?.includes(code);
  const toShow = diagnostics.filter((finding) => isPartOfAnswer(finding) || shown([finding], flags).length > 0);
  const stdout = outcome?.text(screen, toShow) ?? "";
  return { stdout, stderr: toShow.filter((finding) => !outcome?.covers?.(finding)), status };
}
