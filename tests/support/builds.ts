/** The two builds that ship. Importing this makes them, if they are older than the source. */

import { mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
// @ts-types="@types/proper-lockfile"
import { lock } from "proper-lockfile";
import { BINARY, bundle, BUNDLE_COMMAND, compileWithBun, ROOT } from "../../scripts/toolchain.ts";

const modified = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

mkdirSync(join(ROOT, "dist"), { recursive: true });
// Test files run in parallel, and only one may build.
const release = await lock(join(ROOT, "dist/build"), {
  realpath: false,
  stale: 300_000,
  retries: { retries: 3000, factor: 1, minTimeout: 100 },
});
try {
  const library = readdirSync(join(ROOT, "lib"), { recursive: true }).map((name) => `lib/${name}`);
  const inputs = ["main.ts", "deno.json", "scripts/toolchain.ts", ...library];
  if (inputs.some((name) => modified(join(ROOT, name)) > modified(BINARY))) {
    bundle();
    compileWithBun(BINARY);
  }
} finally {
  await release();
}

export interface Build {
  name: string;
  command: string[];
  env: Record<string, string>;
}

export const BUN_BINARY: Build = { name: "the Bun binary", command: [BINARY], env: {} };

export const DENO_BUNDLE: Build = {
  name: "the bundle under Deno",
  command: BUNDLE_COMMAND,
  // Deno would otherwise keep its cache in the scratch home.
  env: { DENO_DIR: join(ROOT, ".cache/deno"), DENO_NO_UPDATE_CHECK: "1" },
};

export const BUILDS = [BUN_BINARY, DENO_BUNDLE];
