// Usage: MODEL=NAME node anthropic_sdk.ts "Deploy to staging"

import { Buffer } from "node:buffer";
import process from "node:process";
import Anthropic from "@anthropic-ai/sdk";
import { Conversation, type ToolResult } from "skillroot";

const [model, question] = [process.env.MODEL!, process.argv[2]];
const [client, chat] = [new Anthropic(), new Conversation()];
const messages: Anthropic.MessageParam[] = [{ role: "user", content: chat.message(question).text }];

const request = { model, max_tokens: 4096, system: chat.prompt(), tools: chat.tools("anthropic"), messages };
for (let step = 0; step < 20; step++) {
  const reply = await client.messages.create(request);
  const results: Anthropic.ToolResultBlockParam[] = [];
  for (const block of reply.content) {
    if (block.type === "text") console.log(block.text);
    if (block.type !== "tool_use") continue;
    const result = await chat.call(block.name, block.input);
    results.push({ type: "tool_result", tool_use_id: block.id, content: content(result), is_error: result.isError });
  }
  if (results.length === 0) break;
  messages.push({ role: "assistant", content: reply.content }, { role: "user", content: results });
}

/** The text, with the file if it is a picture or a PDF. The API refuses a whole request for any other type. */
function content({ text, file }: ToolResult): Anthropic.ToolResultBlockParam["content"] {
  if (!file) return text;
  const [media_type, data] = [file.mimeType, Buffer.from(file.bytes).toString("base64")];
  switch (media_type) {
    case "image/png":
    case "image/jpeg":
    case "image/gif":
    case "image/webp":
      return [{ type: "text", text }, { type: "image", source: { type: "base64", media_type, data } }];
    case "application/pdf":
      return [{ type: "text", text }, { type: "document", source: { type: "base64", media_type, data } }];
    default:
      return text;
  }
}
