import { page, type Repository, test } from "./support.ts";

const ROOT = "home/.codex/plugins/cache/m/kit/local";

function install(box: Repository, manifest: object, version = "1.0.0") {
  const $schema = `https://agent-plugins.org/schemas/${version}/plugin.schema.json`;
  box.write(`${ROOT}/plugin.json`, { $schema, skills: "./more", ...manifest });
  box.write(`${ROOT}/.claude-plugin/plugin.json`, { name: "other" });
  box.skills(ROOT, "skills/child", "skills/group/deep", "more/named");
  for (const [folder, name] of [[ROOT, "root"], [`${ROOT}/com.github.copilot`, "own"]]) {
    box.write(`${folder}/commands/${name}.md`, page("description: A command."));
    box.write(`${folder}/agents/${name}.agent.md`, page("description: A subagent."));
  }
  box.write("home/.codex/config.toml", '[plugins."kit@m"]');
  box.write("home/.copilot/config.json", { installedPlugins: [{ name: "kit", cache_path: box.at(ROOT) }] });
}

test("a plugin in the standard has its items in fixed places", (box) => {
  install(box, { name: "tools" });
  box.as("codex").sees({ skills: "tools:child" });
  box.as("copilot").sees({ skills: "child deep own", subagents: "tools:own" });
});

test("one of an unknown version, or with no valid name, is reported and gives nothing", (box) => {
  for (const [manifest, version] of [[{ name: "kit" }, "2.0.0"], [{}], [{ name: "Kit" }]] as [object, string?][]) {
    install(box, manifest, version);
    for (const agent of ["codex", "copilot"] as const) box.as(agent).sees({ skills: "", warnings: "invalid-settings" });
  }
});
