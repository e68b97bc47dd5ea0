import { Buffer } from "node:buffer";
import { findSkill } from "../../catalog/lookup.ts";
import { readBundledFile } from "../../use/bundled.ts";
import { showSkill } from "../../use/show.ts";
import { addDiagnostics, type Invocation, openCatalog, type Outcome } from "../invocation.ts";

export function run(invocation: Invocation): Outcome {
  const [name, file] = invocation.args;
  const catalog = openCatalog(invocation);
  if (file !== undefined) {
    const bytes = Buffer.from(readBundledFile(findSkill(catalog, name), file));
    return {
      json: () => ({ file: { path: file, base64: bytes.toString("base64") } }),
      text: (screen) => screen.isTerminal ? screen.document(bytes.toString().replaceAll("\r\n", "\n")) : bytes,
    };
  }
  const shown = showSkill(catalog, name, invocation.flags);
  addDiagnostics(invocation, shown.diagnostics);
  return { json: () => shown, text: (screen) => `${screen.document(shown.text)}\n` };
}
