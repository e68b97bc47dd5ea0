/** The words of skills as records. Whenever a counter is full it goes to the file as a segment, to bound memory. */

import { Buffer } from "node:buffer";
import type { Extent, Records, RecordWriter, StoredList } from "../fs/records.ts";
import type { CountedSkill, StoredWords } from "../search/term_cache.ts";
import { TermCounter, type TermIndex } from "../search/term_index.ts";

const SEGMENT_BYTES = 96e6;
/** Most terms are in only a few documents. Their postings go with them, which saves an extent and a write. */
const MOST_BYTES_INLINE = 100;

interface Segment {
  /** Its `CountedSkill`s. */
  skills: Extent;
  lengths: Extent;
  sketches: StoredList;
  /** A map from a term to its postings, in base64 or else as an extent. */
  postings: StoredList;
  /** A map from a `spellingKey` to the extent of a list of terms, without those of earlier segments. */
  spellings: StoredList;
}

export type WordRecords = Segment[];

/** `skills` gives `count` of them, each with its body. They are numbered as they come. */
export function writeStoredWords(
  writer: RecordWriter,
  count: number,
  skills: Iterable<[CountedSkill, Uint8Array]>,
  segmentBytes: number = SEGMENT_BYTES,
): WordRecords {
  const segments: Segment[] = [];
  let [counter, counted, sketches] = [new TermCounter(count), [] as CountedSkill[], [] as Extent[]];
  const stored = (bytes: Buffer): string | Extent =>
    bytes.length > MOST_BYTES_INLINE ? writer.put(bytes) : bytes.toString("base64");
  const listed = new Set<string>();
  const isNew = (term: string): boolean => listed.size < listed.add(term).size;
  for (const [skill, body] of skills) {
    counter.add(skill, body);
    counted.push(skill);
    sketches.push(writer.put(counter.sketches.pop()));
    if (--count > 0 && counter.memory < segmentBytes) continue;
    const { lengths, terms, spellings } = counter;
    segments.push({
      skills: writer.put(counted),
      lengths: writer.put(new Uint8Array(lengths.buffer, 0, lengths.byteLength)),
      sketches: writer.putList(sketches),
      postings: writer.putMap([...terms.keys()], (term) => stored(counter.postings(term)!)),
      spellings: writer.putMap([...spellings.keys()], (key) => writer.put(spellings.get(key)!.filter(isNew))),
    });
    [counter, counted, sketches] = [new TermCounter(count), [], []];
  }
  return segments;
}

/** It reads a term only when asked, so use it while the file is open. */
export function readStoredWords(file: Records, segments: WordRecords): StoredWords {
  return {
    id: String(segments.map(({ skills }) => skills)),
    segments: segments.map((segment) => readSegment(file, segment)),
    skills: () => segments.flatMap(({ skills }) => file.json<CountedSkill[]>(skills)),
  };
}

function readSegment(file: Records, segment: Segment): TermIndex {
  const lengths = new Uint16Array(segment.lengths[1] / Uint16Array.BYTES_PER_ELEMENT);
  file.bytes(segment.lengths, Buffer.from(lengths.buffer));
  return {
    lengths,
    postings(term) {
      const stored = file.lookUp<string | Extent>(segment.postings, term);
      return typeof stored === "string" ? Buffer.from(stored, "base64") : stored && file.bytes(stored);
    },
    termsSpelt(key) {
      const found = file.lookUp<Extent>(segment.spellings, key);
      return found ? file.json(found) : [];
    },
    sketch: (document) => file.bytes(file.at(segment.sketches, document)),
  };
}
