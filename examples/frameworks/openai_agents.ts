// Usage: MODEL=NAME node openai_agents.ts "Deploy to staging"

import { Buffer } from "node:buffer";
import process from "node:process";
import { Agent, run, tool, type ToolCallOutputContent } from "@openai/agents";
import { Conversation, type ToolResult } from "skillroot";

const [model, question] = [process.env.MODEL!, process.argv[2]];
const chat = new Conversation();

const tools = chat.tools("openai-responses").map(({ name, description, parameters }) =>
  tool({
    name,
    description,
    parameters: { required: [], ...parameters, additionalProperties: false },
    execute: async (input) => content(await chat.call(name, input)),
  })
);
const agent = new Agent({ name: "assistant", model, instructions: chat.prompt(), tools });

const options = { maxTurns: 20, toolNotFoundBehavior: "return_error_to_model" } as const;
console.log((await run(agent, chat.message(question).text, options)).finalOutput);

/** The text, with the file if it is a picture or a PDF. The API refuses a whole request for any other type. */
function content({ text, file }: ToolResult): string | ToolCallOutputContent[] {
  if (!file || !/^(image\/(png|jpeg|gif|webp)|application\/pdf)$/.test(file.mimeType)) return text;
  const data = { data: Buffer.from(file.bytes).toString("base64"), mediaType: file.mimeType };
  return [
    { type: "text", text },
    file.mimeType === "application/pdf"
      ? { type: "file", file: { ...data, filename: "file.pdf" } }
      : { type: "image", image: data },
  ];
}
