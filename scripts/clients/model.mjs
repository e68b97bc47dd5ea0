// A scripted model that calls load_skill once if it is offered. It runs a client, then prints the bodies that it was
// sent, as JSON.
// Usage: node model.mjs URL SKILL PROGRAM [ARG...]

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import process from "node:process";
import { text } from "node:stream/consumers";

const [url, skill, program, ...args] = process.argv.slice(2);
const input = { name: skill };

/** The events that call a tool, by a part of the URL of each vendor's API. */
const CALLS = {
  "/messages": (name) => [
    { type: "message_start", message: { id: "m", role: "assistant", content: [], usage: { input_tokens: 1 } } },
    { type: "content_block_start", index: 0, content_block: { type: "tool_use", id: "call", name, input: {} } },
    { type: "content_block_delta", index: 0, delta: { type: "input_json_delta", partial_json: JSON.stringify(input) } },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 1 } },
    { type: "message_stop" },
  ],
  // Codex offers an MCP tool only as a function for the JavaScript that its own tool runs.
  "/responses": (name) => [
    {
      type: "response.output_item.done",
      item: {
        type: "custom_tool_call",
        call_id: "call",
        namespace: "functions",
        name: "exec",
        input: `text((await tools.${name}(${JSON.stringify(input)})).content[0].text)`,
      },
    },
    { type: "response.completed", response: { id: "r" } },
  ],
  ":streamGenerateContent": (name) => [
    {
      candidates: [{
        content: { role: "model", parts: [{ functionCall: { name, args: input } }] },
        finishReason: "STOP",
      }],
    },
  ],
};

const bodies = [];
let hasCalled = false;
const server = createServer(async (request, response) => {
  const body = await text(request);
  if (body) bodies.push(body);
  const api = Object.keys(CALLS).find((part) => request.url.includes(part));
  // Each client prefixes the tool's name in its own way.
  const tool = api && !hasCalled && /(?:"name":"|tools: \{ )(\w*load_skill)/.exec(body)?.[1];
  if (tool) {
    hasCalled = true;
    response.writeHead(200, { "content-type": "text/event-stream", connection: "close" });
    const lines = CALLS[api](tool).map((it) =>
      `${it.type ? `event: ${it.type}\n` : ""}data: ${JSON.stringify(it)}\n\n`
    );
    return response.end(lines.join(""));
  }
  // No client retries a 400, so this ends the conversation.
  response.writeHead(400, { "content-type": "application/json", connection: "close" });
  response.end(
    JSON.stringify({ error: { code: 400, type: "invalid_request_error", message: "The script has ended." } }),
  );
});
const { hostname, port } = new URL(url);
await once(server.listen(port, hostname), "listening");
await once(spawn(program, args, { stdio: ["ignore", process.stderr, process.stderr] }), "exit");
server.close();

if (bodies.length === 0) throw new Error(`${program} sent nothing to ${url}`);
console.log(JSON.stringify(bodies));
