/** The way into ranking: from a request and the documents that compete, to the best of them. */

import { type Candidates, Collection } from "./collection.ts";
import { SearchRequest } from "./request.ts";
import { scoreDocuments } from "./score.ts";
import { allWords, carriesMeaning } from "./words.ts";

export interface RankedDocument {
  /** Its position among the candidates. */
  position: number;
  score: number;
  /** The positions of its near copies that would otherwise be among the results. */
  copies: number[];
}

/** How many of the best matches are compared with the first. Among only a few, no word can be told to be rare. */
const COMPARED = { most: 40, fewest: 11 };
/** The share of its gap to the first that a match makes up, for each unit of similarity, and at most. */
const CATCH_UP = { rate: 4, most: 0.8 };

/** How many of the best matches may be moved up for a part of the request, or be left out as copies. */
const RECONSIDERED = 500;
/** How many parts a request may have, and the share of the best score that each must add. */
const PARTS = { most: 4, leastShare: 0.2 };
/** The share of their phrases that near copies have in common. Bodies of under a dozen are too short to tell. */
const COPY = { leastShare: 0.6, fewestPhrases: 12 };
/** A copy is looked for among this many results, which bounds the work when there is no limit. */
const MOST_ORIGINALS = 50;

interface Match extends RankedDocument {
  /** Its number in the collection. */
  number: number;
  /** The request's terms that its name or description has, and what each adds to its score. */
  terms: ReadonlyMap<string, number>;
}

const NO_TERMS: Match["terms"] = new Map();

/** Best first. Documents that tie keep their precedence. */
export function rankDocuments(query: string, limit: number, candidates: Candidates): RankedDocument[] {
  const request = new SearchRequest(query);
  const collection = new Collection(candidates, () => request.picker());
  const scorer = scoreDocuments(request, collection);
  const matches = bestMatches(scorer.scores, collection.numbers, RECONSIDERED + limit);
  raiseSimilar(matches.slice(0, COMPARED.most), candidates);
  const best = matches.sort(byScore).splice(0, RECONSIDERED);
  const terms = scorer.summaryTerms(best.map(({ number }) => number));
  for (const match of best) match.terms = terms.get(match.number)!;
  const distinct = withoutCopies(new Set([...oneForEachPart(best), ...best]), limit, collection);
  const results = distinct.concat(matches.slice(0, limit - distinct.length));
  // One that was moved up takes the score of the one that it passed, so that scores never rise down the list.
  results.reduceRight((next, result) => result.score = Math.max(next, Number(result.score.toPrecision(5))), 0);
  return results.map(({ position, score, copies }) => ({ position, score, copies }));
}

/** A common word matches most skills, so the least score that is good enough is found first, and few are sorted. */
function bestMatches(byNumber: Float64Array, numbers: Int32Array, limit: number): Match[] {
  // Single precision hides the last bits, in which runtimes may differ.
  const scores = new Float32Array(numbers.length);
  for (let position = 0; position < numbers.length; position++) scores[position] = byNumber[numbers[position]];
  const least = scores.toSorted().at(-limit) ?? 0;
  const best: Match[] = [];
  for (let position = 0, ties = 0; position < numbers.length; position++) {
    const score = scores[position];
    if (score < least || score === 0 || (score === least && ties++ >= limit)) continue;
    best.push({ position, score, copies: [], number: numbers[position], terms: NO_TERMS });
  }
  return best.sort(byScore).slice(0, limit);
}

function byScore(a: Match, b: Match): number {
  return b.score - a.score || a.position - b.position;
}

/**
 * The best match, and then each that does much for words of the request which those before it are not about. Otherwise
 * "read a PDF and post it to Slack" would give ten skills for one of the two.
 */
function oneForEachPart(matches: Match[]): Match[] {
  const chosen: Match[] = [];
  const covered = new Set<string>();
  for (let next: Match | undefined = matches[0]; next && chosen.push(next) < PARTS.most;) {
    for (const term of next.terms.keys()) covered.add(term);
    let toBeat = PARTS.leastShare * matches[0].score;
    next = undefined;
    for (const match of matches) {
      let gain = 0;
      for (const [term, added] of match.terms) if (!covered.has(term)) gain += added;
      if (gain > toBeat) [next, toBeat] = [match, gain];
    }
  }
  return chosen;
}

/**
 * Skills that are made from one template have nearly the same body, but are for different things. So a match is no
 * copy if its name or description has a word of the request that the other's lacks.
 */
function withoutCopies(matches: Iterable<Match>, limit: number, collection: Collection): Match[] {
  const kept: Match[] = [];
  const sketches: Uint8Array[] = [];
  for (const match of matches) {
    if (kept.length >= limit) break;
    const sketch = collection.sketch(match.number);
    const original = kept.slice(0, MOST_ORIGINALS).find((other, at) =>
      areNearCopies(sketch, sketches[at]) && [...match.terms.keys()].every((term) => other.terms.has(term))
    );
    if (original) original.copies.push(match.position);
    else sketches[kept.push(match) - 1] = sketch;
  }
  return kept;
}

function areNearCopies(first: Uint8Array, second: Uint8Array): boolean {
  let [used, same] = [0, 0];
  for (let bin = 0; bin < first.length; bin++) {
    if (first[bin] === 0 && second[bin] === 0) continue;
    used++;
    if (first[bin] === second[bin]) same++;
  }
  return used >= COPY.fewestPhrases && same >= COPY.leastShare * used;
}

/**
 * Moves the matches that are like the best one toward it, and never past it. A task mostly needs several skills of one
 * family, and a few keywords may name only one of them.
 */
function raiseSimilar(matches: Match[], candidates: Candidates): void {
  if (matches.length < COMPARED.fewest) return;
  const documents = matches.map(({ position }) => candidates.documentAt(position));
  const similarity = similarityToFirst(documents.map(({ name, description }) => `${name} ${description}`));
  for (const [place, match] of matches.entries()) {
    const share = Math.min(CATCH_UP.rate * similarity[place], CATCH_UP.most);
    match.score = Math.fround(match.score + (matches[0].score - match.score) * share);
  }
}

/** For each text, from 0 to 1, how like the first it is: a cosine, in which rare words weigh most. */
function similarityToFirst(texts: string[]): number[] {
  const wordSets = texts.map((text) => new Set(allWords(text).filter(carriesMeaning)));
  const frequency = new Map<string, number>();
  for (const words of wordSets) for (const word of words) frequency.set(word, (frequency.get(word) ?? 0) + 1);
  const weightOf = (words: string[]): number =>
    words.reduce((sum, word) => sum + Math.log(texts.length / frequency.get(word)!) ** 2, 0);
  const [first] = wordSets;
  const firstWeight = weightOf([...first]);
  return wordSets.map((words) => {
    const shared = weightOf([...words].filter((word) => first.has(word)));
    return shared && shared / Math.sqrt(firstWeight * weightOf([...words]));
  });
}
