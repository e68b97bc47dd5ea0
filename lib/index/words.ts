/** Gives a search the stored words of the skills that are still the same. It reads the rest, as it would with no index. */

import type { Records } from "../fs/records.ts";
import { digestOf } from "../load/lock_file.ts";
import { NOT_INDEXED } from "../search/collection.ts";
import type { BodySource, CountedSkills, Searchable, StoredWords } from "../search/term_cache.ts";
import { hasSameSummary } from "../search/term_index.ts";
import { comparable } from "../util/paths.ts";
import { type IndexHeader, isUnchanged, readIndex, type StoredDocument } from "./format.ts";
import { readTerms } from "./terms.ts";

interface NumberedDocument {
  number: number;
  document: StoredDocument;
  /** A catalog is a snapshot, so each body is compared once. */
  hasSameBody?: boolean;
}

export class IndexedWords implements StoredWords {
  #byPath?: Map<string, NumberedDocument>;

  constructor(readonly file: Records) {}

  search<T>(skills: readonly Searchable[], source: BodySource, rank: (counted: CountedSkills) => T): T {
    return readIndex(this.file, (header) => {
      const byPath = this.#byPath ??= this.#documentsIn(header);
      const taken = new Set<NumberedDocument>();
      const numbers = Int32Array.from(skills, (skill) => {
        const stored = byPath.get(comparable(skill.path));
        if (!stored || taken.has(stored) || !hasSameSummary(stored.document, skill)) return NOT_INDEXED;
        const digest = (): string => digestOf(source.bodyOf(skill));
        stored.hasSameBody ??= isUnchanged(stored.document, source.fingerprintOf(skill), digest);
        taken.add(stored);
        return stored.hasSameBody ? stored.number : NOT_INDEXED;
      });
      return rank({ index: readTerms(this.file, header.terms), numbers });
    });
  }

  #documentsIn({ documents }: IndexHeader): Map<string, NumberedDocument> {
    const all = documents.flatMap((page) => this.file.json<StoredDocument[]>(page));
    return new Map(all.map((document, number) => [comparable(document.path), { number, document }]));
  }
}
