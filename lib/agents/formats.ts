/** Ways of naming and reading an item that several agents share. */

import { dirname, relative } from "node:path";
import type { Candidate, Dialect, FoundFile } from "../parse/dialect.ts";
import { parseToml } from "../parse/json.ts";
import type { Settings } from "../parse/settings.ts";
import { Failure, failure } from "../util/diagnostic.ts";
import { MAX_PLUGIN_NAME_LENGTH } from "../util/limits.ts";
import { withSlashes } from "../util/paths.ts";
import { textOrNull } from "../util/values.ts";

/** A file, and the source that it was found in. */
export type Placed = { file: FoundFile; source: { path: string } };

/** An item's path in its source, without the ending, as `git:pr` is that of `git/pr.md`. */
export function pathName({ source: { path: root }, file: { path } }: Placed, separator: string = "/"): string {
  const inSource = withSlashes(relative(root === path ? dirname(root) : root, path));
  return inSource.replace(/\.[^./]+$/, "").replaceAll("/", separator);
}

/** A plugin's name is repeated in each of its skills' names, so a long one is refused. */
export function pluginName(manifest: Settings | undefined, otherwise: string): string {
  const name = textOrNull(manifest?.at("name"));
  if (!name || name.length <= MAX_PLUGIN_NAME_LENGTH) return name ?? otherwise.slice(0, MAX_PLUGIN_NAME_LENGTH);
  manifest!.invalid(["name"], `is past the limit of ${MAX_PLUGIN_NAME_LENGTH} characters`, "Shorten it.");
  return otherwise.slice(0, MAX_PLUGIN_NAME_LENGTH);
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
