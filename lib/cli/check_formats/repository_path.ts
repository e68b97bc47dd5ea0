import { relative } from "node:path";
import { type Host, pathVariable } from "../../core/host.ts";
import { isWithin, withSlashes } from "../../core/paths.ts";

/** The folder that a CI service takes relative paths from. */
export function repositoryRoot(host: Host): string {
  const workspace = pathVariable(host, "GITHUB_WORKSPACE");
  return workspace && isWithin(workspace, host.cwd) ? workspace : host.cwd;
}

/** `path` from the repository's root; `undefined` if it is not below it. */
export function repositoryPath(host: Host, path: string): string | undefined {
  const root = repositoryRoot(host);
  return path !== root && isWithin(root, path) ? withSlashes(relative(root, path)) : undefined;
}
