/** Aligns and wraps text by its width on a screen. */

import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import type { Screen, Style } from "./screen.ts";

const GAP = "  ";
/** One long name must not push every description off the screen. */
const WIDEST_PADDING = 48;
const NARROWEST_USEFUL = 12;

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
  const widths = (rows[0] ?? []).slice(0, -1).map((_, column) =>
    Math.min(WIDEST_PADDING, rows.reduce((most, row) => Math.max(most, widthOf(textOf(row[column]))), 0))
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
    if (overflow === "cut") return (start + painted(last, cut(textOf(last), room))).trimEnd();
    const [first, ...rest] = wrap(screen, painted(last), indent);
    return [(start + first.slice(indent)).trimEnd(), ...rest];
  });
}

/** Lines that fit the screen, each indented. */
export function wrap(screen: Screen, text: string, indent: number = 0): string[] {
  const room = Math.max(screen.width - indent, 1);
  const lines = room === Infinity ? [text] : wrapAnsi(text, room, { hard: true }).split("\n");
  return lines.map((line) => " ".repeat(indent) + line);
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
