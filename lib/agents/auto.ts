/**
 * `--as auto`: pi's set-up, and what the project itself holds for any other agent. It runs on every call that has no
 * `--as`, so an agent's profile is asked only if the project has one of that agent's files.
 */

import { basename, dirname, join } from "node:path";
import type { FileSystem } from "../fs/file_system.ts";
import { isHome } from "../fs/git.ts";
import type { AgentConfig, InstructionSpec, Profile, ProfileContext, SourceSpec } from "../load/profile.ts";
import { SHARED_SKILLS } from "../load/walk_rules.ts";
import { type Agent, FOLDER_ONLY_AGENTS } from "../util/names.ts";
import { isWithin } from "../util/paths.ts";
import { groupBy, memoized, once } from "../util/values.ts";
import { isRuleSource } from "./cursor.ts";
import { within } from "./folders.ts";
import { firstOf } from "./instructions.ts";
import { PI_FOLDERS } from "./pi/profile.ts";
import { withTheirSwitches } from "./shared_folder.ts";
import { SKILL_FOLDERS } from "./skill_folders.ts";
import { sourcesAt } from "./sources.ts";
import { allSwitches } from "./switches.ts";

interface OtherAgent {
  agent: Agent;
  /** The names in a folder that show it to have a set-up for the agent. */
  signs: string[];
  /** A folder's first such file is read if it has none of pi's. */
  instructions?: string;
  /** Only the rules of the first agent that has any are read. */
  rules?: string;
}

/** In order of rank. */
const OTHERS: OtherAgent[] = [
  { agent: "claude", signs: [".claude"], instructions: ".claude/CLAUDE.md", rules: ".claude/rules" },
  { agent: "codex", signs: [".codex"] },
  { agent: "gemini", signs: [".gemini"], instructions: "GEMINI.md" },
  {
    agent: "copilot",
    signs: [".github"],
    instructions: ".github/copilot-instructions.md",
    rules: ".github/instructions",
  },
  { agent: "opencode", signs: [".opencode", "opencode.json", "opencode.jsonc"] },
  { agent: "cursor", signs: [".cursor"], instructions: ".cursorrules", rules: ".cursor/rules" },
];

export function withProjectSetUp(
  context: ProfileContext,
  pi: AgentConfig,
  profiles: Record<Agent, Profile>,
): AgentConfig {
  const { fs, places: { withinProject, projectRoot } } = context;
  const piAlone = (cause: string, sources: SourceSpec[] = pi.sources): AgentConfig => (
    { ...pi, sources, choice: { addsOthers: false, reason: `${cause}, so only pi's set-up is read.` } }
  );
  if (!context.keeps("project")) return piAlone("--scope leaves out the project");
  if (withinProject.some((folder) => isHome(fs, context.host, folder))) {
    return piAlone("Home holds the user's own folders");
  }

  const configOf = memoized((agent: Agent) => profiles[agent](projectOnly(context)));
  const instructionsOf = memoized((agent: Agent) => configOf(agent).instructions());
  const firstWithRules = (folders: string[]): OtherAgent | undefined =>
    OTHERS.find(({ rules }) => rules && within(folders, rules).some((path) => fs.holdsAnything(path)));
  const withRules = firstWithRules(withinProject);
  const withRulesIn = (folder?: string): OtherAgent | undefined =>
    withRules ?? (folder && !withinProject.includes(folder) ? firstWithRules([folder]) : undefined);

  /** All that the other agents would read in the project, or in one folder below cwd. */
  const sourcesIn = (below?: string): SourceSpec[] => {
    const present = OTHERS.filter(({ signs }) => within(below ?? withinProject, ...signs).some((it) => fs.lstat(it)));
    return present.flatMap(({ agent }) =>
      (below ? configOf(agent).sourcesBelow?.(below) ?? [] : configOf(agent).sources)
        .filter(({ scope, path }) => scope !== "user" && isWithin(projectRoot, path))
        .filter((spec) => fs.lstat(spec.path) && (!isRuleSource(spec) || agent === withRulesIn(below)?.agent))
        .map((spec): SourceSpec => ({ ...spec, agent, scope: "project", fromProject: true, mayRepeat: true }))
    );
  };

  /** One file, since teams keep the same text for several agents, and then the rules. */
  const instructionsIn = (folder: string): InstructionSpec[] => {
    const asReadBy = (agent: Agent, name?: string): InstructionSpec[] => {
      const path = name && join(folder, name);
      if (!path || !fs.lstat(path)) return [];
      const specs = withinProject.includes(folder) ? instructionsOf(agent) : configOf(agent).instructionsBelow(folder);
      return specs.filter((spec) => spec.path === path).map((spec) => ({ ...spec, agent }));
    };
    const ofPi = pi.instructionsBelow(folder).map((spec) => {
      // It keeps its text as pi has it, and gains only the imports and the off switch of its own agent.
      const [theirs] = basename(spec.path) === "CLAUDE.md" ? asReadBy("claude", "CLAUDE.md") : [];
      return theirs ? { ...spec, offBecause: theirs.offBecause, format: { imports: theirs.format?.imports } } : spec;
    });
    const ofOthers = firstOf(folder, OTHERS.flatMap(({ agent, instructions }) => asReadBy(agent, instructions)))
      .map((spec) => ({ ...spec, slotsOf: "pi" as const }));
    const other = withRulesIn(folder);
    return [...ofPi, ...ofOthers, ...other ? asReadBy(other.agent, other.rules) : []];
  };

  const shared = within(withinProject, ".agents/skills");
  const theirs = once(sourcesIn);
  const sources = pi.sources.map((spec) =>
    shared.includes(spec.path) && fs.lstat(spec.path) ? withTheirSwitches(spec, theirs()) : spec
  );
  const piFolder = within(withinProject, ...PI_FOLDERS).find((path) => fs.exists(path));
  if (piFolder) return piAlone(`The project has ${basename(piFolder)}`, sources);

  const [ours, others] = [true, false].map((side) => sources.filter(({ scope }) => (scope === "project") === side));
  const added = [...readOnce(fs, theirs().filter(({ path }) => !shared.includes(path))), ...folderOnlySources(context)];
  const isReplaced = ({ role, scope, path }: InstructionSpec): boolean =>
    !role && scope === "project" && withinProject.includes(dirname(path));
  const agents = [...new Set(added.map(({ agent, also }) => also ?? agent))].join(", ") || "nothing";
  const rules = withRules ? ` The rules are those of ${withRules.agent}, the first agent that has any.` : "";
  const reason = `The project has no .pi or .rpi, so pi's set-up gains what it holds for other agents: ${agents}. ` +
    `One instruction file is read in each folder.${rules}`;
  return {
    ...pi,
    sources: [...[...ours, ...added].map(sharingSwitches), ...others],
    instructions: () => [
      ...pi.instructions().filter((spec) => !isReplaced(spec)),
      ...withinProject.toReversed().flatMap(instructionsIn),
    ],
    instructionsBelow: instructionsIn,
    sourcesBelow: (folder) => readOnce(fs, sourcesIn(folder)).map(sharingSwitches),
    choice: { addsOthers: true, reason },
  };
}

/**
 * A real folder is read by the first agent that has it. Another agent's switches hold there if its own folder is a link
 * to that one, but not if it only borrows the folder, as several do Claude Code's.
 */
function readOnce(fs: FileSystem, specs: SourceSpec[]): SourceSpec[] {
  const byFolder = groupBy(specs, (spec) => spec.inline ?? fs.canonical(spec.path));
  return Array.from(byFolder.values(), ([first, ...later]) => {
    const owners = [first, ...later.filter(({ path }) => path !== first.path)];
    return { ...first, switches: allSwitches(owners.map(({ switches }) => switches)) };
  });
}

function sharingSwitches(spec: SourceSpec): SourceSpec {
  return { ...spec, sharesSwitches: true };
}

function folderOnlySources({ fs, places }: ProfileContext): SourceSpec[] {
  return FOLDER_ONLY_AGENTS.flatMap((also) => {
    const paths = within(places.withinProject, ...SKILL_FOLDERS[also].project).filter((path) => fs.lstat(path));
    return sourcesAt("project", paths, { kind: "skills", rules: SHARED_SKILLS, also, mayRepeat: true });
  });
}

/** The same run on a machine that holds nothing but the project. */
function projectOnly(context: ProfileContext): ProfileContext {
  const { projectRoot, withinProject } = context.places;
  return {
    ...context,
    isProjectOnly: true,
    places: { ...context.places, home: undefined, upwards: withinProject },
    keeps: () => true,
    settings(scope, paths, reader) {
      if (scope === "project") return context.settings(scope, paths, reader);
      return scope === "user" ? [] : context.settings("project", paths.filter((path) => isWithin(projectRoot, path)));
    },
  };
}
