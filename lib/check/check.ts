/** The linter. It applies the rules to all that loading found, and settles how much each finding counts. */

import { dirname } from "node:path";
import { configOf } from "../catalog/load_catalog.ts";
import { SkillFolder } from "../load/bundled.ts";
import type { Catalog } from "../load/catalog.ts";
import type { CatalogOptions } from "../load/config.ts";
import { isUnseen } from "../load/project_files.ts";
import { checkOptions, checkParameter, HOST_VALUE, pickOptions } from "../options/check.ts";
import { TEXTS } from "../options/values.ts";
import { INLINE_ROOT } from "../uploads/inline.ts";
import { type Code, meaningOf, SELECTABLE, type Severity } from "../util/codes.ts";
import { causeOf, type Diagnostic, diagnostic, distinct, type Report, valueOf } from "../util/diagnostic.ts";
import { type Host, resolveTyped } from "../util/host.ts";
import { isMarkdown } from "../util/paths.ts";
import { groupBy } from "../util/values.ts";
import { documentRules, type Finding, findingsIn, findingsOfProject, PROJECT_RULES } from "./all_rules.ts";
import { knownAmong, readBaseline } from "./baseline.ts";
import { type CheckedFile, listBundled, readDocument } from "./document.ts";
import { type Fix, mayWrite } from "./fix.ts";
import { type CheckInput, inputOfCatalog, inputOfPaths } from "./load.ts";
import { promptsTooLarge } from "./rules/agents.ts";
import { readCheckSettings } from "./settings.ts";

/** What to look for. Each key is the flag of the same name. */
export interface CheckOptions {
  /** Rules that are off until they are named here, or `all` of them. */
  select?: readonly (Code | "all")[];
  /** A file that `skillroot check --json` printed. The findings in it are lowered to `info`. */
  baseline?: string;
  /** The most that any agent in use may be sent with every request, in tokens. */
  maxPromptTokens?: number;
}

/** What to look for, and what a catalog would otherwise have settled. */
export interface CheckPathsOptions
  extends
    CheckOptions,
    Pick<CatalogOptions, "as" | "approve" | "include" | "includeEach" | "exclude" | "locked" | "inlineSkills"> {
  /** Whether the paths may hold nothing to check, as a commit's files may. */
  allowEmpty?: boolean;
}

/** What was judged, and what was found. */
export interface CheckResult {
  /** The skills, templates, subagents, instruction files and manifests that were judged. */
  paths: string[];
  /** A judged file's text, for an excerpt. */
  textOf(path: string): string | undefined;
  /** Those about no judged file, then each file's by line, in discovery order. */
  diagnostics: Diagnostic[];
}

const CHECK_KEYS = ["select", "baseline", "maxPromptTokens"] as const;
const LOAD_KEYS = ["as", "approve", "include", "includeEach", "exclude", "locked", "inlineSkills"] as const;

/** These break the specification, and not the file for an agent that asks for no frontmatter at all. */
const IF_FORGIVEN: Partial<Record<Code, Severity>> = {
  "missing-name": "info",
  "missing-description": "warning",
  "invalid-name": "warning",
  "name-mismatch": "warning",
  "repaired-yaml": "warning",
};

/**
 * Validates all that is in a catalog, shadowed files too.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadCatalog } from "../mod.ts";
 *
 * const catalog = loadCatalog({ cwd: "examples/project", env: {}, without: ["context"] });
 * assert.deepEqual(checkCatalog(catalog).diagnostics, []);
 * ```
 */
export function checkCatalog(catalog: Catalog, options: CheckOptions = {}): CheckResult {
  options = checkOptions(options, CHECK_KEYS);
  return judge(inputOfCatalog(catalog), options);
}

/**
 * Validates every skill and instruction file under `skills`, nested or in dot folders, and the templates in
 * `templates`. A bundled file stands for the skill that owns it.
 */
export function checkPaths(
  host: Host,
  skills: readonly string[],
  templates: readonly string[] = [],
  options: CheckPathsOptions = {},
): CheckResult {
  options = checkOptions(options, [...CHECK_KEYS, ...LOAD_KEYS, "allowEmpty"]);
  checkParameter("host", host, HOST_VALUE);
  checkParameter("skills", skills, TEXTS);
  checkParameter("templates", templates, TEXTS);
  return judge(inputOfTyped(host, skills, templates, options), options);
}

export function inputOfTyped(
  host: Host,
  paths: readonly string[],
  templates: readonly string[],
  options: CheckPathsOptions,
): CheckInput {
  const resolved = (typed: readonly string[]): string[] => typed.map((path) => resolveTyped(host, path));
  const inline = options.inlineSkills ? [INLINE_ROOT] : [];
  const targets = {
    paths: [...inline, ...resolved(paths)],
    templates: resolved(templates),
    allowEmpty: options.allowEmpty,
  };
  return inputOfPaths(configOf({ ...host, ...pickOptions(options, LOAD_KEYS) }), targets);
}

/** `fixes` is filled with the fix of each finding that has one. */
export function judge(input: CheckInput, options: CheckPathsOptions, fixes?: Map<Diagnostic, Fix>): CheckResult {
  const { config: { host }, project } = input;
  const { select, mute, ignores, maxPromptTokens } = readCheckSettings(input, options);
  const isOn = ({ code }: { code: Code }): boolean =>
    !SELECTABLE.includes(code) || select.has(code) || select.has("all");
  const rules = documentRules().filter(isOn);
  const baseline = options.baseline === undefined ? [] : readBaseline(options.baseline, input);
  const gaps: Diagnostic[] = [];
  const files = filesToJudge(input, ignores, (finding) => isUnseen(finding) && gaps.push(finding));
  const found = [...files.values()].flatMap((file) => findingsIn(file, rules, project));

  // A rule says where in the file a fault is, and loading only that there is one.
  const realPathOf = (path: string): string => files.get(path)?.realPath ?? path;
  const placed = new Set(found.map(({ code, path }) => `${code} ${realPathOf(path)}`));
  for (const { code, severity, path } of found) {
    if (code === "invalid-manifest" && severity === "error") placed.add(`invalid-settings ${realPathOf(path)}`);
  }
  const shared = input.findings.filter(({ code, path }) =>
    code !== "outside-project" || !project.isPrivateImport(path)
  );
  // The project's own settings have no say over the lock.
  const fromLoading = [...shared, ...gaps].filter(({ code, path }) =>
    code === "drift" || (!placed.has(`${code} ${realPathOf(path)}`) && !ignores(realPathOf(path)))
  );
  const ofProject = PROJECT_RULES.filter(isOn).flatMap((rule) => findingsOfProject(rule, input))
    .filter(({ path }) => !ignores(project.fs.canonical(path)));
  const all = inOrder([...fromLoading, ...ofProject, ...promptsTooLarge(project, maxPromptTokens), ...found], files);
  const diagnostics = distinct(all.map(({ fix, ...finding }) => {
    const file = files.get(finding.path);
    finding.severity = mute.includes(finding.code) && finding.code !== "drift" ? "info" : severityOf(finding, file);
    if (file) Object.assign(finding, placedInRealFile(finding, project.shownPath(file)));
    if (fix && mayWrite(input, fix)) fixes?.set(finding, fix);
    return finding;
  }));
  for (const finding of knownAmong(project.fs, diagnostics, baseline)) finding.severity = "info";
  if (input.files.length === 0 && !options.allowEmpty) {
    const cause = "No skill, template or instruction file was found.";
    const hint = input.beyond
      ? "Name a folder that holds some."
      : 'To check every skill below this folder, run "skillroot check .".';
    diagnostics.push(diagnostic("nothing-to-check", host.cwd, cause, hint));
  }

  const byShownPath = new Map(Array.from(files.values(), (file) => [project.shownPath(file), file]));
  const textOf = (path: string): string | undefined => {
    const file = byShownPath.get(path) ?? files.get(path);
    return file && valueOf(readDocument(file))?.text;
  };
  return { paths: [...files.values()].filter(({ skill }) => !skill).map(({ path }) => path), textOf, diagnostics };
}

/** By path. Each skill is followed by the Markdown that it bundles, and a real file counts once. */
function filesToJudge(
  { files, project }: CheckInput,
  ignores: (path: string) => boolean,
  report: Report,
): Map<string, CheckedFile> {
  listBundled(files.filter(({ isUnparsed }) => !isUnparsed), ({ path, source }) => {
    return new SkillFolder({ path, dir: dirname(path), ownsFolder: true }, source, project.layout.trust.sharedIgnores)
      .bundled(report);
  });
  const judged = files.filter(({ realPath }) => !ignores(realPath));
  const seen = new Set(judged.map(({ realPath }) => realPath));
  const isNewPage = ({ path, realPath }: CheckedFile): boolean =>
    isMarkdown(path) && !ignores(realPath) && !seen.has(realPath) && !!seen.add(realPath);
  return new Map(judged.flatMap((file) => [file, ...file.bundled?.filter(isNewPage) ?? []]).map((it) => [it.path, it]));
}

function inOrder(findings: Finding[], files: Map<string, CheckedFile>): Finding[] {
  const byFile = groupBy(findings, ({ path }) => files.get(path));
  const byLine = (a: Finding, b: Finding): number => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0);
  return [...byFile.get(undefined) ?? [], ...[...files.values()].flatMap((it) => byFile.get(it)?.sort(byLine) ?? [])];
}

/** The real file is the one to edit and to annotate. Only the link says why it was checked as it was. */
function placedInRealFile(finding: Diagnostic, path: string): Pick<Diagnostic, "path" | "message"> {
  if (path === finding.path) return finding;
  return { path, message: `${causeOf(finding)} The file is linked from ${finding.path}. ${finding.hint}` };
}

export function severityUnderCheck(code: Code): Severity {
  const { severity, check } = meaningOf(code);
  return check === "error" ? "error" : severity;
}

/** Loading forgives what a pipeline must not. */
function severityOf({ code, severity }: Diagnostic, file?: CheckedFile): Severity {
  // What this machine has installed is no fault of the project.
  if (code === "missing-package") return "info";
  // The specification says nothing of these, and agents differ in what frontmatter they take.
  if ((file?.kind === "instructions" || file?.kind === "subagent") && /yaml|frontmatter/.test(code)) return severity;
  return (file?.isForgiven && IF_FORGIVEN[code]) || (severity === "warning" ? severityUnderCheck(code) : severity);
}
