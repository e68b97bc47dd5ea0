/** The files that hold rules and have no keys: Codex's rules for commands, and an agent's ignore file. */

import { withSlashes } from "../util/paths.ts";

interface WrittenRule {
  kind: "permission" | "restriction";
  detail: string;
  offset: number;
  /** What it is about, which stays the same when its decision changes. */
  keys: string[];
  leeway?: number;
}

type RuleReader = (text: string) => WrittenRule[];

const READERS: [place: RegExp, read: RuleReader][] = [
  [/\/\.codex\/rules\/.+\.rules$/i, commandRules],
  [/\/\.(?:cursor|gemini)ignore$/i, ignoreRules],
];

/** A comment, a string, the start of a call or of a named argument, a bare word, or a bracket. */
const STARLARK_TOKEN = /#.*|"""[^]*?(?:"""|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|(\w+)(?:\s*([=(]))?|[[\]]/g;
/** Strictest first. Any other decision permits, as does a rule that has none. */
const STRICT_DECISIONS = ["forbidden", "prompt"];

export function ruleReaderFor(path: string): RuleReader | undefined {
  return READERS.find(([place]) => place.test(withSlashes(path)))?.[1];
}

function ignoreRules(text: string): WrittenRule[] {
  return Array.from(text.matchAll(/^[^#\s].*/gm), ({ 0: line, index: offset }) => {
    const pattern = line.trimEnd();
    const kind = pattern.startsWith("!") ? "permission" : "restriction";
    return { kind, detail: `ignore: ${pattern}`, offset, keys: [pattern] };
  });
}

function commandRules(text: string): WrittenRule[] {
  return callsIn(text).filter(({ name }) => name === "prefix_rule").map(({ words, offset }) => {
    const pattern = words.get("pattern")!.slice(1, -1).join(" ");
    const decision = words.get("decision")?.join(" ") ?? "allow";
    const leeway = STRICT_DECISIONS.indexOf(decision);
    const rule = { detail: `prefix_rule ${pattern}: ${decision}`, offset, keys: [pattern] };
    return leeway < 0 ? { kind: "permission", ...rule } : { kind: "restriction", ...rule, leeway };
  });
}

/** Each call, with the words of each named argument. Those before the first name are its `pattern`. */
function callsIn(text: string): { name: string; offset: number; words: Map<string, string[]> }[] {
  const calls: ReturnType<typeof callsIn> = [];
  let argument: string[] = [];
  for (const { 0: token, 1: name, 2: sign, index: offset } of text.matchAll(STARLARK_TOKEN)) {
    if (sign) argument = [];
    if (sign === "(") calls.push({ name, offset, words: new Map([["pattern", argument]]) });
    else if (sign) calls.at(-1)?.words.set(name, argument);
    else if (!token.startsWith("#")) argument.push(token.replace(/^["']|["']$/g, ""));
  }
  return calls;
}
