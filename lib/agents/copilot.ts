/** GitHub's Copilot CLI, and the editor's prompt files. It reads its own files, and most other agents' too. */

import { join } from "node:path";
import type {
  AgentConfig,
  AgentSettings,
  InstructionSpec,
  ProfileContext,
  RuleStyle,
  SourceSpec,
  Switches,
} from "../load/profile.ts";
import type { Dialect } from "../parse/dialect.ts";
import { Unclear } from "../parse/settings.ts";
import { resolveTyped, variable } from "../util/host.ts";
import { splitList } from "../util/text.ts";
import { booleanOf, textOrNull, textsOf } from "../util/values.ts";
import { configFolder, searchedFolders, within } from "./folders.ts";
import { type InstructionStyle, projectFilesIn, userFiles } from "./instructions.ts";
import { localPluginFinder, type Plugin, pluginName, pluginPlace, pluginSwitches } from "./plugins.ts";
import { filesSpec, skillsSpec, sourcesAt, sourcesUp } from "./sources.ts";
import { isStandard, standardName } from "./standard_plugins.ts";
import { namedIn } from "./switches.ts";

const PROJECT_SETTINGS = [".github/copilot/settings.json", ".github/copilot/settings.local.json"];
const PROJECT_SKILLS = [".github/skills", ".agents/skills", ".claude/skills"];
/** Where a plugin keeps its manifest, and a market its list. */
const MANIFEST_FOLDERS = ["", ".github/plugin/", ".plugin/", ".claude-plugin/"];
const OWN_FILE = "copilot-instructions.md";
const AS_IT_STANDS: InstructionStyle = { dropsCopies: true };
const IMPORTING: InstructionStyle = { ...AS_IT_STANDS, format: { imports: { depth: 8, inHtml: true } } };

const CLAUDE_RULES: RuleStyle = { key: "paths", everything: ["**", "**/*", "*"] };
const RULES: RuleStyle = {
  ...CLAUDE_RULES,
  key: "applyTo",
  decide({ excludeAgent }) {
    const excluded = textsOf(excludeAgent).find((agent) => agent === "coding-agent" || agent === "cloud-agent");
    return excluded && `Its "excludeAgent" names ${excluded}. Remove that.`;
  },
};

const withHyphens = (name: string): string => name.replaceAll(" ", "-");
const SKILL_DIALECT: Dialect = { isForgiving: true, nameOf: ({ name }) => withHyphens(name) };
const PROMPT_FILES = filesSpec("templates", { levels: 0, ending: ".prompt.md" }, {
  nameOf: ({ name, written }) => withHyphens(textOrNull(written.name) ?? name.replace(/\.prompt$/, "")),
});
const SUBAGENTS = filesSpec("subagents", {}, {
  nameOf: ({ name }) => name.replace(/\.agent$/, ""),
  skippedBecause: ({ written }) =>
    booleanOf(written["disable-model-invocation"] ?? false) === false && booleanOf(written.infer ?? true)
      ? undefined
      : "Its frontmatter keeps the model from starting it, and so it is no subagent.",
});

export function copilot(context: ProfileContext): AgentConfig {
  const { host, places: { home, projectRoot, withinProject } } = context;
  const own = configFolder(context, "COPILOT_HOME", ".copilot");
  const user = context.settings("user", within(own, "settings.json"));
  const settings = [...user, ...context.settings("project", within(projectRoot, ...PROJECT_SETTINGS))];
  const ignored = user[0]?.restrictingTexts(["ignoredSkillsLocations"]) ?? [];
  const switches = {
    offBecause: ignored instanceof Unclear ? () => ignored.reason : namedIn(settings, ["disabledSkills"], withHyphens),
  };
  const skills = skillsSpec({}, SKILL_DIALECT, switches);
  // Claude Code's commands are skills to Copilot.
  const commands = filesSpec("skills", { levels: 0 }, SKILL_DIALECT, switches);
  const resolved = (paths: string[] = []): string[] => paths.map((path) => resolveTyped(host, path));
  const added = [...resolved(user[0]?.texts("skillDirectories")), ...listedFolders(context, "COPILOT_SKILLS_DIRS")];
  const folders = searchedFolders(context);
  const sources = [
    ...PROJECT_SKILLS.flatMap((name) => sourcesUp(context, folders, [name], skills)),
    ...sourcesAt("user", within(own, "skills"), skills),
    ...sourcesAt("user", variable(host, "COPILOT_HOME") ? [] : within(home, ".agents/skills"), skills),
    ...sourcesAt("user", added, skills),
    ...sourcesUp(context, folders, [".claude/commands"], commands),
    ...sourcesAt("project", within(withinProject, ".github/prompts"), PROMPT_FILES),
    ...sourcesAt("user", within(own, "agents"), SUBAGENTS),
    ...sourcesAt("project", within(withinProject, ".github/agents", ".claude/agents"), SUBAGENTS),
    ...enabledPlugins(context, own, settings).flatMap((plugin) => pluginSources(context, plugin, switches)),
  ];
  const isIgnored = ({ path }: SourceSpec): boolean =>
    !(ignored instanceof Unclear) && resolved(ignored).includes(path);
  const reason = '"ignoredSkillsLocations" names its folder. Delete that entry.';
  return {
    sources: sources.filter((source) => !isIgnored(source)),
    instructions: () => instructionsOf(context, own),
    instructionsBelow: (folder) => inOtherFolder(context, folder),
    unreadSources: () => sources.filter(isIgnored).map((source) => ({ ...source, reason })),
  };
}

function enabledPlugins(context: ProfileContext, own: string | undefined, settings: AgentSettings[]): Plugin[] {
  const { on, isOff } = pluginSwitches(settings);
  const [config] = context.settings("package", within(own, "config.json"));
  // These have what a repeated key replaces.
  const records = config?.restrictingRecords(["installedPlugins"]) ?? [];
  const stopped = records instanceof Unclear
    ? undefined
    : records.filter(({ enabled }) => !booleanOf(enabled ?? true)).map(({ cache_path: root }) => root);
  const installed = (config?.records("installedPlugins") ?? []).flatMap((record) => {
    const [id, root] = [`${record.name}@${record.marketplace}`, textOrNull(record.cache_path)];
    return root && stopped && !stopped.includes(record.cache_path) && !isOff(id)
      ? { id, name: String(record.name), root }
      : [];
  });
  const findLocal = localPluginFinder(context, settings, MANIFEST_FOLDERS.map((folder) => `${folder}marketplace.json`));
  const others = [...on.keys()].filter((id) => !installed.some((plugin) => plugin.id === id));
  return [...installed, ...others.flatMap((id) => findLocal(id) ?? [])];
}

function pluginSources(context: ProfileContext, { name, root, market }: Plugin, switches: Switches): SourceSpec[] {
  const paths = within(root, ...MANIFEST_FOLDERS.map((folder) => `${folder}plugin.json`));
  const place = pluginPlace(context, root, market);
  const [manifest] = context.settings("package", paths, place.reader);
  const standard = manifest?.path === paths[0] && isStandard(manifest) ? manifest : undefined;
  const prefix = standard ? standardName(standard, ["1.0.0", "1.1.0"]) : pluginName(manifest, name);
  if (!prefix) return [];
  // The standard has fixed places, and knows only skills. The rest is in a folder that is Copilot's own.
  const named = (key: string): string[] => !standard && manifest ? manifest.textsOr(key, key) : [key];
  const extras = standard ? join(root, "com.github.copilot") : root;
  // Where two plugins have a skill of one name, each is known by its plugin too.
  const dialect: Dialect = { ...SKILL_DIALECT, aliasOf: (it) => `${prefix}:${it.name}` };
  const subagents = { ...SUBAGENTS, dialect: { ...SUBAGENTS.dialect, prefix, pluginRoot: root } };
  return [
    ...sourcesAt("package", within(root, ...named("skills")), skillsSpec({}, dialect, switches)),
    ...sourcesAt("package", within(extras, "commands"), filesSpec("skills", { levels: 0 }, dialect, switches)),
    ...sourcesAt("package", within(extras, ...named("agents")), subagents),
  ].map((source) => ({ ...source, ...place }));
}

function instructionsOf(context: ProfileContext, own: string | undefined): InstructionSpec[] {
  const { cwd, projectRoot, withinProject } = context.places;
  const ends = [...new Set([projectRoot, cwd])];
  return [
    ...userFiles(within(own, OWN_FILE), IMPORTING),
    ...ends.flatMap((folder) => projectFilesIn(context, folder, [`.github/${OWN_FILE}`], IMPORTING)),
    ...ends.flatMap((folder) => sharedFiles(context, folder)),
    ...withinProject.slice(1, -1).reverse().flatMap((folder) => inOtherFolder(context, folder)),
    ...userFiles(within(own, "instructions"), rules(projectRoot)),
    ...ends.flatMap((folder) => [
      ...projectFilesIn(context, folder, [".github/instructions"], rules(folder)),
      ...projectFilesIn(context, folder, [".claude/rules"], rules(folder, CLAUDE_RULES, ".md")),
    ]),
    ...userFiles(listedFolders(context, "COPILOT_CUSTOM_INSTRUCTIONS_DIRS"), rules(projectRoot)),
  ];
}

/** A folder that is neither the root nor cwd. */
function inOtherFolder(context: ProfileContext, folder: string): InstructionSpec[] {
  return [
    ...projectFilesIn(context, folder, [`.github/${OWN_FILE}`], IMPORTING),
    ...sharedFiles(context, folder, ".claude/CLAUDE.md"),
  ];
}

/** Their names may be in any case. `GEMINI.md` comes last, and has no imports here. */
function sharedFiles(context: ProfileContext, folder: string, ...more: string[]): InstructionSpec[] {
  const present = context.trust.inFolder(folder).folderRefusal(folder) ? [] : context.fs.namesIn(folder);
  const spelt = (usual: string): string =>
    present.includes(usual) ? usual : present.find((name) => name.toLowerCase() === usual.toLowerCase()) ?? usual;
  return [
    ...projectFilesIn(context, folder, [spelt("AGENTS.md"), spelt("CLAUDE.md"), ...more], IMPORTING),
    ...projectFilesIn(context, folder, [spelt("GEMINI.md")], AS_IT_STANDS),
  ];
}

function rules(base: string, style: RuleStyle = RULES, ending: string = ".instructions.md"): InstructionStyle {
  return { allEndingIn: ending, format: { rule: { ...style, base } } };
}

/** The folders that a variable lists, parted by commas. */
function listedFolders({ host }: ProfileContext, name: string): string[] {
  return splitList(variable(host, name) ?? "").map((path) => resolveTyped(host, path));
}
