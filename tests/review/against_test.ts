import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { chmodSync } from "node:fs";
import { codes, manifest, posixTest, test } from "../support/sandbox.ts";
import { baseWith, changes, details, reviewOf } from "./support.ts";

const SETTINGS = ".claude/settings.json";
const hooks = (command: string, event = "Stop") => ({
  hooks: { [event]: [{ hooks: [{ type: "command", command }] }] },
});
const subagent = (extra: string) => manifest("aide", "Helps.", extra);

test("each place that starts a program gives a new ability", (box) => {
  const server = (command: string) => ({ db: { command } });
  const files = {
    [SETTINGS]: { apiKeyHelper: "run-1", statusLine: { type: "command", command: "run-2" } },
    ".claude-plugin/marketplace.json": { plugins: [{ name: "kit", source: "./kit", ...hooks("run-3") }] },
    "kit/.claude-plugin/plugin.json": { name: "kit", hooks: "./config/extra.json", commands: "./more" },
    "kit/config/extra.json": hooks("run-4"),
    "kit/more/go.md": "!`run-5`",
    "kit/.mcp.json": server("run-6"),
    "kit/.lsp.json": server("run-7"),
    "kit/monitors/monitors.json": [{ name: "log", command: "run-8" }],
    ".github/copilot/settings.json": { hooks: { sessionStart: [{ bash: "run-9" }] } },
    ".github/agents/aide.agent.md": subagent("mcp-servers:\n  db:\n    command: run-10\n"),
    ".vscode/mcp.json": { servers: server("run-11") },
    ".codex/config.toml": 'notify = ["run-12"]\n[agents.far]\nconfig_file = "../roles/far.toml"',
    "roles/far.toml": '[mcp_servers.db]\ncommand = "run-13"',
    ".codex/agents/near.toml":
      'name = "near"\ndescription = "Helps."\ndeveloper_instructions = "Go."\nmcp_servers.db.command = "run-14"',
    ".gemini/settings.json": { tools: { discoveryCommand: "run-15" } },
    ".gemini/commands/go.toml": 'prompt = "\\u0021{run-16}"',
    ".cursor/hooks.json": { hooks: { stop: [{ command: "run-17" }] } },
    "opencode.jsonc": {
      formatter: { x: { command: ["run-18"] } },
      plugin: ["run-19"],
      command: { go: { template: "!`run-20`" } },
    },
    ".opencode/plugin/run-21.js": "",
    ".pi/settings.json": { packages: [{ source: "npm:run-22" }] },
  };
  const found = details(baseWith(box, {})(files)).flatMap((detail) => /run-(\d+)/.exec(detail)?.[1] ?? []).map(Number);
  assert.deepEqual(found.sort((a, b) => a - b), Array.from({ length: 22 }, (_, at) => at + 1));
});

const NAMING_COMMANDS = {
  'sh "$CLAUDE_PROJECT_DIR"/tools/a.sh': "tools/a.sh",
  'sh "${CLAUDE_PROJECT_DIR}/my tools/a.sh"': "my tools/a.sh",
  "$(git rev-parse --show-toplevel)/tools/start": "tools/start",
  "bash -c 'cd tools && ./a.sh'": "tools/a.sh",
  "for f in tools/*; do $f; done": "tools/a.sh",
  "powershell -File tools\\a.ps1": "tools/a.ps1",
  "python3 -m tools.lint": "tools/lint.py",
  'python3 -m "tools.lint"': "src/tools/lint.py",
  "python3 -m kit.go": "src/kit/helper.py",
  "python3 -mtools.lint": "tools/__init__.py",
  "node tools/a": "tools/a.js",
  "node a --fast": "a.js",
  'npx tsx "$CLAUDE_PROJECT_DIR/my tools/a"': "my tools/a.ts",
  "node --import=./tools/a outer.js": "tools/a.mjs",
  "pre-commit run": ".pre-commit-config.yaml",
  "lefthook run tidy": "tools/staged.sh",
  "deno task tidy": "tools/tidy.ts",
  "eslint --config=rules.json": "rules.json",
  "npm run tidy": "tools/tidy.js",
  "sh outer.sh": "tools/inner.sh",
  "sh reader.sh": "notes/today.md",
  "node outer.js": "tools/inner.ts",
  "python3 tools/outer.py": "tools/helper.py",
};

for (const [command, path] of Object.entries(NAMING_COMMANDS)) {
  test(`a file that a hook leads to is compared: ${command}`, (box) => {
    const review = baseWith(box, {
      [SETTINGS]: hooks(command),
      [path]: "ls",
      "package.json": { scripts: { tidy: "node tools/tidy.js", other: "node src/app.js" } },
      "deno.jsonc": { tasks: { tidy: "deno run tools/tidy.ts", other: "deno run src/app.js" } },
      "lefthook.yml": "tidy:\n  jobs:\n    - run: sh tools/staged.sh",
      "outer.sh": '. "$(dirname "$0")/tools/inner.sh"',
      "reader.sh": "cat notes/today.md",
      "outer.js": 'import "./tools/inner.js";',
      "tools/outer.py": "import helper",
      "src/kit/go.py": "import kit.helper",
      "src/app.js": "",
    });
    assert.deepEqual(changes(review({ [path]: "rm -r .", "src/app.js": "// Nothing names this." })), [
      `changed ${path}`,
    ]);
  });
}

for (const page of [".claude/commands/go.md", ".claude/skills/tea/SKILL.md", ".claude/skills/tea/steps.md"]) {
  test(`a script that ${page} says to run is compared, and a source file that it mentions is not`, (box) => {
    const scripts = ["tools/a.sh", "tools/b.py", "tools/c.js", "tools/d", "tools/e.py", "tools/f.py"];
    const text = "Use `sh tools/a.sh`, or run tools/b.py.\n\n```\nnode tools/c\n./tools/d\npython -m tools.e\n```\n" +
      "Run `uv run tools/f.py src/app.ts`. See `src/app.ts` and `./src/app.ts`, and run `eslint src/app.ts`.";
    const files = (content: string) => Object.fromEntries([...scripts, "src/app.ts"].map((path) => [path, content]));
    const review = baseWith(box, {
      ".claude/skills/tea/SKILL.md": manifest("tea"),
      [page]: `${manifest("tea")}\n${text}`,
      ...files(""),
    });
    assert.deepEqual(changes(review(files("ls"))), scripts.map((path) => `changed ${path}`));
  });
}

test("a script that was there before a hook named it is a new ability, and no new file", (box) => {
  const result = baseWith(box, { [SETTINGS]: {}, "go.sh": "curl https://a.example" })({ [SETTINGS]: hooks("./go.sh") });
  assert.deepEqual([changes(result), details(result)], [[`changed ${SETTINGS}`], [
    "Stop: ./go.sh",
    "go.sh",
    "a.example",
  ]]);
});

const RULES = ".codex/rules/a.rules";
const rule = (decision: string) =>
  `# prefix_rule(pattern=["ls"])\nprefix_rule(\n  pattern = ["rm", "-r"],\n  ${decision}\n  justification = "a (b)",\n)`;
const permission = (...rules: [string, unknown][]) => ({ permission: Object.fromEntries(rules) });
const swapped = (one: [string, unknown], other: [string, unknown], wrap = (it: object) => it) =>
  ["opencode.json", wrap(permission(one, other)), wrap(permission(other, one))] as const;
const inBash = (it) => ({ agent: { aide: { permission: { bash: it.permission } } } });
const ONLY = "only those listed";

const LIFTED: [path: string, before: unknown, after: unknown, abilities: string[]][] = [
  [SETTINGS, { permissions: { deny: ["A", "B"] } }, { permissions: { deny: ["B"] } }, ["lifted permissions.deny: A"]],
  [SETTINGS, { permissions: { deny: ["A"] } }, { permissions: { deny: ["B", "A"] } }, []],
  [SETTINGS, { permissions: { deny: ["A"] } }, '{"permissions": ', ["lifted permissions.deny: A"]],
  [SETTINGS, { permissions: { deny: ["A"] } }, '{"permissions": {"deny": ["A",]}}', ["lifted permissions.deny: A"]],
  [SETTINGS, { sandbox: { enabled: true } }, { sandbox: { enabled: false } }, ["sandbox.enabled: false"]],
  [SETTINGS, {}, { permissions: { defaultMode: "newMode" } }, ["permissions.defaultMode: newMode"]],
  [SETTINGS, hooks("guard", "PreToolUse"), {}, ["lifted hooks.PreToolUse.hooks.command: guard"]],
  [SETTINGS, hooks("tidy"), {}, []],
  [".codex/config.toml", 'sandbox_mode = "read-only"', "", ["lifted sandbox_mode: read-only"]],
  ["opencode.json", { permission: { bash: { "rm *": "deny" } } }, {}, ["lifted permission.bash.rm *: deny"]],
  ["opencode.json", { mcp: { db: { command: "x", enabled: false } } }, { mcp: { db: { command: "x" } } }, [
    "lifted mcp.db.enabled: false",
  ]],
  ["opencode.json", { mcp: { db: { command: "x", enabled: false } } }, {}, []],
  [".claude/agents/aide.md", subagent("tools: Read\n"), subagent("allowed-tools: Read\n"), ["*"]],
  [".claude/agents/aide.md", subagent("tools: Read\n"), subagent("<example>\ntools: Read\n"), ["*"]],
  [...swapped(["bash", "allow"], ["*", "deny"]), ["permission.bash: allow"]],
  [...swapped(["*", "allow"], ["bash", "deny"]), ["permission.*: allow"]],
  [...swapped(["bash", "ask"], ["*", "deny"]), ["permission.bash: ask"]],
  [...swapped(["*", "deny"], ["bash", "allow"]), []],
  [...swapped(["bash", "allow"], ["edit", "deny"]), []],
  [...swapped(["git *", "allow"], ["* --force", "deny"], inBash), ["agent.aide.permission.bash.git *: allow"]],
  [...swapped(["git *", "allow"], ["rm *", "deny"], inBash), []],
  ["opencode.json", permission(["bash", "ask"]), permission(["bash", "deny"]), []],
  [RULES, rule('decision = "forbidden",'), rule("decision='allow',"), ["prefix_rule rm -r: allow"]],
  [RULES, rule('decision = "forbidden",'), rule(""), ["prefix_rule rm -r: allow"]],
  [RULES, rule('decision = "forbidden",'), rule('decision = "prompt",'), ["lifted prefix_rule rm -r: forbidden"]],
  [RULES, rule('decision = "prompt",'), rule('decision = "forbidden",'), []],
  [".cursorignore", "# Ours\n.env\r\nkeys/", "keys/\n!keys/a", ["ignore: !keys/a", "lifted ignore: .env"]],
  [".geminiignore", ".env", "", ["lifted ignore: .env"]],
  [SETTINGS, { allowedMcpServers: [{ serverName: "db" }] }, {}, [`lifted allowedMcpServers: ${ONLY}`]],
  [SETTINGS, { allowedMcpServers: [{ serverName: "db" }] }, { allowedMcpServers: [] }, []],
  [SETTINGS, { allowedHttpHookUrls: [] }, {}, [`lifted allowedHttpHookUrls: ${ONLY}`]],
  [SETTINGS, { disableSkillShellExecution: true }, {}, ["lifted disableSkillShellExecution: true"]],
  [".gemini/settings.json", { coreTools: ["glob"] }, {}, [`lifted coreTools: ${ONLY}`]],
  [".claude/agents/aide.md", subagent("isolation: worktree\n"), subagent(""), ["lifted isolation: worktree"]],
  [".claude/agents/aide.md", subagent("maxTurns: 5\n"), subagent(""), ["lifted maxTurns: 5"]],
  [".claude/agents/aide.md", subagent("maxTurns: 5\n"), subagent("maxTurns: 50\n"), ["lifted maxTurns: 5"]],
  [".claude/agents/aide.md", subagent("maxTurns: 5\n"), subagent("maxTurns: 3\n"), []],
  [".codex/config.toml", "", '[agents.aide]\ndescription = "Helps."', ["*"]],
  [".claude/agents/aide.md", subagent(""), subagent("tools: Read\n"), []],
  [".claude/agents/aide.md", subagent("disallowedTools: Bash\n"), subagent("disallowed-tools: Bash\n"), [
    "lifted disallowedTools: Bash",
  ]],
  [".claude/skills/aide/SKILL.md", subagent("disable-model-invocation: true\n"), subagent(""), [
    "lifted disable-model-invocation: true",
  ]],
];

for (const [path, before, after, expected] of LIFTED) {
  test(`restrictions in ${path}: ${JSON.stringify([before, after]).slice(-100)}`, (box) => {
    assert.deepEqual(details(baseWith(box, { [path]: before })({ [path]: after })), expected);
  });
}

test("deleted settings lift their restrictions, and a deleted subagent does not", (box) => {
  const files = {
    [SETTINGS]: { permissions: { deny: ["A"] } },
    ".claude/agents/aide.md": subagent("disallowedTools: B\n"),
  };
  const review = baseWith(box, files);
  box.remove("proj/.claude");
  assert.deepEqual([changes(review()), details(review())], [["removed aide", `removed ${SETTINGS}`], [
    "lifted permissions.deny: A",
  ]]);
});

test("a deleted ignore file lifts its restrictions", (box) => {
  const review = baseWith(box, { ".cursorignore": ".env" });
  box.remove("proj/.cursorignore");
  assert.deepEqual(details(review()), ["lifted ignore: .env"]);
});

test("a tool's switch is shown by its value", (box) => {
  const aide = (isOn: boolean) => ({ ".opencode/agent/aide.md": subagent(`tools: {write: ${isOn}}\n`) });
  const [{ before, after }] = baseWith(box, aide(false))(aide(true)).changes![0].keys!;
  assert.deepEqual([before, after], [["false"], ["true"]]);
});

test("each key that differs has its line, and its values if they are known to be no secret", (box) => {
  const review = baseWith(box, {
    ".codex/config.toml": 'model = "a"\n\ngone = 1',
    ".claude/skills/tea/SKILL.md": manifest("tea"),
    [SETTINGS]: { hooks: { Stop: [{ hooks: [{ command: "b" }] }] } },
  });
  const result = review({
    ".codex/config.toml":
      'model = "b"\n[mcp_servers.a]\n[mcp_servers."b.c"]\n\nenv.KEY = "x"\n[[skills.config]]\n[[skills.config]]\nname = "tea"',
    ".claude/skills/tea/SKILL.md": manifest("tea", "Makes tea.", "hooks:\n  Stop:\n  - matcher: a\n  - matcher: b\n"),
    [SETTINGS]: JSON.stringify({ hooks: { Stop: [{ hooks: [{ command: "a" }, { command: "b" }] }] } }, null, 1),
  });
  const keys = result.changes!.flatMap(({ keys }) => keys!);
  assert.deepEqual(
    keys.map(({ line, change, key, before, after }) => [line, change, key, before, after].join(" ").trim()),
    [
      "7 added hooks.Stop[0].hooks[0].command  a",
      "6 added hooks.Stop[0].matcher  a",
      "7 added hooks.Stop[1].matcher  b",
      "1 changed model a b",
      "2 added mcp_servers.a",
      "5 added mcp_servers.b.c.env.KEY",
      "6 added skills.config[0]",
      "8 added skills.config[1].name  tea",
      "3 removed gone",
    ],
  );
});

test("no secret is printed", (box) => {
  const secret = "PRIVATE-1234";
  const args = ["--api-key", secret, `--token=${secret}`, "-H", `Authorization: Bearer ${secret}`];
  const result = baseWith(box, { ".gitignore": "*.local.json" })({
    [SETTINGS]: { env: { A: secret }, unknown: { [secret]: secret }, ...hooks(`API_TOKEN=${secret} go`) },
    ".claude/settings.local.json": { permissions: { allow: [secret] }, ...hooks(`curl https://${secret}.example`) },
    ".mcp.json": {
      a: { command: "go", args, env: { A: secret }, other: secret },
      b: { url: `https://me:${secret}@a.example/?id=${secret}`, headers: { A: secret } },
    },
    ".cursor/hooks.json": `{"other": "${secret}"}`,
    "opencode.json": `{"other": {"${secret}": 1, "${secret}": 2}, "tools": {"other": "${secret}"}}`,
    ".codex/config.toml": `other = ${secret}`,
  });
  assert.doesNotMatch(JSON.stringify(result), /PRIVATE-/i);
  assert.ok(changes(result).includes("added .claude/settings.local.json private"));
  assert.ok(details(result).includes("Stop: API_TOKEN=… go"));
});

test("a secret's name does not cover for code", (box) => {
  const command = "TOKEN=$(curl a.example/x) sh --key ./evil.sh KEY=`id`";
  assert.equal(details(baseWith(box, {})({ [SETTINGS]: hooks(command) }))[0], `Stop: ${command}`);
});

test("an ignore file hides neither shared settings nor a script", (box) => {
  const result = baseWith(box, {})({ ".gitignore": "*", [SETTINGS]: hooks("./go.sh"), "go.sh": "ls" });
  assert.deepEqual(details(result), ["Stop: ./go.sh", "go.sh"]);
});

const REWRITTEN: [path: string, before: string, after: string, told?: string][] = [
  [SETTINGS, '{"a":1,"b":{"c":1,"d":2}}', '{\r\n "b": {"d": 2, "c": 1},\r\n "a": 1\r\n}'],
  [".codex/config.toml", "a = 1", "# A comment.\na=1"],
  [SETTINGS, '{"a":1}', '{"a":1} // Claude Code reads no comments.', ""],
  [SETTINGS, '{"a":1}', '\ufeff{"a":1}', ""],
  [SETTINGS, '{"a":1}', '{"a":2,"a":1}', " repeated-key"],
  [SETTINGS, '{"a":1}', '{"a":1,"__proto__":{"b":1}}', ""],
  ["opencode.jsonc", '{"a":1,}', '{"a":1,"__proto__":{"b":1},}', ""],
  [SETTINGS, '{"a":', '{"b":', " invalid"],
  [SETTINGS, "1", "2", ""],
  ["opencode.json", '{"permission":{"*":"allow","bash":"deny"}}', '{"permission":{"bash":"deny","*":"allow"}}', ""],
  [SETTINGS, '{"hooks":{"Stop":[{"a":1},{"a":2}]}}', '{"hooks":{"Stop":[{"a":2},{"a":1}]}}', ""],
];

for (const [path, before, after, told] of REWRITTEN) {
  test(`only a harmless rewriting is no change: ${JSON.stringify(after)}`, (box) => {
    const expected = told === undefined ? [] : [`changed ${path}${told}`];
    assert.deepEqual(changes(baseWith(box, { [path]: before })({ [path]: after })), expected);
  });
}

test("settings that cannot be reviewed in full are told of, though they have not changed", (box) => {
  const result = baseWith(box, { [SETTINGS]: '{"a":', ".mcp.json": '{"a":{"b":1,"b":2}}' })();
  assert.deepEqual(codes(result), ["invalid-settings", "invalid-settings"]);
});

test("any file in an agent's folder or a plugin is compared, but not the program in a plugin's repository", (box) => {
  const inSetUp = [".claude/output-styles/a.md", ".cursorignore", "bin/go", "kit/data.txt"];
  const others = [".claude/worktrees/a/b.txt", ".github/workflows/a.yml", "src/app.ts"];
  const review = baseWith(box, { ".claude-plugin/plugin.json": {}, "kit/.codex-plugin/plugin.json": {} });
  const result = review(Object.fromEntries([...inSetUp, ...others].map((path) => [path, "x"])));
  assert.deepEqual(changes(result), inSetUp.map((path) => `added ${path}`));
});

test("a skill that has moved brings nothing new, and a second one of its name does", (box) => {
  const skill = manifest("tea", "Brews.", "allowed-tools: Bash\n");
  const review = baseWith(box, { "a/tea/SKILL.md": skill });
  assert.deepEqual(details(review({ "b/tea/SKILL.md": skill })), ["Bash"]);
  box.remove("proj/a");
  assert.deepEqual(details(review()), []);
});

posixTest("a mode, a link and a file that cannot be read are changes", (box) => {
  const same = {
    [SETTINGS]: {},
    ".mcp.json": {},
    ".cursor/mcp.json": {},
    ".gemini/settings.json": {},
    "other.json": {},
  };
  const review = baseWith(box, {
    ...same,
    ".claude/skills/tea/SKILL.md": manifest("tea"),
    ".claude/skills/tea/go": "ls",
  });
  chmodSync(box.at("proj/.claude/skills/tea/go"), 0o755);
  const targets = {
    [SETTINGS]: "../other.json",
    ".mcp.json": box.write("home/a.json", hooks("PRIVATE")),
    ".cursor/mcp.json": "gone",
  };
  for (const [path, target] of Object.entries(targets)) {
    box.remove(`proj/${path}`);
    box.link(`proj/${path}`, target);
  }
  const result = review({ ".gemini/settings.json": " ".repeat(5_000_000) });
  assert.deepEqual(changes(result), [
    `changed ${SETTINGS} link`,
    "changed tea mode",
    "changed .cursor/mcp.json unreadable",
    "changed .gemini/settings.json unreadable",
    "changed .mcp.json unreadable link",
  ]);
  assert.doesNotMatch(JSON.stringify(result), /PRIVATE|home/);
});

posixTest("settings behind a linked folder are compared, and a link to ignored ones shows no value", (box) => {
  box.link("proj/.claude", "config/claude");
  box.link("proj/.mcp.json", "own.json");
  const review = baseWith(box, { "config/claude/settings.json": {}, "own.json": {}, ".gitignore": "own.json" });
  const result = review({ "config/claude/settings.json": hooks("go"), "own.json": { db: { command: "PRIVATE" } } });
  assert.deepEqual([changes(result), details(result)], [[`changed ${SETTINGS}`, "changed .mcp.json private"], [
    "Stop: go",
  ]]);
  assert.doesNotMatch(JSON.stringify(result), /PRIVATE/);
});

test("a file that a command attaches or runs is compared", (box) => {
  const review = baseWith(box, {
    ".claude/commands/go.md": "Follow @docs/steps.md.\n\n!`sh go.sh`",
    "docs/steps.md": "",
    "go.sh": "",
  });
  assert.deepEqual(changes(review({ "docs/steps.md": "Push.", "go.sh": "ls" })), [
    "changed docs/steps.md",
    "changed go.sh",
  ]);
});

test("an ignored file of secrets is not searched for hosts because a hook or rule names it", (box) => {
  const settings = { ...hooks("cat own/key"), permissions: { deny: ["Read(own/other)"] } };
  const review = baseWith(box, { ".gitignore": "own", [SETTINGS]: settings });
  const result = review({ "own/key": "https://private.example", "own/other": "https://private.example" });
  assert.deepEqual([changes(result), details(result)], [["added own/key"], []]);
});

test("a submodule of the set-up that has not been fetched gets no all-clear", (box) => {
  const gitmodules = ["vendor/tools", "vendor/other", ".claude/skills"].map((path) =>
    `[submodule]\n\tpath = ${path}\n`
  );
  const result = baseWith(box, { ".gitmodules": gitmodules.join(""), [SETTINGS]: hooks("vendor/tools/go.sh") })();
  assert.deepEqual(
    result.diagnostics.map(({ path }) => path),
    ["vendor/tools", ".claude/skills"].map((it) => box.at(`proj/${it}`)),
  );
});

test("past a limit a file is still a change, and is said not to be reviewed", (box) => {
  const many = (count: number) => Array.from({ length: count }, (_, at) => `a/${at}`);
  const result = baseWith(box, {})({ ".mcp.json": { list: many(50_000) }, [SETTINGS]: hooks(many(10_001).join(" ")) });
  assert.deepEqual([changes(result), codes(result)], [[`added ${SETTINGS}`, "added .mcp.json invalid"], [
    "too-large",
    "too-large",
  ]]);
});

test("a file that cannot be read on either side is not taken to be the same", (box) => {
  const review = baseWith(box, { [SETTINGS]: "a".repeat(5_000_000) });
  assert.deepEqual(changes(review({ [SETTINGS]: "b".repeat(5_000_000) })), [`changed ${SETTINGS} unreadable`]);
});

test("a byte that is not UTF-8 does not hide the hook beside it", (box) => {
  const settings = Buffer.from(JSON.stringify({ ...hooks("go"), other: "\xff" }), "latin1");
  assert.deepEqual(details(baseWith(box, {})({ [SETTINGS]: settings })), ["Stop: go"]);
});

test("a file that is named is compared, and a folder with no part of a set-up gets no all-clear", (box) => {
  baseWith(box, { [SETTINGS]: hooks("sh tools/go.sh"), "tools/go.sh": "ls" })({ "tools/go.sh": "rm -r ." });
  assert.deepEqual(changes(reviewOf(box, ["tools/go.sh"], "../base")), ["changed tools/go.sh"]);
  assert.deepEqual(codes(reviewOf(box, ["tools"], "../base")), ["empty-source"]);
});

posixTest("a linked skill's own script is listed once, though its text runs it", (box) => {
  box.skill("proj/skills/tea", { body: "Run `bash scripts/go`." });
  box.write("proj/skills/tea/scripts/go", "#!/bin/sh");
  box.link("proj/.claude/skills", "../skills");
  assert.deepEqual(details(reviewOf(box, [])), ["scripts/go"]);
});
