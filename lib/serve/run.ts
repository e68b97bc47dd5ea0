/** The second step of a request: the host runs the pending commands, and the request is made again with their output. */

import { resolve } from "node:path";
import { diagnostic, SkillrootError } from "../util/diagnostic.ts";
import { quote } from "../util/text.ts";

/** Runs a shell command that a skill asks for, and gives its output. It gives `null` or nothing to decline. */
export type RunCommand = (command: string) => string | null | undefined | Promise<string | null | undefined>;

/** `T` in a conversation that has no `run`, and a promise of it in one that has. */
export type AfterRunning<Run, T> = Run extends RunCommand ? Promise<T> : T;

/** What each command gave. One that was declined has `null`. */
export class RunResults {
  readonly #results = new Map<string, string | null>();

  get outputs(): Record<string, string> {
    return Object.fromEntries([...this.#results].filter((entry): entry is [string, string] => entry[1] !== null));
  }

  /** Runs those that have no result yet, one after another, since one may need what an earlier one did. */
  async complete(pending: readonly string[], run: RunCommand): Promise<void> {
    for (const command of pending) {
      if (this.#results.has(command)) continue;
      const output = await run(command) ?? null;
      if (output !== null && typeof output !== "string") {
        const cause = `The option "run" gave something other than text for ${quote(command)}.`;
        throw misuse(cause, "Return the command's output as a string, or null to decline.");
      }
      this.#results.set(command, output);
    }
  }
}

/** Plain JavaScript would otherwise send a model `undefined`, `{}` or `[object Promise]` in place of the text. */
export function mustBeAwaited<T>(method: string, promise: Promise<T>): Promise<T> {
  const refuse = (): never => {
    throw misuse(`With the option "run", ${method}() gives a promise.`, "Await it.");
  };
  const [asValue, asMethod] = [{ get: refuse }, { value: refuse }];
  return Object.defineProperties(promise, { text: asValue, used: asValue, toString: asMethod, toJSON: asMethod });
}

function misuse(cause: string, hint: string): SkillrootError {
  return new SkillrootError(2, diagnostic("usage", resolve("."), cause, hint));
}
