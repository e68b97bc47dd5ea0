import { distance } from "fastest-levenshtein";

/** Shorter words are too often a different word, and longer ones are not words. */
export function isWorthRespelling(word: string): boolean {
  return word.length >= 4 && word.length <= 40;
}

/** The candidate that `typed` is most likely a typo of, if it is near enough to any. */
export function respell(typed: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let fewest = typed.length >= 7 ? 2 : typed.length >= 5 ? 1 : 0.5;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - typed.length) > 2) continue;
    const slips = slipsBetween(typed, candidate);
    if (slips < fewest || (slips === fewest && best === undefined)) [best, fewest] = [candidate, slips];
  }
  return best;
}

/** Edit distance, bent toward how people mistype: they often swap letters, and seldom miss the first. */
function slipsBetween(typed: string, meant: string): number {
  const edits = distance(typed, meant);
  const isSwap = edits === 2 && [...typed].sort().join("") === [...meant].sort().join("");
  return (isSwap ? 0.5 : edits) + (typed[0] === meant[0] ? 0 : 1);
}
