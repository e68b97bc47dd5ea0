/** Installs the real packages in `.cache`, and type-checks a recipe against them. None is a dependency. */

import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { once } from "../../lib/util/values.ts";
import { TARBALL } from "../release/npm.ts";
import { BINARY, ROOT, run } from "../toolchain.ts";

export const RECIPES = join(ROOT, "examples/frameworks");

const NODE = `node-linux-${process.arch}`;
const NPM_PACKAGES = [
  "@ai-sdk/anthropic@4.0.129",
  "@anthropic-ai/sdk@1.25.0",
  "@langchain/anthropic@1.6.6",
  "@langchain/core@1.5.1",
  "@openai/agents@0.20.0",
  "@types/node@22",
  "ai@7.1.21",
  "langchain@1.6.7",
  `${NODE}@22.23.3`,
  "openai@7.83.0",
  "typescript@7.1.2",
  "zod@4.6.7",
];

/** conda-forge's LangChain needs older releases of the other packages, so it has an environment of its own. */
const CONDA_SDKS = ["anthropic=1.4.0", "openai=2.29.0", "openai-agents=0.10.5", "mypy=2.3.0"];
const CONDA_LANGCHAIN = ["langchain=1.2.13", "langchain-openai=1.1.11", "mypy=2.3.0"];

export interface Runnable {
  command: string[];
  env: Record<string, string>;
}

/** A folder that `install` has filled with these packages, at this call or an earlier one. */
function cached(packages: string[], install: (folder: string) => void): string {
  const folder = join(
    ROOT,
    ".cache",
    `recipes-${createHash("sha256").update(`${packages}`).digest("hex").slice(0, 8)}`,
  );
  if (!existsSync(join(folder, "installed"))) {
    rmSync(folder, { recursive: true, force: true });
    install(folder);
    writeFileSync(join(folder, "installed"), packages.join("\n"));
  }
  return folder;
}

/** With skillroot as its users get it, so that the published types are the ones checked. */
const nodeProject = once((): string => {
  const folder = cached(NPM_PACKAGES, (folder) => {
    run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, ...NPM_PACKAGES]);
    writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module" }));
  });
  run([Deno.execPath(), "task", "-q", "npm"]);
  const installed = join(folder, "node_modules/skillroot");
  rmSync(installed, { recursive: true, force: true });
  mkdirSync(installed);
  run(["tar", "-xf", TARBALL, "-C", installed, "--strip-components=1"]);
  return folder;
});

export function checkedTypeScript(file: string): Runnable {
  const folder = nodeProject();
  const [node, tsc] = [`${NODE}/bin/node`, "typescript/bin/tsc"].map((path) => join(folder, "node_modules", path));
  cpSync(join(RECIPES, file), join(folder, file));
  const flags = ["--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext", "--types", "node"];
  run([node, tsc, ...flags, file], { cwd: folder });
  return { command: [node, join(folder, file)], env: {} };
}

/** The module finds the binary where `pip install --target` puts it. */
const pythonTarget = once((): string => {
  const target = join(ROOT, ".cache/recipes-python");
  rmSync(target, { recursive: true, force: true });
  cpSync(join(ROOT, "python/skillroot"), join(target, "skillroot"), { recursive: true });
  cpSync(BINARY, join(target, "bin/skillroot"));
  return target;
});

export function checkedPython(file: string): Runnable {
  const packages = file.startsWith("langchain") ? CONDA_LANGCHAIN : CONDA_SDKS;
  const folder = cached(packages, (folder) => {
    run(["micromamba", "create", "-y", "-q", "-p", folder, "-c", "conda-forge", ...packages]);
  });
  const [python, target] = [join(folder, "bin/python"), pythonTarget()];
  run([python, "-m", "mypy", "--strict", `--cache-dir=${folder}/mypy`, join(RECIPES, file)], { cwd: target });
  return { command: [python, join(RECIPES, file)], env: { PYTHONPATH: target } };
}
