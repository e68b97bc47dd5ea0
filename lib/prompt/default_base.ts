/** The base of the prompt when the caller brings none. */

export const DEFAULT_TOOLS = ["read", "bash", "edit", "write"];

const BUILT_IN_SNIPPETS = new Map([
  ["read", "Show what a file holds"],
  ["bash", "Run a shell command and see its output"],
  ["edit", "Change part of a file by replacing exact text"],
  ["write", "Create a file, or replace one whole"],
  ["grep", "Search inside files for a pattern"],
  ["find", "Find files by name or glob"],
  ["ls", "List what a folder holds"],
]);

export interface DocPointer {
  label: string;
  path: string;
}

export interface BaseInput {
  harness?: string;
  tools: readonly string[];
  snippets: ReadonlyMap<string, string>;
  guidelines: readonly string[];
  /** What the manual is about, and its parts. */
  manual?: { subject: string; pointers: DocPointer[] };
}

export function defaultBase(input: BaseInput): string {
  return [opening(input.harness), toolList(input), guidelineList(input), manualPointers(input)]
    .filter(Boolean).join("\n\n");
}

function opening(harness: string | undefined): string {
  return `You are an expert coding assistant working inside ${harness ? `${harness}, ` : ""}an agent harness. ` +
    "The user brings the goal and you bring the engineering. Look at the code before you change it, make the change " +
    "that was asked for in the style that is already there, and check that it works. Say plainly what you did, " +
    "what you could not verify, and where you disagree. Ask before you do anything that would be hard to undo.";
}

function toolList({ tools, snippets }: BaseInput): string {
  const lines = tools.flatMap((name) => {
    const snippet = oneLine(snippets.get(name) ?? BUILT_IN_SNIPPETS.get(name) ?? "");
    return snippet ? `- ${name}: ${snippet}` : [];
  });
  return `Available tools:\n${lines.join("\n") || "(none)"}`;
}

function guidelineList({ tools, guidelines }: BaseInput): string {
  const last = ["Be concise in your responses", "Show file paths clearly when working with files"];
  const own = guidelines.map(oneLine).filter((line) => line !== "" && !last.includes(line));
  const lines = new Set([...toolGuidelines(tools), ...own, ...last]);
  return ["Guidelines:", ...Array.from(lines, (line) => `- ${line}`)].join("\n");
}

function toolGuidelines(tools: readonly string[]): string[] {
  if (!tools.includes("bash")) return [];
  return ["grep", "find", "ls"].some((tool) => tools.includes(tool))
    ? ["Prefer grep/find/ls tools over bash for file exploration (faster, respects .gitignore)"]
    : ["Use bash for file operations like ls, rg, find"];
}

function manualPointers({ manual }: BaseInput): string {
  if (!manual || manual.pointers.length === 0) return "";
  const lines = manual.pointers.map(({ label, path }) => `- ${label}: ${path}`);
  return [`If the user asks about ${manual.subject}, read its manual before you answer:`, ...lines].join("\n");
}

/** A list item with a line break in it would pass for several. */
function oneLine(text: string): string {
  return text.split(/[\r\n]+/).map((line) => line.trim()).filter(Boolean).join(" ");
}
