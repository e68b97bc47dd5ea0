/** Finds the files to check: those of a catalog, or those under some PATHs. */

import { basename, dirname, relative } from "node:path";
import { driftFindings } from "../catalog/lock.ts";
import { filesAmong } from "../explain/reasons.ts";
import type { AgentView } from "../explain/survey.ts";
import type { FileSystem } from "../fs/file_system.ts";
import { fileTypeOf, type Reader } from "../fs/reader.ts";
import { type Catalog, storeOf } from "../load/catalog.ts";
import type { Config } from "../load/config.ts";
import { type Collision, type Entry, type InstructionEntry, isItem, type ItemEntry, ofKind } from "../load/entry.ts";
import { Layout } from "../load/layout.ts";
import type { Source } from "../load/profile.ts";
import { isSkillPath } from "../parse/dialect.ts";
import { withArchives } from "../uploads/mount.ts";
import type { Code } from "../util/codes.ts";
import { type Diagnostic, DISCARD, valueOf, withSeverity } from "../util/diagnostic.ts";
import { keepsScope } from "../util/names.ts";
import { ancestors, isWithin, withoutMd } from "../util/paths.ts";
import { groupBy } from "../util/values.ts";
import { type CheckedFile, type DocumentKind, readDocument } from "./document.ts";
import { isAboveCwd, manifestsIn, manifestsUnder, roleFinder } from "./manifest_files.ts";
import {
  agentFolderOf,
  areForDifferentAgents,
  isAmongTemplates,
  isFixture,
  ownerOrSelf,
  roleByPlace,
} from "./places.ts";
import { firstOfEach, Project } from "./project.ts";
import { type CheckTargets, mayBeUploads, skillsUnder } from "./targets.ts";

export interface CheckInput {
  config: Config;
  project: Project;
  files: CheckedFile[];
  /** What loading found wrong. */
  findings: Diagnostic[];
  /** The folders and files that the run is about. */
  scope: string[];
  /** Where the skills were looked for. */
  sources: Source[];
  /** The real folders outside the working folder's project that PATHs name. */
  beyond?: string[];
  /** True if the PATHs all lie in one other project, which is then the one that is checked. */
  isForeign?: boolean;
}

/** Entries, and what their load found wrong. */
type Loaded = Pick<AgentView, "entries" | "diagnostics">;

/** Each agent's load would repeat these, and the run's own load has said what there is to say. */
const SAID_ONCE: Code[] = ["collision", "untrusted", "not-in-cwd"];

/** A catalog, with what the agents in use find in its project. */
export function inputOfCatalog(catalog: Catalog): CheckInput {
  const { layout: { sources, trust }, config, entries } = storeOf(catalog);
  const { host: { cwd }, options } = config;
  const project = new Project(config, cwd, filesAmong(entries));
  // A copy for another agent is right, and `copies-differ` tells if it has drifted.
  const isCopy = ({ code, winner, loser }: Collision): boolean =>
    code === "collision" && areForDifferentAgents(winner, loser);
  const diagnostics = [...catalog.diagnostics.filter((it) => !isCopy(it as Collision)), ...driftFindings(catalog)];
  const own = { entries: project.loaded, diagnostics };
  if (!keepsScope(options, "project")) return inputOf(config, project, sources, [own]);

  const nested = new Set(project.views().flatMap(({ nested }) => [...nested]).map(({ path }) => path));
  const isShipped = (path: string): boolean => isWithin(cwd, path) && !isFixture(relative(cwd, path));
  const isWanted = ({ kind, path }: Entry): boolean =>
    (!nested.has(path) || isShipped(path)) && (kind !== "skill" || config.filters.length === 0);
  const input = { ...inputOf(config, project, sources, [own, loadedByAgents(project, isWanted)]), scope: [cwd] };
  input.findings.push(...project.gaps.filter(({ path }) => isWithin(cwd, path) || isWithin(path, cwd)));
  if (trust.decision.level === "untrusted") return input;
  const manifests = manifestsIn(project).filter((path) => isShipped(path) || isAboveCwd(path, project));
  input.files.push(...manifests.map((path) => fileByPlace("manifest", path, trust.project, project)));
  if (options.skills?.length || options.inlineSkills || options.pack) return input;

  // No agent loads what a repository publishes, and its owner wants that checked most of all.
  const taken = new Set(input.files.map(({ realPath }) => realPath));
  const roleOf = roleFinder(project);
  const published = project.filesOutsideSkills().filter(({ path, realPath }) => {
    const role = !taken.has(realPath) && roleOf(path);
    return (role === "skill" ? !agentFolderOf(path) : role === "template" || role === "subagent") && isShipped(path);
  }).map(({ path }) => path);
  if (published.length === 0) return input;
  // A lock is of what is loaded.
  return withMore(input, inputOfPaths({ ...config, lock: undefined }, { paths: published }, project));
}

/** Every skill under the paths, what the agents load there, and then what its place makes a part of a set-up. */
export function inputOfPaths(given: Config, targets: CheckTargets, surveyed?: Project): CheckInput {
  const config = surveyed ? given : { ...given, fs: withArchives(given.fs, mayBeUploads(given, targets)) };
  const { fs, options } = config;
  const { templates = [], allowEmpty = false } = targets;
  const paths = [...new Set(targets.paths.map((path) => ownerOrSelf(fs, path, allowEmpty)))];
  const layout = new Layout({ ...config, options: { ...options, scope: [] } }, DISCARD);
  const { trust, places } = layout;
  // A path that passes through the project may be the clone's own link, and so widens nothing.
  const beyond = [...paths, ...templates]
    .filter((path) => !ancestors(path).some((place) => isWithin(trust.realRoot, fs.canonical(place))))
    .map((path) => fs.canonical(fs.isFolder(path) ? path : dirname(path)));
  const reader = trust.project.widened(beyond);
  const [otherRoot, ...more] = new Set(beyond.map((folder) => trust.repositoryOf(folder) ?? folder));
  const isForeign = !!otherRoot && more.length === 0 && beyond.length === paths.length + templates.length;
  const project = surveyed ?? new Project(config, isForeign ? otherRoot : places.projectRoot);

  const isNamed = isUnderAny(fs, paths);
  const isWanted = ({ path, realPath }: Entry): boolean => !isSkillPath(path) && (isNamed(path) || isNamed(realPath));
  const loaded = paths.every(isSkillPath)
    ? { entries: [], diagnostics: [] }
    : loadedByAgents(project, isWanted, isNamed);
  const below = paths.some((path) => fs.isFolder(path)) ? project.filesOutsideSkills().map(({ path }) => path) : [];
  const taken = new Set(loaded.entries.filter(wasRead).map(({ realPath }) => realPath));
  const roleOf = roleFinder(project);
  const placed = [...paths.filter((path) => fs.isFile(path)), ...below.filter(isNamed)].flatMap((path) => {
    // A review would rather see a page too many than miss a stranger's command.
    const role = roleOf(path) ?? (config.confinedTo && isAmongTemplates(path) ? "template" : "other");
    return role === "skill" || role === "other" ? [] : fileByPlace(role, path, reader, project);
  }).filter(({ realPath }) => !taken.has(realPath) && taken.add(realPath));
  const findings = placed.flatMap((file) => (file.dialect && valueOf(readDocument(file))?.frontmatter.findings) ?? []);

  const manifests = config.confinedTo ? [] : manifestsUnder(paths, isNamed, project);
  placed.push(...manifests.map((path) => fileByPlace("manifest", path, reader, project)));

  const others = [...loaded.entries.filter(wasRead), ...placed];
  const skills = skillsUnder(layout, reader, { paths, templates, allowEmpty }, others);
  const input = inputOf(config, project, skills.sources, [skills, loaded]);
  const isTold = (gap: Diagnostic): boolean =>
    skills.diagnostics.some((it) => it.code === gap.code && isWithin(gap.path, it.path));
  const gaps = project.gaps.filter((gap) => isNamed(gap.path) && !isTold(gap));
  return {
    ...withMore(input, { files: placed, findings: [...findings, ...gaps, ...skills.drift] }),
    scope: paths,
    beyond,
    isForeign,
  };
}

export function isUnderAny(fs: FileSystem, paths: string[]): (path: string) => boolean {
  const named = new Set(paths.flatMap((path) => [path, fs.canonical(path)]));
  return (path) => ancestors(path).some((place) => named.has(place));
}

/** The agents' files that are wanted, and what is wrong with them or with anything else that `isNamed`. */
function loadedByAgents(
  project: Project,
  isWanted: (entry: Entry) => boolean,
  isNamed: (path: string) => boolean = () => true,
): Loaded {
  const byChoice = groupBy(project.views().flatMap(({ entries }) => entries), isWanted);
  const unwanted = new Set(byChoice.get(false)?.map(({ path }) => path));
  const diagnostics = project.views().flatMap(({ diagnostics }) => diagnostics)
    .filter(({ code, path }) => !SAID_ONCE.includes(code) && !unwanted.has(path) && isNamed(path));
  return { entries: byChoice.get(true) ?? [], diagnostics };
}

/** Each real file is taken from the first load that has read it. */
function inputOf(config: Config, project: Project, sources: Source[], loads: Loaded[]): CheckInput {
  const read = loads.flatMap(({ entries }) => {
    const firsts = firstOfEach(entries.filter(wasRead), ({ realPath }) => realPath);
    return [...firsts.filter(isItem), ...ofKind(firsts, "instructions")];
  });
  const files = firstOfEach(read, ({ realPath }) => realPath).map((entry) => fileOfEntry(entry, project));

  // What keeps a file from being checked is an error, or a pipeline would pass while it checks less than it should.
  const failed = loads.flatMap(({ entries }) => entries).filter(isItem)
    .filter((entry) => entry.problem && kindOf(entry, config.fs) !== "instructions");
  const blocking = new Set(failed.map(({ problem }) => problem));
  const typed = new Set(sources.filter((it) => it.scope === "flag" || it.namedBy === "--pack").map(({ path }) => path));
  const isError = (finding: Diagnostic): boolean => {
    const { code, path } = finding;
    // An upload that could not be read whole is not one to keep.
    if ((code === "too-large" || code === "broken-link") && !config.fs.isOnDisk(path)) return true;
    if (code === "missing-path") return typed.has(path);
    if (code === "empty-source") return typed.has(path) && config.fs.isFolder(path);
    return blocking.has(finding) || (code === "broken-link" && (typed.has(path) || isSkillPath(path)));
  };
  const findings = loads.flatMap(({ diagnostics }) => diagnostics)
    .map((finding) => finding.severity === "warning" && isError(finding) ? withSeverity("error", finding) : finding);
  return { config, project, files, findings, scope: [], sources };
}

function withMore(input: CheckInput, more: Pick<CheckInput, "files" | "findings">): CheckInput {
  const files = firstOfEach([...input.files, ...more.files], ({ realPath }) => realPath);
  return { ...input, files, findings: [...input.findings, ...more.findings] };
}

function wasRead(entry: Entry): boolean {
  if (entry.kind === "instructions") return entry.content !== "" || entry.fate === "invalid";
  // A page that its agent takes for no subagent may well have been meant as one.
  if (entry.kind === "subagent" && entry.fate === "skipped" && !entry.problem && !entry.isOff) return true;
  return isItem(entry) && entry.fate !== "alias" && (entry.fate !== "skipped" || entry.drift !== undefined);
}

function fileOfEntry(entry: ItemEntry | InstructionEntry, project: Project): CheckedFile {
  const { kind, name, path, realPath, source } = entry;
  const file = { kind, name, path, realPath, source, isUnparsed: entry.fate === "invalid" };
  if (entry.kind === "instructions") {
    const isUnparsed = file.isUnparsed || !/\.(?:md[cx]?|cursorrules)$/i.test(path);
    return { ...file, name: project.nameOf(path), types: [entry.source.fileType ?? ".md", ".md"], isUnparsed };
  }
  const { dialect = {} } = entry.source;
  const isForgiven = dialect.isForgiving && !file.isUnparsed && !project.strictlyRead().has(realPath);
  return { ...file, kind: kindOf(entry, project.fs), dialect, isForgiven };
}

/** An agent may list a command or a rule among its skills. */
function kindOf({ kind, path }: ItemEntry, fs: FileSystem): DocumentKind {
  const role = kind === "skill" ? roleByPlace(fs, path) : undefined;
  return role && role !== "other" ? role : kind;
}

/** A file that no agent loads from where it is, such as a plugin's command. It is judged by what its place says. */
export function fileByPlace(kind: DocumentKind, path: string, reader: Reader, project: Project): CheckedFile {
  const types = [fileTypeOf(path), ".md"];
  const resolved = reader.fs.canonical(path);
  // Not even the name of a file that is refused may be told.
  const realPath = reader.refusal({ path, realPath: resolved }, types) ? path : resolved;
  const file = { kind, path, realPath, types, source: { path, reader } };
  if (kind === "instructions" || kind === "manifest") return { ...file, name: project.nameOf(path) };
  return { ...file, name: withoutMd(basename(path)), dialect: {}, isForgiven: true };
}
