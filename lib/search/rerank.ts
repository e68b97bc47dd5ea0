/** A closer look at the best few matches, with what postings do not hold: the very words of each, in their order. */

import type { Match } from "./matches.ts";
import type { SearchRequest } from "./request.ts";
import { inverseFrequency } from "./score.ts";
import type { Sketch } from "./sketch.ts";
import { CODE_COUNT, isStopCode, pairAt } from "./words.ts";

/** BM25 again: its weight beside the first score, how many mentions in the body one in the summary is worth, and k1. */
const WORDING = { weight: 0.8, summaryWeight: 6, saturation: 3 };
/** The share of its gap to the first that a match makes up, for each unit of similarity, and at most. */
const CATCH_UP = { rate: 4, max: 0.9 };
/** Among fewer matches than this, no word can be told to be rare. */
const MIN_COMPARED = 11;

/** Raises scores and sorts by them. None falls, so these matches stay ahead of all others. */
export function rerank(matches: Match[], request: SearchRequest): Match[] {
  const raise = (gainsOf: (sketches: Sketch[]) => number[]): void => {
    const gains = gainsOf(matches.map(({ sketch }) => sketch));
    for (const [at, match] of matches.entries()) match.score = Math.fround(match.score + gains[at]);
    matches.sort((a, b) => b.score - a.score || a.position - b.position);
  };
  raise((sketches) => wordingScores(request.codes, sketches));
  // A task mostly needs several skills of one family, and keywords may name only one of them. A sentence asks for one.
  if (request.form !== "sentence" && matches.length >= MIN_COMPARED) {
    const gapOf = (at: number): number => matches[0].score - matches[at].score;
    raise((sketches) =>
      similarityToFirst(sketches).map((similarity, at) =>
        gapOf(at) * Math.min(CATCH_UP.rate * similarity, CATCH_UP.max)
      )
    );
  }
  return matches;
}

/**
 * What each document gains for using the request's own words, unstemmed, and its pairs of neighbouring words. A pair may
 * hold stop words, since "why we chose" says more than "chose". Rarity is measured among these documents alone, so what
 * they all share adds little, and what tells them apart adds most.
 */
function wordingScores(request: Uint16Array, documents: Sketch[]): number[] {
  // Each distinct word and pair of the request is a column of counts. Column 0 takes what is neither.
  const weights = [0];
  const wordColumns = new Uint16Array(CODE_COUNT);
  const pairColumns = new Map<number, number>();
  for (const word of request) wordColumns[word] ||= weights.push(isStopCode(word) ? 0 : WORDING.weight) - 1;
  for (let at = 1; at < request.length; at++) {
    const pair = pairAt(request, at);
    if (!pairColumns.has(pair)) pairColumns.set(pair, weights.push(WORDING.weight) - 1);
  }
  const count = (words: Uint16Array, weight: number, row: number[]): void => {
    for (let at = 0; at < words.length; at++) {
      const column = wordColumns[words[at]];
      if (column === 0) continue;
      row[column] += weight;
      if (at > 0 && wordColumns[words[at - 1]] !== 0) row[pairColumns.get(pairAt(words, at)) ?? 0] += weight;
    }
  };
  const rows = documents.map(({ summary, body }) => {
    const row = weights.map(() => 0);
    count(summary, WORDING.summaryWeight, row);
    count(body, 1, row);
    return row;
  });
  const rarities = weights.map((weight, column) =>
    weight * inverseFrequency(rows.filter((row) => row[column] > 0).length, rows.length)
  );
  return rows.map((row) =>
    row.reduce((sum, count, column) => sum + rarities[column] * count / (count + WORDING.saturation), 0)
  );
}

/** For each document, from 0 to 1, how like the first its summary is: a cosine, in which rare words weigh most. */
function similarityToFirst(documents: Sketch[]): number[] {
  const wordLists = documents.map(({ summary }) => [...new Set(summary)].filter((word) => !isStopCode(word)));
  const frequency = new Uint8Array(CODE_COUNT);
  for (const words of wordLists) for (const word of words) frequency[word]++;
  const weightOf = (words: number[]): number =>
    words.reduce((sum, word) => sum + Math.log(documents.length / frequency[word]) ** 2, 0);
  const first = new Set(wordLists[0]);
  const firstWeight = weightOf(wordLists[0]);
  return wordLists.map((words) => {
    const shared = weightOf(words.filter((word) => first.has(word)));
    return shared && shared / Math.sqrt(firstWeight * weightOf(words));
  });
}
