import { pickOptions } from "../../options/check.ts";
import { contextFor } from "../../use/context.ts";
import { addDiagnostics, type Invocation, type Outcome } from "../invocation.ts";
import { openCatalogForFiles } from "../narrow_load.ts";

export function run(invocation: Invocation): Outcome {
  const catalog = openCatalogForFiles(invocation);
  const options = pickOptions(invocation.flags, ["mapPath", "seen", "subagent"]);
  const { diagnostics, ...context } = contextFor(catalog, invocation.args, options);
  addDiagnostics(invocation, diagnostics);
  return { json: () => context, text: (screen) => context.text && `${screen.document(context.text)}\n` };
}
