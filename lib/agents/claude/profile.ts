/** Claude Code. */

import { basename, join, relative } from "node:path";
import type { AgentConfig, AgentSettings, ProfileContext, SourceSpec, Switches } from "../../load/profile.ts";
import type { Dialect } from "../../parse/dialect.ts";
import { type Settings, Unclear } from "../../parse/settings.ts";
import { withSlashes } from "../../util/paths.ts";
import { quote } from "../../util/text.ts";
import { adminFolder, configFolder, type MainCheckout, mainCheckout, searchedFolders, within } from "../folders.ts";
import { filesSpec, type KindSpec, lacksName, sourcesAt, sourcesUp } from "../sources.ts";
import { anySwitch, type Decision, lastEntry, layered, type OffBecause } from "../switches.ts";
import { claudeCommands, claudeSkills, commandName } from "./dialect.ts";
import { claudeInstructions } from "./instructions.ts";
import { claudePlugins } from "./plugins.ts";

const OVERRIDES = "skillOverrides";
/** Any other value of an override counts as "off". */
const LOADING_OVERRIDES: unknown[] = ["on", "name-only", "user-invocable-only"];

export function claude(context: ProfileContext): AgentConfig {
  const { cwd, projectRoot } = context.places;
  const own = configFolder(context, "CLAUDE_CONFIG_DIR", ".claude");
  const admin = adminFolder(context, "claude-code", "ClaudeCode", "C:\\Program Files\\ClaudeCode");
  const main = mainCheckout(context);
  const settings = allSettings(context, own, admin, main);
  const override = (applies: (value: unknown) => boolean): OffBecause | undefined =>
    layered(context, settings, (files) => overridden(files, applies), commandName);
  const mayNotLoad = deniedTool(settings, "Skill");
  const switches: Switches = {
    offBecause: override((value) => !LOADING_OVERRIDES.includes(value)),
    hiddenBecause: anySwitch(override((value) => value === "user-invocable-only"), mayNotLoad),
    nameOnlyBecause: override((value) => value === "name-only"),
  };
  const mayNotStart = { offBecause: deniedTool(settings, "Agent|Task") };
  const plugins = claudePlugins(context, own, settings, { hiddenBecause: mayNotLoad }, mayNotStart);

  const skills = (base: string): KindSpec =>
    claudeSkills(base, {}, { ...switches, offBecause: anySwitch(plugins.offBecause, switches.offBecause) });
  const commands = claudeCommands({}, switches);
  const subagents = filesSpec("subagents", {}, { skippedBecause: lacksName }, mayNotStart);
  const [admins] = within(admin, ".claude");
  const folders = searchedFolders(context);
  const ofProject = (name: string, specFor: (folder: string) => KindSpec): SourceSpec[] => {
    const found = folders.flatMap((folder) => sourcesUp(context, [folder], [name], specFor(folder)));
    // A worktree has no untracked files, so it borrows each folder that it lacks.
    if (!main || context.fs.exists(join(projectRoot, name))) return found;
    return [...found, ...sourcesAt("project", within(main.root, name), { ...specFor(cwd), reader: main.reader })];
  };
  return {
    sources: [
      ...sourcesAt("user", within([admins, own], "skills"), skills(cwd)),
      ...ofProject(".claude/skills", skills),
      ...sourcesAt("user", within([admins, own], "commands"), commands),
      ...ofProject(".claude/commands", () => commands),
      ...sourcesAt("user", within(admins, "agents"), subagents),
      ...ofProject(".claude/agents", () => subagents),
      ...sourcesAt("user", within(own, "agents"), subagents),
      ...plugins.sources,
    ],
    ...claudeInstructions(context, own, admin, settings),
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
  const shared = join(cwd, ".claude") === own ? [] : [isProjectOnly ? projectRoot : cwd, cwd];
  return [
    ...settings("user", within(own, "settings.json")),
    ...settings("project", within(shared, ".claude/settings.json")),
    ...settings("project", within(main?.root, ".claude/settings.local.json"), main?.reader),
    ...settings("project", within([projectRoot, cwd], ".claude/settings.local.json")),
    ...settings("user", [...within(admin, "managed-settings.json"), ...parts]),
  ];
}

/** `skillOverrides` knows a skill by its folder, and a command by its path. */
function overridden(settings: Settings[], applies: (value: unknown) => boolean): Decision {
  return lastEntry(
    settings,
    OVERRIDES,
    (value, { path }) =>
      applies(value) && `"${OVERRIDES}" in ${path} sets it to ${quote(String(value))}. Set it to "on".`,
  );
}

/** A rule in `permissions.deny` is a tool, or `Tool(name)`, where the name may end in `*`. All lists add up. */
function deniedTool(settings: Settings[], tools: string): OffBecause {
  return anySwitch(...settings.flatMap((file): OffBecause[] => {
    const rules = file.restrictingTexts(["permissions", "deny"], new RegExp(`\\b(?:${tools})\\b`));
    if (rules instanceof Unclear) return [() => rules.reason];
    const form = new RegExp(`^(?:${tools})(?:\\((.*)\\))?$`);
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
