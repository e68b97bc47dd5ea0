/** What a real machine does to a process: slow and closed pipes, full disks, lost folders, and no permission. */

import assert from "node:assert/strict";
import { chmodSync, copyFileSync, truncateSync } from "node:fs";
import process from "node:process";
import { BINARY } from "../../scripts/toolchain.ts";
import { BUILDS, BUN_BINARY, DENO_BUNDLE } from "../support/builds.ts";
import { json, run } from "../support/cli.ts";
import { codes, linuxTest, names, posixTest, type Sandbox } from "../support/sandbox.ts";

posixTest("output is whole on a slow pipe, and a closed pipe ends the run quietly", (box) => {
  box.write("proj/AGENTS.md", "word ".repeat(200_000));
  assert.deepEqual(run(box, ["prompt"], { shell: '"$@" | (sleep 0.3; cat)' }), run(box, ["prompt"]));
  assert.equal(run(box, ["prompt"], { shell: '("$@"; echo $? >&2) | head -c 10' }).stderr, "0\n");
});

linuxTest("a full disk under stdout is exit 2, and under stderr costs nothing", (box) => {
  assert.match(run(box, ["prompt"], { shell: '"$@" >/dev/full', status: 2 }).stderr, /cannot-write.*disk is full/);
  assert.match(run(box, ["prompt", "--skills", "gone"], { shell: '"$@" 2>/dev/full' }).stdout, /Current working/);
});

linuxTest("a deleted working folder gives a plain message and no output", (box) => {
  // Each runtime refuses to start there, with its own words and status, before skillroot can.
  for (const build of BUILDS) {
    const { stdout, stderr } = run(box, ["prompt"], {
      shell: 'mkdir gone; cd gone; rmdir ../gone; ! "$@"',
      builds: [build],
    });
    assert.equal(stdout, "");
    assert.match(stderr, /working (directory|folder)/);
    assert.doesNotMatch(stderr, /^\s+at /m);
  }
});

linuxTest("a path that Deno's sandbox refuses is named as such, and the Bun binary reads a pipe there", (box) => {
  const shell = 'echo "From a pipe." | "$@"';
  const refused = [
    [2, "prompt", "--system-file", "/dev/stdin"],
    [2, "prompt", "--options", "/dev/stdin"],
    [2, "prompt", "--append-file", "/proc/version"],
    [0, "list", "--skills", "/proc/self"],
    [1, "check", "/proc/version"],
  ] as const;
  for (const [status, ...args] of refused) {
    const { stdout, stderr } = run(box, args, { shell, status, builds: [DENO_BUNDLE] });
    assert.match(stdout + stderr, /sandbox refuses/, args.join(" "));
    assert.doesNotMatch(stdout + stderr, /internal/, args.join(" "));
  }
  const { stdout } = run(box, ["prompt", "--system-file", "/dev/stdin"], { shell, builds: [BUN_BINARY] });
  assert.match(stdout, /^From a pipe/);
});

linuxTest("a name that is not UTF-8 is reported", (box) => {
  box.skills("proj/.pi/skills", "good", "x");
  const shell = `mv .pi/skills/x ".pi/skills/$(printf 'caf\\351')" 2>/dev/null; "$@"`;
  const result = json(box, ["list"], { shell });
  run(box, ["--version"], { shell: 'rm -rf .pi; "$@"' });
  assert.deepEqual([names(result.skills), codes(result)], [["good"], ["not-utf8"]]);
});

linuxTest("huge files of every kind are refused unread, under a cap on memory", (box) => {
  box.skill("home/.pi/agent/skills/good");
  const files = [
    ".pi/skills/a/SKILL.md",
    ".agents/skills/.ignore",
    ".pi/prompts/t.md",
    "../home/.claude/settings.json",
    ".pi/SYSTEM.md",
    "AGENTS.md",
  ];
  for (const file of files) truncateSync(box.write(`proj/${file}`, ""), 2 ** 33);
  const result = json(box, ["prompt", "--as", "pi,claude"], { shell: 'ulimit -d 3000000; "$@"', builds: [BUN_BINARY] });
  assert.deepEqual([result.skills, codes(result)], [["good"], files.map(() => "too-large")]);
});

/** Root may read anything, so under root the binary runs as a user that the system does not know. */
function asOrdinaryUser(box: Sandbox) {
  if (process.getuid?.() !== 0) return {};
  chmodSync(box.top, 0o755);
  copyFileSync(BINARY, box.at("skillroot"));
  const shell = 'setpriv --reuid=4242 --regid=4242 --clear-groups "$@"';
  return { shell, builds: [{ ...BUN_BINARY, command: [box.at("skillroot")] }] };
}

linuxTest("each thing that cannot be read is one warning, and costs nothing else", (box) => {
  box.skills("", "proj/.pi/skills/file", "proj/.pi/skills/folder", "proj/.pi/skills/good", "proj/.rpi/skills/x");
  const locked = ["home", "proj/.rpi/skills", "proj/.pi/skills/file/SKILL.md", "proj/.pi/skills/folder"].map((path) =>
    box.at(path)
  );
  for (const path of locked) chmodSync(path, 0);
  try {
    const result = json(box, ["list"], asOrdinaryUser(box));
    assert.deepEqual([names(result.skills), codes(result)], [["good"], locked.map(() => "unreadable")]);
    assert.deepEqual(result.diagnostics.map(({ path }: { path: string }) => path), locked);
  } finally {
    for (const path of locked) chmodSync(path, 0o755);
  }
});

linuxTest("a folder of settings that cannot be entered may hold a switch, so what that governs is off", (box) => {
  box.skill("proj/.pi/skills/good");
  box.write("proj/.rpi/settings.json", "{}");
  chmodSync(box.at("proj/.rpi"), 0);
  assert.match(run(box, ["why", "good"], asOrdinaryUser(box)).stdout, /may switch it off/);
  chmodSync(box.at("proj/.rpi"), 0o755);
});

linuxTest("a store that cannot be written is exit 2", (box) => {
  chmodSync(box.at("home"), 0o555);
  assert.match(run(box, ["trust", "allow"], { ...asOrdinaryUser(box), status: 2 }).stderr, /cannot-write.*permission/);
});
