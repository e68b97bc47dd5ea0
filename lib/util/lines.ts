/** Splits a stream into lines, for the servers that take one message a line. */

import { Buffer } from "node:buffer";

const NEWLINE = 0x0a;

export interface InputLine {
  /** Absent for a line over the limit, which is only counted, so that it costs no memory. */
  bytes?: Buffer;
  /** When its end was read, by `performance.now()`. Lines that came together have the same time. */
  readAt: number;
}

/** It reads no further than its caller has got, so a sender that runs ahead waits on the pipe. */
export async function* readLines(input: AsyncIterable<Buffer>, limit: number): AsyncGenerator<InputLine> {
  let [pieces, length] = [[] as Buffer[], 0];
  const hold = (piece: Buffer): void => {
    length += piece.length;
    if (length <= limit) pieces.push(piece);
  };
  const take = (readAt: number): InputLine => {
    const bytes = length <= limit ? Buffer.concat(pieces) : undefined;
    [pieces, length] = [[], 0];
    return { bytes, readAt };
  };
  for await (let chunk of input) {
    const readAt = performance.now();
    for (let end; (end = chunk.indexOf(NEWLINE)) >= 0; chunk = chunk.subarray(end + 1)) {
      hold(chunk.subarray(0, end));
      yield take(readAt);
    }
    hold(chunk);
  }
  if (length > 0) yield take(performance.now());
}
