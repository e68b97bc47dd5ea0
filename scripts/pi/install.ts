import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "../toolchain.ts";

const PACKAGE = "@mariozechner/pi-coding-agent";
const VERSION = "0.73.1";

/** The folder of pi's published core modules. They are fetched with npm on first use, and are no dependency. */
export function piCore(): string {
  const prefix = join(ROOT, ".cache", `pi-${VERSION}`);
  const core = join(prefix, "node_modules", PACKAGE, "dist/core");
  if (!existsSync(core)) {
    mkdirSync(prefix, { recursive: true });
    run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", prefix, `${PACKAGE}@${VERSION}`]);
  }
  return core;
}
