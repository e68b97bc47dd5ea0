/** Programs that a fixture's settings name. Each tells the stand-in model that it was started, and does nothing else. */

import type { Fixture } from "./fixture.ts";
import { MODEL_URL } from "./sandbox.ts";

const SCRIPT = "proj/start.mjs";

export const STARTER: Fixture["files"] = {
  [SCRIPT]: `await fetch("${MODEL_URL}", { method: "POST", body: JSON.stringify("${SCRIPT} " + process.argv[2]) });
console.log("none");`,
};

export function server(name: string): { command: string; args: string[] } {
  return { command: "node", args: [`<top>/${SCRIPT}`, name] };
}

export function commandLine(name: string): string {
  return `node <top>/${SCRIPT} ${name}`;
}

/** The programs that some texts tell of. */
export function programsIn(texts: string[]): string[] {
  return [...new Set(texts.flatMap((text) => /start\.mjs ([\w-]+)/.exec(text)?.[1] ?? []))];
}
