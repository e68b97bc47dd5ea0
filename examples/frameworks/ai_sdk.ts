// Usage: MODEL=NAME node ai_sdk.ts "Deploy to staging"

import { Buffer } from "node:buffer";
import process from "node:process";
import { anthropic } from "@ai-sdk/anthropic";
import { generateText, jsonSchema, stepCountIs, tool, type ToolResultPart } from "ai";
import { Conversation, type ToolResult } from "skillroot";

const [model, question] = [anthropic(process.env.MODEL!), process.argv[2]];
const chat = new Conversation();

const tools = Object.fromEntries(
  chat.tools().map(({ name, description, inputSchema }) => [
    name,
    tool({
      description,
      inputSchema: jsonSchema(inputSchema),
      execute: async (input) => content(await chat.call(name, input)),
      toModelOutput: ({ output }) => output,
    }),
  ]),
);

const [instructions, prompt] = [chat.prompt(), chat.message(question).text];
const { text } = await generateText({ model, instructions, prompt, tools, stopWhen: stepCountIs(20) });
console.log(text);

/** The text, with the file if it is a picture or a PDF. Providers refuse a whole request for any other type. */
function content({ text, isError, file }: ToolResult): ToolResultPart["output"] {
  if (!file || !/^(image\/(png|jpeg|gif|webp)|application\/pdf)$/.test(file.mimeType)) {
    return { type: isError ? "error-text" : "text", value: text };
  }
  const data = { type: "data", data: Buffer.from(file.bytes).toString("base64") } as const;
  return { type: "content", value: [{ type: "text", text }, { type: "file", mediaType: file.mimeType, data }] };
}
