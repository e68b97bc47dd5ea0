/** However the terms were counted, and whatever narrows the skills, the answers are the same. */

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { buildIndex } from "../../lib/catalog/build_index.ts";
import { type Catalog, type CatalogOptions, checkCatalog, explain, searchSkills, showSkill } from "../../lib/mod.ts";
import { startOf, stem } from "../../lib/search/words.ts";
import { runs, textFrom } from "../support/property.ts";
import { IS_WINDOWS, Sandbox } from "../support/sandbox.ts";

const WORDS =
  "tea teas brewing kettle kubernetes deployment slow performance stack trace debug the 緑茶 crème C++ тормоза";
const TYPOS = "ketle kuberentes deploymnet ubernetes trcae sluggsih pot Cup";
const text = (words: string, length: number) => textFrom(words.split(" ").map((word) => `${word} `), length);
const NAMES = ["pot", "cup", "urn", "kettle"];

const SKILL = fc.record({
  source: fc.constantFrom("proj/.pi/skills", "proj/.agents/skills", "home/.pi/agent/skills", "lib", "pack", "pack/pot"),
  folder: fc.constantFrom(...NAMES),
  name: fc.option(fc.constantFrom(...NAMES), { nil: undefined, freq: 2 }),
  description: text(WORDS, 5),
  body: text(WORDS, 20),
  extra: fc.constantFrom("", "", "tags: [hot]\n", "disable-model-invocation: true\n", "enabled: false\n", "a: b: c\n"),
  isLinked: fc.boolean(),
});

const sometimes = <T>(value: fc.Arbitrary<T>) => fc.oneof(fc.constant(undefined), fc.constant(undefined), value);
const PATTERNS = fc.subarray(["pot", "*u*", "tag:hot", "absent"], { minLength: 1 });
const NARROWING = fc.record({
  approve: sometimes(fc.boolean()),
  scope: sometimes(fc.subarray(["project", "user", "pack"] as const as ("project" | "user" | "pack")[])),
  include: sometimes(PATTERNS),
  exclude: sometimes(PATTERNS),
});

const isOfSkills = ({ code }: { code: string }) => code !== "stale-index";

function outcome(work: () => unknown) {
  try {
    return work();
  } catch (error) {
    return String(error);
  }
}

function answers(load: () => Catalog, query: string) {
  const catalog = load();
  return {
    found: searchSkills(catalog, query),
    shown: NAMES.map((name) => outcome(() => showSkill(load(), name))),
    skills: catalog.skills,
    foundAgain: searchSkills(catalog, query),
    foundInPart: searchSkills({ ...catalog, skills: catalog.skills.slice(1).reverse() }, query),
    explained: NAMES.map((name) => outcome(() => explain(catalog, name))),
    checked: checkCatalog(catalog).diagnostics.filter(isOfSkills),
    diagnostics: catalog.diagnostics.filter(isOfSkills),
  };
}

Deno.test("a scan, the index in memory and an index file agree, under any trust, scope and filters", async () => {
  const skills = fc.array(SKILL, { minLength: 3, maxLength: 10 });
  const settings = fc.constantFrom({}, { skills: ["!cup"] }, { skills: ["absent", "z*"] });
  const query = text(`${WORDS} ${TYPOS}`, 5);
  await fc.assert(
    fc.property(skills, settings, fc.boolean(), NARROWING, query, (skills, settings, approve, narrowing, query) => {
      using box = new Sandbox();
      box.write("home/.pi/agent/settings.json", settings);
      box.write("proj/.pi/prompts/broken.md", "---\nnever closed");
      for (const [n, { source, folder, isLinked, ...parts }] of skills.entries()) {
        const path = box.skill(`${source}/${folder}`, parts);
        if (isLinked && !IS_WINDOWS) {
          box.link(`proj/.pi/skills/link${n}.md`, n % 2 ? path : box.write(`${n}.md`, "---\ndescription: tea\n---\n"));
        }
      }
      const flags: CatalogOptions = { skills: [box.mkdir("lib")], pack: box.mkdir("pack") };
      const { path: index } = buildIndex("skills.idx", {
        cwd: box.at("proj"),
        env: box.env,
        ...flags,
        approve: approve || undefined,
      });
      const expected = answers(() => box.catalog({ ...flags, ...narrowing }), query);
      assert.deepEqual(expected.foundAgain, expected.found);
      assert.deepEqual(answers(() => box.catalog({ index, ...narrowing }), query), expected);
    }),
    runs(30),
  );
});

Deno.test("a word starts as its stem says, which is what lets a scan pass over most words", async () => {
  const pieces = "a b e i l o s y at bl iz ed ies ing sses eed ational biliti ility ousness ize ement ll".split(" ");
  await fc.assert(fc.property(textFrom(pieces, 4), (word) => word.startsWith(startOf(stem(word)))), runs(3000));
});
