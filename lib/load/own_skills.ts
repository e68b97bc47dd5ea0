/**
 * The one way out of a project that is not approved: it may link to, or name, a skill in the user's own skill folders.
 * So may a folder that `--skills` names, if the call reads the user's scope.
 *
 * The project's walk never goes there. Each path that it was refused is compared with what the user's own sources hold,
 * so the user's ignore files and off switches decide, and nothing else outside is ever listed.
 */

import { dirname, relative } from "node:path";
import type { FileSystem } from "../fs/file_system.ts";
import { Reader } from "../fs/reader.ts";
import { IgnoreTree } from "../match/ignore.ts";
import { isSkillPath } from "../parse/dialect.ts";
import { DISCARD } from "../util/diagnostic.ts";
import { agentsOf, keepsScope } from "../util/names.ts";
import { ancestors, hasDotName, isWithin } from "../util/paths.ts";
import { groupBy, memoized, once } from "../util/values.ts";
import { type Config, reconfigured } from "./config.ts";
import { ofKind, type SkillEntry } from "./entry.ts";
import { Layout } from "./layout.ts";
import { hidden, withSettings } from "./resolve.ts";
import { type Scan, type ScannedEntry, Scanner } from "./scan.ts";

export function withOwnSkills(scans: Scan[], config: Config, scanner: Scanner): Scan[] {
  const isInUse = ({ source }: SkillEntry): boolean => !source.also && agentsOf(config.options).includes(source.agent);
  const ownSkills = once(() => {
    // The project's settings are not read for this, so that they cannot switch anything back on.
    const own = reconfigured(config, { as: ["all"], also: ["all"], scope: ["user", "package"], approve: false });
    const sources = new Layout(own, DISCARD).sources.filter(({ kind }) => kind === "skills");
    const entries = sources.flatMap((source) => ofKind(withSettings(new Scanner().scan(source)), "skill"));
    return indexByPlace(config.fs, entries.filter((entry) => isInUse(entry) || !isPutAway(entry)));
  });
  return scans.map((scan) => {
    const { source, entries } = scan;
    const isRefused = ({ problem }: ScannedEntry): boolean => problem?.code === "outside-project";
    const mayReachOwn = source.scope !== "flag" || keepsScope(config.options, "user");
    if (source.kind !== "skills" || !mayReachOwn || !entries.some(isRefused)) return scan;
    const folders: string[] = [];
    const seen = new Set<string>();
    const open = { ...source, reader: new Reader(config.fs) };
    const adopted = entries.flatMap((entry) => {
      const found = isRefused(entry) && ownSkills().get(entry.realPath);
      if (!found) return entry;
      if (seen.has(entry.realPath)) return [];
      seen.add(entry.realPath);
      return Array.from(groupBy(found, ({ below }) => below), ([below, copies]) => {
        const own = decidingCopy(copies.map((copy) => copy.entry), isInUse);
        const path = entry.path + below;
        const file = { ...own, path, dir: dirname(path), enclosing: undefined };
        if (own.fate === "skipped") return file;
        folders.push(...own.ownsFolder ? [config.fs.canonical(own.dir), dirname(own.realPath)] : [own.realPath]);
        const scanned = scanner.scanFile(file, open);
        const isHidden = own.hiddenBecause && scanned.kind === "skill" && scanned.value;
        return isHidden ? hidden(scanned, own.hiddenBecause!) : scanned;
      });
    });
    return { source: { ...source, reader: source.reader.widened(folders) }, entries: adopted };
  });
}

/** By each real path that may stand for a skill, with the rest of the way from there to its file. */
function indexByPlace(fs: FileSystem, entries: SkillEntry[]): Map<string, { entry: SkillEntry; below: string }[]> {
  const realOf = memoized((path) => fs.canonical(path));
  const places = entries.flatMap((entry) => {
    const root = realOf(entry.source.path);
    const inSource = root + entry.path.slice(entry.source.path.length);
    const reals = entry.ownsFolder && isSkillPath(entry.realPath) ? [dirname(entry.realPath)] : [];
    return [
      ...ancestors(inSource).filter((place) => isWithin(root, place)).map((place) => [place, inSource]),
      ...[...reals, entry.realPath].map((place) => [place, entry.realPath]),
    ].map(([place, file]) => ({ place, entry, below: file.slice(place.length) }));
  });
  return groupBy(places, ({ place }) => place);
}

/** Some agents read a dot folder or an ignored one. That must not bring its skills to the others. */
function isPutAway({ source, path, dir, ownsFolder }: SkillEntry): boolean {
  const place = ownsFolder ? dir : path;
  return hasDotName(relative(source.path, place)) ||
    new IgnoreTree(source.reader, source.path).isIgnored(place, ownsFolder);
}

/** The agents in use decide if they read the skill themselves. Otherwise any agent's off switch holds. */
function decidingCopy(copies: SkillEntry[], isInUse: (copy: SkillEntry) => boolean): SkillEntry {
  const deciding = copies.some(isInUse) ? copies.filter(isInUse) : copies;
  return deciding.find(({ fate }) => fate === "skipped") ?? deciding.find(({ hiddenBecause }) => hiddenBecause) ??
    deciding[0];
}
