/**
 * One load, from start to end:
 *
 * ```text
 * Config -> Layout -> Source[] -> scan -> Scan[] -> resolve -> filter -> verify -> Catalog
 * ```
 */

import type { SkillFilter } from "../match/skill_filter.ts";
import { INLINE_ROOT, withInlineSkills } from "../uploads/inline.ts";
import { type Diagnostic, DISCARD, distinct, type Report } from "../util/diagnostic.ts";
import type { InlineSkills } from "../util/names.ts";
import { type Catalog, type LoadedFiles, Store } from "./catalog.ts";
import { withoutExpectedCollisions } from "./collisions.ts";
import { type Config, wants, withOptions } from "./config.ts";
import { activeValues, type ItemEntry, ofKind } from "./entry.ts";
import { applyFilters, leftOutPlaces, unmatchedFilters, withFamilies } from "./filter.ts";
import { filesFor, loadInstructions, type LockGuard, roleOf } from "./instructions.ts";
import { Layout } from "./layout.ts";
import { withOwnSkills } from "./own_skills.ts";
import type { Source } from "./profile.ts";
import { resolveScans } from "./resolve.ts";
import { type Scan, Scanner } from "./scan.ts";
import { notLocked, Verifier } from "./verify.ts";

/** How a load differs from the usual one. */
export interface LoadRequest {
  /** Folders below cwd whose own skills join the rest. */
  below?: string[];
  /** All that is read, in place of the layout's sources and instruction files. */
  sources?: Source[];
  /** Which collisions need no diagnostic, in place of the pack's allowlist. */
  isAllowed?(loser: ItemEntry): boolean;
  guard?: LockGuard;
}

export function load(config: Config, request: LoadRequest = {}): Catalog {
  return config.fs.trustingFolders(() => toCatalog(readSources(config, request), config.filters));
}

function readSources(config: Config, request: LoadRequest): LoadedFiles {
  const [before, after]: Diagnostic[][] = [[...config.warnings ?? []], []];
  const lock = config.lock?.read();
  const layout = new Layout(config, (finding) => before.push(finding));
  const verifier = lock && new Verifier(lock, layout);
  const guard = request.guard ?? verifier;

  const sources = request.sources ?? [...layout.sources, ...layout.sourcesBelow(request.below ?? [])];
  const scans = scanSources(sources, config, guard, (finding) => before.push(finding));
  const resolved = withoutExpectedCollisions(resolveScans(scans), layout, request.isAllowed);

  const wanted = request.sources ? [] : layout.instructions().filter((it) => wants(config, roleOf(it)));
  const instructions = loadInstructions(wanted, layout, (finding) => after.push(finding), { guard });
  return { layout, scans, resolved, instructions, diagnostics: { before, after }, verifier, search: {} };
}

function scanSources(sources: Source[], config: Config, guard: LockGuard | undefined, report: Report): Scan[] {
  const scanner = new Scanner();
  const scans = sources.flatMap((source) => {
    if (!wants(config, source.kind === "extensions" ? "templates" : source.kind)) return [];
    const cause = guard?.skippedBecause(source);
    if (cause && config.fs.holdsAnything(source.path)) report(notLocked(source.path, cause));
    return cause ? [] : scanner.scan(source);
  });
  return config.confinedTo ? scans : withOwnSkills(scans, config, scanner);
}

/** What a load with these rows as well would have read. The other sources are not scanned again. */
export function withRows(loaded: LoadedFiles, rows: InlineSkills): LoadedFiles {
  const earlier = loaded.layout.config;
  const inlineSkills = { ...earlier.options.inlineSkills, ...rows };
  const config = { ...withOptions(earlier, { inlineSkills }), fs: withInlineSkills(earlier.fs, inlineSkills) };
  const layout = new Layout(config, DISCARD);
  const isInline = ({ path }: Source): boolean => path === INLINE_ROOT;
  const scans = [
    ...scanSources(layout.sources.filter(isInline), config, loaded.verifier, DISCARD),
    ...loaded.scans.filter(({ source }) => !isInline(source)),
  ];
  const resolved = withoutExpectedCollisions(resolveScans(scans), layout);
  // A shared search index leaves rows out, so where they are most of the skills, an index of their own pays.
  const isMostlyRows = 2 * Object.keys(inlineSkills).length > resolved.entries.length;
  return { ...loaded, layout, scans, resolved, hasOwnRows: !isMostlyRows, search: isMostlyRows ? {} : loaded.search };
}

/** Filters and verifies what was read. It changes none of that, so each tenant can have a catalog of one load. */
export function toCatalog(loaded: LoadedFiles, filters: readonly SkillFilter[]): Catalog {
  const { layout: { config, pack }, resolved, instructions, verifier, diagnostics: { before, after } } = loaded;
  let found = applyFilters(resolved, filters);
  if (verifier) {
    const entries = verifier.verifyAll(found.entries, leftOutPlaces(found.entries));
    const drift = entries.flatMap(({ drift }) => drift?.[0] ?? []);
    // The filters go first to save reads, and again here, on the tags of the bytes that were checked.
    found = applyFilters({ entries, diagnostics: found.diagnostics.concat(drift) }, filters);
  }
  const unmatched = wants(config, "skills") ? unmatchedFilters(resolved.entries, filters) : [];

  const entries = found.entries.concat(instructions);
  const skills = withFamilies(activeValues(ofKind(entries, "skill")), activeValues(ofKind(resolved.entries, "skill")));
  return {
    skills: [...skills],
    templates: activeValues(ofKind(entries, "template")),
    subagents: activeValues(ofKind(entries, "subagent")),
    contextFiles: filesFor("context", instructions),
    systemPrompt: filesFor("system", instructions)[0],
    appendSystemPrompt: filesFor("append", instructions)[0],
    pack: pack?.live ?? null,
    diagnostics: distinct(before.concat(found.diagnostics, after, unmatched)),
    host: config.host,
    store: new Store(loaded, entries, filters, skills),
  };
}
