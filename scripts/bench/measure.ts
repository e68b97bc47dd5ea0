/** Times whole processes, interleaved, and checks that each did the whole job. */

import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { piCore } from "../pi/install.ts";
import { BINARY, BUNDLE_COMMAND, bunPath, ROOT } from "../toolchain.ts";

export const CONTENDERS = ["skillroot", "bundle on Deno", "pi on Node", "pi on Bun", "bare read"] as const;
export type Contender = typeof CONTENDERS[number];

export interface Workload {
  label: string;
  folder: string;
  skills: number;
  /** Each contender runs once in every so many rounds, so that slow ones do not take all day. */
  every: Partial<Record<Contender, number>>;
}

export interface Figure {
  milliseconds: number;
  /** Peak resident memory, if GNU time is installed. */
  megabytes?: number;
}

const GNU_TIME = "/usr/bin/time";

/** The median of each contender on each workload. */
export function measure(workloads: Workload[], rounds: number): Map<Contender, Figure>[] {
  const scratch = mkdtempSync(join(tmpdir(), "skillroot-bench-"));
  const commandFor = commands();
  const runs = workloads.map((workload) =>
    CONTENDERS.filter((name) => workload.every[name]).map((name) => {
      const command = commandFor(name, workload.folder);
      // The first run warms the page cache and gives the memory. It is not timed.
      return { workload, name, command, megabytes: peakMegabytes(command, scratch), times: [] as number[] };
    })
  );
  for (let round = 0; round < rounds; round++) {
    for (const { workload, name, command, times } of runs.flat()) {
      if (round % workload.every[name]! !== 0) continue;
      const start = performance.now();
      const stdout = execute(command, scratch);
      times.push(performance.now() - start);
      assertWhole(new TextDecoder().decode(stdout), name, workload);
    }
  }
  rmSync(scratch, { recursive: true });
  return runs.map((ofWorkload) =>
    new Map(ofWorkload.map(({ name, times, megabytes }) => [name, { milliseconds: median(times), megabytes }]))
  );
}

function commands(): (name: Contender, folder: string) => string[] {
  const pi = [join(ROOT, "scripts/pi/prompt.mjs"), piCore()];
  const bun = bunPath();
  return (name, folder) =>
    ({
      "skillroot": [BINARY, "prompt", "--skills", folder],
      "bundle on Deno": [...BUNDLE_COMMAND, "prompt", "--skills", folder],
      "pi on Node": ["node", ...pi, folder],
      "pi on Bun": [bun, ...pi, folder],
      "bare read": ["find", folder, "-name", "SKILL.md", "-exec", "head", "-qc", "4096", "{}", "+"],
    })[name];
}

function execute([program, ...args]: string[], cwd: string): Uint8Array {
  const env = { PATH: process.env.PATH ?? "", HOME: cwd };
  const { success, stdout, stderr } = new Deno.Command(program, { args, cwd, env, clearEnv: true }).outputSync();
  if (!success) throw new Error(`${program} failed: ${new TextDecoder().decode(stderr)}`);
  return stdout;
}

function peakMegabytes(command: string[], scratch: string): number | undefined {
  if (process.platform !== "linux" || !existsSync(GNU_TIME)) return void execute(command, scratch);
  const report = join(scratch, "memory");
  execute([GNU_TIME, "-f", "%M", "-o", report, ...command], scratch);
  return Number(readFileSync(report, "utf8")) * 1024 / 1e6;
}

function assertWhole(output: string, name: Contender, { skills, label }: Workload): void {
  const found = output.split(name === "bare read" ? "\ndescription:" : "</skill>\n").length - 1;
  // A bare read also takes nested skills, and whatever examples the bodies hold.
  if (name === "bare read" ? found >= skills : found === skills) return;
  throw new Error(`${name} gave ${found} of the ${skills} skills in ${label}.`);
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}
