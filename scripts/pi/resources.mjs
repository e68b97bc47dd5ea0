// Prints what pi loads in the working folder, as JSON. Usage: node resources.mjs PI_CORE [SKILLS_PATH...]
import process from "node:process";

const [core, ...additionalSkillPaths] = process.argv.slice(2);
const { DefaultResourceLoader } = await import(`${core}/resource-loader.js`);

const agentDir = `${process.env.HOME}/.pi/agent`;
const loader = new DefaultResourceLoader({ cwd: process.cwd(), agentDir, additionalSkillPaths, noExtensions: true });
await loader.reload();

const summary = ({ name, description, filePath }) => ({ name, description, path: filePath });
console.log(JSON.stringify({
  skills: loader.getSkills().skills.map(summary),
  templates: loader.getPrompts().prompts.map(summary),
  context: loader.getAgentsFiles().agentsFiles.map(({ path }) => path),
  system: loader.getSystemPrompt(),
  append: loader.getAppendSystemPrompt()[0],
}));
