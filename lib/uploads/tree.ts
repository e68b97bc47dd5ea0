/** Builds a folder in memory from names that a stranger chose. */

import type { MemoryFolder, MemoryNode } from "../fs/memory.ts";

/** True for one part of a path that stays where it is put, on any system. */
export function isPlainName(name: string): boolean {
  return !/^\.{0,2}$|[\\/\0]|^[a-z]:$/i.test(name);
}

/** Makes the folders on the way. It returns false, and adds no file, if something else has that place. */
export function addToTree(top: MemoryFolder, names: readonly string[], node: MemoryNode): boolean {
  let folder = top;
  for (const name of names.slice(0, -1)) {
    const next = folder.get(name) ?? new Map();
    if (!(next instanceof Map)) return false;
    folder.set(name, next);
    folder = next;
  }
  const isFree = !folder.has(names.at(-1)!);
  if (isFree) folder.set(names.at(-1)!, node);
  return isFree;
}
