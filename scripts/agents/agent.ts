/** What the comparison needs to know of one agent's program. */

import type { Fixture } from "./fixture.ts";
import type { Program, Sandbox } from "./sandbox.ts";

export interface Agent extends Program {
  fixtures: Fixture[];
  /** What the program loaded. An aspect that it does not report is left out, and is not compared. */
  ask(sandbox: Sandbox, fixture: Fixture): Loaded;
  /** skillroot's answer in the program's terms, where they differ: one list for skills and commands, say. */
  translate?(ours: Required<Loaded>): Loaded;
}

export interface Loaded {
  /** Every skill that is switched on. */
  skills?: Item[];
  /** What is listed in the model's prompt. */
  visible?: Item[];
  templates?: Item[];
  subagents?: Item[];
  /** Absolute paths, in the order of the prompt. */
  contextFiles?: string[];
  /** What each of the fixture's `typed` lines becomes. */
  expansions?: Record<string, string>;
  /** What each of the fixture's `runs` does. */
  runs?: Record<string, Run>;
  /** The names of the fixture's programs that were started. */
  started?: string[];
}

export interface Run {
  /** In the order of the text. */
  commands: string[];
  /** The attached files and the instruction files, as absolute paths. */
  files: string[];
  /** `null` for the program's own. */
  model: string | null;
  tools: string[];
}

/** A path, a description or a list of tools is compared if the program gives it. */
export interface Item {
  name: string;
  path?: string;
  description?: string;
  /** Those of the fixture's `tools` that a subagent may use. */
  tools?: string[];
}
