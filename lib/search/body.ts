/** Reads the part of a skill's file that is searched. A search goes on without a body that cannot be read. */

import { Buffer } from "node:buffer";
import type { ResolvedPath } from "../fs/file_system.ts";
import type { Reader } from "../fs/reader.ts";
import { bodyOffset } from "../parse/frontmatter.ts";
import { valueOf } from "../util/diagnostic.ts";
import { MAX_SEARCHED_BYTES } from "../util/limits.ts";
import { isMarkdown } from "../util/paths.ts";

export function readSearchedBody(reader: Reader, path: string): Uint8Array {
  const stats = isMarkdown(path) ? valueOf(reader.fs.stat(path)) : undefined;
  const realPath = stats?.isFile() && valueOf(reader.fs.realPath(path));
  return stats && realPath ? searchedBodyOf(reader, { path, realPath, size: stats.size }) : new Uint8Array();
}

export function searchedBodyOf(reader: Reader, file: ResolvedPath & { size: number }): Uint8Array {
  const body = reader.start(file, (bytes, isWholeFile) => {
    if (!isWholeFile && bytes.length < Math.min(file.size, MAX_SEARCHED_BYTES)) return undefined;
    const start = Buffer.from(bytes.subarray(0, MAX_SEARCHED_BYTES));
    return start.subarray(bodyOffset(start.toString("latin1")));
  });
  return valueOf(body) ?? new Uint8Array();
}
