/**
 * What an index file holds. It never decides what may be served, and only the release that wrote it reads it.
 *
 * Every index has the words of some skills. A search uses those of each skill that is still the same, and reads the
 * others. One that was built under a lock also has the finished list of skills: see `list.ts`.
 */

import { type Extent, readRecords, type Records, type StoredList, UnusableRecords } from "../fs/records.ts";
import type { CatalogOptions, Config } from "../load/config.ts";
import type { ItemEntry } from "../load/entry.ts";
import type { Lock } from "../load/lock_file.ts";
import { type Diagnostic, diagnostic, Failure } from "../util/diagnostic.ts";
import type { Stamp } from "../util/digest.ts";
import { resolveTyped } from "../util/host.ts";
import { VERSION } from "../util/version.ts";
import type { WordRecords } from "./words.ts";

/** The root of the file. Each skill that can be searched has one number, in its words and in the list alike. */
export interface IndexHeader {
  /** The version of skillroot. */
  release: string;
  /** The build's `--skills` and `--pack`, which stand if a call gives neither. */
  flags: Pick<CatalogOptions, "skills" | "pack">;
  words: WordRecords;
  list?: LockedList;
}

export interface LockedList {
  /** The lock's file, and the `setUpKey`. A call must have the same of both. */
  stamp: Stamp;
  key: string;
  /** The lock, without its skills. */
  lock: Lock;
  /** A `ListedItem` for each active skill and template. Those that can be searched come first, in order of precedence. */
  items: StoredList;
  searchable: number;
  /** Pages with a line for each item, which has its `ListedName`. */
  names: Extent[];
}

export interface ListedItem {
  entry: Omit<ItemEntry, "source">;
  /** The place of its source among the `setUpSources`. */
  source: number;
  /** Its part of the lock's skills. */
  locked: Lock["skills"];
  diagnostics: Diagnostic[];
  /** True if other skills lie in its folder, or it in theirs. Its files cannot be told without them. */
  isNested: boolean;
}

/** All that a request or a filter may find an item by: `keys` are its `lookupKeys`, and start with its name. */
export type ListedName = [number: number, keys: string[], alias: string | null, foldedTags: string[]];

/** Runs `work` on the call's index. The failure is a warning, for a file that is absent, damaged or foreign. */
export function readIndex<T>(config: Config, work: (header: IndexHeader, file: Records) => T): T | Failure {
  try {
    return readRecords(config.fs, indexPathOf(config), (file) => {
      const header = file.root<IndexHeader>();
      if (header.release !== VERSION) throw new UnusableRecords("is from another release");
      return work(header, file);
    });
  } catch (error) {
    if (!(error instanceof UnusableRecords)) throw error;
    return new Failure(staleIndex(config, `The index ${error.message}, so it is not used.`));
  }
}

export function staleIndex(config: Config, cause: string): Diagnostic {
  return diagnostic("stale-index", indexPathOf(config), cause, 'Run "skillroot index" again.');
}

function indexPathOf({ host, options }: Config): string {
  return resolveTyped(host, options.index!);
}
