import assert from "node:assert/strict";
import { type Catalog, searchSkills } from "../../lib/mod.ts";
import { names, test } from "../support/sandbox.ts";

const found = (catalog: Catalog, query: string) => names(searchSkills(catalog, query));

function warmed(catalog: Catalog) {
  found(catalog, "first");
  found(catalog, "second");
  return catalog;
}

test("two tenants that take turns each keep their index, and so do their copies", (box) => {
  for (const tenant of ["a", "b"]) box.skills(tenant, `${tenant}1`, `${tenant}2`);
  const [a, b] = ["a", "b"].map((tenant) => warmed(box.catalog({ skills: [box.at(tenant)] })));
  box.remove("a");
  box.remove("b");
  for (let turn = 0; turn < 3; turn++) {
    assert.deepEqual(found(a, "boil"), ["a1", "a2"]);
    assert.deepEqual(found(b, "boil"), ["b1", "b2"]);
    assert.deepEqual(found({ ...a, skills: [{ ...a.skills[1] }] }, "boil"), ["a2"]);
  }
});

test("a copy with other words is searched by those", (box) => {
  box.skill("proj/.pi/skills/pot");
  const catalog = warmed(box.catalog());
  const reworded = { ...catalog, skills: [{ ...catalog.skills[0], description: "Grinds coffee." }] };
  assert.deepEqual([found(reworded, "coffee"), found(reworded, "tea")], [["pot"], []]);
  assert.deepEqual([found(catalog, "coffee"), found(catalog, "tea")], [[], ["pot"]]);
});

test("an index that is handed on follows every edit", (box) => {
  box.skills("proj/.pi/skills", "cup", "pot");
  let catalog = warmed(box.catalog());
  for (let edit = 1; edit < 8; edit++) {
    box.skill("proj/.pi/skills/pot", { body: `Boil ${edit}${"x".repeat(edit)}.` });
    const next = box.catalog();
    next.store.loaded.search.cache = catalog.store.loaded.search.cache;
    catalog = next;
    for (const query of ["boil", "1x", `${edit}${"x".repeat(edit)}`]) {
      assert.deepEqual(searchSkills(catalog, query), searchSkills(box.catalog(), query));
    }
  }
  box.remove("proj/.pi");
  assert.deepEqual(found(catalog, "water"), ["cup"]);
});
