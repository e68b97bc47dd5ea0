import assert from "node:assert/strict";
import { checkCatalog } from "../../lib/mod.ts";
import { CASES as COMPARED } from "../../scripts/manifests/cases.ts";
import { posixTest, type Sandbox, test } from "../support/sandbox.ts";

function findings(box: Sandbox, files: Record<string, unknown>) {
  for (const [path, content] of Object.entries(files)) box.write(`proj/${path}`, content);
  box.mkdir("proj/.git");
  return checkCatalog(box.catalog()).diagnostics.filter(({ code }) =>
    /^invalid-(?:manifest|subagent|settings)$/.test(code)
  );
}

const subjects = (box: Sandbox, files: Record<string, unknown>) => findings(box, files).map(({ subject }) => subject);
const hooks = (command: string) => ({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });

for (const { name, files, finds } of COMPARED) {
  test(`invalid-manifest: ${name}`, (box) => assert.deepEqual(subjects(box, files), finds));
}

const SCRIPTS: [command: string, missing?: string][] = [
  ['"$CLAUDE_PROJECT_DIR"/tools/lost.sh --quiet', "tools/lost.sh"],
  ["${CLAUDE_PROJECT_DIR:-.}/tools/lost", "tools/lost"],
  ['bash "$(git rev-parse --show-toplevel)/my tools/lost.sh"', "my tools/lost.sh"],
  ["DEBUG=1 uv run --script lost.py", "lost.py"],
  ["tools/there.sh && ./lost.sh", "./lost.sh"],
  ["tools/there.sh tools/output.sh > tools/log.sh"],
  ["[ -f lost.sh ] && sh lost.sh"],
  ["cd tools && ./there.sh"],
  ["node dist/built.js"],
  ["npx @scope/package"],
  ["python3 -m lost.py"],
  ["sh ~/lost.sh; sh /usr/lost.sh; sh $OTHER/lost.sh; sh ../lost.sh"],
  ["echo 'run ./lost.sh'"],
];

for (const [command, missing] of SCRIPTS) {
  test(`a hook's script: ${command}`, (box) => {
    const files = { ".claude/settings.json": hooks(command), "tools/there.sh": "ls", ".gitignore": "dist/" };
    assert.deepEqual(subjects(box, files), missing ? [missing] : []);
  });
}

test("a plugin's hook may run a script of whatever project it is used in", (box) => {
  const files = { "kit/.claude-plugin/plugin.json": { name: "kit" }, "kit/hooks/hooks.json": hooks("./gradlew test") };
  assert.deepEqual(subjects(box, files), []);
});

test("each agent's file is judged as that agent reads it, and other programs' files are not", (box) => {
  const withComment = '{"servers": {}} // None';
  assert.deepEqual(
    findings(box, {
      ".claude/settings.json": "{} // None",
      ".codex/config.toml":
        '[agents.aide]\nconfig_file = "gone.toml"\n[mcp_servers.db]\ncommand = "node"\nargs = [\n"db.js"]',
      ".cursor/mcp.json": '{\n"mcpServers":',
      ".vscode/mcp.json": withComment,
      "grafana/plugin.json": "{",
      "kit/.codex-plugin/plugin.json": { skills: "skills", hooks: "./gone.json" },
      "kit/skills/a.txt": "",
      "web/hooks.json": "{",
    }).map(({ path, line, severity, code }) => `${path.slice(box.at("proj/").length)}:${line} ${severity} ${code}`)
      .sort(),
    [
      ".claude/settings.json:1 warning invalid-settings",
      ".codex/config.toml:2 warning invalid-manifest",
      ".codex/config.toml:6 warning invalid-manifest",
      ".cursor/mcp.json:2 error invalid-manifest",
      "kit/.codex-plugin/plugin.json:1 warning invalid-manifest",
    ],
  );
});

test("a file of hooks that a manifest names is judged too", (box) => {
  const files = {
    "kit/.claude-plugin/plugin.json": { name: "kit", hooks: "./extra.json" },
    "kit/extra.json": hooks("${CLAUDE_PLUGIN_ROOT}/lost.sh"),
  };
  assert.deepEqual(subjects(box, files), ["lost.sh"]);
});

posixTest("a manifest cannot ask whether a file outside the project is there", (box) => {
  box.write("home/there.md", "x");
  box.link("proj/kit/out", box.at("home"));
  const commands = ["./out/there.md", "./out/gone.md", "./out/gone/below.md"];
  assert.deepEqual(subjects(box, { "kit/.claude-plugin/plugin.json": { name: "kit", commands } }), []);
});

test("a script in a submodule that has not been fetched is not missing", (box) => {
  box.mkdir("proj/vendor");
  const files = { ".claude/settings.json": hooks("vendor/bin/go.sh") };
  assert.deepEqual([subjects(box, files), subjects(box, { ".gitmodules": "" })], [["vendor/bin/go.sh"], []]);
});
