/** `review`: what a set-up can do, and how it differs from that of another checkout. */

import { join, relative } from "node:path";
import { inputOfCatalog } from "../check/load.ts";
import { storeOf } from "../load/catalog.ts";
import { type Config, reconfigured, withOptions } from "../load/config.ts";
import { load } from "../load/load.ts";
import type { AgentSettings } from "../load/profile.ts";
import { findPlaces } from "../trust/places.ts";
import { INLINE_ROOT } from "../uploads/inline.ts";
import type { Code } from "../util/codes.ts";
import {
  type Diagnostic,
  diagnostic,
  DISCARD,
  distinct,
  SkillrootError,
  usageError,
  withSeverity,
} from "../util/diagnostic.ts";
import { resolveTyped } from "../util/host.ts";
import { keepsScope } from "../util/names.ts";
import { isWithin } from "../util/paths.ts";
import { asList } from "../util/values.ts";
import { type Ability, sightingsIn, toAbility } from "./abilities.ts";
import { Checkout, type ReviewTargets } from "./checkout.ts";
import { compare, type SetupChange } from "./compare.ts";
import { type Part, textOfPart } from "./part.ts";

export interface Review {
  /** How many files, with a skill and all that it bundles as one. */
  reviewed: number;
  /** Against another checkout, only those that it lacks. */
  abilities: Ability[];
  changes?: SetupChange[];
  /** What each agent is sent with every request. */
  tokens?: Record<string, { before: number; after: number }>;
  /** What could not be reviewed in full. */
  diagnostics: Diagnostic[];
}

/** These findings of a load hide nothing from a review, and are `check`'s business. Any other may. */
// deno-fmt-ignore
const HARMLESS: Code[] = [
  "collision", "empty-source", "file-name-case", "hidden-text", "ignored-files", "invalid-allowlist", "invalid-name",
  "invalid-pack", "invalid-settings", "invalid-value", "missing-description", "missing-package", "missing-path",
  "no-frontmatter", "repaired-yaml", "truncated-by-comment",
];

/** `against` is the root of another checkout. Each side is confined to its own root, even if it is approved. */
export function review(config: Config, typed: readonly string[], against?: string): Review {
  const { fs, host, options } = config;
  const root = findPlaces(fs, host, DISCARD).projectRoot;
  const resolved = (paths: readonly string[] = []): string[] => paths.map((path) => resolveTyped(host, path));
  const own = typed.length === 0 && keepsScope(options, "project") ? [root] : resolved(typed);
  const ofFlags = resolved([...options.skills ?? [], ...asList(options.pack)]);
  const paths = [...own, ...ofFlags, ...options.inlineSkills ? [INLINE_ROOT] : []];
  const templates = resolved(options.templates);
  const baseRoot = against === undefined ? undefined : resolveTyped(host, against);
  // The other checkout has nothing to compare with what lies outside the project, which is then new.
  const inBase = (paths: string[]): string[] =>
    paths.flatMap((path) => baseRoot && isWithin(root, path) ? join(baseRoot, relative(root, path)) : []);

  const isThere = (path: string): boolean => [path, ...inBase([path])].some((place) => fs.lstat(place));
  const missing = baseRoot && !fs.isFolder(baseRoot) ? baseRoot : [...paths, ...templates].find((it) => !isThere(it));
  if (missing) {
    const cause = "Nothing is there to review.";
    throw new SkillrootError(2, diagnostic("missing-path", missing, cause, "Correct the path."));
  }
  if (baseRoot && own.some((path) => !isWithin(root, path))) {
    throw usageError(host.cwd, "With --against, each PATH must be in the project.", "Run it in that folder, with -C.");
  }

  const now = new Checkout(confinedTo(config, root), { paths, templates, loaded: loadedBy(config), other: baseRoot });
  const targets = { paths: inBase(paths), templates: inBase(templates), other: root };
  const before = baseRoot === undefined ? undefined : new Checkout(confinedTo(config, baseRoot), targets);
  const parts = [...now.parts.values()];
  const unopened = before ? undefined : parts.find((part) => paths.includes(part.file.path) && isUnopenedArchive(part));
  if (unopened) {
    const cause = "This is a zip archive, but it is not opened under this name.";
    throw new SkillrootError(2, diagnostic("invalid-archive", unopened.file.path, cause, "End its name in .zip."));
  }
  const reviewed = parts.filter(({ skill }) => !skill).length;
  const isEmpty = (path: string): boolean => !now.holds(path) && !inBase([path]).some((it) => before!.holds(it));
  const diagnostics = gapsOf(now, config.filters.length > 0 ? [] : [...resolved(typed), ...ofFlags].filter(isEmpty));
  if (!before) {
    const abilities = parts.flatMap((part) =>
      sightingsIn(part, now.project).filter(({ kind }) => kind !== "restriction").map((it) => toAbility(part, it))
    );
    return { reviewed, abilities, diagnostics };
  }
  const { abilities, changes } = compare(before, now);
  return { reviewed, abilities, changes, tokens: tokensOf(before, now), diagnostics };
}

/** A service may keep an upload under a temporary name, and must not take it for a file with no abilities. */
function isUnopenedArchive(part: Part): boolean {
  return part.kind === "file" && !part.skill && textOfPart(part).text.startsWith("PK\x03\x04");
}

function confinedTo(config: Config, root: string): Config & { confinedTo: string } {
  return {
    ...reconfigured(config, { as: config.options.as ?? ["all"] }, root),
    filters: config.filters,
    confinedTo: root,
  };
}

/** What `--scope` names beyond the project. Without that flag a review is the same on every machine. */
function loadedBy(config: Config): ReviewTargets["loaded"] {
  const { as = ["all"], scope: named = [] } = config.options;
  const scope = named.filter((scope) => scope !== "project");
  if (scope.length === 0) return undefined;
  const catalog = load(withOptions(config, { as, scope, skills: [], templates: [] }));
  const { settings, sources } = storeOf(catalog).layout;
  const inScope = (settings as AgentSettings[]).filter((file) => keepsScope({ scope }, file.scope));
  const plugins = sources.flatMap(({ dialect }) => dialect?.pluginRoot ?? []);
  return { ...inputOfCatalog(catalog), paths: [...new Set([...inScope.map(({ path }) => path), ...plugins])] };
}

/** Loading and the review may each come upon one fault, in other words. `empty` are the named paths with no part. */
function gapsOf(checkout: Checkout, empty: string[]): Diagnostic[] {
  const findings = checkout.findings.filter(({ code, severity }) => severity !== "info" && !HARMLESS.includes(code));
  const told = new Set(findings.map(({ path }) => path));
  const gaps = [...findings, ...Array.from(checkout.gaps()).filter(({ path }) => !told.has(path))];
  for (const path of empty.filter((path) => !gaps.some((gap) => isWithin(path, gap.path)))) {
    const cause = "Nothing here is part of a set-up, so nothing was reviewed.";
    gaps.push(diagnostic("empty-source", path, cause, "Name a skill, a plugin or a project."));
  }
  // A service that judges an upload may look at nothing but the exit status.
  return distinct(gaps.map((gap) => withSeverity(checkout.project.fs.isOnDisk(gap.path) ? "warning" : "error", gap)));
}

function tokensOf(before: Checkout, after: Checkout): Review["tokens"] {
  const prompts = after.project.root === after.root ? after.project.prompts() : [];
  return Object.fromEntries(prompts.map(({ agent, tokens }) => {
    return [agent, { before: before.project.prompts().find((it) => it.agent === agent)?.tokens ?? 0, after: tokens }];
  }));
}
