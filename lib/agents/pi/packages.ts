/** Finds the packages that settings list, settles which entry speaks for each, and gives what each offers. */

import { join, resolve } from "node:path";
import type { Reader } from "../../fs/reader.ts";
import type { AgentSettings, ProfileContext, SourceSpec } from "../../load/profile.ts";
import { CONVENTIONAL_SKILLS, SKILLS, TEMPLATES, type WalkRules } from "../../load/walk_rules.ts";
import { GlobExpander } from "../../match/expand_glob.ts";
import { isGlob, splitGlob } from "../../match/glob.ts";
import { PathFilter, type PathPattern, removing } from "../../match/path_filter.ts";
import { type Settings, Unclear } from "../../parse/settings.ts";
import { type Diagnostic, diagnostic, valueOf, withSeverity } from "../../util/diagnostic.ts";
import type { Host } from "../../util/host.ts";
import { MAX_FILE_BYTES, MAX_MANIFEST_BYTES, MAX_PACKAGE_ENTRIES } from "../../util/limits.ts";
import { isMarkdown } from "../../util/paths.ts";
import { grouped, quote } from "../../util/text.ts";
import { memoized, once } from "../../util/values.ts";
import { WorkBudget } from "../../util/work_budget.ts";
import { within } from "../folders.ts";
import { globalModuleFolders, packageLocation } from "./package_location.ts";
import {
  byKind,
  DISK_NAME,
  EntryList,
  type PackageRequest,
  PI_KINDS,
  type PiKind,
  type PiSettings,
} from "./settings.ts";

export interface Package {
  root: string;
  fromProject: boolean;
  /** False if it gives only the files that its entry names, and so no system file. */
  autoload: boolean;
  sources: SourceSpec[];
}

/** One entry of a `packages` list, and where it leads. */
interface PackageEntry extends PackageRequest {
  file: AgentSettings;
  identity: string;
  /** The places where it was looked for, as a message names them. */
  tried: string[];
  root?: string;
  realRoot?: string;
}

type Offer = Omit<SourceSpec, "scope">;

/** A package's templates may be in subfolders. */
const NESTED_TEMPLATES: WalkRules = { ...TEMPLATES, levels: undefined, otherFiles: "all", ending: undefined };
const ONLY_MARKDOWN = new PathFilter([removing("It is no .md file.", ({ path }) => !isMarkdown(path))]);

/** The project's packages, then the user's, in the order listed. */
export function findPackages(context: ProfileContext, project: PiSettings[], user: PiSettings[]): Package[] {
  const globalFolders = once(() => globalModuleFolders(context));
  const listedByUser = user.flatMap((settings) => entriesIn(context, settings, globalFolders));
  const listedByProject = project.flatMap((settings) => entriesIn(context, settings)).map((entry) => {
    // Such an entry adjusts the user's copy of the package.
    const users = entry.autoload ? undefined : listedByUser.find((it) => it.root && isSame(it, entry));
    return users ? { ...entry, root: users.root, realRoot: users.realRoot } : entry;
  });
  const ofProject = installedOnce(context, listedByProject);
  const ofUser = installedOnce(context, listedByUser);
  const unclear = project.map(({ packages }) => packages).find((packages) => packages instanceof Unclear);

  const finderFor = memoized((file: AgentSettings) => offerFinder(context, file));
  const toPackage = (entry: PackageEntry, over?: PackageEntry): Package => {
    const [root, fromProject] = [entry.root!, entry.file.scope === "project"];
    const filters = byKind((kind) => [
      narrowing(entry, root, kind),
      ...over ? [narrowing(over, root, kind, true)] : [],
      ...unclear && !fromProject ? [new PathFilter([removing(unclear.reason)])] : [],
    ]);
    const sources = finderFor(entry.file)(root, entry.isObject).map((offer): SourceSpec => (
      { ...offer, scope: "package", fromProject, filters: [...offer.filters ?? [], ...filters[offer.kind as PiKind]] }
    ));
    return { root, fromProject, autoload: entry.autoload, sources };
  };
  // A project that only adjusts the user's copy supplies none of its files.
  const onlyAdjusts = ({ realRoot, file }: PackageEntry): boolean =>
    ofUser.some((users) => users.realRoot === realRoot) && !file.reader.allows(realRoot!);
  return [
    ...ofProject.filter((entry) => !onlyAdjusts(entry)).map((entry) => toPackage(entry)),
    ...ofUser.flatMap((entry) => {
      const over = [...ofProject, ...listedByProject].find((other) => isSame(other, entry));
      // Unless the project has a copy of its own, the user's entry stays, for the files that confinement keeps from it.
      if (!over?.root || over.realRoot === entry.realRoot) return toPackage(entry, over);
      context.report(replaced(entry, over));
      return [];
    }),
  ];
}

/** An entry of a broken file is nowhere on disk, so it adds nothing and can only switch off. */
function entriesIn({ fs, host }: ProfileContext, settings: PiSettings, globalFolders?: () => string[]): PackageEntry[] {
  const { file, packages } = settings;
  return packages instanceof Unclear ? [] : packages.map((request) => {
    const { identity, folders, npmName } = packageLocation(host, request.source, settings);
    const tried = [...new Set(folders)];
    const isThere = (folder: string): boolean => !file.isBroken && fs.exists(folder);
    const mayBeGlobal = npmName && globalFolders;
    const root = tried.find(isThere) ?? (mayBeGlobal ? within(globalFolders(), npmName).find(isThere) : undefined);
    if (mayBeGlobal) tried.push("npm's global folder");
    return { ...request, file, identity, tried, root, realRoot: root && fs.canonical(root) };
  });
}

function isSame(a: PackageEntry, b: PackageEntry): boolean {
  return a.identity === b.identity || (a.realRoot !== undefined && a.realRoot === b.realRoot);
}

/** A package keeps the place of its first entry. As in pi, a project's later entry in the same file replaces that. */
function installedOnce({ report }: ProfileContext, entries: PackageEntry[]): PackageEntry[] {
  const kept: PackageEntry[] = [];
  for (const entry of entries.filter(({ file }) => !file.isBroken)) {
    const { root, source, file, tried } = entry;
    const index = kept.findIndex((other) => isSame(other, entry));
    if (root === undefined) {
      const cause = `The package ${quote(source)} is not at ${tried.join(" or ") || "any known place"}.`;
      file.warn("packages", cause, "Install it there, or list the path where it is installed.", "missing-package");
    } else if (index < 0) kept.push(entry);
    else if (file.scope === "user" || kept[index].file !== file) report(replaced(entry, kept[index]));
    else report(replaced(kept.splice(index, 1, entry)[0], entry));
  }
  return kept;
}

function replaced({ file, source }: PackageEntry, winner: PackageEntry): Diagnostic {
  const cause = `An entry for the package ${quote(source)} gives way to another, in ${winner.file.path}.`;
  const finding = diagnostic("invalid-settings", file.path, cause, "List it once.", file.json.lines.get("packages"));
  return withSeverity("info", finding);
}

/** What an entry keeps of its own package, or, if it `adjusts`, of the user's copy of that. */
function narrowing(entry: PackageEntry, root: string, kind: PiKind, adjusts: boolean = false): PathFilter {
  const { autoload, file: { path }, lists: { [kind]: list } } = entry;
  const filter = new PathFilter(list?.patterns([root]) ?? []);
  if (autoload) {
    const reason = `Its package has "${DISK_NAME[kind]}": [] in ${path}. Remove that key.`;
    return list?.items.length === 0 ? new PathFilter([removing(reason)]) : filter;
  }
  const reason = adjusts
    ? `The project switches it off, in its package's entry in ${path}. Delete that pattern.`
    : `Its package has "autoload": false in ${path}. End its "${DISK_NAME[kind]}" with a "+PATH" entry.`;
  // The last pattern that matches a file switches it on or off.
  const isOff: PathPattern["matches"] = (file) => {
    const action = filter.matching(file).at(-1)?.action;
    return action ? action === "exclude" || action === "remove" : !adjusts;
  };
  return new PathFilter([removing(reason, isOff)]);
}

/** Gives the paths that a package offers. The limits are on the total for all the packages of one settings file. */
function offerFinder(context: ProfileContext, file: AgentSettings): (root: string, isObject: boolean) => Offer[] {
  const { fs, host, trust, report } = context;
  const limited = (limit: number, words: string): WorkBudget =>
    new WorkBudget(limit, () => {
      const cause = `These packages pass the limit of ${words} in all, and the rest were left out.`;
      file.warn(undefined, cause, "List fewer, or have them name whole folders.");
    });
  const entries = limited(MAX_PACKAGE_ENTRIES, `${grouped(MAX_PACKAGE_ENTRIES)} paths and patterns`);
  const bytes = limited(MAX_MANIFEST_BYTES, `${MAX_MANIFEST_BYTES / 2 ** 20} MiB of manifests`);
  const expanderFor = memoized((reader: Reader) => new GlobExpander(reader, file.budget, report));

  /** Each path that a manifest's list names. One that names nothing stays, to be reported as a missing path. */
  const namedPaths = (
    list: EntryList,
    root: string,
    kind: PiKind,
    reader: Reader,
  ): Pick<Offer, "path" | "namedBy">[] => {
    if (!entries.spend(list.items.length)) return [];
    const namers = new Map<string, string | undefined>();
    for (const entry of list.paths) {
      const path = resolve(root, entry);
      const matches = isGlob(entry) && !fs.exists(path) ? expanderFor(reader).expand(entry, root) : undefined;
      if (matches && !entries.spend(matches.length)) break;
      for (const match of matches ?? []) {
        if (kind === "extensions" || isMarkdown(match) || fs.isFolder(match)) namers.set(match, undefined);
      }
      const isExplained = matches &&
        (matches.length > 0 || file.budget.refusals > 0 || reader.folderRefusal(resolve(root, splitGlob(entry).base)));
      if (!isExplained) namers.set(path, list.file.path);
    }
    return Array.from(namers, ([path, namedBy]) => ({ path, namedBy }));
  };

  return (root, isObject) => {
    // To pi, a package that is a single file is an extension.
    if (!fs.isFolder(root)) return [{ kind: "extensions", path: root, rules: SKILLS }];
    // One that a project may not supply is not read at all. The scan of this one source says so.
    if (file.reader.folderRefusal(root)) return [{ kind: "skills", path: root, rules: SKILLS }];
    const reader = trust.narrowed(file.reader, fs.canonical(root));
    const path = join(root, "package.json");
    const size = valueOf(fs.stat(path))?.size ?? 0;
    if (entries.refusals > 0 || !bytes.spend(size > MAX_FILE_BYTES ? 0 : size)) return [];
    const [manifest] = context.settings("package", [path], reader);
    // A broken manifest that names resources may have kept any of them back.
    if (manifest?.isBroken && manifest.restriction(["pi"], /"r?pi"/) !== undefined) return [];
    const key = manifest && resourceKeyOf(host, manifest);

    return PI_KINDS.flatMap((kind): Offer[] => {
      const filters = kind === "templates" ? [ONLY_MARKDOWN] : [];
      const offer = { kind, reader, rules: kind === "skills" ? SKILLS : NESTED_TEMPLATES, filters };
      const named = key && manifest.at(key, DISK_NAME[kind]);
      if (key && namesPaths(named)) {
        const list = new EntryList(host, manifest).addAt([key, DISK_NAME[kind]]);
        filters.unshift(new PathFilter(list.overrides([root], file.budget)));
        return namedPaths(list, root, kind, reader).map((place) => ({ ...offer, ...place }));
      }
      // For an entry that is an object, pi tries the usual folder of each kind that the manifest leaves out.
      if (key && !isObject) return [];
      return [{ ...offer, path: join(root, DISK_NAME[kind]), ...kind === "skills" && { rules: CONVENTIONAL_SKILLS } }];
    });
  };
}

/** The key under which a manifest names resources, if it does. A value of another type is reported, and names none. */
function resourceKeyOf(host: Host, manifest: Settings): string | undefined {
  return ["rpi", "pi"].find((key) => {
    const values = PI_KINDS.map((kind) => manifest.at(key, DISK_NAME[kind]));
    for (const value of values) if (!namesPaths(value)) new EntryList(host, manifest).add(value, key);
    // pi's themes are not read, but a package of them has said all that it offers.
    return [...values, manifest.at(key, "themes")].some(namesPaths);
  });
}

function namesPaths(value: unknown): boolean {
  return typeof value === "string" || Array.isArray(value);
}
