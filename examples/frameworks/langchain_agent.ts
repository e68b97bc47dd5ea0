// Usage: MODEL=NAME node langchain_agent.ts "Deploy to staging"

import { Buffer } from "node:buffer";
import process from "node:process";
import { ChatAnthropic } from "@langchain/anthropic";
import { type ContentBlock, createAgent, createMiddleware, tool, ToolMessage } from "langchain";
import { Conversation, type ToolResult } from "skillroot";

const [model, question] = [new ChatAnthropic({ model: process.env.MODEL! }), process.argv[2]];
const chat = new Conversation();

const tools = chat.tools().map(({ inputSchema: schema, ...rest }) => tool(() => "", { ...rest, schema }));
// Given a bad argument, LangChain's own check would send the model a stack trace. skillroot says how to correct it.
const skills = createMiddleware({
  name: "skills",
  tools,
  async wrapToolCall(request, next) {
    const { id = "", name, args } = request.toolCall;
    if (!tools.some((tool) => tool.name === name)) return next(request);
    const result = await chat.call(name, args);
    return new ToolMessage({
      tool_call_id: id,
      content: content(result),
      status: result.isError ? "error" : "success",
    });
  },
});
const agent = createAgent({ model, systemPrompt: chat.prompt(), middleware: [skills] });

const { messages } = await agent.invoke({ messages: [{ role: "user", content: chat.message(question).text }] });
console.log(messages.at(-1)?.text);

/** The text, with the file if it is a picture or a PDF. Providers refuse a whole request for any other type. */
function content({ text, file }: ToolResult): string | ContentBlock[] {
  if (!file || !/^(image\/(png|jpeg|gif|webp)|application\/pdf)$/.test(file.mimeType)) return text;
  const { mimeType, bytes } = file;
  const type = mimeType === "application/pdf" ? "file" : "image";
  return [{ type: "text", text }, { type, mimeType, data: Buffer.from(bytes).toString("base64") }];
}
