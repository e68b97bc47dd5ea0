/** `prompt`, beside pi and beside merely reading the files. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { piCore } from "../../pi/install.ts";
import { BINARY, BUNDLE_COMMAND, bunPath, compileWithBun, ROOT } from "../../toolchain.ts";
import { barChart } from "../chart.ts";
import { type Job, measure } from "../measure.ts";
import { cell, printTable, ratio, type Settings, type Workload } from "../part.ts";
import { seededTree } from "../tree.ts";

const CONTENDERS = ["skillroot", "bundle on Deno", "pi on Node", "pi on Bun", "bare read", "floor"] as const;
const FLOOR = join(ROOT, "dist/floor");
type Contender = typeof CONTENDERS[number];

export function run({ real, seeded, rounds, chart }: Settings): void {
  compileWithBun(FLOOR, { entry: join(ROOT, "scripts/bench/floor.ts") });
  const trees = seeded(100, 1000, 10_000, 100_000);
  const [, , tenThousand, hundredThousand] = trees;
  const workloads = [...real, ...trees];
  const rows: Partial<Record<Contender, Job>>[] = workloads.map(jobsFor);
  const longBodies = tenThousand &&
    { ...tenThousand, label: "10,000, bodies × 10", folder: seededTree(tenThousand.skills, 1000) };
  if (longBodies) {
    workloads.push(longBodies);
    rows.push({ skillroot: jobsFor(longBodies).skillroot });
  }
  // Only trees are compared with each other. A short run that follows a huge one would pay to fill the caches again.
  const figures = [...measure(rows.slice(0, real.length), rounds), ...measure(rows.slice(real.length), rounds)];
  const speedUps = figures.map((row) => ratio(row["pi on Node"], row.skillroot));
  printTable(
    ["skills", ...CONTENDERS, "pi on Node ÷ skillroot", "pi on Node ÷ floor"],
    figures.map((row, index) => [
      workloads[index].label,
      ...CONTENDERS.map((name) => cell(row[name])),
      speedUps[index],
      ratio(row["pi on Node"], row.floor),
    ]),
  );
  if (longBodies) {
    const [usual, larger, long] = [tenThousand, hundredThousand, longBodies].map((w) => figures[workloads.indexOf(w)]);
    console.log(`\n10,000 ÷ the bare read:  ${ratio(usual.skillroot, usual["bare read"])}`);
    console.log(`100,000 ÷ 10,000:        ${ratio(larger?.skillroot, usual.skillroot)}`);
    console.log(`bodies × 10, time:       ${ratio(long.skillroot, usual.skillroot)}`);
    console.log(`bodies × 10, memory:     ${(long.skillroot!.megabytes! / usual.skillroot!.megabytes!).toFixed(2)}`);
  }
  const bars = workloads.map(({ label }, index) => ({ label, value: Number(speedUps[index]) }));
  if (chart) writeFileSync(chart, barChart("Times faster than pi on Node", bars.filter(({ value }) => value)));
}

function jobsFor({ folder, skills }: Workload): Record<Contender, Job> {
  const pi = [join(ROOT, "scripts/pi/prompt.mjs"), piCore(), folder];
  const isWhole = (stdout: string): boolean => stdout.split("</skill>\n").length - 1 === skills;
  const every = skills >= 100_000 ? 7 : skills >= 10_000 ? 3 : 1;
  return {
    "skillroot": { command: [BINARY, "prompt", "--skills", folder], isWhole },
    "bundle on Deno": { command: [...BUNDLE_COMMAND, "prompt", "--skills", folder], isWhole, every },
    "pi on Node": { command: ["node", ...pi], isWhole, every },
    "pi on Bun": { command: [bunPath(), ...pi], isWhole, every },
    "floor": { command: [FLOOR, folder], isWhole: (stdout) => parseInt(stdout) >= skills },
    "bare read": {
      command: ["find", folder, "-name", "SKILL.md", "-exec", "head", "-qc", "4096", "{}", "+"],
      // It also takes nested skills, and whatever examples the bodies hold.
      isWhole: (stdout) => stdout.split("\ndescription:").length > skills,
    },
  };
}
