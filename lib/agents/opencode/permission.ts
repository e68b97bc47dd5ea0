/** opencode's `permission` as a switch: which skills the model may load, and which subagents it may start. */

import { isPermitting, matchesWildcard } from "../../parse/permission.ts";
import { type Settings, Unclear } from "../../parse/settings.ts";
import { quote } from "../../util/text.ts";
import { textOrNull } from "../../util/values.ts";
import { type Decision, decisionOf, lastDecision, lastGlob } from "../switches.ts";

/**
 * Whether the agent that opencode starts with may use a tool on a name. Its own `tools` and `permission` outrank those
 * of any file as a whole.
 */
export function permission(settings: Settings[], tool: string): Decision {
  const agent = settings.map((file) => textOrNull(file.at("default_agent"))).findLast(Boolean) ?? "build";
  const decisions = (file: Settings, owner: string[]): Decision[] =>
    ["tools", "permission"].map((key) => decisionOf(file, [...owner, key], rulesAt(file, [...owner, key], tool)));
  return lastDecision([[], ["agent", agent]].flatMap((owner) => settings.flatMap((file) => decisions(file, owner))));
}

/** An object from tools to objects from globs to answers. The last rule that matches counts. */
function rulesAt(file: Settings, keys: string[], tool: string): Decision | Unclear {
  const sign = new RegExp(`^(?=[^]*(?:permission|tools))(?=[^]*(?:${tool}|\\*\\W?\\s*:|permission\\W+deny))`);
  const entriesAt = (path: string[], value: unknown): [string, unknown][] | Unclear =>
    // One answer stands for an object that gives it to every name.
    typeof value === "string" || typeof value === "boolean" ? [["*", value]] : file.restrictingEntries(path, sign);
  const byTool = entriesAt(keys, file.restriction(keys, sign));
  if (byTool instanceof Unclear) return byTool;
  const rules: [string, string | false][] = [];
  for (const [key, value] of byTool.filter(([key]) => matchesWildcard(key, tool))) {
    const byGlob = entriesAt([...keys, key], value);
    if (byGlob instanceof Unclear) return byGlob;
    for (const [glob, answer] of byGlob) {
      const denial = `${quote(glob)} in ${quote(keys.join("."))} of ${file.path} denies it.`;
      rules.push([glob, !isPermitting(answer) && denial]);
    }
  }
  // A name is no path, so `*` matches even one that has a slash.
  return lastGlob(file, keys, rules, "*");
}
