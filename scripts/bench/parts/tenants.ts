/** Many tenants from Python, each with three inline skills over one library, which they share. For Linux. */

import { cell, printTable, type Settings } from "../part.ts";
import { Project } from "../turns/project.ts";

const CALLS_A_TURN = 5;
const CROWDS = [{ tenants: 1000, atOnce: 20, turns: 1 }, { tenants: 200, atOnce: 200, turns: 10 }];

interface CrowdFigures {
  milliseconds: number;
  longestStall: number;
  memory: number[];
}

export async function run({ real, seeded }: Settings): Promise<void> {
  const rows = [];
  for (const { label, folder } of [...real, ...seeded(1000)]) {
    for (const crowd of CROWDS) {
      using project = new Project();
      await using python = project.python("crowd.py");
      const options = project.options({ skills: [folder] });
      const { milliseconds, longestStall, memory } = await python.ask<CrowdFigures>({ ...crowd, options });
      const calls = crowd.tenants * crowd.turns * CALLS_A_TURN;
      rows.push([
        label,
        ...[crowd.tenants, crowd.atOnce, calls].map((count) => count.toLocaleString("en")),
        cell({ milliseconds: milliseconds / calls }),
        cell({ milliseconds: longestStall }),
        `${memory.map(Math.round).join(", ")} MB`,
      ]);
    }
  }
  printTable(["skills", "tenants", "at once", "calls", "a call", "longest stall", "server memory, by fifths"], rows);
}
