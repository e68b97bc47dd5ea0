/** A set-up to load with both programs. Its paths start at a temporary folder, which has `proj`, `home` and `etc`. */

import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { run } from "../toolchain.ts";

export interface Fixture {
  name: string;
  /** Objects are written as JSON. `<top>` stands for the temporary folder, and `<mark>` for the file's own mark. */
  files: Record<string, string | object>;
  /** From each link to its target. */
  links?: Record<string, string>;
  /** The folders that are git repositories: `proj`, unless given. */
  repositories?: string[];
  /** From each git worktree to its main checkout. */
  worktrees?: Record<string, string>;
  /** `proj`, unless given. */
  cwd?: string;
  /** Variables for both programs. They may use `<top>`. */
  env?: Record<string, string>;
  /** Commands to expand, such as `/review a b`. */
  typed?: string[];
  /** Commands for which the shell commands run, the files attached, the model and the `tools` are compared. */
  runs?: string[];
  /** Tools, of which it is compared which each subagent and each of `runs` may use. */
  tools?: string[];
  /** Makes the program run with these arguments, to compare the programs that it starts with those in `review`. */
  starting?: string[];
  /** True if the instruction files are to be told by their marks, where the program's own list is not what it sends. */
  byMarks?: boolean;
  /** The reason for each fact that is known to differ, by the label that the comparison prints for it. */
  differs?: Record<string, string>;
}

/** A Markdown file with this frontmatter, and a body by which it can be found in a prompt. */
export function page(frontmatter: string, body = "<mark>"): string {
  return `---\n${frontmatter}\n---\n${body}\n`;
}

/** A skill in each folder, named after it. The description tells copies apart where a program gives no paths. */
export function skills(...folders: string[]): Record<string, string> {
  return Object.fromEntries(
    folders.map((folder) => [`${folder}/SKILL.md`, page(`name: ${basename(folder)}\ndescription: In ${folder}.`)]),
  );
}

/** A subagent at each path, which is given without `.md`, named after its file. */
export function subagents(...paths: string[]): Record<string, string> {
  return Object.fromEntries(
    paths.map((path) => [`${path}.md`, page(`name: ${basename(path, ".agent")}\ndescription: In ${path}.`)]),
  );
}

/** Files that hold only their marks. */
export function notes(...paths: string[]): Record<string, string> {
  return Object.fromEntries(paths.map((path) => [path, "<mark>\n"]));
}

/** A shell command whose output can be told from its text. */
export function printing(word: string): string {
  return `printf 'RAN(%s)' ${word}`;
}

/** The words of the `printing` commands whose output is in `text`. */
export function printedIn(text: string): string[] {
  return Array.from(text.matchAll(/RAN\(([^%)]+)\)/g), ([, word]) => word);
}

/** Each of the names, which are parted by spaces, in each of the folders. */
export function within(folders: string | string[], names: string): string[] {
  return [folders].flat().flatMap((folder) => names.split(" ").map((name) => join(folder, name)));
}

/** The same files, below `folder`. */
export function below(folder: string, files: Fixture["files"]): Fixture["files"] {
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));
}

/** The files whose marks are in `text`, each once and in order. */
export function markedIn(text: string, top: string): string[] {
  return [...new Set(Array.from(text.matchAll(/MARK\((.+?)\)/g), ([, name]) => join(top, name)))];
}

export function writeFixture(top: string, fixture: Fixture): void {
  const { files, links = {}, repositories = ["proj"], worktrees = {}, cwd = "proj" } = fixture;
  const place = (name: string): string => {
    mkdirSync(dirname(join(top, name)), { recursive: true });
    return join(top, name);
  };
  for (const folder of repositories) run(["git", "init", "--quiet", "--template=", place(folder)]);
  for (const [folder, main] of Object.entries(worktrees)) {
    const git = ["git", "-C", join(top, main), "-c", "user.name=Fixture", "-c", "user.email=fixture@example.com"];
    run([...git, "commit", "--quiet", "--allow-empty", "--message=Start"]);
    run([...git, "worktree", "add", "--quiet", "--detach", place(folder)]);
  }
  for (const folder of ["home", "tmp", cwd]) mkdirSync(join(top, folder), { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    const text = typeof content === "string" ? content : JSON.stringify(content);
    writeFileSync(place(name), text.replaceAll("<top>", top).replaceAll("<mark>", `MARK(${name})`));
  }
  for (const [name, target] of Object.entries(links)) symlinkSync(join(top, target), place(name));
}
