/** The tools by which a model finds a skill, loads it, and reads its files. */

import { join, posix } from "node:path";
import { pickOptions } from "../options/check.ts";
import { countFrom, TEXT } from "../options/values.ts";
import { mayLeaveSkill } from "../use/bundled_path.ts";
import { locationOf } from "../load/location.ts";
import { USE_KINDS, type UseMark, useMarks, writeUseMark } from "../use/marks.ts";
import { REQUEST_KEYS, SkillRequest } from "../use/request.ts";
import { openBundledFile, openSkill, type ShowOptions, skillPage } from "../use/show.ts";
import { describeInvoked, digestsOf } from "../use/skill_text.ts";
import { diagnostic, SkillrootError } from "../util/diagnostic.ts";
import { withoutHiddenText } from "../util/hidden_text.ts";
import { MAX_BUNDLED_FILE_BYTES, MAX_FILE_BYTES } from "../util/limits.ts";
import { inertPath, inertText } from "../util/markup.ts";
import { PathMap } from "../util/path_map.ts";
import { jsonLine } from "../util/print_json.ts";
import { byteLength, BYTES_PER_TOKEN, grouped, quote } from "../util/text.ts";
import { mimeTypeOf, skillUri, type ToolOptions, toolRow } from "./tool.ts";

export const PAGE = { value: countFrom(1), help: "Which page of a long text to give. The default is 1." };
const SECTION = { value: TEXT, help: "A heading, to get only that section." };
const BASE64_GROWTH = 4 / 3;
/** A model is shown these as they are, and not as text, so they take no room on a page. */
const VIEWABLE = /^image\/|^application\/pdf$/;
const MOST_VIEWABLE_BYTES = 5 * 2 ** 20;

const IN_THEIR_LANGUAGE = "in the language that the skills are written in, which is usually English";
const NOTHING_FOUND = `Nothing matched. Search again with other words, ${IN_THEIR_LANGUAGE}.`;

/** The options of a request that a model makes through `tool`. */
export function modelRequest(tool: string, options: ToolOptions, same: string = ""): ShowOptions {
  const nextPage = (page: number): string => `call ${tool} again with ${same}page ${page}`;
  return { ...pickOptions(options, [...REQUEST_KEYS, "maxTokens"]), forModel: true, nextPage };
}

export const SEARCH_SKILLS = toolRow(
  "search_skills",
  "Find skills, which are instructions for particular kinds of task. Gives the best matches first. " +
    `Whatever language the user writes in, search ${IN_THEIR_LANGUAGE}.`,
  {
    query: {
      value: TEXT,
      isRequired: true,
      help: "The task or problem, in plain words. Name the technologies that it involves.",
    },
    limit: { value: countFrom(1), help: "The most results to give. The default is 10." },
  },
  async ({ query, limit }, source, { mapPath, maxTokens = Infinity }) => {
    const { catalog, results } = await source.search(query, limit);
    const paths = new PathMap(catalog.host, mapPath);
    const found = results.map(({ path, ...result }) => {
      const location = locationOf(catalog.store, paths, path);
      return {
        ...result,
        description: inertText(result.description),
        ...location && { path: withoutHiddenText(location) },
      };
    });
    // The best results that fit, and always the first, with a count of those that do not.
    let room = maxTokens * BYTES_PER_TOKEN - byteLength(jsonLine({ results: [], omitted: found.length }));
    const kept = found.findIndex((result, index) => (room -= byteLength(jsonLine(result)) + 1) < 0 && index > 0);
    const data = kept < 0
      ? { results: found, ...found.length === 0 && { hint: NOTHING_FOUND } }
      : { results: found.slice(0, kept), omitted: found.length - kept };
    return { text: jsonLine(data), data };
  },
);

export const LOAD_SKILL = toolRow(
  "load_skill",
  "Load a skill's instructions, with a list of its bundled files. Follow them for the task at hand.",
  {
    name: { value: TEXT, isRequired: true, help: "The skill's name." },
    arguments: { value: TEXT, help: "What the skill is to work on, if it takes arguments." },
    page: PAGE,
    section: SECTION,
  },
  ({ name, ...part }, source, given) => {
    const options = { ...modelRequest("load_skill", given, part.arguments && "the same arguments and "), ...part };
    const request = new SkillRequest(source.forSkill(name), [name], options);
    const { skill, use, pending } = openSkill(request, name, options);
    const mark: UseMark = { kind: "loaded", name: skill.name, typed: use.typed, ...digestsOf(request, use) };
    const answer = { used: [describeInvoked(request, use.item)], pending, diagnostics: request.diagnostics };

    const sent = (part.page ?? part.section) === undefined && sentAlready(mark, given.seen);
    if (sent) {
      const text = `The skill ${inertText(quote(skill.name))} is earlier in this conversation, and has not changed. ` +
        "Follow it. If you no longer have its text, ask for page 1.";
      const delivered = [writeUseMark({ ...mark, outputsDigest: sent.outputsDigest })];
      return { ...answer, text, page: 1, pages: 1, delivered };
    }
    try {
      const { text, page = 1, pages = 1 } = skillPage(request, use, options);
      const isWhole = pages === 1 && part.section === undefined;
      return { ...answer, text, page, pages, delivered: [writeUseMark(isWhole ? mark : { ...mark, digest: "" })] };
    } catch (error) {
      // The page may exist once the outputs are in the text, so the host must still hear of the commands.
      if (!(error instanceof SkillrootError) || pending.length === 0 || (part.page ?? 1) === 1) throw error;
      return { ...answer, text: error.message, isError: true, page: part.page };
    }
  },
);

/** The mark that shows this text as sent. A later one with the same arguments and another text supersedes it. */
function sentAlready({ name, digest, outputsDigest }: UseMark, seen?: readonly string[]): UseMark | undefined {
  const marks = useMarks({ seen }, USE_KINDS, name).filter((mark) => mark.digest);
  const same = marks.findLast((mark) => mark.digest === digest);
  const argumentsIn = ({ typed }: UseMark): string => typed?.line.trim() ?? "";
  const latest = same && marks.findLast((mark) => argumentsIn(mark) === argumentsIn(same));
  const hasNewOutputs = outputsDigest !== "" && outputsDigest !== same?.outputsDigest;
  return latest === same && !hasNewOutputs ? same : undefined;
}

export const READ_SKILL_FILE = toolRow(
  "read_skill_file",
  "Read one of the files that are bundled with a skill.",
  {
    name: { value: TEXT, help: "The skill's name. Only an absolute path can do without it." },
    path: { value: TEXT, isRequired: true, help: "The file's path, as load_skill lists it or the skill names it." },
    page: PAGE,
    section: SECTION,
  },
  ({ name, path, ...part }, source, options) => {
    const { mapPath, maxTokens = Infinity } = options;
    const catalog = mayLeaveSkill(name, path) ? source.whole() : source.forSkill(name!);
    // Without pages, the whole file goes into one message.
    const wholeLimit = VIEWABLE.test(mimeTypeOf(path, false)) ? MOST_VIEWABLE_BYTES : MAX_FILE_BYTES;
    const limit = maxTokens === Infinity ? wholeLimit : MAX_BUNDLED_FILE_BYTES;
    const request = { ...modelRequest("read_skill_file", options), ...part };
    const { skill, file, shown, diagnostics } = openBundledFile(catalog, name, path, request, limit);
    if ("text" in shown) return { text: shown.text, diagnostics };

    const [{ bytes }, mimeType, paths] = [shown, mimeTypeOf(file, false), new PathMap(catalog.host, mapPath)];
    const hasFolder = locationOf(catalog.store, paths, skill.path) !== undefined;
    const place = hasFolder ? `, at ${inertPath(paths.apply(join(skill.dir, file)))}` : "";
    const text = `The file is not text: it is ${grouped(bytes.length)} bytes of ${mimeType}${place}.`;
    const room = VIEWABLE.test(mimeType) ? MOST_VIEWABLE_BYTES : maxTokens * BYTES_PER_TOKEN / BASE64_GROWTH;
    if (bytes.length <= room) {
      return { text, file: { uri: skillUri(skill.name, posix.normalize(file)), mimeType, bytes } };
    }
    const hint = `It is too large for one answer${hasFolder ? ", so open it there with another tool" : ""}.`;
    throw new SkillrootError(1, diagnostic("too-large", join(skill.dir, file), text, hint));
  },
);
