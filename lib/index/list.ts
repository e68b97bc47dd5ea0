/**
 * The finished list of skills, which an index holds if it was built under a lock.
 *
 * With the same lock, sources and settings, only those very skills can be served. So a request for a few of them needs
 * no scan: it takes their entries from the list, and they are filtered and verified as those of any load are. Wherever
 * that leaves a doubt, the answer is `undefined`, and the caller loads the whole.
 */

import { Buffer } from "node:buffer";
import { checksumOfFile, type Records } from "../fs/records.ts";
import type { Catalog } from "../load/catalog.ts";
import type { Config } from "../load/config.ts";
import type { ItemEntry } from "../load/entry.ts";
import { Layout } from "../load/layout.ts";
import { toCatalog } from "../load/load.ts";
import type { Source } from "../load/profile.ts";
import { Verifier } from "../load/verify.ts";
import { IgnoreTree } from "../match/ignore.ts";
import type { SkillPattern } from "../match/skill_filter.ts";
import { nameByPath } from "../parse/dialect.ts";
import { type Diagnostic, Failure } from "../util/diagnostic.ts";
import { digestOf, isUnchanged } from "../util/digest.ts";
import { isTypoOf } from "../util/suggest.ts";
import { memoized, once } from "../util/values.ts";
import { type IndexHeader, type ListedItem, type ListedName, type LockedList, readIndex } from "./format.ts";

/** The sources that a list stands for. The absent ones are left out, since they differ with the working folder. */
export function setUpSources({ sources }: Layout): Source[] {
  return sources.filter(({ kind, path, reader }) =>
    (kind === "skills" || kind === "templates") && reader.fs.stat(path)
  );
}

/** All that the fate of a skill depends on, beside the files in the sources. */
export function setUpKey(layout: Layout): string {
  const sources = setUpSources(layout).map((it) => [it.kind, it.path, it.scope, it.agent, it.rules, it.dialect]);
  const settings = layout.settings.map(({ path, json, remains }) => [path, json.value, json.repeats?.merged, remains]);
  return digestOf(JSON.stringify([sources, settings], (_, value) => typeof value === "bigint" ? String(value) : value));
}

/** Asks the list, if the call has an index with one that holds for it. Failing that, the answer is that of `whole`. */
export function listOrLoad<T>(
  config: Config,
  ask: (list: SkillList) => T | undefined,
  whole: (config: Config) => T,
): T {
  const { fs, lock, options } = config;
  if (!lock || options.index === undefined) return whole(config);
  const askIfItHolds = (header: IndexHeader, file: Records): T | undefined => {
    const { list } = header;
    if (!list || !isUnchanged(list.stamp, fs.fingerprint(lock.path), () => checksumOfFile(fs, lock.path))) return;
    const diagnostics: Diagnostic[] = [];
    const layout = new Layout(config, (finding) => diagnostics.push(finding));
    if (setUpKey(layout) === list.key) return ask(new SkillList(file, header, layout, diagnostics));
  };
  const answer = fs.trustingFolders(() => readIndex(config, askIfItHolds));
  return answer instanceof Failure ? whole({ ...config, warnings: [answer.diagnostic] }) : answer ?? whole(config);
}

export class SkillList {
  readonly #list: LockedList;
  readonly #sources: Source[];
  readonly #itemAt = memoized((number: number) => this.file.json<ListedItem>(this.file.at(this.#list.items, number)));

  constructor(
    readonly file: Records,
    readonly header: IndexHeader,
    readonly layout: Layout,
    readonly diagnostics: Diagnostic[],
  ) {
    this.#list = header.list!;
    this.#sources = setUpSources(layout);
  }

  entryAt(number: number): ItemEntry {
    const { entry, source } = this.#itemAt(number);
    return { ...entry, source: this.#sources[source] } as ItemEntry;
  }

  /** A catalog of the items that answer to some names or paths. The files of a nested skill depend on its family. */
  catalogNamed(requests: readonly string[]): Catalog | undefined {
    const keys = requests.flatMap((typed) => [typed, nameByPath(typed)]).map((key) => key.normalize());
    const found = this.#namesWith(keys).filter(([, own]) => own.some((key) => keys.includes(key)));
    const numbers = found.map(([number]) => number);
    return numbers.some((number) => this.#itemAt(number).isNested) ? undefined : this.catalogOf(numbers);
  }

  readonly allNames: () => ListedName[] = once(() => this.#namesWith([""]));

  /** The items that a search may give under the call's filters, in order of precedence. */
  searchable(): Int32Array {
    let kept = new Uint8Array(this.#list.searchable).fill(1);
    for (const { includes, exclusions } of this.layout.config.filters) {
      for (const number of exclusions.flatMap(this.#matching)) kept[number] = 0;
      for (const patterns of includes) {
        const included = new Uint8Array(kept.length);
        for (const number of patterns.flatMap(this.#matching)) included[number] = kept[number];
        kept = included;
      }
    }
    const numbers = new Int32Array(kept.length);
    let count = 0;
    for (let number = 0; number < kept.length; number++) if (kept[number]) numbers[count++] = number;
    return numbers.subarray(0, count);
  }

  /** A catalog of some items, each checked against the lock. `undefined` if any differs, or may be ignored by now. */
  catalogOf(numbers: readonly number[]): Catalog | undefined {
    const { layout } = this;
    const all = [...new Set([...numbers, ...this.#samples()])].sort((a, b) => a - b);
    const entries = all.map((number) => this.entryAt(number));
    const ignoresOf = memoized(({ reader, path }: Source) => new IgnoreTree(reader, path));
    if (entries.some(({ source, path }) => source.rules.ignoreFiles && ignoresOf(source).isIgnored(path))) return;
    const skills = Object.fromEntries(all.flatMap((number) => Object.entries(this.#itemAt(number).locked)));
    const diagnostics = numbers.flatMap((number) => this.#itemAt(number).diagnostics);
    const loaded = {
      layout,
      scans: [],
      resolved: { entries, diagnostics },
      instructions: [],
      diagnostics: { before: this.diagnostics, after: [] },
      verifier: new Verifier({ ...this.#list.lock, skills }, layout),
      search: {},
    };
    const catalog = toCatalog(loaded, layout.config.filters);
    return catalog.store.entries.some(({ drift }) => drift) ? undefined : catalog;
  }

  /** As many items as it takes to tell that a filter's pattern matches none, or is a typo. */
  #samples(): number[] {
    return this.layout.config.filters.flatMap(({ patterns, exclusions }) =>
      patterns.flatMap((pattern) => {
        const matched = this.#matching(pattern);
        if (matched.length > 0 || pattern.kind !== "name" || !exclusions.includes(pattern)) return matched.slice(0, 1);
        return this.allNames().filter(([, [name]]) => isTypoOf(pattern.text, name)).map(([number]) => number);
      })
    );
  }

  readonly #matching = memoized(({ matches }: SkillPattern): number[] =>
    this.#mayMatch().filter(([, [name], alias, tags]) => matches({ name, alias: alias ?? undefined, tags }))
      .map(([number]) => number)
  );

  readonly #mayMatch = once(() =>
    this.#namesWith(this.layout.config.filters.flatMap(({ patterns }) => patterns.map(({ literal }) => literal)))
  );

  /** The lines that hold any of some texts. Looking for those is many times quicker than parsing every line. */
  #namesWith(texts: string[]): ListedName[] {
    const wanted = new Set(texts.map((text) => JSON.stringify(text).slice(1, -1)));
    const lines = new Set<string>();
    // Fresh memory for each page would cost more than reading it.
    const buffer = Buffer.allocUnsafe(Math.max(0, ...this.#list.names.map(([, length]) => length)));
    for (const extent of this.#list.names) {
      const page = this.file.bytes(extent, buffer);
      for (const text of wanted) {
        for (let at = page.indexOf(text); at >= 0 && at < page.length; at = page.indexOf(text, at + 1)) {
          lines.add(page.toString("utf8", page.lastIndexOf("\n", at) + 1, at = page.indexOf("\n", at)));
        }
      }
    }
    return JSON.parse(`[${[...lines]}]`);
  }
}
