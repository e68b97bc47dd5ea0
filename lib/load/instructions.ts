/** Settles which instruction files count, and in what order. A file that does not load hides nothing. */

import { Buffer } from "node:buffer";
import { basename } from "node:path";
import { type Diagnostic, diagnostic, Failure, type Report, valueOf, withSeverity } from "../util/diagnostic.ts";
import { hiddenTextFinding } from "../util/hidden_text.ts";
import { MAX_FILE_BYTES, MAX_IMPORTS } from "../util/limits.ts";
import { byteLength, decodeText, grouped } from "../util/text.ts";
import { firstDefined } from "../util/values.ts";
import { aliasReason, driftOutcome, type Fate, type InstructionEntry, type InstructionFile } from "./entry.ts";
import { importsOf } from "./imports.ts";
import type { Layout } from "./layout.ts";
import type { InstructionSource, Place, Role } from "./profile.ts";
import { type InstructionText, parseRule } from "./rules.ts";
import { isFoundFile, walk } from "./walk.ts";
import { EVERY_FILE } from "./walk_rules.ts";

/** What a lock has to say before the catalog is made, whether it is being checked or made. */
export interface LockGuard {
  /** Why a source, or the instruction file at `realPath`, is passed over as if it were absent. */
  skippedBecause(place: Place, realPath?: string): string | undefined;
  /** A finding if an instruction file's bytes may not be served. */
  drift?(path: string, bytes: Uint8Array, isServed: boolean): Diagnostic | undefined;
}

/**
 * In the order of the prompt, each import after its importer. One real file is in the prompt once.
 * The slots that `earlier` entries took stay taken.
 */
export function loadInstructions(
  sources: InstructionSource[],
  layout: Layout,
  report: Report,
  { guard, earlier = [] }: { guard?: LockGuard; earlier?: InstructionEntry[] } = {},
): InstructionEntry[] {
  const loader = new InstructionLoader(layout, report, guard);
  earlier.forEach((entry) => loader.fillSlot(entry));
  const entries = sources.flatMap((source) => filesAt(source, report)).flatMap((source) => loader.read(source) ?? []);
  const loaded = new Set(entries.filter(({ fate }) => fate === "active").map(({ path }) => path));
  for (const entry of entries) {
    const { hiddenBy = "" } = entry.source;
    if (entry.fate !== "active" || !loaded.has(hiddenBy)) continue;
    Object.assign(entry, { fate: "shadowed", reason: `The worktree's own copy, ${hiddenBy}, hides it.` });
  }
  cutAtLimit(entries, report);
  return loader.withImports(entries);
}

/** The file that passes an agent's limit is cut there, and later ones are not read. Each keeps its content. */
function cutAtLimit(entries: InstructionEntry[], report: Report): void {
  let total = 0;
  for (const entry of entries) {
    const { maxBytes, agent } = entry.source;
    if (maxBytes === undefined || entry.fate !== "active") continue;
    const room = maxBytes - total;
    total += byteLength(entry.content);
    if (total <= maxBytes) continue;
    const outcome = room > 0 ? "cut short" : "left out";
    const cause = `${agent} reads ${grouped(maxBytes)} bytes of instructions in all, so this is ${outcome}.`;
    report(withSeverity("info", diagnostic("too-large", entry.path, cause, "Shorten the files, or raise its limit.")));
    // In a stream, a decoder holds back a character that is cut in two.
    if (room > 0) {
      entry.cutTo = new TextDecoder().decode(Buffer.from(entry.content).subarray(0, room), { stream: true });
    } else Object.assign(entry, { fate: "skipped", reason: cause });
  }
}

/** The files that are in the prompt from the start. */
export function filesFor(role: Role, entries: InstructionEntry[]): InstructionFile[] {
  return entries.filter((entry) => entry.fate === "active" && roleOf(entry.source) === role && !entry.globs)
    .map(({ path, realPath, source: { scope }, content, cutTo }) => ({
      path,
      realPath,
      scope,
      content: cutTo ?? content,
    }));
}

export function roleOf({ role = "context" }: InstructionSource): Role {
  return role;
}

/** A source for each file, if it stands for a folder. */
function filesAt(source: InstructionSource, report: Report): InstructionSource[] {
  if (!source.allEndingIn) return [source];
  return walk(source.path, { ...EVERY_FILE, ending: source.allEndingIn }, source.reader).flatMap((item) => {
    if (isFoundFile(item)) return { ...source, path: item.path };
    if (item.problem) report(item.problem);
    return [];
  });
}

class InstructionLoader {
  /** The path that filled each agent's slots. */
  readonly #slots = new Map<string, string>();
  /** However many links and imports lead to a real file, each agent parses it once. */
  readonly #parsed = new Map<string, { text: InstructionText; bytes?: Uint8Array }>();
  readonly #inPrompt = new Map<string, InstructionEntry>();
  readonly #byText = new Map<string, InstructionEntry>();
  /** By the entry that they follow. */
  readonly #imported = new Map<InstructionEntry, InstructionEntry[]>();
  readonly #followed = new Set<string>();
  #imports = 0;

  constructor(readonly layout: Layout, readonly report: Report, readonly guard?: LockGuard) {}

  /** A file that the lock refuses keeps its slot, so that no other steps in for it. */
  fillSlot({ source: { agent, fills, slotsOf = agent }, path, content, drift }: InstructionEntry): void {
    if (fills && (content || drift)) this.#slots.set(`${slotsOf}\0${fills}`, path);
  }

  /** `undefined` if there is no file. */
  read(source: InstructionSource): InstructionEntry | undefined {
    const { path, agent, slotsOf = agent, yieldsTo, reader: { fs } } = source;
    const stats = source.reader.stat(path);
    if (!stats || valueOf(stats)?.isFile() === false) return undefined;
    const resolved = stats instanceof Failure ? stats : fs.realPath(path);
    const realPath = valueOf(resolved) ?? path;
    const entry: InstructionEntry = {
      kind: "instructions",
      name: basename(path),
      path,
      realPath,
      source,
      fate: "skipped",
      content: "",
    };
    const rival = firstDefined(yieldsTo, (slot) => this.#slots.get(`${slotsOf}\0${slot}`));
    const reason = source.offBecause?.(path) ?? this.guard?.skippedBecause(source, realPath) ??
      (rival && `${rival} comes first, and is read in its place.`);
    if (reason) return { ...entry, reason };

    const { text, bytes } = resolved instanceof Failure
      ? { text: { problem: resolved.diagnostic } }
      : this.#parse(source, realPath);
    const drift = bytes && this.guard?.drift?.(path, bytes, "content" in text);
    Object.assign(entry, drift ? driftOutcome([drift]) : { ...text, fate: fateOf(text) });
    if (entry.problem) this.report(entry.problem);
    this.fillSlot(entry);
    return entry;
  }

  withImports(entries: InstructionEntry[]): InstructionEntry[] {
    const expanded = (entry: InstructionEntry): InstructionEntry[] => [
      entry,
      ...this.#imported.get(entry)?.flatMap(expanded) ?? [],
    ];
    return entries.map((entry) => this.#admit(entry)).flatMap(expanded);
  }

  #admit(entry: InstructionEntry): InstructionEntry {
    if (entry.fate !== "active" || roleOf(entry.source) !== "context") return entry;
    const original = this.#inPrompt.get(entry.realPath);
    const copied = !original && entry.source.dropsCopies && this.#byText.get(entry.content.trim());
    if (copied) return Object.assign(entry, { fate: "shadowed", reason: `It has the same text as ${copied.path}.` });
    if (entry.source.dropsCopies) this.#byText.set(entry.content.trim(), original ?? entry);
    if (original) Object.assign(entry, { fate: "alias", reason: aliasReason(original.path) });
    // A rule that waits for a file stands for no other mention, which may have other globs or none.
    else if (!entry.globs) this.#inPrompt.set(entry.realPath, entry);

    const rules = entry.source.format?.imports;
    if (!rules || this.#followed.has(entry.realPath) || this.#imports > MAX_IMPORTS) return entry;
    this.#followed.add(entry.realPath);
    const entries = importsOf(entry, rules, this.layout, this.report).flatMap((source) => {
      if (this.#imports++ === MAX_IMPORTS) {
        const cause = `Imports past the limit of ${grouped(MAX_IMPORTS)} in all were not read.`;
        this.report(diagnostic("too-large", entry.path, cause, "Import fewer files."));
      }
      const found = this.#imports <= MAX_IMPORTS && this.read(source);
      return found ? this.#admit({ ...found, importer: entry }) : [];
    });
    // An earlier agent may have read the file and known nothing of imports.
    this.#imported.set(original ?? entry, entries);
    return entry;
  }

  #parse(source: InstructionSource, realPath: string): { text: InstructionText; bytes?: Uint8Array } {
    const { path, agent, reader, fileType, format } = source;
    const types = [...new Set([fileType ?? ".md", ".md"])];
    // Each source is judged by its own reader, though another has let the file in.
    const refusal = reader.refusal({ path, realPath }, types);
    if (refusal) return { text: { problem: refusal.diagnostic } };
    const key = `${agent}\0${format?.rule?.base}\0${realPath}`;
    if (!this.#parsed.has(key)) {
      const bytes = reader.bytes({ path, realPath }, MAX_FILE_BYTES, types);
      const text = bytes instanceof Failure ? bytes : decodeText(bytes, path);
      const parsed = text instanceof Failure ? { problem: text.diagnostic } : this.#parseText(text, source);
      this.#parsed.set(key, { text: parsed, bytes: this.guard?.drift && valueOf(bytes) });
    }
    return this.#parsed.get(key)!;
  }

  #parseText(text: string, { path, reader, format }: InstructionSource): InstructionText {
    const problem = reader.linkAsText(path);
    if (problem) return { problem };
    const parsed = format?.rule
      ? parseRule(text, path, format.rule, this.report)
      : { content: format?.tidy?.(text) ?? text };
    if (!("content" in parsed)) return parsed;
    if (!parsed.content.trim()) return { reason: "It is blank, which counts as absent." };
    const hidden = hiddenTextFinding(path, text);
    if (hidden) this.report(hidden);
    return parsed;
  }
}

function fateOf(text: InstructionText): Fate {
  if ("content" in text) return "active";
  return "problem" in text && text.problem.code !== "outside-project" ? "invalid" : "skipped";
}
