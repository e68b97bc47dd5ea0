/** "No network, no process" is true of the Bun binary by construction. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BUNDLE, bunPath, compileWithBun, ROOT } from "../scripts/toolchain.ts";
import { BUN_BINARY, isAheadOfTime } from "./support/builds.ts";
import { run } from "./support/cli.ts";
import { posixTest, type Sandbox } from "./support/sandbox.ts";

const ESCAPES = join(ROOT, "tests/support/escapes.mjs");

/** The ways out that `command` was refused, and the ways that it was not. */
async function tryEscapes(box: Sandbox, [program, ...args]: string[]) {
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response());
  args.push(`${server.addr.port}`, box.write("module.mjs", ""));
  const { stdout } = await new Deno.Command(program, { args, clearEnv: true, stderr: "inherit" }).output();
  const ways = Object.entries(JSON.parse(new TextDecoder().decode(stdout)));
  const { refused = [], open = [] } = Object.groupBy(ways, ([, isRefused]) => isRefused ? "refused" : "open");
  return { refused: refused.map(([way]) => way), open: open.map(([way]) => way) };
}

posixTest("a program built with skillroot's settings has no way out, and has every one on plain Bun", async (box) => {
  const plain = await tryEscapes(box, [bunPath(), ESCAPES]);
  assert.deepEqual(plain.refused, []);
  for (const kind of new Set([false, isAheadOfTime])) {
    compileWithBun(box.at("sealed"), { entry: ESCAPES, isAheadOfTime: kind });
    assert.deepEqual(await tryEscapes(box, [box.at("sealed")]), { refused: plain.open, open: [] });
  }
});

posixTest("BUN_OPTIONS cannot load code, move the working folder or add variables", (box) => {
  const withOptions = (options: string, status: number) =>
    run(box, ["prompt"], { status, builds: [{ ...BUN_BINARY, env: { BUN_OPTIONS: options } }] });
  assert.equal(withOptions(`--preload ${box.write("first.js", "console.log('ran')")}`, 1).stdout, "");
  assert.match(withOptions(`--cwd ${box.at("home")}`, 2).stderr, /BUN_OPTIONS has --cwd/);
  assert.match(withOptions(`--env-file=${box.write("vars", "HOME=/")}`, 2).stderr, /BUN_OPTIONS has --env-file/);
  assert.match(withOptions("--smol", 0).stdout, /Current working directory/);
});

Deno.test("the bundle needs neither the locale tables nor require, which the binary lacks", () => {
  const chunks = readdirSync(dirname(BUNDLE)).map((name) => readFileSync(join(dirname(BUNDLE), name), "utf8"));
  const uses = chunks.join("\n").match(
    /.{0,40}(?:\bIntl\.\w+[(.]|new Intl|localeCompare|toLocale|createRequire).{0,40}/g,
  );
  // commander sorts its help and its suggestions by locale. Both are switched off.
  assert.deepEqual(
    uses?.filter((use) => !/visibleOptions\(|sortSubcommands|compareOptions|`--\$\{/.test(use)) ?? [],
    [],
  );
});
