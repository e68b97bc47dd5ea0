/**
 * Knows whose words have been counted already, in an index file or by an earlier search, and whether they still hold.
 * Those of any other skill are counted in memory, from the second search on: a single search is quicker with no index.
 */

import { digestOf, isUnchanged, type Stamp } from "../util/digest.ts";
import { isSamePath } from "../util/paths.ts";
import { type Candidates, NOT_INDEXED } from "./collection.ts";
import { hasSameSummary, type SearchDocument, TermCounter, type TermIndex } from "./term_index.ts";

/** A skill, or anything that a caller lists in the place of one. */
export interface Searchable extends SearchDocument {
  path: string;
  /** Only a skill that a catalog loaded has it. */
  frontmatter?: object;
}

/** All that a skill's words were made from. The stamp is of its body. */
export type CountedSkill = Searchable & Stamp;

export interface BodySource {
  /** The text to search, as UTF-8. Empty if it cannot be read. */
  bodyOf(skill: Searchable): Uint8Array;
  /** Changes whenever the body does. `undefined` if nothing can be relied on to. */
  fingerprintOf(skill: Searchable): string | undefined;
  /** False for a skill that is not to be counted in memory. */
  isShared(skill: Searchable): boolean;
}

/** The words in an index file. */
export interface StoredWords {
  /** It differs between two files whose skills do. */
  id: string;
  segments: TermIndex[];
  /** In the order of their numbers. */
  skills(): CountedSkill[];
}

type KnownSkill = { number: number; skill: CountedSkill; lastSearch?: number };

export class TermCache {
  /** By name: those of the index file, and those of the counter. */
  #stored = new Map<string, KnownSkill>();
  readonly #counted = new Map<string, KnownSkill>();
  #storedId?: string;
  #counter?: TermCounter;
  #searches = 0;
  /** How many of the numbers are those of the index file. */
  storedCount = 0;

  /** `capacity` is how many skills may be of use at one time, to all who share the cache. */
  update(
    skills: readonly Searchable[],
    source: BodySource,
    capacity: number,
    stored?: StoredWords,
  ): Pick<Candidates, "segments" | "numbers"> {
    // A changed skill is counted anew, and its old counts stay behind until they are half of all.
    if (stored?.id !== this.#storedId || (this.#counter?.size ?? 0) > 2 * capacity) {
      const inFile = stored?.skills() ?? [];
      this.#stored = new Map(inFile.map((skill, number) => [skill.name, { number, skill }]));
      [this.#storedId, this.storedCount, this.#counter] = [stored?.id, inFile.length, undefined];
      this.#counted.clear();
    }
    this.#searches++;
    const numbers = Int32Array.from(skills, (skill) => this.#numberOf(skill, source, capacity));
    return { segments: [...stored?.segments ?? [], ...this.#counter ? [this.#counter] : []], numbers };
  }

  #numberOf(skill: Searchable, source: BodySource, capacity: number): number {
    const { name, description, path, tags, triggers, frontmatter } = skill;
    let known = [this.#counted.get(name), this.#stored.get(name)].find((it) =>
      it && stillHolds(it.skill, skill, source)
    );
    // A caller may list one skill twice, and a number can stand for only one of the two.
    if (known?.lastSearch === this.#searches) return NOT_INDEXED;
    if (!known) {
      if (this.#searches === 1 || !source.isShared(skill)) return NOT_INDEXED;
      const [fingerprint, body] = [source.fingerprintOf(skill), source.bodyOf(skill)];
      const number = this.storedCount + (this.#counter ??= new TermCounter(capacity)).add(skill, body);
      known = { number, skill: { name, description, path, tags, triggers, fingerprint, digest: digestOf(body) } };
      this.#counted.set(name, known);
    }
    known.skill.frontmatter = frontmatter;
    known.lastSearch = this.#searches;
    return known.number;
  }
}

function stillHolds(counted: CountedSkill, skill: Searchable, source: BodySource): boolean {
  if (!isSamePath(counted.path, skill.path) || !hasSameSummary(counted, skill)) return false;
  // A catalog is a snapshot, so a skill that it loaded, or a copy of one, is checked against the disk only once.
  if (skill.frontmatter && skill.frontmatter === counted.frontmatter) return true;
  return isUnchanged(counted, source.fingerprintOf(skill), () => digestOf(source.bodyOf(skill)));
}
