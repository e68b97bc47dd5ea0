/** UAR's skill pack: which folder is its root, and what the files beside that root say. */

import { delimiter, dirname, join } from "node:path";
import type { FileSystem } from "../../fs/file_system.ts";
import type { Reader } from "../../fs/reader.ts";
import { type Catalog, storeOf } from "../../load/catalog.ts";
import type { Pack, PackConfig, PackSource, ProfileContext, Source, SourceSpec } from "../../load/profile.ts";
import { EVERY_SKILL, type WalkRules } from "../../load/walk_rules.ts";
import { parseJson } from "../../parse/json.ts";
import { readSettings } from "../../parse/settings.ts";
import { type Diagnostic, diagnostic, DISCARD, orReport, type Report, withSeverity } from "../../util/diagnostic.ts";
import { pathVariable, resolveTyped, variable } from "../../util/host.ts";
import { type Fields, isFields, isTextList, textOrNull } from "../../util/values.ts";
import { within } from "../folders.ts";
import { compareVersions } from "../plugins.ts";
import { sourcesAt } from "../sources.ts";

const OVERRIDE_VARIABLE = "UAR_BUILTIN_SKILLS_DIR";
const CHECKOUT_VARIABLE = "PROMETHEUS_SKILL_SYSTEM_DIR";
const EXTRA_ROOTS_VARIABLE = "UAR_EXTRA_BUILTIN_SKILL_DIRS";
const PACK_NAME = "prometheus-skill-pack";
const PLUGIN_FOLDERS = [".claude/plugins/cache", ".claude-code/skills", ".config/uar/skills"];

const PACK_WITH_IMPORTED: WalkRules = { ...EVERY_SKILL, otherFiles: "none" };
const PACK: WalkRules = { ...PACK_WITH_IMPORTED, skip: [...EVERY_SKILL.skip, "imported"] };

interface PackCandidate extends Pick<Source, "reader" | "fromProject" | "namedBy"> {
  pack: Pack;
}

/** What a pack offers beside its skills. */
export interface PackExtras {
  /** Each server's entry, ready for a host to register. skillroot starts none. */
  mcpServers: Record<string, unknown>;
  /** The events that the pack has hooks for. skillroot runs none. */
  unsupportedHooks: string[];
  /** What was wrong with those files. */
  diagnostics: Diagnostic[];
}

/** Unless it `detects`, only a pack that the flag names is found. `outranked` gives the others. */
export function findPack(
  context: ProfileContext,
  detects: boolean,
): { pack: PackConfig; sources: SourceSpec[]; outranked(): (SourceSpec & { reason: string })[] } {
  const { host, options, readsProject, report } = context;
  const withImported = /^(?:true|1)$/i.test(variable(host, "UAR_LOAD_IMPORTED_SKILLS")?.trim() ?? "");
  const spec = { kind: "skills", scope: "pack", rules: withImported ? PACK_WITH_IMPORTED : PACK } as const;
  const toSource = ({ pack, ...rest }: PackCandidate): SourceSpec => ({ ...spec, path: pack.root, ...rest });

  // An untrusted project's packs are listed too, so that they are dropped in the open.
  const considered: PackCandidate[] = [];
  let live: PackCandidate | undefined;
  for (const candidate of detects || options.pack !== undefined ? candidates(context, report) : []) {
    considered.push(candidate);
    if (readsProject || !candidate.fromProject) live = candidate;
    if (live) break;
  }
  const extraRoots = (detects ? variable(host, EXTRA_ROOTS_VARIABLE)?.split(delimiter) ?? [] : [])
    .map((root) => root.trim()).filter(Boolean).map((root) => resolveTyped(host, root));
  const allowlist = (): Set<string> => live ? readAllowlist(live.reader, dirname(live.pack.root), report) : new Set();
  return {
    pack: { live: live?.pack, reader: live?.reader, extraRoots, allowlist },
    sources: [
      ...considered.map(toSource),
      ...sourcesAt("pack", extraRoots, { ...spec, namedBy: EXTRA_ROOTS_VARIABLE }),
    ],
    outranked() {
      if (!live) return [];
      const { root, source } = live.pack;
      const cause = `Only one pack is live, and ${root} (${source}) outranks this one.`;
      return [...candidates(context, DISCARD)].slice(considered.length).filter(({ pack }) => pack.root !== root)
        .map((candidate) => ({ ...toSource(candidate), reason: `${cause} Pass --pack ${candidate.pack.root}.` }));
    },
  };
}

/** The names that may collide inside a checkout without a diagnostic. */
export function readAllowlist(reader: Reader, checkout: string, report: Report): Set<string> {
  const path = join(checkout, "scripts/skill-collision-allowlist.json");
  const text = orReport(reader.optionalText(path), report);
  const json = text === undefined ? undefined : orReport(parseJson(text, path, "invalid-allowlist"), report);
  if (!json) return new Set();
  const groups = Array.isArray(json.value) ? json.value.map((item: unknown) => isFields(item) && item.skills) : [false];
  if (groups.every(isTextList)) return new Set(groups.flat());
  const hint = 'Write it as [{"skills": ["name"], "reason": "..."}].';
  report(diagnostic("invalid-allowlist", path, "The allowlist has the wrong shape, so it lists nothing.", hint));
  return new Set();
}

/** Reads the MCP servers of a catalog's pack, with `${CLAUDE_PLUGIN_ROOT}` filled in, and its hook events. */
export function readPackExtras(catalog: Catalog): PackExtras {
  const diagnostics: Diagnostic[] = [];
  const { live, reader } = storeOf(catalog).layout.pack ?? {};
  if (!live || !reader) return { mcpServers: {}, unsupportedHooks: [], diagnostics };
  const folder = dirname(live.root);
  const section = (name: string, key: string): Fields => {
    const file = readSettings(reader, join(folder, name), (finding) => diagnostics.push(finding), "invalid-pack");
    const value = file?.at(key);
    if (isFields(value)) return value;
    file?.warn(key, `The file has no "${key}" object.`, `Write it as {"${key}": {...}}.`, "invalid-pack");
    return {};
  };
  const mcpServers: Fields = JSON.parse(
    JSON.stringify(section(".mcp.json", "mcpServers")),
    (_key, value: unknown) => typeof value === "string" ? value.split("${CLAUDE_PLUGIN_ROOT}").join(folder) : value,
  );
  return { mcpServers, unsupportedHooks: Object.keys(section("hooks/hooks.json", "hooks")), diagnostics };
}

/** Every root that applies, best first. It is lazy, so that a level is tried only if all above it fail. */
function* candidates({ fs, host, options, places, trust }: ProfileContext, report: Report): Generator<PackCandidate> {
  const ofUser = { reader: trust.open, fromProject: false };
  if (options.pack !== undefined) {
    const folder = resolveTyped(host, options.pack);
    const pack = checkoutAt(trust.open, folder, "flag", report) ?? packAt(trust.open, folder, "flag", report);
    yield { ...ofUser, pack, namedBy: "--pack" };
  }

  const override = pathVariable(host, OVERRIDE_VARIABLE);
  if (override) {
    yield { ...ofUser, pack: packAt(trust.open, override, "env_override", report), namedBy: OVERRIDE_VARIABLE };
  }

  const named = pathVariable(host, CHECKOUT_VARIABLE);
  const folder = named ?? resolveTyped(host, "../prometheus-skill-system");
  const reader = named || !fs.exists(folder) ? trust.open : trust.beside(folder);
  const sibling = checkoutAt(reader, folder, "sibling_checkout", report);
  if (sibling) yield { pack: sibling, reader, fromProject: !named };
  else if (named) report(noCheckout(fs, named));

  for (const pack of installedPacks(trust.open, places.home, report)) yield { ...ofUser, pack };

  const embedded = join(host.cwd, "crates/prometheus-skill-system/skills");
  const ofProject = { reader: trust.project, fromProject: true };
  if (fs.exists(embedded)) yield { ...ofProject, pack: packAt(trust.project, embedded, "embedded_submodule", report) };
}

function packAt(reader: Reader, root: string, source: PackSource, report: Report): Pack {
  const manifest = readSettings(reader, join(dirname(root), ".claude-plugin/plugin.json"), report, "invalid-pack");
  return { root, source, name: textOrNull(manifest?.at("name")), version: textOrNull(manifest?.at("version")) };
}

/** A checkout has a `skills` folder, and a manifest with a name and a version. */
function checkoutAt(reader: Reader, folder: string, source: PackSource, report: Report): Pack | undefined {
  const root = join(folder, "skills");
  const pack = reader.fs.isFolder(root) ? packAt(reader, root, source, report) : undefined;
  return pack?.name && pack.version ? pack : undefined;
}

/** Copies of the pack among installed plugins, highest version first. */
function installedPacks(reader: Reader, home: string | undefined, report: Report): Pack[] {
  const { fs } = reader;
  // Most of what is here belongs to other plugins, whose faults are no cause for a warning on every turn.
  const note: Report = (finding) => report(withSeverity("info", finding));
  const subfolders = (folder: string): string[] =>
    (orReport(fs.list(folder), note) ?? []).map(({ name }) => join(folder, name)).filter((path) => fs.isFolder(path));
  return within(home, ...PLUGIN_FOLDERS).filter((folder) => fs.isFolder(folder))
    .flatMap(subfolders)
    .flatMap(subfolders)
    .flatMap((folder) => [folder, ...subfolders(folder)])
    .flatMap((folder) => checkoutAt(reader, folder, "installed_plugin", note) ?? [])
    .filter(({ name }) => name === PACK_NAME)
    .sort((a, b) => compareVersions(b.version!, a.version!));
}

function noCheckout(fs: FileSystem, path: string): Diagnostic {
  const hint = "Point it at a folder with skills/ and a .claude-plugin/plugin.json that has a name and a version.";
  return fs.exists(path)
    ? diagnostic("invalid-pack", path, `${CHECKOUT_VARIABLE} names a folder that is not a checkout.`, hint)
    : diagnostic("missing-path", path, `${CHECKOUT_VARIABLE} names a path that does not exist.`, hint);
}
