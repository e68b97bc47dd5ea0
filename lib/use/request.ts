/** Finds and reads the skill that a person or a model asks for: by its name, or by its location in the prompt. */

import { type Catalog, storeOf } from "../load/catalog.ts";
import { findSkill, itemNamed, offeredCommands, unknownName } from "../load/lookup.ts";
import { isVisible, type Skill } from "../parse/skill.ts";
import { type Diagnostic, orThrow, type Report } from "../util/diagnostic.ts";
import { hiddenTextFinding, withoutHiddenText } from "../util/hidden_text.ts";
import { resolveTyped } from "../util/host.ts";
import { xmlText } from "../util/markup.ts";
import { PathMap } from "../util/path_map.ts";
import { isSamePath } from "../util/paths.ts";
import { lineAt } from "../util/text.ts";
import type { SeenOptions } from "./marks.ts";
import { withAnnounced } from "./waiting.ts";

/** Who is asking for a skill, and from where. */
export interface RequestOptions extends SeenOptions {
  /** `HOST=GUEST` pairs. */
  mapPath?: readonly string[];
  /** Refuses a skill that is hidden from the model, and never suggests one. */
  forModel?: boolean;
}

export const REQUEST_KEYS = ["mapPath", "forModel", "seen", "compacted"] as const;

/** One request, with all that was found wrong while it was met. */
export class SkillRequest {
  /** With the skills that the marks say were announced. */
  readonly catalog: Catalog;
  readonly paths: PathMap;
  readonly diagnostics: Diagnostic[] = [];
  readonly report: Report = (finding) => this.diagnostics.push(finding);

  /** `names` are all that it may ask for. */
  constructor(catalog: Catalog, names: readonly string[], readonly options: RequestOptions) {
    this.catalog = withAnnounced(catalog, names, options);
    this.paths = new PathMap(catalog.host, options.mapPath);
  }

  /** A command that the model is offered counts as a skill. `alsoOffered` names hidden skills that it may have. */
  skill(typed: string, alsoOffered: readonly string[] = []): Skill {
    const { catalog, paths, options: { forModel } } = this;
    const isOffered = (skill: Skill): boolean =>
      !forModel || isVisible(skill) || (skill.enabled && alsoOffered.includes(skill.name));
    const folderName = /(?:^|[\\/])([^\\/]+)[\\/]SKILL\.md$/.exec(typed)?.[1];
    const typedPath = resolveTyped(catalog.host, typed);
    const isSpelled = (text: string): boolean =>
      withoutHiddenText(text) === typed || withoutHiddenText(xmlText(text)) === typed;
    const mayBePath = /[\\/]/.test(typed);
    const isMeant = ({ name, path }: Skill): boolean =>
      isSamePath(path, typedPath) || isSpelled(name) || (mayBePath && [path, paths.apply(path)].some(isSpelled));

    const candidates = [...catalog.skills, ...offeredCommands(catalog)];
    const likely = itemNamed(candidates, folderName ?? typed);
    if (likely?.enabled && isOffered(likely) && (!folderName || isMeant(likely))) return likely;

    const offered = candidates.filter(isOffered);
    const meant = offered.find(isMeant);
    if (meant?.enabled) return meant;
    if (!forModel) return findSkill(catalog, meant?.name ?? typed);
    const [names, hint] = [offered.map(({ name }) => name), "Use a name from a listing or a search."];
    throw unknownName(catalog.host.cwd, "skill that a model may load", typed, names, hint);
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
