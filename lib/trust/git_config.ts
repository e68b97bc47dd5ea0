/** What git's configuration says about ignoring files. The only module that imports `ini`. */

import { dirname, join } from "node:path";
import { parse } from "ini";
import type { FileSystem } from "../fs/file_system.ts";
import { confirmedMainCheckout } from "../fs/git.ts";
import { Reader } from "../fs/reader.ts";
import type { GitConfig } from "../match/ignore.ts";
import { Failure } from "../util/diagnostic.ts";
import { type Host, pathVariable, resolveTyped, variable } from "../util/host.ts";
import { asList, booleanOf, fieldsOf } from "../util/values.ts";

/** As in git. */
const MAX_INCLUDE_DEPTH = 10;

/** The values of `core.excludesFile` in a configuration file and those that it includes. */
interface ExcludesSetting {
  /** The value that holds, if one is set. */
  path?: string;
  /** Those that hold only under an `includeIf`. The condition is not judged, so each is taken to hold as well. */
  others: string[];
}

/**
 * The ignore files that git would read beside those of the repository at `root`. They only ever withhold files. So the
 * repository's own configuration, which a download could bring, adds to the user's and does not replace it.
 */
export function readGitConfig(fs: FileSystem, host: Host, home: string | undefined, root: string): GitConfig {
  const folder = pathVariable(host, "XDG_CONFIG_HOME") ?? (home && join(home, ".config"));
  const global = pathVariable(host, "GIT_CONFIG_GLOBAL");
  const system = pathVariable(host, "GIT_CONFIG_SYSTEM") ?? "/etc/gitconfig";
  const files = [
    ...booleanOf(variable(host, "GIT_CONFIG_NOSYSTEM")) ? [] : [system],
    ...global ? [global] : [folder && join(folder, "git/config"), home && join(home, ".gitconfig")],
  ];
  const seen = new Set<string>();
  let ignoreCase = false;

  const read = (file: string, depth: number = 0): ExcludesSetting => {
    if (depth > MAX_INCLUDE_DEPTH || !fs.isFile(file) || seen.has(fs.canonical(file))) return { others: [] };
    seen.add(fs.canonical(file));
    const bytes = new Reader(fs).bytes(file);
    // It stands in for the ignore file that it may name. That cannot be read either, and so withholds everything.
    if (bytes instanceof Failure) return { others: [file] };
    const text = new TextDecoder().decode(bytes);
    if (!/excludesfile|include|ignorecase/i.test(text)) return { others: [] };
    const valuesOf = parseConfig(text);
    ignoreCase = booleanOf(valuesOf("core", "ignorecase").at(-1)) ?? ignoreCase;
    const included = (section: string): ExcludesSetting[] =>
      valuesOf(section, "path").map((path) => read(resolveTyped(host, path, dirname(file)), depth + 1));
    const own = valuesOf("core", "excludesfile").map((path) => resolveTyped(host, path, root)).at(-1);
    const [always, sometimes] = [included("include"), included("includeif")];
    const named = [own, ...always.map(({ path }) => path)].filter((path) => path !== undefined);
    // The order of a file's own value and its includes is not known, so both hold.
    const others = [...named.slice(1), ...always.flatMap(({ others }) => others), ...sometimes.flatMap(allPaths)];
    return { path: named[0], others };
  };

  const settings = files.flatMap((file) => file ? read(file) : []);
  const chosen = settings.findLast(({ path }) => path)?.path ?? (folder && join(folder, "git/ignore"));
  const local = read(join(confirmedMainCheckout(fs, root) ?? root, ".git/config"));
  const ofVariables = Object.keys(host.env).flatMap((name) => {
    const isSetting = /^GIT_CONFIG_KEY_\d+$/.test(name) && /^core\.excludesfile$/i.test(host.env[name] ?? "");
    return isSetting && pathVariable(host, name.replace("KEY", "VALUE")) || [];
  });
  const others = [...settings.flatMap(({ others }) => others), ...allPaths(local), ...ofVariables];
  return { userFiles: [...new Set(allPaths({ path: chosen, others }))].filter((path) => fs.isFile(path)), ignoreCase };
}

function allPaths({ path, others }: ExcludesSetting): string[] {
  return path ? [path, ...others] : others;
}

/** Gives the values of a key in a section, both in lower case. */
function parseConfig(text: string): (section: string, key: string) => string[] {
  // Git lets a header share its line, ignores its letter case, and puts a subsection in quotes.
  const plain = text.replace(/^[ \t]*\[([\w.-]+)(?:[ \t]+".*")?\]/gm, (_, name: string) => `[${name.toLowerCase()}]\n`);
  const sections: Record<string, unknown> = parse(plain, { bracketedArray: false });
  return (section, key) =>
    Object.entries(fieldsOf(sections[section]))
      .flatMap(([name, value]) => name.toLowerCase() === key ? asList(value) : [])
      .map((value) => String(value).replaceAll('"', ""));
}
