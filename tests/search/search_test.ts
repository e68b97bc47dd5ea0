import assert from "node:assert/strict";
import { searchSkills } from "../../lib/mod.ts";
import { VOCABULARY } from "../../lib/search/vocabulary.ts";
import { names, test } from "../support/sandbox.ts";

test("it finds the skill by stem, topic, typo, tag, trigger, name and unspaced script", (box) => {
  const skills = {
    "auth": ["Adds authentication to a service."],
    "bake": ["Bakes bread and crème brûlée.", "tags: [sourdough]\ntriggers: {keywords: [oven]}\n"],
    "brake": ["Repairs a brake."],
    "cluster": ["Deploys to Kubernetes."],
    "make": ["Builds targets."],
    "green": ["緑茶の入れ方"],
    "thai": ["วิธีชงชาเย็น"],
    "hidden": ["Bakes bread.", "disable-model-invocation: true\n"],
  };
  for (const [name, [description, extra]] of Object.entries(skills)) {
    box.skill(`proj/.pi/skills/${name}`, { description, extra, body: "zeppelin" });
  }
  const cases = {
    "baking some breads": ["bake"],
    "users cannot sign in": ["auth"],
    "kuberentes": ["cluster"],
    "rpeairs": ["brake"],
    "sourdough": ["bake"],
    "OVEN": ["bake"],
    "creme": ["bake"],
    "bake": ["bake"],
    "make": ["make"],
    "緑茶を飲みたい": ["green"],
    "茶": ["green"],
    "ชาเย็น": ["thai"],
    "zeppelin": [],
    "the and of": [],
    "constructor __proto__": [],
  };
  for (const [query, expected] of Object.entries(cases)) {
    assert.deepEqual(names(searchSkills(box.catalog(), query)), expected, query);
  }
});

test("ties keep their precedence, the limit holds, and an edit is seen", (box) => {
  box.skills("proj/.pi/skills", "c1", "b2", "d3");
  assert.deepEqual(names(searchSkills(box.catalog(), "tea", 2)), ["b2", "c1"]);
  box.skill("proj/.pi/skills/b2", { description: "Makes toast." });
  assert.deepEqual(names(searchSkills(box.catalog(), "tea")), ["c1", "d3"]);
});

Deno.test("every line of the vocabulary has terms, and phrases short enough to match", () => {
  for (const line of VOCABULARY.split("\n").filter(Boolean)) {
    assert.match(line, /^[^:]+: [^:]+$/);
    assert.doesNotMatch(line, /(?:[a-z\d]+_){3}[a-z\d]/);
  }
});
