/** Every method of a warm conversation, through Python, `serve`, the library and MCP. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type ConversationOptions, loadCatalog } from "../../../lib/mod.ts";
import { isVisible } from "../../../lib/parse/skill.ts";
import { BINARY, run as runProgram } from "../../toolchain.ts";
import { median } from "../measure.ts";
import { cell, printTable, type Settings, type Workload } from "../part.ts";
import { Project } from "../turns/project.ts";
import { stepsFor, WAYS } from "../turns/ways.ts";

/** An upload or a tenant's rows are no larger. */
const MOST_UPLOADED = 1000;
/** The first search builds no index, and the second does. */
const WARM_UPS = 2;
/** Deno knows only the second in which a file changed, so the library does not believe a newer one. */
const SETTLING_MS = 2100;

export async function run({ real, seeded, rounds }: Settings): Promise<void> {
  for (const workload of [...real, ...seeded(20, 400, 10_000)]) {
    using project = new Project();
    const isLarge = workload.skills > MOST_UPLOADED;
    const forms = { "in folders": { skills: [workload.folder] }, ...isLarge ? {} : uploaded(workload, project) };
    await sleep(SETTLING_MS);
    for (const [form, sources] of Object.entries(forms)) {
      const steps = stepsFor(workload.sample);
      const rows = steps.map(({ label }) => [label]);
      for (const open of Object.values(WAYS)) {
        await using way = await open(project.options(sources), project);
        const times = [];
        for (let round = 0; round < WARM_UPS + (isLarge ? rounds / 4 : rounds); round++) {
          times.push(await way.converse(steps));
        }
        for (const [at, row] of rows.entries()) {
          const taken = times.slice(WARM_UPS).flatMap((ofSteps) => ofSteps[at] ?? []);
          row.push(cell(taken.length > 0 ? { milliseconds: median(taken) } : undefined));
        }
      }
      printTable([`${workload.label}, ${form}`, ...Object.keys(WAYS)], rows);
    }
  }
}

/** The same skills in one archive, and as inline skills. */
function uploaded({ folder }: Workload, project: Project): Record<string, ConversationOptions> {
  const skills = loadCatalog({ env: {}, skills: [folder], scope: [] }).skills.filter(isVisible);
  const archive = join(project.top, "skills.zip");
  const flags = ["--quiet", "--scope", "", "--skills", folder, "--to", archive];
  runProgram([BINARY, "export", ...flags, "--", ...skills.map(({ name }) => name)]);
  const rows = skills.map(({ name, path }) => [name, { "SKILL.md": readFileSync(path, "utf8") }]);
  return { "in an archive": { skills: [archive] }, inline: { inlineSkills: Object.fromEntries(rows) } };
}
