/** Looks a request's words up in the vocabulary. */

import { memoized } from "../util/values.ts";
import { VOCABULARY } from "./vocabulary.ts";
import { allWords, startOf, stem, termsOf } from "./words.ts";

/** In words. */
const LONGEST_CUE = 3;

/** The terms to search for, from one line of the vocabulary. */
type Topic = string[];
/** A cue is the stems of a word or phrase, with spaces between. Each has the topics that it suggests. */
type Cues = ReadonlyMap<string, Set<Topic>>;

const NO_CUES: Cues = new Map();
const topicAt = memoized((start: number): Topic => termsOf(VOCABULARY.slice(start, VOCABULARY.indexOf(":", start))));

/** Only the part that is asked for is read: stemming it all would take longer than a search of an index does. */
const readCues = memoized((start): Cues => {
  const cues = new Map<string, Set<Topic>>();
  for (let at = -1; (at = VOCABULARY.indexOf(` ${start}`, at + 1)) >= 0;) {
    const lineStart = VOCABULARY.lastIndexOf("\n", at) + 1;
    if (at < VOCABULARY.indexOf(":", lineStart)) continue;
    const [phrase] = VOCABULARY.slice(at + 1, VOCABULARY.indexOf("\n", at)).split(" ", 1);
    const cue = allWords(phrase).map(stem).join(" ");
    cues.set(cue, (cues.get(cue) ?? new Set<Topic>()).add(topicAt(lineStart)));
  }
  return cues.size > 0 ? cues : NO_CUES;
});

/** `start` is a `startOf`. Those in other scripts are not remembered, as there is no end to them. */
export function cuesStarting(start: string): Cues {
  return /^[a-z\d]+$/.test(start) ? readCues(start) : NO_CUES;
}

export function isCue(term: string): boolean {
  return cuesStarting(startOf(term)).has(term);
}

/**
 * A weight for each term of each topic that a request suggests, where a word of the request itself would weigh 1.
 * `stems` are those of all its words, in order, since a phrase may hold a stop word.
 */
export function suggestedTerms(stems: string[]): Map<string, number> {
  const found = new Set<Set<Topic>>();
  for (const [start, first] of stems.entries()) {
    const cues = cuesStarting(startOf(first));
    for (let length = 1; length <= LONGEST_CUE && cues.size > 0; length++) {
      const topics = cues.get(stems.slice(start, start + length).join(" "));
      if (topics) found.add(topics);
    }
  }
  const evidence = new Map<Topic, number>();
  for (const topics of found) {
    // A cue that suggests several topics says less about each.
    for (const topic of topics) evidence.set(topic, (evidence.get(topic) ?? 0) + 1 / Math.sqrt(topics.size));
  }
  const weights = new Map<string, number>();
  for (const [terms, amount] of evidence) {
    // Further cues add less and less, and a topic's terms share its weight.
    const weight = amount ** 0.7 / Math.sqrt(terms.length);
    for (const term of terms) weights.set(term, (weights.get(term) ?? 0) + weight);
  }
  return weights;
}
