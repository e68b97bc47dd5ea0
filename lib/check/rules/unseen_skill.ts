/** An agent that the project is set up for, and that finds none of the project's skills. */

import { basename, dirname, join } from "node:path";
import { withOptions } from "../../load/config.ts";
import { type Entry, ofKind, type SkillEntry } from "../../load/entry.ts";
import { load } from "../../load/load.ts";
import { isSkillPath, SKILL_FILE } from "../../parse/dialect.ts";
import { type AgentName, agentsOf, FOLDER_ONLY_AGENTS } from "../../util/names.ts";
import { isWithin } from "../../util/paths.ts";
import { grouped } from "../../util/text.ts";
import { groupBy, once } from "../../util/values.ts";
import type { Link, ProjectRule } from "../document.ts";
import type { Project } from "../project.ts";

/** Every agent reads this folder but Claude Code. */
const SHARED_FOLDER = ".agents/skills";
const CLAUDE_FOLDER = ".claude/skills";
const MOST_PLACES = 3;

export const unseenSkill: ProjectRule = {
  code: "unseen-skill",
  why: "Each agent reads only certain folders, so part of the team works without the skills and is never told.",
  *find({ project, scope }) {
    const { fs, root, config: { host } } = project;
    // From a folder below, an agent rightly sees less.
    if (host.cwd !== root || !scope.some((path) => fs.canonical(path) === fs.canonical(root))) return;
    const skills = once(() => skillsInUse(project));
    for (const [agent, path] of project.setUps()) {
      const folder = join(root, agent === "claude" ? CLAUDE_FOLDER : SHARED_FOLDER);
      // An ignored folder is one that each machine fills for itself.
      if (project.viewOf(agent).entries.some(standsForSkill) || project.isIgnored(join(folder, "any"))) continue;
      const unseen = skills().filter(([skill]) => !isSwitchedOffIn(folder, skill, agent, project));
      if (unseen.length === 0) continue;
      const places = [...new Set(unseen.map(([{ dir }]) => project.nameOf(dirname(dir))))].slice(0, MOST_PLACES).join(
        ", ",
      );
      const which = unseen.length === 1
        ? "does not see its skill"
        : `sees none of its ${grouped(unseen.length)} skills`;
      const links = unseen.filter((copies) => staysHiddenIn(folder, copies))
        .map(([{ dir }]): Link => ({ path: join(folder, basename(dir)), target: dir }));
      yield {
        path,
        cause: `The project is set up for ${agent}, which ${which} in ${places}.`,
        hint: `Link each skill's folder into ${project.nameOf(folder)}.`,
        subject: agent,
        links,
      };
    }
  },
};

/** A dead link or an unreadable folder has a finding of its own. A rule that is offered as a skill is none. */
function standsForSkill({ kind, path, source }: Entry): boolean {
  return kind === "path" ? source.kind === "skills" : kind === "skill" && isSkillPath(path);
}

/** The skills that come with the project and that no agent has switched off, each as every agent has it. */
function skillsInUse(project: Project): SkillEntry[][] {
  const views = agentsOf({ as: ["all"] }).map((agent) => project.viewOf(agent));
  const borrowed = load(withOptions(project.config, { as: ["pi"], also: FOLDER_ONLY_AGENTS })).store.entries;
  const entries = [...views.flatMap(({ entries, nested }) => entries.filter((it) => !nested.has(it))), ...borrowed];
  const skills = ofKind(entries, "skill").filter(({ path }) => isSkillPath(path));
  const off = new Set(skills.filter(({ isOff, value }) => isOff || value?.enabled === false).map(folderName));
  const isShipped = ({ path, realPath }: SkillEntry): boolean =>
    isWithin(project.layout.trust.realRoot, realPath) && !project.isIgnored(path) && !project.isIgnored(realPath);
  const active = skills.filter((skill) => skill.fate === "active" && !off.has(folderName(skill)) && isShipped(skill));
  return [...groupBy(active, folderName).values()];
}

function folderName({ dir }: SkillEntry): string {
  return basename(dir);
}

/** Whether the agent's own settings would keep the skill out, if it were linked into `folder`. */
function isSwitchedOffIn(folder: string, skill: SkillEntry, agent: AgentName, project: Project): boolean {
  const source = project.viewOf(agent).sources.find(({ kind, path }) => kind === "skills" && path === folder);
  const dir = join(folder, folderName(skill));
  return !!source?.switches?.offBecause?.({ ...skill, dir, path: join(dir, SKILL_FILE) }, source);
}

/**
 * A link must not offer a model what is kept from it now. One agent's settings do not bind another, and some of those
 * that read the shared folder have no `disable-model-invocation`.
 */
function staysHiddenIn(folder: string, copies: SkillEntry[]): boolean {
  const heedsKey = basename(dirname(folder)) === dirname(CLAUDE_FOLDER);
  return copies.every(({ hiddenBecause, globs, value }) =>
    globs || (!hiddenBecause && (heedsKey || !value?.disableModelInvocation))
  );
}
