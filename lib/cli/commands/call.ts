import { Buffer } from "node:buffer";
import { pickOptions } from "../../options/check.ts";
import { type CatalogSource, TOOL_KEYS, type ToolOptions } from "../../serve/tool.ts";
import { callTool, CONVERSATION_LIMITS, offeredTools, SERVED_LIMITS } from "../../serve/tools.ts";
import type { Diagnostic } from "../../util/diagnostic.ts";
import { PathMap } from "../../util/path_map.ts";
import { addDiagnostics, type Invocation, openCatalog, type Outcome, textOrStdin } from "../invocation.ts";
import { openAndSearch, openCatalogForFiles, openCatalogNamed, reportAbout } from "../narrow_load.ts";

export async function run(invocation: Invocation): Promise<Outcome> {
  const [name, typed = "{}"] = invocation.args;
  const input = textOrStdin(invocation, typed);
  const options = toolOptions(invocation);

  // A fault in loading, such as a bad lock, is the host's, and no answer for the model.
  let fault: unknown;
  const loading = <T>(load: () => T): T => {
    try {
      return load();
    } catch (error) {
      throw fault = error;
    }
  };
  const source: CatalogSource = {
    whole: () => loading(() => openCatalog(invocation)),
    forFiles: () => loading(() => openCatalogForFiles(invocation)),
    forSkill: (skill) => loading(() => openCatalogNamed(invocation, skill)),
    async search(query, limit) {
      const { catalog, results } = await openAndSearch(invocation, query, limit).catch((error) => {
        throw fault = error;
      });
      return { catalog: reportAbout(invocation, catalog, []), results };
    },
  };
  const tools = offeredTools(invocation.flags, options);
  const { file, diagnostics: _, ...result } = await callTool(tools, name, input, source, options);
  if (fault) throw fault;
  const encoded = file &&
    { uri: file.uri, mimeType: file.mimeType, base64: Buffer.from(file.bytes).toString("base64") };
  return { json: () => ({ ...result, file: encoded }), text: (screen) => `${screen.document(result.text)}\n` };
}

/** The options that `tools`, `call` and `mcp` share. */
export function toolOptions(invocation: Invocation): ToolOptions {
  const { host, flags } = invocation;
  // A bad mapping is wrong usage now, not an error for the model later.
  new PathMap(host, flags.mapPath);
  const onDiagnostic = (finding: Diagnostic): void => addDiagnostics(invocation, [finding]);
  return {
    ...SERVED_LIMITS,
    ...flags.conversation && CONVERSATION_LIMITS,
    ...pickOptions(flags, TOOL_KEYS),
    onDiagnostic,
  };
}
