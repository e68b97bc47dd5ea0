/** The MCP server: the tools, the templates as prompts, and the skills extension. */

import { Buffer } from "node:buffer";
import { isDeepStrictEqual } from "node:util";
import {
  type CallToolResult,
  McpServer,
  type Prompt,
  ProtocolError,
  ProtocolErrorCode,
  type Resource,
  type Server,
  type Tool as McpTool,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { LiveCatalog } from "../catalog/live_catalog.ts";
import type { Catalog } from "../load/catalog.ts";
import type { CatalogOptions } from "../load/config.ts";
import { expandNamed, isUserInvocable, SKILL_PREFIX } from "../use/expand.ts";
import { withMarks } from "../use/marks.ts";
import { type Diagnostic, type Report, SkillrootError } from "../util/diagnostic.ts";
import { withoutHiddenText } from "../util/hidden_text.ts";
import { jsonLine } from "../util/print_json.ts";
import { didYouMean } from "../util/suggest.ts";
import { quote } from "../util/text.ts";
import { textsOf } from "../util/values.ts";
import { VERSION } from "../util/version.ts";
import { catalogSource, toolDefinitions } from "./offer.ts";
import { listResources, skillsExtension } from "./skills_extension.ts";
import type { ToolOptions, ToolResult } from "./tool.ts";
import { callTool, offeredTools } from "./tools.ts";
import { LineTransport } from "./transport.ts";

/** What the server needs of the program that runs it. */
export interface ServerSettings extends ToolOptions {
  sources: CatalogOptions;
  onLoad(catalog: Catalog): void;
  onDiagnostic(finding: Diagnostic): void;
}

/** The lists that a client keeps a copy of. Each is made once for a catalog, and a change to it is announced. */
interface ClientLists {
  tools: McpTool[];
  prompts: Prompt[];
  resources: Resource[];
}

const INSTRUCTIONS = "This server holds skills: instructions written for particular kinds of task. Before you start " +
  "on a task that may have one, call search_skills, and then load_skill for a result that fits.";
const TOOL_NOTES = {
  annotations: { readOnlyHint: true, idempotentHint: true, openWorldHint: false },
  // Claude Code otherwise shows its model a tool's name alone, and the listing would go unseen.
  _meta: { "anthropic/alwaysLoad": true },
};

const SHORTEST_REST_MS = 400;
/** An idle server rests this many times as long as a check of the disk takes, which is 0.25% of a core. */
const REST_PER_CHECK = 400;
/** A load takes far longer than a check, and one change is often followed by another. */
const REST_PER_LOAD = 4;

/** Serves until the input ends. The SDK picks the protocol version from the client's first message. */
export async function serve(
  settings: ServerSettings,
  input: AsyncIterable<Buffer>,
  writeLine: (line: string) => void,
): Promise<void> {
  const transport = new LineTransport((message) => writeLine(`${jsonLine(message)}\n`));
  const tools = offeredTools(settings.sources, settings);
  let server: Server | undefined;
  let lists: ClientLists;
  const live = new LiveCatalog(settings.sources, {
    askedAt: () => transport.askedAt ?? performance.now(),
    onLoad(catalog) {
      settings.onLoad(catalog);
      const earlier = lists;
      lists = {
        tools: toolDefinitions(tools, "mcp", catalog, settings).map((tool) => ({ ...tool, ...TOOL_NOTES }) as McpTool),
        prompts: listPrompts(catalog),
        resources: listResources(catalog),
      };
      // An edit that leaves a list as it was, such as one to a body, is no news.
      for (const list of server?.transport ? ["tools", "prompts", "resources"] as const : []) {
        if (isDeepStrictEqual(earlier[list], lists[list])) continue;
        server!.notification({ method: `notifications/${list}/list_changed` });
      }
    },
  });
  const currentLists = (): ClientLists => {
    live.current();
    return lists;
  };

  const stopPolling = pollForChanges(live, settings.onDiagnostic);
  serveStdio(() => server = createServer(settings, live, currentLists), { transport });
  await transport.read(input).finally(stopPolling);
}

/** The lists have handlers of their own, because what is registered with the SDK would go stale. */
function createServer(settings: ServerSettings, live: LiveCatalog, lists: () => ClientLists): Server {
  const { mapPath, onDiagnostic } = settings;
  const { server } = new McpServer({ name: "skillroot", version: VERSION }, {
    instructions: INSTRUCTIONS,
    extensions: [skillsExtension(live, onDiagnostic, () => lists().resources)],
  });
  const listChanged = { listChanged: true };
  server.registerCapabilities({ tools: listChanged, prompts: listChanged, resources: listChanged });
  server.setRequestHandler("tools/list", () => ({ tools: lists().tools }));
  server.setRequestHandler("prompts/list", () => ({ prompts: lists().prompts }));

  // A client may compact its conversation or start another without a word, so nothing counts as still sent.
  let compacted = withMarks(settings.compacted, settings.seen);
  const tools = offeredTools(settings.sources, settings);
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: input } }) => {
    const result = await callTool(tools, name, input, catalogSource(live), { ...settings, seen: [], compacted });
    if (!tools.some((tool) => tool.name === name)) throw invalidParams(result.text);
    // The mark of a load opens nothing, and a server may answer millions.
    if (result.used.length === 0) compacted = withMarks(compacted, result.delivered);
    return toCallResult(result);
  });

  server.setRequestHandler("prompts/get", ({ params: { name, arguments: given = {} } }) => {
    const catalog = live.current();
    try {
      // A client that names the argument otherwise still gets it filled in.
      const typed = { line: Object.values(given).join(" ") };
      const { text, delivered, diagnostics } = expandNamed(catalog, name, typed, { mapPath, compacted });
      compacted = withMarks(compacted, delivered);
      diagnostics.forEach(onDiagnostic);
      return { messages: [{ role: "user", content: { type: "text", text } }] };
    } catch (error) {
      if (!(error instanceof SkillrootError)) throw error;
      if (error.diagnostic.code !== "unknown-name") throw invalidParams(error.message);
      // The command line's hint would send a client to commands that it does not have.
      const hint = didYouMean(name, lists().prompts.map((prompt) => prompt.name)) ?? "Ask prompts/list for the names.";
      throw invalidParams(`No prompt is named ${quote(name)}. ${hint}`);
    }
  });
  return server;
}

function invalidParams(message: string): ProtocolError {
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}

function toCallResult({ text, isError, data, file }: ToolResult): CallToolResult {
  if (!file) return { content: [{ type: "text", text }], structuredContent: data, ...isError && { isError } };
  const { bytes, ...resource } = file;
  return { content: [{ type: "resource", resource: { ...resource, blob: Buffer.from(bytes).toString("base64") } }] };
}

/** What a user may type after a slash: the templates, and the skills that no model is told of. */
function listPrompts({ templates, skills }: Catalog): Prompt[] {
  const forUsers = skills.filter((skill) => skill.disableModelInvocation);
  return [...templates, ...forUsers].filter(isUserInvocable).map((item) => {
    const hint = "dir" in item ? textsOf(item.frontmatter["argument-hint"]).join(" ") : item.argumentHint;
    const description = withoutHiddenText(hint || "As typed after the command.");
    return {
      name: "dir" in item ? SKILL_PREFIX + item.name : item.name,
      description: withoutHiddenText(item.description),
      arguments: [{ name: "arguments", description, required: false }],
    };
  });
}

/**
 * Checks the disk between requests, so that a client hears of a change without asking. A request makes its own check.
 * A watcher could not stand in for this: one that is silent, as on a bind mount, looks like a disk that is at rest.
 *
 * It makes the first load, and goes on until the function that it returns is called.
 */
function pollForChanges(live: LiveCatalog, report: Report): () => void {
  let known: Catalog | undefined;
  let timer: ReturnType<typeof setTimeout>;
  const check = (): void => {
    const start = performance.now();
    let restFactor = REST_PER_LOAD;
    try {
      const catalog = live.current();
      if (catalog === known) restFactor = REST_PER_CHECK;
      known = catalog;
    } catch (error) {
      // What is wrong from the start, such as a bad lock, ends the run with its status.
      if (!known) throw error;
      // Later the server goes on: each request gets this error, until the cause is put right.
      if (error instanceof SkillrootError) report(error.diagnostic);
    }
    timer = setTimeout(check, Math.max(SHORTEST_REST_MS, (performance.now() - start) * restFactor));
  };
  check();
  return () => clearTimeout(timer);
}
