/** Writes the skills of a whole load as the records of an index. */

import { Buffer } from "node:buffer";
import { FINE_TICK_MS } from "../fs/file_system.ts";
import type { Reader } from "../fs/reader.ts";
import { checksumOfFile, type Extent, type RecordWriter } from "../fs/records.ts";
import type { Catalog, Store } from "../load/catalog.ts";
import type { Config } from "../load/config.ts";
import { type Collision, isItem, lookupKeys, ofKind } from "../load/entry.ts";
import { load } from "../load/load.ts";
import { lockKey, lookUp } from "../load/lock_file.ts";
import { offeredSkills } from "../load/lookup.ts";
import { skillDigestsOf } from "../load/verify.ts";
import { foldedTag } from "../match/skill_filter.ts";
import { allTagsOf, type Skill } from "../parse/skill.ts";
import { searchedBodyOf } from "../search/body.ts";
import type { CountedSkill, Searchable } from "../search/term_cache.ts";
import { causeOf, type Diagnostic, diagnostic, Failure, SkillrootError } from "../util/diagnostic.ts";
import { digestOf, type Stamp } from "../util/digest.ts";
import { resolveTyped } from "../util/host.ts";
import { sleep } from "../util/system_error.ts";
import { groupBy } from "../util/values.ts";
import { VERSION } from "../util/version.ts";
import type { IndexHeader, ListedItem, ListedName, LockedList } from "./format.ts";
import { setUpKey, setUpSources } from "./list.ts";
import { writeStoredWords } from "./words.ts";

/** So that none of them needs much memory to write or read. */
const ROWS_A_PAGE = 2000;

/** What the build's load gave. */
type IndexSummary = { skills: number; diagnostics: Diagnostic[] };

/** It throws if something could not be read. */
export function writeIndex(
  writer: RecordWriter,
  config: Config,
  onProgress?: (done: number, total: number) => void,
): IndexSummary {
  const { host, options: { skills: folders, pack } } = config;
  const flags = { skills: folders?.map((it) => resolveTyped(host, it)), pack: pack && resolveTyped(host, pack) };
  const { skills, list, summary } = loadAndList(writer, config);
  function* withBodies(): Generator<[CountedSkill, Uint8Array]> {
    for (const [number, { reader, ...skill }] of skills.entries()) {
      // Left to itself, a collector lets the heap grow to several times what is in use. The binary has `gc`.
      if (number % ROWS_A_PAGE === 0) (globalThis as { gc?(): void }).gc?.();
      const fingerprint = reader.fs.fingerprint(skill.path);
      const body = searchedBodyOf(reader, skill.path);
      if (body instanceof Failure) throw cannotIndex(body.diagnostic);
      onProgress?.(number + 1, skills.length);
      yield [{ ...skill, fingerprint, digest: digestOf(body) }, body];
    }
  }
  const words = writeStoredWords(writer, skills.length, withBodies());
  writer.end({ release: VERSION, flags, words, list } satisfies IndexHeader);
  return summary;
}

/** The catalog takes most of the memory, so only what is needed to count the words outlives this. */
function loadAndList(
  writer: RecordWriter,
  config: Config,
): { skills: (Searchable & { reader: Reader })[]; list?: LockedList; summary: IndexSummary } {
  // A file that has only just been written has no fingerprint yet.
  sleep(2 * FINE_TICK_MS);
  const stamp = lockStamp(config);
  const catalog = load(config);
  const { store, diagnostics } = catalog;
  const [unread] = unreadIn(catalog);
  if (unread) throw cannotIndex(unread);

  const offered = offeredSkills(catalog);
  // The lock may have been replaced between its stamp and its reading.
  const hasList = stamp && stamp.digest === lockStamp(config)?.digest && hasAllLocked(store);
  return {
    skills: offered.map(({ name, description, path, tags, triggers }) => (
      { name, description, path, tags, triggers, reader: store.entryAt(path)!.source.reader }
    )),
    list: hasList ? { stamp, ...writeList(writer, catalog, offered) } : undefined,
    summary: { skills: catalog.skills.length, diagnostics },
  };
}

function lockStamp({ fs, lock }: Config): Stamp | undefined {
  const fingerprint = lock && fs.fingerprint(lock.path);
  const digest = lock && checksumOfFile(fs, lock.path);
  return digest ? { fingerprint, digest } : undefined;
}

/** A lock reports a file that it cannot read as drift, so those files are asked again. */
function unreadIn({ diagnostics, store: { entries, layout, verifier } }: Catalog): Diagnostic[] {
  const drifted = ofKind(entries, "skill").filter(({ drift }) => drift);
  const gaps = drifted.flatMap((entry) => skillDigestsOf(entry, layout, new Map(), verifier!.lock.version).gaps);
  return [...diagnostics, ...gaps].filter(({ code }) => code === "unreadable");
}

function cannotIndex(unread: Diagnostic): SkillrootError {
  const cause = `${causeOf(unread)} No index was made, since it would lack this.`;
  return new SkillrootError(2, diagnostic(unread.code, unread.path, cause, unread.hint));
}

/**
 * A list must have all that its lock could let a later call serve: a skill that differs now may be put right. The keys
 * with a slash are those of other folders, and what is switched off stays off while the settings are the same.
 */
function hasAllLocked({ entries, verifier, layout }: Store): boolean {
  const settled = entries.filter(isItem).filter(({ fate, isOff }) => fate === "active" || isOff);
  const found = new Set(settled.map(({ kind, name }) => `${kind} ${lockKey(name)}`));
  const sources = new Set(layout.sources);
  return settled.every(({ source }) => sources.has(source)) &&
    (["skill", "template"] as const).every((kind) =>
      Object.keys(verifier!.lock[`${kind}s`]).every((name) =>
        found.has(`${kind} ${lockKey(name)}`) || name.includes("/")
      )
    );
}

function writeList(writer: RecordWriter, catalog: Catalog, searchable: Skill[]): Omit<LockedList, "stamp"> {
  const { store } = catalog;
  const { lock } = store.verifier!;
  const sources = setUpSources(store.layout);
  const paths = new Set([...searchable, ...catalog.skills, ...catalog.templates].map(({ path }) => path));
  const nested = new Set(ofKind(store.entries, "skill").flatMap((it) => it.enclosing ? [it.path, it.enclosing] : []));
  const faults = groupBy<Diagnostic & Partial<Collision>, string>(catalog.diagnostics, (it) => it.winner ?? it.path);
  const lines: string[] = [];
  const items = Array.from(paths, (path, number) => {
    const { source, ...entry } = store.entryAt(path)!;
    const isSkill = entry.kind === "skill";
    const tags = isSkill ? allTagsOf(entry.value!) : (entry.value as { tags?: string[] }).tags ?? [];
    const name: ListedName = [number, lookupKeys(entry), entry.alias?.normalize() ?? null, tags.map(foldedTag)];
    lines.push(`${JSON.stringify(name)}\n`);
    const item: ListedItem = {
      entry,
      source: sources.indexOf(source),
      locked: isSkill ? { [entry.name]: lookUp(lock.skills, entry.name)! } : {},
      diagnostics: faults.get(path) ?? [],
      isNested: nested.has(path),
    };
    return writer.put(item);
  });
  const names: Extent[] = [];
  while (lines.length > 0) names.push(writer.put(Buffer.from(lines.splice(0, ROWS_A_PAGE).join(""))));
  const key = setUpKey(store.layout);
  return { key, lock: { ...lock, skills: {} }, items: writer.putList(items), searchable: searchable.length, names };
}
