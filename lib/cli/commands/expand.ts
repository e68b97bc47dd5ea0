import { usageError } from "../../util/diagnostic.ts";
import { pickOptions } from "../../options/check.ts";
import { expandMessage, expandTemplate, invokedName, namesInMessage } from "../../use/expand.ts";
import { addDiagnostics, type Invocation, type Outcome } from "../invocation.ts";
import { openCatalogFor } from "../narrow_load.ts";

export function run(invocation: Invocation): Outcome {
  const { host, flags, args: [command, ...args] } = invocation;
  const { message } = flags;
  if ((command === undefined) === (message === undefined)) {
    throw usageError(host.cwd, "expand takes either a NAME or --message.", 'See "skillroot expand --help".');
  }
  const catalog = openCatalogFor(invocation, message === undefined ? [invokedName(command)] : namesInMessage(message));
  const options = pickOptions(flags, ["mapPath", "outputs", "seen", "compacted"]);
  const { diagnostics, ...expansion } = message === undefined
    ? expandTemplate(catalog, command, args, options)
    : expandMessage(catalog, message, options);
  addDiagnostics(invocation, diagnostics);
  return { json: () => expansion, text: (screen) => `${screen.document(expansion.text)}\n` };
}
