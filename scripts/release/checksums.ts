import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../toolchain.ts";

export const RELEASE = join(ROOT, "dist/release");

/** Writes `SHA256SUMS` for all that is in `dist/release`, in the form that `sha256sum -c` reads. */
export function writeChecksums(): void {
  const lines = readdirSync(RELEASE).filter((name) => name.startsWith("skillroot-")).sort()
    .map((name) => `${createHash("sha256").update(readFileSync(join(RELEASE, name))).digest("hex")}  ${name}\n`);
  writeFileSync(join(RELEASE, "SHA256SUMS"), lines.join(""));
}

if (import.meta.main) writeChecksums();
