/** The methods of a conversation, and each way to reach them. */

import { Conversation, type ConversationOptions, LiveCatalog } from "../../../lib/mod.ts";
import { BINARY } from "../../toolchain.ts";
import type { Sample } from "../part.ts";
import { LineProcess } from "./line_process.ts";
import { type Project, RULE } from "./project.ts";

export interface Step {
  label: string;
  /** As both `Conversation`s have it. */
  method: "prompt" | "tools" | "message" | "call" | "touched" | "compacted" | "skills" | "files" | "subagents";
  args: string[];
  /** What its result must hold, so that a quick refusal cannot pass for speed. */
  expected: string;
  request: [command: string, args?: string[], options?: object];
  mcp?: [method: string, params: object];
}

export function stepsFor({ name, other, keywords }: Sample): Step[] {
  const call = (tool: string, input: object, expected: string): Step => {
    const args = [tool, JSON.stringify(input)];
    const mcp: Step["mcp"] = ["tools/call", { name: tool, arguments: input }];
    return { label: tool, method: "call", args, expected, request: ["call", args], mcp };
  };
  const step = (
    method: Step["method"],
    args: string[],
    expected: string,
    request: Step["request"],
    mcp?: Step["mcp"],
  ): Step => ({ label: method, method, args, expected, request, mcp });
  const [message, path] = [`/${other} now`, "api/cart.py"];
  return [
    step("prompt", [], "load_skill", ["prompt"], ["tools/call", {
      name: "build_prompt",
      arguments: { budget: 2000, listing: "compact", loadTool: "load_skill" },
    }]),
    step("tools", [], "load_skill", ["tools"], ["tools/list", {}]),
    step("message", [message], "</skill>", ["expand", [], { message }], ["prompts/get", { name: `skill:${other}` }]),
    call("search_skills", { query: keywords }, "score"),
    call("load_skill", { name }, "</skill>"),
    call("read_skill_file", { name, path: "SKILL.md" }, "description"),
    step("touched", [path], RULE, ["context", [path]], call("file_context", { paths: [path] }, RULE).mcp),
    step("skills", [], name, ["list"]),
    step("files", [name], "SKILL.md", ["export", [name]]),
    step("subagents", [], "helper", ["list"]),
    step("compacted", [], "</skill>", ["prompt"]),
  ];
}

/** The milliseconds of each step, or `undefined` for one that this way lacks. */
type Times = (number | undefined)[];

export interface Way extends AsyncDisposable {
  /** Takes the steps in a new conversation. */
  converse(steps: Step[]): Promise<Times>;
}

type Opener = (options: ConversationOptions, project: Project) => Way | Promise<Way>;

export const WAYS = {
  Python(options, project) {
    const python = project.python("converse.py");
    return using(python, (steps) => python.ask<number[]>({ options, steps }));
  },

  serve(options) {
    const server = new LineProcess([BINARY, "serve"]);
    return using(server, (steps) => {
      const seen: string[] = [];
      return timeEach(steps, async ({ method, request: [command, args, more] }) => {
        const marks = method === "compacted" ? { compacted: seen } : { seen };
        const request = { command, arguments: args, options: { ...options, ...more, ...marks, conversation: true } };
        const answer = await server.ask<{ delivered?: string[] }>(request);
        seen.push(...answer.delivered ?? []);
        return answer;
      });
    });
  },

  library({ inlineSkills, ...sources }) {
    const catalog = new LiveCatalog({ ...sources, env: {} });
    return using(undefined, (steps) => {
      const chat = new Conversation({ inlineSkills }, catalog);
      return timeEach(steps, ({ method, args }) => Promise.resolve(Reflect.apply(chat[method], chat, args)));
    });
  },

  async MCP(options, project) {
    const file = project.write("mcp.json", JSON.stringify(options));
    const server = new LineProcess([BINARY, "mcp", "--quiet", "--no-for-model", "--options", file]);
    const ask = (method: string, params: object): Promise<object> =>
      server.ask({ jsonrpc: "2.0", id: 1, method, params });
    await ask("initialize", {
      protocolVersion: "2025-11-25",
      capabilities: {},
      clientInfo: { name: "bench", version: "1" },
    });
    return using(server, (steps) => timeEach(steps, ({ mcp }) => mcp && ask(...mcp)));
  },
} satisfies Record<string, Opener>;

function using(child: LineProcess | undefined, converse: Way["converse"]): Way {
  return { converse, [Symbol.asyncDispose]: async () => await child?.[Symbol.asyncDispose]() };
}

async function timeEach(steps: Step[], take: (step: Step) => Promise<unknown> | undefined): Promise<Times> {
  const times: Times = [];
  for (const step of steps) {
    const start = performance.now();
    const result = await take(step);
    times.push(result === undefined ? undefined : performance.now() - start);
    const text = result === undefined ? step.expected : JSON.stringify(result);
    if (!text.includes(step.expected) || text.includes('"isError":true')) {
      throw new Error(`${step.label} gave ${text.slice(0, 500)}`);
    }
  }
  return times;
}
