import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import * as fc from "fast-check";
import { fillCommand, type ShellValue } from "../../lib/use/shell/fill.ts";
import { runs, textFrom } from "../support/property.ts";
import { posixTest, type Sandbox } from "../support/sandbox.ts";

/** In these templates, `§` stands for the value. */
function fill(template: string, value: string | ShellValue) {
  const pieces = template.split("§");
  return fillCommand(pieces, pieces.slice(1).map(() => typeof value === "string" ? { text: value } : value));
}

/** What each shell prints. The command may make no file, as a value that got loose would. */
function printed(box: Sandbox, command: string) {
  return ["sh", "bash"].map((shell) => {
    const { stdout } = spawnSync(shell, ["-c", command], { cwd: box.at("proj"), encoding: "utf8", input: "" });
    assert.ok(!readdirSync(box.at("proj")).includes("planted"), `${shell} ran a value in: ${command}`);
    return stdout;
  });
}

// deno-fmt-ignore
const VALUE = textFrom([
  "'", '"', "\\", "`", "$", "(", ")", "{", "}", ";", "&", "|", "#", "*", "~", " ", "\n", "a", "7", "é", ",", "<", "$HOME",
  "EOF", "\nEOF\n", "$(touch planted)", "`touch planted`", "; touch planted;", "\ntouch planted\n", "a[$(touch planted)]",
], 6);

/** Each prints `<VALUE>`. Those of the first list take any value. */
const ALWAYS = [
  `printf '<%s>' ''§`,
  `printf %s '<§>'`,
  `printf %s "<§>"`,
  `printf %s \\<§\\>`,
  `x=§; printf %s "<$x>"`,
  `printf %s "<$unset§>" # it's §`,
  `printf %s \\<$unset§\\>`,
  `printf %s "$(printf %s "<§>")"`,
  `printf %s "$(printf %s '<§>')"`,
  `printf %s "$( (printf %s \\<§\\>) )"`,
  `: "it's" 'a "b' \\' \\" \\\\ $((1 + (2))) \${x:-y} a#b \`:\`; printf %s "<§>"`,
  `: '\\'; printf %s \\\n  '<§>'`,
  `: <<'EOF'\nit's "\nEOF\nprintf %s '<§>'`,
  `case a in a) printf %s "<§>" ;; esac`,
];
const SOMETIMES = [
  `cat <<EOF\n<§>\nEOF`,
  `cat <<'EOF' | cat\n<§>\nEOF`,
  `cat <<EOF\n$(printf %s '<§>')\nEOF`,
  `printf %s "$(cat <<"EOF"\n<§>\nEOF\n)"`,
  `printf %s "<\${unset:-§}>"`,
  "printf %s \"`printf %s '<§>'`\"",
  `printf %s "$(case a in a) printf %s "<§>" ;; esac)"`,
  `sh -c "printf %s '<§>'"`,
  `eval "printf %s '<§>'"`,
];

posixTest("a real shell gets each value back exactly, wherever it was put", async (box) => {
  const property = fc.property(fc.constantFrom(...ALWAYS, ...SOMETIMES), VALUE, (template, value) => {
    const command = fill(template, value);
    if (command === undefined) return assert.ok(SOMETIMES.includes(template));
    for (const output of printed(box, command)) assert.equal(output.replace(/\n$/, ""), `<${value}>`);
  });
  await fc.assert(property, runs(200));
});

posixTest("no value is run, whatever syntax is round it", async (box) => {
  // deno-fmt-ignore
  const syntax = textFrom([
    "§", "§", " § ", "'§'", '"§"', "'", '"', "\\", "\\\n", "$", "$(echo ", ")", "(", "`", "${x:-", "}", "$((", "))", "$'", " #",
    "\n", "\necho ", "; ", " | ", " ", "x=", "$x", "<<EOF\n", "<<'EOF'\n", "\nEOF\n", "<<< ", "<(echo ", "; [[ ", " -eq 1 ]]",
  ], 7);
  const accepted = fc.tuple(syntax, VALUE).map(([text, value]) => text.includes("§") && fill(`echo ${text}`, value))
    .filter((command) => !!command && command.includes("planted"));
  await fc.assert(fc.property(accepted, (command) => void printed(box, command as string)), runs(200));
});

Deno.test("a value is refused where it would be run, evaluated, or end a here-document", () => {
  // deno-fmt-ignore
  const running = [
    "§", "a; '§' b", "a && X=1 §", "if §; then :; fi", "echo $(§)", "$(echo §)", ">out §", "sudo -u root §", "timeout 5 §",
    "ls | xargs §", "find . -exec § {} +", "bash §", "/bin/sh -c 'echo §'", "docker run image sh -ec \"§\"",
    "python3 -c 'x=§'", "node -e \"f('§')\"", "awk '/§/' file", "ssh host ls §", "echo § | sh", "sh <<EOF\n§\nEOF",
    "echo § | xargs -I{} sh -c {}", "echo § | while read x; do $x; done",
    "x=§; $x", "x=§; eval \"$x\"", "echo $((§ + 1))", "((§))", "echo >&§", "echo \\§", "echo $§", 'echo "\\§"', "echo ${§}",
    "echo `echo §`", "echo $'§'", "echo '§", "cat <<§\nx\n", "cat <<id\n§\nid", "cat <<-Xid\n\tX§\nXid",
  ];
  for (const template of running) assert.equal(fill(template, "id"), undefined, template);
  for (const template of ["[[ § -eq 1 ]]", "x=§; echo $((x))", "read §", "printf -v § x"]) {
    assert.deepEqual([fill(template, "a[$(id)]"), typeof fill(template, "id")], [undefined, "string"], template);
  }
  // The bash that macOS has would end the substitution there.
  assert.equal(fill("x=$(cat <<'EOF'\n§\nEOF\n)", "); id"), undefined);
  assert.equal(fillCommand(["echo \\", " '", "'"], [{ text: "; id" }, { text: "5" }]), undefined);
  assert.equal(fillCommand(["timeout ", " ", ""], [{ text: "5" }, { text: "id" }]), undefined);
  assert.equal(fill("echo §", "a\x1b[2K"), undefined);
  assert.equal(fill("echo $((§ + 1))", "41"), "echo $((41 + 1))");
});

Deno.test("an ordinary command reads as its author wrote it", () => {
  const typed = (text: string, ...words: string[]) => ({ text, words });
  const expected: [string, string | ShellValue, string][] = [
    ["gh pr view § --json title", "12", "gh pr view 12 --json title"],
    ["git diff §", "", "git diff "],
    ["git log §", typed('-5 "a b" HEAD~2', "-5", "a b", "HEAD~2"), "git log -5 'a b' 'HEAD~2'"],
    ["find §", typed(". -exec id ;", ".", "-exec", "id", ";"), "find '. -exec id ;'"],
    ["x=§ make >§", typed("a b", "a", "b"), "x='a b' make >'a b'"],
    ["ls docs/§.md", "intro", "ls docs/intro.md"],
    ["python3 -m tool §", "x y", "python3 -m tool 'x y'"],
    ["grep -v § log", "a|b", "grep -v 'a|b' log"],
    ["bash scripts/go.sh -c §", "x y", "bash scripts/go.sh -c 'x y'"],
    ["awk -v x=§ '{print x}' §", "a", "awk -v x=a '{print x}' a"],
    ["§/go.sh", { text: "/My Skills/tea", isTrusted: true }, "'/My Skills/tea'/go.sh"],
  ];
  for (const [template, value, command] of expected) assert.equal(fill(template, value), command);
});
