// Usage: MODEL=NAME node openai_responses.ts "Deploy to staging"

import { Buffer } from "node:buffer";
import process from "node:process";
import OpenAI from "openai";
import { toResponseInputItems } from "openai/lib/responses/ResponseInputItems";
import { Conversation, type ToolResult } from "skillroot";

const [model, question] = [process.env.MODEL!, process.argv[2]];
const [client, chat] = [new OpenAI(), new Conversation()];
const input: OpenAI.Responses.ResponseInput = [{ role: "user", content: chat.message(question).text }];

const request = { model, instructions: chat.prompt(), tools: chat.tools("openai-responses"), input };
for (let step = 0; step < 20; step++) {
  const reply = await client.responses.create(request);
  input.push(...toResponseInputItems(reply.output));
  const calls = reply.output.filter((item) => item.type === "function_call");
  for (const { call_id, name, arguments: json } of calls) {
    input.push({ type: "function_call_output", call_id, output: content(await chat.call(name, json)) });
  }
  if (reply.output_text) console.log(reply.output_text);
  if (calls.length === 0) break;
}

/** The text, with the file if it is a picture or a PDF. The API refuses a whole request for any other type. */
function content({ text, file }: ToolResult): string | OpenAI.Responses.ResponseFunctionCallOutputItemList {
  if (!file || !/^(image\/(png|jpeg|gif|webp)|application\/pdf)$/.test(file.mimeType)) return text;
  const url = `data:${file.mimeType};base64,${Buffer.from(file.bytes).toString("base64")}`;
  return [
    { type: "input_text", text },
    file.mimeType === "application/pdf"
      ? { type: "input_file", file_data: url, filename: "file.pdf" }
      : { type: "input_image", image_url: url },
  ];
}
