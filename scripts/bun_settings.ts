/** How Bun compiles a binary. `docs/dev/releasing.md` explains each choice, and `tests/seal_test.ts` holds them. */

const NETWORK = "fetch serve sockets dns udp websocket http2 http3 bundled-root-certs sql redis s3 inspector";
const PROCESSES = "spawn execve shell terminal ipc process-kill reload open-in-editor dialogs webview cron secrets";
const OTHER_CODE = "native-code native-addons ffi webassembly worker node-vm shadow-realm module-graph plugin " +
  "bundler macros test";

/** Bun would find these unused by itself, but the MCP SDK's tracing reads `globalThis` by a computed name. */
const UNUSED = "archive brotli bun-info bun-jsc color cookie csrf diff fs-router glob html-rewriter image json5 " +
  "jsonc jsonl markdown mmap password process-report profiler semver source-maps temporal toml url-pattern xml yaml";

/** A use of these would end the process, so a test looks for any in the bundle. */
const LOCALES = "intl intl-segmenter";

/** Only bytecode needs these. */
const ENGINES = "jit interpreter";

export interface BunBuild {
  entry: string;
  output: string;
  /** Machine code starts in half the time, but Bun can make it only for the machine at hand. */
  isAheadOfTime: boolean;
  target?: string;
}

/** The argument of `Bun.build`. A call into a removed feature throws, whatever code makes it. */
export function bunSettings({ entry, output, isAheadOfTime, target }: BunBuild): object {
  const removed = [NETWORK, PROCESSES, OTHER_CODE, UNUSED, LOCALES, ...isAheadOfTime ? [ENGINES] : []];
  return {
    entrypoints: [entry],
    target: "bun",
    format: "esm",
    // As for the bundle.
    conditions: ["browser"],
    minify: true,
    splitting: true,
    bytecode: !isAheadOfTime,
    compile: {
      outfile: output,
      ...target && { target },
      ...isAheadOfTime && { aot: true, functionSource: false },
      // Without these, a `.env` or `bunfig.toml` in someone else's repository would configure the binary.
      autoloadDotenv: false,
      autoloadBunfig: false,
      // `index` asks for a collection now and then, which halves its memory.
      execArgv: ["--expose-gc"],
      disallowCodeGenerationFromStrings: "strict",
      trim: { allow: ["sqlite"], remove: removed.flatMap((names) => names.split(" ")) },
    },
  };
}
