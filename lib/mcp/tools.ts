/** The four tools. The SDK turns an error that a handler throws into a result that the model can read. */

import { Buffer } from "node:buffer";
import type { CallToolResult, McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { findSkill } from "../catalog/lookup.ts";
import { MAX_FILE_BYTES } from "../core/limits.ts";
import { PathMap } from "../core/path_map.ts";
import { buildPrompt } from "../prompt/build.ts";
import { PATHLESS_OPTIONS, withoutNulls } from "../prompt/options_schema.ts";
import { summarizePrompt } from "../prompt/summary.ts";
import { searchSkills } from "../search/search.ts";
import { readBundledFile } from "../use/bundled.ts";
import { showSkill } from "../use/show.ts";
import { skillUri, toContent } from "./content.ts";
import { loadVisible, type Session } from "./session.ts";

const annotations = { readOnlyHint: true, idempotentHint: true, openWorldHint: false };
const name = z.string().describe("The skill's name.");

function answer(text: string, structuredContent?: Record<string, unknown>): CallToolResult {
  return { content: [{ type: "text", text }], ...structuredContent && { structuredContent } };
}

export function registerTools(server: McpServer, session: Session): void {
  const { mapPath } = session;

  server.registerTool("search_skills", {
    description: "Find skills, which are instructions for particular kinds of task. Gives the best matches first.",
    inputSchema: z.object({
      query: z.string().describe("The task or problem, in plain words. Name the technologies that it involves."),
      limit: z.int().positive().optional().describe("The most results to give. The default is 10."),
    }),
    annotations,
  }, ({ query, limit }) => {
    const catalog = session.load();
    const paths = new PathMap(catalog.host, mapPath);
    const results = searchSkills(catalog, query, limit).map((result) => ({
      ...result,
      path: paths.apply(result.path),
    }));
    return answer(JSON.stringify({ results }), { results });
  });

  server.registerTool("load_skill", {
    description: "Load a skill's instructions, with a list of its bundled files. Follow them for the task at hand.",
    inputSchema: z.object({ name }),
    annotations,
  }, ({ name }) => {
    const { text, diagnostics } = showSkill(loadVisible(session), name, { mapPath });
    session.report(diagnostics);
    return answer(text);
  });

  server.registerTool("read_skill_file", {
    description: "Read one of the files that are bundled with a skill.",
    inputSchema: z.object({ name, path: z.string().describe("The file's path, as load_skill lists it.") }),
    annotations,
  }, ({ name, path }) => {
    const content = toContent(readBundledFile(findSkill(loadVisible(session), name), path, MAX_FILE_BYTES));
    if ("text" in content) return answer(content.text);
    const resource = { uri: skillUri(name, path), blob: Buffer.from(content.bytes).toString("base64") };
    return { content: [{ type: "resource", resource }] };
  });

  server.registerTool("build_prompt", {
    description: "Build the system prompt for a set of tools. It is meant for the host, when its tools change.",
    inputSchema: PATHLESS_OPTIONS,
    annotations,
  }, async (options) => {
    const catalog = session.load();
    const built = buildPrompt(catalog, { ...withoutNulls(options), mapPath });
    const diagnostics = [...catalog.diagnostics, ...built.diagnostics];
    return answer(built.prompt, { ...await summarizePrompt(built), diagnostics });
  });
}
