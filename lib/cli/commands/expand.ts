import { usageError } from "../../util/diagnostic.ts";
import { pickOptions } from "../../options/check.ts";
import { expandMessage, expandTemplate, invokedName, namesInMessage } from "../../use/expand.ts";
import { addDiagnostics, type Invocation, openCatalog, type Outcome } from "../invocation.ts";
import { openCatalogFor } from "../narrow_load.ts";

/** With more, as in a pasted script, it is quicker to load everything than to look for each. */
const MOST_NAMES = 1000;

export function run(invocation: Invocation): Outcome {
  const { host, flags, args: [command, ...args] } = invocation;
  const { message } = flags;
  if ((command === undefined) === (message === undefined)) {
    throw usageError(host.cwd, "expand takes either a NAME or --message.", 'See "skillroot expand --help".');
  }
  const names = message === undefined ? [invokedName(command)] : namesInMessage(message);
  const catalog = names.length <= MOST_NAMES ? openCatalogFor(invocation, names) : openCatalog(invocation);
  const options = pickOptions(flags, ["mapPath", "outputs", "seen", "compacted"]);
  const { diagnostics, ...expansion } = message === undefined
    ? expandTemplate(catalog, command, args, options)
    : expandMessage(catalog, message, options);
  addDiagnostics(invocation, diagnostics);
  return { json: () => expansion, text: (screen) => `${screen.document(expansion.text)}\n` };
}
