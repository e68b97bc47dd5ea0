/**
 * JSON-RPC over stdio, one message a line.
 *
 * It stands in for the SDK's own transport, which ignores a malformed line, closes on an oversized one, and drops the
 * answers still being worked out when stdin ends. Here a bad line gets an error, and every request gets its answer.
 */

import { Buffer } from "node:buffer";
import process from "node:process";
import {
  type JSONRPCMessage,
  parseJSONRPCMessage,
  ProtocolErrorCode,
  type Transport,
} from "@modelcontextprotocol/server";
import { MAX_FILE_BYTES } from "../core/limits.ts";
import { decodeText } from "../core/text.ts";
import { isFields } from "../core/values.ts";

const NEWLINE = 0x0a;

export class LineTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;

  /** Resolves when stdin ends. Answers still being worked out keep the process alive until they are sent. */
  readonly inputEnded = Promise.withResolvers<void>();
  #pieces: Buffer[] = [];
  #length = 0;

  constructor(readonly writeLine: (line: string) => void) {}

  start(): Promise<void> {
    process.stdin.on("data", (chunk: Buffer) => this.#receive(chunk));
    process.stdin.on("error", () => this.close());
    process.stdin.on("end", () => {
      this.#endLine();
      this.inputEnded.resolve();
    });
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    return Promise.resolve(this.#write(message));
  }

  close(): Promise<void> {
    process.stdin.destroy();
    this.onclose?.();
    this.inputEnded.resolve();
    return Promise.resolve();
  }

  #write(message: object): void {
    this.writeLine(`${JSON.stringify(message)}\n`);
  }

  #receive(chunk: Buffer): void {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      this.#hold(chunk.subarray(0, end));
      this.#endLine();
      chunk = chunk.subarray(end + 1);
    }
    this.#hold(chunk);
  }

  /** Past the limit a line is only counted, so that it costs no memory. */
  #hold(piece: Buffer): void {
    this.#length += piece.length;
    if (this.#length <= MAX_FILE_BYTES) this.#pieces.push(piece);
  }

  #endLine(): void {
    const isTooLong = this.#length > MAX_FILE_BYTES;
    const line = isTooLong ? undefined : decodeText(Buffer.concat(this.#pieces), "<stdin>");
    this.#pieces = [];
    this.#length = 0;
    if (isTooLong) this.#refuse(ProtocolErrorCode.InvalidRequest, "The message is larger than the limit of 4 MiB.");
    else if (typeof line !== "string") this.#refuse(ProtocolErrorCode.ParseError, "The message is not UTF-8 text.");
    else if (line.trim()) this.#dispatch(line);
  }

  #dispatch(line: string): void {
    let value: unknown;
    let message: JSONRPCMessage;
    try {
      value = JSON.parse(line);
      message = parseJSONRPCMessage(value);
    } catch {
      if (value === undefined) return this.#refuse(ProtocolErrorCode.ParseError, "The message is not valid JSON.");
      const id = isFields(value) && ["string", "number"].includes(typeof value.id) ? value.id : null;
      return this.#refuse(ProtocolErrorCode.InvalidRequest, "The message is not a JSON-RPC 2.0 request.", id);
    }
    this.onmessage?.(message);
  }

  #refuse(code: ProtocolErrorCode, message: string, id: unknown = null): void {
    this.#write({ jsonrpc: "2.0", id, error: { code, message } });
  }
}
