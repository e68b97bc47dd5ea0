/** Each script in its real shell. A shell that is not installed is skipped; `.ci/run` installs all three. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import process from "node:process";
import { completeLine } from "../../lib/cli/complete.ts";
import { createHost } from "../../lib/trust/places.ts";
import { BINARY } from "../../scripts/toolchain.ts";
import { isInstalled, run } from "../support/cli.ts";
import { IS_WINDOWS, test } from "../support/sandbox.ts";

/** Prints what the shell offers for the line in `$LINE`, one a line. */
const DRIVERS = {
  bash: `source ../script; COMP_WORDBREAKS=" "; COMP_LINE=$LINE; COMP_POINT=\${#LINE}; _skillroot
    for word in "\${COMPREPLY[@]}"; do eval "echo $word"; done`,
  fish: "source ../script; complete -C $LINE | cut -f1",
  // Completion runs only in the line editor, so zsh drives a second zsh through a terminal.
  zsh: `zmodload zsh/zpty; zpty inner zsh -f
    zpty -w inner 'bindkey -e; autoload compinit; compinit -D -u; source ../script; : >../offers'
    zpty -w inner 'compadd() { local -a m; (( $@[(I)-[ADO]] )) || builtin compadd -O m "$@"; print -rl -- $m >>../offers; builtin compadd "$@" }'
    zpty -w inner "$LINE"$'\\t\\C-a\\C-k'"exit"
    while zpty -r inner >/dev/null; do :; done; cat ../offers`,
};

test("names follow the filters and agents on the line", async (box) => {
  box.skills("proj", ".pi/skills/mail", ".pi/skills/tea", ".pi/skills/tea-admin", ".claude/skills/deploy");
  const offers = async (line: string) =>
    (await completeLine(createHost({ cwd: box.at("proj"), env: box.env }), [...line.split(" "), ""])).split(/\s+/)
      .slice(1, -1);
  assert.deepEqual(await offers("show --include 'tea*' --exclude=*-admin"), ["tea"]);
  assert.deepEqual(await offers("show --include tea --include"), ["mail", "tea", "tea-admin"]);
  assert.deepEqual(await offers("show --as claude"), ["deploy"]);
  assert.equal(await completeLine(createHost({ env: {} }), ["why", "./"]), "paths\n");
  assert.deepEqual(await offers("show --options - --nope"), []);
});

for (const [shell, driver] of Object.entries(DRIVERS)) {
  test(`${shell} completes commands, flags, values and names, and runs no name`, (box) => {
    const hostile = "x $(touch ran) `touch ran`";
    box.skill("proj/.pi/skills/tea");
    box.skill("proj/.pi/skills/x", { name: hostile });
    box.skill("proj/more/toast");
    box.write("proj/.pi/prompts/review.md", "Go.");
    box.write("more.json", { skills: ["more"], scope: [] });
    box.write("proj/notes.md", "");
    box.write("script", run(box, ["completions", shell]).stdout);
    const cases = {
      "sea": ["search"],
      "prompt --bud": ["--budget"],
      "check --format s": ["sarif"],
      "tools --format a": ["anthropic"],
      "call l": ["load_skill"],
      "expand --exclude t": ["tea"],
      "prompt --preload t": ["tea"],
      "show --options ../more.json t": ["toast"],
      "list --as claude,cod": ["claude,codex"],
      "check --format=s": ["--format=sarif"],
      "context note": ["notes.md"],
      "list --skills note": ["notes.md"],
      "trust a": ["allow"],
      "show t": ["tea"],
      "show --skills more t": ["tea", "toast"],
      "prompt --pin t": ["tea"],
      "expand r": ["review"],
      "expand skill:t": ["skill:tea"],
      "show x": [hostile],
    };
    for (const [line, expected] of Object.entries(cases)) {
      const env = { ...box.env, LINE: `skillroot ${line}`, PATH: `${dirname(BINARY)}:${process.env.PATH}` };
      const offers = execFileSync(shell, ["-c", driver], {
        cwd: box.at("proj"),
        env,
        encoding: "utf8",
        timeout: 20_000,
      });
      // fish also offers what merely contains the word.
      const typed = line.split(" ").at(-1)!;
      assert.deepEqual(
        [...new Set(offers.split("\n"))].filter((word) => word.startsWith(typed)).sort(),
        expected,
        line,
      );
    }
    assert.equal(existsSync(box.at("proj/ran")), false);
  }, IS_WINDOWS || !isInstalled(shell));
}

test("help says that a flag repeats, and a completion gives only what it is for", async (box) => {
  assert.match(run(box, ["help", "flags"]).stdout, /\(repeatable\)/);
  const offers = await completeLine(createHost({ env: box.env }), ["list", "--"]);
  assert.match(offers, /^--skills\t\S/m);
  assert.doesNotMatch(offers, /repeatable/);
});
