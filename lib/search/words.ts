/** Turns text into the terms that are indexed and searched for. */

import { stemmer } from "stemmer";
// @ts-types="@types/stopword"
import { eng } from "stopword";

/** Scripts written without spaces, and Hangul, whose particles attach to words. */
const UNSPACED = ["scx=Han", "scx=Hiragana", "scx=Katakana", "sc=Hangul", "sc=Thai", "sc=Lao", "sc=Khmer", "sc=Myanmar"]
  .map((script) => `\\p{${script}}`).join("");
const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
const RUN = String.raw`((?:(?=${LETTER})[${UNSPACED}])+)|(?:(?![${UNSPACED}])${LETTER})+`;
/** Compiled on first use: its Unicode classes would slow the start of every command. */
let run: RegExp | undefined;
/** Most text has no need of them. */
const ASCII_RUN = /[a-z\d]+/g;
const NOT_ASCII = /[\x80-\uffff]/;

/** What requests and descriptions are full of, beyond the library's list. */
const FILLER = "use using used when why want wants need needs help please just keep keeps let cannot don doesn isn " +
  "aren won does didn hasn haven wasn wouldn shouldn not no so its will shall us ours myself itself whose whom one " +
  "thing things something everything anything anyone someone everyone nobody every few lot enough without off down " +
  "again against already always around away ever yet until upon via per within across along together either whether " +
  "else actually really maybe probably basically quite rather having doing going trying tell give know put sure hey " +
  "thanks";
/** Each with its `codeOf`. */
const STOP_WORDS = new Map(Array.from(new Set([...eng, ...FILLER.split(" ")]), (word, code) => [word, code]));

/** Names that would be lost with their punctuation. "example.net" and "index.js" are not among them. */
const JS_NAMES = "node next nuxt vue react express nest angular ember solid alpine three d3 p5 chart".split(" ");
const PUNCTUATED = new RegExp(
  String.raw`(?<![a-z\d])(?:[cg]\+\+|(?:[cfq][#♯]|(?:asp|ado|vb|ml)?\.net|(?:${JS_NAMES.join("|")})\.js)(?![a-z]))`,
  "g",
);
const SPELT_OUT: Record<string, string> = { "+": "p", "#": "sharp", "♯": "sharp", ".": "" };
/** The words that a word stands for: its usual spelling, or itself and the shorter name that it is also known by. */
const ALIASES = new Map<string, string[]>([
  ["cxx", ["cpp"]],
  ["cplusplus", ["cpp"]],
  ["k8s", ["kubernetes"]],
  ["postgres", ["postgresql"]],
  ["golang", ["golang", "go"]],
  ...["asp", "ado", "vb", "ml"].map((name): [string, string[]] => [`${name}net`, [name, "dotnet"]]),
  ...JS_NAMES.map((name): [string, string[]] => [`${name}js`, [`${name}js`, name]]),
]);

/** Every word of `text`, in lower case and without accents. */
export function allWords(text: string): string[] {
  const words = NOT_ASCII.test(text) ? unicodeWords(text) : plainText(text).match(ASCII_RUN) ?? [];
  return words.some((word) => ALIASES.has(word)) ? words.flatMap((word) => ALIASES.get(word) ?? word) : words;
}

export function carriesMeaning(word: string): boolean {
  return !STOP_WORDS.has(word);
}

export const CODE_COUNT = 2 ** 16;

/** A word in 16 bits, as it is written. Stop words have the first few codes, and the others share the rest by a hash. */
export function codeOf(word: string): number {
  let hash = 0;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x9e3779b1) ^ hash >>> 15;
  return STOP_WORDS.get(word) ?? STOP_WORDS.size + (hash >>> 1) % (CODE_COUNT - STOP_WORDS.size);
}

export function isStopCode(code: number): boolean {
  return code < STOP_WORDS.size;
}

/** The code at `at` and the one before it, as one number. */
export function pairAt(codes: Uint16Array, at: number): number {
  return codes[at - 1] << 16 | codes[at];
}

/** The stems of the words of `text` that carry meaning. */
export function termsOf(text: string): string[] {
  return allWords(text).filter(carriesMeaning).map(stem);
}

export function stem(word: string): string {
  return /^[a-z]{1,40}$/.test(word) ? stemmer(word) : word;
}

export const LONGEST_START = 3;

/** How every word with this stem starts. Stemming is slow, and this tells which words are worth it. */
export function startOf(term: string): string {
  return term.slice(0, Math.max(1, Math.min(term.length - 1, LONGEST_START)));
}

/** A term that no text has but a skill's whole name, so that an index finds a name as it finds a word. */
export function nameTerm(name: string): string {
  return `=${name.trim().toLowerCase().normalize().toWellFormed()}`;
}

function unicodeWords(text: string): string[] {
  const folded = plainText(text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC"));
  run ??= new RegExp(RUN, "gu");
  return Array.from(folded.matchAll(run)).flatMap(([word, unspaced]) => unspaced ? pairs(unspaced) : word);
}

/** In lower case, without endings such as "'s", and with "C++", "C#" and ".NET" as "cpp", "csharp" and "dotnet". */
function plainText(text: string): string {
  const lower = text.toLowerCase();
  if (!/['’+#♯.]/.test(lower)) return lower;
  return lower.replace(/([a-z])['’](?:s|t|m|d|ve|re|ll)(?![a-z\d])/g, "$1").replace(
    PUNCTUATED,
    (name) => name === ".net" ? "dotnet " : `${name.replace(/\W/g, (mark) => SPELT_OUT[mark])} `,
  );
}

/** Overlapping pairs of characters find words in unspaced text with no dictionary, and so alike on every runtime. */
function pairs(run: string): string[] {
  const characters = [...run];
  const ideographs = run.match(/\p{sc=Han}/gu) ?? [];
  const adjacent = characters.slice(1).map((character, index) => characters[index] + character);
  return adjacent.length === 0 ? characters : [...adjacent, ...ideographs];
}
