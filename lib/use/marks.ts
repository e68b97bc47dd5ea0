/**
 * Marks record what a conversation has been sent, so that every call can stay stateless.
 *
 * A mark holds only names and arguments. Whatever it names is looked up in the catalog, so it cannot get round trust, a
 * filter or the lock. One that this release cannot read counts for nothing.
 */

import { Buffer } from "node:buffer";
import type { TypedArguments } from "./arguments.ts";
import { digestOf } from "../util/digest.ts";

/** What a conversation has been sent so far. */
export interface SeenOptions {
  /** The marks that earlier answers gave as `delivered`, oldest first. */
  seen?: readonly string[];
  /** The marks from before the conversation was compacted. They still open a skill, but nothing counts as sent. */
  compacted?: readonly string[];
}

export const MARK_KEYS = ["seen", "compacted"] as const;

/** An instruction file was sent, or a skill was announced. */
type TextKind = "file" | "announced";
/** The model loaded a skill or command, or the user invoked a skill, or a command. */
export const USE_KINDS = ["loaded", "invoked", "command"] as const;
type UseKind = typeof USE_KINDS[number];

interface TextMark {
  /** The file's path, or the skill's name. */
  subject: string;
  /** Of the text that was sent. */
  digest?: string;
  /** Counts the texts of one subject, so that the latest is known in whatever order a host keeps its marks. */
  version: number;
  /** The touched file that a skill was announced for. */
  touched?: string;
}

export interface UseMark {
  kind: UseKind;
  name: string;
  /** Of all that was sent but the outputs of commands. It is empty unless the whole went into this conversation. */
  digest: string;
  /** Of those outputs, if there were any. */
  outputsDigest: string;
  typed?: TypedArguments;
}

const DIGEST_LENGTH = 12;
/** Linux takes 128 KiB in one argument of a command, and a mark is a third longer than what it holds. */
const MOST_ARGUMENT_BYTES = 64 * 1024;

export function shortDigest(text: string): string {
  return digestOf(Buffer.from(text)).slice(-DIGEST_LENGTH);
}

function encodeMark(...parts: (string | number)[]): string {
  return Buffer.from(parts.join("\0")).toString("base64url");
}

function decodeMark(mark: string): string[] {
  return Buffer.from(mark, "base64url").toString().split("\0");
}

/** The parts of each mark of these kinds, oldest first. With a `subject`, only those that are about it. */
function decodeMarks(options: SeenOptions, kinds: readonly (TextKind | UseKind)[], subject?: string): string[][] {
  const { compacted = [], seen = [] } = options;
  // Only the last letter of base64 depends on what follows, so the other marks need no decoding.
  const starts = kinds.map((kind) =>
    (subject === undefined ? encodeMark(kind) : encodeMark(kind, subject)).slice(0, -1)
  );
  return compacted.concat(seen).filter((mark) => starts.some((start) => mark.startsWith(start)))
    .map(decodeMark)
    .filter(([written, about]) => about && about === (subject ?? about) && kinds.some((kind) => kind === written));
}

export function textMarks(options: SeenOptions, kind: TextKind): TextMark[] {
  return decodeMarks(options, [kind])
    .map(([, subject, digest, version, touched]) => ({ subject, digest, version: Number(version) || 0, touched }));
}

/** Tells whether a text differs from the last that was sent of its subject, and if so adds its mark to `delivered`. */
export function newTextTest(
  { seen }: SeenOptions,
  kind: TextKind,
  delivered: string[],
): (subject: string, text: string, touched?: string) => boolean {
  const marks = textMarks({ seen }, kind).sort((a, b) => a.version - b.version);
  const latest = new Map(marks.map((mark) => [mark.subject, mark]));
  return (subject, text, touched = "") => {
    const [digest, last] = [shortDigest(text), latest.get(subject)];
    if (digest !== last?.digest) delivered.push(encodeMark(kind, subject, digest, (last?.version ?? 0) + 1, touched));
    return digest !== last?.digest;
  };
}

export function writeUseMark({ kind, name, digest, outputsDigest, typed }: UseMark): string {
  if (!typed) return encodeMark(kind, name, digest, outputsDigest);
  const parts = [typed.line, ...typed.separate ?? []].map((part) => part.replaceAll("\0", "\ufffd"));
  const bytes = Buffer.from(parts.join("\0"));
  const rest = bytes.length > MOST_ARGUMENT_BYTES ? " [The rest of the arguments was not kept.]" : "";
  return encodeMark(kind, name, digest, outputsDigest, bytes.toString("utf8", 0, MOST_ARGUMENT_BYTES) + rest);
}

export function useMarks(options: SeenOptions, kinds: readonly UseKind[] = USE_KINDS, name?: string): UseMark[] {
  return decodeMarks(options, kinds, name).map(([kind, name, digest = "", outputsDigest = "", line, ...separate]) => (
    { kind: kind as UseKind, name, digest, outputsDigest, typed: line === undefined ? undefined : { line, separate } }
  ));
}

/** A mark that is delivered again moves to the end, since a compaction keeps what was used last. */
export function withMarks(marks: readonly string[] = [], delivered: readonly string[] = []): string[] {
  const latest = new Set(delivered);
  return [...marks.filter((mark) => !latest.has(mark)), ...latest];
}

/** Whether a text that `delivered` marks has been sent since the marks were `before`, as by a call at the same time. */
export function isSentSince(delivered: string[], before: readonly string[] = [], now: readonly string[] = []): boolean {
  if (now === before) return false;
  const textOf = (mark: string): string => decodeMark(mark).slice(0, 3).join("\0");
  const [known, texts] = [new Set(before), new Set(delivered.map(textOf))];
  return now.some((mark) => !known.has(mark) && texts.has(textOf(mark)));
}
