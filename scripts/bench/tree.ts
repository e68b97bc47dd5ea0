/** Seeded trees of skills, in the mix of frontmatter styles that public collections have. */

import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../toolchain.ts";

const WORDS =
  "deploy review parse schema query index render migrate audit trace cluster token cache stream report image"
    .split(" ");

/** A tree's folder, made on first use. With `bodyLines` at 100, a skill has about 8 KB. */
export function seededTree(count: number, bodyLines: number = 100): string {
  const folder = join(ROOT, ".cache/trees", `${count}x${bodyLines}`);
  if (existsSync(folder)) return folder;
  const draft = `${folder}.draft`;
  rmSync(draft, { recursive: true, force: true });

  let state = 1;
  const below = (limit: number): number => (state = state * 48271 % 0x7fffffff) % limit;
  const words = (length: number): string => Array.from({ length }, () => WORDS[below(WORDS.length)]).join(" ");
  const byWeight = (choices: [percent: number, text: string][]): string => {
    let roll = below(100);
    return choices.find(([percent]) => (roll -= percent) < 0)![1];
  };
  const body = `${words(12)}\n`.repeat(bodyLines);

  for (let index = 0; index < count; index++) {
    const name = `${words(2).replace(" ", "-")}-${index}`;
    const description = byWeight([
      [60, words(35)],
      [22, `"${words(15)}: ${words(20)}"`],
      [8, `>\n  ${words(17)}\n  ${words(18)}`],
      [10, `${words(17)} — ${words(17)}`],
    ]);
    const extra = byWeight([
      [50, ""],
      [20, "license: MIT\nallowed-tools: Read, Bash(git:*)\n"],
      [30, `metadata:\n  category: ${words(1)}\n  tags: [${words(1)}, ${words(1)}]\n`],
    ]);
    const skill = join(draft, `group-${index % 50}`, name);
    mkdirSync(join(skill, "references"), { recursive: true });
    writeFileSync(join(skill, "SKILL.md"), `---\nname: ${name}\ndescription: ${description}\n${extra}---\n${body}`);
    writeFileSync(join(skill, "references/notes.md"), "Notes.\n");
  }
  renameSync(draft, folder);
  return folder;
}
