/** Aligns and wraps text by its width on a screen. */

import stringWidth from "fast-string-width";
import { wrapAnsi } from "fast-wrap-ansi";
import type { Diagnostic } from "../util/diagnostic.ts";
import { grouped } from "../util/text.ts";
import { groupBy } from "../util/values.ts";
import { label, location, type Screen, type Style } from "./terminal.ts";

const GAP = "  ";
/** One long name must not push every description off the screen. */
const WIDEST_PADDING = 48;
const NARROWEST_USEFUL = 12;
/** A table of prose that is shorter than this spends the spare lines on its rows. */
const LINES_TO_FILL = 30;
const MOST_LINES_A_ROW = 3;

/** Safe text, with its style. */
export type Cell = string | { text: string; style: Style };

export function widthOf(text: string): number {
  return stringWidth(text);
}

function textOf(cell: Cell): string {
  return typeof cell === "string" ? cell : cell.text;
}

/** Indented, aligned rows. A last column that is too wide is cut if it is prose, and wrapped if all of it matters. */
export function table(screen: Screen, rows: Cell[][], overflow: "cut" | "wrap"): string[] {
  const linesEach = Math.max(1, Math.min(MOST_LINES_A_ROW, Math.floor(LINES_TO_FILL / rows.length)));
  const share = overflow === "wrap" ? 1 : linesEach > 1 ? 1 / 2 : 1 / 3;
  const widest = Math.min(WIDEST_PADDING, Math.floor(screen.width * share));
  const widths = (rows[0] ?? []).slice(0, -1).map((_, column) =>
    Math.min(widest, rows.reduce((most, row) => Math.max(most, widthOf(textOf(row[column]))), 0))
  );
  const painted = (cell: Cell, text: string = textOf(cell)): string =>
    typeof cell === "string" ? text : screen.paint(cell.style, text);

  return rows.flatMap((row) => {
    const padding = (column: number): string => " ".repeat(Math.max(0, widths[column] - widthOf(textOf(row[column]))));
    const start = GAP + widths.map((_, column) => painted(row[column]) + padding(column) + GAP).join("");
    const last = row.at(-1)!;
    if (screen.width === Infinity) return (start + textOf(last)).trimEnd();
    const indent = widthOf(start);
    const room = screen.width - indent;
    if (room < NARROWEST_USEFUL) {
      const tight = GAP + row.slice(0, overflow === "cut" ? -1 : undefined).map((cell) => painted(cell)).join(GAP);
      return overflow === "cut" && widthOf(start.trimEnd()) <= screen.width ? start.trimEnd() : wrap(screen, tight);
    }
    const lines = overflow === "cut" ? firstLines(textOf(last), room, linesEach) : linesOf(textOf(last), room);
    return lines.map((line, index) => ((index === 0 ? start : " ".repeat(indent)) + painted(last, line)).trimEnd());
  });
}

/** Lines that fit the screen, each indented. */
export function wrap(screen: Screen, text: string, indent: number = 0): string[] {
  const room = Math.max(screen.width - indent, 1);
  return (room === Infinity ? [text] : linesOf(text, room)).map((line) => " ".repeat(indent) + line);
}

/** The first `count` lines of a text, indented. */
export function opening(screen: Screen, text: string, count: number): string[] {
  return firstLines(text, Math.max(screen.width - GAP.length, 2), count).map((line) => GAP + line);
}

/** Only a word that is longer than a whole line is broken, and then after a slash or hyphen if it has one. */
export function linesOf(text: string, room: number): string[] {
  const breakable = text.replace(/\S+/g, (word) => widthOf(word) > room ? pieces(word, room).join("\n") : word);
  return wrapAnsi(breakable, room, { hard: true }).split("\n");
}

function pieces(word: string, room: number): string[] {
  const parts = word.split(/(?<=[\\/])/).flatMap((part) => widthOf(part) > room ? part.split(/(?<=-)/) : part);
  const lines = [parts[0]];
  for (const part of parts.slice(1)) {
    if (widthOf(lines.at(-1) + part) > room) lines.push(part);
    else lines[lines.length - 1] += part;
  }
  return lines;
}

function firstLines(text: string, room: number, count: number): string[] {
  if (count === 1) return [cut(text, room)];
  const lines = wrapAnsi(cut(text, room * (count + 1)), room, { hard: true }).split("\n");
  return lines.length <= count ? lines : [...lines.slice(0, count - 1), cut(lines.slice(count - 1).join(" "), room)];
}

export function cut(text: string, width: number): string {
  // Even with combining marks, no more than this can fit, and measuring a huge text would be slow.
  const start = text.slice(0, width * 4);
  if (start === text && widthOf(text) <= width) return text;
  return `${wrapAnsi(start, width - 1, { hard: true, wordWrap: false, trim: false }).split("\n")[0].trimEnd()}…`;
}

export function heading(screen: Screen, title: string): string {
  return screen.paint("bold", title);
}

/** Blocks of lines as one text, with a blank line between them. */
export function blocks(...parts: string[][]): string {
  return `${parts.filter((lines) => lines.length > 0).map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

/** Two of a kind take hardly more room than one and a count. */
const MOST_UNFOLDED = 2;

/**
 * Diagnostics for a person, who came for the result and must still be able to see it. A repeated code shows its first
 * finding and a count, unless `showsAll`. Errors are never folded, and come last.
 */
export function foldedDiagnostics(screen: Screen, diagnostics: readonly Diagnostic[], showsAll?: boolean): string {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const others = diagnostics.filter(({ severity }) => severity !== "error");
  const groups = showsAll ? others.map((finding) => [finding]) : [...groupBy(others, ({ code }) => code).values()];
  const isFolded = (group: Diagnostic[]): boolean => group.length > MOST_UNFOLDED;
  const whole = (finding: Diagnostic): string[] => paragraph(screen, finding);
  const dim = (text: string, indent?: number): string[] => wrap(screen, screen.paint("dim", text), indent);
  return [
    ...groups.flatMap((group) =>
      isFolded(group)
        ? [...whole(group[0]), ...dim(`… and ${grouped(group.length - 1)} more`, 2)]
        : group.flatMap(whole)
    ),
    ...groups.some(isFolded)
      ? dim(`${grouped(others.length)} warnings. --verbose shows them all, and --mute CODE hides one kind.`)
      : [],
    ...errors.flatMap(whole),
  ].map((line) => `${line}\n`).join("");
}

function paragraph(screen: Screen, finding: Diagnostic): string[] {
  const [what, message] = [label(screen, finding), screen.prose(finding.message)];
  const where = screen.paint("bold", location(screen, finding));
  if (!where) return wrap(screen, `${what}: ${message}`);
  const title = `${what} ${where}`;
  return [...widthOf(title) <= screen.width ? [title] : [what, ...wrap(screen, where, 2)], ...wrap(screen, message, 2)];
}
