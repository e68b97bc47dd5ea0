/** The words by which a text leads to a script: as a module, as a program's task file, or in a line that runs it. */

import { shellWords } from "../check/documents/shell_words.ts";

export const PATH_WORD = /\$?[^\s"'`;|&<>(){}[\],=:$*\\]+/g;

/** These programs run what a file says, without naming it. */
const TASK_FILES: [RegExp, string[]][] = [
  [/\b(?:npm|pnpm|yarn|bun)\s/, ["package.json"]],
  [/\bdeno task\b/, ["deno.json", "deno.jsonc"]],
  [/\bmake\b/, ["Makefile", "makefile", "GNUmakefile"]],
  [/\bjust\b/, ["justfile", "Justfile"]],
  [/\btask\s/, ["Taskfile.yml", "Taskfile.yaml"]],
  [/\b(?:pre[-_]commit|prek)\s/, [".pre-commit-config.yaml", ".pre-commit-config.yml"]],
  [/\blefthook\s/, ["lefthook.yml", "lefthook.yaml", ".lefthook.yml", "lefthook.toml"]],
  [/\blint-staged\b/, ["package.json", ".lintstagedrc", ".lintstagedrc.json", "lint-staged.config.js"]],
  [/\bmise\s/, ["mise.toml", ".mise.toml"]],
  [/\brake\b/, ["Rakefile"]],
  [/\btox\b/, ["tox.ini"]],
  [/\bnox\b/, ["noxfile.py"]],
];

const RELATIVE_MODULE = /["'](\.\.?\/[^"'\s]{1,300})["']/g;
const PYTHON_MODULE = /(?:^[ \t]*(?:from|import) +|\s-m *["']?)([\w.]{1,300})(?: +import +(\w+))?/gm;
const NODE = "node|tsx|ts-node|vite-node|jiti|bun";
const NODE_ARGUMENTS = new RegExp(String.raw`(?<![\w.-])(?:${NODE})(?: run)? +([^\n;|&\x60]{1,300})`, "g");
const MODULE_ENTRIES = ["", "/index", "/__init__", "/__main__"];

const RUNNER = String.raw`${NODE}|(?:ba|z)?sh|source|python[\d.]*|ruby|perl|php|pwsh|[Rr]un|[Ee]xecute`;
/** A program or the word "run", any flags, and the one word that is then run. */
const RUN = new RegExp(
  String
    .raw`(?<![\w.-])(?:(?:${RUNNER}):? +\x60?){1,3}(?:-[\w=-]{1,50} +){0,9}(?:"[^"\n]{1,300}"|[^\s\x60])[^\s\x60]{0,300}`,
  "g",
);
/** A path in the form that a shell runs. Alone in a code span, one with an ending may be any source file. */
const RUN_DIRECTLY = /^[ \t$]{0,20}\.\/[\w./-]{1,300}|`\.\/(?:[\w./-]{1,300} |[\w/-]{1,300}`)/gm;
/** Nobody mentions one of these but to have it run. */
const SHELL_SCRIPT = /\.(?:(?:ba|z)?sh|ps1)$/;

export function taskFilesOf(command: string): string[] {
  return TASK_FILES.flatMap(([program, names]) => program.test(command) ? names : []);
}

export function isTaskFile(name: string): boolean {
  return TASK_FILES.some(([, names]) => names.includes(name));
}

/** Paths without their ending. A module is named so, or by the ending that it has once it is compiled. */
export function moduleStemsIn(text: string): string[] {
  const imported = Array.from(text.matchAll(RELATIVE_MODULE), ([, path]) => path);
  const started = Array.from(text.matchAll(NODE_ARGUMENTS)).flatMap(([, rest]) => {
    const words = [...shellWords(rest), ...rest.match(PATH_WORD) ?? []].filter((word) => !word.startsWith("-"));
    return words.filter((word, at) => at === 0 || word.includes("/"));
  });
  const ofPython = Array.from(text.matchAll(PYTHON_MODULE)).flatMap(([written, dotted, member]) => {
    const stems = pythonStems(dotted, member);
    // A project's own package is often installed from `src`.
    return /^\s-m/.test(written) ? [...stems, ...stems.map((stem) => `./src/${stem}`)] : stems;
  });
  const stems = new Set([...[...imported, ...started].map((path) => path.replace(/\.[cm]?js$/, "")), ...ofPython]);
  return [...stems].flatMap((stem) => stem.endsWith("/__init__") ? stem : MODULE_ENTRIES.map((entry) => stem + entry));
}

function pythonStems(dotted: string, member?: string): string[] {
  // Each dot at the start but the first goes up a folder.
  const [, dots, name] = /^\.?(\.*)(.*)$/.exec(dotted)!;
  const names = name.split(".");
  const packages = names.slice(1).map((_, at) => `${names.slice(0, at + 1).join("/")}/__init__`);
  const stems = [...packages, names.join("/"), ...member ? [[...names, member].join("/")] : []];
  return stems.map((stem) => `./${"../".repeat(dots.length)}${stem}`);
}

/** The pieces of a page that say to run something, one on a line. A source file that it only speaks of is in none. */
export function runsInProse(text: string): string {
  const shellScripts = text.match(PATH_WORD)?.filter((word) => SHELL_SCRIPT.test(word)) ?? [];
  const runs = [...text.match(RUN) ?? [], ...text.match(RUN_DIRECTLY) ?? []].map((run) => run.replace(/\.$/, ""));
  return [...new Set([...runs, ...shellScripts])].join("\n");
}
