/** Works out which skill's file a path means, in any form in which a model has been shown it. */

import { basename, isAbsolute, join, posix, relative } from "node:path";
import { isSkillPath } from "../parse/dialect.ts";
import { isVisible, type Skill } from "../parse/skill.ts";
import { usageError } from "../util/diagnostic.ts";
import { inertPath } from "../util/markup.ts";
import { isWithin, withSlashes } from "../util/paths.ts";
import { quote } from "../util/text.ts";
import type { SkillRequest } from "./request.ts";

/** Whether the file may be another skill's, so that the whole catalog is needed. */
export function mayLeaveSkill(name: string | undefined, typed: string): boolean {
  return name === undefined || /(?:^|[\\/])\.\.[\\/]/.test(typed);
}

/** Without a `name`, `typed` must be a whole path. The `file` that it gives is relative to the skill's folder. */
export function fileMeant(
  request: SkillRequest,
  name: string | undefined,
  typed: string,
): { skill: Skill; file: string } {
  const skill = name === undefined ? holderOfLocation(request, typed) : request.skill(name);
  const file = nameInSkill(request, skill, typed);
  return (mayLeaveSkill(skill.name, file) && inOtherSkill(request, skill, file)) || { skill, file };
}

/** Those with a folder of their own that the model may load. */
function loadable(request: SkillRequest): Skill[] {
  return request.catalog.skills.filter((skill) =>
    isSkillPath(skill.path) && (isVisible(skill) || request.invocationOf(skill))
  );
}

function innermost(skills: Skill[]): Skill | undefined {
  return skills.sort((a, b) => b.dir.length - a.dir.length)[0];
}

function holderOfLocation(request: SkillRequest, path: string): Skill {
  const holder = innermost(loadable(request).filter(({ dir }) => isWithin(request.paths.apply(dir), path)));
  if (holder) return holder;
  const cause = `${quote(path)} is in no skill's folder.`;
  throw usageError(request.catalog.host.cwd, cause, "Give the skill's name as well.");
}

/** A model has seen a file's path in the list, where it may be quoted, or after the skill's folder in the body. */
function nameInSkill(request: SkillRequest, skill: Skill, typed: string): string {
  const folder = [request.paths.apply(skill.dir), "{baseDir}", "${CLAUDE_SKILL_DIR}"]
    .find((folder) => typed.startsWith(folder) && /[\\/]/.test(typed.charAt(folder.length)));
  const name = folder ? typed.slice(folder.length + 1).replaceAll("\\", "/") : typed;
  if (request.catalog.store.config.fs.exists(join(skill.dir, name))) return name;
  return request.files(skill).find((file) => [name, `"${name}"`].includes(inertPath(file))) ?? name;
}

/** `../other/FILE`. The other skill lies beside this one, or else has that name, as when each came in its own archive. */
function inOtherSkill(request: SkillRequest, skill: Skill, file: string): { skill: Skill; file: string } | undefined {
  if (isAbsolute(file)) return undefined;
  const [path, skills] = [join(skill.dir, file), loadable(request)];
  const holder = innermost(skills.filter(({ dir }) => isWithin(dir, path)));
  if (holder) return { skill: holder, file: withSlashes(relative(holder.dir, path)) };
  const [, folder, rest] = /^\.\.\/([^/]+)\/(.+)$/s.exec(posix.normalize(file)) ?? [];
  const named = skills.find(({ name, dir }) => name === folder && basename(dir) === folder);
  return named && { skill: named, file: rest };
}
