/** Rewrites paths of this machine to where an agent in a container sees them. */

import { join, sep } from "node:path";
import { type Diagnostic, diagnostic, usageError } from "./diagnostic.ts";
import { type Host, resolveTyped } from "./host.ts";
import { isWithin } from "./paths.ts";
import { quote } from "./text.ts";

export class PathMap {
  /** Longest first, and the later of two equal ones first, so that the first match is the right one. */
  readonly #mounts: { from: string; to: string }[];

  /** Each mapping is `HOST=GUEST`. */
  constructor(host: Host, mappings: readonly string[] = []) {
    this.#mounts = mappings.toReversed().map((mapping) => {
      // Either side may hold an `=`, and the guest's path is usually absolute.
      const split = /=(?:\/|[A-Za-z]:)/.exec(mapping)?.index ?? mapping.indexOf("=");
      if (split < 1 || split === mapping.length - 1) {
        throw usageError(host.cwd, `Cannot map ${quote(mapping)}.`, "Write HOST=GUEST, such as /srv/app=/app.");
      }
      return { from: resolveTyped(host, mapping.slice(0, split)), to: mapping.slice(split + 1) };
    }).sort((a, b) => b.from.length - a.from.length);
  }

  /** The guest's path, or `path` itself if no mapping covers it. */
  apply(path: string): string {
    if (this.#mounts.length === 0) return path;
    const mount = this.#mounts.find(({ from }) => isWithin(from, path));
    if (!mount) return path;
    const guestSep = /^(?:[A-Za-z]:)?\\/.test(mount.to) ? "\\" : "/";
    const below = path.slice(mount.from.length).split(sep).filter(Boolean);
    const guest = [mount.to.replace(/[\\/]$/, ""), ...below].join(guestSep);
    return guest || guestSep;
  }

  /** The host's side of the mapping that covers `path`, if one does. */
  hostFolderOf(path: string): string | undefined {
    return this.#mounts.find(({ from }) => isWithin(from, path))?.from;
  }

  /** The host's path for a guest's, if a mapping covers it. As with mounts, the innermost one counts. */
  toHost(guestPath: string): string | undefined {
    const names = (path: string): string[] => path.replace(/[\\/]+$/, "").split(/[\\/]+/);
    const given = names(guestPath);
    const [mount] = this.#mounts.map(({ from, to }) => ({ from, to: names(to) }))
      .filter(({ to }) => to.every((name, index) => name === given[index])).sort((a, b) => b.to.length - a.to.length);
    return mount && join(mount.from, ...given.slice(mount.to.length));
  }

  /** A warning for each skill that the guest would be sent to and could not find. */
  unmapped(skills: readonly { path: string }[]): Diagnostic[] {
    if (this.#mounts.length === 0) return [];
    const cause = "No mapping covers this skill, so its location is written as the host sees it.";
    return skills
      .filter(({ path }) => this.hostFolderOf(path) === undefined)
      .map(({ path }) => diagnostic("unmapped-path", path, cause, "Add a --map-path for its folder."));
  }
}
