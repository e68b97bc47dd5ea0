/** The scripts that a hook or server surely starts. Whatever depends on the machine, or on a test, is left out. */

import { isAbsolute } from "node:path";
import type { Effect } from "./effects.ts";
import { shellWords } from "./shell_words.ts";

export interface StartedScript {
  /** What its path starts from: a variable for the plugin or for the project, or the working folder. */
  from: "plugin" | "project" | "cwd";
  path: string;
}

const PLUGIN_FOLDER = /^\$(?:\{(?:(?:[A-Z]+_)?PLUGIN_ROOT|extensionPath)\}|(?:[A-Z]+_)?PLUGIN_ROOT)\//;
const PROJECT_FOLDER =
  /^\$(?:\{(?:[A-Z]+_PROJECT_DIR(?::-[^}]*)?|workspaceFolder)\}|[A-Z]+_PROJECT_DIR|\(git rev-parse --show-toplevel\))\//;
const INTERPRETER =
  /^(?:(?:ba|z)?sh|source|\.|exec|env|node|bun|deno|tsx|python[\d.]*|ruby|perl|php|pwsh|powershell|uv|npx)$/;
/** What may stand between an interpreter and its script. */
const BEFORE_SCRIPT = /^(?:run|-[uqyA]|--(?:script|quiet|no-project|allow-\w+)|-NoProfile|-File|\w+=.*)$/;
const SCRIPT_ENDING = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|ps1)$/;
const SEPARATOR = /^(?:&&|\|\||[;|&(\n]|then|do|else)$/;
/** A command that first looks whether something is there is meant to do without it. */
const TESTS_FOR_FILE = /(?:\[|\btest) +(?:! +)?-[defrsx] |\bcommand -v\b|\bTest-Path\b/;
const NOT_LITERAL = /[$*?{}`~%<>]|:\/\//;

export function* scriptsStartedBy({ text, words = shellWords(text), cwd }: Effect): Generator<StartedScript> {
  if (TESTS_FOR_FILE.test(text)) return;
  const knowsCwd = !cwd && !words.includes("cd");
  let expects: "program" | "script" | undefined = "program";
  for (const word of words) {
    if (SEPARATOR.test(word)) expects = "program";
    else if (expects && INTERPRETER.test(word)) expects = "script";
    else if (expects && !BEFORE_SCRIPT.test(word)) {
      const from = PLUGIN_FOLDER.test(word) ? "plugin" : PROJECT_FOLDER.test(word) ? "project" : "cwd";
      const path = word.replace(PLUGIN_FOLDER, "").replace(PROJECT_FOLDER, "");
      // After `npx` or `node`, a word with a slash may be a package.
      const isPath = from !== "cwd" || (expects === "program" ? path.includes("/") : SCRIPT_ENDING.test(path));
      const isSure = !NOT_LITERAL.test(path) && !isAbsolute(path) && !/^\w:|\\/.test(path);
      if (isPath && isSure && (from !== "cwd" || knowsCwd)) yield { from, path };
      expects = undefined;
    }
  }
}
