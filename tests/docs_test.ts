import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import config from "../deno.json" with { type: "json" };
import { flagsOf } from "../lib/cli/command_line.ts";
import { COMMANDS, type CommandSpec } from "../lib/cli/commands.ts";
import { optionKey, PROMPT_KEYS } from "../lib/options/table.ts";
import { ROOT, run } from "../scripts/toolchain.ts";
import { DOCS, PAGES, read } from "./support/manual.ts";

const anchorsOf = (page: string) =>
  Array.from(
    read(page).matchAll(/^#+ (.*)/gm),
    ([, title]) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"),
  );

Deno.test("every command, flag and option is documented, and every task that is named exists", () => {
  const manual = ["README.md", ...DOCS].map(read).join("\n");
  const specs: readonly CommandSpec[] = COMMANDS;
  const flags = specs.flatMap(({ name }) => flagsOf(name)).map(({ long }) => long);
  const words = [
    ...specs.map(({ name }) => `\`${name}`),
    ...flags,
    ...PROMPT_KEYS.map(optionKey).map((key) => `\`${key}\``),
  ];
  assert.deepEqual(words.filter((word) => !manual.includes(word)), []);
  const tasks = Array.from(manual.matchAll(/deno(?:@\S+)? task ([a-z-]+)/g), ([, task]) => task);
  assert.deepEqual(tasks.filter((task) => !(task in config.tasks)), []);
});

Deno.test("every link leads to a file and a heading, and the README lists every page", () => {
  for (const page of PAGES) {
    for (const [link, file, anchor] of read(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(join(ROOT, target)), `${page}: ${link}`);
      if (anchor) assert.ok(anchorsOf(target).includes(anchor), `${page}: ${link}`);
    }
  }
  assert.deepEqual(DOCS.filter((page) => !read("README.md").includes(`(${page})`)), []);
});

Deno.test("the README's demo prints the example's prompt", () => {
  const prompt = run([Deno.execPath(), "task", "-q", "demo"], { stdio: "pipe" });
  assert.match(prompt, /<name>release-notes<\/name>.*<name>slow-queries<\/name>/s);
  assert.ok(prompt.includes(join(ROOT, "README.md")));
});

Deno.test("every page that a message, a schema or a comment names exists", () => {
  const named = run(["git", "grep", "-ohE", "docs/[a-z/]+\\.md", "--", "lib", "schemas", "Dockerfile", ".pre-commit*"]);
  assert.deepEqual(named.trim().split("\n").filter((page) => !DOCS.includes(page)), []);
});
