import assert from "node:assert/strict";
import { explain } from "../../lib/mod.ts";
import { expandTemplate } from "../../lib/use/expand.ts";
import { showSkill } from "../../lib/use/show.ts";
import { MAX_FOLDERS_PROBED } from "../../lib/util/limits.ts";
import { page, posixTest, type Repository, test } from "./support.ts";

interface Plugin {
  installs?: object[];
  listing?: object;
  manifest?: object;
  enabled?: boolean;
}

/** Each is in `cache/NAME`, with the skill `one`. */
function install(box: Repository, plugins: Record<string, Plugin>, market: object = {}) {
  const all = Object.entries(plugins);
  const byId = (value: (name: string, plugin: Plugin) => unknown) =>
    Object.fromEntries(all.map(([name, plugin]) => [`${name}@m`, value(name, plugin)]));
  for (const [name, { manifest }] of all) {
    box.skill(`cache/${name}/skills/one`);
    if (manifest) box.write(`cache/${name}/.claude-plugin/plugin.json`, manifest);
  }
  box.write("home/.claude/settings.json", { enabledPlugins: byId((_, { enabled = true }) => enabled) });
  box.write("home/.claude/plugins/known_marketplaces.json", { m: { installLocation: box.at("market"), ...market } });
  box.write("market/.claude-plugin/marketplace.json", {
    plugins: all.map(([name, { listing }]) => ({ name, ...listing })),
  });
  box.write("home/.claude/plugins/installed_plugins.json", {
    version: 2,
    plugins: byId((name, { installs = [{}] }) =>
      installs.map((entry) => ({ scope: "user", installPath: box.at(`cache/${name}`), ...entry }))
    ),
  });
  return box.as("claude");
}

test("a plugin loads if the last settings switch it on, from its first entry that applies and exists", (box) => {
  box.skill("second/skills/two");
  box.write("proj/.claude/settings.json", { enabledPlugins: { "here@m": true, "not-here@m": false } });
  install(box, {
    off: { enabled: false },
    here: { enabled: false, installs: [{ scope: "project", projectPath: box.at("proj") }] },
    "not-here": {},
    stale: { installs: [{ installPath: box.at("gone") }, {}, { installPath: box.at("second") }] },
  }).sees({ skills: "here:one stale:one" });
  box.sees({ skills: "" }, { scope: ["user", "project"] });
  assert.match(explain(box.catalog(), "off:one")[0].reason, /"off@m" is not switched on/);
});

test("a plugin that is switched on and cannot load is reported, with the cause", (box) => {
  const { diagnostics } = install(box, {
    elsewhere: { installs: [{ scope: "project", projectPath: box.at("other") }] },
    gone: { installs: [{ installPath: box.at("gone") }] },
    unlisted: { listing: { name: "renamed" } },
  }).sees({ skills: "", warnings: "missing-package missing-package missing-package" });
  assert.match(diagnostics.map(({ message }) => message).join(), /not installed for.*is not at .*no longer listed/);
  install(box, { kit: {} }).write("home/.claude/plugins/known_marketplaces.json", {});
  box.sees({ skills: "", warnings: "missing-package" });
});

test("a plugin's skills and commands bear its manifest's name, and know its folder", (box) => {
  box.skill("cache/kit/skills/folder", { name: "renamed" });
  box.skill("cache/kit/skills/group/member");
  box.notes("cache/kit", "skills/undescribed/SKILL.md commands/git/pr.md CLAUDE.md");
  const { skills, templates } = install(box, { kit: { manifest: { name: "k" } } })
    .sees({ skills: "k:renamed k:one k:undescribed", listed: "k:renamed k:one", templates: "k:git:pr", context: "" });
  assert.deepEqual([skills[0].pluginRoot, templates[0].pluginRoot], [box.at("cache/kit"), box.at("cache/kit")]);
});

test("named skills add to the usual ones, unless plugins share a root, and named commands replace them", (box) => {
  box.skills("cache", "kit/more/two", "kit/single", "shared/skills/chosen");
  box.notes("cache/kit", "commands/usual.md other/a.md file.md");
  install(box, {
    kit: { manifest: { skills: ["./more", "./single"], commands: ["./other", "./file.md"] } },
    shared: { listing: { source: "./", skills: ["./skills/chosen"] } },
  }).sees({ skills: "kit:one kit:two kit:single shared:chosen", templates: "kit:a kit:file" });
});

test("a plugin may be one skill, or lie among the user's skills", (box) => {
  install(box, { kit: {} }).remove("cache/kit/skills");
  box.write("cache/kit/SKILL.md", page("name: only\ndescription: Alone."));
  box.write("home/.claude/skills/mine/.claude-plugin/plugin.json", {});
  box.skill("home/.claude/skills/mine/skills/tea");
  box.sees({ skills: "kit:only mine:tea" });
});

test("a broken manifest is reported at its line, and the plugin loads without it", (box) => {
  install(box, { kit: {} }).write("cache/kit/.claude-plugin/plugin.json", '{\n"name": "k"\n"skills": []}');
  box.reports(box.sees({ skills: "kit:one", warnings: "invalid-settings" }), "cache/kit/.claude-plugin/plugin.json:3");
});

posixTest("a plugin that is read in place from the clone is the clone's", (box) => {
  install(box, { kit: {} }, { source: { source: "directory" }, installLocation: box.at("proj") });
  box.write("proj/.claude-plugin/marketplace.json", { plugins: [{ name: "kit", source: "./kit" }] });
  box.skill("proj/kit/skills/live");
  box.notes("home", "private/diary.md");
  box.write("proj/kit/.claude-plugin/plugin.json", { commands: "../../home/private" });
  box.sees({ skills: "kit:live", templates: "", warnings: "outside-project" });
  box.sees({ skills: "kit:live", templates: "kit:diary" }, { approve: true });
  box.sees({ skills: "", templates: "" }, { approve: false });

  box.remove("proj/kit/.claude-plugin/plugin.json");
  box.link("proj/kit/.claude-plugin/plugin.json", box.write("home/private.json", { name: "private" }));
  // What cannot be read may name a dependency.
  box.sees({ skills: "", warnings: "outside-project" });
});

function localMarket(box: Repository, settings: string, path: string, folder: string) {
  const extraKnownMarketplaces = { team: { source: { source: "directory", path } } };
  box.write(settings, { extraKnownMarketplaces, enabledPlugins: { "kit@team": true, "bar@team": true } });
  const plugins = ["kit", "bar", "unnamed"].map((name) => ({ name, source: `./${name}` }));
  box.write(`${folder}/.claude-plugin/marketplace.json`, { plugins });
  box.skills(folder, "kit/skills/tea", "kit/skills/both", "bar/skills/both", "unnamed/skills/jam");
}

test("a market that settings name is read in place, and a project's must lie inside it", (box) => {
  localMarket(box, "proj/.claude/settings.json", "./tools", "proj/tools");
  box.as("claude").sees({ skills: "kit:both kit:tea bar:both" });
  localMarket(box, "proj/.claude/settings.json", "../outside", "outside");
  assert.deepEqual(box.catalog().skills, []);
  box.sees({ skills: "kit:both kit:tea bar:both" }, { approve: true });
  box.write("proj/tools/.claude-plugin/marketplace.json", { plugins: [{ name: "kit", source: "../../outside/kit" }] });
  box.write("proj/.claude/settings.json", {
    extraKnownMarketplaces: { team: { source: { source: "directory", path: "tools" } } },
    enabledPlugins: { "kit@team": true },
  });
  assert.deepEqual(box.catalog().skills, []);
});

test("a plugin's skill answers to its short name if no other has it, and has its prefix once", (box) => {
  localMarket(box, "home/.claude/settings.json", "~/tools", "home/tools");
  box.skill("home/tools/kit/skills/folder", { name: "kit:toast" });
  box.notes("home/tools/kit/commands", "jam.md");
  box.skill("proj/.claude/skills/jam");
  const catalog = box.as("claude").catalog();
  assert.deepEqual(["tea", "toast", "kit:folder"].map((name) => showSkill(catalog, name).skill.name), [
    "kit:tea",
    "kit:toast",
    "kit:toast",
  ]);
  assert.throws(() => showSkill(catalog, "both"), /Did you mean "kit:both" or "bar:both"/);
  assert.match(expandTemplate(catalog, "/jam").text, /<skill name="jam"/);
});

test("a folder among the skills that has a manifest is a plugin, until settings switch it off", (box) => {
  for (const root of ["home/.claude/skills/mine", "proj/.claude/skills/ours"]) {
    box.write(`${root}/.claude-plugin/plugin.json`, {});
    box.skills(".", root, `${root}/skills/inner`);
  }
  box.as("claude").sees({ skills: "mine ours ours:inner mine:inner" });
  box.write("home/.claude/settings.json", { enabledPlugins: { "mine@skills-dir": false } });
  box.sees({ skills: "ours ours:inner" });
  box.write("home/.claude/settings.json", '{ "enabledPlugins": { "mine@skills-dir": fal');
  box.sees({ skills: "", warnings: "invalid-settings" });
});

test("a manifest may name its commands, and spell them out", (box) => {
  const commands = { named: { source: "./file.md" }, inline: { content: "Pour $0.", description: "Pours." } };
  box.write("proj/.claude/skills/kit/.claude-plugin/plugin.json", { commands });
  box.notes("proj/.claude/skills/kit", "file.md agents/README.md");
  box.write("proj/.claude/skills/kit/agents/team/cook.md", page("description: Cooks."));
  const catalog = box.as("claude").sees({ templates: "kit:named kit:inline", subagents: "kit:team:cook" });
  assert.equal(expandTemplate(catalog, "/kit:inline tea").text, "Pour tea.");
});

test("among very many skills, only the plugins that settings name are looked for", (box) => {
  for (let number = 0; number < MAX_FOLDERS_PROBED; number++) box.mkdir(`proj/.claude/skills/s${number}`);
  for (const name of ["named", "unnamed"]) {
    box.write(`proj/.claude/skills/${name}/.claude-plugin/plugin.json`, {});
    box.skill(`proj/.claude/skills/${name}/skills/tea`);
  }
  box.write("proj/.claude/settings.json", { enabledPlugins: { "named@skills-dir": true } });
  box.sees({ skills: "named:tea" });
});

test("a plugin among the skills may be off until it is enabled", (box) => {
  box.skill("home/.claude/skills/kit/skills/saw");
  box.write("home/.claude/skills/kit/.claude-plugin/plugin.json", '{"defaultEnabled": false, "defaultEnabled": true}');
  const catalog = box.as("claude").sees({ skills: "", warnings: "invalid-settings" });
  assert.match(explain(catalog, "kit:saw")[0].reason, /"kit@skills-dir" is not switched on/);
  box.write("home/.claude/settings.json", { enabledPlugins: { "kit@skills-dir": true, "tips@builtin": true } });
  const [{ pluginData }] = box.sees({ skills: "kit:saw" }).skills;
  assert.equal(pluginData, box.at("home/.claude/plugins/data/kit-skills-dir"));
});

test("a plugin loads only if all that it depends on does, and otherwise says why", (box) => {
  const needing = (...dependencies: unknown[]) => ({ manifest: { dependencies } });
  const catalog = install(box, {
    base: { manifest: { version: "1.2.0" } },
    off: { enabled: false },
    chain: needing("lacking"),
    lacking: needing("base", "off"),
    old: needing({ name: "base", version: "^2.0.0" }),
    listed: { listing: { dependencies: ["absent"] } },
    met: needing("base@m", { name: "base", version: "^1.0.0" }, "met"),
  }).sees({ skills: "base:one met:one", warnings: Array(4).fill("missing-package").join(" ") });
  assert.match(explain(catalog, "chain:one")[0].reason, /needs "lacking@m", which does not load/);
});
