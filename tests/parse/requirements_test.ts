import assert from "node:assert/strict";
import { assertHas, test } from "../support/sandbox.ts";

const NONE = { os: [], programs: [], variables: [] };

test("what a skill needs is read from OpenClaw's keys and Hermes's", (box) => {
  const cases: [string, object | undefined][] = [
    ["license: MIT", undefined],
    ["metadata: {openclaw: {emoji: x}}", undefined],
    ["platforms: [claude-code, cursor]", undefined],
    ["platforms: macOS, Linux", { os: ["macos", "linux"] }],
    ["metadata: {openclaw: {os: [darwin, win32]}}\nplatforms: [macos]", { os: ["macos", "windows"] }],
    ["metadata: {clawdbot: {requires: {bins: [jq, jq], env: KEY}}}", { programs: ["jq"], variables: ["KEY"] }],
    [`metadata: '{"clawdis": {"requires": {"anyBins": ["uv", "pip"]}}}'`, { anyPrograms: ["uv", "pip"] }],
    ["metadata: {openclaw: {requires: {anyBins: [uv]}}}", { programs: ["uv"] }],
    ["prerequisites: {commands: [memo], env_vars: [A]}", { programs: ["memo"], variables: ["A"] }],
    ["required_environment_variables: [{name: A}, B, {name: C, optional: true}]", { variables: ["A", "B"] }],
  ];
  for (const [extra, expected] of cases) {
    box.skill("proj/.pi/skills/tea", { extra: `${extra}\n` });
    assert.deepEqual(box.catalog().skills[0].requires, expected && { ...NONE, ...expected }, extra);
  }
});

test("a skill and a command say how they ask to be run", (box) => {
  box.skill("proj/.pi/skills/tea", {
    extra: "context: fork\nagent: cook\nmodel: [a, b]\ndisallowed-tools: Write Edit\n",
  });
  box.write("proj/.pi/prompts/mop.md", "---\nsubtask: true\nagent: plan\n---\nMop.");
  const { skills: [skill], templates: [template] } = box.catalog();
  assertHas(skill, { fork: true, agent: "cook", model: "a", disallowedTools: ["Write", "Edit"] });
  assertHas(template, { fork: true, agent: "plan", model: null, disallowedTools: undefined });
});
