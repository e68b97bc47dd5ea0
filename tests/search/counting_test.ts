import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { ChunkReader } from "../../lib/search/chunks.ts";
import { bestFirst } from "../../lib/search/matches.ts";
import { countIn, countInSummaries, decodePostings, PostingsWriter } from "../../lib/search/postings.ts";
import { allWords, codeOf } from "../../lib/search/words.ts";
import { runs, textFrom } from "../support/property.ts";

Deno.test("chunks give the words of the whole text, however often the table forgets them", async () => {
  const pieces = [..."abAS1 \n-_+#'’é茶の🍵—.", "e\u0301", "ß", "'s", "c", ".NET", "asp", "node", ".js"];
  const seen: string[] = [];
  const reader = new ChunkReader(2, (chunk) => {
    return allWords(chunk).map((word) => ({ code: codeOf(word), term: seen.push(word) - 1 }));
  });
  await fc.assert(
    fc.property(textFrom(pieces, 30), (text) => {
      const terms: number[] = [];
      const { codes, length } = reader.read(Buffer.from(text), (term) => terms.push(term));
      assert.equal(length, terms.length);
      assert.deepEqual([...codes], allWords(text).map(codeOf));
      assert.deepEqual(terms.map((term) => seen[term]), allWords(text));
    }),
    runs(1000),
  );
});

Deno.test("postings are read as they were counted, while terms outgrow their places", async () => {
  const count = fc.oneof(fc.nat(2), fc.nat(300));
  const marks = new Uint8Array(4_000_001).fill(1);
  const mention = fc.tuple(fc.constantFrom(0, 1, 1024, 5000), fc.nat(20_000), count, count, count);
  await fc.assert(
    fc.property(fc.array(mention, { maxLength: 200, size: "max" }), (mentions) => {
      const writer = new PostingsWriter();
      const expected = new Map<number, number[][]>();
      let skill = 0;
      for (const [term, step, ...counts] of mentions.filter(([, , ...counts]) => counts.some(Boolean))) {
        for (const [field, count] of counts.entries()) {
          for (let mention = 0; mention < count; mention++) writer.count(term, field);
        }
        writer.endDocument(skill += step);
        expected.set(term, [...expected.get(term) ?? [], [skill, ...counts.map((count) => Math.min(count, 255))]]);
      }
      for (const [term, rows] of expected) {
        const read = new Int32Array(rows.length * 2);
        assert.equal(decodePostings(writer.bytesOf(term), 0, marks, read), read.length);
        assert.deepEqual(
          [...read].flatMap((it, at) => at % 2 ? [0, 1, 2].map((field) => countIn(it, field)) : it),
          rows.flat(),
        );
        assert.equal(
          countInSummaries(read),
          rows.filter(([, , inName, inDescription]) => inName || inDescription).length,
        );
      }
    }),
    runs(100),
  );
});

Deno.test("the scores above 0 come as a stable sort would give them", async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(5), { maxLength: 40, size: "max" }), (scores) => {
      const sorted = [...scores.keys()].filter((at) => scores[at] > 0).sort((a, b) => scores[b] - scores[a]);
      assert.deepEqual([...bestFirst(Float32Array.from(scores))], sorted);
    }),
    runs(200),
  );
});

Deno.test("matches come best first across tiers, however many tie", () => {
  for (const kinds of [1, 3, 1000, 1e6]) {
    const scores = Float32Array.from({ length: 30_000 }, (_, at) => (Math.imul(at, 0x9e3779b1) >>> 8) % (kinds + 1));
    const sorted = [...scores.keys()].filter((at) => scores[at] > 0).sort((a, b) => scores[b] - scores[a] || a - b);
    assert.deepEqual([...bestFirst(scores)], sorted);
  }
});
