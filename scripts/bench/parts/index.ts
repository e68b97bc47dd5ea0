/** `index` beside SQLite's FTS5, and then the commands that use what it wrote, as multiples of a bare start. */

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BINARY, compileWithBun, ROOT } from "../../toolchain.ts";
import { type Job, measure, measureOnce } from "../measure.ts";
import { cell, printTable, ratio, type Settings, type Workload } from "../part.ts";
import { TREES } from "../tree.ts";

const FTS5 = join(ROOT, "dist/fts5");

export function run({ real, seeded, rounds }: Settings): void {
  compileWithBun(FTS5, { entry: join(ROOT, "scripts/bench/fts5_index.ts") });
  for (const workload of [...real, ...seeded(100, 10_000, 100_000)]) {
    const scratch = mkdtempSync(join(tmpdir(), "skillroot-index-"));
    try {
      report(workload, scratch, rounds);
    } finally {
      rmSync(scratch, { recursive: true });
    }
  }
}

function report(
  { label, folder, sample: { name, keywords, task, other } }: Workload,
  scratch: string,
  rounds: number,
): void {
  const [index, lockedIndex, table] = ["skills.idx", "locked.idx", "fts5.db"].map((name) => join(scratch, name));
  const source = ["--scope", "", "--skills", folder, "--quiet"];
  // A seeded tree never changes, so its lock is kept beside it.
  const lock = folder.startsWith(TREES) ? `${folder}.lock` : join(scratch, "skills.lock");
  if (!existsSync(lock)) execFileSync(BINARY, ["lock", lock, ...source], { env: {} });
  // So that the first to be timed does not pay to fill the page cache.
  execFileSync("find", [folder, "-name", "SKILL.md", "-exec", "cat", "{}", "+"], { stdio: "ignore" });
  const isBuilt = (stdout: string): boolean => stdout.includes("Indexed");
  const ours = measureOnce({ command: [BINARY, "index", index, ...source], isWhole: isBuilt });
  const theirs = measureOnce({ command: [FTS5, "index", table, folder], isWhole: isBuilt });
  const sizeOf = (file: string): string => `${(statSync(file).size / 1e6).toFixed(0)} MB`;
  printTable(["skills", "index", "its file", "FTS5", "its file", "index ÷ FTS5"], [
    [label, cell(ours), sizeOf(index), cell(theirs), sizeOf(table), ratio(ours, theirs)],
  ]);

  // As in the manual's image.
  execFileSync(BINARY, ["index", lockedIndex, ...source, "--locked", lock], { env: {} });

  // A run that fell back on the disk would measure something else.
  const job = (args: string[], expected: string, file: string = index): Job => ({
    command: [BINARY, ...args, ...source, "--index", file, "--json"],
    isWhole: (stdout) => stdout.includes(expected) && !stdout.includes('"stale-index"'),
  });
  const fts5 = (request: string): Job => ({
    command: [FTS5, "search", table, request],
    isWhole: (out) => out.includes("rowid"),
  });
  const commands: [title: string, args: string[], expected: string, baseline?: Job][] = [
    ["show", ["show", name], '"body"'],
    ["call load_skill", ["call", "load_skill", JSON.stringify({ name })], "</skill>"],
    ["search, 4 words", ["search", keywords], '"score"', fts5(keywords)],
    ["search, 300 words", ["search", task], '"score"', fts5(task)],
  ];
  // An image's layers give every file a new inode, so there the lock is known by its digest.
  const copied = join(scratch, "copied.lock");
  copyFileSync(lock, copied);
  const narrowing = (lock: string): string[] => ["--locked", lock, "--exclude", `${other},*-draft,tag:internal`];
  const [{ built: start }, ...figures] = measure<"built" | "copied" | "baseline">([
    { built: { command: [BINARY, "--version"], isWhole: (stdout) => /\d/.test(stdout) } },
    ...commands.map(([, args, expected, baseline]) => ({
      built: job([...args, ...narrowing(lock)], expected, lockedIndex),
      copied: job([...args, ...narrowing(copied)], expected, lockedIndex),
      ...baseline && { baseline: { ...baseline, every: 7 } },
    })),
  ], rounds);
  printTable(
    [`starts of ${cell(start)}`, "under its lock, with a filter", "with a copy of that lock", "FTS5"],
    figures.map(({ built, copied, baseline }, row) => [
      commands[row][0],
      ...[built, copied].map((figure) => `${ratio(figure, start)} (${cell(figure)})`),
      cell(baseline),
    ]),
  );

  const [{ prompt, search }] = measure([{
    prompt: { command: [BINARY, "prompt", ...source], isWhole: (stdout) => stdout.includes(name) },
    search: job(["search", keywords], '"score"'),
  }], Math.ceil(rounds / 3));
  printTable(["prompt", "search with an index and no lock", "search ÷ prompt"], [
    [cell(prompt), cell(search), ratio(search, prompt)],
  ]);
}
