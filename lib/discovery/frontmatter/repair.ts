/** Decides which top-level values YAML gets wrong, so that they can be taken as the author wrote them. */

import { isFields } from "../../core/values.ts";
import { type Entry, valueLines } from "./entries.ts";
import { parseYaml, YamlProblem } from "./yaml.ts";

const ONE_LINE_TEXT = ["name", "description"];
const BLOCK_HEADER = /^[>|][-+\d]{0,2}(?:\s+#.*)?$/;
/** A comment or an anchor after the colon: the value itself is on the lines below. */
const NO_INLINE_VALUE = /^(?:$|#|&\S+$)/;

/** The entry's value when parsed apart from the rest of the block, or a `YamlProblem`. */
function parseAlone(entry: Entry): unknown {
  const parsed = parseYaml(entry.lines.join("\n"), "as-written");
  return parsed instanceof YamlProblem || !isFields(parsed) ? parsed : Object.values(parsed)[0];
}

/** Text that YAML rejects, such as `Use when: ...`. Faults in real structure are left to be reported. */
function isRejectedText(entry: Entry, yaml: string): boolean {
  if (BLOCK_HEADER.test(entry.inline)) return false;
  if (NO_INLINE_VALUE.test(entry.inline) && entry.key !== "description") return false;
  const problem = parseAlone(entry);
  if (!(problem instanceof YamlProblem) || problem.reason.startsWith("duplicated")) return false;
  const alias = /^unidentified alias "(.*)"$/.exec(problem.reason);
  return !alias || !yaml.includes(`&${alias[1]}`);
}

/** One line of prose that happens to be a list or map, such as `[WIP]`. */
function isMisreadText(entry: Entry): boolean {
  if (!ONE_LINE_TEXT.includes(entry.key) || valueLines(entry).length !== 1) return false;
  const value = parseAlone(entry);
  return typeof value === "object" && value !== null && !(value instanceof YamlProblem);
}

/** A hint like `[file]` or `#123` is text whatever YAML makes of it. */
function isBareHint(entry: Entry): boolean {
  return entry.inline !== "" && typeof parseAlone(entry) !== "string";
}

export function entriesToTakeAsWritten(entries: Entry[], yaml: string, blockParses: boolean): Entry[] {
  return entries.filter((entry) => {
    if (entry.key === "argument-hint") return isBareHint(entry);
    return isMisreadText(entry) || (!blockParses && isRejectedText(entry, yaml));
  });
}

/** The block with those entries' values emptied. Line numbers stay as they were. */
export function withoutValues(yaml: string, entries: Entry[]): string {
  const lines = yaml.split("\n");
  for (const entry of entries) {
    lines.fill("", entry.lineIndex, entry.lineIndex + entry.lines.length);
    lines[entry.lineIndex] = `"${entry.key}": ""`;
  }
  return lines.join("\n");
}

/** Whether ` #` ends an unquoted value early. A line of its own that starts with `# ` is taken for a real comment. */
export function isCutByComment(entry: Entry): boolean {
  const lines = valueLines(entry).filter((line) => !/^#(?:\s|$)/.test(line));
  return !/^["'>|*]/.test(lines[0] ?? "") && lines.some((line) => /(?:^|[ \t])#/.test(line));
}
