/** Reads a subagent: a file whose body is the system prompt of an agent that the main one can start. */

import { Failure, failure, valueOf } from "../util/diagnostic.ts";
import type { Scope } from "../util/names.ts";
import { booleanOf, type Fields, isFields, textOrNull } from "../util/values.ts";
import { type Candidate, isBrokenFrontmatter, type Parsed, placeName } from "./dialect.ts";
import { toolsOf } from "./skill.ts";

/** A subagent without its body. */
export interface Subagent {
  /** Unique among the active subagents. */
  name: string;
  /** When to hand work to it. */
  description: string;
  /** The tools that it may use; `null` if it does not say, and so has its parent's. */
  tools: string[] | null;
  /** The tools that it may not use, if it names any. */
  disallowedTools?: string[];
  /** The model that it asks for, in its agent's words. */
  model: string | null;
  /** The skills that are in its prompt from the start. */
  skills: string[];
  /** Its file, as found. */
  path: string;
  /** The kind of source that it came from. */
  scope: Scope;
}

export function parseSubagent(candidate: Candidate): Parsed<Subagent> {
  const { name, written, file, source: { scope } } = candidate;
  if (candidate.failure) return candidate.failure;
  // Frontmatter that cannot be read may have limited its tools.
  const broken = candidate.frontmatter.findings.find(isBrokenFrontmatter);
  if (broken) return new Failure(broken);

  const mayDoWithout = candidate.dialect.isForgiving && !/^readme$/i.test(placeName(file));
  const description = textOrNull(written.description) ?? (mayDoWithout && valueOf(candidate.headline()));
  if (!description && written.name === undefined) return "A file is a subagent only if it has a description.";
  if (!description) {
    const hint = "Add one that says when to hand work to it.";
    return failure("missing-description", file.path, "The subagent has no description.", hint, 1);
  }
  const [model, skills] = [textOrNull(written.model), toolsOf(written.skills)];
  return { name, description, ...toolsIn(written), model, skills, path: file.path, scope };
}

/** `tools` is a list, or an object that says of each tool whether it is on. So is opencode's `permission`. */
function toolsIn({ tools, permission, disallowedTools }: Fields): Pick<Subagent, "tools" | "disallowedTools"> {
  const answers = [tools, permission].filter(isFields).flatMap((byTool) => Object.entries(byTool));
  const isOff = (answer: unknown): boolean => answer === "deny" || booleanOf(answer) === false;
  const [off, on] = [true, false].map((side) =>
    answers.filter(([, answer]) => isOff(answer) === side).map(([tool]) => tool)
  );
  const listed = (tools ?? null) === null || isFields(tools) ? null : toolsOf(tools);
  const disallowed = [...new Set([...toolsOf(disallowedTools), ...off.filter((tool) => tool !== "*")])];
  return { tools: off.includes("*") ? on : listed, ...disallowed.length > 0 && { disallowedTools: disallowed } };
}
