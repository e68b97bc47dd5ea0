/** What pi's `settings.json` says of skills. Its other keys belong to the harness, and are left alone. */

import { dirname, join } from "node:path";
import type { Reader } from "../../fs/reader.ts";
import type { ProfileContext } from "../../load/profile.ts";
import { GLOB_LIMITS, isGlobWithinLimits, unsupportedForm } from "../../match/glob.ts";
import { type PathPattern, removing, toPatterns } from "../../match/path_filter.ts";
import { type Settings, Unclear } from "../../parse/settings.ts";
import { diagnostic } from "../../util/diagnostic.ts";
import type { Host } from "../../util/host.ts";
import { MAX_LIST_ENTRIES } from "../../util/limits.ts";
import { quote } from "../../util/text.ts";
import { asList, booleanOf, firstDefined, isFields, textOrNull } from "../../util/values.ts";
import { within } from "../folders.ts";

export const PI_KINDS = ["skills", "templates", "extensions"] as const;
export type PiKind = typeof PI_KINDS[number];

/** What each kind is called on disk: its conventional folder, and its key in settings and `package.json`. */
export const DISK_NAME = { skills: "skills", templates: "prompts", extensions: "extensions" } as const;
const RPI_KEY = { skills: "skillDirs", templates: "promptDirs", extensions: "extensionDirs" } as const;

/** The start of a string that leaves something out, in any kind of quotes. */
const EXCLUSION = `["'“‘][!-]`;

export interface PiSettings {
  file: Settings;
  folder: string;
  /** The reader that it came through, which is also that of all that it names. */
  reader: Reader;
  /** Where its relative paths start. */
  base: string;
  entries: Record<PiKind, EntryList>;
  packages: PackageRequest[] | Unclear;
}

/** Paths and patterns. If some could not be made out, and may have left something out, `unclear` says so. */
export interface EntryList {
  items: string[];
  unclear?: Unclear;
}

export interface PackageRequest {
  source: string;
  /** A kind that is absent here is not narrowed. */
  filters: Partial<Record<PiKind, EntryList>>;
  /** False if only what the filters name is loaded, or is switched off in a later entry for the same package. */
  autoload: boolean;
  /** True if it is written as an object. */
  isObject: boolean;
}

export function piSettings(context: ProfileContext, scope: "project" | "user", folders: string[]): PiSettings[] {
  const { cwd } = context.places;
  return context.settings(scope, within(folders, "settings.json")).map((file) => {
    const folder = dirname(file.path);
    const valueOf = (key: string, sign: string): unknown => {
      if (file.json.repeated.has(key)) {
        reportEntry(file, key, "a repeated key replaces the earlier one", "Merge the two.");
      }
      return file.restriction([key], new RegExp(`^(?=[^]*${key})(?=[^]*(?:${sign}))`));
    };
    const entries = (kind: PiKind): EntryList => {
      const lists = [RPI_KEY[kind], DISK_NAME[kind]].map((key) =>
        entryList(withoutOldWrapper(valueOf(key, EXCLUSION)), file, key)
      );
      // A broken file adds nothing, and restores nothing.
      const items = lists.flatMap(({ items }) => items).filter((item) => !file.isBroken || /^[!-]/.test(item));
      return { items, unclear: firstDefined(lists, ({ unclear }) => unclear) };
    };
    if (!/^(?:ask|always|never)$/i.test(textOrNull(file.at("defaultProjectTrust") ?? "ask") ?? "")) {
      reportEntry(
        file,
        "defaultProjectTrust",
        'the value is unknown, and counts as "never"',
        'Use "ask", "always" or "never".',
      );
    }
    return {
      file,
      folder,
      reader: file.reader,
      base: folder === join(cwd, ".rpi") ? cwd : folder,
      entries: { skills: entries("skills"), templates: entries("templates"), extensions: entries("extensions") },
      packages: packageRequests(valueOf("packages", "source"), file),
    };
  });
}

/** The usable paths and patterns in `value`. A bad one costs only itself, unless it may be an exclusion. */
export function entryList(value: unknown, file: Settings, key: string): EntryList {
  if (value instanceof Unclear) return { items: [], unclear: value };
  const all = asList(value);
  const unread = all.slice(MAX_LIST_ENTRIES);
  if (unread.length > 0) {
    reportEntry(file, key, `entries past the limit of ${MAX_LIST_ENTRIES} were not read`, "Use fewer.");
  }
  const items = [...new Set(all.slice(0, MAX_LIST_ENTRIES))].flatMap((item) => {
    const entry = typeof item === "string" ? item.trim() : "";
    const invalid = (fault: string, hint: string): void => reportEntry(file, key, `${quote(entry)} ${fault}`, hint);
    if (/^[!+-]?$|\0/.test(entry)) {
      reportEntry(file, key, "a value is not a path or pattern", "Give a string, or a list of strings.");
      if (typeof item === "object") unread.push(item);
      return [];
    }
    const form = !/^[+-]/.test(entry) && unsupportedForm(entry.replace(/^!(?!\(.*\|)/, ""));
    if (!isGlobWithinLimits(entry)) invalid(`is past the limit of ${GLOB_LIMITS}`, "Simplify it.");
    else if (/^\+.*(?:[*?]|\{.*,.*\})/.test(entry)) invalid("is read as a path, not a glob", "Give a path for each.");
    else if (form) invalid(`has ${form}, which is not supported`, "Write it with *, **, ?, [...] and {a,b}.");
    return entry;
  });
  // An object has no meaning here, and may be meant as `{"name": false}`.
  const mayExclude = unread.some((item) => isFields(item) && Object.keys(item).length > 0) ||
    new RegExp(EXCLUSION).test(JSON.stringify(unread));
  return { items, unclear: mayExclude ? new Unclear(file.path, [key]) : undefined };
}

/** The patterns of a list, as its file's own. What cannot be made out leaves everything out. */
export function patternsOf(host: Host, file: Settings, { items, unclear }: EntryList, bases: string[]): PathPattern[] {
  const patterns = toPatterns(items, { host, path: file.path, bases: [...new Set(bases)], budget: file.budget });
  return unclear ? [removing(file.path, unclear.reason), ...patterns] : patterns;
}

function reportEntry(file: Settings, key: string, fault: string, hint: string): void {
  file.report(diagnostic("invalid-settings", file.path, `In ${quote(key)}, ${fault}.`, hint, file.lineOf(key)));
}

/** pi still reads its earlier form, `"skills": {"customDirectories": [...]}`. */
function withoutOldWrapper(value: unknown): unknown {
  const isOld = isFields(value) && ("customDirectories" in value || "enableSkillCommands" in value);
  return isOld ? value.customDirectories : value;
}

function packageRequests(value: unknown, file: Settings): PackageRequest[] | Unclear {
  const items = value instanceof Unclear
    ? value
    : file.restrictingList(["packages"], /^(?=[^]*packages)(?=[^]*source)/);
  return items instanceof Unclear ? items : items.flatMap((item) => {
    const fields = isFields(item) ? item : { source: item };
    const source = textOrNull(fields.source);
    if (source === null) {
      reportEntry(file, "packages", "an entry has no source", 'Give a string, or an object with a "source" string.');
      return [];
    }
    const filter = (kind: PiKind): EntryList | undefined => {
      const written = fields[DISK_NAME[kind]] ?? undefined;
      return written === undefined ? undefined : entryList(written, file, "packages");
    };
    const autoload = booleanOf(fields.autoload ?? true);
    if (autoload === undefined) {
      reportEntry(
        file,
        "packages",
        'an "autoload" is neither true nor false, and counts as false',
        "Write one of them.",
      );
    }
    const filters = { skills: filter("skills"), templates: filter("templates"), extensions: filter("extensions") };
    return { source, filters, autoload: autoload ?? false, isObject: isFields(item) };
  });
}
