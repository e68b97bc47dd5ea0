import { Buffer, isUtf8 } from "node:buffer";

/** A file's exact content: as text if it is text, and otherwise as bytes. */
export function toContent(bytes: Uint8Array): { text: string } | { bytes: Uint8Array } {
  return isUtf8(bytes) && !bytes.includes(0) ? { text: Buffer.from(bytes).toString() } : { bytes };
}

export function skillUri(name: string, file: string): string {
  return `skill://${encodeURIComponent(name)}/${file.split("/").map(encodeURIComponent).join("/")}`;
}
