/** Texts that are the same, or were meant to be. Each rule remembers what it has seen, and blames the later of two. */

import { Buffer } from "node:buffer";
import { basename, dirname, join, relative } from "node:path";
import type { AgentPrompt } from "../../explain/survey.ts";
import { isSkillPath } from "../../parse/dialect.ts";
import { valueOf } from "../../util/diagnostic.ts";
import { withSlashes } from "../../util/paths.ts";
import { estimateTokens, grouped, quote, withLf } from "../../util/text.ts";
import { groupBy } from "../../util/values.ts";
import {
  bytesOf,
  type CheckedFile,
  type Document,
  pairedFiles,
  readDocument,
  type Rule,
  type Span,
} from "../document.ts";
import { agentFolderOf, areForDifferentAgents } from "../places.ts";
import { SimilarTexts, wordRuns } from "../similar_texts.ts";

const AGENT_WORDS = /\b(?:claude(?: code)?|codex|cursor|gemini(?: cli)?|copilot|opencode|kiro|agents|github)\b/gi;

export function copiesDiffer(): Rule {
  const firstCopies = new Map<string, CheckedFile>();
  return {
    code: "copies-differ",
    why: "One copy was edited and the other was not, so the agents of one team follow different instructions.",
    reads: ["skill"],
    *find(document) {
      const { file } = document;
      const key = copyKey(file);
      if (!key) return;
      const first = firstCopies.get(key) ?? firstCopies.set(key, file).get(key)!;
      const other = areForDifferentAgents(first.path, file.path) && valueOf(readDocument(first));
      if (!other || pointsTo(document, first) || pointsTo(other, file)) return;
      const hint = "Bring the two in line, or make one a link to the other.";
      const at = firstDifference(document, other);
      if (at) return yield { cause: `This copy differs from ${first.path}.`, hint, at };
      const name = differingFile(file, first);
      if (name) yield { cause: `This copy differs from ${first.path} in the file ${quote(name)}.`, hint };
    },
  };
}

/** The same for the copies of one skill that a folder keeps for several agents. */
function copyKey({ path }: CheckedFile): string | undefined {
  const base = agentFolderOf(path)?.base;
  return base && isSkillPath(path) ? join(base, basename(dirname(path))) : undefined;
}

/** A copy that only sends the model to the other cannot drift, and one that is generated from it differs by design. */
function pointsTo({ body }: Document, other: CheckedFile): boolean {
  const fromBase = withSlashes(relative(agentFolderOf(other.path)!.base, other.path));
  return body.includes(fromBase) && (body.length < 1000 || /generated/i.test(body.slice(0, 500)));
}

/** Each agent has keys of its own, so of the frontmatter only the description must agree. */
function firstDifference(document: Document, other: Document): Span | undefined {
  const [description, otherDescription] = [document, other]
    .map(({ frontmatter }) => comparedText(String(frontmatter.written.description)).replace(/\s+/g, " "));
  if (description !== otherDescription) return document.valueSpan("description");
  const [lines, otherLines] = [document, other]
    .map(({ text, bodyStart }) => [...text.slice(bodyStart).matchAll(/^(?!<!--.*-->$).*\S/gm)]);
  const index = lines.findIndex(([line], at) => comparedText(line) !== comparedText(otherLines[at]?.[0] ?? ""));
  if (index < 0 && lines.length === otherLines.length) return undefined;
  return document.restOfLine(document.bodyStart + (lines.at(index)?.index ?? 0));
}

function differingFile(file: CheckedFile, other: CheckedFile): string | undefined {
  const contentOf = (copy: CheckedFile): string | undefined => {
    const bytes = valueOf(bytesOf(copy));
    return bytes && comparedText(withLf(Buffer.from(bytes).toString("latin1")));
  };
  // Only Codex reads `openai.yaml`.
  return pairedFiles(file, other).find(([name, [a, b]]) =>
    name !== "agents/openai.yaml" && contentOf(a) !== contentOf(b)
  )?.[0];
}

/** Each copy rightly names its own agent and that one's files, and calls a skill with its own sign. */
function comparedText(text: string): string {
  return text.replace(AGENT_WORDS, "").replace(/(?<=^|[\s`])[$/](?=[a-z])/g, "").trim();
}

export function duplicateSkill(): Rule {
  const [bodies, descriptions] = [new SimilarTexts(), new SimilarTexts()];
  const copied = new Map<string, string>();
  return {
    code: "duplicate-skill",
    why: "Both cost context, a model cannot tell which to load, and a fix to one misses the other.",
    reads: ["skill"],
    *find(document) {
      const { body, file: { path, name } } = document;
      // A copy in another agent's folder is there because that agent reads no other.
      if (copied.has(name) && agentFolderOf(copied.get(name)!)?.name !== agentFolderOf(path)?.name) return;
      copied.set(name, path);
      const sameBody = bodies.add(body, path);
      const sameDescription = descriptions.add(document.written("description"), path);
      if (sameBody) {
        const cause = `The body is the same, or nearly, as that of ${sameBody}.`;
        yield { cause, hint: "Merge the two, or move what they share to one file." };
      } else if (sameDescription) {
        const cause = `The description is the same, or nearly, as that of ${sameDescription}.`;
        yield { cause, hint: "Say when to use this one and not the other.", at: document.valueSpan("description") };
      }
    },
  };
}

/** Prose shares runs this long only where it was copied. */
const RUN_WORDS = 8;
/** A repeat is told of if it is this large, or half of a file and at least the smaller size. */
const LARGE_REPEAT_TOKENS = 400;
const SMALL_REPEAT_TOKENS = 25;

export function repeatedInstructions(): Rule {
  const holdersByAgent = new Map<string, Map<number, string>>();
  return {
    code: "repeated-instructions",
    why: "The agent pays for both with every request, and a fix to one misses the other.",
    reads: ["instructions"],
    *find({ file, body }, project) {
      const readers = project.readingsOf(file).map(({ agent }) => agent);
      const runs = wordRuns(body, RUN_WORDS);
      const repeats = project.prompts().filter(({ agent }) => readers.includes(agent))
        .flatMap(({ agent, parts }) => {
          if (!holdersByAgent.has(agent)) holdersByAgent.set(agent, firstHolders(parts));
          const holders = holdersByAgent.get(agent)!;
          const byHolder = groupBy(runs, (run) => holders.get(run) ?? file.realPath);
          byHolder.delete(file.realPath);
          return Array.from(byHolder, ([holder, { length }]) => ({ agent, holder, share: length / runs.length }));
        });
      for (const [holder, same] of groupBy(repeats, ({ holder }) => holder)) {
        const { share } = same[0];
        const tokens = Math.round(estimateTokens(body) * share);
        if (tokens < (share < 0.5 ? LARGE_REPEAT_TOKENS : SMALL_REPEAT_TOKENS)) continue;
        const cause = `${Math.round(share * 100)}% of this file is also in ${holder}, which costs ` +
          `${same.map(({ agent }) => agent).join(", ")} about ${grouped(tokens)} tokens twice.`;
        yield { cause, hint: "Keep the text in one file, and link to it or import it." };
      }
    },
  };
}

/** For each run of words, the first file of a prompt that has it. */
function firstHolders(parts: AgentPrompt["parts"]): Map<number, string> {
  const holders = new Map<number, string>();
  for (const { realPath, content = "" } of parts) {
    for (const run of wordRuns(content, RUN_WORDS)) if (!holders.has(run)) holders.set(run, realPath);
  }
  return holders;
}
