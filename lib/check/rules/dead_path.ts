/** Paths of the project that a text gives in code or a command line, and that are not there. */

import { basename, dirname, extname, join } from "node:path/posix";
import { isWithin } from "../../util/paths.ts";
import { quote } from "../../util/text.ts";
import { groupBy } from "../../util/values.ts";
import type { Rule, RuleFault } from "../document.ts";
import { asCommitted, isAbsent, projectFoldersOf } from "../mentions.ts";
import { isExcused, pathsInCode } from "../paths_in_code.ts";
import { foldersOf } from "../places.ts";
import type { Project } from "../project.ts";

/** A text with this many absent paths, and twice as many as it has live ones, was written for another project. */
const MANY_ABSENT = 4;
/** How many names the path of a file near the root has at most. */
const NEAR_THE_ROOT = 3;
/** An import may leave these out. */
const MODULE_ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".py", ".rs", ".md"];
/** Names that many folders have, so that another file of the name is no sign of a move. */
const COMMON_NAME =
  /^(?:index|main|mod|lib|types|utils|config|page|route|layout|readme|skill|agents|claude|__init__)\.|\.(?:json|ya?ml|toml)$/i;
/** Tools keep their state in dot folders and data files, which appear as they run. */
const MADE_BY_A_RUN = /^\.(?!github\/|[^/]+\/(?:skills|agents|commands|rules|hooks|scripts)\/)|\.txt$/;

/** Where a project keeps a set-up that is to be copied into others. */
const FOR_OTHER_PROJECTS = /^(?:(?!\/(?:skills|commands|rules)\/).)*\b(?:templates?|starters?|boilerplates?)\//;

/** What is wrong with a path, and where the file that it means may be. */
type PathFault = Pick<RuleFault, "cause" | "hint"> & { meant?: string };

export const deadPath: Rule = {
  code: "dead-path",
  why: "A model trusts the path, and spends its turns looking for a file that has moved or is gone.",
  reads: ["instructions", "template", "subagent", "skill"],
  *find(document, project) {
    if (!document.text.includes("`")) return;
    const file = asCommitted(document.file, project);
    const bases = FOR_OTHER_PROJECTS.test(project.nameOf(file.path)) ? [] : projectFoldersOf(file, project);
    const mentionsOf = groupBy(bases.length > 0 ? pathsInCode(document) : [], ({ path }) => path);
    if (mentionsOf.size === 0) return;
    const folders = [...new Set([...bases, ...foldersOf(project.fs, file)])];
    const isListed = (path: string): boolean => ["", ...MODULE_ENDINGS].some((end) => project.hasAnywhere(path + end));
    const starts = folders.filter((folder) => isWithin(project.root, folder)).map((folder) => project.nameOf(folder));
    const paths = [...mentionsOf.keys()];
    // Where letter case does not count, the disk would find a path that is spelt wrong.
    const absent = paths.filter((path) =>
      !isListed(path) && (inOtherCase(path, starts, project) || isAbsent([path], folders, project))
    );
    const isForeign = file.kind !== "instructions" && isMostlyAbsent(paths, absent);
    for (const path of absent) {
      const mentions = mentionsOf.get(path)!;
      const at = mentions.find(({ isReliedOn }) => isReliedOn);
      const fault = at && faultOf(path, starts, project);
      // A text that gives both paths knows of the difference.
      if (!fault || (fault.meant ? mentionsOf.has(fault.meant) : isForeign)) continue;
      // One mention that says to make the file holds for the others.
      if (!mentions.some((mention) => isExcused(document, mention))) yield { ...fault, at, subject: path };
    }
  },
};

/** A bare name is too often a word, such as `Node.js`, to count. */
function isMostlyAbsent(paths: string[], absent: string[]): boolean {
  const [total, lost] = [paths, absent].map((list) => list.filter((path) => path.includes("/")).length);
  return lost >= MANY_ABSENT && lost >= 2 * (total - lost);
}

/** `starts` are the folders that the path may start from, as paths from the root. */
function faultOf(path: string, starts: string[], project: Project): PathFault | undefined {
  const written = `The path ${quote(path)}`;
  const spelt = inOtherCase(path, starts, project);
  if (spelt) {
    const cause = `${written} differs in letter case from ${quote(spelt)}.`;
    return { cause, hint: "Spell it as the file is spelt, or Linux will not find it.", meant: spelt };
  }
  if (!path.includes("/") || MADE_BY_A_RUN.test(path)) return undefined;
  const isThere = (it: string): boolean => project.pathsNamed(basename(it)).includes(it);
  const start = starts.find((folder) => isThere(join(folder, path.split("/")[0])));
  const [meant, another] = project.pathsNamed(basename(path))
    .filter((it) => start === undefined ? isUnderRenamedFolder(path, it) : isLikelyMove(join(start, path), it));
  if (meant && !another) {
    return { cause: `${written} is not there, and may have moved to ${quote(meant)}.`, hint: "Correct it.", meant };
  }
  // The listing has no empty folder, which is what a submodule is until it is checked out.
  if (!starts.some((folder) => isThere(join(folder, dirname(path))))) return undefined;
  return { cause: `${written} is not there, though its folder is.`, hint: "Correct it, or remove it." };
}

/** A bare name counts only from the project's own folder. */
function inOtherCase(path: string, starts: string[], project: Project): string | undefined {
  const spellings = (path.includes("/") ? starts : starts.slice(0, 1)).map((start) => join(start, path).toLowerCase());
  return project.pathsNamed(basename(path)).find((it) => spellings.includes(it.toLowerCase()));
}

/**
 * A file with a telling name may go anywhere in its top folder, or near the root. A folder or a common name only gains
 * or loses folders above it.
 */
function isLikelyMove(from: string, to: string): boolean {
  if (basename(from) !== basename(to)) return false;
  const [shorter, longer] = [from, to].map((path) => path.split("/")).sort((a, b) => a.length - b.length);
  const hasSameTop = shorter[0] === longer[0];
  if (hasTellingName(from)) return hasSameTop || to.split("/").length <= NEAR_THE_ROOT;
  return hasSameTop && shorter.length > 1 && shorter.every((name) => longer.includes(name));
}

/** Any other path whose first folder is unknown may be a package's, or another repository's. */
function isUnderRenamedFolder(from: string, to: string): boolean {
  const [below, belowNow] = [from, to].map((path) => /^[a-z][a-z-]*\/(.*)/.exec(path)?.[1]);
  return below !== undefined && below === belowNow && hasTellingName(from);
}

function hasTellingName(path: string): boolean {
  return extname(path) !== "" && !COMMON_NAME.test(basename(path));
}
