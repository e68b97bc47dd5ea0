/** opencode's `permission`: rules in order, of which the last that matches wins, turned into lists of tools. */

import { booleanOf, type Fields, fieldsOf, isFields } from "../util/values.ts";

/** What a host may grant. A tool may be narrowed to some of its uses, as in `Bash(git *)`. */
export interface ToolLimits {
  /** The tools that it may use; `null` if it does not say, and so has its parent's. */
  tools: string[] | null;
  /** The tools that it may not use, if it names any. */
  disallowedTools?: string[];
}

/** Whether the tools that `tool` matches may be used on what `pattern` matches. */
interface PermissionRule {
  tool: string;
  pattern: string;
  isPermitted: boolean;
}

/** The one permission `edit` covers all of these. */
const EDITING = ["edit", "write", "apply_patch"];
/** The keys of the older `tools` that stand for that permission. */
const EDITING_KEYS = ["edit", "write", "patch", "multiedit"];
/** A wildcard is spelt out for these, since a host may compare names only. */
const BUILT_IN = [...EDITING, "bash", "read", "glob", "grep", "webfetch", "websearch", "task", "todowrite", "skill"];

/** Any other answer of a rule is a denial. */
export function isPermitting(answer: unknown): boolean {
  return answer === "allow" || answer === "ask" || booleanOf(answer) === true;
}

/** One answer stands for an object that gives it to every name. */
function answersIn(value: unknown): Fields {
  return isFields(value) ? value : value === undefined || value === null ? {} : { "*": value };
}

/** `permission`, laid over the older `tools`, which is an object of switches. */
export function permissionOf({ tools, permission }: Fields): Fields {
  const switches = Object.entries(fieldsOf(tools));
  const older = switches.flatMap((
    [tool, isOn],
  ) => [[tool, isOn], ...EDITING_KEYS.includes(tool) ? [["edit", isOn]] : []]);
  return { ...Object.fromEntries(older), ...answersIn(permission) };
}

/**
 * What some `permission` objects leave, lowest first. Two lists cannot say "every tool, but `bash` only for `git *`",
 * so there `bash` is denied.
 */
export function limitsByPermission(permissions: Fields[]): ToolLimits {
  const rules = permissions.flatMap(rulesIn);
  const isClosed = rules.findLast(({ tool, pattern }) => tool === "*" && pattern === "*")?.isPermitted === false;
  const named = rules.map(({ tool }) => tool).filter((tool) => tool !== "*");
  const allowed: string[] = [];
  const denied: string[] = [];
  for (const name of new Set(rules.length > 0 ? [...named, ...BUILT_IN] : [])) {
    const own = rulesFor(name, rules);
    const wholeAt = own.findLastIndex(({ pattern }) => pattern === "*");
    const exceptions = new Map(own.slice(wholeAt + 1).map(({ pattern, isPermitted }) => [pattern, isPermitted]));
    const uses = (side: boolean): string[] =>
      [...exceptions].filter(([, isPermitted]) => isPermitted === side).map(([pattern]) => `${name}(${pattern})`);
    const granted = own[wholeAt]?.isPermitted === false ? isClosed ? uses(true) : [] : [name];
    allowed.push(...granted);
    if (granted.length > 0) denied.push(...uses(false));
    else if (own[wholeAt].tool !== "*") denied.push(name);
  }
  return { tools: isClosed ? allowed : null, disallowedTools: denied };
}

/** opencode passes over a rule for `write`, but a denial under that name was meant, and so has the last word. */
function rulesFor(name: string, rules: PermissionRule[]): PermissionRule[] {
  const isUnderEdit = name !== "edit" && EDITING.includes(name);
  const read = rules.filter(({ tool }) => matchesWildcard(tool, isUnderEdit ? "edit" : name));
  return isUnderEdit ? [...read, ...rules.filter(({ tool, isPermitted }) => tool === name && !isPermitted)] : read;
}

function rulesIn(permission: Fields): PermissionRule[] {
  return Object.entries(permission).flatMap(([tool, byPattern]) =>
    Object.entries(answersIn(byPattern)).map(([pattern, it]) => ({ tool, pattern, isPermitted: isPermitting(it) }))
  );
}

/** `*` stands for any text. */
export function matchesWildcard(wildcard: string, name: string): boolean {
  const star = wildcard.indexOf("*");
  if (star < 0 || !name.startsWith(wildcard.slice(0, star))) return name === wildcard;
  const parts = wildcard.slice(star + 1).split("*");
  const last = parts.pop()!;
  let at = star;
  for (const part of parts) {
    const found = name.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return name.slice(at).endsWith(last);
}
