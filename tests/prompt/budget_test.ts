import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { buildPrompt, SkillrootError } from "../../lib/mod.ts";
import { runs, textFrom } from "../support/property.ts";
import { assertHas, codes, names, test } from "../support/sandbox.ts";
import { skillsIn } from "../support/xml.ts";

test("the cap holds, the XML parses, pins are whole, and every skill is accounted for", async (box) => {
  const catalog = box.catalog();
  const description = textFrom(["brew ", "tea ", "&", "<b>", "🍵", "緑茶", "x".repeat(30), "\n"], 80).map((text) =>
    `A${text}z`
  );
  const request = fc.record({
    descriptions: fc.array(description, { minLength: 1, maxLength: 14, size: "max" }),
    pinned: fc.uniqueArray(fc.nat(13), { maxLength: 2 }),
    budget: fc.integer({ min: 0, max: 1500 }),
    query: fc.constantFrom(undefined, "brew", "緑茶"),
  });
  await fc.assert(
    fc.property(request, ({ descriptions, pinned, budget, query }) => {
      const skills = descriptions.map((description, index) => ({ name: `s${index}`, description, path: `/s${index}` }));
      const pin = pinned.filter((index) => index < skills.length).map((index) => `s${index}`);
      const build = (budget: number) => buildPrompt(catalog, { only: "skills", skills, pin, query, budget });
      let built;
      try {
        built = build(budget);
      } catch (error) {
        assert.ok(error instanceof SkillrootError && error.exitCode === 1);
        // The budget that the refusal asks for is the least that works.
        budget = Number(/at least (\d+)/.exec(error.message)![1]);
        assert.throws(() => build(budget - 1), SkillrootError);
        built = build(budget);
      }
      const { prompt, omitted } = built;
      const listed = skillsIn(prompt);
      assert.ok(Buffer.byteLength(prompt) <= budget * 4);
      assert.deepEqual(listed.map(({ name }) => name), built.skills);
      assert.deepEqual(built.skills, names(skills).filter((name) => !omitted.includes(name)));
      assert.equal(listed.length + omitted.length, skills.length);
      assert.ok(pin.every((name) => !omitted.includes(name)));
      assert.equal(prompt.includes(`\n${omitted.length} more skill`), omitted.length > 0);
      if (!query) {
        const unpinned = names(skills).filter((name) => !pin.includes(name));
        assert.deepEqual(omitted, unpinned.slice(unpinned.length - omitted.length));
      }
      for (const { name, description } of listed) {
        const whole = descriptions[Number(name.slice(1))];
        if (description === whole) continue;
        assert.ok(!pin.includes(name) && whole.startsWith(description.slice(0, -1)) && [...description].length > 80);
      }
    }),
    runs(500),
  );
});

test("descriptions shrink before skills go, and the budget is used", (box) => {
  const skills = Array.from({ length: 40 }, (_, index) => ({
    name: `s${index}`,
    description: (index === 39 ? "Sharpens knives. " : "") + "Brews tea slowly. ".repeat(20).trim(),
    path: `/s${index}`,
  }));
  const build = (budget: number, query?: string) =>
    buildPrompt(box.catalog(), { only: "skills", skills, budget, query });
  const [roomy, tight] = [build(3000), build(1000)];
  assert.deepEqual(roomy.omitted, []);
  assertHas(roomy.diagnostics[0], { code: "over-budget", severity: "info" });
  assertHas(tight.diagnostics[0], { code: "over-budget", severity: "warning" });
  assert.ok(Buffer.byteLength(roomy.prompt) > 3000 * 4 * 0.97 && Buffer.byteLength(tight.prompt) > 1000 * 4 * 0.95);
  assert.ok(tight.omitted.includes("s39"));
  assert.equal(build(1000, "my knives are blunt").skills.at(-1), "s39");
  assert.equal(skillsIn(build(3000, "knives").prompt).at(-1)?.description, skills[39].description);
});

test("each of the best five matches keeps its whole description", (box) => {
  const skills = Array.from({ length: 40 }, (_, index) => ({
    name: `s${index}`,
    description: "Sharpens knives. ".repeat(Math.max(0, index - 33)) + "Brews tea slowly. ".repeat(20).trim(),
    path: `/s${index}`,
  }));
  const { prompt } = buildPrompt(box.catalog(), { only: "skills", skills, budget: 2400, query: "knives" });
  const whole = skillsIn(prompt).filter(({ description }) => !description.endsWith("…"));
  assert.deepEqual(names(whole).slice(-5), ["s35", "s36", "s37", "s38", "s39"]);
  assert.ok(whole.length < 10);
});

function library(count: number, matches: number) {
  return Array.from({ length: count }, (_, index) => ({
    name: `skill-number-${index}`,
    description: `${index >= count - matches ? "Sharpens knives. " : ""}${"Brews tea slowly. ".repeat(15)}Done.`,
    path: `/s${index}`,
  }));
}

test("in a large library the best matches are whole, and no match gives way to filler", (box) => {
  const shape = (matches: number, budget = 2000) => {
    const options = { only: "skills", listing: "compact", loadTool: "load", query: "knives", budget } as const;
    const built = buildPrompt(box.catalog(), { ...options, skills: library(2600, matches) });
    const count = (pattern: RegExp) => built.prompt.match(pattern)?.length ?? 0;
    const filler = built.skills.filter((name) => Number(name.slice(13)) < 2600 - matches).length;
    assert.ok(Buffer.byteLength(built.prompt) > budget * 4 * 0.95);
    return { whole: count(/Done\.$/gm), described: count(/: Sharpens/g), hasFiller: filler > 0 };
  };
  assert.deepEqual(shape(30), { whole: 5, described: 30, hasFiller: true });
  assert.deepEqual(shape(2000), { whole: 5, described: 20, hasFiller: false });
  assertHas(shape(30, 260), { whole: 2, hasFiller: false });
});

test("a best match that is longer than the budget costs the others nothing", (box) => {
  const skills = library(50, 3);
  skills[49].description = "Sharpens knives. ".repeat(900);
  const listed = skillsIn(buildPrompt(box.catalog(), { only: "skills", skills, query: "knives", budget: 500 }).prompt);
  assert.deepEqual(listed.slice(-3).map(({ description }) => description.endsWith("Done.")), [true, true, false]);
});

test("a shortened description still says when to use the skill", (box) => {
  const what = "Brews tea slowly, and well. ".repeat(12);
  const shortened = (description: string) => {
    const skills = [...library(40, 0), { name: "kettle", description, path: "/k" }].reverse();
    return skillsIn(buildPrompt(box.catalog(), { only: "skills", skills, budget: 500 }).prompt)[0].description;
  };
  for (const opening of ["Use when", "Use this skill whenever", "This skill should be used when", "Triggers:"]) {
    const text = shortened(`${what}${opening} the kettle whistles.`);
    assert.ok(text.startsWith("Brews tea slowly") && text.endsWith(`… ${opening} the kettle whistles.`), text);
  }
  assert.doesNotMatch(shortened(`${what}Do not use when the kettle whistles.`), /when/);
  assert.match(shortened(`Use when the kettle whistles. ${what}`), /^Use when the kettle whistles\. Brews[^…]+…$/);
});

test("a very long list with no budget is a warning that names the flags", (box) => {
  const build = (count: number, budget?: number) => buildPrompt(box.catalog(), { skills: library(count, 0), budget });
  assert.deepEqual([build(180), build(220), build(220, 50_000)].map(codes), [[], ["large-listing"], []]);
  assert.match(build(220).diagnostics[0].message, /220 skills.*--budget.*--query.*--listing compact/);
});

test("a list that is built again follows its options, and a change to the catalog's skills", (box) => {
  box.skills("proj/.pi/skills", ...Array.from({ length: 40 }, (_, index) => `skill-${index}`));
  const catalog = box.catalog();
  const variants = [{}, { budget: 300 }, { pin: "skill-9" }, { query: "skill-8" }, { listing: "compact" as const }];
  for (const variant of [...variants, { searchTool: "find" }, { mapPath: ".=/w" }, { preload: "skill-0" }, {}]) {
    const options = { budget: 400, ...variant };
    assert.deepEqual(buildPrompt(catalog, options), buildPrompt(box.catalog(), options));
  }
  catalog.skills[0].description = "Reworded.";
  assert.match(buildPrompt(catalog, { budget: 400 }).prompt, /Reworded/);
});
