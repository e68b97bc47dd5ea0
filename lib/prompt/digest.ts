import { createHash } from "node:crypto";
import type { BuiltPrompt } from "./build.ts";

/** Adds the prompt's SHA-256, by which a host can tell that its prompt cache is still good. */
export function withSha256(built: BuiltPrompt): BuiltPrompt & { sha256: string } {
  const { prompt, ...rest } = built;
  return { prompt, sha256: createHash("sha256").update(prompt).digest("hex"), ...rest };
}
