/** Makes a lock, and compares one with the disk. It has only names and digests, so it holds in any copy. */

import { basename, join } from "node:path";
import { DISK } from "../fs/file_system.ts";
import { type Catalog, type Store, storeOf } from "../load/catalog.ts";
import { wants } from "../load/config.ts";
import { type Entry, holdsName, isItem, type ItemEntry, ofKind } from "../load/entry.ts";
import { applyFilters, leftOutPlaces } from "../load/filter.ts";
import type { LockGuard } from "../load/instructions.ts";
import { load } from "../load/load.ts";
import { keyed, type Lock, LOCK_VERSION, lookUp } from "../load/lock_file.ts";
import { isUnseen, nestedFolders, projectFiles } from "../load/project_files.ts";
import {
  driftFinding,
  instructionKey,
  lockNameOf,
  notLocked,
  notLockedBecause,
  skillDigestsOf,
} from "../load/verify.ts";
import { SKILL_FILE } from "../parse/dialect.ts";
import { strictJson } from "../parse/json.ts";
import {
  causeOf,
  type Diagnostic,
  diagnostic,
  distinct,
  orReport,
  type Report,
  SkillrootError,
  withSeverity,
} from "../util/diagnostic.ts";
import { digestOf } from "../util/digest.ts";
import { homeOf, resolveTyped } from "../util/host.ts";
import { MAX_FILE_BYTES, MAX_LOCK_BYTES } from "../util/limits.ts";
import { keepsScope } from "../util/names.ts";
import { prettyJson } from "../util/print_json.ts";
import { asciiIn, plural, quote } from "../util/text.ts";
import { isFields } from "../util/values.ts";
import { type OutputKind, writeOutput } from "./output.ts";

/** A lock, with what was noticed while making it. */
export interface MadeLock {
  /** Save it as JSON, and name that file in `locked`. */
  lock: Lock;
  /** What it leaves out, and why. */
  diagnostics: Diagnostic[];
}

const LOCK_FILE: OutputKind = {
  noun: "lock",
  bytesToTell: MAX_LOCK_BYTES,
  // It is still a lock if PowerShell wrote it as UTF-16, or a merge left it in conflict.
  isOwn: (bytes) => {
    const text = asciiIn(bytes);
    const { version, skills, templates } = Object(strictJson(text));
    const isWhole = typeof version === "number" && isFields(skills) && isFields(templates);
    return isWhole || /^(?:<{7} .*)?\s*\{\s*(?:<{7} .*\s*)?"version": \d+,\s*(?:<{7} .*\s*)?"skills": \{/.test(text);
  },
};

/**
 * Reads all that the model could be told or could run: every file of every active skill, and every template, subagent
 * and instruction file, those of nested folders too. It throws if it cannot read one.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadCatalog } from "../mod.ts";
 *
 * const { lock } = makeLock(loadCatalog({ cwd: "examples/project", env: {} }));
 * assert.deepEqual(Object.keys(lock.skills["release-notes"]), ["SKILL.md", "references/headings.md"]);
 * ```
 */
export function makeLock(catalog: Catalog): MadeLock {
  return lockOf(catalog);
}

/** Replaces the lock at `file` in one step. If anything fails, the old one stays. */
export function writeLock(catalog: Catalog, file: string): MadeLock & { path: string } {
  return writeOutput(catalog.store.config, file, LOCK_FILE, (draft, realFile) => {
    // A lock that is kept in a skill's folder cannot hold its own digest.
    const isTheLock = (path: string): boolean =>
      basename(path).startsWith(basename(realFile)) && [draft.path, realFile].includes(DISK.canonical(path));
    const made = lockOf(catalog, isTheLock);
    draft.write(`${prettyJson(made.lock, true)}\n`);
    return made;
  });
}

/** An error for each changed, added or missing file, and for each place that could not be seen; none for a catalog with no lock. */
export function driftFindings(catalog: Catalog): Diagnostic[] {
  const store = storeOf(catalog);
  const lock = store.config.lock?.read();
  if (!lock) return [];
  const noticed = [...catalog.diagnostics];
  const nested = lock.version === 1 ? [] : nestedEntries(store, (finding) => noticed.push(finding), store.verifier);
  const entries = [...store.entries, ...nested];
  const drift = entries.flatMap(({ drift }) => drift ?? []);
  const findings = [...drift, ...missingFromLock(entries, store), ...unseenAmong(noticed, store)];
  return distinct(findings).map((finding) => withSeverity("error", finding));
}

function lockOf(catalog: Catalog, isTheLock: (path: string) => boolean = () => false): MadeLock {
  const { layout, config } = storeOf(catalog);
  const user = config.options.scope?.some((scope) => scope === "user" || scope === "package") ?? false;
  const diagnostics: Diagnostic[] = [];
  const gaps: Diagnostic[] = [];
  const digestFor = ({ path, source }: Entry): string => {
    const bytes = orReport(source.reader.bytes(path, MAX_FILE_BYTES, "any"), (gap) => gaps.push(gap));
    return bytes ? digestOf(bytes) : "";
  };
  const noticed: Diagnostic[] = [];
  const entries = lockedEntries(catalog, user, (finding) => noticed.push(finding));
  diagnostics.push(...noticed.filter(({ code }) => code === "not-locked"));
  gaps.push(...unseenAmong(noticed, catalog.store));
  const isLeftOut = leftOutPlaces(entries);
  const known = new Map<string, string>();
  const ignores = new Set<string>();
  const active = entries.filter(({ kind, fate }) => fate === "active" || (kind === "instructions" && fate === "alias"));

  const skills = ofKind(active, "skill").flatMap((entry): [string, Record<string, string>][] => {
    const found = skillDigestsOf(entry, layout, known, LOCK_VERSION);
    const refusal = found.gaps.find(({ code }) => code === "outside-project");
    if (refusal) {
      const message = `The skill ${quote(entry.name)} is not in the lock. ${refusal.message}`;
      diagnostics.push({ ...refusal, message });
      return [];
    }
    gaps.push(...found.gaps);
    for (const path of found.leftOut) {
      diagnostics.push(notLocked(path, "A lock does not cover ignored files, or __pycache__."));
    }
    for (const digest of [entry.path, ...found.leftOut].flatMap(found.ignoresOver)) ignores.add(digest);
    const isKept = (path: string): boolean => !isLeftOut(path) && !isTheLock(path);
    const files = [...found.digests].filter(([name]) => isKept(join(entry.dir, name)));
    return [[lockNameOf(entry, layout), keyed([[SKILL_FILE, digestFor(entry)], ...files])]];
  });
  const byName = (kind: "template" | "subagent"): Record<string, string> =>
    keyed(ofKind(active, kind).map((entry) => [lockNameOf(entry, layout), digestFor(entry)]));
  const lock: Lock = {
    version: LOCK_VERSION,
    skills: keyed(skills),
    templates: byName("template"),
    subagents: byName("subagent"),
    instructions: keyed(ofKind(active, "instructions").map((it) => [instructionKey(it.path, layout), digestFor(it)])),
    ...ignores.size > 0 && { ignores: [...ignores].sort() },
    ...user && { user },
  };
  if (gaps.length === 0) return { lock, diagnostics: distinct(diagnostics) };
  const [gap, ...more] = gaps;
  const others = more.length > 0 ? ` and ${plural(more.length, "other")}` : "";
  const cause = `${causeOf(gap)} No lock was made, since it would lack this${others}.`;
  throw new SkillrootError(2, diagnostic(gap.code, gap.path, cause, gap.hint));
}

/** What a load under the new lock will find. A copy that the user's own now shadows steps in then. */
function lockedEntries(catalog: Catalog, user: boolean, report: Report): Entry[] {
  const { layout, config, filters, entries: before } = catalog.store;
  const guard: LockGuard = {
    skippedBecause(place, realPath) {
      const cause = notLockedBecause(place, layout, user, realPath);
      if (cause && config.fs.holdsAnything(place.path)) report(notLocked(place.path, cause));
      return cause;
    },
  };
  const { store, diagnostics } = load({ ...config, filters }, { guard });
  diagnostics.forEach(report);
  // The caller may have taken some out of the catalog.
  const kept = new Set([...catalog.skills, ...catalog.templates, ...catalog.subagents].map(({ path }) => path));
  const removed = new Set(
    before.filter((it) => isItem(it) && it.fate === "active" && !kept.has(it.path)).map(({ path }) => path),
  );
  return [...store.entries.filter(({ path }) => !removed.has(path)), ...nestedEntries(store, report, guard)];
}

/** A lock says nothing of a home that this user cannot enter, since it is then no home. */
function unseenAmong(findings: Diagnostic[], { config: { host } }: Store): Diagnostic[] {
  return distinct(findings.filter((finding) => isUnseen(finding) && finding.path !== homeOf(host)));
}

/** The instructions and skills that wait in the project's other folders. Each folder's skills are settled alone. */
export function nestedEntries(store: Store, report: Report, guard?: LockGuard, only?: string[]): Entry[] {
  const { layout, config, filters } = store;
  if (!keepsScope(config.options, "project")) return [];
  const folders = only ?? nestedFolders(layout, projectFiles(layout, report));
  const skills = folders.flatMap((folder) => {
    const sources = layout.sourcesBelow([folder]).filter(({ path }) => config.fs.exists(path));
    if (sources.length === 0) return [];
    const found = load({ ...config, filters: [] }, { sources });
    const kept = applyFilters({ entries: [...found.store.entries], diagnostics: found.diagnostics }, filters);
    kept.diagnostics.forEach(report);
    return kept.entries;
  });
  return [...wants(config, "context") ? store.instructionsBelow(folders, report, guard) : [], ...skills];
}

/** The lock is itself the place of what is missing, unless a file of that name failed to load. */
export function missingFromLock(entries: readonly Entry[], { layout, config, filters }: Store): Diagnostic[] {
  const [lock, lockPath] = [config.lock!.read(), config.lock!.path];
  const kinds = (["skill", "template", "subagent"] as const).filter((kind) => wants(config, `${kind}s`));
  const items = kinds.flatMap((kind) => {
    const byName = (isWanted: (entry: ItemEntry) => boolean): Record<string, ItemEntry> =>
      keyed(ofKind(entries, kind).filter(isWanted).map((entry) => [lockNameOf(entry, layout), entry]));
    const present = byName((entry) => holdsName(entry) || entry.isFiltered === true);
    const failed = byName(({ fate }) => fate === "invalid");
    const isChosen = (name: string): boolean => kind !== "skill" || !filters.some((it) => it.refusal({ name }));
    const locked = Object.keys(lock[`${kind}s`] ?? {});
    return locked.filter((name) => !lookUp(present, name) && isChosen(name)).map((name) => {
      const path = lookUp(failed, name)?.path;
      return driftFinding(`The ${kind} ${quote(name)}`, path ? "changed" : "missing", path ?? lockPath, name);
    });
  });
  // A file that is there but not read, as an import of a changed file is not, tells the model nothing.
  const found = new Set(ofKind(entries, "instructions").map(({ path }) => instructionKey(path, layout)));
  const isGone = (key: string): boolean =>
    !found.has(key) && !config.fs.exists(resolveTyped(config.host, key, layout.places.projectRoot));
  const isAsked = (key: string): boolean => keepsScope(config.options, key.startsWith("~/") ? "user" : "project");
  const instructions = Object.keys(lock.instructions ?? {}).filter((key) => isAsked(key) && isGone(key))
    .map((key) => driftFinding(`The instruction file ${quote(key)}`, "missing", lockPath, key));
  return [...items, ...instructions];
}
