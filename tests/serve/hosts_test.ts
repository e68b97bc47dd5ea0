/** Runs the example hosts, as a reader would. */

import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { BINARY, ROOT, run } from "../../scripts/toolchain.ts";
import { isInstalled } from "../support/cli.ts";
import { IS_WINDOWS, type Sandbox, test } from "../support/sandbox.ts";

async function runAgent(box: Sandbox, env: Record<string, string> = {}) {
  const source = readFileSync(join(ROOT, "examples/hosts/agent.ts"), "utf8");
  const path = box.write("agent.ts", source.replace('"skillroot"', `"${pathToFileURL(join(ROOT, "lib/mod.ts"))}"`));
  const args = ["run", "-q", "-A", "--check", "--config", join(ROOT, "deno.json"), path, join(ROOT, "examples/team")];
  const { stdout, success } = await new Deno.Command(Deno.execPath(), { args, env, stderr: "inherit" }).output();
  assert.ok(success);
  return new TextDecoder().decode(stdout);
}

function assertConversation(output: string) {
  const steps = [
    "--- system\n",
    "incident: Handle an outage",
    "--- user\nOpen a pull request against main.",
    "call load_skill again with page 2",
    "## Find the cause",
    "Every migration can be undone.",
    "--- system\nYou review changes to the shop.",
    "## Put it right",
    "--- system\n",
    "## Stop the harm",
    "Every migration can be undone.",
  ];
  let at = 0;
  for (const step of steps) assert.ok((at = output.indexOf(step, at) + 1) > 0, step);
  assert.equal(output.match(/Every migration/g)?.length, 2);
}

test("the TypeScript example runs a whole conversation", async (box) => {
  assertConversation(await runAgent(box, { MODEL_URL: "" }));
});

test("the shell example runs a whole conversation", (box) => {
  const env = { ...box.env, PATH: process.env.PATH!, SKILLROOT: BINARY };
  assertConversation(run(["sh", join(ROOT, "examples/hosts/host.sh")], { env, stdio: "pipe" }));
}, IS_WINDOWS || !isInstalled("jq"));

test("the TypeScript example talks to a server, and survives its model's bad call", async (box) => {
  const requests: { messages: { content: string }[]; tools: { function: { name: string } }[] }[] = [];
  await using model = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const isFirst = requests.push(await request.json()) === 1;
    const calls = isFirst ? [{ id: "1", function: { name: "load_skill", arguments: '{"name":' } }] : undefined;
    return Response.json({ choices: [{ message: { role: "assistant", content: "Done.", tool_calls: calls } }] });
  });
  await runAgent(box, { MODEL_URL: `http://127.0.0.1:${model.addr.port}`, MODEL: "scripted", NO_PROXY: "127.0.0.1" });
  assert.equal(requests[0].tools[1].function.name, "load_skill");
  assert.match(requests[1].messages.at(-1)!.content, /not a JSON object/);
});

test("the Python module passes its own tests", (box) => {
  // The layout that `pip install --target` makes.
  cpSync(join(ROOT, "python/skillroot"), box.at("site/skillroot"), { recursive: true });
  box.link("site/bin/skillroot", BINARY);
  const env = { ...box.env, PATH: process.env.PATH!, PYTHONPATH: box.at("site") };
  const unittest = ["python3", "-B", "-W", "error", "-m", "unittest", "discover", "-s", join(ROOT, "python/tests")];
  run(unittest, { env, cwd: box.top, stdio: "pipe" });
}, IS_WINDOWS || !isInstalled("python3"));
