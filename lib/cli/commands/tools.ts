import { toolDefinitions } from "../../serve/offer.ts";
import { offeredTools } from "../../serve/tools.ts";
import { prettyJson } from "../../util/print_json.ts";
import { type Invocation, openCatalog, type Outcome } from "../invocation.ts";
import { toolOptions } from "./call.ts";

export function run(invocation: Invocation): Outcome {
  const { flags } = invocation;
  const options = toolOptions(invocation);
  // Only a listing needs the skills, and in a conversation the prompt has the listing.
  const catalog = flags.conversation
    ? undefined
    : openCatalog(invocation, { without: ["subagents", "system", "append", "context"] });
  const tools = toolDefinitions(offeredTools(flags, options), flags.toolFormat ?? "mcp", catalog, options);
  return { json: () => ({ tools }), text: (screen) => `${screen.document(prettyJson(tools))}\n` };
}
