import type { Buffer } from "node:buffer";
import process from "node:process";
import { orThrow } from "../util/diagnostic.ts";
import { errorCode, unreadable } from "../util/system_error.ts";

/** A server's input, until its client closes it or dies. */
export async function* stdinChunks(): AsyncGenerator<Buffer> {
  try {
    yield* process.stdin;
  } catch (error) {
    // A client that dies with answers unread ends its socket this way.
    if (errorCode(error) !== "ECONNRESET") orThrow(unreadable("<stdin>", error));
  }
}
