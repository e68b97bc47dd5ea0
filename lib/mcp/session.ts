import type { Catalog } from "../catalog/catalog.ts";
import type { Diagnostic } from "../core/diagnostic.ts";
import { isVisible } from "../discovery/skill.ts";

/** What the server needs of the program that runs it. */
export interface Session {
  /** Called for every request, which is how an edit on disk is seen without a restart. */
  load(): Catalog;
  report(diagnostics: readonly Diagnostic[]): void;
  mapPath?: readonly string[];
}

/** The catalog as a model may know it: without the skills that are hidden from it. */
export function loadVisible(session: Session): Catalog {
  const catalog = session.load();
  return { ...catalog, skills: catalog.skills.filter(isVisible) };
}
