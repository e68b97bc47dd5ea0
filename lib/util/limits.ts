/** The bounds on what is loaded. `docs/diagnostics.md` lists them for users. */

const KIB = 1024;
export const MIB = 1024 * KIB;

export const MAX_FILE_BYTES = 4 * MIB;
/** A bundled file on the command line, which may be an image or an archive. */
export const MAX_BUNDLED_FILE_BYTES = 64 * MIB;
export const MAX_FRONTMATTER_BYTES = 64 * KIB;
/** How far YAML and JSON values may nest. Deeper ones would overflow the stack when printed. */
export const MAX_NESTING = 100;

export const MAX_WALK_DEPTH = 32;
export const MAX_WALK_ENTRIES = 500_000;
/** How many of the paths that settings and packages name may lead through one real folder. */
export const MAX_WALKS_OF_A_FOLDER = 4;
/** How many paths to one real folder a walk tries while settings exclude what it finds there. */
export const MAX_PATHS_TO_A_FOLDER = 8;
/** Each link to a template is a template of its own name, and is parsed again. */
export const MAX_NAMES_OF_A_FILE = 8;
export const MAX_IGNORE_LINES = 10_000;
export const MAX_IGNORE_LINE_LENGTH = 4096;

/** Paths, patterns or packages in one list of a settings file. Each pattern is tried on each skill. */
export const MAX_LIST_ENTRIES = 1000;
/** Globs run as backtracking regular expressions, whose worst case grows with each wildcard. */
export const MAX_GLOB_WILDCARDS = 8;
export const MAX_GLOB_WILDCARDS_IN_A_NAME = 4;
export const MAX_GLOB_LENGTH = 1024;
/** A step is one pattern tried at one character of one path. Steps are counted, so a refusal is the same anywhere. */
export const MAX_MATCHING_STEPS = 50_000_000;
/** Each file or path that is judged adds these to that total, so that no number of skills uses it up. */
export const GLOB_STEPS_A_FILE = 50_000;
export const IGNORE_STEPS_A_PATH = 10_000;
/** It is repeated in the name of each of the plugin's skills. */
export const MAX_PLUGIN_NAME_LENGTH = 128;
/** Every call looks for a manifest in each skill's folder. Past this, it tries only those that settings name. */
export const MAX_FOLDERS_PROBED = 1000;

/** For all the packages of one settings file: the entries of their manifests, and the paths that those match. */
export const MAX_PACKAGE_ENTRIES = 20_000;
export const MAX_MANIFEST_BYTES = 8 * MIB;

/** How long a reader of the trust store waits for a writer that holds its lock. */
export const MAX_WRITER_WAIT_MS = 5000;

/** The `@path` imports of all instruction files together. */
export const MAX_IMPORTS = 1000;
/** The distinct words with an `@` that are looked for on disk, in one file. */
export const MAX_IMPORT_WORDS = 1000;

/** Many placeholders times a long argument would otherwise fill the memory. */
export const MAX_EXPANSION_LENGTH = 16 * MIB;
/** Each name under a command's `arguments` is tried at each `$` in it. */
export const MAX_ARGUMENT_NAMES = 100;
/** How much of a text is searched for a section, or for a heading to end a page at. */
export const MAX_OUTLINE_LINES = 250_000;
/** A path given to `context`. No system opens a longer one. */
export const MAX_PATH_LENGTH = 4096;

/** The agentskills.io specification's, in code points. Loading lets longer ones pass. */
export const MAX_NAME_LENGTH = 64;
export const MAX_DESCRIPTION_LENGTH = 1024;
export const MAX_COMPATIBILITY_LENGTH = 500;

/** Of one rule in one file. A few bytes of input can make a finding, and each takes hundreds. */
export const MAX_FINDINGS = 1000;

/** GitHub refuses a whole log that has more. */
export const MAX_SARIF_RESULTS = 25_000;

export const MAX_BASELINE_BYTES = 64 * MIB;

/** About two million files. */
export const MAX_LOCK_BYTES = 256 * MIB;

/** With more faults of skills than this, a search reports only those of its results. */
export const MAX_FAULTS_IN_A_SEARCH = 100;

/** About 15,000 words of English. A host may pass a whole chat message. */
export const MAX_REQUEST_LENGTH = 100_000;

/** Of 3,506 public skills, the largest has 294 KB. */
export const MAX_SEARCHED_BYTES = 256 * KIB;
