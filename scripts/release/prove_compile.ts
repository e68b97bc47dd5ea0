/**
 * Makes a real `deno compile` binary with no download, and runs the main job from it.
 *
 * Today's Deno fetches a runtime to compile with, where Deno 1.37 uses its own executable. That version lacks a few of
 * Node's functions, so a scratch copy of the bundle is given stand-ins for them.
 *
 * Usage: deno task prove-compile PATH/TO/OLD/deno
 */

import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bundle, BUNDLE_COMMAND, PERMISSIONS, run, typedPath } from "../toolchain.ts";
import { proveMainJob } from "./job.ts";
import { stageManual } from "./stage.ts";

/** Exports that replace or add to those of a `node:` module. */
const STAND_INS = {
  buffer: `
    export function isUtf8(bytes) {
      try {
        new TextDecoder("utf-8", { fatal: true }).decode(bytes);
        return true;
      } catch {
        return false;
      }
    }`,
  // The old `readSync` disregards the offset. The other two are imported, but the main job calls neither.
  fs: `
    import { readSync as read } from "node:fs";
    export function readSync(fd, buffer, offset, length, position) {
      return read(fd, buffer.subarray(offset, offset + length), 0, length, position);
    }
    export const [fchmodSync, fchownSync] = [];`,
};

const ENTRY = `
  import * as crypto from "node:crypto";
  import process from "node:process";
  process.getBuiltinModule = (name) => ({ "node:crypto": crypto })[name];
  await import("./main.js");
  Deno.exit(process.exitCode);
`;

function addStandIns(app: string): void {
  const imports = new RegExp(`(from ?)"node:(${Object.keys(STAND_INS).join("|")})"`, "g");
  for (const chunk of readdirSync(app).map((name) => join(app, name))) {
    writeFileSync(chunk, readFileSync(chunk, "utf8").replace(imports, '$1"./node_$2.js"'));
  }
  for (const [name, code] of Object.entries(STAND_INS)) {
    const rest = `export * from "node:${name}"; export { default } from "node:${name}";`;
    writeFileSync(join(app, `node_${name}.js`), `${rest}${code}`);
  }
  writeFileSync(join(app, "entry.js"), ENTRY);
}

if (Deno.args.length !== 1) throw new Error("Give the path of Deno 1.37, which conda-forge has as deno=1.37.2.");
const oldDeno = typedPath(Deno.args[0]);
const folder = realpathSync(mkdtempSync(join(tmpdir(), "skillroot-compile-")));
try {
  const [app, binary] = [join(folder, "app"), join(folder, "bin/skillroot")];
  bundle(app);
  addStandIns(app);
  run([oldDeno, "compile", "-q", "--no-check", ...PERMISSIONS, `--output=${binary}`, "entry.js"], { cwd: app });
  // The binary must hold every chunk itself.
  rmSync(app, { recursive: true });
  stageManual(join(folder, "share/skillroot"), "");
  proveMainJob({ folder, seenAs: folder, command: () => [binary] }, "share/skillroot");

  bundle();
  const prompt = ["prompt", "--json", "-C", "examples/project", "--scope", "project", "--no-docs", "--no-date"];
  assert.equal(run([binary, ...prompt]), run([...BUNDLE_COMMAND, ...prompt]));
  assert.throws(() => run([binary, "show", "no-such-skill"], { stdio: "pipe" }), /status 1.*\[unknown-name\]/s);
  console.log(`A binary compiled by ${run([oldDeno, "--version"]).split(" (")[0]} did the main job`);
} finally {
  rmSync(folder, { recursive: true });
}
