/** Every agent, by name. */

import type { Profile, Profiles } from "../load/profile.ts";
import { type AgentName, agentsOf, isAuto } from "../util/names.ts";
import { withProjectSetUp } from "./auto.ts";
import { claude } from "./claude/profile.ts";
import { codex } from "./codex/profile.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode/profile.ts";
import { findPack } from "./pi/pack.ts";
import { pi } from "./pi/profile.ts";
import { borrowedSources } from "./skill_folders.ts";

const BY_NAME: Record<AgentName, Profile> = { pi, claude, codex, gemini, copilot, opencode, cursor };

export const PROFILES: Profiles = (context) => {
  const agents = agentsOf(context.options);
  const configs = new Map(agents.map((agent) => [agent, BY_NAME[agent](context)]));
  if (isAuto(context.options)) configs.set("pi", withProjectSetUp(context, configs.get("pi")!, BY_NAME));
  if (configs.has("pi")) return configs;
  // pi's profile has places for what `--also` and `--pack` add. Any other set-up gets them last.
  const last = configs.get(agents.at(-1)!)!;
  const { pack, sources } = findPack(context, false);
  const borrowed = [...borrowedSources(context, "project"), ...borrowedSources(context, "user"), ...sources];
  return configs.set(agents.at(-1)!, { ...last, pack, sources: [...last.sources, ...borrowed] });
};
