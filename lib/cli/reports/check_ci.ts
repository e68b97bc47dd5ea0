/** Findings for a CI service: GitHub's annotations, and SARIF 2.1.0 with all that its code scanning requires. */

import { createHash } from "node:crypto";
import { basename, dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { allRules } from "../../check/all_rules.ts";
import { type CheckResult, severityUnderCheck } from "../../check/check.ts";
import { DISK } from "../../fs/file_system.ts";
import { type Code, CODES, type Severity } from "../../util/codes.ts";
import type { Diagnostic } from "../../util/diagnostic.ts";
import { type Host, pathVariable } from "../../util/host.ts";
import { MAX_SARIF_RESULTS } from "../../util/limits.ts";
import { child, isWithin, withSlashes } from "../../util/paths.ts";
import { prettyJson } from "../../util/print_json.ts";
import { grouped } from "../../util/text.ts";
import { memoized } from "../../util/values.ts";
import { VERSION } from "../../util/version.ts";
import { safeLine } from "../terminal.ts";
import { lineReader } from "./check_text.ts";

/** One a line. No file's text can end one or start another. */
export function githubAnnotations(host: Host, findings: Diagnostic[]): string {
  const placeOf = placeFinder(repositoryRoot(host));
  return findings.map((finding) => {
    const { severity, code, message, path, line, column, length } = finding;
    const { real, inRoot = real } = placeOf(finding);
    const properties = [
      ...path === host.cwd ? [] : [`file=${property(inRoot)}`],
      ...line ? [`line=${line}`] : [],
      ...column && length ? [`col=${column}`, `endColumn=${column + length - 1}`] : [],
      `title=${code}`,
    ];
    return `::${severity === "info" ? "notice" : severity} ${properties.join(",")}::${data(message)}\n`;
  }).join("");
}

function data(text: string): string {
  return safeLine(text.replace(/[%\r\n]/g, encodeURIComponent));
}

function property(text: string): string {
  return data(text).replace(/[:,]/g, encodeURIComponent);
}

/** Gravest first. */
const LEVEL: Record<Severity, string> = { error: "error", warning: "warning", info: "note" };
const ROOT_ID = "SRCROOT";

export function sarifLog(host: Host, findings: Diagnostic[], textOf: CheckResult["textOf"]): string {
  const kept = gravest(findings);
  const root = repositoryRoot(host);
  const codes = [...new Set(kept.map(({ code }) => code))];
  const placeOf = placeFinder(root);
  const lineOf = lineReader(textOf);
  const repeats = new Map<string, number>();

  const results = kept.map((finding) => {
    const { code, severity, message, line = 1, column = 1, length = lineOf(finding).length } = finding;
    const { real, inRoot } = placeOf(finding);
    const artifactLocation = inRoot === undefined
      ? { uri: pathToFileURL(real).href }
      : { uri: inRoot.toWellFormed().split("/").map(encodeURIComponent).join("/"), uriBaseId: ROOT_ID };
    const region = { startLine: line, startColumn: column, endLine: line, endColumn: column + length };
    // As in a baseline, an alert stays the same one when its line or the checkout moves.
    const identity = JSON.stringify([code, inRoot ?? real, finding.subject]);
    repeats.set(identity, (repeats.get(identity) ?? 0) + 1);
    const hash = createHash("sha256").update(identity).digest("hex").slice(0, 16);
    return {
      ruleId: code,
      ruleIndex: codes.indexOf(code),
      level: LEVEL[severity],
      message: { text: plainText(message) },
      locations: [{ physicalLocation: { artifactLocation, region } }],
      // GitHub works out `primaryLocationLineHash` itself, and warns of a log that has another.
      partialFingerprints: { "skillroot/v1": `${hash}:${repeats.get(identity)}` },
    };
  });
  const run = {
    tool: { driver: { name: "skillroot", version: VERSION, rules: codes.map(descriptorOf) } },
    originalUriBaseIds: { [ROOT_ID]: { uri: pathToFileURL(child(root, "")).href } },
    columnKind: "unicodeCodePoints",
    ...kept.length < findings.length && { invocations: [overflow(findings.length - kept.length)] },
    results,
  };
  return `${prettyJson({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] })}\n`;
}

/** As many as a log may hold, in their own order. */
function gravest(findings: Diagnostic[]): Diagnostic[] {
  const ranked = Object.keys(LEVEL).flatMap((wanted) => findings.filter(({ severity }) => severity === wanted));
  const kept = new Set(ranked.slice(0, MAX_SARIF_RESULTS));
  return findings.filter((finding) => kept.has(finding));
}

function overflow(count: number): object {
  const text = `${grouped(count)} more, past the limit of ${grouped(MAX_SARIF_RESULTS)} results, are only in --json.`;
  return { executionSuccessful: true, toolExecutionNotifications: [{ level: "warning", message: { text } }] };
}

function descriptorOf(code: Code): object {
  const sentence = (phrase: string): string => `${phrase[0].toUpperCase()}${phrase.slice(1)}.`;
  const [cause, cure] = [sentence(CODES[code].cause), sentence(CODES[code].cure)];
  const full = [cause, ...allRules().filter((rule) => rule.code === code).map(({ why }) => why)].join(" ");
  return {
    id: code,
    shortDescription: { text: cause },
    fullDescription: { text: full },
    help: { text: `${full} ${cure}`, markdown: `${full}\n\n${cure}` },
    defaultConfiguration: { level: LEVEL[severityUnderCheck(code)] },
  };
}

/** SARIF reads `{0}` as a placeholder and `[text](target)` as a link. */
function plainText(message: string): string {
  const text = message.replace(/[{}]/g, "$&$&");
  return text.includes("](") ? text.replace(/[[\]]/g, "\\$&") : text;
}

/** The real folder that relative paths start from. */
function repositoryRoot(host: Host): string {
  const cwd = DISK.canonical(host.cwd);
  const workspace = DISK.canonical(pathVariable(host, "GITHUB_WORKSPACE") ?? cwd);
  return isWithin(workspace, cwd) ? workspace : cwd;
}

/** A service shows nothing for a file behind a link, so paths are real ones, and from the root if they are below it. */
function placeFinder(root: string): (finding: Diagnostic) => { real: string; inRoot?: string } {
  const realOf = memoized((path) => DISK.canonical(path));
  return ({ path, code }) => {
    const asLink = join(realOf(dirname(path)), basename(path));
    // Then it is the link that is at fault, and not what it leads to.
    const real = code === "outside-project" ? asLink : realOf(asLink);
    return { real, inRoot: real !== root && isWithin(root, real) ? withSlashes(relative(root, real)) : undefined };
  };
}
