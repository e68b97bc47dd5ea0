/** Loads the skills and templates that PATHs name. They are often a list of changed files, of any kind. */

import { basename, dirname, relative } from "node:path";
import { readAllowlist } from "../agents/pi/pack.ts";
import { driftFindings, missingFromLock } from "../catalog/lock.ts";
import { filesAmong } from "../explain/reasons.ts";
import type { ResolvedPath } from "../fs/file_system.ts";
import { isRepository } from "../fs/git.ts";
import type { Reader } from "../fs/reader.ts";
import { isArchiveName } from "../fs/zip.ts";
import type { Store } from "../load/catalog.ts";
import type { Config } from "../load/config.ts";
import { type Entry, isItem, type ItemEntry, ofKind } from "../load/entry.ts";
import type { Layout } from "../load/layout.ts";
import { load } from "../load/load.ts";
import { lookUp } from "../load/lock_file.ts";
import type { Source } from "../load/profile.ts";
import { EVERY_SKILL, TEMPLATES } from "../load/walk_rules.ts";
import { blockOf } from "../parse/frontmatter.ts";
import { topLevelEntries } from "../parse/yaml.ts";
import { type Diagnostic, diagnostic, Failure, withSeverity } from "../util/diagnostic.ts";
import { child, isMarkdown, isWithin } from "../util/paths.ts";
import { groupBy, once } from "../util/values.ts";
import {
  agentFolderOf,
  type FileRole,
  isAmongTemplates,
  ownerOrSelf,
  roleByPlace,
  withinNamespaces,
} from "./places.ts";

/** The PATHs of a run. They are absolute. */
export interface CheckTargets {
  paths: string[];
  templates?: string[];
  allowEmpty?: boolean;
}

/**
 * The PATHs that are read as `--skills` reads them: as an archive, or with the archives that lie directly in them. A
 * zip file among a commit's files or at a repository's root may be anything, and in an agent's folder it is misplaced.
 */
export function mayBeUploads({ fs, host, confinedTo }: Config, { paths, allowEmpty }: CheckTargets): string[] {
  if (allowEmpty && !confinedTo) return [];
  return paths.filter((path) =>
    fs.isFolder(path) ? !isRepository(fs, host, path) && !agentFolderOf(child(path, "")) : isArchiveName(path)
  );
}

/** `others` are judged as something else already. */
export function skillsUnder(
  { config, places: { projectRoot: root } }: Layout,
  reader: Reader,
  { paths, templates, allowEmpty }: Required<CheckTargets>,
  others: ResolvedPath[],
): { entries: Entry[]; diagnostics: Diagnostic[]; sources: Source[]; drift: Diagnostic[] } {
  const { fs, host } = config;
  const taken = new Set(others.map(({ realPath }) => realPath));
  const isTaken = (path: string): boolean => taken.has(path) || taken.has(fs.canonical(path));
  const among = allowEmpty ? "commit" : paths.length === 1 ? "alone" : "several";
  const byRole = groupBy(paths.filter((path) => !isTaken(path)), (path) => roleOfTarget(reader, path, among));
  const having = (role: FileRole): string[] => byRole.get(role) ?? [];
  const source = { agent: "pi", scope: "flag", fromProject: false, reader, namedBy: "The command line" } as const;
  const sources = [
    ...having("skill").map((path): Source => ({ ...source, path, kind: "skills", rules: EVERY_SKILL })),
    ...[...having("template"), ...templates].map((path): Source => ({
      ...source,
      path,
      kind: "templates",
      rules: TEMPLATES,
    })),
  ];
  const findings = having("other").map(notChecked);
  // A path may be a pack's checkout or its root, and a pack's own pipeline must honour its allowlist.
  const checkouts = new Set([...having("skill").flatMap((path) => [path, dirname(path)]), root]);
  const allowed = new Set([...checkouts].flatMap((it) => [...readAllowlist(reader, it, (gap) => findings.push(gap))]));
  const isAllowed = ({ kind, name }: ItemEntry): boolean => kind === "skill" && allowed.has(name);
  const { store, diagnostics } = load(config, { sources, isAllowed });

  // A dead link among a repository's code is no part of a set-up, and nor is a page at its root that cannot be read.
  const isStray = ({ code, path }: Diagnostic): boolean =>
    (code === "broken-link"
      ? ownerOrSelf(fs, path, true) === path && !/\bskills\b/.test(relative(root, path))
      : code === "not-utf8" && isRepository(fs, host, dirname(path))) &&
    !paths.includes(path) && !roleByPlace(fs, path) && fs.isOnDisk(path);
  const entries = store.entries.filter((it) => !taken.has(it.realPath) && !(it.problem && isStray(it.problem)));
  const ofSkills = diagnostics.filter((it) => it.code !== "drift" && !isTaken(it.path) && !isStray(it));
  const empty = allowEmpty ? [] : emptyFolders(sources, entries, others);
  return {
    entries: filesAmong(entries),
    diagnostics: [...findings, ...withinNamespaces(fs, ofSkills), ...empty],
    sources,
    drift: config.lock ? driftUnderPaths(store, sources, others) : [],
  };
}

/**
 * Of a path that no skill owns. One that was named `alone` was meant to be checked, whatever it holds. Among a
 * `commit`'s files, a page with a description is far more often a site's than a skill.
 */
function roleOfTarget(reader: Reader, path: string, among: "alone" | "several" | "commit"): FileRole {
  const { fs } = reader;
  if (!fs.lstat(path)) return among === "commit" ? "other" : "skill";
  const role = fs.isFolder(path) ? "skill" : roleByPlace(fs, path);
  if (role) return role;
  if (isAmongTemplates(path)) return "template";
  const isLikely = isMarkdown(path) && (among === "several" || basename(dirname(path)) === "skills");
  return among === "alone" || (isLikely && hasSkillKeys(reader, path)) ? "skill" : "other";
}

/** Whether a page's frontmatter has a skill's keys, or cannot be read. */
export function hasSkillKeys(reader: Reader, path: string): boolean {
  const bytes = reader.bytes(path);
  const block = bytes instanceof Failure ? bytes : blockOf(bytes, path);
  if (block instanceof Failure) return block.diagnostic.code !== "no-frontmatter";
  return topLevelEntries(block.yaml).some(({ key }) => key === "name" || key === "description");
}

function notChecked(path: string): Diagnostic {
  const cause = "This file is no skill and belongs to none, so it was not checked.";
  return withSeverity("info", diagnostic("empty-source", path, cause, "Name it alone to check it as a skill."));
}

/** If all of them are empty, `nothing-to-check` says so once. */
function emptyFolders(sources: Source[], entries: Entry[], others: ResolvedPath[]): Diagnostic[] {
  const found = entries.filter((it) => it.fate !== "skipped" || it.problem || (isItem(it) && it.isFiltered));
  if (!found.some(isItem) && others.length === 0) return [];
  const fruitful = new Set(found.map(({ source }) => source.path));
  const isEmpty = ({ path, reader }: Source): boolean =>
    !fruitful.has(path) && reader.fs.isFolder(path) && !others.some((other) => isWithin(path, other.path));
  return sources.filter(isEmpty).map(({ kind, path }) =>
    diagnostic("empty-source", path, `This folder holds no ${kind}.`, "Correct the path, or leave it out.")
  );
}

/** PATHs are only a part of what was locked, and are searched deeper than a source is. */
function driftUnderPaths(store: Store, sources: Source[], others: ResolvedPath[]): Diagnostic[] {
  const [{ config, entries }, lock] = [store, store.config.lock!];
  // A nested skill that loading passes over is locked as files of the skill above it.
  const compared = entries.filter((entry) =>
    entry.kind !== "skill" || !entry.enclosing || lookUp(lock.read().skills, entry.name)
  );
  // What is absent has no path but the lock's, and nothing can be absent from a path that is itself one skill.
  const isAbsence = ({ path }: Diagnostic): boolean => path === lock.path;
  const single = new Set(ofKind(entries, "skill").flatMap((it) => it.ownsFolder ? [it.path, it.dir] : it.path));
  const namesACollection = sources.some(({ kind, path }) => kind === "skills" && !single.has(path));
  const usual = once(() => driftFindings(load({ ...config, options: { ...config.options, scope: undefined } })));
  // It may only be elsewhere, so it counts if the usual sources lack it too.
  const absent = once(() => new Set(usual().filter(isAbsence).map(({ subject }) => subject)));
  const otherPaths = new Set(others.map(({ path }) => path));
  return [
    ...compared.flatMap(({ drift = [] }) => drift).filter(({ path }) => !otherPaths.has(path)),
    ...missingFromLock(entries, store).filter((it) => !isAbsence(it) || (namesACollection && absent().has(it.subject))),
    ...others.length > 0 ? usual().filter(({ path }) => otherPaths.has(path)) : [],
  ];
}
