/** Claude Code's `CLAUDE.md` files and rules, and `AGENTS.md` where a project has no `CLAUDE.md`. */

import { dirname, join } from "node:path";
import { mainCheckoutOf } from "../../fs/git.ts";
import type { AgentConfig, InstructionFormat, InstructionSpec, ProfileContext, RuleStyle } from "../../load/profile.ts";
import { widenedGlob } from "../../match/glob.ts";
import { bodyOffset } from "../../parse/frontmatter.ts";
import { withoutBlockComments } from "../../parse/markdown.ts";
import { type Settings, Unclear } from "../../parse/settings.ts";
import { withSlashes } from "../../util/paths.ts";
import { quote } from "../../util/text.ts";
import { once } from "../../util/values.ts";
import { within } from "../folders.ts";
import { type InstructionStyle, projectFilesIn, userFiles } from "../instructions.ts";
import { decisionOf, lastDecision, lastGlob } from "../switches.ts";
import { CLAUDE_GLOBS } from "./dialect.ts";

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
): Pick<AgentConfig, "instructions" | "instructionsBelow"> {
  const { fs, places: { upwards, cwd, projectRoot } } = context;
  const rules = (base: string): InstructionStyle => ({
    allEndingIn: ".md",
    format: { ...MEMORY, rule: { ...RULES, base } },
    offBecause: (path) => unreadType(fs.canonical(path)),
  });
  const ofUser = (folder: string | undefined, rulesName: string): InstructionSpec[] => [
    ...userFiles(within(folder, "CLAUDE.md"), { format: MEMORY }),
    ...userFiles(within(folder, rulesName), rules(cwd)),
  ];
  const claudeFiles = (folder: string, fills: string): InstructionSpec[] => [
    ...projectFilesIn(context, folder, ["CLAUDE.md", ".claude/CLAUDE.md"], { format: MEMORY, fills }),
    ...projectFilesIn(context, folder, [".claude/rules"], rules(folder)),
    ...projectFilesIn(context, folder, ["CLAUDE.local.md"], { format: MEMORY, fills }),
  ];
  const agentsFiles = (folder: string, yieldsTo: string[]): InstructionSpec[] =>
    projectFilesIn(context, folder, ["AGENTS.md", ".claude/AGENTS.md"], { format: MEMORY, yieldsTo });
  const mainCheckout = once(() => mainCheckoutOf(fs, projectRoot));
  const onTheWay = (folder: string): InstructionSpec[] => {
    const dotFolder = join(folder, ".claude");
    const isUsers = own && fs.exists(dotFolder) && fs.canonical(dotFolder) === fs.canonical(own);
    const specs = claudeFiles(folder, ON_THE_WAY).filter(({ path }) => !isUsers || dirname(path) !== dotFolder);
    if (!mainCheckout() || fs.canonical(folder) !== mainCheckout()) return specs;
    const offBecause = (): string => "It is the main checkout's, and this worktree has its own.";
    return specs.map((spec) => spec.path.endsWith("CLAUDE.local.md") ? spec : { ...spec, offBecause });
  };
  return {
    instructions: () => [
      ...ofUser(admin, ".claude/rules"),
      ...excluding(settings, [
        ...ofUser(own, "rules"),
        ...upwards.toReversed().flatMap(onTheWay),
        ...upwards.toReversed().flatMap((folder) => agentsFiles(folder, [ON_THE_WAY])),
      ]),
    ],
    instructionsBelow: (folder) =>
      excluding(settings, [...claudeFiles(folder, folder), ...agentsFiles(folder, [ON_THE_WAY, folder])]),
  };
}

function unreadType(path: string): string | undefined {
  if (UNREAD_TYPE.test(path)) return "Claude Code does not read files of this type. Make it a .md file.";
}

/** `claudeMdExcludes` holds globs on absolute paths. */
function excluding(settings: Settings[], specs: InstructionSpec[]): InstructionSpec[] {
  if (specs.length === 0) return specs;
  const decisions = settings.map((file) => {
    const globs = file.restrictingTexts([EXCLUDES]);
    if (globs instanceof Unclear) return decisionOf(file, [EXCLUDES], globs);
    const reason = (glob: string): string =>
      `${quote(glob)} in "${EXCLUDES}" of ${file.path} excludes it. Delete that entry.`;
    return lastGlob(file, [EXCLUDES], globs.map(widenedGlob).map((glob) => [glob, reason(glob)]));
  });
  const decision = lastDecision(decisions.reverse());
  return specs.map((spec) => ({
    ...spec,
    offBecause: (path) => decision(withSlashes(path)) || spec.offBecause?.(path),
  }));
}
