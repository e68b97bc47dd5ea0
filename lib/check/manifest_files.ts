/** The manifests and settings that a run judges, and the commands and subagents that only a manifest makes known. */

import { ancestors, isMarkdown } from "../util/paths.ts";
import { firstDefined, once } from "../util/values.ts";
import { pathNamedBy } from "./documents/find.ts";
import { effectsOf } from "./documents/keys.ts";
import { manifestsOf } from "./documents/manifests.ts";
import { settingsPlaceOf } from "./documents/places.ts";
import { type FileRole, roleByPlace } from "./places.ts";
import type { Project } from "./project.ts";

/** Where no project is searched, as in home, there are none. */
export function manifestsIn(project: Project): string[] {
  return project.filesOutsideSkills().length > 0 ? [...manifestsOf(project).documents.keys()] : [];
}

/** One that is typed counts even if it is ignored, as long as its name says what it is. */
export function manifestsUnder(paths: string[], isNamed: (path: string) => boolean, project: Project): string[] {
  const { fs } = project;
  if (!paths.some((path) => fs.isFolder(path) || settingsPlaceOf(path))) return [];
  const typed = paths.filter((path) => {
    const place = settingsPlaceOf(path);
    return place && place.role !== "other" && !place.isAmbiguous && fs.isFile(path);
  });
  return [...new Set([...manifestsIn(project).filter(isNamed), ...typed])];
}

/** Whether a file holds the settings of a folder on the way to cwd. */
export function isAboveCwd(path: string, { layout }: Project): boolean {
  return layout.places.upwards.some((folder) => folder === settingsPlaceOf(path)?.base);
}

/** Gives what a file is, by its place or else by a plugin's manifest that lists it. */
export function roleFinder(project: Project): (path: string) => FileRole | undefined {
  const listed = once(() => {
    const documents = manifestsIn(project).map((path) => manifestsOf(project).documents.get(path)!);
    return new Map(documents.flatMap((document) =>
      effectsOf(document).flatMap((effect) => {
        const role = effect.kind === "path" && (["subagent", "template"] as const).find((it) => it === effect.target);
        return role ? [[pathNamedBy(document, effect), role] as const] : [];
      })
    ));
  });
  // A manifest may list a folder, but one that lists its whole plugin does not make each page an item.
  const listedRole = (path: string): FileRole | undefined =>
    firstDefined(ancestors(path), (place) => manifestsOf(project).plugins.has(place) ? "other" : listed().get(place));
  return (path) => {
    const role = roleByPlace(project.fs, path);
    if (role || !isMarkdown(path) || listed().size === 0) return role;
    return /[\\/]readme\.md$/i.test(path) ? listed().get(path) : listedRole(path);
  };
}
