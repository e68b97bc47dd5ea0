/** Codex. */

import { basename, dirname, join } from "node:path";
import type { Reader } from "../fs/reader.ts";
import type { AgentConfig, AgentSettings, InstructionSpec, ProfileContext, Switches } from "../load/profile.ts";
import type { Candidate, Dialect } from "../parse/dialect.ts";
import { readSettings, type Settings, Unclear } from "../parse/settings.ts";
import { parseYaml, YamlProblem } from "../parse/yaml.ts";
import { diagnostic, Failure } from "../util/diagnostic.ts";
import { resolveTyped } from "../util/host.ts";
import { booleanOf, firstDefined, isFields, memoized, textsOf } from "../util/values.ts";
import { adminFolder, configFolder, mainCheckout, readerAbove, within } from "./folders.ts";
import { firstOf, instructionNames, projectFilesIn, userFiles } from "./instructions.ts";
import { compareVersions, pluginName } from "./plugins.ts";
import { filesSpec, lacksName, skillsSpec, sourcesAt, sourcesUp, tomlWithBody } from "./sources.ts";
import { lastBoolean, layered } from "./switches.ts";

const INSTRUCTIONS = ["AGENTS.override.md", "AGENTS.md"];
const MANIFESTS = [".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json"];
/** On installing a plugin, Codex writes a skill here for each of its commands. */
const FROM_COMMANDS = ".codex-plugin/migrated-command-skills";
const PLUGIN_ID = /^\w[\w.-]*@\w[\w.-]*$/;
const FALLBACKS = "project_doc_fallback_filenames";
const USUAL_MAX_BYTES = 32 * 1024;
const SUBAGENTS = filesSpec("subagents", { ending: ".toml" }, {
  parseText: tomlWithBody("developer_instructions"),
  skippedBecause: lacksName,
});

export function codex(context: ProfileContext): AgentConfig {
  const own = configFolder(context, "CODEX_HOME", ".codex");
  const admin = adminFolder(context, "codex");
  const [config] = context.settings("user", within(own, "config.toml"));
  const outer = [...context.settings("user", within(admin, "config.toml")), ...config ? [config] : []];
  const folders = projectFolders(context, outer);
  const { isTrusted, distrust } = trustOf(context, config);
  const inProject = (folder: string): AgentSettings[] =>
    context.settings("project", within(folder, ".codex/config.toml"), readerAbove(context, folder));
  const settings = [...outer, ...isTrusted ? folders.toReversed().flatMap(inProject) : []];

  const dialect = {
    nameOf: pluginNamer(context),
    neverHides: true,
    skippedBecause: linkedFile,
    hiddenBecause: policyReader(),
  };
  const skills = skillsSpec({ skillFiles: "descend", levels: 6 }, dialect, {
    offBecause: config && skillSwitches(context, config),
    hiddenBecause: layered(context, settings, (files) => lastBoolean(files, () => ["skills", "include_instructions"])),
  });
  const fallbacks = lastWith(settings, FALLBACKS);
  const names = [...INSTRUCTIONS, ...fallbacks ? instructionNames(context, fallbacks, FALLBACKS) : []];
  // Codex takes the first of the names that is there, so even a blank override hides the others.
  const inFolder = (folder: string): InstructionSpec[] => {
    const override = join(folder, INSTRUCTIONS[0]);
    const hidden = context.fs.isFile(override) ? `${override} comes first, and is read in its place.` : undefined;
    const offBecause = (path: string): string | undefined => distrust ?? (path === override ? undefined : hidden);
    return firstOf(folder, projectFilesIn(context, folder, names, { offBecause }));
  };
  const limit = lastWith(settings, "project_doc_max_bytes")?.at("project_doc_max_bytes");
  const maxBytes = typeof limit === "number" ? limit : USUAL_MAX_BYTES;
  return {
    maxBytes,
    sources: [
      ...sourcesUp(context, folders, [".codex/skills", ".agents/skills"], skills),
      ...sourcesAt("user", within([own, ...within(context.places.home, ".agents"), admin], "skills"), skills),
      ...sourcesAt("package", own ? pluginSkills(context, own, settings) : [], skills),
      ...sourcesUp(context, folders, [".codex/agents"], { ...SUBAGENTS, switches: { offBecause: () => distrust } }),
      ...sourcesAt("user", within(own, "agents"), SUBAGENTS),
    ],
    instructions: () => [
      ...firstOf("user", userFiles(within(own, ...INSTRUCTIONS))),
      ...folders.toReversed().flatMap(inFolder).map((spec) => ({ ...spec, maxBytes })),
    ],
    instructionsBelow: inFolder,
  };
}

function linkedFile({ file, source: { reader } }: Candidate): string | undefined {
  if (reader.fs.isLink(file.path)) return "Codex follows a linked folder, but not a linked SKILL.md. Link its folder.";
}

function lastWith(settings: AgentSettings[], key: string): AgentSettings | undefined {
  return settings.findLast((file) => file.at(key) !== undefined);
}

/** cwd and the folders above it, as far as the first that has one of `project_root_markers`. */
function projectFolders({ fs, places }: ProfileContext, settings: AgentSettings[]): string[] {
  const markers = lastWith(settings, "project_root_markers")?.texts("project_root_markers");
  if (!markers) return places.withinProject;
  const rootAt = places.upwards.findIndex((folder) => within(folder, ...markers).some((path) => fs.exists(path)));
  return places.upwards.slice(0, Math.max(rootAt, 0) + 1);
}

/** Codex keeps a record of trust of its own, in which a worktree has its main checkout's entry. */
function trustOf(context: ProfileContext, config: Settings | undefined): { isTrusted: boolean; distrust?: string } {
  // That record is the user's, so without it the project's off switches are taken at their word.
  if (!config) return { isTrusted: context.isProjectOnly ?? false };
  const level = firstDefined(
    [context.places.projectRoot, context.trust.realRoot, ...within(mainCheckout(context)?.root, "")],
    (root) => config.restriction(["projects", root, "trust_level"], /untrusted/),
  );
  if (level === undefined || level === "trusted") return { isTrusted: level === "trusted" && !config.isBroken };
  const distrust = level instanceof Unclear ? level.reason : `${config.path} says that the project is "untrusted".`;
  return { isTrusted: false, distrust };
}

/** `[[skills.config]]`, of which the last that matches counts. */
function skillSwitches({ fs, host }: ProfileContext, config: Settings): Switches["offBecause"] {
  const records = config.restrictingRecords(["skills", "config"], /skills\.config|^[ \t]*config[ \t]*=/m);
  if (records instanceof Unclear) return () => records.reason;
  if (records.some(({ path, name }) => typeof (path ?? name) !== "string")) {
    const { reason } = config.invalid(["skills", "config"], 'has an entry with no "path" or "name" that is text');
    return () => reason;
  }
  const switches = records.map(({ path, name, enabled = true }) => {
    const realPath = typeof path === "string" && fs.canonical(resolveTyped(host, path, dirname(config.path)));
    return { realPath, name, isOn: booleanOf(enabled) };
  });
  return ({ realPath, name }) => {
    const last = switches.findLast((entry) => entry.realPath === realPath || entry.name === name);
    if (last && !last.isOn) return `[[skills.config]] in ${config.path} switches it off. Set "enabled = true".`;
  };
}

/** The `policy` in a skill's `agents/openai.yaml`. */
function policyReader(): Dialect["hiddenBecause"] {
  // Many links may lead to one large file.
  const parse = memoized((text: string) => parseYaml(text));
  return ({ file, source: { reader }, frontmatter: { findings } }) => {
    const path = join(file.dir, "agents/openai.yaml");
    const text = reader.optionalText(path);
    if (text === undefined) return undefined;
    const unclear = `${path} cannot be made out, and may hide it. Correct that file.`;
    if (text instanceof Failure) {
      findings.push(text.diagnostic);
      return unclear;
    }
    const settings = parse(text) ?? {};
    if (settings instanceof YamlProblem) {
      findings.push(diagnostic("invalid-yaml", path, "This is not valid YAML.", "Correct it.", settings.lineIndex + 1));
    }
    const policy = isFields(settings) && !(settings instanceof YamlProblem) && (settings.policy ?? {});
    if (!isFields(policy)) return /allow_implicit_invocation|products/.test(text) ? unclear : undefined;
    const products = textsOf(policy.products).map((product) => product.toLowerCase());
    if (!booleanOf(policy.allow_implicit_invocation ?? true)) return `"allow_implicit_invocation" is false in ${path}.`;
    if (products.length > 0 && !products.includes("codex")) return `"products" in ${path} does not name codex.`;
  };
}

/** A skill that really lies at or below a plugin's manifest bears that plugin's name, even in the project itself. */
function pluginNamer({ report }: ProfileContext): Dialect["nameOf"] {
  const finderFor = memoized((reader: Reader) => {
    const pluginOf = memoized((folder): string | undefined => {
      if (!reader.allows(folder)) return undefined;
      const path = within(folder, ...MANIFESTS).find((path) => reader.fs.exists(path));
      if (!path) return folder === dirname(folder) ? undefined : pluginOf(dirname(folder));
      const manifest = readSettings(reader, path, report);
      return manifest && !manifest.isBroken ? pluginName(manifest, basename(folder)) : undefined;
    });
    return pluginOf;
  });
  return ({ name, file, source: { reader } }) => {
    const plugin = finderFor(reader)(dirname(file.realPath));
    return plugin ? `${plugin}:${name}` : name;
  };
}

/** Each plugin that is switched on is read from the highest version in the cache. */
function pluginSkills(context: ProfileContext, own: string, settings: Settings[]): string[] {
  const ids = new Set(settings.flatMap((file) => file.entries("plugins").map(([id]) => id)));
  const isOff = lastBoolean(settings, (id) => ["plugins", id, "enabled"]);
  return [...ids].filter((id) => PLUGIN_ID.test(id) && !isOff(id)).flatMap((id) => {
    const cache = join(own, "plugins/cache", ...id.split("@").reverse());
    const [root] = within(cache, ...context.fs.namesIn(cache).sort(compareVersions).slice(-1));
    const [manifest] = context.settings("package", within(root, ...MANIFESTS)).filter(({ isBroken }) => !isBroken);
    return manifest ? within(root, ...manifest.textsOr("skills", "skills"), FROM_COMMANDS) : [];
  });
}
