import type { Costs, Tokens } from "../../explain/costs.ts";
import { unloadedSkillsNote, unreadAgentsNote } from "../../explain/unloaded.ts";
import type { Catalog } from "../../load/catalog.ts";
import { ofKind } from "../../load/entry.ts";
import type { Skill } from "../../parse/skill.ts";
import type { Template } from "../../parse/template.ts";
import { withToolFolders } from "../../use/placeholders.ts";
import { orReport, type Report } from "../../util/diagnostic.ts";
import { grouped, plural } from "../../util/text.ts";
import { groupBy } from "../../util/values.ts";
import { addDiagnostics, type Invocation, openCatalog, type Outcome } from "../invocation.ts";
import { blocks, type Cell, heading, table, wrap } from "../layout.ts";
import { safeLine, type Screen } from "../terminal.ts";

interface ListRow {
  name: string;
  scope: string;
  description: string;
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const { bodies, tokens, conversation, mapPath } = invocation.flags;
  const catalog = openCatalog(invocation);
  addDiagnostics(invocation, unloadedSkillsNote(catalog));
  const report: Report = (finding) => invocation.diagnostics.push(finding);
  const costs = tokens ? (await import("../../explain/costs.ts")).measureCosts(catalog, report) : undefined;
  const withBodies = (items: { path: string }[]): object[] =>
    !bodies ? items : items.map((item) => ({ ...item, body: orReport(catalog.store.body(item.path), report) ?? null }));
  const { skills, templates, subagents, pack } = catalog;
  return {
    explains: "not-loaded",
    json: () => ({
      ...costs,
      skills: withBodies(costs ? skills.map((skill) => ({ ...skill, tokens: costs.skills.get(skill.name) })) : skills),
      templates: withBodies(templates),
      subagents: withBodies(conversation ? subagents.map((it) => withToolFolders(catalog, it, mapPath)) : subagents),
      pack,
    }),
    text: (screen) =>
      blocks(
        ...costs ? costReport(screen, costs) : [
          ...sections(screen, "Skills", skillRows(skills)),
          ...sections(screen, "Templates", templates.map(templateRow)),
          ...sections(screen, "Subagents", subagents),
        ],
        ...[emptyNote(catalog), otherAgentsNote(catalog)].map((note) => note ? wrap(screen, screen.prose(note)) : []),
      ),
  };
}

/** What `auto` passes over is a second copy of what it took, and only `sources` tells of that. */
function otherAgentsNote(catalog: Catalog): string | undefined {
  return catalog.store.layout.agents.get("pi")?.choice?.addsOthers ? undefined : unreadAgentsNote(catalog);
}

function emptyNote({ skills, store: { entries } }: Catalog): string | undefined {
  if (skills.length > 0) return undefined;
  return ofKind(entries, "skill").some(({ isFiltered, drift }) => isFiltered || drift)
    ? 'No skill is left. "skillroot why NAME" tells of each.'
    : 'No skills were found. "skillroot sources" shows where they can go.';
}

/** On a terminal the scope is a heading, which leaves its column to the description. */
function sections(screen: Screen, title: string, rows: ListRow[]): string[][] {
  const groups = groupBy(rows, ({ scope }) => screen.isTerminal ? `${title}, ${scope} scope` : title);
  const cells = ({ name, scope, description }: ListRow): Cell[] => [
    { text: safeLine(name), style: "cyan" },
    ...screen.isTerminal ? [] : [scope],
    safeLine(description),
  ];
  return Array.from(groups, ([name, group]) => [
    heading(screen, `${name} (${group.length})`),
    ...table(screen, group.map(cells), "cut"),
  ]);
}

function skillRows(skills: Skill[]): ListRow[] {
  const byName = new Map(skills.map((skill) => [skill.name, skill]));
  const subtree = (skill: Skill, branch: string, trunk: string): ListRow[] => [
    { name: branch + skill.name, scope: skill.scope, description: marker(skill) + skill.description },
    ...skill.children.flatMap((name, index) => {
      const isLast = index === skill.children.length - 1;
      return subtree(byName.get(name)!, trunk + (isLast ? "└─ " : "├─ "), trunk + (isLast ? "   " : "│  "));
    }),
  ];
  return skills.filter(({ parent }) => parent === null).flatMap((skill) => subtree(skill, "", ""));
}

function marker({ enabled, disableModelInvocation }: Skill): string {
  return !enabled ? "(disabled) " : disableModelInvocation ? "(not in the prompt) " : "";
}

function templateRow({ name, argumentHint, scope, description }: Template): ListRow {
  return { name: argumentHint ? `/${name} ${argumentHint}` : `/${name}`, scope, description };
}

const BAR_WIDTH = 10;
const EIGHTHS = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/** The first figure is the one that is drawn. */
interface ChartRow {
  figures: number[];
  label: string;
}

/** The totals come last, where a long list leaves them on the screen. */
function costReport(screen: Screen, { skills, sources, contextFiles, sections }: Costs): string[][] {
  const both = (label: string, { listed, loaded }: Tokens): ChartRow => ({ label, figures: [listed, loaded] });
  const total = sections.reduce((sum, { tokens }) => sum + tokens, 0);
  const skillRows = Array.from(skills, ([name, tokens]) => both(safeLine(name), tokens));
  const sourceRows = sources.map(({ path, scope, skills, tokens }) =>
    both(`${screen.prose(path)} (${scope}, ${plural(skills, "skill")})`, tokens)
  );
  const fileRows = contextFiles.map(({ path, tokens }) => ({ label: screen.prose(path), figures: [tokens] }));
  const partRows = sections.map(({ name, tokens }) => ({ label: name, figures: [tokens] }));
  const legend = '"listed" is paid in every prompt, and "loaded" each time that the skill is loaded. ' +
    "Tokens are estimated, at four bytes each.";
  return [
    chart(screen, `Skills (${skills.size})`, ["listed", "loaded"], skillRows),
    chart(screen, "By source", ["listed", "loaded"], sourceRows),
    chart(screen, `Context files (${contextFiles.length})`, ["tokens"], fileRows),
    chart(screen, `The default prompt: ${grouped(total)} tokens`, ["tokens"], partRows),
    wrap(screen, legend),
  ];
}

function chart(screen: Screen, title: string, columns: string[], rows: ChartRow[]): string[] {
  if (rows.length === 0) return [];
  const costliest = rows.toSorted(({ figures: a }, { figures: b }) => b[0] - a[0] || b.at(-1)! - a.at(-1)!);
  const widths = columns.map((name, column) =>
    rows.reduce((most, { figures }) => Math.max(most, grouped(figures[column]).length), name.length)
  );
  const aligned = (texts: string[]): string => texts.map((text, column) => text.padStart(widths[column])).join("  ");
  const cells = costliest.map(({ figures, label }): Cell[] => [
    { text: bar(figures[0], costliest[0].figures[0]), style: "cyan" },
    aligned(figures.map(grouped)),
    label,
  ]);
  const header: Cell[] = [" ".repeat(BAR_WIDTH), { text: aligned(columns), style: "dim" }, ""];
  return [...wrap(screen, heading(screen, title)), ...table(screen, [header, ...cells], "wrap")];
}

/** Any cost at all shows as a sliver. */
function bar(value: number, most: number): string {
  const eighths = value && Math.max(1, Math.round(value / most * BAR_WIDTH * 8));
  return "█".repeat(Math.floor(eighths / 8)) + EIGHTHS[eighths % 8];
}
