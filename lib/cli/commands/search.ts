import { usageError } from "../../core/diagnostic.ts";
import { searchSkills } from "../../search/search.ts";
import type { SearchResult } from "../../search/skill_index.ts";
import { blocks, type Cell, table } from "../columns.ts";
import { type Invocation, openCatalog, type Outcome } from "../invocation.ts";
import { safeLine } from "../screen.ts";

export function run(invocation: Invocation): Outcome {
  const query = invocation.args.join(" ");
  if (!query.trim()) throw usageError(invocation.host.cwd, "The query is blank.", "Say what you need a skill for.");
  const results = searchSkills(openCatalog(invocation), query, invocation.flags.limit);
  return {
    json: () => ({ results }),
    text: (screen) => blocks(results.length > 0 ? table(screen, results.map(row), "cut") : ["No skill matches."]),
  };
}

function row({ name, description }: SearchResult): Cell[] {
  return [{ text: safeLine(name), style: "cyan" }, safeLine(description)];
}
