/**
 * Unpacks each archive in `dist/release` outside the checkout, and runs the main job from it in the barest place that
 * this machine can offer. A platform that is named must run; others are passed over if they cannot.
 *
 * Usage: deno task prove [PLATFORM...]
 */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { unzipSync } from "fflate";
import { extract } from "tar";
import { run } from "../toolchain.ts";
import { RELEASE } from "./checksums.ts";
import {
  archiveName,
  executableName,
  isWindows,
  type Platform,
  platformNamed,
  PLATFORMS,
  THIS_PLATFORM,
} from "./platforms.ts";

const ARM64_LIBRARIES = "/usr/aarch64-linux-gnu";
const UNKNOWN_USER = "4242:4242";

interface Runner {
  how: string;
  /** The command that runs the unpacked binary, and where that sees the unpacked folder. */
  prepare(folder: string): { command: string[]; seenAs: string };
}

function works(...[program, ...args]: string[]): boolean {
  return spawnSync(program, args, { stdio: "ignore" }).status === 0;
}

/** A root folder with no shell, `/proc`, `/tmp` or `/etc`, mounted read-only, and entered with an empty environment. */
const SEALED: Runner = {
  how: "in a sealed, read-only root",
  prepare(folder) {
    for (const library of run(["ldd", join(folder, "bin/skillroot")]).match(/\/\S+/g) ?? []) {
      cpSync(realpathSync(library), join(folder, library));
    }
    const enter = `mount --bind -o ro "$0" "$0" && ! touch "$0/x" 2>/dev/null &&
      exec env -i "$(command -v chroot)" --userspec=${UNKNOWN_USER} "$0" /bin/skillroot "$@"`;
    return { command: ["unshare", "--mount", "sh", "-c", enter, folder], seenAs: "/" };
  },
};

const ON_ALPINE: Runner = {
  how: "in a read-only Alpine container",
  prepare(folder) {
    writeFileSync(join(folder, "Dockerfile"), "FROM alpine:3\nRUN apk add --no-cache libstdc++\nCOPY . /usr/local/\n");
    const image = run(["docker", "build", "--quiet", folder]).trim();
    const sealed = ["--rm", "--read-only", "--network=none", `--user=${UNKNOWN_USER}`];
    return { command: ["docker", "run", ...sealed, image, "skillroot"], seenAs: "/usr/local" };
  },
};

function direct(how: string, platform: Platform, ...emulator: string[]): Runner {
  return {
    how,
    prepare: (folder) => ({ command: [...emulator, join(folder, "bin", executableName(platform))], seenAs: folder }),
  };
}

function runnerFor(platform: Platform): Runner | undefined {
  const { name } = platform;
  if (name === THIS_PLATFORM) {
    return process.platform === "linux" && works("unshare", "--mount", "true") ? SEALED : direct("directly", platform);
  }
  if (name === `${THIS_PLATFORM}-musl` && works("docker", "info")) return ON_ALPINE;
  if (name === "linux-arm64" && existsSync(ARM64_LIBRARIES) && works("qemu-aarch64", "--version")) {
    return direct("under qemu-user", platform, "qemu-aarch64", "-L", ARM64_LIBRARIES);
  }
}

async function unpack(platform: Platform): Promise<string> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "skillroot-proof-")));
  chmodSync(folder, 0o755);
  const archive = join(RELEASE, archiveName(platform));
  if (!isWindows(platform)) await extract({ file: archive, cwd: folder });
  for (const [file, bytes] of Object.entries(isWindows(platform) ? unzipSync(readFileSync(archive)) : {})) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), bytes);
  }
  return folder;
}

async function prove(platform: Platform, runner: Runner): Promise<void> {
  const folder = await unpack(platform);
  try {
    const { command, seenAs } = runner.prepare(folder);
    const share = join(seenAs, "share/skillroot");
    const ask = (...args: string[]): string =>
      run([...command, ...args, "--pack", join(share, "examples/pack"), "--scope", "pack", "--strict"], {
        cwd: folder,
      });
    const { prompt, skills } = JSON.parse(ask("prompt", "--json"));
    assert.deepEqual(skills, ["commit-message", "database", "migrations", "slow-queries"]);
    assert.ok(prompt.includes(join(share, "README.md")), "the prompt does not point to the manual");
    assert.match(ask("show", "migrations"), /Add the new shape/);
    assert.match(ask("search", "rename a column", "--limit", "1"), /migrations/);
    assert.match(ask("check"), /nothing to report/);
    assert.equal(ask("mcp"), "");
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const named = Deno.args.map(platformNamed);
const platforms = named.length > 0
  ? named
  : PLATFORMS.filter((platform) => existsSync(join(RELEASE, archiveName(platform))));
if (platforms.length === 0) throw new Error('There is no archive. Run "deno task package" first.');
for (const platform of platforms) {
  const runner = runnerFor(platform);
  if (runner) await prove(platform, runner);
  else if (named.length > 0) throw new Error(`This machine cannot run ${platform.name}.`);
  console.log(`${platform.name}: ${runner ? `ran ${runner.how}` : "built only; this machine cannot run it"}`);
}
