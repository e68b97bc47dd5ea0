/** The index that is kept in memory for skills that are searched more than once. */

import { type Candidates, NOT_INDEXED } from "./collection.ts";
import { hasSameSummary, type SearchDocument, TermCounter } from "./term_index.ts";

/** A skill, or anything that a caller lists in the place of one. */
export interface Searchable extends SearchDocument {
  path: string;
  /** Only a skill that a catalog loaded has it. */
  frontmatter?: object;
}

export interface BodySource {
  /** The text to search, as UTF-8. Empty if it cannot be read. */
  bodyOf(skill: Searchable): Uint8Array;
  /** Changes whenever the body does. `undefined` if nothing can be relied on to. */
  fingerprintOf(skill: Searchable): string | undefined;
}

/** The same service from an index file. */
export interface StoredWords {
  /** The file is open only while `rank` runs. It throws if the file turns out to be damaged. */
  search<T>(skills: readonly Searchable[], source: BodySource, rank: (counted: CountedSkills) => T): T;
}

export type CountedSkills = Pick<Candidates, "index" | "numbers">;

interface CachedSkill {
  number: number;
  /** A copy, as it was when last seen. */
  skill: Searchable;
  fingerprint?: string;
}

export class TermCache {
  #isFirstSearch = true;
  #counter?: TermCounter;
  readonly #byName = new Map<string, CachedSkill>();

  /**
   * Counts the wanted ones that are new or changed. The first call counts none, since one search is quicker with no index.
   * `capacity` is how many skills may be of use at one time, to all who share the cache.
   */
  update(
    skills: readonly Searchable[],
    source: BodySource,
    capacity: number,
    isWanted: (skill: Searchable) => boolean,
  ): CountedSkills {
    if (this.#isFirstSearch) {
      this.#isFirstSearch = false;
      return { numbers: new Int32Array(skills.length).fill(NOT_INDEXED) };
    }
    // A changed skill is counted anew, and its old counts stay behind until they are half of all.
    if (!this.#counter || this.#counter.size > 2 * capacity) {
      this.#counter = new TermCounter(capacity);
      this.#byName.clear();
    }
    const index = this.#counter;
    return {
      index,
      numbers: Int32Array.from(skills, (skill) => isWanted(skill) ? this.#numberOf(skill, source, index) : NOT_INDEXED),
    };
  }

  #numberOf(skill: Searchable, source: BodySource, counter: TermCounter): number {
    const { name, description, path, tags, triggers, frontmatter } = skill;
    const known = this.#byName.get(name);
    const isAlike = known?.skill.path === path && hasSameSummary(known.skill, skill);
    // A catalog is a snapshot, so a skill that it loaded, or a copy of one, is not checked against the disk again.
    if (isAlike && frontmatter && known.skill.frontmatter === frontmatter) return known.number;
    const fingerprint = source.fingerprintOf(skill);
    const number = isAlike && fingerprint && known.fingerprint === fingerprint
      ? known.number
      : counter.add(skill, source.bodyOf(skill));
    this.#byName.set(name, { number, fingerprint, skill: { name, description, path, tags, triggers, frontmatter } });
    return number;
  }
}
