// Stands in for a model while a program runs, then prints the bodies that it was sent, as JSON.
// Usage: node model.mjs URL CALLS PROGRAM [ARG...]
// CALLS is a JSON list of tool calls, with which the first request is answered, in Anthropic's protocol.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import process from "node:process";
import { text } from "node:stream/consumers";

const [url, script, program, ...args] = process.argv.slice(2);
const { hostname, port } = new URL(url);
const calls = JSON.parse(script);
const bodies = [];

function eventsFor(calls) {
  const blocks = calls.flatMap(({ name, input }, index) => [
    { type: "content_block_start", index, content_block: { type: "tool_use", id: name, name, input: {} } },
    { type: "content_block_delta", index, delta: { type: "input_json_delta", partial_json: JSON.stringify(input) } },
    { type: "content_block_stop", index },
  ]);
  return [
    { type: "message_start", message: { id: "m", role: "assistant", content: [], usage: { input_tokens: 1 } } },
    ...blocks,
    { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 1 } },
    { type: "message_stop" },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

const server = createServer(async (request, response) => {
  const body = await text(request);
  if (body) bodies.push(body);
  if (body && calls.length > 0) {
    response.writeHead(200, { "content-type": "text/event-stream", connection: "close" });
    return response.end(eventsFor(calls.splice(0)));
  }
  // No client retries a 400, and one refusal suits every vendor's protocol.
  response.writeHead(400, { "content-type": "application/json", connection: "close" });
  response.end(JSON.stringify({ error: { code: 400, type: "invalid_request_error", message: "No model is here." } }));
});
await once(server.listen(port, hostname), "listening");
await once(spawn(program, args, { stdio: ["ignore", process.stderr, process.stderr] }), "exit");
server.close();

if (bodies.length === 0) throw new Error(`${program} sent nothing to ${url}`);
console.log(JSON.stringify(bodies));
