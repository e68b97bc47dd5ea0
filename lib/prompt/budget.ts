/**
 * Fits the skills section into a number of bytes.
 *
 * First it settles who is listed. Pins and a query's best matches are whole, and every other description is at its
 * shortest. The least wanted group then loses its descriptions, where the form allows, and then its skills, before the
 * next group loses anything. Last, the bytes that remain go back to the descriptions. The list keeps its order.
 */

import { type Diagnostic, diagnostic, SkillrootError, withSeverity } from "../util/diagnostic.ts";
import { withoutHiddenText } from "../util/hidden_text.ts";
import { byteLength, BYTES_PER_TOKEN, firstCharacters, plural } from "../util/text.ts";
import { once } from "../util/values.ts";
import type { ListedSkill, Listing } from "./listing.ts";

const SHORTEST_DESCRIPTION = 80;
/** The least that is kept of the part that says when to use a skill. */
const SHORTEST_WHEN = 60;
/** This many of a query's matches keep their whole description. */
const BEST_MATCHES = 5;
/** This many keep a description before any further match is named. A long request matches most skills a little. */
const CLOSE_MATCHES = 20;
/** In place of a length, for a name with no description. */
const BARE = 0;

const AFTER_A_CLAUSE = String.raw`(?<=[.!?;:,)|—–-]\s{1,2}|[\n。；])`;
const LEAD_IN = "(?:always |also |only |must |auto-)?(?:(?:this|the) skill |it )?(?:(?:should|must) be |is )?";
const USE = String.raw`(?:us(?:e|ed|eful)|appl(?:y|ies)|invoke|activate|load|trigger)[sd]?(?: [\w-]+){0,3}? `;
const WHEN = String.raw`(?:when|whenever|if|for|on|to|before|after|proactively)\b`;
const OTHER_TURNS = String.raw`triggers?:|when(?:ever)? (?:to use|the user|users?|you|asked)\b|当用户|适用于|触发`;
/** Where a description turns from what a skill does to when to use it. */
const whenToUse = once(() => new RegExp(`${AFTER_A_CLAUSE}(?:${LEAD_IN}${USE}${WHEN}|${OTHER_TURNS})`, "i"));

/** A skill as it is listed so far. */
class BudgetItem {
  shown: ListedSkill;
  bytes = 0;
  isOmitted = false;

  /** `heading` is that of its run, which costs its bytes for as long as any of its skills is listed. */
  constructor(
    readonly listing: Listing,
    readonly whole: ListedSkill,
    readonly heading: { bytes: number; skills: number },
  ) {
    this.shown = whole;
    heading.skills++;
  }

  bytesAt(length: number): number {
    return byteLength(this.listing.entry(this.#at(length)));
  }

  /** Gives it a description of about `length` characters, and returns the bytes that this adds. */
  cutTo(length: number): number {
    const before = this.bytes;
    this.shown = this.#at(length);
    this.bytes = byteLength(this.listing.entry(this.shown));
    return this.bytes - before;
  }

  #at(length: number): ListedSkill {
    const description = length === BARE ? undefined : shorten(this.whole.description!, length);
    return description === this.whole.description ? this.whole : { ...this.whole, description };
  }
}

/** `skills` are in precedence order, and `relevant` has the names of a query's matches, best first. */
export function fitToBudget(
  listing: Listing,
  skills: readonly ListedSkill[],
  budget: number,
  pins: ReadonlySet<string>,
  relevant: string[],
): { listed: ListedSkill[]; omitted: string[]; bare: number; finding: Diagnostic } {
  const limit = budget * BYTES_PER_TOKEN;
  let heading = { bytes: 0, skills: 0 };
  const items = skills.map((skill, index) => {
    if (skill.heading !== skills[index - 1]?.heading) heading = { bytes: byteLength(skill.heading!), skills: 0 };
    return new BudgetItem(listing, skill, heading);
  });
  for (const item of items) item.cutTo(pins.has(item.whole.name) ? Infinity : SHORTEST_DESCRIPTION);
  const leastWantedFirst = groupsToCut(items, limit - byteLength(listing.write([], items.length)), pins, relevant);

  let [omitted, bare, needed] = [0, 0, Infinity];
  let used = totalBytes(items) + totalBytes([...new Set(items.map(({ heading }) => heading))]);
  const fits = (): boolean => (needed = Math.min(needed, used + byteLength(listing.write([], omitted, bare)))) <= limit;
  for (const group of leastWantedFirst) {
    for (const item of listing.isCompact ? group : []) {
      if (fits()) break;
      used += item.cutTo(BARE);
      bare++;
    }
    for (const item of group) {
      if (fits()) break;
      used -= item.bytes + (--item.heading.skills === 0 ? item.heading.bytes : 0);
      item.isOmitted = true;
      omitted++;
      if (listing.isCompact) bare--;
    }
  }
  const { cwd } = listing.build.catalog.host;
  if (!fits()) {
    const cause = `A budget of ${plural(budget, "token")} cannot hold the wrapper${pins.size ? " and the pins" : ""}.`;
    const hint = `Raise it to at least ${Math.ceil(needed / BYTES_PER_TOKEN)}.`;
    throw new SkillrootError(1, diagnostic("over-budget", cwd, cause, hint));
  }

  const shortened = (): BudgetItem[] =>
    leastWantedFirst.flat().filter(({ isOmitted, shown, whole }) => !isOmitted && shown.description && shown !== whole);
  lengthenEvenly(shortened().reverse(), limit - needed);
  const cause = `To fit ${plural(budget, "token")}, the prompt shortens ${plural(shortened().length, "description")}` +
    `${bare > 0 ? `, gives ${plural(bare, "bare name")}` : ""} and leaves out ${plural(omitted, "skill")}.`;
  const finding = diagnostic("over-budget", cwd, cause, "Raise --budget, or steer it with --pin and --query.");
  return {
    listed: items.filter(({ isOmitted }) => !isOmitted).map(({ shown }) => shown),
    omitted: items.filter(({ isOmitted }) => isOmitted).map(({ whole }) => whole.name),
    bare,
    finding: omitted + bare > 0 ? finding : withSeverity("info", finding),
  };
}

/** The groups, and the skills in each, in the order in which they lose. Best matches that fit `room` are made whole. */
function groupsToCut(items: BudgetItem[], room: number, pins: ReadonlySet<string>, relevant: string[]): BudgetItem[][] {
  const others = new Map(items.filter(({ whole }) => !pins.has(whole.name)).map((item) => [item.whole.name, item]));
  const matches = relevant.flatMap((name) => others.get(name) ?? []);
  for (const name of relevant) others.delete(name);

  const bytesAlone = (item: BudgetItem): number => item.bytesAt(Infinity) + item.heading.bytes;
  for (const item of items) if (pins.has(item.whole.name)) room -= bytesAlone(item);
  // A best match that would not fit whole, were all the others gone, takes its chance with the close ones.
  const close = new Set(matches.slice(0, CLOSE_MATCHES));
  for (const item of matches.slice(0, BEST_MATCHES)) {
    if (bytesAlone(item) > room) continue;
    room -= bytesAlone(item);
    item.cutTo(Infinity);
    close.delete(item);
  }
  return [others.values(), matches.slice(CLOSE_MATCHES), close].map((group) => [...group].reverse());
}

/** Gives every description the greatest length that all can have, and then completes those that still fit. */
function lengthenEvenly(items: BudgetItem[], spare: number): void {
  const limit = totalBytes(items) + spare;
  let fits = SHORTEST_DESCRIPTION;
  let tooLong = items.reduce((most, { whole }) => Math.max(most, whole.description!.length), fits) + 1;
  while (tooLong - fits > 1) {
    const length = Math.floor((fits + tooLong) / 2);
    if (items.reduce((sum, item) => sum + item.bytesAt(length), 0) <= limit) fits = length;
    else tooLong = length;
  }
  for (const length of [fits, Infinity]) {
    for (const item of items) if (item.bytesAt(length) - item.bytes <= spare) spare -= item.cutTo(length);
  }
}

/** About `length` characters, of which the part that says when to use the skill gets up to two thirds. */
function shorten(description: string, length: number): string {
  if (description.length <= length) return description;
  const turn = description.search(whenToUse());
  if (turn < 0) return firstWords(description, length);
  const whenLength = Math.min(description.length - turn, Math.max(SHORTEST_WHEN, Math.floor(length * 2 / 3)));
  if (turn <= length - whenLength) return firstWords(description, length);
  const [what, when] = [description.slice(0, turn), description.slice(turn)];
  const start = firstWords(what, length - whenLength);
  return (start === what ? what : `${start} `) + firstWords(when, whenLength);
}

/** At least `length` characters, finishing the word if its end is near. */
function firstWords(text: string, length: number): string {
  const start = firstCharacters(text, length);
  const restOfWord = /^\s*\S{0,15}(?=\s)/.exec(text.slice(start.length, start.length + 17))?.[0] ?? "";
  // What is left of a flag that was cut is hidden text.
  const kept = withoutHiddenText(start + restOfWord);
  // The ellipsis and a space take four bytes, so a smaller cut might save nothing.
  return text.length - kept.length <= 4 ? text : `${kept}…`;
}

function totalBytes(parts: readonly { bytes: number }[]): number {
  return parts.reduce((sum, { bytes }) => sum + bytes, 0);
}
