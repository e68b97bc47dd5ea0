import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import type { Sandbox } from "./sandbox.ts";

/** Compares with a file in `tests/snapshots`. `UPDATE_SNAPSHOTS=1` rewrites the file. */
export function assertSnapshot(box: Sandbox, name: string, text: string) {
  const slashed = (path: string) => process.platform === "win32" ? path.replaceAll("\\", "/") : path;
  const actual = slashed(text).replaceAll(slashed(box.top), "/top");
  const file = new URL(`../snapshots/${name}.txt`, import.meta.url);
  if (process.env.UPDATE_SNAPSHOTS) writeFileSync(file, actual);
  assert.equal(actual, readFileSync(file, "utf8"));
}
