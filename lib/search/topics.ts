/** Looks a request up in the vocabulary. */

import { allWords, stem, termsOf } from "./words.ts";
import { VOCABULARY } from "./vocabulary.ts";

const PHRASE_LENGTHS = [1, 2, 3];

/** For each cue, the terms of each topic that it suggests. Built on first use. */
let termsByCue: Map<string, string[][]> | undefined;

function cues(): Map<string, string[][]> {
  if (termsByCue) return termsByCue;
  termsByCue = new Map();
  for (const line of VOCABULARY.split("\n").filter(Boolean)) {
    const [topic, suggestions] = line.split(": ");
    const terms = termsOf(topic);
    for (const cue of new Set(suggestions.split(" ").map((phrase) => allWords(phrase).map(stem).join(" ")))) {
      termsByCue.set(cue, [...termsByCue.get(cue) ?? [], terms]);
    }
  }
  return termsByCue;
}

export function knownCues(): Iterable<string> {
  return cues().keys();
}

export function isCue(term: string): boolean {
  return cues().has(term);
}

/**
 * A weight for each term of each topic that a request suggests, where a word of the request itself would weigh 1.
 * `stems` are those of all its words, in order, since a phrase may hold a stop word.
 */
export function topicWeights(stems: string[]): Map<string, number> {
  const phrases = stems.flatMap((_, start) =>
    PHRASE_LENGTHS.map((length) => stems.slice(start, start + length).join(" "))
  );
  const evidence = new Map<string[], number>();
  for (const phrase of new Set(phrases)) {
    const topics = cues().get(phrase) ?? [];
    // A cue that suggests several topics says less about each.
    for (const terms of topics) evidence.set(terms, (evidence.get(terms) ?? 0) + 1 / Math.sqrt(topics.length));
  }
  const weights = new Map<string, number>();
  for (const [terms, amount] of evidence) {
    // Further cues add less and less, and a topic's terms share its weight.
    const weight = amount ** 0.7 / Math.sqrt(terms.length);
    for (const term of terms) weights.set(term, (weights.get(term) ?? 0) + weight);
  }
  return weights;
}
