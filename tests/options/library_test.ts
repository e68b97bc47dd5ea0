import assert from "node:assert/strict";
import { inspect } from "node:util";
import * as lib from "../../lib/mod.ts";
import { CATALOG_KEYS, optionKey, PROMPT_KEYS } from "../../lib/options/table.ts";
import { type Sandbox, test } from "../support/sandbox.ts";

const refusal = (message: RegExp) => ({ name: "SkillrootError", exitCode: 2, message });

/** Every function and method of the library, with a right value for each of its parameters. */
function rightCalls(box: Sandbox) {
  box.skill("proj/.pi/skills/tea");
  box.write("proj/.pi/skills/tea/a.md", "A");
  const catalog = box.catalog();
  const place = { cwd: box.at("proj"), env: box.env };
  const calls = {
    loadCatalog: [place],
    createHost: [place],
    LiveCatalog: [place, {}],
    chooseSkills: [catalog, {}],
    buildIndex: ["i", place, () => {}],
    compareAgents: [place],
    buildPrompt: [catalog, {}],
    summarizePrompt: [lib.buildPrompt(catalog)],
    searchSkills: [catalog, "tea", Infinity],
    skillTools: [catalog, {}],
    showSkill: [catalog, "tea", {}],
    showBundledFile: [catalog, "tea", "a.md", {}],
    readBundledFile: [catalog, "tea", "a.md"],
    skillFiles: [catalog, "tea"],
    exportSkills: [catalog, ["tea"], box.at("out")],
    expandTemplate: [catalog, "skill:tea", [], {}],
    expandMessage: [catalog, "/tea", {}],
    contextFor: [catalog, ["a"], {}],
    readPackExtras: [catalog],
    checkCatalog: [catalog, {}],
    checkPaths: [catalog.host, ["."], [], {}],
    explain: [catalog, "tea"],
    makeLock: [catalog],
    driftFindings: [catalog],
    Conversation: [{}, catalog],
    prompt: [{}],
    tools: ["openai"],
    message: ["/tea"],
    touched: [["a"]],
    subagent: ["cook"],
  };
  const call = async (name: string, args: unknown[]) => {
    if (/^[A-Z]/.test(name)) return new lib[name](...args);
    return await (name in lib ? lib : new lib.Conversation(place))[name](...args);
  };
  return { catalog, calls, call };
}

test("every function refuses a wrong value for each parameter, and a key that it does not have", async (box) => {
  const { calls, call } = rightCalls(box);
  const exported = Object.keys(lib).filter((name) => typeof lib[name] === "function" && name !== "SkillrootError");
  assert.deepEqual(exported.filter((name) => !(name in calls)), []);
  const objects = [{ typo: true }, { mcpConfig: true }, { constructor: true }, { then() {} }];
  const wrong = [-7, null, [7], new Map([["exclude", ["tea"]]]), Promise.resolve({}), ...objects];
  for (const [name, args] of Object.entries(calls)) {
    await call(name, args);
    for (const at of args.keys()) {
      for (const value of wrong) {
        await assert.rejects(call(name, args.with(at, value)), refusal(/./), `${name}, ${at}: ${inspect(value)}`);
      }
    }
  }
});

test("the environment and the clock are checked too", (box) => {
  for (const env of [{ HOME: 7 }, new Map()]) assert.throws(() => box.catalog({ env }), refusal(/"env"/));
  assert.throws(() => lib.buildPrompt(box.catalog({ now: Date.now })), refusal(/"now".*Date/));
});

test("a mistyped lock or filter does not load everything", (box) => {
  const { catalog } = rightCalls(box);
  assert.throws(() => box.catalog({ lock: "skills.lock" } as object), refusal(/"lock".*Did you mean "locked"/));
  assert.throws(() => lib.chooseSkills(catalog, { includes: [] } as object), refusal(/Did you mean "include"/));
  for (const filters of [undefined, null, "tea", ["tea"]]) {
    assert.throws(() => lib.chooseSkills(catalog, filters as object), refusal(/not an object/));
  }
});

test("every option of loading and of a prompt refuses a wrong value by its name, and takes null as absent", (box) => {
  const loadCatalog = (options: object) => box.catalog(options);
  const buildPrompt = (options: object) => lib.buildPrompt(box.catalog(), options);
  for (const [call, rows] of [[loadCatalog, CATALOG_KEYS], [buildPrompt, PROMPT_KEYS]] as const) {
    for (const key of rows.map(optionKey)) {
      for (const value of [-1.5, [7]]) {
        assert.throws(() => call({ [key]: value }), refusal(new RegExp(`"${key}\\b`)), key);
      }
      if (key !== "cwd" && key !== "env") call({ [key]: null });
    }
  }
});

test("a wrong choice names the right ones", (box) => {
  assert.throws(() => box.catalog({ scope: ["users"] } as object), refusal(/"scope\.0".*Did you mean "user"/));
  assert.throws(() => box.catalog({ as: ["constructor"] } as object), refusal(/"pi", "claude"/));
  assert.throws(() => box.catalog({ include: "tea" } as object), refusal(/"include".*a list/));
});
