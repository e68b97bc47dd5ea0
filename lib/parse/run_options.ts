/** How a skill or command asks to be run. skillroot only passes this on, and the host decides. */

import { booleanOf, type Fields, textOrNull, textsOf } from "../util/values.ts";
import { toolsOf } from "./tools.ts";

/** Each of these is set only if the file asks for it. */
export interface RunOptions {
  /** The tools that the model may not use while it is at work, from `disallowed-tools`. */
  disallowedTools?: string[];
  /** Set if it is to run apart from the conversation, by `context: fork` or opencode's `subtask`. */
  fork?: true;
  /** The agent or subagent that is to run it, from `agent`. */
  agent?: string;
}

/** Every skill passes through here and few have these keys, so it adds to `item` and makes no object. */
export function addRunOptions<T extends RunOptions>(item: T, written: Fields): T {
  const { "disallowed-tools": denied, disallowedTools, context, subtask, agent } = written;
  if (denied || disallowedTools) item.disallowedTools = [...new Set([denied, disallowedTools].flatMap(toolsOf))];
  if (context === "fork" || (subtask && booleanOf(subtask))) item.fork = true;
  const runner = textOrNull(agent);
  if (runner) item.agent = runner;
  return item;
}

/** A list of models is in order of preference. */
export function modelOf({ model }: Fields): string | null {
  return textsOf(model)[0] ?? null;
}
