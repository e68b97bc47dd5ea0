/** The few words in which profiles say where their skills, commands and subagents are, and how those are read. */

import { dirname, relative } from "node:path";
import type { ProfileContext, SourceKind, SourceSpec, Switches } from "../load/profile.ts";
import { EVERY_FILE, SHARED_SKILLS, type WalkRules } from "../load/walk_rules.ts";
import type { Candidate, Dialect, FoundFile } from "../parse/dialect.ts";
import { parseToml } from "../parse/json.ts";
import { Failure, failure } from "../util/diagnostic.ts";
import type { Scope } from "../util/names.ts";
import { withSlashes } from "../util/paths.ts";
import { textOrNull } from "../util/values.ts";
import { readerAbove, within } from "./folders.ts";

/** All of a source but its place. */
export type KindSpec = Omit<SourceSpec, "path" | "scope">;

/** A file, and the source that it was found in. */
export type FileInSource = { file: FoundFile; source: { path: string } };

/** None of the other agents heeds ignore files, or skips `node_modules`. */
const THEIR_SKILLS: WalkRules = { ...SHARED_SKILLS, ignoreFiles: false, skip: [".git"] };

export function sourcesAt(scope: Scope, paths: string[], spec: KindSpec): SourceSpec[] {
  return paths.map((path) => ({ ...spec, scope, path }));
}

/** Each name in each of the folders at or above cwd. */
export function sourcesUp(context: ProfileContext, folders: string[], names: string[], spec: KindSpec): SourceSpec[] {
  return folders.flatMap((folder) =>
    sourcesAt("project", within(folder, ...names), { ...spec, reader: readerAbove(context, folder) })
  );
}

export function skillsSpec(rules: Partial<WalkRules>, dialect?: Dialect, switches?: Switches): KindSpec {
  return {
    kind: "skills",
    rules: { ...THEIR_SKILLS, ...rules },
    dialect: { ...dialect, needsExactName: true },
    switches,
  };
}

/** For items that are single files, as commands and subagents are. */
export function filesSpec(
  kind: SourceKind,
  rules: Partial<WalkRules>,
  dialect: Dialect,
  switches?: Switches,
): KindSpec {
  return { kind, rules: { ...EVERY_FILE, ending: ".md", ...rules }, dialect, switches };
}

/** An item's path in its source, without the ending, as `git:pr` is that of `git/pr.md`. */
export function pathName({ source, file: { path } }: FileInSource, separator: string = "/"): string {
  const inSource = withSlashes(relative(source.path === path ? dirname(path) : source.path, path));
  return inSource.replace(/\.[^./]+$/, "").replaceAll("/", separator);
}

export function lacksName({ written }: Candidate): string | undefined {
  if (written.description && !textOrNull(written.name)) return 'This agent needs a subagent to have a "name". Add one.';
}

/** Reads a TOML file that has its text under one key. */
export function tomlWithBody(key: string): Dialect["parseText"] {
  return (text, path) => {
    const toml = parseToml(text, path);
    if (toml instanceof Failure) return toml;
    const body = toml.value[key];
    if (typeof body === "string") return { written: toml.value, body: body.trim() };
    return failure("invalid-settings", path, `The file has no "${key}" that is text.`, `Add one: ${key} = "..."`, 1);
  };
}
