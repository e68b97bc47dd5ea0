/** Which tools a model is offered, and how a call is answered. The library, the MCP server and `call` all use this. */

import { Buffer } from "node:buffer";
import type { CatalogOptions } from "../load/config.ts";
import { checkOptions, optionsType } from "../options/check.ts";
import { namesAPath, PROMPT_KEYS } from "../options/table.ts";
import { TEXTS } from "../options/values.ts";
import { contextFor } from "../use/context.ts";
import { pageText } from "../use/pages.ts";
import { SkillrootError, usageError } from "../util/diagnostic.ts";
import { inertText } from "../util/markup.ts";
import { keepsScope } from "../util/names.ts";
import { didYouMean } from "../util/suggest.ts";
import { BYTES_PER_TOKEN, orList, quote } from "../util/text.ts";
import { isFields } from "../util/values.ts";
import { LOAD_SKILL, modelRequest, PAGE, READ_SKILL_FILE, SEARCH_SKILLS } from "./skill_tools.ts";
import {
  type CatalogSource,
  type InputSchema,
  parsedOrText,
  type ToolOptions,
  type ToolResult,
  type ToolRow,
  toolRow,
} from "./tool.ts";

/** The most that every measured client passes on whole: Claude Code cuts a description at 4,096 characters. */
export const SERVED_LIMITS = { budget: 1000, maxTokens: 2500 };
/** No client stands between a conversation's host and its model, so nearly every skill can come whole. */
export const CONVERSATION_LIMITS = { maxTokens: 25_000 };

const FILE_CONTEXT = toolRow(
  "file_context",
  "Get the project's own instructions for some files. Call it when you first work in a folder.",
  { paths: { value: TEXTS, isRequired: true, help: "The files, which need not exist yet." }, page: PAGE },
  ({ paths, page }, source, options) => {
    const { mapPath, maxTokens, seen, subagent } = options;
    const catalog = source.forFiles();
    const { text: whole, contextFiles, delivered, diagnostics } = contextFor(catalog, paths, {
      mapPath,
      seen,
      subagent,
    });
    const request = { ...modelRequest("file_context", options), page };
    const part = pageText(whole || "No further instructions apply to those files.", catalog.host.cwd, request);
    return {
      text: part.text,
      // With the marks of the first page there would be nothing left for the second.
      delivered: part.page === part.pages ? delivered : [],
      diagnostics,
      // Some clients show a model the data in place of the text, which would undo the paging.
      ...maxTokens === undefined && { data: { contextFiles } },
    };
  },
);

/** A client must not name a file or folder of the server's. */
const PATHLESS_KEYS = PROMPT_KEYS.filter((name) =>
  !namesAPath(name) && !["contextFiles", "givenSkills", "mapPath"].includes(name)
);

/** For a host that keeps one process. A program that has the library calls `buildPrompt` itself. */
const BUILD_PROMPT: ToolRow = {
  name: "build_prompt",
  description: "Build the system prompt for a set of tools. It is meant for the host, when its tools change.",
  get inputSchema() {
    return optionsType(PATHLESS_KEYS).schema as InputSchema;
  },
  async answer(input, source, { mapPath }) {
    // No other tool needs these, and `call` starts afresh for each.
    const { buildPrompt } = await import("../prompt/build.ts");
    const { summarizePrompt } = await import("../prompt/sections.ts");
    const catalog = source.whole();
    const built = buildPrompt(catalog, { ...checkOptions(input, PATHLESS_KEYS), mapPath });
    const diagnostics = [...catalog.diagnostics, ...built.diagnostics];
    return { text: built.prompt, data: { ...await summarizePrompt(built), diagnostics } };
  },
};

/** `file_context` is left out where `scope` leaves out every instruction file. */
export function offeredTools(sources: Pick<CatalogOptions, "scope">, { forModel = true }: ToolOptions): ToolRow[] {
  const hasInstructions = keepsScope(sources, "project") || keepsScope(sources, "user");
  return [
    SEARCH_SKILLS,
    LOAD_SKILL,
    READ_SKILL_FILE,
    ...hasInstructions ? [FILE_CONTEXT] : [],
    ...forModel ? [] : [BUILD_PROMPT],
  ];
}

/** A refusal becomes a result that the model can read and act on. Any other error is a bug, and is thrown. */
export async function callTool(
  tools: ToolRow[],
  name: string,
  input: unknown,
  source: CatalogSource,
  options: ToolOptions,
): Promise<ToolResult> {
  const empty = { delivered: [], used: [], pending: [], diagnostics: [] };
  try {
    const [names, tool] = [tools.map((tool) => tool.name), tools.find((tool) => tool.name === name)];
    if (!tool) {
      throw usageError(name, `No tool is named ${quote(name)}.`, didYouMean(name, names) ?? `Call ${orList(names)}.`);
    }
    // Some clients send no text at all for an empty object.
    const given = typeof input === "string" ? parsedOrText(input.trim() || "{}") : input ?? {};
    if (!isFields(given)) throw usageError(name, "The arguments are not a JSON object.", `Call ${name} again.`);
    const { text, diagnostics = [], ...rest } = await tool.answer(given, source, options);
    for (const finding of diagnostics) options.onDiagnostic?.(finding);
    // A vendor's API refuses a whole request for one lone surrogate.
    return { text: text.toWellFormed(), isError: false, ...empty, ...rest, diagnostics };
  } catch (error) {
    if (!(error instanceof SkillrootError)) throw error;
    // A list of headings can be longer than a page.
    const bytes = Buffer.from(inertText(error.message));
    const room = (options.maxTokens ?? Infinity) * BYTES_PER_TOKEN - 1;
    const text = bytes.length <= room ? bytes.toString() : `${bytes.toString("utf8", 0, room - 6)}…`;
    return { text, isError: true, ...empty };
  }
}
