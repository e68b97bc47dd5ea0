/** The project as a whole, for the commands that look beyond the working folder. No turn of a conversation needs it. */

import { basename, dirname, sep } from "node:path";
import type { FoundFile } from "../parse/dialect.ts";
import { type Diagnostic, DISCARD, type Report } from "../util/diagnostic.ts";
import { ancestors, hasDotName, isMarkdown, isWithin } from "../util/paths.ts";
import { compareText } from "../util/text.ts";
import type { Layout } from "./layout.ts";
import { isFoundFile, walk } from "./walk.ts";
import { EVERY_FILE, type WalkRules } from "./walk_rules.ts";

const PROJECT_FILES: WalkRules = { ...EVERY_FILE, ignoreFiles: true, links: "none" };

/** Every file below the root that no ignore file matches. Linked folders and `node_modules` are not entered. */
export function projectFiles({ places, trust }: Layout, report: Report = DISCARD): FoundFile[] {
  const items = walk(places.projectRoot, PROJECT_FILES, trust.project);
  for (const item of items) if (!isFoundFile(item) && item.problem && isUnseen(item.problem)) report(item.problem);
  return items.filter(isFoundFile);
}

/** True if it tells of something that was not looked at, and so may hold anything. */
export function isUnseen({ code }: Diagnostic): boolean {
  return code === "unreadable" || code === "walk-limit";
}

/** The folders off the way to cwd that may hold instructions or skills of their own, outermost first. */
export function nestedFolders(layout: Layout, files: readonly FoundFile[] = projectFiles(layout)): string[] {
  const { projectRoot, upwards } = layout.places;
  const folders = new Set<string>();
  for (const { path, dir } of files) {
    if (isMarkdown(path)) folders.add(dir);
    if (!hasDotName(path.slice(projectRoot.length))) continue;
    for (const place of ancestors(path)) if (basename(place).startsWith(".")) folders.add(dirname(place));
  }
  return [...folders].filter((folder) => isWithin(projectRoot, folder) && !upwards.includes(folder))
    .sort((a, b) => a.split(sep).length - b.split(sep).length || compareText(a, b));
}
