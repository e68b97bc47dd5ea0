import process from "node:process";
import type { Catalog } from "../../load/catalog.ts";
import { serve } from "../../serve/server.ts";
import type { Diagnostic } from "../../util/diagnostic.ts";
import { catalogOptions, type Invocation, type Outcome } from "../invocation.ts";
import { stdinChunks } from "../stdin.ts";
import { muted, renderDiagnostics, Screen, shown, STDERR, STDOUT, stdoutFailure, write } from "../terminal.ts";
import { toolOptions } from "./call.ts";

export async function run(invocation: Invocation): Promise<Outcome> {
  const { host, flags } = invocation;
  // Stdout belongs to the protocol.
  flags.json = false;
  const screen = new Screen(host, STDERR);

  // Each warning is told once. One that stops recurring is forgotten, so that the sets cannot grow for ever.
  let [toldBefore, told] = [new Set<string>(), new Set<string>()];
  const onDiagnostic = (finding: Diagnostic): void => {
    const line = renderDiagnostics(screen, shown(muted([finding], flags), flags));
    if (!told.has(line) && !toldBefore.has(line)) write(STDERR, line);
    told.add(line);
  };
  const onLoad = ({ diagnostics }: Catalog): void => {
    [toldBefore, told] = [told, new Set()];
    diagnostics.forEach(onDiagnostic);
  };

  const writeLine = (line: string): void => {
    try {
      if (!write(STDOUT, line)) process.exit(0);
    } catch (error) {
      onDiagnostic(stdoutFailure(error, host.cwd));
      process.exit(2);
    }
  };

  const sources = { ...catalogOptions(invocation), onDiagnostic };
  await serve({ ...toolOptions(invocation), sources, onLoad, onDiagnostic }, stdinChunks(), writeLine);
  return { json: () => ({}), text: () => "" };
}
