/** Cursor. All of this is from its documentation. */

import type { AgentConfig, InstructionSpec, ProfileContext, RuleStyle, Source, SourceSpec } from "../load/profile.ts";
import type { Scope } from "../util/names.ts";
import { booleanOf, textOrNull, textsOf } from "../util/values.ts";
import { within } from "./folders.ts";
import { projectFilesIn } from "./instructions.ts";
import { filesSpec, type KindSpec, pathName, skillsSpec, sourcesAt } from "./sources.ts";

const OWN_SKILLS = [".cursor/skills", ".agents/skills"];
const BORROWED_SKILLS = [".claude/skills", ".codex/skills"];
const SUBAGENT_FOLDERS = [".cursor/agents", ".claude/agents", ".codex/agents"];

const COMMANDS = filesSpec("templates", {}, { nameOf: pathName });
const SUBAGENTS: KindSpec = { ...filesSpec("subagents", {}, { isForgiving: true }), mayRepeat: true };

const RULES: RuleStyle = {
  key: "globs",
  decide({ alwaysApply, description }, hasGlobs) {
    if (booleanOf(alwaysApply)) return true;
    if (hasGlobs) return undefined;
    return textOrNull(description)
      ? "It has only a description, and so is offered to the model as a skill."
      : 'Cursor reads such a rule only if the user names it. Give it a description, "globs" or "alwaysApply: true".';
  },
};

/** The model is told of a rule that has only a description, and may ask for its text. That is what a skill is. */
const RULES_ON_REQUEST = filesSpec("skills", { ending: ".mdc" }, {
  nameOf: pathName,
  skippedBecause: ({ written: { alwaysApply, globs, description } }) =>
    booleanOf(alwaysApply) || textsOf(globs).length > 0 || !textOrNull(description)
      ? "A rule is offered as a skill if it has a description, and neither globs nor alwaysApply."
      : undefined,
});

export function cursor(context: ProfileContext): AgentConfig {
  const { home, cwd, withinProject } = context.places;
  const skillsIn = (scope: Scope, folder: string | undefined, names: string[], base: string): SourceSpec[] =>
    sourcesAt(scope, within(folder, ...names), {
      ...skillsSpec({}),
      waits: { keys: ["paths", "globs"], base },
      mayRepeat: names === BORROWED_SKILLS,
    });
  const inFolder = (base: string): InstructionSpec[] => [
    ...projectFilesIn(context, base, [".cursorrules"], { fileType: ".cursorrules" }),
    ...projectFilesIn(context, base, ["AGENTS.md", "CLAUDE.md"]),
    ...projectFilesIn(context, base, [".cursor/rules"], {
      allEndingIn: ".mdc",
      fileType: ".mdc",
      format: { rule: { ...RULES, base } },
    }),
  ];
  return {
    sources: [
      ...[OWN_SKILLS, BORROWED_SKILLS].flatMap((names) =>
        withinProject.flatMap((folder) => skillsIn("project", folder, names, folder))
      ),
      ...sourcesAt("project", within(withinProject, ".cursor/rules"), RULES_ON_REQUEST),
      ...[OWN_SKILLS, BORROWED_SKILLS].flatMap((names) => skillsIn("user", home, names, cwd)),
      ...sourcesAt("project", within(withinProject, ".cursor/commands"), COMMANDS),
      ...sourcesAt("user", within(home, ".cursor/commands"), COMMANDS),
      ...sourcesAt("project", within(withinProject, ...SUBAGENT_FOLDERS), SUBAGENTS),
      ...sourcesAt("user", within(home, ...SUBAGENT_FOLDERS), SUBAGENTS),
    ],
    instructions: () => withinProject.toReversed().flatMap(inFolder),
    instructionsBelow: inFolder,
    sourcesBelow: (folder) => [
      ...skillsIn("project", folder, OWN_SKILLS, folder),
      ...sourcesAt("project", within(folder, ".cursor/rules"), RULES_ON_REQUEST),
    ],
  };
}

/** True for a source of skills that are really rules. */
export function isRuleSource({ rules }: Pick<Source, "rules">): boolean {
  return rules === RULES_ON_REQUEST.rules;
}
