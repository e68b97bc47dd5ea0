import assert from "node:assert/strict";
import { chmodSync, readFileSync, truncateSync } from "node:fs";
import { BUN_BINARY } from "../support/builds.ts";
import { json, run, terminalTest } from "../support/cli.ts";
import { asOrdinaryUser } from "../support/ordinary_user.ts";
import { codes, names, posixTest, test } from "../support/sandbox.ts";

test("each build reads the other's index, and no command's output changes", (box) => {
  box.skills("proj/.pi/skills", "cup", "pot");
  box.skill("home/.pi/agent/skills/pot");
  run(box, ["index", "skills.idx"]);
  for (const command of [["search", "boil"], ["show", "pot"], ["prompt"], ["why", "pot"], ["check"]]) {
    assert.deepEqual(run(box, [...command, "--index", "skills.idx"]), run(box, command), command[0]);
  }
  assert.deepEqual(json(box, ["index", "skills.idx"], { builds: [BUN_BINARY] }).skills, 2);
  assert.deepEqual(codes(json(box, ["search", "boil", "--index", "skills.idx"])), ["collision"]);
});

test("a warning that arises late is printed, and counts under --strict", (box) => {
  box.skill("proj/.pi/skills/pot");
  run(box, ["index", "skills.idx"]);
  box.skill("proj/.pi/skills/pot", { body: "Boil cider." });
  assert.deepEqual(codes(json(box, ["search", "cider", "--index", "skills.idx", "--strict"], { status: 1 })), [
    "stale-index",
  ]);
  truncateSync(box.at("proj/skills.idx"), 50);
  const result = json(box, ["search", "cider", "--index", "skills.idx"]);
  assert.deepEqual([names(result.results), codes(result)], [["pot"], ["stale-index"]]);
});

test("index refuses a filter on its command line, and passes over one in an options file", (box) => {
  box.skills("proj/.pi/skills", "cup", "pot");
  for (const flag of ["--include", "--exclude"]) {
    assert.match(run(box, ["index", "skills.idx", flag, "pot"], { status: 2 }).stderr, /commands that read it/);
  }
  assert.equal(json(box, ["index", "skills.idx", "--options", box.write("a.json", { exclude: ["pot"] })]).skills, 2);
});

posixTest("a build that cannot read something fails, and leaves the old index", (box) => {
  box.skills("proj/.pi/skills", "cup", "pot");
  const notes = box.write("proj/.pi/skills/pot/notes.md", "Warm it.");
  run(box, ["lock", "skills.lock"]);
  chmodSync(box.at("proj"), 0o777);
  const old = readFileSync(json(box, ["index", "skills.idx"], asOrdinaryUser(box)).path);
  for (
    const [path, flags] of [[notes, ["--locked", "skills.lock"]], [box.at("proj/.pi/skills/cup/SKILL.md"), []]] as const
  ) {
    chmodSync(path, 0);
    const { stderr } = run(box, ["index", "skills.idx", ...flags], { ...asOrdinaryUser(box), status: 2 });
    assert.match(stderr, /permission denied. No index was made/);
    assert.deepEqual(readFileSync(box.at("proj/skills.idx")), old);
  }
});

posixTest("search maps its paths, and tells of a request that is too long", (box) => {
  box.skill("proj/.pi/skills/pot");
  const result = json(box, ["search", "tea", "x ".repeat(50_000), "--map-path", `${box.at("proj")}=/work`]);
  assert.deepEqual([result.results[0].path, codes(result)], ["/work/.pi/skills/pot/SKILL.md", ["too-large"]]);
});

terminalTest("a build shows its progress on a terminal, and nowhere else", (box) => {
  box.skills("proj/.pi/skills", "cup", "pot");
  const { stdout } = run(box, ["index", "skills.idx"], { shell: 'script -qec "$*" /dev/null' });
  assert.match(stdout, /Read 1 of 2 skills\rWriting the index *\r +\rIndexed 2 skills/);
  assert.equal(run(box, ["index", "skills.idx"]).stderr, "");
});
