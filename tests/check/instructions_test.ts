import assert from "node:assert/strict";
import { MAX_WALK_DEPTH } from "../../lib/util/limits.ts";
import { checkCatalog, compareAgents } from "../../lib/mod.ts";
import { run } from "../support/cli.ts";
import { posixTest, type Sandbox, test } from "../support/sandbox.ts";
import { brief, check, pointedAt } from "./support.ts";

const rules = (count: number, word = "Rule") =>
  Array.from({ length: count }, (_, n) => `${word} ${n} is a rule.\n`).join("");
const messages = (box: Sandbox, options = {}) => check(box, ["."], options).diagnostics.map(({ message }) => message);

test("instruction files, commands and subagents are checked by path, under a folder and bare", (box) => {
  box.mkdir("proj/.git");
  const files = Object.entries({
    "CLAUDE.md": "@docs/more.md",
    "docs/more.md": "",
    "web/AGENTS.md": "",
    ".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\n",
    ".claude/rules/b.md": "---\ndescription: No skill\n---\n",
    ".claude/commands/git/pr.md": "",
    ".claude/agents/helper.md": "---\nname: helper\ndescription: Helps.\n---\n",
  }).map(([path, start]) => box.write(`proj/${path}`, `${start}\n[x](gone.md)`)).sort();
  const faulty = ({ diagnostics }: ReturnType<typeof check>) =>
    diagnostics.map(({ code, path }) => `${code} ${path}`).sort();
  const expected = (paths: string[]) => paths.map((path) => `broken-reference ${path}`);
  assert.deepEqual(faulty(check(box, ["."])), expected(files));
  assert.deepEqual(faulty(checkCatalog(box.catalog())), expected(files));
  assert.deepEqual(faulty(check(box, ["../proj"], { cwd: "home" })), expected(files));
  for (const path of files) assert.deepEqual(faulty(check(box, [path])), expected([path]));
  assert.deepEqual(faulty(check(box, [".claude/rules"])), expected([box.at("proj/.claude/rules/b.md")]));
});

test("a plugin's commands and subagents are checked, and a skill's own AGENTS.md is no instruction file", (box) => {
  box.write("proj/kit/.claude-plugin/plugin.json", { name: "kit" });
  box.write("proj/kit/commands/go.md", "[x](${CLAUDE_PLUGIN_ROOT}/gone.md)");
  box.write("proj/kit/agents/helper.md", "---\ndescription: Use when: asked\n---\nHelp.");
  box.skill("proj/kit/skills/tea");
  box.write("proj/kit/skills/tea/AGENTS.md", rules(2000));
  assert.deepEqual(brief(check(box, ["."])), ["warning repaired-yaml:2", "warning broken-reference:1"]);
});

test("bare check takes what a repository publishes beside what it loads, but not its tests' fixtures", (box) => {
  box.write("proj/CLAUDE.md", "Be brief.");
  box.write("proj/.gitignore", "venv/");
  box.skill("proj/venv/theirs", { name: "wrong" });
  box.skill("proj/skills/tea", { name: "mate" });
  assert.deepEqual(brief(checkCatalog(box.catalog())), ["error name-mismatch:2"]);
  const own = box.skill("proj/.claude/skills/own");
  box.skills("proj", "tests/a", "src/__fixtures__/b", "test/x/.claude/skills/c", "skills/tea/testdata/d", "vendor/e");
  box.write("proj/e2e/app/CLAUDE.md", "@gone.md");
  const published = box.skills("proj", "plugins/test/skills/unit-tests", "skills/fixtures");
  published.push(box.write("proj/plugins/test/commands/go.md", "Go."), box.at("proj/skills/tea/SKILL.md"));
  const result = checkCatalog(box.catalog());
  assert.deepEqual(brief(result), ["error name-mismatch:2"]);
  assert.deepEqual(result.paths.sort(), [own, box.at("proj/CLAUDE.md"), ...published].sort());
});

test("dead-import", (box) => {
  for (const path of ["docs/a.md", "b.md", "規則.md", "r.mdc", "node_modules/@acme/ui/x"]) {
    box.write(`proj/${path}`, "Text.");
  }
  box.write("proj/.gitignore", "*.local.md\nnode_modules");
  const found = (text: string) => {
    box.write("proj/CLAUDE.md", text);
    return pointedAt(check(box, ["CLAUDE.md"]));
  };
  assert.deepEqual(found("@gone.md, @./gone.ts and @docs/gone.json. 詳細は@b.md、@規則.mdに従う (@docs/a.md) @r.mdc"), [
    "@gone.md",
    "@./gone.ts",
    "@docs/gone.json",
    "@b.md",
    "@規則.md",
    "@docs/a.md",
    "@r.mdc",
  ]);
  const sound =
    "@b.md. **@docs/a.md** @docs/a.md#top @jo.doe @types/node @next.js @acme/ui/README.md @/lib/x.ts me@gone.md " +
    "@mine.local.md @~/mine.md `@gone.md` @docs/ @Component() v@1.2.3\n\n```\n@gone.md\n```";
  assert.deepEqual(found(sound), []);
  box.write("proj/.claude/rules/c.md", "@docs/a.md");
  assert.equal(check(box, [".claude"]).diagnostics[0].hint, "Write @../../docs/a.md.");
});

test("for an agent with no imports, a path after an @ need only be somewhere", (box) => {
  box.write("proj/docs/a.md", "");
  box.write("proj/.cursor/rules/r.mdc", "---\nalwaysApply: true\n---\n@docs/a.md @a.md @docs/gone.md");
  assert.deepEqual(pointedAt(check(box, ["."])), ["@docs/gone.md"]);
});

test("dead-glob", (box) => {
  for (const path of ["src/deep/a.ts", "app/[...rest]/page.tsx"]) box.write(`proj/${path}`, "");
  box.write("proj/.gitignore", "dist/");
  const found = (...globs: string[]) => {
    box.write("proj/.claude/rules/r.md", `---\npaths:\n${globs.map((glob) => `  - '${glob}'\n`).join("")}---\nText.`);
    return messages(box).join();
  };
  assert.deepEqual([found("src/**"), found("*.ts", "*.rs"), found("**/dist/**"), found("*.ts", "!*.rs")], [
    "",
    "",
    "",
    "",
  ]);
  assert.match(found("*.rs"), /"\*\.rs" matches no file, so the rule applies to none/);
  assert.match(found("*.rs", "lib/*.ts"), /^Its globs match no file/);
  assert.match(found("*.ts", "src\\deep\\*.ts"), /backslash.*Write it as 'src\/deep\/\*\.ts'/);
  const [, mended] = /square brackets.*Write it as '(.*)'/.exec(found("app/[...rest]/*.tsx")) ?? [];
  assert.equal(found(mended ?? "app/[...rest]/*.tsx"), "");
  box.skill("proj/skills/shipped", { extra: "paths: '*.rs'\n" });
  box.skill("proj/.claude/skills/own", { extra: "paths: '*.rs'\n" });
  assert.deepEqual(brief(check(box, ["."])), ["warning dead-glob:4"]);
});

test("dead-glob does not judge a glob that may match in a folder which was not read", (box) => {
  box.write(`proj/src/${"a/".repeat(MAX_WALK_DEPTH + 1)}b.rs`, "");
  const isDead = (glob: string) => {
    box.write("proj/.claude/rules/r.md", `---\npaths: '${glob}'\n---\nText.`);
    return brief(check(box, ["."])).includes("warning dead-glob:2");
  };
  assert.deepEqual(["*.rs", "b.rs", "src/**/*.rs", "lib/**/*.rs"].map(isDead), [false, false, false, true]);
});

test("over-agent-limit counts the files above, and only for an agent that has the limit", (box) => {
  box.write("proj/AGENTS.md", rules(1000));
  box.write("proj/api/AGENTS.md", "Short.");
  box.write("proj/web/AGENTS.md", rules(1000, "Also"));
  const [{ code, path, line }, ...rest] = check(box, ["."]).diagnostics;
  assert.deepEqual([code, path, line, rest], ["over-agent-limit", box.at("proj/web/AGENTS.md"), 650, []]);
  assert.deepEqual(messages(box, { as: ["claude"] }), []);
  box.remove("proj/AGENTS.md");
  box.write("proj/web/AGENTS.md", rules(2000));
  assert.match(messages(box).join(), /codex reads 32,768 bytes of instructions, and/);
  box.skill("proj/tea", { description: "x".repeat(1000), extra: `when_to_use: ${"y".repeat(600)}\n` });
  assert.deepEqual(brief(check(box, ["tea"])), ["warning over-agent-limit:4"]);
});

posixTest("repeated-instructions is about one agent's prompt", (box) => {
  box.write("proj/AGENTS.md", rules(40));
  box.write("proj/CLAUDE.md", rules(40));
  box.write("proj/GEMINI.md", rules(40));
  assert.deepEqual(messages(box), []);
  box.link("proj/.claude/rules/linked.md", "../../CLAUDE.md");
  box.write("proj/.claude/rules/other.md", rules(40, "Other") + rules(3));
  assert.deepEqual(messages(box), []);
  box.write("proj/.claude/rules/copy.md", rules(40).replaceAll(".\n", ". ").replace("Rule 20", "Law 20"));
  assert.match(
    messages(box).join(),
    /^9\d% of this file is also in \S*CLAUDE.md, which costs claude about 1\d\d tokens twice/,
  );
});

test("prompt-too-large names each agent in use that is over, and its dearest files", (box) => {
  box.write("proj/AGENTS.md", "Be brief.");
  box.write("proj/CLAUDE.md", "@big.md");
  const big = box.write("proj/big.md", rules(500));
  box.write("home/.codex/AGENTS.md", rules(500));
  box.write("proj/skillroot.json", { check: { maxPromptTokens: 1000 } });
  const [{ severity, subject, path, message }, ...rest] = check(box, ["."]).diagnostics;
  assert.deepEqual([severity, subject, path, rest], ["error", "claude", big, []]);
  assert.match(message, /about 2,\d+ tokens, and the limit is 1,000. Most come from \S*big.md \(2,4\d\d\)/);
  assert.deepEqual(messages(box, { maxPromptTokens: 3000 }), []);
});

test("agents shows nested files as on demand, and what each agent pays wherever the project is", (box) => {
  const tables = ["proj", "a/far/longer/path"].map((root) => {
    box.write(`${root}/AGENTS.md`, "Be brief.");
    box.write(`${root}/web/AGENTS.md`, rules(500));
    box.write(`${root}/.cursor/rules/a.mdc`, `---\nalwaysApply: true\n---\n${"word ".repeat(4000)}`);
    box.skill(`${root}/.agents/skills/${"long-".repeat(30)}name`);
    return compareAgents({ cwd: box.at(root), env: box.env, as: ["codex", "cursor"] });
  });
  const [{ items, tokens: { codex, cursor } }, elsewhere] = tables;
  assert.deepEqual(items.find(({ name }) => name === "web/AGENTS.md")?.onDemand, ["codex", "cursor"]);
  assert.ok(codex! < 300 && cursor! - codex! > 5000 && cursor! - codex! < 5050);
  assert.deepEqual(elsewhere.tokens, { codex, cursor });
  const { stdout } = run(box, ["agents", "--as", "codex,cursor"]);
  const rows = stdout.split("\n").filter((line) => /^ .*[●○·]$/.test(line));
  assert.deepEqual([rows.length, new Set(rows.map(({ length }) => length)).size], [4, 1]);
  assert.match(stdout, /in every prompt +\d+ +5\.\dk\n/);
});

test("a plugin that this machine lacks is no warning", (box) => {
  box.write("proj/CLAUDE.md", "Be brief.");
  box.write("proj/.claude/settings.json", { enabledPlugins: { "kit@shop": true } });
  assert.deepEqual(brief(checkCatalog(box.catalog({ as: ["claude"] }))), ["info missing-package:1"]);
});

posixTest("an instruction file that leads out of the project is not read", (box) => {
  const secret = box.write("home/diary.md", "[PRIVATE](PRIVATE.md)");
  for (const path of ["CLAUDE.md", "web/AGENTS.md", "x/.claude/agents/a.md"]) box.link(`proj/${path}`, secret);
  box.write("proj/.env", "[PRIVATE](PRIVATE.md)");
  box.link("proj/GEMINI.md", ".env");
  for (
    const result of [
      checkCatalog(box.catalog()),
      ...[".", "CLAUDE.md", "GEMINI.md"].map((path) => check(box, [path])),
    ]
  ) {
    assert.ok(result.diagnostics.some(({ code }) => code === "outside-project"));
    assert.doesNotMatch(JSON.stringify(result.diagnostics.map((it) => [it, result.textOf(it.path)])), /PRIVATE|diary/);
  }
});

test("a skill of a nested folder that does not load is told of, by bare check and by agents", (box) => {
  box.skill("proj/.claude/skills/own");
  box.write("proj/web/.claude/skills/open/SKILL.md", "---\nname: open\n");
  box.skill("proj/web/.claude/skills/huge", { description: "x".repeat(70_000) });
  assert.deepEqual(brief(checkCatalog(box.catalog())), ["error too-large:1", "error unclosed-frontmatter:1"]);
  const told = (exclude: string[]) =>
    compareAgents({ cwd: box.at("proj"), env: box.env, as: ["claude"], exclude }).diagnostics.map(({ code }) => code);
  assert.deepEqual([told([]), told(["huge"]).includes("too-large")], [["too-large", "unclosed-frontmatter"], false]);
});

posixTest("a rule that is refused is a warning, though its agent lists rules among its skills", (box) => {
  box.write("proj/AGENTS.md", "Be brief.");
  box.link("proj/.cursor/rules/a.mdc", box.write("home/diary.mdc", "Text."));
  assert.deepEqual(brief(checkCatalog(box.catalog())), ["warning outside-project"]);
});

test("a glob that cannot be judged gets no all-clear", (box) => {
  box.skill("proj/.claude/skills/tea", { extra: "paths: 'a*b*c*d*e*f'\n" });
  assert.deepEqual(brief(check(box, ["."])), ["warning too-large:4"]);
});
