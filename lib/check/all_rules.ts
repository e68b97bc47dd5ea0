/** Every rule, and how the faults that one finds become findings. */

import { type Diagnostic, diagnostic, Failure, withSeverity } from "../util/diagnostic.ts";
import { MAX_FINDINGS } from "../util/limits.ts";
import { grouped } from "../util/text.ts";
import { type CheckedFile, type ProjectRule, readDocument, type Rule, type RuleFault } from "./document.ts";
import type { Fix } from "./fix.ts";
import type { CheckInput } from "./load.ts";
import type { Project } from "./project.ts";
import { deadGlob, deadImport, overAgentLimit } from "./rules/agents.ts";
import { copiesDiffer, duplicateSkill, repeatedInstructions } from "./rules/copies.ts";
import { deadPath } from "./rules/dead_path.ts";
import { FRONTMATTER_RULES } from "./rules/frontmatter.ts";
import { invalidManifest } from "./rules/manifests.ts";
import { misplacedSkill } from "./rules/misplaced_skill.ts";
import { brokenReference, missingFile } from "./rules/references.ts";
import { SKILL_RULES } from "./rules/skill.ts";
import { invalidSubagent } from "./rules/subagents.ts";
import { hiddenText, TEXT_RULES } from "./rules/text.ts";
import { unseenSkill } from "./rules/unseen_skill.ts";

export type Finding = Diagnostic & { fix?: Fix };

export const PROJECT_RULES: ProjectRule[] = [misplacedSkill, unseenSkill];

export function allRules(): (Rule | ProjectRule)[] {
  return [...documentRules(), ...PROJECT_RULES];
}

/** Made for each run, since a rule may remember the documents that it has seen. */
export function documentRules(): Rule[] {
  const ofPaths = [brokenReference, missingFile, deadPath, deadImport, deadGlob];
  const ofSetUp = [
    copiesDiffer(),
    duplicateSkill(),
    overAgentLimit,
    repeatedInstructions(),
    invalidSubagent(),
    invalidManifest,
  ];
  return [...SKILL_RULES, ...FRONTMATTER_RULES, ...TEXT_RULES, ...ofPaths, ...ofSetUp];
}

export function findingsIn(file: CheckedFile, rules: Rule[], project: Project): Finding[] {
  const document = readDocument(file);
  if (document instanceof Failure) {
    // Loading has told of an invalid file. A bundled one that cannot be read leaves its skill sound, but unchecked.
    return file.isUnparsed ? [] : [withSeverity(file.skill ? "warning" : "error", document.diagnostic)];
  }
  const found: Finding[] = [];
  for (const { code, reads, find } of file.isUnparsed ? [hiddenText] : rules) {
    if (!reads.includes(file.kind)) continue;
    const faults: RuleFault[] = [];
    for (const fault of find(document, project)) if (faults.push(fault) > MAX_FINDINGS) break;
    if (faults.splice(MAX_FINDINGS).length > 0) {
      const cause = `Findings of ${code} past the limit of ${grouped(MAX_FINDINGS)} in one file are not listed.`;
      found.push(diagnostic("too-large", file.path, cause, "Repair these, and check again."));
    }
    for (const fault of faults.sort((a, b) => (a.at?.offset ?? 0) - (b.at?.offset ?? 0))) {
      const { cause, hint, at, subject, severity, fix } = fault;
      const finding = { ...diagnostic(fault.code ?? code, file.path, cause, hint), ...at && document.locate(at) };
      found.push({
        ...finding,
        ...subject && { subject },
        ...severity && { severity },
        fix: fix && { ...fix, document },
      });
    }
  }
  // Both rules find a bundled file that is missing, and the optional one says so more exactly.
  const missing = new Set(found.filter(({ code }) => code === "missing-file").map(({ subject }) => subject));
  return found.filter(({ code, subject }) => code !== "dead-path" || !missing.has(subject));
}

export function findingsOfProject({ code, find }: ProjectRule, input: CheckInput): Finding[] {
  return Array.from(find(input), ({ path, cause, hint, subject, links }) => ({
    ...diagnostic(code, path, cause, hint),
    ...subject && { subject },
    fix: links?.length ? { links, fs: input.project.fs } : undefined,
  }));
}
