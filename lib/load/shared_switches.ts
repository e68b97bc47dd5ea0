/** Under `auto` several agents may reach one real file, through links. It is then off if it is off for any of them. */

import { appendTo, firstDefined } from "../util/values.ts";
import type { NamedFile, Source, Switches } from "./profile.ts";
import type { Scan } from "./scan.ts";

/** Gives the switches that hold for a source: its own, and those of each other way to the same file. */
export function sharedSwitches(scans: readonly Scan[]): (source: Source) => Switches | undefined {
  const sharing = scans.filter(({ source, entries }) => source.sharesSwitches && entries.length > 0);
  const ways = new Map<string, { file: NamedFile; source: Source }[]>();
  for (const { source, entries } of sharing.length > 1 ? sharing : []) {
    for (const file of source.switches ? entries : []) {
      if (file.kind !== "path" && file.fate !== "skipped") appendTo(ways, file.realPath, { file, source });
    }
  }
  const shared = (key: keyof Switches): Switches[typeof key] => (own, ownSource) =>
    ownSource.switches?.[key]?.(own, ownSource) ??
      firstDefined(
        ways.get(own.realPath),
        ({ file, source }) => source === ownSource ? undefined : source.switches![key]?.(file, source),
      );
  const switches = {
    offBecause: shared("offBecause"),
    hiddenBecause: shared("hiddenBecause"),
    nameOnlyBecause: shared("nameOnlyBecause"),
  };
  return (source) => source.sharesSwitches && ways.size > 0 ? switches : source.switches;
}
