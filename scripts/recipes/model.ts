/** A scripted model on loopback, with OpenAI's Responses API and Anthropic's Messages API. */

import { type Fields, isFields } from "../../lib/util/values.ts";

export interface ScriptedCall {
  name: string;
  /** As JSON, which need not be valid. */
  input: string;
}

/** A request, in the terms that both APIs share. */
export interface ModelRequest {
  api: Api;
  /** All of it, as JSON. */
  body: string;
  tools: Fields[];
  /** The answers to calls, by the call's id. */
  results: Map<unknown, Fields>;
}

export type Api = "responses" | "messages";

const USAGE = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

const fieldsIn = (list: unknown): Fields[] => Array.isArray(list) ? list.filter(isFields) : [];

/** Each API's reply, and where its requests have the answers to calls. */
const APIS = {
  responses: {
    reply(id: string, turn: ScriptedCall | string): object {
      const item = typeof turn === "string"
        ? { type: "message", role: "assistant", content: [{ type: "output_text", text: turn, annotations: [] }] }
        : { type: "function_call", call_id: id, name: turn.name, arguments: turn.input };
      const output = [{ id: `item_${id}`, status: "completed", ...item }];
      return { id, object: "response", created_at: 0, model: "scripted", status: "completed", output, usage: USAGE };
    },
    results: ({ input }: Fields): [unknown, Fields][] =>
      fieldsIn(input).filter(({ type }) => type === "function_call_output").map((item) => [item.call_id, item]),
  },
  messages: {
    reply(id: string, turn: ScriptedCall | string): object {
      const [block, stop_reason] = typeof turn === "string"
        ? [{ type: "text", text: turn }, "end_turn"]
        : [{ type: "tool_use", id, name: turn.name, input: JSON.parse(turn.input) }, "tool_use"];
      return { id, type: "message", role: "assistant", model: "scripted", content: [block], stop_reason, usage: USAGE };
    },
    results: ({ messages }: Fields): [unknown, Fields][] =>
      fieldsIn(messages).flatMap(({ content }) => fieldsIn(content))
        .filter(({ type }) => type === "tool_result").map((block) => [block.tool_use_id, block]),
  },
};

export const callId = (turn: number): string => `call_${turn}`;

/** Gives the turns in order while `client` runs, and returns all that it was sent. */
export async function withScriptedModel(
  turns: (ScriptedCall | string)[],
  client: (url: string) => Promise<void>,
): Promise<ModelRequest[]> {
  const requests: ModelRequest[] = [];
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const api = request.url.includes("/responses") ? "responses" : "messages";
    const body = await request.text();
    const fields: Fields = JSON.parse(body);
    const turn =
      requests.push({ api, body, tools: fieldsIn(fields.tools), results: new Map(APIS[api].results(fields)) }) - 1;
    // No client retries a 400.
    if (turn >= turns.length) return new Response("The script has ended.", { status: 400 });
    return Response.json(APIS[api].reply(callId(turn), turns[turn]));
  });
  await client(`http://127.0.0.1:${server.addr.port}`);
  return requests;
}
