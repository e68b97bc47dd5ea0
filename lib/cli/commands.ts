/** Every command as data. The table of options gives each its flags. */

import type { Invocation, Outcome } from "./invocation.ts";

export interface CommandArgument {
  /** `<required>`, `[optional]` or `[several...]`. */
  usage: string;
  choices?: readonly string[];
  completes?: "names" | "paths" | "names-or-paths";
}

export interface CommandSpec {
  name: string;
  summary: string;
  args?: readonly CommandArgument[];
  examples: readonly string[];
  /** A command is loaded only when it runs, so that none pays for another's libraries. `serve` runs the others. */
  load?(): Promise<(invocation: Invocation) => Outcome | Promise<Outcome>>;
}

/** By the headings that `--help` puts them under. */
export const COMMAND_GROUPS: Record<string, CommandSpec[]> = {
  "See what a project has": [{
    name: "list",
    summary: "list the active skills, templates and subagents",
    examples: ["list", "list --also claude,codex", "list --tokens", "list --json --bodies"],
    load: async () => (await import("./commands/list.ts")).run,
  }, {
    name: "search",
    summary: "find the skills for a request",
    args: [{ usage: "<QUERY...>" }],
    examples: ['search "my queries are slow" --limit 3'],
    load: async () => (await import("./commands/search.ts")).run,
  }, {
    name: "why",
    summary: "say why a skill did or did not load",
    args: [{ usage: "<NAME|PATH>", completes: "names-or-paths" }],
    examples: ["why deploy", "why .claude/skills/deploy/SKILL.md"],
    load: async () => (await import("./commands/why.ts")).run,
  }, {
    name: "agents",
    summary: "show which agent sees which file",
    examples: ["agents", "agents --as claude,codex --scope project"],
    load: async () => (await import("./commands/agents.ts")).run,
  }, {
    name: "sources",
    summary: "list every place that is searched, in order",
    examples: ["sources", "sources --scope user --json"],
    load: async () => (await import("./commands/setup.ts")).runSources,
  }, {
    name: "pack",
    summary: "say which skill pack is live, and why",
    examples: ["pack", "pack --pack ../my-pack --mcp-config"],
    load: async () => (await import("./commands/setup.ts")).runPack,
  }],

  "Give skills to a model": [{
    name: "prompt",
    summary: "print the system prompt",
    examples: [
      "prompt --as claude --tools read,bash,grep",
      'prompt --budget 2000 --query "slow tests"',
      'prompt --only skills --map-path "$PWD=/work"',
      "prompt --json --options - < options.json",
    ],
    load: async () => (await import("./commands/prompt.ts")).run,
  }, {
    name: "show",
    summary: "load a skill, or one of its files",
    args: [{ usage: "<NAME>", completes: "names" }, { usage: "[FILE]" }],
    examples: ["show deploy", "show deploy --max-tokens 2000 --page 2", "show deploy references/rollback.md"],
    load: async () => (await import("./commands/show.ts")).run,
  }, {
    name: "expand",
    summary: "fill in a template, or invoke a skill",
    args: [{ usage: "[NAME]", completes: "names" }, { usage: "[ARG...]", completes: "paths" }],
    examples: [
      "expand review src/cart.ts",
      'expand "/skill:deploy to staging"',
      "expand explain -- --force",
      "expand --json --message 'Use $deploy'",
    ],
    load: async () => (await import("./commands/expand.ts")).run,
  }, {
    name: "context",
    summary: "print the instructions that apply to some files",
    args: [{ usage: "<PATH...>", completes: "paths" }],
    examples: ["context packages/api/src/cart.ts", "context --as claude,cursor src/a.ts src/b.ts"],
    load: async () => (await import("./commands/context.ts")).run,
  }, {
    name: "tools",
    summary: "print the definitions of the tools for a model",
    examples: ["tools --format openai"],
    load: async () => (await import("./commands/tools.ts")).run,
  }, {
    name: "call",
    summary: "run a model's tool call, given as JSON or on stdin",
    args: [{ usage: "<TOOL>", completes: "names" }, { usage: "[ARGUMENTS]" }],
    examples: [`call load_skill '{"name": "deploy"}'`, "call --json -- search_skills - < arguments.json"],
    load: async () => (await import("./commands/call.ts")).run,
  }, {
    name: "serve",
    summary: "answer commands given as JSON lines on stdin",
    examples: ['serve --skills /opt/skills --scope ""', "serve --budget 2000 < requests.jsonl"],
  }, {
    name: "mcp",
    summary: "serve skills and templates over MCP on stdio",
    examples: ["mcp", "mcp -C ~/src/shop --also all"],
    load: async () => (await import("./commands/mcp.ts")).run,
  }],

  "Review and ship": [{
    name: "check",
    summary: "validate skills, templates and instruction files",
    args: [{ usage: "[PATH...]", completes: "paths" }],
    examples: ["check", "check skills/ --strict --format github", "check . --select all --baseline known.json"],
    load: async () => (await import("./commands/check.ts")).run,
  }, {
    name: "review",
    summary: "list what skills can do, or what a change adds",
    args: [{ usage: "[PATH...]", completes: "paths" }],
    examples: ["review downloads/new-skill", "review --against ../main --format markdown"],
    load: async () => (await import("./commands/review.ts")).run,
  }, {
    name: "export",
    summary: "copy skills into a folder, or pack them in an archive",
    args: [{ usage: "<NAME...>", completes: "names" }],
    examples: ["export deploy --to sandbox/skills", "export deploy --to deploy.zip", "export deploy --json"],
    load: async () => (await import("./commands/export.ts")).run,
  }, {
    name: "lock",
    summary: "record the digest of every file that is served",
    args: [{ usage: "[FILE]", completes: "paths" }],
    examples: ["lock skills.lock", "lock skills.lock --check"],
    load: async () => (await import("./commands/lock.ts")).run,
  }, {
    name: "index",
    summary: "write the skills to one file, for fast search",
    args: [{ usage: "<FILE>", completes: "paths" }],
    examples: ['index skills.idx --skills /opt/skills --scope ""'],
    load: async () => (await import("./commands/index.ts")).run,
  }],

  "Set up": [{
    name: "trust",
    summary: "show or record whether this folder is trusted",
    args: [{ usage: "[allow|deny|forget]", choices: ["allow", "deny", "forget"] }],
    examples: ["trust", "trust deny -C ~/Downloads/some-repo"],
    load: async () => (await import("./commands/setup.ts")).runTrust,
  }, {
    name: "completions",
    summary: "print a completion script for a shell",
    args: [{ usage: "<bash|zsh|fish>", choices: ["bash", "zsh", "fish"] }],
    examples: ["completions bash >> ~/.bash_completion", "completions fish | source"],
    load: async () => (await import("./commands/completions.ts")).run,
  }],
};

export const COMMANDS = Object.values(COMMAND_GROUPS).flat();
