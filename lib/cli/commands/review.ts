import { dirname, relative } from "node:path";
import { type Review, review } from "../../check/review.ts";
import { type Diagnostic, usageError } from "../../util/diagnostic.ts";
import { withSlashes } from "../../util/paths.ts";
import { grouped, plural } from "../../util/text.ts";
import { groupBy } from "../../util/values.ts";
import { addDiagnostics, type Invocation, type Outcome } from "../invocation.ts";
import { blocks, heading, table, wrap } from "../layout.ts";
import { safeLine, type Screen } from "../terminal.ts";

type ReviewFacts = Omit<Review, "diagnostics">;

export function run(invocation: Invocation): Outcome {
  const { host, args, flags } = invocation;
  const isMarkdown = flags.reviewFormat === "markdown";
  if (flags.json && isMarkdown) throw usageError(host.cwd, "--json and --format markdown conflict.", "Give only one.");
  const { diagnostics, ...facts } = review(host, args, flags.against, flags.as);
  addDiagnostics(invocation, diagnostics);
  return {
    json: () => facts,
    text: (screen, shown) =>
      blocks(...isMarkdown ? asMarkdown(facts, shown, host.cwd) : asText(screen, facts), wrap(screen, totals(facts))),
  };
}

function asText(screen: Screen, { abilities, changes = [], tokens }: ReviewFacts): string[][] {
  const section = (title: string, rows: string[][]): string[] =>
    rows.length > 0 ? [...wrap(screen, title), ...table(screen, rows.map((row) => row.map(safeLine)), "wrap")] : [];
  const changed = changes.map(({ change, kind, name, agents, files = [] }) => {
    const which = files.length > 0 ? `: ${files.join(", ")}` : "";
    return [change, kind, `${name} (${whoLoads(agents, Object.keys(tokens ?? {}))})${which}`];
  });
  const costs = costRows(tokens).map(([agent, before, after, by]) => [agent, `${before} → ${after}`, by]);
  const byOwner = Array.from(groupBy(abilities, ({ owner }) => owner), ([owner, own]) => {
    const rows = own.map(({ kind, detail, path, line }) => {
      const place = path === owner ? `line ${line}` : `${withSlashes(relative(dirname(owner), path))}:${line}`;
      return [kind.padEnd("command".length), kind === "script" ? detail : `${detail} (${place})`];
    });
    const [name, place] = [safeLine(own[0].name), screen.prose(owner)];
    return section(heading(screen, name) + (place === name ? "" : `  ${screen.paint("dim", place)}`), rows);
  });
  return [
    section(heading(screen, "Changes"), changed),
    section(heading(screen, "Tokens in every prompt"), costs),
    tokens && abilities.length > 0 ? [heading(screen, "New abilities")] : [],
    ...byOwner,
  ];
}

/** Most files are for nearly every agent, and then the exceptions say more. */
function whoLoads(agents: string[], compared: string[]): string {
  const others = compared.filter((agent) => !agents.includes(agent));
  if (others.length > 2 || agents.length < 4) return agents.join(", ") || "no agent loads it";
  return others.length > 0 ? `all but ${others.join(" and ")}` : "every agent";
}

function asMarkdown({ abilities, changes = [], tokens }: ReviewFacts, gaps: Diagnostic[], cwd: string): string[][] {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const section = (title: string, columns: string[], rows: string[][]): string[] =>
    rows.length > 0 ? [`### ${title}`, "", ...[columns, columns.map(() => "---"), ...rows].map(line)] : [];
  const fromCwd = (path: string): string => withSlashes(relative(cwd, path));
  const changed = changes.map(({ change, kind, name, agents, files = [] }) => {
    return [change, kind, asCode(name), agents.join(", "), files.map(asCode).join(", ")];
  });
  const able = abilities.map(({ name, kind, detail, path, line }) => {
    return [asCode(name), kind, asCode(detail), asCode(`${fromCwd(path)}:${line}`)];
  });
  return [
    section("Changes", ["change", "kind", "name", "agents", "files"], changed),
    section("Tokens in every prompt", ["agent", "before", "after", "difference"], costRows(tokens)),
    section(tokens ? "New abilities" : "Abilities", ["name", "kind", "detail", "file"], able),
    // A summary is read without stderr, and must not look complete when it is not.
    section("Not reviewed", ["file", "why"], gaps.map(({ path, code }) => [asCode(fromCwd(path)), code])),
  ];
}

function costRows(tokens: Review["tokens"] = {}): string[][] {
  return Object.entries(tokens).flatMap(([agent, { before, after }]) => {
    const difference = (after > before ? "+" : "-") + grouped(Math.abs(after - before));
    return before === after ? [] : [[agent, grouped(before), grouped(after), difference]];
  });
}

function totals({ reviewed, abilities: { length }, changes }: ReviewFacts): string {
  const found = `${grouped(length)}${changes ? " new" : ""} ${length === 1 ? "ability" : "abilities"}`;
  return `Reviewed ${plural(reviewed, "file")}: ${changes ? `${plural(changes.length, "change")}, ` : ""}${found}.`;
}

/** In a code span nothing is a link, a mention or HTML. Only a bar could end the cell. */
function asCode(text: string): string {
  const longest = text.match(/`+/g)?.reduce((most, run) => Math.max(most, run.length), 0) ?? 0;
  const [marks, space] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return text && `${marks}${space}${safeLine(text).replaceAll("|", "\\|")}${space}${marks}`;
}
