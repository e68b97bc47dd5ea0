/** All that a host does with skillroot in one conversation. The command does the same, given `--conversation`. */

import { resolve } from "node:path";
import { LiveCatalog } from "../catalog/live_catalog.ts";
import { chooseSkills } from "../catalog/load_catalog.ts";
import type { Catalog } from "../load/catalog.ts";
import type { CatalogOptions } from "../load/config.ts";
import { checkOptions, checkParameter, pickOptions } from "../options/check.ts";
import { CATALOG_KEYS, optionRow, type OptionsOf, PROMPT_KEYS } from "../options/table.ts";
import { TEXT, TEXTS } from "../options/values.ts";
import type { Skill } from "../parse/skill.ts";
import type { Subagent } from "../parse/subagent.ts";
import type { PromptOptions } from "../prompt/options.ts";
import type { BuiltPrompt } from "../prompt/sections.ts";
import { contextFor, type FileContext } from "../use/context.ts";
import { expandMessage, type Expansion } from "../use/expand.ts";
import { isSentSince, MARK_KEYS, withMarks } from "../use/marks.ts";
import { withToolFolders } from "../use/placeholders.ts";
import type { RequestOptions } from "../use/request.ts";
import { type ExportedFile, skillFiles } from "../use/skill_files.ts";
import type { Diagnostic } from "../util/diagnostic.ts";
import { MAX_PATH_LENGTH } from "../util/limits.ts";
import { conversationPrompt } from "./conversation_prompt.ts";
import { catalogSource, toolDefinitions } from "./offer.ts";
import { type AfterRunning, mustBeAwaited, type RunCommand, RunResults } from "./run.ts";
import { resumedOptions, savedForm, unsavedForm } from "./saved.ts";
import {
  type CatalogSource,
  TOOL_KEYS,
  type ToolFormats,
  type ToolOptions,
  type ToolResult,
  type ToolRow,
} from "./tool.ts";
import { callTool, CONVERSATION_LIMITS, offeredTools } from "./tools.ts";

/** The options of `loadCatalog`, `buildPrompt` and `skillTools` together. */
export interface ConversationOptions extends CatalogOptions, Omit<PromptOptions, "skills" | "mapPath">, ToolOptions {}

/** A conversation that is given a catalog takes only these. */
const OWN_KEYS = [
  ...PROMPT_KEYS.filter((name) => name !== "givenSkills"),
  ...TOOL_KEYS,
  "inlineSkills",
  "run",
] as const;
const ALL_KEYS = [...CATALOG_KEYS, ...OWN_KEYS];

/**
 * Keeps the marks of what a model has been sent, and follows the disk. `JSON.stringify` saves it, and
 * {@link Conversation.fromJSON} resumes it.
 *
 * Given `run`, it fills in the output of the shell commands that skills ask for, and `prompt` and `message` give
 * promises. Put `run` behind the same approval as the model's own shell.
 *
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const chat = new Conversation({ cwd: "examples/project", env: {} });
 * assert.match(chat.prompt(), /load_skill/);
 * assert.match(chat.message("/review cart.ts").text, /cart\.ts/);
 * assert.equal((await chat.call("load_skill", '{"name": "release-notes"}')).isError, false);
 * assert.match(chat.compacted(), /<skill name="release-notes"/);
 *
 * const inlineSkills = { when: { "SKILL.md": "---\ndescription: Tells the day.\n---\nIt is !`date +%A`." } };
 * const running = new Conversation({ scope: [], inlineSkills, run: (command) => command === "date +%A" ? "Monday" : null });
 * assert.match((await running.message("/when")).text, /It is Monday/);
 * ```
 */
export class Conversation<Run = unknown> {
  #options: OptionsOf<typeof ALL_KEYS[number]>;
  readonly #run?: RunCommand;
  readonly #shared?: Catalog | LiveCatalog;
  readonly #source: CatalogSource;
  /** The prompt's commands run once, so that it stays the same from turn to turn. */
  readonly #ranForPrompt = new RunResults();
  /** By the skill's name. Its later pages must have the outputs that its first had. */
  readonly #ranForPages = new Map<string, RunResults>();

  /**
   * Many conversations can share a `catalog`, which then stands in for the options that say what to load. Each may add
   * `inlineSkills` of its own.
   */
  constructor(options: ConversationOptions & { run?: Run & RunCommand } = {}, catalog?: Catalog | LiveCatalog) {
    const checked = checkOptions(unsavedForm(options, !!catalog), catalog ? OWN_KEYS : ALL_KEYS);
    this.#options = catalog ? checked : { ...checked, cwd: resolve(checked.cwd ?? ".") };
    this.#run = options.run ?? undefined;
    this.#shared = catalog;
    const onLoad = ({ diagnostics }: Catalog): void => this.#log(diagnostics);
    this.#source = catalog === undefined
      ? catalogSource(new LiveCatalog(pickOptions(this.#options, CATALOG_KEYS), { onLoad }))
      : catalogSource(catalog, this.#rowAdder());
  }

  /**
   * Resumes a saved conversation, from its JSON as text or parsed. One that was given a catalog needs it again.
   *
   * With `options`, it goes on under those, and only the marks and the subagent are taken from what was saved.
   */
  static fromJSON<Run = unknown>(
    saved: string | object,
    options?: ConversationOptions & { run?: Run & RunCommand },
    catalog?: Catalog | LiveCatalog,
  ): Conversation<Run> {
    const checked = options === undefined ? undefined : checkOptions(options, ALL_KEYS);
    return new Conversation<Run>(resumedOptions(saved, checked, !!catalog), catalog);
  }

  /** The system prompt. It names the tools, and lists the skills within `budget`, by default 2,000 tokens. */
  prompt(more: PromptOptions = {}): AfterRunning<Run, string> {
    const finish = (built: BuiltPrompt): string => this.#logged(built).prompt;
    return this.#inTwoSteps("prompt", this.#ranForPrompt, () => this.#build(more), finish);
  }

  /** The definitions to send to the model. */
  tools<Format extends keyof ToolFormats = "mcp">(format: Format = "mcp" as Format): ToolFormats[Format][] {
    checkParameter("format", format, optionRow("toolFormat").value);
    return toolDefinitions(this.#tools(), format);
  }

  /** Runs one of the model's calls, with its arguments as an object or as JSON. Hand it `text`, even of an error. */
  async call(name: string, input?: unknown, more: Pick<RequestOptions, "outputs"> = {}): Promise<ToolResult> {
    const given = checkOptions(more, ["outputs"]);
    const ask = async (ran?: RunResults): Promise<ToolResult> => {
      const options = { ...CONVERSATION_LIMITS, ...this.#options, outputs: this.#outputs(given, ran) };
      const result = await callTool(this.#tools(), name, input, this.#source, { ...options, onDiagnostic: undefined });
      if (this.#run && !ran && result.pending.length > 0) return result;
      return isSentSince(result.delivered, options.seen, this.#options.seen) ? ask(ran) : this.#record(result);
    };
    const first = await ask();
    if (!this.#run || first.pending.length === 0) return first;
    const [{ name: skill }] = first.used;
    const ran = (first.page !== 1 && this.#ranForPages.get(skill)) || new RunResults();
    await ran.complete(first.pending, this.#run);
    this.#ranForPages.set(skill, ran);
    return ask(ran);
  }

  /** Takes whatever the user typed. Send `text` as their message. */
  message(text: string, more: Pick<RequestOptions, "outputs"> = {}): AfterRunning<Run, Expansion> {
    const [given, ran] = [checkOptions(more, ["outputs"]), new RunResults()];
    const ask = (): Expansion => {
      const options = { ...pickOptions(this.#options, ["mapPath", ...MARK_KEYS]), outputs: this.#outputs(given, ran) };
      return expandMessage(this.#source.whole(), text, options);
    };
    return this.#inTwoSteps("message", ran, ask, (expansion) => this.#record(expansion));
  }

  /** Call it when the model reads or edits files with the host's own tools. Add `text`, if any, to the result. */
  touched(paths: string | readonly string[]): FileContext {
    const options = pickOptions(this.#options, ["mapPath", "seen", "subagent"]);
    const listed = typeof paths === "string" ? [paths] : paths;
    checkParameter("paths", listed, TEXTS);
    // The model chose them, and no instructions apply to what cannot be a file's name.
    const possible = listed.filter((path) => path && path.length <= MAX_PATH_LENGTH && !path.includes("\0"));
    return this.#record(contextFor(this.#source.whole(), possible, options));
  }

  /**
   * Call it when the earlier turns are dropped. It gives the new prompt, which holds the skills and commands that were
   * in use. It runs no command.
   */
  compacted(): string {
    const { seen, compacted } = this.#options;
    this.#options = { ...this.#options, seen: [], compacted: withMarks(compacted, seen) };
    return this.#logged(this.#build({})).prompt;
  }

  /** The active skills, as `list` has them. One that needs a system, a program or a variable says so in `requires`. */
  skills(): Skill[] {
    return [...this.#source.whole().skills];
  }

  /** A skill's own file and its bundled files, to put into the model's sandbox. */
  files(name: string): ExportedFile[] {
    checkParameter("name", name, TEXT);
    return this.#logged(skillFiles(this.#source.forSkill(name), name, pickOptions(this.#options, MARK_KEYS))).files;
  }

  /** Those that the project and the user have. Each says which tools and model it wants. */
  subagents(): Subagent[] {
    const catalog = this.#source.whole();
    return catalog.subagents.map((subagent) => withToolFolders(catalog, subagent, this.#options.mapPath));
  }

  /** A new conversation with the same options, whose prompt is that of a subagent. */
  subagent(name: string): Conversation<Run> {
    checkParameter("name", name, TEXT);
    const options = { ...this.#options, run: this.#run as Run & RunCommand, seen: [], compacted: [], subagent: name };
    return new Conversation<Run>(options, this.#shared);
  }

  /** The options and the marks, as a file for `--options` has them. `env` and functions are left out. */
  toJSON(): ConversationOptions {
    return savedForm(this.#options, !!this.#shared);
  }

  #build(more: PromptOptions): BuiltPrompt {
    const given = checkOptions(more, PROMPT_KEYS);
    const options = { ...pickOptions(this.#options, [...PROMPT_KEYS, ...MARK_KEYS]), ...given };
    return conversationPrompt(this.#source.whole(), { ...options, outputs: this.#outputs(given, this.#ranForPrompt) });
  }

  /** Without `run` there is one step, and no promise. */
  #inTwoSteps<Answer extends { pending: string[] }, Result>(
    method: string,
    ran: RunResults,
    ask: () => Answer,
    finish: (answer: Answer) => Result,
  ): AfterRunning<Run, Result> {
    const withRun = async (run: RunCommand): Promise<Result> => {
      const first = ask();
      await ran.complete(first.pending, run);
      return finish(first.pending.length > 0 ? ask() : first);
    };
    return (this.#run ? mustBeAwaited(method, withRun(this.#run)) : finish(ask())) as AfterRunning<Run, Result>;
  }

  #outputs(given: Pick<RequestOptions, "outputs">, ran?: RunResults): Record<string, string> {
    return { ...ran?.outputs, ...this.#options.outputs, ...given.outputs };
  }

  /** Adds this conversation's `inlineSkills` to a shared catalog, anew only when that has changed. */
  #rowAdder(): ((shared: Catalog) => Catalog) | undefined {
    const { inlineSkills } = this.#options;
    let last: { shared: Catalog; own: Catalog } | undefined;
    return inlineSkills && ((shared) => {
      if (last?.shared === shared) return last.own;
      last = { shared, own: chooseSkills(shared, { inlineSkills }) };
      // The faults of the shared files are for whoever loaded them.
      const known = new Set(shared.diagnostics.map(({ path, message }) => path + message));
      this.#log(last.own.diagnostics.filter(({ path, message }) => !known.has(path + message)));
      return last.own;
    });
  }

  #tools(): ToolRow[] {
    return offeredTools(this.#shared ? this.#source.forFiles().store.config.options : this.#options, this.#options);
  }

  #record<Result extends { delivered: string[]; diagnostics: Diagnostic[] }>(result: Result): Result {
    this.#options = { ...this.#options, seen: withMarks(this.#options.seen, result.delivered) };
    return this.#logged(result);
  }

  #logged<Result extends { diagnostics: Diagnostic[] }>(result: Result): Result {
    this.#log(result.diagnostics);
    return result;
  }

  #log(diagnostics: Diagnostic[]): void {
    for (const finding of diagnostics) this.#options.onDiagnostic?.(finding);
  }
}
