/** How a host offers the tools: written for its vendor's API, and answered from a catalog that it keeps. */

import { LiveCatalog } from "../catalog/live_catalog.ts";
import { searchSkills } from "../catalog/search.ts";
import { type Catalog, storeOf } from "../load/catalog.ts";
import { checkOptions } from "../options/check.ts";
import { assemblePrompt } from "../prompt/sections.ts";
import { withMarks } from "../use/marks.ts";
import { causeOf } from "../util/diagnostic.ts";
import { BYTES_PER_TOKEN } from "../util/text.ts";
import type { Fields } from "../util/values.ts";
import {
  type CatalogSource,
  type InputSchema,
  type Tool,
  TOOL_KEYS,
  type ToolDefinition,
  type ToolFormats,
  type ToolOptions,
  type ToolRow,
} from "./tool.ts";
import { callTool, offeredTools } from "./tools.ts";

export const LISTING_FOR_TOOLS = { listing: "compact", loadTool: "load_skill", searchTool: "search_skills" } as const;

/** Azure's OpenAI service documents a limit of 1,024 characters for a description. */
const OPENAI_DESCRIPTION_TOKENS = 1024 / BYTES_PER_TOKEN;

const TOOL_FORMATS: { [Format in keyof ToolFormats]: (tool: ToolDefinition) => ToolFormats[Format] } = {
  mcp: (tool) => tool,
  openai: ({ inputSchema: parameters, ...tool }) => ({ type: "function", function: { ...tool, parameters } }),
  "openai-responses"({ inputSchema, ...tool }) {
    // Strict mode cannot describe a map, which `build_prompt` takes.
    const strict = tool.name !== "build_prompt";
    return { type: "function", ...tool, parameters: strict ? strictSchema(inputSchema) : inputSchema, strict };
  },
  anthropic: ({ inputSchema: input_schema, ...tool }) => ({ ...tool, input_schema }),
};

/** Every argument is required, and an optional one may be `null`. Not every deployment takes `minimum`. */
function strictSchema({ properties, required = [] }: InputSchema): InputSchema {
  const strict = Object.entries(properties).map(([key, schema]) => {
    const { type, minimum: _, ...rest } = schema as Fields;
    return [key, { type: required.includes(key) ? type : [type, "null"], ...rest }];
  });
  return {
    type: "object",
    properties: Object.fromEntries(strict),
    required: Object.keys(properties),
    additionalProperties: false,
  };
}

/** With a `budget`, the description of `load_skill` lists the skills: every client shows that one place to its model. */
export function toolDefinitions<Format extends keyof ToolFormats>(
  tools: ToolRow[],
  format: Format,
  catalog?: Catalog,
  { budget: asked = 0, onDiagnostic }: ToolOptions = {},
): ToolFormats[Format][] {
  const budget = format.startsWith("openai") ? Math.min(asked, OPENAI_DESCRIPTION_TOKENS) : asked;
  const listing = catalog && budget
    ? assemblePrompt(catalog, { only: "skills", ...LISTING_FOR_TOOLS, budget })
    : undefined;
  const remedy = budget < asked ? "Use --conversation, whose prompt lists more." : "Raise --budget to list more.";
  const hint = `The model finds the rest with search_skills. ${remedy}`;
  for (const finding of listing?.diagnostics ?? []) {
    onDiagnostic?.(
      finding.code === "over-budget" ? { ...finding, hint, message: `${causeOf(finding)} ${hint}` } : finding,
    );
  }
  return tools.map(({ name, description, inputSchema }) =>
    TOOL_FORMATS[format]({ name, description: (name === "load_skill" && listing?.prompt) || description, inputSchema })
  );
}

/** `adapt` makes of each catalog the one that is served. */
export function catalogSource(
  source: Catalog | LiveCatalog,
  adapt: (catalog: Catalog) => Catalog = (catalog) => catalog,
): CatalogSource {
  if (!(source instanceof LiveCatalog)) storeOf(source);
  const fixed = (): Catalog => source as Catalog;
  const live = source instanceof LiveCatalog ? source : { current: fixed, recent: fixed, forSkill: fixed };
  return {
    whole: () => adapt(live.current()),
    forFiles: () => adapt(live.recent()),
    forSkill: (name) => adapt(live.forSkill(name)),
    search(query, limit) {
      const catalog = adapt(live.recent());
      return Promise.resolve({ catalog, results: searchSkills(catalog, query, limit) });
    },
  };
}

/**
 * `search_skills`, `load_skill` and `read_skill_file`, each with its JSON Schema and its handler. They know only the
 * skills that are visible to a model. `file_context` follows, unless `scope` leaves out every instruction file.
 *
 * The handlers of a {@link LiveCatalog} follow the disk. The listing that `budget` asks for is as of this call, so
 * call it again for each turn.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadCatalog } from "../mod.ts";
 *
 * const tools = skillTools(loadCatalog({ cwd: "examples/project", env: {} }), { budget: 500, maxTokens: 2500 });
 * const loadSkill = tools.find(({ name }) => name === "load_skill")!;
 * assert.match(loadSkill.description, /release-notes/);
 * assert.match((await loadSkill.call({ name: "release-notes" })).text, /references\/headings.md/);
 * ```
 */
export function skillTools(catalog: Catalog | LiveCatalog, options: ToolOptions = {}): Tool[] {
  const checked = checkOptions(options, TOOL_KEYS);
  const source = catalogSource(catalog);
  const first = source.forFiles();
  const tools = offeredTools(first.store.config.options, checked);
  return toolDefinitions(tools, "mcp", first, checked).map((definition) => ({
    ...definition,
    async call(input) {
      const result = await callTool(tools, definition.name, input, source, checked);
      // A skill that one of these tools has announced can be loaded with another.
      if (result.used.length === 0) checked.compacted = withMarks(checked.compacted, result.delivered);
      return result;
    },
  }));
}
