/**
 * Many descriptions go on, unindented, with `<example>` blocks and lines of dialogue. Some of those lines look like keys,
 * as `user: "Count the jars"` does, and are not.
 */

import type { Fields } from "../util/values.ts";

/** A speaker and some words. One bare name, as in `user: root`, is more likely a key's value, unless it is answered. */
const DIALOGUE = /^(?:[Uu]ser|[Aa]ssistant):[ \t]*(?:["']|[^\s[{|>]+[ \t]+\S|[\w-]*[^\s -~]|\w+[?!])/;
const EXCHANGE = /^[Uu]ser:[ \t]*\w.*\n[Aa]ssistant:[ \t]*\w/;
const TAG = /<\/?(?:example|commentary)\b/;
/** Keys are in lower case, so `Context:` and `Examples:` are labels in the text. */
const LABEL = /^\p{Lu}/u;
/** A key that takes something away must not be lost in a description. */
const RESTRICTION = /tools$|^(?:permission|enabled|disable|user-invocable|sandbox|readonly)/i;

/** False if frontmatter that is plain YAML has no key that could be a line of dialogue. */
export function mayHaveDialogue({ user, assistant, User, Assistant }: Fields): boolean {
  return (user ?? assistant ?? User ?? Assistant) !== undefined;
}

/**
 * The last line of the examples that follow the key at line `start`, or `start` if there are none. `keys` has the key
 * that each line seems to begin with.
 */
export function endOfExamples(lines: string[], keys: (string | undefined)[], start: number): number {
  const lastLines = new Map(keys.map((key, at) => [key, at]));
  let [end, isInExample] = [start, opensExample(lines[start], false)];
  for (let at = start + 1; at < lines.length; at++) {
    const [line, key] = [lines[at], keys[at]];
    const isDialogue = DIALOGUE.test(line) ||
      [at - 1, at].some((it) => EXCHANGE.test(`${lines[it]}\n${lines[it + 1]}`));
    if (key && !isDialogue) {
      const isOnlyRestriction = RESTRICTION.test(key) && lastLines.get(key) === at;
      if (isOnlyRestriction || !(isInExample || LABEL.test(key))) break;
    }
    const isUnindentedTag = !key && /^[^\s#]/.test(line) && TAG.test(line);
    if (isDialogue || isUnindentedTag) end = at;
    isInExample = opensExample(line, isInExample);
  }
  return end;
}

/** Whether an example is open after the line. */
function opensExample(line: string, wasOpen: boolean): boolean {
  const [opening, closing] = [line.lastIndexOf("<example"), line.lastIndexOf("</example")];
  return opening === closing ? wasOpen : opening > closing;
}
