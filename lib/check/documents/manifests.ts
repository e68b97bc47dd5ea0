/** The settings and manifests that `check` judges. */

import type { Project } from "../project.ts";
import { findSettings, type FoundSettings } from "./find.ts";

const FOUND = new WeakMap<Project, FoundSettings>();

/** Those that git does not ignore, and that an agent surely reads. */
export function manifestsOf(project: Project): FoundSettings {
  if (FOUND.has(project)) return FOUND.get(project)!;
  const found = findSettings(project.files().map(({ path }) => path), project.layout.trust.project, project);
  for (const [path, { place: { role, isAmbiguous, base } }] of found.documents) {
    if (role === "other" || (isAmbiguous && !found.plugins.has(base))) found.documents.delete(path);
  }
  return FOUND.set(project, found).get(project)!;
}
