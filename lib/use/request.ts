/** Finds and reads the skill that a person or a model asks for: by its name, or by its location in the prompt. */

import { type Catalog, storeOf } from "../load/catalog.ts";
import { findSkill, itemNamed, offeredCommands, unknownName } from "../load/lookup.ts";
import { bareSkill, isVisible, type Skill } from "../parse/skill.ts";
import type { Template } from "../parse/template.ts";
import { type Diagnostic, orThrow, type Report } from "../util/diagnostic.ts";
import { hiddenTextFinding, withoutHiddenText } from "../util/hidden_text.ts";
import { resolveTyped } from "../util/host.ts";
import { xmlText } from "../util/markup.ts";
import { PathMap } from "../util/path_map.ts";
import { isSamePath } from "../util/paths.ts";
import { lineAt } from "../util/text.ts";
import { groupBy, once } from "../util/values.ts";
import { type SeenOptions, type UseMark, useMarks } from "./marks.ts";
import { withAnnounced } from "./waiting.ts";

/** Who is asking for a skill, and from where. */
export interface RequestOptions extends SeenOptions {
  /** `HOST=GUEST` pairs. */
  mapPath?: readonly string[];
  /** Refuses a skill that is hidden from the model, and never suggests one. */
  forModel?: boolean;
  /** The output of each command that an earlier answer gave as `pending`, and that the host has run. */
  outputs?: Readonly<Record<string, string>>;
}

export const REQUEST_KEYS = ["mapPath", "forModel", "outputs", "seen", "compacted"] as const;

/** One request, with all that was found wrong while it was met. */
export class SkillRequest {
  /** With the skills that the marks say were announced. */
  readonly catalog: Catalog;
  readonly paths: PathMap;
  readonly diagnostics: Diagnostic[] = [];
  readonly report: Report = (finding) => this.diagnostics.push(finding);
  readonly #invocations = once(() => groupBy(useMarks(this.options, ["invoked", "command"]), ({ name }) => name));

  /** `names` are all that it may ask for. */
  constructor(catalog: Catalog, names: readonly string[], readonly options: RequestOptions) {
    this.catalog = withAnnounced(catalog, names, options);
    this.paths = new PathMap(catalog.host, options.mapPath);
  }

  /** A command that the model is offered counts as a skill. So does one that the user has invoked, hidden or not. */
  skill(typed: string): Skill {
    const { catalog, paths, options: { forModel } } = this;
    const isOffered = (skill: Skill): boolean => !forModel || isVisible(skill) || !!this.invocationOf(skill);
    const exact = catalog.skills.find(({ name }) => name === typed);
    if (exact?.enabled && isOffered(exact)) return exact;

    const folderName = /(?:^|[\\/])([^\\/]+)[\\/]SKILL\.md$/.exec(typed)?.[1];
    const typedPath = resolveTyped(catalog.host, typed);
    const isSpelled = (text: string): boolean =>
      withoutHiddenText(text) === typed || withoutHiddenText(xmlText(text)) === typed;
    const mayBePath = /[\\/]/.test(typed);
    const isMeant = ({ name, path }: Skill): boolean =>
      isSamePath(path, typedPath) || isSpelled(name) || (mayBePath && [path, paths.apply(path)].some(isSpelled));

    const candidates = [...catalog.skills, ...offeredCommands(catalog), ...this.#invokedCommands()];
    const likely = itemNamed(candidates, folderName ?? typed);
    if (likely?.enabled && isOffered(likely) && (!folderName || isMeant(likely))) return likely;

    const offered = candidates.filter(isOffered);
    const meant = offered.find(isMeant);
    if (meant?.enabled) return meant;
    if (!forModel) return findSkill(catalog, meant?.name ?? typed);
    const [names, hint] = [offered.map(({ name }) => name), "Use a name from a listing or a search."];
    throw unknownName(catalog.host.cwd, "skill that a model may load", typed, names, hint);
  }

  /** The command that a skill stands in for, or else the skill itself. */
  itemOf(skill: Skill): Skill | Template {
    const entry = this.catalog.store.entryAt(skill.path);
    return entry?.kind === "template" ? entry.value! : skill;
  }

  /** The mark of the last time that the user invoked a skill, or the command that it stands in for. */
  invocationOf(skill: Skill): UseMark | undefined {
    const kind = "dir" in this.itemOf(skill) ? "invoked" : "command";
    return skill.enabled ? this.#invocations().get(skill.name)?.findLast((mark) => mark.kind === kind) : undefined;
  }

  /** Warns of each skill whose location no mapping covers. */
  reportUnmapped(skills: readonly Skill[]): void {
    this.paths.unmapped(skills.filter(({ path }) => this.catalog.store.isOnDisk(path))).forEach(this.report);
  }

  #invokedCommands(): Skill[] {
    return this.catalog.templates.filter(({ name }) =>
      this.#invocations().get(name)?.some((it) => it.kind === "command")
    )
      .map(({ name, description, path, scope }) => ({
        ...bareSkill(name, description, path, scope),
        disableModelInvocation: true,
      }));
  }

  /** The names of a skill's bundled files, relative to its folder. */
  files(skill: Skill): string[] {
    return this.catalog.store.bundledFiles(skill.path, this.report).map(({ name }) => name);
  }
}

/** The body of a skill or template, as written. */
export function loadBody(catalog: Catalog, item: { path: string }, report: Report): string {
  const body = orThrow(storeOf(catalog).body(item.path));
  if (hiddenTextFinding(item.path, body)) {
    const whole = orThrow(catalog.store.text(item.path));
    // A body is not always in its file word for word: TOML has escapes.
    const start = whole.lastIndexOf(body);
    report(hiddenTextFinding(item.path, body, lineAt(whole, Math.max(start, 0)))!);
  }
  return body;
}
