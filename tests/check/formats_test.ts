import assert from "node:assert/strict";
import { widthOf } from "../../lib/cli/layout.ts";
import { githubAnnotations, sarifLog } from "../../lib/cli/reports/check_ci.ts";
import { textReport } from "../../lib/cli/reports/check_text.ts";
import { Screen, STDOUT } from "../../lib/cli/terminal.ts";
import { diagnostic } from "../../lib/util/diagnostic.ts";
import { MAX_SARIF_RESULTS } from "../../lib/util/limits.ts";
import { createHost } from "../../lib/mod.ts";
import { posixTest, type Sandbox, test } from "../support/sandbox.ts";
import { check, hide } from "./support.ts";

const hostOf = (box: Sandbox, cwd = "proj") => createHost({ cwd: box.at(cwd), env: {} });

function onScreen(box: Sandbox, isTerminal: boolean, showsAll = false) {
  const screen = Object.assign(new Screen(hostOf(box), STDOUT), { isTerminal, width: 80, hasColour: false });
  const { diagnostics, textOf } = check(box, ["s"]);
  return textReport(screen, diagnostics, textOf, showsAll);
}

test("a terminal folds many errors and warnings; a pipe and --verbose get them all", (box) => {
  box.skill("proj/s/a", { body: `[x](gone.md) ${hide("x")}\n`.repeat(30) });
  const counts = (lines: string[]) =>
    ["error", "warning"].map((word) => lines.filter((l) => l.startsWith(word)).length);
  assert.deepEqual(counts(onScreen(box, true)), [3, 3]);
  assert.match(onScreen(box, true).at(-1)!, /^54 more .* --verbose/);
  assert.deepEqual([counts(onScreen(box, true, true)), counts(onScreen(box, false))], [[30, 30], [30, 30]]);
});

test("an excerpt of a long line fits the screen, with the fault underlined and nothing invisible", (box) => {
  for (const lead of ["", "\tword ".repeat(200), "茶".repeat(200), "\x1b".repeat(200), hide("x").repeat(3)]) {
    box.skill("proj/s/a", { body: `A${lead}[x](gone.md) ${"and on ".repeat(50)}` });
    const lines = onScreen(box, true);
    const [source, carets] = lines.slice(-3);
    assert.equal(carets, `${"  |".padEnd(widthOf(source.split("gone.md")[0]))}^^^^^^^`);
    assert.ok(lines.every((line) => widthOf(line) <= 80 && !/\p{C}/u.test(line)), lines.join("\n"));
  }
});

posixTest("annotations and SARIF give the real path, from the real root", (box) => {
  box.skill("proj/store/a", { body: "[x](gone.md)" });
  box.link("proj/s/a", "../store/a");
  box.link("alias", "proj");
  const host = hostOf(box, "alias");
  const { diagnostics, textOf } = check(box, ["s"], { cwd: "alias" });
  assert.match(githubAnnotations(host, diagnostics), /^::warning file=store\/a\/SKILL.md,line=5,col=5,endColumn=11,/);
  assert.deepEqual(JSON.parse(sarifLog(host, diagnostics, textOf)).runs[0].results[0].locations[0].physicalLocation, {
    artifactLocation: { uri: "store/a/SKILL.md", uriBaseId: "SRCROOT" },
    region: { startLine: 5, startColumn: 5, endLine: 5, endColumn: 12 },
  });
});

test("past GitHub's cap SARIF keeps the gravest, each with a region and a fingerprint of its own", (box) => {
  const warnings = Array(MAX_SARIF_RESULTS).fill(0).map(() => diagnostic("collision", box.at("proj/a"), "A.", "B."));
  const findings = [...warnings, diagnostic("missing-name", box.at("proj/b"), "A.", "B.")];
  const [{ results, invocations }] = JSON.parse(sarifLog(hostOf(box), findings, () => undefined)).runs;
  assert.deepEqual([results.length, results.at(-1).level], [MAX_SARIF_RESULTS, "error"]);
  assert.equal(results[0].locations[0].physicalLocation.region.startLine, 1);
  assert.deepEqual(Object.keys(results[0].partialFingerprints), ["skillroot/v1"]);
  assert.notDeepEqual(results[0].partialFingerprints, results[1].partialFingerprints);
  assert.match(invocations[0].toolExecutionNotifications[0].message.text, /^1 more/);
});

test("tag characters are spelt out on a terminal, but for those of a flag", (box) => {
  const screen = Object.assign(new Screen(hostOf(box), STDOUT), { isTerminal: true });
  const flag = `\u{1f3f4}${hide("gbsct")}\u{e007f}`;
  const [text, shown] = [`${flag} a${hide("b")}c`, String.raw`${flag} a\udb40\udc62c`];
  assert.deepEqual([screen.prose(text), screen.document(text)], [shown, shown]);
});
