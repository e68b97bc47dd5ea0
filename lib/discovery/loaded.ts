/** What reading one found file gives. Skills and templates share this shape, so that one merge serves both. */

import type { Diagnostic } from "../core/diagnostic.ts";
import type { Frontmatter } from "./frontmatter/parse.ts";

export const SCOPES = ["flag", "project", "user", "package", "pack"] as const;
export type Scope = typeof SCOPES[number];

export type Loaded<T> =
  | { name: string; value: T; frontmatter?: Frontmatter }
  /** `name` is the best guess at what it would have been called. */
  | { name: string; problem: Diagnostic }
  /** It was never meant to load, as a README among skills is not. */
  | { name: string; notOne: string };
