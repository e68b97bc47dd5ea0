/** Codex. */

import { Buffer } from "node:buffer";
import { join } from "node:path";
import { fileTypeOf } from "../../fs/reader.ts";
import { inlineFile } from "../../load/inline_reader.ts";
import type { AgentConfig, AgentSettings, InstructionSpec, ProfileContext } from "../../load/profile.ts";
import { type Settings, Unclear } from "../../parse/settings.ts";
import { firstDefined, textOrNull } from "../../util/values.ts";
import { adminFolder, configFolder, mainCheckout, readerAbove, within } from "../folders.ts";
import { firstOf, instructionNames, projectFilesIn, userFiles } from "../instructions.ts";
import { sourcesAt, sourcesUp } from "../sources.ts";
import { pluginNamer, pluginSources } from "./plugins.ts";
import { codexSkills } from "./skills.ts";
import { codexSubagents, DEVELOPER_INSTRUCTIONS } from "./subagents.ts";

const INSTRUCTIONS = ["AGENTS.override.md", "AGENTS.md"];
const FALLBACKS = "project_doc_fallback_filenames";
const USUAL_MAX_BYTES = 32 * 1024;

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

  const skills = codexSkills(context, settings, config, pluginNamer(context));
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
      ...own ? pluginSources(context, own, settings, skills) : [],
      ...codexSubagents(context, settings, { project: folders, own }, distrust),
    ],
    instructions: () => [
      ...developerInstructions(settings),
      ...firstOf("user", userFiles(within(own, ...INSTRUCTIONS))),
      ...folders.toReversed().flatMap(inFolder).map((spec) => ({ ...spec, maxBytes })),
    ],
    instructionsBelow: inFolder,
  };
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

/** The text that the highest of the settings gives. */
function developerInstructions(settings: AgentSettings[]): InstructionSpec[] {
  const file = lastWith(settings, DEVELOPER_INSTRUCTIONS);
  const text = textOrNull(file?.at(DEVELOPER_INSTRUCTIONS));
  if (!file || !text) return [];
  const { path, reader } = inlineFile(file, DEVELOPER_INSTRUCTIONS, () => Buffer.from(text));
  return [{ path, reader, scope: file.scope, fileType: fileTypeOf(path) }];
}
