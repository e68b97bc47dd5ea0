/** `review`: what a set-up can do, and how it differs from that of another checkout. */

import { Buffer } from "node:buffer";
import { basename, dirname, join, relative } from "node:path";
import { configOf } from "../catalog/load_catalog.ts";
import { type CatalogOptions, type Config, reconfigured } from "../load/config.ts";
import type { ItemKind } from "../load/entry.ts";
import { isFoundFile, walk } from "../load/walk.ts";
import { EVERY_FILE } from "../load/walk_rules.ts";
import { findPlaces } from "../trust/places.ts";
import type { Code } from "../util/codes.ts";
import {
  type Diagnostic,
  diagnostic,
  DISCARD,
  distinct,
  Failure,
  SkillrootError,
  usageError,
  withSeverity,
} from "../util/diagnostic.ts";
import { type Host, resolveTyped } from "../util/host.ts";
import { isWithin, withSlashes } from "../util/paths.ts";
import { abilitiesOf, type Ability, reviewedBytes, SETTINGS_FILE } from "./abilities.ts";
import { type CheckedFile, listBundled, pairedFiles } from "./document.ts";
import { fileByPlace, inputOfPaths, isUnderAny } from "./load.ts";
import type { Project } from "./project.ts";

/** A skill, template, subagent or instruction file that differs between two checkouts. */
export interface SetupChange {
  /** An instruction file is `context`, as in `agents`. */
  kind: "skill" | "template" | "subagent" | "context";
  name: string;
  /** In the other checkout, if it was removed. */
  path: string;
  change: "added" | "removed" | "changed";
  /** Those that load it, before or after. */
  agents: string[];
  /** Of a changed skill, the files that differ, from its folder. */
  files?: string[];
}

export interface Review {
  reviewed: number;
  /** Against another checkout, only those that it lacks. */
  abilities: Ability[];
  changes?: SetupChange[];
  /** What each agent is sent with every request. */
  tokens?: Record<string, { before: number; after: number }>;
  diagnostics: Diagnostic[];
}

interface Checkout {
  facts: Review;
  project: Project;
  /** By real path, from the root. */
  byPlace: Map<string, CheckedFile>;
}

/** These tell of a file that a review could not see into. The others are `check`'s business. */
const GAPS: Code[] = ["outside-project", "unreadable", "walk-limit", "too-large", "invalid-yaml"];

/** `against` is the root of another checkout. Each side is confined to its own root, even if it is approved. */
export function review(
  host: Host,
  typed: readonly string[],
  against?: string,
  as: CatalogOptions["as"] = ["all"],
): Review {
  const config = configOf({ ...host, as });
  const { fs } = config;
  const root = findPlaces(fs, host, DISCARD).projectRoot;
  const paths = typed.length > 0 ? typed.map((path) => resolveTyped(host, path)) : [root];
  const baseRoot = against === undefined ? undefined : resolveTyped(host, against);
  const pathsBefore = baseRoot ? paths.map((path) => join(baseRoot, relative(root, path))) : [];
  const missing = baseRoot && !fs.isFolder(baseRoot)
    ? baseRoot
    : paths.find((path, index) => !fs.exists(path) && !(baseRoot && fs.exists(pathsBefore[index])));
  if (missing) {
    const cause = "Nothing is there to review.";
    throw new SkillrootError(2, diagnostic("missing-path", missing, cause, "Correct the path."));
  }
  if (baseRoot && paths.some((path) => !isWithin(root, path))) {
    throw usageError(host.cwd, "With --against, each PATH must be in the project.", "Run it in that folder, with -C.");
  }

  const confinedTo = (folder: string): Config => ({ ...reconfigured(config, { as }, folder), confinedTo: folder });
  const now = readCheckout(confinedTo(root), paths, baseRoot);
  return baseRoot ? compare(readCheckout(confinedTo(baseRoot), pathsBefore, root), now) : now.facts;
}

/** `other` is the root of the checkout that it is compared with. A pipeline often puts one inside the other. */
function readCheckout(config: Config, paths: string[], other?: string): Checkout {
  const { project, ...input } = inputOfPaths(config, { paths, allowEmpty: other !== undefined });
  const { fs, root, layout: { trust } } = project;
  const isOwn = ({ path }: { path: string }): boolean => !other || isWithin(other, root) || !isWithin(other, path);
  const files = input.files.filter(isOwn);
  const gaps: Diagnostic[] = [];
  // A stranger's skill could keep a script behind a dot name or an ignore file.
  listBundled(files, ({ path, source }) => {
    const items = walk(dirname(path), { ...EVERY_FILE, skip: [".git"] }, source.reader);
    for (const item of items) if (!isFoundFile(item) && item.problem) gaps.push(item.problem);
    return items.filter(isFoundFile);
  });
  const diagnostics = [...gaps, ...input.findings].filter((finding) => GAPS.includes(finding.code) && isOwn(finding))
    .map((finding) => withSeverity("warning", finding));

  const isNamed = isUnderAny(fs, paths);
  const settings = project.filesOutsideSkills().filter(isOwn)
    .filter(({ path }) => SETTINGS_FILE.test(withSlashes(path)) && isNamed(path))
    .map(({ path }) => fileByPlace("instructions", path, trust.project, project));
  // A skill at the root bundles the project's settings too.
  const unbundled = files.some(({ path, bundled }) => bundled && dirname(path) === root) ? [] : settings;
  const abilities = [...files, ...unbundled].flatMap((file) =>
    abilitiesOf(file, project, (gap) => diagnostics.push(gap))
  );
  const byPlace = new Map(files.map((file) => [relative(trust.realRoot, file.realPath), file]));
  const facts = { reviewed: files.length + settings.length, abilities, diagnostics: distinct(diagnostics) };
  return { facts, project, byPlace };
}

function compare(before: Checkout, after: Checkout): Review {
  const keyOf = ({ kind, name, detail }: Ability): string => JSON.stringify([kind, name, detail]);
  const known = new Set(before.facts.abilities.map(keyOf));
  const abilities = after.facts.abilities.filter((ability) => !known.has(keyOf(ability)));
  const tokens = after.project.prompts().map(({ agent, tokens }) => {
    return [agent, { before: before.project.prompts().find((it) => it.agent === agent)?.tokens ?? 0, after: tokens }];
  });
  const places = [...new Set([...before.byPlace.keys(), ...after.byPlace.keys()])].sort();
  const changes = places.flatMap((place) => changeAt(place, before, after) ?? []);
  return { ...after.facts, abilities, changes, tokens: Object.fromEntries(tokens) };
}

function changeAt(place: string, before: Checkout, after: Checkout): SetupChange | undefined {
  const [old, now] = [before.byPlace.get(place), after.byPlace.get(place)];
  const { kind: fileKind, name, path } = now ?? old!;
  const kind = fileKind === "instructions" ? "context" : fileKind as ItemKind;
  const oldAgents = old ? before.project.readingsOf(old).map(({ agent }) => agent) : [];
  const newAgents = now ? after.project.readingsOf(now).map(({ agent }) => agent) : [];
  const agents = [...new Set([...newAgents, ...oldAgents])];
  if (!old || !now) return { kind, name, path, change: now ? "added" : "removed", agents };
  const files = differingFiles(old, now);
  if (files.length === 0 && oldAgents.join() === newAgents.join()) return undefined;
  return { kind, name, path, change: "changed", agents, ...kind === "skill" && { files } };
}

/** A file that cannot be read counts as different, since nobody can say that it is not. */
function differingFiles(old: CheckedFile, now: CheckedFile): string[] {
  const pairs = new Map([[basename(now.path), [old, now]], ...pairedFiles(old, now)]);
  return [...pairs.keys()].filter((name) => {
    const [a, b] = pairs.get(name)!.map(reviewedBytes);
    return a instanceof Failure || b instanceof Failure || Buffer.compare(a, b) !== 0;
  });
}
