/**
 * The way into ranking: from a request and the documents that compete, to the best of them. Every candidate is scored
 * from postings, near copies are folded together, and the best few are reranked. `docs/dev/search.md` explains it.
 */

import { type Candidates, Collection } from "./collection.ts";
import { type Match, Matches, type RankedDocument } from "./matches.ts";
import { SearchRequest } from "./request.ts";
import { rerank } from "./rerank.ts";
import { hasDocument, scoreDocuments } from "./score.ts";

const RERANKED = 30;
/** The share of the best match's score that another must have in other words, to be taken for another part. */
const MIN_PART_SHARE = 0.2;

/** Best first. Documents that tie keep their precedence. */
export function rankDocuments(query: string, limit: number, candidates: Candidates): RankedDocument[] {
  const request = new SearchRequest(query);
  const collection = new Collection(candidates, () => request.picker());
  const matches = new Matches(collection, scoreDocuments(request, collection));
  // A request that is a document's very name puts that document first.
  const named = collection.positionsWith(request.asName).map((position) => matches.at(position));
  const best = rerank(matches.distinct(RERANKED), request);
  if (best.length === 0) return [];
  const parts = oneForEachPart(named[0] ?? best[0], request.maxParts, matches);
  const results = [...new Set([...named, ...parts, ...best, ...matches.take(limit)])].slice(0, limit);
  // One that was moved up takes the score of the one that it passed, so that scores never rise down the list.
  results.reduceRight((next, result) => result.score = Math.max(next, Number(result.score.toPrecision(5))), 0);
  return results.map(({ position, score, copies }) => ({ position, score, copies }));
}

/**
 * The best match, and then each that does much for words of the request which those before it are not about. Otherwise
 * "read a PDF and post it to Slack" would give ten skills for one of the two.
 */
function oneForEachPart(first: Match, maxParts: number, matches: Matches): Match[] {
  const { scores, collection } = matches;
  const chosen = [first];
  let uncovered = scores.byTerm;
  while (chosen.length < maxParts) {
    uncovered = uncovered.filter((term) => !hasDocument(term, chosen.at(-1)!.number));
    if (uncovered.length === 0) break;
    const sums = new Float32Array(scores.totals.length);
    for (const { numbers, gains } of uncovered) {
      for (let at = 0; at < numbers.length; at++) sums[numbers[at]] += gains[at];
    }
    let next: number | undefined;
    let toBeat = MIN_PART_SHARE * scores.totals[first.number];
    for (let position = 0; position < collection.numbers.length; position++) {
      const sum = sums[collection.numbers[position]];
      if (sum > toBeat) [next, toBeat] = [position, sum];
    }
    if (next === undefined) break;
    chosen.push(matches.at(next));
  }
  return chosen;
}
