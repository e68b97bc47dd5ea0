/** Text that is written inside a settings file goes by a path of its own, `FILE#NAME`, and is read as a file would be. */

import { withTree } from "../fs/memory.ts";
import { Reader } from "../fs/reader.ts";
import type { Failure } from "../util/diagnostic.ts";

/** That path, and a reader that finds there what `read` gives. */
export function inlineFile(
  settings: { path: string; reader: Reader },
  name: string,
  read: () => Uint8Array | Failure,
): { path: string; reader: Reader } {
  const path = `${settings.path}#${name.replace(/[\\/]/g, "%2F")}`;
  const { fs, confinement } = settings.reader.widened([path]);
  return { path, reader: new Reader(withTree(fs, path, { size: 0, read }), confinement) };
}
