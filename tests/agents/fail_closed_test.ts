import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join, resolve } from "node:path";
import { PathFilter, toPatterns } from "../../lib/match/path_filter.ts";
import { createHost } from "../../lib/trust/places.ts";
import { MAX_LIST_ENTRIES } from "../../lib/util/limits.ts";
import { WorkBudget } from "../../lib/util/work_budget.ts";
import { manifest } from "../support/sandbox.ts";
import { posixTest, test } from "./support.ts";

const tooMany = Array.from({ length: MAX_LIST_ENTRIES + 1 }, (_, index) => `n${index}`);

/** Each agent's way to switch the user's skill `off` off, in a file with one more key before it. */
// deno-fmt-ignore
const SWITCHES = [
  ["pi", ".pi/agent", "settings.json", { skills: ["!off"] }],
  ["claude", ".claude", "settings.json", { skillOverrides: { off: "off" } }],
  ["gemini", ".gemini", "settings.json", { skills: { disabled: ["off"] } }],
  ["copilot", ".copilot", "settings.json", { disabledSkills: ["off"] }],
  ["opencode", ".config/opencode", "opencode.json", { permission: { skill: { off: "deny" } } }],
] as const;

for (const [agent, folder, name, value] of SWITCHES) {
  test(`what a broken file of ${agent} switches off stays off, and where that is unclear so does the rest`, (box) => {
    box.skills(`home/${folder}/skills`, "off", "on");
    const sound = `{"first": 1,\n${JSON.stringify(value).slice(1)}`;
    const listedWith = (content: string | Uint8Array, listed: string, warnings = "invalid-settings") => {
      box.write(`home/${folder}/${name}`, content);
      box.as(agent).sees({ listed, warnings });
    };
    listedWith(sound, "on", "");
    listedWith(sound.replace("1,", "1"), "on");
    listedWith(sound.replace('"first"', "“first”"), "");
    listedWith(sound.slice(0, -1), "");
    listedWith(Buffer.from(`\ufeff${sound}`, "utf16le"), "", "not-utf8");
    listedWith('{"first": ', "off on");
  });
}

for (const [agent, folder, name, value] of SWITCHES) {
  posixTest(`settings of ${agent} behind a link that cannot be followed may switch anything off`, (box) => {
    box.skills(`home/${folder}/skills`, "off", "on");
    const path = `home/${folder}/${name}`;
    box.link(path, "../team/shared.json");
    box.as(agent).sees({ listed: "", warnings: "broken-link" });
    box.remove(path);
    box.write(path, "../team/shared.json");
    box.sees({ listed: "", warnings: "link-as-text" });
    box.write(`home/${folder}/shared.json`, value);
    for (const target of ["shared.json", "shared"]) {
      box.write(path, target);
      box.sees({ listed: "", warnings: "link-as-text" });
    }
  });
}

posixTest("so may TOML behind such a link, and settings in a folder that is one", (box) => {
  box.skill("home/.agents/skills/tea");
  box.link("home/.codex/config.toml", "gone.toml");
  box.as("codex").sees({ listed: "", warnings: "broken-link" });
  box.link("proj/.github", "gone");
  assert.deepEqual(box.as("copilot").catalog().skills, []);
  box.mkdir("proj/team");
  box.write("proj/.gemini", "team");
  assert.equal(box.as("gemini").catalog().skills.length, 1);
  box.write("proj/team/settings.json", {});
  assert.deepEqual(box.catalog().skills, []);
});

// deno-fmt-ignore
const REPEATS = [
  ["pi", '{"skills": ["!off"], "skills": []}'],
  ["pi", '{"skills": "!off", "skills": [], "skills": null}'],
  ["pi", '{"skills": ["!off", "+skills/off", "~/more"], "skills": []}'],
  ["claude", '{"skillOverrides": {"off": "off"}, "skillOverrides": {"on": "on"}}'],
  ["claude", '{"skillOverrides": {"off": "off", "off": "on"}}'],
  ["claude", '{"permissions": {"deny": ["Skill(off)"], "deny": ["Bash"]}}'],
  ["claude", '{"a": 1 "permissions": {}, "permissions": {"deny": ["Skill(off)"]}, "permissions": {}}'],
  ["gemini", '{"skills": {"disabled": ["off"]}, "skills": {"enabled": true}}'],
  ["copilot", '{"disabledSkills": "off", "disabledSkills": "other"}'],
  ["opencode", '{"permission": {"skill": {"off": "deny"}}, "permission": {"*": "allow"}}'],
  ["opencode", '{"permission": {"skill": {"off": "deny", "off": "allow"}}}'],
] as const;

for (const [index, [agent, text]] of REPEATS.entries()) {
  test(`a switch of ${agent} holds when a repeated key replaces it (${index})`, (box) => {
    const [, folder, name] = SWITCHES.find(([other]) => other === agent)!;
    box.skills(`home/${folder}/skills`, "off", "on");
    box.skill("home/more/added");
    box.write(`home/${folder}/${name}`, text);
    box.as(agent).sees({ listed: "on", warnings: "invalid-settings" });
  });
}

test("what a repeated key replaces turns nothing on, and a key that is not read may repeat", (box) => {
  box.skill("home/.claude/skills/tea");
  box.write("home/.claude/settings.json", '{"model": "a", "model": "b", "skillOverrides": {"tea": "off"}}');
  box.as("claude").sees({ skills: "" });
  box.write("proj/.claude/settings.json", '{"skillOverrides": {"tea": "on"},\n"skillOverrides": {}}');
  box.reports(box.sees({ skills: "", warnings: "invalid-settings" }, { approve: true }), ".claude/settings.json:2");
});

test("a package stays narrowed when its entry or its manifest repeats a key", (box) => {
  box.skills("home/kit/skills", "off", "on");
  const entry = '{"source": "~/kit", "skills": ["!off"]}';
  box.write("home/.pi/agent/settings.json", `{"packages": [${entry}], "packages": ["~/kit"]}`);
  box.sees({ skills: "", warnings: "invalid-settings" });
  box.write("home/.pi/agent/settings.json", { packages: ["~/kit"] });
  box.write("home/kit/package.json", '{"pi": {"skills": ["skills", "!off"], "skills": ["skills"]}}');
  box.sees({ skills: "on", warnings: "invalid-settings" });
});

// deno-fmt-ignore
const WRONG_VALUES = [
  ["claude", ".claude/settings.json", { skillOverrides: ["tea"] }, "invalid-settings"],
  ["claude", ".claude/settings.json", { skillOverrides: { tea: "Off" } }, ""],
  ["claude", ".claude/settings.json", { skillOverrides: { tea: false } }, ""],
  ["codex", ".codex/config.toml", '[skills]\nconfig = ["tea"]', "invalid-settings"],
  ["codex", ".codex/config.toml", '[[skills.config]]\nname = "tea"\nenabled = "no"', ""],
  ["codex", ".codex/config.toml", '[[skills.config]]\nname = tea\nenabled = false', "invalid-settings"],
  ["codex", ".agents/skills/tea/agents/openai.yaml", "policy:\n  allow_implicit_invocation: no", ""],
  ["codex", ".agents/skills/tea/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n b: c", "invalid-yaml"],
  ["gemini", ".gemini/settings.json", { skills: { disabled: [1] } }, "invalid-settings"],
  ["copilot", ".copilot/settings.json", { disabledSkills: tooMany }, "invalid-settings"],
  ["opencode", ".config/opencode/opencode.json", { permission: { skill: { tea: "denied" } } }, ""],
  ["opencode", ".config/opencode/opencode.json", { permission: { skill: { "*a*a*a*a*a": "deny" } } }, "invalid-settings"],
  ["pi", ".pi/agent/settings.json", { skills: [{ exclude: "!tea" }] }, "invalid-settings"],
  ["pi", ".pi/agent/settings.json", { skills: [...tooMany.map((name) => `-${name}`), "!tea"] }, "invalid-settings"],
  ["pi", ".pi/agent/settings.json", { skills: ["!@(tea|mail)"] }, "invalid-settings"],
  ["pi", ".pi/agent/settings.json", { skills: ["-skills/te*"] }, ""],
] as const;

for (const [index, [agent, path, content, warnings]] of WRONG_VALUES.entries()) {
  test(`a wrong value in ${path} takes the closed side for ${agent} (${index})`, (box) => {
    box.skill(agent === "claude" ? "home/.claude/skills/tea" : "home/.agents/skills/tea");
    box.as(agent).sees({ listed: "tea" });
    box.write(`home/${path}`, content);
    box.sees({ listed: "", warnings });
  });
}

test("a broken file adds no path, and turns nothing on", (box) => {
  box.skills("home", "more/added", ".claude/skills/off");
  box.write("home/.pi/agent/settings.json", '{"skills": ["~/more"] "packages": ["~/more"]}');
  box.as("pi").sees({ skills: "", warnings: "invalid-settings" });
  box.write("home/.claude/settings.json", { skillOverrides: { off: "off" } });
  box.write("proj/.claude/settings.json", '{"a": 1 "skillOverrides": {"off": "on"}}');
  box.as("claude").sees({ skills: "", warnings: "invalid-settings" }, { approve: true });
});

test("a broken file's milder override does not lift a stricter one", (box) => {
  box.skill("home/.claude/skills/tea");
  for (
    const [strict, mild] of [["off", "name-only"], ["off", "user-invocable-only"], ["user-invocable-only", "name-only"]]
  ) {
    box.write("home/.claude/settings.json", { skillOverrides: { tea: strict } });
    box.write("proj/.claude/settings.json", `{"a": 1 "skillOverrides": {"tea": "${mild}"}}`);
    const skills = strict === "off" ? "" : "tea";
    box.as("claude").sees({ skills, listed: "", warnings: "invalid-settings" }, { approve: true });
  }
});

test("distrust by default survives a broken file, and an unknown value means it", (box) => {
  box.skill("proj/.pi/skills/tea");
  for (
    const text of [
      '{"a": 1 "defaultProjectTrust": "never"}',
      "{defaultProjectTrust: never}",
      '{"defaultProjectTrust": "nevr"}',
    ]
  ) {
    box.write("home/.pi/agent/settings.json", text);
    box.sees({ skills: "", warnings: "invalid-settings untrusted" });
  }
  box.write("home/.pi/agent/settings.json", '{"a": 1 "defaultProjectTrust": "always"}');
  box.sees({ skills: "tea", warnings: "invalid-settings" });
});

test("a skill's own switch holds though the rest of its frontmatter is broken", (box) => {
  box.write(
    "proj/.claude/skills/tea/SKILL.md",
    manifest("tea", "One.", "description: Two.\ndisable-model-invocation: yes\n"),
  );
  box.as("claude").sees({ skills: "tea", listed: "", warnings: "invalid-yaml" });
});

test("and though it is repeated, as do the tools that it disallows", (box) => {
  const keys = "disable-model-invocation: true\ndisable-model-invocation: false\ndisallowed-tools: Write\n";
  box.write("proj/.claude/skills/tea/SKILL.md", manifest("tea", "One.", keys));
  const { skills } = box.sees({ skills: "tea", listed: "", warnings: "invalid-yaml invalid-value" });
  assert.deepEqual(skills[0].disallowedTools, ["Write"]);
});

posixTest("a skill's policy for Codex may hide it from behind a link that cannot be followed", (box) => {
  box.skills("proj/.agents/skills", "a", "b", "c");
  box.link("proj/.agents/skills/a/agents", "gone");
  box.link("proj/.agents/skills/b/agents/openai.yaml", "gone.yaml");
  box.write("proj/.agents/skills/c/agents/openai.yaml", "../../shared.yaml");
  box.sees({ listed: "", warnings: "broken-link broken-link link-as-text" });
});

test("a name that is too costly to judge costs only itself", (box) => {
  box.skills("home/.config/opencode/skills", "secret-x-prod", "tea");
  box.write("home/.config/opencode/opencode.json", { permission: { skill: { "*secret*prod*": "deny" } } });
  box.skill("proj/.opencode/skills/a", { name: "secretprod".repeat(200) });
  box.as("opencode").sees({ listed: "tea", warnings: "invalid-settings" });
});

Deno.test("no number of skills uses up the steps of a few dozen globs", () => {
  const budget = new WorkBudget(0, () => assert.fail("the limit was reached"));
  const globs = Array.from({ length: 36 }, (_, index) => `!**/team-*/*-${index}-*`);
  const filter = new PathFilter(
    toPatterns(globs, createHost(), { path: "settings", budget }, [resolve("/p")]),
  );
  const isExcluded = (index: number) => {
    const dir = resolve(`/p/skills/team-a/a-skill-${index}-of-many`);
    return filter.excludedBecause({ dir, path: join(dir, "SKILL.md"), ownsFolder: true }) !== undefined;
  };
  assert.equal(Array.from({ length: 2000 }, (_, index) => index).filter(isExcluded).length, 36);
});

test("a plugin's name that is too long to repeat is refused", (box) => {
  box.skill("proj/.agents/skills/tea");
  box.write("proj/.codex-plugin/plugin.json", { name: "n".repeat(1000) });
  box.as("codex").sees({ skills: "proj:tea", warnings: "invalid-settings" });
});
