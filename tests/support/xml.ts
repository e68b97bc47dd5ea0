import { SaxesParser } from "saxes";

/** The skills in a prompt, as a strict XML parser reads them. It throws if the block is not well-formed. */
export function skillsIn(prompt: string) {
  const end = "</available_skills>";
  const block = prompt.slice(prompt.indexOf("<available_skills>"), prompt.indexOf(end) + end.length);
  const skills: Record<string, string>[] = [];
  let field = "";
  const parser = new SaxesParser();
  parser.on("opentag", ({ name }) => {
    if (name === "skill") skills.push({});
    else if (skills.length > 0) skills.at(-1)![field = name] = "";
  });
  parser.on("text", (text) => {
    if (field) skills.at(-1)![field] += text;
  });
  parser.on("closetag", () => field = "");
  parser.write(block).close();
  return skills;
}
