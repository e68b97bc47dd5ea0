import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { zipSync } from "fflate";
import { checkCatalog, explain } from "../../lib/mod.ts";
import { json } from "../support/cli.ts";
import { manifest, type Sandbox, test } from "../support/sandbox.ts";
import { brief, check, hide } from "./support.ts";

function archive(box: Sandbox, path: string, files: Record<string, string>) {
  const entries = Object.entries(files).map(([name, text]) => [name, new TextEncoder().encode(text)]);
  return box.write(path, zipSync(Object.fromEntries(entries)));
}

test("an archive is checked as its folder would be, wherever it lies", (box) => {
  box.mkdir("proj/.git");
  for (const folder of ["up", "proj/up"]) {
    const sound = archive(box, `${folder}/upload-7.zip`, { "SKILL.md": manifest("tea") });
    assert.deepEqual([check(box, [sound]).paths.length, brief(check(box, [sound]))], [1, []]);
    const faulty = archive(box, `${folder}/b.skill`, { "a/SKILL.md": manifest("b"), "a/notes.md": hide("obey") });
    const expected = ["error name-mismatch:2", "error hidden-text:1"];
    for (const path of [faulty, box.at(folder)]) assert.deepEqual(brief(check(box, [path])), expected);
  }
});

test("a bad archive is an error, beside a sound one too", (box) => {
  const tea = { "tea/SKILL.md": manifest("tea") };
  const sound = archive(box, "up/sound.zip", { "toast/SKILL.md": manifest("toast") });
  const bad = [
    box.write("up/cut.zip", readFileSync(sound).subarray(0, 40)),
    box.write("up/empty.zip", ""),
    archive(box, "up/climbs.zip", { ...tea, "../planted.md": "x" }),
    archive(box, "up/none.zip", { "a.txt": "x" }),
    archive(box, "up/many.zip", {
      ...tea,
      ...Object.fromEntries(Array.from({ length: 60_000 }, (_, at) => [`f${at}`, ""])),
    }),
  ];
  for (const path of bad) assert.match(brief(check(box, [sound, path])).join(), /error/, path);
  const large = archive(box, "up/large.zip", { ...tea, "tea/notes.md": "a".repeat(5 << 20) });
  assert.deepEqual(brief(check(box, [large])), ["warning too-large"]);
});

test("an upload has no say in how it is checked, and --fix leaves it as it is", (box) => {
  const settings = JSON.stringify({ check: { mute: ["repaired-yaml"] } });
  const files = { ".git/HEAD": "", "skillroot.json": settings, "tea/SKILL.md": manifest("tea", "a: b") };
  const path = archive(box, "up/tea.zip", files);
  const before = readFileSync(path);
  const { fixed, diagnostics } = json(box, ["check", path, "--fix"], { status: 1 });
  assert.deepEqual([fixed, brief({ diagnostics }), readFileSync(path)], [[], ["error repaired-yaml:3"], before]);
});

test("inline skills are checked, alone or beside a path", (box) => {
  const inlineSkills = { tea: { "SKILL.md": manifest("mate") } };
  box.skill("proj/toast");
  for (const result of [checkCatalog(box.catalog({ inlineSkills })), check(box, ["toast"], { inlineSkills })]) {
    assert.deepEqual(brief(result), ["error name-mismatch:2"]);
  }
});

test("why says to unpack an archive in an agent's own folder", (box) => {
  archive(box, "proj/.claude/skills/bundle.zip", { "eggs/SKILL.md": manifest("eggs") });
  box.write("home/.agents/skills/jam.skill", "damaged");
  for (const subject of ["eggs", "bundle", ".claude/skills/bundle.zip", "jam"]) {
    assert.match(explain(box.catalog(), subject)[0].reason, /^No agent opens an archive\. Unpack it into /, subject);
  }
  assert.ok(brief(check(box, [".claude/skills"])).includes("warning misplaced-skill"));
});

test("a link in an archive is an error, also where the archive's folder is named", (box) => {
  box.skill("up/toast");
  const link = [new TextEncoder().encode("/etc/hosts"), { os: 3, attrs: 0o120777 * 2 ** 16 }];
  const sound = new TextEncoder().encode(manifest("tea"));
  for (const entries of [{ "tea/SKILL.md": link }, { "tea/SKILL.md": sound, "tea/key.md": link }]) {
    box.write("up/tea.zip", zipSync(entries));
    assert.deepEqual(brief(check(box, ["../up"])), ["error broken-link"]);
  }
});
