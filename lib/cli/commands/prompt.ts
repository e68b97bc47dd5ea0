import { unloadedSkillsNote } from "../../explain/unloaded.ts";
import type { Catalog } from "../../load/catalog.ts";
import type { CatalogPart } from "../../load/config.ts";
import { pickOptions } from "../../options/check.ts";
import { PROMPT_KEYS } from "../../options/table.ts";
import { bringsOwnAppend, DEFAULT_TOOLS, readNamedFile } from "../../prompt/base.ts";
import type { PromptOptions, PromptSettings } from "../../prompt/options.ts";
import { assemblePrompt, type BuiltPrompt, summarizePrompt } from "../../prompt/sections.ts";
import { MARK_KEYS } from "../../use/marks.ts";
import { DISCARD } from "../../util/diagnostic.ts";
import { addDiagnostics, type Invocation, openCatalog, type Outcome } from "../invocation.ts";

export async function run(invocation: Invocation): Promise<Outcome> {
  const options = {
    ...pickOptions(invocation.flags, [...PROMPT_KEYS, ...MARK_KEYS]),
    ...typedTools(invocation),
    ...mixedAppends(invocation),
  };
  const catalog = openCatalog(invocation, { without: partsUnusedBy(options) });
  const built = await build(catalog, options, invocation.flags.conversation);
  addDiagnostics(invocation, [...built.diagnostics, ...unloadedSkillsNote(catalog, "noSkill")]);
  return {
    explains: "not-loaded",
    json: () => summarizePrompt(built),
    text: (screen) => `${screen.document(built.prompt)}\n`,
  };
}

/** A plain prompt loads none of the code that reads and searches bodies. */
async function build(catalog: Catalog, settings: PromptSettings, isConversation?: boolean): Promise<BuiltPrompt> {
  const { subagent, preload, query } = settings;
  if (isConversation) return (await import("../../serve/conversation_prompt.ts")).conversationPrompt(catalog, settings);
  if ((subagent ?? preload ?? query) === undefined) return assemblePrompt(catalog, settings);
  return (await import("../../prompt/build.ts")).buildPrompt(catalog, settings);
}

/** The parts of a catalog that a build with these options would not use. */
function partsUnusedBy(options: PromptOptions): CatalogPart[] {
  const { only, skills, preload, subagent, customPrompt, contextFiles, noContext } = options;
  const bringsOwnSkills = skills?.length && !preload && subagent === undefined;
  const unused: [CatalogPart, unknown][] = [
    ["skills", bringsOwnSkills],
    ["templates", bringsOwnSkills],
    ["subagents", subagent === undefined],
    ["system", only || customPrompt?.trim()],
    ["append", only || bringsOwnAppend(options)],
    ["context", only || noContext || contextFiles],
  ];
  return unused.filter(([, isUnused]) => isUnused).map(([part]) => part);
}

/** `--tool` also selects the tool that it describes, which the key `toolSnippets` does not. */
function typedTools(
  { flags: { selectedTools = DEFAULT_TOOLS, toolSnippets = {} }, typed }: Invocation,
): PromptSettings {
  return typed.includes("toolSnippets") ? { selectedTools: [...selectedTools, ...Object.keys(toolSnippets)] } : {};
}

/** When `--append` and `--append-file` are mixed, they keep the order in which they were typed. */
function mixedAppends({ host, flags, typed }: Invocation): PromptSettings {
  if (!typed.includes("appendSystemPrompt") || !typed.includes("appendFile")) return {};
  // Hidden characters in a file are reported by the build, as those of any appended text are.
  const files = flags.appendFile!.map((path) => readNamedFile(host, path, DISCARD));
  const queues = new Map([["appendSystemPrompt", [...flags.appendSystemPrompt!]], ["appendFile", files]]);
  return { appendSystemPrompt: typed.flatMap((name) => queues.get(name)?.shift() ?? []), appendFile: [] };
}
