import type { SearchResult } from "../../catalog/search.ts";
import { unloadedSkillsNote } from "../../explain/unloaded.ts";
import { locationOf } from "../../load/location.ts";
import { diagnostic, usageError } from "../../util/diagnostic.ts";
import { withoutHiddenText } from "../../util/hidden_text.ts";
import { MAX_REQUEST_LENGTH } from "../../util/limits.ts";
import { PathMap } from "../../util/path_map.ts";
import { grouped } from "../../util/text.ts";
import { addDiagnostics, type Invocation, type Outcome } from "../invocation.ts";
import { blocks, opening, table, wrap } from "../layout.ts";
import { openAndSearch } from "../narrow_load.ts";
import { safeLine, type Screen } from "../terminal.ts";

const DESCRIPTION_LINES = 2;

export async function run(invocation: Invocation): Promise<Outcome> {
  const { args, flags, host } = invocation;
  const query = args.join(" ");
  if (!query.trim()) throw usageError(host.cwd, "The query is blank.", "Say what you need a skill for.");
  const paths = new PathMap(host, flags.mapPath);
  const { catalog, results: found } = await openAndSearch(invocation, query, flags.limit, {});
  addDiagnostics(invocation, [
    ...catalog.diagnostics,
    ...paths.unmapped(found.filter(({ path }) => catalog.store.isOnDisk(path))),
    ...unloadedSkillsNote(catalog, found.length === 0 ? "noMatch" : "noProjectSkill"),
  ]);
  if (query.length > MAX_REQUEST_LENGTH) {
    const cause = `Only the first ${grouped(MAX_REQUEST_LENGTH)} characters of the query count.`;
    addDiagnostics(invocation, [diagnostic("too-large", host.cwd, cause, "Shorten it.")]);
  }
  const results = found.map((result) => ({
    ...result,
    path: locationOf(catalog.store, paths, result.path) ?? result.path,
  }));
  return {
    explains: "not-loaded",
    json: () => ({ results }),
    text: (screen) => blocks(results.length > 0 ? lines(screen, results) : ["No skill matches."]),
  };
}

/** A person chooses by the description, so on a terminal it has the whole width, below its name. */
function lines(screen: Screen, results: SearchResult[]): string[] {
  const rows = results.map(({ name, description, copies }) =>
    [name, copies ? `(Also as ${copies.join(", ")}.) ${description}` : description].map((text) =>
      safeLine(withoutHiddenText(text))
    )
  );
  if (!screen.isTerminal) return table(screen, rows, "cut");
  return rows.flatMap(([name, description]) => [
    ...wrap(screen, screen.paint("cyan", name)),
    ...opening(screen, description, DESCRIPTION_LINES),
  ]);
}
