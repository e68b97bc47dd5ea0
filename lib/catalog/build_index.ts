import { RECORDS_MARK, RecordWriter } from "../fs/records.ts";
import { writeIndex } from "../index/write.ts";
import { type CatalogOptions, withOptions } from "../load/config.ts";
import { checkOptions, checkParameter } from "../options/check.ts";
import { CATALOG_KEYS } from "../options/table.ts";
import { callback, TEXT } from "../options/values.ts";
import { type Diagnostic, type SkillrootError, usageError } from "../util/diagnostic.ts";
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

const INDEX: OutputKind = {
  noun: "index",
  bytesToTell: RECORDS_MARK.length,
  isOwn: (start) => start.indexOf(RECORDS_MARK) === 0,
};

/**
 * Writes the skills that `options` select to one file, for the option `index` of `loadCatalog`. It replaces only an
 * index, and whenever it is stopped the old file or the new one is there. It takes no filter, and throws if something
 * cannot be read.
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
  const given = configOf({ ...checkOptions(options, CATALOG_KEYS), index: undefined });
  if (given.filters.length > 0) throw filterRefusal(given.host.cwd);
  const config = withOptions(given, { without: ["subagents", "system", "append", "context"] });
  return writeOutput(config, file, INDEX, ({ write }) => writeIndex(new RecordWriter(write), config, onProgress));
}

/** A restriction that rested on an index would be gone whenever the index was damaged. */
export function filterRefusal(cwd: string): SkillrootError {
  return usageError(cwd, "An index holds no filter.", "Give --include and --exclude to the commands that read it.");
}
