/** What lies in an agent's folder of skills and is meant as one, in a form or at a depth that the agent passes over. */

import { basename, dirname, join, relative, sep } from "node:path";
import { isArchiveName } from "../../fs/zip.ts";
import { withOptions } from "../../load/config.ts";
import { Layout } from "../../load/layout.ts";
import type { Source } from "../../load/profile.ts";
import { type FoundFile, isSkillPath, SKILL_FILE } from "../../parse/dialect.ts";
import { DISCARD } from "../../util/diagnostic.ts";
import { ancestors, isMarkdown, isWithin } from "../../util/paths.ts";
import { memoized, once } from "../../util/values.ts";
import type { ProjectRule } from "../document.ts";
import { isUnderAny } from "../load.ts";
import { agentFolderOf, isPluginFolder } from "../places.ts";
import { firstOfEach, type Project } from "../project.ts";
import { hasSkillKeys } from "../targets.ts";

/** A name that keeps a file out of the way on purpose, tells of the skills, or is what a `SKILL.md` is made from. */
const SET_ASIDE =
  /^[._]|^(?:archived?|backups?|deprecated|disabled|old|examples?|templates?|readme|index|changelog|licen[cs]e)\b|^skill\.\w+\.md$|template\.md$/i;

type Misplacement = [form: string, hint: string];

export const misplacedSkill: ProjectRule = {
  code: "misplaced-skill",
  why: "The agent passes the file over and says nothing, so its author believes that the skill is in use.",
  *find({ project, scope }) {
    const { fs, root } = project;
    if (!scope.some((path) => agentFolderOf(path) || fs.isFolder(path))) return;
    const files = project.filesOutsideSkills().filter(({ path }) => isMarkdown(path) || isArchiveName(path));
    const skillFolders = new Set(files.filter(({ path }) => isSkillPath(path)).map(({ dir }) => dir));
    const isAsked = isUnderAny(fs, scope);
    const sources = skillSources(project, files).map((source) => {
      // The listing enters no linked folder, so it has the files of such a source where they really are.
      const top = project.shownPath({ path: source.path, realPath: fs.canonical(source.path) });
      const holdsSkills = once(() => [...skillFolders].some((folder) => dirname(folder) === top));
      return { ...source, top, holdsSkills };
    });
    const isInSkill = memoized((folder) => ancestors(folder).some((it) => it !== root && skillFolders.has(it)));

    for (const file of files) {
      const { path, dir } = file;
      const missedBy = sources.filter(({ top }) => isWithin(top, path)).flatMap((source) => {
        const fault = misplacementOf(file, source, project);
        const isLoaded = (): boolean => project.readingsOf(file).some(({ agent }) => agent === source.agent);
        return fault && !isInSkill(dirname(dir)) && isAsked(path) && !isLoaded() ? { agent: source.agent, fault } : [];
      });
      if (missedBy.length === 0) continue;
      const [form, hint] = missedBy[0].fault;
      const agents = firstOfEach(missedBy, ({ agent }) => agent).map(({ agent }) => agent).join(", ");
      yield { path, cause: `This skill is ${form}, so it is not loaded by ${agents}.`, hint };
    }
  },
};

/** The folders of skills that an agent owns, or that it shares and is in use for. */
function skillSources(project: Project, files: FoundFile[]): Source[] {
  const layout = new Layout(withOptions(project.config, { as: project.agents }), DISCARD);
  const bases = new Set(files.flatMap(({ path }) => agentFolderOf(path)?.base ?? []));
  const nested = [...bases].filter((base) => !layout.places.upwards.includes(base));
  return [...layout.sources, ...layout.sourcesBelow(nested)].filter((source) =>
    source.kind === "skills" && source.rules.skillFiles !== "plain" && project.fs.isFolder(source.path) &&
    (project.isOwnPlace(source.agent, source.path) || project.setUps().has(source.agent))
  );
}

function misplacementOf(
  { path, dir }: FoundFile,
  { top, rules, reader, holdsSkills }: Source & { top: string; holdsSkills(): boolean },
  project: Project,
): Misplacement | undefined {
  const { fs } = project;
  const names = path.slice(top.length + 1).split(sep);
  const depth = names.length - 1;
  const isInReach = isSkillPath(path) && depth > 0 && depth <= (rules.levels ?? Infinity);
  if (isInReach || names.some((name) => SET_ASIDE.test(name)) || isPluginFolder(fs, join(top, names[0]))) return;

  const name = isSkillPath(path) && depth > 0 ? basename(dir) : basename(path).replace(/\.[^.]*$/, "");
  const rightFolder = join(top, isSkillPath(path) && depth === 0 ? "NAME" : depth === 1 ? names[0] : name);
  const rightFile = relative(project.root, join(rightFolder, SKILL_FILE));
  // Beside the skill itself, it is a copy to hand out, or what is left of a move.
  if (dir !== join(rightFolder, name) && fs.exists(join(rightFolder, SKILL_FILE))) return;
  if (isArchiveName(path)) return depth > 1 ? undefined : ["an archive", `Unpack it, so that there is a ${rightFile}.`];
  if (isSkillPath(path) && depth > 0) return ["too many folders deep", `Move its folder, so that it is ${rightFile}.`];
  if (depth > 1 || (depth === 0 && rules.otherFiles !== "none")) return;
  // Among real skills, a page with no frontmatter is more often a note that they share.
  const isMeant = hasSkillKeys(reader, path) || (depth === 0 && !holdsSkills() && /^[a-z]/.test(name));
  return isMeant && !isSentTo(path, project) ? ["a loose file", `Move it to ${rightFile}.`] : undefined;
}

/** A model reads a page that its instructions name, wherever that is. */
function isSentTo(path: string, project: Project): boolean {
  const name = project.nameOf(path);
  return project.prompts().some(({ parts }) => parts.some(({ content }) => content?.includes(name)));
}
