/**
 * Reads a zip archive that a stranger made. Every entry is unpacked and checked once, here, so that the caller knows
 * what is damaged before it uses any. No entry is unpacked past the size that it claims, and the claims are limited.
 */

import { Buffer } from "node:buffer";
import process from "node:process";
import { type Diagnostic, diagnostic, Failure, failure } from "../util/diagnostic.ts";
import { MAX_BUNDLED_FILE_BYTES, MIB } from "../util/limits.ts";
import { grouped, quote } from "../util/text.ts";
import { WorkBudget } from "../util/work_budget.ts";
import { type ZipRecord, zipRecords } from "./zip_directory.ts";

export const MAX_ARCHIVE_BYTES = 64 * MIB;
export const MAX_UNPACKED_BYTES = 256 * MIB;
/** Files and folders, with the folders that only a file's name implies. */
export const MAX_ARCHIVE_ENTRIES = 50_000;
const MAX_ENTRY_NAME_LENGTH = 1024;

/** Small files stay unpacked up to this total for a load, since most are read again at once. */
export const MAX_KEPT_BYTES = 16 * MIB;
const MAX_KEPT_FILE_BYTES = MIB / 16;

const STORED = 0;
const DEFLATED = 8;
const FILE_TYPES = new Map<number, ZipEntry["kind"]>([[0o04, "folder"], [0o12, "link"]]);

export interface ZipEntry {
  /** With forward slashes, and no `.` or empty part. It may be absolute or have `..` only if there is a `problem`. */
  name: string;
  kind: "file" | "folder" | "link";
  size: number;
  executable: boolean;
  /** Why the entry cannot be used. Its path is the archive's. */
  problem?: Diagnostic;
  /** Later calls may give the same bytes, so they must not be changed. */
  read(): Uint8Array | Failure;
}

/** What is wrong with an entry, as the end of a sentence, and what to do. */
type EntryFault = readonly [cause: string, hint: string];

const UNSAFE_NAME: EntryFault = ["could lead out of the archive", "Pack the folder again, from its parent."];
const REPEATED_NAME: EntryFault = ["appears twice", "Pack the folder again, into a new archive."];
const ENCRYPTED: EntryFault = ["is encrypted", "Pack it again without a password."];
const UNKNOWN_METHOD: EntryFault = ["is compressed by a method other than Deflate", "Pack it again with Deflate."];
const OVERLAPPING: EntryFault = ["shares its data with another", "Pack the folder again."];
const DAMAGED: EntryFault = ["is damaged: its header, size or checksum is wrong", "Copy or pack the archive again."];

/** An entry while it is being judged. */
interface ZipListing {
  record: ZipRecord;
  name: string;
  kind: ZipEntry["kind"];
  fault?: EntryFault;
}

export function isArchiveName(path: string): boolean {
  return /\.(?:zip|skill)$/i.test(path);
}

/** The entries in the archive's order. `path` is only for diagnostics, and `room` is the bytes that may stay unpacked. */
export function readZip(
  bytes: Uint8Array,
  path: string,
  room: WorkBudget = new WorkBudget(MAX_KEPT_BYTES),
): ZipEntry[] | Failure {
  const zip = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const records = recordsWithinLimits(zip, path);
  if (records instanceof Failure) return records;
  const listed = records.map(listingOf).filter((entry) => !isPadding(entry));
  const folders = foldersOf(listed);
  if (folders.size + listed.filter(({ kind }) => kind !== "folder").length > MAX_ARCHIVE_ENTRIES) {
    return tooManyEntries(path);
  }
  markRepeatedNames(listed, folders);
  markOverlaps(listed);

  return listed.map(({ record, name, kind, fault }): ZipEntry => {
    const { size } = record;
    const executable = kind === "file" && (record.mode & 0o111) !== 0;
    const data = fault ? undefined : unpack(zip, record);
    if (!data) {
      const [cause, hint] = fault ?? DAMAGED;
      const problem = diagnostic("invalid-archive", path, `The entry ${quote(name)} ${cause}.`, hint);
      return { name, kind, size, executable, problem, read: () => new Failure(problem) };
    }
    const kept = size <= MAX_KEPT_FILE_BYTES && room.spend(size) ? data : undefined;
    return { name, kind, size, executable, read: () => kept ?? unpack(zip, record)! };
  });
}

function recordsWithinLimits(zip: Buffer, path: string): ZipRecord[] | Failure {
  if (zip.length > MAX_ARCHIVE_BYTES) return archiveTooLarge(path, `is larger than ${MAX_ARCHIVE_BYTES / MIB} MiB`);
  const records: ZipRecord[] = [];
  let unpackedBytes = 0;
  try {
    for (const record of zipRecords(zip)) {
      if (records.push(record) > MAX_ARCHIVE_ENTRIES) return tooManyEntries(path);
      if (record.name.length > MAX_ENTRY_NAME_LENGTH) {
        return archiveTooLarge(path, `has a name of over ${grouped(MAX_ENTRY_NAME_LENGTH)} characters`);
      }
      if (record.size > MAX_BUNDLED_FILE_BYTES) {
        return archiveTooLarge(path, `has a file of over ${MAX_BUNDLED_FILE_BYTES / MIB} MiB, ${quote(record.name)}`);
      }
      unpackedBytes += record.size;
      if (unpackedBytes > MAX_UNPACKED_BYTES) {
        return archiveTooLarge(path, `unpacks to over ${MAX_UNPACKED_BYTES / MIB} MiB`);
      }
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const cause = "The file is not a zip archive, or it is damaged or cut short.";
    return failure("invalid-archive", path, cause, "Copy or pack it again.");
  }
  return records;
}

function archiveTooLarge(path: string, excess: string): Failure {
  return failure("too-large", path, `The archive ${excess}.`, "Split it, or leave out what the skills do not need.");
}

function tooManyEntries(path: string): Failure {
  return archiveTooLarge(path, `has over ${grouped(MAX_ARCHIVE_ENTRIES)} files and folders`);
}

function listingOf(record: ZipRecord): ZipListing {
  // Windows PowerShell writes backslashes.
  const stored = record.name.replaceAll("\\", "/");
  const name = stored.replace(/\/(?:\.?\/)+/g, "/").replace(/^\.\/|\/\.?$/g, "");
  const kind = stored.endsWith("/") ? "folder" : FILE_TYPES.get(record.mode >> 12) ?? "file";
  const isUnsafe = /^(?:\/|[a-z]:|\.?$)|(?:^|\/)\.\.(?:\/|$)|\0/i.test(name);
  return { record, name, kind, fault: isUnsafe ? UNSAFE_NAME : faultOfData(record) };
}

function faultOfData({ isEncrypted, method }: ZipRecord): EntryFault | undefined {
  if (isEncrypted) return ENCRYPTED;
  return method === STORED || method === DEFLATED ? undefined : UNKNOWN_METHOD;
}

/** An entry for the top folder itself, or Finder's metadata. */
function isPadding({ name, kind, fault }: ZipListing): boolean {
  return (name === "" && kind === "folder") || (fault !== UNSAFE_NAME && /^__MACOSX(?:\/|$)/.test(name));
}

/** In one Unicode form. It stops soon after the limit, since a few long names can imply very many. */
function foldersOf(listed: ZipListing[]): Set<string> {
  const folders = new Set<string>();
  const parentOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf("/")));
  for (const { name, kind } of listed) {
    if (folders.size > MAX_ARCHIVE_ENTRIES) break;
    let folder = (kind === "folder" ? name : parentOf(name)).normalize();
    for (; folder !== "" && !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  }
  return folders;
}

/** Programs disagree on which of two such entries counts. A folder that is listed twice leaves no doubt. */
function markRepeatedNames(listed: ZipListing[], folders: Set<string>): void {
  const files = new Map<string, ZipListing>();
  for (const entry of listed) {
    if (entry.kind === "folder") continue;
    const name = entry.name.normalize();
    const earlier = files.get(name);
    if (earlier) earlier.fault ??= REPEATED_NAME;
    if (earlier || folders.has(name)) entry.fault ??= REPEATED_NAME;
    files.set(name, entry);
  }
}

/** Entries that share data would have the same bytes worked through again and again. */
function markOverlaps(listed: ZipListing[]): void {
  const placed = listed.flatMap((entry) => entry.record.span ? [{ entry, span: entry.record.span }] : []);
  placed.sort((a, b) => a.span.start - b.span.start);
  let furthest = placed[0];
  for (const next of placed.slice(1)) {
    if (next.span.start < furthest.span.end) {
      furthest.entry.fault ??= OVERLAPPING;
      next.entry.fault ??= OVERLAPPING;
    }
    if (next.span.end > furthest.span.end) furthest = next;
  }
}

/** The entry's bytes, if they have the size and the checksum that it claims. */
function unpack(zip: Buffer, { span, method, size, checksum }: ZipRecord): Uint8Array | undefined {
  if (!span) return undefined;
  const { constants, crc32, inflateRawSync } = process.getBuiltinModule("node:zlib");
  let data = zip.subarray(span.dataStart, span.end);
  if (method === DEFLATED && data.length > 0) {
    // With one byte to spare the data fits in the first chunk, and is not copied.
    const room = Math.max(size + 1, constants.Z_MIN_CHUNK);
    try {
      data = inflateRawSync(data, { chunkSize: room, maxOutputLength: room - 1 });
    } catch {
      return undefined;
    }
  }
  return data.length === size && crc32(data) === checksum ? data : undefined;
}
