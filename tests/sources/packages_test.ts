import assert from "node:assert/strict";
import { assertHas, names, test } from "../support/sandbox.ts";

const SETTINGS = "home/.pi/agent/settings.json";

test("each form of source has its folder", (box) => {
  const cases = {
    "npm:kit@^1": "npm/node_modules/kit",
    "npm:@acme/kit@1.2.0": "npm/node_modules/@acme/kit",
    "npm:@acme/kit": "packages/acme__kit",
    "@acme/kit": "packages/@acme/kit",
    "kit": "packages/kit",
    "git:example.com/a/b@feature/x": "git/example.com/a/b",
    "git:git@example.com:a/b.git@v1": "git/example.com/a/b",
    "git@example.com:a/b": "git/example.com/a/b",
    "https://example.com/a/b.git#main": "git/example.com/a/b",
    "ssh://git@example.com:22/a/b/": "git/example.com/a/b",
    "git://example.com/a/b": "git/example.com/a/b",
    "./local/kit": "local/kit",
    "~/.pi/agent/kit": "kit",
  };
  for (const [source, folder] of Object.entries(cases)) {
    box.write(SETTINGS, { packages: [source] });
    box.loads([], ["missing-package"]);
    const path = box.skill(`home/.pi/agent/${folder}/skills/a`);
    assertHas(box.loads(["a"]).skills[0], { path, scope: "package" });
    box.remove(`home/.pi/agent/${folder}`);
  }
});

test("a manifest replaces the conventional folders, and rpi's outranks pi's", (box) => {
  box.write(SETTINGS, { packages: ["~/kit"] });
  box.skills(
    "home/kit",
    "skills/unlisted",
    "for-pi/p",
    "plugins/x/skills/a",
    "plugins/y/skills/b",
    "plugins/y/skills/wip",
    "top/c",
  );
  box.write("home/kit/top/README.md", "# Notes");
  box.write("home/kit/top/logo.png", "");
  box.write("home/kit/prompts/t.md", "Go.");
  box.write("home/kit/package.json", { pi: { skills: ["for-pi"] } });
  assert.deepEqual(box.loads(["p"]).templates, []);
  const rpi = { skills: ["./plugins/*/skills", "top/*", "!wip"], prompts: "**/t.md", extensions: ["none/*.ts"] };
  box.write("home/kit/package.json", { pi: { skills: ["for-pi"] }, rpi });
  assert.deepEqual(names(box.loads(["a", "b", "c"], ["missing-path"]).templates), ["t"]);
  box.write("home/kit/package.json", "{");
  box.loads(["unlisted"], ["invalid-settings"]);
});

test("a filter narrows what a package offers", (box) => {
  box.skills("home/kit/skills", "a1", "a2", "b");
  const cases: [unknown, string[]][] = [
    [[], []],
    [["a*"], ["a1", "a2"]],
    [["skills/b"], ["b"]],
    [["!a*", "+skills/a2"], ["a2", "b"]],
    [["-skills/a1"], ["a2", "b"]],
  ];
  for (const [skills, expected] of cases) {
    box.write(SETTINGS, { packages: [{ source: "~/kit", skills }] });
    box.loads(expected);
  }
  box.write(SETTINGS, { packages: [{ source: "~/kit", skills: 7 }] });
  box.loads(["a1", "a2", "b"], ["invalid-settings"]);
});
