/** Decides which skills the prompt lists, and tells the caller of any that it does not. */

import type { Store } from "../load/catalog.ts";
import { findByName, offeredSkills } from "../load/lookup.ts";
import type { SkillSummary } from "../options/table.ts";
import { locationOf } from "../load/location.ts";
import { type Diagnostic, diagnostic, type Report } from "../util/diagnostic.ts";
import { BYTES_PER_TOKEN, estimateTokens, grouped, quote, withLf } from "../util/text.ts";
import { fitToBudget } from "./budget.ts";
import { Listing } from "./listing.ts";
import type { PromptBuild } from "./options.ts";

const LARGE_LISTING_TOKENS = 20_000;
const SECTIONS_KEPT = 16;

interface SkillsSection {
  text: string;
  skills: readonly string[];
  omitted: readonly string[];
}

interface KeptSection {
  /** Copies, since a caller may change a catalog's skills in place. */
  madeFrom: SkillSummary[];
  section: SkillsSection;
  findings: Diagnostic[];
}

/** A host asks for the same list on every turn, and fitting it to a budget is most of the work of a warm prompt. */
const KEPT_SECTIONS = new WeakMap<Store, Map<string, KeptSection>>();

/** The skills that are `preloaded` are not offered again. */
export function skillsSection(build: PromptBuild, preloaded: ReadonlySet<string>): SkillsSection {
  const { catalog, settings, tools, report } = build;
  const { budget, query, only, readTool = "read" } = settings;
  const { cwd } = catalog.host;
  const all = settings.skills ? visibleAmong(settings.skills) : offeredSkills(catalog);
  const pins = new Set(settings.pin?.map((name) => findByName(all, name, "visible skill", cwd).name));
  const listing = new Listing(build);
  const offered = all.filter(({ name }) => !preloaded.has(name));
  if (offered.length > 0 && !listing.loadTool && !tools.includes(readTool) && !only) {
    const cause = `The prompt lists no skills, because the tool ${quote(readTool)} is not selected.`;
    const hint =
      "Select it, or name the tool that reads files with --read-tool, or one that loads skills with --load-tool.";
    report(diagnostic("no-read-tool", cwd, cause, hint));
    return { text: "", skills: [], omitted: [] };
  }
  const visible = listing.loadTool ? offered : withLocations(build, offered);
  if (visible.length === 0) return { text: "", skills: [], omitted: [] };
  if (budget === undefined) return writeSection(listing, visible, pins, report);

  // A list with no skills has all the words that the options put round one.
  const key = JSON.stringify([listing.write([], 1), budget, query, [...pins], settings.mapPath]);
  const kept = KEPT_SECTIONS.get(catalog.store) ?? new Map<string, KeptSection>();
  KEPT_SECTIONS.set(catalog.store, kept);
  if (!isSameList(kept.get(key)?.madeFrom ?? [], visible)) {
    const findings: Diagnostic[] = [];
    const section = writeSection(listing, visible, pins, (finding) => findings.push(finding));
    const madeFrom = visible.map(({ name, description, path }) => ({ name, description, path }));
    if (kept.size === SECTIONS_KEPT) kept.delete(kept.keys().next().value!);
    kept.set(key, { madeFrom, section, findings });
  }
  const { section, findings } = kept.get(key)!;
  findings.forEach(report);
  return section;
}

function isSameList(a: readonly SkillSummary[], b: readonly SkillSummary[]): boolean {
  return a.length === b.length &&
    a.every(({ name, description, path }, at) =>
      name === b[at].name && description === b[at].description && path === b[at].path
    );
}

function writeSection(listing: Listing, visible: SkillSummary[], pins: Set<string>, report: Report): SkillsSection {
  const { catalog, settings: { budget, query }, bodies, paths } = listing.build;
  const skills = listing.prepare(visible);
  const whole = listing.write(skills);
  const limit = budget ?? LARGE_LISTING_TOKENS;
  // Counting the bytes of megabytes would copy them, and a text has at least as many as its length.
  const isOver = whole.length > limit * BYTES_PER_TOKEN || estimateTokens(whole) > limit;
  if (!isOver || budget === undefined) {
    if (isOver) report(largeListing(skills.length, catalog.host.cwd));
    if (!listing.loadTool) paths.unmapped(visible).forEach(report);
    return { text: whole, skills: namesOf(skills), omitted: [] };
  }

  const relevant = query ? namesOf(bodies!.rankSkills(visible, query, Infinity, catalog)) : [];
  const { listed, omitted, bare, finding } = fitToBudget(listing, skills, budget, pins, relevant);
  const names = new Set(namesOf(listed));
  if (!listing.loadTool) paths.unmapped(visible.filter(({ name }) => names.has(name))).forEach(report);
  report(finding);
  return { text: listing.write(listed, omitted.length, bare), skills: namesOf(listed), omitted };
}

/** A model that can only read files cannot load a skill from an archive or a row. */
function withLocations({ catalog: { store }, paths, report }: PromptBuild, skills: SkillSummary[]): SkillSummary[] {
  return skills.filter(({ name, path }) => {
    if (locationOf(store, paths, path) !== undefined) return true;
    const cause = `The skill ${quote(name)} has no folder on disk, so a model could not read it, and it is not listed.`;
    const hint = "Offer load_skill, with --conversation or --load-tool. Or export it, and say where with --map-path.";
    report(diagnostic("no-folder", path, cause, hint));
    return false;
  });
}

function largeListing(skills: number, cwd: string): Diagnostic {
  const limit = grouped(LARGE_LISTING_TOKENS);
  const cause = `The list of ${grouped(skills)} skills takes over ${limit} tokens of every request.`;
  const hint = "Cap it with --budget TOKENS, steer that with --query, or shrink it with --listing compact.";
  return diagnostic("large-listing", cwd, cause, hint);
}

/** A caller may pass back what `list` gave, hidden and disabled skills included. */
function visibleAmong(skills: readonly SkillSummary[]): SkillSummary[] {
  return skills
    .filter(({ enabled, disableModelInvocation }) => enabled !== false && !disableModelInvocation)
    .map((skill) => ({ ...skill, description: withLf(skill.description).trim() }));
}

function namesOf(skills: readonly { name: string }[]): string[] {
  return skills.map(({ name }) => name);
}
