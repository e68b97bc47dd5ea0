/**
 * A settings file or manifest of any agent, in JSON or TOML.
 *
 * Keys are read in two ways. One that adds something is read with `at`, `texts`, `entries` or `records`: if it or the
 * file is broken, it adds nothing. One that switches something off is read with `restriction` and its kin: it still
 * holds in a broken file, or if a repeated key replaces it. Where it cannot be made out the answer is `Unclear`, which
 * the caller must take as off.
 */

import { dirname, join, relative } from "node:path";
import type { Reader } from "../fs/reader.ts";
import type { Code } from "../util/codes.ts";
import { diagnostic, DISCARD, Failure, failure, orReport, type Report, valueOf } from "../util/diagnostic.ts";
import { MAX_LIST_ENTRIES, MAX_MATCHING_STEPS } from "../util/limits.ts";
import { asciiIn, decodeText, grouped, quote } from "../util/text.ts";
import { asList, type Fields, isFields, isTextList } from "../util/values.ts";
import { WorkBudget } from "../util/work_budget.ts";
import { type Json, parseJson, parseToml, type RepeatedKey } from "./json.ts";

/** What a link to settings holds when git has checked it out as text, whether or not its target is there. */
const ONLY_A_PATH = /^(?![#{[])(?:[\w.-]+|[^="\n]*(?:\/[^="\n]*|\.(?:jsonc?|toml)))$/;

/** A restriction that cannot be made out. */
export class Unclear {
  readonly reason: string;

  constructor(path: string, keys: readonly string[]) {
    this.reason = `${quote(keys.join("."))} in ${path} cannot be made out, and may switch it off. Correct that file.`;
  }
}

/** What is left of a file that does not parse. */
interface Remains {
  /** Its value, if it lacks only commas. */
  value?: Fields;
  /** Its text, if it can be read at all. */
  text?: string;
}

export class Settings {
  /** The work that its globs may take. Each file has its own, so that a project cannot spend the user's. */
  readonly budget: WorkBudget = new WorkBudget(MAX_MATCHING_STEPS, () => {
    const cause = `Matching the globs here passed the limit of ${grouped(MAX_MATCHING_STEPS)} steps.`;
    this.warn(undefined, cause, "Use fewer or simpler globs; what could not be judged was left out.");
  });

  constructor(readonly path: string, readonly json: Json, readonly report: Report, readonly remains?: Remains) {}

  get isBroken(): boolean {
    return this.remains !== undefined;
  }

  at(...keys: string[]): unknown {
    return valueAt(this.json.value, keys);
  }

  entries(...keys: string[]): [string, unknown][] {
    return orNothing(this.#asEntries(keys, this.#current(keys)));
  }

  /** One text counts as a list of one. */
  texts(...keys: string[]): string[] {
    return orNothing(this.#asTexts(keys, this.#current(keys)));
  }

  /** The texts of a key, or `usual` if it has none. */
  textsOr(key: string, usual: string): string[] {
    const texts = this.texts(key);
    return texts.length > 0 ? texts : [usual];
  }

  records(...keys: string[]): Fields[] {
    return orNothing(this.#asRecords(keys, this.#current(keys)));
  }

  /**
   * It includes what a repeated key replaced. `sign` is what the text of a broken file must hold to restrict anything:
   * by default, the last key.
   */
  restriction(keys: string[], sign?: RegExp): unknown {
    this.#warnOfRepeat(keys);
    if (!this.remains) return valueAt(withRepeats(this.json), keys) ?? undefined;
    const { value, text } = this.remains;
    if (value) return valueAt(value, keys) ?? undefined;
    const mayRestrict = text === undefined || (sign?.test(text) ?? text.includes(keys.at(-1)!));
    return mayRestrict ? new Unclear(this.path, keys) : undefined;
  }

  restrictingEntries(keys: string[], sign?: RegExp): [string, unknown][] | Unclear {
    return this.#asEntries(keys, this.restriction(keys, sign));
  }

  restrictingList(keys: string[], sign?: RegExp): unknown[] | Unclear {
    return this.#asList(keys, this.restriction(keys, sign));
  }

  restrictingTexts(keys: string[], sign?: RegExp): string[] | Unclear {
    return this.#asTexts(keys, this.restriction(keys, sign));
  }

  restrictingRecords(keys: string[], sign?: RegExp): Fields[] | Unclear {
    return this.#asRecords(keys, this.restriction(keys, sign));
  }

  hasRepeatAt(keys: string[]): boolean {
    return this.#repeatAt(keys) !== undefined;
  }

  /** True if the restriction at `keys` may hold what the agent does not see. It must then turn nothing on. */
  isInDoubt(keys: string[]): boolean {
    return this.isBroken || this.hasRepeatAt(keys);
  }

  invalid(keys: string[], fault: string, hint: string = "Correct it."): Unclear {
    this.warn(keys[0], `${quote(keys.join("."))} ${fault}.`, hint);
    return new Unclear(this.path, keys);
  }

  /** Reports a fault at the line of a top-level key. */
  warn(key: string | undefined, cause: string, hint: string, code: Code = "invalid-settings"): void {
    this.report(diagnostic(code, this.path, cause, hint, key === undefined ? undefined : this.json.lines.get(key)));
  }

  #limited<T>(keys: string[], items: T[]): T[] | Unclear {
    if (items.length <= MAX_LIST_ENTRIES) return items;
    return this.invalid(keys, `is past the limit of ${grouped(MAX_LIST_ENTRIES)} entries`, "Use fewer.");
  }

  #current(keys: string[]): unknown {
    this.#warnOfRepeat(keys);
    return this.at(...keys);
  }

  #asEntries(keys: string[], value: unknown): [string, unknown][] | Unclear {
    if (value instanceof Unclear) return value;
    const fields = value ?? {};
    return isFields(fields) ? this.#limited(keys, Object.entries(fields)) : this.invalid(keys, "is not an object");
  }

  #asList(keys: string[], value: unknown): unknown[] | Unclear {
    return value instanceof Unclear ? value : this.#limited(keys, [...asList(value)]);
  }

  #asTexts(keys: string[], value: unknown): string[] | Unclear {
    const items = this.#asList(keys, value);
    return items instanceof Unclear || isTextList(items) ? items : this.invalid(keys, "is not a list of strings");
  }

  #asRecords(keys: string[], value: unknown): Fields[] | Unclear {
    const items = this.#asList(keys, value);
    return items instanceof Unclear || items.every(isFields) ? items : this.invalid(keys, "is not a list of objects");
  }

  /** A repeat of one of `keys`, or of a key below them. */
  #repeatAt(keys: string[]): RepeatedKey | undefined {
    return this.json.repeats?.places.find((repeat) => keys.every((key, at) => key === (repeat.keys[at] ?? key)));
  }

  /** Keys that skillroot does not read belong to the agent, and are left alone. */
  #warnOfRepeat(keys: string[]): void {
    const repeat = this.#repeatAt(keys);
    if (!repeat) return;
    const cause = `The key ${quote(repeat.keys.join("."))} is repeated. What the earlier one switches off stays off.`;
    this.report(diagnostic("invalid-settings", this.path, cause, "Merge the two.", repeat.line));
  }
}

/** `undefined` if there is no such file. One that cannot be read is broken. A blank file is an empty one. */
export function readSettings(
  reader: Reader,
  path: string,
  report: Report,
  code: Code = "invalid-settings",
): Settings | undefined {
  const broken = ({ diagnostic }: Failure, remains: Remains): Settings => {
    report(diagnostic);
    return new Settings(path, { value: {}, lines: new Map() }, DISCARD, remains);
  };
  const stats = reader.fs.stat(path);
  if (!stats) {
    const link = unusableLinkAbove(reader, path);
    return link && broken(link, {});
  }
  const bytes = reader.bytes(path);
  if (bytes instanceof Failure) {
    // A pipe says nothing, and a folder that the project may not supply does not count at all.
    const isFile = stats instanceof Failure || stats.isFile();
    return isFile && !isOutside(reader, dirname(path)) ? broken(bytes, {}) : orReport<undefined>(bytes, report);
  }
  const text = decodeText(bytes, path);
  if (text instanceof Failure) return broken(text, { text: asciiIn(bytes) });
  const isToml = path.endsWith(".toml");
  const json = isToml ? parseToml(text, path) : parseJson(text, path, code);
  if (json instanceof Failure) {
    const link = reader.linkAsText(path, () => ONLY_A_PATH.test(text.trim()));
    if (link) return broken(new Failure(link), {});
    const repaired = isToml ? undefined : valueOf(parseJson(text, path, code, true));
    const value = repaired && withRepeats(repaired);
    return broken(json, isFields(value) ? { value } : { text });
  }
  if (isFields(json.value === undefined ? {} : json.value)) return new Settings(path, json, report);
  const hint = "Put its content between { and }.";
  return broken(failure(code, path, "The file does not hold a JSON object.", hint, 1), { text });
}

/** A folder on the way to an absent file may be a dead link, or one checked out as text, with the file behind it. */
function unusableLinkAbove(reader: Reader, path: string): Failure | undefined {
  const { fs } = reader;
  const folder = fs.nearestPresent(dirname(path));
  const stats = reader.stat(folder);
  if (!stats || valueOf(stats)?.isFile() === false || isOutside(reader, dirname(folder))) return undefined;
  if (stats instanceof Failure) return stats.diagnostic.code === "broken-link" ? stats : undefined;
  const link = reader.linkAsText(folder, (target) => fs.exists(join(target, relative(folder, path))));
  return link && new Failure(link);
}

function isOutside(reader: Reader, folder: string): boolean {
  return reader.folderRefusal(folder)?.diagnostic.code === "outside-project";
}

function withRepeats({ value, repeats }: Json): unknown {
  return repeats ? repeats.merged : value;
}

function orNothing<T>(items: T[] | Unclear): T[] {
  return items instanceof Unclear ? [] : items;
}

function valueAt(whole: unknown, keys: readonly string[]): unknown {
  return keys.reduce((value, key) => isFields(value) && Object.hasOwn(value, key) ? value[key] : undefined, whole);
}
