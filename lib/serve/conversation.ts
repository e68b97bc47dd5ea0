/** All that a host does with skillroot in one conversation. The command does the same, given `--conversation`. */

import { resolve } from "node:path";
import { LiveCatalog } from "../catalog/live_catalog.ts";
import type { Catalog } from "../load/catalog.ts";
import type { CatalogOptions } from "../load/config.ts";
import { checkOptions, checkParameter, pickOptions } from "../options/check.ts";
import { CATALOG_KEYS, optionRow, type OptionsOf, PROMPT_KEYS } from "../options/table.ts";
import { TEXT } from "../options/values.ts";
import type { Subagent } from "../parse/subagent.ts";
import { buildPrompt } from "../prompt/build.ts";
import type { PromptOptions, PromptSettings } from "../prompt/options.ts";
import type { BuiltPrompt } from "../prompt/sections.ts";
import { contextFor, type FileContext } from "../use/context.ts";
import { expandMessage, type Expansion } from "../use/expand.ts";
import { MARK_KEYS, markedNames, type SeenOptions, withMarks } from "../use/marks.ts";
import { showSkill } from "../use/show.ts";
import { type Diagnostic, SkillrootError } from "../util/diagnostic.ts";
import { estimateTokens } from "../util/text.ts";
import { catalogSource, LISTING_FOR_TOOLS, toolDefinitions } from "./offer.ts";
import { resumedOptions, savedForm, unsavedForm } from "./saved.ts";
import {
  type CatalogSource,
  TOOL_KEYS,
  type ToolFormats,
  type ToolOptions,
  type ToolResult,
  type ToolRow,
} from "./tool.ts";
import { callTool, offeredTools, SERVED_LIMITS } from "./tools.ts";

/** The options of `loadCatalog`, `buildPrompt` and `skillTools` together. */
export interface ConversationOptions extends CatalogOptions, Omit<PromptOptions, "skills" | "mapPath">, ToolOptions {}

const LISTING_BUDGET = 2000;
/** The most tokens of skills that are put back after a compaction. */
const RESTORED_TOKENS = 25_000;

const CONVERSATION_KEYS = [...PROMPT_KEYS.filter((name) => name !== "givenSkills"), ...TOOL_KEYS];
const ALL_KEYS = [...CATALOG_KEYS, ...CONVERSATION_KEYS];

/**
 * Keeps the marks of what a model has been sent, and follows the disk. `JSON.stringify` saves it, and
 * {@link Conversation.fromJSON} resumes it.
 *
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const chat = new Conversation({ cwd: "examples/project", env: {} });
 * assert.match(chat.prompt(), /load_skill/);
 * assert.match(chat.message("/review cart.ts").text, /cart\.ts/);
 * assert.equal((await chat.call("load_skill", '{"name": "release-notes"}')).isError, false);
 * assert.match(chat.compacted(), /<skill name="release-notes"/);
 * ```
 */
export class Conversation {
  #options: OptionsOf<typeof ALL_KEYS[number]>;
  readonly #shared?: Catalog | LiveCatalog;
  readonly #source: CatalogSource;

  /** Many conversations can share a `catalog`, which then stands in for the options that say what to load. */
  constructor(options: ConversationOptions = {}, catalog?: Catalog | LiveCatalog) {
    const checked = checkOptions(unsavedForm(options, !!catalog), catalog ? CONVERSATION_KEYS : ALL_KEYS);
    this.#options = catalog ? checked : { ...checked, cwd: resolve(checked.cwd ?? ".") };
    this.#shared = catalog;
    const onLoad = ({ diagnostics }: Catalog): void => this.#log(diagnostics);
    const own = (): LiveCatalog => new LiveCatalog(pickOptions(this.#options, CATALOG_KEYS), { onLoad });
    this.#source = catalogSource(catalog === undefined ? own() : catalog);
  }

  /**
   * Resumes a saved conversation, from its JSON as text or parsed. One that was given a catalog needs it again.
   *
   * With `options`, it goes on under those, and only the marks and the subagent are taken from what was saved.
   */
  static fromJSON(
    saved: string | object,
    options?: ConversationOptions,
    catalog?: Catalog | LiveCatalog,
  ): Conversation {
    const checked = options === undefined ? undefined : checkOptions(options, ALL_KEYS);
    return new Conversation(resumedOptions(saved, checked, !!catalog), catalog);
  }

  /** The system prompt. It names the tools, and lists the skills within `budget`, by default 2,000 tokens. */
  prompt(more: PromptOptions = {}): string {
    const options = {
      ...pickOptions(this.#options, [...PROMPT_KEYS, ...MARK_KEYS]),
      ...checkOptions(more, PROMPT_KEYS),
    };
    const { prompt, diagnostics } = conversationPrompt(this.#source.whole(), options);
    this.#log(diagnostics);
    return prompt;
  }

  /** The definitions to send to the model. */
  tools<Format extends keyof ToolFormats = "mcp">(format: Format = "mcp" as Format): ToolFormats[Format][] {
    checkParameter("format", format, optionRow("toolFormat").value);
    return toolDefinitions(this.#tools(), format);
  }

  /** Runs one of the model's calls, with its arguments as an object or as JSON. Hand it `text`, even of an error. */
  async call(name: string, input?: unknown): Promise<ToolResult> {
    const options = { maxTokens: SERVED_LIMITS.maxTokens, ...this.#options };
    return this.#record(await callTool(this.#tools(), name, input, this.#source, options));
  }

  /** Takes whatever the user typed. Send `text` as their message. */
  message(text: string): Expansion {
    const options = pickOptions(this.#options, ["mapPath", ...MARK_KEYS]);
    return this.#record(expandMessage(this.#source.whole(), text, options));
  }

  /** Call it when the model reads or edits files with the host's own tools. Add `text`, if any, to the result. */
  touched(paths: string | readonly string[]): FileContext {
    const options = pickOptions(this.#options, ["mapPath", "seen"]);
    return this.#record(contextFor(this.#source.whole(), typeof paths === "string" ? [paths] : paths, options));
  }

  /** Call it when the earlier turns are dropped. It gives the new prompt, which holds the skills that were in use. */
  compacted(): string {
    const { seen, compacted } = this.#options;
    this.#options = { ...this.#options, seen: [], compacted: [...compacted ?? [], ...seen ?? []] };
    return this.prompt();
  }

  /** Those that the project and the user have. Each says which tools and model it wants. */
  subagents(): Subagent[] {
    return this.#source.whole().subagents;
  }

  /** A new conversation with the same options, whose prompt is that of a subagent. */
  subagent(name: string): Conversation {
    checkParameter("name", name, TEXT);
    return new Conversation({ ...this.#options, seen: [], compacted: [], subagent: name }, this.#shared);
  }

  /** The options and the marks, as a file for `--options` has them. `env` and functions are left out. */
  toJSON(): ConversationOptions {
    return savedForm(this.#options, !!this.#shared);
  }

  #tools(): ToolRow[] {
    return offeredTools(this.#shared ? this.#source.forFiles().store.config.options : this.#options, this.#options);
  }

  #record<Result extends { delivered: string[]; diagnostics?: Diagnostic[] }>(result: Result): Result {
    this.#options = { ...this.#options, seen: withMarks(this.#options.seen, result.delivered) };
    this.#log(result.diagnostics ?? []);
    return result;
  }

  #log(diagnostics: Diagnostic[]): void {
    for (const finding of diagnostics) this.#options.onDiagnostic?.(finding);
  }
}

/** The prompt for a model that has the tools. `selectedTools` names the host's own, if it has any. */
export function conversationPrompt(catalog: Catalog, options: PromptSettings): BuiltPrompt {
  const tools = offeredTools(catalog.store.config.options, {});
  const snippets = tools.map(({ name, description }) => [name, description.split(".")[0]]);
  return buildPrompt(catalog, {
    ...LISTING_FOR_TOOLS,
    budget: LISTING_BUDGET,
    docs: false,
    ...options,
    // In a file of options, an empty list may have been meant as one of folders.
    skills: options.skills?.length ? options.skills : undefined,
    selectedTools: [...options.selectedTools ?? [], ...tools.map(({ name }) => name)],
    toolSnippets: { ...Object.fromEntries(snippets), ...options.toolSnippets },
    preload: [...new Set([...options.preload ?? [], ...skillsToRestore(catalog, options)])],
  });
}

/** Those that were in use before a compaction and can still be had: the latest that fit, in their first order. */
function skillsToRestore(catalog: Catalog, { compacted }: SeenOptions): string[] {
  const names = markedNames({ compacted }, "loaded", "invoked");
  const invoked = markedNames({ compacted }, "invoked");
  let room = RESTORED_TOKENS;
  return [...new Set(names.reverse())].filter((name) => {
    try {
      const tokens = estimateTokens(showSkill(catalog, name, { compacted, forModel: !invoked.includes(name) }).text);
      return tokens <= room && (room -= tokens) >= 0;
    } catch (error) {
      if (error instanceof SkillrootError) return false;
      throw error;
    }
  }).reverse();
}
