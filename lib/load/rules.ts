/** Rules: instruction files whose frontmatter may tie them to the files that match some globs. */

import { type FileGlobs, GLOB_LIMITS, isGlobWithinLimits, splitGlobs } from "../match/glob.ts";
import { blockOf, bodyOf, type FrontmatterBlock, lineOfKey, parseFrontmatter } from "../parse/frontmatter.ts";
import { type Diagnostic, diagnostic, Failure, type Report, valueOf } from "../util/diagnostic.ts";
import { quote } from "../util/text.ts";
import { textsOf } from "../util/values.ts";
import type { RuleStyle } from "./profile.ts";

/** What an instruction file's text comes to. */
export type InstructionText = { content: string; globs?: FileGlobs } | { reason: string } | { problem: Diagnostic };

export function parseRule(
  text: string,
  path: string,
  style: RuleStyle & { base: string },
  report: Report,
): InstructionText {
  const content = style.tidy?.(bodyOf(text)).trim() ?? bodyOf(text);
  const block = blockOf(text, path);
  const parsed = block instanceof Failure
    ? block
    : parseFrontmatter(style.dropsBrokenFrontmatter ? block : withGlobsQuoted(block));
  if (parsed instanceof Failure && parsed.diagnostic.code !== "no-frontmatter") {
    if (!style.dropsBrokenFrontmatter) return { problem: parsed.diagnostic };
    report(parsed.diagnostic);
  }
  const written = valueOf(parsed)?.written ?? {};
  const globs = textsOf(written[style.key]).flatMap(splitGlobs);
  const decision = style.decide?.(written, globs.length > 0);
  if (typeof decision === "string") return { reason: decision };
  const isAlways = decision || globs.every((glob) => style.everything?.includes(glob));
  if (isAlways || parsed instanceof Failure) return { content };

  const refused = globs.find((glob) => !isGlobWithinLimits(glob));
  if (refused !== undefined) {
    const cause = `The glob ${quote(refused)} is past the limit of ${GLOB_LIMITS}, and matches nothing.`;
    report(diagnostic("too-large", path, cause, "Simplify it.", lineOfKey(parsed.block, style.key)));
  }
  const patterns = globs.map((glob) => style.respell?.(glob) ?? glob);
  return { content, globs: { patterns, base: style.base, ignoresCase: style.ignoresCase } };
}

/** People leave a glob unquoted in a list, where YAML takes its `*` for an alias. */
function withGlobsQuoted(block: FrontmatterBlock): FrontmatterBlock {
  const yaml = block.yaml.replace(/^([ \t]*- +)([*{!].*)$/gm, (_, dash, glob) => dash + JSON.stringify(glob.trimEnd()));
  return { ...block, yaml };
}
