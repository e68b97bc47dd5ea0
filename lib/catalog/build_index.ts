import { RECORDS_MARK } from "../fs/records.ts";
import { type IndexSummary, writeIndex } from "../index/write.ts";
import type { CatalogOptions } from "../load/config.ts";
import { checkParameter } from "../options/check.ts";
import { callback, TEXT } from "../options/values.ts";
import type { Diagnostic } from "../util/diagnostic.ts";
import { configOf } from "./load_catalog.ts";
import { type OutputKind, writeOutput } from "./output.ts";

/** The outcome of {@link buildIndex}. */
export interface BuiltIndex {
  /** The file that was written. */
  path: string;
  /** How many active skills it holds. */
  skills: number;
  /** What loading them reported. */
  diagnostics: Diagnostic[];
}

/** Earlier releases wrote SQLite files with this table. Any other SQLite file is somebody's database. */
const OLD_START = /^SQLite format 3\0[^]*CREATE TABLE records \(key TEXT PRIMARY KEY, next TEXT, sum INTEGER, value/;
const INDEX: OutputKind = {
  noun: "index",
  bytesToTell: 4096,
  isOwn: (start) => start.indexOf(RECORDS_MARK) === 0 || OLD_START.test(start.toString("latin1")),
};

/**
 * Writes the skills that `options` select to one file, for the option `index` of `loadCatalog`. It replaces only an
 * index, and whenever it is stopped the old file or the new one is there.
 *
 * `onProgress` is called as each skill is read.
 */
export function buildIndex(
  file: string,
  options: CatalogOptions = {},
  onProgress?: (done: number, total: number) => void,
): BuiltIndex {
  checkParameter("file", file, TEXT);
  if (onProgress !== undefined) checkParameter("onProgress", onProgress, callback());
  const given = configOf(options);
  const without = ["templates", "subagents", "system", "append", "context"] as const;
  const config = { ...given, options: { ...given.options, without } };
  let summary!: IndexSummary;
  const path = writeOutput(config, file, INDEX, (draft) => {
    summary = writeIndex(draft, config, onProgress);
  });
  return { path, ...summary };
}
