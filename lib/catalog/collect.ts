/** Walks sources in order, and merges what they hold. */

import { type Diagnostic, diagnostic, Failure, type Report } from "../core/diagnostic.ts";
import { isMarkdown } from "../core/paths.ts";
import { exists, probe } from "../core/probe.ts";
import { quote } from "../core/text.ts";
import { readSkill, type Skill } from "../discovery/skill.ts";
import { readTemplate, type Template } from "../discovery/template.ts";
import { type FoundFile, walk } from "../discovery/walk.ts";
import { isGlob } from "../sources/glob.ts";
import type { Pattern } from "../sources/patterns.ts";
import type { Source } from "../sources/source.ts";
import { type Entry, Merge, type MergeRules } from "./merge.ts";

/** A folder or file that the walk left out, by a rule or because it could not be read. */
export interface PassedOver {
  path: string;
  source: Source;
  reason: string;
  problem?: Diagnostic;
}

export interface Collection {
  /** The active ones, in precedence order. */
  skills: Skill[];
  templates: Template[];
  /** Every file found, with its fate. */
  skillEntries: Entry<Skill>[];
  templateEntries: Entry<Template>[];
  passedOver: PassedOver[];
}

export function collect(sources: Source[], shared: Omit<MergeRules<unknown>, "kind" | "read">): Collection {
  const { report } = shared;
  const skills = new Merge<Skill>({
    ...shared,
    kind: "skill",
    read: (file, { scope, namedBy, path }) => readSkill(file, scope, namedBy !== undefined && path === file.path),
  });
  const templates = new Merge<Template>({
    ...shared,
    kind: "template",
    read: (file, { scope }) => readTemplate(file, scope),
  });
  const passedOver: PassedOver[] = [];

  for (const source of sources) {
    if (!isWalkable(source, report)) continue;
    const merge = source.kind === "skills" ? skills : templates;
    const firstEntry = merge.entries.length;
    let hadProblem = false;
    walk(source.path, source.rules, {
      file: (file) => merge.add(file, source),
      passOver: (path, reason) => passedOver.push({ path, source, reason }),
      report(problem) {
        hadProblem = true;
        passedOver.push({ path: problem.path, source, reason: problem.message, problem });
        report(problem);
      },
    });
    if (source.namedBy !== "--skills" || hadProblem) continue;
    if (skills.entries.slice(firstEntry).every(({ fate }) => fate === "skipped")) report(emptySource(source));
  }
  idlePatterns([...skills.entries, ...templates.entries]).forEach(report);
  linkNested(skills.entries);
  return {
    skills: skills.active(),
    templates: templates.active(),
    skillEntries: skills.entries,
    templateEntries: templates.entries,
    passedOver,
  };
}

function isWalkable(source: Source, report: Report): boolean {
  const found = probe(source.path);
  if (found === undefined && source.namedBy) report(missingPath(source));
  if (found === undefined || source.kind === "extensions") return false;
  if (found instanceof Failure || found.isDirectory() || isMarkdown(source.path)) return true;
  const cause = `This source of ${source.kind} is neither a folder nor a .md file.`;
  report(diagnostic("empty-source", source.path, cause, "Name one of those."));
  return false;
}

function missingPath({ path, namedBy, otherReading }: Source): Diagnostic {
  const hint = otherReading && exists(otherReading)
    ? `It does exist as ${otherReading}: relative paths in that file start from another folder.`
    : otherReading && isGlob(path)
    ? "In settings, a glob only narrows the folders listed beside it. List the folder too."
    : "Correct the path, or remove it there.";
  return diagnostic("missing-path", path, `${namedBy} names this path, but nothing is there.`, hint);
}

function emptySource({ path }: Source): Diagnostic {
  const hint = 'Dot folders and ignored ones are skipped; "skillroot why NAME" finds a skill in them.';
  return diagnostic("empty-source", path, "No skill was found here.", hint);
}

/** A narrowing glob with a typo in it would otherwise leave everything out, in silence. */
function idlePatterns(entries: Entry[]): Diagnostic[] {
  const hasMatched = new Map<Pattern, boolean>();
  for (const { file, source } of entries) {
    for (const filter of source.filters) {
      for (const pattern of filter) {
        if (pattern.action === "include") hasMatched.set(pattern, hasMatched.get(pattern) || pattern.matches(file));
      }
    }
  }
  return [...hasMatched].filter(([, matched]) => !matched).map(([{ entry, origin }]) => {
    const cause = `The entry ${quote(entry)} narrows the paths or package beside it, and matches nothing there.`;
    return diagnostic("empty-source", origin, cause, "Correct it, or remove it.");
  });
}

/** Gives each nested skill its nearest enclosing active one as parent. */
function linkNested(entries: Entry<Skill>[]): void {
  if (!entries.some(({ file }) => file.enclosing)) return;
  const activeByFile = new Map<FoundFile, Skill>();
  for (const entry of entries) {
    const { fate, value } = entry.fate === "alias" ? entry.winner! : entry;
    if (fate !== "active" || !value) continue;
    activeByFile.set(entry.file, value);
    if (entry.fate === "alias") continue;
    let above = entry.file.enclosing;
    while (above && !activeByFile.has(above)) above = above.enclosing;
    const parent = above && activeByFile.get(above);
    value.parent = parent?.name ?? null;
    parent?.children.push(value.name);
  }
}
