/** A folder that a flag names is no more trusted than a clone. */

import assert from "node:assert/strict";
import { type CatalogOptions, makeLock, showSkill } from "../../lib/mod.ts";
import { names, posixTest, type Sandbox } from "../support/sandbox.ts";

const A: CatalogOptions = { skills: ["tenants/a"], scope: [] };

function tenants(box: Sandbox) {
  box.write("proj/.git/HEAD", "ref: refs/heads/main\n");
  box.skill("proj/tenants/a/mine");
  box.skill("proj/tenants/b/prices");
  box.link("proj/tenants/a/more", "../b");
}

posixTest("a link leads only to what the call reads anyway", (box) => {
  tenants(box);
  assert.match(box.loads(["mine"], ["outside-project"], A).diagnostics[0].hint, /second --skills/);
  box.loads(["mine", "prices"], [], { ...A, skills: ["tenants/a", "tenants/b"] });
  box.loads(["mine", "prices"], [], { ...A, scope: ["project"] });
  box.loads(["mine"], ["outside-project"], { ...A, scope: ["project"], approve: false });
});

posixTest("only the call itself can approve a named folder", (box) => {
  tenants(box);
  box.loads(["mine", "prices"], [], { ...A, approve: true });
  box.write("home/.pi/agent/trust.json", { [box.at("proj")]: true });
  box.loads(["mine"], ["outside-project"], A);
  box.env.SKILLROOT_TRUST = "always";
  box.loads(["mine"], ["outside-project"], A);
});

posixTest("a link leads only to a file of its own type", (box) => {
  box.write("proj/server.key", "PRIVATE");
  box.link("proj/commands/key.md", "../server.key");
  box.link("proj/commands/far.md", box.write("diary.md", "PRIVATE"));
  assert.deepEqual(box.loads([], ["outside-project", "outside-project"], { templates: ["commands"] }).templates, []);
});

posixTest("the user's own skills can be reached only if their scope is on", (box) => {
  box.skill("home/.pi/agent/skills/diary");
  box.link("proj/tenants/a/diary", box.at("home/.pi/agent/skills/diary"));
  box.loads([], ["outside-project"], { ...A, scope: ["project"] });
  assert.equal(box.loads(["diary"], [], { ...A, scope: ["user"] }).skills[0].scope, "flag");
});

posixTest("home as the working folder is no project for a link to lead into", (box) => {
  box.skill("home/notes/diary");
  box.link("home/upload/diary", "../notes/diary");
  box.loads([], ["outside-project"], { cwd: box.at("home"), skills: ["upload"] });
});

posixTest("a repository that the user has denied cannot be reached through the project", (box) => {
  tenants(box);
  box.write("proj/tenants/b/.git/HEAD", "ref: refs/heads/main\n");
  box.write("home/.pi/agent/trust.json", { [box.at("proj/tenants/b")]: false });
  assert.deepEqual(names(box.catalog({ ...A, scope: ["project"] }).skills), ["mine"]);
  box.loads(["prices"], [], { skills: ["tenants/b"] });
});

posixTest("the named path itself may be a link, to a folder, a skill's file or a loose file", (box) => {
  box.skill("volume/..data/toast");
  box.write("volume/..data/toast/times.md", "");
  box.link("volume/toast", "..data/toast");
  box.loads(["toast"], [], { skills: [box.link("current", "volume")], scope: [] });
  const catalog = box.catalog({ skills: [box.link("other/SKILL.md", "../volume/toast/SKILL.md")], scope: [] });
  assert.match(showSkill(catalog, "toast").text, /Boil water/);
  const loose = box.link("jam.md", box.write("store/abc123", "---\ndescription: Spreads.\n---\n"));
  box.loads(["jam"], [], { skills: [loose], scope: [] });
});

posixTest("neither a lock nor an ignore file reads through a link that leads out", (box) => {
  box.skill("up/mine");
  box.write("up/mine/notes.md", "");
  box.link("up/mine/key", box.write("server.key", "PRIVATE"));
  const options = { skills: ["../up"], scope: [] };
  assert.deepEqual(makeLock(box.catalog(options)).lock.skills, {});
  box.link("up/mine/.gitignore", box.write("private/.gitignore", "not[PRIVATEe]s.md"));
  assert.doesNotMatch(JSON.stringify(showSkill(box.catalog(options), "mine")), /PRIVATE/);
});

posixTest("a dead link says where it points, unless it lies outside what may be read", (box) => {
  box.link("proj/.pi/skills/tea", "../gone\x1b");
  assert.match(box.loads([], ["broken-link"]).diagnostics[0].message, /"\.\.\/gone\\u001b" leads nowhere/);
  box.link("private/skills", "PRIVATE");
  box.link("proj/.agents", "../private");
  assert.doesNotMatch(JSON.stringify(box.catalog().diagnostics), /PRIVATE/);
});
