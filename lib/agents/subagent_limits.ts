/**
 * The limits on a subagent that its own agent obeys. A host gets more than these, since a limit under any key holds for
 * it. So this is for reports on what the agent itself would do.
 */

import type { Frontmatter } from "../parse/frontmatter.ts";
import { isBrokenFrontmatter } from "../parse/dialect.ts";
import type { ToolLimits } from "../parse/permission.ts";
import { isLimitKey } from "../parse/subagent.ts";
import { toolLimitsIn } from "../parse/tools.ts";
import { Failure } from "../util/diagnostic.ts";
import type { AgentName } from "../util/names.ts";
import type { Fields } from "../util/values.ts";

/** Keys that are written in settings have no block. */
type SubagentKeys = Pick<Frontmatter, "written" | "findings"> & Partial<Pick<Frontmatter, "block">>;

/** The keys under which each agent reads a subagent's limits. */
export const LIMIT_KEYS: Record<AgentName, readonly string[]> = {
  pi: [],
  claude: ["tools", "disallowedTools", "permissionMode"],
  codex: ["sandbox_mode"],
  gemini: ["tools"],
  copilot: ["tools"],
  opencode: ["tools", "permission"],
  cursor: ["readonly"],
};

/** The keys that look like limits, and that the agent passes over. */
export function unreadLimitKeys(agent: AgentName, written: Fields): string[] {
  return Object.keys(written).filter((key) => isLimitKey(key) && !LIMIT_KEYS[agent].includes(key));
}

/** `tools` is `null` if the agent gives it every tool but the disallowed, as it may if the frontmatter is broken. */
export function toolsGivenBy(
  agent: AgentName,
  frontmatter: SubagentKeys | Failure,
): ToolLimits {
  if (frontmatter instanceof Failure || defeatsAgents(frontmatter)) return { tools: null };
  const limits = toolLimitsIn(Object.fromEntries(LIMIT_KEYS[agent].map((key) => [key, frontmatter.written[key]])));
  return limits.tools?.includes("*") ? { ...limits, tools: null } : limits;
}

/** The agents put quotes round a value that lacks them, but make nothing of lines of text that lack indentation. */
export function defeatsAgents({ block, findings }: SubagentKeys): boolean {
  const isRepaired = findings.some(({ code }) => code === "repaired-yaml");
  return findings.some(isBrokenFrontmatter) ||
    (isRepaired && /^(?![\s#]|- |[\w -]+:(?:\s|$))./m.test(block?.yaml ?? ""));
}
