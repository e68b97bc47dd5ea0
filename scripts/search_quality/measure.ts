/**
 * Usage: deno task search-quality [DIR]... [--requests FILE]... [--authors DIR]... [--distractors DIR [--total N]]
 *
 * It searches for each labelled request, and prints a table with FTS5's figures beside ours. With neither `--requests`
 * nor `--authors` it takes the everyday requests beside this file. `docs/dev/search.md` has the format and the method.
 */

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { parseArgs } from "node:util";
import { loadCatalog, searchSkills, type Skill } from "../../lib/mod.ts";
import { isVisible } from "../../lib/parse/skill.ts";
import { typedPath } from "../toolchain.ts";
import { anyWordOf, FTS5_TABLE } from "./fts5.ts";
import { type Answer, figuresOf, formsOf, type LabelledRequest, readRequests } from "./requests.ts";

const LIMIT = 10;

/** Gives the names that it finds for a request. */
type Engine = (request: string) => string[];

const { values, positionals } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: {
    requests: { type: "string", multiple: true, default: [] },
    authors: { type: "string", multiple: true, default: [] },
    distractors: { type: "string" },
    total: { type: "string", default: "3000" },
  },
});
if (positionals.length + values.authors.length === 0) {
  throw new Error("Give the folders of skills to search. See docs/dev/search.md.");
}
const total = Number(values.total);
if (!Number.isInteger(total)) throw new Error(`--total takes a number of skills, not "${values.total}".`);

function skillsIn(folder: string): Skill[] {
  return loadCatalog({ env: {}, skills: [typedPath(folder)], scope: [] }).skills.filter(isVisible);
}

const shared = positionals.flatMap(skillsIn);
const distractors = values.distractors ? skillsIn(values.distractors) : [];
/** All searches go through one catalog, so that a skill's words are counted once. */
const catalog = loadCatalog({ env: {}, scope: [] });

/** The first skill of each name, and then distractors, taken at even steps, up to the total. */
function poolOf(skills: Skill[]): Skill[] {
  const byName = new Map<string, Skill>();
  for (const skill of skills) if (!byName.has(skill.name)) byName.set(skill.name, skill);
  const others = distractors.filter(({ name }) => !byName.has(name));
  const count = Math.min(total - byName.size, others.length);
  const sample = Array.from({ length: count }, (_, at) => others[Math.floor(at * others.length / count)]);
  return [...byName.values(), ...sample];
}

function fts5(skills: Skill[]): Engine {
  const database = new DatabaseSync(":memory:");
  database.exec(`BEGIN; ${FTS5_TABLE}`);
  const insert = database.prepare("INSERT INTO skills (rowid, name, description, body) VALUES (?, ?, ?, ?)");
  for (const [number, { name, description, path }] of skills.entries()) {
    insert.run(number, name, description, readFileSync(path, "utf8").replace(/^---[^]*?\n---/, ""));
  }
  database.exec("COMMIT");
  const select = database.prepare("SELECT rowid FROM skills WHERE skills MATCH ? ORDER BY rank LIMIT ?");
  return (request) => select.all(anyWordOf(request), LIMIT).map(({ rowid }) => skills[Number(rowid)].name);
}

function skillroot(skills: Skill[]): Engine {
  const among = { ...catalog, skills };
  return (request) => searchSkills(among, request, LIMIT).map(({ name }) => name);
}

function printRow(cells: unknown[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

/** Prints a row for each set of requests, and returns each engine's answers to them all. */
function measure(sets: Record<string, LabelledRequest[]>, skills: Skill[]): Answer[][] {
  const names = new Set(skills.map(({ name }) => name));
  const engines = [skillroot(skills), fts5(skills)];
  const rows = Object.entries(sets).map(([title, requests]) => {
    const absent = requests.flatMap(({ parts }) => parts.flat()).find((name) => !names.has(name));
    if (absent) throw new Error(`${title} names the skill "${absent}", which is not in the folders given.`);
    const answers = engines.map((search) => requests.map(({ request, parts }) => ({ found: search(request), parts })));
    printRow([title, requests.length, skills.length, ...answers.map(figuresOf)]);
    return answers;
  });
  return engines.map((_, engine) => rows.flatMap((answers) => answers[engine]));
}

/** Each collection is searched alone, and then with all the others, ahead of any that have its skills' names. */
function measureAuthors(folders: string[]): void {
  const collections = folders.map((folder) => ({
    name: basename(folder),
    skills: skillsIn(folder),
    requests: readRequests(join(typedPath(folder), "requests.json")),
  }));
  const all = [...collections.flatMap(({ skills }) => skills), ...shared];
  for (const setting of ["alone", "pooled"]) {
    const results = collections.map(({ name, skills, requests }) =>
      measure({ [`${name}, ${setting}`]: requests }, setting === "alone" ? skills : poolOf([...skills, ...all]))
    );
    const answers = results[0].map((_, engine) => results.flatMap((result) => result[engine]));
    printRow([`all authors, ${setting}`, answers[0].length, "", ...answers.map(figuresOf)]);
  }
}

console.log("Right first / in the top five / recall at 10, in %:\n");
printRow(["requests", "count", "skills", "skillroot", "FTS5"]);
printRow(Array(5).fill("---"));
if (values.authors.length > 0) measureAuthors(values.authors);
const files = values.requests.length + values.authors.length > 0
  ? values.requests.map(typedPath)
  : ["tuning.json", "held_out.json"].map((name) => join(import.meta.dirname!, name));
for (const file of files) measure(formsOf(basename(file), readRequests(file)), poolOf(shared));
