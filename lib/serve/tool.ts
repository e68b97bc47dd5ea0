/** What a tool is, apart from any protocol: how it is defined, what it is given, and what it answers. */

import { lookup } from "mrmime";
import type { SearchResult } from "../catalog/search.ts";
import type { Catalog } from "../load/catalog.ts";
import { type ObjectMember, objectOf } from "../options/values.ts";
import { REQUEST_KEYS, type RequestOptions } from "../use/request.ts";
import type { Invoked } from "../use/skill_text.ts";
import { type Diagnostic, usageError } from "../util/diagnostic.ts";
import { quote } from "../util/text.ts";
import type { Fields } from "../util/values.ts";

/** A JSON Schema for a tool's arguments, which are always an object. */
export type InputSchema = {
  /** Always `object`. */
  type: "object";
  /** The schema of each argument. */
  properties: Record<string, object>;
  /** The arguments that must be given. */
  required?: string[];
  /** Set where no other argument may be given. */
  additionalProperties?: false;
};

/** What a model is told of a tool, as MCP has it. */
export interface ToolDefinition {
  /** What the model calls it. */
  name: string;
  /** What the model is told of it. */
  description: string;
  /** What the model is told of its arguments. */
  inputSchema: InputSchema;
}

/** A definition to send to a model, with the handler for its calls. */
export interface Tool extends ToolDefinition {
  /** Takes the arguments as the model gave them: an object, or its JSON. A bad call is a result, and does not throw. */
  call(input: unknown): Promise<ToolResult>;
}

/** The answer to one call. */
export interface ToolResult {
  /** What to hand to the model. */
  text: string;
  /** Whether `text` says why the call could not be met. */
  isError: boolean;
  /** Marks to give back as `seen`. */
  delivered: string[];
  /** The skill or command that was loaded, with what it asks of the host. */
  used: Invoked[];
  /** The shell commands that it asks for, and that `outputs` lacks. Call again with the output of each that you run. */
  pending: string[];
  /** Which page of a skill this is, from 1. */
  page?: number;
  /** How many pages the skill has. */
  pages?: number;
  /** What was wrong with the files that were read for this. It is for the host, and not for the model. */
  diagnostics: Diagnostic[];
  /** The answer as data, where there is more to it than text. */
  data?: Record<string, unknown>;
  /** A file that is not text, for a host that can pass one on. `text` then only says what it is. */
  file?: ToolFile;
}

/** A bundled file that is not text. */
export interface ToolFile {
  /** `skill://NAME/FILE`. */
  uri: string;
  /** Its type, by the end of its name. */
  mimeType: string;
  /** Its exact content. */
  bytes: Uint8Array;
}

/** A tool's definition as each API takes it. */
export interface ToolFormats {
  /** The Model Context Protocol's. */
  mcp: ToolDefinition;
  /** For chat completions. */
  openai: { type: "function"; function: { name: string; description: string; parameters: InputSchema } };
  /** For the Responses API, in strict mode: the model gives every argument, and `null` for one that it does not want. */
  "openai-responses": { type: "function"; name: string; description: string; parameters: InputSchema; strict: boolean };
  /** For the messages API. */
  anthropic: { name: string; description: string; input_schema: InputSchema };
}

/** How the tools answer. Each key but the last is the option of `skillroot call` with the same name. */
export interface ToolOptions extends RequestOptions {
  /** Lists the skills in the description of `load_skill`, in at most this many tokens. */
  budget?: number;
  /** Keeps each answer within this many tokens. A long skill or file then comes in pages. */
  maxTokens?: number;
  /** If false, `build_prompt` is offered too, which is meant for a host. */
  forModel?: boolean;
  /** The subagent whose calls they are. One that does without instruction files gets none. */
  subagent?: string;
  /** Told of what is meant for the host's log and not for the model, such as a listing that is over its budget. */
  onDiagnostic?: (finding: Diagnostic) => void;
}

export const TOOL_KEYS = [...REQUEST_KEYS, "budget", "maxTokens", "subagent", "onDiagnostic"] as const;

/** Where a tool gets its catalog. A command loads only as much as each needs. */
export interface CatalogSource {
  whole(): Catalog;
  forFiles(): Catalog;
  forSkill(name: string): Catalog;
  search(query: string, limit?: number): Promise<{ catalog: Catalog; results: SearchResult[] }>;
}

type ToolAnswer = Pick<ToolResult, "text"> & Partial<ToolResult>;

export interface ToolRow extends ToolDefinition {
  answer(input: Fields, source: CatalogSource, options: ToolOptions): ToolAnswer | Promise<ToolAnswer>;
}

type ToolInput<Stated extends Record<string, ObjectMember>> = {
  [Key in keyof Stated]: Stated[Key]["isRequired"] extends true ? NonNullable<Stated[Key]["value"]["type"]>
    : Stated[Key]["value"]["type"];
};

/** The schema, the check of a call's arguments and their types all follow from `parameters`. */
export function toolRow<const Stated extends Record<string, ObjectMember>>(
  name: string,
  description: string,
  parameters: Stated,
  answer: (input: ToolInput<Stated>, source: CatalogSource, options: ToolOptions) => ReturnType<ToolRow["answer"]>,
): ToolRow {
  const stated = Object.entries(parameters);
  // It has no `anyOf` for a `null`, since some vendors refuse one.
  const properties = stated.map(([key, { value, help }]) => [key, { ...value.schema, description: help }]);
  const required = stated.filter(([, { isRequired }]) => isRequired).map(([key]) => key);
  return {
    name,
    description,
    inputSchema: { type: "object", properties: Object.fromEntries(properties), required },
    answer(given, source, options) {
      const input = Object.fromEntries(stated.map(([key, parameter]) => [key, asMeant(given[key], parameter)]));
      const fault = objectOf(parameters, "open").faultIn(input);
      if (!fault) return answer(input as ToolInput<Stated>, source, options);
      const must = input[fault.where[0]] === undefined ? "must be given, as" : "must be";
      const cause = `The argument ${quote(fault.where.join("."))} ${must} ${fault.expected}.`;
      throw usageError(name, cause, `Call ${name} again.`);
    },
  };
}

function asMeant(given: unknown, { value, isRequired }: ObjectMember): unknown {
  // Models that are made to fill in every argument write null or "" for one that they do not want.
  if (given === null || (given === "" && !isRequired)) return undefined;
  if (typeof given !== "string") return given;
  // Some clients send every value as text.
  const list = value.isList && parsedOrText(given);
  return Array.isArray(list) ? list : value.fromText(given);
}

export function parsedOrText(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}

/** A plugin's skill is published under the plugin's name. */
export function skillUri(name: string, file: string): string {
  const parts = [...name.split(":"), ...file.split("/")];
  return `skill://${parts.map((part) => encodeURIComponent(part.toWellFormed())).join("/")}`;
}

export function mimeTypeOf(file: string, isText: boolean): string {
  const known = file.includes(".") ? lookup(file) : undefined;
  // The table takes `.ts` for a video stream.
  if (typeof known === "string" && !(isText && /^(?:audio|video)\//.test(known))) return known;
  return isText ? "text/plain" : "application/octet-stream";
}
