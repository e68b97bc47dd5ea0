/** Where a body asks its agent to run a shell command or to bring a file, in each agent's own form. */

import type { ArgumentStyle } from "../parse/dialect.ts";

/** A part of a body, with the marks round it. */
export interface Action {
  offset: number;
  end: number;
  /** Where the command or the path itself starts and ends. */
  inner: [start: number, end: number];
}

interface ActionSyntax {
  commands(body: string): Action[];
  files(body: string): Action[];
}

const CLAUDE_BLOCK = /```!([^]*?)```/dg;
/** Backticks pair up within a line, and a command inside such a pair is an example. */
const CLAUDE_INLINE = /(?<!\S)!`([^`]+)`|`[^`\n]+`/dg;

export const ACTION_SYNTAXES: Record<ArgumentStyle, ActionSyntax> = {
  claude: {
    commands(body) {
      const blocks = body.includes("```!") ? matching(body, CLAUDE_BLOCK) : [];
      const inline = body.includes("!`") ? matching(blanked(body, blocks), CLAUDE_INLINE) : [];
      const isWhole = ({ inner }: Action): boolean => !body.slice(...inner).includes("`");
      return [...blocks, ...inline.filter(isWhole)].sort((a, b) => a.offset - b.offset);
    },
    files: (body) => matching(body, /@(?<!\S@)(?:"([^"\n]+)"|(\S+))/dg),
  },
  opencode: {
    commands: (body) => matching(body, /!`([^`]+)`/dg),
    files: (body) => matching(body, /@(?<![\w`]@)([^\s`,]+)/dg),
  },
  gemini: {
    commands: (body) => inBraces(body, "!{"),
    files: (body) => inBraces(body, "@{"),
  },
};

/** The text with spaces in place of these parts, which are in order. */
export function blanked(text: string, actions: readonly Action[]): string {
  let kept = "";
  for (const { offset, end } of actions) kept += text.slice(kept.length, offset) + " ".repeat(end - offset);
  return kept + text.slice(kept.length);
}

/** A match with no group is passed over. */
function matching(body: string, pattern: RegExp): Action[] {
  return Array.from(body.matchAll(pattern), ({ 0: written, index, indices }) => {
    const inner = indices!.slice(1).find(Boolean);
    return inner ? [{ offset: index, end: index + written.length, inner }] : [];
  }).flat();
}

/** Each ends at the brace that balances its opening. */
function inBraces(body: string, opening: string): Action[] {
  const actions: Action[] = [];
  for (let offset = body.indexOf(opening); offset >= 0; offset = body.indexOf(opening, actions.at(-1)!.end)) {
    let [end, depth] = [offset + opening.length, 1];
    for (; depth > 0 && end < body.length; end++) depth += body[end] === "{" ? 1 : body[end] === "}" ? -1 : 0;
    if (depth > 0) break;
    actions.push({ offset, end, inner: [offset + opening.length, end - 1] });
  }
  return actions;
}
