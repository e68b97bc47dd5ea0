/** Loads for a request that names a few skills. Under a lock, it then pays to check only those. */

import { unusableIndex } from "../index/format.ts";
import { fromList, type SkillList } from "../index/list.ts";
import type { Catalog } from "../load/catalog.ts";
import type { Config } from "../load/config.ts";
import { isItem, lookupKeys, requestKeys, withoutPrefix } from "../load/entry.ts";
import { load } from "../load/load.ts";
import { isVisible, type Skill } from "../parse/skill.ts";
import { nearestNames } from "../util/suggest.ts";

const MOST_MISSES = 10;
/** More than are suggested, since some may be hidden or left out. */
const MOST_NEAR = 30;

/**
 * A catalog that has at least the skills with these names or paths. If a name finds nothing that can be used, it has
 * the nearest too, so that a refusal can say what was meant.
 */
export function loadNamed(
  config: Config,
  requests: readonly string[],
  isUsable: (skill: Skill) => boolean = isVisible,
): Catalog {
  // The prompt may have escaped a name, which only the whole catalog can match.
  if (!config.lock || requests.some((typed) => typed.includes("&"))) return load(config);

  const withNearest = <T extends Catalog | undefined>(
    catalogOf: (names: readonly string[]) => T,
    knownNames: (catalog: Catalog) => string[],
  ): T => {
    const catalog = catalogOf(requests);
    const missed = catalog ? missedIn(catalog, requests, isUsable) : [];
    if (missed.length === 0) return catalog;
    const known = knownNames(catalog!);
    const near = missed.flatMap((typed) => [withoutPrefix(typed), ...nearestNames(typed, known).slice(0, MOST_NEAR)]);
    return catalogOf([...requests, ...near]);
  };
  return listOrLoad(
    config,
    (list) => withNearest((names) => listed(list, names), () => list.allNames().map(([, [name]]) => name)),
    (config) => withNearest((only) => load(config, { only }), ({ store }) => store.entries.map(({ name }) => name)),
  );
}

/** Answers from the index's list of skills if it can, and otherwise from a load. */
export function listOrLoad<T>(
  config: Config,
  fromIndex: (list: SkillList) => T | undefined,
  fromSources: (config: Config) => T,
): T {
  let answer: T | undefined;
  try {
    answer = fromList(config, fromIndex);
  } catch (error) {
    config = { ...config, warnings: [unusableIndex(config, error)] };
  }
  return answer ?? fromSources(config);
}

function listed(list: SkillList, names: readonly string[]): Catalog | undefined {
  const numbers = names.flatMap((name) => list.numbersFor(name));
  return numbers.some((number) => list.isNested(number)) ? undefined : list.catalogOf(numbers);
}

function missedIn({ store }: Catalog, requests: readonly string[], isUsable: (skill: Skill) => boolean): string[] {
  const items = store.entries.filter(isItem).filter(({ fate }) => fate === "active");
  const keys = new Set(items.filter((it) => it.kind !== "skill" || isUsable(it.value!)).flatMap(lookupKeys));
  const isFound = (typed: string): boolean => requestKeys(typed).some((key) => keys.has(key));
  return requests.filter((typed) => !isFound(typed)).slice(0, MOST_MISSES).flatMap(requestKeys);
}
