import process from "node:process";
import * as fc from "fast-check";

/** Seeded and quick. `FUZZ=200 FUZZ_SEED=7` runs 200 times as many cases, from another seed. */
export function runs(count: number) {
  return { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: count * Number(process.env.FUZZ ?? 1) };
}

/** Text strung together from pieces, which finds far more of a grammar than random characters do. */
export function textFrom(pieces: string[], maxLength: number) {
  return fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((parts) => parts.join(""));
}
