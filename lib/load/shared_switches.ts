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
  const switches = eachSwitch((key) => (own, ownSource) =>
    ownSource.switches?.[key]?.(own, ownSource) ??
      firstDefined(
        ways.get(own.realPath),
        ({ file, source }) => source === ownSource ? undefined : source.switches![key]?.(file, source),
      )
  );
  return (source) => source.sharesSwitches && ways.size > 0 ? switches : source.switches;
}

/** Every kind of switch, made in one way. So a new kind cannot be left out where switches are joined. */
export function eachSwitch(make: (key: keyof Switches) => NonNullable<Switches[keyof Switches]>): Required<Switches> {
  return {
    offBecause: make("offBecause"),
    hiddenBecause: make("hiddenBecause"),
    nameOnlyBecause: make("nameOnlyBecause"),
  };
}
