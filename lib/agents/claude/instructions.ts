/** Claude Code's `CLAUDE.md` files and rules, and `AGENTS.md` where a project has no `CLAUDE.md`. */

import { join } from "node:path";
import { mainCheckoutOf } from "../../fs/git.ts";
import type { GlobStyle, InstructionFormat, InstructionSpec, ProfileContext, RuleStyle } from "../../load/profile.ts";
import { widenedGlob } from "../../match/glob.ts";
import { bodyOffset } from "../../parse/frontmatter.ts";
import { withoutBlockComments } from "../../parse/markdown.ts";
import { type Settings, Unclear } from "../../parse/settings.ts";
import { GLOB_STEPS_A_FILE } from "../../util/limits.ts";
import { withSlashes } from "../../util/paths.ts";
import { quote } from "../../util/text.ts";
import { firstDefined } from "../../util/values.ts";
import { within } from "../folders.ts";
import { projectFilesIn, userFiles } from "../specs.ts";
import { globsOf } from "../switches.ts";

/** How `paths` is read, in a rule and in a skill. */
export const CLAUDE_GLOBS: GlobStyle = {
  everything: ["**"],
  respell: (glob) => glob.replace(/(?<=.)\/\*\*$/, ""),
  ignoresCase: true,
};

const RULES: RuleStyle = { ...CLAUDE_GLOBS, key: "paths", dropsBrokenFrontmatter: true, tidy: withoutBlockComments };

const ON_THE_WAY = "a project's CLAUDE.md";
const EXCLUDES = "claudeMdExcludes";
/** Files that people import or link to, and that Claude Code was seen to pass over. It goes by a list of its own. */
const UNREAD_TYPE =
  /\.(?:mdc|mdx|markdown|json[c5l]|tsv|prisma|example|sample|dist|local|template|tmpl|j2|mod|tf|hcl|sol|nix|zig|ipynb|svg|png|jpg|gif|pdf)$/i;
const MEMORY: InstructionFormat = {
  imports: { depth: 4, inHtml: false, offBecause: unreadType },
  tidy: (text) => withoutBlockComments(text.slice(bodyOffset(text))),
};

export function claudeInstructions(
  context: ProfileContext,
  own: string | undefined,
  admin: string | undefined,
  settings: Settings[],
): InstructionSpec[] {
  const { fs, places: { upwards, cwd, projectRoot } } = context;
  const folders = upwards.toReversed();
  const realOwn = own && fs.canonical(own);
  const mainCheckout = mainCheckoutOf(fs, projectRoot);
  const inFolder = (folder: string): InstructionSpec[] => {
    const dotFolder = join(folder, ".claude");
    const specs = claudeFiles(context, folder, ON_THE_WAY, fs.exists(dotFolder) && fs.canonical(dotFolder) !== realOwn);
    if (mainCheckout === undefined || fs.canonical(folder) !== mainCheckout) return specs;
    const offBecause = (): string => "It is the main checkout's, and this worktree has its own.";
    return specs.map((spec) => spec.path.endsWith("CLAUDE.local.md") ? spec : { ...spec, offBecause });
  };
  const excludable = excluding(settings, [
    ...userFiles(within(own, "CLAUDE.md"), { format: MEMORY }),
    ...userFiles(within(own, "rules"), rules(context, cwd)),
    ...folders.flatMap(inFolder),
    ...folders.flatMap((folder) => agentsFiles(context, folder, [ON_THE_WAY])),
  ]);
  return [
    ...userFiles(within(admin, "CLAUDE.md"), { format: MEMORY }),
    ...userFiles(within(admin, ".claude/rules"), rules(context, cwd)),
    ...excludable,
  ];
}

export function claudeInstructionsBelow(
  context: ProfileContext,
  folder: string,
  settings: Settings[],
): InstructionSpec[] {
  return excluding(settings, [
    ...claudeFiles(context, folder, folder, true),
    ...agentsFiles(context, folder, [ON_THE_WAY, folder]),
  ]);
}

function claudeFiles(
  context: ProfileContext,
  folder: string,
  fills: string,
  withDotFolder: boolean,
): InstructionSpec[] {
  const files = (name: string): InstructionSpec[] => projectFilesIn(context, folder, [name], { format: MEMORY, fills });
  return [
    ...files("CLAUDE.md"),
    ...withDotFolder ? files(".claude/CLAUDE.md") : [],
    ...withDotFolder ? projectFilesIn(context, folder, [".claude/rules"], rules(context, folder)) : [],
    ...files("CLAUDE.local.md"),
  ];
}

function agentsFiles(context: ProfileContext, folder: string, yieldsTo: string[]): InstructionSpec[] {
  return projectFilesIn(context, folder, ["AGENTS.md", ".claude/AGENTS.md"], { format: MEMORY, yieldsTo });
}

function unreadType(path: string): string | undefined {
  if (UNREAD_TYPE.test(path)) return "Claude Code does not read files of this type. Make it a .md file.";
}

function rules({ fs }: ProfileContext, base: string): Partial<InstructionSpec> {
  const format = { ...MEMORY, rule: { ...RULES, base } };
  return { allEndingIn: ".md", format, offBecause: (path) => unreadType(fs.canonical(path)) };
}

/** `claudeMdExcludes` holds globs on absolute paths. */
function excluding(settings: Settings[], specs: InstructionSpec[]): InstructionSpec[] {
  if (specs.length === 0) return specs;
  const lists = settings.map((file) => {
    const texts = file.restrictingTexts([EXCLUDES]);
    if (texts instanceof Unclear) return () => texts.reason;
    const globs = globsOf(file, [EXCLUDES], texts.map(widenedGlob));
    return (path: string): string | undefined => {
      file.budget.grant(GLOB_STEPS_A_FILE);
      const found = globs.findLast(({ matches }) => matches(withSlashes(path)) ?? true);
      return found && `${quote(found.glob)} in "${EXCLUDES}" of ${file.path} excludes it. Delete that entry.`;
    };
  });
  return specs.map((spec) => ({
    ...spec,
    offBecause: (path) => firstDefined(lists, (excludedBecause) => excludedBecause(path)) ?? spec.offBecause?.(path),
  }));
}
