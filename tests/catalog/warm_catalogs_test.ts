import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { WarmCatalogs } from "../../lib/catalog/warm_catalogs.ts";
import { type CatalogOptions, showSkill } from "../../lib/mod.ts";
import { manifest, names, type Sandbox, test } from "../support/sandbox.ts";

async function warmIn(box: Sandbox) {
  box.skills("proj/.pi/skills", "mail", "tea");
  const warm = new WarmCatalogs();
  const ask = (options: CatalogOptions = {}) => {
    warm.askedAt = performance.now();
    return warm.catalog({ cwd: box.at("proj"), env: box.env, ...options }, (live) => live.current());
  };
  // A file that was written a moment ago is not believed, and is loaded again.
  for (let tries = 0; ask().store !== ask().store; tries++) {
    assert.ok(tries < 100, "it loads again and again");
    await sleep(50);
  }
  return ask;
}

test("tenants share one scan and one search index, and see only their own skills", async (box) => {
  const ask = await warmIn(box);
  const own = { inlineSkills: { toast: { "SKILL.md": manifest("toast") } } };
  const tenants = [ask(), ask({ exclude: ["mail"] }), ask(own)];
  assert.deepEqual(tenants.map(({ skills }) => names(skills).join()), ["mail,tea", "tea", "toast,mail,tea"]);
  assert.equal(new Set(tenants.map(({ skills }) => skills.at(-1)!.frontmatter)).size, 1);
  assert.equal(new Set(tenants.map(({ store }) => store.loaded.search)).size, 1);
  assert.equal(ask(own).store, tenants[2].store);
  box.skill("proj/.pi/skills/zinc");
  assert.deepEqual(names(ask(own).skills), ["toast", "mail", "tea", "zinc"]);
});

test("two tenants whose rows differ only near the end each get their own", async (box) => {
  const ask = await warmIn(box);
  for (const ending of ["one", "two", "one"]) {
    const inlineSkills = { own: { "SKILL.md": manifest("own", "Private.", "", "Filler. ".repeat(1000) + ending) } };
    assert.match(showSkill(ask({ inlineSkills }), "own").text, new RegExp(`Filler. ${ending}`));
  }
});

test("the catalog that was used least lately is dropped, and one in use stays", async (box) => {
  const ask = await warmIn(box);
  const [busy, idle] = [{ scope: ["project"] }, { scope: ["project", "user"] }] as const;
  const before = [ask(busy).store, ask(idle).store];
  for (let count = 0; count < 100; count++) {
    ask({ skills: [`../absent-${count}`] });
    ask(busy);
  }
  assert.deepEqual([ask(busy).store === before[0], ask(idle).store === before[1]], [true, false]);
});
