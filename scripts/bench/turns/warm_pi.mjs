// For each line of stdin, pi loads a folder and builds its prompt. Usage: node warm_pi.mjs PI_CORE DIR
import process from "node:process";
import { createInterface } from "node:readline";

const [core, folder] = process.argv.slice(2);
const { loadSkills } = await import(`${core}/skills.js`);
const { buildSystemPrompt } = await import(`${core}/system-prompt.js`);

for await (const line of createInterface(process.stdin)) {
  const { cwd } = JSON.parse(line);
  const start = performance.now();
  const { skills } = loadSkills({ cwd, agentDir: cwd, skillPaths: [folder], includeDefaults: false });
  const prompt = buildSystemPrompt({ cwd, skills });
  const milliseconds = performance.now() - start;
  console.log(JSON.stringify({ milliseconds, listed: prompt.split("</skill>\n").length - 1 }));
}
