/**
 * Fits the skills section into a number of bytes.
 *
 * First it settles who is listed, with every description at its shortest. Then it hands the bytes that remain back to
 * the descriptions. Listed skills keep their order, and pinned ones their whole description.
 */

import { byteLength, firstCharacters } from "../core/text.ts";
import type { SkillSummary } from "./options.ts";
import { skillElement } from "./skills_block.ts";

const SHORTEST_DESCRIPTION = 80;
/** This many of the best matches for a query get their whole description before others get more than the least. */
const FAVOURED_MATCHES = 5;

export interface BudgetRequest {
  /** In precedence order. */
  skills: readonly SkillSummary[];
  bytes: number;
  pins: ReadonlySet<string>;
  /** Names, most relevant first. */
  relevant: readonly string[];
  /** The size of the section without its skills, given how many are left out. */
  wrapperBytes(omitted: number): number;
}

export interface Fit {
  listed: SkillSummary[];
  omitted: SkillSummary[];
  shortened: number;
}

/** A skill with the description that it has been given so far. */
interface Slot {
  whole: SkillSummary;
  shown: SkillSummary;
  bytes: number;
}

/** The fit, or else the least number of bytes that would hold the wrapper and the pins. */
export function fitToBudget(request: BudgetRequest): Fit | { neededBytes: number } {
  const { skills, bytes, pins, relevant, wrapperBytes } = request;
  const slots = skills.map((skill) => slotAt(skill, pins.has(skill.name) ? Infinity : SHORTEST_DESCRIPTION));
  const relevance = new Map(relevant.map((name, rank) => [name, rank]));
  const rankOf = ({ whole }: Slot): number => pins.has(whole.name) ? -1 : relevance.get(whole.name) ?? relevant.length;
  const kept = slots.toSorted((a, b) => rankOf(a) - rankOf(b));

  let used = totalBytes(kept);
  let neededBytes = Infinity;
  const sectionBytes = (): number => used + wrapperBytes(slots.length - kept.length);
  while (sectionBytes() > bytes) {
    neededBytes = Math.min(neededBytes, sectionBytes());
    if (kept.length === 0 || rankOf(kept.at(-1)!) < 0) return { neededBytes };
    used -= kept.pop()!.bytes;
  }

  const favoured = kept.filter(({ whole }) => (relevance.get(whole.name) ?? Infinity) < FAVOURED_MATCHES);
  let spare = lengthenInTurn(favoured, Infinity, bytes - sectionBytes());
  spare = lengthenInTurn(kept, longestCommonLength(kept, spare), spare);
  lengthenInTurn(kept, Infinity, spare);

  const isKept = new Set(kept);
  return {
    listed: slots.filter((slot) => isKept.has(slot)).map(({ shown }) => shown),
    omitted: slots.filter((slot) => !isKept.has(slot)).map(({ whole }) => whole),
    shortened: kept.filter(({ shown, whole }) => shown !== whole).length,
  };
}

/** Gives each slot in turn a description of `length`, if the spare bytes allow. Returns what is still spare. */
function lengthenInTurn(slots: Slot[], length: number, spare: number): number {
  for (const slot of slots) {
    const longer = lengthened(slot, length);
    if (longer.bytes - slot.bytes > spare) continue;
    spare -= longer.bytes - slot.bytes;
    Object.assign(slot, longer);
  }
  return spare;
}

/** The greatest length to which every description can grow within the spare bytes. */
function longestCommonLength(slots: Slot[], spare: number): number {
  const limit = totalBytes(slots) + spare;
  let fits = SHORTEST_DESCRIPTION;
  let tooLong = slots.reduce((most, { whole }) => Math.max(most, whole.description.length), fits) + 1;
  while (tooLong - fits > 1) {
    const length = Math.floor((fits + tooLong) / 2);
    if (totalBytes(slots.map((slot) => lengthened(slot, length))) <= limit) fits = length;
    else tooLong = length;
  }
  return fits;
}

function lengthened(slot: Slot, length: number): Slot {
  return slot.shown === slot.whole ? slot : slotAt(slot.whole, length);
}

function slotAt(whole: SkillSummary, length: number): Slot {
  const description = shorten(whole.description, length);
  const shown = description === whole.description ? whole : { name: whole.name, description, path: whole.path };
  return { whole, shown, bytes: byteLength(skillElement(shown)) };
}

/** At least `length` characters, finishing the word if its end is near. */
function shorten(description: string, length: number): string {
  if (description.length <= length) return description;
  const start = firstCharacters(description, length);
  const restOfWord = /^\s*\S{0,15}(?=\s)/.exec(description.slice(start.length, start.length + 17))?.[0] ?? "";
  const kept = start + restOfWord;
  // The ellipsis takes three bytes, so a cut of three characters or fewer might save nothing.
  return description.length - kept.length <= 3 ? description : `${kept}…`;
}

function totalBytes(slots: Slot[]): number {
  return slots.reduce((sum, { bytes }) => sum + bytes, 0);
}
