/** pi, with rpi's folders ahead of its own and UAR's pack last. A source's place in the list is its rank. */

import { basename, dirname, join } from "node:path";
import { mainCheckoutOf } from "../../fs/git.ts";
import type { AgentConfig, InstructionSpec, ProfileContext, SourceSpec } from "../../load/profile.ts";
import { CONVENTIONAL_SKILLS, SHARED_SKILLS, SKILLS, TEMPLATES } from "../../load/walk_rules.ts";
import { isGlob } from "../../match/glob.ts";
import { PathFilter, type PathPattern, resolveEntry, toPatterns } from "../../match/path_filter.ts";
import { DEFAULT_USER_FOLDERS } from "../../trust/places.ts";
import { type Diagnostic, diagnostic } from "../../util/diagnostic.ts";
import type { Scope } from "../../util/names.ts";
import { ancestors } from "../../util/paths.ts";
import { within } from "../folders.ts";
import { firstOf, projectFilesIn, userFiles } from "../instructions.ts";
import { borrowedSources } from "../skill_folders.ts";
import { sourcesAt } from "../sources.ts";
import { findPack } from "./pack.ts";
import { findPackages, type Package } from "./packages.ts";
import { DISK_NAME, PI_KINDS, type PiKind, type PiSettings, piSettings } from "./settings.ts";

export const PI_FOLDERS = [".rpi", ".pi"];
const SYSTEM_FILES = { system: "SYSTEM.md", append: "APPEND_SYSTEM.md" } as const;
const CONTEXT_FILES = ["AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"];

export function pi(context: ProfileContext): AgentConfig {
  const { places, keeps } = context;
  const folders = within(places.cwd, ...PI_FOLDERS);
  const user = piSettings(context, "user", places.userFolders);
  const project = keeps("project", "package") ? piSettings(context, "project", folders) : [];
  if (!context.readsProject && keeps("project")) context.withhold(within(folders, ...Object.values(SYSTEM_FILES)));
  const packages = keeps("package") ? findPackages(context, project, user) : [];
  const { pack, sources: packSources, outranked } = findPack(context, keeps("pack"));
  const ofKind = (kind: PiKind): SourceSpec[] => [
    ...filteredBy(project, kind, [
      ...project.flatMap((settings) => listedIn(context, settings, kind)),
      ...folders.map((folder) => conventional(folder, kind, "project")),
      ...kind === "skills" ? sharedSkills(context, places.withinProject, "project") : [],
    ]),
    ...filteredBy(user, kind, [
      ...places.userFolders.flatMap((folder) => [
        ...user.filter((it) => it.folder === folder).flatMap((settings) => listedIn(context, settings, kind)),
        conventional(folder, kind, "user"),
      ]),
      ...kind === "skills" ? sharedSkills(context, [places.home], "user") : [],
    ], lastWordOf(context, project, kind)),
    ...packages.flatMap(({ sources }) => sources.filter((source) => source.kind === kind)),
  ];
  return {
    pack,
    sources: [...PI_KINDS.flatMap(ofKind), ...packSources],
    instructions: () => instructionsOf(context, packages.filter(({ autoload }) => autoload)),
    instructionsBelow: (folder) => contextIn(context, folder),
    unreadSources: () => [...outranked(), ...replacedUserFolders(context)],
    notes: keeps("project") ? notInCwd(context) : [],
  };
}

function conventional(folder: string, kind: PiKind, scope: Scope): SourceSpec {
  const rules = kind === "skills" ? CONVENTIONAL_SKILLS : TEMPLATES;
  return { kind, scope, path: join(folder, DISK_NAME[kind]), rules };
}

/** `.agents/skills`, and then the folders that `--also` borrows from other agents. */
function sharedSkills(
  context: ProfileContext,
  folders: (string | undefined)[],
  scope: "project" | "user",
): SourceSpec[] {
  const shared = sourcesAt(scope, within(folders, ".agents/skills"), { kind: "skills", rules: SHARED_SKILLS });
  return [...shared, ...borrowedSources(context, scope)];
}

/** The paths that a settings file lists, each once. As in pi, a plain glob beside them narrows what they hold. */
function listedIn({ fs, host }: ProfileContext, { file, folder, base, lists }: PiSettings, kind: PiKind): SourceSpec[] {
  const { paths: entries } = lists[kind];
  const globs = entries.filter((entry) => isGlob(entry) && !fs.exists(resolveEntry(host, entry, base)));
  const paths = entries.filter((entry) => !globs.includes(entry));
  const filters = [new PathFilter(toPatterns(globs, host, file, [folder, base]))];
  const spec = { kind, scope: file.scope, rules: kind === "skills" ? SKILLS : TEMPLATES, reader: file.reader, filters };
  // With no path to narrow, the globs are passed on as paths, and so are reported as missing.
  const byPath = new Map((paths.length > 0 ? paths : globs).map((entry) => [resolveEntry(host, entry, base), entry]));
  return Array.from(byPath, ([path, entry]) => {
    const otherReading = resolveEntry(host, entry, base === host.cwd ? folder : host.cwd);
    return { ...spec, path, otherReading, namedBy: file.path };
  });
}

/** The `!`, `+` and `-` entries of a scope's settings apply to all that the scope finds. So do the `more` patterns. */
function filteredBy(
  settings: PiSettings[],
  kind: PiKind,
  sources: SourceSpec[],
  more: PathPattern[] = [],
): SourceSpec[] {
  const [usual, last] = [new PathFilter(overridesOf(settings, kind)), new PathFilter(more)];
  if (usual.patterns.length + more.length === 0) return sources;
  return sources.map((source) => {
    // `pi config` writes a shared skill's path from the `.agents` folder that holds it.
    const parent = dirname(source.path);
    const isShared = !source.namedBy && basename(parent) === ".agents";
    const own = isShared ? new PathFilter(overridesOf(settings, kind, parent)) : usual;
    return { ...source, filters: [...source.filters ?? [], own, last] };
  });
}

/** A project that lists one of the user's paths has the last word on it. That is how `pi config` switches one off. */
function lastWordOf({ host }: ProfileContext, project: PiSettings[], kind: PiKind): PathPattern[] {
  const listed = new Set(project.flatMap(({ lists: { [kind]: { items, paths } }, base, file }) => {
    // A broken file has lost its plain paths, so there each removal stands for its own.
    const entries = file.isBroken ? items.filter((it) => it.startsWith("-")).map((it) => it.slice(1)) : paths;
    return entries.map((entry) => resolveEntry(host, entry, base));
  }));
  if (listed.size === 0) return [];
  return overridesOf(project, kind).map((pattern) => (
    { ...pattern, matches: (file) => pattern.matches(file) && ancestors(file.path).some((place) => listed.has(place)) }
  ));
}

function overridesOf(settings: PiSettings[], kind: PiKind, ...moreBases: string[]): PathPattern[] {
  return settings.flatMap(({ folder, base, lists }) => lists[kind].overrides([folder, base, ...moreBases]));
}

function instructionsOf(context: ProfileContext, packages: Package[]): InstructionSpec[] {
  const { fs, trust, readsProject, places: { cwd, upwards, userFolders } } = context;
  const offBecause = readsProject ? undefined : () => `The project is untrusted. ${trust.decision.remedy}`;
  const systemFiles = (role: keyof typeof SYSTEM_FILES, name: string = SYSTEM_FILES[role]): InstructionSpec[] =>
    firstOf(role, [
      ...projectFilesIn(context, cwd, within(PI_FOLDERS, name), { role, offBecause }),
      ...userFiles(within(userFolders, name), { role }),
      ...packages.flatMap(({ root, fromProject }) =>
        userFiles([join(root, name)], { role, scope: "package", fromProject })
      ),
    ]);

  const worktrees = new Map(upwards.toReversed().map((folder) => [mainCheckoutOf(fs, folder), folder]));
  worktrees.delete(undefined);
  const fromRootDown = upwards.toReversed().flatMap((folder) => {
    // A worktree inside its main checkout has its own copy of the same tracked file, and the two must not stack.
    const worktree = worktrees.size > 0 && worktrees.get(fs.canonical(folder));
    const specs = contextIn(context, folder);
    if (!worktree || worktree === folder) return specs;
    return specs.map((spec) => ({ ...spec, hiddenBy: join(worktree, basename(spec.path)) }));
  });
  const ofUser = firstOf("user", userFiles(within(userFolders, ...CONTEXT_FILES)));
  return [...systemFiles("system"), ...systemFiles("append"), ...ofUser, ...fromRootDown];
}

function contextIn(context: ProfileContext, folder: string): InstructionSpec[] {
  return firstOf(folder, projectFilesIn(context, folder, CONTEXT_FILES));
}

function replacedUserFolders({ places }: ProfileContext): (SourceSpec & { reason: string })[] {
  return within(places.home, ...DEFAULT_USER_FOLDERS).filter((folder) => !places.userFolders.includes(folder))
    .flatMap((folder) => {
      const reason = `RPI_CODING_AGENT_DIR or PI_CODING_AGENT_DIR replaces ${folder}. Unset it.`;
      return PI_KINDS.map((kind) => ({ ...conventional(folder, kind, "user"), reason }));
    });
}

/** A note for each `.rpi` and `.pi` above cwd in the project. */
function notInCwd({ fs, places }: ProfileContext): Diagnostic[] {
  return within(places.withinProject.slice(1), ...PI_FOLDERS).filter((folder) => fs.exists(folder)).map((folder) => {
    const cause = `A ${basename(folder)} folder is read only in the working folder.`;
    return diagnostic("not-in-cwd", folder, cause, `Pass -C ${dirname(folder)} to use it.`);
  });
}
