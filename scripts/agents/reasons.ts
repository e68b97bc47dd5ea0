/** Why skillroot differs from an agent on purpose. `docs/dev/agents.md` gives each at more length. */

export const FIRST_WINS = "The first skill or template with a name keeps it.";
export const KEEPS_NAME =
  "Of two with one name, the agent renames both. The first keeps its name, and answers to both.";
export const LENIENT = "Lenient parsing loads what the agent refuses or misreads.";
export const ENABLED = '"enabled: false" holds for every agent.';
export const MEANT = "A limit holds for a host under any key, because its author meant it.";
export const TRUST = "Links and imports go by skillroot's trust, and the project is approved here.";

/** One reason for several facts. */
export function because(reason: string, ...labels: string[]): Record<string, string> {
  return Object.fromEntries(labels.map((label) => [label, reason]));
}
