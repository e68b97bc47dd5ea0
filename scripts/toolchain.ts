/** The two compilers, and the bundle that both take. */

import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import config from "../deno.json" with { type: "json" };

/** `docs/releasing.md` has the figures behind this choice. */
export const BUN_VERSION = "1.5.0";

export const ROOT = dirname(import.meta.dirname!);
export const BUNDLE = join(ROOT, "dist/app.js");
export const BINARY = join(ROOT, process.platform === "win32" ? "dist/skillroot.exe" : "dist/skillroot");

/** Read from the `compile` task, so that tests and releases cannot drift from it. */
export const PERMISSIONS: string[] = config.tasks.compile.split(" ").filter((word) =>
  /^--(allow-|no-prompt)/.test(word)
);

/** The command that runs the bundle as `deno compile` would. */
export const BUNDLE_COMMAND: string[] = [Deno.execPath(), "run", "--no-config", ...PERMISSIONS, BUNDLE];

/** Runs a program to its end and gives its stdout. It throws if the program fails. */
export function run([program, ...args]: string[], options: SpawnSyncOptions = {}): string {
  const done = spawnSync(program, args, {
    cwd: ROOT,
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: 2 ** 30,
    ...options,
  });
  if (done.status === 0) return String(done.stdout ?? "");
  const cause = done.error?.message ?? `status ${done.status ?? done.signal}`;
  throw new Error(`${[program, ...args].join(" ")} failed: ${cause}\n${done.stderr ?? ""}`);
}

/** `command` with exactly this environment. Deno's `spawnSync` would add the parent's to it. */
export function withOnlyEnv(env: Record<string, string | undefined>, command: string[]): string[] {
  // Windows has no `env`, and its programs cannot start without parts of the parent's.
  if (process.platform === "win32") return command;
  return ["/usr/bin/env", "-i", ...Object.entries(env).map(([name, value]) => `${name}=${value}`), ...command];
}

/** A path that was typed after `deno task`, which itself runs in the project's root. */
export function typedPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? ".", path);
}

/** Bun notes every regular expression that is built at run time, so its stderr is shown only if it fails. */
const QUIET: SpawnSyncOptions = { stdio: ["ignore", "pipe", "pipe"] };

export function bundle(): void {
  run([Deno.execPath(), "task", "-q", "bundle"]);
}

/** Bun comes from npm on first use. */
export function bunPath(): string {
  const bun = [Deno.execPath(), "x", "-q", "-y", "--allow-scripts", `bun@${BUN_VERSION}`];
  return run([...bun, "--print", "process.execPath"]).trim().split("\n").at(-1)!;
}

/**
 * Compiling ahead of time halves the binary's size and start-up. Bun calls it experimental and can do it only for the
 * machine at hand, so it is used on Linux, where the tests of the command line compare its output with Deno's.
 * Elsewhere `--trim` saves the size, by leaving out Bun's own command line.
 */
export function compileWithBun(output: string, target?: string): void {
  const isAheadOfTime = target === undefined && process.platform === "linux";
  run([
    bunPath(),
    "build",
    "--compile",
    "--minify",
    ...isAheadOfTime ? ["--aot"] : ["--bytecode", "--trim"],
    "--format=esm",
    // Without these, a `.env` or `bunfig.toml` in someone else's repository would configure the binary.
    "--no-compile-autoload-dotenv",
    "--no-compile-autoload-bunfig",
    ...target ? [`--target=${target}`] : [],
    `--outfile=${output}`,
    BUNDLE,
  ], QUIET);
}

export function compileWithDeno(output: string, target?: string): void {
  const flags = [...PERMISSIONS, "--no-config", "--no-check", ...target ? [`--target=${target}`] : []];
  run([Deno.execPath(), "compile", ...flags, `--output=${output}`, BUNDLE]);
}
