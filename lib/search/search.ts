import type { Catalog } from "../catalog/catalog.ts";
import { isVisible } from "../discovery/skill.ts";
import { type Searchable, type SearchResult, SkillIndex } from "./skill_index.ts";

const DEFAULT_LIMIT = 10;

/** Indexing costs more than loading, so a long-lived host keeps its index until a skill changes. */
let latest: SkillIndex | undefined;

/**
 * The visible skills that best answer a request, best first.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadCatalog } from "../mod.ts";
 *
 * const catalog = loadCatalog({ cwd: "examples/project", env: {} });
 * assert.equal(searchSkills(catalog, "what goes in the changelog?")[0].name, "release-notes");
 * ```
 */
export function searchSkills(catalog: Catalog, query: string, limit: number = DEFAULT_LIMIT): SearchResult[] {
  return rankSkills(catalog.skills.filter(isVisible), query, limit);
}

export function rankSkills(skills: readonly Searchable[], query: string, limit: number): SearchResult[] {
  if (!latest?.isIndexOf(skills)) latest = new SkillIndex(skills);
  return latest.search(query, limit);
}
