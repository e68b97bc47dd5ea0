import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { allRules } from "../../lib/check/all_rules.ts";
import { type Code, CODES, meaningOf, SELECTABLE } from "../../lib/util/codes.ts";

const UNDER_CHECK = { error: "error", only: "only there", selected: "with `--select`" };

/** `UPDATE_SNAPSHOTS=1` rewrites the table, and `deno fmt` then aligns it. */
Deno.test("the table in docs/diagnostics.md is the list of codes", () => {
  const rows = (Object.keys(CODES) as Code[]).map((code) => {
    const { severity, check, cause } = meaningOf(code);
    return `| \`${code}\` | ${severity} | ${check ? `${UNDER_CHECK[check]} ` : ""}| ${cause} |\n`;
  }).join("");
  const file = new URL("../../docs/diagnostics.md", import.meta.url);
  const page = readFileSync(file, "utf8");
  const [table] = /(?:^\| `[a-z\d-]+` +\| (?:error|warning|info) .*\n)+/m.exec(page)!;
  if (process.env.UPDATE_SNAPSHOTS) writeFileSync(file, page.replace(table, () => rows));
  else assert.equal(table.replace(/ +/g, " "), rows);
});

Deno.test("each code that can be selected has a rule, and docs/check.md tells of it", () => {
  const page = readFileSync(new URL("../../docs/check.md", import.meta.url), "utf8");
  const codes = allRules().map(({ code }) => code);
  assert.deepEqual(SELECTABLE.filter((code) => !codes.includes(code) || !page.includes(`| \`${code}\``)), []);
});
