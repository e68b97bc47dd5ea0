/** Claude Code, asked through the control requests of its SDK. `/context` shows the same lists, without paths. */

import process from "node:process";
import type { Agent, Item, Run } from "./agent.ts";
import { markedIn, printedIn } from "./fixture.ts";
import { ACTIONS } from "./fixtures/claude/actions.ts";
import { HABITS } from "./fixtures/claude/habits.ts";
import { INSTRUCTIONS } from "./fixtures/claude/instructions.ts";
import { WITH_PLUGINS } from "./fixtures/claude/plugins.ts";
import { SKILLS_AND_COMMANDS } from "./fixtures/claude/skills.ts";
import { strings } from "./requests.ts";
import { MODEL_URL, type Sandbox } from "./sandbox.ts";

interface SlashCommand {
  name: string;
  builtin?: boolean;
}

interface Answers {
  commands: SlashCommand[];
  agents: { agentType: string; path?: string }[];
  memoryFiles: { path: string }[];
  /** The skills and commands in the model's prompt. Built-in ones have no path, nor do those inside a manifest. */
  skills?: { skillFrontmatter: { source: string; path?: string }[] };
}

function answers(sandbox: Sandbox): Answers {
  const requests = ["initialize", "get_context_usage"].map((subtype) =>
    JSON.stringify({ type: "control_request", request_id: subtype, request: { subtype } }) + "\n"
  );
  const args = ["-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json"];
  const lines = sandbox.run(args, requests.join("")).trim().split("\n");
  return Object.assign({}, ...lines.map((line) => JSON.parse(line).response?.response));
}

/** Each line is `- FOLDER (NAME): DESCRIPTION - WHEN TO USE`, of which only the folder is always there. */
function listing(prompt: string): Item[] {
  const lines = prompt.split("available for use with the Skill tool:")[1] ?? "";
  return Array.from(
    lines.matchAll(/^- (.+?)(?: \((.+?)\))?(?:: (.*))?$/gm),
    ([, folder, name = folder, description = ""]) => ({ name, description: description.replace(" - ", " ") }),
  );
}

/** What the model is sent for a typed command: the block after the one that names it. */
function expansion(sandbox: Sandbox, line: string): string {
  const blocks: { text?: string }[] = sandbox.requests(["-p", line]).flatMap((body) =>
    JSON.parse(body).messages[0].content
  );
  const named = blocks.findIndex(({ text }) => text?.includes("<command-name>"));
  return named < 0 ? line : blocks[named + 1].text!.replace(/^Base directory for this skill: .*/, "");
}

/** A harmless call of each tool that a fixture may try. */
const CALLS: Record<string, (cwd: string) => object> = {
  Read: (cwd) => ({ file_path: `${cwd}/.git/HEAD` }),
  Write: (cwd) => ({ file_path: `${cwd}/${crypto.randomUUID()}.txt`, content: "" }),
  Bash: () => ({ command: "true" }),
};

/** A tool that a skill disallows is still offered to the model, so only a call can tell. */
function runOf(sandbox: Sandbox, line: string, tools: string[]): Run {
  const calls = tools.map((name) => ({ name, input: CALLS[name](sandbox.cwd) }));
  const [first, second] = sandbox.requests(["--allowedTools", tools.join(), "-p", line], calls);
  const { model }: { model: string } = JSON.parse(first);
  const messages: { content: string | { tool_use_id?: string; is_error?: boolean }[] }[] = JSON.parse(second).messages;
  const results = messages.flatMap(({ content }) => typeof content === "string" ? [] : content);
  const text = strings([first]).join("\n");
  return {
    commands: printedIn(text),
    files: markedIn(text, sandbox.top),
    model: model.startsWith("claude-") ? null : model,
    tools: tools.filter((tool) => results.some((result) => result.tool_use_id === tool && !result.is_error)),
  };
}

function toolsOf(sandbox: Sandbox, subagent: string, tools: string[]): string[] {
  const offered: { name: string }[] = JSON.parse(sandbox.requests(["--agent", subagent, "-p", "hi"])[0]).tools ?? [];
  return tools.filter((tool) => offered.some(({ name }) => name === tool));
}

/** Claude Code leaves a folder's rules in the file system's order, so both sides' are sorted within their places. */
function withSortedRules(paths: string[]): string[] {
  const folderOf = (path: string): string => path.replace(/(?<=\/\.claude\/rules\/).*/, "");
  const groups = Map.groupBy(paths.toSorted(), folderOf);
  return paths.map((path) => groups.get(folderOf(path))!.shift()!);
}

export default {
  name: "claude",
  package: "@anthropic-ai/claude-code",
  version: "2.1.358",
  executable: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  env: { ANTHROPIC_BASE_URL: MODEL_URL, ANTHROPIC_API_KEY: "none", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  fixtures: [...SKILLS_AND_COMMANDS, ...WITH_PLUGINS, ...INSTRUCTIONS, ...HABITS, ...ACTIONS],

  ask(sandbox, { typed = [], runs = [], tools, byMarks }) {
    // The first start registers the markets and plugins that settings name, and only later ones have them.
    sandbox.requests(["-p", "start"]);
    const { agents, commands, memoryFiles, skills } = answers(sandbox);
    const prompt = strings(sandbox.requests(["-p", "hi"]).slice(0, 1)).join("\n");
    // Both lists have the same order, in which the built-in skills come last.
    const paths = (skills?.skillFrontmatter ?? []).filter(({ source, path }) => path || source === "plugin").map((
      { path },
    ) => path);
    const visible = listing(prompt).slice(0, paths.length).map((item, index) => ({ ...item, path: paths[index] }));
    const hidden = commands.filter(({ name, builtin }) => !builtin && !visible.some((item) => item.name === name));
    return {
      skills: [...visible.map(({ name, path }) => ({ name, path })), ...hidden.map(({ name }) => ({ name }))],
      visible,
      subagents: agents.filter(({ agentType }) => prompt.includes(`\n- ${agentType}: `))
        .map(({ agentType, path }) => ({ name: agentType, path, tools: tools && toolsOf(sandbox, agentType, tools) })),
      contextFiles: withSortedRules(byMarks ? markedIn(prompt, sandbox.top) : memoryFiles.map(({ path }) => path)),
      expansions: Object.fromEntries(typed.map((line) => [line, expansion(sandbox, line)])),
      runs: Object.fromEntries(runs.map((line) => [line, runOf(sandbox, line, tools!)])),
    };
  },

  // To Claude Code a command is a skill.
  translate: (ours) => ({
    ...ours,
    skills: [...ours.skills, ...ours.templates],
    contextFiles: withSortedRules(ours.contextFiles),
  }),
} satisfies Agent;
