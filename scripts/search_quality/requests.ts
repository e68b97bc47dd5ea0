/** Labelled requests: their file, the forms in which they are asked, and how the answers are scored. */

import { readFileSync } from "node:fs";
import { z } from "zod";

const FILE = z.array(z.object({
  request: z.string(),
  /** The same need in a few words, measured apart. */
  keywords: z.string().optional(),
  /** A short name, which stands in for keywords. */
  task: z.string().optional(),
  skills: z.array(z.string()).min(1),
})).min(1);

/** The right skills for each part of a request. */
type Parts = string[][];

export interface LabelledRequest {
  request: string;
  keywords?: string;
  parts: Parts;
}

export interface Answer {
  found: string[];
  parts: Parts;
}

export function readRequests(file: string): LabelledRequest[] {
  return FILE.parse(JSON.parse(readFileSync(file, "utf8")))
    .map(({ request, task, keywords = task, skills }) => ({ request, keywords, parts: [skills] }));
}

/** By title: the requests as they are, as keywords if they have any, and two at once. */
export function formsOf(title: string, whole: LabelledRequest[]): Record<string, LabelledRequest[]> {
  const brief = whole.flatMap(({ keywords, parts }) => keywords ? [{ request: keywords, parts }] : []);
  // Each short request is joined to the one that is half the list away.
  const pairs = (brief.length > 0 ? brief : whole).map((first, index, all) => {
    const second = all[(index + (all.length >> 1)) % all.length];
    return { request: `${first.request}, and ${second.request}`, parts: [...first.parts, ...second.parts] };
  });
  return {
    [title]: whole,
    ...brief.length > 0 && { [`${title}, as keywords`]: brief },
    [`${title}, two at once`]: pairs,
  };
}

/** In percent: how often a right skill is first, how often one is in the top five, and the share that are found. */
export function figuresOf(answers: Answer[]): string {
  const measures = [
    ({ found, parts }: Answer) => hasEachPart(found.slice(0, parts.length), parts),
    ({ found, parts }: Answer) => hasEachPart(found.slice(0, 5), parts),
    ({ found, parts }: Answer) => parts.flat().filter((name) => found.includes(name)).length / parts.flat().length,
  ];
  const sums = measures.map((measure) => answers.reduce((sum, answer) => sum + measure(answer), 0));
  return sums.map((sum) => Math.round(100 * sum / answers.length)).join(" / ");
}

function hasEachPart(found: string[], parts: Parts): number {
  return Number(parts.every((right) => found.some((name) => right.includes(name))));
}
