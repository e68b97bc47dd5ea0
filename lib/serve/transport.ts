/**
 * JSON-RPC over a stream, one message a line.
 *
 * It stands in for the SDK's own transport, which ignores a malformed line, closes on an oversized one, and works on
 * all requests at once. Here a bad line gets an error, and each request is answered before the next is read. So a
 * thousand of them take the memory of one, and none is left unanswered when the input ends.
 */

import type { Buffer } from "node:buffer";
import {
  type JSONRPCMessage,
  parseJSONRPCMessage,
  ProtocolErrorCode,
  type RequestId,
  type Transport,
} from "@modelcontextprotocol/server";
import { MAX_FILE_BYTES } from "../util/limits.ts";
import { type InputLine, readLines } from "../util/lines.ts";
import { decodeText } from "../util/text.ts";
import { fieldsOf } from "../util/values.ts";

/** The one request that stays open, for as long as the client wants notifications. */
const LISTEN = "subscriptions/listen";

export class LineTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;

  /** The request that is being worked on. */
  #pending?: { id: RequestId; readAt: number; onAnswer(): void };

  constructor(readonly writeMessage: (message: object) => void) {}

  /** When the request that is being worked on was read, by `performance.now()`. */
  get askedAt(): number | undefined {
    return this.#pending?.readAt;
  }

  start(): Promise<void> {
    return Promise.resolve();
  }

  close(): Promise<void> {
    return Promise.resolve(this.onclose?.());
  }

  send(message: JSONRPCMessage): Promise<void> {
    if (!("method" in message) && message.id === this.#pending?.id) this.#pending?.onAnswer();
    return Promise.resolve(this.writeMessage(message));
  }

  /**
   * Resolves when the input has ended, and all of it is answered. It reads no further than it has answered, so a sender
   * that runs ahead waits on the pipe.
   */
  async read(input: AsyncIterable<Buffer>): Promise<void> {
    for await (const line of readLines(input, MAX_FILE_BYTES)) await this.#answer(line);
  }

  async #answer({ bytes, readAt }: InputLine): Promise<void> {
    const message = this.#parse(bytes);
    if (!message) return;
    if (!("method" in message && "id" in message) || message.method === LISTEN) return this.onmessage?.(message);
    await new Promise<void>((onAnswer) => {
      this.#pending = { id: message.id, readAt, onAnswer };
      this.onmessage?.(message);
    });
    this.#pending = undefined;
  }

  #parse(bytes?: Buffer): JSONRPCMessage | void {
    if (!bytes) {
      return this.#refuse(ProtocolErrorCode.InvalidRequest, "The message is larger than the limit of 4 MiB.");
    }
    const line = decodeText(bytes, "<stdin>");
    if (typeof line !== "string") return this.#refuse(ProtocolErrorCode.ParseError, "The message is not UTF-8 text.");
    if (!line.trim()) return;
    let value: unknown;
    try {
      value = JSON.parse(line);
      return parseJSONRPCMessage(value);
    } catch {
      if (value === undefined) return this.#refuse(ProtocolErrorCode.ParseError, "The message is not valid JSON.");
      const fields = fieldsOf(value);
      // Two peers that answered each other's errors would never stop.
      if ("error" in fields && !("method" in fields)) return;
      const id = typeof fields.id === "string" || Number.isSafeInteger(fields.id) ? fields.id : undefined;
      this.#refuse(ProtocolErrorCode.InvalidRequest, "The message is not a JSON-RPC 2.0 request.", id);
    }
  }

  /** Plain JSON-RPC writes `null` for an id that could not be read. MCP forbids that, and leaves the key out. */
  #refuse(code: ProtocolErrorCode, message: string, id?: unknown): void {
    this.writeMessage({ jsonrpc: "2.0", id, error: { code, message } });
  }
}
