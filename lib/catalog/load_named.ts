/** Answers a request for a few skills from the list in an index, where there is one that holds, and else from a load. */

import { listOrLoad } from "../index/list.ts";
import type { Catalog } from "../load/catalog.ts";
import type { Config } from "../load/config.ts";
import { withoutPrefix } from "../load/entry.ts";
import { load } from "../load/load.ts";
import { itemNamed } from "../load/lookup.ts";
import { isVisible } from "../parse/skill.ts";
import { nearestNames } from "../util/suggest.ts";

/** More than are suggested, since some may be hidden or left out. */
const MOST_NEAR = 30;

/** A catalog that has at least the skill with this name or path, or else the nearest, to say what was meant. */
export function loadNamed(config: Config, typed: string): Catalog {
  // The prompt may have escaped a name, which only the whole catalog can match.
  if (typed.includes("&")) return load(config);
  return listOrLoad(config, (list) => {
    const catalog = list.catalogNamed([typed]);
    if (!catalog) return undefined;
    const usable = [...catalog.skills.filter(isVisible), ...catalog.templates];
    if (itemNamed(usable, typed) || usable.some(({ path }) => path === typed)) return catalog;
    const near = nearestNames(typed, list.allNames().map(([, [name]]) => name)).slice(0, MOST_NEAR);
    return list.catalogNamed([typed, withoutPrefix(typed), ...near]);
  }, load);
}
