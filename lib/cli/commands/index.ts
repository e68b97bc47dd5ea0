import { buildIndex, filterRefusal } from "../../catalog/build_index.ts";
import { grouped, plural } from "../../util/text.ts";
import { addDiagnostics, catalogOptions, type Invocation, type Outcome } from "../invocation.ts";
import { safeLine, STDERR, terminalOf, write } from "../terminal.ts";

export function run(invocation: Invocation): Outcome {
  // An options file serves every command, so its filters are for those that read the index.
  const { include: _include, includeEach: _each, exclude: _exclude, ...options } = catalogOptions(invocation);
  if (invocation.typed.some((name) => name === "include" || name === "exclude")) {
    throw filterRefusal(invocation.host.cwd);
  }
  const progress = invocation.flags.quiet || !terminalOf(STDERR) ? undefined : new ProgressLine();
  try {
    progress?.show("Finding skills");
    const { diagnostics, ...built } = buildIndex(invocation.args[0], options, (done, total) => {
      // A hundred updates look smooth, and cost nothing.
      if (done === total) progress?.show("Writing the index");
      else if (done % Math.ceil(total / 100) === 0) progress?.show(`Read ${grouped(done)} of ${grouped(total)} skills`);
    });
    addDiagnostics(invocation, diagnostics);
    return { json: () => built, text: () => `Indexed ${plural(built.skills, "skill")} in ${safeLine(built.path)}\n` };
  } finally {
    progress?.show("");
  }
}

/** Overwrites one line, with no escape sequence, so that any terminal can show it. */
class ProgressLine {
  #width = 0;

  show(text: string): void {
    write(STDERR, `${text.padEnd(this.#width)}\r`);
    this.#width = text.length;
  }
}
