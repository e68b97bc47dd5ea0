/** `skillroot.json`. A clone supplies it, so only its `check` object counts, and only for `check`. */

import { join } from "node:path";
import { coversAny, isGlobWithinLimits } from "../match/glob.ts";
import { optionError } from "../options/check.ts";
import { optionRow, type OptionValues } from "../options/table.ts";
import { objectOf, TEXTS } from "../options/values.ts";
import { parseJson } from "../parse/json.ts";
import { orThrow } from "../util/diagnostic.ts";
import { MAX_MATCHING_STEPS } from "../util/limits.ts";
import { type Fields, textsOf } from "../util/values.ts";
import { WorkBudget } from "../util/work_budget.ts";
import type { CheckInput } from "./load.ts";

export interface CheckSettings {
  select: Set<string>;
  mute: string[];
  /** Takes a real path. */
  ignores(path: string): boolean;
  maxPromptTokens?: number;
}

const SETTINGS_TYPE = objectOf({
  check: {
    help: "how the project is checked",
    value: objectOf({
      select: optionRow("select"),
      mute: optionRow("mute"),
      ignore: { value: TEXTS, help: "globs of files that are not checked" },
      maxPromptTokens: optionRow("maxPromptTokens"),
    }, "closed"),
  },
}, "open");

/** With the flags added. A broken file ends the run, since it may have held a ceiling. */
export function readCheckSettings(
  { project, isForeign }: CheckInput,
  flags: Pick<OptionValues, "select" | "maxPromptTokens">,
): CheckSettings {
  const { trust, places } = project.layout;
  const path = join(project.root, "skillroot.json");
  // A stranger's skill that is named from outside, or any upload, may not say how it is checked.
  const isStrangers = isForeign && !(places.isInRepository && project.fs.isOnDisk(path));
  const text = isStrangers ? "" : orThrow(trust.project.optionalText(path) ?? "");
  const { value = {}, lines } = orThrow(parseJson(text, path, "invalid-options"));
  const fault = SETTINGS_TYPE.faultIn(value);
  if (fault) throw optionError(fault, path, lines.get("check"), "setting");
  const { select, mute, ignore, maxPromptTokens } = ((value as Fields).check ?? {}) as Fields;
  const globs = textsOf(ignore).filter(isGlobWithinLimits);
  // Past a limit nothing more is ignored, so nothing goes unchecked.
  const budget = new WorkBudget(MAX_MATCHING_STEPS);
  return {
    select: new Set([...flags.select ?? [], ...textsOf(select)]),
    mute: textsOf(mute),
    ignores: (file) => globs.length > 0 && coversAny({ patterns: globs, base: trust.realRoot }, [file], budget),
    maxPromptTokens: flags.maxPromptTokens ?? (typeof maxPromptTokens === "number" ? maxPromptTokens : undefined),
  };
}
