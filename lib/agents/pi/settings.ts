/** What pi's `settings.json` says of skills. Its other keys belong to the harness, and are left alone. */

import { dirname, join } from "node:path";
import type { AgentSettings, ProfileContext } from "../../load/profile.ts";
import { GLOB_LIMITS, isGlobWithinLimits, unsupportedForm } from "../../match/glob.ts";
import { isOverride, type PathPattern, removing, toPatterns } from "../../match/path_filter.ts";
import { type Settings, Unclear } from "../../parse/settings.ts";
import type { Host } from "../../util/host.ts";
import { MAX_LIST_ENTRIES } from "../../util/limits.ts";
import { quote } from "../../util/text.ts";
import { asList, booleanOf, isFields, textOrNull, textsOf } from "../../util/values.ts";
import type { WorkBudget } from "../../util/work_budget.ts";
import { within } from "../folders.ts";

export const PI_KINDS = ["skills", "templates", "extensions"] as const;
export type PiKind = typeof PI_KINDS[number];

/** What each kind is called on disk: its conventional folder, and its key in settings and `package.json`. */
export const DISK_NAME = { skills: "skills", templates: "prompts", extensions: "extensions" } as const;
const RPI_KEY = { skills: "skillDirs", templates: "promptDirs", extensions: "extensionDirs" } as const;

/** The start of a string that leaves something out, in any kind of quotes. */
const EXCLUSION = `["'“‘][!-]`;

export interface PiSettings {
  file: AgentSettings;
  folder: string;
  /** Where its relative paths start. */
  base: string;
  lists: Record<PiKind, EntryList>;
  packages: PackageRequest[] | Unclear;
}

export interface PackageRequest {
  source: string;
  /** A kind that is absent here is not narrowed. */
  lists: Record<PiKind, EntryList | undefined>;
  /** False if only what the lists name is loaded, or is switched off in a later entry for the same package. */
  autoload: boolean;
  /** True if it is written as an object. */
  isObject: boolean;
}

export function piSettings(context: ProfileContext, scope: "project" | "user", folders: string[]): PiSettings[] {
  const { host } = context;
  return context.settings(scope, within(folders, "settings.json")).map((file) => {
    if (!/^(?:ask|always|never)$/i.test(textOrNull(file.at("defaultProjectTrust") ?? "ask") ?? "")) {
      const fault = 'the value is unknown, and counts as "never"';
      warnOf(file, "defaultProjectTrust", fault, 'Use "ask", "always" or "never".');
    }
    const lists = byKind((kind) => new EntryList(host, file).addAt([RPI_KEY[kind]]).addAt([DISK_NAME[kind]]));
    const folder = dirname(file.path);
    const base = folder === join(host.cwd, ".rpi") ? host.cwd : folder;
    return { file, folder, base, lists, packages: packageRequests(host, file) };
  });
}

/** The paths and patterns that a file gives for one kind. */
export class EntryList {
  items: string[] = [];
  /** Set if some could not be made out, and may have left something out. */
  #unclear?: Unclear;

  constructor(readonly host: Host, readonly file: Settings) {}

  /** Adds the list at `keys`. Of one in a broken file, or that a repeated key replaces, only the exclusions count. */
  addAt(keys: string[]): this {
    const { file, items } = this;
    const start = items.length;
    this.add(withoutOldForm(file.restriction(keys, signOf(keys.at(-1)!, EXCLUSION))), keys[0]);
    if (!file.isInDoubt(keys)) return this;
    const current = new Set(textsOf(withoutOldForm(file.at(...keys))));
    this.items = items.filter((item, at) => at < start || current.has(item) || /^[!-]/.test(item));
    return this;
  }

  /** Adds what is usable in `value`. A bad entry costs only itself, unless it may be an exclusion. */
  add(value: unknown, key: string): this {
    if (value instanceof Unclear) this.#unclear ??= value;
    if (value instanceof Unclear || value === undefined) return this;
    const warn = (fault: string, hint: string): void => warnOf(this.file, key, fault, hint);
    const all = asList(value);
    const unread = all.slice(MAX_LIST_ENTRIES);
    if (unread.length > 0) warn(`entries past the limit of ${MAX_LIST_ENTRIES} were not read`, "Use fewer.");
    for (const item of new Set(all.slice(0, MAX_LIST_ENTRIES))) {
      const entry = typeof item === "string" ? item.trim() : "";
      if (/^[!+-]?$|\0/.test(entry)) {
        warn("a value is not a path or pattern", "Give a string, or a list of strings.");
        if (typeof item === "object") unread.push(item);
        continue;
      }
      const form = !/^[+-]/.test(entry) && unsupportedForm(entry.replace(/^!(?!\(.*\|)/, ""));
      const invalid = (fault: string, hint: string): void => warn(`${quote(entry)} ${fault}`, hint);
      if (!isGlobWithinLimits(entry)) invalid(`is past the limit of ${GLOB_LIMITS}`, "Simplify it.");
      else if (/^\+.*(?:[*?]|\{.*,.*\})/.test(entry)) invalid("is read as a path, not a glob", "Give a path for each.");
      else if (form) invalid(`has ${form}, which is not supported`, "Write it with *, **, ?, [...] and {a,b}.");
      this.items.push(entry);
    }
    // An object has no meaning here, and may be meant as `{"name": false}`.
    const mayExclude = unread.some((item) => isFields(item) && Object.keys(item).length > 0) ||
      new RegExp(EXCLUSION).test(JSON.stringify(unread));
    if (mayExclude) this.#unclear ??= new Unclear(this.file.path, [key]);
    return this;
  }

  /** The entries that have no `!`, `+` or `-`. */
  get paths(): string[] {
    return this.items.filter((entry) => !isOverride(entry));
  }

  /** What cannot be made out leaves everything out. */
  patterns(bases: string[], entries: string[] = this.items, budget: WorkBudget = this.file.budget): PathPattern[] {
    const patterns = toPatterns(entries, this.host, { path: this.file.path, budget }, bases);
    return this.#unclear ? [removing(this.#unclear.reason), ...patterns] : patterns;
  }

  overrides(bases: string[], budget?: WorkBudget): PathPattern[] {
    return this.patterns(bases, this.items.filter(isOverride), budget);
  }
}

export function byKind<T>(valueOf: (kind: PiKind) => T): Record<PiKind, T> {
  return { skills: valueOf("skills"), templates: valueOf("templates"), extensions: valueOf("extensions") };
}

function packageRequests(host: Host, file: Settings): PackageRequest[] | Unclear {
  const warn = (fault: string, hint: string): void => warnOf(file, "packages", fault, hint);
  const items = file.restrictingList(["packages"], signOf("packages", "source"));
  if (items instanceof Unclear) return items;
  // Only an entry that is an object narrows its package.
  const isRepeated = file.hasRepeatAt(["packages"]);
  if (isRepeated && items.some(isFields)) return new Unclear(file.path, ["packages"]);
  return (isRepeated ? asList(file.at("packages")).slice(0, MAX_LIST_ENTRIES) : items).flatMap((item) => {
    const fields = isFields(item) ? item : { source: item };
    const source = textOrNull(fields.source);
    if (source === null) {
      warn("an entry has no source", 'Give a string, or an object with a "source" string.');
      return [];
    }
    const autoload = booleanOf(fields.autoload ?? true);
    if (autoload === undefined) {
      warn('an "autoload" is neither true nor false, and counts as false', "Write one of them.");
    }
    const lists = byKind((kind) => {
      const written = fields[DISK_NAME[kind]] ?? undefined;
      return written === undefined ? undefined : new EntryList(host, file).add(written, "packages");
    });
    return { source, lists, autoload: autoload ?? false, isObject: isFields(item) };
  });
}

/** What the text of a broken file must hold for `key` to restrict anything. */
function signOf(key: string, mark: string): RegExp {
  return new RegExp(`^(?=[^]*${key})(?=[^]*(?:${mark}))`);
}

/** pi still reads its earlier form, `"skills": {"customDirectories": [...]}`. */
function withoutOldForm(value: unknown): unknown {
  const isOld = isFields(value) && ("customDirectories" in value || "enableSkillCommands" in value);
  return isOld ? value.customDirectories : value;
}

function warnOf(file: Settings, key: string, fault: string, hint: string): void {
  file.warn(key, `In ${quote(key)}, ${fault}.`, hint);
}
