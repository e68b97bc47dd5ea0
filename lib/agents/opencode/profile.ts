/** opencode. */

import { dirname, join } from "node:path";
import type { Reader } from "../../fs/reader.ts";
import type { AgentConfig, AgentSettings, InstructionSpec, ProfileContext, SourceSpec } from "../../load/profile.ts";
import { GlobExpander } from "../../match/expand_glob.ts";
import { isGlob, isGlobWithinLimits, splitGlob } from "../../match/glob.ts";
import type { Dialect } from "../../parse/dialect.ts";
import { pathVariable, resolveTyped, variable } from "../../util/host.ts";
import { booleanOf, isFields, textOrNull } from "../../util/values.ts";
import { adminFolder, configFolder, readerAbove, searchedFolders, within } from "../folders.ts";
import { firstOf, projectFilesIn, userFiles } from "../instructions.ts";
import { filesSpec, type KindSpec, pathName, skillsSpec, sourcesAt, sourcesUp } from "../sources.ts";
import { anySwitch, checkGlobs, lastBoolean, layered } from "../switches.ts";
import { permission } from "./permission.ts";
import { isSettings, type Layer, layeredSubagent, PRIMARY_AGENTS } from "./subagents.ts";

/** Without a prompt, an entry for one of these only adjusts what opencode has built in. */
const BUILT_IN_AGENTS = [...PRIMARY_AGENTS, "general", "explore"];
const SETTINGS_FILES = ["opencode.json", "opencode.jsonc"];

const nameOf: Dialect["nameOf"] = (candidate) => textOrNull(candidate.written.name) ?? pathName(candidate);
const COMMANDS = filesSpec("templates", {}, { argumentStyle: "opencode", nameOf });
const SKILL_DIALECT: Dialect = { neverHides: true, argumentStyle: "opencode" };

export function opencode(context: ProfileContext): AgentConfig {
  const { host, places: { home } } = context;
  const [own] = within(configFolder(context, "XDG_CONFIG_HOME", ".config"), "opencode");
  const added = pathVariable(host, "OPENCODE_CONFIG_DIR");
  const later = [...within(added, ""), ...within(home, ".opencode")];
  const folders = searchedFolders(context);
  const layers = allLayers(context, folders, later, own);
  const settings = layers.filter(isSettings);
  const switches = { hiddenBecause: layered(context, settings, (files) => permission(files, "skill")) };
  const skills = skillsSpec({ skillFiles: "descend" }, SKILL_DIALECT, switches);
  const sharedSkills = skillsSpec({ skillFiles: "descend", skipDotNames: false }, SKILL_DIALECT, switches);
  const subagents = filesSpec("subagents", {}, {
    nameOf,
    isForgiving: true,
    completeSubagent: layeredSubagent(context, layers),
  }, {
    offBecause: anySwitch(
      layered(context, settings, (files) => permission(files, "task")),
      layered(context, settings, (files) => lastBoolean(files, (name) => ["agent", name, "disable"], false)),
    ),
  });
  /** Commands and subagents have one order of rank, and a folder's name may be plural or not. */
  const ranked = (key: "command" | "agent", spec: KindSpec): SourceSpec[] => [
    ...sourcesAt("user", within(later, `${key}s`, key), spec),
    ...sourcesUp(context, folders.toReversed(), [`.opencode/${key}s`, `.opencode/${key}`], spec),
    ...sourcesAt("user", within(own, `${key}s`, key), spec),
    // An entry that only adds to another has no text of its own.
    ...settings.toReversed().flatMap((file) => writtenInSettings(context, file, key, spec))
      .sort((a, b) => Number(!a.inline!.body) - Number(!b.inline!.body)),
  ];

  const unless = (features: string[], ...names: string[]): string[] =>
    features.some((name) => booleanOf(variable(host, `OPENCODE_DISABLE_${name}`) ?? false) !== false) ? [] : names;
  const shared = unless(
    ["EXTERNAL_SKILLS"],
    ...unless(["CLAUDE_CODE", "CLAUDE_CODE_SKILLS"], ".claude/skills"),
    ".agents/skills",
  );
  const claudes = unless(["CLAUDE_CODE", "CLAUDE_CODE_PROMPT"], "CLAUDE.md");
  const names = ["AGENTS.md", ...claudes, "CONTEXT.md"];
  const usersFiles = [...within(added ?? own, "AGENTS.md"), ...within(within(home, ".claude"), ...claudes)];
  return {
    sources: [
      ...sourcesUp(context, folders, [".opencode/skills", ".opencode/skill"], skills),
      ...sourcesUp(context, folders, shared, sharedSkills),
      ...sourcesAt("user", within([...later, own], "skills", "skill"), skills),
      ...sourcesAt("user", within(home, ...shared), sharedSkills),
      ...configuredSkills(context, settings, skills),
      ...ranked("command", COMMANDS),
      ...ranked("agent", subagents),
    ],
    instructions: () => [
      ...firstOf("user", userFiles(usersFiles)),
      // The first of the names that is anywhere on the way up is the only one read, and every copy of it is.
      ...names.flatMap((name, rank) =>
        folders.flatMap((folder) =>
          projectFilesIn(context, folder, [name], { fills: name, yieldsTo: names.slice(0, rank) })
        )
      ),
      ...settings.flatMap((file) => namedInstructions(context, file)),
    ],
    instructionsBelow: (folder) => firstOf(folder, projectFilesIn(context, folder, names)),
  };
}

/** Lowest first. `later` are the user's folders that outrank the project, highest first. */
function allLayers(context: ProfileContext, folders: string[], later: string[], own?: string): Layer[] {
  const { host, settings, trust, readsProject, isProjectOnly } = context;
  const admin = adminFolder(context, "opencode", "opencode", "C:\\ProgramData\\opencode");
  const agentsIn = (parent: string | undefined, reader: Reader): Layer[] =>
    within(parent, "agent", "agents").map((folder) => ({ folder, reader }));
  const ofUser = (folder: string): Layer[] => [
    ...settings("user", within(folder, ...SETTINGS_FILES)),
    ...agentsIn(folder, trust.open),
  ];
  const ofProject = (folder: string): Layer[] => {
    const [parent, reader] = [join(folder, ".opencode"), readerAbove(context, folder)];
    return [
      ...settings("project", within(parent, ...SETTINGS_FILES), reader),
      ...readsProject ? agentsIn(parent, reader) : [],
    ];
  };
  return [
    ...settings("user", within(own, "config.json", ...SETTINGS_FILES)),
    ...settings("user", within(pathVariable(host, "OPENCODE_CONFIG"), "")),
    ...folders.toReversed().flatMap((folder) =>
      settings("project", within(folder, ...SETTINGS_FILES), readerAbove(context, folder))
    ),
    ...agentsIn(own, trust.open),
    ...folders.flatMap(ofProject),
    ...isProjectOnly ? [] : later.toReversed().flatMap(ofUser),
    ...settings("user", within(admin, ...SETTINGS_FILES)),
  ];
}

/** A later file's `skills.paths` replaces an earlier one's. */
function configuredSkills({ host }: ProfileContext, settings: AgentSettings[], spec: KindSpec): SourceSpec[] {
  const file = settings.findLast((file) => file.at("skills", "paths"));
  if (!file) return [];
  const paths = new Set(file.texts("skills", "paths").map((path) => resolveTyped(host, path)));
  return sourcesAt(file.scope, [...paths], { ...spec, namedBy: file.path, reader: file.reader });
}

/** The commands or subagents that a settings file spells out. A text that is `{file:PATH}` stands for that file's. */
function writtenInSettings(context: ProfileContext, file: AgentSettings, key: string, spec: KindSpec): SourceSpec[] {
  const { fs, host, trust } = context;
  const ignores = trust.ignores.at(trust.realRoot);
  return file.entries(key).flatMap(([name, value]) => {
    if (!isFields(value)) return [];
    const mayLackText = key === "agent" && !BUILT_IN_AGENTS.includes(name);
    const { [key === "agent" ? "prompt" : "template"]: body = mayLackText && "", ...fields } = value;
    if (typeof body !== "string") return [];
    const named = /^\{file:([^}]+)\}$/.exec(body.trim());
    const path = named && resolveTyped(host, named[1], dirname(file.path));
    // Prompts are often .txt files, and so are secrets, which git is told to ignore.
    const bodyFile = path && { path, types: ignores.isIgnored(fs.canonical(path)) ? [".md"] : [".md", ".txt"] };
    const inline = { name, fields, body, ...bodyFile && { bodyFile } };
    return { ...spec, scope: file.scope, path: file.path, reader: file.reader, inline };
  });
}

/** A relative entry is tried from every folder on the way up, and is then the project's, whoever wrote it. */
function namedInstructions({ host, places, trust, report }: ProfileContext, file: AgentSettings): InstructionSpec[] {
  const entries = file.texts("instructions");
  checkGlobs(file, ["instructions"], entries);
  const ofProject = file.scope === "project" ? file.reader : trust.project;
  const [inProject, anywhere] = [ofProject, trust.open].map((reader) => new GlobExpander(reader, file.budget, report));
  const ignores = trust.ignores.at(trust.realRoot);
  const specs = new Map<string, InstructionSpec>();
  for (const entry of entries.filter((it) => it && isGlobWithinLimits(it) && !/^https?:/.test(it))) {
    const isRelative = resolveTyped(host, entry, places.cwd) !== resolveTyped(host, entry, file.path);
    const scope = isRelative ? "project" : file.scope;
    const globs = scope === "project" ? inProject : anywhere;
    const { base, rest } = splitGlob(entry);
    const paths = (isRelative ? places.withinProject : [places.cwd]).flatMap((folder) =>
      isGlob(entry) ? globs.expand(rest, resolveTyped(host, base, folder), ignores) : resolveTyped(host, entry, folder)
    );
    for (const path of paths) {
      specs.set(path, { path, scope, reader: globs.reader, fileType: path.endsWith(".mdc") ? ".mdc" : undefined });
    }
  }
  return [...specs.values()];
}
