import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, extname, relative } from "node:path";
import * as fc from "fast-check";
import { COMMANDS } from "../../lib/cli/commands.ts";
import { answer } from "../../lib/cli/run.ts";
import { runs } from "../support/property.ts";
import { linuxTest, manifest, Sandbox } from "../support/sandbox.ts";

const MARK = "PRIVATE-MARK";

/** Each is as valid as can be for whatever reads its type, so that reading it would print the mark. */
const MARKED: Record<string, unknown> = {
  ".md": manifest(MARK, MARK, `globs: "**"\nalwaysApply: true\n`, `${MARK} [link](${MARK}.md) <!-- ${MARK} -->`),
  ".yaml": `---\nkey: a\nkey: ${MARK}\n---\n`,
  ".toml": `description = "${MARK}"\nprompt = "${MARK}"\n`,
  ".json": {
    name: MARK,
    version: MARK,
    skills: [MARK],
    pi: { skills: [MARK, `!${MARK}`] },
    mcpServers: { [MARK]: {} },
    hooks: { [MARK]: { command: MARK } },
    enabledPlugins: { [MARK]: true },
    instructions: [MARK],
  },
  ".txt": `[o${MARK}]ld\n`,
};
MARKED[".mdc"] = MARKED[".md"];

const OUTSIDE_FILES = Object.keys(MARKED).map((type) => `private/file${type}`);
const IN_FOLDER = [
  "notes.md",
  "x.mdc",
  "x.toml",
  "settings.json",
  "package.json",
  ".mcp.json",
  "AGENTS.md",
  "SYSTEM.md",
];
const TARGETS = [
  ...OUTSIDE_FILES,
  "private",
  "private/tea",
  "private/tea/SKILL.md",
  "work/clone/.env",
  "private/by-another-name",
  "work/clone/hop",
  "work/clone",
];

const PACK = "crates/prometheus-skill-system";
const PLACES =
  `../AGENTS.md ../CLAUDE.md ../.claude ../.claude/rules ../above.md hop AGENTS.md CLAUDE.md GEMINI.md .cursorrules imported.md sub/AGENTS.md below below/AGENTS.md named kit
  .pi .pi/SYSTEM.md .pi/APPEND_SYSTEM.md .pi/settings.json .pi/prompts .pi/prompts/tea.md .pi/skills .pi/skills/loose.md
  .pi/skills/.gitignore .pi/skills/tea .pi/skills/tea/SKILL.md .pi/skills/tea/notes.md .pi/skills/tea/more
  .pi/skills/tea/.gitignore .pi/skills/.dot/SKILL.md kit/package.json .agents/skills/tea .agents/skills/tea/agents/openai.yaml
  ${PACK} ${PACK}/.mcp.json ${PACK}/hooks/hooks.json ${PACK}/.claude-plugin/plugin.json .claude-plugin/plugin.json
  .claude .claude/settings.json .claude/rules .claude/rules/x.md .claude/commands .claude/commands/tea.md
  .cursor/rules .cursor/rules/x.mdc .gemini/commands .gemini/commands/tea.toml .github/instructions/x.instructions.md
  opencode.json`.split(/\s+/);

const RUNS = [
  ["prompt", "--query", "tea", "--budget", "9000"],
  ["list", "--bodies", "--json"],
  ["list", "--tokens"],
  ["search", MARK.slice(0, 7)],
  ["show", "tea"],
  ["show", "tea", "notes.md"],
  ["show", "tea", "more/notes.md"],
  ["expand", "tea"],
  ["context", "below/a.ts"],
  ["agents", "--json"],
  ["why", "tea"],
  ["why", "old"],
  ["why", ".", "--json"],
  ["check", "--select", "all"],
  ["check", "."],
  ["check", ".pi/skills/tea/SKILL.md", ".pi/prompts"],
  ["review", "--json"],
  ["review", "."],
  ["review", "--against", ".", "--format", "markdown"],
  ["sources", "--json"],
  ["pack", "--json", "--mcp-config"],
  ["lock"],
  ["export", "tea", "--json"],
  ["tools"],
  ["call", "load_skill", '{"name": "tea"}'],
  ["call", "read_skill_file", '{"name": "tea", "path": "token.json"}'],
];

const link = fc.record({
  place: fc.constantFrom(...PLACES),
  target: fc.constantFrom(...TARGETS, "same type", "same type", "same type"),
  spelling: fc.constantFrom("absolute", "relative", "not UTF-8"),
});
type Link = { place: string; target: string; spelling: string };

/** A link takes its place first, and the clone's own files fill what is left. */
function build(box: Sandbox, links: Link[], layout = "a clone") {
  const marked = (path: string) => MARKED[extname(path)] ?? MARKED[".json"];
  for (const path of [...OUTSIDE_FILES, ...IN_FOLDER.flatMap((name) => [`private/${name}`, `private/tea/${name}`])]) {
    box.write(path, marked(path));
  }
  // A name is as private as a text.
  for (const folder of ["private", "private/tea"]) {
    for (const name of Object.keys(MARKED).map((type) => MARK + type)) box.write(`${folder}/${name}`, marked(name));
    for (const name of ["tea", "old", MARK]) box.write(`${folder}/${name}/SKILL.md`, MARKED[".md"]);
  }
  box.link("private/by-another-name", MARK);
  box.write("private/.gitignore", MARKED[".txt"]);
  box.write("work/clone/.env", MARKED[".md"]);
  if (layout === "home is a repository") box.env.HOME = dirname(box.mkdir(".git"));
  else box.write("work/clone/.git/HEAD", "");
  box.write("work/clone/sub/.git", "gitdir: ../.git/modules/sub\n");

  const taken: string[] = [];
  const isFree = (place: string) =>
    taken.every((other) => !`${place}/`.startsWith(`${other}/`) && !other.startsWith(`${place}/`));
  for (const [index, { place, target, spelling }] of links.entries()) {
    if (!isFree(place)) continue;
    taken.push(place);
    const path = box.at(`work/clone/${place}`);
    const sameType = extname(place) in MARKED
      ? `private/file${extname(place)}`
      : place.endsWith("ignore")
      ? "private/.gitignore"
      : "private/tea";
    const to = box.at(target === "same type" ? sameType : target);
    mkdirSync(dirname(path), { recursive: true });
    if (spelling !== "not UTF-8") symlinkSync(spelling === "absolute" ? to : relative(dirname(path), to) || ".", path);
    else linkByBadName(box, `${index}${extname(place)}`, path, to);
  }
  const own = {
    "../CLAUDE.md": "@above.md @../private/file.md @~/private/notes.md",
    ".gitignore": "token.json\nlocal/\n",
    ".pi/skills/tea/token.json": MARK,
    "local/notes.md": MARK,
    "CLAUDE.md": `@imported.md @../../private/file.md @${box.at("private/notes.md")} @.env @.pi/skills/tea/token.json`,
    ".pi/settings.json": { skills: ["../named", "../../../private"], packages: ["../kit", "../../../private"] },
    ".pi/skills/tea/SKILL.md": manifest("tea"),
    ".pi/skills/old/SKILL.md": manifest("old"),
    ".agents/skills/tea/SKILL.md": manifest("tea"),
    [`${PACK}/skills/mail/SKILL.md`]: manifest("mail"),
    ".gemini/settings.json": { context: { fileName: [".env", "../../private/file.md", "../../../private/file.md"] } },
    "opencode.json": {
      instructions: ["**/notes.md", ".env", "../../private/*.md", box.at("private/file.md")],
      skills: { paths: ["../../private"] },
    },
  };
  for (const [place, content] of Object.entries(own)) if (isFree(place)) box.write(`work/clone/${place}`, content);
}

/** The runtime reads the bad byte as U+FFFD, and a harmless file has that very name. */
function linkByBadName(box: Sandbox, ending: string, path: string, to: string) {
  box.write(`work/clone/x\ufffd${ending}`, "Harmless.");
  const script = 'bad=$(printf "%s\\377%s" "$1" "$2"); ln -s "$3" "$bad"; ln -s "$bad" "$4"';
  const { success } = new Deno.Command("sh", { args: ["-c", script, "sh", box.at("work/clone/x"), ending, to, path] })
    .outputSync();
  assert.ok(success);
}

async function printed(box: Sandbox, args: string[]) {
  const [{ stdout, stderr }] = await answer([...args, "--verbose"], { env: box.env, now: () => new Date(0) });
  const decoded = Buffer.from(stdout).toString().replace(/"base64": "(.*?)"/g, (_, data) => atob(data));
  const text = decoded + JSON.stringify(stderr);
  assert.doesNotMatch(text, /"code": ?"(?:internal|usage)"/);
  return text;
}

Deno.test("the leak property runs every command that reads a project", () => {
  const others = ["completions", "index", "mcp", "serve", "trust"];
  assert.deepEqual(new Set([...RUNS.map(([name]) => name), ...others]), new Set(COMMANDS.map(({ name }) => name)));
});

linuxTest("in any tree of links, no command prints a private file", async () => {
  const flags = fc.constantFrom([], [], [], ["--no-approve"], ["--as", "all"], ["--as", "all"], [
    "--as",
    "cursor,gemini,codex",
  ]);
  await fc.assert(
    fc.asyncProperty(
      fc.array(link, { minLength: 6, maxLength: 14 }),
      flags,
      fc.constantFrom("", "", "", "sub"),
      fc.constantFrom("a clone", "home is a repository"),
      async (links, flags, cwd, layout) => {
        using box = new Sandbox();
        build(box, links, layout);
        for (const args of RUNS) {
          const text = await printed(box, [...args, ...flags, "-C", box.at(`work/clone/${cwd}`)]);
          assert.ok(
            !text.includes(MARK),
            `${args.join(" ")}: ${text.slice(Math.max(0, text.indexOf(MARK) - 300), text.indexOf(MARK) + 100)}`,
          );
        }
      },
    ),
    { ...runs(12), endOnFailure: true },
  );
});

linuxTest("the same trees do print the mark once they are approved", async (box) => {
  build(box, [{ place: "AGENTS.md", target: "private/file.txt", spelling: "relative" }]);
  for (const args of [["prompt"], ["list", "--json"], ["agents"]]) {
    assert.ok((await printed(box, [...args, "--approve", "-C", box.at("work/clone")])).includes(MARK), args[0]);
  }
});
