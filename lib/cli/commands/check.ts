import { loadCatalog } from "../../catalog/load_catalog.ts";
import { inputOfTyped, judge } from "../../check/check.ts";
import { applyFixes, type Fix, safeFixes } from "../../check/fix.ts";
import { type CheckInput, inputOfCatalog } from "../../check/load.ts";
import { type Diagnostic, usageError } from "../../util/diagnostic.ts";
import { addDiagnostics, catalogOptions, type Invocation, type Outcome } from "../invocation.ts";
import { blocks, wrap } from "../layout.ts";
import { githubAnnotations, sarifLog } from "../reports/check_ci.ts";
import { checkSummary, textReport } from "../reports/check_text.ts";
import { location, muted } from "../terminal.ts";

export function run(invocation: Invocation): Outcome {
  const { host, args, flags } = invocation;
  const { format = "text", json, skills = [], templates = [] } = flags;
  if (json && format !== "text") {
    throw usageError(host.cwd, `--json and --format ${format} conflict.`, "Give only one.");
  }
  const load = (): CheckInput =>
    args.length > 0
      ? inputOfTyped(host, [...args, ...skills], templates, flags)
      : inputOfCatalog(loadCatalog(catalogOptions(invocation)));
  const fixes = new Map<Diagnostic, Fix>();
  let result = judge(load(), flags, fixes);
  // What is muted, or known to a baseline, was meant to be left as it is.
  const open = (): Diagnostic[] => muted(result.diagnostics, flags).filter(({ severity }) => severity !== "info");
  const { fixed, failures } = applyFixes(flags.fix ? open() : [], fixes);
  if (fixed.length > 0) result = judge(load(), flags, fixes);

  const { paths, diagnostics, textOf } = result;
  addDiagnostics(invocation, [...diagnostics, ...failures]);
  return {
    json: () => ({ checked: paths.length, ...flags.fix && { fixed } }),
    text(screen, shown) {
      if (format === "github") return githubAnnotations(host, shown);
      if (format === "sarif") return screen.document(sarifLog(host, shown, textOf));
      return blocks(
        textReport(screen, shown, textOf, flags.verbose),
        fixed.flatMap((finding) => wrap(screen, `Fixed ${finding.code} at ${location(screen, finding)}.`)),
        ...checkSummary(
          screen,
          muted(invocation.diagnostics, flags),
          paths.length,
          flags.fix ? 0 : safeFixes(open(), fixes).flat().length,
        ),
      );
    },
    covers: () => true,
  };
}
