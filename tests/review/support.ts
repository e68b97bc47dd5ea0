import { cpSync } from "node:fs";
import { configOf } from "../../lib/catalog/load_catalog.ts";
import type { CatalogOptions } from "../../lib/mod.ts";
import { type Review, review } from "../../lib/review/review.ts";
import type { Sandbox } from "../support/sandbox.ts";

export function reviewOf(box: Sandbox, paths: string[], against?: string, options: CatalogOptions = {}) {
  return review(configOf({ cwd: box.at("proj"), env: box.env, ...options }), paths, against);
}

export const abilities = (result: Review) =>
  result.abilities.map(({ kind, detail, line }) => `${line} ${kind} ${detail}`);
export const details = (result: Review) => result.abilities.map(({ detail }) => detail);
export const changes = (result: Review) =>
  result.changes!.map(({ change, name, notes = [] }) => [change, name, ...notes].join(" "));

/** Writes files into the project, and copies it to `base`. The function writes more, and reviews the difference. */
export function baseWith(box: Sandbox, files: Record<string, unknown>) {
  const write = (files: Record<string, unknown>) => {
    for (const [path, content] of Object.entries(files)) box.write(`proj/${path}`, content);
  };
  write(files);
  box.mkdir("proj/.git");
  cpSync(box.at("proj"), box.at("base"), { recursive: true, verbatimSymlinks: true });
  return (changed: Record<string, unknown> = {}, options?: CatalogOptions) => {
    write(changed);
    return reviewOf(box, [], "../base", options);
  };
}
