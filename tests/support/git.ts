import { spawnSync } from "node:child_process";
import process from "node:process";
import { withOnlyEnv } from "../../scripts/toolchain.ts";
import type { Sandbox } from "./sandbox.ts";

/** Real git, with none of the caller's environment: a `GIT_DIR` from a hook would point it at this repository. */
export function git(box: Sandbox, folder: string, args: string[], input = "") {
  const env = { ...box.env, PATH: process.env.PATH };
  const [program, ...rest] = withOnlyEnv(env, [
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    ...args,
  ]);
  return spawnSync(program, rest, { cwd: box.at(folder), env, input, encoding: "utf8" });
}
