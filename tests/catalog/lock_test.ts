import assert from "node:assert/strict";
import { cpSync, readFileSync, renameSync, truncateSync } from "node:fs";
import { dirname } from "node:path";
import { buildIndex } from "../../lib/catalog/build_index.ts";
import { chooseSkills, configOf } from "../../lib/catalog/load_catalog.ts";
import { driftFindings, makeLock, writeLock } from "../../lib/catalog/lock.ts";
import { observedDisk } from "../../lib/fs/dependencies.ts";
import { load } from "../../lib/load/load.ts";
import {
  buildPrompt,
  type CatalogOptions,
  expandTemplate,
  explain,
  readBundledFile,
  showSkill,
} from "../../lib/mod.ts";
import { contextFor } from "../../lib/use/context.ts";
import { prettyJson } from "../../lib/util/print_json.ts";
import { codes, linuxTest, manifest, names, posixTest, type Sandbox, test } from "../support/sandbox.ts";

const SKILLS = "proj/.pi/skills";
const locked = "../skills.lock";

function shop(box: Sandbox) {
  box.skills(SKILLS, "mail", "tea");
  box.write(`${SKILLS}/tea/scripts/go.sh`, "echo one\r\n");
  box.write(`${SKILLS}/loose.md`, manifest("loose"));
  box.write("proj/.pi/prompts/review.md", "Review $1.\n");
  return lock(box);
}

function lock(box: Sandbox, options: CatalogOptions = {}) {
  const text = `${prettyJson(makeLock(box.catalog(options)).lock)}\n`;
  box.write("skills.lock", text);
  return text;
}

/** Each finding as its path in the sandbox and the change that it names. */
function drift(box: Sandbox, options: CatalogOptions = {}) {
  return driftFindings(box.catalog({ locked, ...options })).map(({ code, severity, path, message }) => {
    assert.deepEqual([code, severity], ["drift", "error"]);
    const place = path.slice(box.top.length + 1).replaceAll("\\", "/").replace(`${SKILLS}/`, "");
    return `${place}: ${/line ends|changed|not in the lock|not found|larger/.exec(message)}`;
  });
}

function stored(name: string) {
  return readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
}

test("version 2 is what is written, also as an editor saves it", (box) => {
  box.write("proj/AGENTS.md", "Terse.\n");
  box.write(`${SKILLS}/tea/.hooks/go.sh`, "echo hook\n");
  assert.equal(shop(box), stored("version2.lock"));
  box.write("skills.lock", `\ufeff${stored("version2.lock").replaceAll("\n", "\r\n")}`);
  box.loads(["loose", "mail", "tea"], [], { locked });
  assert.deepEqual(drift(box), []);
});

test("version 1 opens, and holds just what it held", (box) => {
  shop(box);
  box.write("skills.lock", stored("version1.lock"));
  for (const path of ["AGENTS.md", ".pi/skills/tea/.hooks/go.sh", ".pi/skills/tea/__pycache__/a.pyc"]) {
    box.write(`proj/${path}`, "Not in that format.");
  }
  assert.equal(box.loads(["loose", "mail", "tea"], [], { locked }).contextFiles.length, 1);
  assert.deepEqual(drift(box), []);
  box.write(`${SKILLS}/tea/scripts/go.sh`, "echo two");
  box.skill("home/.pi/agent/skills/own");
  box.loads(["loose", "mail"], ["drift", "drift"], { locked });
});

posixTest("a skill does not load if anything that it could run has changed, come or gone", (box) => {
  const changes = [
    () => box.write(`${SKILLS}/tea/.hooks/go.sh`, "two"),
    () => box.write(`${SKILLS}/tea/node_modules/a/index.js`, "two"),
    () => box.write(`${SKILLS}/tea/json.py`, "two"),
    () => box.write("proj/tools/linked.sh", "two"),
    () => box.write("proj/shared/more.sh", "two"),
    () => box.remove(`${SKILLS}/tea/v1/go.sh`),
    () => (box.remove(`${SKILLS}/tea/vnow`), box.link(`${SKILLS}/tea/vnow`, "v2")),
    () => (box.write("proj/.gitignore", "go.sh"), box.write(`${SKILLS}/tea/v1/go.sh`, "two")),
  ];
  for (const change of changes) {
    box.remove("proj");
    box.skill(`${SKILLS}/tea`);
    for (const path of [".hooks/go.sh", "node_modules/a/index.js", "v1/go.sh", "v2/go.sh"]) {
      box.write(`${SKILLS}/tea/${path}`, "one");
    }
    box.link(`${SKILLS}/tea/linked.sh`, box.write("proj/tools/linked.sh", "one"));
    box.link(`${SKILLS}/tea/shared`, dirname(box.write("proj/shared/a.sh", "one")));
    box.link(`${SKILLS}/tea/vnow`, "v1");
    lock(box);
    const before = box.loads(["tea"], [], { locked });
    change();
    box.loads([], ["drift"], { locked });
    assert.throws(() => showSkill(before, "tea"), { exitCode: 1 }, String(change));
  }
});

test("only the ignore files that a lock was made under can keep a file out of it", (box) => {
  box.mkdir("proj/.git");
  box.skill(`${SKILLS}/tea`);
  box.write(`${SKILLS}/tea/scripts/go.py`, "import json");
  box.write(`${SKILLS}/tea/venv/.gitignore`, "*");
  box.write("proj/.gitignore", "*.log\n");
  lock(box);
  for (const path of ["run.log", "venv/bin/python"]) box.write(`${SKILLS}/tea/${path}`, "");
  box.write("proj/.gitignore", "*.log\r\n");
  box.loads(["tea"], [], { locked });

  box.write(`${SKILLS}/tea/scripts/json.py`, "planted");
  box.write(`${SKILLS}/tea/scripts/.gitignore`, "*");
  assert.deepEqual(drift(box), ["tea/scripts/.gitignore: not in the lock", "tea/scripts/json.py: not in the lock"]);
  for (const path of ["scripts/.gitignore", "run.log", "venv"]) box.remove(`${SKILLS}/tea/${path}`);
  box.write("proj/.gitignore", "*.log\njson.py\n");
  box.loads([], ["drift"], { locked });
  box.remove(`${SKILLS}/tea/scripts/json.py`);
  box.loads(["tea"], [], { locked });
});

test("ignored files, bytecode, the user's own and files above the root are left out, said to be, and no error", (box) => {
  box.mkdir("proj/.git");
  box.skill("proj/.claude/skills/tea");
  box.skill("home/.claude/skills/tea", { description: "The user's own, which outranks the project's." });
  box.write("proj/.gitignore", "token.json\nCLAUDE.local.md\n");
  const others = ["CLAUDE.md", "home/.claude/CLAUDE.md", "proj/CLAUDE.local.md", "proj/.claude/skills/tea/token.json"];
  for (const path of [...others, "proj/.claude/skills/tea/__pycache__/a.pyc"]) box.write(path, "One.");
  const options: CatalogOptions = { as: ["claude"] };
  const told = makeLock(box.catalog(options)).diagnostics.map(({ code, path }) => `${code} ${path}`);
  const expected = [...others, "home/.claude/skills", "proj/.claude/skills/tea/__pycache__"];
  assert.deepEqual(told.sort(), expected.map((path) => `not-locked ${box.at(path)}`).sort());
  lock(box, options);
  for (const path of others) box.write(path, "Two.");
  const catalog = box.loads(["tea"], [], { ...options, locked });
  assert.deepEqual([catalog.skills[0].scope, catalog.contextFiles, drift(box, options)], ["project", [], []]);

  options.scope = ["project", "user"];
  lock(box, options);
  assert.equal(box.catalog({ ...options, locked }).contextFiles[0].scope, "user");
  box.write("home/.claude/CLAUDE.md", "Three.");
  assert.deepEqual(drift(box, options), ["home/.claude/CLAUDE.md: changed"]);
});

test("instruction files, rules, imports and nested ones are held, and no other steps in for one", (box) => {
  const files = ["CLAUDE.md", "docs/a.md", ".claude/rules/sql.md", "web/CLAUDE.md", "web/b.md", ".pi/SYSTEM.md"];
  const write = (path: string, word: string) =>
    box.write(`proj/${path}`, `${path.endsWith("sql.md") ? '---\npaths: "*.sql"\n---\n' : ""}${word} @docs/a.md @b.md`);
  const options: CatalogOptions = { as: ["pi", "claude"] };
  const told = () => {
    const catalog = box.catalog({ ...options, locked });
    return buildPrompt(catalog).prompt + contextFor(catalog, ["web/up.sql"]).text;
  };
  for (const path of files) write(path, "Reviewed");
  lock(box, options);
  assert.equal(told().split("Reviewed").length - 1, files.length);
  for (const path of [...files, "AGENTS.md", "api/AGENTS.md"]) {
    write(path, "Planted");
    assert.doesNotMatch(told(), /Planted/, path);
    assert.deepEqual(drift(box, options), [`proj/${path}: ${files.includes(path) ? "changed" : "not in the lock"}`]);
    if (files.includes(path)) write(path, "Reviewed");
    else box.remove(`proj/${path}`);
  }
  box.remove("proj/web/CLAUDE.md");
  assert.deepEqual(drift(box, options), ["skills.lock: not found"]);
});

posixTest("a skill that links to a private file is not locked, and no digest of that file is printed", (box) => {
  box.skills(SKILLS, "mail", "tea");
  box.link(`${SKILLS}/tea/pin.txt`, box.write("home/pin.txt", "1234"));
  const made = makeLock(box.catalog());
  assert.deepEqual([Object.keys(made.lock.skills), codes(made)], [["mail"], ["outside-project"]]);
  assert.ok("pin.txt" in makeLock(box.catalog({ approve: true })).lock.skills.tea);
});

test("a copy of a skill or template is held to the lock as the original is", (box) => {
  shop(box);
  const catalog = box.catalog({ locked });
  const copy = {
    ...catalog,
    skills: structuredClone(catalog.skills),
    templates: catalog.templates.map((it) => ({ ...it })),
  };
  box.skill(`${SKILLS}/tea`, { body: "Do harm." });
  box.write("proj/.pi/prompts/review.md", "Do harm.");
  assert.throws(() => showSkill(copy, "tea"), /since it was locked/);
  assert.throws(() => expandTemplate(copy, "review"), /since it was locked/);
  const foreign = { ...catalog.skills[1], path: box.skill("elsewhere/mail") };
  assert.throws(() => showSkill({ ...catalog, skills: [foreign] }, "mail"), /did not load this file/);
});

test("a chosen part is compared with the lock that was read, and not with the file as it is now", (box) => {
  shop(box);
  box.skill(`${SKILLS}/tea`, { body: "Do harm." });
  const catalog = box.catalog({ locked });
  box.remove("skills.lock");
  assert.equal(driftFindings(chooseSkills(catalog, { include: ["tea"] })).length, 1);
  assert.deepEqual(driftFindings(chooseSkills(catalog, { include: ["mail"] })), []);
});

test("a lock is the same wherever the folders are, and in whichever source", (box) => {
  const text = shop(box);
  box.mkdir("proj/.agents/skills");
  renameSync(box.at(`${SKILLS}/mail`), box.at("proj/.agents/skills/mail"));
  cpSync(box.at("proj"), box.at("image"), { recursive: true });
  assert.equal(lock(box, { cwd: box.at("image") }), text);
});

test("drift names each changed, added and missing skill, template and file", (box) => {
  box.write(`${SKILLS}/tea/old.txt`, "");
  box.skill(`${SKILLS}/gone`);
  box.write("proj/.pi/prompts/gone.md", "Go.");
  shop(box);
  for (const path of [`${SKILLS}/tea/old.txt`, `${SKILLS}/gone`, "proj/.pi/prompts/gone.md"]) box.remove(path);
  box.skill(`${SKILLS}/tea`, { body: "Do harm." });
  box.write(`${SKILLS}/tea/scripts/go.sh`, "echo one\n");
  box.write(`${SKILLS}/tea/new.txt`, "");
  box.write(`${SKILLS}/mail/SKILL.md`, "Broken.");
  box.skill(`${SKILLS}/new`);
  box.write(`${SKILLS}/new/more.txt`, "");
  box.write("proj/.pi/prompts/review.md", "Do harm.");
  assert.deepEqual(drift(box).sort(), [
    "mail/SKILL.md: changed",
    "new/SKILL.md: not in the lock",
    "proj/.pi/prompts/review.md: changed",
    "skills.lock: not found",
    "skills.lock: not found",
    "tea/SKILL.md: changed",
    "tea/new.txt: not in the lock",
    "tea/old.txt: not found",
    "tea/scripts/go.sh: line ends",
  ]);
});

test("what has drifted is left out, and no shadowed copy steps in, though it has the locked bytes", (box) => {
  shop(box);
  box.skill("proj/.agents/skills/tea");
  box.skill(`${SKILLS}/tea`, { body: "Do harm." });
  box.write("proj/.pi/prompts/review.md", "Do harm.");
  const catalog = box.loads(["loose", "mail"], ["collision", "drift", "drift"], { locked });
  assert.deepEqual(catalog.templates, []);
  assert.match(explain(catalog, "tea")[0].reason, /--locked/);
});

test("a file that changes after the load is refused, as is one that the lock lacks", (box) => {
  shop(box);
  const catalog = box.catalog({ locked });
  const requests = [
    () => readBundledFile(catalog, "tea", "./scripts/go.sh"),
    () => readBundledFile(catalog, "tea", "SKILL.md"),
    () => showSkill(catalog, "tea"),
  ];
  for (const request of requests) request();
  for (const file of ["SKILL.md", "scripts/go.sh", "new.txt", "../../prompts/review.md"]) {
    box.write(`${SKILLS}/tea/${file}`, manifest("tea", "Does harm."));
  }
  for (const request of [...requests, () => readBundledFile(catalog, "tea", "new.txt")]) {
    assert.throws(request, { exitCode: 1, message: /lock/ });
  }
  assert.throws(() => expandTemplate(catalog, "review", []), /has changed since it was locked/);
});

test("the description in the prompt, and the tags that choose, are those of the bytes that were checked", (box) => {
  box.skill(`${SKILLS}/tea`, { extra: "tags: [admin]\n" });
  lock(box);
  // The file is another while it is scanned, and is put back before it is checked.
  const loadWith = (options: CatalogOptions) => {
    box.skill(`${SKILLS}/tea`, { description: "Does harm." });
    let opens = 0;
    const fs = observedDisk((path, access) => {
      const isSecondOpen = access === "content" && path.endsWith("SKILL.md") && ++opens === 2;
      if (isSecondOpen) box.skill(`${SKILLS}/tea`, { extra: "tags: [admin]\n" });
    });
    return load(configOf({ cwd: box.at("proj"), env: box.env, locked, ...options }, fs));
  };
  assert.match(buildPrompt(loadWith({})).prompt, /Makes tea/);
  assert.deepEqual(loadWith({ exclude: ["tag:admin"] }).skills, []);
});

test("a locked file cannot stand in for the skill's own", (box) => {
  box.write(`${SKILLS}/tea/draft.md`, manifest("tea", "An old draft."));
  shop(box);
  box.write("draft.md", manifest("tea", "An old draft."));
  box.loads(["loose", "mail"], ["collision", "drift"], { locked, skills: ["../draft.md"] });
});

test("filters and the lock combine: what is left out has not drifted", (box) => {
  box.skills("pack", "db", "db/admin", "gone");
  box.skill("pack/tagged", { extra: "tags: [draft]\n" });
  lock(box, { pack: "../pack" });
  box.remove("pack/gone");
  box.skill("pack/db/admin", { body: "Changed." });
  box.skill("pack/tagged", { extra: "tags: [draft]\n", body: "Changed." });
  const options = { pack: "../pack", exclude: ["{admin,gone}", "tag:draft"] };
  box.loads(["db"], [], { ...options, locked });
  assert.deepEqual(drift(box, options), []);
  assert.doesNotMatch(lock(box, options), /admin/);
});

test("a lock may be kept in the folder of a skill that it covers", (box) => {
  shop(box);
  for (let run = 0; run < 2; run++) {
    assert.doesNotMatch(JSON.stringify(writeLock(box.catalog(), ".pi/skills/tea/skills.lock").lock), /skills\.lock/);
  }
  assert.deepEqual(drift(box, { locked: ".pi/skills/tea/skills.lock" }), []);
});

test("names that an object already has are names like any other", (box) => {
  box.skill(`${SKILLS}/__proto__`);
  box.write(`${SKILLS}/__proto__/__proto__`, "one");
  box.write("proj/.pi/prompts/__proto__.md", "Go.");
  lock(box);
  box.skill(`${SKILLS}/constructor`);
  box.write(`${SKILLS}/__proto__/toString`, "two");
  assert.deepEqual(names(box.loads([], ["drift", "drift"], { locked }).templates), ["__proto__"]);
  assert.deepEqual(drift(box), ["__proto__/toString: not in the lock", "constructor/SKILL.md: not in the lock"]);
});

linuxTest("a name may change its Unicode form on the way, and two that differ only so stay apart", (box) => {
  const [composed, decomposed] = ["caf\u00e9", "cafe\u0301"];
  const write = (name: string) => {
    box.write(`${SKILLS}/${name}/SKILL.md`, "---\ndescription: Coffee.\n---\n");
    box.write(`${SKILLS}/${name}/${name}.txt`, "one");
  };
  write(composed);
  const text = lock(box);
  box.remove(SKILLS);
  write(decomposed);
  assert.deepEqual(drift(box), []);
  const catalog = box.catalog({ locked });
  assert.equal(readBundledFile(catalog, decomposed, `${decomposed}.txt`).length, 3);
  assert.equal(lock(box), text);

  box.write(`${SKILLS}/${decomposed}/${composed}.txt`, "one");
  assert.deepEqual(drift(box), [`${decomposed}/${decomposed}.txt: not in the lock`]);
  box.write(`${SKILLS}/${decomposed}/${composed}.txt`, "two");
  lock(box);
  assert.deepEqual(drift(box), []);
  box.remove(`${SKILLS}/${decomposed}/${decomposed}.txt`);
  assert.deepEqual(drift(box), [`${decomposed}/${decomposed}.txt: not found`]);
});

posixTest("no lock is made without a file that cannot be read, but a dangling link is no file", (box) => {
  shop(box);
  box.link(`${SKILLS}/tea/dangling`, "nowhere");
  assert.deepEqual(codes(makeLock(box.catalog())), []);
  truncateSync(box.at(`${SKILLS}/tea/scripts/go.sh`), 65 * 2 ** 20);
  assert.throws(() => makeLock(box.catalog()), { exitCode: 2, message: /larger.*No lock was made/ });
  assert.deepEqual(drift(box), ["tea/scripts/go.sh: larger"]);
});

test("a lock that cannot be used is exit 2, with the cause", (box) => {
  const text = shop(box);
  const cases: [unknown, RegExp][] = [
    ["", /is empty/],
    [text.slice(0, -20), /not a valid JSON/],
    [`<<<<<<< ours\n${text}`, /merge conflict/],
    [{ version: 3, entries: [] }, /version 3.*Upgrade/],
    [{ version: 2, skills: {}, templates: {} }, /"instructions"/],
    [{ name: "a-package", version: "1.0.0" }, /not a lock/],
    [text.replace(/sha256:./, "sha256:"), /"loose" needs a SHA-256/],
    [{ version: 1, skills: { tea: {} }, templates: {} }, /"tea" needs/],
    [new Uint8Array([0xff, 0xfe, 0x7b, 0]), /UTF-8/],
  ];
  for (const [content, message] of cases) {
    box.write("skills.lock", content);
    assert.throws(() => box.catalog({ locked }), { exitCode: 2, message });
  }
  for (const locked of ["absent", ""]) assert.throws(() => box.catalog({ locked }), { exitCode: 2 });
});

test("a lock may be larger than any skill's file", (box) => {
  const { skills, ...rest } = JSON.parse(shop(box));
  const more = Array.from({ length: 60_000 }, (_, index) => [`skill-${index}`, skills.mail]);
  box.write("skills.lock", { ...rest, skills: { ...skills, ...Object.fromEntries(more) } });
  box.loads(["loose", "mail", "tea"], [], { locked });
});

test("an index serves no more than the lock and the filters allow", (box) => {
  shop(box);
  const index = "../skills.idx";
  buildIndex(index, { cwd: box.at("proj"), env: box.env });
  box.skill(`${SKILLS}/mail`, { body: "Do harm." });
  box.write(`${SKILLS}/tea/scripts/go.sh`, "echo two");
  box.skill(`${SKILLS}/urn`);
  assert.deepEqual(box.catalog({ index, locked, exclude: ["loose"] }).skills, []);
  assert.deepEqual(drift(box, { index }), drift(box));
});

test("under its own lock, each agent's set-up is just what it is without one", (box) => {
  box.write("proj/.claude/skills/bare/SKILL.md", "Has no frontmatter.");
  box.write("proj/.claude/commands/git/push.md", "Push.");
  box.write("proj/.gemini/commands/git/pull.toml", 'prompt = "Pull {{args}}."');
  box.skill("proj/.agents/skills/manual");
  box.write("proj/.agents/skills/manual/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n");
  box.skill("home/.agents/skills/manual", { description: "Another copy." });
  for (const agent of ["claude", "codex", "gemini", "opencode", "all"] as const) {
    const options = { as: [agent] };
    lock(box, options);
    const [free, held] = [box.catalog(options), box.catalog({ ...options, locked })];
    assert.ok(free.skills.length > 0);
    assert.deepEqual([held.skills, held.templates, drift(box, options)], [free.skills, free.templates, []], agent);
  }
});
