import { Failure } from "../core/diagnostic.ts";
import { firstCharacters } from "../core/text.ts";
import { textOrNull, textsOf } from "../core/values.ts";
import { type Block, parseFrontmatter } from "./frontmatter/parse.ts";
import { readBody } from "./frontmatter/read.ts";
import type { Loaded, Scope } from "./loaded.ts";
import { placeName } from "./skill.ts";
import type { FoundFile } from "./walk.ts";

/** A prompt template without its body. */
export interface Template {
  name: string;
  description: string;
  argumentHint: string | null;
  path: string;
  scope: Scope;
}

const DERIVED_DESCRIPTION_LENGTH = 60;

export function parseTemplate(file: FoundFile, block: Block | Failure, scope: Scope): Loaded<Template> {
  const name = placeName(file);

  const hasNone = block instanceof Failure && block.diagnostic.code === "no-frontmatter";
  const frontmatter = hasNone ? undefined : block instanceof Failure ? block : parseFrontmatter(block);
  if (frontmatter instanceof Failure) return { name, problem: frontmatter.diagnostic };

  const description = textOrNull(frontmatter?.written.description) ?? firstLine(file.path);
  if (description instanceof Failure) return { name, problem: description.diagnostic };
  const argumentHint = textsOf(frontmatter?.written["argument-hint"]).join(" ") || null;
  return { name, value: { name, description, argumentHint, path: file.path, scope }, frontmatter };
}

function firstLine(path: string): string | Failure {
  const body = readBody(path);
  return body instanceof Failure ? body : firstCharacters(body, DERIVED_DESCRIPTION_LENGTH).split("\n")[0].trimEnd();
}
