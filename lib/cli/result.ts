/** Runs a command, and settles its status and diagnostics. The command line and `serve` both come this way. */

import { assertFolder } from "../trust/places.ts";
import { type Diagnostic, diagnostic, SkillrootError } from "../util/diagnostic.ts";
import { reasonFor } from "../util/system_error.ts";
import type { CommandSpec } from "./commands.ts";
import type { Invocation, Outcome } from "./invocation.ts";
import { hostIn } from "./option_layers.ts";
import { fails, muted } from "./terminal.ts";

const SCHEMA_VERSION = 1;

export interface CommandResult {
  status: number;
  diagnostics: Diagnostic[];
  /** The command's own part of the JSON, if JSON was asked for. */
  data?: object;
  /** Absent if the command could not answer. */
  outcome?: Outcome;
}

/** The invocation's host is still the one that the process started with. This moves it to the option `cwd`. */
export async function runCommand(command: CommandSpec, invocation: Invocation): Promise<CommandResult> {
  invocation.host = hostIn(invocation.host, invocation.flags.cwd);
  assertFolder(invocation.host.cwd);
  const run = await command.load!();
  const outcome = await run(invocation);
  const { flags } = invocation;
  const data = flags.json ? await outcome.json() : undefined;
  // What a search finds wrong with an index is both added to the catalog and reported by itself.
  const diagnostics = muted([...new Set(invocation.diagnostics)], flags);
  const leftUnwritten = diagnostics.some(({ code, severity }) => code === "cannot-write" && severity === "error");
  const status = leftUnwritten ? 2 : fails(diagnostics, flags) ? 1 : 0;
  return { status, diagnostics, data, outcome };
}

export function failedResult(error: unknown, { host, flags, diagnostics }: Invocation): CommandResult {
  const bug = (): Diagnostic =>
    diagnostic("internal", host.cwd, `skillroot failed: ${reasonFor(error)}.`, "Please report this as a bug.");
  const refusal = error instanceof SkillrootError ? error : new SkillrootError(2, bug());
  return { status: refusal.exitCode, diagnostics: [...muted(diagnostics, flags), refusal.diagnostic] };
}

/** The object that `--json` prints. */
export function jsonOf({ data, diagnostics }: CommandResult): object {
  return { schema: SCHEMA_VERSION, ...data, diagnostics };
}
