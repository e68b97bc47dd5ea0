/** Reads what one source holds: a walk, and the head of each file. The result depends on no other source. */

import { Buffer } from "node:buffer";
import { dirname } from "node:path";
import type { Reader } from "../fs/reader.ts";
import { isGlob } from "../match/glob.ts";
import { Candidate, type FoundFile, nameByPath, placeName } from "../parse/dialect.ts";
import { blockIn, blockOf, type FrontmatterBlock } from "../parse/frontmatter.ts";
import { parseSkill } from "../parse/skill.ts";
import { parseSubagent } from "../parse/subagent.ts";
import { parseTemplate } from "../parse/template.ts";
import { Failure, failure } from "../util/diagnostic.ts";
import { MAX_MATCHING_STEPS, MAX_NAMES_OF_A_FILE } from "../util/limits.ts";
import { isMarkdown } from "../util/paths.ts";
import { memoized } from "../util/values.ts";
import { timesEach, WorkBudget } from "../util/work_budget.ts";
import { type ItemEntry, itemKindOf, type PathEntry } from "./entry.ts";
import { inlineFile } from "./inline_reader.ts";
import type { InlineItem, Source } from "./profile.ts";
import { isFoundFile, skippedFor, type SkippedPath, walk, type WalkState } from "./walk.ts";

/** An entry before it has met the other sources. Its fate is `active` if the file loaded. */
export type ScannedEntry = WithoutSource<ItemEntry | PathEntry>;
type WithoutSource<T> = T extends unknown ? Omit<T, "source" | "winner"> : never;

export interface Scan {
  source: Source;
  /** In the order of the walk. */
  entries: ScannedEntry[];
}

const PARSERS = { skill: parseSkill, template: parseTemplate, subagent: parseSubagent };

/** One scanner serves a whole load, so that its limits are on the total. */
export class Scanner {
  readonly #mayRead = timesEach(MAX_NAMES_OF_A_FILE);
  /** The project's sources are counted apart from the rest, so that a clone cannot spend what the user's need. */
  readonly #totals = memoized((_side): Required<Pick<WalkState, "listings" | "ignoreBudget">> => (
    { listings: new Map(), ignoreBudget: new WorkBudget(MAX_MATCHING_STEPS) }
  ));

  scan(source: Source): Scan {
    const { path, rules, reader, kind, scope, namedBy, fromProject } = source;
    if (source.inline) return this.#scanInline(source, source.inline);
    const fault = faultOf(source);
    if (fault || kind === "extensions") return { source, entries: fault ? [pathEntry(skippedFor(fault))] : [] };
    const { listings, ignoreBudget } = this.#totals(`${fromProject} ${kind}`);
    const isListed = scope === "package" || (namedBy !== undefined && scope !== "flag");
    const items = walk(path, rules, reader, { ignoreBudget, listings: isListed ? listings : undefined });
    // All the system calls and then all the parsing is nearly a tenth faster than taking turns.
    const blocks = items.map((item) => isFoundFile(item) ? this.#readBlock(item, source) : undefined);
    const entries = items.map((item, at) => isFoundFile(item) ? toEntry(item, blocks[at]!, source) : pathEntry(item));
    return { source, entries };
  }

  scanFile(file: FoundFile, source: Source): ScannedEntry {
    return toEntry(file, this.#readBlock(file, source), source);
  }

  /** The item goes by a path of its own, `FILE#NAME`, and is read, locked and served as a Markdown file would be. */
  #scanInline(settings: Source, item: InlineItem): Scan {
    const { path, reader } = inlineFile(settings, item.name, () => asMarkdown(item, settings.reader));
    const source = { ...settings, reader };
    const file = { path, realPath: path, dir: dirname(settings.path), size: 0, ownsFolder: false };
    const bytes = source.reader.bytes(path);
    return { source, entries: [toEntry(file, bytes instanceof Failure ? bytes : blockOf(bytes, path), source)] };
  }

  #readBlock(file: FoundFile, { reader, agent }: Source): FrontmatterBlock | Failure {
    // Only a link can lead to a file again.
    if (file.path === file.realPath || this.#mayRead(`${agent}\0${file.realPath}`)) {
      return reader.start(file, (bytes, isWholeFile) => blockIn(bytes, isWholeFile, file.path));
    }
    const cause = `This leads to a file that has been read under the limit of ${MAX_NAMES_OF_A_FILE} names.`;
    return reader.refusal(file) ?? failure("walk-limit", file.path, cause, "Remove the link, or make it a copy.");
  }
}

function asMarkdown({ name, fields, body, bodyFile }: InlineItem, reader: Reader): Uint8Array | Failure {
  const text = bodyFile ? reader.text(bodyFile.path, bodyFile.types) : body;
  const lines = Object.entries({ ...fields, name }).filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  return text instanceof Failure ? text : Buffer.from(["---", ...lines, "---", text].join("\n"));
}

/** A file as its source's agent reads it. */
export function toEntry(file: FoundFile, block: FrontmatterBlock | Failure, source: Source): ScannedEntry {
  const kind = itemKindOf(source);
  const { path, realPath, dir, size, ownsFolder, enclosing } = file;
  const entry = { kind, path, realPath, dir, size, ownsFolder, enclosing, name: "", fate: "active" };
  const refusal = block instanceof Failure ? block.diagnostic : undefined;
  if (refusal && ["outside-project", "untrusted", "walk-limit"].includes(refusal.code)) {
    return { ...entry, name: placeName(file), fate: "skipped", reason: refusal.message, problem: refusal };
  }
  const candidate = new Candidate(kind, file, block, source);
  const value = source.dialect?.skippedBecause?.(candidate) ?? PARSERS[kind](candidate);
  const { name, alias, frontmatter: { findings }, hiddenBecause } = candidate;
  if (typeof value === "string") return { ...entry, name, fate: "skipped", reason: value };
  if (value instanceof Failure) return { ...entry, name, fate: "invalid", problem: value.diagnostic };
  return Object.assign(entry, { name, alias, value, findings, hiddenBecause }) as ScannedEntry;
}

function pathEntry({ path, realPath = path, reason, problem, sameAs }: SkippedPath): ScannedEntry {
  const name = nameByPath(path);
  const fate = problem && problem.code !== "outside-project" && problem.code !== "untrusted" ? "invalid" : "skipped";
  return { kind: "path", path, realPath, name, fate, reason, problem, sameAs };
}

/** What is wrong with a source as a whole. */
function faultOf(source: Source): Failure | undefined {
  const { path, kind, namedBy, reader } = source;
  const stats = reader.fs.stat(path);
  if (stats instanceof Failure || stats?.isDirectory()) return undefined;
  // `.agents/skills` is often a link, and so is `.agents`.
  const link = kind !== "extensions" && reader.linkAsText(stats ? path : dirname(path), (it) => reader.fs.isFolder(it));
  if (link) return new Failure(link);
  if (!stats && namedBy) {
    return failure("missing-path", path, `${namedBy} names this path, but nothing is there.`, likelyFix(source));
  }
  if (!stats || kind === "extensions" || isMarkdown(path) || path.endsWith(source.rules.ending ?? ".md")) {
    return undefined;
  }
  const cause = `This source of ${kind} is neither a folder${
    kind === "skills" ? ", an archive that --skills names," : ""
  } nor a .md file.`;
  return failure("empty-source", path, cause, "Name one of those.");
}

function likelyFix({ path, otherReading, reader: { fs } }: Source): string {
  if (["NFC", "NFD"].some((form) => fs.exists(path.normalize(form)))) {
    return "It does exist with its accents in another Unicode form. Copy the name from a listing.";
  }
  if (otherReading && fs.exists(otherReading)) {
    return `It does exist as ${otherReading}: relative paths in that file start from another folder.`;
  }
  if (otherReading && isGlob(path)) {
    return "In settings, a glob only narrows the folders beside it. List the folder too.";
  }
  return "Correct the path, or remove it there.";
}
