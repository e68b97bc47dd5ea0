/**
 * What an index file holds. It never decides what may be served, and only the release that wrote it reads it.
 *
 * Every index has the words of some skills. A search uses those of each skill that is still the same, and reads the
 * others. One that was built under a lock also has the finished list of skills: see `list.ts`.
 */

import { type Extent, Records, type StoredList, UnusableRecords } from "../fs/records.ts";
import type { CatalogOptions, Config } from "../load/config.ts";
import type { ItemEntry } from "../load/entry.ts";
import type { Lock } from "../load/lock_file.ts";
import type { SearchDocument } from "../search/term_index.ts";
import { type Diagnostic, diagnostic } from "../util/diagnostic.ts";
import { resolveTyped } from "../util/host.ts";
import { VERSION } from "../util/version.ts";
import type { StoredTerms } from "./terms.ts";

/** The root of the file. Each skill that can be searched has one number, in its words and in the list alike. */
export interface IndexHeader {
  /** The version of skillroot. */
  release: string;
  /** The build's `--skills` and `--pack`, which stand if a call gives neither. */
  flags: Pick<CatalogOptions, "skills" | "pack">;
  /** Pages of `StoredDocument`s, in the order of their numbers. */
  documents: Extent[];
  terms: StoredTerms;
  list?: LockedList;
}

/** As in git's index: the same fingerprint saves a read, and the same digest is enough, as after a copy into an image. */
export interface Stamp {
  fingerprint?: string;
  digest: string;
}

/** All that a skill's words were made from. The stamp is of its body. */
export interface StoredDocument extends SearchDocument, Stamp {
  path: string;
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

export function indexFileOf({ host, fs, options }: Config): Records {
  return new Records(resolveTyped(host, options.index!), fs);
}

/** The file is open only during `work`. It throws `UnusableRecords` if the file is absent, damaged or foreign. */
export function readIndex<T>(file: Records, work: (header: IndexHeader) => T): T {
  return file.reading((header: IndexHeader) => {
    if (header.release !== VERSION) throw new UnusableRecords("is from another release");
    return work(header);
  });
}

export function staleIndex(config: Config, cause: string): Diagnostic {
  return diagnostic("stale-index", indexFileOf(config).path, cause, 'Run "skillroot index" again.');
}

/** The warning for what `readIndex` threw. Any other error is thrown on. */
export function unusableIndex(config: Config, error: unknown): Diagnostic {
  if (!(error instanceof UnusableRecords)) throw error;
  return staleIndex(config, `The index ${error.message}, so it is not used.`);
}

export function isUnchanged(stamp: Stamp, fingerprint: string | undefined, digest: () => string | undefined): boolean {
  return (fingerprint !== undefined && fingerprint === stamp.fingerprint) || digest() === stamp.digest;
}
