/** The relative paths in a text's code spans and command lines, and what the words around each say of it. */

import type { Document, Span } from "./document.ts";
import {
  EXAMPLE_NAME,
  EXAMPLE_WORDS,
  introductionOf,
  isShellBlock,
  leadOf,
  LIST_ITEM,
  outsideExamples,
  withoutCode,
} from "./mentions.ts";

export interface PathInCode extends Span {
  /** Without `./` at its start or a slash at its end. */
  path: string;
  /** Whether the text takes it for a path that is there: it stands alone, or a command reads or runs it. */
  isReliedOn: boolean;
  /** The code before it on its line. */
  command: string;
  /** The span or block that it is in. */
  code: Span;
}

const NAME = String.raw`\.?\w[\w.-]{0,99}`;
/** A word of code that is a path, perhaps with a line, a test's name or an anchor after it. */
const PATH = new RegExp(
  String
    .raw`(?<=^|[\s"'])(?:\./|"?\$\{?CLAUDE_PROJECT_DIR\}?"?/)?((?:${NAME}/){0,20}${NAME})(/?)(?=$|[\s"';]|:\d|::|#)`,
  "g",
);
/** `pkg/errs.Error` and `pkg/errs.wrap` are symbols. */
const FILE_ENDING =
  /\w\.(?:md[cx]?|rst|txt|[cm]?[jt]sx?|vue|svelte|astro|py|rb|go|rs|java|kts?|swift|cs|[ch](?:pp)?|php|exs?|dart|lua|sh|ps1|sql|prisma|proto|graphql|tf|s?css|html|json[c5]?|ya?ml|toml|xml|ini)$/;

const START = String.raw`(?:^|&&|;|\||\$ )\s*(?:\w+=\S+ +){0,9}`;
const COMMAND_START = new RegExp(`${START}$`);
const READERS =
  "(?:ba|z)?sh|source|node|tsx|ts-node|bun|python3?|ruby|php|pwsh|cat|run|test|pytest|vitest|jest|-f|-r|--config";
const READS_FILE = new RegExp(String.raw`${START}(?:[\w-]+ +){0,3}(?:${READERS}) +(?:--?[\w-]+ +){0,9}"?$`);
const ENTERS_FOLDER = new RegExp(`${START}cd +$`);

export function* pathsInCode(document: Document): Generator<PathInCode> {
  const { text } = document;
  for (const code of outsideExamples(document)) {
    // The words of a link are judged by its destination.
    if (code.kind !== "code" || text.startsWith("`](", code.offset + code.length)) continue;
    const isSpan = text[code.offset - 1] === "`";
    if (!isSpan && !isShellBlock(code.text)) continue;
    for (const { 0: written, 1: path, 2: slash, index } of code.text.matchAll(PATH)) {
      const isFile = FILE_ENDING.test(path);
      if (!isFile && !path.includes("/")) continue;
      const command = code.text.slice(Math.max(0, index - 200), index).split("\n").at(-1)!;
      const isAlone = isSpan && command === "" && (isFile || slash !== "");
      const isRun = isFile && written !== path && COMMAND_START.test(command);
      const isRead = isFile ? READS_FILE.test(command) : ENTERS_FOLDER.test(command);
      yield {
        path,
        offset: code.offset + index,
        length: written.length,
        isReliedOn: isAlone || isRun || isRead,
        command,
        code,
      };
    }
  }
}

/** The start of a command that makes, removes or tests for what comes next. */
const MAKES_OR_TESTS =
  /\b(?:mkdir|touch|tee|cp|mv|ln|rm|new|init|create|generate)\b|>\s*$|\s(?:-o|--out\S*)\s+$|\[ |\btest -/;
const STAND_IN =
  /(?:^|[/_.-])(?:[Mm]y|[Yy]our|foo|bar|baz|example|sample|some|name|xxx?|path\/to|YYYY|N{2,}|X{2,})(?:[/_.-]|[A-Z]|$)/;

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "i");
const IF_PRESENT = /\b(?:if|when|where)\b.{0,25}\b(?:exists?|present|available|missing|absent|any|needed)\b/i;
/** The last few words before a path which say that it is yet to be made, may be absent, or is gone. */
const BEFORE_ABSENT = new RegExp(
  String
    .raw`\b(?:(?:creat|generat|sav|writ|output|produc|emit|scaffold|renam|remov|delet|replac|mov)(?:e|es|ed|ing|ten|s)?|` +
    String.raw`new|no|not|like|if|unless|optional(?:ly)?|instead of|former(?:ly)?|previously|old|legacy|was|` +
    String.raw`cr[ée]er?|crear?|criar?|crie|erstell\w*)\b(?:[^\w,;]+(?!see|read|using|follow|run)\w+){0,5}\W*$|` +
    String
      .raw`\b(?:add|put|copy|stored?|go(?:es)?)(?: an?| it| them)?(?: in| to| under)?\W*$|创建|新建|生成|如果|созда`,
  "i",
);
/** The words after a path which say the same. */
const AFTER_ABSENT = anyOf(
  IF_PRESENT.source,
  String
    .raw`\b(?:optional|created?|generated|planned|removed|deleted|retired|renamed|moved|replaced|deprecated|gone)\b`,
  String.raw`\b(?:no longer|not yet|never existed|n[o']t exist|(?:git)?ignored)\b|^\W*(?:new|todo|was|were)\b`,
  "创建|新建|生成|作成|出力|생성",
);

/** Whether the text says that a path is an example, is yet to be made, may be absent or is gone. */
export function isExcused(document: Document, { path, command, code }: PathInCode): boolean {
  if (STAND_IN.test(path) || EXAMPLE_NAME.test(path) || MAKES_OR_TESTS.test(command)) return true;
  const { text } = document;
  const introduction = introductionOf(document, code.offset);
  if (text[code.offset - 1] !== "`") return EXAMPLE_WORDS.test(introduction) || IF_PRESENT.test(introduction);
  const end = code.offset + code.length + 1;
  const before = withoutCode(leadOf(document, code.offset - 1));
  const after = withoutCode(text.slice(end, end + 200).split(/\n\s*(?:\n|[-*|#]|\d+\. )|\. |\.\n/, 1)[0]);
  const above = LIST_ITEM.test(before) ? introduction : "";
  return EXAMPLE_WORDS.test(`${above} ${before}`) || [above, before].some((it) => BEFORE_ABSENT.test(it)) ||
    AFTER_ABSENT.test(after);
}
