/** A term index as records. Whenever the counter is full, its postings go to the file as a segment, to bound memory. */

import { Buffer } from "node:buffer";
import type { Extent, Records, RecordWriter, StoredList } from "../fs/records.ts";
import { BODY_ONLY, IN_SUMMARY, type PostingList } from "../search/postings.ts";
import { type SearchDocument, TermCounter, type TermIndex } from "../search/term_index.ts";
import { groupBy, memoized } from "../util/values.ts";

const SEGMENT_BYTES = 128e6;
/** Most terms are in only a few documents, and their postings take less room than an extent would. */
const MOST_BYTES_INLINE = 24;

/** A term's two lists of postings, each in base64, or else as an extent. */
type StoredPostings = (string | Extent)[];

export interface StoredTerms {
  lengths: Extent;
  sketches: StoredList;
  /** Maps from a term to its `StoredPostings`. */
  segments: StoredList[];
  /** By `spellingKey`, the extent of a list of terms. */
  spellings: StoredList;
}

/** `documents` gives `count` of them, each with its body. They are numbered as they come, and none is kept. */
export function writeTerms(
  writer: RecordWriter,
  count: number,
  documents: Iterable<[SearchDocument, Uint8Array]>,
  segmentBytes: number = SEGMENT_BYTES,
): StoredTerms {
  const counter = new TermCounter(count);
  const segments: StoredList[] = [];
  const sketches: Extent[] = [];
  const words = new Set<string>();
  const stored = (term: string, list: PostingList): string | Extent => {
    const [piece] = counter.postings(term, list);
    return piece.length > MOST_BYTES_INLINE ? writer.put(piece) : piece.toString("base64");
  };
  for (const [document, body] of documents) {
    sketches.push(writer.put(counter.takeSketch(counter.add(document, body))));
    if (counter.memory < segmentBytes && counter.size < count) continue;
    const terms = [...counter.terms()];
    segments.push(writer.putMap(terms, (term) => [stored(term, BODY_ONLY), stored(term, IN_SUMMARY)]));
    // Only words are respelt, so names and numbers need not be listed.
    for (const term of terms) if (term[0] >= "a") words.add(term);
    counter.clearTerms();
  }
  const spellings = groupBy(words, (word) => spellingKey(word[0], word.length));
  const { buffer, byteLength } = counter.lengths;
  return {
    lengths: writer.put(new Uint8Array(buffer, 0, byteLength)),
    sketches: writer.putList(sketches),
    segments,
    spellings: writer.putMap([...spellings.keys()], (key) => writer.put(spellings.get(key))),
  };
}

/** It reads a term only when asked, so use it within `records.reading`. It may throw `UnusableRecords`. */
export function readTerms(records: Records, stored: StoredTerms): TermIndex {
  const inSegments = memoized((term) => stored.segments.map((it) => records.lookUp<StoredPostings>(it, term)));
  const lengths = new Uint16Array(stored.lengths[1] / Uint16Array.BYTES_PER_ELEMENT);
  records.bytes(stored.lengths, Buffer.from(lengths.buffer));
  return {
    lengths,
    *postings(term, list) {
      for (const piece of inSegments(term).map((lists) => lists?.[list])) {
        if (piece) yield typeof piece === "string" ? Buffer.from(piece, "base64") : records.bytes(piece);
      }
    },
    termsFrom: (initial, lengths) =>
      lengths.flatMap((length) => {
        const found = records.lookUp<Extent>(stored.spellings, spellingKey(initial, length));
        return found ? records.json<string[]>(found) : [];
      }),
    sketch: (document) => records.bytes(records.at(stored.sketches, document)),
  };
}

function spellingKey(initial: string, length: number): string {
  return `${initial.charCodeAt(0)} ${length}`;
}
