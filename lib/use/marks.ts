/**
 * Marks record what a conversation has been sent, so that every call can stay stateless.
 *
 * A mark holds only names. Whatever it names is looked up in the catalog, so it cannot get round trust, a filter or
 * the lock. One that this release cannot read counts for nothing.
 */

import { Buffer } from "node:buffer";
import { digestOf } from "../load/lock_file.ts";

/** What a conversation has been sent so far. */
export interface SeenOptions {
  /** The marks that earlier answers gave as `delivered`. */
  seen?: readonly string[];
  /** The marks from before the conversation was compacted. They still open a skill, but nothing counts as sent. */
  compacted?: readonly string[];
}

export const MARK_KEYS = ["seen", "compacted"] as const;

/** An instruction file was sent, or a skill was announced, loaded by the model, or invoked by the user. */
type MarkKind = "file" | "announced" | "loaded" | "invoked";

interface Mark {
  kind: MarkKind;
  /** The file's path, or the skill's name. */
  subject: string;
  /** Of the text that was sent. */
  digest?: string;
  /** Counts the texts of one subject, so that the latest is known in whatever order a host keeps its marks. */
  version: number;
  /** The touched file that a skill was announced for. */
  touched?: string;
}

const DIGEST_LENGTH = 12;

/** The parts are those of a `Mark`, in its order. */
export function writeMark(kind: MarkKind, subject: string, ...more: (string | number)[]): string {
  return Buffer.from([kind, subject, ...more].join("\0")).toString("base64url");
}

/** The marks of these kinds, oldest first. */
export function readMarks({ compacted = [], seen = [] }: SeenOptions, ...kinds: MarkKind[]): Mark[] {
  return [...compacted, ...seen].flatMap((text) => {
    const [written, subject, digest, version, touched] = Buffer.from(text, "base64url").toString().split("\0");
    const kind = kinds.find((kind) => kind === written);
    return kind && subject ? [{ kind, subject, digest, version: Number(version) || 0, touched }] : [];
  });
}

/** Tells whether a text differs from the last that was sent of its subject, and if so adds its mark to `delivered`. */
export function newTextTest(
  { seen }: SeenOptions,
  kind: MarkKind,
  delivered: string[],
): (subject: string, text: string, touched?: string) => boolean {
  const marks = readMarks({ seen }, kind).sort((a, b) => a.version - b.version);
  const latest = new Map(marks.map((mark) => [mark.subject, mark]));
  return (subject, text, touched = "") => {
    const [digest, last] = [digestOf(Buffer.from(text)).slice(-DIGEST_LENGTH), latest.get(subject)];
    if (digest !== last?.digest) delivered.push(writeMark(kind, subject, digest, (last?.version ?? 0) + 1, touched));
    return digest !== last?.digest;
  };
}

export function withMarks(marks: readonly string[] = [], delivered: readonly string[] = []): string[] {
  return [...new Set([...marks, ...delivered])];
}

export function markedNames(options: SeenOptions, ...kinds: MarkKind[]): string[] {
  return readMarks(options, ...kinds).map(({ subject }) => subject);
}
