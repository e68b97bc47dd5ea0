/**
 * Loads each fixture with an agent's own program and with `skillroot --as`, and fails on any difference that the
 * fixture does not explain, or that it explains and is gone.
 *
 * Usage: deno task compare-agents [AGENT...] [--only TEXT] [--show] [--cache DIR]
 *
 * `--only` keeps the fixtures with TEXT in their names. `--show` prints what the agent loaded, and compares nothing.
 * `--cache` keeps the agents' answers in DIR, so that a later run needs only skillroot.
 */

import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { typedPath } from "../toolchain.ts";
import type { Agent, Loaded } from "./agent.ts";
import { facts, factsOfBoth } from "./facts.ts";
import { type Fixture, writeFixture } from "./fixture.ts";
import { programsIn } from "./programs.ts";
import { strings } from "./requests.ts";
import { askSkillroot } from "./skillroot.ts";
import { openSandbox, type Sandbox } from "./sandbox.ts";

/** An agent is `NAME.ts`, whose default export it is, with its fixtures in `fixtures/NAME.ts` or `fixtures/NAME/`. */
const NAMES = readdirSync(join(import.meta.dirname!, "fixtures")).map((file) => basename(file, ".ts")).sort();

function ask(agent: Agent, fixture: Fixture, sandbox: Sandbox): Loaded {
  if (!fixture.starting) return agent.ask(sandbox, fixture);
  // The first start may only register the plugins.
  const bodies = [1, 2].flatMap((run) => sandbox.requests([...fixture.starting!, `Run ${run}`]));
  return { started: programsIn(strings(bodies)) };
}

function compare(agent: Agent, fixture: Fixture, sandbox: Sandbox): boolean {
  const loaded = askSkillroot(agent.name, sandbox, fixture);
  const [theirs, ours] = factsOfBoth(ask(agent, fixture, sandbox), agent.translate?.(loaded) ?? loaded, sandbox.top);
  const known = Object.keys(fixture.differs ?? {});
  const labels = [...new Set([...theirs.keys(), ...ours.keys(), ...known])];
  const unexpected = labels.filter((label) => (theirs.get(label) !== ours.get(label)) !== known.includes(label));

  const verdict = unexpected.length > 0 ? "UNEXPECTED" : known.length > 0 ? "known" : "same";
  console.log(`${verdict.padEnd(10)} ${agent.name}: ${fixture.name} (${labels.length} facts, ${known.length} known)`);
  for (const label of unexpected) {
    console.log(`  ${label}${known.includes(label) ? " no longer differs" : ""}`);
    console.log(`    ${`${agent.name}:`.padEnd(10)} ${theirs.get(label) ?? "absent"}`);
    console.log(`    skillroot: ${ours.get(label) ?? "absent"}`);
  }
  return unexpected.length === 0;
}

function show(agent: Agent, fixture: Fixture, sandbox: Sandbox): boolean {
  const loaded = ask(agent, fixture, sandbox);
  console.log(`${agent.name}: ${fixture.name}`);
  for (const [label, fact] of facts(loaded, loaded, sandbox.top)) console.log(`  ${label} ${fact}`);
  return true;
}

const { values, positionals } = parseArgs({
  options: { only: { type: "string", default: "" }, show: { type: "boolean" }, cache: { type: "string" } },
  allowPositionals: true,
});
const unknown = positionals.find((name) => !NAMES.includes(name));
if (unknown) throw new Error(`No agent is called "${unknown}". There are: ${NAMES.join(", ")}`);

for (const name of positionals.length > 0 ? positionals : NAMES) {
  const agent: Agent = (await import(`./${name}.ts`)).default;
  for (const fixture of agent.fixtures.filter(({ name }) => name.includes(values.only))) {
    const top = realpathSync(mkdtempSync(join(tmpdir(), `skillroot-${name}-`)));
    try {
      writeFixture(top, fixture);
      const sandbox = openSandbox(top, agent, fixture, values.cache && typedPath(values.cache));
      if (!(values.show ? show : compare)(agent, fixture, sandbox)) process.exitCode = 1;
    } finally {
      rmSync(top, { recursive: true });
    }
  }
}
