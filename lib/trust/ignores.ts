/** Which ignore files have a say on a folder, and the reader for them. */

import { dirname } from "node:path";
import type { Reader } from "../fs/reader.ts";
import { type GitConfig, IgnoreTree } from "../match/ignore.ts";
import { isWithin } from "../util/paths.ts";
import { memoized } from "../util/values.ts";

/** As much of a `Trust` as this needs. */
interface ReadersOfTrust extends Record<"project" | "named" | "open", Reader> {
  realRoot: string;
  repositoryOf(folder: string): string | undefined;
}

export class Ignores {
  readonly #trees = memoized((top) => {
    const { realRoot, project, named, open } = this.trust;
    const reader = isWithin(realRoot, top) ? project : named.allows(top) ? named : open;
    return new IgnoreTree(reader, top, this.configOf(this.trust.repositoryOf(top) ?? realRoot));
  });

  constructor(readonly trust: ReadersOfTrust, readonly configOf: (repository: string) => GitConfig) {}

  /** Those of the repository that holds a real folder, or else those from `top` down. */
  at(folder: string, top: string = folder): IgnoreTree {
    const { realRoot, repositoryOf } = this.trust;
    return this.#trees(repositoryOf(folder) ?? (isWithin(realRoot, folder) ? realRoot : top));
  }

  /** True if git would ignore the file at a real path of the project, or that cannot be judged. */
  has(realPath: string): boolean {
    return isWithin(this.trust.realRoot, realPath) && this.at(dirname(realPath)).isIgnored(realPath);
  }
}
