/** Findings for a person: the cause, the line that it is about and what to do, then a count for each code. */

import type { CheckResult } from "../../check/check.ts";
import type { Severity } from "../../util/codes.ts";
import { causeOf, type Diagnostic } from "../../util/diagnostic.ts";
import { compareText, grouped, plural } from "../../util/text.ts";
import { groupBy } from "../../util/values.ts";
import { timesEach } from "../../util/work_budget.ts";
import { cut, widthOf, wrap } from "../layout.ts";
import { label, location, safeLine, type Screen } from "../terminal.ts";

/** On a terminal, with more findings than this, each code is shown by its first few. */
const MOST_UNFOLDED = 20;
const SHOWN_OF_A_CODE = 3;

export function textReport(
  screen: Screen,
  findings: Diagnostic[],
  textOf: CheckResult["textOf"],
  showsAll: boolean = false,
): string[] {
  const shown = showsAll || !screen.isTerminal ? findings : folded(findings);
  const lineOf = lineReader(textOf);
  const lines = shown.flatMap((finding) => ["", ...paragraph(screen, finding, lineOf(finding))]);
  const rest = findings.length - shown.length;
  const note = `${grouped(rest)} more of the same kinds ${rest === 1 ? "is" : "are"} not shown. --verbose shows all.`;
  return [...lines, ...rest > 0 ? ["", ...wrap(screen, note)] : []].slice(1);
}

/** A code's errors are counted apart, so that its warnings cannot hide them. */
function folded(findings: Diagnostic[]): Diagnostic[] {
  if (findings.filter(({ severity }) => severity !== "info").length <= MOST_UNFOLDED) return findings;
  const isAmongFirst = timesEach(SHOWN_OF_A_CODE);
  return findings.filter(({ severity, code }) => isAmongFirst(`${severity} ${code}`));
}

function paragraph(screen: Screen, finding: Diagnostic, line: string[]): string[] {
  const where = location(screen, finding) + (finding.column ? `:${finding.column}` : "");
  const margin = " ".repeat(String(finding.line ?? "").length || 1);
  return [
    ...wrap(screen, `${label(screen, finding)}: ${screen.paint("bold", screen.prose(causeOf(finding)))}`),
    ...where ? [`${margin}${screen.paint("blue", "-->")} ${where}`] : [],
    ...excerpt(screen, line, finding),
    ...wrap(screen, `${screen.paint("cyan", "help")}: ${screen.prose(finding.hint)}`),
  ];
}

const WIDEST_EXCERPT = 120;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

/** The part of a line, given in code points, that a finding is about. Its cost does not grow with the line. */
function excerpt(screen: Screen, line: string[], finding: Diagnostic): string[] {
  const number = String(finding.line);
  const room = Math.max(8, Math.min(screen.width - number.length - 3, WIDEST_EXCERPT));
  const part = (from: number, to: number): string => safeLine(line.slice(from, to).join("").replace(INVISIBLE, "·"));
  // Where no column is known, of `key: value` it is the value that is at fault.
  const start = finding.column ? finding.column - 1 : /^(?:[\w-]+: +(?=\S)| *)/.exec(part(0, room))![0].length;
  const fault = part(start, start + Math.min(finding.length ?? room, room)).trimEnd();
  if (fault === "") return [];

  const leadRoom = Math.max(room >> 2, room - widthOf(`…${fault}…`));
  let from = Math.max(0, start - leadRoom);
  // No character shows wider than its escape, which takes six columns.
  for (let over; (over = widthOf(part(from, start)) - leadRoom) > 0;) from += Math.ceil(over / 6);
  const lead = (from > 0 ? "…" : "") + part(from, start);
  const shown = cut(lead + part(start, start + room + 1), room);
  const carets = "^".repeat(Math.max(1, Math.min(widthOf(fault), widthOf(shown) - widthOf(lead))));
  const gutter = (text: string): string => screen.paint("blue", `${text.padStart(number.length)} |`);
  return [
    gutter(""),
    `${gutter(number)} ${shown}`,
    `${gutter("")} ${" ".repeat(widthOf(lead))}${screen.paint("red", carets)}`,
  ];
}

/** Gives the code points of a finding's line. Findings come in order, so each file and each line is split once. */
export function lineReader(textOf: CheckResult["textOf"]): (finding: Diagnostic) => string[] {
  let file = { path: "", lines: [] as string[] };
  let last = { path: "", line: 0, points: [] as string[] };
  return ({ path, line, code }) => {
    // Without frontmatter it is no skill, and may be a private file behind a link.
    if (code === "no-frontmatter") file = { path, lines: [] };
    if (!line) return [];
    if (path !== file.path) file = { path, lines: textOf(path)?.split("\n") ?? [] };
    if (path !== last.path || line !== last.line) last = { path, line, points: [...file.lines[line - 1] ?? ""] };
    return last.points;
  };
}

/** `findings` are all of them, shown or not. */
export function checkSummary(screen: Screen, findings: Diagnostic[], checked: number, fixable: number): string[][] {
  const of = (wanted: Severity): Diagnostic[] => findings.filter(({ severity }) => severity === wanted);
  const [errors, warnings, infos] = [of("error"), of("warning"), of("info")];
  const rows = [...commonestFirst(errors), ...commonestFirst(warnings)];
  const width = Math.max(...rows.map((group) => grouped(group.length).length));
  const totals = [[errors.length, "error"] as const, [warnings.length, "warning"] as const]
    .filter(([count]) => count > 0).map(([count, noun]) => plural(count, noun));
  const aside = infos.length > 0 ? ` (and ${infos.length} as info)` : "";
  const offer = fixable > 0 ? ` --fix would repair ${grouped(fixable)}.` : "";
  return [
    rows.map((group) => `  ${grouped(group.length).padStart(width)}  ${label(screen, group[0])}`),
    wrap(screen, `Checked ${plural(checked, "file")}: ${totals.join(", ") || "nothing to report"}${aside}.${offer}`),
  ];
}

/** A list for each code. */
function commonestFirst(findings: Diagnostic[]): Diagnostic[][] {
  const groups = [...groupBy(findings, ({ code }) => code).values()];
  return groups.sort((a, b) => b.length - a.length || compareText(a[0].code, b[0].code));
}
