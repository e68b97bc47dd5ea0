// The least that an AI SDK program does to give a model the tools of an MCP server.
// Usage: node ai_sdk.mjs NODE_MODULES URL COMMAND [ARG...]

import { createRequire } from "node:module";
import process from "node:process";

const [packages, baseURL, command, ...args] = process.argv.slice(2);
const require = createRequire(packages);
const { createAnthropic } = require("@ai-sdk/anthropic");
const { createMCPClient } = require("@ai-sdk/mcp");
const { Experimental_StdioMCPTransport: StdioTransport } = require("@ai-sdk/mcp/mcp-stdio");
const { stepCountIs, streamText } = require("ai");

const client = await createMCPClient({ transport: new StdioTransport({ command, args }) });
const model = createAnthropic({ baseURL, apiKey: "none" })("scripted");
await streamText({ model, prompt: "hi", tools: await client.tools(), stopWhen: stepCountIs(2) }).consumeStream();
await client.close();
