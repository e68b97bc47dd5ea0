/** Codex, asked for the prompt that it would send. That shows nothing of a skill that is kept from the model. */

import { join } from "node:path";
import type { Agent, Item } from "./agent.ts";
import { markedIn } from "./fixture.ts";
import { FIXTURES } from "./fixtures/codex.ts";
import { strings, subagentsIn } from "./requests.ts";
import { MODEL_URL, type Sandbox } from "./sandbox.ts";

/** The prompt has a table of roots, and gives each skill's path from one of them. */
function listedIn(prompt: string): Item[] {
  const roots = new Map(Array.from(prompt.matchAll(/^- `(r\d+)` = `(.+)`$/gm), ([, alias, root]) => [alias, root]));
  if (roots.size === 0 && prompt.includes("(file: ")) throw new Error("Codex's prompt has no table of skill roots");
  return Array.from(
    prompt.matchAll(/^- (.+): \(file: (r\d+)\/(.+)\)$/gm),
    ([, name, alias, path]) => ({ name, path: join(roots.get(alias)!, path) }),
  );
}

/** They are in the description of a tool, which only a real request has. */
function subagents(sandbox: Sandbox): Item[] {
  const settings = ["model_provider=local", `model_providers.local={name="local",base_url="${MODEL_URL}"}`];
  const bodies = sandbox.requests(["exec", ...settings.flatMap((setting) => ["-c", setting]), "hi"]);
  return subagentsIn(strings(bodies).join("\n"), /^(\S+): \{\n(In .+)$/gm);
}

export default {
  name: "codex",
  package: "@openai/codex",
  version: "0.177.3",
  executable: "@openai/codex/bin/codex.js",
  fixtures: FIXTURES,

  ask(sandbox, { files }) {
    const messages: { content?: { text?: string }[] }[] = JSON.parse(sandbox.run(["debug", "prompt-input", "hi"]));
    const prompt = messages.flatMap(({ content = [] }) => content.map(({ text }) => text)).join("\n");
    return {
      // Codex writes its built-in skills to `.system`.
      visible: listedIn(prompt).filter(({ path }) => !path!.includes("/skills/.system/")),
      subagents: /\.codex\/agents\/|\[agents/.test(JSON.stringify(files)) ? subagents(sandbox) : undefined,
      contextFiles: markedIn(prompt, sandbox.top),
    };
  },
} satisfies Agent;
