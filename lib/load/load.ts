/**
 * One load, from start to end:
 *
 * ```text
 * Config -> Layout -> Source[] -> scan -> Scan[] -> resolve -> filter -> verify -> Catalog
 * ```
 */

import type { Filterable, SkillFilter } from "../match/skill_filter.ts";
import { splitText } from "../parse/dialect.ts";
import type { Skill } from "../parse/skill.ts";
import { type Diagnostic, distinct, type Report, valueOf } from "../util/diagnostic.ts";
import { type Catalog, type SearchState, Store } from "./catalog.ts";
import { type Config, wants } from "./config.ts";
import { activeValues, type Entry, type ItemEntry, lookupKeys, ofKind } from "./entry.ts";
import { applyFilters, filterableOf, leftOutPlaces, nameHolders, withFamilies } from "./filter.ts";
import { filesFor, loadInstructions, type LockGuard, roleOf } from "./instructions.ts";
import { Layout } from "./layout.ts";
import { withOwnSkills } from "./own_skills.ts";
import type { InstructionSource, Source } from "./profile.ts";
import { type Resolution, resolveScans } from "./resolve.ts";
import { type Scan, Scanner } from "./scan.ts";
import { notLocked, Verifier } from "./verify.ts";

/** How a load differs from the usual one. */
export interface LoadRequest {
  /** Only the skills that answer to one of these are served, and only their faults are reported. */
  names?: readonly string[];
  /** With `names`, reports the faults of the other skills too. */
  reportsAll?: boolean;
  /** With `names`, enough of the other skills that a pattern which matches none can be reported. */
  samples?: readonly Filterable[];
  /** Folders below cwd whose own skills join the rest. */
  below?: string[];
  /** Other sources than the layout's. */
  sources?(layout: Layout): Source[];
  /** Other instruction files than the layout's. */
  instructions?(layout: Layout): InstructionSource[];
  /** Which collisions need no diagnostic, in place of the pack's allowlist. */
  isAllowed?(loser: ItemEntry): boolean;
  guard?: LockGuard;
  cache?: ScanCache;
}

/** Somewhere other than the disk to get scans from. */
export interface ScanCache {
  /** `fromDisk` is for a source that it lacks, or that has changed. */
  scan(source: Source, fromDisk: (source: Source) => Scan, report: Report): Scan;
  /** What was left out when it was made stays out. */
  filters?: SkillFilter[];
  stored?: SearchState["stored"];
}

export function load(config: Config, request: LoadRequest = {}): Catalog {
  return config.fs.trustingFolders(() => loadSteps(config, request));
}

function loadSteps(config: Config, request: LoadRequest): Catalog {
  const diagnostics: Diagnostic[] = [];
  const report: Report = (finding) => diagnostics.push(finding);
  const layout = new Layout(config, report);
  const verifier = config.lock && new Verifier(config.lock, layout);
  const guard = request.guard ?? verifier;
  const isListed = request.isAllowed ?? allowedInPack(layout);
  const isAllowed = (loser: ItemEntry): boolean => isListed?.(loser) || isIdenticalCopy(loser);

  const scans = scanSources(layout, request, guard, report);
  const filters = [...config.filters, ...request.cache?.filters ?? []];
  const resolved = resolveScans(scans, isAllowed);
  let found = applyFilters(resolved, filters);
  if (request.names) found = onlyNamed(found, request.names, request.reportsAll);
  if (verifier) {
    const entries = verifier.verifyAll(found.entries, leftOutPlaces(found.entries));
    const drift = entries.flatMap(({ drift }) => drift?.[0] ?? []);
    // The filters go first to save reads, and again here, on the tags of the bytes that were checked.
    found = applyFilters({ entries, diagnostics: found.diagnostics.concat(drift) }, filters);
  }
  found.diagnostics.forEach(report);

  const wanted = (request.instructions?.(layout) ?? layout.instructions()).filter((it) => wants(config, roleOf(it)));
  const instructions = loadInstructions(wanted, layout, report, { guard });
  if (wants(config, "skills")) unmatchedFilters(config, resolved.entries, request).forEach(report);

  const entries = found.entries.concat(instructions);
  return {
    skills: withFamilies(activeValues(ofKind(entries, "skill")), activeValues(ofKind(resolved.entries, "skill"))),
    templates: activeValues(ofKind(entries, "template")),
    subagents: activeValues(ofKind(entries, "subagent")),
    contextFiles: filesFor("context", instructions),
    systemPrompt: filesFor("system", instructions)[0],
    appendSystemPrompt: filesFor("append", instructions)[0],
    pack: layout.pack?.live ?? null,
    diagnostics: distinct(diagnostics),
    host: config.host,
    store: new Store(layout, entries, filters, verifier, { stored: request.cache?.stored }),
  };
}

function scanSources(layout: Layout, request: LoadRequest, guard: LockGuard | undefined, report: Report): Scan[] {
  const { config } = layout;
  const listed = request.sources?.(layout) ?? [...layout.sources, ...layout.sourcesBelow(request.below ?? [])];
  const sources = listed.filter((source) => {
    if (!wants(config, source.kind === "extensions" ? "templates" : source.kind)) return false;
    const cause = guard?.skippedBecause(source);
    if (cause && config.fs.holdsAnything(source.path)) report(notLocked(source.path, cause));
    return !cause;
  });
  const scanner = new Scanner();
  const fromDisk = (source: Source): Scan => scanner.scan(source);
  const scans = sources.map((source) => request.cache?.scan(source, fromDisk, report) ?? fromDisk(source));
  return config.confinedTo ? scans : withOwnSkills(scans, config, scanner);
}

function allowedInPack({ config, pack }: Layout): LoadRequest["isAllowed"] {
  const names = wants(config, "skills") ? pack?.allowlist() : undefined;
  return ({ name, source, winner }) => !!names?.has(name) && source.scope === "pack" && winner!.source.scope === "pack";
}

/** Each agent has keys and a format of its own, so the body decides, and for a skill what the listing says of it. */
function isIdenticalCopy(loser: ItemEntry): boolean {
  const { source, winner } = loser;
  // To opencode, an entry in its settings and a file of that name are one command.
  if (source.inline && source.agent === winner!.source.agent) return true;
  if (!source.mayRepeat || source === winner!.source) return false;
  const [ours, theirs] = [loser, winner!].map(({ path, value, source: { reader, dialect } }) => {
    const text = valueOf(reader.text(path));
    const body = text && valueOf(splitText(text, path, dialect))?.body.replaceAll("{{args}}", "$ARGUMENTS");
    const fields = loser.kind === "skill" ? (value as Skill | undefined)?.frontmatter : undefined;
    return body && JSON.stringify([body, fields?.description, fields?.enabled, fields?.["disable-model-invocation"]]);
  });
  return ours !== undefined && ours === theirs;
}

/** A request for one skill need not pay to verify the rest, or hear of their faults. */
export function onlyNamed(found: Resolution, names: readonly string[], reportsAll: boolean = false): Resolution {
  const keys = new Set(names.map((name) => name.normalize()));
  const skills = ofKind(found.entries, "skill");
  const asked = new Set(
    skills.filter((entry) => lookupKeys(entry).some((key) => keys.has(key))).map(({ name }) => name),
  );
  const entries = found.entries.map((entry): Entry =>
    entry.kind === "skill" && entry.fate === "active" && !asked.has(entry.name)
      ? { ...entry, fate: "skipped", reason: "It was not asked for." }
      : entry
  );
  const bearsOn = ({ kind, name, path, source }: Entry): boolean =>
    kind === "skill" ? asked.has(name) : "kind" in source && (source.kind !== "skills" || path === source.path);
  const paths = new Set(entries.filter(bearsOn).map(({ path }) => path));
  return { entries, diagnostics: found.diagnostics.filter(({ path }) => reportsAll || paths.has(path)) };
}

/** With `names`, an index knows too few skills to call a pattern idle. A typo that would serve one still throws. */
function unmatchedFilters({ filters }: Config, entries: Entry[], { names, samples }: LoadRequest): Diagnostic[] {
  if (filters.length === 0) return [];
  const keys = names &&
    new Set([...names, ...filters.flatMap((filter) => filter.excludedNames)].map((it) => it.normalize()));
  const skills = ofKind(entries, "skill").filter((entry) => !keys || lookupKeys(entry).some((key) => keys.has(key)));
  const commands = activeValues(ofKind(entries, "template")).filter(({ modelInvocable }) => modelInvocable).map((
    it,
  ) => ({ tags: [], ...it }));
  const findings = filters.flatMap((filter) =>
    filter.unmatched([...samples ?? Array.from(nameHolders(skills).values(), filterableOf), ...commands])
  );
  return names && !samples ? [] : findings;
}
