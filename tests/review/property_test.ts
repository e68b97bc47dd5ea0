import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import * as fc from "fast-check";
import { dump } from "js-yaml";
import { stringify } from "smol-toml";
import { runs } from "../support/property.ts";
import { Sandbox } from "../support/sandbox.ts";
import { reviewOf } from "./support.ts";

/** Written out here, so that a row lost from the product's table fails the test. */
const FILES = `.claude/settings.json .claude/settings.local.json .mcp.json web/.claude/settings.json
  .codex/config.toml .codex/hooks.json .codex/agents/a.toml .agents/plugins/marketplace.json
  .gemini/settings.json .gemini/commands/a.toml .gemini/policies/a.toml .gemini/agents/a.md gemini-extension.json
  .github/copilot/settings.json .github/copilot/settings.local.json .github/hooks/a.json .github/mcp.json
  .github/agents/a.agent.md .github/prompts/a.prompt.md .github/plugin/plugin.json .vscode/mcp.json .vscode/settings.json
  .cursor/mcp.json .cursor/hooks.json .cursor/cli.json .cursor/agents/a.md .cursor-plugin/plugin.json
  opencode.json opencode.jsonc .opencode/opencode.json .opencode/agent/a.md .pi/settings.json .rpi/settings.json
  .claude/agents/a.md .claude/commands/a.md .claude/skills/a/SKILL.md .agents/skills/b/agents/openai.yaml
  .claude-plugin/marketplace.json kit/.claude-plugin/plugin.json kit/.codex-plugin/plugin.json kit/plugin.json
  kit/hooks/hooks.json kit/.mcp.json kit/mcp.json kit/.lsp.json kit/settings.json kit/agents/a.md`.split(/\s+/);

const KNOWN = `hooks Stop PreToolUse matcher command args env headers url mcpServers mcp servers permissions permission
  allow deny defaultMode tools allowed-tools agent agents plugins source skills sandbox enabled statusLine model`;
const SECRET = "PRIVATE-VALUE";

const key = fc.constantFrom(...KNOWN.split(/\s+/), "unheardOf", "constructor", "*", ".", "a b", "0");
const leaf = fc.oneof(fc.constantFrom("deny", "Read", "./a.sh", "", "true"), fc.boolean(), fc.nat(3));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    leaf,
    fc.array(tie("value"), { maxLength: 2 }),
    fc.dictionary(key, tie("value"), { maxKeys: 3 }),
  ),
}));
const settings = fc.dictionary(key, value, { minKeys: 1, maxKeys: 4 });

function written(path: string, fields: object) {
  if (path.endsWith(".toml")) return stringify(fields);
  if (path.endsWith(".md")) return `---\n${dump({ ...fields, name: "a", description: "Helps." })}---\nGo.`;
  return path.endsWith(".yaml") ? dump(fields) : JSON.stringify(fields);
}

/** Every object and list in a value. */
function containers(whole: unknown): Record<string, unknown>[] {
  return typeof whole === "object"
    ? [whole as Record<string, unknown>, ...Object.values(whole!).flatMap(containers)]
    : [];
}

function reviewOfChange(path: string, before: object, after: object, isIgnored: boolean) {
  using box = new Sandbox();
  for (const [side, fields] of [["base", before], ["proj", after]] as const) {
    box.write(`${side}/kit/.claude-plugin/plugin.json`, { name: "kit" });
    box.skill(`${side}/.agents/skills/b`);
    box.write(`${side}/.gitignore`, isIgnored ? "*" : "");
    box.write(`${side}/${path}`, written(path, fields));
  }
  const result = reviewOf(box, [], "../base");
  return { result, change: result.changes!.find((change) => change.path === box.at(`proj/${path}`)) };
}

Deno.test("any one key of any settings file is changed, and review never reports nothing", async () => {
  const edit = fc.record({
    at: fc.nat(),
    existing: fc.nat(),
    key: fc.option(key),
    value: fc.option(value, { freq: 3 }),
  });
  for (const [number, path] of FILES.entries()) {
    const property = fc.property(settings, edit, fc.boolean(), (given, edit, isIgnored) => {
      const [before, after] = [structuredClone(given), structuredClone(given)];
      const target = containers(after).at(edit.at % containers(after).length)!;
      const keys = Object.keys(target);
      const name = (!Array.isArray(target) && edit.key) || (keys[edit.existing % keys.length] ?? "0");
      if (edit.value !== null) target[name] = structuredClone(edit.value);
      else if (Array.isArray(target)) target.splice(Number(name), 1);
      else delete target[name];
      fc.pre(!isDeepStrictEqual(before, after));

      const { change } = reviewOfChange(path, before, after, isIgnored);
      assert.equal(change?.change, "changed", path);
      // Frontmatter is read as it is typed, where `true` and `"true"` are one.
      const asTyped = (fields: object) => JSON.stringify(fields).replaceAll('"true"', "true");
      if (asTyped(before) !== asTyped(after)) assert.ok(change.keys?.length, `${path} names no key`);
    });
    const { seed, numRuns } = runs(4);
    // Each case is a review of two checkouts, so shrinking one would take minutes.
    await fc.assert(property, { seed: seed + number, numRuns, endOnFailure: true });
  }
});

Deno.test("an unknown key is named wherever it is added, and its value is never printed", async () => {
  const owner = fc.constantFrom([], ["permissions"], ["env"], ["mcpServers", "db"], ["mcpServers", "db", "headers"], [
    "tools",
  ]);
  const secret = fc.constantFrom<unknown>(SECRET, [SECRET], { inner: SECRET });
  const property = fc.property(fc.constantFrom(...FILES), owner, secret, (path, keys, secret) => {
    const within = (fields: object) => keys.reduceRight((inner, key) => ({ [key]: inner }), fields);
    const { result, change } = reviewOfChange(path, within({}), within({ unheardOf: secret }), false);
    assert.doesNotMatch(JSON.stringify(result), new RegExp(SECRET));
    assert.ok(`${change!.keys![0].key}.`.startsWith(`${keys[0] ?? "unheardOf"}.`));
  });
  await fc.assert(property, { ...runs(50), endOnFailure: true });
});
