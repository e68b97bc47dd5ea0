/** Gemini CLI. */

import { dirname, join, resolve } from "node:path";
import type { AgentConfig, AgentSettings, InstructionSpec, ProfileContext } from "../load/profile.ts";
import type { Dialect } from "../parse/dialect.ts";
import { type Settings, Unclear } from "../parse/settings.ts";
import { pathVariable, resolveTyped } from "../util/host.ts";
import { child, withSlashes } from "../util/paths.ts";
import { textOrNull } from "../util/values.ts";
import { adminFolder, configFolder, within } from "./folders.ts";
import { instructionNames, type InstructionStyle, projectFilesIn, userFiles } from "./instructions.ts";
import { pluginName } from "./plugins.ts";
import { filesSpec, type KindSpec, lacksName, pathName, skillsSpec, sourcesAt, tomlWithBody } from "./sources.ts";
import { anySwitch, lastBoolean, layered, namedIn, type OffBecause } from "./switches.ts";

const CONTEXT_FILE = "GEMINI.md";
const WITH_IMPORTS: InstructionStyle = { format: { imports: { depth: 5, inHtml: true } } };

const plainName = (name: string): string => name.replace(/[:\\/<>*?"|]/g, "-");
const SKILL_DIALECT: Dialect = { nameOf: ({ name }) => plainName(name), neverHides: true };
const SUBAGENT_DIALECT: Dialect = {
  skippedBecause: (it) => pathName(it).startsWith("_") ? 'Gemini skips a name that starts with "_".' : lacksName(it),
};

export function gemini(context: ProfileContext): AgentConfig {
  const { cwd, withinProject } = context.places;
  // Gemini reads only the working folder. `auto` reads shared skills up to the root, and needs their switches too.
  const folders = context.isProjectOnly ? withinProject : [cwd];
  // The variable stands for home itself, and so moves `.agents` too.
  const home = configFolder(context, "GEMINI_CLI_HOME", "");
  const [own] = within(home, ".gemini");
  const settings = allSettings(context, folders, home);
  const toggle = (keysFor: (name: string) => string[]): OffBecause | undefined =>
    layered(context, settings, (files) => lastBoolean(files, keysFor));
  const disabled = namedIn(settings, ["skills", "disabled"], (name) => plainName(name).toLowerCase());
  const skills = skillsSpec({ levels: 1 }, SKILL_DIALECT, {
    offBecause: anySwitch(toggle(() => ["skills", "enabled"]), disabled),
  });
  const subagents = filesSpec("subagents", { levels: 0 }, SUBAGENT_DIALECT, {
    offBecause: anySwitch(
      toggle(() => ["experimental", "enableAgents"]),
      toggle((name) => ["agents", "overrides", name, "enabled"]),
    ),
  });
  const extensions = within(own, "extensions").flatMap((folder) => extensionsIn(context, folder));
  const roots = extensions.map(({ root }) => root);
  const names = contextNames(context, settings).sort();
  // The project's names do not count in the user's folders, or a clone could name any file there.
  const usersNames = contextNames(context, settings.filter(({ scope }) => scope === "user"));
  const included = (file: AgentSettings): InstructionSpec[] => {
    const directories = file.texts("context", "includeDirectories").map((path) => resolveTyped(context.host, path));
    const paths = within(directories, ...file.scope === "user" ? usersNames : names);
    return userFiles(paths, { ...WITH_IMPORTS, scope: file.scope, reader: file.reader });
  };
  const inFolder = (folder: string): InstructionSpec[] => projectFilesIn(context, folder, names, WITH_IMPORTS);
  return {
    sources: [
      ...sourcesAt("project", within(folders, ".agents/skills", ".gemini/skills"), skills),
      ...sourcesAt("user", within(home, ".agents/skills", ".gemini/skills"), skills),
      ...sourcesAt("package", within(roots, "skills"), skills),
      ...sourcesAt("project", within(folders, ".gemini/commands"), commandsOf("workspace")),
      ...sourcesAt("user", within(own, "commands"), commandsOf("user")),
      ...extensions.flatMap(({ name, root }) => sourcesAt("package", within(root, "commands"), commandsOf(name))),
      ...sourcesAt("project", within(folders, ".gemini/agents"), subagents),
      ...sourcesAt("user", within(own, "agents"), subagents),
      ...sourcesAt("package", within(roots, "agents"), subagents),
    ],
    instructions: () => [
      ...userFiles(within(own, ...usersNames), WITH_IMPORTS),
      ...userFiles(extensions.flatMap(({ contextFiles }) => contextFiles), { ...WITH_IMPORTS, scope: "package" }),
      ...settings.flatMap(included),
      ...withinProject.toReversed().flatMap(inFolder),
    ],
    instructionsBelow: inFolder,
  };
}

/** Lowest first. An administrator has one file of defaults, and one that outranks all others. */
function allSettings(context: ProfileContext, folders: string[], home: string | undefined): AgentSettings[] {
  const { host, settings } = context;
  const admin = pathVariable(host, "GEMINI_CLI_SYSTEM_SETTINGS_PATH") ??
    within(adminFolder(context, "gemini-cli", "GeminiCli", "C:\\ProgramData\\gemini-cli"), "settings.json")[0];
  const defaults = pathVariable(host, "GEMINI_CLI_SYSTEM_DEFAULTS_PATH") ??
    (admin && join(dirname(admin), "system-defaults.json"));
  return [
    ...settings("user", [...within(defaults, ""), ...within(home, ".gemini/settings.json")]),
    ...settings("project", within(folders.filter((it) => it !== home).reverse(), ".gemini/settings.json")),
    ...settings("user", within(admin, "")),
  ];
}

/** Commands are TOML files. One whose name is taken is known by its owner, as `user.deploy`. */
function commandsOf(owner: string): KindSpec {
  return filesSpec("templates", { ending: ".toml" }, {
    argumentStyle: "gemini",
    nameOf: (candidate) => pathName(candidate, ":"),
    aliasOf: (candidate) => `${owner}.${pathName(candidate, ":")}`,
    parseText: tomlWithBody("prompt"),
  });
}

function contextNames(context: ProfileContext, settings: AgentSettings[]): string[] {
  const lists = settings.map((file) => instructionNames(context, file, "context", "fileName"));
  return [...new Set([...lists.findLast((names) => names.length > 0) ?? [], CONTEXT_FILE])];
}

/** The extensions that are switched on here. */
function extensionsIn(
  context: ProfileContext,
  folder: string,
): { name: string; root: string; contextFiles: string[] }[] {
  const read = (...names: string[]): Settings | undefined => context.settings("package", [resolve(...names)])[0];
  const enablement = read(folder, "extension-enablement.json");
  return context.fs.namesIn(folder).flatMap((entry) => {
    const install = read(folder, entry, ".gemini-extension-install.json");
    const root = resolve(folder, (install?.at("type") === "link" && textOrNull(install.at("source"))) || entry);
    const manifest = read(root, "gemini-extension.json");
    if (!manifest || manifest.isBroken) return [];
    const name = pluginName(manifest, entry);
    const contextFiles = within(root, ...manifest.textsOr("contextFileName", CONTEXT_FILE));
    const overrides = enablement?.restrictingTexts([textOrNull(manifest.at("name")) ?? entry, "overrides"], /!/) ?? [];
    return isSwitchedOn(overrides, context.host.cwd) ? { name, root, contextFiles } : [];
  });
}

/** Each override is a folder, with `*` for all below it and `!` for off. The last that matches counts. */
function isSwitchedOn(overrides: string[] | Unclear, cwd: string): boolean {
  if (overrides instanceof Unclear) return false;
  const here = withSlashes(child(cwd, ""));
  const matches = (rule: string): boolean => rule.endsWith("*") ? here.startsWith(rule.slice(0, -1)) : here === rule;
  return !overrides.findLast((rule) => matches(rule.replace(/^!/, "")))?.startsWith("!");
}
