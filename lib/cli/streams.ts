/** Stdout and stderr. Writes are synchronous, so that output is whole at exit and a failed write is known. */

import { Buffer } from "node:buffer";
import { fstatSync, writeSync } from "node:fs";
import process from "node:process";
import { retryWhileBusy } from "../core/blocking.ts";
import { type Diagnostic, diagnostic } from "../core/diagnostic.ts";
import { errorCode, reasonFor } from "../core/system_error.ts";

export const STDOUT = 1;
export const STDERR = 2;
export type Stream = typeof STDOUT | typeof STDERR;

/** The terminal that a stream leads to, if any. */
export function terminalOf(stream: Stream): typeof process.stdout | typeof process.stderr | undefined {
  // Touching `process.stdout` sets up the runtime's whole stream machinery, which a pipe or file can do without.
  if (!fstatSync(stream).isCharacterDevice()) return undefined;
  const terminal = stream === STDOUT ? process.stdout : process.stderr;
  return terminal.isTTY ? terminal : undefined;
}

/** Returns false if the reader has gone, and throws for any other failure. */
export function write(stream: Stream, content: string | Uint8Array): boolean {
  if (content.length === 0) return true;
  const terminal = terminalOf(stream);
  if (terminal) {
    // A Windows console needs the runtime to convert UTF-8 for it.
    terminal.write(content);
    return true;
  }
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  try {
    for (let done = 0; done < bytes.length;) {
      done += retryWhileBusy(() => writeSync(stream, bytes, done, bytes.length - done));
    }
    return true;
  } catch (error) {
    if (errorCode(error) === "EPIPE" || errorCode(error) === "ECONNRESET") return false;
    throw error;
  }
}

export function stdoutFailure(error: unknown, cwd: string): Diagnostic {
  const cause = `The output is incomplete, because stdout could not be written: ${reasonFor(error)}.`;
  return diagnostic("cannot-write", cwd, cause, "Send it elsewhere, and run again.");
}
