/**
 * Runs a program with a scratch home, an empty environment and no route out. A fixture's `etc` folder is laid over
 * `/etc` in a private mount namespace. It needs `unshare` and `ip`.
 */

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { ROOT, run, withOnlyEnv } from "../toolchain.ts";
import type { Fixture } from "./fixture.ts";

/** Where the stand-in model listens. Each run has a network of its own, so the port is always free. */
export const MODEL_URL = "http://127.0.0.1:8080";

const TIMEOUT_MS = 300_000;

/** An agent's own program. It is fetched with npm on first use, and is no dependency. */
export interface Program {
  /** As `--as` takes it. */
  name: string;
  package: string;
  version: string;
  /** The path from `node_modules`. Install scripts are not run, so it may be in a platform's own package. */
  executable: string;
  /** Variables for every run. A fixture's come after them. */
  env?: Record<string, string>;
}

/** In Anthropic's form. */
export interface ToolCall {
  name: string;
  input: object;
}

export interface Sandbox {
  /** The fixture's temporary folder. */
  top: string;
  cwd: string;
  env: Record<string, string>;
  /** The stdout of any command. It throws if the command fails. */
  isolated(command: string[]): string;
  /** The stdout of the agent's program. */
  run(args: string[], input?: string): string;
  /** The request bodies that the program posts to `MODEL_URL`, where every request is refused, unless the first is to be answered with `calls`. */
  requests(args: string[], calls?: ToolCall[]): string[];
}

/** With `cache`, the program's output is kept in that folder, and is reused while the fixture stays the same. */
export function openSandbox(top: string, program: Program, fixture: Fixture, cache?: string): Sandbox {
  const cwd = join(top, fixture.cwd ?? "proj");
  const variables = {
    HOME: "<top>/home",
    TMPDIR: "<top>/tmp",
    PATH: process.env.PATH!,
    ...program.env,
    ...fixture.env,
  };
  const env = Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [name, value.replaceAll("<top>", top)]),
  );
  const isolated = (command: string[], input = ""): string => {
    // A file, because some of these programs exit before a pipe has drained.
    const output = join(top, "tmp/stdout");
    const mount = existsSync(join(top, "etc")) ? `mount -t overlay overlay -o lowerdir=${top}/etc:/etc /etc && ` : "";
    const shell = ["sh", "-c", `${mount}ip link set lo up && exec "$@" > "$0"`, output, ...command];
    run(["unshare", "-rnm", ...withOnlyEnv(env, shell)], { cwd, input, stdio: "pipe", timeout: TIMEOUT_MS });
    return readFileSync(output, "utf8");
  };
  const runProgram = (wrapper: string[], args: string[], input?: string): string => {
    const output = (): string => isolated([...wrapper, installed(program), ...args], input);
    if (!cache) return output();
    const key = JSON.stringify([program.version, program.env, { ...fixture, differs: {}, typed: [] }, args, input]);
    const file = join(cache, `${program.name}-${createHash("sha256").update(key).digest("hex")}`);
    mkdirSync(cache, { recursive: true });
    if (!existsSync(file)) writeFileSync(file, output().replaceAll(top, "<top>"));
    return readFileSync(file, "utf8").replaceAll("<top>", top);
  };
  return {
    top,
    cwd,
    env,
    isolated,
    run: (args, input) => runProgram([], args, input),
    requests(args, calls = []) {
      const model = ["node", join(import.meta.dirname!, "model.mjs"), MODEL_URL, JSON.stringify(calls)];
      return JSON.parse(runProgram(model, args));
    },
  };
}

export function installed(program: Program): string {
  const prefix = join(ROOT, ".cache", `${program.name}-${program.version}`);
  const executable = join(prefix, "node_modules", program.executable);
  if (!existsSync(executable)) {
    mkdirSync(prefix, { recursive: true });
    const spec = `${program.package}@${program.version}`;
    run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", prefix, spec]);
  }
  return executable;
}
