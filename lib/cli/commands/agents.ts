import { dirname } from "node:path";
import { loadCatalog } from "../../catalog/load_catalog.ts";
import { type AgentItem, type AgentTable, compareAgents } from "../../explain/agent_table.ts";
import { unloadedSkillsNote } from "../../explain/unloaded.ts";
import type { AgentName } from "../../util/names.ts";
import { groupBy } from "../../util/values.ts";
import { addDiagnostics, catalogOptions, type Invocation, type Outcome } from "../invocation.ts";
import { blocks, heading, linesOf, widthOf, wrap } from "../layout.ts";
import { safeLine, type Screen, type Style } from "../terminal.ts";

export function run(invocation: Invocation): Outcome {
  const { agents, items, tokens, diagnostics } = compareAgents(catalogOptions(invocation));
  addDiagnostics(invocation, diagnostics);
  if (!items.some(({ kind }) => kind === "skill")) {
    addDiagnostics(invocation, unloadedSkillsNote(loadCatalog(catalogOptions(invocation))));
  }
  const shown = new Set(items.map(({ path }) => path));
  return {
    explains: "not-loaded",
    json: () => ({ agents, items, tokens }),
    text: (screen) => agentGrid(screen, { agents, items, tokens }),
    // A team that keeps a copy of each skill for each agent would get a warning for every row.
    covers: ({ code, path }) => code === "collision" && shown.has(path),
  };
}

const TITLES = { skill: "Skills", template: "Templates", subagent: "Subagents", context: "Instructions" } as const;
const LEGEND = [
  "● loaded   ○ on demand, not in the prompt   · not loaded",
  '"skillroot why NAME --as AGENT" says why.',
];
const NARROWEST_LABELS = 20;
/** A longer one takes more lines, in a pipe too, so that the columns hold. */
const WIDEST_LABELS = 120;
/** So that the agents' names are in sight on a terminal of the usual height. */
const ROWS_A_HEADING = 20;

export function agentGrid(screen: Screen, { agents, items, tokens }: Omit<AgentTable, "diagnostics">): string {
  if (items.length === 0) {
    return blocks(wrap(screen, "No agent finds a skill, a template or an instruction file here."));
  }
  const labels = new Map(
    items.map((item, index) => [item, labelOf(screen, item, [items[index - 1], items[index + 1]])]),
  );
  const widest = [...labels.values()].reduce((most, label) => Math.max(most, widthOf(label) + 3), 0);
  const width = Math.max(
    NARROWEST_LABELS,
    Math.min(widest, WIDEST_LABELS, screen.width - agents.reduce((sum, agent) => sum + columnOf(agent) + 1, 0)),
  );

  const line = (start: string, cell: (agent: AgentName) => [Style, string]): string => {
    const cells = agents.map((agent) => {
      const [style, text] = cell(agent);
      const spare = Math.max(0, columnOf(agent) - text.length);
      return " ".repeat(Math.floor(spare / 2)) + screen.paint(style, text) + " ".repeat(Math.ceil(spare / 2));
    });
    return `${start}${" ".repeat(Math.max(0, width - widthOf(start)))} ${cells.join(" ")}`.trimEnd();
  };
  const row = (item: AgentItem): string[] => {
    const label = labels.get(item)!;
    // Names often differ only at the end, so a long one takes more lines and is never cut.
    const [first, ...rest] = (widthOf(label) + 2 <= width ? [label] : linesOf(label, width - 4))
      .map((text) => screen.paint(item.agents.length > 0 ? "cyan" : "red", text));
    return [line(`  ${first}`, (agent) => markOf(item, agent)), ...rest.map((text) => `    ${text}`)];
  };
  const reminder = line("", (agent) => ["dim", agent]);
  const sections = [...groupBy(items, ({ kind }) => kind)].map(([kind, rows]) => {
    const isLong = rows.length > ROWS_A_HEADING;
    const repeatsAt = (index: number): boolean => screen.isTerminal && index > 0 && index % ROWS_A_HEADING === 0;
    const total = (agent: AgentName): number => rows.filter((item) => item.agents.includes(agent)).length;
    return [
      line(heading(screen, `${TITLES[kind]} (${rows.length})`), (agent) => ["bold", agent]),
      ...rows.flatMap((item, index) => repeatsAt(index) ? [reminder, ...row(item)] : row(item)),
      ...isLong ? [line(heading(screen, "  In all"), (agent) => ["bold", String(total(agent))])] : [],
    ];
  });
  const costs = [
    line(heading(screen, "Tokens, about"), (agent) => ["bold", agent]),
    line("  in every prompt", (agent) => ["bold", rounded(tokens[agent] ?? 0)]),
  ];
  const legend = LEGEND.flatMap((text) => wrap(screen, text)).map((text) => screen.paint("dim", text));
  return blocks(...sections, costs, legend);
}

/** At most four characters, up to a million. */
function rounded(count: number): string {
  return count < 1000 ? String(count) : `${(count / 1000).toFixed(count < 9950 ? 1 : 0)}k`;
}

/** Wide enough for a rounded figure. */
function columnOf(agent: AgentName): number {
  return Math.max(agent.length, 4);
}

/** Copies of one name are told apart by the agent's folder that each is in. */
function labelOf(screen: Screen, { kind, name, path }: AgentItem, neighbours: (AgentItem | undefined)[]): string {
  if (kind === "context") return screen.prose(name);
  const label = safeLine(kind === "template" ? `/${name}` : name);
  if (!neighbours.some((other) => other?.kind === kind && other.name === name)) return label;
  return `${label} (${screen.prose(/^.*[\\/]\.[^\\/]+(?=[\\/])/.exec(path)?.[0] ?? dirname(path))})`;
}

function markOf({ agents, onDemand }: AgentItem, agent: AgentName): [Style, string] {
  if (!agents.includes(agent)) return ["dim", "·"];
  return onDemand.includes(agent) ? ["yellow", "○"] : ["green", "●"];
}
