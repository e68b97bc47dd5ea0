import { driftFindings, makeLock, writeLock } from "../../catalog/lock.ts";
import { load } from "../../load/load.ts";
import type { Lock } from "../../load/lock_file.ts";
import { usageError } from "../../util/diagnostic.ts";
import { prettyJson } from "../../util/print_json.ts";
import { plural } from "../../util/text.ts";
import { addDiagnostics, type Invocation, openCatalog, openConfig, type Outcome } from "../invocation.ts";
import type { Screen } from "../terminal.ts";

export function run(invocation: Invocation): Outcome {
  const { args: [file], flags, host } = invocation;
  if (flags.check) {
    if (file === undefined) throw usageError(host.cwd, "--check needs the lock to compare with.", "Give its FILE.");
    return compare(invocation, file);
  }
  // The lock that is being replaced has no say in the new one, though an options file names it.
  const catalog = openCatalog(invocation, { locked: undefined, index: undefined });
  const isPrinted = file === undefined || file === "-";
  const made = isPrinted ? { ...makeLock(catalog), path: undefined } : writeLock(catalog, file);
  addDiagnostics(invocation, made.diagnostics);
  const report = (screen: Screen): string =>
    isPrinted
      ? screen.document(prettyJson(made.lock, true))
      : screen.prose(`Locked ${contentsOf(made.lock)} in ${made.path}`);
  return { json: () => made.lock, text: (screen) => `${report(screen)}\n`, explains: "not-locked" };
}

/** Only a difference is reported, so that an image's build does not fail on a file's style. */
function compare(invocation: Invocation, locked: string): Outcome {
  const config = openConfig(invocation, { locked, index: undefined });
  const lock = config.lock!.read();
  const drift = driftFindings(load(config));
  addDiagnostics(invocation, drift);
  const verdict = drift.length > 0
    ? `Found ${plural(drift.length, "difference")} from the lock.`
    : `All is as locked: ${contentsOf(lock)}.`;
  return { json: () => lock, text: () => `${verdict}\n` };
}

function contentsOf({ skills, templates, subagents = {}, instructions = {} }: Lock): string {
  const parts = { skill: skills, template: templates, subagent: subagents, "instruction file": instructions };
  const counts = Object.entries(parts).map(([noun, record]) => ({ noun, count: Object.keys(record).length }));
  return counts.filter(({ count }) => count > 0).map(({ noun, count }) => plural(count, noun)).join(", ") || "nothing";
}
