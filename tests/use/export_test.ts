import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { chmodSync, readdirSync, readFileSync, statSync, truncateSync, utimesSync } from "node:fs";
import { relative } from "node:path";
import { createFiles } from "../../lib/fs/create.ts";
import { readZip } from "../../lib/fs/zip.ts";
import { type CatalogOptions, makeLock } from "../../lib/mod.ts";
import { exportSkills } from "../../lib/use/export.ts";
import { skillFiles } from "../../lib/use/skill_files.ts";
import { orThrow, type SkillrootError } from "../../lib/util/diagnostic.ts";
import { withSlashes } from "../../lib/util/paths.ts";
import { run } from "../../scripts/toolchain.ts";
import { linuxTest, manifest, posixTest, type Sandbox, test } from "../support/sandbox.ts";

const TEA = "proj/.agents/skills/tea";
const DRAFT = ".skillroot.00000000-0000-0000-0000-000000000000.tmp";

function filesOf(box: Sandbox, name: string, options: CatalogOptions = {}) {
  const { files, diagnostics } = skillFiles(box.catalog(options), name);
  const leftOut = diagnostics.filter(({ code }) => code === "not-exported")
    .map(({ path, message }) => [withSlashes(relative(box.at(TEA), path)), /: (.*?)[,.]/.exec(message)![1]]);
  return { paths: files.map(({ path }) => path), leftOut: Object.fromEntries(leftOut) };
}

const treeOf = (box: Sandbox, folder: string) =>
  readdirSync(box.at(folder), { recursive: true, encoding: "utf8" }).map(withSlashes).sort();

function assertFails(action: () => unknown, code: string, message: RegExp = /./) {
  assert.throws(action, ({ diagnostic }: SkillrootError) => {
    assert.equal(diagnostic?.code, code);
    assert.match(diagnostic.message, message);
    return true;
  });
}

posixTest("a copy has the bundled files, and all else in the folder is named with a reason", (box) => {
  box.skill(TEA);
  const others = [".env", "node_modules/a/b.js", "lib/a.py", "lib/__pycache__/a.pyc", "a\\b", "x.log", "out/a", "a.md"];
  for (const name of others) box.write(`${TEA}/${name}`, "x");
  box.write(`${TEA}/.gitignore`, "*.log\nout/");
  box.link(`${TEA}/key`, box.write("key", "secret"));
  box.link(`${TEA}/same.md`, "a.md");
  box.link(`${TEA}/dead`, "nowhere");
  run(["mkfifo", box.at(`${TEA}/pipe`)]);
  assert.deepEqual(filesOf(box, "tea"), {
    paths: ["SKILL.md", "a.md", "lib/a.py", "same.md"],
    leftOut: {
      ".env": "its name starts with a dot",
      ".gitignore": "its name starts with a dot",
      "a\\b": "the backslash in its name would be a separator elsewhere",
      "dead": "it is a link",
      "key": "it is a link",
      "lib/__pycache__": "no lock covers Python's bytecode",
      "node_modules": "packages are not bundled",
      "out": "it holds no bundled file",
      "pipe": "it is not a regular file",
      "x.log": "an ignore file matches it",
    },
  });
});

test("a skill's own file is SKILL.md, with its exact bytes, and a loose one brings no neighbour", (box) => {
  const text = `\ufeff${manifest("loose").replaceAll("\n", "\r\n")}`;
  box.write("proj/.pi/skills/loose.md", text);
  box.write("proj/.pi/skills/notes.txt", "x");
  box.write("proj/.pi/skills/lower/skill.md", "---\ndescription: Has no name.\n---\n");
  assert.deepEqual(filesOf(box, "loose"), { paths: ["SKILL.md"], leftOut: {} });
  exportSkills(box.catalog(), ["loose", "lower"], "../out");
  assert.deepEqual(treeOf(box, "out"), ["loose", "loose/SKILL.md", "lower", "lower/SKILL.md"]);
  assert.equal(readFileSync(box.at("out/loose/SKILL.md"), "utf8"), text);
  box.loads(["loose", "lower"], [], { scope: [], skills: ["../out"] });
});

test("trust and filters hold, and a nested skill that is refused leaves no trace", (box) => {
  box.skill(TEA);
  assertFails(() => filesOf(box, "tea", { approve: false }), "unknown-name");
  assertFails(() => filesOf(box, "tea", { exclude: ["tea"] }), "unknown-name");
  box.checkout("pack");
  box.skills("pack/skills", "db", "db/private");
  assert.deepEqual(filesOf(box, "db", { pack: "../pack" }).paths, ["SKILL.md", "private/SKILL.md"]);
  assert.deepEqual(filesOf(box, "db", { pack: "../pack", exclude: ["private"] }), { paths: ["SKILL.md"], leftOut: {} });
});

test("under a lock, a file that changes, comes or goes after the load stops the copy", (box) => {
  box.skill(TEA);
  box.write(`${TEA}/boil.py`, "boil");
  const locked = box.write("lock", makeLock(box.catalog()).lock);
  box.write(`${TEA}/__pycache__/boil.pyc`, "planted");
  const catalog = box.catalog({ locked });
  assert.deepEqual(skillFiles(catalog, "tea").files.map(({ path }) => path), ["SKILL.md", "boil.py"]);
  box.write(`${TEA}/boil.py`, "burn");
  assertFails(() => skillFiles(catalog, "tea"), "drift");
  box.remove(`${TEA}/boil.py`);
  assertFails(() => skillFiles(catalog, "tea"), "drift");
});

linuxTest("a file that cannot be copied fails the whole", (box) => {
  box.skill(TEA);
  box.write(`${TEA}/x`, "");
  truncateSync(box.at(`${TEA}/x`), 65 * 2 ** 20);
  assertFails(() => filesOf(box, "tea"), "too-large", /64 MiB/);
  truncateSync(box.at(`${TEA}/x`), 60 * 2 ** 20);
  for (const name of "abcd") box.link(`${TEA}/${name}`, "x");
  assertFails(() => filesOf(box, "tea"), "too-large", /256 MiB/);
  truncateSync(box.at(`${TEA}/x`), 0);
  box.write(`${TEA}/${"deep/".repeat(33)}x`, "");
  assertFails(() => filesOf(box, "tea"), "walk-limit");
});

posixTest("a folder and an archive both keep which files are executable, and no other bit", (box) => {
  box.skill(TEA);
  chmodSync(box.write(`${TEA}/boil.sh`, "echo"), 0o4700);
  for (const to of ["out/deep", "out/new/tea.SKILL"]) exportSkills(box.catalog(), ["tea"], to);
  const bits = (name: string) => statSync(box.at(`proj/out/deep/tea/${name}`)).mode & 0o7100;
  assert.deepEqual([bits("SKILL.md"), bits("boil.sh")], [0, 0o100]);
  const entries = orThrow(readZip(readFileSync(box.at("proj/out/new/tea.SKILL")), ""));
  assert.deepEqual(entries.map(({ name, executable }) => [name, executable]), [
    ["tea/SKILL.md", false],
    ["tea/boil.sh", true],
  ]);
});

posixTest("a folder has the name that was asked for, and no name leads elsewhere", (box) => {
  const names = ["../../up", "/abs/x", "..", ".git", "p:tea"];
  names.forEach((name, index) => box.skill(`proj/.pi/skills/${index}`, { name: JSON.stringify(name) }));
  const foldersIn = (to: string) => exportSkills(box.catalog(), names, to).skills.map(({ folder }) => folder);
  assert.deepEqual(foldersIn("../out"), ["up", "abs-x", "skill", "git", "p:tea"]);
  assert.deepEqual(foldersIn("../out.zip"), ["up", "abs-x", "skill", "git", "p-tea"]);
  assert.deepEqual(readdirSync(box.top).sort(), ["home", "out", "out.zip", "proj"]);
  const short = exportSkills(box.catalog(), ["tea", "p:tea", ".pi/skills/4/SKILL.md"], "../short");
  assert.deepEqual(short.skills.map(({ name, folder }) => [name, folder]), [["p:tea", "tea"]]);
});

test("if one of several cannot be exported, none is", (box) => {
  box.skills("proj/.agents/skills", "tea", "mine");
  box.skill("proj/.agents/skills/other", { name: "Tea" });
  box.write("out/mine/notes", "Mine.");
  const toOut = (...names: string[]) => () => exportSkills(box.catalog(), names, "../out");
  assertFails(toOut("tea", "absent"), "unknown-name");
  assertFails(toOut("tea", "mine"), "cannot-write", /already there/);
  assertFails(toOut("tea", "Tea"), "cannot-write", /would share a folder/);
  assert.deepEqual(treeOf(box, "out"), ["mine", "mine/notes"]);
});

posixTest("nothing that is there is replaced or written through", (box) => {
  box.skill(TEA);
  box.write("there/empty.zip", "");
  box.link("there/dead.zip", "../target.zip");
  box.link("there/tea", "../target");
  box.link("there/dead", "../target");
  const before = treeOf(box, ".");
  for (const to of ["empty.zip", "dead.zip", ".", "dead", "dead/below", "empty.zip/below"]) {
    assertFails(() => exportSkills(box.catalog(), ["tea"], box.at(`there/${to}`)), "cannot-write");
  }
  assert.deepEqual(treeOf(box, "."), before);
});

test("a name that is taken at the last moment undoes the rest", (box) => {
  const file = (path: string) => ({ path, data: Buffer.from("new"), executable: false });
  for (const taken of ["m", "m/x"]) {
    box.write(`out/${taken}`, "Mine.");
    const before = treeOf(box, "out");
    assert.throws(() =>
      createFiles(box.at("out"), box.at("out"), [..."abcxyz"].map((it) => `${it}/x`).concat(taken).map(file))
    );
    assert.deepEqual([treeOf(box, "out"), readFileSync(box.at(`out/${taken}`), "utf8")], [before, "Mine."]);
    box.remove("out");
  }
});

posixTest("a link that a clone brings cannot send the files outside it, until it is approved", (box) => {
  box.skill(TEA);
  box.link("proj/dist", box.mkdir("home/.claude"));
  for (const to of ["dist", "dist/skills/new", "dist/tea.zip"]) {
    assertFails(() => exportSkills(box.catalog(), ["tea"], to), "cannot-write", /leads outside/);
  }
  assert.deepEqual(treeOf(box, "home/.claude"), []);
  exportSkills(box.catalog({ approve: true }), ["tea"], "dist");
  assert.deepEqual(treeOf(box, "home/.claude"), ["tea", "tea/SKILL.md"]);
});

linuxTest("an archive that would not load again is not written", (box) => {
  box.skill(TEA);
  for (const name of ["caf\u00e9", "cafe\u0301"]) box.write(`${TEA}/${name}`, name);
  assertFails(() => exportSkills(box.catalog(), ["tea"], "../tea.zip"), "invalid-archive", /appears twice/);
  assert.deepEqual(readdirSync(box.top).sort(), ["home", "proj"]);
});

test("the draft of a writer that was killed is never loaded, and is cleared once it is old", (box) => {
  box.skills("proj/.agents/skills", "tea", "milk");
  box.skill(`out/${DRAFT}/half`);
  exportSkills(box.catalog(), ["tea"], "../out");
  box.loads(["tea"], [], { scope: [], skills: ["../out"] });
  assert.deepEqual(readdirSync(box.at("out")).sort(), [DRAFT, "tea"]);
  for (const name of [DRAFT, "tea"]) utimesSync(box.at(`out/${name}`), 1e9, 1e9);
  exportSkills(box.catalog(), ["milk"], "../out");
  assert.deepEqual(readdirSync(box.at("out")).sort(), ["milk", "tea"]);
});

test("a skill that only Claude Code would load is exported with a warning", (box) => {
  box.write("proj/.claude/skills/tea/SKILL.md", "Brew tea.");
  const [{ diagnostics }] = exportSkills(box.catalog(), ["tea"], box.at("tea.zip")).skills;
  assert.deepEqual(diagnostics.map(({ code }) => code), ["missing-description"]);
});
