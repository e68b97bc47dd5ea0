/** `prompt --conversation` from one archive, beside the same skills in folders. */

import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { zipSync } from "fflate";
import { filesIn } from "../../release/stage.ts";
import { BINARY } from "../../toolchain.ts";
import { type Job, measure } from "../measure.ts";
import { cell, printTable, ratio, type Settings } from "../part.ts";

export function run({ real, seeded, rounds }: Settings): void {
  const scratch = mkdtempSync(join(tmpdir(), "skillroot-"));
  try {
    const workloads = [...real, ...seeded(1000)].map((workload, index) => {
      const archive = join(scratch, `${index}.zip`);
      const files = filesIn(workload.folder).map((name) => [name, readFileSync(join(workload.folder, name))]);
      writeFileSync(archive, zipSync(Object.fromEntries(files)));
      return { ...workload, archive };
    });
    const rows = workloads.map(({ folder, archive, skills }) => (
      { folders: promptFrom(folder, skills), archive: promptFrom(archive, skills) }
    ));
    printTable(
      ["skills", "packed", "folders", "archive", "archive ÷ folders"],
      measure(rows, rounds).map(({ folders, archive }, index) => [
        workloads[index].label,
        `${(statSync(workloads[index].archive).size / 1e6).toFixed(1)} MB`,
        cell(folders),
        cell(archive),
        ratio(archive, folders),
      ]),
    );
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

function promptFrom(source: string, count: number): Job {
  return {
    command: [BINARY, "prompt", "--conversation", "--json", "--scope", "", "--skills", source],
    isWhole(stdout) {
      const { skills, omitted } = JSON.parse(stdout);
      return skills.length + omitted.length === count;
    },
  };
}
