import { Buffer, isUtf8 } from "node:buffer";
import { type Failure, failure } from "./diagnostic.ts";

const UTF8 = new TextDecoder("utf-8", { fatal: true });

/** UTF-8 bytes as text with LF line ends and no BOM. */
export function decodeText(bytes: Uint8Array, path: string): string | Failure {
  try {
    const text = UTF8.decode(bytes);
    if (!text.includes("\0")) return withLf(text);
    return failure(
      "not-utf8",
      path,
      "The file has NUL bytes, as UTF-16 and binary files do.",
      "Save it as UTF-8 text.",
    );
  } catch {
    return failure("not-utf8", path, "The file is not UTF-8 text.", "Save it as UTF-8.");
  }
}

/** The exact text, BOM and line ends included; `undefined` if the bytes are not text. */
export function exactText(bytes: Uint8Array): string | undefined {
  return isUtf8(bytes) && !bytes.includes(0) ? Buffer.from(bytes).toString() : undefined;
}

/** The ASCII in bytes of any encoding, for telling what a file that cannot be decoded is about. */
export function asciiIn(bytes: Uint8Array): string {
  return Buffer.from(bytes.filter((byte) => byte > 0 && byte < 0x80)).toString();
}

export function withLf(text: string): string {
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** Code-unit order, which no locale can change. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function byteLength(text: string): number {
  return Buffer.byteLength(text);
}

/** The first `count` code points, so that no character is split. */
export function firstCharacters(text: string, count: number): string {
  let end = 0;
  for (let taken = 0; taken < count && end < text.length; taken++) end += text.codePointAt(end)! > 0xffff ? 2 : 1;
  return text.slice(0, end);
}

/** With an ellipsis in place of all past `count` characters. */
export function abridged(text: string, count: number): string {
  const start = firstCharacters(text, count);
  return start === text ? text : `${start}…`;
}

/** The line, counted from 1, that holds `offset`. */
export function lineAt(text: string, offset: number): number {
  return offset === 0 ? 1 : withLf(text.slice(0, offset)).split("\n").length;
}

/** A user's value as messages show it: quoted, and cut if long. */
export function quote(value: string): string {
  return JSON.stringify(abridged(value, 80));
}

/** Every code unit as JSON escapes it, such as `\u001b`. */
export function escaped(text: string): string {
  return text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** With commas between thousands. `toLocaleString` would load the runtime's locale data. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

/** As in "a, b or c". */
export function orList(items: readonly string[]): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} or ${items.at(-1)}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Splits a comma-separated list, without blanks. */
export function splitList(text: string): string[] {
  return text.split(",").map((item) => item.trim()).filter(Boolean);
}

export const BYTES_PER_TOKEN = 4;

/** An estimate: no tokenizer is involved. */
export function estimateTokens(text: string): number {
  return Math.ceil(byteLength(text) / BYTES_PER_TOKEN);
}

/** The match of a global or sticky pattern from an offset on, whatever position its last use left it at. */
export function matchAt(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}
