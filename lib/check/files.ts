/** Turns what loading found into files to check, each with how the agents in use read it. */

import { dirname, relative } from "node:path";
import { type AgentView, nameFromRoot } from "../explain/agent_views.ts";
import { fileTypeOf, type Reader } from "../fs/reader.ts";
import { SkillFolder } from "../load/bundled.ts";
import { type Entry, isItem, ofKind, type SkillEntry } from "../load/entry.ts";
import type { Layout } from "../load/layout.ts";
import { isFoundFile, walk } from "../load/walk.ts";
import { EVERY_FILE } from "../load/walk_rules.ts";
import { type FoundFile, frontmatterOf, placeName } from "../parse/dialect.ts";
import { blockIn, type Frontmatter } from "../parse/frontmatter.ts";
import { DISCARD, type Report, valueOf } from "../util/diagnostic.ts";
import { MAX_BUNDLED_FILE_BYTES, MAX_FILE_BYTES } from "../util/limits.ts";
import type { AgentName } from "../util/names.ts";
import { ancestors, withSlashes } from "../util/paths.ts";
import { byteLength } from "../util/text.ts";
import { groupBy, memoized } from "../util/values.ts";
import type { AgentReading, CheckedFile } from "./document.ts";
import { roleByPlace } from "./targets.ts";

/** The files that show that a project is set up for an agent. */
const OWN_FILES: Partial<Record<AgentName, RegExp>> = {
  pi: /\/\.r?pi\//,
  claude: /\/\.claude\/|\/CLAUDE(?:\.local)?\.md$/,
  codex: /\/\.(?:codex|agents)\/|\/AGENTS(?:\.override)?\.md$/,
  gemini: /\/\.gemini\/|\/GEMINI\.md$/,
  copilot: /\/\.github\//,
  cursor: /\/\.cursor\/|\/\.cursorrules$/,
  opencode: /\/\.opencode\//,
};

/** Most agents would read `AGENTS.md`, but only those that the project has files for count. The rest keep their own. */
export function inUse(views: AgentView[], root: string): { used: AgentView[]; all: AgentView[] } {
  const isOwn = (entry: Entry): boolean =>
    entry.kind === "instructions" && entry.importer
      ? isOwn(entry.importer)
      : !!OWN_FILES[entry.source.agent]?.test(`/${withSlashes(relative(root, entry.path))}`);
  const used = views.filter(({ entries, nested }) => entries.some((entry) => !nested.has(entry) && isOwn(entry)));
  const all = views.map((view) => {
    if (used.includes(view)) return view;
    const entries = view.entries.filter(isOwn);
    const paths = new Set(entries.map(({ path }) => path));
    return { ...view, entries, diagnostics: view.diagnostics.filter(({ path }) => paths.has(path)) };
  });
  return { used, all };
}

/** By real path. With a limit, `entries` are one agent's. */
export function readingsOf(entries: readonly Entry[], maxBytes?: number): [string, AgentReading][] {
  const imported = groupBy(ofKind(entries, "instructions"), ({ importer }) => importer?.realPath);
  // A file that lies wholly past the limit is skipped, and keeps its content.
  const loaded = entries.filter((it) => it.fate === "active" || (maxBytes && it.kind === "instructions" && it.content));
  const byFolder = groupBy(ofKind(loaded, "instructions"), ({ path }) => dirname(path));
  return loaded.map((entry) => {
    const { path, realPath, source: { agent } } = entry;
    if (entry.kind !== "instructions") return [realPath, { agent }];
    const imports = imported.get(realPath)?.map((it) => [it.realPath, it.content ? undefined : it.reason] as const);
    const above = ancestors(dirname(path)).slice(1).flatMap((folder) => byFolder.get(folder) ?? []);
    const sizeLimit = maxBytes
      ? { bytes: maxBytes, used: byteLength(above.map(({ content }) => content).join("")) }
      : undefined;
    return [realPath, {
      agent,
      globs: entry.globs,
      imports: entry.source.format?.imports && new Map(imports),
      sizeLimit,
    }];
  });
}

export function wasRead(entry: Entry): boolean {
  if (entry.kind === "instructions") return entry.content !== "" || entry.fate === "invalid";
  return entry.fate !== "alias" && (entry.fate !== "skipped" || entry.drift !== undefined);
}

/** Those of `entries` that were read. With `listsAll`, a skill has even the files that are not served. */
export function filesOfEntries(
  entries: readonly Entry[],
  layout: Layout,
  report: Report,
  listsAll: boolean,
): CheckedFile[] {
  const { config: { fs }, places: { projectRoot } } = layout;
  const items = entries.filter(isItem).filter(wasRead);
  const bundled = bundledBySkill(
    ofKind(items, "skill").filter(({ value, ownsFolder }) => ownsFolder && (value || listsAll)),
    (skill) => listsAll ? everyFileOf(skill, report) : new SkillFolder(skill, skill.source, layout).bundled(DISCARD),
  );
  const ofItems = items.map((entry): CheckedFile => {
    const { kind, fate, name, path, realPath, ownsFolder, source: { reader, dialect } } = entry;
    // An agent may list a command or a rule among its skills.
    const role = kind === "skill" && !ownsFolder ? roleByPlace(fs, path) : undefined;
    return {
      kind: role && role !== "other" ? role : kind,
      path,
      realPath,
      name,
      isUnparsed: fate === "invalid",
      frontmatter: dialect?.parseText ? undefined : lenientFrontmatter(entry, reader),
      dialect,
      bundled: bundled.get(path),
      read: (wanted) => reader.bytes(wanted, listsAll ? MAX_BUNDLED_FILE_BYTES : MAX_FILE_BYTES),
    };
  });
  const ofInstructions = ofKind(entries, "instructions").filter(wasRead)
    .map(({ path, realPath, fate, source: { reader, fileType = ".md" } }): CheckedFile => ({
      kind: "instructions",
      path,
      realPath,
      name: nameFromRoot(projectRoot, path),
      isUnparsed: fate === "invalid" || !/\.(?:md[cx]?|cursorrules)$/i.test(path),
      read: () => reader.bytes(path, MAX_FILE_BYTES, [fileType, ".md"]),
    }));
  return [...ofItems, ...ofInstructions];
}

/** A file that no agent loads from where it is, such as a plugin's command. It is judged by what its place says. */
export function fileByPlace(kind: CheckedFile["kind"], path: string, reader: Reader, root: string): CheckedFile {
  const types = [fileTypeOf(path), ".md"];
  const resolved = reader.fs.canonical(path);
  // Not even the name of a file that is refused may be told.
  const realPath = reader.refusal({ path, realPath: resolved }, types) ? path : resolved;
  const file = { kind, path, realPath, read: () => reader.bytes(path, MAX_FILE_BYTES, types) };
  if (kind === "instructions") return { ...file, name: nameFromRoot(root, path) };
  const found = { path, realPath: resolved, dir: dirname(path), size: 0, ownsFolder: false };
  return { ...file, name: placeName(found), isForgiven: true, frontmatter: lenientFrontmatter(found, reader) };
}

function lenientFrontmatter(file: FoundFile, reader: Reader): Frontmatter | undefined {
  const block = reader.start(file, (bytes, isWholeFile) => blockIn(bytes, isWholeFile, file.path));
  return valueOf(frontmatterOf(file.path, block, { reader, dialect: { isForgiving: true } }, true));
}

/** Each folder is walked once: a nested skill takes its files from the listing of the skill around it. */
function bundledBySkill(skills: SkillEntry[], list: (skill: SkillEntry) => { path: string }[]): Map<string, string[]> {
  const manifests = new Map(skills.map(({ dir, path }) => [dir, path]));
  const bundled = new Map<string, string[]>();
  const ownerOf: (folder: string) => string = memoized((folder) =>
    manifests.has(folder) ? folder : ownerOf(dirname(folder))
  );
  for (const skill of skills.toSorted((a, b) => a.dir.length - b.dir.length)) {
    for (const { path } of bundled.has(skill.path) ? [] : list(skill)) {
      const folder = ownerOf(dirname(path));
      const manifest = manifests.get(folder)!;
      if (!bundled.has(manifest)) bundled.set(manifest, []);
      if (path !== manifest) bundled.get(manifest)!.push(withSlashes(path.slice(folder.length + 1)));
    }
  }
  return bundled;
}

/** A stranger's skill could keep a script behind a dot name or an ignore file. */
function everyFileOf({ dir, source }: SkillEntry, report: Report): FoundFile[] {
  const items = walk(dir, { ...EVERY_FILE, skip: [".git"] }, source.reader);
  for (const item of items) if (!isFoundFile(item) && item.problem) report(item.problem);
  return items.filter(isFoundFile);
}
