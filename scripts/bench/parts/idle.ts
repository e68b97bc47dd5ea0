/** What an MCP server costs while nobody asks, and how long it then takes to announce a change. For Linux. */

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { McpProcess } from "../mcp_process.ts";
import { printTable, type Settings, type Workload } from "../part.ts";

/** The collector is still at work just after a load. */
const SETTLING_MS = 3000;
/** Long enough for several of a large library's checks. */
const IDLE_MS = 40_000;

export async function run({ real, seeded }: Settings): Promise<void> {
  // They mostly sleep, so they can all be measured at once.
  const rows = await Promise.all([...real, ...seeded(20_000)].map(rowFor));
  printTable(["skills", `share of a core, over ${IDLE_MS / 1000} s`, "memory", "from an edit to list_changed"], rows);
}

async function rowFor({ label, folder: skills, sample: { name } }: Workload): Promise<string[]> {
  // The edit goes to a second folder, so that the skills stay as they are.
  const folder = mkdtempSync(join(tmpdir(), "skillroot-bench-"));
  try {
    await using server = await McpProcess.start(skills, folder);
    await server.call("load_skill", { name }, "</skill>");
    await sleep(SETTLING_MS);
    const before = server.usage().cpuMs;
    await sleep(IDLE_MS);
    const { cpuMs, megabytes } = server.usage();

    mkdirSync(join(folder, "added"));
    writeFileSync(join(folder, "added/SKILL.md"), "---\nname: added\ndescription: Is new.\n---\n");
    const edited = performance.now();
    await server.nextNotification();
    const seconds = (performance.now() - edited) / 1000;
    return [
      label,
      `${((cpuMs - before) / IDLE_MS * 100).toFixed(2)}%`,
      `${megabytes.toFixed(0)} MB`,
      `${seconds.toFixed(1)} s`,
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
