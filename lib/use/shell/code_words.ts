/**
 * Finds the words of a shell command in which quoting is no protection, because the word is run or evaluated.
 *
 * It knows the shell's own ways, and the usual programs that run other programs. What any other program makes of its
 * arguments is for the host to judge, as it does for the model's own commands.
 */

import type { ShellScan, ShellWord } from "./scan.ts";

const anyOf = (names: string): RegExp => new RegExp(`^(?:${names.replaceAll(" ", "|")})$`);

const KEYWORD = anyOf("if then elif else do while until ! \\{ coproc");
const ASSIGNMENT = /^[A-Za-z_]\w*\+?=/;
/** Its first operand is a program. */
const WRAPPER = anyOf(
  "sudo doas env exec command builtin time timeout nice nohup setsid stdbuf xargs busybox npx bunx uvx",
);
/** Its first operand is code, or the name of a script. With none, it runs its input. */
const INTERPRETER = anyOf(
  "(?:ba|da|z|k|fi|a)?sh pwsh source \\. python[\\d.]* node deno bun perl ruby php lua osascript [gm]?awk sed",
);
/** Any of its arguments may be run. */
const EVALUATOR = anyOf("eval trap alias let ssh su watch parallel");
/** Its operands name variables, and bash evaluates an index in such a name. */
const DECLARER = anyOf("export local readonly declare typeset read unset");
const CODE_FLAG = anyOf("-[a-z]*[ceE] -[pr] --eval --print -Command eval");
const FLAG_WITH_VALUE = anyOf("-[ugIso]");
/** A flag or a length of time, or a gap that may hold one. */
const NO_OPERAND = /^(?:-|[\d\0]+[smh]?$)/;
const ACTION_OF_FIND = anyOf("-exec -execdir -ok -okdir");
const NUMERIC_TEST = anyOf("-eq -ne -lt -le -gt -ge -v");

export interface RiskyWords {
  /** These are run, or are code for a program. */
  code: ShellWord[];
  /** These may be evaluated as arithmetic, in which bash runs a `$(...)` even if it was quoted. */
  evaluated: ShellWord[];
}

export function riskyWords({ commands, numeric, quotings }: ShellScan): RiskyWords {
  const [code, evaluated, stored]: ShellWord[][] = [[...numeric], [], []];
  const everything: ShellWord = { text: "", firstGap: 0, endGap: quotings.length };
  let runsVariables = false;
  let evaluatesVariables = numeric.some(({ text }) => /[A-Za-z_]/.test(text));
  const isTest = commands.some((words) => words.some(({ text }) => text === "[["));

  for (const words of commands) {
    const texts = words.map(unquoted);
    const { programs, codeWords, runsInput } = rolesIn(texts);
    if (runsInput) return { code: [everything], evaluated };
    const has = (names: RegExp): boolean => programs.some((program) => names.test(program));
    const [declares, setsVariables] = [has(DECLARER), has(/^(?:for|select|set)$/)];
    // Any value may have been piped to it.
    if (has(/^read$/)) stored.push(everything);
    words.forEach((word, index) => {
      const [before, text, after] = [texts[index - 1], texts[index], texts[index + 1]];
      const isAssignment = ASSIGNMENT.test(text);
      const isCompared = isTest && [before, after].some((it) => NUMERIC_TEST.test(it));
      const namesVariable = !isAssignment && (declares || (before === "-v" && has(/^(?:printf|test|\[)$/)));
      if (codeWords.has(index)) code.push(word);
      else if (isCompared || namesVariable) evaluated.push(word);
      else if (isAssignment || setsVariables) stored.push(word);
      runsVariables ||= codeWords.has(index) && !word.text.startsWith("'") && baseName(text).includes("$");
      evaluatesVariables ||= isCompared || (declares && text === "-i");
    });
  }
  return {
    code: runsVariables ? code.concat(stored) : code,
    evaluated: evaluatesVariables ? evaluated.concat(stored) : evaluated,
  };
}

/** Which words of one simple command name a program or hold code. `runsInput` is true of `eval`, and of a bare `sh`. */
function rolesIn(words: string[]): { programs: string[]; codeWords: Set<number>; runsInput: boolean } {
  const programs: string[] = [];
  const codeWords = new Set<number>();
  let awaits: "program" | "script" | "data" | "code" = "program";
  // An interpreter may be anywhere, as in `docker run image sh -c CODE`. The flags after a script are the script's.
  let takesCodeFlag = false;
  for (const [index, word] of words.entries()) {
    const [name, before = ""] = [baseName(word), words[index - 1]];
    const followsCodeFlag: boolean = takesCodeFlag && CODE_FLAG.test(before);
    if (awaits === "code" || followsCodeFlag) codeWords.add(index);
    if (INTERPRETER.test(name) && name !== ".") takesCodeFlag = true;
    else if (!followsCodeFlag && /\.\w+$/.test(name)) takesCodeFlag = false;

    if (awaits === "data" && ACTION_OF_FIND.test(word)) awaits = "program";
    if (awaits === "data" || awaits === "code") continue;
    if (KEYWORD.test(word) || (ASSIGNMENT.test(word) && !followsCodeFlag)) continue;
    codeWords.add(index);
    if (NO_OPERAND.test(word) || FLAG_WITH_VALUE.test(before) || WRAPPER.test(name)) continue;
    if (awaits === "program") programs.push(name);
    awaits = EVALUATOR.test(name) ? "code" : INTERPRETER.test(name) ? "script" : "data";
  }
  const lacksScript = awaits === "script" && !words.some(asksForVersion);
  const pastesIntoCode = words.includes("xargs") && takesCodeFlag && words.some((word) => CODE_FLAG.test(word));
  const runsInput = lacksScript || pastesIntoCode || programs.includes("eval");
  return { programs, codeWords, runsInput };
}

function baseName(word: string): string {
  return word.slice(word.lastIndexOf("/") + 1);
}

function asksForVersion(word: string): boolean {
  return word === "--version" || word === "-v" || word === "-V";
}

function unquoted({ text }: ShellWord): string {
  return text.replace(/['"\\]/g, "");
}
