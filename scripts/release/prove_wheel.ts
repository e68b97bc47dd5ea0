/**
 * Installs a wheel outside the checkout with no network, and runs its command and its module with nothing on `PATH`.
 *
 * Usage: deno task prove-wheel [WHEEL]
 */

import assert from "node:assert/strict";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT, run, typedPath, withOnlyEnv } from "../toolchain.ts";
import { proveMainJob } from "./job.ts";
import { executableName, isWindows, platformNamed, THIS_PLATFORM } from "./platforms.ts";
import { wheelName } from "./wheel.ts";

/** The command, the second page, the file's rule, the subagent's prompt, and the skill again after the compaction. */
const CONVERSATION = new RegExp(
  [
    "against main",
    "Page 1 of",
    "Every migration",
    "=== system",
    "You review changes",
    "=== system",
    '<skill name="incident"',
  ].join(".*"),
  "s",
);

const platform = platformNamed(THIS_PLATFORM);
const wheel = Deno.args[0] ? typedPath(Deno.args[0]) : join(ROOT, "dist", wheelName(platform));

const folder = realpathSync(mkdtempSync(join(tmpdir(), "skillroot-python-")));
const commands = join(folder, isWindows(platform) ? "Scripts" : "bin");
const python = join(commands, executableName(platform, "python"));
const bare = (command: string[]): string[] => withOnlyEnv({ PATH: join(folder, "nothing") }, command);
const inFolder = (command: string[]): string => run(command, { cwd: folder });

try {
  inFolder([isWindows(platform) ? "python" : "python3", "-m", "venv", folder]);
  const install = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-index", wheel];
  inFolder(install);

  const command = bare([join(commands, executableName(platform))]);
  proveMainJob({ folder, seenAs: folder, command: () => command }, "share/skillroot");
  assert.equal(inFolder(bare([python, "-m", "skillroot", "--version"])), inFolder([...command, "--version"]));
  const example = inFolder(bare([python, join(folder, "share/skillroot/examples/hosts/host.py")]));
  assert.match(example, CONVERSATION);
  inFolder(bare([python, "-B", "-m", "unittest", "discover", "-s", join(ROOT, "python/tests")]));

  // Serverless hosts install so, and the command then lies elsewhere.
  const target = join(folder, "target");
  inFolder([...install, "--target", target]);
  const where = `import sys; sys.path.insert(0, sys.argv[1]); import skillroot; print(skillroot.find_binary())`;
  assert.equal(inFolder(bare([python, "-c", where, target])).trim(), join(target, "bin", executableName(platform)));
  console.log(`The wheel ran on ${inFolder([python, "--version"]).trim()}`);
} finally {
  rmSync(folder, { recursive: true });
}
