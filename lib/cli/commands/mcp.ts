import process from "node:process";
import { type Catalog, loadCatalog } from "../../catalog/catalog.ts";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { PathMap } from "../../core/path_map.ts";
import { serve } from "../../mcp/server.ts";
import { muted, renderDiagnostics, shown } from "../diagnostics.ts";
import { catalogOptions, type Invocation, type Outcome } from "../invocation.ts";
import { Screen } from "../screen.ts";
import { STDERR, STDOUT, stdoutFailure, write } from "../streams.ts";

export async function run(invocation: Invocation): Promise<Outcome> {
  const { host, flags } = invocation;
  // Stdout belongs to the protocol.
  flags.json = false;
  const screen = new Screen(host, STDERR);
  const told = new Set<string>();
  // Every request loads afresh, and would otherwise repeat each warning.
  const report = (findings: readonly Diagnostic[]): void => {
    for (const finding of shown(muted(findings, flags), flags)) {
      const line = renderDiagnostics(screen, [finding]);
      if (!told.has(line)) write(STDERR, line);
      told.add(line);
    }
  };
  const load = (): Catalog => {
    const catalog = loadCatalog(catalogOptions(invocation));
    report(catalog.diagnostics);
    return catalog;
  };

  const writeLine = (line: string): void => {
    try {
      if (!write(STDOUT, line)) process.exit(0);
    } catch (error) {
      report([stdoutFailure(error, host.cwd)]);
      process.exit(2);
    }
  };

  // A bad mapping is wrong usage now, not an error in every answer later.
  new PathMap(host, flags.mapPath);
  await serve({ load, report, mapPath: flags.mapPath }, writeLine);
  return { json: () => ({}), text: () => "" };
}
