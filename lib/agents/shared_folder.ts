/** pi reads `.agents/skills` under `auto`, and heeds every agent that would read a skill there, directly or by a link. */

import { basename, dirname, resolve } from "node:path";
import type { Reader } from "../fs/reader.ts";
import type { SourceSpec, Switches } from "../load/profile.ts";
import { eachSwitch } from "../load/shared_switches.ts";
import { valueOf } from "../util/diagnostic.ts";
import { child } from "../util/paths.ts";
import { policyReader } from "./codex/skills.ts";
import { allSwitches } from "./switches.ts";

/** `theirs` are the sources of the other agents. */
export function withTheirSwitches(shared: SourceSpec, theirs: SourceSpec[]): SourceSpec {
  const switches = theirs.filter(({ kind, switches }) => kind === "skills" && switches)
    .map((spec) => spec.path === shared.path ? spec.switches : throughLinks(spec));
  return { ...shared, switches: allSwitches(switches), dialect: { hiddenBecause: policyReader() } };
}

/** An agent's switches, for the skills that its own folder links to. That folder need not be loaded, or be loadable. */
function throughLinks(spec: SourceSpec): Switches {
  return eachSwitch((key) => (file, source) => {
    const { reader } = source;
    const name = basename(file.dir);
    const dir = child(spec.path, name);
    const asTheirs = { ...file, alias: name, dir, path: child(dir, basename(file.path)) };
    const reason = spec.switches![key]?.(asTheirs, { ...source, path: spec.path, dialect: spec.dialect });
    const isLinked = reason &&
      targetOf(reader, child(targetOf(reader, spec.path), name)) === reader.fs.canonical(file.dir);
    return isLinked ? reason : undefined;
  });
}

/** Git may have checked the link out as a file that holds its target. */
function targetOf(reader: Reader, path: string): string {
  const text = reader.linkAsText(path) && valueOf(reader.text(path, "any"));
  return reader.fs.canonical(text ? resolve(dirname(path), text.trim()) : path);
}
