/**
 * A file of values that is written once, from start to end, and then read a few values at a time.
 *
 * A value is found by its extent, which has its place and its checksum. Values hold the extents of others, and the file
 * ends with that of the root. So all that is read is checked, even the absence of a key, and the rest is never touched.
 * SQLite would check nothing, and its reads and start would take longer than the rest of a search.
 */

import { Buffer } from "node:buffer";
import process from "node:process";
import { Failure, valueOf } from "../util/diagnostic.ts";
import { groupBy } from "../util/values.ts";
import { type FileSystem, notRegular } from "./file_system.ts";
import type { ReadBytes } from "./volume.ts";

/** The file ends with this too, so that one that is cut short cannot pass for whole. */
export const RECORDS_MARK = "skillroot index\0";
/** An extent as a row of a list: six bytes of offset, four of length and four of checksum. */
const ROW_BYTES = 14;
const KEYS_A_BUCKET = 6;

export type Extent = [offset: number, length: number, sum: number];

/** Extents in rows of one size, so that any one can be read alone. A map is a list of buckets, by the key's checksum. */
export interface StoredList {
  offset: number;
  length: number;
}

/** Its message ends a sentence that starts "The index". */
export class UnusableRecords extends Error {}

/** The sum starts at 1, so that a row of zeros is no extent of an empty value. */
function checksum(data: Uint8Array | string, soFar: number = 1): number {
  // An import would be hoisted by the bundler, and every command would pay for it.
  return process.getBuiltinModule("node:zlib").crc32(data, soFar);
}

/** Of a regular file. For a lock of 100,000 skills, SHA-256 would take longer than all the rest of a request. */
export function checksumOfFile(fs: FileSystem, path: string): string | undefined {
  const buffer = Buffer.allocUnsafe(2 ** 18);
  const sum = fs.isFile(path)
    ? fs.volume.open({ path, realPath: path }, true, (read) => {
      let [size, sum] = [0, 1];
      for (let count; (count = read(buffer, null)) > 0; size += count) sum = checksum(buffer.subarray(0, count), sum);
      return `${size} ${sum}`;
    })
    : undefined;
  return valueOf(sum);
}

export class RecordWriter {
  #size = 0;

  /** `write` adds to the end of the file. */
  constructor(readonly write: (bytes: Uint8Array) => void) {
    this.put(Buffer.from(RECORDS_MARK));
  }

  /** Bytes are stored as they are, and anything else as JSON. */
  put(value: unknown): Extent {
    const bytes = value instanceof Uint8Array ? value : Buffer.from(JSON.stringify(value));
    this.write(bytes);
    this.#size += bytes.length;
    return [this.#size - bytes.length, bytes.length, checksum(bytes)];
  }

  putList(extents: Extent[]): StoredList {
    const rows = Buffer.alloc(extents.length * ROW_BYTES);
    for (const [at, [offset, length, sum]] of extents.entries()) {
      rows.writeUInt32LE(sum, rows.writeUInt32LE(length, rows.writeUIntLE(offset, at * ROW_BYTES, 6)));
    }
    return { offset: this.put(rows)[0], length: extents.length };
  }

  putMap(keys: string[], valueFor: (key: string) => unknown): StoredList {
    const count = Math.ceil((keys.length + 1) / KEYS_A_BUCKET);
    const buckets = groupBy(keys, (key) => checksum(key) % count);
    const pairsAt = (at: number): unknown[] => buckets.get(at)?.map((key) => [key, valueFor(key)]) ?? [];
    return this.putList(Array.from({ length: count }, (_, at) => this.put(pairsAt(at))));
  }

  end(root: unknown): void {
    this.putList([this.put(root)]);
    this.put(Buffer.from(RECORDS_MARK));
  }
}

/** The file is open only during `work`, so nobody has to close a catalog. It may throw `UnusableRecords`. */
export function readRecords<T>(fs: FileSystem, path: string, work: (records: Records) => T): T {
  const stats = fs.stat(path);
  if (!stats) throw new UnusableRecords("is not there");
  const result = stats instanceof Failure || !stats.isFile()
    ? notRegular(path)
    : fs.volume.open({ path, realPath: path }, true, (read) => work(new Records(stats.size, read)));
  if (result instanceof Failure) throw new UnusableRecords("is not a readable file");
  return result;
}

/** Every method may throw `UnusableRecords`. */
export class Records {
  constructor(readonly size: number, readonly read: ReadBytes) {}

  root<T>(): T {
    const hasMarkAt = (offset: number): boolean => this.#read(offset, RECORDS_MARK.length).toString() === RECORDS_MARK;
    const end = this.size - RECORDS_MARK.length;
    if (end < 0 || !hasMarkAt(0)) throw new UnusableRecords("is from another release, or is not an index");
    if (!hasMarkAt(end)) throw new UnusableRecords("is cut short");
    return this.json(this.at({ offset: end - ROW_BYTES, length: 1 }, 0));
  }

  /** They are put at the start of `into`, if that is given. */
  bytes([offset, length, sum]: Extent, into?: Buffer): Buffer {
    const bytes = this.#read(offset, length, into);
    if (checksum(bytes) !== sum) throw new UnusableRecords("is damaged or from another release");
    return bytes;
  }

  json<T>(extent: Extent): T {
    return JSON.parse(this.bytes(extent).toString());
  }

  at({ offset }: StoredList, number: number): Extent {
    const row = this.#read(offset + number * ROW_BYTES, ROW_BYTES);
    return [row.readUIntLE(0, 6), row.readUInt32LE(6), row.readUInt32LE(10)];
  }

  lookUp<T>(map: StoredList, key: string): T | undefined {
    return this.json<[string, T][]>(this.at(map, checksum(key) % map.length)).find(([it]) => it === key)?.[1];
  }

  #read(offset: number, length: number, into?: Buffer): Buffer {
    const bytes = offset >= 0 && offset + length <= this.size
      ? into?.subarray(0, length) ?? Buffer.allocUnsafe(length)
      : undefined;
    try {
      if (bytes && this.read(bytes, offset) === length) return bytes;
    } catch {
      // To the caller, a disk that fails is no different from a file that is damaged.
    }
    throw new UnusableRecords("is damaged or from another release");
  }
}
