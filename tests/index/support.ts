import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { basename, dirname } from "node:path";
import { buildIndex } from "../../lib/catalog/build_index.ts";
import { configOf } from "../../lib/catalog/load_catalog.ts";
import { loadNamed } from "../../lib/catalog/load_named.ts";
import { loadAndSearch } from "../../lib/catalog/search.ts";
import { observedDisk } from "../../lib/fs/dependencies.ts";
import { RecordWriter } from "../../lib/fs/records.ts";
import { type CatalogOptions, makeLock, showSkill, SkillrootError } from "../../lib/mod.ts";
import type { Sandbox } from "../support/sandbox.ts";

export const index = "../skills.idx";
export const SKILLS = "proj/.pi/skills";

export function build(box: Sandbox, options: CatalogOptions = {}, onProgress?: (done: number, total: number) => void) {
  return buildIndex(index, { cwd: box.at("proj"), env: box.env, ...options }, onProgress);
}

/** The bytes of a file of records, whose root is what `fill` returns. */
export function recordsOf(fill: (writer: RecordWriter) => unknown) {
  const pieces: Buffer[] = [];
  const writer = new RecordWriter((bytes) => pieces.push(Buffer.from(bytes)));
  writer.end(fill(writer));
  return Buffer.concat(pieces);
}

/** Locks the skills, builds the index under that lock, and gives the options to read it with. */
export function buildLocked(box: Sandbox, options: CatalogOptions = {}) {
  const locked = box.write("skills.lock", makeLock(box.catalog(options)).lock);
  build(box, { ...options, locked });
  return { ...options, locked };
}

/** A `Config` with the index, and the name of a skill for each time that its file is opened. */
export function watched(box: Sandbox, options: CatalogOptions = {}) {
  const opened: string[] = [];
  const fs = observedDisk((path, access) => {
    if (access === "content" && path.endsWith("SKILL.md")) opened.push(basename(dirname(path)));
  });
  return { opened, config: configOf({ cwd: box.at("proj"), env: box.env, index, ...options }, fs) };
}

function outcome<T>(work: () => T) {
  try {
    return work();
  } catch (error) {
    if (error instanceof SkillrootError) return error.message;
    throw error;
  }
}

export function search(box: Sandbox, query: string, options: CatalogOptions = {}) {
  const { opened, config } = watched(box, options);
  return { opened, answer: outcome(() => loadAndSearch(config, query).results) };
}

export function show(box: Sandbox, name: string, options: CatalogOptions = {}) {
  const { opened, config } = watched(box, options);
  return { opened, answer: outcome(() => showSkill(loadNamed(config, name), name, { forModel: true }).text) };
}

/** What a request gives with the index, which must be just what it gives without. */
export function agreed<T>(
  request: (box: Sandbox, text: string, options: CatalogOptions) => { opened: string[]; answer: T },
  box: Sandbox,
  text: string,
  options: CatalogOptions = {},
) {
  const result = request(box, text, options);
  assert.deepEqual(result.answer, request(box, text, { ...options, index: undefined }).answer);
  return result;
}
