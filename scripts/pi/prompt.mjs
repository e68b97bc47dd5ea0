// Prints pi's system prompt for a folder of skills. Usage: node prompt.mjs PI_CORE DIR
import process from "node:process";

const [core, folder] = process.argv.slice(2);
const { loadSkills } = await import(`${core}/skills.js`);
const { buildSystemPrompt } = await import(`${core}/system-prompt.js`);

const cwd = process.cwd();
const { skills } = loadSkills({ cwd, agentDir: cwd, skillPaths: [folder], includeDefaults: false });
process.stdout.write(`${buildSystemPrompt({ cwd, skills })}\n`);
