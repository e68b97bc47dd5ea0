import assert from "node:assert/strict";
import { type CatalogOptions, LiveCatalog, makeLock, readBundledFile, searchSkills, showSkill } from "../../lib/mod.ts";
import { withArchives } from "../../lib/uploads/mount.ts";
import { codes, manifest, names, posixTest, test } from "../support/sandbox.ts";
import { type RawEntry, rawZip, zipOf } from "../support/zip.ts";

const TEA = { "tea/SKILL.md": manifest("tea"), "tea/lib/times.md": "Three minutes." };
const only = (...skills: string[]): CatalogOptions => ({ skills, scope: [] });
const skill = (name: string): RawEntry => ({ name: `${name}/SKILL.md`, data: manifest(name) });

test("an archive is served, searched and locked as its folder is", (box) => {
  for (const [name, text] of Object.entries(TEA)) box.write(`plain/${name}`, text);
  const catalog = box.loads(["tea"], [], only(box.write("tea.zip", zipOf(TEA))));
  assert.deepEqual(showSkill(catalog, "tea").files, ["lib/times.md"]);
  assert.equal(new TextDecoder().decode(readBundledFile(catalog, "tea", "lib/times.md")), "Three minutes.");
  assert.deepEqual(names(searchSkills(catalog, "water")), ["tea"]);
  assert.deepEqual(makeLock(catalog).lock, makeLock(box.catalog(only("../plain"))).lock);
  assert.equal(catalog.store.isOnDisk(catalog.skills[0].path), false);
});

test("a skill at the top is in a folder of its own name, or else of the archive's", (box) => {
  box.write("up/upload-17.zip", zipOf({ "SKILL.md": manifest("tea"), "times.md": "" }));
  box.write("up/toast.SKILL", zipOf({ "skill.md": "---\ndescription: Browns.\n---\n" }));
  box.write("up/odd.zip", zipOf({ "SKILL.md": manifest("../x") }));
  const { skills } = box.catalog(only("../up"));
  assert.deepEqual(
    skills.map(({ dir }) => dir),
    ["odd.zip/odd", "toast.SKILL/toast", "upload-17.zip/tea"].map((it) => box.at(`up/${it}`)),
  );
  assert.deepEqual(names(skills), ["../x", "toast", "tea"]);
});

test("only an archive that is named, or lies directly in a named folder of skills, is opened", (box) => {
  const zip = zipOf(TEA);
  for (const folder of ["up/deeper", "up/toast", "proj/.pi/skills"]) box.write(`${folder}/tea.zip`, zip);
  box.skill("up/toast");
  for (const named of ["../up", "../up/toast"]) {
    const catalog = box.loads(["toast"], [], { skills: [named] });
    assert.deepEqual([...readBundledFile(catalog, "toast", "tea.zip")], [...zip]);
  }
});

test("a repository's skills for its own agents load if it has no others", (box) => {
  const own = { "shop-main/.claude/skills/toast/SKILL.md": manifest("toast"), ".trash/old/SKILL.md": manifest("old") };
  box.write("up/shop.zip", zipOf(own));
  for (const named of ["../up", "../up/shop.zip"]) box.loads(["toast"], [], only(named));
  box.loads(["tea"], [], only(box.write("both.zip", zipOf({ ...own, ...TEA }))));
  box.write("proj/.claude/skills/tea.zip", zipOf(TEA));
  box.loads(["tea"], [], { skills: [".claude/skills"] });
});

test("what git ignores around an archive hides nothing in it, and its own ignore file holds", (box) => {
  box.write("proj/.git/HEAD", "ref: refs/heads/main\n");
  box.write("proj/.gitignore", "lib/\n");
  box.write("home/.config/git/ignore", "times.md\n");
  box.write("proj/up/tea.zip", zipOf({ ...TEA, ".gitignore": "token.json", "tea/token.json": "" }));
  assert.deepEqual(showSkill(box.catalog(only("up")), "tea").files, ["lib/times.md"]);
});

test("a bad entry costs the skills that it touches, and no other", (box) => {
  const cases: [RawEntry, string[]][] = [
    [{ name: "tea/../../planted.md" }, ["toast"]],
    [{ name: "tea/../toast/run.sh" }, []],
    [{ name: "/tea/run.sh" }, ["toast"]],
    [{ name: "tea/a/run.sh", data: "x", checksum: 1 }, ["toast"]],
    [{ name: "tea/run.sh", flags: 1 }, ["toast"]],
    [skill("tea"), ["toast"]],
    [{ name: "../planted.md" }, ["tea", "toast"]],
    [{ name: "README.md", data: "x", checksum: 1 }, ["tea", "toast"]],
  ];
  for (const [entry, loaded] of cases) {
    const path = box.write("up/all.zip", rawZip([skill("tea"), skill("toast"), entry]));
    const catalog = box.catalog(only("../up"));
    assert.deepEqual(names(catalog.skills), loaded, String(entry.name));
    assert.deepEqual(catalog.store.config.fs.namesIn(path).filter((name) => name === "" || name === ".."), []);
    assert.deepEqual(
      new Set(catalog.diagnostics.map((it) => `${it.code} ${it.path}`)),
      new Set([`invalid-archive ${path}`]),
    );
  }
  box.write("up/all.zip", rawZip([{ name: "SKILL.md", data: manifest("tea") }, { name: "../planted.md" }]));
  box.loads([], ["invalid-archive"], only("../up"));
});

test("a bad archive costs only itself", (box) => {
  box.write("up/cut.zip", zipOf(TEA).subarray(0, 40));
  box.write("up/tea.zip", zipOf(TEA));
  assert.equal(box.loads(["tea"], ["invalid-archive"], only("../up")).diagnostics[0].path, box.at("up/cut.zip"));
});

test("an archive that gives no skill says so, and a folder in it can be named", (box) => {
  const path = box.write("up/repo.zip", zipOf({ "repo/.drafts/tea/SKILL.md": manifest("tea") }));
  box.skill("up/toast");
  assert.equal(box.loads(["toast"], ["empty-source"], only("../up")).diagnostics[0].path, path);
  box.loads(["tea"], [], only("../up/repo.zip/repo/.drafts"));
});

test("an archive in an archive is never opened, however often the outer one is named", (box) => {
  const path = box.write("outer.zip", rawZip([skill("toast"), { name: "inner.zip", data: zipOf(TEA) }]));
  const { fs } = box.loads(["toast"], [], only(path)).store.config;
  for (const inner of [path, `${path}/inner.zip`]) assert.ok(withArchives(fs, [inner]).isFile(`${path}/inner.zip`));
});

test("a link in an archive is reported, and never followed", (box) => {
  const link = { name: "tea/key.md", data: box.write("key.md", "PRIVATE"), mode: 0o120777 };
  const catalog = box.loads(["tea"], [], only(box.write("tea.zip", rawZip([skill("tea"), link]))));
  const shown = showSkill(catalog, "tea");
  assert.deepEqual([shown.files, codes(shown)], [[], ["broken-link"]]);
  assert.throws(() => readBundledFile(catalog, "tea", "key.md"));
});

posixTest("a link to an archive is judged as any other, and the named path itself may be one", (box) => {
  box.write("b/tea.zip", zipOf(TEA));
  box.link("a/tea.zip", "../b/tea.zip");
  box.loads([], ["outside-project"], only("../a"));
  box.loads(["tea"], [], only("../a", "../b"));
  box.write("volume/..data/tea.zip", zipOf(TEA));
  box.link("volume/tea.zip", "..data/tea.zip");
  box.link("latest.zip", box.write("blobs/abc123", zipOf(TEA)));
  for (const named of [box.link("current", "volume"), "../a/tea.zip", "../latest.zip"]) {
    assert.deepEqual(showSkill(box.loads(["tea"], [], only(named)), "tea").files, ["lib/times.md"], named);
  }
});

test("a live catalog follows an archive that is replaced, added or removed", (box) => {
  box.write("up/tea.zip", zipOf(TEA));
  const live = new LiveCatalog({ cwd: box.at("proj"), env: box.env, ...only("../up") });
  for (const _ of [1, 2]) assert.deepEqual(searchSkills(live.current(), "cider"), []);
  box.write("up/tea.zip", zipOf({ "tea/SKILL.md": manifest("tea", undefined, "", "Boil cider.") }));
  assert.deepEqual(names(searchSkills(live.current(), "cider")), ["tea"]);
  box.write("up/toast.zip", zipOf({ "SKILL.md": manifest("toast") }));
  box.remove("up/tea.zip");
  assert.deepEqual(names(live.current().skills), ["toast"]);
});
