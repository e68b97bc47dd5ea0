/** `--baseline`: the findings of an earlier run, known again though lines have moved or the checkout is elsewhere. */

import { basename, dirname, join } from "node:path";
import { DISK, type FileSystem } from "../fs/file_system.ts";
import { isSkillFileName } from "../parse/dialect.ts";
import { parseJson } from "../parse/json.ts";
import { causeOf, type Diagnostic, diagnostic, orThrow, SkillrootError } from "../util/diagnostic.ts";
import { resolveTyped } from "../util/host.ts";
import { MAX_BASELINE_BYTES } from "../util/limits.ts";
import { isWithin } from "../util/paths.ts";
import { quote } from "../util/text.ts";
import { groupBy, isFields, memoized } from "../util/values.ts";
import type { CheckInput } from "./load.ts";

/** Of the path to a checkout. */
const LONGEST_START = 1024;
/** The first release wrote no `subject`. Where a finding had one, it was the first quoted text of the cause. */
const FIRST_QUOTED = /"(?:[^"\\]|\\.){0,999}"/;

/** What stays the same while a file is edited. */
export type KnownFinding = Pick<Diagnostic, "path" | "subject"> & { code: string };

export function readBaseline(typed: string, input: CheckInput): KnownFinding[] {
  const path = resolveTyped(input.config.host, typed);
  const { value } = orThrow(parseJson(orThrow(DISK.namedText(path, MAX_BASELINE_BYTES)), path, "invalid-baseline"));
  const findings = isFields(value) && Array.isArray(value.diagnostics) && value.diagnostics.map(toKnown);
  if (findings && findings.every((finding) => finding !== undefined)) return broughtHere(findings, input);
  const cause = value === undefined ? "The baseline is empty." : "The baseline is not the JSON output of check.";
  const hint = 'Make it with "skillroot check --json > FILE", in a run that does not read FILE.';
  throw new SkillrootError(2, diagnostic("invalid-baseline", path, cause, hint));
}

function toKnown(value: unknown): KnownFinding | undefined {
  if (!isFields(value) || typeof value.code !== "string" || typeof value.path !== "string") return undefined;
  const cause = causeOf({ message: String(value.message), hint: String(value.hint ?? "") });
  const subject = typeof value.subject === "string" ? quote(value.subject) : FIRST_QUOTED.exec(cause)?.[0];
  // On any platform, since the baseline may have been made on Windows.
  return { code: value.code, path: value.path.replaceAll("\\", "/"), subject };
}

/** Each known finding excuses one, so that a second of the same kind in the same file is new. */
export function knownAmong(fs: FileSystem, findings: Diagnostic[], baseline: KnownFinding[]): Diagnostic[] {
  if (baseline.length === 0) return [];
  const realPathOf = memoized((path) => fs.canonical(path));
  const keyOf = ({ code, path }: KnownFinding): string => `${code} ${realPathOf(path)}`;
  const left = groupBy(baseline, keyOf);
  return findings.filter((finding) => {
    const known = left.get(keyOf(finding)) ?? [];
    const subject = finding.subject && quote(finding.subject);
    const same = known.findIndex((other) => other.subject === subject);
    const index = same >= 0 ? same : known.findIndex((other) => !subject || !other.subject);
    return index >= 0 && known.splice(index, 1);
  });
}

/** The baseline with its paths as they would be on this machine. */
function broughtHere(baseline: KnownFinding[], { config: { fs, host }, project, sources }: CheckInput): KnownFinding[] {
  const { projectRoot, home = projectRoot } = project.layout.places;
  const outside = sources.filter(({ path, namedBy }) => namedBy && !isWithin(projectRoot, path))
    .map(({ path }) => fs.isFolder(path) ? path : dirname(path));
  const moved = new Map<string, string>();
  // Any of these folders may have moved. The likeliest comes first.
  for (const anchor of new Set([projectRoot, host.cwd, home, ...outside])) {
    const lost = [...new Set(baseline.map(({ path }) => path))].filter((path) => !moved.has(path));
    const from = formerPlace(fs, anchor, lost);
    for (const path of lost) {
      if (from && `${path}/`.startsWith(from)) moved.set(path, join(anchor, path.slice(from.length)));
    }
  }
  return baseline.map((known) => ({ ...known, path: moved.get(known.path) ?? known.path }));
}

/** Where `anchor` was: the start that, replaced by it, makes the most of `paths` exist. The shortest wins a tie. */
function formerPlace(fs: FileSystem, anchor: string, paths: string[]): string | undefined {
  const votes = new Map<string, number>();
  for (const path of paths) {
    for (const { index } of path.slice(0, LONGEST_START).matchAll(/\//g)) {
      const [start, rest] = [path.slice(0, index + 1), path.slice(index + 1)];
      // Every skill has a file of that name, so only its folder's name can tell.
      if (isSkillFileName(rest) && basename(start) !== basename(anchor)) continue;
      if (fs.exists(join(anchor, rest))) votes.set(start, (votes.get(start) ?? 0) + 1);
    }
  }
  return [...votes].sort(([a, forA], [b, forB]) => forB - forA || a.length - b.length)[0]?.[0];
}
