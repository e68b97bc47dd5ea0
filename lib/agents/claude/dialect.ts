/** How Claude Code reads skills, commands and subagents, its own and a plugin's alike. */

import { basename, join } from "node:path";
import type { GlobStyle, Switches } from "../../load/profile.ts";
import { type Candidate, type Dialect, isSkillPath, SKILL_FILE } from "../../parse/dialect.ts";
import { withSlashes } from "../../util/paths.ts";
import { type FileInSource, filesSpec, type KindSpec, pathName, skillsSpec } from "../sources.ts";

/** How `paths` is read, in a rule and in a skill. */
export const CLAUDE_GLOBS: GlobStyle = {
  everything: ["**"],
  respell: (glob) => glob.replace(/(?<=.)\/\*\*$/, ""),
  ignoresCase: true,
};

/** To Claude Code a command is a skill that has no folder. Either is known by its place, whatever its `name`. */
const SHARED: Dialect = {
  isForgiving: true,
  argumentStyle: "claude",
  usageKey: "when_to_use",
  aliasOf: commandName,
};

/** `base` is the folder that a skill's `paths` start from. */
export function claudeSkills(base: string, dialect: Dialect, switches?: Switches): KindSpec {
  const rootIsShared = !dialect.pluginRoot;
  const reading = { ...SHARED, ...dialect, skippedBecause: rootIsShared ? lacksFolder : undefined };
  const spec = skillsSpec({ levels: 1, skipDotNames: false, rootIsShared }, reading, switches);
  return { ...spec, waits: { ...CLAUDE_GLOBS, keys: ["paths"], base } };
}

export function claudeCommands(dialect: Dialect, switches?: Switches): KindSpec {
  const reading = { ...SHARED, yieldsToSkills: true, offersTemplates: true, nameOf: commandName, ...dialect };
  return filesSpec("templates", {}, { ...reading, skippedBecause: besideSkillFile }, switches);
}

/** What is typed after the slash. A folder with a `SKILL.md` is one command, named by the folder. */
export function commandName({ source, file }: FileInSource): string {
  if (!isSkillPath(file.path)) return pathName({ source, file }, ":");
  return withSlashes(file.dir.slice(source.path.length + 1)).replaceAll("/", ":") || basename(file.dir);
}

function lacksFolder({ file, source }: Candidate): string | undefined {
  if (file.dir === source.path) return "Claude Code reads a skill only from a folder of its own. Move it into one.";
}

function besideSkillFile({ file, source: { reader } }: Candidate): string | undefined {
  if (isSkillPath(file.path) || !reader.fs.exists(join(file.dir, SKILL_FILE))) return undefined;
  return `Its folder has a ${SKILL_FILE}, which is that folder's only command. Move it out.`;
}
