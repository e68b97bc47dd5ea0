/** Of opencode's rules the last that matches wins, so one may gain force by only moving. */

import { identityOf, type Sighting } from "./abilities.ts";

interface OrderedRule {
  sighting: Sighting;
  /** The keys that lead to its list, and then its tool and its pattern. */
  list: string;
  wildcards: string[];
  leeway: number;
}

/** Past this, every rule that has moved and permits anything counts. */
const MOST_RULES_PAIRED = 1000;

/** The rules that now stand after a stricter one which used to overrule them. Both lists are in the file's order. */
export function overtakingRules(was: Sighting[], is: Sighting[]): Sighting[] {
  const earlier = new Map(was.map((it, at) => [identityOf(it), at]));
  const rules = is.flatMap((sighting) => {
    const [rule, wasAt] = [orderedRule(sighting), earlier.get(identityOf(sighting))];
    return rule && wasAt !== undefined ? { ...rule, wasAt } : [];
  });
  let latest = -1;
  return rules.filter((rule, at) => {
    latest = Math.max(latest, rule.wasAt);
    if (rule.wasAt === latest || rule.leeway === 0) return false;
    return rules.length > MOST_RULES_PAIRED ||
      rules.slice(0, at).some((it) => it.wasAt > rule.wasAt && it.leeway < rule.leeway && mayOverlap(it, rule));
  }).map(({ sighting }) => sighting.kind === "restriction" ? { ...sighting, kind: "permission" } : sighting);
}

function orderedRule(sighting: Sighting): OrderedRule | undefined {
  const { kind, keys = [], leeway = kind === "restriction" ? 0 : Infinity } = sighting;
  const start = keys[0] === "agent" ? 3 : 1;
  if (keys[start - 1] !== "permission" && keys[start - 1] !== "tools") return undefined;
  const [tool, pattern = "*"] = keys.slice(start).map(String);
  return tool ? { sighting, list: String(keys.slice(0, start)), wildcards: [tool, pattern], leeway } : undefined;
}

/** Two wildcards match nothing in common if they differ before the first `*` or `?` of either. */
function mayOverlap(one: OrderedRule, other: OrderedRule): boolean {
  const covers = (wildcard: string, name: string): boolean =>
    /[*?]/.test(wildcard) ? name.startsWith(wildcard.split(/ ?[*?]/, 1)[0]) : name === wildcard;
  return one.list === other.list &&
    one.wildcards.every((it, at) => covers(it, other.wildcards[at]) || covers(other.wildcards[at], it));
}
