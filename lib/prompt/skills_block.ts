/** The skills section: how to load a skill, the XML list, and a note on any that were left out. */

import { xmlText } from "../core/xml.ts";
import type { SkillSummary } from "./options.ts";

export function skillElement({ name, description, path }: SkillSummary): string {
  return `  <skill>
    <name>${xmlText(name)}</name>
    <description>${xmlText(description)}</description>
    <location>${xmlText(path)}</location>
  </skill>
`;
}

/** `readTool` is absent if the model's tools are not known. */
export function skillsBlock(skills: readonly SkillSummary[], omitted: number, readTool: string | undefined): string {
  const howToOpen = readTool ? `open its location with the ${readTool} tool` : "read the file at its location";
  return `Skills are instructions written for particular kinds of task. When one below fits the task, ${howToOpen} ` +
    "before you start, and follow it. Relative paths in a skill start at the folder that holds its file.\n\n" +
    `<available_skills>\n${skills.map(skillElement).join("")}</available_skills>${omissionNote(omitted)}`;
}

function omissionNote(count: number): string {
  if (count === 0) return "";
  return `\n${count} more ${count === 1 ? "skill is" : "skills are"} not listed, for lack of space. ` +
    "To find one, use the search_skills tool if you have it, or run: skillroot search QUERY";
}
