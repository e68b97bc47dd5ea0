import assert from "node:assert/strict";
import { expandMessage, expandTemplate } from "../../lib/mod.ts";
import { assertHas, codes, names, type Sandbox, test } from "../support/sandbox.ts";

function kitchen(box: Sandbox) {
  box.skill("proj/.pi/skills/tea", { body: "Make tea.", extra: "allowed-tools: Read Grep\nmodel: small\n" });
  box.skill("proj/.pi/skills/toast", { body: "Toast $ARGUMENTS." });
  box.skill("proj/.pi/skills/lore", { extra: "user-invocable: no\n" });
  box.skill("proj/.pi/skills/off", { extra: "enabled: false\n" });
  box.write("proj/.pi/prompts/review.md", "Review $1.");
  const catalog = box.catalog();
  return { catalog, send: (message: string) => expandMessage(catalog, message) };
}

test("leading commands are each invoked once, and share what follows", (box) => {
  const { catalog, send } = kitchen(box);
  for (const line of ["/tea for two", " /review a b", "/skill:toast\n  rye\nthin"]) {
    assert.deepEqual(send(line), expandTemplate(catalog, line));
  }
  const { text, used } = send("/tea /toast /skill:tea /review rye /tea");
  assert.deepEqual(names(used), ["tea", "toast", "review"]);
  assertHas(used[0], { kind: "skill", name: "tea", allowedTools: ["Read", "Grep"], model: "small" });
  assert.match(text, /Make tea\..*Toast rye \/tea\..*<\/skill>\n\nReview rye\.$/s);
  assertHas(send("/review /tmp"), { text: "Review /tmp." });
});

test("a mention puts the skill before the message, which stays whole", (box) => {
  const { send } = kitchen(box);
  for (const message of ["Use $tea, then ($toast) and $tea.", "$tea's way:\n\n```\n$review\n```\n- $toast: now"]) {
    const { text, used } = send(message);
    assert.deepEqual(names(used), ["tea", "toast"]);
    assert.ok(text.startsWith("<skill") && text.endsWith(`</skill>\n\n${message}`));
  }
  assert.match(send("/review $tea").text, /^Review \$tea\.\n\n<skill name="tea"/);
});

test("any other message comes back as it was, with no warning", (box) => {
  const { send } = kitchen(box);
  const messages = [
    "",
    " hi\r\n",
    "/",
    "/usr/bin/env fails",
    "so /tea",
    "`$tea` \\$tea US$tea ${tea} $tea/x $tea=1",
    "$TEA $5 $x\u202e",
  ];
  for (const text of messages) {
    assert.deepEqual(send(text), { text, used: [], pending: [], delivered: [], diagnostics: [] });
  }
});

test("a near miss, and a skill that a user may not invoke, give a warning and no skill", (box) => {
  const { catalog, send } = kitchen(box);
  const expected = {
    "/taest x": /"toast"/,
    "/TEA": /"tea"/,
    "use $reveiw": /"review"/,
    "/lore": /only for the model/,
    "$off": /turned off/,
  };
  for (const [text, message] of Object.entries(expected)) {
    const answer = send(text);
    assertHas(answer, { text, used: [] });
    assert.equal(answer.diagnostics[0].severity, "warning");
    assert.match(answer.diagnostics[0].message, message);
  }
  assert.deepEqual(codes(send("/lord")), []);
  assert.throws(() => expandTemplate(catalog, "/lore"), { exitCode: 1, message: /only for the model/ });
});

test("a mention may be joined to Chinese, Japanese or Korean text", (box) => {
  box.skills("proj/.pi/skills", "翻译", "翻译文档", "tea-time", "5");
  const { send } = kitchen(box);
  const expected = {
    "まず$teaを使って(お願い)": ["tea"],
    "请用$tea-time和$toast，谢谢": ["tea-time", "toast"],
    "$tea를 써": ["tea"],
    "$toast:请，$tea-time.请": ["toast", "tea-time"],
    "请$翻译这段话": ["翻译"],
    "请$翻译文档README": ["翻译文档"],
    "値段は$5です。$teapotを、`$teaを`、これは$tea/xです": [],
  };
  for (const [message, used] of Object.entries(expected)) assert.deepEqual(names(send(message).used), used, message);
  assert.match(send("まず$taestを").diagnostics[0].message, /"\$taest".*"toast"/);
});
