import assert from "node:assert/strict";
import * as fc from "fast-check";
import { configOf } from "../../lib/catalog/load_catalog.ts";
import { observedDisk } from "../../lib/fs/dependencies.ts";
import { load } from "../../lib/load/load.ts";
import { type Catalog, chooseSkills, makeLock, readBundledFile, searchSkills, showSkill } from "../../lib/mod.ts";
import { runs } from "../support/property.ts";
import { codes, manifest, names, test } from "../support/sandbox.ts";

const row = (name: string, body = "From the row.") => ({ "SKILL.md": manifest(name, undefined, "", body) });

test("a row outranks every folder, and has its files byte for byte", (box) => {
  box.skill("lib/tea");
  const tea = { ...row("tea"), "./a\\b.md": { text: "é\r\n" }, "logo.png": { base64: "iVBO\nRwD/" } };
  const catalog = box.loads(["tea"], ["collision"], { skills: ["../lib"], inlineSkills: { tea } });
  const { body, files } = showSkill(catalog, "tea");
  assert.deepEqual([body, files], ["From the row.", ["a/b.md", "logo.png"]]);
  assert.deepEqual([...readBundledFile(catalog, "tea", "logo.png")], [0x89, 0x50, 0x4e, 0x47, 0, 0xff]);
  assert.deepEqual([...readBundledFile(catalog, "tea", "a/b.md")], [0xc3, 0xa9, 13, 10]);
});

test("a bad row costs only itself, and says what is wrong", (box) => {
  const bad: [string, unknown, RegExp][] = [
    ["a", "text", /not an object/],
    ["a", null, /not an object/],
    ["a", { "notes.md": "" }, /no SKILL.md/],
    ["a", { ...row("a"), "../b/x": "" }, /climbs out/],
    ["a", { ...row("a"), "/x": "" }, /absolute/],
    ["a", { ...row("a"), x: "", "x/y": "" }, /twice/],
    ["a", { ...row("a"), "é": "", ["é".normalize("NFD")]: "" }, /twice/],
    ...[7, null, {}, { base64: "a!" }, { text: "", base64: "" }, { text: "", mode: 1 }].map((x) =>
      ["a", { ...row("a"), x }, /neither text nor/] as [string, unknown, RegExp]
    ),
    ...["", "..", "a/b", ".a", ".git", "node_modules"].map((name) =>
      [name, row("a"), /has a name/] as [string, unknown, RegExp]
    ),
  ];
  for (const [name, files, message] of bad) {
    const { diagnostics } = box.loads(["good"], ["invalid-row"], {
      inlineSkills: { [name]: files, good: row("good") },
    });
    assert.match(diagnostics[0].message, message);
  }
  box.loads(["__proto__"], [], { inlineSkills: { ["__proto__"]: row("__proto__") } });
  assert.throws(() => box.catalog({ inlineSkills: new Map() }), /inlineSkills/);
});

test("a lock holds rows as it does folders", (box) => {
  box.write("lib/tea/SKILL.md", row("tea")["SKILL.md"]);
  const locked = box.write("skills.lock", makeLock(box.catalog({ skills: ["../lib"] })).lock);
  box.loads(["tea"], [], { inlineSkills: { tea: row("tea") }, locked });
  const library = box.loads(["tea"], [], { skills: ["../lib"], locked });
  for (const tea of [row("tea", "Other."), { ...row("tea"), "run.sh": "" }]) {
    assert.deepEqual(names(chooseSkills(library, { inlineSkills: { tea: row("tea") } }).skills), ["tea"]);
    assert.deepEqual(chooseSkills(library, { inlineSkills: { tea } }).skills, []);
  }
});

test("tenants share one scan and one search index, and never each other's rows", (box) => {
  box.skills("lib", "cup", "pot");
  let opens = 0;
  const fs = observedDisk((path, access) => opens += Number(access === "content" && path.startsWith(box.at("lib"))));
  const library = load(configOf({ cwd: box.at("proj"), env: box.env, skills: ["../lib"], scope: [] }, fs));
  for (const _ of [1, 2]) searchSkills(library, "boil");
  opens = 0;
  for (const word of Array(10).fill(["cider", "oolong"]).flat()) {
    const tenant = chooseSkills(library, { inlineSkills: { tea: row("tea", word) } });
    assert.deepEqual(["cider", "oolong"].filter((query) => searchSkills(tenant, query).length > 0), [word]);
    assert.equal(showSkill(tenant, "tea").body, word);
  }
  assert.deepEqual([opens, names(library.skills)], [0, ["cup", "pot"]]);
});

test("choosing from a shared catalog gives what a load with the same options gives", async (box) => {
  box.skills("pack", "cup", "pot", "pot/lid");
  box.skill("lib/urn", { extra: "tags: [hot]\n" });
  box.write("lib/broken/SKILL.md", "No frontmatter.");
  const sources = { skills: ["../lib"], pack: "../pack" };
  const locked = box.write("skills.lock", makeLock(box.catalog(sources)).lock);
  box.write("pack/pot/lid/planted.sh", "");
  const patterns = fc.option(fc.subarray(["pot", "lid", "*u*", "tag:hot", "absent", "broken"], { minLength: 1 }), {
    nil: undefined,
  });
  const rows = fc.subarray(["pot", "urn", "mine"]).map((names) => Object.fromEntries(names.map((it) => [it, row(it)])));
  const answers = (catalog: Catalog) => [catalog.skills, catalog.diagnostics, searchSkills(catalog, "boil row")];
  const libraries = [sources, { ...sources, locked }].map((options) => ({ options, library: box.catalog(options) }));
  assert.ok(codes(libraries[1].library).includes("drift"));
  await fc.assert(
    fc.property(fc.record({ include: patterns, exclude: patterns, inlineSkills: rows }), (chosen) => {
      for (const { options, library } of libraries) {
        assert.deepEqual(answers(chooseSkills(library, chosen)), answers(box.catalog({ ...options, ...chosen })));
      }
    }),
    runs(60),
  );
});
