/**
 * A term index as records, written in bounded memory.
 *
 * Whenever the counter is full, its postings go to the file. Where they are goes to a scratch file as a run, split into
 * parts by each term's checksum. At the end the runs are merged, one part at a time.
 */

import { Buffer } from "node:buffer";
import { checksum, type Extent, type Records, type RecordWriter, type StoredList } from "../fs/records.ts";
import { BODY_ONLY, IN_SUMMARY, type PostingList } from "../search/postings.ts";
import { type SearchDocument, TermCounter, type TermIndex } from "../search/term_index.ts";
import { appendTo, groupBy, memoized } from "../util/values.ts";

const RUN_BYTES = 64e6;
const DOCUMENTS_A_PART = 250;
/** Most terms are in only a few documents, and their postings take less room than an extent would. */
const MOST_BYTES_INLINE = 24;

/** The pieces of a term's two lists of postings, one after the other for each run: in base64, or else as an extent. */
type StoredPostings = (string | Extent)[];

export interface StoredTerms {
  lengths: Extent;
  sketches: StoredList;
  /** For each term, its `StoredPostings`. */
  postings: StoredList;
  /** By `spellingKey`, the extent of a list of terms. */
  spellings: StoredList;
}

/** `documents` gives `count` of them, each with its body. They are numbered as they come, and none is kept. */
export function writeTerms(
  writer: RecordWriter,
  scratch: RecordWriter,
  count: number,
  documents: Iterable<[SearchDocument, Uint8Array]>,
  runBytes: number = RUN_BYTES,
): StoredTerms {
  const counter = new TermCounter(count);
  const partCount = Math.floor(count / DOCUMENTS_A_PART) + 1;
  const runsOfParts = new Map<number, Extent[]>();
  const stored = (term: string, list: PostingList): string | Extent => {
    const [piece] = counter.postings(term, list);
    return piece.length > MOST_BYTES_INLINE ? writer.put(piece) : piece.toString("base64");
  };
  let termCount = 0;
  for (const [document, body] of documents) {
    counter.add(document, body);
    if (counter.memory < runBytes && counter.size < count) continue;
    for (const [part, terms] of groupBy(counter.terms(), (term) => checksum(term) % partCount)) {
      const pairs = terms.map((term) => [term, [stored(term, BODY_ONLY), stored(term, IN_SUMMARY)]]);
      appendTo(runsOfParts, part, scratch.put(pairs));
      termCount += terms.length;
    }
    counter.clearTerms();
    collectGarbage();
  }

  const spellings = new Map<string, string[]>();
  function* merged(part: number): Generator<[string, StoredPostings]> {
    if (part % 32 === 31) collectGarbage();
    const pairs = (runsOfParts.get(part) ?? []).flatMap((run) => scratch.get<[string, StoredPostings][]>(run));
    for (const [term, runs] of groupBy(pairs, ([term]) => term)) {
      // Only words are respelt, so names and numbers need not be listed.
      if (term[0] >= "a") appendTo(spellings, spellingKey(term[0], term.length), term);
      yield [term, runs.flatMap(([, pieces]) => pieces)];
    }
  }
  const { buffer, byteLength } = counter.lengths;
  return {
    lengths: writer.put(new Uint8Array(buffer, 0, byteLength)),
    sketches: writer.putList(Array.from({ length: count }, (_, document) => writer.put(counter.sketch(document)))),
    postings: writer.putMap(termCount, merged, partCount),
    spellings: writer.putMap(spellings.size, () => Array.from(spellings, ([key, terms]) => [key, writer.put(terms)])),
  };
}

/** It reads a term only when asked, so use it within `records.reading`. It may throw `UnusableRecords`. */
export function readTerms(records: Records, stored: StoredTerms): TermIndex {
  const piecesOf = memoized((term) => records.lookUp<StoredPostings>(stored.postings, term) ?? []);
  return {
    lengths: new Uint16Array(new Uint8Array(records.bytes(stored.lengths)).buffer),
    *postings(term, list) {
      for (const piece of piecesOf(term).filter((piece, at) => at % 2 === list && piece !== "")) {
        yield typeof piece === "string" ? Buffer.from(piece, "base64") : records.bytes(piece);
      }
    },
    termsFrom: (initial, lengths) =>
      lengths.flatMap((length) => {
        const found = records.lookUp<Extent>(stored.spellings, spellingKey(initial, length));
        return found ? records.json<string[]>(found) : [];
      }),
    sketch: (document) => new Uint8Array(records.bytes(records.at(stored.sketches, document))),
  };
}

/** Left to itself, a collector lets the heap grow to several times what is in use. The binary has `--expose-gc`. */
export function collectGarbage(): void {
  (globalThis as { gc?: () => void }).gc?.();
}

function spellingKey(initial: string, length: number): string {
  return `${initial.charCodeAt(0)} ${length}`;
}
