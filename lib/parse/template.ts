/** Reads a prompt template, which other agents call a command. */

import { Failure } from "../util/diagnostic.ts";
import type { Scope } from "../util/names.ts";
import { type Fields, isFields, textOrNull, textsOf } from "../util/values.ts";
import { type ArgumentStyle, type Candidate, type Parsed, type PluginFolders, pluginFoldersOf } from "./dialect.ts";
import { addRunOptions, modelOf, type RunOptions } from "./run_options.ts";
import { tagsOf, toolsOf } from "./tools.ts";

/** A prompt template without its body. */
export interface Template extends RunOptions, PluginFolders {
  /** What is typed after the slash. */
  name: string;
  /** From the frontmatter, or else the start of the first line. */
  description: string;
  /** From `argument-hint`. */
  argumentHint: string | null;
  /** From `allowed-tools`. */
  allowedTools: string[];
  /** From `model`. */
  model: string | null;
  /** Its file, as found. */
  path: string;
  /** The kind of source that it came from. */
  scope: Scope;
  /** Whose placeholders it is written with, if not pi's. */
  argumentStyle?: ArgumentStyle;
  /** The names that its `arguments` key gives to the arguments, in order. */
  argumentNames?: string[];
  /** Another name that it answers to. */
  alias?: string;
  /** Set if the model is offered it among the skills, as Claude Code's commands are. */
  modelInvocable?: boolean;
  /** The tags of one that the model is offered, by which a filter may know it. */
  tags?: string[];
  /** Set if it has `user-invocable: false`, and so is only for the model. */
  userInvocable?: false;
}

export function parseTemplate(candidate: Candidate): Parsed<Template> {
  const { name, alias, written, dialect } = candidate;
  const description = candidate.failure ?? textOrNull(written.description) ?? candidate.headline();
  if (description instanceof Failure) return description;
  const { argumentStyle, offersTemplates } = dialect;
  const argumentNames = argumentStyle === "claude" ? argumentNamesOf(written) : [];
  const isOffered = offersTemplates && !candidate.switchOf("disable-model-invocation", false) &&
    candidate.switchOf("enabled", true) && !dialect.hiddenBecause?.(candidate);
  const tags = isOffered ? [written.tags, isFields(written.metadata) ? written.metadata.tags : []].flatMap(tagsOf) : [];
  const template: Template = {
    name,
    description: candidate.withUsage(description),
    argumentHint: textsOf(written["argument-hint"]).join(" ") || null,
    allowedTools: toolsOf(written["allowed-tools"]),
    model: modelOf(written),
    path: candidate.file.path,
    scope: candidate.source.scope,
    ...argumentStyle && { argumentStyle },
    ...argumentNames.length > 0 && { argumentNames },
    ...pluginFoldersOf(dialect),
    ...alias && { alias },
    ...isOffered && { modelInvocable: true },
    ...tags.length > 0 && { tags },
    ...offersTemplates && !candidate.switchOf("user-invocable", true) && { userInvocable: false },
  };
  return addRunOptions(template, written);
}

export function argumentNamesOf(frontmatter: Fields): string[] {
  return textsOf(frontmatter.arguments).flatMap((names) => names.split(/\s+/));
}
