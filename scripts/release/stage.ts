import { copyFileSync, cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../toolchain.ts";

import { executableName, type Platform } from "./platforms.ts";

const SHARED = ["README.md", "LICENSE", "docs", "examples", "schemas"];

/** Lays out `bin/skillroot` and `share/skillroot/` under `prefix`, as an archive and an install both have them. */
export function stage(prefix: string, binary: string, platform: Platform, notices: string): void {
  const share = join(prefix, "share/skillroot");
  rmSync(share, { recursive: true, force: true });
  for (const name of SHARED) cpSync(join(ROOT, name), join(share, name), { recursive: true });
  writeFileSync(join(share, "THIRD_PARTY_NOTICES.txt"), notices);

  // A binary that is running, as an MCP server may be, can be replaced but not overwritten.
  const target = join(prefix, "bin", executableName(platform));
  mkdirSync(join(prefix, "bin"), { recursive: true });
  copyFileSync(binary, `${target}.new`);
  renameSync(`${target}.new`, target);
}
