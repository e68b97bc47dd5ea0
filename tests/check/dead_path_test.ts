import assert from "node:assert/strict";
import { checkCatalog } from "../../lib/mod.ts";
import { posixTest, type Sandbox, test } from "../support/sandbox.ts";
import { brief, check, pointedAt } from "./support.ts";

function project(box: Sandbox) {
  const files =
    "src/app.ts src/ui/index.ts docs/guides/errors.md docs/pull_request.md scripts/build.sh web/src/main.ts";
  for (const path of files.split(" ")) box.write(`proj/${path}`, "");
  box.write("proj/.gitignore", "*.local.ts\nout/\n");
  box.mkdir("proj/submodule");
  return (text: string, path = "CLAUDE.md") => {
    box.write(`proj/${path}`, text);
    return check(box, [path], { select: ["dead-path"] });
  };
}

test("a path that has moved, is gone or has another case is told of, with where it is", (box) => {
  const found = project(box);
  const said = (text: string) => found(text).diagnostics.map(({ message }) => message).join();
  assert.match(said("Read `docs/errors.md` before you add an error."), /moved to "docs\/guides\/errors\.md"/);
  assert.match(said("Run `tools/build.sh`."), /moved to "scripts\/build\.sh"/);
  assert.match(said("Fill in `docs/PULL_REQUEST.md`."), /letter case from "docs\/pull_request\.md"/);
  assert.match(said("Start at `src/index.ts`."), /moved to "src\/ui\/index\.ts"/);
  assert.match(said("Never edit `src/gone.ts:12`."), /"src\/gone\.ts" is not there, though its folder is/);
  const commands =
    "```sh\n./scripts/a.sh --all\nCI=1 node src/b.js src/out.js\ncd src/c && make\n```\n`uv run src/d.py`";
  assert.deepEqual(pointedAt(found(commands)), ["./scripts/a.sh", "src/b.js", "src/c", "src/d.py"]);
  assert.deepEqual(pointedAt(found("- `src/gone/` has it, so see `src/gone/`.")), ["src/gone/"]);
});

test("what is to be made, an example, a package or an ignored file is no dead path", (box) => {
  const found = project(box);
  const sound = [
    "`src/app.ts`, `src/main.ts`, `./src/app`, `src/app.Server` and `Node.js`",
    "Create `src/routes.ts`.\n\nThen test `src/routes.ts`.",
    "Files to create:\n\n- `src/routes.ts`",
    "Use names such as `src/user.ts` or `src/<name>.ts`, `src/*.ts` and `src/my-page.ts`.",
    "Read `docs/notes.md` if it exists. `docs/api.md` is generated. There is no `src/lib/`.",
    "`react-dom/client`, `next/link.js`, `origin/main`, `@acme/src/a.ts`, `~/src/a.ts` and `https://a.example/src/a.ts`",
    "`src/env.local.ts`, `src/out/` and `submodule/README.md`",
    "```sh\ntouch src/a.ts\ncat src/a.ts\necho > src/b.ts\n```\n```ts\nrun src/c.ts\n```",
    "For example:\n\n```sh\nnode src/a.ts\n```",
    "`docs/errors.md` is now `docs/guides/errors.md`.",
  ];
  for (const text of sound) assert.deepEqual(brief(found(text)), [], text);
});

test("paths are judged in the project's own commands and skills, and not in those made for others", (box) => {
  const found = project(box);
  const skill = "---\nname: tea\ndescription: T\n---\nRun `scripts/gone.sh`.";
  for (const path of [".claude/commands/go.md", ".agents/skills/tea/SKILL.md", ".claude/rules/a.md", "web/AGENTS.md"]) {
    assert.deepEqual(brief(found(skill, path)), ["warning dead-path:5"], path);
  }
  for (const path of ["skills/tea/SKILL.md", "templates/app/AGENTS.md"]) {
    assert.deepEqual(brief(found(skill, path)), []);
  }
  assert.deepEqual(brief(found("`src/a.ts` `src/b.ts` `lib/c.ts` `lib/d.ts`", ".claude/commands/go.md")), []);
  box.write("proj/.agents/skills/tea/scripts/run.sh", "");
  assert.deepEqual(brief(check(box, [".agents"], { select: ["dead-path", "missing-file"] })), [
    "warning missing-file:5",
  ]);
});

posixTest("findings do not depend on whether an ignored link has been made", (box) => {
  box.mkdir("proj/.git");
  box.write("proj/.gitignore", ".claude/skills/");
  box.write("proj/web/AGENTS.md", "See [tea](.claude/skills/tea/SKILL.md) and [all](.claude/skills).");
  box.skill("proj/skills/tea", { body: "See [notes](notes.md)." });
  const found = () => checkCatalog(box.catalog()).diagnostics.map(({ code, subject }) => `${code} ${subject}`);
  assert.deepEqual(found(), ["broken-reference notes.md"]);
  box.link("proj/.claude/skills/tea", "../../skills/tea");
  assert.deepEqual(found(), ["broken-reference notes.md"]);
  assert.match(checkCatalog(box.catalog()).diagnostics[0].message, /linked from \S+\.claude\/skills\/tea\/SKILL\.md\./);
});
