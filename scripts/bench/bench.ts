/**
 * Usage: deno task bench [DIR...] [--trees] [--chart FILE]
 *
 * It times the seeded trees or, given folders of skills, those. `--trees` times both.
 * `docs/performance.md` has the method.
 */

import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { isVisible } from "../../lib/discovery/skill.ts";
import { loadCatalog } from "../../lib/mod.ts";
import { typedPath } from "../toolchain.ts";
import { barChart } from "./chart.ts";
import { type Contender, CONTENDERS, measure, type Workload } from "./measure.ts";
import { seededTree } from "./tree.ts";

const ROUNDS = 21;

const { values, positionals } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: { trees: { type: "boolean" }, chart: { type: "string" } },
});

function schedule(piEvery: number): Workload["every"] {
  return { "skillroot": 1, "bare read": 1, "bundle on Deno": piEvery, "pi on Node": piEvery, "pi on Bun": piEvery };
}

function tree(skills: number, piEvery: number): Workload {
  return {
    label: `${skills.toLocaleString("en")} seeded`,
    folder: seededTree(skills),
    skills,
    every: schedule(piEvery),
  };
}

function given(typed: string): Workload {
  const folder = typedPath(typed);
  const skills = loadCatalog({ env: {}, skills: [folder], scope: [] }).skills.filter(isVisible).length;
  return { label: `${skills.toLocaleString("en")} real`, folder, skills, every: schedule(1) };
}

const withTrees = values.trees || positionals.length === 0;
const workloads = positionals.map(given);
if (withTrees) {
  const longBodies = { label: "10,000, bodies × 10", folder: seededTree(10_000, 1000), skills: 10_000 };
  workloads.push(tree(100, 1), tree(1000, 1), tree(10_000, 3), tree(100_000, 7), {
    ...longBodies,
    every: { skillroot: 1 },
  });
}
const figures = measure(workloads, ROUNDS);
const time = (index: number, name: Contender = "skillroot"): number =>
  figures.at(index)!.get(name)?.milliseconds ?? NaN;
const memory = (index: number): number => figures.at(index)!.get("skillroot")!.megabytes ?? NaN;

const row = (cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);
const header = ["skills", ...CONTENDERS, "pi on Node ÷ skillroot"];
row(header);
row(header.map(() => "---"));
for (const [index, { label }] of workloads.entries()) {
  const cells = CONTENDERS.map((name) => {
    const { milliseconds, megabytes } = figures[index].get(name) ?? {};
    return milliseconds ? `${milliseconds.toFixed(0)} ms${megabytes ? `, ${megabytes.toFixed(0)} MB` : ""}` : "";
  });
  const speedUp = time(index, "pi on Node") / time(index);
  row([label, ...cells, speedUp ? speedUp.toFixed(1) : ""]);
}

if (withTrees) {
  const [tenThousand, hundredThousand, long] = [-3, -2, -1];
  console.log(`\n10,000 ÷ the bare read:  ${(time(tenThousand) / time(tenThousand, "bare read")).toFixed(2)}`);
  console.log(`100,000 ÷ 10,000:        ${(time(hundredThousand) / time(tenThousand)).toFixed(1)}`);
  console.log(`bodies × 10, time:       ${(time(long) / time(tenThousand)).toFixed(2)}`);
  console.log(`bodies × 10, memory:     ${(memory(long) / memory(tenThousand)).toFixed(2)}`);
}
if (values.chart) {
  const bars = workloads.map(({ label }, index) => ({ label, value: time(index, "pi on Node") / time(index) }));
  writeFileSync(typedPath(values.chart), barChart("Times faster than pi on Node", bars.filter(({ value }) => value)));
}
