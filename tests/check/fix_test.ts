import assert from "node:assert/strict";
import { chmodSync, chownSync, lstatSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import process from "node:process";
import * as fc from "fast-check";
import { inputOfTyped, judge } from "../../lib/check/check.ts";
import { applyFixes } from "../../lib/check/fix.ts";
import { isDraft, replaceFile } from "../../lib/fs/write.ts";
import { createHost } from "../../lib/mod.ts";
import { BUILDS } from "../support/builds.ts";
import { json, run } from "../support/cli.ts";
import { runs } from "../support/property.ts";
import { linuxTest, manifest, posixTest, type Sandbox, test } from "../support/sandbox.ts";
import { asOrdinaryUser } from "../support/ordinary_user.ts";

/** A second build would find the files repaired. */
const ONCE = { builds: BUILDS.slice(0, 1) };
const FAILS_ONCE = { ...ONCE, status: 1 };

/** Frontmatter before and after. Where there is no after, there is more than one right answer. */
const REPAIRS: [string, string?][] = [
  ["name: tea\ndescription: Two modes: fast", 'name: tea\ndescription: "Two modes: fast"'],
  ['name: tea\ndescription: Say "it\'s": C:\\x', "name: tea\ndescription: 'Say \"it''s\": C:\\x'"],
  ["description: Use when:\n  asked: twice\nname: tea", 'description: "Use when:\n  asked: twice"\nname: tea'],
  ["description: Brews tea\nand pours it\nname: tea", 'description: "Brews tea\n  and pours it"\nname: tea'],
  ["name: tea\ndescription: Close #42 now", 'name: tea\ndescription: "Close #42 now"'],
  ["# ours\ndescription: a: b\nlicense:   MIT", 'name: tea\n# ours\ndescription: "a: b"\nlicense:   MIT'],
  ["name: Tea\ndescription: T", "name: tea\ndescription: T"],
  ["name: tea\ndescription: T\nallowed_tools: Read", "name: tea\ndescription: T\nallowed-tools: Read"],
  ["Name: tea\ndescription: T", "name: tea\ndescription: T"],
  ["Name: mate\ndescription: T"],
  ["name: tea\ndescription: Two modes: fast\nUse when: asked"],
  ["name: tea\ndescription: Brews # a note"],
  ["name: mate\ndescription: T"],
  ["name: tea\ndescription: T\nlicence: MIT"],
  ['name: tea\ndescription: "Say "hi" first"'],
];

test("--fix makes each sure repair, and changes no other byte", (box) => {
  const saved = (yaml: string, index: number) => {
    const text = `---\n${yaml}\n---\nBoil  wäter. \n`;
    return index % 2 ? `\ufeff${text.replaceAll("\n", "\r\n")}` : text;
  };
  const cases = REPAIRS.flatMap((repair) => [repair, repair]);
  const paths = cases.map(([before], index) => box.write(`proj/${index}/tea/SKILL.md`, saved(before, index)));
  const flags = ["--select", "misspelt-key", "--mute", "collision", "--json"];
  const { fixed, diagnostics } = JSON.parse(run(box, ["check", ".", "--fix", ...flags], FAILS_ONCE).stdout);
  cases.forEach(([before, after], index) => {
    assert.equal(readFileSync(paths[index], "utf8"), saved(after ?? before, index));
    const has = (findings: { path: string; code: string }[]) =>
      findings.some(({ path, code }) => path === paths[index] && code !== "collision");
    assert.deepEqual([has(fixed), has(diagnostics)], [!!after, !after], before);
  });
});

posixTest("--fix keeps a file's mode and its link, and writes nothing outside the project", (box) => {
  const faulty = manifest("tea", "a: b");
  const [inside, outside] = ["proj/store/tea", "home/tea"].map((folder) => box.write(`${folder}/SKILL.md`, faulty));
  chmodSync(inside, 0o640);
  box.link("proj/.pi/skills/tea/SKILL.md", inside);
  box.link("proj/.pi/skills/out/tea", box.at("home/tea"));
  for (const paths of [[], ["."], [".pi/skills/out/tea"]]) {
    run(box, ["check", ...paths, "--fix", "--approve"], FAILS_ONCE);
  }
  assert.deepEqual([readFileSync(inside, "utf8"), statSync(inside).mode & 0o777], [manifest("tea", '"a: b"'), 0o640]);
  assert.ok(lstatSync(box.at("proj/.pi/skills/tea/SKILL.md")).isSymbolicLink());
  assert.equal(readFileSync(outside, "utf8"), faulty);
  run(box, ["check", "../home/tea", "--fix"], ONCE);
});

test("--fix leaves what is muted", (box) => {
  const path = box.skill("proj/tea", { description: "a: b" });
  run(box, ["check", ".", "--fix", "--mute", "repaired-yaml"]);
  assert.equal(readFileSync(path, "utf8"), manifest("tea", "a: b"));
});

/** Checks the project, and gives the function that then makes the fixes. */
function fixer(box: Sandbox) {
  const fixes = new Map();
  const input = inputOfTyped(createHost({ cwd: box.at("proj"), env: box.env }), ["."], [], {});
  const { diagnostics } = judge(input, { select: ["all"] }, fixes);
  return () => applyFixes(diagnostics, fixes);
}

test("of two fixes that would give one key twice, only the first is made", (box) => {
  const path = box.skill("proj/tea", { extra: "allowed_tools: Read\nallowedTools: Grep\n" });
  fixer(box)();
  assert.equal(readFileSync(path, "utf8"), manifest("tea", "Makes tea.", "allowed-tools: Read\nallowedTools: Grep\n"));
});

test("whatever its frontmatter, a skill that loaded has the same name and description after --fix", async (box) => {
  const line = fc.constantFrom(
    ...["name: tea", "Name: tea", "NAME: mate", "Description: Other", "allowed_tools: Read", "Allowed-Tools: a: b"],
    ...["and more", '  it\'s: "so"', "", "# note", "user: hi", "<example>", "Context: a: b", "license: [a", "- item"],
  );
  const description = fc.constantFrom("Brews", "Use when: asked", '"Hot" tea', "[WIP]", "C:\\x: it's", "*a: b");
  const loaded = () => box.catalog({ skills: ["tea"] }).skills.map(({ name, description }) => [name, description]);
  const lines = fc.array(line, { maxLength: 3 });
  let repaired = 0;
  await fc.assert(
    fc.property(lines, description, lines, (above, text, below) => {
      box.write("proj/tea/SKILL.md", ["---", ...above, `description: ${text}`, ...below, "---", "Boil."].join("\n"));
      const before = loaded();
      repaired += fixer(box)().fixed.length;
      assert.deepEqual(loaded(), before);
    }),
    runs(200),
  );
  assert.ok(repaired > 20);
});

test("a file that changed after it was checked is left alone, however late", (box) => {
  const [path, other] = ["proj/a", "proj/b"].map((folder) => box.skill(folder, { description: "a: b" }));
  const fix = fixer(box);
  writeFileSync(path, manifest("a", "c: d"));
  const { fixed, failures } = fix();
  assert.deepEqual([fixed, failures].map((list) => list.map(({ path }) => path)), [[other], [path]]);
  assert.equal(replaceFile(path, (draft) => assert.ok(isDraft(draft.path)), () => false), false);
  assert.deepEqual([readFileSync(path, "utf8"), readdirSync(box.at("proj/a"))], [manifest("a", "c: d"), ["SKILL.md"]]);
});

linuxTest("--fix goes on past a file that it cannot write, and reports all that it did", (box) => {
  const [a, b, c] = ["a", "b", "c"].map((name) => box.skill(`proj/${name}`, { description: "a: b" }));
  if (process.getuid?.() === 0) {
    for (const path of [a, b, c]) for (const it of [path, dirname(path)]) chownSync(it, 4242, 0);
  }
  chmodSync(b, 0o444);
  const { fixed, diagnostics } = json(box, ["check", ".", "--fix"], { ...ONCE, ...asOrdinaryUser(box), status: 2 });
  assert.deepEqual(fixed.map(({ path }) => path), [a, c]);
  assert.deepEqual(diagnostics.map(({ code, path }) => [code, path]), [["repaired-yaml", b], ["cannot-write", b]]);
});

test("--fix and lock keep a file's owner, and leave a file whose owner they cannot keep", (box) => {
  for (const build of BUILDS) {
    const [skill, lock] = [box.skill("proj/.pi/skills/tea", { description: "a: b" }), box.write("proj/lock", "")];
    for (const path of [skill, lock]) chownSync(path, 1000, 1001);
    chmodSync(skill, 0o666);
    chmodSync(box.at("proj/.pi/skills/tea"), 0o777);
    assert.deepEqual(json(box, ["check", "--fix"], { ...asOrdinaryUser(box), status: 2 }).fixed, []);
    run(box, ["check", "--fix"], { builds: [build] });
    run(box, ["lock", "lock"], { builds: [build] });
    for (const { uid, gid } of [skill, lock].map((path) => statSync(path))) assert.deepEqual([uid, gid], [1000, 1001]);
    box.remove("proj/lock");
  }
}, process.getuid?.() !== 0);
