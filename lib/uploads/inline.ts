/** The option `inlineSkills`, as a folder of skills in memory. A bad row costs only itself. */

import { Buffer } from "node:buffer";
import { resolve } from "node:path";
import type { FileSystem } from "../fs/file_system.ts";
import { type MemoryFile, type MemoryFolder, withTree } from "../fs/memory.ts";
import { isSkillFileName, SKILL_FILE } from "../parse/dialect.ts";
import { failure } from "../util/diagnostic.ts";
import type { InlineSkills } from "../util/names.ts";
import { child } from "../util/paths.ts";
import { quote } from "../util/text.ts";
import { type Fields, fieldsOf, isFields } from "../util/values.ts";
import { addToTree, isPlainName } from "./tree.ts";

/** The folder that they seem to be in. Nothing is there on the disk. */
export const INLINE_ROOT: string = resolve("/inlineSkills");

export function withInlineSkills(fs: FileSystem, rows: InlineSkills | undefined): FileSystem {
  if (!rows) return fs;
  const top: MemoryFolder = new Map();
  for (const [name, row] of Object.entries(rows)) {
    const isUsable = isPlainName(name) && !name.startsWith(".") && name !== "node_modules";
    // A walk must come upon a bad row to report it, so it gets a name that no good row has.
    const place = isUsable ? name : `bad row\0${top.size}`;
    const folder = isUsable ? folderOf(rowAsJson(row)) : "has a name that no folder of a skill can have";
    const path = isUsable ? child(INLINE_ROOT, name) : INLINE_ROOT;
    const hint = `Give {"${SKILL_FILE}": "...", "logo.png": {"base64": "..."}} under the name of its folder.`;
    top.set(
      place,
      folder instanceof Map ? folder : failure("invalid-row", path, `The row ${quote(name)} ${folder}.`, hint),
    );
  }
  return withTree(fs, INLINE_ROOT, top);
}

/** A row may hold bytes, or be the list that `Conversation.files` gives. Any other is left as it is. */
export function rowAsJson(row: unknown): unknown {
  const encoded = (data: Uint8Array): { base64: string } => ({ base64: Buffer.from(data).toString("base64") });
  if (Array.isArray(row) && row.every((file) => typeof file?.path === "string" && file.data instanceof Uint8Array)) {
    return Object.fromEntries(row.map(({ path, data, executable }) => [path, { ...encoded(data), executable }]));
  }
  if (!isFields(row)) return row;
  return Object.fromEntries(
    Object.entries(row).map(([path, it]) => [path, it instanceof Uint8Array ? encoded(it) : it]),
  );
}

/** A row's files, or what is wrong with it, as the end of a sentence. */
function folderOf(row: unknown): MemoryFolder | string {
  if (!isFields(row)) return "is not an object of files";
  const folder: MemoryFolder = new Map();
  const seen = new Set<string>();
  for (const [path, content] of Object.entries(row)) {
    // A database on Windows may have kept backslashes.
    const names = path.replace(/^\.[\\/]/, "").split(/[\\/]/);
    const file = fileOf(content);
    if (!names.every(isPlainName)) {
      return `has the path ${quote(path)}, which is absolute, climbs out or has an empty part`;
    }
    if (!file) return `has neither text nor sound base64 for ${quote(path)}`;
    const key = names.join("/").normalize();
    if (seen.has(key) || !addToTree(folder, names, file)) return `has the path ${quote(path)} twice`;
    seen.add(key);
  }
  const hasSkill = [...folder].some(([name, node]) => isSkillFileName(name) && !(node instanceof Map));
  return hasSkill ? folder : `has no ${SKILL_FILE}`;
}

function fileOf(content: unknown): MemoryFile | undefined {
  const fields: Fields = typeof content === "string" ? { text: content } : fieldsOf(content);
  const { text, base64, executable } = fields;
  const isKnown = Object.keys(fields).every((key) => ["text", "base64", "executable"].includes(key));
  const hasOneContent = [text, base64].filter((value) => value !== undefined && value !== null).length === 1;
  if (!isKnown || !hasOneContent || typeof (executable ?? false) !== "boolean") return undefined;
  const bytes = typeof text === "string"
    ? Buffer.from(text)
    : typeof base64 === "string"
    ? decodeBase64(base64)
    : undefined;
  return bytes && { size: bytes.length, isExecutable: executable === true, read: () => bytes };
}

/** `Buffer.from` would pass over whatever is not base64, and give other bytes than were meant. */
function decodeBase64(text: string): Uint8Array | undefined {
  try {
    return Buffer.from(atob(text), "latin1");
  } catch {
    return undefined;
  }
}
