/** Turns two answers into labelled facts, such as `skill review` or `context proj/AGENTS.md`, that can be compared. */

import { existsSync, realpathSync } from "node:fs";
import { relative } from "node:path";
import type { Item, Loaded } from "./agent.ts";

const LISTS = [["skills", "skill"], ["visible", "visible"], ["templates", "template"], [
  "subagents",
  "subagent",
]] as const;

/** The facts of `loaded`, in no more detail than `reference` has. Paths are real, and start at `top`. */
export function facts(loaded: Loaded, reference: Loaded, top: string): Map<string, string> {
  const short = (path: string): string =>
    path.startsWith("/etc/") ? path.slice(1) : relative(top, existsSync(path) ? realpathSync(path) : path);
  const found = new Map<string, string>();

  for (const [aspect, label] of LISTS.filter(([aspect]) => reference[aspect])) {
    for (const [name, copies] of Map.groupBy(loaded[aspect] ?? [], ({ name }) => name)) {
      const detail = reference[aspect]!.find((item) => item.name === name) ?? copies[0];
      const describe = ({ path = "", description = "", tools }: Item): string =>
        JSON.stringify({
          path: detail.path === undefined ? undefined : short(path),
          description: detail.description === undefined ? undefined : description.trim(),
          tools: detail.tools && tools,
        });
      found.set(`${label} ${name}`, copies.map(describe).join(" and "));
    }
  }
  if (reference.contextFiles) {
    for (const path of loaded.contextFiles ?? []) found.set(`context ${short(path)}`, "read");
  }
  if (reference.expansions) {
    for (const [line, text] of Object.entries(loaded.expansions ?? {})) {
      found.set(`typed ${line}`, JSON.stringify(text.trim()));
    }
  }
  for (const [line, { commands, files, model, tools }] of Object.entries(loaded.runs ?? {})) {
    const parts = { commands, files: files.map(short).sort(), model, tools };
    for (const [part, value] of Object.entries(parts)) found.set(`${part} of ${line}`, JSON.stringify(value));
  }
  for (const name of loaded.started ?? []) found.set(`program ${name}`, "started");
  return found;
}

/** The facts of both sides. Order is a fact of the files that both read, so that a missing file differs only once. */
export function factsOfBoth(theirs: Loaded, ours: Loaded, top: string): Map<string, string>[] {
  const sides = [theirs, ours].map((loaded) => facts(loaded, theirs, top));
  for (const side of theirs.contextFiles ? sides : []) {
    const shared = [...side.keys()].filter((key) => key.startsWith("context ") && sides.every((one) => one.has(key)));
    side.set("order of context", shared.map((key) => key.slice("context ".length)).join(", "));
  }
  return sides;
}
