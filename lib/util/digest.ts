import process from "node:process";

/** As in git's index: the same fingerprint saves a read, and the same digest is enough, as after a copy into an image. */
export interface Stamp {
  fingerprint?: string;
  digest: string;
}

export function digestOf(bytes: Uint8Array | string): string {
  // An import would be hoisted by the bundler, and every command would pay for it.
  return `sha256:${process.getBuiltinModule("node:crypto").createHash("sha256").update(bytes).digest("hex")}`;
}

export function isUnchanged(stamp: Stamp, fingerprint: string | undefined, digest: () => string | undefined): boolean {
  return (fingerprint !== undefined && fingerprint === stamp.fingerprint) || digest() === stamp.digest;
}
