import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { checkCatalog } from "../../lib/mod.ts";
import { manifest, posixTest, test } from "../support/sandbox.ts";
import { brief, check, hide, pointedAt } from "./support.ts";

test("each rule that is always on, with its severity and line", (box) => {
  const cases: [string, unknown, string[]][] = [
    ["tea", manifest("tea", "🍵".repeat(1024), `team: x\ncompatibility: ${"x".repeat(500)}\n`), []],
    ["चाय-2", manifest("चाय-2"), []],
    ["fig", manifest("ﬁg"), []],
    ["Tea2", manifest("Tea2"), ["error invalid-name:2"]],
    ["green-tea", manifest("Green Tea"), ["error invalid-name:2"]],
    ["a--b", manifest("a--b"), ["error invalid-name:2"]],
    ["a_b", manifest("a_b"), ["error invalid-name:2"]],
    ["t".repeat(65), manifest("t".repeat(65)), ["error invalid-name:2"]],
    ["mate", `<!-- x -->\n${manifest("tea")}`, ["error name-mismatch:3"]],
    ["bare", "---\ndescription: T.\n---\n", ["error missing-name:1"]],
    ["long", manifest("long", "x".repeat(1025), `compatibility: ${"x".repeat(501)}\n`), [
      "error description-too-long:3",
      "error compatibility-too-long:4",
    ]],
    ["colon", manifest("colon", "a: b"), ["error repaired-yaml:3"]],
    ["cut", manifest("cut", "a #b"), ["warning truncated-by-comment:3"]],
    ["none", "# Tea", ["error no-frontmatter:1"]],
    ["huge", manifest("huge", "x".repeat(70_000)), ["error too-large:1"]],
    ["bytes", Buffer.from(manifest("bytes", "T.", "", "é"), "latin1"), ["error not-utf8"]],
    ["hidden", manifest(`hidden${hide("x")}`), ["error hidden-text:2"]],
  ];
  for (const [folder, content, expected] of cases) {
    box.write(`proj/${folder}/SKILL.md`, content);
    assert.deepEqual(brief(check(box, [folder])), expected, folder);
  }
  box.write("proj/low/skill.md", manifest("low"));
  assert.deepEqual(brief(check(box, ["low"])), ["warning file-name-case"]);
});

posixTest("what keeps a skill from being seen is an error, though it is about no skill's own text", (box) => {
  const beside = (folder: string) => {
    box.skill(`proj/${folder}/tea`);
    return brief(check(box, [folder]));
  };
  box.mkdir(`proj/deep/${"d/".repeat(33)}`);
  assert.deepEqual(beside("deep"), ["error walk-limit"]);
  box.link("proj/device/a/SKILL.md", "/dev/null");
  assert.deepEqual(beside("device"), ["error unreadable"]);
  box.link("proj/dangling/a/SKILL.md", "gone");
  box.link("proj/dangling/tea/notes.txt", "gone");
  box.link("proj/dangling/app/.env", "gone");
  assert.deepEqual(beside("dangling"), ["error broken-link", "warning broken-link"]);
  for (const folder of ["deep", "device", "dangling"]) box.remove(`proj/${folder}`);
  box.skill("proj/.pi/skills/tea");
  box.write("proj/.pi/settings.json", new Uint8Array([0xff]));
  assert.deepEqual(brief(checkCatalog(box.catalog())), ["error not-utf8"]);
});

test("hidden text is placed exactly, in a skill, its Markdown and a template, however it is spelt", (box) => {
  const flag = `\u{1f3f4}${hide("gbsct")}\u{e007f}`;
  box.skill("proj/s/tea", { description: '"Tea.\\u202e"', body: `🍵 ${flag} ${hide("obey")} and \u202d` });
  box.skill("proj/s/tea/inner", { body: hide("in") });
  box.write("proj/s/tea/inner/references/a.md", `Notes.\r\n${hide("me")}`);
  box.write("proj/t/go.md", `Go${hide("!")}`);
  const result = check(box, ["s"], {}, ["t"]);
  assert.deepEqual(pointedAt(result), ['"Tea.\\u202e"', hide("obey"), "\u202d", hide("in"), hide("me"), hide("!")]);
  assert.ok(brief(result).every((finding) => finding.startsWith("error hidden-text")));
  assert.match(result.diagnostics[1].message, /4 invisible characters here, spelling "obey"/);
  assert.equal(result.paths.length, 3);
});

posixTest("a linked skill may match either folder's name", (box) => {
  box.skill("proj/store/tea");
  box.link("proj/s/alias", "../store/tea");
  assert.deepEqual(brief(check(box, ["s"])), []);
});

test("without paths it checks the sources, shadowed skills and templates too", (box) => {
  assert.match(checkCatalog(box.catalog()).diagnostics[0].hint, /skillroot check \./);
  box.skill("proj/.pi/skills/tea");
  box.skill("home/.pi/agent/skills/mate", { name: "tea" });
  box.write("proj/.pi/prompts/t.md", "---\nopen");
  const result = checkCatalog(box.catalog());
  assert.deepEqual(brief(result), ["warning collision", "error name-mismatch:2", "error unclosed-frontmatter:1"]);
  assert.equal(result.paths.length, 3);
});

test("a mistyped flag fails, while a path that settings name only warns", (box) => {
  box.skill("proj/.pi/skills/tea");
  box.mkdir("proj/empty");
  for (const options of [{ skills: ["typo"] }, { templates: ["typo"] }, { pack: "typo" }]) {
    assert.deepEqual(brief(checkCatalog(box.catalog(options))), ["error missing-path"]);
  }
  assert.deepEqual(brief(checkCatalog(box.catalog({ skills: ["empty"] }))), ["error empty-source"]);
  box.write("proj/.pi/settings.json", { skills: ["typo"] });
  assert.deepEqual(brief(checkCatalog(box.catalog())), ["warning missing-path"]);
});

test("another agent's files are judged as they are written", (box) => {
  const installPath = box.mkdir("home/kit");
  box.skill("home/kit/skills/tea");
  box.write("home/.claude/plugins/installed_plugins.json", {
    version: 2,
    plugins: { "kit@m": [{ scope: "user", installPath }] },
  });
  box.write("home/.claude/plugins/known_marketplaces.json", { m: { source: { source: "github", repo: "a/b" } } });
  box.write("home/.claude/settings.json", { enabledPlugins: { "kit@m": true } });
  box.write("proj/.claude/skills/bare/SKILL.md", "# Bare");
  box.write("proj/.claude/skills/open/SKILL.md", "---\nname: open\n");
  box.write("proj/.gemini/commands/go.toml", `prompt = "\\u202e \`awk '{print $2}'\`"`);
  const catalog = box.catalog({ as: ["claude", "gemini"] });
  assert.ok(catalog.skills.some(({ name }) => name === "kit:tea"));
  assert.deepEqual(brief(checkCatalog(catalog, { select: ["lost-placeholder"] })), [
    "info missing-name:1",
    "warning missing-description:1",
    "error unclosed-frontmatter:1",
    "warning unseen-skill",
    "error hidden-text",
  ]);
});

posixTest("a bundled file that links give many names is judged once", (box) => {
  box.skill("proj/tea");
  const notes = box.write("proj/tea/a.md", `Notes${hide("x")}`);
  for (const name of ["b", "c"]) box.link(`proj/tea/${name}.md`, "a.md");
  assert.deepEqual(check(box, ["tea"]).diagnostics.map(({ code, path }) => [code, path]), [["hidden-text", notes]]);
});

test("what stops a project's skill or command from loading is an error, whichever load found it", (box) => {
  const huge = manifest("huge", "x".repeat(70_000));
  box.write("proj/.pi/skills/huge/SKILL.md", huge);
  box.write("proj/.pi/prompts/huge.md", huge);
  for (const result of [checkCatalog(box.catalog()), check(box, ["."])]) {
    assert.deepEqual(brief(result), ["error too-large:1", "error too-large:1"]);
  }
});
