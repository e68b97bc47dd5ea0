/** Whatever happens to the skills after a build, an index changes no answer, and a lock lets no other byte through. */

import assert from "node:assert/strict";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { buildPrompt, type CatalogOptions } from "../../lib/mod.ts";
import { runs, textFrom } from "../support/property.ts";
import { Sandbox } from "../support/sandbox.ts";
import { agreed, build, buildLocked, index, search, show } from "./support.ts";

const NAMES = ["cup", "pot", "urn", "mug"];
const name = fc.constantFrom(...NAMES);
const words = textFrom(["tea ", "cider ", "oolong ", "kettle ", "pot ", "steep "], 6);
const folder = fc.tuple(fc.constantFrom("first", "proj/.pi/skills", "proj/.claude/skills"), name).map((it) =>
  it.join("/")
);
const SKILL = fc.record({ folder, description: words, body: words });
const KINDS = ["edit", "reword", "rename", "move", "disable", "switch off", "ignore", "delete", "plant"] as const;
const CHANGE = fc.record({ kind: fc.constantFrom(...KINDS), at: fc.nat(), other: name, folder, words });
const FILTER = fc.constantFrom<CatalogOptions>({}, {}, { exclude: ["p*"] }, { include: ["cup", "u*"] });

/** All the text that is written after the build has this in it. */
const LATER = "unreviewed";

type Change = typeof CHANGE extends fc.Arbitrary<infer T> ? T : never;

function apply(box: Sandbox, folders: string[], { kind, at, other, folder, words }: Change) {
  const target = folders[at % folders.length];
  const file = box.at(`${target}/SKILL.md`);
  const replace = (from: RegExp, to: string) => writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
  if (kind === "plant") box.skill(folder, { description: `${LATER} ${words}`, body: LATER });
  else if (kind === "ignore") box.write(`${target}/../.gitignore`, other);
  else if (kind === "switch off") {
    box.write("proj/.claude/settings.json", { skillOverrides: { [other]: "off" } });
    box.write("proj/.pi/settings.json", { skills: [`!${other}`] });
  } else if (!existsSync(file)) return;
  else if (kind === "edit") replace(/$/, `${LATER} ${words}`);
  else if (kind === "reword") replace(/^description: .*/m, `description: ${LATER} ${words}`);
  else if (kind === "rename") replace(/^name: .*/m, `name: ${other}`);
  else if (kind === "disable") replace(/^name:/m, "enabled: false\nname:");
  else if (kind === "delete") box.remove(target);
  else if (!existsSync(box.at(folder))) renameSync(box.at(target), box.at(folder));
}

function holdsAfterChanges(isLocked: boolean, check: (box: Sandbox, query: string, options: CatalogOptions) => void) {
  const skills = fc.array(SKILL, { minLength: 2, maxLength: 6 });
  return fc.assert(
    fc.property(
      skills,
      fc.array(CHANGE, { minLength: 1, maxLength: 3 }),
      words,
      FILTER,
      (skills, changes, query, filter) => {
        using box = new Sandbox();
        for (const source of ["first", "proj/.pi/skills", "proj/.claude/skills"]) box.mkdir(source);
        for (const { folder, description, body } of skills) {
          box.skill(folder, {
            description: `For ${description}`,
            body,
          });
        }
        const sources: CatalogOptions = { skills: ["../first"], as: ["pi", "claude"] };
        const options = isLocked ? buildLocked(box, sources) : (build(box, sources), sources);
        for (const change of changes) apply(box, skills.map(({ folder }) => folder), change);
        check(box, `${query} ${LATER}`, { ...options, ...filter });
      },
    ),
    runs(40),
  );
}

function assertSamePrompt(box: Sandbox, query: string, options: CatalogOptions) {
  const [withIndex, without] = [index, undefined].map((index) =>
    buildPrompt(box.catalog({ ...options, index }), { query, budget: 300 }).prompt
  );
  assert.equal(withIndex, without);
  return withIndex;
}

Deno.test("with no lock, every answer is the one without the index", () =>
  holdsAfterChanges(false, (box, query, options) => {
    agreed(search, box, query, options);
    for (const name of NAMES) agreed(show, box, name, options);
    assertSamePrompt(box, query, options);
  }));

Deno.test("under a lock, no answer has a byte that the lock lacks, or lacks a skill that the disk would give", () =>
  holdsAfterChanges(true, (box, query, options) => {
    const answers: unknown[] = [search(box, query, options).answer, assertSamePrompt(box, query, options)];
    for (const name of NAMES) {
      const [listed, whole] = [index, undefined].map((index) => show(box, name, { ...options, index }).answer);
      if (whole.startsWith("<skill")) assert.equal(listed.replace(/\/\S+/g, ""), whole.replace(/\/\S+/g, ""));
      answers.push(listed);
    }
    assert.doesNotMatch(JSON.stringify(answers), new RegExp(LATER));
  }));
