/**
 * Has `claude plugin validate` and `skillroot check` judge each case, and fails if only one of them finds a fault and the
 * case does not say why. The program runs with a scratch home and no route out.
 *
 * Usage: deno task compare-manifests [--show]
 */

import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { checkPaths, createHost } from "../../lib/mod.ts";
import claude from "../agents/claude.ts";
import { below, writeFixture } from "../agents/fixture.ts";
import { installed, openSandbox } from "../agents/sandbox.ts";
import { CASES } from "./cases.ts";

for (const { name, files, differs } of CASES) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "skillroot-manifests-")));
  try {
    const fixture = { name, files: below("proj", files) };
    writeFixture(top, fixture);
    const { cwd, env, isolated } = openSandbox(top, claude, fixture);
    const said = isolated(["sh", "-c", '"$0" plugin validate . 2>&1; true', installed(claude)]);
    const { diagnostics } = checkPaths(createHost({ cwd, env }), ["."]);
    const ours = diagnostics.filter(({ code, severity }) => severity !== "info" && code !== "nothing-to-check");
    const isSame = /Validation failed|with warnings/.test(said) === ours.length > 0;
    const verdict = isSame !== !differs ? "UNEXPECTED" : differs ? "known" : "same";
    console.log(`${verdict.padEnd(10)} ${name}`);
    if (verdict === "UNEXPECTED") process.exitCode = 1;
    if (verdict !== "UNEXPECTED" && !process.argv.includes("--show")) continue;
    for (const line of said.split("\n").filter((line) => /❯|Validation/.test(line) && !/_MISSING/.test(line))) {
      console.log(`  claude: ${line.trim()}`);
    }
    for (const { severity, message } of ours) console.log(`  skillroot: ${severity}: ${message}`);
  } finally {
    rmSync(top, { recursive: true });
  }
}
