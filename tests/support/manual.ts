import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { withSlashes } from "../../lib/util/paths.ts";
import { ROOT } from "../../scripts/toolchain.ts";

export const read = (path: string) => readFileSync(join(ROOT, path), "utf8");

export const DOCS = readdirSync(join(ROOT, "docs"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".md")).map((name) => `docs/${withSlashes(name)}`).sort();

export const PAGES = ["README.md", "CHANGELOG.md", ...DOCS];
