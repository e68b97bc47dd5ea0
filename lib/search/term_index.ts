/** Counts the terms of numbered documents: all of them for an index, or only those that one request needs. */

import { Buffer } from "node:buffer";
import { appendTo, isFields } from "../util/values.ts";
import { type AnalyzedWord, ChunkReader, NO_TERM, STOP_WORD } from "./chunks.ts";
import { BODY_FIELD, DESCRIPTION_FIELD, FIELD_COUNT, NAME_FIELD, PostingsWriter, withRoom } from "./postings.ts";
import { encodeSketch } from "./sketch.ts";
import { allWords, carriesMeaning, codeOf, nameTerm, stem } from "./words.ts";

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
  postings(term: string): Uint8Array | undefined;
  /** The terms that have a `spellingKey`. */
  termsSpelt(key: string): string[];
  /** What `encodeSketch` made of a document. */
  sketch(document: number): Uint8Array;
}

/** Gives the term that a word counts toward, or `undefined` if it is of no interest. */
export type TermPicker = (word: string) => string | undefined;

/** Each further document brings a few dozen new words. The table of chunks has room for them, up to about 8 MB. */
const SLOTS = { perDocument: 64, fewest: 2 ** 14, most: 2 ** 19 };
const BYTES_PER_TERM = 128;
/** What a length has room for. Only a body of nothing but the shortest words has more. */
const MAX_WORDS = 0xffff;

/** A heading such as "When to use", and up to 2,000 bytes before the next heading. */
const USAGE_SECTION =
  /^#+ (?:when to (?:use|apply|activate|invoke)|use (?:this skill )?when|use cases|trigger).*((?:(?!\n#)[^]){0,2000})/im;
/** How many more times its words count, since it says in a user's terms what the skill is for. */
const USAGE_WEIGHT = 5;

/** An index in memory, which documents are added to one at a time. */
export class TermCounter implements TermIndex {
  /** How many documents it has. */
  size = 0;
  #lengths = new Uint16Array(0);
  /** Each term has a number. */
  readonly terms = new Map<string, number>();
  /** The terms that a typo may stand for, by their `spellingKey`. */
  readonly spellings = new Map<string, string[]>();
  /** By document. A caller that stores them elsewhere may take them away. */
  readonly sketches: Uint8Array[] = [];
  readonly #postings = new PostingsWriter();
  readonly #chunks: ChunkReader;

  constructor(expectedDocuments: number, readonly pick: TermPicker = stem) {
    const slots = Math.min(SLOTS.fewest + expectedDocuments * SLOTS.perDocument, SLOTS.most);
    const analyze = (chunk: string): AnalyzedWord[] => allWords(chunk).map((word) => this.#analyze(word));
    this.#chunks = new ChunkReader(Math.ceil(Math.log2(slots)), analyze);
  }

  get lengths(): Uint16Array {
    return this.#lengths.subarray(0, this.size * FIELD_COUNT);
  }

  /** Returns the document's number. `body` is UTF-8, and is not kept. */
  add(document: SearchDocument, body: Uint8Array): number {
    const number = this.size++;
    this.#lengths = withRoom(this.#lengths, this.size * FIELD_COUNT, Uint16Array);
    const text = Buffer.from(body.buffer, body.byteOffset, body.length);
    const name = this.#count(number, NAME_FIELD, Buffer.from(document.name)).slice();
    const description = this.#count(number, DESCRIPTION_FIELD, Buffer.from(summaryOf(document))).slice();
    this.sketches.push(encodeSketch(name, description, this.#count(number, BODY_FIELD, text)));
    this.#chunks.read(usageSectionOf(text), (term) => this.#postings.count(term, BODY_FIELD, USAGE_WEIGHT));
    const asName = this.pick(nameTerm(document.name));
    if (asName) this.#postings.count(this.#numberOf(asName), NAME_FIELD);
    this.#postings.endDocument(number);
    return number;
  }

  postings(term: string): Buffer | undefined {
    const number = this.terms.get(term);
    return number === undefined ? undefined : this.#postings.bytesOf(number);
  }

  sketch(document: number): Uint8Array {
    return this.sketches[document];
  }

  termsSpelt(key: string): string[] {
    return this.spellings.get(key) ?? [];
  }

  /** About how many bytes the terms and their postings take. */
  get memory(): number {
    return this.#postings.size + this.terms.size * BYTES_PER_TERM;
  }

  /** Returns the codes of the text's words, which the next call overwrites. */
  #count(document: number, field: number, text: Buffer): Uint16Array {
    const { codes, length } = this.#chunks.read(text, (term) => this.#postings.count(term, field));
    this.#lengths[document * FIELD_COUNT + field] = Math.min(length, MAX_WORDS);
    return codes;
  }

  #analyze(word: string): AnalyzedWord {
    const code = codeOf(word);
    if (!carriesMeaning(word)) return { code, term: STOP_WORD };
    const term = this.pick(word);
    return { code, term: term ? this.#numberOf(term) : NO_TERM };
  }

  #numberOf(term: string): number {
    let number = this.terms.get(term);
    if (number !== undefined) return number;
    this.terms.set(term, number = this.terms.size);
    // Only words are respelt, so names and numbers need not be listed.
    if (term[0] >= "a") appendTo(this.spellings, spellingKey(term[0], term.length), term);
    return number;
  }
}

/** A term's first UTF-16 code unit, and its length. */
export function spellingKey(initial: string, length: number): string {
  return `${initial.charCodeAt(0)} ${length}`;
}

function usageSectionOf(body: Buffer): Buffer {
  const found = USAGE_SECTION.exec(body.toString("latin1"));
  return Buffer.from(found?.[1] ?? "", "latin1");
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
