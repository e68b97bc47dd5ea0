import { chmodSync, copyFileSync } from "node:fs";
import process from "node:process";
import { BINARY } from "../../scripts/toolchain.ts";
import { BUN_BINARY } from "./builds.ts";
import type { Sandbox } from "./sandbox.ts";

/** Root may read and write anything, so under root the binary runs as a user that the system does not know. */
export function asOrdinaryUser(box: Sandbox) {
  if (process.getuid?.() !== 0) return {};
  chmodSync(box.top, 0o755);
  copyFileSync(BINARY, box.at("skillroot"));
  const shell = 'setpriv --reuid=4242 --regid=4242 --clear-groups "$@"';
  return { shell, builds: [{ ...BUN_BINARY, command: [box.at("skillroot")] }] };
}
