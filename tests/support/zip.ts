/** Makes zip archives, with any of the faults that a library would refuse to write. */

import { Buffer } from "node:buffer";
import { crc32, deflateRawSync } from "node:zlib";

export interface RawEntry {
  name: string | Uint8Array;
  data?: string | Uint8Array;
  mode?: number;
  flags?: number;
  method?: number;
  /** These replace what the headers would rightly say. */
  checksum?: number;
  size?: number;
  offset?: number;
  localName?: string;
  extra?: Uint8Array;
}

const u16 = (...numbers: number[]) => Buffer.from(Uint16Array.from(numbers).buffer);
const u32 = (...numbers: number[]) => Buffer.from(Uint32Array.from(numbers).buffer);

export function rawZip(entries: RawEntry[]) {
  const [locals, centrals]: Uint8Array[][] = [[], []];
  let position = 0;
  for (const entry of entries) {
    const [name, data] = [Buffer.from(entry.name), Buffer.from(entry.data ?? "")];
    const { mode = 0o100644, flags = 0, method = 8, checksum = crc32(data), size = data.length } = entry;
    const { offset = position, extra = Buffer.alloc(0) } = entry;
    const packed = method === 8 ? deflateRawSync(data) : data;
    const shared = Buffer.concat([u16(20, flags, method, 0, 33), u32(checksum, packed.length, size)]);
    const localName = Buffer.from(entry.localName ?? name);
    const local = Buffer.concat([u32(0x04034b50), shared, u16(localName.length, 0), localName, packed]);
    const lengths = u16(name.length, extra.length, 0, 0, 0);
    centrals.push(u32(0x02014b50), u16(0x0314), shared, lengths, u16(0, mode), u32(offset), name, extra);
    locals.push(local);
    position += local.length;
  }
  const directory = Buffer.concat(centrals);
  const end = [u32(0x06054b50), u16(0, 0, entries.length, entries.length), u32(directory.length, position), u16(0)];
  return Buffer.concat([...locals, directory, ...end]);
}

/** A sound archive of these files. */
export function zipOf(files: Record<string, string | Uint8Array>) {
  return rawZip(Object.entries(files).map(([name, data]) => ({ name, data })));
}
