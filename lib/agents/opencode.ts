/** opencode. */

import { dirname, join } from "node:path";
import type { AgentConfig, AgentSettings, InstructionSpec, ProfileContext, SourceSpec } from "../load/profile.ts";
import { GlobExpander } from "../match/expand_glob.ts";
import { isGlob, isGlobWithinLimits, splitGlob } from "../match/glob.ts";
import type { Dialect } from "../parse/dialect.ts";
import { type Settings, Unclear } from "../parse/settings.ts";
import { pathVariable, resolveTyped, variable } from "../util/host.ts";
import { quote } from "../util/text.ts";
import { booleanOf, type Fields, isFields, textOrNull } from "../util/values.ts";
import { adminFolder, configFolder, readerAbove, searchedFolders, within } from "./folders.ts";
import { firstOf, projectFilesIn, userFiles } from "./instructions.ts";
import { filesSpec, type KindSpec, pathName, skillsSpec, sourcesAt, sourcesUp } from "./sources.ts";
import {
  anySwitch,
  checkGlobs,
  type Decision,
  decisionOf,
  lastBoolean,
  lastDecision,
  lastGlob,
  layered,
} from "./switches.ts";

/** Any other answer of a rule is a denial. */
const PERMITTING: unknown[] = ["allow", "ask", true];
const SETTINGS_FILES = ["opencode.json", "opencode.jsonc"];

const nameOf: Dialect["nameOf"] = (candidate) => textOrNull(candidate.written.name) ?? pathName(candidate);
const COMMANDS = filesSpec("templates", {}, { argumentStyle: "opencode", nameOf });
const SKILL_DIALECT: Dialect = { neverHides: true, argumentStyle: "opencode" };
const SUBAGENT_DIALECT: Dialect = {
  nameOf,
  isForgiving: true,
  skippedBecause({ written: { mode, disable = false } }) {
    if (mode === "primary") return 'It has "mode: primary", and so is no subagent.';
    if (booleanOf(disable) !== false) return 'It has "disable: true". Remove that.';
  },
};

export function opencode(context: ProfileContext): AgentConfig {
  const { host, places: { home } } = context;
  const [own] = within(configFolder(context, "XDG_CONFIG_HOME", ".config"), "opencode");
  const added = pathVariable(host, "OPENCODE_CONFIG_DIR");
  const later = [...within(added, ""), ...within(home, ".opencode")];
  const folders = searchedFolders(context);
  const settings = allSettings(context, folders, later, own);
  const switches = { hiddenBecause: layered(context, settings, (files) => permission(files, "skill")) };
  const skills = skillsSpec({ skillFiles: "descend" }, SKILL_DIALECT, switches);
  const sharedSkills = skillsSpec({ skillFiles: "descend", skipDotNames: false }, SKILL_DIALECT, switches);
  const subagents = filesSpec("subagents", {}, SUBAGENT_DIALECT, {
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
    ...settings.toReversed().flatMap((file) => writtenInSettings(context, file, key, spec)),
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
function allSettings(context: ProfileContext, folders: string[], later: string[], own?: string): AgentSettings[] {
  const { host, settings } = context;
  const admin = adminFolder(context, "opencode", "opencode", "C:\\ProgramData\\opencode");
  const inProject = (folder: string, subfolder: string): AgentSettings[] =>
    settings("project", within(join(folder, subfolder), ...SETTINGS_FILES), readerAbove(context, folder));
  return [
    ...settings("user", within(own, "config.json", ...SETTINGS_FILES)),
    ...settings("user", within(pathVariable(host, "OPENCODE_CONFIG"), "")),
    ...folders.toReversed().flatMap((folder) => inProject(folder, "")),
    ...folders.flatMap((folder) => inProject(folder, ".opencode")),
    ...settings("user", within([...later.toReversed(), admin], ...SETTINGS_FILES)),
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
    const { [key === "agent" ? "prompt" : "template"]: body, ...fields } = isFields(value) ? value : {} as Fields;
    if (typeof body !== "string") return [];
    const named = /^\{file:([^}]+)\}$/.exec(body.trim());
    const path = named && resolveTyped(host, named[1], dirname(file.path));
    // Prompts are often .txt files, and so are secrets, which git is told to ignore.
    const bodyFile = path && { path, types: ignores.isIgnored(fs.canonical(path)) ? [".md"] : [".md", ".txt"] };
    const inline = { name, fields, body, ...bodyFile && { bodyFile } };
    return { ...spec, scope: file.scope, path: file.path, reader: file.reader, inline };
  });
}

/**
 * Whether the agent that opencode starts with may use a tool on a name. Its own `tools` and `permission` outrank those
 * of any file as a whole.
 */
function permission(settings: Settings[], tool: string): Decision {
  const agent = settings.map((file) => textOrNull(file.at("default_agent"))).findLast(Boolean) ?? "build";
  const decisions = (file: Settings, owner: string[]): Decision[] =>
    ["tools", "permission"].map((key) => decisionOf(file, [...owner, key], rulesAt(file, [...owner, key], tool)));
  return lastDecision([[], ["agent", agent]].flatMap((owner) => settings.flatMap((file) => decisions(file, owner))));
}

/** An object from tools to objects from globs to answers. The last rule that matches counts. */
function rulesAt(file: Settings, keys: string[], tool: string): Decision | Unclear {
  const sign = new RegExp(`^(?=[^]*(?:permission|tools))(?=[^]*(?:${tool}|\\*\\W?\\s*:|permission\\W+deny))`);
  const entriesAt = (path: string[], value: unknown): [string, unknown][] | Unclear =>
    // One answer stands for an object that gives it to every name.
    typeof value === "string" || typeof value === "boolean" ? [["*", value]] : file.restrictingEntries(path, sign);
  const byTool = entriesAt(keys, file.restriction(keys, sign));
  if (byTool instanceof Unclear) return byTool;
  const rules: [string, string | false][] = [];
  for (const [key, value] of byTool.filter(([key]) => key === tool || key === "*")) {
    const byGlob = entriesAt([...keys, key], value);
    if (byGlob instanceof Unclear) return byGlob;
    for (const [glob, answer] of byGlob) {
      const denial = `${quote(glob)} in ${quote(keys.join("."))} of ${file.path} denies it.`;
      rules.push([glob, !PERMITTING.includes(answer) && denial]);
    }
  }
  // A name is no path, so `*` matches even one that has a slash.
  return lastGlob(file, keys, rules, "*");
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
