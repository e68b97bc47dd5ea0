/**
 * Compares files with the lock. The bytes that are checked are the bytes that are served:
 *
 * - A name and description are parsed again from the checked bytes. Those of a scan are older.
 * - The store checks every later read, since a file may change after the load.
 * - A skill is checked whole, since a model runs its scripts with its own shell.
 */

import { Buffer } from "node:buffer";
import { basename, dirname, join, relative } from "node:path";
import { placeName, SKILL_FILE } from "../parse/dialect.ts";
import { blockOf } from "../parse/frontmatter.ts";
import type { Skill } from "../parse/skill.ts";
import { type Diagnostic, diagnostic, Failure, valueOf } from "../util/diagnostic.ts";
import { digestOf } from "../util/digest.ts";
import { MAX_BUNDLED_FILE_BYTES } from "../util/limits.ts";
import { isWithin, withSlashes } from "../util/paths.ts";
import { quote, withLf } from "../util/text.ts";
import { isBytecode, type SkillFile, SkillFolder } from "./bundled.ts";
import { driftOutcome, type Entry, isItem, type ItemEntry, type SkillEntry } from "./entry.ts";
import type { LockGuard } from "./instructions.ts";
import type { Layout } from "./layout.ts";
import { keyed, type Lock, lockKey, lookUp } from "./lock_file.ts";
import type { Place } from "./profile.ts";
import { hidden } from "./resolve.ts";
import { toEntry } from "./scan.ts";

export type Change = "changed" | "added" | "missing" | "hidden";

/** The digests of one skill's files by name, without its own file. */
export interface SkillDigests {
  digests: Map<string, string>;
  /** Files and folders that should be covered, and could not be read. */
  gaps: Diagnostic[];
  /** Those that a lock leaves out. */
  leftOut: string[];
  /** A digest for each ignore file that has a say on a path, unless it is among the skill's own files. */
  ignoresOver(path: string): string[];
}

const CHANGES: Record<Change, string> = {
  changed: "has changed since it was locked",
  added: "is not in the lock",
  missing: "is in the lock, but was not found",
  hidden: "is not in the lock, and the ignore files that match it have changed since",
};

/** `what` starts a sentence, as `The skill "tea"` does. */
export function driftFinding(what: string, change: Change, path: string, subject: string): Diagnostic {
  const hint = 'Review the change, then run "skillroot lock" again.';
  return { ...diagnostic("drift", path, `${what} ${CHANGES[change]}.`, hint), subject };
}

/** Two folders below cwd may each have a skill of one name, so such a skill's key starts with its folder. */
export function lockNameOf(entry: ItemEntry, { places }: Layout): string {
  const { name, source: { below } } = entry;
  return below ? `${withSlashes(relative(places.projectRoot, below))}/${placeName(entry)}` : name;
}

export function instructionKey(path: string, { places: { projectRoot, home } }: Layout): string {
  const isInHome = home && isWithin(home, path) && !isWithin(projectRoot, path);
  return withSlashes(isInHome ? join("~", relative(home, path)) : relative(projectRoot, path));
}

/**
 * Why a lock leaves out a source, or the instruction file at `realPath`: it differs from one machine to the next. Under
 * the lock it is not served, and is no error.
 */
export function notLockedBecause(
  place: Place & { namedBy?: string },
  layout: Layout,
  user?: boolean,
  realPath?: string,
): string | undefined {
  const isUsersOwn = place.scope === "user" || (place.scope === "package" && !place.fromProject);
  if (isUsersOwn) {
    return user ? undefined : 'A lock covers the user\'s own files only if it is made with "user" in --scope.';
  }
  if (!place.namedBy && layout.isAboveRoot(place)) return "A lock does not cover files above the project's root.";
  if (realPath && layout.trust.ignores.has(realPath)) return "A lock does not cover files that git ignores.";
}

export function notLocked(path: string, cause: string): Diagnostic {
  return diagnostic("not-locked", path, cause, "Under this lock it is not served.");
}

/** `known` holds digests by real path, so that a file with many links to it is read once. */
export function skillDigestsOf(
  entry: SkillEntry,
  layout: Layout,
  known: Map<string, string>,
  version: Lock["version"],
): SkillDigests {
  const { reader } = entry.source;
  const folder = new SkillFolder(entry, entry.source, layout.trust.ignores);
  const gaps: Diagnostic[] = [];
  const { files, links, skipped } = version === 1
    ? {
      files: folder.bundled((gap) => gap.code === "ignored-files" || gaps.push(gap)).filter(({ name }) =>
        !isBytecode(name)
      ),
      links: [],
      skipped: [],
    }
    : folder.runnable();
  gaps.push(...skipped.flatMap(({ problem }) => problem ?? []));
  const digests = new Map(links.map(({ name, target }) => [`${name}/`, digestOf(target)]));
  for (const file of files) {
    const refusal = reader.refusal(file, "any");
    const bytes = refusal ?? (known.has(file.realPath) ? undefined : reader.bytes(file, MAX_BUNDLED_FILE_BYTES, "any"));
    if (bytes instanceof Failure) gaps.push(bytes.diagnostic);
    else digests.set(file.name, (bytes ? known.set(file.realPath, digestOf(bytes)) : known).get(file.realPath)!);
  }
  const leftOut = skipped.filter(({ problem }) => !problem).map(({ path }) => path);
  const ignoresOver = (path: string): string[] =>
    folder.ignoreFilesOver(path).filter(({ name }) => !digests.has(name)).map(({ name, path }) => {
      const key = `${name}\0${path}`;
      if (known.has(key)) return known.get(key)!;
      const text = new TextDecoder().decode(valueOf(layout.trust.open.bytes(path)));
      return known.set(key, digestOf(`${name}\0${withLf(text)}`)).get(key)!;
    });
  // A link that leads nowhere is no file.
  return { digests, gaps: gaps.filter(({ code }) => code !== "broken-link"), leftOut, ignoresOver };
}

export class Verifier implements LockGuard {
  readonly #realLock: string;
  /** What was parsed from each item that had no drift, by path. The catalogs that share a load check it only once. */
  readonly #verified = new Map<string, ItemEntry>();

  /** `lock` is that of the layout's `Config`, or as much of it as there are entries to check. */
  constructor(readonly lock: Lock, readonly layout: Layout) {
    this.#realLock = layout.config.fs.canonical(layout.config.lock!.path);
  }

  skippedBecause(place: Place, realPath?: string): string | undefined {
    const isLocked = this.lock.version === 1 || (realPath && this.#instructionDigest(place.path));
    return isLocked ? undefined : notLockedBecause(place, this.layout, this.lock.user, realPath);
  }

  drift(path: string, bytes: Uint8Array, isServed: boolean): Diagnostic | undefined {
    const [locked, key] = [this.#instructionDigest(path), instructionKey(path, this.layout)];
    if (!this.lock.instructions || (!locked && !isServed)) return undefined;
    return mismatch(locked, bytes, `The instruction file ${quote(key)}`, path, key);
  }

  /** A finding unless `bytes` are those that the lock has for an item's own file, or for another file of a skill. */
  fileDrift(entry: ItemEntry, bytes: Uint8Array, file?: SkillFile): Diagnostic | undefined {
    const { kind, name } = entry;
    const key = lockNameOf(entry, this.layout);
    if (kind === "subagent" && !this.lock.subagents) return undefined;
    const locked = kind === "skill"
      ? this.digestFor(entry, file?.name ?? SKILL_FILE)
      : lookUp(this.lock[`${kind}s`], key);
    const what = file ? fileOfSkill(file.name, entry) : `The ${kind} ${quote(name)}`;
    return mismatch(locked, bytes, what, (file ?? entry).path, key);
  }

  digestFor(entry: ItemEntry, file: string): string | undefined {
    return lookUp(lookUp(this.lock.skills, lockNameOf(entry, this.layout)), file);
  }

  /** The entries with each active one checked. What is left out is not compared, so one lock serves all tenants. */
  verifyAll(entries: Entry[], isLeftOut: (path: string) => boolean): Entry[] {
    const known = new Map<string, string>();
    return entries.map((entry) => {
      if (entry.fate !== "active" || !isItem(entry)) return entry;
      const earlier = this.#verified.get(entry.path);
      if (earlier?.source === entry.source && earlier.name === entry.name) return withValueOf(earlier, entry);
      const bytes = entry.source.reader.bytes(entry.path);
      const own = bytes instanceof Failure
        ? { ...bytes.diagnostic, code: "drift" as const }
        : this.fileDrift(entry, bytes);
      // Another catalog of this load may not leave out what this one does.
      let isPartlyChecked = false;
      const isExcused = (path: string): boolean => isLeftOut(path) && (isPartlyChecked = true);
      const drift = [...own ? [own] : [], ...entry.kind === "skill" ? this.folderDrift(entry, isExcused, known) : []];
      if (drift.length > 0 || bytes instanceof Failure) return { ...entry, ...driftOutcome(drift) };
      const { name, path, source } = entry;
      const fresh = Object.assign(toEntry(entry, blockOf(bytes, path), source), { source }) as ItemEntry;
      if (!fresh.value || ![fresh.name, fresh.alias].includes(name)) {
        return { ...entry, ...driftOutcome([driftFinding(`The name ${quote(name)}`, "changed", path, name)]) };
      }
      if (!isPartlyChecked) this.#verified.set(path, fresh);
      return withValueOf(fresh, entry);
    });
  }

  /** How the other files of a skill differ. An added skill is one finding, however many files it has. */
  folderDrift(
    entry: SkillEntry,
    isLeftOut: (path: string) => boolean,
    known: Map<string, string> = new Map(),
  ): Diagnostic[] {
    const key = lockNameOf(entry, this.layout);
    const locked = lookUp(this.lock.skills, key);
    if (!locked) return [];
    const { reader } = entry.source;
    const found = skillDigestsOf(entry, this.layout, known, this.lock.version);
    const { digests, gaps } = found;
    const onDisk = new Map(Object.entries(keyed(Array.from(digests.keys(), (name) => [name, name]))));
    const inLock = new Map(Object.entries(locked).filter(([name]) => name !== SKILL_FILE));
    const findings = [...new Set([...onDisk.keys(), ...inLock.keys()])].flatMap((fileKey): Diagnostic | never[] => {
      const name = onDisk.get(fileKey) ?? fileKey;
      if (digests.get(name) === inLock.get(fileKey)) return [];
      const path = join(entry.dir, name);
      const file = { name, path, realPath: reader.fs.canonical(path) };
      const isUnread = gaps.some((gap) => isWithin(gap.path, path));
      // A lock that is kept in a skill's folder cannot hold its own digest.
      if (isUnread || isLeftOut(path) || file.realPath === this.#realLock || isBytecode(name)) return [];
      // A file that the lock names is held to it, even if an ignore file has come to match it.
      const bytes = inLock.has(fileKey) && isWithin(entry.dir, path)
        ? valueOf(reader.bytes(path, MAX_BUNDLED_FILE_BYTES, "any"))
        : undefined;
      if (bytes) return this.fileDrift(entry, bytes, file) ?? [];
      const change = !onDisk.has(fileKey) ? "missing" : inLock.has(fileKey) ? "changed" : "added";
      return driftFinding(fileOfSkill(name, entry), change, path, key);
    });
    const unread = gaps.filter(({ path }) => !isLeftOut(path));
    const ignored = this.#newlyIgnored(found).map((path) => ({ path, name: withSlashes(relative(entry.dir, path)) }))
      .filter(({ path, name }) => !isLeftOut(path) && !isBytecode(name) && !inLock.has(lockKey(name)))
      .map(({ path, name }) => driftFinding(fileOfSkill(name, entry), "hidden", path, key));
    return [...unread.map((gap): Diagnostic => ({ ...gap, code: "drift", subject: key })), ...findings, ...ignored];
  }

  /** Only the ignore files that the lock was made under can excuse a file. Whoever adds one could add a pattern too. */
  #newlyIgnored({ leftOut, ignoresOver }: SkillDigests): string[] {
    return leftOut.filter((path) => !ignoresOver(path).every((digest) => this.lock.ignores?.includes(digest)));
  }

  /** A folder of the project may be reached by a link, too. */
  #instructionDigest(path: string): string | undefined {
    const { layout, lock: { instructions } } = this;
    const inRoot = relative(layout.trust.realRoot, layout.config.fs.canonical(dirname(path)));
    return lookUp(instructions, instructionKey(path, layout)) ??
      lookUp(instructions, withSlashes(join(inRoot, basename(path))));
  }
}

/** The entry with what was parsed from the checked bytes. Keep its parent, its children and what settings changed. */
function withValueOf(fresh: ItemEntry, entry: ItemEntry): ItemEntry {
  const value = {
    ...fresh.value,
    ...fresh.name !== entry.name && { name: entry.name, alias: undefined },
    ...entry.isNameOnly && { description: "" },
  };
  if (entry.kind !== "skill") {
    return { ...entry, value: { ...value, ...entry.hiddenBecause && { modelInvocable: undefined } } } as ItemEntry;
  }
  const { parent, children } = entry.value!;
  const verified = { ...entry, value: { ...value as Skill, parent, children } };
  return entry.hiddenBecause ? hidden(verified, entry.hiddenBecause) : verified;
}

function fileOfSkill(file: string, { name }: ItemEntry): string {
  return `The file ${quote(file)} of ${quote(name)}`;
}

function mismatch(
  locked: string | undefined,
  bytes: Uint8Array,
  what: string,
  path: string,
  subject: string,
): Diagnostic | undefined {
  if (locked === undefined) return driftFinding(what, "added", path, subject);
  if (locked === digestOf(bytes)) return undefined;
  const asLf = Buffer.from(bytes).toString("latin1").replaceAll("\r\n", "\n");
  const isOnlyLineEnds = [asLf, asLf.replaceAll("\n", "\r\n")]
    .some((text) => digestOf(Buffer.from(text, "latin1")) === locked);
  if (!isOnlyLineEnds) return driftFinding(what, "changed", path, subject);
  const cause = `${what} differs from the lock only in its line ends, LF against CRLF.`;
  const hint = 'Put "* text=auto eol=lf" in .gitattributes, check it out again, and lock it so.';
  return { ...diagnostic("drift", path, cause, hint), subject };
}
