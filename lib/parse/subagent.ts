/** Reads a subagent: a file whose body is the system prompt of an agent that the main one can start. */

import { Failure, failure, valueOf } from "../util/diagnostic.ts";
import type { Scope } from "../util/names.ts";
import { booleanOf, type Fields, textOrNull } from "../util/values.ts";
import {
  type Candidate,
  isBrokenFrontmatter,
  type Parsed,
  placeName,
  type PluginFolders,
  pluginFoldersOf,
} from "./dialect.ts";
import type { ToolLimits } from "./permission.ts";
import { modelOf } from "./run_options.ts";
import { isToolLimitKey, toolLimitsIn, toolsOf } from "./tools.ts";

/** In Codex's words: nothing, the working folder, or anything. */
export type Sandbox = "read-only" | "workspace-write" | "danger-full-access";

/** A subagent without its body. */
export interface Subagent extends ToolLimits, PluginFolders {
  /** Unique among the active subagents. */
  name: string;
  /** When to hand work to it. */
  description: string;
  /** What its tools may change, if it says. */
  sandbox?: Sandbox;
  /** The model that it asks for, in its agent's words. */
  model: string | null;
  /** The skills that are in its prompt from the start. */
  skills: string[];
  /** Set if its prompt has no instruction files, by `omitClaudeMd`. */
  omitsInstructions?: true;
  /** Its file, as found. */
  path: string;
  /** The kind of source that it came from. */
  scope: Scope;
}

export function parseSubagent(candidate: Candidate): Parsed<Subagent> {
  const { name, dialect, file, source: { scope } } = candidate;
  if (candidate.failure) return candidate.failure;
  // Frontmatter that cannot be read may have limited its tools.
  const broken = candidate.frontmatter.findings.find(isBrokenFrontmatter);
  if (broken) return new Failure(broken);

  const completed = dialect.completeSubagent?.(candidate);
  if (typeof completed === "string") return completed;
  const { written, limits } = completed ?? { written: candidate.written, limits: toolLimitsIn(candidate.written) };

  const mayDoWithout = dialect.isForgiving && !/^readme$/i.test(placeName(file));
  const description = textOrNull(written.description) ?? (mayDoWithout && (valueOf(candidate.headline()) || name));
  if (!description && written.name === undefined) return "A file is a subagent only if it has a description.";
  if (!description) {
    const hint = "Add one that says when to hand work to it.";
    return failure("missing-description", file.path, "The subagent has no description.", hint, 1);
  }
  const sandbox = sandboxOf(written);
  return {
    name,
    description,
    ...limits,
    ...sandbox && { sandbox },
    model: modelOf(written),
    skills: toolsOf(written.skills),
    ...booleanOf(written.omitClaudeMd) && { omitsInstructions: true },
    path: file.path,
    scope,
    ...pluginFoldersOf(dialect),
  };
}

/** True for a key under which some agent reads a limit on a subagent, or a near spelling of one. */
export function isLimitKey(key: string): boolean {
  return isToolLimitKey(key) || ["sandbox_mode", "readonly", "permissionMode"].includes(key);
}

/** Cursor's `readonly` and Claude Code's plan mode say the same as Codex's `read-only`. So does an unclear value. */
function sandboxOf({ sandbox_mode: mode, readonly, permissionMode }: Fields): Sandbox | undefined {
  if (booleanOf(readonly ?? false) !== false || permissionMode === "plan") return "read-only";
  if (mode === undefined || mode === null) return undefined;
  return mode === "workspace-write" || mode === "danger-full-access" ? mode : "read-only";
}
