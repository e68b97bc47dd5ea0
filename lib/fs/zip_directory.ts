/**
 * A zip archive's table of contents, as sections 4.3 and 4.5 of PKWARE's APPNOTE lay it out. `fflate` does not give an
 * entry's checksum, flags or position, and `adm-zip` refuses a whole archive for one repeated name. A property test
 * holds this to `fflate`'s answers.
 */

import { type Buffer, isUtf8 } from "node:buffer";

export interface ZipRecord {
  name: string;
  /** Unix type and permission bits, or 0 from a system that has none. */
  mode: number;
  isEncrypted: boolean;
  method: number;
  checksum: number;
  /** What the archive claims that the data unpacks to. */
  size: number;
  /** Absent if the local header is missing, or disagrees with the directory. */
  span?: ZipSpan;
}

/** Where an entry lies: its local header, then its data. */
interface ZipSpan {
  start: number;
  dataStart: number;
  end: number;
}

const END = { signature: "PK\x05\x06", length: 22, longestComment: 0xffff };
const ZIP64_LOCATOR = { signature: 0x07064b50, length: 20 };
const CENTRAL_HEADER = { signature: 0x02014b50, length: 46 };
const LOCAL_HEADER = { signature: 0x04034b50, length: 30 };
/** It follows the data of a writer that streams, as Finder does, and so could not fill in the local header. */
const DATA_DESCRIPTOR = 0x08074b50;

const ZIP64_FIELD = 0x0001;
const UNICODE_NAME_FIELD = 0x7075;
/** In place of a number that is in the zip64 field. */
const SEE_ZIP64 = 0xffffffff;
/** Unix and macOS. */
const SYSTEMS_WITH_MODES = [3, 19];
const FILE_TYPE_BITS = 0o170000;

/** The upper half of code page 437, the format's encoding for a name that is not UTF-8. */
const CP437 = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐" +
  "└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";

/** Throws a `RangeError` if the directory is missing or damaged, as a read past the end of `zip` does. */
export function* zipRecords(zip: Buffer): Generator<ZipRecord> {
  const directory = findDirectory(zip);
  let at = directory.start;
  for (let index = 0; index < directory.count; index++) {
    if (zip.readUInt32LE(at) !== CENTRAL_HEADER.signature) throw new RangeError("No entry starts here.");
    const nameStart = at + CENTRAL_HEADER.length;
    const nameEnd = nameStart + zip.readUInt16LE(at + 28);
    const extraEnd = nameEnd + zip.readUInt16LE(at + 30);
    const name = zip.subarray(nameStart, nameEnd);
    const field = (id: number): Buffer | undefined => extraField(zip.subarray(nameEnd, extraEnd), id);

    let wideCount = 0;
    const [size, packedSize, start] = [24, 20, 42].map((offset) => {
      const number = zip.readUInt32LE(at + offset);
      return number === SEE_ZIP64 ? Number(field(ZIP64_FIELD)?.readBigUInt64LE(8 * wideCount++) ?? number) : number;
    });
    const [checksum, mode] = [zip.readUInt32LE(at + 16), zip.readUInt16LE(at + 40)];
    const span = spanOf(zip, name, start, packedSize, directory.start);
    yield {
      // Finder and Info-ZIP write UTF-8 without setting the flag for it.
      name: isUtf8(name) ? name.toString() : field(UNICODE_NAME_FIELD)?.toString("utf8", 5) ?? fromCp437(name),
      mode: SYSTEMS_WITH_MODES.includes(zip[at + 5]) || mode & FILE_TYPE_BITS ? mode : 0,
      isEncrypted: (zip[at + 8] & 1) !== 0,
      method: zip.readUInt16LE(at + 10),
      checksum,
      size,
      span: span && repeatsChecksum(zip, span, checksum) ? span : undefined,
    };
    at = extraEnd + zip.readUInt16LE(at + 32);
  }
  // Otherwise another program could find entries that were not looked at here.
  if (at !== directory.end) throw new RangeError("The entries do not fill the directory.");
}

function findDirectory(zip: Buffer): { start: number; end: number; count: number } {
  const tailStart = Math.max(0, zip.length - END.length - END.longestComment);
  const found = zip.subarray(tailStart).lastIndexOf(END.signature);
  if (found < 0) throw new RangeError("There is no end record.");
  const end = tailStart + found;
  const locator = end - ZIP64_LOCATOR.length;
  if (locator < 0 || zip.readUInt32LE(locator) !== ZIP64_LOCATOR.signature) {
    return { start: zip.readUInt32LE(end + 16), end, count: zip.readUInt16LE(end + 10) };
  }
  const wide = (at: number): number => Number(zip.readBigUInt64LE(at));
  const zip64End = wide(locator + 8);
  return { start: wide(zip64End + 48), end: zip64End, count: wide(zip64End + 32) };
}

function spanOf(zip: Buffer, name: Buffer, start: number, packedSize: number, limit: number): ZipSpan | undefined {
  const nameStart = start + LOCAL_HEADER.length;
  if (nameStart > limit || zip.readUInt32LE(start) !== LOCAL_HEADER.signature) return undefined;
  const nameEnd = nameStart + zip.readUInt16LE(start + 26);
  const dataStart = nameEnd + zip.readUInt16LE(start + 28);
  const end = dataStart + packedSize;
  return end <= limit && name.compare(zip, nameStart, nameEnd) === 0 ? { start, dataStart, end } : undefined;
}

/** Without this second copy, zeros over the directory's checksum and sizes would make a sound empty file. */
function repeatsChecksum(zip: Buffer, { start, end }: ZipSpan, checksum: number): boolean {
  const inHeader = zip.readUInt32LE(start + 14);
  const isStreamed = (zip[start + 6] & 8) !== 0;
  // Both copies may have been zeroed, but then data follows in place of the next record.
  if (!isStreamed) return inHeader === checksum && (checksum !== 0 || zip.toString("latin1", end, end + 2) === "PK");
  if (zip.readUInt32LE(end) === DATA_DESCRIPTOR) return zip.readUInt32LE(end + 4) === checksum;
  // Old writers leave out the descriptor's signature, or all of it.
  return checksum !== 0 && (zip.readUInt32LE(end) === checksum || inHeader === checksum);
}

function extraField(fields: Buffer, id: number): Buffer | undefined {
  for (let at = 0; at + 4 <= fields.length;) {
    const end = at + 4 + fields.readUInt16LE(at + 2);
    if (fields.readUInt16LE(at) === id) return fields.subarray(at + 4, end);
    at = end;
  }
}

function fromCp437(bytes: Buffer): string {
  return bytes.toString("latin1").replace(/[\x80-\xff]/g, (byte) => CP437[byte.charCodeAt(0) - 0x80]);
}
