/** The layers of options that lie beneath a command's flags. */

import { dirname } from "node:path";
import { DISK, readStdin } from "../fs/file_system.ts";
import { isTakenBy, type OptionName, type OptionValues } from "../options/table.ts";
import { createHost } from "../trust/places.ts";
import { orThrow } from "../util/diagnostic.ts";
import { type Host, pathVariable, resolveTyped } from "../util/host.ts";

/** The flags, over each `--options` in turn. The result has the options of every command. */
export async function withOptionsFiles(flags: OptionValues, start: Host): Promise<OptionValues> {
  if (!flags.options) return flags;
  const { overlayOptions, parseOptionsFile } = await import("../options/file.ts");
  const moved = hostIn(start, flags.cwd);
  const layers = flags.options.map((file) => {
    const path = file === "-" ? "<stdin>" : resolveTyped(moved, file);
    return parseOptionsFile(orThrow(file === "-" ? readStdin(path) : DISK.namedText(path)), path);
  });
  return [...layers, flags].reduce(overlayOptions);
}

/**
 * What `command` takes of the given options, over the file that `SKILLROOT_OPTIONS` names.
 *
 * That file outlives any one working folder, so paths in it start at its own folder, and `-C` does not move it. A
 * project could otherwise supply the operator's lock, or the options themselves.
 */
export async function optionsFor(command: string, given: OptionValues, start: Host): Promise<OptionValues> {
  // No flag or file gives `includeEach`. It holds the `include` of each lower layer.
  const isTaken = (name: string): boolean => name === "includeEach" || isTakenBy(command, name as OptionName);
  const taken = Object.fromEntries(Object.entries(given).filter(([name]) => isTaken(name)));
  const file = pathVariable(start, "SKILLROOT_OPTIONS");
  if (!file) return taken;
  const { overlayOptions, parseOptionsFile, withPathsResolved } = await import("../options/file.ts");
  const lowest = parseOptionsFile(orThrow(DISK.namedText(file)), file, command);
  return overlayOptions(withPathsResolved(lowest, (path) => resolveTyped(start, path, dirname(file))), taken);
}

/** The host after `-C`. */
export function hostIn(start: Host, cwd: string = "."): Host {
  return createHost({ ...start, cwd: resolveTyped(start, cwd) });
}
