import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { observedDisk } from "../../lib/fs/dependencies.ts";
import { Reader } from "../../lib/fs/reader.ts";
import { isFoundFile, walk } from "../../lib/load/walk.ts";
import { SKILLS } from "../../lib/load/walk_rules.ts";
import { assertHas, linuxTest, manifest, posixTest, test } from "../support/sandbox.ts";

const ROOT = "proj/.pi/skills";

test("it goes depth first in code-unit order, stops at a skill, and skips clutter", (box) => {
  box.skills(ROOT, "b", "b/inner", "a-z", "a/y", "Z", "é", ".hidden/c", "node_modules/d", "imported/e");
  box.loads(["Z", "y", "a-z", "b", "e", "é"]);
});

test("a loose file is a skill only at the root, and only with a description", (box) => {
  box.write(`${ROOT}/one.md`, "---\ndescription: First.\n---\n");
  box.write(`${ROOT}/README.md`, "# Notes\n");
  box.write(`${ROOT}/rule.md`, "---\nA rule, then prose.\n");
  box.write(`${ROOT}/page.md`, "---\ntitle: A page\n---\n");
  box.write(`${ROOT}/group/two.md`, manifest("two"));
  box.loads(["one"]);
  box.write(`${ROOT}/open.md`, "---\ndescription: Never closed.\n");
  box.loads(["one"], ["unclosed-frontmatter"]);
});

linuxTest("SKILL.md matches in any case, and the exact spelling wins", (box) => {
  box.write(`${ROOT}/a/skill.md`, manifest("lower"));
  box.write("pack/b/SKILL.MD", manifest("upper"));
  box.write("pack/b/SKILL.md", manifest("exact"));
  box.loads(["lower", "exact"], [], { pack: "../pack" });
});

test("ignore files stack, and a skill's own do not hide it", (box) => {
  box.skills(ROOT, "a", "g/old", "g/old2", "h/old", "own", "x/kept");
  box.write(`${ROOT}/.gitignore`, "\ufeffold*\r\nA\r\nx/**/*.md\r\n");
  box.write(`${ROOT}/.ignore`, "!old2\n");
  box.write(`${ROOT}/h/.fdignore`, "!old\n");
  box.write(`${ROOT}/own/.gitignore`, "*\n");
  box.write(`${ROOT}/x/kept/.gitignore`, "!SKILL.md\n");
  assertHas(box.loads(["a", "old2", "old", "own", "kept"]).skills[2], { dir: box.at(`${ROOT}/h/old`) });
});

test("a folder that a deeper file re-includes is searched", (box) => {
  box.skills(ROOT, "g/old/a", "g/old/wip", "h/old/b");
  box.write(`${ROOT}/.gitignore`, "old/\nwip\n");
  box.write(`${ROOT}/g/.gitignore`, "!old\n");
  box.loads(["a"]);
});

posixTest("as in git, a pattern for folders does not match a link", (box) => {
  box.skill("proj/store/a");
  box.link(`${ROOT}/a`, "../../store/a");
  box.write(`${ROOT}/.gitignore`, "a/\n");
  box.loads(["a"]);
});

test("an ignore file that cannot be judged leaves out all in its folder, and nothing else", (box) => {
  box.skills(ROOT, "g/a", "g/b", "h/c");
  const cases = [
    [`a\n${"x".repeat(1_100_000)}`, "too-large"],
    ["a\n".repeat(10_001), "too-large"],
    [new Uint8Array([0xff, 0xfe, 0x61, 0]), "not-utf8"],
  ] as const;
  for (const [content, code] of cases) {
    box.write(`${ROOT}/g/.gitignore`, content);
    box.loads(["c"], [code]);
  }
});

test("a comment of any length or encoding, and any number of them, leaves an ignore file in force", (box) => {
  box.skills(ROOT, "a", "b");
  for (const comment of [`#${"x".repeat(5000)}`, "# café", "#\n".repeat(20_000)]) {
    box.write(`${ROOT}/.gitignore`, Buffer.from(`${comment}\na\n`, "latin1"));
    box.loads(["b"]);
  }
});

test("a pack goes on below a skill, into dot folders and past ignore files, but not into imported", (box) => {
  box.skills("imported/pack", ".dot/a", ".git/b", "c", "c/d", "c/imported/e", "node_modules/f");
  box.write("imported/pack/.gitignore", "*\n");
  box.write("imported/pack/loose.md", manifest("loose"));
  box.loads(["a", "c", "d"], [], { pack: "../imported/pack" });
  for (const value of ["TRUE", "1"]) {
    box.env.UAR_LOAD_IMPORTED_SKILLS = value;
    box.loads(["a", "c", "d", "e"], [], { pack: "../imported/pack" });
  }
});

posixTest("links are followed once, keep their path, and are reported if they dangle", (box) => {
  box.skill("proj/store/mate");
  box.link(`${ROOT}/mate`, "../../store/mate");
  box.link(`${ROOT}/mate2`, "mate");
  box.link(`${ROOT}/self`, ".");
  box.link(`${ROOT}/self2`, ".");
  box.link(`${ROOT}/gone`, "nowhere");
  box.link(`${ROOT}/loop`, "loop");
  box.link(`${ROOT}/tea/SKILL.md`, "nowhere");
  const { skills } = box.loads(["mate"], ["broken-link", "broken-link", "broken-link"]);
  assert.equal(skills[0].path, box.at(`${ROOT}/mate/SKILL.md`));
});

posixTest("a pipe is reported and never opened", (box) => {
  box.skill(`${ROOT}/good`);
  execFileSync("mkfifo", [
    `${box.mkdir(`${ROOT}/bad`)}/SKILL.md`,
    box.at(`${ROOT}/.gitignore`),
    box.at("proj/AGENTS.md"),
  ]);
  box.loads(["good"], ["unreadable", "unreadable"]);
});

test("32 folders deep is the limit", (box) => {
  box.skills(ROOT, `${"d/".repeat(31)}in`, `${"e/".repeat(32)}out`);
  assert.match(box.loads(["in"], ["walk-limit"]).diagnostics[0].message, /32/);
});

test("a folder that vanishes during the walk is reported, and the walk goes on", (box) => {
  const [a, , c] = box.skills(ROOT, "a", "b", "c");
  const fs = observedDisk((path) => path === a && rmSync(box.at(`${ROOT}/b`), { recursive: true, force: true }));
  const items = walk(box.at(ROOT), SKILLS, new Reader(fs));
  assert.deepEqual(items.map(({ path }) => path), [a, box.at(`${ROOT}/b`), c]);
  assert.deepEqual(items.map((item) => isFoundFile(item) || item.problem?.code), [true, "unreadable", true]);
});

posixTest("a source may itself be a dangling link", (box) => {
  symlinkSync("nowhere", `${box.mkdir("proj/.pi")}/skills`);
  box.loads([], ["broken-link"]);
});
