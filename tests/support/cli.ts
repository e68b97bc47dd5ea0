/** Runs the command line. Each call runs both builds, and fails unless they print the same bytes. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import process from "node:process";
import { withOnlyEnv } from "../../scripts/toolchain.ts";
import { type Build, BUILDS } from "./builds.ts";
import { type Sandbox, test } from "./sandbox.ts";

export interface RunOptions {
  status?: number;
  stdin?: string;
  /** A line of `sh` around the command, which it calls as `"$@"`. */
  shell?: string;
  builds?: Build[];
}

export function run(box: Sandbox, args: string[], { status = 0, stdin = "", shell, builds = BUILDS }: RunOptions = {}) {
  const [first, ...others] = builds.map((build) => {
    const wrapper = shell ? ["/bin/sh", "-c", `PATH=/usr/bin:/bin:/usr/sbin; ${shell}`, "sh"] : [];
    const env = { ...box.env, ...build.env };
    const [program, ...rest] = withOnlyEnv(env, [...wrapper, ...build.command, ...args]);
    const done = spawnSync(program, rest, {
      cwd: box.at("proj"),
      env,
      input: stdin,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    assert.equal(done.status, status, `${build.name}: ${done.stderr || done.stdout}`);
    return { stdout: done.stdout, stderr: done.stderr };
  });
  for (const other of others) assert.deepEqual(other, first, "the builds disagree");
  return first;
}

export function json(box: Sandbox, [command, ...args]: string[], options?: RunOptions) {
  const { stdout, stderr } = run(box, [command, "--json", ...args], options);
  assert.equal(stderr, "");
  return JSON.parse(stdout);
}

export function isInstalled(program: string) {
  return spawnSync(program, ["--version"], { stdio: "ignore" }).error === undefined;
}

/** For a test that needs a real terminal, which util-linux's `script` provides. */
export function terminalTest(name: string, body: (box: Sandbox) => unknown) {
  test(name, body, process.platform !== "linux" || !isInstalled("script"));
}
