import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { hasChanged, withDependencies } from "../../lib/fs/dependencies.ts";
import { buildIndex, type CatalogOptions, LiveCatalog, makeLock, searchSkills, SkillrootError } from "../../lib/mod.ts";
import { names, posixTest, type Sandbox, test } from "../support/sandbox.ts";

/** Waits until the files are old enough for their times to be believed. */
async function settled(box: Sandbox, options: CatalogOptions = {}) {
  const live = new LiveCatalog({ cwd: box.at("proj"), env: box.env, ...options });
  for (let tries = 0; live.current() !== live.current(); tries++) {
    assert.ok(tries < 100, "it loads again and again");
    await sleep(50);
  }
  return live;
}

const CHANGES: Record<string, (box: Sandbox) => unknown> = {
  "a new skill": (box) => box.skill("proj/.pi/skills/mail"),
  "a first user skill": (box) => box.skill("home/.agents/skills/mail"),
  "a removed skill": (box) => box.remove("proj/.pi/skills/tea/SKILL.md"),
  "an edit of the same size": (box) => box.skill("proj/.pi/skills/tea", { description: "Makes pie." }),
  "a file in an empty folder": (box) => box.skill("proj/.pi/skills/empty"),
  "an ignore file": (box) => box.write("proj/.pi/skills/.gitignore", "tea\n"),
  "settings": (box) => box.write("proj/.pi/settings.json", { skills: ["-skills/tea"] }),
  "a denial": (box) => box.write("home/.pi/agent/trust.json", { [box.at("proj")]: false }),
  "a context file": (box) => box.write("proj/AGENTS.md", "Prices are cents."),
  "a template": (box) => box.write("proj/.pi/prompts/review.md", "Review."),
};

for (const [what, change] of Object.entries(CHANGES)) {
  test(`a live catalog agrees with a new load after ${what}`, async (box) => {
    box.skill("proj/.pi/skills/tea");
    box.mkdir("proj/.pi/skills/empty");
    const live = await settled(box);
    const seen = ({ skills, templates, contextFiles } = live.recent()) =>
      JSON.stringify({ skills, templates, contextFiles });
    const before = seen();
    change(box);
    assert.notEqual(seen(), before);
    assert.equal(seen(), seen(box.catalog()));
  });
}

test("a change that no load would see keeps the catalog", async (box) => {
  box.skill("proj/.pi/skills/tea");
  const live = await settled(box);
  const before = live.current();
  box.write("proj/.pi/skills/tea/notes.md", "");
  box.write("proj/cart.ts", "");
  assert.equal(live.current(), before);
});

posixTest("a link that is pointed elsewhere is a change", async (box) => {
  box.skill("one/tea");
  box.skill("two/mail");
  const live = await settled(box, { skills: [box.link("current", "one")] });
  box.remove("current");
  box.link("current", "two");
  assert.deepEqual(names(live.recent().skills), ["mail"]);
});

test("among many skills, the one that is named is looked at, and an unknown one is looked for", async (box) => {
  box.skills("proj/.pi/skills", ...Array.from({ length: 300 }, (_, index) => `group${index}/s${index}`));
  const live = await settled(box);
  const before = live.current();
  box.skill("proj/.pi/skills/group99/s99", { description: "Edited." });
  assert.equal(live.recent(Infinity), before);
  assert.equal(live.forSkill("s99").skills.at(-1)?.description, "Edited.");

  const later = await settled(box);
  box.skill("proj/.pi/skills/group99/s999");
  assert.equal(later.forSkill("s999").skills.at(-1)?.name, "s999");
});

test("a new copy in a late folder shadows at once, however many skills come before it", async (box) => {
  box.skills("proj/.pi/skills", ...Array.from({ length: 600 }, (_, index) => `a/s${index}`), "z/mail");
  box.skill("home/.agents/skills/tea");
  const live = await settled(box);
  const path = box.skill("proj/.pi/skills/z/tea");
  assert.equal(live.recent(Infinity).skills.find(({ name }) => name === "tea")?.path, path);
});

test("search follows an edit to a body", async (box) => {
  box.skills("proj/.pi/skills", "mail", "tea");
  const live = await settled(box);
  for (let count = 0; count < 3; count++) assert.deepEqual(searchSkills(live.recent(), "gaiwan"), []);
  box.skill("proj/.pi/skills/tea", { body: "Warm the gaiwan." });
  assert.deepEqual(names(searchSkills(live.recent(), "gaiwan")), ["tea"]);
});

test("a lock that is rewritten in place is read again, and one that is broken serves nothing", async (box) => {
  box.skill("proj/.pi/skills/tea");
  const locked = box.write("skills.lock", makeLock(box.catalog()).lock);
  box.skill("proj/.pi/skills/mail");
  const live = await settled(box, { locked });
  box.write("skills.lock", makeLock(box.catalog()).lock);
  assert.deepEqual(names(live.current().skills), ["mail", "tea"]);
  box.write("skills.lock", "{");
  for (const ask of [() => live.current(), () => live.recent(), () => live.forSkill("tea")]) {
    assert.throws(ask, SkillrootError);
  }
});

test("with an index, it follows the folders, and that file too", async (box) => {
  const sources = { cwd: box.at("proj"), env: box.env };
  box.skill("proj/.pi/skills/tea");
  buildIndex("skills.idx", sources);
  const live = await settled(box, { index: "skills.idx" });
  box.skill("proj/.pi/skills/mail");
  assert.deepEqual(names(live.current().skills), ["mail", "tea"]);
  buildIndex("skills.idx", sources);
  assert.deepEqual([names(live.current().skills), live.current().diagnostics], [["mail", "tea"], []]);
  box.remove("proj/skills.idx");
  live.current();
  box.skill("proj/.pi/skills/zinc");
  assert.deepEqual(names(live.current().skills), ["mail", "tea", "zinc"]);
});

test("a probe of a file depends on its size, and a probe of a folder only on its being there", async (box) => {
  const [file, folder] = [box.write("file", ""), box.mkdir("folder")];
  await sleep(50);
  const { dependencies } = withDependencies((fs) => [file, folder].forEach((path) => fs.exists(path)));
  box.write("file", "more");
  box.write("folder/new", "");
  assert.deepEqual([hasChanged(dependencies, [file]), hasChanged(dependencies, [folder])], [true, false]);
});

test("a file is not believed while another edit could leave its times as they are", async (box) => {
  const path = box.write("file", "");
  await sleep(50);
  // As a file system that keeps whole seconds would have it.
  const second = Math.round(Date.now() / 1000);
  utimesSync(path, second, second);
  await sleep(50);
  assert.equal(hasChanged(withDependencies((fs) => fs.exists(path)).dependencies), true);
});
