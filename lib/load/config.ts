/** Every option of a load, checked once. Nothing changes it afterwards. */

import { DISK, type FileSystem } from "../fs/file_system.ts";
import { filtersOf, type SkillFilter } from "../match/skill_filter.ts";
import { checkOptions } from "../options/check.ts";
import { CATALOG_KEYS } from "../options/table.ts";
import { assertFolder, createHost } from "../trust/places.ts";
import { withInlineSkills } from "../uploads/inline.ts";
import { withArchives } from "../uploads/mount.ts";
import type { Diagnostic } from "../util/diagnostic.ts";
import { type Host, resolveTyped } from "../util/host.ts";
import type { SourceOptions } from "../util/names.ts";
import { type LockFile, lockFileAt } from "./lock_file.ts";
import type { Profiles } from "./profile.ts";

/** A part of a catalog that a caller can do without. */
export type CatalogPart = "skills" | "templates" | "subagents" | "system" | "append" | "context";

/** Where to look, and which skills to keep. Each key but `without` and the host's is the flag of the same name. */
export interface CatalogOptions extends SourceOptions, Partial<Host> {
  /** Keeps only the skills that match one of these: globs on the name, or `tag:NAME`. */
  include?: readonly string[];
  /** More such lists. A skill must match one pattern of each. */
  includeEach?: readonly (readonly string[])[];
  /** Leaves out the skills that match one of these. It outranks `include`. */
  exclude?: readonly string[];
  /** A file that `skillroot index` wrote, to make searching quicker. */
  index?: string;
  /** Told of each diagnostic that the catalog gains after loading, as when its index turns out to be damaged. */
  onDiagnostic?: (diagnostic: Diagnostic) => void;
  /** A file that `skillroot lock` wrote. Only what it holds is served. */
  locked?: string;
  /** Parts that the caller supplies itself. They are not read, and so give no diagnostics. */
  without?: readonly CatalogPart[];
}

export interface Config {
  readonly host: Host;
  readonly fs: FileSystem;
  /** Without the host's parts. */
  readonly options: Readonly<CatalogOptions>;
  readonly profiles: Profiles;
  /** A skill is kept if each of them keeps it. */
  readonly filters: readonly SkillFilter[];
  readonly lock?: LockFile;
  /** What is wrong with an option, though a load can do without it. */
  readonly warnings?: readonly Diagnostic[];
  /** Takes this folder for the project's root, and reads it as one that is neither approved nor denied. */
  readonly confinedTo?: string;
}

export function createConfig(given: CatalogOptions, profiles: Profiles, fs: FileSystem = DISK): Config {
  const { cwd, realCwd: _, env, now, manualDir, ...options } = checkOptions(given, CATALOG_KEYS);
  const host = createHost({ cwd, env, now, manualDir });
  assertFolder(host.cwd, fs);
  const lock = options.locked === undefined ? undefined : lockFileAt(fs, resolveTyped(host, options.locked));
  const named = options.skills?.map((typed) => resolveTyped(host, typed)) ?? [];
  const withUploads = withInlineSkills(withArchives(fs, named), options.inlineSkills);
  return { host, fs: withUploads, options, profiles, filters: filtersOf(options, host.cwd), lock };
}

/** The same run with other options, for a look at what it did not read. It has no filter and no lock. */
export function reconfigured({ host, fs, profiles }: Config, options: SourceOptions, cwd: string = host.cwd): Config {
  return { host: cwd === host.cwd ? host : createHost({ ...host, cwd }), fs, options, profiles, filters: [] };
}

/** The same run, with its filters and lock, and some options changed. */
export function withOptions(
  config: Config,
  changes: SourceOptions & Pick<CatalogOptions, "without">,
): Config {
  return { ...config, options: { ...config.options, ...changes } };
}

export function wants({ options }: Config, part: CatalogPart): boolean {
  return !options.without?.includes(part);
}
