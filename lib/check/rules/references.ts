/** Files that a text sends the model to, and that are not there. */

import { dirname } from "node:path";
import { unescape } from "node:querystring";
import { isSkillPath } from "../../parse/dialect.ts";
import type { Inline } from "../../parse/markdown.ts";
import { MAX_FINDINGS } from "../../util/limits.ts";
import { quote } from "../../util/text.ts";
import { memoized } from "../../util/values.ts";
import { type CheckedFile, isOfSkill, type Rule } from "../document.ts";
import {
  asCommitted,
  EXAMPLE_NAME,
  EXAMPLE_WORDS,
  HAS_ENDING,
  introductionOf,
  isAbsent,
  isFoundIn,
  isShellBlock,
  leadOf,
  NOT_MEANT,
  outsideExamples,
  PLACEHOLDERS,
  projectFoldersOf,
} from "../mentions.ts";
import { foldersOf, withinRepository } from "../places.ts";
import type { Project } from "../project.ts";

/** A scheme, an absolute or home path, or something yet to be filled in. */
const NOT_RELATIVE = /^(?:[a-z][a-z\d+.-]*:|[/\\~@]|www\.)|[{$<>*|"'`[]/i;
/** What stands for a link in an example. */
const EXAMPLE_LINK = /^(?:(?:[\w-]*[-_])?(?:url|link)|file(?:_?name|_?path)?|path|\.{3}|…)$|(?:^|\/)path\/to\//i;
/** What the model copies into a project, where its links may well hold, and what only tells of the past. */
const NOT_FOLLOWED = /(?:^|\/)assets\/|template|example|sample|changelog/i;

export const brokenReference: Rule = {
  code: "broken-reference",
  why: "A model follows the link, finds nothing, and goes on without what the file would have told it.",
  reads: ["skill", "template", "subagent", "instructions", "bundled"],
  *find(document, project) {
    if (!/\]\(|\]:|(?:href|src) ?=/i.test(document.text)) return;
    const file = asCommitted(document.file, project);
    if (file.skill && NOT_FOLLOWED.test(file.name)) return;
    const isDead = memoized((path) => leadsNowhere(path, file, project));
    // A file's name may have a `#` in it.
    const isBroken = (link: string): boolean =>
      isDead(pathOf(link)) && !isFoundIn(project.fs, [dirname(file.path)], [link]);
    const labels = new Set<string>();
    const definitions = new Map<string, Inline>();
    const broken: Inline[] = [];
    for (const inline of outsideExamples(document)) {
      const { kind, text, label = "" } = inline;
      if (kind === "reference") labels.add(text);
      else if (kind === "definition" && !definitions.has(label)) definitions.set(label, inline);
      else if (kind === "link" && isBroken(text) && broken.push(inline) > MAX_FINDINGS) break;
    }
    // A link by reference is repaired at its definition. `[Note]: optional` parses as one, and was never meant so.
    for (const [label, link] of definitions) {
      if ((labels.has(label) || HAS_ENDING.test(pathOf(link.text))) && isBroken(link.text)) broken.push(link);
    }
    // A file that the text says to make is linked to again, where it is used.
    const excused = new Set(
      broken.filter(({ offset }) => NOT_MEANT.test(leadOf(document, offset))).map(({ text }) => text),
    );
    for (const link of broken.filter(({ text }) => !excused.has(text))) {
      const subject = pathOf(link.text);
      const hint = "Add the file, or correct the link.";
      yield { cause: `The link to ${quote(subject)} leads to no file.`, hint, at: link, subject };
    }
  },
};

function leadsNowhere(destination: string, file: CheckedFile, project: Project): boolean {
  const [placeholder = /^/, foldersFor] = PLACEHOLDERS.find(([pattern]) => pattern.test(destination)) ?? [];
  const path = destination.replace(placeholder, "");
  if (path === "" || NOT_RELATIVE.test(path) || EXAMPLE_LINK.test(path) || /^[A-Z/]+$/.test(path)) return false;
  const folders = foldersFor?.(file, project) ?? startsOf(path, file, project);
  return isAbsent([unescape(path), path, path.replace(/:\d+$/, "")], folders, project);
}

/** Where a model would look for a relative path. It works in the project, and is told a skill's folder. */
function startsOf(path: string, file: CheckedFile, project: Project): string[] {
  const own = [file, ...file.skill ? [file.skill] : []].flatMap((owner) => foldersOf(project.fs, owner));
  if (!isOfSkill(file)) return [...own, ...projectFoldersOf(file, project)];
  return /^(?:[^/]*$|\.\.?\/|(?:references|assets)\/)/.test(path) ? own : [...own, project.root];
}

function pathOf(destination: string): string {
  return destination.split(/[#?]/, 1)[0];
}

/** A word of code that is the path of a page or a script, perhaps after a placeholder. Data is often made by a run. */
const PATH_IN_CODE = new RegExp(
  String.raw`(?<=^|[\s"'=])(?:(\{baseDir\}/|\$\{CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT)\}/)|@?\./|@(?=[\w-]{1,40}/))?` +
    String.raw`([\p{L}\p{N}_][\p{L}\p{N}_./-]{0,200}\.(?:md|sh|py|[cm]?[jt]s|rb|ps1))(?=$|[\s"'#:])`,
  "gu",
);
/** The folders that the specification gives a skill for what it reads and runs. */
const USUALLY_BUNDLED = /^references?\/.*\.md$|^scripts\//;
/** A path that is only mentioned may be anyone's. It counts after words that send the reader to it, or in an index. */
const SENT_TO = /\b(?:read|open|see|load|follow|consult|refer to|us(?:e|ing)|run|execute)\W{0,6}`(?:[\w-]+ ){0,2}$/i;
const IN_INDEX = /^\s*[-*|] \**`$/;

const TEACHES_SET_UPS = /skill|(?:plugin|hook|command)s?-(?:dev|creat|author|struct|writ)/i;

export const missingFile: Rule = {
  code: "missing-file",
  why: "Skills name their files in code more often than in links, and a model will try to open or run them.",
  reads: ["skill"],
  *find(document, project) {
    const [{ text }, file] = [document, asCommitted(document.file, project)];
    // A skill about skills or plugins is full of the files that others might have.
    if (!isSkillPath(file.path) || !text.includes("`") || TEACHES_SET_UPS.test(file.name)) return;
    const seen = new Set<string>();
    const ownFolders = new Set(file.bundled?.map(({ name }) => name.split("/")[0]).filter((name) => name !== "assets"));
    for (const { kind, text: code, offset, length } of outsideExamples(document)) {
      // The words of a link are judged by its destination.
      if (kind !== "code" || text.startsWith("`](", offset + length)) continue;
      const isSpan = text[offset - 1] === "`";
      if (!isSpan && (!isShellBlock(code) || EXAMPLE_WORDS.test(introductionOf(document, offset)))) continue;
      for (const { 0: written, 1: placeholder, 2: path, index } of code.matchAll(PATH_IN_CODE)) {
        const isOwn = placeholder || (isSpan && (USUALLY_BUNDLED.test(path) || ownFolders.has(path.split("/")[0])));
        // The first mention decides.
        if (!isOwn || seen.has(path) || !seen.add(path)) continue;
        const lead = leadOf(document, offset + index);
        const isSentTo = placeholder || SENT_TO.test(lead) || (path.endsWith(".md") && IN_INDEX.test(lead));
        if (!isSentTo || EXAMPLE_NAME.test(path) || NOT_MEANT.test(lead)) continue;
        const folders = PLACEHOLDERS.find(([pattern]) => pattern.test(written))?.[1](file, project) ??
          [...new Set(foldersOf(project.fs, file).flatMap((folder) => withinRepository(project.fs, folder)))];
        if (!isAbsent([path], folders, project)) continue;
        if (!placeholder && project.hasAnywhere(path)) continue;
        const at = { offset: offset + index, length: written.length };
        const hint = "Add the file, or correct the path.";
        yield { cause: `The skill has no file ${quote(path)}.`, hint, at, subject: path };
      }
    }
  },
};
