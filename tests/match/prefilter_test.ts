import assert from "node:assert/strict";
import * as fc from "fast-check";
import ignore from "ignore";
import { DISK } from "../../lib/fs/file_system.ts";
import { Reader } from "../../lib/fs/reader.ts";
import { globMatcher } from "../../lib/match/glob.ts";
import { IgnoreTree } from "../../lib/match/ignore.ts";
import { literalsOf, Prefilter } from "../../lib/match/prefilter.ts";
import { WorkBudget } from "../../lib/util/work_budget.ts";
import { runs, textFrom } from "../support/property.ts";
import { test } from "../support/sandbox.ts";

const pattern = textFrom([..."aab/*?![]{,}\\ .", "ab", "**", "[ab]", "{a,b}"], 5).filter(Boolean);
const path = fc.array(fc.constantFrom("a", "b", "ab", "aab", "a b", "a.b", "{a}", "!"), { minLength: 1, maxLength: 3 })
  .map((names) => names.join("/"));

const keptOf = (globs: string[], path: string) =>
  new Prefilter(globs.map((glob) => ({ glob, literals: literalsOf(glob) }))).candidates(path).map(({ glob }) => glob);

Deno.test("the prefilter keeps every glob that matches", async () => {
  await fc.assert(
    fc.property(fc.array(pattern), path, (globs, path) => {
      const kept = keptOf(globs, path);
      globs.forEach((glob) => assert.ok(kept.includes(glob) || !globMatcher(glob, true)(path), glob));
    }),
    runs(1000),
  );
});

test("prefiltered ignore lines give the answer of all the lines", async (box) => {
  await fc.assert(
    fc.property(fc.array(pattern), path, fc.boolean(), (patterns, path, isFolder) => {
      box.write("proj/.gitignore", patterns.join("\n"));
      const tree = new IgnoreTree(new Reader(DISK), box.at("proj"), { budget: new WorkBudget(Infinity) });
      const all = ignore({ ignoreCase: false }).add(patterns).ignores(path + (isFolder ? "/" : ""));
      assert.equal(tree.isIgnored(box.at(`proj/${path}`), isFolder), all);
    }),
    runs(1000),
  );
});

Deno.test("of a thousand patterns that begin alike, the prefilter keeps a few", () => {
  const globs = Array.from({ length: 1000 }, (_, index) => `**/skill-${index}-*`);
  const kept = keptOf(globs, "skills/skill-123-x");
  assert.ok(kept.includes(globs[123]) && kept.length < 30, String(kept));
});

test("a very deep path is judged within the limit on steps, and one in a folder that was let back in by itself", (box) => {
  box.write("proj/.gitignore", "*.[oa]\nbuild/\nlog\n");
  box.write("proj/a/.gitignore", "!build/\n");
  const tree = new IgnoreTree(new Reader(DISK), box.at("proj"));
  const paths = [`${"a/".repeat(400)}x`, "a/build/x", "a/build/b/log", "a/build/x.o", "build/x"];
  assert.deepEqual(paths.map((path) => tree.isIgnored(box.at(`proj/${path}`))), [false, false, true, true, true]);
});
