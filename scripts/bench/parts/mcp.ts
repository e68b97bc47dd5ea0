/** A warm MCP server against a cold call, and its memory while files change. For Linux. */

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadCatalog } from "../../../lib/mod.ts";
import { isVisible } from "../../../lib/parse/skill.ts";
import { McpProcess } from "../mcp_process.ts";
import { median } from "../measure.ts";
import { printTable, type Settings, type Workload } from "../part.ts";

const CALLS = 10_000;
const CALLS_BETWEEN_EDITS = 200;
const CALLS_BETWEEN_SEARCHES = 10;
const MEMORY_SAMPLES = 5;
/** It sorts after `skills`, so a look at the disk comes to it last. */
const EDITED = "zz-edited";

type Call = (server: McpProcess, index: number) => Promise<void>;

export async function run({ real, seeded, rounds }: Settings): Promise<void> {
  for (const workload of [...real, ...seeded(10_000)]) {
    // The edits go to a second folder, so that the skills stay as they are.
    const folder = mkdtempSync(join(tmpdir(), "skillroot-bench-"));
    writeSkill(folder, "As it was.");
    try {
      await report(workload, folder, rounds);
    } finally {
      rmSync(folder, { recursive: true });
    }
  }
}

async function report({ label, folder: library }: Workload, folder: string, rounds: number): Promise<void> {
  const skills = loadCatalog({ env: {}, skills: [library], scope: [] }).skills.filter(isVisible);
  const pick = (index: number) => skills[index * 7919 % skills.length];
  const calls: Record<string, Call> = {
    load_skill: (server, index) => server.call("load_skill", { name: pick(index).name }, "</skill>"),
    search_skills: (server, index) =>
      server.call("search_skills", { query: pick(index).description.split(" ", 8).join(" ") }, '"score"'),
  };

  const rows = [];
  await using server = await McpProcess.start(library, folder);
  for (const [name, call] of Object.entries(calls)) {
    const [cold, warm]: number[][] = [[], []];
    for (let round = 0; round < rounds; round++) {
      cold.push(
        await timed(async () => {
          await using fresh = await McpProcess.start(library, folder);
          await call(fresh, round);
        }),
      );
      for (let index = 0; index < 20; index++) warm.push(await timed(() => call(server, round * 20 + index)));
    }
    const [coldMs, warmMs] = [median(cold), median(warm)];
    rows.push([label, name, `${coldMs.toFixed(0)} ms`, `${warmMs.toFixed(1)} ms`, (warmMs / coldMs).toFixed(3)]);
  }
  printTable(["skills", "tool", "cold", "warm", "warm ÷ cold"], rows);

  console.log(
    `memory, by fifths of the calls: ${(await memoryOver(server, folder, calls)).join(", ")} MB`,
  );
}

/** The median of each fifth of the run, since a collector makes single readings jump. */
async function memoryOver(server: McpProcess, folder: string, calls: Record<string, Call>): Promise<string[]> {
  const readings: number[][] = Array.from({ length: MEMORY_SAMPLES }, () => []);
  for (let index = 0; index < CALLS; index++) {
    await calls[index % CALLS_BETWEEN_SEARCHES === 0 ? "search_skills" : "load_skill"](server, index);
    if (index % CALLS_BETWEEN_EDITS !== 0) continue;
    writeSkill(folder, `Edit ${index}.`);
    await server.call("load_skill", { name: EDITED }, `Edit ${index}.`);
    readings[Math.floor(index / CALLS * MEMORY_SAMPLES)].push(server.usage().megabytes);
  }
  return readings.map((megabytes) => median(megabytes).toFixed(0));
}

function writeSkill(folder: string, text: string): void {
  mkdirSync(join(folder, EDITED), { recursive: true });
  writeFileSync(join(folder, EDITED, "SKILL.md"), `---\nname: ${EDITED}\ndescription: ${text}\n---\n${text}\n`);
}

async function timed(work: () => Promise<void>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
