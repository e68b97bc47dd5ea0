import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { VERSION } from "../core/version.ts";
import { registerPrompts } from "./prompts.ts";
import type { Session } from "./session.ts";
import { skillsExtension } from "./skills_extension.ts";
import { registerTools } from "./tools.ts";
import { LineTransport } from "./transport.ts";

const INSTRUCTIONS = "This server holds skills: instructions written for particular kinds of task. Before you start " +
  "on a task that may have one, call search_skills, and then load_skill for a result that fits.";

/** Serves on stdio until stdin ends. The SDK picks the protocol version from the client's first message. */
export function serve(session: Session, writeLine: (line: string) => void): Promise<void> {
  const transport = new LineTransport(writeLine);
  serveStdio(() => {
    const server = new McpServer({ name: "skillroot", version: VERSION }, {
      instructions: INSTRUCTIONS,
      // Nothing watches the disk. A client sees a change the next time that it asks.
      capabilities: { tools: { listChanged: false }, resources: { listChanged: false } },
      extensions: [skillsExtension(session)],
    });
    registerTools(server, session);
    registerPrompts(server, session);
    return server;
  }, { transport });
  return transport.inputEnded.promise;
}
