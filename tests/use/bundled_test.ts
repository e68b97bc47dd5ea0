import assert from "node:assert/strict";
import type { Catalog } from "../../lib/load/catalog.ts";
import { readBundledFile, showSkill } from "../../lib/mod.ts";
import { codes, posixTest, test } from "../support/sandbox.ts";

const TEA = "proj/.pi/skills/tea";
const read = (catalog: Catalog, file: string) => new TextDecoder().decode(readBundledFile(catalog, "tea", file));

posixTest("bundled files are those really inside the folder, without dot names", (box) => {
  box.skill(TEA);
  box.write(`${TEA}/refs/leaf.bin`, new Uint8Array([0xff, 13, 10]));
  box.write(`${TEA}/.env`, "PRIVATE");
  box.write(`${TEA}/node_modules/x.js`, "PRIVATE");
  box.write(`${TEA}-two/x`, "PRIVATE");
  box.link(`${TEA}/a`, "refs");
  box.link(`${TEA}/same`, "refs/leaf.bin");
  box.link(`${TEA}/.alias`, "refs/leaf.bin");
  box.link(`${TEA}/env`, ".env");
  box.link(`${TEA}/out`, "../tea-two");
  box.link(`${TEA}/out.txt`, "../tea-two/x");
  box.link(`${TEA}-two/named-in-a-warning`, "gone");
  const { files, diagnostics } = showSkill(box.catalog(), "tea");
  assert.deepEqual([files, diagnostics], [["refs/leaf.bin", "same"], []]);
  assert.deepEqual(readBundledFile(box.catalog(), "tea", "./refs/leaf.bin"), new Uint8Array([0xff, 13, 10]));
  for (
    const file of [
      ".env",
      "env",
      "node_modules/x.js",
      "out/x",
      ".alias",
      "../tea/same",
      "/same",
      "out.txt",
      "../tea-two/x",
      "refs",
      "",
      "no",
      "a\0",
      box.at(`${TEA}/same`),
    ]
  ) {
    assert.throws(() => readBundledFile(box.catalog(), "tea", file), /not a bundled file/, file);
  }
});

posixTest("a skill that is linked file by file bundles from both folders", (box) => {
  const [manifest, notes] = [box.skill("home/dotfiles/tea"), box.write("home/dotfiles/tea/notes.md", "NOTES")];
  box.write("home/dotfiles/tea/unlinked.md", "");
  for (const folder of [TEA, "home/.agents/skills/tea"]) {
    box.link(`${folder}/SKILL.md`, manifest);
    box.link(`${folder}/notes.md`, notes);
    box.write(`${folder}/own.md`, "OWN");
  }
  box.write("home/dotfiles/tea/.gitignore", "token.json");
  box.link("home/.agents/skills/tea/token.md", box.write("home/dotfiles/tea/token.json", "PRIVATE"));
  for (const catalog of [box.catalog({ scope: ["user"] }), box.catalog()]) {
    assert.deepEqual([showSkill(catalog, "tea").files, read(catalog, "notes.md")], [["notes.md", "own.md"], "NOTES"]);
    assert.throws(() => read(catalog, "token.md"), /not a bundled file/);
  }
});

posixTest("a SKILL.md that links to another kind of file does not bundle that file's neighbours", (box) => {
  box.link(`${TEA}/SKILL.md`, box.write("proj/docs/tea.md", "---\ndescription: D\n---\n"));
  box.link(`${TEA}/keys.txt`, box.write("proj/docs/keys.txt", "PRIVATE"));
  const { files } = showSkill(box.catalog(), "tea");
  assert.deepEqual(files, []);
  assert.throws(() => read(box.catalog(), "keys.txt"), /not a bundled file/);
});

posixTest("a skill's folder that becomes a link to the outside gives no file, and no name", (box) => {
  box.skill(TEA);
  box.skill("outside/tea");
  box.write("outside/tea/PRIVATE.txt", "PRIVATE");
  const catalog = box.catalog();
  box.remove(TEA);
  box.link(TEA, box.at("outside/tea"));
  assert.throws(() => read(catalog, "PRIVATE.txt"), /not a bundled file of "tea". Give a path/);
});

posixTest("a file that the skill's or the project's ignore files match is not bundled, by any name", (box) => {
  box.skill(TEA);
  box.write("proj/.git/info/exclude", "local.txt\n");
  box.write("proj/.gitignore", ".pi/\n*.pem\n/.pi/skills/tea/out\n");
  box.write("proj/.pi/skills/.gitignore", "*.py\n");
  box.write(`${TEA}/.gitignore`, "build/\r\n*.log\r\n!keep.log\r\n");
  box.write(`${TEA}/venv/.gitignore`, "*\n");
  const ignored = ["a.log", "build/x", "go.py", "keys/a.pem", "local.txt", "out/x", "venv/bin/python"];
  for (const file of [...ignored, "keep.log", "keys/a.txt"]) box.write(`${TEA}/${file}`, file);
  box.link(`${TEA}/alias.txt`, "build/x");
  box.link(`${TEA}/folder`, "build");
  box.link(`${TEA}/link.log`, "keys/a.txt");
  const catalog = box.catalog();
  const shown = showSkill(catalog, "tea");
  assert.deepEqual([shown.files, [...new Set(codes(shown))], read(catalog, "keep.log")], [
    ["keep.log", "keys/a.txt"],
    ["ignored-files"],
    "keep.log",
  ]);
  for (const file of [...ignored, "alias.txt", "link.log", "folder/x", "keys//a.pem"]) {
    assert.throws(() => read(catalog, file), /not a bundled file/, file);
  }

  box.write(`${TEA}/.gitignore`, "x".repeat(5000));
  assert.deepEqual([showSkill(box.catalog(), "tea").files, codes(showSkill(box.catalog(), "tea"))], [[], [
    "too-large",
  ]]);
  assert.throws(() => read(box.catalog(), "keep.log"), /not a bundled file/);
});

test("a pattern is disregarded only where SKILL.md itself would be ignored", (box) => {
  box.skill(TEA);
  box.write(`${TEA}/.gitignore`, "*\n*.md\n!SKILL.md\n*.log\n");
  for (const file of ["a.log", "b.md", "c/d"]) box.write(`${TEA}/${file}`, "");
  assert.deepEqual(showSkill(box.catalog(), "tea").files, []);
  box.write(`${TEA}/.gitignore`, "*\n*.md\n*.log\n");
  assert.deepEqual(showSkill(box.catalog(), "tea").files, ["b.md", "c/d"]);
});

test("a worktree has the exclusions of its main checkout", (box) => {
  box.skill(TEA);
  box.write(`${TEA}/a.key`, "");
  box.write("main/.git/info/exclude", "*.key");
  box.write("main/.git/worktrees/w/commondir", "../..");
  box.write("main/.git/worktrees/w/gitdir", box.write("proj/.git", `gitdir: ${box.at("main/.git/worktrees/w")}`));
  assert.deepEqual(showSkill(box.catalog(), "tea").files, []);
});

test("a nested skill that is switched off is not served as its parent's files", (box) => {
  box.skills("proj/.agents/skills", "tea", "tea/off", "tea/on");
  box.write("home/.codex/config.toml", '[[skills.config]]\nname = "off"\nenabled = false');
  const catalog = box.catalog({ as: ["codex"] });
  assert.deepEqual(showSkill(catalog, "tea").files, ["on/SKILL.md"]);
  assert.throws(() => read(catalog, "off/SKILL.md"), /not a bundled file/);
});
