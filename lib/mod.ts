/**
 * Finds an agent's skills, templates and instruction files, and turns them into a system prompt.
 *
 * Load a catalog, then hand it to the other functions. Nothing here prints. A bad file becomes a diagnostic, and only a
 * request that cannot be met throws, as a {@link SkillrootError}.
 *
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const catalog = loadCatalog({ cwd: "examples/project", env: {} });
 * const { prompt } = buildPrompt(catalog, { selectedTools: ["read", "bash"] });
 * assert.match(prompt, /<available_skills>/);
 * ```
 *
 * @module
 */

// Loading
export { type Catalog } from "./load/catalog.ts";
export { chooseSkills, loadCatalog } from "./catalog/load_catalog.ts";
export type { Collision, InstructionFile, ItemKind } from "./load/entry.ts";
export type { CatalogOptions, CatalogPart } from "./load/config.ts";
export type { Host } from "./util/host.ts";
export type { Fate } from "./load/entry.ts";
export type { Scope } from "./util/names.ts";
export type { Skill } from "./parse/skill.ts";
export type { ArgumentStyle, PluginFolders } from "./parse/dialect.ts";
export type { Requirements } from "./parse/requirements.ts";
export type { RunOptions } from "./parse/run_options.ts";
export type { ToolLimits } from "./parse/permission.ts";
export type { Template } from "./parse/template.ts";
export { createHost } from "./trust/places.ts";
export { buildIndex, type BuiltIndex } from "./catalog/build_index.ts";
export type {
  Agent,
  AgentName,
  AlsoAgent,
  FolderOnlyAgent,
  InlineFile,
  InlineSkills,
  SourceOptions,
} from "./util/names.ts";
export { LiveCatalog, type LiveHooks } from "./catalog/live_catalog.ts";
export type { Sandbox, Subagent } from "./parse/subagent.ts";

// The prompt
export {
  type BuiltPrompt,
  type PromptSummary,
  type Section,
  type SectionName,
  summarizePrompt,
} from "./prompt/sections.ts";
export { buildPrompt } from "./prompt/build.ts";
export type { ContextFile, SkillSummary } from "./options/table.ts";
export type { PromptOptions } from "./prompt/options.ts";

// What a model or a user asks for
export { type SearchResult, searchSkills } from "./catalog/search.ts";
export { Conversation, type ConversationOptions } from "./serve/conversation.ts";
export type { InputSchema, Tool, ToolDefinition, ToolFile, ToolFormats, ToolResult } from "./serve/tool.ts";
export { skillTools } from "./serve/offer.ts";
export { type ToolOptions } from "./serve/tool.ts";
export { expandMessage, expandTemplate, type Expansion } from "./use/expand.ts";
export type { Invoked } from "./use/skill_text.ts";
export type { AfterRunning, RunCommand } from "./serve/run.ts";
export type { SeenOptions } from "./use/marks.ts";
export type { PageOptions, TextPage } from "./use/pages.ts";
export type { RequestOptions } from "./use/request.ts";
export { showBundledFile, type ShownFile, type ShownSkill, type ShowOptions, showSkill } from "./use/show.ts";
export { readBundledFile } from "./use/show.ts";
export { type ExportedFile, type SkillFiles, skillFiles } from "./use/skill_files.ts";
export { type Exported, type ExportedSkill, exportSkills } from "./use/export.ts";
export { contextFor, type ContextOptions, type FileContext } from "./use/context.ts";

// Review
export { type PackExtras, readPackExtras } from "./agents/pi/pack.ts";
export type { Pack, PackSource } from "./load/profile.ts";
export type { Lock } from "./load/lock_file.ts";
export {
  checkCatalog,
  type CheckOptions,
  checkPaths,
  type CheckPathsOptions,
  type CheckResult,
} from "./check/check.ts";
export { type AgentItem, type AgentTable, compareAgents } from "./explain/agent_table.ts";
export type { Verdict } from "./explain/why.ts";
export { explain } from "./explain/why.ts";
export { driftFindings, type MadeLock, makeLock } from "./catalog/lock.ts";

// Diagnostics, and the release
export { CODES, type Meaning } from "./util/codes.ts";
export { type Code, type Diagnostic, type Severity, SkillrootError } from "./util/diagnostic.ts";
export { VERSION } from "./util/version.ts";
