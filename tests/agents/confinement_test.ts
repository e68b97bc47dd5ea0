import assert from "node:assert/strict";
import { buildPrompt } from "../../lib/mod.ts";
import type { AgentName } from "../../lib/util/names.ts";
import { page, posixTest, type Repository, test } from "./support.ts";

const everything = (box: Repository, approve?: boolean) => {
  const catalog = box.catalog({ approve });
  return JSON.stringify([buildPrompt(catalog), catalog.templates, catalog.diagnostics]);
};

/** The secret is kept out, with one warning, until the project is approved. */
function assertConfined(box: Repository, secret = /SECRET/) {
  box.sees({ warnings: "outside-project" });
  assert.doesNotMatch(everything(box), secret);
  assert.match(everything(box, true), secret);
}

const LINKED: [AgentName, string, string?][] = [
  ["claude", "CLAUDE.md"],
  ["claude", ".claude/rules/a.md"],
  ["claude", ".claude/commands/a.md"],
  ["codex", "AGENTS.override.md"],
  ["gemini", "GEMINI.md"],
  ["gemini", ".gemini/commands/a.toml", 'prompt = "SECRET"'],
  ["copilot", ".github/copilot-instructions.md"],
  ["copilot", ".github/instructions/a.instructions.md"],
  ["copilot", ".claude/commands/a.md"],
  ["opencode", ".opencode/commands/a.md"],
  ["cursor", ".cursorrules"],
  ["cursor", ".cursor/rules/a.mdc", page("alwaysApply: true", "SECRET")],
];

for (const [agent, path, content = "SECRET text"] of LINKED) {
  for (const target of [`home/private${/\.\w+$/.exec(path)}`, "proj/.env"]) {
    posixTest(`${agent}'s ${path} may not really be ${target}`, (box) => {
      box.link(`proj/${path}`, box.write(target, content));
      assertConfined(box.as(agent));
    });
  }
}

const OFF_SWITCHES: [AgentName, string, object][] = [
  ["claude", ".claude/settings.json", { skillOverrides: { tea: "off" } }],
  ["gemini", ".gemini/settings.json", { skills: { disabled: ["tea"] } }],
  ["copilot", ".github/copilot/settings.json", { disabledSkills: ["tea"] }],
  ["opencode", "opencode.json", { permission: { skill: "deny" } }],
];

for (const [agent, path, settings] of OFF_SWITCHES) {
  posixTest(`${agent}'s ${path} counts only in a trusted project, and cannot be read outside it`, (box) => {
    box.skill(`home/${agent === "claude" ? ".claude" : ".agents"}/skills/tea`);
    box.write(`proj/${path}`, settings);
    box.as(agent).sees({ listed: "" });
    assert.equal(box.sees({ listed: "tea" }, { approve: false }).diagnostics[0].code, "untrusted");
    box.remove(`proj/${path}`);
    box.link(`proj/${path}`, box.write("home/private.json", {}));
    box.sees({ listed: "", warnings: "outside-project" });
    box.sees({ listed: "tea" }, { approve: true });
  });
}

const NAMED: [AgentName, string, string | object][] = [
  ["claude", "CLAUDE.md", "@~/SECRET.md"],
  ["claude", "CLAUDE.md", "@.env"],
  ["claude", "CLAUDE.md", "@../home/kit/SKILL.md"],
  ["claude", ".claude/rules/a.md", "@../../../home/SECRET.md"],
  ["gemini", "GEMINI.md", "@../home/SECRET.md"],
  ["copilot", "AGENTS.md", "@.env"],
  ["gemini", ".gemini/settings.json", { context: { fileName: ".env" } }],
  ["gemini", ".gemini/settings.json", { context: { fileName: "../home/SECRET.md" } }],
  ["opencode", "opencode.json", { instructions: ["~/SECRET.md"] }],
  ["opencode", "opencode.json", { instructions: [".env"] }],
];

for (const [agent, path, content] of NAMED) {
  test(`${agent}'s ${path} cannot pull in a private file with ${JSON.stringify(content)}`, (box) => {
    for (const path of ["home/SECRET.md", "proj/.env", "home/kit/SKILL.md"]) box.write(path, "PRIVATE text");
    box.write(`proj/${path}`, content);
    assertConfined(box.as(agent), /PRIVATE/);
  });
}

test("a project's names are not looked for in the user's folder", (box) => {
  box.write("home/.gemini/oauth_creds.json", "SECRET");
  box.write("proj/.gemini/settings.json", { context: { fileName: "oauth_creds.json" } });
  box.as("gemini").sees({ context: "" });
});

test("a relative entry in the user's settings finds the project's file", (box) => {
  box.write("home/.config/opencode/opencode.json", { instructions: ["notes.txt"] });
  box.write("proj/notes.txt", "SECRET text");
  assertConfined(box.as("opencode"));
});

test("a project's glob does not list the user's files", (box) => {
  box.notes("home", "docs/SECRET.md");
  box.write("proj/opencode.json", { instructions: ["~/**/*.md"] });
  assertConfined(box.as("opencode"));
});

for (const path of [".claude/rules", ".claude/rules/group"]) {
  posixTest(`${path} as a link does not list the user's files`, (box) => {
    box.notes("home", "docs/SECRET.md");
    box.link(`proj/${path}`, box.at("home/docs"));
    assertConfined(box.as("claude"));
  });
}

test("a file that the user's own import let in is still refused to the project", (box) => {
  box.write("home/.claude/CLAUDE.md", "@~/mine.md");
  box.write("proj/CLAUDE.md", "@~/mine.md");
  box.notes("home", "mine.md");
  box.as("claude").sees({ context: "home/.claude/CLAUDE.md home/mine.md CLAUDE.md", warnings: "outside-project" });
});

posixTest("Codex takes no policy or plugin's name from outside the project", (box) => {
  box.skill("proj/.agents/skills/tea");
  box.link("proj/.agents/skills/tea/agents/openai.yaml", box.write("home/a.yaml", "policy: {products: [other]}"));
  box.link("proj/.codex-plugin/plugin.json", box.write("home/a.json", { name: "secret" }));
  box.as("codex").sees({ skills: "tea", listed: "", warnings: "outside-project outside-project" });
  box.sees({ skills: "secret:tea", listed: "" }, { approve: true });
});

test("an untrusted project gives any agent only its instructions, and says so once", (box) => {
  for (const name of ["claude", "codex", "gemini", "github", "opencode", "cursor"]) {
    box.skill(`proj/.${name}/skills/${name}`);
  }
  box.notes("proj", "CLAUDE.md .claude/commands/a.md .cursor/commands/b.md .opencode/commands/c.md");
  const { diagnostics } = box.as("all").sees({ skills: "", templates: "", context: "CLAUDE.md" }, { approve: false });
  assert.deepEqual(diagnostics.map(({ code }) => code), ["untrusted"]);
});

const market = (path: string) => ({
  enabledPlugins: { "kit@m": true },
  extraKnownMarketplaces: { m: { source: { source: "directory", path } } },
});

/** An agent, a repository inside the project, and files by which it names the folder `out` beside the project. */
const NESTED = [
  ["claude", ".claude/skills/kit", {
    ".claude/skills/kit/.claude-plugin/plugin.json": { commands: "../../../../out" },
  }],
  ["claude", "tools", {
    ".claude/settings.json": market("tools"),
    "tools/.claude-plugin/marketplace.json": { plugins: [{ name: "kit", source: "./../../out" }] },
  }],
  ["claude", ".claude", { ".claude/settings.json": market("../out") }],
  ["copilot", "tools", {
    ".github/copilot/settings.json": market("tools"),
    "tools/marketplace.json": { plugins: [{ name: "kit", source: "./kit" }] },
    "tools/kit/plugin.json": { skills: "../../../out/skills" },
  }],
  ["gemini", ".gemini", { ".gemini/settings.json": { context: { includeDirectories: ["../out"] } } }],
  ["gemini", ".gemini", { ".gemini/settings.json": { context: { fileName: "../out/GEMINI.md" } } }],
  ["opencode", ".opencode", { ".opencode/opencode.json": { skills: { paths: ["../out/skills"] } } }],
  ["opencode", ".opencode", { ".opencode/opencode.json": { instructions: ["../out/GEMINI.md"] } }],
  ["opencode", ".opencode", {
    ".opencode/opencode.json": { command: { a: { template: "{file:../../out/GEMINI.md}" } } },
  }],
  ["pi", ".pi", { ".pi/settings.json": { skills: ["../../out/skills"] } }],
] as const;

NESTED.forEach(([agent, repository, files], number) =>
  test(`approval does not pass through what a repository in ${repository} names for ${agent} (${number})`, (box) => {
    box.skill("out/skills/secret");
    box.notes("out", "GEMINI.md");
    box.write("out/.claude-plugin/marketplace.json", { plugins: [{ name: "kit", source: "./" }] });
    for (const [path, content] of Object.entries(files)) box.write(`proj/${path}`, content);
    const served = () => {
      const { skills, templates, contextFiles } = box.as(agent).catalog({ approve: true });
      return [...skills, ...templates, ...contextFiles].length > 0;
    };
    assert.equal(served(), true);
    box.mkdir(`proj/${repository}/.git`);
    assert.equal(served(), false);
  })
);
