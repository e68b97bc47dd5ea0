/**
 * A settings file or manifest of any agent, in JSON or TOML.
 *
 * Keys are read in two ways. One that adds something is read with `at`, `texts`, `entries` or `records`: if it or the
 * file is broken, it adds nothing. One that switches something off is read with `restriction` and its kin: it still
 * holds in a broken file, and where it cannot be made out the answer is `Unclear`, which the caller must take as off.
 */

import type { Reader } from "../fs/reader.ts";
import type { Code } from "../util/codes.ts";
import { diagnostic, DISCARD, Failure, failure, orReport, type Report, valueOf } from "../util/diagnostic.ts";
import { MAX_LIST_ENTRIES, MAX_MATCHING_STEPS } from "../util/limits.ts";
import { asciiIn, decodeText, grouped, quote } from "../util/text.ts";
import { asList, type Fields, isFields, isTextList } from "../util/values.ts";
import { WorkBudget } from "../util/work_budget.ts";
import { type Json, parseJson, parseToml } from "./json.ts";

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
    return this.#added(this.restrictingEntries(keys));
  }

  /** One text counts as a list of one. */
  texts(...keys: string[]): string[] {
    return this.#added(this.restrictingTexts(keys));
  }

  /** The texts of a key, or `usual` if it has none. */
  textsOr(key: string, usual: string): string[] {
    const texts = this.texts(key);
    return texts.length > 0 ? texts : [usual];
  }

  records(...keys: string[]): Fields[] {
    return this.#added(this.restrictingRecords(keys));
  }

  /** `sign` is what the text of a broken file must hold to restrict anything: by default, the last key. */
  restriction(keys: string[], sign?: RegExp): unknown {
    if (!this.remains) return this.at(...keys) ?? undefined;
    const { value, text } = this.remains;
    if (value) return valueAt(value, keys) ?? undefined;
    const mayRestrict = text === undefined || (sign?.test(text) ?? text.includes(keys.at(-1)!));
    return mayRestrict ? new Unclear(this.path, keys) : undefined;
  }

  restrictingEntries(keys: string[], sign?: RegExp): [string, unknown][] | Unclear {
    const value = this.restriction(keys, sign) ?? {};
    if (value instanceof Unclear) return value;
    return isFields(value) ? this.#limited(keys, Object.entries(value)) : this.invalid(keys, "is not an object");
  }

  restrictingList(keys: string[], sign?: RegExp): unknown[] | Unclear {
    const value = this.restriction(keys, sign);
    return value instanceof Unclear ? value : this.#limited(keys, [...asList(value)]);
  }

  restrictingTexts(keys: string[], sign?: RegExp): string[] | Unclear {
    const items = this.restrictingList(keys, sign);
    return items instanceof Unclear || isTextList(items) ? items : this.invalid(keys, "is not a list of strings");
  }

  restrictingRecords(keys: string[], sign?: RegExp): Fields[] | Unclear {
    const items = this.restrictingList(keys, sign);
    return items instanceof Unclear || items.every(isFields) ? items : this.invalid(keys, "is not a list of objects");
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

  #added<T>(items: T[] | Unclear): T[] {
    return this.isBroken || items instanceof Unclear ? [] : items;
  }
}

/** `undefined` if there is no such file, or `reader` may not read it. A blank file is an empty one. */
export function readSettings(
  reader: Reader,
  path: string,
  report: Report,
  code: Code = "invalid-settings",
): Settings | undefined {
  if (!reader.fs.stat(path)) return undefined;
  const broken = ({ diagnostic }: Failure, remains: Remains): Settings => {
    report(diagnostic);
    return new Settings(path, { value: {}, lines: new Map(), repeated: new Set() }, DISCARD, remains);
  };
  const bytes = reader.bytes(path);
  if (bytes instanceof Failure) {
    // A pipe or a dead link says nothing, and what a project may not supply does not count.
    const isWithheld = bytes.diagnostic.code !== "outside-project" && reader.fs.isFile(path);
    return isWithheld ? broken(bytes, {}) : orReport<undefined>(bytes, report);
  }
  const text = decodeText(bytes, path);
  if (text instanceof Failure) return broken(text, { text: asciiIn(bytes) });
  const isToml = path.endsWith(".toml");
  const json = isToml ? parseToml(text, path) : parseJson(text, path, code);
  if (json instanceof Failure) {
    const mended = isToml ? undefined : valueOf(parseJson(text, path, code, true))?.value;
    return broken(json, isFields(mended) ? { value: mended } : { text });
  }
  if (isFields(json.value === undefined ? {} : json.value)) return new Settings(path, json, report);
  const hint = "Put its content between { and }.";
  return broken(failure(code, path, "The file does not hold a JSON object.", hint, 1), { text });
}

function valueAt(whole: unknown, keys: readonly string[]): unknown {
  return keys.reduce((value, key) => isFields(value) && Object.hasOwn(value, key) ? value[key] : undefined, whole);
}
