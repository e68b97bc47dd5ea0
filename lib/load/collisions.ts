/** The collisions that nobody needs to hear of. Telling them takes reading files, so it comes after `resolve`. */

import { splitText } from "../parse/dialect.ts";
import type { Skill } from "../parse/skill.ts";
import { type Diagnostic, valueOf } from "../util/diagnostic.ts";
import { wants } from "./config.ts";
import { type Collision, isItem, type ItemEntry } from "./entry.ts";
import type { Layout } from "./layout.ts";
import type { Resolution } from "./resolve.ts";

export function withoutExpectedCollisions(
  { entries, diagnostics }: Resolution,
  layout: Layout,
  isAllowed: (loser: ItemEntry) => boolean = allowedInPack(layout),
): Resolution {
  const losers = entries.filter(({ fate }) => fate === "shadowed").filter(isItem);
  const expected = new Set(
    losers.filter((loser) => isAllowed(loser) || isIdenticalCopy(loser)).map(({ kind, path }) => `${kind} ${path}`),
  );
  const isExpected = ({ kind, loser }: Diagnostic & Partial<Collision>): boolean => expected.has(`${kind} ${loser}`);
  return { entries, diagnostics: diagnostics.filter((finding) => !isExpected(finding)) };
}

function allowedInPack({ config, pack }: Layout): (loser: ItemEntry) => boolean {
  const names = wants(config, "skills") ? pack?.allowlist() : undefined;
  return ({ name, source, winner }) => !!names?.has(name) && source.scope === "pack" && winner!.source.scope === "pack";
}

/** Each agent has keys and a format of its own, so the body decides, and for a skill what the listing says of it. */
function isIdenticalCopy(loser: ItemEntry): boolean {
  const { source, winner } = loser;
  // To opencode, an entry in its settings and a file of that name are one command.
  if (source.inline && source.agent === winner!.source.agent) return true;
  if (!source.mayRepeat || source === winner!.source) return false;
  if (hasLimits(loser) && !hasLimits(winner!)) return false;
  const [ours, theirs] = [loser, winner!].map(({ path, value, source: { reader, dialect } }) => {
    const text = valueOf(reader.text(path));
    const body = text && valueOf(splitText(text, path, dialect))?.body.replaceAll("{{args}}", "$ARGUMENTS");
    const fields = loser.kind === "skill" ? (value as Skill | undefined)?.frontmatter : undefined;
    return body && JSON.stringify([body, fields?.description, fields?.enabled, fields?.["disable-model-invocation"]]);
  });
  return ours !== undefined && ours === theirs;
}

function hasLimits(entry: ItemEntry): boolean {
  const subagent = entry.kind === "subagent" ? entry.value : undefined;
  return Boolean(subagent?.tools ?? subagent?.disallowedTools ?? subagent?.sandbox);
}
