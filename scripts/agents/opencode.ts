import process from "node:process";
import type { Agent } from "./agent.ts";
import { expansions, listedIn, strings, subagentsIn } from "./requests.ts";
import { markedIn } from "./fixture.ts";
import { FIXTURES } from "./fixtures/opencode.ts";
import { MODEL_URL } from "./sandbox.ts";

const PROVIDER = { npm: "@ai-sdk/openai-compatible", options: { baseURL: MODEL_URL }, models: { none: {} } };

export default {
  name: "opencode",
  package: "opencode-ai",
  version: "1.19.5",
  executable: `opencode-linux-${process.arch}/bin/opencode`,
  env: {
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: "local/none", provider: { local: PROVIDER } }),
    OPENCODE_DISABLE_MODELS_FETCH: "1",
  },
  fixtures: FIXTURES,
  ask(sandbox, { typed, tools }) {
    // With a title, it does not ask the model for one.
    const send = (...args: string[]): string[] => sandbox.requests(["run", "--title", "none", ...args]);
    const prompt = strings(send("hi")).join("\n");
    const all: { name: string; location: string }[] = JSON.parse(sandbox.run(["debug", "skill"]));
    const skills = all.map(({ name, location }) => ({ name, path: location }))
      .filter(({ path }) => path.startsWith(sandbox.top));
    const commands: Record<string, { description?: string }> = JSON.parse(sandbox.run(["debug", "config"])).command;
    const toolsOf = (name: string): string[] | undefined => {
      const isOn: Record<string, boolean> = tools && JSON.parse(sandbox.run(["debug", "agent", name])).tools;
      return tools?.filter((tool) => isOn[tool]);
    };
    return {
      skills,
      visible: listedIn(prompt, skills),
      templates: Object.entries(commands).map(([name, { description }]) => ({ name, description })),
      subagents: subagentsIn(prompt, /^- (\S+): (In .+)$/gm).map((item) => ({ ...item, tools: toolsOf(item.name) })),
      contextFiles: markedIn(prompt, sandbox.top),
      expansions: expansions(typed, (line) => send("--command", ...line.slice(1).split(" "))),
    };
  },
} satisfies Agent;
