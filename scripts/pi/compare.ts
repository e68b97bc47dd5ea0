/**
 * Loads each layout, and each folder given, with skillroot and with pi, and fails on any difference that is not known.
 *
 * Usage: deno task compare-pi [SKILLS_DIR...]
 */

import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import process from "node:process";
import { loadCatalog } from "../../lib/mod.ts";
import { run, typedPath, withOnlyEnv } from "../toolchain.ts";
import { piCore } from "./install.ts";
import { type Layout, LAYOUTS } from "./layouts.ts";

interface Resources {
  skills: Item[];
  templates: Item[];
  context: string[];
  system?: string;
  append?: string;
}

interface Item {
  name: string;
  description: string;
  path: string;
}

/** One comparable line for each thing loaded. */
function facts({ skills, templates, context, system, append }: Resources): Map<string, string | undefined> {
  const lines = (kind: string, items: Item[]): [string, string][] =>
    items.map(({ name, description, path }) => [`${kind} ${name}`, `${path} ${JSON.stringify(description.trim())}`]);
  return new Map([
    ...lines("skill", skills),
    ...lines("template", templates),
    ["context", context.join(", ")],
    ["system", system],
    ["append", append],
  ]);
}

function writeLayout(top: string, { files }: Layout): void {
  for (const folder of ["proj", "home"]) mkdirSync(join(top, folder));
  for (const [name, content] of Object.entries(files)) {
    const isSkill = name.endsWith("/");
    const path = join(top, name, isSkill ? "SKILL.md" : "");
    mkdirSync(dirname(path), { recursive: true });
    const text = typeof content === "string" ? content : JSON.stringify(content);
    writeFileSync(path, isSkill ? `---\nname: ${basename(name)}\ndescription: A skill.\n---\n` : text);
  }
}

function compare(layout: Layout, skills: string[] = []): boolean {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "skillroot-pi-")));
  try {
    writeLayout(top, layout);
    const cwd = join(top, layout.cwd ?? "proj");
    const env = {
      HOME: join(top, "home"),
      PATH: process.env.PATH,
      PI_OFFLINE: "1",
      npm_config_prefix: join(top, "home/npm"),
    };
    const driver = ["node", join(import.meta.dirname!, "resources.mjs"), piCore(), ...skills];
    const theirs = facts(JSON.parse(run(withOnlyEnv(env, driver), { cwd, env })));
    const catalog = loadCatalog({ cwd, env, skills });
    const ours = facts({
      ...catalog,
      context: catalog.contextFiles.map(({ path }) => path),
      system: catalog.systemPrompt?.content,
      append: catalog.appendSystemPrompt?.content,
    });

    const differing = [...new Set([...theirs.keys(), ...ours.keys()])].filter((key) =>
      theirs.get(key) !== ours.get(key)
    );
    const isExpected = differing.sort().join() === (layout.differs ?? []).join();
    const verdict = !isExpected ? "UNEXPECTED" : differing.length > 0 ? "known" : "same";
    console.log(`${verdict.padEnd(10)} ${layout.name} (${catalog.skills.length} skills)`);
    for (const key of isExpected ? [] : differing) {
      console.log(`  ${key}\n    pi:        ${theirs.get(key)}\n    skillroot: ${ours.get(key)}`);
    }
    return isExpected;
  } finally {
    rmSync(top, { recursive: true });
  }
}

const results = [
  ...LAYOUTS.map((layout) => compare(layout)),
  ...Deno.args.map((folder) => compare({ name: folder, files: {} }, [typedPath(folder)])),
];
process.exitCode = results.every(Boolean) ? 0 : 1;
