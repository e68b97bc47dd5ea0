/** The system prompt for a model that has skillroot's tools. */

import type { Catalog } from "../load/catalog.ts";
import { promptWithBodies } from "../prompt/build.ts";
import type { PromptSettings } from "../prompt/options.ts";
import type { BuiltPrompt } from "../prompt/sections.ts";
import { LISTING_FOR_TOOLS } from "./offer.ts";
import { offeredTools } from "./tools.ts";

const LISTING_BUDGET = 2000;

/** `selectedTools` names the host's own tools, if it has any. */
export function conversationPrompt(catalog: Catalog, options: PromptSettings): BuiltPrompt {
  const tools = offeredTools(catalog.store.config.options, {});
  const snippets = tools.map(({ name, description }) => [name, description.split(".")[0]]);
  const settings: PromptSettings = {
    ...LISTING_FOR_TOOLS,
    budget: LISTING_BUDGET,
    docs: false,
    ...options,
    // In a file of options, an empty list may have been meant as one of folders.
    skills: options.skills?.length ? options.skills : undefined,
    selectedTools: [...options.selectedTools ?? [], ...tools.map(({ name }) => name)],
    toolSnippets: { ...Object.fromEntries(snippets), ...options.toolSnippets },
  };
  return promptWithBodies(catalog, settings, true);
}
