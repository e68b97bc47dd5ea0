/** Which agent sees which file. */

import { configOf } from "../catalog/load_catalog.ts";
import { type CatalogOptions, withOptions } from "../load/config.ts";
import { type Entry, isItem, type ItemKind } from "../load/entry.ts";
import { load } from "../load/load.ts";
import { checkOptions } from "../options/check.ts";
import { CATALOG_KEYS } from "../options/table.ts";
import { isVisible } from "../parse/skill.ts";
import { type Diagnostic, distinct } from "../util/diagnostic.ts";
import { type AgentName, agentsOf } from "../util/names.ts";
import { compareText } from "../util/text.ts";
import { shownKind } from "./reasons.ts";
import { Survey } from "./survey.ts";

/** One real file, and the agents that load it. */
export interface AgentItem {
  /** What it is to the first agent that loads it. */
  kind: ItemKind | "context";
  /** Its name to that agent. An instruction file goes by its path from the project root. */
  name: string;
  /** Where that agent finds it. */
  path: string;
  /** The agents that load it. */
  agents: AgentName[];
  /** Those of them that do not tell the model of it at the start, as of a rule with globs or a nested file. */
  onDemand: AgentName[];
}

/** What {@link compareAgents} returns. */
export interface AgentTable {
  /** The agents that were compared. */
  agents: AgentName[];
  /** Skills, templates, subagents, then instruction files. */
  items: AgentItem[];
  /** What each is sent with every request, of instructions and its list of skills. It is an estimate. */
  tokens: Partial<Record<AgentName, number>>;
  /** What any of the agents found wrong. */
  diagnostics: Diagnostic[];
}

const KINDS = ["skill", "template", "subagent", "context"];

/**
 * Loads the set-up once as each agent, or as each of `options.as`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const { items } = compareAgents({ cwd: "examples/project", env: {} });
 * assert.deepEqual(items.find(({ name }) => name === "release-notes")?.agents, ["pi"]);
 * ```
 */
export function compareAgents(options: CatalogOptions = {}): AgentTable {
  options = checkOptions(options, CATALOG_KEYS);
  const agents = agentsOf({ as: options.as ?? ["all"] });
  const config = configOf(options);
  // No agent is started with skillroot's flags, so what only those name is loaded by none.
  const survey = new Survey(withOptions(config, { skills: undefined, templates: undefined, inlineSkills: undefined }));
  const views = agents.map(survey.viewOf);
  const named = load(withOptions(config, { as: ["pi"], scope: [] }));

  const items = new Map<string, AgentItem>();
  for (const { agent, entries, nested } of views) {
    for (const copy of entries.filter(({ fate }) => fate === "active")) {
      const item = items.get(copy.realPath) ?? toItem(copy, survey);
      items.set(copy.realPath, item);
      if (item.agents.includes(agent) || (copy.kind === "skill" && !copy.value!.enabled)) continue;
      item.agents.push(agent);
      // A rule with globs waits to be asked for, and so does a skill for users only.
      const waits = copy.kind === "skill" ? !isVisible(copy.value!) : copy.kind === "instructions" && copy.globs;
      if (nested.has(copy) || waits) item.onDemand.push(agent);
    }
  }
  // A file that no agent loads is what a team most needs to see.
  const names = new Set(Array.from(items.values(), ({ kind, name }) => `${kind} ${name}`));
  for (const copy of named.store.entries.filter(isItem)) {
    const isListed = copy.fate !== "skipped" && !items.has(copy.realPath);
    if (isListed) items.set(copy.realPath, toItem(copy, survey));
  }
  for (const copy of views.flatMap(({ entries }) => entries)) {
    if (copy.fate !== "invalid" && copy.kind !== "instructions") continue;
    const item = toItem(copy, survey);
    if (!items.has(copy.realPath) && !names.has(`${item.kind} ${item.name}`)) items.set(copy.realPath, item);
  }
  return {
    agents,
    items: [...items.values()].sort((a, b) =>
      KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || compareText(a.name, b.name)
    ),
    tokens: Object.fromEntries(views.map(({ agent, prompt }) => [agent, prompt().tokens])),
    diagnostics: sharedByAll([...views, named].map(({ diagnostics }) => distinct(diagnostics))),
  };
}

function toItem(entry: Entry, survey: Survey): AgentItem {
  const [kind, { name, path }] = [shownKind(entry), entry];
  if (kind !== "instructions") return { kind, name, path, agents: [], onDemand: [] };
  return { kind: "context", name: survey.nameOf(path), path, agents: [], onDemand: [] };
}

/** A filter that matches nothing for one agent is no fault, if it matches for another. */
function sharedByAll(lists: Diagnostic[][]): Diagnostic[] {
  const isEverywhere = ({ message }: Diagnostic): boolean =>
    lists.every((list) => list.some((other) => other.message === message));
  return distinct(lists.flat()).filter((finding) => finding.code !== "unmatched-filter" || isEverywhere(finding));
}
