import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { COMMANDS } from "../../lib/cli/commands.ts";
import { jsonSchemas } from "../../scripts/schemas.ts";
import { ROOT } from "../../scripts/toolchain.ts";
import { json } from "../support/cli.ts";
import { test } from "../support/sandbox.ts";

const published = (name: string) => JSON.parse(readFileSync(join(ROOT, "schemas", `${name}.json`), "utf8"));

Deno.test("schemas/ is what `deno task schemas` writes, and covers every command", () => {
  const schemas = jsonSchemas("open");
  assert.deepEqual(readdirSync(join(ROOT, "schemas")).sort(), [...schemas.keys()].map((name) => `${name}.json`).sort());
  for (const [name, schema] of schemas) assert.deepEqual(published(name), schema, name);
  assert.deepEqual(COMMANDS.map(({ name }) => name).filter((name) => !schemas.has(name)), ["serve", "mcp"]);
});

test("real output fits its schema, with no key left out of it", (box) => {
  const calls = {
    "prompt": "prompt --budget 250",
    "list": "list --bodies --tokens",
    "search": "search database",
    "show": "show migrations --max-tokens 500",
    "show-file": "show release-notes references/headings.md --max-tokens 500",
    "expand": "expand review a",
    "why": "why commit-message",
    "context": "context a.ts",
    "agents": "agents",
    "index": `index ${box.at("skills.idx")}`,
    "lock": "lock",
    "export": "export release-notes",
    "review": "review --against ../team",
    "tools": "tools",
    "call": 'call load_skill {"name":"release-notes"}',
    "check": "check",
    "sources": "sources --as claude",
    "pack": "pack --mcp-config",
    "trust": "trust",
    "completions": "completions fish",
    "error": "show nothing",
  };
  const [ajv, closed] = [new Ajv2020({ strict: false }), jsonSchemas("closed")];
  const sources = ["-C", join(ROOT, "examples/project"), "--pack", "../pack"];
  for (const [name, line] of Object.entries(calls)) {
    const output = json(box, [...line.split(" "), ...sources], { status: name === "error" ? 1 : 0 });
    for (const schema of [published(name), closed.get(name)]) {
      assert.ok(ajv.validate(schema, output), `${name}: ${ajv.errorsText()}`);
    }
  }
  assert.ok(ajv.validate(published("options"), { as: ["claude"], selectedTools: ["read"], budget: null }));
  assert.equal(ajv.validate(published("options"), { selectedTool: [] }), false);
});
