import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Expansion, Subagent, ToolLimits } from "../../lib/mod.ts";
import { ROOT, run } from "../toolchain.ts";
import type { Item, Loaded, Run } from "./agent.ts";
import { type Fixture, markedIn, printedIn } from "./fixture.ts";
import { programsIn } from "./programs.ts";
import type { Sandbox } from "./sandbox.ts";

interface Listed {
  skills: (Item & { enabled: boolean })[];
  templates: Item[];
  subagents: Subagent[];
}

/** The scratch home would hide Deno's cache. */
const DENO_DIR: string = JSON.parse(run([Deno.execPath(), "info", "--json"])).denoDir;

/** What skillroot, run from source, loads as that agent. The project is approved, as it is for the agents. */
export function askSkillroot(agent: string, { top, cwd, isolated }: Sandbox, fixture: Fixture): Required<Loaded> {
  const { typed = [], runs = [], tools = [] } = fixture;
  const ask = <Answer>(...args: string[]): Answer => {
    const main = ["env", `DENO_DIR=${DENO_DIR}`, Deno.execPath(), "run", "-q", "-A", join(ROOT, "main.ts")];
    const flags = ["--as", agent, "-C", cwd, "--approve", "--json"];
    return JSON.parse(isolated([...main, ...args, ...flags]));
  };
  const { skills, templates, subagents } = ask<Listed>("list");
  // A command inside a manifest has no file to read, and so is listed only beside a tool that loads it.
  const visible = ask<{ skills: string[] }>("prompt", "--tools", "read,skill", "--load-tool", "skill").skills;
  // The agents send a line that names no command as it was typed, and a skill's text in a wrapper of their own.
  const expand = (line: string): string =>
    ask<{ text: string }>("expand", "--message", line).text.replace(/^<skill .*\n.*\n+([^]*?)\s*<\/skill>/, "$1");
  /** What a host does with a command: it runs all that is pending, asks again, and starts the subagent, if any. */
  const runOf = (line: string): Run => {
    const { pending } = ask<Expansion>("expand", "--message", line);
    const outputs = Object.fromEntries(pending.map((command) => [command, isolated(["sh", "-c", command])]));
    const options = join(top, "tmp/options.json");
    writeFileSync(options, JSON.stringify({ outputs }));
    const { text, used: [used] } = ask<Expansion>("expand", "--message", line, "--options", options);
    const runner = subagents.find(({ name }) => used.fork && name === used.agent);
    const { prompt } = ask<{ prompt: string }>("prompt", ...runner ? ["--subagent", runner.name] : []);
    return {
      commands: printedIn(text),
      files: markedIn(prompt + text, top),
      model: used.model ?? runner?.model ?? null,
      tools: granted(granted(tools, runner), { tools: null, disallowedTools: used.disallowedTools }),
    };
  };
  const abilities = fixture.starting ? ask<{ abilities: { detail: string }[] }>("review").abilities : [];
  return {
    skills: skills.filter(({ enabled }) => enabled),
    visible: [...skills, ...templates].filter(({ name }) => visible.includes(name)),
    templates,
    subagents: subagents.map((subagent) => ({ ...subagent, tools: granted(tools, subagent) })),
    contextFiles: ask<{ contextFiles: string[] }>("sources").contextFiles,
    expansions: Object.fromEntries(typed.map((line) => [line, expand(line)])),
    runs: Object.fromEntries(runs.map((line) => [line, runOf(line)])),
    started: programsIn(abilities.map(({ detail }) => detail)),
  };
}

function granted(tools: string[], limits: ToolLimits = { tools: null }): string[] {
  return tools.filter((tool) => (limits.tools?.includes(tool) ?? true) && !limits.disallowedTools?.includes(tool));
}
