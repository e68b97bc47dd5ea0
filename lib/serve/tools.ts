/** The tools by which a model finds and loads skills. The library, the MCP server and `call` all run these. */

import { Buffer } from "node:buffer";
import { join, posix } from "node:path";
import type { CatalogOptions } from "../load/config.ts";
import { checkOptions, optionsType, pickOptions } from "../options/check.ts";
import { namesAPath, PROMPT_KEYS } from "../options/table.ts";
import { countFrom, TEXT, TEXTS } from "../options/values.ts";
import { contextFor } from "../use/context.ts";
import { writeMark } from "../use/marks.ts";
import { pageText } from "../use/pages.ts";
import { REQUEST_KEYS } from "../use/request.ts";
import { openBundledFile, type ShowOptions, showSkill } from "../use/show.ts";
import { diagnostic, SkillrootError, usageError } from "../util/diagnostic.ts";
import { withoutHiddenText } from "../util/hidden_text.ts";
import { MAX_BUNDLED_FILE_BYTES, MAX_FILE_BYTES } from "../util/limits.ts";
import { inertPath, inertText } from "../util/markup.ts";
import { keepsScope } from "../util/names.ts";
import { PathMap } from "../util/path_map.ts";
import { jsonLine } from "../util/print_json.ts";
import { didYouMean } from "../util/suggest.ts";
import { byteLength, BYTES_PER_TOKEN, grouped, orList, quote } from "../util/text.ts";
import { isFields } from "../util/values.ts";
import {
  type CatalogSource,
  type InputSchema,
  mimeTypeOf,
  parsedOrText,
  skillUri,
  type ToolOptions,
  type ToolResult,
  type ToolRow,
  toolRow,
} from "./tool.ts";

/** The most that every measured client passes on whole: Claude Code cuts a description at 4,096 characters. */
export const SERVED_LIMITS = { budget: 1000, maxTokens: 2500 };

const PAGE = { value: countFrom(1), help: "Which page of a long text to give. The default is 1." };
const SECTION = { value: TEXT, help: "A heading, to get only that section." };
const BASE64_GROWTH = 4 / 3;

/** The options of a request that a model makes through `tool`. */
function modelRequest(tool: string, options: ToolOptions, same: string = ""): ShowOptions {
  const nextPage = (page: number): string => `call ${tool} again with ${same}page ${page}`;
  return { ...pickOptions(options, [...REQUEST_KEYS, "maxTokens"]), forModel: true, nextPage };
}

const SEARCH_SKILLS = toolRow(
  "search_skills",
  "Find skills, which are instructions for particular kinds of task. Gives the best matches first.",
  {
    query: {
      value: TEXT,
      isRequired: true,
      help: "The task or problem, in plain words. Name the technologies that it involves.",
    },
    limit: { value: countFrom(1), help: "The most results to give. The default is 10." },
  },
  async ({ query, limit }, source, { mapPath, maxTokens = Infinity }) => {
    const { catalog, results } = await source.search(query, limit);
    const paths = new PathMap(catalog.host, mapPath);
    const found = results.map((result) => (
      { ...result, description: inertText(result.description), path: withoutHiddenText(paths.apply(result.path)) }
    ));
    // The best results that fit, and always the first, with a count of those that do not.
    let room = maxTokens * BYTES_PER_TOKEN - byteLength(jsonLine({ results: [], omitted: found.length }));
    const kept = found.findIndex((result, index) => (room -= byteLength(jsonLine(result)) + 1) < 0 && index > 0);
    const data = kept < 0 ? { results: found } : { results: found.slice(0, kept), omitted: found.length - kept };
    return { text: jsonLine(data), data };
  },
);

const LOAD_SKILL = toolRow(
  "load_skill",
  "Load a skill's instructions, with a list of its bundled files. Follow them for the task at hand.",
  {
    name: { value: TEXT, isRequired: true, help: "The skill's name." },
    arguments: { value: TEXT, help: "What the skill is to work on, if it takes arguments." },
    page: PAGE,
    section: SECTION,
  },
  ({ name, ...part }, source, options) => {
    const request = modelRequest("load_skill", options, part.arguments && "the same arguments and ");
    const { skill, text, diagnostics } = showSkill(source.forSkill(name), name, { ...request, ...part });
    return { text, diagnostics, delivered: [writeMark("loaded", skill.name)] };
  },
);

const READ_SKILL_FILE = toolRow(
  "read_skill_file",
  "Read one of the files that are bundled with a skill.",
  {
    name: { value: TEXT, help: "The skill's name. Only an absolute path can do without it." },
    path: { value: TEXT, isRequired: true, help: "The file's path, as load_skill lists it." },
    page: PAGE,
    section: SECTION,
  },
  ({ name, path, ...part }, source, options) => {
    const { mapPath, maxTokens = Infinity } = options;
    const catalog = name ? source.forSkill(name) : source.whole();
    // Without pages, the whole file goes into one message.
    const limit = maxTokens === Infinity ? MAX_FILE_BYTES : MAX_BUNDLED_FILE_BYTES;
    const request = { ...modelRequest("read_skill_file", options), ...part };
    const { skill, file, shown, diagnostics } = openBundledFile(catalog, name, path, request, limit);
    if ("text" in shown) return { text: shown.text, diagnostics };

    const [{ bytes }, location, mimeType] = [shown, join(skill.dir, file), mimeTypeOf(file, false)];
    const text = `The file is not text: it is ${grouped(bytes.length)} bytes of ${mimeType}, at ` +
      `${inertPath(new PathMap(catalog.host, mapPath).apply(location))}.`;
    if (bytes.length * BASE64_GROWTH <= maxTokens * BYTES_PER_TOKEN) {
      return { text, file: { uri: skillUri(skill.name, posix.normalize(file)), mimeType, bytes } };
    }
    const hint = "It is too large for one answer, so open it there with another tool.";
    throw new SkillrootError(1, diagnostic("too-large", location, text, hint));
  },
);

const FILE_CONTEXT = toolRow(
  "file_context",
  "Get the project's own instructions for some files. Call it when you first work in a folder.",
  { paths: { value: TEXTS, isRequired: true, help: "The files, which need not exist yet." }, page: PAGE },
  ({ paths, page }, source, options) => {
    const { mapPath, maxTokens, seen } = options;
    const catalog = source.forFiles();
    const { text: whole, contextFiles, delivered, diagnostics } = contextFor(catalog, paths, { mapPath, seen });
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
    return { text: text.toWellFormed(), isError: false, delivered: [], ...rest };
  } catch (error) {
    if (!(error instanceof SkillrootError)) throw error;
    // A list of headings can be longer than a page.
    const bytes = Buffer.from(inertText(error.message));
    const room = (options.maxTokens ?? Infinity) * BYTES_PER_TOKEN - 1;
    const text = bytes.length <= room ? bytes.toString() : `${bytes.toString("utf8", 0, room - 6)}…`;
    return { text, isError: true, delivered: [] };
  }
}
