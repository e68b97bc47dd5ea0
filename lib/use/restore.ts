/** What comes back after a compaction: the skills and commands that were used last. Nothing is run or attached again. */

import type { Catalog } from "../load/catalog.ts";
import { offeredCommands } from "../load/lookup.ts";
import { isVisible, type Skill } from "../parse/skill.ts";
import type { Template } from "../parse/template.ts";
import { type Report, SkillrootError } from "../util/diagnostic.ts";
import { inertText } from "../util/markup.ts";
import { abridged, estimateTokens } from "../util/text.ts";
import { once } from "../util/values.ts";
import { argumentsOf, type TypedArguments } from "./arguments.ts";
import { type UseMark, useMarks } from "./marks.ts";
import { type RequestOptions, SkillRequest } from "./request.ts";
import { useOf, wholeSkillText } from "./skill_text.ts";

const RESTORED_TOKENS = 25_000;
/** Once this many have not fitted, the room is taken as used up, and no older one is read. */
const MOST_MISFITS = 20;
const LONGEST_ARGUMENTS = 1000;

/** Each one's text by its name, in the order of their last use. One that does not fit gets a line in its place. */
export function restoredTexts(
  catalog: Catalog,
  { compacted, mapPath }: RequestOptions,
  preloaded: ReadonlyMap<string, string>,
  report: Report,
): Map<string, string> {
  const marks = useMarks({ compacted });
  if (marks.length === 0) return new Map();
  const request = new SkillRequest(catalog, marks.map(({ name }) => name), { compacted, mapPath });
  const restored: [name: string, text: string][] = [];
  let [room, misfits] = [RESTORED_TOKENS, 0];
  for (const [item, typed = { line: "" }] of latestUses(request, marks)) {
    // A fork had a conversation of its own, and is no work of this one.
    if (item.fork || (preloaded.has(item.name) && !typed.line.trim())) continue;
    const text = textIfReadable(request, item, typed);
    if (text === undefined) continue;
    const fits = estimateTokens(text) <= room;
    const kept = fits ? text : reminderOf(item.name, typed);
    room -= estimateTokens(kept);
    restored.push([item.name, kept]);
    if (!fits && ++misfits === MOST_MISFITS) break;
  }
  request.diagnostics.filter(({ code }) => code !== "not-pending").forEach(report);
  return new Map(restored.reverse());
}

/** Newest first, each with the last arguments that it was given. */
function latestUses(request: SkillRequest, marks: UseMark[]): Map<Skill | Template, TypedArguments | undefined> {
  const { catalog } = request;
  const byName = <T extends { name: string }>(items: T[]): Map<string, T> => new Map(items.map((it) => [it.name, it]));
  const [skills, templates] = [byName(catalog.skills), byName(catalog.templates)];
  const offered = once(() => byName(offeredCommands(catalog)));
  const itemOf = ({ kind, name }: UseMark): Skill | Template | undefined => {
    const skill = skills.get(name);
    if (kind === "command") return templates.get(name);
    if (kind === "invoked") return skill?.enabled ? skill : undefined;
    if (skill) return isVisible(skill) ? skill : undefined;
    return offered().has(name) ? templates.get(name) : undefined;
  };

  const uses = new Map<Skill | Template, TypedArguments | undefined>();
  for (const mark of marks.toReversed()) {
    const item = itemOf(mark);
    if (item) uses.set(item, uses.get(item) ?? mark.typed);
  }
  return uses;
}

function reminderOf(name: string, typed: TypedArguments): string {
  const call = JSON.stringify({ name, arguments: abridged(argumentsOf(typed).typed, LONGEST_ARGUMENTS) });
  return inertText(`[This one did not fit here. To go on with it, call load_skill again: ${call}]`);
}

function textIfReadable(request: SkillRequest, item: Skill | Template, typed: TypedArguments): string | undefined {
  try {
    return wholeSkillText(request, useOf(request, item, typed, true));
  } catch (error) {
    if (!(error instanceof SkillrootError)) throw error;
  }
}
