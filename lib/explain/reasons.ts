/** Entries of every kind, put into words. */

import { aliasReason, type Entry, isItem, type ItemEntry, type ItemKind, itemKindOf } from "../load/entry.ts";
import { quote } from "../util/text.ts";

/** A dead link or an unreadable folder stands in for whatever it would have held. */
export function shownKind(entry: Entry): ItemKind | "instructions" {
  return entry.kind === "path" ? itemKindOf(entry.source) : entry.kind;
}

/** All but the folders and files that a rule of the walk left out. */
export function filesAmong(entries: readonly Entry[]): Entry[] {
  const order = ["skill", "template", "subagent", "path", "instructions"];
  return entries.filter(({ kind, problem }) => kind !== "path" || problem)
    .sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
}

export function reasonOf(entry: Entry): string {
  const { fate, name, reason, problem } = entry;
  if (reason !== undefined && reason !== problem?.message) return reason;
  if (problem) {
    return fate === "skipped" && isItem(entry)
      ? problem.message
      : `${problem.code}${problem.line ? ` at line ${problem.line}` : ""}: ${problem.message}`;
  }
  if (entry.kind === "instructions") {
    if (entry.globs) return 'It is a rule for some files, and "skillroot context PATH" gives it for those.';
    return `Its text is in the prompt${entry.importer ? `, imported by ${entry.importer.path}` : ""}.`;
  }
  const item = entry as ItemEntry;
  const { winner } = item;
  if (!winner) return `It is the first with the name ${quote(name)}.${aliasNote(item)}${visibilityNote(item)}`;
  if (fate === "alias") return aliasReason(winner.path);
  return `${winner.path} (${winner.source.scope}) comes first and keeps the name. Rename or remove one.`;
}

function aliasNote({ alias, value }: ItemEntry): string {
  if (!alias) return "";
  return value && "alias" in value && value.alias
    ? ` It answers to ${quote(alias)} too.`
    : ` Its own name, ${quote(alias)}, is taken.`;
}

function visibilityNote(entry: ItemEntry): string {
  const { hiddenBecause, isNameOnly } = entry;
  if (isNameOnly && !hiddenBecause) return ' "skillOverrides" keeps its description out of the prompt.';
  if (entry.kind === "template" && entry.value?.modelInvocable) return " The model is offered it too.";
  const value = entry.kind === "skill" ? entry.value : undefined;
  if (value?.enabled === false) {
    return ' It is not in the prompt and cannot be shown until "enabled: false" is removed.';
  }
  if (hiddenBecause) return ` It is not in the prompt. ${hiddenBecause}`;
  return value?.disableModelInvocation ? ' It is not in the prompt until "disable-model-invocation" is removed.' : "";
}
