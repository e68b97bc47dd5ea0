/**
 * Every diagnostic code, as data. Severities, `--mute`, `--select`, SARIF's rules and the table in
 * `docs/diagnostics.md` all follow from it. Every command loads this, so the code that finds a fault is elsewhere.
 */

/** An error fails the run, a warning fails it under `--strict`, and an info is shown only under `--verbose`. */
export type Severity = "error" | "warning" | "info";

/** What a diagnostic code stands for. */
export interface Meaning {
  /** Its usual severity. */
  severity: Severity;
  /** `error`: `check` raises it to that. `only`: only `check` looks for it. `selected`: and only when asked. */
  check?: "error" | "only" | "selected";
  /** What is wrong, as a Markdown phrase. */
  cause: string;
  /** What to do, as a Markdown phrase. */
  cure: string;
}

/** Each code with its meaning. A later release may add more. */
// deno-fmt-ignore
export const CODES = {
  "broken-link": { severity: "warning", cause: "a link leads nowhere, or in a circle", cure: "repoint or remove it" },
  "broken-reference": { severity: "warning", check: "only", cause: "a relative link, outside code, leads to no file", cure: "add the file or correct the link" },
  "cannot-write": { severity: "error", cause: "stdout or a file could not be written, or the file that is there is of another kind", cure: "free some space, or fix the permissions" },
  "collision": { severity: "warning", cause: "two skills or templates share a name", cure: "rename or remove one, or mute the code if the override is meant" },
  "compatibility-too-long": { severity: "error", check: "only", cause: "`compatibility` has over 500 characters", cure: "move the detail to the body" },
  "copies-differ": { severity: "warning", check: "only", cause: "copies of one skill for different agents have drifted apart", cure: "bring them in line, or link one to the other" },
  "dead-glob": { severity: "warning", check: "only", cause: "the globs of a rule or skill match no file", cure: "correct the glob, or delete the file" },
  "dead-import": { severity: "warning", check: "only", cause: "an `@path` that is meant as a file loads none", cure: "correct the path, or set it apart with spaces" },
  "dead-path": { severity: "warning", check: "selected", cause: "a path in code or a command line has moved, is gone, or has another letter case", cure: "correct the path, or remove it" },
  "description-too-long": { severity: "error", check: "only", cause: "`description` has over 1,024 characters", cure: "move the detail to the body" },
  "disabled": { severity: "error", cause: "the skill asked for has `enabled: false`", cure: "remove that key" },
  "drift": { severity: "warning", check: "error", cause: "a skill, instruction file or other file is not the one in the lock", cure: "review the change, and run `lock` again" },
  "duplicate-skill": { severity: "warning", check: "selected", cause: "another skill has the same, or nearly the same, body or description", cure: "merge the two, or say how they differ" },
  "empty-body": { severity: "warning", check: "selected", cause: "nothing follows the frontmatter", cure: "write the instructions" },
  "empty-source": { severity: "warning", cause: "a named path holds no skill or is not `.md`, or a narrowing glob matches nothing", cure: "correct the path or glob" },
  "file-name-case": { severity: "warning", cause: "the file is not spelt `SKILL.md`, which only pi forgives; with pi, only `check` says so", cure: "rename it" },
  "hidden-text": { severity: "warning", check: "error", cause: "the text has invisible characters that a model would read", cure: "delete them" },
  "ignored-files": { severity: "warning", cause: "an ignore file leaves out some of a skill's files", cure: "narrow the line given, or mute the code if that is meant" },
  "internal": { severity: "error", cause: "skillroot has a bug", cure: "report it, with the command" },
  "invalid-allowlist": { severity: "warning", cause: "the pack's allowlist is broken, and so lists nothing", cure: "make it a list of objects that each have `skills`" },
  "invalid-archive": { severity: "warning", check: "error", cause: "an archive or an entry in it is damaged, encrypted, or has an unsafe or repeated name", cure: "pack it again" },
  "invalid-baseline": { severity: "error", check: "only", cause: "the `--baseline` file is not what `check --json` prints", cure: "make it again" },
  "invalid-field": { severity: "warning", check: "selected", cause: "a value has the wrong type or form for the agentskills.io specification", cure: "write it as the message says" },
  "invalid-manifest": { severity: "warning", check: "only", cause: "a plugin's, market's, hooks' or MCP file does not parse, names what is not there, or differs from its market in version", cure: "correct the line given" },
  "invalid-name": { severity: "warning", check: "error", cause: "the name has a control character or, under `check`, is not of the specification's form", cure: "rename the skill" },
  "invalid-options": { severity: "error", cause: "`--options` is not JSON, or has a wrong, repeated or unknown key", cure: "correct the key that the message names" },
  "invalid-pack": { severity: "warning", cause: "a pack's manifest, `.mcp.json` or `hooks.json` is broken, or a variable names a folder that is no checkout", cure: "correct that file or variable" },
  "invalid-row": { severity: "warning", check: "error", cause: "a row of `inlineSkills` has a wrong name, path or value", cure: "correct that row" },
  "invalid-settings": { severity: "warning", cause: "`settings.json`, a package's `package.json` or `trust.json` is broken, or a value in it is", cure: "correct the line given" },
  "invalid-subagent": { severity: "warning", check: "only", cause: "a subagent has a limit, tool or skill that its agent does not know; an error if it does not load", cure: "write it as the message says" },
  "invalid-value": { severity: "warning", cause: "`enabled` or `disable-model-invocation` is not a boolean, so it counts as switched off; an error for a lock that cannot be used", cure: "write `true` or `false`, or make the lock again" },
  "invalid-yaml": { severity: "warning", check: "error", cause: "the frontmatter cannot be parsed or repaired, or repeats a key", cure: "correct the line given" },
  "large-listing": { severity: "warning", cause: "the list of skills takes over 20,000 tokens, and no budget was given", cure: "use `--budget`, `--query` or `--listing compact`" },
  "link-as-text": { severity: "warning", cause: "a file holds only a path, as a link does when git checks it out as text", cure: "check out with `core.symlinks=true`" },
  "long-body": { severity: "warning", check: "selected", cause: "a skill's body has over 500 lines", cure: "move detail to bundled files" },
  "lost-placeholder": { severity: "warning", check: "selected", cause: "a template's code has a `$2` or the like that is the shell's or awk's", cure: "put a backslash before it" },
  "misplaced-skill": { severity: "warning", check: "only", cause: "a skill is too deep, loose or in an archive, where its agent does not load it", cure: "move or unpack it as the message says" },
  "missing-description": { severity: "warning", check: "error", cause: "the skill has no description that is text", cure: "add one" },
  "missing-file": { severity: "warning", check: "selected", cause: "code names a bundled file that is not there", cure: "add the file or correct the path" },
  "missing-name": { severity: "error", check: "only", cause: "the skill has no `name`", cure: "add one that matches its folder" },
  "missing-package": { severity: "warning", cause: "a listed package is not on disk", cure: "install it, or list its path" },
  "missing-path": { severity: "warning", cause: "a flag, variable, setting or manifest names a path that does not exist", cure: "correct or remove it" },
  "misspelt-key": { severity: "warning", check: "selected", cause: "a key is near a known one", cure: "rename it" },
  "name-mismatch": { severity: "error", check: "only", cause: "the name is neither its folder's nor the real folder's", cure: "rename one of them" },
  "no-folder": { severity: "warning", cause: "a skill from an archive or a row is left out of a prompt whose model can only read files", cure: "offer `load_skill`, or `export` it and use `--map-path`" },
  "no-frontmatter": { severity: "warning", check: "error", cause: "the skill does not start with `---`", cure: "add frontmatter" },
  "no-read-tool": { severity: "info", cause: "the prompt lists no skills, because the read tool is not selected", cure: "select it, or use `--read-tool`" },
  "not-bundled": { severity: "error", cause: "the file asked for is not one of the skill's", cure: "use a path that `show` lists" },
  "not-exported": { severity: "info", cause: "`export` left a file out", cure: "see the reason given" },
  "not-in-cwd": { severity: "info", cause: "a `.rpi` or `.pi` above the working folder was not read", cure: "run there, with `-C`" },
  "not-loaded": { severity: "info", cause: "no skill was found or matched, but the working folder holds some that no source covers", cure: "pass the flag that the message names" },
  "not-locked": { severity: "info", cause: "the lock does not cover a file, so under it the file is not served", cure: "name `user` in `--scope` when you lock, or stop ignoring the file" },
  "not-pending": { severity: "warning", cause: "a shell command in a skill or command cannot be filled in safely, so the host is not asked to run it", cure: "pass the argument as a plain word of a program, not as code" },
  "not-utf8": { severity: "warning", check: "error", cause: "a file's text or name is not UTF-8, or the text has NUL bytes", cure: "save or name it in UTF-8" },
  "nothing-to-check": { severity: "error", check: "only", cause: "`check` found no skill, template or instruction file", cure: "give it the right folder" },
  "outside-project": { severity: "warning", cause: "the project supplies a path that leads outside it, or a file that is not of the type that its name says", cure: "approve the project, if you trust it" },
  "over-agent-limit": { severity: "warning", check: "only", cause: "an agent in use cuts or drops the text", cure: "move detail to skills or linked files" },
  "over-budget": { severity: "warning", cause: "skills were left out or only named; `info` if only shortened, and an error if even the wrapper and pins do not fit", cure: "raise `--budget` or `--max-tokens`, or use `--pin` and `--query`" },
  "prompt-too-large": { severity: "error", check: "only", cause: "an agent's prompt has more tokens than `--max-prompt-tokens`", cure: "move detail to skills, or to rules with globs" },
  "repaired-yaml": { severity: "warning", check: "error", cause: "a value is not valid YAML, and was read leniently", cure: "quote or indent it" },
  "repeated-instructions": { severity: "warning", check: "only", cause: "one agent's prompt has nearly the same text twice", cure: "keep it in one file" },
  "stale-index": { severity: "warning", cause: "the index is absent, damaged or from another release, or a source has changed since", cure: "run `index` again" },
  "too-large": { severity: "warning", cause: "something is past a limit", cure: "make it smaller" },
  "truncated-by-comment": { severity: "warning", cause: "a space and `#` end an unquoted description early", cure: "quote the description" },
  "unclosed-frontmatter": { severity: "warning", check: "error", cause: "there is no closing `---`", cure: "add one, unindented" },
  "unknown-name": { severity: "error", cause: "nothing has the name, heading or page number asked for", cure: "take a suggested name, or ask `why`" },
  "unmapped-path": { severity: "warning", cause: "no `--map-path` covers a skill's location", cure: "add a mapping" },
  "unmatched-filter": { severity: "warning", cause: "an `--include` or `--exclude` pattern matches no skill", cure: "correct it" },
  "unpublished": { severity: "warning", cause: "MCP's skills extension cannot carry the skill's name", cure: "use lower-case ASCII letters, digits and hyphens" },
  "unreadable": { severity: "warning", check: "error", cause: "the system refused a file or folder, it vanished, or it is not a regular file", cure: "fix its permissions, or replace it" },
  "unseen-skill": { severity: "warning", check: "only", cause: "an agent that the project is set up for sees none of its skills", cure: "link them where it looks, with `--fix`" },
  "untrusted": { severity: "warning", cause: "the project's files were left out; `info` if a flag or the variable decided", cure: "trust the project" },
  "usage": { severity: "error", cause: "the command line, or a variable, is wrong", cure: "see `--help`" },
  "vague-description": { severity: "warning", check: "selected", cause: "the description says too little for a model to choose by", cure: "say what the skill does and when to use it" },
  "walk-limit": { severity: "warning", check: "error", cause: "a source is too deep or too large", cure: "name a smaller folder" },
} as const satisfies Record<string, Meaning>;

/** What kind of finding a diagnostic is. */
export type Code = keyof typeof CODES;

export function meaningOf(code: Code): Meaning {
  return CODES[code];
}

/** The rules that are off until `--select` names them, so that an upgrade fails nobody's pipeline. */
export const SELECTABLE: Code[] = (Object.keys(CODES) as Code[]).filter((code) => meaningOf(code).check === "selected");
