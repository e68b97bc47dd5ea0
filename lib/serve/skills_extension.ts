/**
 * `skills/list`, `skills/get` and `skill://` resources, fed from the catalog.
 *
 * A client checks each resource against its digest, so nothing can be dropped from one. A text with hidden characters
 * is refused instead.
 */

import { Buffer } from "node:buffer";
import { join } from "node:path";
import { unescape } from "node:querystring";
import { ProtocolError, ProtocolErrorCode, type Resource } from "@modelcontextprotocol/server";
import {
  type Skill as PublishedSkill,
  SKILL_LIMITS,
  skillEntry,
  SkillsExtension,
  type SkillSource,
} from "@modelcontextprotocol/server/ext/skills";
import type { LiveCatalog } from "../catalog/live_catalog.ts";
import type { Catalog } from "../load/catalog.ts";
import { SKILL_FILE } from "../parse/dialect.ts";
import { blockOf, bodyOf, parseFrontmatter } from "../parse/frontmatter.ts";
import { isVisible, type Skill } from "../parse/skill.ts";
import { diagnostic, Failure, failure, orReport, orThrow, type Report } from "../util/diagnostic.ts";
import { digestOf } from "../util/digest.ts";
import { hiddenBytesRefusal, hiddenTextFinding } from "../util/hidden_text.ts";
import { MAX_COMPATIBILITY_LENGTH, MAX_DESCRIPTION_LENGTH } from "../util/limits.ts";
import { inertText } from "../util/markup.ts";
import { jsonLine } from "../util/print_json.ts";
import { reasonFor } from "../util/system_error.ts";
import { compareText, decodeText, exactText, firstCharacters } from "../util/text.ts";
import { type Fields, isFields } from "../util/values.ts";
import { mimeTypeOf, skillUri } from "./tool.ts";

/** By real path, so that a file with many links to it is read once. */
type KnownSums = Map<string, { digest: string; size: number }>;

const PAGE_SIZE = 250;
/** A plugin's name may come first. */
const PUBLISHABLE_NAME = /^(?:\w[\w.-]*:)?(?=.{1,64}$)[a-z\d]+(?:-[a-z\d]+)*$/;

export function listResources(catalog: Catalog): Resource[] {
  const published = catalog.skills.filter((skill) => isVisible(skill) && PUBLISHABLE_NAME.test(skill.name));
  return published.map(({ name, description }) => (
    { uri: skillUri(name, SKILL_FILE), name, description: inertText(description), mimeType: "text/markdown" }
  ));
}

export function skillsExtension(live: LiveCatalog, report: Report, resources: () => Resource[]): SkillsExtension {
  /** Later pages follow the order of the first, so that none repeats or skips a skill. */
  let order: string[] | undefined;

  const source: SkillSource = {
    async list({ cursor }) {
      if (cursor !== undefined && !/^\d+$/.test(cursor)) {
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, "The cursor is not one that this server gave.");
      }
      const catalog = cursor === undefined ? live.current() : live.recent();
      const byName = new Map(catalog.skills.filter(isVisible).map((skill) => [skill.name, skill]));
      const names = order = (cursor !== undefined && order) || [...byName.keys()];
      const start = Number(cursor ?? 0);
      const next = start + PAGE_SIZE;
      const skills = [];
      const known: KnownSums = new Map();
      for (const skill of names.slice(start, next).flatMap((name) => byName.get(name) ?? [])) {
        skills.push(await publishedEntry(catalog, skill, report, known));
      }
      return {
        skills: skills.filter((entry) => entry !== undefined),
        ...next < names.length && { nextCursor: `${next}` },
      };
    },

    async get(uri) {
      const target = locate(live, uri);
      return target?.file === SKILL_FILE ? await publishedEntry(target.catalog, target.skill, report) : undefined;
    },

    async read(uri) {
      const target = locate(live, uri);
      const bytes = target && await bytesOf(target.catalog, target.skill, target.file);
      if (!bytes) return undefined;
      const text = exactText(bytes);
      const path = join(target.skill.dir, target.file);
      orThrow(text === undefined ? hiddenBytesRefusal(path, bytes) : withNothingHidden(text, path));
      return { ...text === undefined ? { bytes } : { text }, mimeType: mimeTypeOf(target.file, text !== undefined) };
    },

    listResources: () => Promise.resolve(resources()),
  };
  return new SkillsExtension({ source });
}

/** A URI is `skill://NAME/FILE`, or else `skill://PLUGIN/NAME/FILE`. */
function locate(live: LiveCatalog, uri: string): { catalog: Catalog; skill: Skill; file: string } | undefined {
  const parts = /^skill:\/\/([^/]+\/.+)$/.exec(uri)?.[1].split("/").map((part) => unescape(part));
  if (!parts) return undefined;
  const find = (catalog: Catalog, partsOfName: number): ReturnType<typeof locate> => {
    const [name, file] = [parts.slice(0, partsOfName).join(":"), parts.slice(partsOfName)];
    const skill = catalog.skills.find((skill) => skill.name === name);
    return skill && isVisible(skill) && file.length > 0 ? { catalog, skill, file: file.join("/") } : undefined;
  };
  const catalog = live.forSkill(find(live.recent(), 2)?.skill.name ?? parts[0]);
  return find(catalog, 2) ?? find(catalog, 1);
}

function withNothingHidden(text: string, path: string): string | Failure {
  const cause = "The text has invisible characters that a model would read, so it is not served as a resource.";
  return hiddenTextFinding(path, text) ? failure("hidden-text", path, cause, "Delete them.") : text;
}

async function bytesOf({ store }: Catalog, skill: Skill, file: string): Promise<Uint8Array | undefined> {
  if (file !== SKILL_FILE) return orThrow(store.bundledBytes(skill.path, file));
  return orThrow(await publishedManifest(skill, orThrow(store.bytes(skill.path)))).bytes;
}

/** A skill's list of files is complete, or says that it is no list. */
async function publishedEntry(
  { store }: Catalog,
  skill: Skill,
  report: Report,
  known: KnownSums = new Map(),
): Promise<PublishedSkill | undefined> {
  const own = orReport(store.bytes(skill.path), report);
  const manifest = own && orReport(await publishedManifest(skill, own), report);
  if (!manifest) return undefined;

  let isComplete = true;
  const reportGap: Report = (finding) => {
    // A link that leads nowhere is no file of the skill's, nor is an ignored one, and the other digests still hold.
    isComplete &&= finding.code === "broken-link" || finding.code === "ignored-files";
    report(finding);
  };
  const resources = manifest.entry.resources as Exclude<PublishedSkill["resources"], "dynamic">;
  let total = manifest.bytes.length;
  for (const file of store.bundledFiles(skill.path, reportGap)) {
    const bytes = known.has(file.realPath) ? undefined : orReport(store.fileBytes(skill.path, file), reportGap);
    if (bytes) known.set(file.realPath, { digest: digestOf(bytes), size: bytes.length });
    const sum = known.get(file.realPath);
    if (sum) resources.push({ uri: skillUri(skill.name, file.name), ...sum });
    total += sum?.size ?? 0;
  }
  if (resources.length > SKILL_LIMITS.files || total > SKILL_LIMITS.bytes) {
    const cause = `A client of the skills extension may refuse a skill of over ${SKILL_LIMITS.files} files or ` +
      `${SKILL_LIMITS.bytes / 2 ** 20} MiB, as this is.`;
    report(diagnostic("too-large", skill.dir, cause, "Move what the model does not need out of its folder."));
  }
  return { ...manifest.entry, resources: isComplete ? resources.sort((a, b) => compareText(a.uri, b.uri)) : "dynamic" };
}

interface PublishedManifest {
  bytes: Uint8Array;
  /** As yet, it lists this one file. */
  entry: PublishedSkill;
}

/**
 * Clients verify a `SKILL.md` against the specification, which is stricter than loading, and against its entry, which
 * is JSON and has no `1.10`. So a file that would be refused or misread is published with conforming frontmatter over
 * its own body, and its digest is of those bytes.
 */
async function publishedManifest(skill: Skill, original: Uint8Array): Promise<PublishedManifest | Failure> {
  const written = writtenFields(skill, original);
  const text = decodeText(original, skill.path);
  if (text instanceof Failure) return text;
  // An escape in YAML can spell a hidden character too.
  const checked = withNothingHidden(`${text}\n${jsonLine(written)}`, skill.path);
  if (checked instanceof Failure) return checked;
  const asItIs = await verified(skill, original);
  if (!(asItIs instanceof Failure) && arrivesIntact(asItIs.entry, written)) return asItIs;
  return verified(skill, Buffer.from(`---\n${conformingFrontmatter(skill, written)}---\n${bodyOf(text)}\n`));
}

function verified({ name, path }: Skill, bytes: Uint8Array): Promise<PublishedManifest | Failure> {
  return skillEntry(name.replace(":", "/"), { [SKILL_FILE]: bytes }).then((entry) => ({ bytes, entry }), (error) => {
    const cause = `The skills extension cannot publish this skill, though the tools serve it: ${reasonFor(error)}.`;
    return failure("unpublished", path, cause, "Repair its frontmatter. A name may hold only a-z, 0-9 and hyphens.");
  });
}

/** On its way out, a number is spelled afresh and a lone surrogate is replaced. */
function arrivesIntact({ frontmatter }: PublishedSkill, written: Fields): boolean {
  return jsonLine(keepingSpelling(frontmatter, written)) === JSON.stringify(frontmatter);
}

/** JSON values are YAML too, and need no judgement about quoting. */
function conformingFrontmatter(skill: Skill, written: Fields): string {
  const asText = (value: unknown): string => typeof value === "string" ? value : jsonLine(value);
  const { metadata, compatibility } = written;
  const fields = {
    ...keepingSpelling(skill.frontmatter, written) as Fields,
    name: skill.name.split(":").at(-1),
    description: firstCharacters(skill.description, MAX_DESCRIPTION_LENGTH),
    compatibility: compatibility ? firstCharacters(asText(compatibility), MAX_COMPATIBILITY_LENGTH) : undefined,
    metadata: isFields(metadata) ? mapValues(metadata, asText) : undefined,
  };
  return Object.entries(fields).filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${jsonLine(key)}: ${jsonLine(value)}\n`).join("");
}

/** The frontmatter with numbers as the text that was typed, which a catalog does not keep. */
function writtenFields({ path, frontmatter }: Skill, original: Uint8Array): Fields {
  const block = blockOf(original, path);
  const parsed = block instanceof Failure ? block : parseFrontmatter(block);
  return parsed instanceof Failure ? frontmatter : parsed.written;
}

/** A number that would be printed otherwise than it was typed, such as `1.10` or `007`, becomes that text. */
function keepingSpelling(parsed: unknown, written: unknown): unknown {
  if (typeof parsed === "number" && typeof written === "string") {
    return `${parsed}` === written && Math.abs(parsed) <= Number.MAX_SAFE_INTEGER ? parsed : written;
  }
  if (Array.isArray(parsed) && Array.isArray(written)) {
    return parsed.map((item, index) => keepingSpelling(item, written[index]));
  }
  if (!isFields(parsed) || !isFields(written)) return parsed;
  // A key may be a number too.
  return mapValues(written, (value, key) => Object.hasOwn(parsed, key) ? keepingSpelling(parsed[key], value) : value);
}

function mapValues(fields: Fields, change: (value: unknown, key: string) => unknown): Fields {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, change(value, key)]));
}
