import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { DISK } from "../../lib/fs/file_system.ts";
import { BUN_BINARY } from "../support/builds.ts";
import { json, run } from "../support/cli.ts";
import { codes, linuxTest, posixTest, test } from "../support/sandbox.ts";

const COMMANDS = ["index", "lock"];

test("a file of another kind is never replaced", (box) => {
  box.skill("proj/.pi/skills/tea");
  new DatabaseSync(box.at("proj/shop.db")).exec("CREATE TABLE records (key TEXT PRIMARY KEY)");
  box.write("proj/notes.md", "skillroot index\nskillroot lock\n");
  box.write("proj/package.json", { version: 1, name: "shop" });
  for (const command of COMMANDS) run(box, [command, `own.${command}`]);
  for (const [command, other] of [["index", "own.lock"], ["lock", "own.index"]]) {
    for (const name of ["notes.md", "shop.db", "package.json", other]) {
      const before = readFileSync(box.at(`proj/${name}`));
      assert.match(run(box, [command, name], { status: 2 }).stderr, new RegExp(`is no ${command}`));
      assert.deepEqual(readFileSync(box.at(`proj/${name}`)), before);
    }
  }
});

test("a lock is still one when it is empty, in UTF-16 or in conflict", (box) => {
  box.skill("proj/.pi/skills/tea");
  const text = run(box, ["lock"]).stdout;
  assert.equal(run(box, ["lock", "-"]).stdout, text);
  const inConflict = text.replace('    "tea"', '<<<<<<< ours\n=======\n>>>>>>> theirs\n    "tea"');
  for (const content of ["", Buffer.from(`\ufeff${text}`, "utf16le"), inConflict]) {
    const path = box.write("proj/skills.lock", content);
    assert.match(run(box, ["lock", "skills.lock"]).stdout, /^Locked 1 skill in /);
    assert.equal(readFileSync(path, "utf8"), text);
  }
});

posixTest("a clone's link leads no write out of the project, and the user's own link is kept", (box) => {
  for (const command of COMMANDS) {
    run(box, [command, `../home/${command}`]);
    box.link(`proj/${command}`, `../home/${command}`);
    box.link(`proj/dangling-${command}`, "../home/new");
    box.link(`proj/folder-${command}`, "../home");
    for (const name of [command, `dangling-${command}`, `folder-${command}/new`]) {
      run(box, [command, name], { status: 2 });
    }
    assert.ok(!existsSync(box.at("home/new")));
    run(box, [command, command, "--approve"]);
    assert.ok(DISK.isLink(box.at(`proj/${command}`)));
  }
});

posixTest("a file keeps its mode, and the drafts of a killed run are cleared", (box) => {
  for (const command of COMMANDS) {
    run(box, [command, "out"]);
    for (const mode of [0o600, 0o444, 0o666]) {
      chmodSync(box.at("proj/out"), mode);
      box.write(`proj/out.${crypto.randomUUID()}.tmp`, "Half.");
      box.write("proj/out.mine.tmp", "Mine.");
      run(box, [command, "out"]);
      assert.deepEqual([statSync(box.at("proj/out")).mode & 0o777, readdirSync(box.at("proj")).sort()], [mode, [
        "out",
        "out.mine.tmp",
      ]]);
    }
    box.remove("proj/out");
  }
});

linuxTest("a run that fails leaves the old lock, and names the system's cause", (box) => {
  box.skill("proj/.pi/skills/tea");
  run(box, ["lock", "skills.lock"]);
  const before = readFileSync(box.at("proj/skills.lock"));
  const noRoom = { status: 2, shell: 'trap "" XFSZ; ulimit -f 0; "$@"', builds: [BUN_BINARY] };
  assert.match(run(box, ["lock", "skills.lock"], noRoom).stderr, /larger than the system allows/);
  truncateSync(box.write("proj/.pi/skills/tea/huge.bin", ""), 2 ** 31);
  assert.match(run(box, ["lock", "skills.lock"], { status: 2 }).stderr, /No lock was made/);
  assert.deepEqual([readFileSync(box.at("proj/skills.lock")), readdirSync(box.at("proj")).sort()], [before, [
    ".pi",
    "skills.lock",
  ]]);
});

test("lock --check reports drift and nothing else, and lock says what it leaves out", (box) => {
  box.skill("proj/.pi/skills/wordy", { description: "x".repeat(1100) });
  box.write("proj/.pi/skills/broken/SKILL.md", "No frontmatter.");
  box.write("proj/.pi/skills/wordy/__pycache__/a.pyc", "");
  assert.match(run(box, ["lock", "skills.lock"]).stderr, /not-locked.*__pycache__/);
  assert.deepEqual(run(box, ["lock", "skills.lock", "--check", "--strict"]), {
    stdout: "All is as locked: 1 skill.\n",
    stderr: "",
  });
  box.write("proj/AGENTS.md", "New.");
  assert.deepEqual(codes(json(box, ["lock", "skills.lock", "--check"], { status: 1 })), ["drift"]);
  run(box, ["lock", "--check"], { status: 2 });
});
