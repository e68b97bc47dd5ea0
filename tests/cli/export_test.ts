import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { BUILDS, BUN_BINARY } from "../support/builds.ts";
import { json, run } from "../support/cli.ts";
import { codes, manifest, posixTest, type Sandbox, test } from "../support/sandbox.ts";

const TEA = "proj/.agents/skills/tea";

function writeTea(box: Sandbox) {
  box.skill(TEA);
  chmodSync(box.write(`${TEA}/茶/boil.sh`, "echo boil\n".repeat(99)), 0o755);
  box.write(`${TEA}/.env`, "KEY=secret");
}

posixTest("an archive has the same bytes from either build, in any time zone, with any umask and order", (box) => {
  writeTea(box);
  box.skill("proj/.agents/skills/milk");
  const digests = BUILDS.flatMap((build) =>
    [["Pacific/Kiritimati", "077", "tea milk"], ["America/Los_Angeles", "002", "milk tea"]].map(
      ([TZ, umask, names]) => {
        const builds = [{ ...build, env: { ...build.env, TZ } }];
        run(box, ["export", ...names.split(" "), "--to", "a.zip"], { builds, shell: `umask ${umask}; "$@"` });
        const digest = createHash("sha256").update(readFileSync(box.at("proj/a.zip"))).digest("hex");
        box.remove("proj/a.zip");
        return digest;
      },
    )
  );
  assert.equal(new Set(digests).size, 1);
});

posixTest("it says what it wrote and what it left out, and --json alone prints the files", (box) => {
  writeTea(box);
  const printed = json(box, ["export", "tea"]);
  assert.deepEqual(printed.skills, [{
    name: "tea",
    files: [
      { path: "SKILL.md", executable: false, base64: btoa(manifest("tea")) },
      { path: "茶/boil.sh", executable: true, base64: btoa("echo boil\n".repeat(99)) },
    ],
  }]);
  assert.deepEqual(readdirSync(box.at("proj")), [".agents"]);

  const { stdout, stderr } = run(box, ["export", "tea", "--to", "out", "--strict"], { builds: [BUN_BINARY] });
  assert.equal(stdout, `Wrote tea/, with 2 files, to ${box.at("proj/out")}\n`);
  assert.match(stderr, /not-exported.*\.env: It was left out: its name starts with a dot/);
  assert.match(run(box, ["export", "tea"], { status: 2 }).stderr, /--to PATH, or --json/);
});

posixTest("a write that fails leaves nothing behind", (box) => {
  box.skills("proj/.agents/skills", "milk", "tea");
  box.write(`${TEA}/large`, Buffer.alloc(2 ** 21));
  box.mkdir("out");
  const args = ["export", "milk", "tea", "--to", "../out"];
  const limited = { status: 2, builds: [BUN_BINARY], shell: `ulimit -f 1000; "$@"` };
  assert.deepEqual(codes(json(box, args, limited)), ["cannot-write"]);
  assert.deepEqual(readdirSync(box.at("out")), []);
});

posixTest("an export that is killed at its first write leaves no part of a skill", async (box) => {
  const count = 2000;
  box.skill(TEA);
  for (let number = 1; number < count; number++) box.write(`${TEA}/${number}`, "x");
  const out = box.mkdir("out");
  const [program] = BUN_BINARY.command;
  const args = ["export", "tea", "--to", out];
  const child = new Deno.Command(program, { args, cwd: box.at("proj"), env: box.env, clearEnv: true }).spawn();
  let isRunning = true;
  const ended = child.status.then(() => isRunning = false);
  while (isRunning && readdirSync(out).length === 0) await setTimeout(1);
  if (isRunning) child.kill("SIGKILL");
  await ended;
  const [left] = readdirSync(out);
  assert.ok(left.startsWith(".") || readdirSync(box.at("out/tea")).length === count);
});

test("an exported archive gives the body, the files and the digests of the folder", (box) => {
  box.skill(TEA);
  box.write(`${TEA}/logo.png`, Buffer.of(0x89, 0, 0xff));
  run(box, ["export", "tea", "--to", "../tea.skill"], { builds: [BUN_BINARY] });
  const [fromFolder, fromArchive] = [box.at(TEA), box.at("tea.skill")].map((source) => {
    const flags = ["--scope", "", "--skills", source];
    const { body, files } = json(box, ["show", "tea", ...flags]);
    return { body, files, digests: json(box, ["lock", ...flags]).skills };
  });
  assert.deepEqual(fromArchive, fromFolder);
  assert.deepEqual(fromArchive.files, ["logo.png"]);
});

test("files that are too large to print are still written", (box) => {
  box.skills("proj/.agents/skills", "milk", "tea");
  for (const name of ["milk", "tea"]) truncateSync(box.write(`proj/.agents/skills/${name}/large`, ""), 33 * 2 ** 20);
  assert.deepEqual(codes(json(box, ["export", "milk", "tea"], { status: 2, builds: [BUN_BINARY] })), ["too-large"]);
  run(box, ["export", "milk", "tea", "--to", "out"], { builds: [BUN_BINARY] });
});
