/** Findings as a SARIF 2.1.0 log. */

import { pathToFileURL } from "node:url";
import type { Diagnostic, Severity } from "../../core/diagnostic.ts";
import type { Host } from "../../core/host.ts";
import { child } from "../../core/paths.ts";
import { VERSION } from "../../core/version.ts";
import { repositoryPath, repositoryRoot } from "./repository_path.ts";

const LEVEL: Record<Severity, string> = { error: "error", warning: "warning", info: "note" };
const ROOT_ID = "SRCROOT";

export function sarifLog(host: Host, findings: Diagnostic[]): string {
  const codes = [...new Set(findings.map(({ code }) => code))];
  const run = {
    tool: { driver: { name: "skillroot", version: VERSION, rules: codes.map((id) => ({ id })) } },
    originalUriBaseIds: { [ROOT_ID]: { uri: pathToFileURL(child(repositoryRoot(host), "")).href } },
    results: findings.map(({ code, severity, message, path, line }) => ({
      ruleId: code,
      ruleIndex: codes.indexOf(code),
      level: LEVEL[severity],
      message: { text: plainText(message) },
      locations: [{
        physicalLocation: { artifactLocation: artifact(host, path), ...line && { region: { startLine: line } } },
      }],
    })),
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log, null, 2)}\n`;
}

function artifact(host: Host, path: string): object {
  const relative = repositoryPath(host, path);
  if (relative === undefined) return { uri: pathToFileURL(path).href };
  return { uri: relative.split("/").map(encodeURIComponent).join("/"), uriBaseId: ROOT_ID };
}

/** SARIF reads `{0}` as a placeholder and `[text](target)` as a link. */
function plainText(message: string): string {
  const text = message.replace(/[{}]/g, "$&$&");
  return text.includes("](") ? text.replace(/[[\]]/g, "\\$&") : text;
}
