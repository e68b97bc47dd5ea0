/** Makes `dist/skillroot-VERSION.tgz`: the library, its types and the command, with no dependency or install script. */

import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
// @ts-types="@types/semver"
import { satisfies } from "semver";
import { create, extract } from "tar";
import { VERSION } from "../../lib/util/version.ts";
import { bundle, ROOT, run } from "../toolchain.ts";
import { bundledPackages, thirdPartyNotices } from "./notices.ts";
import { filesIn, stageManual, SUMMARY } from "./stage.ts";

export const TARBALL = join(ROOT, `dist/skillroot-${VERSION}.tgz`);

const OLDEST_NODE = "20.19.0";

/**
 * These ask for a later Node than the bundle needs. commander 15 is an ES module, and asks for a Node that can
 * `require` one. `prove-npm` runs it on Node 20.
 */
const RUN_ON_OLDEST_NODE = ["commander"];

const MANIFEST = {
  name: "skillroot",
  version: VERSION,
  description: SUMMARY,
  keywords: ["agent-skills", "mcp", "system-prompt"],
  license: "MIT",
  type: "module",
  // For resolvers that do not read `exports`, and for the badge on a registry's page.
  types: "./dist/mod.d.ts",
  exports: {
    ".": { types: "./dist/mod.d.ts", default: "./dist/mod.js" },
    "./schemas/*": "./schemas/*",
    "./package.json": "./package.json",
  },
  bin: { skillroot: "dist/cli/npm_bin.js" },
  // Nodes between these lack `process.getBuiltinModule`.
  engines: { node: `^${OLDEST_NODE} || >=22.3.0` },
};

/** `deno pack` writes a declaration file for each module of the public API. The rest of its tarball has no command. */
async function writeTypes(folder: string, scratch: string): Promise<void> {
  const file = join(scratch, "types.tgz");
  run([Deno.execPath(), "pack", "-q", "--allow-dirty", `--set-version=${VERSION}`, `--output=${file}`]);
  await extract({
    file,
    cwd: folder,
    strip: "package/lib".split("/").length,
    filter: (path) => path.endsWith(".d.ts"),
  });
}

if (import.meta.main) {
  // npm cannot warn of a package that is bundled.
  for (const { name, engines: { node = "*" } = {} } of bundledPackages()) {
    if (satisfies(OLDEST_NODE, node) || RUN_ON_OLDEST_NODE.includes(name)) continue;
    throw new Error(`${name} needs Node ${node}, and not ${OLDEST_NODE}.`);
  }
  const scratch = mkdtempSync(join(tmpdir(), "skillroot-npm-"));
  const top = join(scratch, "package");
  stageManual(top, thirdPartyNotices());
  writeFileSync(join(top, "package.json"), `${JSON.stringify(MANIFEST, null, 2)}\n`);
  // Not minified, so that a caller's stack traces can be read.
  bundle(join(top, "dist"), ["lib/mod.ts", "lib/cli/npm_bin.ts"]);
  chmodSync(join(top, MANIFEST.bin.skillroot), 0o755);
  await writeTypes(join(top, "dist"), scratch);

  mkdirSync(dirname(TARBALL), { recursive: true });
  await create({ file: TARBALL, cwd: top, prefix: "package", gzip: true, portable: true }, filesIn(top));
  rmSync(scratch, { recursive: true });
  console.log(`Built ${TARBALL}`);
}
