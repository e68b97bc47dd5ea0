/** What an agent makes of a subagent and does not say: it passes over a limit, a tool, a skill or the whole file. */

import { basename, dirname } from "node:path";
import { defeatsAgents, LIMIT_KEYS, unreadLimitKeys } from "../../agents/subagent_limits.ts";
import { isItem, lookupKeys, withoutPrefix } from "../../load/entry.ts";
import { isSkillPath, nameByPath } from "../../parse/dialect.ts";
import { toolsOf } from "../../parse/tools.ts";
import { valueOf } from "../../util/diagnostic.ts";
import type { AgentName } from "../../util/names.ts";
import { ancestors, withSlashes } from "../../util/paths.ts";
import { didYouMean, nearestNames } from "../../util/suggest.ts";
import { orList, quote } from "../../util/text.ts";
import { appendTo, booleanOf, type Fields, isFields, memoized, textOrNull, textsOf } from "../../util/values.ts";
import { type Document, readDocument, type Rule, type RuleFault } from "../document.ts";
import { manifestsOf } from "../documents/manifests.ts";
import { authorOf } from "../documents/places.ts";
import { SettingsDocument } from "../documents/settings_document.ts";
import { fileByPlace } from "../load.ts";
import { agentFolderOf } from "../places.ts";
import type { Project } from "../project.ts";

interface SubagentFile {
  document: SettingsDocument;
  written: Fields;
  /** The agent that it is written for, then any others that its plugin has a manifest for. */
  agents: AgentName[];
  isInPlugin: boolean;
}

/** A skill or command that a name may mean. */
interface Preloadable {
  isForUserOnly: boolean;
  /** False if it lies where Claude Code looks for no project's skills. */
  isSeen: boolean;
}

/**
 * The built-in tools of the agents that have a closed set, and the form of a server's. Those of earlier releases are
 * here too, since naming one costs nothing.
 */
const TOOLS: Partial<Record<AgentName, { builtIn: string[]; others: RegExp }>> = {
  claude: {
    others: /^mcp__|\*/,
    builtIn: `Agent Artifact AskUserQuestion Bash BashOutput CronCreate CronDelete CronList Edit EnterPlanMode
      EnterWorktree ExitPlanMode ExitWorktree Glob Grep KillBash KillShell ListAgents ListMcpResourcesTool LS LSP
      MCPSearch Monitor MultiEdit NotebookEdit NotebookRead PowerShell PushNotification Read ReadMcpResourceTool
      RemoteTrigger ReportFindings ScheduleWakeup SendMessage Skill SlashCommand StructuredOutput Task TaskCreate TaskGet
      TaskList TaskOutput TaskStop TaskUpdate TeamCreate TeamDelete TodoRead TodoWrite ToolSearch WebFetch WebSearch
      Workflow Write`.split(/\s+/),
  },
  gemini: {
    others: /^mcp_|^discovered_tool_|__|\*/,
    builtIn: `activate_skill ask_user complete_task enter_plan_mode exit_plan_mode get_internal_docs glob
      google_web_search grep_search invoke_agent list_directory list_mcp_resources read_file read_many_files
      read_mcp_resource replace run_shell_command save_memory search_file_content tracker_add_dependency
      tracker_create_task tracker_get_task tracker_list_tasks tracker_update_task tracker_visualize update_topic web_fetch
      write_file write_todos`.split(/\s+/),
  },
};

/** These load no subagent from a project's folder unless it has frontmatter, and all but the last ask for a name. */
const STRICT_AGENTS: AgentName[] = ["claude", "codex", "gemini", "copilot"];
/** A page that is about the subagents around it, or is set aside. */
const NO_SUBAGENT = /^(?:[A-Z][A-Z\d_.-]*|[Rr]eadme.*|index|_.*|.*template.*)\.md$/;
const MOST_NAMED = 5;

export function invalidSubagent(): Rule {
  const skillsOf = memoized(preloadableSkills);
  return {
    code: "invalid-subagent",
    why:
      "The agent says nothing, and the subagent runs with other tools or skills than its author meant, or not at all.",
    reads: ["subagent"],
    *find(source, project) {
      const document = new SettingsDocument(source.file, undefined, source);
      const { path } = source.file;
      const isInPlugin = !agentFolderOf(path);
      // Loading has told of frontmatter that cannot be read, but a plugin's subagent is loaded in spite of that.
      const written = document.value ?? (isInPlugin && source.isUnread ? {} : undefined);
      // A subagent in a settings file has no file of its own.
      if (!isFields(written) || !project.fs.isFile(path)) return;
      const subagent = { document, written, isInPlugin, agents: agentsOf(path, isInPlugin, project) };
      const fault = loadingFault(subagent, source);
      if (fault) yield fault;
      yield* unreadLimits(subagent);
      yield* unknownTools(subagent);
      if (subagent.agents[0] === "claude" && written.skills) {
        yield* lostSkills(subagent, skillsOf(project), project);
      }
    },
  };
}

function agentsOf(path: string, isInPlugin: boolean, project: Project): AgentName[] {
  const author = authorOf(path);
  if (!isInPlugin || author !== "claude") return [author];
  const { documents, plugins } = manifestsOf(project);
  const plugin = ancestors(path).find((folder) => plugins.has(folder));
  const places = Array.from(documents.values(), ({ place }) => place);
  const agents = places.filter(({ role, base }) => role === "plugin" && base === plugin).map(({ agents }) => agents[0]);
  // Codex takes no subagents from a plugin.
  const readers = agents.filter((agent) => agent !== "codex");
  return readers.length === 0 || readers.includes(author) ? [...new Set([author, ...readers])] : readers;
}

function loadingFault({ written, agents: [agent], isInPlugin }: SubagentFile, source: Document): RuleFault | undefined {
  const { file: { path }, text, frontmatter } = source;
  if (!STRICT_AGENTS.includes(agent) || NO_SUBAGENT.test(basename(path))) return undefined;
  const fault = (lack: string, hint: string, subject: string): RuleFault => {
    const result = isInPlugin ? "gives it every tool and no description" : "does not load it";
    const cause = `${lack}, so ${agent} ${result}.`;
    return { cause, hint, subject, at: source.restOfLine(0), ...!isInPlugin && { severity: "error" } };
  };
  if (source.isUnread) {
    const isLoaded = agent === "claude" && defeatsAgents(frontmatter);
    return isLoaded ? fault("The frontmatter cannot be read", "Correct it.", "frontmatter") : undefined;
  }
  if (Object.keys(written).length === 0) {
    if (/^---\n(?:name|description):/m.test(text)) {
      return fault("The frontmatter is not at the top", "Move what stands before it to the body.", "frontmatter");
    }
    // A folder further down often holds pages for the subagents to read.
    const isMeant = /^agents?$/.test(basename(dirname(path))) || /^You are /m.test(text);
    const hint = "Start it with a --- line, a name, a description and another --- line, or move it elsewhere.";
    return isMeant ? fault("The subagent has no frontmatter", hint, "frontmatter") : undefined;
  }
  if (agent === "claude" && defeatsAgents(frontmatter)) {
    return fault("Lines of the frontmatter lack indentation", 'Indent them, below "description: |".', "frontmatter");
  }
  const lacksName = !isInPlugin && agent !== "copilot" && !textOrNull(written.name) && written.description;
  return lacksName ? fault("The subagent has no name", "Add one.", "name") : undefined;
}

function* unreadLimits({ document, written, agents, isInPlugin }: SubagentFile): Generator<RuleFault> {
  const [agent] = agents;
  const unread = unreadLimitKeys(agent, written).filter((key) => !agents.some((it) => LIMIT_KEYS[it].includes(key)));
  // A plugin may not set the mode in which its subagents run.
  if (isInPlugin && agent === "claude") unread.push("permissionMode");
  const listAt = (key: string): string => toolsOf(written[key]).toSorted().join();
  for (const key of unread.filter((key) => isLimit(key, written[key]))) {
    const readKeys = LIMIT_KEYS[agent].filter((read) => read !== key);
    const isDenial = (key: string): boolean => /^disallowed/i.test(key);
    if (listAt(key) && readKeys.some((read) => isDenial(read) === isDenial(key) && listAt(read) === listAt(key))) {
      continue;
    }
    const hasOther = readKeys.some((read) => isLimit(read, written[read]));
    const result = hasOther ? "that limit does not hold" : "the subagent has every tool";
    const cause = `The agent ${agent} does not read ${quote(key)} in ${
      isInPlugin ? "a plugin's" : "a"
    } subagent, so ${result}.`;
    const meant = /tools$/i.test(key) &&
      readKeys.find((read) => /tools$/i.test(read) && isDenial(read) === isDenial(key));
    const hint = `Set the limit under ${orList((meant ? [meant] : readKeys).map(quote))}.`;
    yield { cause, hint, at: document.spanOf([key]), subject: key };
  }
}

function isLimit(key: string, value: unknown): boolean {
  if (key === "permissionMode") return value === "plan" || value === "dontAsk";
  if (key === "readonly") return booleanOf(value) === true;
  if (key === "sandbox_mode") return value === "read-only";
  return isFields(value) ? Object.keys(value).length > 0 : toolsOf(value).some((tool) => tool !== "*");
}

function* unknownTools({ document, written, agents }: SubagentFile): Generator<RuleFault> {
  const [agent, ...others] = agents;
  const known = TOOLS[agent];
  if (!known) return;
  const isKnown = (name: string, by?: typeof known): boolean =>
    !!by && (by.builtIn.includes(name) || by.others.test(name));
  for (const key of LIMIT_KEYS[agent].filter((key) => /tools$/i.test(key))) {
    const names = toolsOf(written[key]).map((use) => use.split("(", 1)[0].replace(/^["']|["']$/g, "")).filter(Boolean);
    const unknown = [...new Set(names)].filter((name) => ![agent, ...others].some((it) => isKnown(name, TOOLS[it])));
    if (unknown.length === 0) continue;
    const more = unknown.length > MOST_NAMED ? [`${unknown.length - MOST_NAMED} more`] : [];
    const result = key === "tools" ? "the subagent does not get" : "nothing is denied by";
    const cause = `The agent ${agent} has no tool ${orList([...unknown.slice(0, MOST_NAMED).map(quote), ...more])}, ` +
      `so ${result} ${unknown.length > 1 ? "them" : "it"}.`;
    const nearest = nearestNames(unknown[0], known.builtIn).slice(0, 1);
    const hint = didYouMean(unknown[0], nearest) ?? "Name a built-in tool, or a server's tool in full.";
    yield { cause, hint, at: document.spanOf([key], unknown[0]), subject: key };
  }
}

function* lostSkills(
  { document, written, isInPlugin }: SubagentFile,
  skills: Map<string, Preloadable[]>,
  project: Project,
): Generator<RuleFault> {
  const manifests = [...manifestsOf(project).documents.values()];
  const valuesOf = (key: string): unknown[] =>
    manifests.map(({ value }) => isFields(value) && value[key]).filter(Boolean);
  const mayBeInstalled = (name: string): boolean =>
    name.includes(":")
      ? !valuesOf("name").includes(name.split(":")[0])
      : !isInPlugin && valuesOf("enabledPlugins").length > 0;
  for (const name of new Set(toolsOf(written.skills))) {
    const found = (skills.get(name) ?? skills.get(withoutPrefix(name)))?.filter(({ isSeen }) => isSeen || isInPlugin) ??
      [];
    if (found.length > 0 ? found.some(({ isForUserOnly }) => !isForUserOnly) : mayBeInstalled(name)) continue;
    const remedy = skills.has(name)
      ? "Link the skill into .claude/skills."
      : didYouMean(name, skills.keys()) ?? "Add the skill, or remove the name.";
    const [reason, hint] = found.length > 0
      ? ['it has "disable-model-invocation: true"', "Remove that key, or the skill from this list."]
      : ["claude finds none of that name here", remedy];
    const cause = `The skill ${quote(name)} cannot be preloaded, since ${reason}.`;
    yield { cause, hint, at: document.spanOf(["skills"], name), subject: name };
  }
}

/** By every name that it answers to: what Claude Code loads, and each other skill and command of the project. */
function preloadableSkills(project: Project): Map<string, Preloadable[]> {
  const byName = new Map<string, Preloadable[]>();
  const reader = project.layout.trust.project;
  const add = (path: string, names: string[], isSeen: boolean): void => {
    const { written = {} } = valueOf(readDocument(fileByPlace("skill", path, reader, project)))?.frontmatter ?? {};
    const isForUserOnly = booleanOf(written["disable-model-invocation"]) === true;
    for (const name of new Set([...names, ...textsOf(written.name)])) appendTo(byName, name, { isSeen, isForUserOnly });
  };
  for (const entry of project.views().find(({ agent }) => agent === "claude")?.entries.filter(isItem) ?? []) {
    if (entry.kind !== "subagent" && entry.fate === "active") add(entry.path, lookupKeys(entry), true);
  }
  for (const { path } of project.files()) {
    if (!isSkillPath(path) && !/\/commands\/.*\.md$/.test(withSlashes(path))) continue;
    add(path, [nameByPath(path)], (agentFolderOf(path)?.name ?? ".claude") === ".claude");
  }
  return byName;
}
