import { Buffer } from "node:buffer";
import { pickOptions } from "../../options/check.ts";
import { mayLeaveSkill } from "../../use/bundled_path.ts";
import { openBundledFile, SHOW_KEYS, type ShownFile, showSkill } from "../../use/show.ts";
import { addDiagnostics, type Invocation, type Outcome } from "../invocation.ts";
import { openCatalogFor, openCatalogNamed } from "../narrow_load.ts";

export function run(invocation: Invocation): Outcome {
  const [name, file] = invocation.args;
  const catalog = mayLeaveSkill(name, file ?? "")
    ? openCatalogFor(invocation, [name])
    : openCatalogNamed(invocation, name);
  // A whole command line would have to repeat the source flags, which may hold the host's paths.
  const nextPage = (page: number): string => `run this command again with --page ${page}`;
  const options = { ...pickOptions(invocation.flags, SHOW_KEYS), nextPage };
  if (file !== undefined) {
    const { shown, diagnostics } = openBundledFile(catalog, name, file, options);
    addDiagnostics(invocation, diagnostics);
    return fileOutcome(file, shown, options.section !== undefined);
  }
  const shown = showSkill(catalog, name, options);
  addDiagnostics(invocation, shown.diagnostics);
  return { json: () => shown, text: (screen) => `${screen.document(shown.text)}\n` };
}

function fileOutcome(path: string, shown: ShownFile, isSection: boolean): Outcome {
  const part = "text" in shown && (isSection || shown.page !== undefined) ? shown : undefined;
  const bytes = (): Buffer => "text" in shown ? Buffer.from(shown.body) : Buffer.from(shown.bytes);
  // The file's own end is printed as it is, so that a file of one page comes out byte for byte.
  const endsEarly = part && (isSection || part.page !== part.pages);
  const printed = "text" in shown ? `${shown.text}${endsEarly ? "\n" : ""}` : bytes();
  return {
    json: () => ({ file: { path, base64: bytes().toString("base64") }, ...part }),
    text: (screen) => screen.isTerminal ? screen.document(printed.toString().replaceAll("\r\n", "\n")) : printed,
  };
}
