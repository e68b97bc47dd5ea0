/** Writes what lets one skill be loaded, and all be filtered, without reading every entry. */

import { Buffer } from "node:buffer";
import type { Extent, RecordWriter, StoredList } from "../fs/records.ts";
import { lookupKeys, ofKind, type SkillEntry } from "../load/entry.ts";
import { filterableOf, nameHolders } from "../load/filter.ts";
import { resolveScans } from "../load/resolve.ts";
import type { Scan, ScannedEntry } from "../load/scan.ts";
import { foldedTag } from "../match/skill_filter.ts";
import { isVisible } from "../parse/skill.ts";
import { hasSameSummary } from "../search/term_index.ts";
import { appendTo } from "../util/values.ts";
import { type IndexHeader, type ReportedEntry, STANDING, type StoredGroups, type StoredName } from "./format.ts";
import { collectGarbage } from "./terms.ts";

const NAMES_A_PAGE = 2000;

/** `warned` has the paths that gave a warning, and `key` is the `resolutionKey`. */
export function writeLookups(
  writer: RecordWriter,
  scans: Scan[],
  warned: Set<string>,
  key?: string,
): Pick<IndexHeader, "byName" | "names" | "resolution"> {
  collectGarbage();
  const scanned = scans.flatMap(({ entries }) => entries);
  const byName = writeNames(writer, scanned);
  collectGarbage();

  // Unless a scan is indivisible, each entry has the same number before and after it is resolved.
  const { entries, diagnostics } = resolveScans(scans);
  const holders = nameHolders(ofKind(entries, "skill"));
  const numbers = new Map<string, number>();
  const standings = new Uint8Array(entries.length);
  const byTag = new Map<string, number[]>();
  const lines: string[] = [];
  for (const [number, entry] of entries.entries()) {
    if (entry.kind !== "skill" || holders.get(entry.name) !== entry) continue;
    const { name, alias, tags = [] } = filterableOf(entry);
    numbers.set(name, number);
    const stored: StoredName = alias ? [number, name.normalize(), alias.normalize()] : [number, name.normalize()];
    lines.push(`${JSON.stringify(stored)}\n`);
    for (const tag of tags) appendTo(byTag, foldedTag(tag), number);
    const { value } = entry;
    standings[number] = STANDING.holdsName | (!value ? STANDING.hasFailed : isVisible(value) ? STANDING.isVisible : 0);
    // Settings gave it other words than those that are stored, so only a whole load can rank it.
    if (key && value && !hasSameSummary((scanned[number] as SkillEntry).value!, value)) key = undefined;
  }
  const names: Extent[] = [];
  while (lines.length > 0) names.push(writer.put(Buffer.from(lines.splice(0, NAMES_A_PAGE).join(""))));
  if (!key) return { byName, names };

  const faulty = new Set(diagnostics.map(({ path }) => path));
  const notEmpty = new Set<unknown>();
  const reported: ReportedEntry[] = [];
  for (const [number, { kind, name, path, fate, source }] of entries.entries()) {
    const holder = kind === "skill" ? numbers.get(name) : undefined;
    if (holder !== undefined && warned.has(path)) standings[holder] |= STANDING.hasWarning;
    // One skill of each source shows that it is not empty.
    if (fate !== "skipped" && kind === "skill" && !notEmpty.has(source) && notEmpty.add(source)) {
      reported.push([number]);
    } else if (faulty.has(path)) reported.push(holder === undefined ? [number] : [number, holder]);
  }
  const tagged = writer.putMap(byTag.size, () => Array.from(byTag, ([tag, numbers]) => [tag, writer.put(numbers)]));
  const resolution = { key, standings: writer.put(standings), byTag: tagged, reported: writer.put(reported) };
  return { byName, names, resolution };
}

function writeNames(writer: RecordWriter, entries: ScannedEntry[]): StoredList {
  const groups = groupsOf(entries);
  collectGarbage();
  const byKey = new Map<string, number[][]>();
  entries.forEach((entry, number) => {
    for (const key of entry.kind === "path" ? [] : lookupKeys(entry)) appendTo(byKey, key, groups[number]);
  });
  // Each member of a family would otherwise list all the others.
  const large = new Map(Array.from(new Set(groups.filter(({ length }) => length > 8)), (it) => [it, writer.put(it)]));
  const stored = (ofKey: number[][]): StoredGroups =>
    [...new Set(ofKey)].flatMap((it) => large.has(it) ? [large.get(it)!] : it as StoredGroups);
  return writer.putMap(byKey.size, () => Array.from(byKey, ([key, ofKey]) => [key, stored(ofKey)]));
}

/** For each entry, the numbers of all that share a name, a file or a family with it, at any remove. */
function groupsOf(entries: ScannedEntry[]): number[][] {
  const groups = entries.map((_, number) => [number]);
  const firstWith = new Map<string, number>();
  entries.forEach((entry, number) => {
    if (entry.kind === "path") return;
    const { name, realPath, path, enclosing } = entry;
    for (const tie of [`name ${name}`, realPath, path, enclosing ?? path]) {
      if (!firstWith.has(tie)) firstWith.set(tie, number);
      const [larger, smaller] = [groups[firstWith.get(tie)!], groups[number]].sort((a, b) => b.length - a.length);
      if (larger !== smaller) smaller.forEach((member) => (groups[member] = larger).push(member));
    }
  });
  return groups;
}
