/** Reads the part of a skill's file that is searched. */

import { Buffer } from "node:buffer";
import type { Reader } from "../fs/reader.ts";
import { bodyOffset } from "../parse/frontmatter.ts";
import type { Failure } from "../util/diagnostic.ts";
import { MAX_SEARCHED_BYTES } from "../util/limits.ts";
import { isMarkdown } from "../util/paths.ts";

/** A file that is not Markdown is searched by its name and description alone. */
export function searchedBodyOf(reader: Reader, path: string): Uint8Array | Failure {
  if (!isMarkdown(path)) return new Uint8Array();
  return reader.read(path, (bytes, isWholeFile) => {
    if (!isWholeFile && bytes.length < MAX_SEARCHED_BYTES) return undefined;
    const start = Buffer.from(bytes.subarray(0, MAX_SEARCHED_BYTES));
    return start.subarray(bodyOffset(start.toString("latin1")));
  });
}
