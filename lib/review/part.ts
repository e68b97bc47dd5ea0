/** One file of a set-up, as a review sees it. */

import { Buffer } from "node:buffer";
import { basename } from "node:path";
import { bytesOf, type CheckedFile, Document, isOfSkill, lenientText } from "../check/document.ts";
import type { SettingsDocument } from "../check/documents/settings_document.ts";
import type { ItemKind } from "../load/entry.ts";
import { type Diagnostic, Failure, valueOf } from "../util/diagnostic.ts";
import { MAX_BUNDLED_FILE_BYTES, MAX_FILE_BYTES } from "../util/limits.ts";
import type { AgentName } from "../util/names.ts";

/** An instruction file is `context`, as in `agents`. Manifests are `settings`. Any other is a `file`. */
export type PartKind = ItemKind | "context" | "settings" | "file";

export interface Part {
  kind: PartKind;
  file: CheckedFile;
  /** Its keys, if it is a settings file or has frontmatter. */
  document?: SettingsDocument;
  /** The agents that read it. */
  agents: readonly AgentName[];
  /** What its abilities are listed under: itself, its skill, its folder, or the file that names it. */
  owner: { name: string; path: string };
  /** The skill that bundles it. */
  skill?: Part;
  /** The name of the part whose hook, command or path leads to it. */
  namedBy?: string;
  /** True if an agent may start it, should it be a script. */
  mayRun?: boolean;
  /** True if a command names it directly, and git does not ignore it. */
  isInCommand?: boolean;
  /** True for someone's own settings, of which no value is shown. */
  isPrivate?: boolean;
  /** Why a walk could not look at it. */
  problem?: Diagnostic;
}

/** An archive is among them, since it is not opened and may hold a program. */
const SCRIPT_NAME =
  /\.(?:(?:ba|z|fi)?sh|py[cw]?|[cm]?[jt]sx?|rb|pl|php|lua|r|go|rs|swift|java|cs|ps1|bat|cmd|vbs|scpt|applescript|exe|jar|wasm|zip|skill|whl|tgz|tar\.gz)$|(?:^|[\\/])(?:makefile|justfile|package\.json)$/i;
/** A shebang, or the start of a program for Linux or macOS. */
const SCRIPT_START = /^(?:#!|.ELF|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe)/;

export function contentOf({ file, kind, problem }: Part): Uint8Array | Failure {
  if (problem) return new Failure(problem);
  return bytesOf(file, kind === "file" || isOfSkill(file) ? MAX_BUNDLED_FILE_BYTES : MAX_FILE_BYTES);
}

/** It is empty if the file cannot be read. */
export function textOfPart(part: Part): Document {
  return part.document?.source ?? new Document(part.file, lenientText(valueOf(contentOf(part))));
}

export function hasScriptName(path: string): boolean {
  return SCRIPT_NAME.test(path);
}

export function isScript(part: Part): boolean {
  if (part.kind !== "file" || part.problem) return false;
  if (hasScriptName(part.file.path)) return true;
  const start = Buffer.from(valueOf(contentOf(part))?.subarray(0, 4) ?? []).toString("latin1");
  // `sh hooks/start` needs neither an ending nor a shebang.
  return SCRIPT_START.test(start) || (!!part.isInCommand && !basename(part.file.path).includes("."));
}
