/** Answers one JSON request a line, as the commands would, from catalogs that stay warm. */

import { WarmCatalogs } from "../../catalog/warm_catalogs.ts";
import { withPathsResolved } from "../../options/file.ts";
import type { OptionValues } from "../../options/table.ts";
import { assertFolder } from "../../trust/places.ts";
import { SkillrootError } from "../../util/diagnostic.ts";
import { type Host, resolveTyped } from "../../util/host.ts";
import { readLines } from "../../util/lines.ts";
import { jsonLine } from "../../util/print_json.ts";
import { escaped } from "../../util/text.ts";
import type { Invocation } from "../invocation.ts";
import { hostIn } from "../option_layers.ts";
import { MAX_REQUEST_BYTES, parseRequest, runRequest } from "../request.ts";
import { type CommandResult, failedResult, jsonOf } from "../result.ts";
import { stdinChunks } from "../stdin.ts";
import { Screen, STDOUT, stdoutFailure, write } from "../terminal.ts";

/** JSON leaves these as they are, and some languages' line readers split at them. */
const OTHER_LINE_ENDS = /[\x85\u2028\u2029]/g;

/** Resolves when stdin has ended, or nobody reads stdout any more. `given` has the options of every command. */
export async function serveRequests(start: Host, given: OptionValues): Promise<void> {
  const own = withFixedPaths(start, given);
  const warm = new WarmCatalogs();
  const screen = new Screen(start, STDOUT);
  for await (const { bytes, readAt } of readLines(stdinChunks(), MAX_REQUEST_BYTES)) {
    warm.askedAt = readAt;
    const answer = await answerTo(bytes, own, { host: start, args: [], flags: {}, typed: [], diagnostics: [], warm });
    try {
      if (!write(STDOUT, `${screen.document(answer.replace(OTHER_LINE_ENDS, escaped))}\n`)) return;
    } catch (error) {
      throw new SkillrootError(2, stdoutFailure(error, start.cwd));
    }
  }
}

/** A request's `cwd` must not move the server's own paths, or a project could supply the server's lock. */
function withFixedPaths(start: Host, { cwd, options: _, ...given }: OptionValues): OptionValues {
  const host = hostIn(start, cwd);
  assertFolder(host.cwd);
  return { ...withPathsResolved(given, (path) => resolveTyped(host, path)), ...cwd && { cwd: host.cwd } };
}

/** It never throws, so that a bad request costs only itself. */
async function answerTo(bytes: Uint8Array | undefined, own: OptionValues, invocation: Invocation): Promise<string> {
  let id = "null";
  const lineOf = (result: CommandResult): string =>
    `{"id":${id},${jsonLine({ status: result.status, ...jsonOf(result) }).slice(1)}`;
  try {
    const request = parseRequest(bytes, invocation.host);
    id = request.id;
    return lineOf(await runRequest(request, own, invocation));
  } catch (error) {
    return lineOf(failedResult(error, invocation));
  }
}
