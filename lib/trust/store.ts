/** Reads and changes `trust.json`, in pi's format: an object from a folder's real path to `true`, `false` or `null`. */

import * as nativePaths from "node:path";
import { dirname, join } from "node:path";
import { DISK, type FileSystem } from "../fs/file_system.ts";
import { type FolderLock, isLocked, lockPathOf, STALE_LOCK_MS, tryLock } from "../fs/folder_lock.ts";
import { Reader } from "../fs/reader.ts";
import { clearDrafts, type Draft, makeFolder, replaceFile } from "../fs/write.ts";
import { strictJson } from "../parse/json.ts";
import { causeOf, diagnostic, Failure, failure, orThrow, SkillrootError } from "../util/diagnostic.ts";
import { MAX_WRITER_WAIT_MS } from "../util/limits.ts";
import { reasonFor, sleep } from "../util/system_error.ts";
import { compareText, quote } from "../util/text.ts";
import { isFields } from "../util/values.ts";

type TrustEntry = [folder: string, decision: boolean | null];

const READ_RETRY_MS = 10;
const WRITE_RETRY_MS = 20;
/** A killed writer leaves its lock behind, so the wait outlasts the age at which a lock is stale. */
const WRITE_WAIT_MS = STALE_LOCK_MS + 5000;

export function trustStorePath(userFolder: string): string {
  return join(userFolder, "trust.json");
}

/** What keys are compared by. As in pi, a trailing slash makes no difference, and on Windows neither does case. */
export function trustKey(key: string, paths: typeof nativePaths.posix = nativePaths): string {
  // Resolved, a relative key would name whichever folder the process is in.
  if (!paths.isAbsolute(key)) return key;
  return paths.sep === "/" ? paths.resolve(key) : paths.resolve(key).toLowerCase();
}

/**
 * The decisions by {@link trustKey}. Between two spellings of one folder, a denial wins.
 *
 * pi rewrites the store in place, and a reader cannot take the lock on a read-only disk. So one read may be cut short
 * or span two versions: a store counts once two reads agree, and a fault once it has outlasted the lock.
 */
export function readDecisions(fs: FileSystem, path: string): Map<string, boolean> | Failure {
  const reader = new Reader(fs);
  let unlockedFaults = 0;
  for (let waited = 0; waited <= MAX_WRITER_WAIT_MS; waited += READ_RETRY_MS) {
    const text = reader.optionalText(path);
    const store = parseStore(path, text);
    if (!(store instanceof Failure) && (!text || text === reader.optionalText(path))) return decisionsOf(store);
    // A writer may let go just after the read, so one fault without a lock proves nothing.
    unlockedFaults = store instanceof Failure && !isLocked(path) ? unlockedFaults + 1 : 0;
    if (store instanceof Failure && unlockedFaults === 3) return store;
    sleep(READ_RETRY_MS);
  }
  const cause = `Another process has been writing the trust store for ${MAX_WRITER_WAIT_MS / 1000} seconds.`;
  return failure("invalid-settings", path, cause, "Run again when it has finished.");
}

/** Sets one folder's entry, or removes it for `undefined`. */
export async function recordTrust(storePath: string, folder: string, decision: boolean | undefined): Promise<void> {
  if (decision === undefined && !DISK.exists(storePath)) return;
  const cannotWrite = (reason: string, hint: string): SkillrootError =>
    new SkillrootError(2, diagnostic("cannot-write", storePath, `Cannot write the store: ${reason}.`, hint));
  try {
    makeFolder(dirname(storePath));
    for (let waited = 0; waited <= WRITE_WAIT_MS; waited += WRITE_RETRY_MS) {
      const lock = tryLock(storePath);
      try {
        if (lock && tryUpdate(DISK.canonical(storePath), lock, () => storeWith(storePath, folder, decision))) return;
      } finally {
        lock?.release();
      }
      await new Promise((resume) => setTimeout(resume, WRITE_RETRY_MS));
    }
  } catch (error) {
    if (error instanceof SkillrootError) throw error;
    if (DISK.exists(lockPathOf(storePath))) {
      throw cannotWrite(`its lock cannot be removed (${reasonFor(error)})`, `Delete ${lockPathOf(storePath)}.`);
    }
    throw cannotWrite(reasonFor(error), "Check that this user can write there, or use --approve or --no-approve.");
  }
  throw cannotWrite(`another process holds ${lockPathOf(storePath)}`, "Try again when it has finished.");
}

/**
 * A writer makes its draft, then deletes every other draft, and only then reads the store. Of two writers that
 * overlap, the later has so deleted the other's draft, or reads its result. No entry is lost, however long one stalls.
 */
export function tryUpdate(path: string, lock: FolderLock, change: () => string | undefined): boolean {
  let isUnchanged = false;
  const fill = (draft: Draft): boolean => {
    clearDrafts(path, draft.path);
    const content = change();
    if (content === undefined) isUnchanged = true;
    else draft.write(content);
    return !isUnchanged;
  };
  // pi knows nothing of drafts, so only the lock tells whether it may have written since.
  return replaceFile(path, fill, lock.isHeld) || isUnchanged;
}

/** The text of the store with the decision in it; `undefined` if there is nothing to forget. */
function storeWith(storePath: string, folder: string, decision: boolean | undefined): string | undefined {
  const entries = orThrow(parseStore(storePath, new Reader(DISK).optionalText(storePath)));
  const kept = entries.filter(([key]) => trustKey(key) !== trustKey(folder));
  if (decision !== undefined) kept.push([folder, decision]);
  else if (kept.length === entries.length) return undefined;
  return `${JSON.stringify(Object.fromEntries(kept.sort(([a], [b]) => compareText(a, b))), null, 2)}\n`;
}

/** Denials come last, and so win. */
function decisionsOf(entries: TrustEntry[]): Map<string, boolean> {
  const ordered = [true, false].flatMap((side) => entries.filter(([, decision]) => decision === side));
  return new Map(ordered.map(([key, decision]) => [trustKey(key), decision!]));
}

/** An absent store is empty. Parsing is strict, because comments would be lost when the store is next written. */
function parseStore(path: string, text: string | Failure = "{}"): TrustEntry[] | Failure {
  const broken = (cause: string): Failure =>
    failure("invalid-settings", path, `The trust store cannot be used. ${cause}`, "Correct it or delete it.");
  if (text instanceof Failure) return broken(causeOf(text.diagnostic));
  const value = strictJson(text);
  if (value === undefined) return broken("It is not valid JSON.");
  if (!isFields(value)) return broken("It does not hold an object.");
  const entries = Object.entries(value);
  const wrong = entries.find(([, decision]) => decision !== null && typeof decision !== "boolean");
  return wrong ? broken(`${quote(wrong[0])} is not true, false or null.`) : entries as TrustEntry[];
}
