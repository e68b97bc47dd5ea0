import { distance } from "fastest-levenshtein";
import { compareText, quote } from "./text.ts";

const LONGEST_COMPARED = 128;

/** "Did you mean …?" with the few names nearest to `wanted`, or `undefined` if none is near. */
export function didYouMean(wanted: string, names: Iterable<string>): string | undefined {
  const target = wanted.slice(0, LONGEST_COMPARED).toLowerCase();
  const tolerance = Math.max(2, Math.floor(target.length / 3));
  const nearest = [...new Set(names)]
    .map((name) => {
      const candidate = name.slice(0, LONGEST_COMPARED).toLowerCase();
      const edits = distance(target, candidate);
      return { name, edits, isNear: edits <= tolerance || (target.length > 2 && candidate.includes(target)) };
    })
    .filter(({ isNear }) => isNear)
    .sort((a, b) => a.edits - b.edits || compareText(a.name, b.name))
    .slice(0, 3);
  if (nearest.length > 0) return `Did you mean ${nearest.map(({ name }) => quote(name)).join(" or ")}?`;
}
