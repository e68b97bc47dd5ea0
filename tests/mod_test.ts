import assert from "node:assert/strict";
import { join } from "node:path";
import { bunPath, ROOT, run } from "../scripts/toolchain.ts";
// Waits for the build, which fetches Bun. Two fetches at once spoil each other.
import "./support/builds.ts";
import { test } from "./support/sandbox.ts";

test("a Bun program can use the library", (box) => {
  box.skill("proj/.pi/skills/tea");
  run([Deno.execPath(), "task", "-q", "library"]);
  const program = box.write(
    "proj/host.ts",
    `import { buildPrompt, loadCatalog } from ${JSON.stringify(join(ROOT, "dist/skillroot.js"))};
    console.log(buildPrompt(loadCatalog({ env: {} })).skills.join());`,
  );
  assert.equal(run([bunPath(), program], { cwd: box.at("proj") }).trim(), "tea");
});
