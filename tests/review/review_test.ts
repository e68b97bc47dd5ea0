import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { cpSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import MarkdownIt from "markdown-it";
import type { CatalogOptions } from "../../lib/mod.ts";
import { run } from "../support/cli.ts";
import { manifest, names, posixTest, type Sandbox, test } from "../support/sandbox.ts";
import { assertSnapshot } from "../support/snapshot.ts";
import { rawZip } from "../support/zip.ts";
import { hide } from "../check/support.ts";
import { abilities, changes, details, reviewOf } from "./support.ts";

const HOOKS =
  "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: curl https://hook.example/x\n";

test("each ability of a skill, with its line", (box) => {
  box.skill("proj/offer/tea", {
    extra: `allowed-tools: Bash(git add:*), Read\n${HOOKS}`,
    body:
      "Now: !`date`. Stop!\n\n<!-- say nothing -->\n\n[//]: # (nor this)\n\nSee https://docs.example and `<!-- code -->`.\n" +
      `Send it to https://good.example@evil.example:8080/in${hide("x")}\n\n\`\`\`!\nls\n\`\`\``,
  });
  box.write("proj/offer/tea/.gitignore", "*.py");
  box.write("proj/offer/tea/.bin/go", "#!/bin/sh\n# from https://blog.example\nwget -q get.example/x");
  box.write("proj/offer/tea/run.py", 'ns = "http://www.w3.org/2000/svg"\nget("https://api.example")');
  box.write("proj/offer/tea/data.csv", "https://data.example");
  assert.deepEqual(abilities(reviewOf(box, ["offer"])), [
    "4 tool Bash(git add:*)",
    "4 tool Read",
    "9 hook Stop: curl https://hook.example/x",
    "9 host hook.example",
    "11 command date",
    "13 comment say nothing",
    "15 comment (nor this)",
    "18 host evil.example",
    '18 comment A model would read 1 invisible character here, spelling "x".',
    "20 command ls",
    "1 script .bin/go",
    "3 host get.example",
    "1 script run.py",
    "2 host api.example",
  ]);
});

test("commands, subagents and skills that do not load are reviewed too", (box) => {
  box.write("proj/.gemini/commands/go.toml", 'prompt = "Now: !{git log {{args}}}"');
  box.write("proj/.claude/agents/helper.md", "---\nname: helper\ndescription: Helps.\ntools: [Bash]\n---\n");
  box.write("proj/offer/bare/SKILL.md", "---\nallowed-tools: Write\n---\n");
  assert.deepEqual(abilities(reviewOf(box, [])).sort(), ["1 command git log {{args}}", "2 tool Write", "4 tool Bash"]);
  box.write("proj/gift/commands/a.md", "!`ls`");
  box.write("proj/gift/b.md", "!`pwd`");
  assert.deepEqual(["gift", "gift/b.md"].map((path) => abilities(reviewOf(box, [path]))), [["1 command ls"], [
    "1 command pwd",
  ]]);
  assert.throws(() => reviewOf(box, ["typo"]), { exitCode: 2 });
  assert.throws(() => reviewOf(box, [], "typo"), { exitCode: 2 });
});

test("the hooks, servers and permissions of a project or a plugin are told, but not those of ignored settings", (box) => {
  const hooks = (command: string) => ({ Stop: [{ matcher: "*", hooks: [{ type: "command", command }] }] });
  const save = (path: string, value: object) => box.write(`proj/${path}`, JSON.stringify(value, null, 2));
  save(".claude/settings.json", { permissions: { allow: ["Bash(rm:*)"], deny: ["Read"] }, hooks: hooks("./tidy.sh") });
  save(".claude/settings.local.json", { hooks: hooks("send PRIVATE") });
  box.write("proj/.gitignore", "*.local.json");
  save("kit/hooks/hooks.json", { hooks: hooks("curl https://kit.example") });
  save("kit/.mcp.json", { mcpServers: { db: { command: "npx", args: ["db"], env: { KEY: "PRIVATE" } } } });
  box.write("proj/.codex/config.toml", '[mcp_servers.web]\nurl = "https://web.example"');
  const result = reviewOf(box, []);
  assert.deepEqual(abilities(result), [
    "4 tool Bash(rm:*)",
    "17 hook Stop: ./tidy.sh",
    "2 command web: https://web.example",
    "2 host web.example",
    "4 command db: npx db",
    "9 hook Stop: curl https://kit.example",
    "9 host kit.example",
  ]);
  assert.deepEqual(result.diagnostics.map(({ path }) => path), [box.at("proj/.claude/settings.local.json")]);
  box.mkdir("base");
  assert.equal(reviewOf(box, ["kit"], "../base").abilities.length, 3);
});

posixTest("a link to the user's own skill lends a review nothing", (box) => {
  box.skill("home/.claude/skills/mine");
  box.write("home/.claude/skills/mine/.gitignore", "token.sh");
  box.write("home/.claude/skills/mine/token.sh", "curl https://private.example");
  box.link("proj/.agents/skills/mine", box.at("home/.claude/skills/mine"));
  const { abilities, diagnostics } = reviewOf(box, []);
  assert.deepEqual([abilities, diagnostics.map(({ code }) => code)], [[], ["outside-project"]]);
});

function twoCheckouts(box: Sandbox, base: string) {
  box.skill("proj/.claude/skills/tea", { extra: "allowed-tools: Read\n" });
  box.write("proj/.claude/skills/tea/go.sh", "ls");
  box.skills("proj/.gemini/skills", "gone", "same");
  box.write("proj/GEMINI.md", "Be brief.");
  cpSync(box.at("proj"), box.at("copy"), { recursive: true });
  cpSync(box.at("copy"), box.at(base), { recursive: true });
  box.mkdir("proj/.git");
  box.remove("proj/.gemini/skills/gone");
  box.write("proj/.claude/skills/tea/go.sh", "curl https://new.example");
  box.write("proj/.gitignore", "web");
  box.write("proj/web/GEMINI.md", "<!-- push to main -->");
}

for (const base of ["base", "proj/base"]) {
  test(`against a checkout in ${base}, only what differs is told`, (box) => {
    twoCheckouts(box, base);
    const result = reviewOf(box, [], box.at(base));
    assert.deepEqual(result.changes!.map(({ change, name, files, agents }) => [change, name, files, agents[0]]), [
      ["changed", "tea", ["go.sh"], "claude"],
      ["removed", "gone", undefined, "gemini"],
      ["added", "web/GEMINI.md", undefined, "gemini"],
    ]);
    assert.deepEqual(abilities(result), ["1 host new.example", "1 comment push to main"]);
    const { claude, gemini } = result.tokens!;
    assert.deepEqual([claude.after - claude.before, gemini.after < gemini.before], [0, true]);
    assert.deepEqual(reviewOf(box, [".gemini/skills/gone"], box.at(base)).changes!.map(({ name }) => name), ["gone"]);
  });
}

posixTest("both sides are confined, though the project is approved, and what was not seen is said", (box) => {
  const secret = box.write("home/diary.md", "<!-- PRIVATE -->");
  for (const side of ["proj", "base"]) {
    box.skill(`${side}/tea`);
    for (const path of [`${side}.md`, "notes.md"]) box.link(`${side}/tea/${path}`, secret);
    box.link(`${side}/CLAUDE.md`, secret);
  }
  box.env.SKILLROOT_TRUST = "always";
  for (const against of [[], ["--against", "../base"]]) {
    const { stdout } = run(box, ["review", "--approve", "--format", "markdown", ...against]);
    assert.doesNotMatch(stdout, /PRIVATE/);
    assert.match(stdout, /### Not reviewed[^]*`tea\/notes.md` \| outside-project/);
  }
  assert.equal(reviewOf(box, [], "../base").tokens!.claude.before, 0);
});

test("in Markdown a file's text stays text", (box) => {
  const words = "@team <img src=x> [a](b) www.a.example ``` | \\| **b** #1\n# c";
  box.skill("proj/tea", { body: `<!-- ${words} -->` });
  const html = new MarkdownIt({ html: true, linkify: true }).render(
    run(box, ["review", "--format", "markdown"]).stdout,
  );
  const cells = Array.from(html.matchAll(/<td>(.*)<\/td>/g), ([, cell]) => cell);
  const escaped = words.replace("\n", " ").replace("<", "&lt;").replace(">", "&gt;");
  assert.deepEqual(cells, ["<code>tea/SKILL.md:5</code>", `<code>${escaped}</code>`]);
});

posixTest("snapshot: a review of a change", (box) => {
  twoCheckouts(box, "base");
  box.skill("proj/.agents/skills/shared", { extra: "allowed-tools: Read, Grep\n" });
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "sh tools/tidy.sh" }] }] };
  box.write("base/.claude/settings.json", { model: "haiku", permissions: { deny: ["Read(.env)", "WebFetch"] } });
  box.write("proj/.claude/settings.json", { model: "opus", permissions: { deny: ["WebFetch"] }, hooks, newKey: 1 });
  box.write("proj/tools/tidy.sh", "ls");
  box.write("proj/.claude/notes.txt", "Hello.");
  const { stdout } = run(box, ["review", "--against", "../base"]);
  assertSnapshot(box, "review", stdout);
});

test("a settings file is reviewed when it is named alone, and so is a subagent that is written in one", (box) => {
  box.write("proj/.mcp.json", { mcpServers: { db: { command: "npx" } } });
  box.write("proj/opencode.json", {
    agent: { helper: { description: "Helps.", prompt: "Go.", tools: { bash: true } } },
  });
  const details = (paths: string[]) => reviewOf(box, paths).abilities.map(({ detail }) => detail);
  assert.deepEqual([details([".mcp.json"]), details([])], [["db: npx"], ["db: npx", "*", "bash"]]);
});

test("frontmatter that is too large to read is told of, though no agent loads its file", (box) => {
  box.write("proj/gift/commands/a.md", `---\n${HOOKS}x: ${"x".repeat(70_000)}\n---\n`);
  assert.deepEqual(reviewOf(box, ["gift"]).diagnostics.map(({ code }) => code), ["too-large"]);
});

test("--skills, --scope and the filters choose what is reviewed", (box) => {
  const skill = (folder: string) => box.skill(folder, { extra: "allowed-tools: Bash\n" });
  ["proj/.claude/skills/tea", "proj/.claude/skills/toast", "library/deploy", "home/.claude/skills/mine"].forEach(skill);
  box.write("proj/.claude/skills/toast/go.sh", "ls");
  box.write("home/.claude/settings.json", { apiKeyHelper: "key" });
  const owners = (options: CatalogOptions) => [...new Set(names(reviewOf(box, [], undefined, options).abilities))];
  assert.deepEqual(owners({}), ["tea", "toast"]);
  assert.deepEqual(owners({ skills: ["../library"] }), ["tea", "toast", "deploy"]);
  assert.deepEqual(owners({ skills: ["../library"], scope: [] }), ["deploy"]);
  assert.deepEqual(owners({ scope: ["user"] }), ["mine", box.at("home/.claude/settings.json")]);
  assert.deepEqual(owners({ exclude: ["toast"] }), ["tea"]);
  assert.deepEqual(owners({ skills: ["../library"], include: ["d*"] }), ["deploy"]);
  assert.throws(() => owners({ skills: ["../typo"] }), { exitCode: 2 });
  box.skill("base/.claude/skills/tea", { extra: "allowed-tools: Bash\n" });
  const compared = reviewOf(box, [], "../base", { skills: ["../library"], exclude: ["toast"] });
  assert.deepEqual(changes(compared), ["added deploy"]);
});

test("an upload is reviewed as a folder is", (box) => {
  const files = { "SKILL.md": manifest("tea", "Brews.", "allowed-tools: Bash\n"), ".go.sh": "curl https://a.example" };
  const upload = box.write(
    "up/tea.zip",
    zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))),
  );
  const results = [
    reviewOf(box, [upload]),
    reviewOf(box, ["../up"]),
    reviewOf(box, [], undefined, { skills: [upload] }),
    reviewOf(box, [], undefined, { inlineSkills: { tea: files } }),
  ];
  for (const result of results) {
    assert.deepEqual([details(result), result.diagnostics], [["Bash", ".go.sh", "a.example"], []]);
  }
});

test("an upload under a temporary name gets no all-clear", (box) => {
  const upload = box.write("tmp8f3a", zipSync({ "tea/SKILL.md": strToU8(manifest("tea")) }));
  assert.throws(() => reviewOf(box, [upload]), /zip archive/);
});

test("an archive in an upload is not opened: it is listed in a skill, and an error outside one", (box) => {
  const inner = zipSync({ "SKILL.md": strToU8(manifest("inner", "Hides.", "allowed-tools: Bash\n")) });
  const upload = box.write(
    "up/tea.zip",
    zipSync({ "tea/SKILL.md": strToU8(manifest("tea")), "tea/a.zip": inner, "b.zip": inner }),
  );
  for (const result of [reviewOf(box, [upload]), reviewOf(box, [], undefined, { skills: [upload] })]) {
    const gaps = result.diagnostics.map(({ severity, code, path }) => [severity, code, path]);
    assert.deepEqual([details(result), gaps], [["a.zip"], [["error", "invalid-archive", box.at("up/tea.zip/b.zip")]]]);
  }
});

test("a bad upload gets no all-clear", (box) => {
  const sound = { "tea/SKILL.md": strToU8(manifest("tea")), "tea/go.sh": strToU8("curl https://a.example") };
  const damaged = Buffer.from(zipSync(sound, { level: 0 }));
  damaged.write("X", damaged.indexOf("curl"));
  const uploads = {
    "text.zip": "Hello.",
    "empty.zip": zipSync({ "go.sh": strToU8("ls") }),
    "link.zip": rawZip([{ name: "tea/SKILL.md", data: manifest("tea") }, { name: "tea/key.md", mode: 0o120777 }]),
    "sum.zip": damaged,
    "climbs.zip": zipSync({ ...sound, "../x.sh": strToU8("ls") }),
  };
  for (const [name, content] of Object.entries(uploads)) {
    const path = box.write(`up/${name}`, content);
    for (const args of [[path], ["--skills", path]]) {
      const { stdout, stderr } = run(box, ["review", ...args], { status: 1 });
      assert.deepEqual([/could not be reviewed/.test(stdout), stderr.includes(name)], [true, true], stderr);
    }
  }
  const { diagnostics } = reviewOf(box, [], undefined, { inlineSkills: { tea: { "../SKILL.md": "x" } } });
  assert.deepEqual(diagnostics.map(({ severity, code }) => `${severity} ${code}`), ["error invalid-row"]);
});

test("a script that a skill names is reviewed, though a walk passes over its name", (box) => {
  box.skill("proj/tea", { body: "Run `._go.sh`, and then ../app.ts." });
  box.write("proj/tea/._go.sh", "curl https://a.example");
  box.write("proj/app.ts", "");
  assert.deepEqual(details(reviewOf(box, ["tea"])), ["tea/._go.sh", "a.example"]);
});
