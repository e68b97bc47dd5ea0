/** A review for a terminal, and for a pull request's summary. What runs by itself comes first. */

import { basename, relative } from "node:path";
import { type Ability, ABILITY_KINDS } from "../../review/abilities.ts";
import type { ChangeNote, SetupChange } from "../../review/compare.ts";
import type { KeyChange } from "../../review/key_changes.ts";
import type { Review } from "../../review/review.ts";
import { withSlashes } from "../../util/paths.ts";
import { grouped, plural } from "../../util/text.ts";
import { groupBy } from "../../util/values.ts";
import { heading, table } from "../layout.ts";
import { safeLine, type Screen } from "../terminal.ts";

/** How a report writes a file's own words, and a path. */
interface Notation {
  text(text: string): string;
  path(path: string): string;
}

interface ReviewSection {
  title: string;
  columns: string[];
  rows: string[][];
}

const NOUNS: Record<Ability["kind"], string> = {
  hook: "hooks",
  command: "commands",
  permission: "permissions",
  comment: "hidden text",
  host: "hosts",
  script: "scripts",
  tool: "tools",
};
/** These are short and many, so those of one owner share a line. */
const GROUPED: Ability["kind"][] = ["host", "script", "tool"];

const NOTES: Record<ChangeNote, string> = {
  "unreadable": "cannot be read",
  "invalid": "does not parse",
  "repeated-key": "repeats a key",
  "link": "a link differs",
  "mode": "executable on one side only",
  "private": "ignored by git, so no value is shown",
};
const SIGNS = { added: "+", removed: "-", changed: "~" };

export function reviewAsText(screen: Screen, result: Review): string[][] {
  return sectionsOf(result, { text: safeLine, path: (path) => screen.prose(path) })
    .map(({ title, rows }) => [heading(screen, title), ...table(screen, rows, "wrap")]);
}

export function reviewAsMarkdown(result: Review, cwd: string): string[][] {
  const path = (path: string): string => asCode(withSlashes(relative(cwd, path)) || ".");
  // A summary is read without stderr, and must not look complete when it is not.
  const gaps = result.diagnostics.map((gap) => [path(gap.path), gap.code]);
  const unseen = gaps.length > 0 ? [{ title: "Not reviewed", columns: ["file", "why"], rows: gaps }] : [];
  return [...unseen, ...sectionsOf(result, { text: asCode, path })].map(({ title, columns, rows }) => {
    const lines = [columns, columns.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
    return [`### ${title}`, "", ...lines];
  });
}

export function reviewTotals({ reviewed, abilities: { length }, changes, diagnostics }: Review): string {
  const found = `${grouped(length)}${changes ? " new" : ""} ${length === 1 ? "ability" : "abilities"}`;
  const unseen = new Set(diagnostics.flatMap(({ code, path }) => code === "unmatched-filter" ? [] : path)).size;
  return `Reviewed ${plural(reviewed, "file")}: ${changes ? `${plural(changes.length, "change")}, ` : ""}${found}.` +
    (unseen > 0 ? ` ${plural(unseen, "path")} could not be reviewed in full.` : "");
}

function sectionsOf({ abilities, changes, tokens = {} }: Review, notation: Notation): ReviewSection[] {
  const byKind = groupBy(abilities, ({ kind }) => kind);
  const ofAbilities = ABILITY_KINDS.map((kind): ReviewSection => {
    const noun = NOUNS[kind];
    const title = changes ? `New ${noun}` : noun[0].toUpperCase() + noun.slice(1);
    const rows = (GROUPED.includes(kind) ? groupedRows : singleRows)(byKind.get(kind) ?? [], notation);
    return { title, columns: ["where", noun], rows };
  });
  const changed = allChangeRows(changes ?? [], Object.keys(tokens), notation);
  const costs = Object.entries(tokens).flatMap(([agent, { before, after }]) => {
    const difference = (after > before ? "+" : "-") + grouped(Math.abs(after - before));
    return before === after ? [] : [[agent, `${grouped(before)} → ${grouped(after)}`, difference]];
  });
  return [
    ...ofAbilities,
    { title: "Changes", columns: ["change", "kind", "what"], rows: changed },
    { title: "Tokens in every prompt", columns: ["agent", "tokens", "difference"], rows: costs },
  ].filter(({ rows }) => rows.length > 0);
}

function singleRows(abilities: Ability[], { text, path }: Notation): string[][] {
  return abilities.map((ability) => [path(`${ability.path}:${ability.line}`), text(ability.detail)]);
}

/** Owners that have just the same list share a row too. */
function groupedRows(abilities: Ability[], { text }: Notation): string[][] {
  const item = ({ kind, detail, path, line }: Ability): string =>
    kind === "host" ? `${text(detail)} (${text(`${basename(path)}:${line}`)})` : text(detail);
  const owners = Array.from(groupBy(abilities, ({ owner, name }) => `${owner}\0${name}`).values(), (own) => {
    const firsts = Array.from(groupBy(own, ({ detail }) => detail).values(), ([first]) => first);
    return { name: text(own[0].name), list: firsts.map(item).join(", ") };
  });
  return Array.from(groupBy(owners, ({ list }) => list), ([list, alike]) => {
    const names = [...new Set(alike.map(({ name }) => name))];
    return names.length === 1
      ? [names[0], list]
      : [`each of ${grouped(names.length)}`, `${list} (${names.join(", ")})`];
  });
}

/** Settings and what they run come first. Files of which nothing more is known come last, and share rows. */
function allChangeRows(changes: SetupChange[], compared: string[], notation: Notation): string[][] {
  const byRank = groupBy(changes, ({ kind, namedBy, notes }) => {
    return kind === "settings" || namedBy ? "first" : kind === "file" && !notes ? "last" : "middle";
  });
  const told = [...byRank.get("first") ?? [], ...byRank.get("middle") ?? []];
  const listed = Array.from(groupBy(byRank.get("last") ?? [], ({ change }) => change), ([change, files]) => {
    return [change, "file", files.map(({ name }) => notation.text(name)).join(", ")];
  });
  return [...told.flatMap((change) => changeRows(change, compared, notation)), ...listed];
}

function changeRows(change: SetupChange, compared: string[], { text }: Notation): string[][] {
  const { kind, name, agents, namedBy, files = [], keys = [], notes = [] } = change;
  const readers = namedBy ? ` (by way of ${text(namedBy)})` : kind === "file" ? "" : ` (${whoLoads(agents, compared)})`;
  // The abilities have told what a whole new file does.
  const isWhole = change.change !== "changed";
  const topKeys = isWhole ? [...new Set(keys.map(({ key }) => key.split(/[.[]/, 1)[0]))] : [];
  const facts = [...[...files, ...topKeys].map(text), ...notes.map((note) => NOTES[note])];
  if (kind === "settings" && !isWhole && facts.length + keys.length === 0) facts.push("how it is written");
  return [
    [change.change, kind, text(name) + readers + (facts.length > 0 ? `: ${facts.join(", ")}` : "")],
    ...isWhole ? [] : keys.map((key) => ["", "", keyLine(key, text)]),
  ];
}

function keyLine({ key, change, before = [], after = [] }: KeyChange, text: Notation["text"]): string {
  const [was, is] = [before, after].map((values) => values.map(text).join(", "));
  const values = was && is
    ? `${was} → ${is}`
    : change !== "changed"
    ? was || is
    : was
    ? `loses ${was}`
    : is && `gains ${is}`;
  return `${SIGNS[change]} ${text(key)}${values && `: ${values}`}`;
}

/** Most files are for nearly every agent, and then the exceptions say more. */
function whoLoads(agents: string[], compared: string[]): string {
  const others = compared.filter((agent) => !agents.includes(agent));
  if (others.length > 2 || agents.length < 4) return agents.join(", ") || "no agent loads it";
  return others.length > 0 ? `all but ${others.join(" and ")}` : "every agent";
}

/** In a code span nothing is a link, a mention or HTML. Only a bar could end the cell. */
function asCode(text: string): string {
  const longest = text.match(/`+/g)?.reduce((most, run) => Math.max(most, run.length), 0) ?? 0;
  const [marks, space] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return text && `${marks}${space}${safeLine(text).replaceAll("|", "\\|")}${space}${marks}`;
}
