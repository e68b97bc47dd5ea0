/** Reads the part of a skill's file that is searched. */

import { Buffer } from "node:buffer";
import { notRegular, vanished } from "../fs/file_system.ts";
import type { Reader } from "../fs/reader.ts";
import { bodyOffset } from "../parse/frontmatter.ts";
import { Failure } from "../util/diagnostic.ts";
import { MAX_SEARCHED_BYTES } from "../util/limits.ts";
import { isMarkdown } from "../util/paths.ts";

/** A file that is not Markdown is searched by its name and description alone. */
export function searchedBodyOf(reader: Reader, path: string): Uint8Array | Failure {
  if (!isMarkdown(path)) return new Uint8Array();
  const stats = reader.fs.stat(path) ?? vanished(path);
  if (stats instanceof Failure) return stats;
  const realPath = stats.isFile() ? reader.fs.realPath(path) : notRegular(path);
  if (realPath instanceof Failure) return realPath;
  return reader.start({ path, realPath, size: stats.size }, (bytes, isWholeFile) => {
    if (!isWholeFile && bytes.length < Math.min(stats.size, MAX_SEARCHED_BYTES)) return undefined;
    const start = Buffer.from(bytes.subarray(0, MAX_SEARCHED_BYTES));
    return start.subarray(bodyOffset(start.toString("latin1")));
  });
}
