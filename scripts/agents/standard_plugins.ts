/** Plugins in the Agent Plugins standard, and some that only come near it. */

import { below, type Fixture, page, skills, subagents } from "./fixture.ts";

const schema = (version: string): string => `https://agent-plugins.org/schemas/${version}/plugin.schema.json`;

export const MANIFESTS: Record<string, object> = {
  standard: { $schema: schema("1.0.0"), name: "standard", skills: "./more" },
  minor: { $schema: schema("1.1.0"), name: "minor" },
  major: { $schema: schema("2.0.0"), name: "major" },
  nameless: { $schema: schema("1.0.0") },
  capital: { $schema: schema("1.0.0"), name: "Capital" },
  unmarked: { name: "unmarked" },
};

/** Each has something in every place that an agent might read, and a manifest of Claude Code's too. */
export function standardPlugins(rootOf: (name: string) => string): Fixture["files"] {
  const files = Object.entries(MANIFESTS).map(([name, manifest]) =>
    below(rootOf(name), {
      "plugin.json": manifest,
      ".claude-plugin/plugin.json": { name },
      ...skills(`skills/${name}-child`, `skills/group/${name}-deep`, `more/${name}-named`),
      ...subagents("agents/at-root.agent", "com.github.copilot/agents/in-namespace.agent"),
      [`commands/${name}-at-root.md`]: page("description: A command."),
      [`com.github.copilot/commands/${name}-in-namespace.md`]: page("description: A command."),
    })
  );
  return Object.assign({}, ...files);
}
