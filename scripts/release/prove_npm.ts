/** Installs the tarball outside the checkout, type-checks a caller, and runs it and the command on this machine's Node. */

import assert from "node:assert/strict";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as library from "../../lib/mod.ts";
import { run } from "../toolchain.ts";
import { proveImageRecipe, proveMainJob } from "./job.ts";
import { TARBALL } from "./npm.ts";

const TOOLS = ["typescript@7.1.2", "@types/node@20"];

const CALLER = `
import * as skillroot from "skillroot";
import { buildPrompt, type Catalog, loadCatalog, searchSkills, showSkill } from "skillroot";

const catalog: Catalog = loadCatalog({ env: {}, pack: "node_modules/skillroot/examples/pack", scope: ["pack"] });
const listed: string[] = buildPrompt(catalog, { selectedTools: ["read"] }).skills;
const [{ name }] = searchSkills(catalog, "rename a column");
// @ts-expect-error: this would pass if the types had decayed to any.
catalog.skills[0].noSuchKey;
console.log(JSON.stringify({ exports: Object.keys(skillroot), listed, text: showSkill(catalog, name).text }));
`;

const folder = realpathSync(mkdtempSync(join(tmpdir(), "skillroot-caller-")));
const inFolder = (...command: string[]): string => run(command, { cwd: folder });
try {
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  writeFileSync(join(folder, "caller.ts"), CALLER);
  inFolder("npm", "install", "--silent", "--engine-strict", TARBALL, ...TOOLS);
  // The package's own declarations are checked too, so one that imports what is not shipped fails here.
  run(["npx", "tsc", "--strict", "--module", "nodenext", "--types", "node", "caller.ts"], {
    cwd: folder,
    stdio: "inherit",
  });

  const { exports, listed, text } = JSON.parse(inFolder("node", "caller.js"));
  assert.deepEqual(exports, Object.keys(library));
  assert.ok(listed.includes("migrations"));
  assert.match(text, /Add the new shape/);

  const command = [join(folder, "node_modules/.bin/skillroot")];
  const place = { folder, seenAs: folder, command: () => command };
  proveMainJob(place, "node_modules/skillroot");
  proveImageRecipe(place);
  console.log(`The npm package ran on Node ${inFolder("node", "--version").trim()}`);
} finally {
  rmSync(folder, { recursive: true });
}
