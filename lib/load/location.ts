/** Where a model can find a skill's file. One from an archive or a row is nowhere, until a mapping says otherwise. */

import type { Store } from "./catalog.ts";
import type { PathMap } from "../util/path_map.ts";

export function locationOf(store: Store, paths: PathMap, path: string): string | undefined {
  const { fs } = store.config;
  if (fs.isOnDisk(path)) return paths.apply(path);
  // A mapping of a folder that holds the archive unpacks nothing.
  const mapped = paths.hostFolderOf(path);
  return mapped !== undefined && !fs.isOnDisk(mapped) ? paths.apply(path) : undefined;
}
