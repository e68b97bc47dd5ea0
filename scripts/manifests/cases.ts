/** Plugins and markets, sound and faulty, for `claude plugin validate` and `skillroot check` to judge. */

import { type Fixture, page, skills } from "../agents/fixture.ts";

export interface ManifestCase {
  name: string;
  /** From the folder that is judged. */
  files: Fixture["files"];
  /** The subjects of skillroot's findings. */
  finds: string[];
  /** Why only one of the two finds a fault. */
  differs?: string;
}

const OWN = { name: "kit", version: "1.0.0", description: "A kit.", author: { name: "Kit" } };

function plugin(manifest: object, files: Fixture["files"] = {}): Fixture["files"] {
  return { ".claude-plugin/plugin.json": { ...OWN, ...manifest }, ...files };
}

function market(entry: object, files: Fixture["files"] = {}, more: object = {}): Fixture["files"] {
  const plugins = [{ name: "kit", source: "./kit", ...entry }];
  return {
    ".claude-plugin/marketplace.json": {
      name: "shop",
      description: "A shop.",
      owner: { name: "Kit" },
      plugins,
      ...more,
    },
    "kit/.claude-plugin/plugin.json": OWN,
    ...files,
  };
}

function hooks(command: string, event = "Stop"): object {
  return { [event]: [{ hooks: [{ type: "command", command }] }] };
}

function subagent(extra: string): Fixture["files"] {
  return { "agents/aide.md": page(`name: aide\ndescription: Helps.\n${extra}`) };
}

const IGNORED_KEY = "Claude Code warns of a key that does no harm.";
const NOT_LOOKED_FOR = "Claude Code does not look for this path.";
const NOT_JUDGED = "Claude Code does not judge a subagent's limits.";
const SCRIPT = '"${CLAUDE_PLUGIN_ROOT}/go.sh"';

// deno-fmt-ignore
export const CASES: ManifestCase[] = [
  { name: "a sound plugin", finds: [], files: plugin({ skills: "./more" }, { ...skills("more/tea"), "hooks/hooks.json": { hooks: hooks(SCRIPT) }, "go.sh": "ls", ...subagent("tools: Read") }) },
  { name: "a manifest that is cut short", finds: ["syntax"], files: { ".claude-plugin/plugin.json": '{"name":' } },
  { name: "a manifest with a comment", finds: ["syntax"], files: { ".claude-plugin/plugin.json": `// Kit\n${JSON.stringify(OWN)}` } },
  { name: "a manifest with a last comma", finds: ["syntax"], files: { ".claude-plugin/plugin.json": JSON.stringify(OWN).replace(/}$/, ",}") } },
  { name: "a manifest with a byte order mark", finds: [], files: { ".claude-plugin/plugin.json": `\ufeff${JSON.stringify(OWN)}` } },
  { name: "a manifest that is blank", finds: ["syntax"], files: { ".claude-plugin/plugin.json": "" } },
  { name: "a manifest that is a list", finds: ["syntax"], files: { ".claude-plugin/plugin.json": [] } },
  { name: "a manifest with no name", finds: ["name"], files: plugin({ name: undefined }) },
  { name: "a name with a space", finds: ["name"], files: plugin({ name: "my kit" }) },
  { name: "an author that is text", finds: ["author"], files: plugin({ author: "Kit" }) },
  { name: "a repository that is an object", finds: ["repository"], files: plugin({ repository: { url: "https://a.example" } }) },
  { name: "an unknown key", finds: [], differs: IGNORED_KEY, files: plugin({ colour: "red" }) },
  { name: "skills that are not there", finds: ["./gone"], files: plugin({ skills: ["./gone"] }) },
  { name: "a command that is not there", finds: ["./gone.md"], files: plugin({ commands: ["./gone.md"] }) },
  { name: "a declared command that is not there", finds: ["./gone.md"], files: plugin({ commands: { go: { source: "./gone.md" } } }) },
  { name: "a subagent that is not there", finds: ["./gone.md"], files: plugin({ agents: ["./gone.md"] }) },
  { name: "subagents named by their folder", finds: ["./agents"], files: plugin({ agents: "./agents" }, subagent("")) },
  { name: "hooks that are not there", finds: ["./gone.json"], files: plugin({ hooks: "./gone.json" }) },
  { name: "servers that are not there", finds: ["./gone.json"], files: plugin({ mcpServers: "./gone.json" }) },
  { name: "styles that are not there", finds: ["./gone"], files: plugin({ outputStyles: "./gone" }) },
  { name: "a path with no dot", finds: ["more"], files: plugin({ skills: "more" }, skills("more/tea")) },
  { name: "a path that is a dot", finds: [], files: plugin({ skills: "." }, skills("tea")) },
  { name: "a path that is a glob", finds: ["./commands/*.md"], files: plugin({ commands: "./commands/*.md" }, { "commands/go.md": page("description: Goes.") }) },
  { name: "a path that climbs", finds: ["./../more"], files: plugin({ skills: "./../more" }, skills("../more/tea")) },
  { name: "hooks that are cut short", finds: ["syntax"], files: plugin({}, { "hooks/hooks.json": '{"hooks":' }) },
  { name: "hooks with a comment", finds: ["syntax"], files: plugin({}, { "hooks/hooks.json": '{"hooks": {}} // None' }) },
  { name: "hooks with no key around them", finds: ["hooks"], files: plugin({}, { "hooks/hooks.json": hooks("ls") }) },
  { name: "hooks in a list", finds: ["hooks"], files: plugin({}, { "hooks/hooks.json": { hooks: [{ event: "Stop", command: "ls" }] } }) },
  { name: "an unknown event", finds: ["hooks.Stopp"], files: plugin({}, { "hooks/hooks.json": { hooks: hooks("ls", "Stopp") } }) },
  { name: "a hook's script that is not there", finds: ["go.sh"], differs: NOT_LOOKED_FOR, files: plugin({}, { "hooks/hooks.json": { hooks: hooks(SCRIPT) } }) },
  { name: "servers that are cut short", finds: ["syntax"], files: plugin({}, { ".mcp.json": '{"mcpServers":' }) },
  { name: "servers with a comment", finds: ["syntax"], files: plugin({}, { ".mcp.json": '{"mcpServers": {}} // None' }) },
  { name: "a server's script that is not there", finds: ["db.js"], differs: NOT_LOOKED_FOR, files: plugin({}, { ".mcp.json": { db: { command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/db.js"] } } }) },
  { name: "a subagent with no frontmatter", finds: ["frontmatter"], files: plugin({}, { "agents/aide.md": "Help." }) },
  { name: "a subagent with allowed-tools", finds: ["allowed-tools"], differs: NOT_JUDGED, files: plugin({}, subagent("allowed-tools: Read")) },
  { name: "a subagent with permissionMode", finds: ["permissionMode"], differs: NOT_JUDGED, files: plugin({}, subagent("permissionMode: plan")) },
  { name: "a subagent with an unknown tool", finds: ["tools"], differs: NOT_JUDGED, files: plugin({}, subagent("tools: Raed")) },
  { name: "a sound market", finds: [], files: market({ version: "1.0.0" }) },
  { name: "a market with a root for its plugins", finds: [], files: market({ source: "kit" }, {}, { metadata: { pluginRoot: "./" } }) },
  { name: "a market with a remote plugin", finds: [], files: market({ source: { source: "github", repo: "a/b" }, skills: ["./far"] }) },
  { name: "a market with no owner", finds: ["owner"], files: market({}, {}, { owner: undefined }) },
  { name: "a source with no dot", finds: ["kit"], files: market({ source: "kit" }) },
  { name: "a source that is not there", finds: ["./gone"], differs: NOT_LOOKED_FOR, files: market({ source: "./gone" }) },
  { name: "an entry's skills that are not there", finds: ["./gone"], differs: NOT_LOOKED_FOR, files: market({ skills: ["./gone"] }) },
  { name: "an entry's path with no dot", finds: ["more"], files: market({ skills: ["more"] }, skills("kit/more/tea")) },
  { name: "a version that differs", finds: ["kit"], files: market({ version: "2.0.0" }) },
  { name: "a plugin that is listed twice", finds: ["kit"], files: market({}, {}, { plugins: [1, 2].map(() => ({ name: "kit", source: "./kit" })) }) },
];
