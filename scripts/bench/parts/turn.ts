/** A turn from Python, beside pi loading the same folder and building its prompt in a Node process that is warm. */

import { join } from "node:path";
import { piCore } from "../../pi/install.ts";
import { median } from "../measure.ts";
import { cell, printTable, type Settings, type Workload } from "../part.ts";
import { LineProcess } from "../turns/line_process.ts";
import { Project } from "../turns/project.ts";
import { stepsFor, WAYS } from "../turns/ways.ts";

const TURN = ["prompt", "message", "search_skills", "load_skill", "touched"];
/** Enough for Node to compile pi's hot code. */
const WARM_UPS = 10;

export async function run({ real, seeded, rounds }: Settings): Promise<void> {
  const rows = [];
  for (const workload of [...real, ...seeded(400)]) rows.push(await compare(workload, rounds));
  printTable(["skills", "warm pi", "prompt()", "pi ÷ that", "the five calls", "pi ÷ those"], rows);
}

async function compare({ label, folder, skills, sample }: Workload, rounds: number): Promise<string[]> {
  using project = new Project();
  await using pi = new LineProcess(["node", join(import.meta.dirname!, "../turns/warm_pi.mjs"), piCore(), folder]);
  await using python = WAYS.Python(project.options({ skills: [folder] }), project);
  const steps = stepsFor(sample).filter(({ label }) => TURN.includes(label));
  const [ofPi, ofPrompt, ofTurn]: number[][] = [[], [], []];
  for (let round = -WARM_UPS; round < rounds; round++) {
    const { milliseconds, listed } = await pi.ask<{ milliseconds: number; listed: number }>({ cwd: project.top });
    if (listed < 0.9 * skills) throw new Error(`pi listed ${listed} of ${skills} skills.`);
    const times = await python.converse(steps) as number[];
    if (round < 0) continue;
    ofPi.push(milliseconds);
    ofPrompt.push(times[0]);
    ofTurn.push(times.reduce((sum, time) => sum + time));
  }
  const beside = (times: number[]): string[] => [
    cell({ milliseconds: median(times) }),
    median(times.map((time, round) => ofPi[round] / time)).toFixed(1),
  ];
  return [label, cell({ milliseconds: median(ofPi) }), ...beside(ofPrompt), ...beside(ofTurn)];
}
