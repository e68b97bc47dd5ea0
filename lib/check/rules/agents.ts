/** What an agent makes of a file and does not say: imports that load nothing, globs that never match, cuts and costs. */

import { Buffer } from "node:buffer";
import { dirname, join, relative, resolve } from "node:path";
import { type FileGlobs, splitGlob, splitGlobs } from "../../match/glob.ts";
import { plainText } from "../../parse/markdown.ts";
import { type Diagnostic, diagnostic } from "../../util/diagnostic.ts";
import { MAX_IMPORT_WORDS } from "../../util/limits.ts";
import { isWithin, withSlashes } from "../../util/paths.ts";
import { byteLength, grouped, quote } from "../../util/text.ts";
import { memoized, textsOf } from "../../util/values.ts";
import { type CheckedFile, codePoints, type Document, type Rule, type RuleFault, type Span } from "../document.ts";
import { agentFolderOf } from "../places.ts";
import type { AgentReading, Project } from "../project.ts";

/** What stands before an `@`, and the word after it. An address has a letter or digit there, and does not match. */
const AT_WORD = /(?<![\w\\/"'.@=:+-])@((?:\\ |[^\s@]){1,500})/g;
/** An agent looks for an import only at the start of a word. */
const WORD_START = /(?:^|[\s>]|\*\*)[*_]{0,3}$/;
/** The longest start of a word that ends as a file's name does. */
const FILE_NAME = /^(?:\\ |[\p{L}\p{N}\p{M}_./[\]-])*[\p{L}\p{N}\p{M}_\]]\.[a-z][a-z\d]{0,7}(?![a-z\d])/iu;

export const deadImport: Rule = {
  code: "dead-import",
  why: "The agent takes the import for plain text and says nothing, so the model never gets the file.",
  reads: ["instructions"],
  *find({ file, text, bodyStart }, project) {
    if (!text.includes("@")) return;
    const readings = project.readingsOf(file).filter(({ imports }) => imports);
    const prose = plainText(text.slice(bodyStart), false);
    const faultOf = memoized((key) => importFault(key.slice(1), key[0] === "1", file, readings, project));
    const words = new Set<string>();
    for (const { 1: word, index } of prose.matchAll(AT_WORD)) {
      // Loading stops there too, and says so.
      if (words.add(word).size > MAX_IMPORT_WORDS) return;
      const startsWord = WORD_START.test(prose.slice(Math.max(0, index - 5), index));
      const fault = faultOf(Number(startsWord) + word);
      if (fault) yield { ...fault, at: { offset: bodyStart + index, length: fault.subject!.length + 1 } };
    }
  },
};

function importFault(
  word: string,
  startsWord: boolean,
  file: CheckedFile,
  readings: AgentReading[],
  project: Project,
): RuleFault | undefined {
  const { fs } = project;
  const written = FILE_NAME.exec(word)?.[0];
  // `@/x` is a bundler's alias, and Windows would ask another machine about `//x`.
  if (!written || written.startsWith("/")) return undefined;
  const [name, folder] = [written.replaceAll("\\ ", " "), dirname(file.realPath)];
  const target = resolve(folder, name);
  const fault = (cause: string, hint: string): RuleFault => ({
    cause: `The import ${quote(`@${written}`)} ${cause}.`,
    hint,
    subject: written,
  });

  // An agent with no imports leaves it to the model, which finds the file wherever it is.
  if (readings.length === 0 && (fs.exists(target) || project.hasAnywhere(name))) return;
  if (fs.isFile(target)) {
    const realPath = fs.canonical(target);
    const refusing = readings.find(({ imports }) => imports!.get(realPath));
    if (refusing) return fault(`is not loaded by ${refusing.agent}`, refusing.imports!.get(realPath)!);
    if (readings.some(({ imports }) => imports!.has(realPath)) || (startsWord && word === written)) return undefined;
    return fault("has other text joined to it, and so loads nothing", "Put a space on each side of it.");
  }
  if (!startsWord || project.isIgnored(target)) return undefined;
  const fromRoot = resolve(fs.canonical(project.root), name);
  if (isWithin(project.root, file.path) && fs.isFile(fromRoot)) {
    const hint = `Write @${withSlashes(relative(folder, fromRoot)).replaceAll(" ", "\\ ")}.`;
    return fault("loads nothing, since an import starts from the folder of its own file", hint);
  }
  const [first, ...more] = name.split("/");
  const isPath = first === "." || first === ".." || (more.length > 0 && fs.isFolder(join(folder, first)));
  const isPackage = more.length > 0 && fs.isFolder(join(project.root, "node_modules", `@${first}`));
  if ((isPath || /\.md[cx]?$/i.test(name)) && !isPackage) {
    return fault("names no file", "Add the file, or correct the path.");
  }
}

/** Ways to write a glob that do not mean what they seem to, each with the glob that was meant. */
const MISLEADING_FORMS: [cause: string, meant: (glob: string) => string][] = [
  ["a backslash is an escape, and does not part folders", (glob) => glob.replace(/\\(?![[\]()])/g, "/")],
  ["square brackets stand for one of the characters between them", (glob) => glob.replace(/(?<!\\)[[\]]/g, "\\$&")],
  [
    "** crosses folders only when it stands alone between slashes",
    (it) => it.replace(/(?<=^|\/)\*\*(?=[^/*])/g, "**/*"),
  ],
  ["a space in braces counts", (glob) => glob.replace(/\{[^{}]*\}/g, (list) => list.replaceAll(" ", ""))],
  ["braces need a comma between them", (glob) => glob.replace(/\{([^{},]*)\}/g, "$1")],
];

export const deadGlob: Rule = {
  code: "dead-glob",
  why: "The agent gives the model such a file only when it touches a matching one, and so never does.",
  reads: ["skill", "instructions"],
  *find(document, project) {
    const { patterns = [], base = "" } = globsOf(document, project) ?? {};
    const globs = patterns.filter((glob) => !glob.startsWith("!"));
    if (globs.length === 0 || !isWithin(project.root, base) || !isWithin(project.root, document.file.path)) return;
    const isLive = (glob: string): boolean | undefined => project.hasMatch(base, glob);
    const spanOf = (glob: string): Span | undefined => {
      const offset = document.text.slice(0, document.bodyStart).indexOf(glob);
      return offset < 0 ? undefined : { offset, length: glob.length };
    };
    for (const glob of globs.filter((glob) => isLive(glob) === undefined)) {
      const cause = `Whether the glob ${
        quote(glob)
      } matches a file is not known, since it is past a limit on matching.`;
      yield { code: "too-large", cause, hint: "Give it fewer wildcards.", at: spanOf(glob), subject: glob };
    }
    const mayMatchUnseen = (glob: string): boolean => {
      const start = glob.includes("/") ? join(base, splitGlob(glob).base) : base;
      return project.gaps.some(({ path }) => isWithin(start, path) || isWithin(path, start));
    };
    const dead = globs.filter((glob) => isLive(glob) === false && !mayMatchUnseen(glob));
    let isExplained = false;
    for (const glob of dead) {
      const [why, meant] = MISLEADING_FORMS.find(([, meant]) => meant(glob) !== glob && isLive(meant(glob))) ?? [];
      if (!meant) continue;
      isExplained = true;
      const cause = `The glob ${quote(glob)} matches no file, since ${why}.`;
      yield { cause, hint: `Write it as '${meant(glob)}'.`, at: spanOf(glob), subject: glob };
    }
    // A list often has more endings than a project uses, and a rule may be for what a build makes.
    const isForIgnored = (glob: string): boolean => project.isIgnored(join(base, glob.replace(/\*+/g, "x"), "x"));
    if (isExplained || dead.length < globs.length || dead.some(isForIgnored)) return;
    const subject = globs.length === 1 ? `The glob ${quote(globs[0])} matches no file` : "Its globs match no file";
    const result = document.file.kind === "skill" ? "skill is offered for none" : "rule applies to none";
    const cause = `${subject}, so the ${result}.`;
    yield { cause, hint: "Correct the path, or delete the file.", at: spanOf(globs[0]) };
  },
};

/** A skill has globs only where an agent that knows the key reads it. Elsewhere it is on its way to other projects. */
function globsOf({ file, frontmatter }: Document, project: Project): FileGlobs | undefined {
  if (file.kind !== "skill") return project.readingsOf(file).find(({ globs }) => globs)?.globs;
  const { base, name } = agentFolderOf(file.path) ?? {};
  const { paths, globs } = frontmatter.written;
  const patterns = textsOf(name === ".cursor" ? paths ?? globs : paths).flatMap(splitGlobs);
  return base && [".claude", ".cursor", ".agents"].includes(name!) ? { patterns, base } : undefined;
}

/** Claude Code lists this much of a skill's `description` and `when_to_use` together. */
const CLAUDE_LISTED_LENGTH = 1536;
const COSTLIEST_NAMED = 3;

export const overAgentLimit: Rule = {
  code: "over-agent-limit",
  why: "The agent cuts the text and says nothing, so the model never sees the rest.",
  reads: ["skill", "instructions"],
  *find(document, project) {
    const { text, file } = document;
    const when = document.written("when_to_use");
    const listed = when ? codePoints(document.written("description") + when) : 0;
    if (listed > CLAUDE_LISTED_LENGTH) {
      const cause = `The description and when_to_use have ${grouped(listed)} characters, ` +
        `and claude lists only ${grouped(CLAUDE_LISTED_LENGTH)}.`;
      yield { cause, hint: "Move the detail to the body.", at: document.valueSpan("when_to_use"), subject: "claude" };
    }
    if (file.kind === "skill") return;
    for (const { agent, sizeLimit: { bytes, used } = { bytes: Infinity, used: 0 } } of project.readingsOf(file)) {
      const excess = used + byteLength(text) - bytes;
      if (excess <= 0) continue;
      const kept = Buffer.from(text).subarray(0, Math.max(0, bytes - used)).toString();
      const loss = kept ? `the last ${grouped(excess)} bytes of this file, from here on` : "all of this file";
      const cause = `The agent ${agent} reads ${grouped(bytes)} bytes of instructions` +
        `${used ? " with those above" : ""}, and drops ${loss}.`;
      const at = document.restOfLine(kept.lastIndexOf("\n") + 1);
      yield { cause, hint: "Move detail to skills, or to files that it links to.", at, subject: agent };
    }
  },
};

/** It is about no one file, so it is no rule of a document. Each finding is placed at the agent's costliest file. */
export function promptsTooLarge(project: Project, limit?: number): Diagnostic[] {
  if (limit === undefined) return [];
  return project.prompts().filter(({ tokens }) => tokens > limit).map(({ agent, tokens, parts }) => {
    const costliest = parts.toSorted((a, b) => b.tokens - a.tokens).slice(0, COSTLIEST_NAMED);
    const cause = `Every prompt of ${agent} has about ${grouped(tokens)} tokens, and the limit is ${grouped(limit)}. ` +
      `Most come from ${costliest.map(({ path, tokens }) => `${path} (${grouped(tokens)})`).join(", ")}.`;
    const hint = "Move detail to skills, or to rules with globs.";
    return { ...diagnostic("prompt-too-large", costliest[0].path, cause, hint), subject: agent };
  });
}
