/** What a command is given, and what it gives back. Commands print nothing themselves. */

import { configOf } from "../catalog/load_catalog.ts";
import type { Freshness, WarmCatalogs } from "../catalog/warm_catalogs.ts";
import { readStdin } from "../fs/file_system.ts";
import type { Catalog } from "../load/catalog.ts";
import type { CatalogOptions, Config } from "../load/config.ts";
import { load } from "../load/load.ts";
import { pickOptions } from "../options/check.ts";
import { CATALOG_KEYS, type OptionName, type OptionValues } from "../options/table.ts";
import type { Code } from "../util/codes.ts";
import { type Diagnostic, orThrow } from "../util/diagnostic.ts";
import type { Host } from "../util/host.ts";
import type { Screen } from "./terminal.ts";

export interface Invocation {
  host: Host;
  /** Its name, once that is known. */
  command?: string;
  args: string[];
  /** From the command line and the options files together. */
  flags: OptionValues;
  /** The option that each flag set, in the order typed. */
  typed: OptionName[];
  /** Collected as the command goes, so that they are shown even if it then fails. */
  diagnostics: Diagnostic[];
  /** Only a request to `serve` has them. */
  warm?: WarmCatalogs;
}

/** Only one of the two forms is ever made. */
export interface Outcome {
  json(): object | Promise<object>;
  /** `diagnostics` are the ones to show, for a command that includes them. */
  text(screen: Screen, diagnostics: Diagnostic[]): string | Uint8Array;
  /** A code whose findings are part of the answer, and are shown though they are only `info`. */
  explains?: Code;
  /** Whether the text already tells of a diagnostic, which is then not repeated on stderr. */
  covers?(diagnostic: Diagnostic): boolean;
}

export function catalogOptions({ host, flags }: Pick<Invocation, "host" | "flags">): CatalogOptions {
  return { ...pickOptions(flags, CATALOG_KEYS), ...host };
}

export function addDiagnostics(invocation: Invocation, findings: readonly Diagnostic[]): void {
  invocation.diagnostics = invocation.diagnostics.concat(findings);
}

/** An argument, for which `-` stands for stdin. In a request it does not, since stdin holds the next requests. */
export function textOrStdin({ warm }: Invocation, typed: string): string {
  return typed === "-" && !warm ? orThrow(readStdin("<stdin>")) : typed;
}

export function openConfig(invocation: Invocation, overrides: CatalogOptions = {}): Config {
  return configOf(loadOptions(invocation, overrides));
}

/** A catalog as the disk is now. Its diagnostics join the command's. */
export function openCatalog(invocation: Invocation, overrides: CatalogOptions = {}): Catalog {
  const catalog = warmCatalog(invocation, overrides, (live) => live.current()) ??
    load(openConfig(invocation, overrides));
  addDiagnostics(invocation, catalog.diagnostics);
  return catalog;
}

/** `undefined` unless the command runs in `serve`. */
export function warmCatalog(
  invocation: Invocation,
  overrides: CatalogOptions,
  freshness: Freshness,
): Catalog | undefined {
  return invocation.warm?.catalog(loadOptions(invocation, overrides), freshness);
}

function loadOptions(invocation: Invocation, overrides: CatalogOptions): CatalogOptions {
  const onDiagnostic = (finding: Diagnostic): void => addDiagnostics(invocation, [finding]);
  return { ...catalogOptions(invocation), onDiagnostic, ...overrides };
}
