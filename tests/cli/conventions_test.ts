import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { COMMANDS } from "../../lib/cli/commands.ts";
import { VERSION } from "../../lib/mod.ts";
import { BINARY, PERMISSIONS } from "../../scripts/toolchain.ts";
import { json, run } from "../support/cli.ts";
import { codes, posixTest, test } from "../support/sandbox.ts";

test("the result goes to stdout, and the flags decide what stderr shows and what fails", (box) => {
  box.skill("proj/.pi/skills/good");
  const bad = box.write("proj/.pi/skills/bad/SKILL.md", "# Bad");
  const plain = run(box, ["list"]);
  assert.match(plain.stdout, /good/);
  assert.ok(plain.stderr.startsWith(`warning[no-frontmatter] ${bad}:1: `));
  assert.deepEqual(run(box, ["list", "--strict"], { status: 1 }), plain);
  assert.equal(run(box, ["list", "--quiet", "--strict"], { status: 1 }).stderr, "");
  assert.equal(run(box, ["list", "--mute", "no-frontmatter", "--strict"]).stderr, "");
  assert.match(run(box, ["list", "--mute", "no-frontmatter", "--verbose"]).stderr, /^info\[no-frontmatter\]/);
});

test("wrong usage is exit 2, with the cause", (box) => {
  const cases: [string[], RegExp][] = [
    [[], /command is needed/],
    [["lits"], /Did you mean list/],
    [["help", "lits"], /Did you mean list/],
    [["list", "--strcit"], /Did you mean --strict/],
    [["prompt", "--toolz"], /Did you mean --tool/],
    [["--verison"], /Did you mean --version/],
    [["list", "--a\nb"], /Unknown option/],
    [["list", "--skills"], /'--skills <PATH>' argument missing/],
    [["-C", ".", "list"], /after the command/],
    [["list", "extra"], /Too many arguments.*extra/],
    [["list", "--scope", "usr"], /"user"/],
    [["list", "--mute", "colision"], /"collision"/],
    [["list", "-C", "nowhere"], /nowhere/],
    [["prompt", "--date", "2030-02-30"], /real date/],
    [["prompt", "--budget", "1e3"], /whole number/],
    [["prompt", "--tool", "sql"], /NAME=SNIPPET/],
    [["prompt", "--system", "a", "--system-file", "b"], /only one/],
    [["prompt", "--append-file", "gone.md"], /gone\.md/],
    [["show"], /NAME/],
    [["trust", "maybe"], /allow, deny, forget/],
  ];
  for (const [args, cause] of cases) {
    const { stdout, stderr } = run(box, args, { status: 2 });
    assert.equal(stdout, "");
    assert.match(stderr, cause);
    assert.equal(stderr.split("\n").length, 2, stderr);
  }
});

test("--json gives one object at every exit status", (box) => {
  box.write("proj/.pi/skills/bad/SKILL.md", "");
  assert.deepEqual(codes(json(box, ["show", "bad"], { status: 1 })), ["no-frontmatter", "unknown-name"]);
  assert.deepEqual(codes(json(box, ["list", "--nope"], { status: 2 })), ["usage"]);
});

test("every command has help with examples, and there is a version", (box) => {
  const overview = run(box, ["--help"]).stdout;
  for (const { name } of COMMANDS) {
    assert.match(overview, new RegExp(`^  ${name} `, "m"));
    assert.match(run(box, [name, "--help"]).stdout, new RegExp(`Examples:\n  skillroot ${name}`));
  }
  assert.equal(run(box, ["--version"]).stdout, `skillroot ${VERSION}\n`);
});

test("help fits 80 columns, groups the commands, and puts a command's own flags first", (box) => {
  const [overview, prompt, flags] = [["--help"], ["prompt", "--help"], ["help", "flags"]].map((args) =>
    run(box, args).stdout
  );
  assert.deepEqual((overview + prompt + flags).split("\n").filter((line) => line.length > 80), []);
  assert.match(overview, /^Review and ship:\n {2}check /m);
  assert.match(prompt, /--budget <TOKENS>.*Common flags:.*--locked,/s);
  assert.match(flags, /--locked <FILE> +serve only/);
});

posixTest("no report carries a file's control characters", (box) => {
  const evil = "\x1b]0;x\x07\x9b\u202e";
  box.skill(`proj/.pi/skills/${evil}`, { name: "tea", description: '"\\e[31m \\x9b tea"', body: `[a](<${evil}>)` });
  box.write(`proj/.pi/skills/b${evil}/SKILL.md`, `---\n${evil}\n---\n`);
  box.write(`proj/.pi/prompts/${evil}.md`, evil);
  for (
    const args of [["list"], ["why", "tea"], ["search", "tea"], ["sources", "--skills", evil], ["check"], [
      "check",
      "--format",
      "github",
    ]]
  ) {
    const { stdout, stderr } = run(box, args, { status: args[0] === "check" ? 1 : 0 });
    assert.doesNotMatch((stdout + stderr).replaceAll("\n", ""), /[\p{Cc}\u202e]/u, args.join(" "));
  }
});

test("the working folder cannot configure the runtime", (box) => {
  box.skill("other/tea");
  box.write("proj/.env", `UAR_BUILTIN_SKILLS_DIR=${box.at("other")}\n`);
  box.write("proj/bunfig.toml", 'preload = ["./early.js"]\n');
  box.write("proj/early.js", 'console.log("ran")\n');
  for (const file of ["deno.json", "package.json", "tsconfig.json"]) box.write(`proj/${file}`, "{ broken");
  assert.deepEqual(json(box, ["list"]).skills, []);
});

posixTest("an installed binary points to the manual beside it", (box) => {
  const readme = box.write("opt/share/skillroot/README.md", "x");
  copyFileSync(BINARY, `${box.mkdir("opt/bin")}/skillroot`);
  const builds = [{ name: "a link to it", command: [box.link("skillroot", "opt/bin/skillroot")], env: {} }];
  assert.ok(run(box, ["prompt"], { builds }).stdout.includes(`: ${readme}\n`));
});

Deno.test("the compiled program may not use the network or start a process", () => {
  assert.deepEqual(PERMISSIONS, ["--allow-read", "--allow-write", "--allow-env", "--allow-sys=uid", "--no-prompt"]);
});
