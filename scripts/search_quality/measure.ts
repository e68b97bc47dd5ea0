/** Usage: deno task search-quality DIR, where DIR holds the skills that the requests are labelled for. */

import { readFileSync } from "node:fs";
import { loadCatalog, searchSkills } from "../../lib/mod.ts";
import { typedPath } from "../toolchain.ts";

interface LabelledRequest {
  request: string;
  /** Any one of these is right. */
  skills: string[];
}

if (Deno.args.length !== 1) throw new Error("Give the folder of wshobson/agents. See docs/search.md.");
const catalog = loadCatalog({ env: {}, skills: Deno.args.map(typedPath), scope: [] });
const names = new Set(catalog.skills.map(({ name }) => name));

for (const half of ["tuning", "held_out"]) {
  const requests: LabelledRequest[] = JSON.parse(readFileSync(new URL(`${half}.json`, import.meta.url), "utf8"));
  const absent = requests.flatMap(({ skills }) => skills).find((name) => !names.has(name));
  if (absent) throw new Error(`The labelled skill "${absent}" is not in ${Deno.args[0]}.`);
  const ranks = requests.map(({ request, skills }) =>
    searchSkills(catalog, request).findIndex(({ name }) => skills.includes(name))
  );
  const shares = [1, 5, 10].map((top) => {
    const hits = ranks.filter((rank) => rank >= 0 && rank < top).length;
    return `top ${top}: ${hits}/${ranks.length} (${Math.round(100 * hits / ranks.length)}%)`;
  });
  console.log(`${half.padEnd(9)} ${shares.join("   ")}`);
}
