/** Counts the terms of numbered documents: all of them for an index, or only those that one request needs. */

import { Buffer } from "node:buffer";
import { isFields } from "../util/values.ts";
import { ChunkReader, SKETCH_BYTES } from "./chunks.ts";
import {
  BODY_FIELD,
  DESCRIPTION_FIELD,
  FIELD_COUNT,
  NAME_FIELD,
  type PostingList,
  PostingsWriter,
  withRoom,
} from "./postings.ts";
import { allWords, carriesMeaning, nameTerm, stem } from "./words.ts";

/** What is searched besides the body. A skill is one. */
export interface SearchDocument {
  name: string;
  description: string;
  tags?: readonly string[];
  triggers?: unknown;
}

/** All that ranking needs to know, wherever it is kept. Documents are numbered from 0. */
export interface TermIndex {
  /** For each document in turn, how many words each of its fields has. */
  readonly lengths: Uint16Array;
  /** In pieces, each of which counts from document 0, and may overwrite the last. */
  postings(term: string, list: PostingList): Iterable<Uint8Array>;
  /** The terms that start with one UTF-16 code unit, and have one of some lengths. */
  termsFrom(initial: string, lengths: number[]): Iterable<string>;
  /** A sketch of a document's body, by which its near copies are known. */
  sketch(document: number): Uint8Array;
}

/** Gives the term that a word counts toward, or `undefined` if it is of no interest. */
export type TermPicker = (word: string) => string | undefined;

/** Each further document brings a few dozen new words. The table of chunks has room for them, up to about 8 MB. */
const SLOTS = { perDocument: 64, fewest: 2 ** 14, most: 2 ** 19 };
const BYTES_PER_TERM = 128;
/** What a length has room for. Only a body of nothing but the shortest words has more. */
const MAX_WORDS = 0xffff;

/** An index in memory, which documents are added to one at a time. */
export class TermCounter implements TermIndex {
  /** How many documents it has. */
  size = 0;
  #lengths = new Uint16Array(0);
  #sketches = new Uint8Array(0);
  readonly #numbers = new Map<string, number>();
  readonly #postings = new PostingsWriter();
  readonly #chunks: ChunkReader;

  constructor(expectedDocuments: number, readonly pick: TermPicker = stem) {
    const slots = Math.min(SLOTS.fewest + expectedDocuments * SLOTS.perDocument, SLOTS.most);
    this.#chunks = new ChunkReader(Math.ceil(Math.log2(slots)), (chunk) => {
      const words = allWords(chunk).filter(carriesMeaning);
      const terms: number[] = [];
      for (const word of words) {
        const term = pick(word);
        if (term) terms.push(this.#numberOf(term));
      }
      return { words: words.length, terms };
    });
  }

  get lengths(): Uint16Array {
    return this.#lengths.subarray(0, this.size * FIELD_COUNT);
  }

  /** Returns the document's number. `body` is UTF-8, and is not kept. */
  add(document: SearchDocument, body: Uint8Array): number {
    const number = this.size++;
    this.#lengths = withRoom(this.#lengths, this.size * FIELD_COUNT, Uint16Array);
    this.#sketches = withRoom(this.#sketches, this.size * SKETCH_BYTES, Uint8Array);
    this.#count(number, NAME_FIELD, Buffer.from(document.name));
    this.#count(number, DESCRIPTION_FIELD, Buffer.from(summaryOf(document)));
    this.#count(number, BODY_FIELD, Buffer.from(body.buffer, body.byteOffset, body.length));
    this.#sketches.set(this.#chunks.sketch(), number * SKETCH_BYTES);
    const asName = this.pick(nameTerm(document.name));
    if (asName) this.#postings.count(Int32Array.of(this.#numberOf(asName)), NAME_FIELD, this.#numbers.size);
    this.#postings.endDocument(number);
    return number;
  }

  postings(term: string, list: PostingList): Buffer[] {
    const number = this.#numbers.get(term);
    return number === undefined ? [] : [this.#postings.bytesOf(number, list)];
  }

  sketch(document: number): Uint8Array {
    return this.#sketches.subarray(document * SKETCH_BYTES, (document + 1) * SKETCH_BYTES);
  }

  terms(): Iterable<string> {
    return this.#numbers.keys();
  }

  *termsFrom(initial: string, lengths: number[]): Iterable<string> {
    for (const term of this.#numbers.keys()) if (term[0] === initial && lengths.includes(term.length)) yield term;
  }

  /** About how many bytes the terms and their postings take. */
  get memory(): number {
    return this.#postings.size + this.#numbers.size * BYTES_PER_TERM;
  }

  /** Forgets the terms and their postings. Documents keep their numbers, lengths and sketches. */
  clearTerms(): void {
    this.#numbers.clear();
    this.#postings.clear();
    this.#chunks.clear();
  }

  #count(document: number, field: number, text: Buffer): void {
    const { words, terms } = this.#chunks.read(text);
    this.#postings.count(terms, field, this.#numbers.size);
    this.#lengths[document * FIELD_COUNT + field] = Math.min(words, MAX_WORDS);
  }

  #numberOf(term: string): number {
    let number = this.#numbers.get(term);
    if (number === undefined) this.#numbers.set(term, number = this.#numbers.size);
    return number;
  }
}

/** Whether two documents have the same terms outside their bodies. */
export function hasSameSummary(a: SearchDocument, b: SearchDocument): boolean {
  const hasSameParts = a.description === b.description && a.tags === b.tags && a.triggers === b.triggers;
  return a.name === b.name && (hasSameParts || summaryOf(a) === summaryOf(b));
}

function summaryOf({ description, tags, triggers }: SearchDocument): string {
  return [description, ...textsIn([tags, triggers])].join(" ");
}

/** `triggers` has no fixed shape, so every text in it counts. */
function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return (Array.isArray(value) ? value : isFields(value) ? Object.values(value) : []).flatMap(textsIn);
}
