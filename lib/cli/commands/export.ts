import { Buffer } from "node:buffer";
import { pickOptions } from "../../options/check.ts";
import { exportSkills } from "../../use/export.ts";
import { MARK_KEYS } from "../../use/marks.ts";
import { readSkills, type SkillFiles } from "../../use/skill_files.ts";
import { usageError } from "../../util/diagnostic.ts";
import { plural } from "../../util/text.ts";
import { addDiagnostics, type Invocation, type Outcome } from "../invocation.ts";
import { openCatalogFor } from "../narrow_load.ts";
import type { Screen } from "../terminal.ts";

/** As base64 in JSON, a file takes several times its size in memory. */
const MAX_PRINTED_BYTES = 64 * 2 ** 20;

export function run(invocation: Invocation): Outcome {
  const { args: names, flags, host } = invocation;
  if (flags.to === undefined && !flags.json) {
    throw usageError(host.cwd, "There is nowhere to write to.", "Give --to PATH, or --json to print the files.");
  }
  const [catalog, marks] = [openCatalogFor(invocation, names), pickOptions(flags, MARK_KEYS)];
  const report = (skills: SkillFiles[]): void => addDiagnostics(invocation, skills.flatMap((it) => it.diagnostics));
  if (flags.to === undefined) {
    const skills = readSkills(catalog, names, marks, MAX_PRINTED_BYTES).map(([, skill]) => skill);
    report(skills);
    return { json: () => ({ skills: skills.map(withContents) }), text: () => "" };
  }

  const { path, skills } = exportSkills(catalog, names, flags.to, marks);
  report(skills);
  const written = skills.map(({ name, folder, files }) => (
    { name, folder, files: files.map(({ path, executable }) => ({ path, executable })) }
  ));
  const text = (screen: Screen): string =>
    skills.map(({ folder, files }) => `Wrote ${folder}/, with ${plural(files.length, "file")}, to ${path}`)
      .map((line) => `${screen.prose(line)}\n`).join("");
  return { json: () => ({ path, skills: written }), text, explains: "not-exported" };
}

function withContents({ name, files }: SkillFiles): object {
  return {
    name,
    files: files.map(({ path, executable, data }) => ({
      path,
      executable,
      base64: Buffer.from(data).toString("base64"),
    })),
  };
}
