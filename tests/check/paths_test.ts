import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { configOf } from "../../lib/catalog/load_catalog.ts";
import { makeLock } from "../../lib/catalog/lock.ts";
import { inputOfPaths } from "../../lib/check/load.ts";
import { observedDisk } from "../../lib/fs/dependencies.ts";
import { checkCatalog, type Collision } from "../../lib/mod.ts";
import { json, run } from "../support/cli.ts";
import { linuxTest, manifest, posixTest, test } from "../support/sandbox.ts";
import { asOrdinaryUser } from "../support/ordinary_user.ts";
import { brief, check, hide } from "./support.ts";

test("paths are searched to the bottom, and one that is missing or empty fails", (box) => {
  box.skills("proj/s", ".curated/a", ".curated/a/inner", "ignored");
  box.write("proj/s/.gitignore", "*");
  box.write("proj/s/._tea.md", new Uint8Array([0, 5, 22, 7]));
  box.write("proj/docs/README.md", "# Notes");
  const result = check(box, ["s", "s/ignored", "s/ignored/SKILL.md"]);
  assert.deepEqual([result.paths.length, brief(result)], [3, []]);
  assert.deepEqual(brief(check(box, ["s", "typo"])), ["error missing-path"]);
  assert.deepEqual(brief(check(box, ["s", "docs"])), ["error empty-source"]);
  assert.deepEqual(brief(check(box, ["docs"])), ["error nothing-to-check"]);
});

test("a bundled file stands for the nearest skill above it, within its repository", (box) => {
  const [, inner] = box.skills("proj", "tea", "tea/inner");
  const files = ["references/a.md", "scripts/deep/go.sh", "._SKILL.md"].map((file) =>
    box.write(`proj/tea/inner/${file}`, "")
  );
  const result = check(box, files);
  assert.deepEqual([result.paths, brief(result)], [[inner], []]);
  assert.deepEqual(brief(check(box, ["tea/inner", "tea/inner/typo.md"])), ["error missing-path"]);
  box.mkdir("proj/tea/clone/.git");
  for (const folder of ["clone", ".pi/skills"]) {
    const loose = box.write(`proj/tea/${folder}/loose.md`, manifest("loose"));
    assert.deepEqual(check(box, [loose]).paths, [loose]);
  }
});

test("in a list of changed files, what is no skill fails nothing, and a template is checked as one", (box) => {
  const skill = box.skill("proj/s/tea");
  const others = Object.entries({
    "README.md": `# Notes\n\n${manifest("example")}`,
    "docs/page.md": "---\ntitle: Page\n---\n",
    "package.json": "{}",
    "s/._loose.md": new Uint8Array([0, 255]),
  }).map(([path, content]) => box.write(`proj/${path}`, content));
  const templates = [".pi/prompts/go.md", ".claude/commands/git/go2.md"].map((path) =>
    box.write(`proj/${path}`, "Go.")
  );
  const result = check(box, [skill, ...others, ...templates]);
  assert.deepEqual([result.paths, brief(result)], [[skill, ...templates], others.map(() => "info empty-source")]);
  const broken = box.write("proj/s/loose.md", "---\nname: loose\n---\n");
  assert.deepEqual(brief(check(box, [skill, broken])), ["error missing-description:1"]);
  assert.deepEqual(brief(check(box, ["README.md"])), ["error no-frontmatter:1"]);
});

posixTest("a skill that only a forgiving agent reads is not failed for what that agent forgives", (box) => {
  box.write("proj/.claude/skills/a/SKILL.md", "Makes tea.");
  box.skill("proj/.claude/skills/b", { name: "Green Tea", description: "Use when: asked" });
  box.skill("proj/.claude/skills/c", { name: "other" });
  assert.deepEqual(brief(checkCatalog(box.catalog({ as: ["claude"] }))), [
    "info missing-name:1",
    "warning missing-description:1",
    "warning invalid-name:2",
    "warning repaired-yaml:3",
    "warning name-mismatch:2",
  ]);
  box.link("proj/.agents/skills/c", "../../.claude/skills/c");
  assert.ok(brief(checkCatalog(box.catalog({ as: ["claude", "codex"] }))).includes("error name-mismatch:2"));
});

test("names collide within a plugin, and not across plugins", (box) => {
  box.write("proj/one/.claude-plugin/plugin.json", { name: "one" });
  box.skills("proj", "a", "one/skills/a", "plugins/two/skills/x/a");
  assert.deepEqual(brief(check(box, ["."])), []);
  box.skill("proj/plugins/two/skills/y/a");
  const [collision, ...rest] = check(box, ["."]).diagnostics as Collision[];
  assert.deepEqual([collision.winner, rest], [box.at("proj/plugins/two/skills/x/a/SKILL.md"), []]);
  assert.ok(collision.message.includes(collision.winner));
});

test("a pack's own allowlist holds", (box) => {
  const files = box.skills("proj/skills", "x/a", "y/a");
  assert.deepEqual(brief(check(box, ["."])), ["warning collision"]);
  box.write("proj/scripts/skill-collision-allowlist.json", [{ skills: ["a"] }]);
  for (const paths of [["."], ["skills"], files]) assert.deepEqual(brief(check(box, paths)), []);
});

posixTest("what a path's links lead to is confined to the project and the paths, however they are spelt", (box) => {
  const secret = box.write("home/notes/secret.md", manifest("PRIVATE", "a: PRIVATE", "", hide("PRIVATE")));
  box.skill("proj/s/tea");
  box.link("proj/s/tea/a.md", secret);
  box.link("proj/s/loose.md", secret);
  box.link("proj/notes", "../home/notes");
  box.link("alias", "proj");
  for (const path of ["s", "s/loose.md", "notes", "../alias/notes"]) {
    const { diagnostics, textOf } = check(box, [path]);
    assert.equal(diagnostics[0].code, "outside-project", path);
    assert.doesNotMatch(JSON.stringify(diagnostics.map((finding) => [finding, textOf(finding.path)])), /PRIVATE/, path);
  }
  assert.match(JSON.stringify(check(box, ["../home/notes"])), /PRIVATE/);
  assert.match(JSON.stringify(check(box, ["notes"], { approve: true })), /PRIVATE/);
});

test("filters choose among the skills under the paths", (box) => {
  box.skill("proj/s/tea");
  box.skill("proj/s/old", { name: "Old", description: "a: b" });
  assert.deepEqual(brief(check(box, ["s"], { exclude: ["Old"] })), []);
  assert.equal(check(box, ["s"], { include: ["t*"] }).paths.length, 1);
});

test("a lock is compared with the sources, or with as much of them as the paths hold", (box) => {
  box.skills("proj/.pi/skills", "a", "a/inner", "b", "c");
  box.skill("home/.pi/agent/skills/mine");
  const locked = box.write("lock.json", makeLock(box.catalog()).lock);
  const drifted = (...paths: string[]) => {
    const result = paths.length > 0 ? check(box, paths, { locked }) : checkCatalog(box.catalog({ locked }));
    const findings = result.diagnostics.filter(({ code }) => code !== "not-locked");
    assert.ok(findings.every(({ severity, code }) => severity === "error" && code === "drift"));
    return findings.map(({ message }) => /"(.*?)"/.exec(message)![1]).sort();
  };
  assert.deepEqual([drifted(), drifted(".pi/skills"), drifted(".pi/skills/a")], [[], [], []]);
  box.write("proj/.pi/skills/a/go.sh", "");
  box.skill("proj/.pi/skills/b", { body: "Changed." });
  box.remove("proj/.pi/skills/c");
  assert.deepEqual([drifted(), drifted(".pi/skills")], [["b", "c", "go.sh"], ["b", "c", "go.sh"]]);
  assert.deepEqual([drifted(".pi/skills/a/go.sh"), drifted(".pi/skills/b")], [["go.sh"], ["b"]]);
});

test("copies for different agents are right until they differ", (box) => {
  const copy = (agent: string, body: string, extra = "") =>
    box.skill(`proj/.${agent}/skills/tea`, { body: `As ${agent}, run .${agent}/skills/tea/go.sh.\n\n${body}`, extra });
  const found = () => brief(check(box, ["."], { select: ["duplicate-skill"] }));
  copy("agents", "Boil water.");
  copy("claude", "Boil water.  \n\n", "model: small\n");
  box.write("proj/.agents/skills/tea/agents/openai.yaml", "");
  box.skill("proj/.cursor/skills/tea", { body: "Follow .agents/skills/tea/SKILL.md." });
  assert.deepEqual(found(), []);
  box.write("proj/.agents/skills/tea/go.sh", "ls");
  assert.match(check(box, ["."]).diagnostics[0].message, /differs from .* in the file "go.sh"/);
  copy("claude", "Boil milk.");
  assert.deepEqual(found(), ["warning copies-differ:7"]);
});

test("a whole repository has other files, and several folders of skills", (box) => {
  box.mkdir("proj/.git");
  box.skills("proj", "skills/a", "docs/ja/skills/a");
  box.write("proj/NOTES.md", new Uint8Array([0xff, 0xfe, 0x41, 0]));
  box.skill("proj/skills/b", { body: "[sibling](../../../other-checkout)" });
  assert.deepEqual(brief(check(box, ["."])), []);
});

test("under a lock, a changed command or instruction file is drift by its path too", (box) => {
  const paths = [".pi/prompts/go.md", "AGENTS.md"];
  for (const path of paths) box.write(`proj/${path}`, "Go.");
  const locked = box.write("lock.json", makeLock(box.catalog()).lock);
  assert.deepEqual(brief(check(box, paths, { locked })), []);
  for (const path of paths) box.write(`proj/${path}`, "Stop.");
  for (const path of paths) assert.deepEqual(brief(check(box, [path], { locked })), ["error drift"], path);
});

test("nested skills do not multiply the folders that are listed", (box) => {
  const listings = (depth: number) => {
    const top = `proj/${depth}`;
    for (let level = 1; level <= depth; level++) box.skill(`${top}${"/a".repeat(level)}`);
    const data = box.mkdir(`${top}${"/a".repeat(20)}/data`);
    let count = 0;
    const fs = observedDisk((path, access) => count += Number(path === data && access === "content"));
    inputOfPaths(configOf({ cwd: box.at("proj"), env: box.env }, fs), { paths: [box.at(top)] });
    return count;
  };
  assert.equal(listings(20), listings(1));
});

linuxTest("a folder that cannot be entered gets no all-clear, unless it is ignored", (box) => {
  box.skill("proj/.claude/skills/tea");
  box.write("proj/.gitignore", "data/");
  const shut = ["proj/web", "proj/.claude/skills/tea/notes", "proj/data"].map((folder) => box.mkdir(folder));
  for (const folder of shut) chmodSync(folder, 0);
  try {
    const { diagnostics } = json(box, ["check"], { ...asOrdinaryUser(box), status: 1 });
    assert.deepEqual(diagnostics.map(({ path }) => path).sort(), shut.slice(0, 2).sort());
    assert.match(run(box, ["check", "web"], { ...asOrdinaryUser(box), status: 1 }).stdout, /unreadable/);
  } finally {
    for (const folder of shut) chmodSync(folder, 0o755);
  }
});

test("a plugin's subagents are checked in subfolders, and wherever its manifest lists them", (box) => {
  box.write("proj/kit/.claude-plugin/plugin.json", { name: "kit", agents: ["./reader.md"] });
  const pages = ["reader.md", "agents/deep/writer.md"].map((path) => box.write(`proj/kit/${path}`, manifest("aide")));
  box.write("proj/kit/notes.md", "Notes.");
  for (const { paths } of [checkCatalog(box.catalog()), check(box, ["kit"])]) {
    assert.deepEqual(paths.filter((path) => path.endsWith(".md")).sort(), pages.toSorted());
  }
});
