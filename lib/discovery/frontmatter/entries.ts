/** Splits a YAML block at its top-level keys, by indentation alone, so that it works on YAML that does not parse. */

export interface Entry {
  key: string;
  /** The key's line in the block, from 0. */
  lineIndex: number;
  /** What follows the colon on the key's line, trimmed. */
  inline: string;
  /** The key's line, then the blank and indented lines after it. */
  lines: string[];
}

const KEY = /^(["']?)([\p{L}\p{N}_][\p{L}\p{N}_.-]*(?: [\p{L}\p{N}_.-]+){0,3})\1[ \t]*:(?=[ \t]|$)/u;

export function topLevelEntries(yaml: string): Entry[] {
  const entries: Entry[] = [];
  let current: Entry | undefined;
  for (const [lineIndex, line] of yaml.split("\n").entries()) {
    const key = KEY.exec(line);
    if (key) entries.push(current = { key: key[2], lineIndex, inline: line.slice(key[0].length).trim(), lines: [] });
    else if (/^[^ \t]/.test(line)) current = undefined;
    current?.lines.push(line);
  }
  return entries;
}

/** The non-blank lines of an entry's value, trimmed. */
export function valueLines({ inline, lines }: Entry): string[] {
  return [inline, ...lines.slice(1).map((line) => line.trim())].filter(Boolean);
}
