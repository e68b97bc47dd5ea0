/** The two compilers, and what each takes. */

import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { cpSync, globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import config from "../deno.json" with { type: "json" };
import { type BunBuild, bunSettings } from "./bun_settings.ts";

/** `docs/dev/releasing.md` has the figures behind this choice. */
export const BUN_VERSION = "1.5.0";

export const ROOT = dirname(import.meta.dirname!);
export const BUNDLE = join(ROOT, "dist/app/main.js");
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
  throw new Error(`${[program, ...args].join(" ")} failed: ${cause}\n${done.stderr ?? ""}${done.stdout ?? ""}`);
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

/**
 * Bundles into chunks, so that a command loads neither the code nor the `node:` modules of another. The `browser`
 * condition gives the MCP SDK its small schema validator in place of ajv, which writes code at run time.
 */
export function bundle(folder: string = dirname(BUNDLE), flags: string[] = ["--minify", "main.ts"]): void {
  rmSync(folder, { recursive: true, force: true });
  const env = { ...process.env, DENO_CONDITIONS: "browser" };
  run([Deno.execPath(), "bundle", "-q", "--code-splitting", `--outdir=${folder}`, ...flags], { env });
}

/** Bun comes from npm on first use. */
export function bunPath(): string {
  const bun = [Deno.execPath(), "x", "-q", "-y", "--allow-scripts", `bun@${BUN_VERSION}`];
  return run([...bun, "--print", "process.execPath"]).trim().split("\n").at(-1)!;
}

export function compileWithBun(output: string, build: Partial<BunBuild> = {}): void {
  const { target, isAheadOfTime = target === undefined } = build;
  const scratch = mkdtempSync(join(tmpdir(), "skillroot-build-"));
  try {
    const entry = build.entry ?? (isAheadOfTime ? sourceIn(scratch) : BUNDLE);
    // Bun writes the file's name into it, and two builds should give the same bytes under any name.
    const built = join(scratch, output.endsWith(".exe") ? "skillroot.exe" : "skillroot");
    const settings = JSON.stringify(bunSettings({ entry, output: built, isAheadOfTime, target }));
    run([bunPath(), "--eval", "await Bun.build(JSON.parse(process.argv[1]))", settings], { cwd: scratch });
    // A binary that is running cannot be written to.
    rmSync(resolve(ROOT, output), { force: true });
    cpSync(built, resolve(ROOT, output));
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/** Machine code is faster for having the types, which a bundle has lost. Bun finds packages only in `node_modules`. */
function sourceIn(folder: string): string {
  // By the name `main.ts` the program would take itself for a checkout.
  const entry = join(folder, "skillroot.ts");
  cpSync(join(ROOT, "main.ts"), entry);
  for (const name of ["lib", "deno.json", "deno.lock"]) {
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  }
  run([Deno.execPath(), "install", "-q", "--frozen", "--node-modules-dir=auto"], { cwd: folder });
  keepTracingOffGlobals(folder);
  return entry;
}

/**
 * The MCP SDK's tracing library keeps its registry on `globalThis` under a computed name, so Bun must assume that any
 * global is used, and keeps 1.6 MB of its runtime for that. Nothing in the binary shares the registry.
 */
function keepTracingOffGlobals(folder: string): void {
  const pattern = "node_modules/.deno/@opentelemetry+api@*/node_modules/@opentelemetry/api/build/src/internal";
  const [file] = globSync(`${pattern}/global-utils.js`, { cwd: folder }).map((path) => join(folder, path));
  const source = readFileSync(file, "utf8");
  const edited = source.replace(/const _global = [^;]+;/, "const _global = {};");
  if (edited === source) throw new Error(`${file} no longer finds its registry in the way that the build expects.`);
  // The file is a hard link into Deno's cache, which must stay as it is.
  rmSync(file);
  writeFileSync(file, edited);
}

export function compileWithDeno(output: string, target?: string): void {
  const flags = [...PERMISSIONS, "--no-config", "--no-check", ...target ? [`--target=${target}`] : []];
  run([Deno.execPath(), "compile", ...flags, `--output=${output}`, BUNDLE]);
}
