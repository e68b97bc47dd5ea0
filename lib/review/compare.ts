/** What differs between two checkouts. It starts from every byte, and takes away only what is known to be harmless. */

import { Buffer } from "node:buffer";
import { basename, isAbsolute } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { strictJson } from "../parse/json.ts";
import type { KeyPath } from "../parse/positions.ts";
import { Failure, valueOf } from "../util/diagnostic.ts";
import type { AgentName } from "../util/names.ts";
import { compareText } from "../util/text.ts";
import { appendTo, type Fields } from "../util/values.ts";
import { type Ability, EVERY_TOOL, identityOf, type Sighting, sightingsIn, toAbility } from "./abilities.ts";
import type { Checkout } from "./checkout.ts";
import { type KeyChange, keyChanges } from "./key_changes.ts";
import { contentOf, type Part, type PartKind } from "./part.ts";
import { overtakingRules } from "./rule_order.ts";

/** What else is so of a changed file. One that is `unreadable` counts as changed, since nobody can say that it is not. */
export const CHANGE_NOTES = ["unreadable", "invalid", "repeated-key", "link", "mode", "private"] as const;
export type ChangeNote = typeof CHANGE_NOTES[number];

/** A part of a set-up that differs between two checkouts. */
export interface SetupChange {
  kind: PartKind;
  name: string;
  /** In the other checkout, if it was removed. */
  path: string;
  change: "added" | "removed" | "changed";
  /** Those that read it, before or after. */
  agents: AgentName[];
  /** Of a changed skill, the files that differ, from its folder. */
  files?: string[];
  /** Of a `file`, the settings, skill or command that leads to it. */
  namedBy?: string;
  /** Of a settings file, or of the frontmatter of a file that was changed. */
  keys?: KeyChange[];
  notes?: ChangeNote[];
}

/** One file, as each checkout has it. */
interface Versions {
  old?: Part;
  now?: Part;
}

const EXECUTABLE = 0o100;

export function compare(before: Checkout, after: Checkout): { changes: SetupChange[]; abilities: Ability[] } {
  const places = [...new Set([...before.parts.keys(), ...after.parts.keys()])].sort(compareText);
  const compared = places.map((place) => {
    const [old, now] = [before.parts.get(place), after.parts.get(place)];
    const isPlain = (now ?? old)!.kind === "file" && !(now ?? old)!.skill && !isAbsolute(place);
    const files = isPlain
      ? { old: old ?? before.plainPartAt(place), now: now ?? after.plainPartAt(place) }
      : { old, now };
    return { old, now, change: changeOf(files, before, after) };
  });

  // What has only moved brings nothing new.
  const nameOf = ({ kind, owner, file }: Part): string => JSON.stringify([kind, owner.name, file.name]);
  const gone = new Map(compared.flatMap(({ old, now }) => old && !now ? [[nameOf(old), old] as const] : []));
  const abilities = compared.flatMap(({ old, now, change }) => {
    if (!change && old?.kind === now?.kind && old?.mayRun === now?.mayRun && old?.isInCommand === now?.isInCommand) {
      return [];
    }
    return newAbilities({ old: old ?? gone.get(nameOf(now!)), now }, before, after);
  });
  return { changes: withSkillsWhole(compared), abilities };
}

function changeOf({ old, now }: Versions, before: Checkout, after: Checkout): SetupChange | undefined {
  const { kind, file: { name, path } } = now ?? old!;
  const sides = [old, now].filter((part) => part !== undefined);
  const contents = sides.map(contentOf);
  const isPrivate = sides.some((part) => part.isPrivate);
  const isSettings = sides.some((part) => part.kind === "settings");
  const facts: Record<ChangeNote, boolean | undefined> = {
    "unreadable": contents.some((content) => content instanceof Failure),
    "invalid": !!now?.document?.problem && !(contents.at(-1) instanceof Failure),
    "repeated-key": isSettings && sides.some(({ document }) => document?.repeat),
    "link": old && now ? before.realPlaceOf(old) !== after.realPlaceOf(now) : now && isLink(now),
    "mode": old && now && isExecutable(old) !== isExecutable(now),
    "private": isPrivate,
  };
  const [was, is] = contents.map((content) => Buffer.from(valueOf(content) ?? []));
  const isSameFile = old && now && !facts.unreadable && !facts.link && !facts.mode;
  const hasSameReaders = kind === "file" || isSettings || old?.agents.join() === now?.agents.join();
  if (isSameFile && hasSameReaders && was.equals(is)) return undefined;

  const hasKeys = (isSettings || (old && now)) && sides.every(({ document }) => document && !document.problem);
  const keys = hasKeys ? keyChanges(old?.document, now?.document, !isPrivate) : [];
  const hasSameValue = isSettings && hasKeys && keys.length === 0 && !facts["repeated-key"] &&
    isDeepStrictEqual(old?.document?.value, now?.document?.value);
  if (isSameFile && hasSameValue && [was, is].every((bytes) => isPlainlyWritten(path, bytes))) return undefined;

  const notes = CHANGE_NOTES.filter((note) => facts[note]);
  const namedBy = now?.namedBy ?? old?.namedBy;
  return {
    kind,
    name,
    path,
    change: !old ? "added" : !now ? "removed" : "changed",
    agents: [...new Set([...now?.agents ?? [], ...old?.agents ?? []])],
    ...kind === "skill" && old && now && { files: was.equals(is) && isSameFile ? [] : [basename(path)] },
    ...namedBy && { namedBy },
    ...keys.length > 0 && { keys },
    ...notes.length > 0 && { notes },
  };
}

/** A comment, a last comma or a byte order mark can make an agent drop a whole file, and its restrictions with it. */
function isPlainlyWritten(path: string, bytes: Buffer): boolean {
  const text = bytes.toString();
  return /\.json$/i.test(path) ? strictJson(text) !== undefined : !text.startsWith("\ufeff");
}

function isLink({ file: { path, source } }: Part): boolean {
  return source.reader.fs.isLink(path);
}

function isExecutable({ file: { path, source } }: Part): boolean {
  return ((valueOf(source.reader.fs.stat(path))?.mode ?? 0) & EXECUTABLE) !== 0;
}

/** The files that a skill bundles are told of with the skill. Settings among them keep a row for their keys. */
function withSkillsWhole(compared: (Versions & { change?: SetupChange })[]): SetupChange[] {
  const bundled = new Map<Part, SetupChange[]>();
  for (const { old, now, change } of compared) {
    const { skill } = now ?? old!;
    if (skill && change) appendTo(bundled, skill, change);
  }
  return compared.flatMap(({ old, now, change }) => {
    const part = now ?? old!;
    if (part.skill) return change && part.kind === "settings" ? change : [];
    const inside = old && now ? [...bundled.get(now) ?? [], ...bundled.get(old) ?? []] : [];
    if (inside.length === 0) return change ?? [];
    const { kind, agents, file: { name, path } } = part;
    const own: SetupChange = change ?? { kind, name, path, change: "changed", agents: [...agents], files: [] };
    const notes = CHANGE_NOTES.filter((note) => [own, ...inside].some(({ notes }) => notes?.includes(note)));
    const files = [...own.files!, ...inside.filter(({ kind }) => kind === "file").map(({ name }) => name)];
    return { ...own, files, ...notes.length > 0 && { notes } };
  });
}

function newAbilities({ old, now }: Versions, before: Checkout, after: Checkout): Ability[] {
  const was = old ? sightingsIn(old, before.project) : [];
  const is = now ? sightingsIn(now, after.project) : [];
  const [known, kept] = [was, is].map((sightings) => new Set(sightings.map(identityOf)));
  const isGranted = ({ kind, subagent }: Sighting): boolean =>
    kind === "tool" && known.has(identityOf({ kind, subagent, detail: EVERY_TOOL }));
  const gained = is.filter((it) => it.kind !== "restriction" && !known.has(identityOf(it)) && !isGranted(it));

  // A skill or subagent that is gone needs no restriction, and what private settings hold is not known.
  const canLift = old && (now ? !now.isPrivate : (old.kind === "settings" || old.kind === "file") && !old.skill);
  const replaced = new Set(gained.filter(({ kind }) => kind === "permission").map(({ keys }) => String(keys)));
  const leeways = new Map(
    is.filter(({ kind }) => kind === "restriction").map((it) => [String(it.keys), it.leeway ?? 0]),
  );
  const isTightened = ({ keys, leeway = 0 }: Sighting): boolean => (leeways.get(String(keys)) ?? Infinity) < leeway;
  const isLifted = (it: Sighting): boolean =>
    it.kind === "restriction" && !kept.has(identityOf(it)) && !replaced.has(String(it.keys)) && !isTightened(it) &&
    (!it.goesWithParent || holds(now?.document?.value, it.keys!.slice(0, -1)));
  const lifted = (canLift ? was.filter(isLifted) : []).map((it) => toAbility(now ?? old!, placedIn(now, it)));
  return [...[...gained, ...overtakingRules(was, is)].map((it) => toAbility(now!, it)), ...lifted];
}

function holds(whole: unknown, keys: KeyPath): boolean {
  return keys.reduce((value, key) => (value as Fields | undefined)?.[key], whole) !== undefined;
}

/** A restriction that is gone is shown where it would be. */
function placedIn(part: Part | undefined, sighting: Sighting): Sighting {
  const document = part?.document;
  return document ? { ...sighting, line: document.source.locate(document.spanOf(sighting.keys!)).line } : sighting;
}
