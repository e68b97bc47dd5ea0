/** Claude Code. */

import { basename, join, relative } from "node:path";
import type { AgentConfig, AgentSettings, ProfileContext, SourceSpec, Switches } from "../../load/profile.ts";
import type { Dialect } from "../../parse/dialect.ts";
import { type Settings, Unclear } from "../../parse/settings.ts";
import { withSlashes } from "../../util/paths.ts";
import { quote } from "../../util/text.ts";
import { adminFolder, configFolder, type MainCheckout, mainCheckout, searchedFolders, within } from "../folders.ts";
import { type KindSpec, sourcesAt, sourcesUp } from "../specs.ts";
import { anySwitch, lastEntry, layered, type OffBecause } from "../switches.ts";
import { claudeCommands, claudeSkills, claudeSubagents, commandName } from "./dialect.ts";
import { claudeInstructions, claudeInstructionsBelow } from "./instructions.ts";
import { claudePlugins } from "./plugins.ts";

const OVERRIDES = "skillOverrides";
/** Any other value of an override counts as "off". */
const LOADING_OVERRIDES: unknown[] = ["on", "name-only", "user-invocable-only"];
const DENIED = ["permissions", "deny"];

export function claude(context: ProfileContext): AgentConfig {
  const { cwd } = context.places;
  const own = configFolder(context, "CLAUDE_CONFIG_DIR", ".claude");
  const admin = adminFolder(context, "claude-code", "ClaudeCode", "C:\\Program Files\\ClaudeCode");
  const main = mainCheckout(context);
  const settings = allSettings(context, own, admin, main);
  const override = (applies: (value: unknown) => boolean): OffBecause =>
    layered(context, settings, overridden(applies));
  const mayNotLoad = deniedTool(settings, ["Skill"]);
  const switches: Switches = {
    offBecause: override((value) => !LOADING_OVERRIDES.includes(value)),
    hiddenBecause: anySwitch(override((value) => value === "user-invocable-only"), mayNotLoad),
    nameOnlyBecause: override((value) => value === "name-only"),
  };
  const mayNotStart = { offBecause: deniedTool(settings, ["Agent", "Task"]) };
  const folders = searchedFolders(context);
  const plugins = claudePlugins(context, own, settings, {
    items: { hiddenBecause: mayNotLoad },
    subagents: mayNotStart,
  });

  const skills = (base: string): KindSpec =>
    claudeSkills(base, {}, { ...switches, offBecause: anySwitch(plugins.offBecause, switches.offBecause) });
  const [commands, subagents] = [claudeCommands({}, switches), claudeSubagents({}, mayNotStart)];
  const ofAdmin = (name: string, spec: KindSpec): SourceSpec[] =>
    sourcesAt("user", within(admin, `.claude/${name}`), spec);
  const ofUser = (name: string, spec: KindSpec): SourceSpec[] => sourcesAt("user", within(own, name), spec);
  const ofProject = (name: string, specFor: (folder: string) => KindSpec): SourceSpec[] => {
    const found = folders.flatMap((folder) => sourcesUp(context, [folder], [`.claude/${name}`], specFor(folder)));
    // A worktree has no untracked files, so it borrows each folder that it lacks.
    if (!main || context.fs.exists(join(context.places.projectRoot, ".claude", name))) return found;
    return [
      ...found,
      ...sourcesAt("project", within(main.root, `.claude/${name}`), { ...specFor(cwd), reader: main.reader }),
    ];
  };
  return {
    sources: [
      ...ofAdmin("skills", skills(cwd)),
      ...ofUser("skills", skills(cwd)),
      ...ofProject("skills", skills),
      ...ofAdmin("commands", commands),
      ...ofUser("commands", commands),
      ...ofProject("commands", () => commands),
      ...ofAdmin("agents", subagents),
      ...ofProject("agents", () => subagents),
      ...ofUser("agents", subagents),
      ...plugins.sources,
    ],
    instructions: () => claudeInstructions(context, own, admin, settings),
    instructionsBelow: (folder) => claudeInstructionsBelow(context, folder, settings),
    sourcesBelow(folder) {
      // One whose name is taken is known by its folder from cwd, as `db:seed`.
      const aliasOf: Dialect["aliasOf"] = ({ file }) => `${withSlashes(relative(cwd, folder))}:${basename(file.dir)}`;
      return sourcesAt("project", within(folder, ".claude/skills"), claudeSkills(folder, { aliasOf }, switches));
    },
    unreadSources: plugins.unreadSources,
  };
}

/** Lowest first. From a subfolder the root's local settings count, and its shared ones only under `auto`. */
function allSettings(context: ProfileContext, own?: string, admin?: string, main?: MainCheckout): AgentSettings[] {
  const { fs, places: { cwd, projectRoot }, settings, isProjectOnly } = context;
  const parts = within(admin, "managed-settings.d")
    .flatMap((folder) => within(folder, ...fs.namesIn(folder).filter((name) => /^[^.].*\.json$/.test(name))));
  return [
    ...settings("user", within(own, "settings.json")),
    ...settings(
      "project",
      join(cwd, ".claude") === own ? [] : within([isProjectOnly ? projectRoot : cwd, cwd], ".claude/settings.json"),
    ),
    ...settings("project", within(main?.root, ".claude/settings.local.json"), main?.reader),
    ...settings("project", within([projectRoot, cwd], ".claude/settings.local.json")),
    ...settings("user", [...within(admin, "managed-settings.json"), ...parts]),
  ];
}

/** `skillOverrides` knows a skill by its folder, and a command by its path. */
function overridden(applies: (value: unknown) => boolean): (settings: Settings[]) => OffBecause {
  return (settings) => {
    if (settings.length === 0) return () => undefined;
    const entryFor = lastEntry(settings, OVERRIDES, (value) => value === "on");
    return (file, source) => {
      const entry = entryFor(commandName({ source, file }));
      if (entry instanceof Unclear) return entry.reason;
      if (!entry || !applies(entry.value)) return undefined;
      return `"${OVERRIDES}" in ${entry.file.path} sets it to ${quote(String(entry.value))}. Set it to "on".`;
    };
  };
}

/** A rule in `permissions.deny` is a tool, or `Tool(name)`, where the name may end in `*`. All lists add up. */
function deniedTool(settings: Settings[], tools: string[]): OffBecause {
  const form = new RegExp(`^(?:${tools.join("|")})(?:\\((.*)\\))?$`);
  return anySwitch(...settings.flatMap((file): OffBecause[] => {
    const rules = file.restrictingTexts(DENIED, new RegExp(`\\b(?:${tools.join("|")})\\b`));
    if (rules instanceof Unclear) return [() => rules.reason];
    return rules.filter((rule) => form.test(rule)).map((rule) => {
      const pattern = form.exec(rule)![1] || "*";
      const start = pattern.slice(0, -1).trimEnd();
      const matches = (name?: string): boolean =>
        pattern.endsWith("*") ? !!name && `${name}:`.startsWith(start) : name === pattern;
      const reason = `${quote(rule)} in "permissions.deny" of ${file.path} denies it.`;
      return ({ name, alias }) => matches(name) || matches(alias) ? reason : undefined;
    });
  }));
}
