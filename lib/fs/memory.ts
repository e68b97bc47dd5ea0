/** Files in memory, and the way to put them in front of another volume. */

import { Failure } from "../util/diagnostic.ts";
import { isWithin, withSlashes } from "../util/paths.ts";
import { systemError, unreadable } from "../util/system_error.ts";
import { FileSystem } from "./file_system.ts";
import type { FileStats, FolderEntry, Volume } from "./volume.ts";

export interface MemoryFile {
  size: number;
  isExecutable?: boolean;
  read(): Uint8Array | Failure;
}

/** A `Failure` is listed as a link that cannot be followed, so a walk reports it and goes on. */
export type MemoryNode = MemoryFile | MemoryFolder | Failure;
export type MemoryFolder = Map<string, MemoryNode>;

/** The file on disk that a tree was made from, whose changes are the tree's. Without one, nothing has a fingerprint. */
export type TreeOrigin = Pick<FileStats, "uid" | "ino" | "mtimeMs" | "ctimeMs">;

const NO_ORIGIN: TreeOrigin = { uid: -1, ino: 0, mtimeMs: NaN, ctimeMs: NaN };

/** A tree whose top is at the path `root`. `top` is first called when something in it is needed. */
export function memoryVolume(root: string, top: () => MemoryNode, origin: TreeOrigin = NO_ORIGIN): Volume {
  const nodeAt = (path: string): MemoryNode | undefined => {
    let node: MemoryNode | undefined = top();
    for (const name of withSlashes(path.slice(root.length)).split("/")) {
      if (name !== "") node = node instanceof Map ? node.get(name) : undefined;
    }
    return node;
  };
  const refusal = (path: string, node: MemoryNode | undefined): Failure =>
    node instanceof Failure ? node : unreadable(path, systemError("ENOENT"));
  return {
    lstat(path) {
      const node = nodeAt(path);
      return node && memoryStats(node, "", origin);
    },
    stat(path) {
      const node = nodeAt(path);
      return node instanceof Failure ? node : node && memoryStats(node, "", origin);
    },
    readLink: () => undefined,
    list(path) {
      const node = nodeAt(path);
      return node instanceof Map ? Array.from(node, ([name, it]) => memoryStats(it, name)) : refusal(path, node);
    },
    realPath(path) {
      const node = nodeAt(path);
      return node && !(node instanceof Failure) ? path : refusal(path, node);
    },
    open({ path, realPath }, _mayBeLink, work) {
      const node = nodeAt(realPath);
      const bytes = node && "read" in node ? node.read() : refusal(path, node);
      if (bytes instanceof Failure) return bytes;
      let next = 0;
      return work((into, position) => {
        const start = position ?? next;
        const part = bytes.subarray(start, start + into.length);
        into.set(part);
        next = start + part.length;
        return part.length;
      });
    },
    mountOf: () => root,
  };
}

/** `fs`, but with a tree in memory at the path `root`. */
export function withTree({ volume }: FileSystem, root: string, top: MemoryNode): FileSystem {
  const tree = memoryVolume(root, () => top);
  return new FileSystem(routed((path) => isWithin(root, path) ? tree : volume));
}

/** A volume that hands each path to the one that holds it. */
export function routed(volumeAt: (path: string) => Volume): Volume {
  return {
    lstat: (path) => volumeAt(path).lstat(path),
    stat: (path) => volumeAt(path).stat(path),
    readLink: (path) => volumeAt(path).readLink(path),
    list: (path) => volumeAt(path).list(path),
    realPath: (path, search) => volumeAt(path).realPath(path, search),
    open: (file, mayBeLink, work) => volumeAt(file.realPath).open(file, mayBeLink, work),
    mountOf: (path) => volumeAt(path).mountOf(path),
  };
}

export function memoryStats(
  node: MemoryNode,
  name: string = "",
  origin: TreeOrigin = NO_ORIGIN,
): FileStats & FolderEntry {
  const { uid, ino, mtimeMs, ctimeMs } = origin;
  const file = "read" in node ? node : undefined;
  const [size, mode] = [file?.size ?? 0, file && !file.isExecutable ? 0o644 : 0o755];
  const kind = {
    isFile: () => !!file,
    isDirectory: () => node instanceof Map,
    isSymbolicLink: () => node instanceof Failure,
  };
  return { name, size, mode, uid, ino, mtimeMs, ctimeMs, ...kind, isFIFO: () => false };
}
