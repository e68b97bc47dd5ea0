/**
 * A whole conversation: a command, a skill in pages, a touched file, a subagent and a compaction.
 *
 * Usage: npx tsx agent.ts ../team
 *
 * The model is scripted. For a real one, set MODEL_URL to a server with OpenAI's chat completions API, MODEL to its
 * name, and MODEL_KEY if it needs one.
 */

import process from "node:process";
import { Conversation } from "skillroot";

interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: string | null;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}

const MAX_STEPS = 10;

/** The host's own tools, beside those of skillroot. */
const OWN_TOOLS = [
  ["edit", "Edit a file.", ["path"]] as const,
  ["delegate", "Hand a task to a subagent.", ["name", "task"]] as const,
].map(([name, description, keys]) => {
  const properties = Object.fromEntries(keys.map((key) => [key, { type: "string" }]));
  return { type: "function", function: { name, description, parameters: { type: "object", properties } } };
});

async function runTool(chat: Conversation, name: string, input: string): Promise<string> {
  if (name === "edit") return `Edited.\n\n${chat.touched(JSON.parse(input).path).text}`.trim();
  if (name !== "delegate") return (await chat.call(name, input)).text;
  const request = JSON.parse(input);
  const helper = chat.subagent(request.name);
  return await turn(helper, [say("system", helper.prompt())], request.task);
}

async function turn(chat: Conversation, messages: Message[], typed: string): Promise<string> {
  messages.push(say("user", chat.message(typed).text));
  for (let step = 0; step < MAX_STEPS; step++) {
    const reply = await complete(messages, [...chat.tools("openai"), ...OWN_TOOLS]);
    messages.push(reply);
    if (!reply.tool_calls?.length) return say("assistant", reply.content ?? "").content;
    for (const { id, function: { name, arguments: input } } of reply.tool_calls) {
      messages.push({ ...say("tool", await runTool(chat, name, input)), tool_call_id: id });
    }
  }
  throw new Error(`The model gave no answer in ${MAX_STEPS} steps.`);
}

/** Prints each message as it is made. */
function say(role: Message["role"], content: string): Message & { content: string } {
  console.log(`--- ${role}\n${content}`);
  return { role, content };
}

const SCRIPT: (string | [tool: string, input: object])[] = [
  ["load_skill", { name: "incident" }],
  ["load_skill", { name: "incident", page: 2 }],
  ["edit", { path: "db/up.sql" }],
  ["edit", { path: "db/down.sql" }],
  ["delegate", { name: "reviewer", task: "Review db/up.sql." }],
  "It can be undone, and loses no order.",
  "The pull request is open.",
  ["edit", { path: "db/up.sql" }],
  "Done.",
];

async function complete(messages: Message[], tools: object[]): Promise<Message> {
  const { MODEL_URL, MODEL, MODEL_KEY = "none" } = process.env;
  if (!MODEL_URL) {
    const next = SCRIPT.shift()!;
    if (typeof next === "string") return { role: "assistant", content: next };
    const call = { id: `${SCRIPT.length}`, function: { name: next[0], arguments: JSON.stringify(next[1]) } };
    return { role: "assistant", content: null, tool_calls: [call] };
  }
  const response = await fetch(`${MODEL_URL}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${MODEL_KEY}` },
    body: JSON.stringify({ model: MODEL, messages, tools }),
  });
  if (!response.ok) throw new Error(`The model answered ${response.status}: ${await response.text()}`);
  return (await response.json() as { choices: { message: Message }[] }).choices[0].message;
}

// A skill comes whole by default. These pages are short, so that a small skill has several.
const chat = new Conversation({ cwd: process.argv[2], scope: ["project"], selectedTools: ["edit"], maxTokens: 200 });
const summary = await turn(chat, [say("system", chat.prompt())], "/git:pr main");
await turn(chat, [say("system", chat.compacted()), say("assistant", summary)], "Add an index as well.");
