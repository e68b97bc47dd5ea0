import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { NOT_INDEXED } from "../../lib/search/collection.ts";
import { FIELD_COUNT } from "../../lib/search/postings.ts";
import { TermCache } from "../../lib/search/term_cache.ts";

const POT = { name: "pot", description: "Makes tea.", path: "/a/pot.md" };

/** A cache past its first search, and a way to search one skill with a body and a fingerprint. */
function warmCache(capacity = 10) {
  const cache = new TermCache();
  const update = (skill: typeof POT, body: string, fingerprint?: string, isShared = true) => {
    const source = { bodyOf: () => Buffer.from(body), fingerprintOf: () => fingerprint, isShared: () => isShared };
    const { numbers: [number], segments } = cache.update([skill], source, capacity);
    return { number, held: (segments[0]?.lengths.length ?? 0) / FIELD_COUNT };
  };
  assert.deepEqual(update(POT, "Boil."), { number: NOT_INDEXED, held: 0 });
  return update;
}

Deno.test("a skill that no catalog loaded is counted again only when its body changes", () => {
  const update = warmCache();
  assert.deepEqual(["Boil.", "Boil.", "Steep."].map((body) => update(POT, body).number), [0, 0, 1]);
});

Deno.test("a fingerprint stands for one path, since two files of an archive may share it", () => {
  const update = warmCache();
  assert.notEqual(update(POT, "Boil.", "same").number, update({ ...POT, path: "/b/pot.md" }, "Pour.", "same").number);
});

Deno.test("a tenant's own skill is not kept, and does not displace the shared one of its name", () => {
  const update = warmCache();
  update(POT, "Boil.");
  assert.deepEqual(update(POT, "Private.", undefined, false), { number: NOT_INDEXED, held: 1 });
  assert.deepEqual(update(POT, "Boil."), { number: 0, held: 1 });
});

Deno.test("the counts of earlier versions do not pile up", () => {
  const update = warmCache(2);
  const held = Array.from({ length: 30 }, (_, edit) => update(POT, `Boil ${edit}.`).held);
  assert.equal(Math.max(...held), 5);
});
