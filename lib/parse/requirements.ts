/** What a skill says that it needs, under the keys of OpenClaw and of Hermes. Nothing is checked on this machine. */

import { splitList } from "../util/text.ts";
import { asList, booleanOf, type Fields, fieldsOf, isFields, textsOf } from "../util/values.ts";
import { strictJson } from "./json.ts";

/** What must be there, on the machine that runs the model's tools, for a skill to work. */
export interface Requirements {
  /** The systems that it works on, such as `macos`, `linux` and `windows`. It is empty if any will do. */
  os: string[];
  /** Programs that must all be installed. */
  programs: string[];
  /** Programs of which one is enough. */
  anyPrograms?: string[];
  /** Environment variables that must be set. */
  variables: string[];
}

/** OpenClaw's key in `metadata`, then those from its earlier names. */
const OPENCLAW_KEYS = ["openclaw", "moltbot", "clawdbot", "clawdis"];

/** The two agents spell systems differently, and a host should need to know one spelling. */
const SYSTEMS = new Map([
  ...["macos", "darwin", "mac", "osx"].map((name) => [name, "macos"] as const),
  ...["windows", "win32"].map((name) => [name, "windows"] as const),
  ["linux", "linux"],
]);

/** `undefined` if the skill names nothing. */
export function requirementsOf(written: Fields): Requirements | undefined {
  const { platforms, prerequisites, required_environment_variables: secrets, required_commands: commands } = written;
  const openclaw = openclawFields(written.metadata);
  if (!openclaw && !platforms && !prerequisites && !secrets && !commands) return undefined;

  const requires = fieldsOf(openclaw?.requires);
  const before = fieldsOf(prerequisites);
  const os = [
    ...namesIn(openclaw?.os).map((name) => SYSTEMS.get(name.toLowerCase()) ?? name),
    // Other authors use `platforms` for agents or web sites, which must not read as a system that no host has.
    ...namesIn(platforms).flatMap((name) => SYSTEMS.get(name.toLowerCase()) ?? []),
  ];
  const choices = namesIn(requires.anyBins);
  const programs = namesIn(requires.bins, before.commands, commands, choices.length === 1 ? choices : []);
  const variables = namesIn(requires.env, before.env_vars, secrets);
  if (os.length + programs.length + choices.length + variables.length === 0) return undefined;
  return { os: [...new Set(os)], programs, ...choices.length > 1 && { anyPrograms: choices }, variables };
}

function openclawFields(metadata: unknown): Fields | undefined {
  // OpenClaw takes `metadata` as JSON, which some authors put in quotes.
  const fields = typeof metadata === "string" ? strictJson(metadata) : metadata;
  if (!isFields(fields)) return undefined;
  const key = OPENCLAW_KEYS.find((key) => fields[key]);
  return key ? fieldsOf(fields[key]) : undefined;
}

/** Each list is of names, or of records with a `name`, or is one text with commas. */
function namesIn(...lists: unknown[]): string[] {
  const nameOf = (item: unknown): unknown => isFields(item) ? !booleanOf(item.optional) && item.name : item;
  return [...new Set(textsOf(lists.flatMap((list) => asList(list)).map(nameOf)).flatMap(splitList))];
}
