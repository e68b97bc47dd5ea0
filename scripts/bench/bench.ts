/**
 * Usage: deno task bench [PART...] [DIR...] [--trees] [--size SKILLS]... [--rounds N] [--chart FILE]
 *
 * Each file in `parts/` is a part, and without a name all of them run. They time seeded trees or, given folders of
 * skills, those. `--trees` times both, and `--size` keeps only the trees of that size. `docs/dev/performance.md` has
 * the method.
 */

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { typedPath } from "../toolchain.ts";
import { type Part, realSkills, seededSkills, type Settings } from "./part.ts";

const { values, positionals } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: {
    trees: { type: "boolean" },
    size: { type: "string", multiple: true },
    rounds: { type: "string", default: "21" },
    chart: { type: "string" },
  },
});

const parts = readdirSync(join(import.meta.dirname!, "parts")).map((file) => file.replace(/\.ts$/, "")).sort();
const named = positionals.filter((word) => parts.includes(word));
const real = positionals.filter((word) => !parts.includes(word)).map((typed) => {
  const workload = realSkills(typedPath(typed));
  if (workload) return workload;
  throw new Error(`"${typed}" is neither a folder of skills nor one of the parts: ${parts.join(", ")}.`);
});
const isWanted = (size: number): boolean => values.size?.includes(String(size)) ?? (values.trees || real.length === 0);
const settings: Settings = {
  real,
  seeded: (...sizes) => sizes.filter(isWanted).map((size) => seededSkills(size)),
  rounds: Number(values.rounds),
  chart: values.chart && typedPath(values.chart),
};

for (const name of named.length > 0 ? named : parts) {
  console.log(`\n## ${name}\n`);
  const { run }: Part = await import(`./parts/${name}.ts`);
  await run(settings);
}
