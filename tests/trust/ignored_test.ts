/** What git ignores is not served, imported or locked, and the host is told. */

import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import * as fc from "fast-check";
import { buildPrompt, driftFindings, expandMessage, makeLock, readBundledFile, showSkill } from "../../lib/mod.ts";
import { json, run } from "../support/cli.ts";
import { git } from "../support/git.ts";
import { asOrdinaryUser } from "../support/ordinary_user.ts";
import { runs } from "../support/property.ts";
import { codes, linuxTest, posixTest, Sandbox, test } from "../support/sandbox.ts";

const MAIL = "proj/.claude/skills/mail";

function mail(box: Sandbox) {
  box.write("proj/.git/HEAD", "ref: refs/heads/main\n");
  box.skill(MAIL);
  box.write(`${MAIL}/token.json`, "PRIVATE");
  box.write(`${MAIL}/steps.md`, "Open it.");
}

const filesOf = (box: Sandbox) => showSkill(box.catalog(), "mail").files;

test("the user's own ignore file withholds a file from a skill, an import and the lock, in any scope", (box) => {
  mail(box);
  box.write("proj/token.json", "PRIVATE");
  box.write("proj/CLAUDE.md", "@token.json");
  box.write("home/.config/git/ignore", "token.json\n");
  const catalog = box.catalog({ scope: ["project"] });
  assert.deepEqual(showSkill(catalog, "mail").files, ["steps.md"]);
  assert.throws(() => readBundledFile(catalog, "mail", "token.json"));
  assert.doesNotMatch(buildPrompt(catalog).prompt, /PRIVATE/);
  const { lock } = makeLock(catalog);
  assert.deepEqual([Object.keys(lock.skills.mail), lock.ignores], [["SKILL.md", "steps.md"], undefined]);
  assert.deepEqual(driftFindings(box.catalog({ locked: box.write("skills.lock", lock) })), []);
});

test("a catalog that is kept obeys a line that is added later", (box) => {
  mail(box);
  box.write("proj/token.json", "PRIVATE");
  box.write("proj/.claude/commands/send.md", "Use @token.json now");
  const catalog = box.catalog();
  const served = () => [showSkill(catalog, "mail").files, /PRIVATE/.test(expandMessage(catalog, "/send").text)];
  assert.deepEqual(served(), [["steps.md", "token.json"], true]);
  box.write("proj/.gitignore", "token.json\n");
  assert.deepEqual(served(), [["steps.md"], false]);
  assert.throws(() => readBundledFile(catalog, "mail", "token.json"));
});

test("git's configuration says where that file is", () => {
  const named = "[core]\n\texcludesFile = ~/mine\n";
  const ways: Record<string, string>[] = [
    { "home/.gitconfig": named },
    { "home/.gitconfig": '\ufeff[Core] # mine\r\n  EXCLUDESFILE="~/mine" ; here\r\n' },
    { "home/.gitconfig": "[core] excludesfile = ~/other\n[core]\nexcludesfile = ~/mine" },
    { "home/.config/git/config": named },
    { "home/.config/git/config": "[core]\nexcludesFile = ~/other", "home/.gitconfig": named },
    { "home/.gitconfig": "[include]\npath = .gitconfig\npath = a/more", "home/a/more": named },
    { "home/.gitconfig": '[includeIf "gitdir:~/a.b/"]\npath = more', "home/more": named },
    { "proj/.git/config": named },
    { "home/.gitconfig": named, "proj/.git/config": "[core]\nexcludesFile = /dev/null" },
    { "xdg/git/ignore": "token.json", XDG_CONFIG_HOME: "xdg" },
    { "global": named, GIT_CONFIG_GLOBAL: "global" },
    { GIT_CONFIG_KEY_0: "core.excludesFile", GIT_CONFIG_VALUE_0: "home/mine" },
  ];
  for (const way of ways) {
    using box = new Sandbox();
    mail(box);
    box.write("home/mine", "token.json\n");
    for (const [key, value] of Object.entries(way)) {
      if (/^[A-Z_0]+$/.test(key)) box.env[key] = key.includes("KEY") ? value : box.at(value);
      else box.write(key, value);
    }
    assert.deepEqual(filesOf(box), ["steps.md"], JSON.stringify(way));
  }
});

test("a file that the configuration names replaces the usual one, and the repository's own lines outrank both", (box) => {
  mail(box);
  box.write("home/.config/git/ignore", "steps.md\n");
  box.write("home/.gitconfig", "[core]\nexcludesFile = ~/mine");
  box.write("home/mine", "*.json\n");
  box.write("proj/.gitignore", "!token.json\n");
  assert.deepEqual(filesOf(box), ["steps.md", "token.json"]);
});

linuxTest("a configuration that cannot be read withholds every bundled file", (box) => {
  mail(box);
  chmodSync(box.write("home/.gitconfig", "[core]\nexcludesFile = ~/mine"), 0);
  assert.doesNotMatch(run(box, ["show", "mail"], asOrdinaryUser(box)).stdout, /token/);
});

test("a search tool's file may withhold more, but brings back nothing that git ignores", (box) => {
  mail(box);
  box.write(`${MAIL}/deep/token.json`, "PRIVATE");
  box.write("proj/token.json", "PRIVATE");
  box.write("proj/CLAUDE.md", "@token.json");
  box.write("proj/.gitignore", "token.json\n");
  for (const folder of ["proj", MAIL, `${MAIL}/deep`]) box.write(`${folder}/.ignore`, "more.*\n!token.json\n");
  box.write(`${MAIL}/more.md`, "More.");
  assert.deepEqual(filesOf(box), ["steps.md"]);
  assert.throws(() => readBundledFile(box.catalog(), "mail", "deep/token.json"));
  assert.doesNotMatch(buildPrompt(box.catalog()).prompt, /PRIVATE/);
});

test("letter case counts unless git's configuration says otherwise, as it does on macOS and Windows", (box) => {
  mail(box);
  box.write(`${MAIL}/deep/Key.pem`, "PRIVATE");
  box.write(`${MAIL}/deep/.gitignore`, "key.*\n");
  box.write("proj/.gitignore", "TOKEN.json\n");
  assert.equal(filesOf(box).length, 3);
  box.write("proj/.git/config", "[core]\n\tignorecase = true\n");
  assert.deepEqual(filesOf(box), ["steps.md"]);
  box.remove("proj/.gitignore");
  assert.deepEqual(filesOf(box), ["steps.md", "token.json"]);
});

test("check finds the same with and without the user's own ignore file", (box) => {
  mail(box);
  box.write("proj/notes.txt", "Mine.");
  box.write("proj/CLAUDE.md", "@notes.txt");
  const found = () => json(box, ["check", "--select", "all"]).diagnostics;
  const without = found();
  box.write("home/.config/git/ignore", "*.txt\n*.json\n");
  assert.deepEqual(found(), without);
});

test("a file that allows by name holds, also in a folder that the repository ignores whole", (box) => {
  mail(box);
  box.write(`${MAIL}/.gitignore`, "*\n!SKILL.md\n!steps.md\n");
  assert.deepEqual(filesOf(box), ["steps.md"]);
  box.write("proj/.gitignore", ".claude/\n");
  assert.deepEqual(filesOf(box), ["steps.md"]);
  box.write(`${MAIL}/.gitignore`, "*\n*.md\ntoken.json\n");
  assert.deepEqual(filesOf(box), ["steps.md"]);
  box.remove(`${MAIL}/.gitignore`);
  box.write("proj/.gitignore", "*\n!*.md\n");
  assert.deepEqual(filesOf(box), ["steps.md"]);
});

posixTest("wherever git keeps SKILL.md, the bundled files are those that git keeps", async (box) => {
  const files = ["a.md", "token.json", "lib/b.md", "lib/c.py"];
  git(box, "proj", ["init", "-q"]);
  box.skill(MAIL);
  for (const file of files) box.write(`${MAIL}/${file}`, "x");
  const patterns = ["*", "*.md", "*.json", "lib/", "**/lib/*", "/*", "*/", "SKILL.md", "**", ".claude", "a.md"];
  const lines = fc.array(fc.constantFrom(...patterns, ...patterns.map((it) => `!${it}`), "!SKILL.md", "!*/"), {
    maxLength: 4,
  });
  let compared = 0;
  await fc.assert(
    fc.property(lines, lines, lines, (users, project, own) => {
      box.write("home/.config/git/ignore", users.join("\n"));
      box.write("proj/.gitignore", project.join("\n"));
      box.write(`${MAIL}/.gitignore`, own.join("\n"));
      const kept = git(box, MAIL, ["ls-files", "--others", "--exclude-standard"]).stdout.split("\n");
      if (!kept.includes("SKILL.md")) return;
      compared++;
      assert.deepEqual(filesOf(box).sort(), files.filter((file) => kept.includes(file)).sort());
    }),
    runs(80),
  );
  assert.ok(compared > 20);
});

test("the host hears how many files a line left out, and the model hears of none", (box) => {
  mail(box);
  for (const file of ["lib/a.py", "lib/b/c.py", "lib/__pycache__/a.pyc", "__pycache__/b.pyc"]) {
    box.write(`${MAIL}/${file}`, "");
  }
  box.write("proj/.gitignore", "# Python\nlib/\n__pycache__/\n");
  box.write(`${MAIL}/.gitignore`, "token.json\n");
  const { text, diagnostics } = showSkill(box.catalog(), "mail");
  assert.doesNotMatch(text, /lib|token|ignore/);
  assert.deepEqual(diagnostics.map(({ code, severity }) => [code, severity]), [["ignored-files", "warning"], [
    "ignored-files",
    "info",
  ]]);
  assert.match(diagnostics[0].message, /"lib\/" at .*\.gitignore:2 leaves out 2 files/);
});

test("a draft that a writer has left is no bundled file", (box) => {
  mail(box);
  const draft = `SKILL.md.${crypto.randomUUID()}.tmp`;
  box.write(`${MAIL}/${draft}`, "Half");
  assert.deepEqual(filesOf(box), ["steps.md", "token.json"]);
  assert.throws(() => readBundledFile(box.catalog(), "mail", draft));
});

linuxTest("a bundled file is found in either Unicode form, and an ignored one in neither", (box) => {
  mail(box);
  for (const [stored, typed] of [["NFD", "NFC"], ["NFC", "NFD"]]) {
    box.write(`${MAIL}/${stored}/ガイド/é.md`.normalize(stored), stored);
    const read = () => readBundledFile(box.catalog(), "mail", `${stored}/ガイド/é.md`.normalize(typed));
    assert.equal(new TextDecoder().decode(read()), stored);
    box.write("proj/.gitignore", "é.md".normalize(stored));
    assert.throws(read);
  }
});

linuxTest("lock gives no all-clear for a folder that it cannot enter", (box) => {
  mail(box);
  box.write("proj/api/AGENTS.md", "Version it.");
  box.skill("proj/.claude/skills/tea");
  const options = asOrdinaryUser(box);
  box.write("proj/skills.lock", run(box, ["lock"], options).stdout);
  box.skill("proj/.claude/skills/planted");
  box.write("proj/web/AGENTS.md", "Planted.");
  for (
    const [closed, other] of [["proj/web", "proj/.claude/skills/planted"], ["proj/.claude/skills/planted", "proj/web"]]
  ) {
    box.mkdir(closed);
    box.remove(other);
    chmodSync(box.at(closed), 0);
    assert.match(run(box, ["lock"], { ...options, status: 2 }).stderr, /permission denied. No lock was made/);
    assert.match(run(box, ["lock", "skills.lock", "--check"], { ...options, status: 1 }).stderr, /permission denied/);
    chmodSync(box.at(closed), 0o755);
  }
  assert.deepEqual(codes(box.catalog()), []);
});
