/**
 * How far the project is trusted, and the readers that follow from it.
 *
 * There is one rule. Until a project is approved, it supplies only what is really inside it, and of the type that its
 * name says. An approval is of one repository, and does not pass into another below it. A denial does.
 */

import { dirname, join } from "node:path";
import type { FileSystem } from "../fs/file_system.ts";
import { isRepository } from "../fs/git.ts";
import { Reader } from "../fs/reader.ts";
import { isSkillPath } from "../parse/dialect.ts";
import { readSettings } from "../parse/settings.ts";
import { DISCARD, orReport, type Report, usageError, valueOf } from "../util/diagnostic.ts";
import { type Host, variable } from "../util/host.ts";
import { ancestors, isWithin } from "../util/paths.ts";
import { quote } from "../util/text.ts";
import { memoized, once, textOrNull } from "../util/values.ts";
import { readGitConfig } from "./git_config.ts";
import { Ignores } from "./ignores.ts";
import type { Places } from "./places.ts";
import { readDecisions, trustKey, trustStorePath } from "./store.ts";

export interface TrustDecision {
  /** `default` loads the project's files but keeps them inside it; `approved` lifts that too. */
  level: "approved" | "default" | "untrusted";
  /** The flag, variable or file that decided; `null` if none did. */
  decidedBy: string | null;
  /** True if this very call decided, so that the outcome is no surprise to the caller. */
  byCaller: boolean;
  /** What would approve the project. */
  remedy: string;
}

const HOW_TO_APPROVE = 'If you trust this project, pass --approve or run "skillroot trust allow".';
const CONFINED: TrustDecision = {
  level: "default",
  decidedBy: null,
  byCaller: true,
  remedy: "Copy it into the project.",
};
const WRITABLE_BY_ALL = 0o002;

export class Trust {
  readonly decision: TrustDecision;
  /** For the user's own files. */
  readonly open: Reader;
  /** For the project's own folders, and for all that its settings and packages name. */
  readonly project: Reader;
  /** For the folders that `--skills` and `--templates` name. They may be uploads, so only this very call can approve them. */
  readonly named: Reader;
  readonly realRoot: string;
  /** All that git would ignore. Each ignore file is read once, so this is for the load itself. */
  readonly ignores: Ignores = this.currentIgnores();
  /** The same without the user's own ignore files, for an answer that must be alike on every machine. */
  readonly sharedIgnores: Ignores = new Ignores(this, () => ({}));
  readonly #stores: () => { path: string; decisions?: Map<string, boolean> }[];
  /** The repositories in the project that the user has denied. A flag or variable outranks the store. */
  readonly #denied: string[];

  /** The real root of the repository that holds a real folder, if one does. */
  readonly repositoryOf: (folder: string) => string | undefined = memoized((folder) => {
    if (isRepository(this.fs, this.host, folder)) return folder;
    return folder === dirname(folder) ? undefined : this.repositoryOf(dirname(folder));
  });

  constructor(
    readonly fs: FileSystem,
    readonly host: Host,
    readonly places: Places,
    approve?: boolean | "confined",
    report: Report = DISCARD,
    /** The paths that `--skills` and `--templates` name, and whether the call reads the project beside them. */
    flags: { paths: string[]; readsProject: boolean } = { paths: [], readsProject: false },
  ) {
    this.realRoot = fs.canonical(places.projectRoot);
    const callers = approve === "confined" ? CONFINED : callersDecision(host, approve);
    this.#stores = once(() =>
      (approve === "confined" ? [] : places.userFolders).map(trustStorePath)
        .map((path) => ({ path, decisions: orReport(readDecisions(fs, path), callers ? DISCARD : report) }))
    );
    this.decision = callers ?? this.#storedDecision(fs.canonical(host.cwd)) ?? this.#defaultDecision();
    this.#denied = (callers ? [] : this.#stores()).flatMap(({ decisions = [] }) => [...decisions])
      .filter(([folder, isAllowed]) => !isAllowed && this.#nestedRepository(folder) === folder)
      .map(([folder]) => folder);
    this.open = new Reader(fs);
    this.project = this.#readerFor(this.realRoot, "the project", this.decision);
    this.named = approve === true ? this.open : this.#readerForNamed(flags.paths, flags.readsProject);
  }

  /** For a read after the load. A server may keep its catalog long after a line has been added. */
  currentIgnores(): Ignores {
    return new Ignores(this, memoized((root) => readGitConfig(this.fs, this.host, this.places.home, root)));
  }

  get isApproved(): boolean {
    return this.decision.level === "approved";
  }

  /** For what a folder at, above or below cwd supplies. Even one that is a link to elsewhere is the project's doing. */
  inFolder(folder: string): Reader {
    const real = this.fs.canonical(folder);
    const nested = this.#nestedRepository(real);
    if (nested) return this.#readerFor(nested, "its repository", this.decisionFor(nested));
    // Work in home does not put all of home inside each download there.
    const isBelowHome = real !== this.realRoot && isWithin(this.realRoot, real) && this.#holdsHome();
    if (isBelowHome) return this.#readerFor(real, "the folder that holds it", this.decision);
    if (isWithin(this.realRoot, real) || !this.places.upwards.includes(folder)) return this.project;
    const { confinement } = this.#readerFor(real, "the folder that holds it", this.decision);
    const ownFilesOnly = ((valueOf(this.fs.stat(real))?.mode ?? 0) & WRITABLE_BY_ALL) !== 0;
    return new Reader(this.fs, { roots: confinement.roots, ownFilesOnly });
  }

  /** For what a file in a real folder imports or names. Approval does not pass into a nested repository. */
  narrowed(reader: Reader, folder: string): Reader {
    return reader.confinement.rootsOfLink && this.#nestedRepository(folder) ? this.inFolder(folder) : reader;
  }

  /** For a checkout beside cwd. One that a repository supplies, perhaps as a link, stays inside that repository. */
  beside(checkout: string): Reader {
    const [repository, real] = [this.repositoryOf(this.fs.canonical(dirname(checkout))), this.fs.canonical(checkout)];
    if (repository && !isWithin(repository, real)) return this.#readerFor(repository, "the project", this.decision);
    return this.#readerFor(real, "the pack's checkout", this.decision);
  }

  /** For the main checkout of the project's worktree, by that checkout's own trust; `undefined` if it is denied. */
  ofCheckout(root: string): Reader | undefined {
    const decision = this.decision.byCaller ? this.decision : this.#storedDecision(root) ?? this.#defaultDecision();
    return decision.level === "untrusted" ? undefined : this.#readerFor(root, "the main checkout", decision);
  }

  /** The decision for a real folder of the project, which may lie in a repository of its own. */
  readonly decisionFor: (folder: string) => TrustDecision = memoized((folder) => {
    const nested = this.#nestedRepository(folder);
    if (!nested || this.decision.level === "untrusted") return this.decision;
    const remedy = `If you trust that repository, run "skillroot trust allow -C ${nested}".`;
    const { level = "default", decidedBy = null } = this.#storedDecision(nested) ?? {};
    return { level, decidedBy, byCaller: false, remedy };
  });

  #holdsHome(): boolean {
    const { home, isInRepository } = this.places;
    return !isInRepository && home !== undefined && isWithin(this.realRoot, this.fs.canonical(home));
  }

  #nestedRepository(realFolder: string): string | undefined {
    if (!isWithin(this.realRoot, realFolder) || realFolder === this.realRoot) return undefined;
    const repository = this.repositoryOf(realFolder);
    return repository && repository !== this.realRoot && isWithin(this.realRoot, repository) ? repository : undefined;
  }

  #readerForNamed(paths: string[], readsProject: boolean): Reader {
    const { fs, realRoot } = this;
    // A named `SKILL.md` stands for its folder, wherever that really is.
    const places = paths.flatMap((path) => isSkillPath(path) ? [dirname(path), dirname(fs.canonical(path))] : path);
    const folders = places.map((path) => fs.canonical(path));
    // Work in home, or at the top of the disk, does not open all of that to an upload.
    const isProject = this.decision.level !== "untrusted" && !this.#holdsHome() && realRoot !== dirname(realRoot);
    const denied = this.#denied.filter((root) => !folders.some((it) => isWithin(root, it) || isWithin(it, root)));
    if (readsProject && isProject) folders.push(realRoot);
    const remedy = "Name the folder that it leads to with a second --skills or --templates, or pass --approve.";
    return new Reader(fs, {
      roots: { folders, supplier: "A named folder", name: "all that this call reads", remedy },
      denied,
    });
  }

  #readerFor(root: string, name: string, { level, remedy }: TrustDecision): Reader {
    const below = this.#denied.filter((folder) => folder !== root && isWithin(root, folder));
    const denied = below.length > 0 ? below : undefined;
    if (level !== "approved") return new Reader(this.fs, { roots: { folders: [root], name, remedy }, denied });
    return new Reader(this.fs, {
      denied,
      rootsOfLink: (link) =>
        this.#nestedRepository(dirname(link)) ? this.inFolder(dirname(link)).confinement.roots : undefined,
    });
  }

  /** The nearest entry at or above `start`. Between the two stores, a denial wins. */
  #storedDecision(start: string): TrustDecision | undefined {
    const stores = this.#stores();
    const decided = (level: TrustDecision["level"], path: string, canAllow: boolean): TrustDecision => {
      // `trust allow` writes only the first store, and cannot outvote another or repair one.
      const remedy = canAllow ? HOW_TO_APPROVE : `If you trust this project, pass --approve or edit ${path}.`;
      return { level, decidedBy: path, byCaller: false, remedy };
    };
    const broken = stores.find(({ decisions }) => !decisions);
    if (broken) return decided("untrusted", broken.path, false);
    for (const folder of ancestors(start)) {
      const store = (answer: boolean): string | undefined =>
        stores.find(({ decisions }) => decisions!.get(trustKey(folder)) === answer)?.path;
      const [denying, allowing] = [store(false), store(true)];
      if (denying) return decided("untrusted", denying, denying === stores[0].path);
      if (allowing && isWithin(this.repositoryOf(start) ?? folder, folder)) return decided("approved", allowing, true);
    }
  }

  /** pi's `defaultProjectTrust` holds for every agent. A value that is unknown, or cannot be read, distrusts. */
  #defaultDecision(): TrustDecision {
    const decidedBy = this.places.userFolders.map((folder) => join(folder, "settings.json")).find((path) => {
      const value = readSettings(new Reader(this.fs), path, DISCARD)?.restriction(["defaultProjectTrust"]);
      return value !== undefined && !/^(?:ask|always)$/i.test(textOrNull(value) ?? "");
    }) ?? null;
    return { level: decidedBy ? "untrusted" : "default", decidedBy, byCaller: false, remedy: HOW_TO_APPROVE };
  }
}

function callersDecision(host: Host, approve: boolean | undefined): TrustDecision | undefined {
  const decided = (isApproved: boolean, decidedBy: string): TrustDecision => (
    { level: isApproved ? "approved" : "untrusted", decidedBy, byCaller: true, remedy: "Pass --approve to trust it." }
  );
  if (approve !== undefined) return decided(approve, approve ? "--approve" : "--no-approve");
  const value = variable(host, "SKILLROOT_TRUST");
  if (value === undefined) return undefined;
  const word = value.trim().toLowerCase();
  if (word === "always" || word === "never") return decided(word === "always", `SKILLROOT_TRUST=${word}`);
  throw usageError(host.cwd, `SKILLROOT_TRUST is ${quote(value)}.`, 'Set it to "always" or "never", or unset it.');
}

export function describeTrust({ level, decidedBy, remedy }: TrustDecision): string {
  if (level === "default") return "The project is trusted by default, but may not supply files from outside itself.";
  return `The project is ${level}, by ${decidedBy}.${level === "untrusted" ? ` ${remedy}` : ""}`;
}
