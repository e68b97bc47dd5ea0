/** The arguments of a template or skill, and each agent's placeholders for them. */

import type { ArgumentStyle } from "../parse/dialect.ts";
import { MAX_ARGUMENT_NAMES } from "../util/limits.ts";
import { withLf } from "../util/text.ts";

/** What follows `/NAME`, and arguments that a shell or a caller has split already. */
export interface TypedArguments {
  line: string;
  separate?: readonly string[];
}

interface Arguments {
  words: string[];
  /** With its quotes, spaces and line breaks. */
  typed: string;
}

/** Inside, a backslash escapes the quote, unless the quote could not close otherwise, as in `"C:\dir\"`. */
const quoted = (mark: string): string => String.raw`${mark}([^${mark}]*(?:(?<=\\)${mark}[^${mark}]*)*)${mark}`;
const WORD = new RegExp(String.raw`${quoted('"')}(\S*)|${quoted("'")}(?!\p{L})(\S*)|\S+`, "gu");
const WORD_WITH_ESCAPED_SPACES = new RegExp(String.raw`${WORD.source}(?:(?<=\\) \S*)*`, "gu");

/** A quote groups only when it starts a word and is closed, so that `it's` and `'90s` survive. */
export function splitArguments(line: string, escapesSpaces: boolean = false): string[] {
  const words = line.matchAll(escapesSpaces ? WORD_WITH_ESCAPED_SPACES : WORD);
  return Array.from(words, ([word, double, afterDouble, single, afterSingle]) => {
    if (double !== undefined) return double.replaceAll('\\"', '"') + afterDouble;
    return single !== undefined ? single.replaceAll("\\'", "'") + afterSingle : word.replaceAll("\\ ", " ");
  });
}

export function argumentsOf({ line, separate = [] }: TypedArguments, escapesSpaces?: boolean): Arguments {
  const text = withLf(line);
  // Pasted lines keep their indentation, the first one's too.
  const typed = text.trim().includes("\n") ? text.replace(/^(?:[ \t]*\n|\s)/, "") : text.trim();
  const given = separate.map(withLf);
  return {
    words: [...splitArguments(typed, escapesSpaces), ...given],
    typed: (typed ? [typed, ...given] : given).join(" "),
  };
}

/** The named groups of a placeholder. `number` is that of a bare `$1`, and `escape` a backslash before the dollar. */
export type PlaceholderParts = Record<string, string | undefined>;

/** One agent's placeholders. */
interface ArgumentSyntax {
  /** `names` are those that the file gives to its arguments. */
  pattern(names: readonly string[]): string;
  /** `highest` gives the highest bare number in the file. `undefined` leaves the placeholder as written. */
  valueOf(
    parts: PlaceholderParts,
    args: Arguments,
    names: readonly string[],
    highest: () => number,
  ): string | undefined;
  /** What follows a text that had no place for its arguments. */
  appended(args: Arguments, name: string): string;
  /** Whether `a\ b` is one argument. */
  escapesSpaces?: boolean;
  /** Whether a shell command gets all the arguments as one word. */
  isOneWord?: boolean;
}

const DOLLAR = String.raw`(?<escape>\\)?\$`;
/** `cents` makes it a price, as in `$5.00` or `$1,000`. */
const NUMBER = String.raw`(?<number>\d+)(?<cents>\.\d|,\d{3})?`;
const INDEXED = String.raw`ARGUMENTS(?:\[(?<index>\d+)\])?`;
/** A default stops at the end of its line, and at the next `${`, so that a search for its `}` stays short. */
const DEFAULT = String.raw`(?:[^}$\n]|\$(?!\{)){0,4096}`;

function allForPi({ words, typed }: Arguments): string {
  return typed.includes("\n") ? typed : words.join(" ");
}

export const ARGUMENT_SYNTAXES: Record<"pi" | "skill" | ArgumentStyle, ArgumentSyntax> = {
  pi: {
    pattern: () =>
      String.raw`${DOLLAR}(?:${NUMBER}|@|ARGUMENTS|\{@:(?<from>\d+)(?::(?<length>\d+))?\}` +
      String.raw`|\{(?:(?<place>\d+)|@|ARGUMENTS):-(?<fallback>${DEFAULT})\})`,
    valueOf({ number, place = number, from, length = "Infinity", fallback = "" }, args) {
      if (!from) return (place ? args.words[Number(place) - 1] : allForPi(args)) || fallback;
      const start = Math.max(Number(from) - 1, 0);
      return args.words.slice(start, start + Number(length)).join(" ");
    },
    appended: allForPi,
  },

  // Skills are full of shell and awk, whose `$1` is their own.
  skill: {
    pattern: () => DOLLAR + INDEXED,
    valueOf: ({ index }, { words, typed }) => index ? words[Number(index)] : typed,
    appended: ({ typed }) => typed,
  },

  claude: {
    pattern(names) {
      const usable = names.slice(0, MAX_ARGUMENT_NAMES).filter((name) => /^[A-Za-z_][\w-]*$/.test(name));
      const named = usable.sort((a, b) => b.length - a.length).join("|") || "(?!)";
      return String.raw`${DOLLAR}(?:${INDEXED}|(?=\d+\b)${NUMBER}|(?<name>${named})\b)`;
    },
    valueOf({ number, index = number, name }, { words, typed }, names) {
      if (name) return words[names.indexOf(name)] ?? "";
      return index ? words[Number(index)] : typed;
    },
    appended: ({ typed }) => `ARGUMENTS: ${typed}`,
    escapesSpaces: true,
  },

  gemini: {
    pattern: () => String.raw`\{\{args\}\}`,
    valueOf: (_, { typed }) => typed,
    appended: ({ typed }, name) => `/${name} ${typed}`,
    isOneWord: true,
  },

  opencode: {
    pattern: () => String.raw`\$(?:ARGUMENTS|${NUMBER})`,
    valueOf({ number }, { words, typed }, _, highest) {
      if (!number) return typed;
      const place = Number(number);
      return place === highest() ? words.slice(place - 1).join(" ") : words[place - 1] ?? "";
    },
    appended: ({ typed }) => typed,
  },
};
