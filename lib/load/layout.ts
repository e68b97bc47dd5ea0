/** Works out where to look: decides trust, asks each agent's profile, and applies trust and `--scope`. */

import { dirname, join, relative } from "node:path";
import { isHome } from "../fs/git.ts";
import { isSkillPath } from "../parse/dialect.ts";
import { readSettings, type Settings } from "../parse/settings.ts";
import { findPlaces, type Places } from "../trust/places.ts";
import { Trust, type TrustDecision } from "../trust/trust.ts";
import { INLINE_ROOT } from "../uploads/inline.ts";
import { type Diagnostic, diagnostic, DISCARD, type Report, withSeverity } from "../util/diagnostic.ts";
import { resolveTyped } from "../util/host.ts";
import { type AgentName, keepsScope, type Scope } from "../util/names.ts";
import { isWithin } from "../util/paths.ts";
import type { Config } from "./config.ts";
import {
  type AgentConfig,
  type InstructionSource,
  type InstructionSpec,
  type PackConfig,
  type Place,
  type ProfileContext,
  type Source,
  SOURCE_KINDS,
  type SourceSpec,
} from "./profile.ts";
import { SHARED_SKILLS, SKILLS, TEMPLATES } from "./walk_rules.ts";

export class Layout {
  readonly places: Places;
  readonly trust: Trust;
  readonly agents: Map<AgentName, AgentConfig>;
  /** Agent by agent and kind by kind, highest rank first. */
  readonly sources: Source[];
  /** Every settings file that was read. With the files themselves, they are all that a skill's fate depends on. */
  readonly settings: Settings[] = [];
  readonly pack?: PackConfig;
  readonly #readsProject: boolean;

  /** `despiteTrust` lists what an untrusted project would supply, still confined. */
  constructor(readonly config: Config, report: Report, despiteTrust: boolean = false) {
    const { fs, host, options, profiles } = config;
    const keeps = (...scopes: Scope[]): boolean => scopes.some((scope) => keepsScope(options, scope));
    const places = this.places = findPlaces(fs, host, keeps("user") ? report : DISCARD, config.confinedTo);
    const named = [...options.skills ?? [], ...options.templates ?? []].map((typed) => resolveTyped(host, typed));
    const approve = config.confinedTo ? "confined" : options.approve;
    const trust = this.trust = new Trust(fs, host, places, approve, report, {
      paths: named,
      readsProject: keeps("project"),
    });
    const readsProject = this.#readsProject = despiteTrust || trust.decision.level !== "untrusted";
    const withheld = new Set<string>();
    const withhold = (paths: string[]): void => paths.forEach((path) => fs.holdsAnything(path) && withheld.add(path));
    const settings: ProfileContext["settings"] = (scope, paths, reader) => {
      if (scope === "project" && !readsProject) withhold(paths);
      if (scope === "project" && !readsProject) return [];
      reader ??= scope === "project" ? trust.project : trust.open;
      const files = paths.flatMap((path) =>
        readSettings(reader, path, keeps(scope, "package") ? report : DISCARD) ?? []
      );
      this.settings.push(...files);
      return files.map((file) =>
        Object.assign(file, { scope, reader: trust.narrowed(reader, dirname(fs.canonical(file.path))) })
      );
    };

    this.agents = profiles({
      options,
      fs,
      host,
      places,
      trust,
      readsProject,
      isLocked: config.lock !== undefined,
      report,
      keeps,
      settings,
      withhold,
    });
    const listed = [...this.agents].flatMap(([agent, { sources }], index) => {
      const specs = [...index === 0 ? this.#flagSources() : [], ...this.#withoutUsersOwn(sources)];
      return SOURCE_KINDS.flatMap((kind) => specs.filter((spec) => spec.kind === kind))
        .map((spec) => this.toSource(spec, agent));
    }).filter(({ scope }) => scope === "pack" || keeps(scope)).filter((source) =>
      source.namedBy || !this.#isPastScope(source)
    );
    this.sources = listed.filter(({ fromProject }) => readsProject || !fromProject);
    this.pack = [...this.agents.values()].find(({ pack }) => pack)?.pack;

    if (!readsProject) withhold(listed.filter(({ fromProject }) => fromProject).map(({ path }) => path));
    if (withheld.size > 0) report(untrusted(trust.decision, host.cwd, [...withheld]));
    for (const { notes } of this.agents.values()) notes?.forEach(report);
  }

  toSource<T extends SourceSpec | InstructionSpec>(spec: T, agent: AgentName): T & Place {
    const { fromProject = spec.scope === "project", reader = fromProject ? this.trust.project : this.trust.open } =
      spec;
    return { ...spec, agent: spec.agent ?? agent, fromProject, reader } as T & Place;
  }

  /** Agent by agent, in the order of the prompt. */
  instructions(): InstructionSource[] {
    const { options } = this.config;
    return [...this.agents].flatMap(([agent, config]) =>
      config.instructions().map((spec) => this.toSource(spec, agent))
    )
      .filter((source) => keepsScope(options, source.scope) && !this.#isPastScope(source));
  }

  /** The instructions of some folders below cwd, folder by folder. */
  instructionsBelow(folders: string[]): InstructionSource[] {
    return this.#below(folders, (config, folder) => config.instructionsBelow(folder));
  }

  /** The skills of some folders below cwd. A repository among them that the user has denied supplies none. */
  sourcesBelow(folders: string[]): Source[] {
    const isTrusted = (folder: string): boolean =>
      this.#readsProject && this.trust.decisionFor(this.config.fs.canonical(folder)).level !== "untrusted";
    return this.#below(folders.filter(isTrusted), (config, below) => {
      const reader = this.trust.inFolder(below);
      return config.sourcesBelow?.(below).map((spec) => ({ ...spec, reader, below })) ?? [];
    });
  }

  isAboveRoot({ scope, path }: Pick<Place, "scope" | "path">): boolean {
    return scope === "project" && !this.places.withinProject.some((folder) => isWithin(folder, path));
  }

  #below<T extends SourceSpec | InstructionSpec>(
    folders: string[],
    specsOf: (config: AgentConfig, folder: string) => T[],
  ): (T & Place)[] {
    if (!keepsScope(this.config.options, "project")) return [];
    return folders.flatMap((folder) =>
      [...this.agents].flatMap(([agent, config]) => specsOf(config, folder).map((spec) => this.toSource(spec, agent)))
    );
  }

  /** What lies above a repository is the operator's or the user's, so `--scope project` alone does not reach it. */
  #isPastScope(place: Place): boolean {
    return this.places.isInRepository && !keepsScope(this.config.options, "user") && this.isAboveRoot(place);
  }

  #flagSources(): SourceSpec[] {
    const { fs, host, options } = this.config;
    const named = ([["skills", SKILLS], ["templates", TEMPLATES]] as const).flatMap(([kind, rules]) =>
      (options[kind] ?? []).map((typed): SourceSpec => {
        const path = resolveTyped(host, typed);
        // A loose file is just what the caller named, even if that is a link.
        const reader = fs.isFile(path) && !isSkillPath(path) ? this.trust.open : this.trust.named;
        return { kind, scope: "flag", rules, path, namedBy: `--${kind}`, reader };
      })
    );
    if (!options.inlineSkills) return named;
    return [
      { kind: "skills", scope: "flag", rules: SHARED_SKILLS, path: INLINE_ROOT, namedBy: "inlineSkills" },
      ...named,
    ];
  }

  /** A folder of the user's stays the user's, even when home is the working folder. */
  #withoutUsersOwn(specs: SourceSpec[]): SourceSpec[] {
    const { config: { fs, host }, places: { withinProject, home } } = this;
    const homeAsFound = withinProject.find((folder) => isHome(fs, host, folder));
    if (!homeAsFound || !home) return specs;
    const users = new Set(specs.filter(({ scope, namedBy }) => scope === "user" && !namedBy).map(({ path }) => path));
    const isUsers = ({ path }: SourceSpec): boolean => users.has(join(home, relative(homeAsFound, path)));
    return specs.filter((spec) => spec.scope !== "project" || spec.namedBy || !isUsers(spec));
  }
}

function untrusted({ decidedBy, remedy, byCaller }: TrustDecision, cwd: string, dropped: string[]): Diagnostic {
  const cause = `The project is untrusted (by ${decidedBy}), so these were left out: ${dropped.join(", ")}.`;
  return withSeverity(byCaller ? "info" : "warning", diagnostic("untrusted", cwd, cause, remedy));
}
