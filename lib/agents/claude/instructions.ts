/** Claude Code's `CLAUDE.md` files and rules, and `AGENTS.md` where a project has no `CLAUDE.md`. */

import { dirname, join } from "node:path";
import { mainCheckoutOf } from "../../fs/git.ts";
import type {
  AgentConfig,
  AgentSettings,
  InstructionFormat,
  InstructionSpec,
  ProfileContext,
  RuleStyle,
} from "../../load/profile.ts";
import { widenedGlob } from "../../match/glob.ts";
import { bodyOffset } from "../../parse/frontmatter.ts";
import { withoutBlockComments } from "../../parse/markdown.ts";
import { type Settings, Unclear } from "../../parse/settings.ts";
import { withSlashes } from "../../util/paths.ts";
import { orList, quote } from "../../util/text.ts";
import { asList, once } from "../../util/values.ts";
import { within } from "../folders.ts";
import { type InstructionStyle, projectFilesIn, userFiles } from "../instructions.ts";
import { pluginSwitches } from "../plugins.ts";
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

const AGENTS_PLUGIN_IDS = ["agents-md@builtin", "cc-plugin-agents-md@builtin"];
const CHOICE = "instructionFiles";
const CHOICES: unknown[] = ["claude-md-or-agents-md", "claude-md-and-agents-md", "claude-md", "managed-only"];

interface FileChoice {
  /** Why only an administrator's files are read. */
  onlyManaged?: string;
  /** Why no `AGENTS.md` is read. */
  noAgentsFiles?: string;
  /** True if `AGENTS.md` is read beside `CLAUDE.md`. */
  readsBoth?: boolean;
}

export function claudeInstructions(
  context: ProfileContext,
  own: string | undefined,
  admin: string | undefined,
  settings: AgentSettings[],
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
  const choice = once(() => chosenFiles(settings));
  const agentsFiles = (folder: string, yieldsTo: string[]): InstructionSpec[] =>
    projectFilesIn(context, folder, ["AGENTS.md", ".claude/AGENTS.md"], {
      format: MEMORY,
      offBecause: () => choice().noAgentsFiles,
      yieldsTo: choice().readsBoth ? [] : yieldsTo,
    });
  const asChosen = (specs: InstructionSpec[]): InstructionSpec[] => {
    const { onlyManaged, readsBoth } = choice();
    if (onlyManaged) return specs.map((spec) => ({ ...spec, offBecause: () => onlyManaged }));
    return excluding(settings, readsBoth ? specs.map((spec) => ({ ...spec, dropsCopies: true })) : specs);
  };
  const mainCheckout = once(() => mainCheckoutOf(fs, projectRoot));
  const onTheWay = (folder: string): InstructionSpec[] => {
    const dotFolder = join(folder, ".claude");
    const isUsers = own && fs.exists(dotFolder) && fs.canonical(dotFolder) === fs.canonical(own);
    const specs = claudeFiles(folder, ON_THE_WAY).filter(({ path }) => !isUsers || dirname(path) !== dotFolder);
    if (!mainCheckout() || fs.canonical(folder) !== mainCheckout()) return specs;
    const offBecause = (): string => "It is the main checkout's, and this worktree has its own.";
    return specs.map((spec) => spec.path.endsWith("CLAUDE.local.md") ? spec : { ...spec, offBecause });
  };
  const fromRootDown = (): InstructionSpec[] => {
    const [folders, ofAgents] = [upwards.toReversed(), (folder: string) => agentsFiles(folder, [ON_THE_WAY])];
    // Whether any folder has a CLAUDE.md must be known before the first AGENTS.md can give way.
    if (!choice().readsBoth) return [...folders.flatMap(onTheWay), ...folders.flatMap(ofAgents)];
    return folders.flatMap((folder) => [...onTheWay(folder), ...ofAgents(folder)]);
  };
  return {
    instructions: () => [
      ...ofUser(admin, ".claude/rules"),
      ...asChosen([...ofUser(own, "rules"), ...fromRootDown()]),
    ],
    instructionsBelow: (folder) =>
      asChosen([...claudeFiles(folder, folder), ...agentsFiles(folder, [ON_THE_WAY, folder])]),
  };
}

/** The option `instructionFiles` of the built-in plugin that reads `AGENTS.md`. A project cannot set it. */
function chosenFiles(settings: AgentSettings[]): FileChoice {
  const values = settings.filter(({ scope }) => scope !== "project").flatMap((file) =>
    AGENTS_PLUGIN_IDS.map((id) => ({ file, value: file.restriction(["pluginConfigs", id, "options", CHOICE]) }))
  );
  const { file, value } = values.findLast(({ value }) => value !== undefined) ?? {};
  if (value instanceof Unclear) return { onlyManaged: value.reason };
  // A repeated key gives a list.
  const chosen = asList(value);
  if (!chosen.every((it) => CHOICES.includes(it))) {
    file!.warn(
      "pluginConfigs",
      `Claude Code does not know this value of "${CHOICE}".`,
      `Use ${orList(CHOICES.map(String))}.`,
    );
  }
  const because = (choice: string): string | undefined =>
    chosen.includes(choice) ? `"${CHOICE}" in ${file!.path} is "${choice}". Remove that.` : undefined;
  const isPluginOff = AGENTS_PLUGIN_IDS.some(pluginSwitches(settings).isOff);
  const pluginOff = isPluginOff ? `"enabledPlugins" switches off ${AGENTS_PLUGIN_IDS[0]}, which reads it.` : undefined;
  return {
    onlyManaged: because("managed-only"),
    noAgentsFiles: because("claude-md") ?? pluginOff,
    readsBoth: value === "claude-md-and-agents-md" && !file!.isBroken,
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
