/** A running `skillroot mcp`, asked one thing at a time. */

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { BINARY, withOnlyEnv } from "../toolchain.ts";

const HELLO = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
/** The unit of the times in /proc. */
const TICK_MS = 10;

export class McpProcess {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #lines: AsyncIterator<string>;
  #id = 0;

  private constructor(folders: string[]) {
    const sources = folders.flatMap((folder) => ["--skills", folder]);
    const [program, ...args] = withOnlyEnv({}, [BINARY, "mcp", "--quiet", "--scope", "", ...sources]);
    this.#child = spawn(program, args);
    this.#lines = createInterface(this.#child.stdout)[Symbol.asyncIterator]();
  }

  static async start(...folders: string[]): Promise<McpProcess> {
    const server = new McpProcess(folders);
    await server.#ask("initialize", HELLO);
    return server;
  }

  /** It throws unless the answer holds `expected`, so that a quick refusal cannot pass for speed. */
  async call(name: string, input: object, expected: string): Promise<void> {
    const answer = await this.#ask("tools/call", { name, arguments: input });
    if (answer.includes('"isError":true') || !answer.includes(expected)) throw new Error(`${name} gave ${answer}`);
  }

  async nextNotification(): Promise<void> {
    await this.#lineWith('"notifications/resources/list_changed"');
  }

  /** Resident memory and CPU time so far. Only Linux tells them this way. */
  usage(): { megabytes: number; cpuMs: number } {
    const read = (file: string): string => readFileSync(`/proc/${this.#child.pid}/${file}`, "utf8");
    const [user, system] = read("stat").split(" ").slice(13, 15).map(Number);
    return {
      megabytes: Number(/VmRSS:\s*(\d+)/.exec(read("status"))![1]) * 1024 / 1e6,
      cpuMs: (user + system) * TICK_MS,
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#child.stdin.end();
    if (this.#child.exitCode === null) await once(this.#child, "exit");
  }

  #ask(method: string, params: object): Promise<string> {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++this.#id, method, params })}\n`);
    return this.#lineWith(`"id":${this.#id}`);
  }

  async #lineWith(text: string): Promise<string> {
    for (;;) {
      const { done, value } = await this.#lines.next();
      if (done) throw new Error("The server stopped.");
      if (value.includes(text)) return value;
    }
  }
}
