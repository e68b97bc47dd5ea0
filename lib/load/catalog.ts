/** What a load gives, and the store through which everything in it is read. */

import { basename, dirname, resolve } from "node:path";
import type { SkillFilter } from "../match/skill_filter.ts";
import { isSkillFileName, isSkillPath, placeName, splitText } from "../parse/dialect.ts";
import type { Skill } from "../parse/skill.ts";
import type { Subagent } from "../parse/subagent.ts";
import type { Template } from "../parse/template.ts";
import type { TermCache } from "../search/term_cache.ts";
import {
  type Diagnostic,
  diagnostic,
  Failure,
  failure,
  orReport,
  type Report,
  SkillrootError,
} from "../util/diagnostic.ts";
import type { Host } from "../util/host.ts";
import { MAX_BUNDLED_FILE_BYTES, MAX_FILE_BYTES } from "../util/limits.ts";
import { decodeText } from "../util/text.ts";
import { once } from "../util/values.ts";
import { type SkillFile, SkillFolder } from "./bundled.ts";
import type { Config } from "./config.ts";
import {
  type Entry,
  type InstructionEntry,
  type InstructionFile,
  isItem,
  type ItemEntry,
  ofKind,
  type SkillEntry,
} from "./entry.ts";
import { leftOutPlaces } from "./filter.ts";
import { loadInstructions, type LockGuard } from "./instructions.ts";
import type { Layout } from "./layout.ts";
import type { Pack, Source } from "./profile.ts";
import type { Resolution } from "./resolve.ts";
import type { Scan } from "./scan.ts";
import type { Verifier } from "./verify.ts";
import { SKILLS } from "./walk_rules.ts";

/**
 * A snapshot of all that was found, as plain data. Bodies are not in it; they are read on demand.
 *
 * A copy with other skills, `{ ...catalog, skills }`, works wherever a catalog does, and shares its search index.
 */
export interface Catalog {
  /** The active skills, in precedence order. */
  skills: Skill[];
  /** The active templates, in precedence order. */
  templates: Template[];
  /** The active subagents, in precedence order. */
  subagents: Subagent[];
  /** The context files, in the order in which the prompt has them. */
  contextFiles: InstructionFile[];
  /** The `SYSTEM.md` that applies. */
  systemPrompt?: InstructionFile;
  /** The `APPEND_SYSTEM.md` that applies. */
  appendSystemPrompt?: InstructionFile;
  /** The skill pack that is live. */
  pack: Pack | null;
  /** In discovery order. With an index file, a `stale-index` may join them later. */
  diagnostics: Diagnostic[];
  /** The working folder, environment and clock that it was loaded with. */
  host: Host;
  /** For skillroot's own use. Keep it when you copy a catalog. */
  readonly store: Store;
}

/** All that a load read, before it was filtered and verified. Any number of catalogs can be made of it. */
export interface LoadedFiles {
  layout: Layout;
  scans: readonly Scan[];
  resolved: Resolution;
  instructions: InstructionEntry[];
  /** What was noticed before the entries were resolved, and after. */
  diagnostics: { before: Diagnostic[]; after: Diagnostic[] };
  verifier?: Verifier;
  /** What the catalogs of one load share for searching. */
  search: { cache?: TermCache; isIndexUnusable?: boolean };
  /** True if the inline skills are one tenant's, while `search` is shared with others. */
  hasOwnRows?: boolean;
}

/**
 * Knows each file that a catalog may serve, by its path. So a skill can be copied, cloned or sent as JSON, and is still
 * read under the same confinement, filters and lock.
 *
 * @internal
 */
export class Store {
  readonly #active = once(() =>
    new Map(this.entries.filter(isItem).filter(({ fate }) => fate === "active").map((entry) => [entry.path, entry]))
  );
  readonly #isLeftOut = once(() => leftOutPlaces(this.entries));
  /** A nested skill that is off is still locked as its parent's files, since that may differ by machine. */
  readonly #isOff = once(() => {
    const served = new Set(Array.from(this.#active().values(), ({ realPath }) => realPath));
    const isOff = ({ isOff, value, realPath }: SkillEntry): boolean =>
      isOff ? !served.has(realPath) : value?.enabled === false;
    return leftOutPlaces(this.entries, (skill) => skill.enclosing !== undefined && isOff(skill));
  });

  constructor(
    readonly loaded: LoadedFiles,
    /** Every file that was found, with its fate, in discovery order. */
    readonly entries: readonly Entry[],
    /** All that have narrowed it. */
    readonly filters: readonly SkillFilter[],
    /** The active skills as the load gave them, whatever a caller has since done to its own list. */
    readonly skills: readonly Skill[],
  ) {}

  get layout(): Layout {
    return this.loaded.layout;
  }

  get verifier(): Verifier | undefined {
    return this.loaded.verifier;
  }

  get config(): Config {
    return this.layout.config;
  }

  /** A catalog is sure to be logged some day, and the store knows of files that were left out. */
  toJSON(): undefined {
    return undefined;
  }

  entryAt(path: string): ItemEntry | undefined {
    return this.#active().get(path);
  }

  /** False for a skill from an archive or from `inlineSkills`, which only skillroot can open. */
  isOnDisk(path: string): boolean {
    return (this.entryAt(path)?.source.reader.fs ?? this.config.fs).isOnDisk(path);
  }

  /** The file of a skill, template or subagent. */
  bytes(path: string, limit: number = MAX_FILE_BYTES): Uint8Array | Failure {
    const entry = this.#servable(path);
    return entry instanceof Failure ? entry : this.#verified(entry, entry.source.reader.bytes(path, limit));
  }

  /** Under a lock, a skill's text is given only while all of its files are as they were locked. */
  text(path: string): string | Failure {
    const [bytes, entry] = [this.bytes(path), this.entryAt(path)];
    if (bytes instanceof Failure) return bytes;
    const [drift] = (entry?.kind === "skill" && this.verifier?.folderDrift(entry, this.#isLeftOut())) || [];
    return drift ? new Failure(drift) : decodeText(bytes, path);
  }

  body(path: string): string | Failure {
    const text = this.text(path);
    const whole = text instanceof Failure ? text : splitText(text, path, this.entryAt(path)?.source.dialect);
    return whole instanceof Failure ? whole : whole.body;
  }

  /** A skill's bundled files, without those of a nested skill that is left out, and those that the lock lacks. */
  bundledFiles(path: string, report: Report): SkillFile[] {
    const entry = orReport(this.#servable(path), report);
    if (!entry) return [];
    const isLocked = ({ name }: SkillFile): boolean => !this.verifier || !!this.verifier.digestFor(entry, name);
    const ofOwn: Report = (finding) => this.#isLeftOut()(finding.path) || report(finding);
    return new SkillFolder(entry, entry.source, this.layout.trust.currentIgnores()).bundled(ofOwn)
      .filter((file) => this.#isChosen(file) && isLocked(file));
  }

  /** `undefined` if `name` is no bundled file, whether or not something is there. */
  bundledBytes(path: string, name: string, limit: number = MAX_BUNDLED_FILE_BYTES): Uint8Array | Failure | undefined {
    if (name === basename(path) && isSkillFileName(name)) return this.bytes(path, limit);
    const entry = this.#servable(path);
    if (entry instanceof Failure) return entry;
    const file = new SkillFolder(entry, entry.source, this.layout.trust.currentIgnores()).find(name);
    return file && this.#isChosen(file) ? this.fileBytes(path, file, limit) : undefined;
  }

  /** A file that `bundledFiles` has just listed. */
  fileBytes(path: string, file: SkillFile, limit: number = MAX_BUNDLED_FILE_BYTES): Uint8Array | Failure {
    const entry = this.#servable(path);
    return entry instanceof Failure
      ? entry
      : this.#verified(entry, entry.source.reader.bytes(file, limit, "any"), file);
  }

  /** The instructions of some folders below cwd, under the same trust and lock. */
  instructionsBelow(
    folders: string[],
    report: Report,
    guard: LockGuard | undefined = this.verifier,
  ): InstructionEntry[] {
    const earlier = ofKind(this.entries, "instructions");
    return loadInstructions(this.layout.instructionsBelow(folders), this.layout, report, { guard, earlier });
  }

  #isChosen({ path, realPath }: SkillFile): boolean {
    return ![path, realPath].some((place) => this.#isLeftOut()(place) || this.#isOff()(place));
  }

  #verified(entry: ItemEntry, bytes: Uint8Array | Failure, file?: SkillFile): Uint8Array | Failure {
    const drift = !(bytes instanceof Failure) && this.verifier?.fileDrift(entry, bytes, file);
    return drift ? new Failure(drift) : bytes;
  }

  /** A path that the store does not know is the caller's own word, which counts only where nothing is restricted. */
  #servable(path: string): ItemEntry | Failure {
    const known = this.entryAt(path);
    if (known) return known;
    const { sources, trust } = this.layout;
    const readsAClone = sources.some(({ scope, reader }) => scope !== "flag" && reader.confinement.roots);
    if (this.verifier || this.filters.length > 0 || readsAClone) {
      const hint = 'Load it with the option "skills", so that it is judged as the others are.';
      return failure("unknown-name", path, "The catalog did not load this file, or has left it out.", hint);
    }
    const source: Source = {
      kind: "skills",
      scope: "flag",
      agent: "pi",
      fromProject: false,
      path,
      rules: SKILLS,
      reader: trust.open,
    };
    const file = { path, realPath: path, dir: dirname(path), size: 0, ownsFolder: isSkillPath(path) };
    return { ...file, kind: "skill", name: placeName(file), fate: "active", source };
  }
}

/** A caller in plain JavaScript has no compiler to catch a wrong argument, or a catalog that went through JSON. */
export function storeOf(catalog: Catalog): Store {
  if (catalog?.store instanceof Store) return catalog.store;
  const cause = 'The argument "catalog" is no catalog.';
  const hint = "Pass what loadCatalog gave, or a copy of it made with { ...catalog }.";
  throw new SkillrootError(2, diagnostic("invalid-options", resolve("."), cause, hint));
}
