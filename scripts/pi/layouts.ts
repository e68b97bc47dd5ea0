/** Folder layouts to load with both programs. `proj` is the working folder, and `home` is home. */

export interface Layout {
  name: string;
  /** A path that ends in `/` is a skill named after its folder. Objects are written as JSON. */
  files: Record<string, string | object>;
  cwd?: string;
  /** The items that are known to differ. `docs/migrating.md` gives the reason for each layout that has some. */
  differs?: string[];
}

function skills(...folders: string[]): Record<string, string> {
  return Object.fromEntries(folders.map((folder) => [`${folder}/`, ""]));
}

const described = (description: string): string => `---\ndescription: ${description}\n---\nBody.\n`;

export const LAYOUTS: Layout[] = [
  {
    name: "conventional folders and collisions",
    cwd: "proj/app",
    files: {
      "proj/.git/HEAD": "",
      ...skills(
        "proj/app/.pi/skills/a",
        "proj/app/.agents/skills/a",
        "proj/.agents/skills/b",
        "home/.pi/agent/skills/b",
      ),
      ...skills("home/.pi/agent/skills/c", "home/.agents/skills/c", "home/.agents/skills/group/d"),
      "proj/app/.pi/prompts/t.md": described("Ours."),
      "home/.pi/agent/prompts/t.md": described("Theirs."),
      "home/.pi/agent/prompts/plain.md": "\nFirst line.\nSecond.",
    },
  },
  {
    name: "the walk",
    files: {
      ...skills(
        ...["a", "a/inner", ".dot/b", "node_modules/c", "old/d", "g/e"].map((name) => `proj/.pi/skills/${name}`),
      ),
      "proj/.pi/skills/.gitignore": "old/\n",
      "proj/.pi/skills/README.md": "# Notes",
      "proj/.pi/skills/loose.md": "---\nname: loose\ndescription: Loose.\n---\n",
      "proj/.agents/skills/other.md": "---\nname: other\ndescription: Loose.\n---\n",
    },
  },
  {
    name: "system and context files",
    files: {
      "proj/.pi/SYSTEM.md": "Ours.",
      "home/.pi/agent/SYSTEM.md": "Theirs.",
      "home/.pi/agent/APPEND_SYSTEM.md": "More.",
      "home/.pi/agent/AGENTS.md": "User.",
      "CLAUDE.md": "Above.",
      "proj/AGENTS.md": "Here.",
      "proj/CLAUDE.md": "Passed over.",
    },
  },
  {
    name: "configured paths and patterns",
    files: {
      "proj/.pi/settings.json": {
        skills: ["../dev", "!draft-*", "+skills/draft-b", "-skills/old"],
        prompts: ["../p", "!x.md"],
      },
      "home/.pi/agent/settings.json": { skills: ["~/mine", "*-prod"] },
      ...skills(
        "proj/dev/a",
        "proj/dev/draft-z",
        "home/mine/db-prod",
        "home/mine/db-test",
        "home/.pi/agent/skills/draft-c",
      ),
      ...skills(...["a", "draft-a", "draft-b", "old"].map((name) => `proj/.pi/skills/${name}`)),
      "proj/p/x.md": described("X."),
      "proj/p/y.md": described("Y."),
    },
  },
  {
    name: "the earlier settings form",
    files: { "home/.pi/agent/settings.json": { skills: { customDirectories: ["~/mine"] } }, ...skills("home/mine/a") },
  },
  {
    name: "packages",
    files: {
      "proj/.pi/settings.json": {
        packages: [
          "npm:@acme/kit",
          "git:github.com/acme/tools@v1",
          "https://github.com/acme/web.git",
          "git:git@github.com:acme/ssh",
          { source: "../local", skills: ["skills/keep*", "!keep-not"], prompts: [] },
        ],
      },
      "home/.pi/agent/settings.json": { packages: ["plain"] },
      "proj/.pi/npm/node_modules/@acme/kit/package.json": {
        pi: { skills: ["./custom", "plugins/*/skills", "!**/wip"], prompts: ["p/*.md"] },
      },
      "proj/.pi/npm/node_modules/@acme/kit/p/t.md": described("T."),
      ...skills(
        ...["custom/a", "custom/wip", "plugins/x/skills/b", "skills/unlisted"]
          .map((name) => `proj/.pi/npm/node_modules/@acme/kit/${name}`),
        ...["tools", "web", "ssh"].map((name) => `proj/.pi/git/github.com/acme/${name}/skills/${name}`),
        ...["keep-me", "keep-not", "other"].map((name) => `proj/local/skills/${name}`),
        "home/.pi/agent/plain/skills/plain",
      ),
      "proj/local/prompts/off.md": described("Off."),
    },
  },
  {
    name: "lenient reading",
    files: {
      "proj/.pi/skills/colon/SKILL.md": described("Use when: it rains"),
      "proj/.pi/skills/bom/SKILL.md": `\ufeff${described("Saved on Windows.")}`,
      "proj/.pi/skills/lower/skill.md": described("Lower case."),
      "proj/.pi/prompts/hint.md": "---\ndescription: Hint.\nargument-hint: [a] [b]\n---\nGo.",
      "home/.pi/agent/settings.json": '{ // ours\n"skills": ["~/mine"] }',
      ...skills("home/mine/commented"),
    },
    differs: ["skill bom", "skill colon", "skill commented", "skill lower", "template hint"],
  },
  {
    name: "a loose file without a name",
    files: { "proj/.pi/skills/loose.md": described("Loose.") },
    differs: ["skill loose", "skill skills"],
  },
  {
    name: "a nested ignore file",
    files: { "proj/.pi/skills/g/.gitignore": "x\n", ...skills("proj/.pi/skills/g/deep/x") },
    differs: ["skill x"],
  },
  {
    name: "a skill's own ignore file",
    files: { "proj/.pi/skills/a/.gitignore": "*\n", ...skills("proj/.pi/skills/a") },
    differs: ["skill a"],
  },
  {
    name: "a pattern that names a folder of skills",
    files: { "proj/.pi/settings.json": { skills: ["-skills/group"] }, ...skills("proj/.pi/skills/group/a") },
    differs: ["skill a"],
  },
  {
    name: "templates in subfolders, and long first lines",
    files: {
      "proj/.pi/settings.json": { prompts: ["../p"] },
      "proj/p/deep/nested.md": described("Nested."),
      "proj/p/long.md": "word ".repeat(20),
    },
    differs: ["template long", "template nested"],
  },
  { name: ".agents above a folder that is no repository", files: skills(".agents/skills/a"), differs: ["skill a"] },
  {
    name: "a project that names a file outside itself",
    files: { "proj/.pi/settings.json": { prompts: ["~/notes"] }, "home/notes/diary.md": described("Private.") },
    differs: ["template diary"],
  },
  {
    name: "one package in both settings files",
    files: {
      "proj/.pi/settings.json": { packages: [{ source: "~/kit", skills: [] }] },
      "home/.pi/agent/settings.json": { packages: ["~/kit"] },
      ...skills("home/kit/skills/a"),
    },
    differs: ["skill a"],
  },
  {
    name: "a user's npm package in npm's global folder",
    files: {
      "home/.pi/agent/settings.json": { packages: ["npm:kit"] },
      ...skills("home/npm/lib/node_modules/kit/skills/a"),
    },
    differs: ["skill a"],
  },
  {
    name: "override and blank context files",
    files: { "AGENTS.md": "\n", "proj/AGENTS.md": "Shared.", "proj/AGENTS.override.md": "Own." },
    differs: ["context"],
  },
];
