/** Templates as MCP prompts. They have their own handlers, because a registered list would go stale. */

import { type McpServer, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { SkillrootError } from "../core/diagnostic.ts";
import { splitArguments } from "../use/arguments.ts";
import { fillTemplate } from "../use/expand.ts";
import type { Session } from "./session.ts";

export function registerPrompts({ server }: McpServer, session: Session): void {
  server.registerCapabilities({ prompts: { listChanged: false } });

  server.setRequestHandler("prompts/list", () => ({
    prompts: session.load().templates.map(({ name, description, argumentHint }) => ({
      name,
      description,
      arguments: [{ name: "arguments", description: argumentHint ?? "As typed after the command.", required: false }],
    })),
  }));

  server.setRequestHandler("prompts/get", ({ params }) => {
    try {
      // A client that names the argument otherwise still gets it filled in.
      const typed = Object.values(params.arguments ?? {}).join(" ");
      const text = fillTemplate(session.load(), params.name, splitArguments(typed));
      return { messages: [{ role: "user", content: { type: "text", text } }] };
    } catch (error) {
      throw error instanceof SkillrootError ? new ProtocolError(ProtocolErrorCode.InvalidParams, error.message) : error;
    }
  });
}
