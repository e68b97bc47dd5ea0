/** The output streams: what each can show, how a file's text is made safe for it, and diagnostics as lines. */

import { Buffer } from "node:buffer";
import { fstatSync, writeSync } from "node:fs";
import { sep } from "node:path";
import process from "node:process";
import type { OptionValues } from "../options/table.ts";
import { type Diagnostic, diagnostic, type Severity, withSeverity } from "../util/diagnostic.ts";
import { hiddenRuns } from "../util/hidden_text.ts";
import { homeOf, type Host, variable } from "../util/host.ts";
import { errorCode, reasonFor, retryWhileBusy } from "../util/system_error.ts";
import { escaped } from "../util/text.ts";

export const STDOUT = 1;
export const STDERR = 2;
export type Stream = typeof STDOUT | typeof STDERR;

/** The terminal that a stream leads to, if any. */
export function terminalOf(stream: Stream): typeof process.stdout | typeof process.stderr | undefined {
  // Touching `process.stdout` sets up the runtime's whole stream machinery, which a pipe or file can do without.
  if (!fstatSync(stream).isCharacterDevice()) return undefined;
  const terminal = stream === STDOUT ? process.stdout : process.stderr;
  return terminal.isTTY ? terminal : undefined;
}

/**
 * Returns false if the reader has gone, and throws for any other failure. It is synchronous, so that output is whole at
 * exit and a failed write is known.
 */
export function write(stream: Stream, content: string | Uint8Array): boolean {
  if (content.length === 0) return true;
  const terminal = terminalOf(stream);
  if (terminal) {
    // A Windows console needs the runtime to convert UTF-8 for it.
    terminal.write(content);
    return true;
  }
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  try {
    for (let done = 0; done < bytes.length;) {
      done += retryWhileBusy(() => writeSync(stream, bytes, done, bytes.length - done));
    }
    return true;
  } catch (error) {
    if (errorCode(error) === "EPIPE" || errorCode(error) === "ECONNRESET") return false;
    throw error;
  }
}

export function stdoutFailure(error: unknown, cwd: string): Diagnostic {
  const cause = `The output is incomplete, because stdout could not be written: ${reasonFor(error)}.`;
  return diagnostic("cannot-write", cwd, cause, "Send it elsewhere, and run again.");
}

export type Style = "bold" | "dim" | "red" | "yellow" | "green" | "cyan" | "blue";

export class Screen {
  readonly isTerminal: boolean;
  /** For a pipe or file it is unlimited by default, so that what a program reads does not depend on a window. */
  readonly width: number;
  readonly hasColour: boolean;

  constructor(readonly host: Host, stream: Stream, widest: number = Infinity, inAPipe: number = Infinity) {
    const terminal = terminalOf(stream);
    this.isTerminal = terminal !== undefined;
    this.width = terminal ? Math.min(terminal.columns || 80, widest) : inAPipe;
    this.hasColour = this.isTerminal && !variable(host, "NO_COLOR") && variable(host, "TERM") !== "dumb";
  }

  /** `text` must be safe already. */
  paint(style: Style, text: string): string {
    if (!this.hasColour || !text) return text;
    // An import would load the module for every pipe as well.
    return process.getBuiltinModule("node:util").styleText(style, text, { validateStream: false });
  }

  /** A path or message as one safe line. For a person, the paths in it start from cwd or `~`. */
  prose(text: string): string {
    if (!this.isTerminal) return safeLine(text);
    const shorten = (words: string, folder: string | undefined, short: string): string =>
      !folder || folder.endsWith(sep) ? words : words.split(` ${folder}${sep}`).join(` ${short}`);
    return safeLine(shorten(shorten(` ${text}`, this.host.cwd, ""), homeOf(this.host), `~${sep}`).slice(1));
  }

  /** A prompt or body: exact for a program, and safe for a person. */
  document(text: string): string {
    return this.isTerminal ? safe(text) : text;
  }
}

/** Control characters but for tab and line feed, and the marks that reorder or break a line of text. */
// deno-lint-ignore no-control-regex
const UNSAFE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/**
 * Text that cannot move the cursor, recolour the terminal, or carry unseen words to wherever it is pasted.
 * The escapes are JSON's, so JSON output stays valid and keeps its meaning.
 */
function safe(text: string): string {
  let [done, at] = ["", 0];
  for (const { offset, length } of hiddenRuns(text)) {
    done += text.slice(at, offset) + escaped(text.slice(offset, offset + length));
    at = offset + length;
  }
  return (done + text.slice(at)).replace(UNSAFE, escaped);
}

export function safeLine(text: string): string {
  return safe(text.replace(/[\n\t]+/g, " "));
}

const SEVERITY_STYLE: Record<Severity, Style> = { error: "red", warning: "yellow", info: "blue" };

export function muted(diagnostics: readonly Diagnostic[], { mute }: OptionValues): Diagnostic[] {
  return diagnostics.map((finding) => mute?.includes(finding.code) ? withSeverity("info", finding) : finding);
}

export function shown(diagnostics: readonly Diagnostic[], { quiet, verbose }: OptionValues): Diagnostic[] {
  return diagnostics.filter(({ severity }) => severity === "error" || (!quiet && (severity === "warning" || verbose)));
}

export function fails(diagnostics: readonly Diagnostic[], { strict }: OptionValues): boolean {
  return diagnostics.some(({ severity }) => severity === "error" || (strict && severity === "warning"));
}

export function label(screen: Screen, { severity, code }: Diagnostic): string {
  return screen.paint(SEVERITY_STYLE[severity], `${severity}[${code}]`);
}

/** `path:line`, or nothing for a finding about the run as a whole. */
export function location(screen: Screen, { path, line }: Diagnostic): string {
  return path === screen.host.cwd ? "" : screen.prose(path) + (line ? `:${line}` : "");
}

/** One line each, which is what logs and editors expect. */
export function renderDiagnostics(screen: Screen, diagnostics: readonly Diagnostic[]): string {
  return diagnostics.map((finding) => {
    const where = screen.paint("bold", location(screen, finding));
    return `${label(screen, finding)}${where && ` ${where}`}: ${screen.prose(finding.message)}\n`;
  }).join("");
}
