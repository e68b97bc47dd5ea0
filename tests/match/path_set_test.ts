import assert from "node:assert/strict";
import * as fc from "fast-check";
import { coversAny, isGlobWithinLimits } from "../../lib/match/glob.ts";
import { PathSet } from "../../lib/match/path_set.ts";
import { WorkBudget } from "../../lib/util/work_budget.ts";
import { runs, textFrom } from "../support/property.ts";

const withFolders = (path: string) => path.split("/").map((_, end, names) => names.slice(0, end + 1).join("/"));

Deno.test("a set of paths answers as trying each of them does", async () => {
  const name = fc.constantFrom("src", "App", "a.ts", "b.vue", ".env", "[id]");
  const files = fc.array(fc.array(name, { minLength: 1, maxLength: 4 }).map((names) => names.join("/")));
  const pieces = [
    "src",
    "app",
    "/",
    "*",
    "**/",
    "/**",
    ".ts",
    "{a,b}",
    ".{ts,vue}",
    "[ab]",
    "?",
    "\\[id\\]",
    "{src/,}",
  ];
  await fc.assert(
    fc.property(files, textFrom(pieces, 4), fc.constantFrom("", "src"), (files, glob, folder) => {
      fc.pre(glob !== "" && isGlobWithinLimits(glob));
      const globs = { patterns: [glob], base: `/p/${folder}`.replace(/\/$/, ""), ignoresCase: true };
      const expected = coversAny(globs, files.map((file) => `/p/${file}`), new WorkBudget(Infinity));
      assert.equal(new PathSet(files.flatMap(withFolders)).has(glob, folder), expected);
    }),
    runs(2000),
  );
});

Deno.test("every dead glob is known among 200,000 files, and a spent budget is no answer", () => {
  const files = Array.from({ length: 200_000 }, (_, at) => `packages/p${at % 500}/src/part${at % 7}/file${at}.ts`);
  const paths = new PathSet(files);
  for (let at = 0; at < 50; at++) {
    const dead = [`packages/**/gone${at}/*.ts`, `**/*.{vue,x${at}}`, `src/p${at}/**`];
    assert.deepEqual(dead.map((glob) => paths.has(glob, "")), [false, false, false]);
  }
  assert.equal(paths.has("**/file199999.{js,ts}", "packages"), true);
  assert.equal(new PathSet(["a.ts"], 10).has("?.?", ""), undefined);
});
