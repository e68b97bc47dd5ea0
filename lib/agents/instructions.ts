/** The few words in which profiles say where their instruction files are. */

import { basename } from "node:path";
import type { AgentSettings, InstructionSpec, ProfileContext } from "../load/profile.ts";
import { isMarkdown } from "../util/paths.ts";
import { within } from "./folders.ts";

/** All of an instruction file but its place. */
export type InstructionStyle = Partial<InstructionSpec>;

export function userFiles(paths: string[], style?: InstructionStyle): InstructionSpec[] {
  return paths.map((path) => ({ path, scope: "user", ...style }));
}

/** Gives the instruction files of some names in a folder at, above or below cwd. */
export function projectFilesIn(
  { fs, trust }: ProfileContext,
  folder: string,
  names: readonly string[],
  style?: InstructionStyle,
): InstructionSpec[] {
  // Most folders have none, and working out a folder's reader costs more than asking.
  const paths = within(folder, ...names).filter((path) => fs.lstat(path));
  const reader = paths.length > 0 ? trust.inFolder(folder) : undefined;
  return paths.map((path) => ({ path, scope: "project", reader, ...style }));
}

/** The names of instruction files under `keys`. A file in a nested repository may give only plain Markdown names. */
export function instructionNames({ trust }: ProfileContext, file: AgentSettings, ...keys: string[]): string[] {
  const isNarrowed = trust.isApproved && file.reader.confinement.roots !== undefined;
  return file.texts(...keys).filter((name) => !isNarrowed || (isMarkdown(name) && name === basename(name)));
}

/** Of these, only the first that loads counts. */
export function firstOf(slot: string, specs: InstructionSpec[]): InstructionSpec[] {
  return specs.map((spec) => ({ ...spec, fills: slot, yieldsTo: [slot] }));
}
