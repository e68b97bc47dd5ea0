/** The lock as stored data: its shape, its keys and digests, and reading it. Every released version still opens. */

import type { FileSystem } from "../fs/file_system.ts";
import { SKILL_FILE } from "../parse/dialect.ts";
import { strictJson } from "../parse/json.ts";
import { diagnostic, orThrow, SkillrootError } from "../util/diagnostic.ts";
import { MAX_LOCK_BYTES } from "../util/limits.ts";
import { compareText, quote } from "../util/text.ts";
import { groupBy, isFields, isTextList, once } from "../util/values.ts";

export const LOCK_VERSION = 2;
export const DIGEST = /^sha256:[\da-f]{64}$/;

/** What `skillroot lock` writes. Each digest is `sha256:` and the hex SHA-256 of a file's raw bytes. */
export interface Lock {
  /** The version of this format. Version 1 has only `skills` and `templates`, and a skill's bundled files alone. */
  version: 1 | 2;
  /** For each skill, the digest of each file by its relative path. The skill's own file is always `SKILL.md`. */
  skills: Record<string, Record<string, string>>;
  /** The digest of each template. */
  templates: Record<string, string>;
  /** The digest of each subagent. */
  subagents?: Record<string, string>;
  /** The digest of each system file, instruction file, rule and import, by its path from the project's root or `~`. */
  instructions?: Record<string, string>;
  /** A digest of the place and text of each ignore file that may keep a skill's files out of the lock. */
  ignores?: string[];
  /** True if it covers the user's own files too. */
  user?: boolean;
}

export interface LockFile {
  path: string;
  /** It is read at the first call and no other, so it may come through a pipe. It throws if it cannot be used. */
  read(): Lock;
}

/** One spelling for a name, though macOS may store it decomposed and JSON cannot hold a lone surrogate. */
export function lockKey(name: string): string {
  return name.toWellFormed().normalize();
}

/** Own keys only: a skill may be called `constructor`. */
export function lookUp<T>(record: Record<string, T> | undefined, name: string): T | undefined {
  if (!record) return undefined;
  const key = Object.hasOwn(record, name) ? name : lockKey(name);
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Sorted, so that a change of precedence moves no line. Names that differ only in their Unicode form keep it. */
export function keyed<T>(pairs: [string, T][]): Record<string, T> {
  const spellings = groupBy(new Set(pairs.map(([name]) => name)), lockKey);
  const spelt = (name: string): string => spellings.get(lockKey(name))!.length === 1 ? lockKey(name) : name;
  const entries = pairs.map(([name, value]): [string, T] => [spelt(name), value]);
  return Object.fromEntries(entries.sort(([a], [b]) => compareText(a, b)));
}

export function lockFileAt(fs: FileSystem, path: string): LockFile {
  return { path, read: once(() => parseLock(orThrow(fs.namedText(path, MAX_LOCK_BYTES)), path)) };
}

function parseLock(text: string, path: string): Lock {
  const refuse = (cause: string, hint: string = 'Make it again with "skillroot lock FILE".'): SkillrootError =>
    new SkillrootError(2, diagnostic("invalid-value", path, cause, hint));
  const value = strictJson(text);
  if (!isFields(value)) throw refuse(`The lock ${whyNoObject(text)}.`);

  const { version, skills, templates, subagents = {}, instructions, ignores = [], user } = value;
  if (typeof version === "number" && version > LOCK_VERSION) {
    const cause = `The lock has version ${version}, and this skillroot reads only versions up to ${LOCK_VERSION}.`;
    throw refuse(cause, "Upgrade skillroot, or make the lock again with this one.");
  }
  if ((version !== 1 && version !== 2) || !isFields(skills) || !isDigests(templates)) {
    throw refuse('This is not a lock: it needs a "version", and the digests of "skills" and "templates".');
  }
  for (const [name, files] of Object.entries(skills)) {
    if (isSkillDigests(files)) continue;
    throw refuse(
      `The lock's entry for ${quote(name)} needs a SHA-256 digest for ${SKILL_FILE}, and for each other file.`,
    );
  }
  const lock: Lock = { version, skills: skills as Lock["skills"], templates };
  if (version === 1) return lock;
  if (!isDigests(subagents) || !isDigests(instructions) || !isTextList(ignores)) {
    throw refuse('The lock needs the digests of "instructions", and of any "subagents" and "ignores".');
  }
  return { ...lock, subagents, instructions, ignores, user: user === true };
}

function whyNoObject(text: string): string {
  if (text.trim() === "") return "is empty";
  return /^<{7} /m.test(text) ? "holds an unresolved merge conflict" : "is not a valid JSON object";
}

function isSkillDigests(value: unknown): value is Record<string, string> {
  return isDigests(value) && Object.hasOwn(value, SKILL_FILE);
}

function isDigests(value: unknown): value is Record<string, string> {
  return isFields(value) && Object.values(value).every((digest) => typeof digest === "string" && DIGEST.test(digest));
}
