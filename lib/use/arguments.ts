/** A template's arguments: splitting them from a typed line, and filling them in. */

/** A default stops at the end of its line, and at the next `${`, so that a search for its `}` stays short. */
const DEFAULT = String.raw`(?:[^}$\n]|\$(?!\{)){0,4096}`;
const PLACEHOLDER = new RegExp(
  String.raw`(\\)?\$(?:(\d+|@|ARGUMENTS)|\{@:(\d+)(?::(\d+))?\}|\{(\d+|@|ARGUMENTS):-(${DEFAULT})\})`,
  "g",
);

/** Fills in every placeholder in one pass, so that what an argument holds is never expanded. */
export function substituteArguments(template: string, args: readonly string[], onGrow: (by: number) => void): string {
  const all = args.join(" ");
  const valueOf = (name: string): string => /^\d/.test(name) ? args[Number(name) - 1] ?? "" : all;
  const slice = (from: string, length: string | undefined): string => {
    const start = Math.max(Number(from) - 1, 0);
    return args.slice(start, length === undefined ? undefined : start + Number(length)).join(" ");
  };
  return template.replace(PLACEHOLDER, (whole: string, ...groups: (string | undefined)[]) => {
    const [escape, name, from, length, defaulted, fallback] = groups;
    if (escape) return whole.slice(1);
    const value = name ? valueOf(name) : from ? slice(from, length) : valueOf(defaulted!) || fallback!;
    onGrow(value.length - whole.length);
    return value;
  });
}

/** A quote groups only when it starts a word and is closed, so that `it's` and `'90s` survive. */
export function splitArguments(line: string): string[] {
  return Array.from(
    line.matchAll(/"([^"]*)"(\S*)|'([^']*)'(?!\p{L})(\S*)|\S+/gu),
    ([word, double, afterDouble, single, afterSingle]) =>
      double !== undefined ? double + afterDouble : single !== undefined ? single + afterSingle : word,
  );
}
