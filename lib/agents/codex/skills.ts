/** How Codex reads a skill, and what switches one off. */

import { dirname } from "node:path";
import type { AgentSettings, ProfileContext } from "../../load/profile.ts";
import type { Candidate, Dialect } from "../../parse/dialect.ts";
import { type Settings, Unclear } from "../../parse/settings.ts";
import { parseYaml, YamlProblem } from "../../parse/yaml.ts";
import { diagnostic, Failure } from "../../util/diagnostic.ts";
import { resolveTyped } from "../../util/host.ts";
import { child } from "../../util/paths.ts";
import { booleanOf, isFields, memoized, textsOf } from "../../util/values.ts";
import { type KindSpec, skillsSpec } from "../sources.ts";
import { anySwitch, lastBoolean, layered, type OffBecause } from "../switches.ts";

/** `config` is the user's own file among `settings`. */
export function codexSkills(
  context: ProfileContext,
  settings: AgentSettings[],
  config: Settings | undefined,
  nameOf: Dialect["nameOf"],
): KindSpec {
  // Codex passes over a project's `[[skills.config]]`, but under `auto` the project is taken at its word.
  const switching = context.isProjectOnly ? settings : config ? [config] : [];
  const dialect = { nameOf, neverHides: true, skippedBecause: linkedFile, hiddenBecause: policyReader() };
  return skillsSpec({ skillFiles: "descend", levels: 6 }, dialect, {
    offBecause: anySwitch(...switching.map((file) => skillSwitches(context, file))),
    hiddenBecause: layered(context, settings, (files) => lastBoolean(files, () => ["skills", "include_instructions"])),
  });
}

function linkedFile({ file, source: { reader } }: Candidate): string | undefined {
  if (reader.fs.isLink(file.path)) return "Codex follows a linked folder, but not a linked SKILL.md. Link its folder.";
}

/** `[[skills.config]]`, of which the last that matches counts. */
function skillSwitches({ fs, host }: ProfileContext, config: Settings): OffBecause {
  const records = config.restrictingRecords(["skills", "config"], /skills\.config|^[ \t]*config[ \t]*=/m);
  if (records instanceof Unclear) return () => records.reason;
  if (records.some(({ path, name }) => typeof (path ?? name) !== "string")) {
    const { reason } = config.invalid(["skills", "config"], 'has an entry with no "path" or "name" that is text');
    return () => reason;
  }
  const switches = records.map(({ path, name, enabled = true }) => {
    const realPath = typeof path === "string" && fs.canonical(resolveTyped(host, path, dirname(config.path)));
    return { realPath, name, isOn: booleanOf(enabled) };
  });
  return ({ realPath, name }) => {
    const last = switches.findLast((entry) => entry.realPath === realPath || entry.name === name);
    if (last && !last.isOn) return `[[skills.config]] in ${config.path} switches it off. Set "enabled = true".`;
  };
}

/** The `policy` in a skill's `agents/openai.yaml`. */
export function policyReader(): Dialect["hiddenBecause"] {
  // Many links may lead to one large file.
  const parse = memoized((text: string) => parseYaml(text));
  return ({ file, source: { reader }, frontmatter: { findings } }) => {
    const folder = child(file.dir, "agents");
    const stats = reader.stat(folder);
    if (!stats) return undefined;
    const path = child(folder, "openai.yaml");
    const link = reader.linkAsText(path, (target) => /\.ya?ml$/.test(target) && !target.includes(": "));
    const text = stats instanceof Failure ? stats : link ? new Failure(link) : reader.optionalText(path);
    if (text === undefined) return undefined;
    const unclear = `${path} cannot be made out, and may hide it. Correct that file.`;
    if (text instanceof Failure) {
      findings.push(text.diagnostic);
      return unclear;
    }
    const settings = parse(text) ?? {};
    if (settings instanceof YamlProblem) {
      findings.push(diagnostic("invalid-yaml", path, "This is not valid YAML.", "Correct it.", settings.lineIndex + 1));
    }
    const policy = isFields(settings) && !(settings instanceof YamlProblem) && (settings.policy ?? {});
    if (!isFields(policy)) return /allow_implicit_invocation|products/.test(text) ? unclear : undefined;
    const products = textsOf(policy.products).map((product) => product.toLowerCase());
    if (!booleanOf(policy.allow_implicit_invocation ?? true)) return `"allow_implicit_invocation" is false in ${path}.`;
    if (products.length > 0 && !products.includes("codex")) return `"products" in ${path} does not name codex.`;
  };
}
